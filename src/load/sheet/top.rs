//! Finds the header among the rows at the top of a sheet, below any title.

use super::{
    Clauses,
    grid::{Grid, Row, TOP_ROWS, is_filled},
    number::{is_digits, is_value},
};
use crate::model::{Code, Item, Problem, Span, Tree, quoted};

pub struct Top<'a> {
    tree: &'a Tree,
    grid: &'a Grid,
    clauses: &'a Clauses,
    rows: &'a [Row],
}

impl<'a> Top<'a> {
    /// The grid has at least one row.
    pub fn new(tree: &'a Tree, grid: &'a Grid, clauses: &'a Clauses) -> Self {
        Self { tree, grid, clauses, rows: &grid.rows[..grid.rows.len().min(TOP_ROWS)] }
    }

    /// The header's position among the grid's rows.
    pub fn header(&self) -> Result<usize, Problem> {
        let has_wanted = |&row: &usize| self.clauses.are_all_among(self.texts(row));
        let header = match (0..self.rows.len()).find(has_wanted) {
            // A note such as `Name, Camping deck` may come before the header itself.
            Some(first) => self.below_notes(first).filter(has_wanted).unwrap_or(first),
            None => {
                let first = (0..self.rows.len()).find(|&row| !self.is_title(row)).unwrap_or(0);
                let header = self.below_notes(first).unwrap_or(first);
                self.check_is_no_card(header)?;
                header
            }
        };
        self.check_next_is_card(header)?;
        Ok(header)
    }

    fn texts(&self, row: usize) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.grid.texts(self.tree, &self.rows[row])
    }

    fn text(&self, cell: Item) -> &'a str {
        self.tree.node(cell).characters()
    }

    /// A row's filled cells, each with its column's position.
    fn filled(&self, row: usize) -> impl Iterator<Item = (usize, Item)> + use<'a> {
        self.grid.cells(&self.rows[row]).iter().copied().enumerate().filter(|&(_, cell)| is_filled(cell))
    }

    fn below(&self, row: usize, position: usize) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let tree = self.tree;
        self.grid.column(&self.rows[row + 1..], position).map(|cell| tree.node(cell).characters())
    }

    fn has_name(&self, row: usize) -> bool {
        self.texts(row).any(|text| self.clauses.expects_name(text))
    }

    fn is_above_values(&self, row: usize, position: usize) -> bool {
        let below = self.below(row, position);
        2 * below.clone().filter(|text| is_value(text)).count() > below.count()
    }

    /// Whether a row has a cell above every cell below it, apart from an index on the left.
    fn covers(&self, row: usize) -> bool {
        let first = self.filled(row).next().map_or(0, |(position, _)| position);
        let is_covered = |(position, cell): (usize, Item)| {
            is_filled(self.grid.cell(&self.rows[row], position))
                || (position + 1 == first && is_digits(self.text(cell)))
        };
        (row + 1..self.rows.len()).all(|below| self.filled(below).all(is_covered))
    }

    /// A lone cell or a comment, above wider rows.
    fn is_title(&self, row: usize) -> bool {
        let is_lone = self.texts(row).count() == 1 && !self.has_name(row);
        let is_comment = self.texts(row).next().is_some_and(|text| text.starts_with("# ") || text.starts_with("//"));
        let wide = (row + 1..self.rows.len()).filter(|&below| self.texts(below).count() > 1).count();
        (is_lone || is_comment) && wide > 1 && !self.covers(row)
    }

    /// A later row that is the header, where `first` cannot be: it is a note, or names groups of columns.
    fn below_notes(&self, first: usize) -> Option<usize> {
        let header = (first..self.rows.len()).find(|&row| self.covers(row)).filter(|&row| row > first)?;
        let follows_gap = self.rows[header].number > self.rows[header - 1].number + 1;
        let stands_out =
            self.has_name(header) || (follows_gap && !self.has_name(first) && header + 1 < self.rows.len());
        (stands_out && self.texts(header).count() > 1 && !self.texts(header).any(is_value)).then_some(header)
    }

    fn check_is_no_card(&self, header: usize) -> Result<(), Problem> {
        let heads_values = |(position, cell): (usize, Item)| {
            let text = self.text(cell);
            text.matches(char::is_alphabetic).count() > 1 && !is_value(text) && self.is_above_values(header, position)
        };
        let starts_with_name = self.texts(header).next().is_some_and(|text| self.clauses.expects_name(text));
        if starts_with_name || self.filled(header).any(heads_values) {
            return Ok(());
        }
        let is_like_card = |&(position, cell): &(usize, Item)| {
            let text = self.text(cell);
            // Below a title, what is split at ", " may be the first card of a single column.
            let is_prose = header > 0 && self.grid.delimiter.is_some() && self.follows_space(cell);
            is_value(text)
                || (!self.has_name(header) && (is_prose || self.below(header, position).any(|other| other == text)))
        };
        let Some((_, cell)) = self.filled(header).find(is_like_card) else { return Ok(()) };
        let row = &self.rows[header];
        let message =
            format!("the sheet seems to have no header: {} looks like a card's value", quoted(self.text(cell)));
        Err(Problem::new(Code::Include, row.span, message).help(format!(
            "name the columns, as in `columns [name, cost]`, or add `header {}` if this row names them",
            row.number
        )))
    }

    fn follows_space(&self, cell: Item) -> bool {
        self.tree.source(Span { start: cell.span.start - 1, end: cell.span.start }) == " "
    }

    /// Refuses a second row of names, or a row of units, that would become a card.
    fn check_next_is_card(&self, header: usize) -> Result<(), Problem> {
        let next = header + 1;
        if next + 1 >= self.rows.len() || self.texts(next).any(is_value) {
            return Ok(());
        }
        let above_values = self.filled(next).filter(|&(position, _)| self.is_above_values(next, position)).count();
        let is_left_empty = |(position, _): (usize, Item)| {
            !is_filled(self.grid.cell(&self.rows[next], position))
                && self.below(next, position).filter(|text| !is_value(text)).count() == self.rows.len() - next - 1
        };
        let is_one_column = self.texts(header).count() == 1;
        let (upper, lower) = (self.rows[header].number, self.rows[next].number);
        let (message, help) = if (above_values > 0 || is_one_column) && self.has_name(next) && !self.has_name(header) {
            ("it is not clear which row is the header", format!("add `header {lower}` for this one"))
        } else if above_values == self.texts(next).count() && self.filled(header).any(is_left_empty) {
            ("this row looks like units, not a card", format!("leave it out with `header {lower}` and `columns`"))
        } else {
            return Ok(());
        };
        Err(Problem::new(Code::Include, self.rows[next].span, message)
            .help(format!("{help}, or add `header {upper}` if it is a card")))
    }
}

//! Finds the rows that add up a sheet, and the notes below it, which would otherwise become cards.

use super::{
    Clauses,
    grid::{Grid, Row},
    header::Column,
    number::{self, Mark},
};
use crate::model::{Code, Problem, Set, Tree, quoted, same_name};

const TOTAL_WORDS: [&str; 18] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "average",
    "summe",
    "gesamt",
    "gesamtsumme",
    "somme",
    "suma",
    "soma",
    "totale",
    "totaal",
    "razem",
    "итого",
    "всего",
    "合計",
    "合计",
];
/// What else a label may say, besides a column's name. Any other word makes it a card's name, such as "Total Eclipse".
const LABEL_WORDS: [&str; 10] = ["grand", "sub", "of", "all", "in", "deck", "cards", "copies", "count", "cost"];
const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];

pub fn remove(tree: &Tree, grid: &mut Grid, columns: &[Column], clauses: &Clauses) -> Result<(), Problem> {
    if clauses.totals == Some(false) {
        return Ok(());
    }
    let (body, notes) = grid.rows.split_at(notes_start(tree, grid));
    let mut found = find(tree, grid, body, columns, clauses.totals.is_some());
    let kind = if found.is_empty() { "a note below the cards" } else { "a row of totals" };
    found.extend_from_slice(notes);
    match (found.first(), clauses.totals) {
        (None, None) => Ok(()),
        (None, Some(_)) => {
            Err(Problem::new(Code::Include, clauses.span, "the sheet has no row of totals to leave out")
                .help("label the row `Total`, or remove `totals true`"))
        }
        (Some(row), None) => {
            let subject =
                grid.texts(tree, row).find(|text| is_label(tree, columns, text)).map_or("this".to_owned(), quoted);
            Err(Problem::new(Code::Include, row.span, format!("{subject} looks like {kind}"))
                .help("add `totals true` to leave it out, or `totals false` if it is a card"))
        }
        (Some(_), Some(_)) => {
            let numbers: Set<usize> = found.iter().map(|row| row.number).collect();
            grid.keep_rows(|row, _| !numbers.contains(&row.number));
            Ok(())
        }
    }
}

/// Where the lone cells start that an empty row parts from cards that all have more.
fn notes_start(tree: &Tree, grid: &Grid) -> usize {
    let rows = &grid.rows;
    let is_lone = |row: &Row| grid.texts(tree, row).nth(1).is_none();
    let foot = rows.iter().rposition(|row| !is_lone(row)).map_or(rows.len(), |position| position + 1);
    let after_gap = (foot..rows.len()).find(|&row| rows[row].number > rows[row - 1].number + 1);
    after_gap.filter(|_| !rows[..foot].iter().any(is_lone)).unwrap_or(rows.len())
}

/// With `expected`, the table has said that there is such a row, so less evidence will do.
fn find(tree: &Tree, grid: &Grid, rows: &[Row], columns: &[Column], expected: bool) -> Vec<Row> {
    let words = |row: &Row| grid.texts(tree, row).filter(|text| !number::is_number(text));
    let is_labelled = |row: &Row| {
        let first_word = grid.texts(tree, row).find(|text| text.starts_with(char::is_alphabetic));
        first_word.is_some_and(|text| is_label(tree, columns, text))
    };
    // From here on, every row is labelled.
    let foot = rows.iter().rposition(|row| !is_labelled(row)).map_or(0, |position| position + 1);
    let mut sums = Sums { tree, grid, columns, whole: vec![[0.0; 2]; columns.len()], section: Vec::new() };
    let (mut found, mut added) = (Vec::new(), 0);
    for (position, row) in rows.iter().enumerate().skip(1) {
        let is_last = position + 1 == rows.len();
        if !is_last && !is_labelled(row) {
            continue;
        }
        // Without a label, it must lack the name that the card above it has.
        let is_nameless = words(row).next().is_none() && words(&rows[position - 1]).next().is_some();
        if !is_labelled(row) && !expected && !is_nameless {
            break;
        }
        sums.add(&rows[added..position]);
        let (numbers, matches) = sums.compare(row);
        let is_total = if is_labelled(row) {
            let is_bare = words(row).filter(|text| text.contains(char::is_alphanumeric)).count() == 1;
            // One card's numbers often come again, and a word alone or after a card's number is no sum.
            let adds_up = matches > 0 && (expected || position > 1 || position >= foot);
            let mut cells = columns.iter().map(|column| tree.node(grid.cell(row, column.position)).characters());
            let leads = cells.find(|text| !text.is_empty()).is_some_and(|text| !number::is_number(text));
            let has_room = columns.len() > 1 || words(row).any(|text| text.contains(char::is_numeric));
            (is_bare && adds_up) || (position >= foot && (expected || adds_up || (is_bare && leads && has_room)))
        } else if expected {
            found.is_empty() && matches > 0
        } else {
            position > 1 && numbers > 0 && matches == numbers
        };
        added = position;
        if is_total {
            found.push(row.clone());
            sums.section.clear();
            added += 1;
        }
    }
    found
}

/// Each column's sum so far. The decimal mark is not yet known, so there is a sum for each.
struct Sums<'a> {
    tree: &'a Tree,
    grid: &'a Grid,
    columns: &'a [Column],
    whole: Vec<[f64; 2]>,
    /// Since the last row of totals.
    section: Vec<[f64; 2]>,
}

impl Sums<'_> {
    fn values(&self, row: &Row, column: usize) -> [Option<f64>; 2] {
        let text = self.tree.node(self.grid.cell(row, self.columns[column].position)).characters();
        if text.starts_with(char::is_alphabetic) {
            return [None; 2];
        } else if number::is_digits(text) {
            return [text.parse().ok(); 2];
        }
        MARKS.map(|mark| number::read(text, mark)?.parse().ok())
    }

    fn add(&mut self, rows: &[Row]) {
        self.section.resize(self.columns.len(), [0.0; 2]);
        for row in rows {
            for column in 0..self.columns.len() {
                for (mark, value) in self.values(row, column).into_iter().enumerate() {
                    self.whole[column][mark] += value.unwrap_or(0.0);
                    self.section[column][mark] += value.unwrap_or(0.0);
                }
            }
        }
    }

    /// How many numbers a row has, zeros apart, and how many of those are their column's sum.
    fn compare(&self, row: &Row) -> (usize, usize) {
        let (mut numbers, mut matches) = (0, 0);
        for column in 0..self.columns.len() {
            let values = self.values(row, column).map(|value| value.filter(|&value| value != 0.0));
            let is_sum = |mark: usize| {
                let sums = [self.whole[column][mark], self.section[column][mark]];
                values[mark].is_some_and(|value| sums.iter().any(|sum| (sum - value).abs() <= 1e-9 * value.abs()))
            };
            numbers += usize::from(values.iter().any(Option::is_some));
            matches += usize::from((0..MARKS.len()).any(is_sum));
        }
        (numbers, matches)
    }
}

fn is_label(tree: &Tree, columns: &[Column], text: &str) -> bool {
    // What follows may be anything, as in `Total: 2 cards`.
    let text = &text[..text.bytes().position(|byte| matches!(byte, b':' | b'(')).unwrap_or(text.len())];
    // This runs on every row, and the cheap tests turn most away.
    if !(3..=30).contains(&text.len()) || text.bytes().any(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let is_among = |word: &str, known: &[&str]| known.iter().any(|known| same_name(word, known));
    let is_column = |word: &str| columns.iter().any(|column| same_name(word, tree.node(column.name).characters()));
    let mut has_total = false;
    for word in text.split([' ', '-']).filter(|word| !word.is_empty()) {
        if is_among(word, &TOTAL_WORDS) {
            has_total = true;
        } else if !is_among(word, &LABEL_WORDS) && !is_column(word) {
            return false;
        }
    }
    has_total
}

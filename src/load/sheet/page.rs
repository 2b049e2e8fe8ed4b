//! One sheet of a workbook, written out as text so that errors can show its rows.

use std::ops::Range;

use super::grid::{Grid, TOP_ROWS};
use crate::model::{Item, Problem, Shape, Span, Tree};

const BETWEEN_CELLS: &str = " | ";

/// A filled cell.
pub struct Cell {
    /// From 0, as is the column.
    pub row: u32,
    pub column: u32,
    pub shape: Shape,
    pub text: String,
}

pub struct Page {
    pub name: String,
    /// In reading order, with one for each place.
    cells: Vec<Cell>,
}

impl Page {
    pub fn new(name: String, mut cells: Vec<Cell>) -> Self {
        cells.sort_by_key(|cell| (cell.row, cell.column));
        cells.dedup_by_key(|cell| (cell.row, cell.column));
        Self { name, cells }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|left, right| left.row == right.row)
    }

    pub fn top_rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.rows().take(TOP_ROWS)
    }

    /// Adds the sheet to the tree as a file, in which each row is the line of the same number.
    pub fn grid(&self, tree: &mut Tree, workbook: &str) -> Result<Grid, Problem> {
        let (text, places) = self.render();
        let file = tree.add_file(&format!("{workbook}[{}]", self.name), text)?;
        let base = file.start as usize;
        let mut spans = places.into_iter().map(|place| Span::new(base + place.start, base + place.end));
        let (mut grid, mut items) = (Grid::new(file, None), Vec::new());
        for row in self.rows() {
            items.clear();
            let mut extent = None;
            for (cell, span) in row.iter().zip(&mut spans) {
                items.resize(cell.column as usize, Item::null(Span { start: span.start, end: span.start }));
                items.push(tree.make(cell.shape, span, &cell.text));
                extent = Some(extent.unwrap_or(span).to(span));
            }
            grid.add_row(row[0].row as usize + 1, extent.unwrap_or(file), &items);
        }
        Ok(grid)
    }

    /// The text, and where each cell is in it.
    fn render(&self) -> (String, Vec<Range<usize>>) {
        let (mut text, mut places) = (String::new(), Vec::with_capacity(self.cells.len()));
        let (mut row, mut column) = (0, 0);
        for cell in &self.cells {
            if cell.row > row {
                text.extend(std::iter::repeat_n('\n', (cell.row - row) as usize));
                (row, column) = (cell.row, 0);
            }
            text.extend(std::iter::repeat_n(BETWEEN_CELLS, (cell.column - column) as usize));
            column = cell.column;
            let start = text.len();
            for character in cell.text.chars() {
                // These are the escapes through which an error finds its place inside a plan.
                match character {
                    '\n' => text.push_str("\\n"),
                    '\\' => text.push_str("\\\\"),
                    other => text.push(other),
                }
            }
            places.push(start..text.len());
        }
        (text, places)
    }
}

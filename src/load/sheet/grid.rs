//! A sheet's rows and cells, before anything is known of their meaning.

use std::ops::Range;

use crate::model::{Item, Shape, Span, Tree};

/// How many rows at the top are looked at to find the delimiter, the header or the right sheet.
pub const TOP_ROWS: usize = 50;

#[derive(Clone)]
pub struct Row {
    /// From 1, with empty rows counted.
    pub number: usize,
    pub span: Span,
    cells: Range<usize>,
}

pub struct Grid {
    pub file: Span,
    /// None for a workbook.
    pub delimiter: Option<u8>,
    /// The rows that hold something.
    pub rows: Vec<Row>,
    /// Null or text, or a number that a workbook stores as one.
    cells: Vec<Item>,
}

impl Grid {
    pub fn new(file: Span, delimiter: Option<u8>) -> Self {
        Self { file, delimiter, rows: Vec::new(), cells: Vec::new() }
    }

    pub fn add_row(&mut self, number: usize, span: Span, cells: &[Item]) {
        if cells.iter().copied().any(is_filled) {
            self.rows.push(Row { number, span, cells: self.cells.len()..self.cells.len() + cells.len() });
            self.cells.extend_from_slice(cells);
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn cells(&self, row: &Row) -> &[Item] {
        &self.cells[row.cells.clone()]
    }

    /// A row that stops short is empty from there on.
    #[inline]
    pub fn cell(&self, row: &Row, position: usize) -> Item {
        self.cells(row).get(position).copied().unwrap_or(Item::null(row.span))
    }

    /// The texts of a row's filled cells.
    pub fn texts<'a>(&'a self, tree: &'a Tree, row: &Row) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.cells(row).iter().filter(|&&cell| is_filled(cell)).map(|&cell| tree.node(cell).characters())
    }

    /// The filled cells of a column in these rows.
    pub fn column<'a>(&'a self, rows: &'a [Row], position: usize) -> impl Iterator<Item = Item> + Clone {
        rows.iter().map(move |row| self.cell(row, position)).filter(|&cell| is_filled(cell))
    }

    /// Replaces each filled cell of a column.
    pub fn change_column(&mut self, position: usize, mut change: impl FnMut(Item) -> Item) {
        for row in &self.rows {
            if let Some(cell) = self.cells[row.cells.clone()].get_mut(position).filter(|cell| is_filled(**cell)) {
                *cell = change(*cell);
            }
        }
    }

    /// Keeps the rows that pass a test.
    pub fn keep_rows(&mut self, mut keep: impl FnMut(&Row, &[Item]) -> bool) {
        self.rows.retain(|row| keep(row, &self.cells[row.cells.clone()]));
    }
}

#[inline]
pub fn is_filled(cell: Item) -> bool {
    cell.shape() != Shape::Null
}

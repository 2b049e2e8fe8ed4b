//! Reads delimited text, such as CSV, into a grid.

use super::{
    Clauses, delimiter,
    grid::Grid,
    quotes::{self},
    records::{prepare, records},
};
use crate::model::{Code, Item, Problem, Shape, Span, Tree};

/// `usual` is the delimiter that the file's extension stands for.
pub fn read_delimited(tree: &mut Tree, file: Span, usual: u8, clauses: &Clauses) -> Result<Grid, Problem> {
    tree.with_source(|tree, source| {
        let whole = &source[file.start as usize..file.end as usize];
        let (declared, text) = delimiter::declared(whole);
        let base = file.end as usize - text.len();
        let delimiter = match clauses.delimiter.or(declared) {
            Some(delimiter) => delimiter,
            None => delimiter::choose(text, Span::new(base, file.end as usize), usual, clauses)?,
        };
        let mended = prepare(text, delimiter, clauses);
        if let Some(open) = mended.unclosed {
            let message = "this quote is not closed at the end of its cell";
            return Err(Problem::new(Code::Syntax, Span::new(base + open, base + open + 1), message)
                .help("inside a quoted cell, write a quote twice; if quotes are plain text, add `quotes false`"));
        }
        let mut reader = Reader { tree, text, bytes: &mended.bytes, base, delimiter, cells: Vec::new() };
        reader.grid(file, clauses)
    })
}

struct Reader<'a> {
    tree: &'a mut Tree,
    text: &'a str,
    /// The text with its quotes mended.
    bytes: &'a [u8],
    /// Where the text starts in the tree's source.
    base: usize,
    delimiter: u8,
    cells: Vec<Item>,
}

impl Reader<'_> {
    fn grid(&mut self, file: Span, clauses: &Clauses) -> Result<Grid, Problem> {
        let mut grid = Grid::new(file, Some(self.delimiter));
        let (mut records, mut record) = (records(self.bytes, self.delimiter, clauses), csv::ByteRecord::new());
        let may_swallow = clauses.quotes.is_none() && self.text.contains('"');
        let (mut number, mut end, mut width) = (1, 0, 0);
        while records
            .read_byte_record(&mut record)
            .map_err(|error| Problem::new(Code::Syntax, file, error.to_string()))?
        {
            // The csv crate passes over empty lines, which count as rows.
            let mut start = end;
            while let Some(&byte @ (b'\r' | b'\n')) = self.bytes.get(start) {
                number += usize::from(byte == b'\n' || self.bytes.get(start + 1) != Some(&b'\n'));
                start += 1;
            }
            end = self.read_cells(&record, start, clauses.quotes != Some(false));
            if may_swallow {
                self.check_line_breaks(width.max(record.len()))?;
            }
            width = record.len();
            grid.add_row(number, self.span(start, end), &self.cells);
        }
        Ok(grid)
    }

    /// Returns where the record ends.
    fn read_cells(&mut self, record: &csv::ByteRecord, mut start: usize, quoting: bool) -> usize {
        self.cells.clear();
        for field in record {
            let is_enclosed = quoting && self.bytes.get(start) == Some(&b'"');
            let quotes = if is_enclosed { 2 + field.iter().filter(|&&byte| byte == b'"').count() } else { 0 };
            let end = start + field.len() + quotes;
            let padded = self.text.get(start..end).unwrap_or_default();
            let written = padded.trim_start();
            let first = start + padded.len() - written.len();
            let written = written.trim_end();
            let span = self.span(first, first + written.len());
            let cell = if is_enclosed || field != padded.as_bytes() {
                self.rewritten(field, span)
            } else if written.is_empty() {
                Item::null(span)
            } else {
                Item::verbatim(Shape::Text, span, span)
            };
            self.cells.push(cell);
            start = end + 1;
        }
        start - 1
    }

    /// A cell whose text is not simply what stands in the file.
    fn rewritten(&mut self, field: &[u8], span: Span) -> Item {
        match quotes::restore(field, self.delimiter).trim() {
            "" => Item::null(span),
            // A line break inside a cell is the same text whichever system saved it.
            text if text.contains('\r') => self.tree.text(span, &text.replace("\r\n", "\n").replace('\r', "\n")),
            text => self.tree.text(span, text),
        }
    }

    /// Two stray quotes on different lines make one well-formed cell of all that lies between them.
    fn check_line_breaks(&self, width: usize) -> Result<(), Problem> {
        let written = |span: Span| {
            self.text.get(span.start as usize - self.base..span.end as usize - self.base).unwrap_or_default()
        };
        let spans_lines =
            |cell: &&Item| written(cell.span).starts_with('"') && written(cell.span).contains(['\r', '\n']);
        let Some(cell) = self.cells.iter().find(spans_lines) else { return Ok(()) };
        let record = self.cells[0].span.to(self.cells[self.cells.len() - 1].span);
        if !quotes::swallows_rows(written(record), self.delimiter, width) {
            return Ok(());
        }
        let Span { start, end } = cell.span;
        Err(Problem::new(Code::Syntax, Span { start, end: start + 1 }, "this quote swallows lines that look like rows")
            .also(Span { start: end - 1, end }, "it is closed here")
            .help("add `quotes false` if quotes are plain text, or `quotes true` if this is one cell"))
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start, self.base + end)
    }
}

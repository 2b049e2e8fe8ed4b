//! Finds what separates the cells of delimited text.

use super::{Clauses, delimited, grid::TOP_ROWS, quotes};
use crate::model::{Code, Problem, Span};

/// The delimiters that spreadsheets write. A general sniffer tries more, and so splits a lone column of `1/1`.
const DELIMITERS: [(u8, &str); 4] = [(b',', "commas"), (b';', "semicolons"), (b'\t', "tabs"), (b'|', "bars")];
const SAMPLE_BYTES: usize = 64 << 10;

/// How well a delimiter suits the top of a file. An earlier field outweighs all later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    finds_name: bool,
    split_rows: usize,
    /// How many rows share the commonest width, and that width.
    agreement: (usize, usize),
}

/// The delimiter that a first line such as `sep=;` gives, and the text from the end of that line on.
pub fn declared(text: &str) -> (Option<u8>, &str) {
    let line = text.split(['\r', '\n']).next().unwrap_or_default();
    match line.trim_start_matches('"').as_bytes().split_at_checked(4) {
        // A spreadsheet that saves the line again pads it like any other row.
        Some((key, &[delimiter, ref rest @ ..]))
            if key.eq_ignore_ascii_case(b"sep=")
                && (delimiter == b'\t' || delimiter == b' ' || delimiter.is_ascii_punctuation())
                && delimiter != b'"'
                && !rest.iter().any(u8::is_ascii_alphanumeric) =>
        {
            (Some(delimiter), &text[line.len()..])
        }
        _ => (None, text),
    }
}

/// Whether text has more than one column.
pub fn splits_into_cells(text: &str, clauses: &Clauses) -> bool {
    declared(text).0.is_some() || DELIMITERS.iter().any(|&(delimiter, _)| fit(text, delimiter, clauses).is_some())
}

/// The delimiter that fits best, or `usual` for a single column.
pub fn choose(text: &str, span: Span, usual: u8, clauses: &Clauses) -> Result<u8, Problem> {
    let fits = DELIMITERS.map(|(delimiter, _)| fit(text, delimiter, clauses));
    let Some(best) = fits.into_iter().flatten().max() else { return Ok(usual) };
    let winners: Vec<(u8, &str)> =
        DELIMITERS.into_iter().zip(fits).filter(|&(_, fit)| fit == Some(best)).map(|(winner, _)| winner).collect();
    let (first, first_name) = winners[0];
    let Some(&(second, second_name)) = winners.get(1) else { return Ok(first) };
    let clause = |delimiter: u8| format!("`delimiter {:?}`", char::from(delimiter).to_string());
    Err(Problem::new(Code::Include, span, format!("these cells may be separated by {first_name} or by {second_name}"))
        .help(format!("add {} or {}", clause(first), clause(second))))
}

fn fit(text: &str, delimiter: u8, clauses: &Clauses) -> Option<Fit> {
    let rows = top_rows(text, delimiter, clauses);
    let first = rows.first()?;
    let has_name = |row: &[String]| row.iter().any(|cell| clauses.expects_name(cell.trim()));
    let split: Vec<&Vec<String>> = rows.iter().filter(|row| row.len() > 1).collect();
    let finds_name = split.iter().any(|row| has_name(row));
    if first.len() == 1 {
        // The first row is a title, or else the name of the only column, whose prose has commas and semicolons.
        let is_prose = |row: &&Vec<String>| row[1..].iter().all(|cell| cell.starts_with(' '));
        let is_table = !has_name(first) && 2 * split.len() >= rows.len() && !split.iter().all(is_prose);
        if !finds_name && !is_table {
            return None;
        }
    }
    let agreement = |width: usize| (split.iter().filter(|row| row.len() == width).count(), width);
    Some(Fit { finds_name, split_rows: split.len(), agreement: split.iter().map(|row| agreement(row.len())).max()? })
}

fn top_rows(text: &str, delimiter: u8, clauses: &Clauses) -> Vec<Vec<String>> {
    let mended = delimited::prepare(&text[..text.floor_char_boundary(SAMPLE_BYTES)], delimiter, clauses);
    let records = delimited::records(&mended.bytes, delimiter, clauses).into_byte_records().flatten();
    records
        .filter(|record| !record.as_slice().trim_ascii().is_empty())
        .take(TOP_ROWS)
        .map(|record| record.iter().map(|field| quotes::restore(field, delimiter).into_owned()).collect())
        .collect()
}

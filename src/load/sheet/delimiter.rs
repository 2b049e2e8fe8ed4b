//! Finds what separates the cells of delimited text.

use super::{
    Clauses,
    grid::TOP_ROWS,
    number::is_value,
    quotes,
    records::{prepare, records},
};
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

/// What a delimiter makes of the first row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// It is as wide as every other row.
    Even,
    /// It is split, and some other row has another width.
    Ragged,
    /// It is a title, above a header that the table gives, that has a usual name or that stands above numbers.
    Titled,
    /// It is a title, or else the name of the only column.
    Doubtful,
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

/// Whether a row has a column's usual name, and as many cells as each row below it.
pub fn has_usual_header(text: &str, clauses: &Clauses) -> bool {
    DELIMITERS.iter().any(|&(delimiter, _)| {
        let rows = top_rows(text, delimiter, clauses);
        let header = rows.iter().position(|row| row.len() > 1 && has_name(row, clauses));
        header.is_some_and(|header| header + 1 < rows.len() && is_even(&rows[header..]))
    })
}

/// The delimiter that fits best, or `usual` for a single column.
pub fn choose(text: &str, span: Span, usual: u8, clauses: &Clauses) -> Result<u8, Problem> {
    let fitting = |(delimiter, name)| fit(text, delimiter, clauses).map(|(fit, layout)| (delimiter, name, fit, layout));
    let mut candidates: Vec<_> = DELIMITERS.into_iter().filter_map(fitting).collect();
    // Where one delimiter suits every row, another that misses the first is inside cells, as in a list of tags.
    if candidates.iter().any(|&(.., layout)| layout == Layout::Even) {
        candidates.retain(|&(.., layout)| matches!(layout, Layout::Even | Layout::Ragged));
    }
    let best = candidates.iter().map(|&(_, _, fit, _)| fit).max();
    candidates.retain(|&(_, _, fit, _)| Some(fit) == best);
    let clause = |delimiter: u8| format!("`delimiter {:?}`", char::from(delimiter).to_string());
    let (message, help) = match candidates[..] {
        [] => return Ok(usual),
        [(only, name, _, Layout::Doubtful)] if only != usual => (
            format!("this may be one column, or a title above cells that are separated by {name}"),
            format!("add {} for one column, or {} for several", clause(usual), clause(only)),
        ),
        [(only, ..)] => return Ok(only),
        [(first, first_name, ..), (second, second_name, ..), ..] => (
            format!("these cells may be separated by {first_name} or by {second_name}"),
            format!("add {} or {}", clause(first), clause(second)),
        ),
    };
    Err(Problem::new(Code::Include, span, message).help(help))
}

fn fit(text: &str, delimiter: u8, clauses: &Clauses) -> Option<(Fit, Layout)> {
    let rows = top_rows(text, delimiter, clauses);
    let first = rows.first()?;
    let split: Vec<&Vec<String>> = rows.iter().filter(|row| row.len() > 1).collect();
    let finds_name = split.iter().any(|row| has_name(row, clauses));
    let has_value = |row: &&Vec<String>| row.iter().any(|cell| is_value(cell.trim()));
    // The only column's prose has commas and semicolons too.
    let is_prose = |row: &&Vec<String>| row[1..].iter().all(|cell| cell.starts_with(' '));
    let layout = if first.len() > 1 {
        if rows.len() > 1 && is_even(&rows) { Layout::Even } else { Layout::Ragged }
    } else if finds_name {
        Layout::Titled
    } else if has_name(first, clauses) || 2 * split.len() < rows.len() || split.iter().all(is_prose) {
        return None;
    } else if clauses.header.is_some_and(|(row, _)| row > 1)
        || split.iter().position(has_value).is_some_and(|position| position > 0)
    {
        Layout::Titled
    } else {
        Layout::Doubtful
    };
    let agreement = |width: usize| (split.iter().filter(|row| row.len() == width).count(), width);
    let agreement = split.iter().map(|row| agreement(row.len())).max()?;
    Some((Fit { finds_name, split_rows: split.len(), agreement }, layout))
}

fn has_name(row: &[String], clauses: &Clauses) -> bool {
    row.iter().any(|cell| clauses.expects_name(cell.trim()))
}

fn is_even(rows: &[Vec<String>]) -> bool {
    rows.windows(2).all(|pair| pair[0].len() == pair[1].len())
}

fn top_rows(text: &str, delimiter: u8, clauses: &Clauses) -> Vec<Vec<String>> {
    let mended = prepare(&text[..text.floor_char_boundary(SAMPLE_BYTES)], delimiter, clauses);
    let records = records(&mended.bytes, delimiter, clauses).into_byte_records().flatten();
    records
        .filter(|record| !record.as_slice().trim_ascii().is_empty())
        .take(TOP_ROWS)
        .map(|record| record.iter().map(|field| quotes::restore(field, delimiter).into_owned()).collect())
        .collect()
}

//! Splits delimited text into records.

use std::borrow::Cow;

use super::{
    Clauses,
    quotes::{self, Mended},
};

/// The bytes for [`records`] to read.
pub fn prepare<'a>(text: &'a str, delimiter: u8, clauses: &Clauses) -> Mended<'a> {
    if clauses.quotes == Some(false) {
        Mended { bytes: Cow::Borrowed(text.as_bytes()), unclosed: None }
    } else {
        quotes::mend(text, delimiter)
    }
}

pub fn records<'a>(bytes: &'a [u8], delimiter: u8, clauses: &Clauses) -> csv::Reader<&'a [u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).quoting(clauses.quotes != Some(false));
    builder.from_reader(bytes)
}

//! Tells the quotes that enclose a cell from those that are part of its text.
//!
//! The csv crate reads any quote somehow, and drops those it does not expect. So it is given a well-formed copy of the
//! text, with every byte at the offset it had.

use std::{borrow::Cow, ops::Range};

/// Stand-ins for a quote and a delimiter that are plain text. UTF-8 has neither byte.
const PLAIN_QUOTE: u8 = 0xFF;
const PLAIN_DELIMITER: u8 = 0xFE;

pub struct Mended<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// The first opening quote whose cell has no clear end.
    pub unclosed: Option<usize>,
}

/// What a cell that starts with a quote turns out to be. Each holds the offset where the cell ends.
enum Quoting {
    /// `"Draw, then say ""hi"""`
    Enclosed(usize),
    /// `"The "Big" Deal"`
    Nested(usize),
    /// `"Too bright," she said`
    Speech(usize),
}

pub fn mend(text: &str, delimiter: u8) -> Mended<'_> {
    let source = text.as_bytes();
    let mut mended = Mended { bytes: Cow::Borrowed(source), unclosed: None };
    let mut next = 0;
    while let Some(distance) = text[next..].find('"') {
        let open = next + distance;
        next = open + 1;
        let start = open - source[..open].iter().rev().take_while(|&&byte| is_padding(byte, delimiter)).count();
        if start > 0 && !is_boundary(source[start - 1], delimiter) {
            continue;
        }
        match quoting(source, open, delimiter) {
            None => {
                mended.unclosed = Some(open);
                break;
            }
            Some(Quoting::Speech(end)) => {
                mended.hide(open..end, b'"', PLAIN_QUOTE);
                mended.hide(open..end, delimiter, PLAIN_DELIMITER);
                next = end;
                continue;
            }
            Some(Quoting::Nested(end)) => {
                mended.hide(open + 1..end - 1, b'"', PLAIN_QUOTE);
                next = end;
            }
            Some(Quoting::Enclosed(end)) => next = end,
        }
        // Spaces before the quote go inside it, where they are trimmed like any others.
        if start < open {
            mended.bytes.to_mut().swap(start, open);
        }
    }
    mended
}

impl Mended<'_> {
    fn hide(&mut self, range: Range<usize>, plain: u8, stand_in: u8) {
        for byte in self.bytes.to_mut()[range].iter_mut().filter(|byte| **byte == plain) {
            *byte = stand_in;
        }
    }
}

/// The text of a field that was read from mended bytes.
pub fn restore(field: &[u8], delimiter: u8) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(field) {
        return Cow::Borrowed(text);
    }
    let original = |&byte: &u8| match byte {
        PLAIN_QUOTE => b'"',
        PLAIN_DELIMITER => delimiter,
        other => other,
    };
    Cow::Owned(String::from_utf8_lossy(&field.iter().map(original).collect::<Vec<u8>>()).into_owned())
}

fn quoting(source: &[u8], open: usize, delimiter: u8) -> Option<Quoting> {
    let ends_cell = |quote: usize| {
        let next = source[quote + 1..].iter().find(|&&byte| !is_padding(byte, delimiter));
        next.is_none_or(|&byte| is_boundary(byte, delimiter))
    };
    let mut single = open + 1;
    loop {
        single += source[single..].iter().position(|&byte| byte == b'"')?;
        if source.get(single + 1) != Some(&b'"') {
            break;
        }
        single += 2;
    }
    if ends_cell(single) {
        return Some(Quoting::Enclosed(single + 1));
    }
    // Commas are common in speech. Any other boundary suggests that the quote has run on into other cells.
    let runs_on = source[open..single].iter().any(|&byte| byte != b',' && is_boundary(byte, delimiter));
    if runs_on || source[single - 1] == b'\\' {
        return None;
    }
    let opens_words = matches!(source[single - 1], b' ' | b'(');
    let mut paired = true;
    for (offset, &byte) in source.iter().enumerate().skip(single + 1) {
        if byte == b'"' {
            paired = !paired;
            if opens_words && paired && ends_cell(offset) {
                return Some(Quoting::Nested(offset + 1));
            }
        } else if !opens_words && paired && is_boundary(byte, delimiter) {
            return Some(Quoting::Speech(offset));
        } else if matches!(byte, b'\r' | b'\n') {
            return None;
        }
    }
    (!opens_words && paired).then_some(Quoting::Speech(source.len()))
}

/// Whether the lines that one record spans could each be a row of `width` cells.
pub fn swallows_rows(record: &str, delimiter: u8, width: usize) -> bool {
    let is_row = |line: &str| {
        // In prose a space follows a comma or a semicolon.
        let parts = line.split(char::from(delimiter)).skip(1);
        parts.filter(|part| delimiter == b'\t' || !part.starts_with(' ')).count() + 1 == width
    };
    let mut lines = record.split(['\r', '\n']);
    width > 1 && lines.next().is_some_and(is_row) && lines.any(is_row)
}

fn is_boundary(byte: u8, delimiter: u8) -> bool {
    byte == delimiter || matches!(byte, b'\r' | b'\n')
}

fn is_padding(byte: u8, delimiter: u8) -> bool {
    byte != delimiter && matches!(byte, b' ' | b'\t')
}

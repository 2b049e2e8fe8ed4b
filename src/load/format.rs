//! Tells which format a deck's file is in, and names those that are not read.

use std::path::Path;

use file_format::FileFormat;

use super::{
    list,
    sheet::{Clauses, has_usual_header, splits_into_cells},
};
use crate::model::{Code, Problem};

/// How much of a file's start is enough to tell its format.
const SAMPLE_BYTES: usize = 64 << 10;

/// The formats of text that hold decks.
#[derive(Clone, Copy)]
pub enum Format {
    Json,
    JsonLines,
    /// With the delimiter that the extension stands for.
    Delimited(u8),
    List,
}

impl Format {
    /// `extension` is in lower case.
    pub fn of(name: &str, extension: &str, text: &str, clauses: &Clauses) -> Result<Self, Problem> {
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let lines = list::significant_lines(sample);
        let first = lines.clone().next().unwrap_or_default();
        let delimited = Self::Delimited(if extension == "tsv" { b'\t' } else { b',' });
        let json = if is_json_lines(text) { Self::JsonLines } else { Self::Json };
        let counted = lines.clone().filter(|line| list::counted(line.trim_start_matches("SB: ")).is_some()).count();
        let uncounted = lines.clone().filter(|line| list::counted(line).is_none() && !list::is_heading(line)).count();
        let is_split = |line: &str| line.contains([',', ';', '\t', '|']);
        // TOML starts with a bracket too.
        let starts_as_json =
            first.starts_with('{') || first.starts_with("/*") || (first.starts_with('[') && !is_section(first));
        // A header such as `Deck` or `#name` is no heading or comment, and `2 of Clubs` below it is no count.
        let starts_with_count = list::counted(sample.trim_start()).is_some();
        match extension {
            "json" | "jsonc" if starts_as_json || clauses.delimiter.is_none() => Ok(json),
            _ if clauses.delimiter.is_some() => Ok(delimited),
            "jsonl" | "ndjson" if first.starts_with('[') => Ok(json),
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "csv" | "tsv" if first.starts_with("{\"") || first.starts_with("[{") || first == "[" => Ok(json),
            "csv" | "tsv" if starts_with_count && uncounted == 0 && !lines.clone().all(is_split) => Ok(Self::List),
            "csv" | "tsv" => Ok(delimited),
            _ if starts_as_json => Ok(json),
            _ if let Some(kind) = named_by_extension(extension) => Err(unread(name, kind)),
            _ if clauses.header.is_some() || clauses.columns.is_some() => Ok(delimited),
            _ if counted > 0 && counted >= uncounted && (list::counted(first).is_some() || !is_split(first)) => {
                Ok(Self::List)
            }
            _ if splits_into_cells(text, clauses) => Ok(delimited),
            _ if first.is_empty() => Err(Problem::unplaced(Code::Include, format!("{name} is empty"))),
            _ => Err(unread(name, "plain text with neither counts nor columns")
                .help("put a count before each name, as in `1 Oil Lamp`, or add `columns [name]`")),
        }
    }
}

/// A file's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file is plainly a deck, even though no table says so. JSON may be anything, and is not.
pub fn is_deck(path: &Path, text: &str) -> bool {
    let (extension, clauses) = (extension(path), Clauses::default());
    match Format::of("", &extension, text, &clauses) {
        Ok(Format::JsonLines | Format::List) => true,
        // Moves and traces have commas too.
        Ok(Format::Delimited(_)) => matches!(&*extension, "csv" | "tsv") || has_usual_header(text, &clauses),
        Ok(Format::Json) | Err(_) => false,
    }
}

fn is_section(line: &str) -> bool {
    line.trim_start_matches('[').starts_with(char::is_alphabetic) && line.ends_with(']') && !line.contains([',', '"'])
}

/// Two objects or lists that each start a line, with no comma between them, are not one JSON value.
fn is_json_lines(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.next().is_some_and(|line| line.starts_with(['{', '[']) && line.ends_with(['}', ']']))
        && lines.next().is_some_and(|line| line.starts_with(['{', '[']))
}

/// Refuses a file whose first bytes show that it is no deck.
pub fn check_signature(name: &str, extension: &str, bytes: &[u8]) -> Result<(), Problem> {
    let start = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let is_marked_text = encoding_rs::Encoding::for_bom(start).is_some();
    let is_binary = !is_marked_text && start.iter().any(|byte| matches!(byte, 0..=8));
    // Many signatures are a few letters, with which a sheet may well start.
    if !is_binary && ![&b"<"[..], b"%PDF", b"{\\rtf"].iter().any(|opening| start.starts_with(opening)) {
        return Ok(());
    }
    match (FileFormat::from_bytes(bytes), named_by_extension(extension)) {
        (FileFormat::CompoundFileBinary, None) => {
            Err(unread(name, "an old Microsoft Office file, such as .xls, or a workbook with a password"))
        }
        (FileFormat::ArbitraryBinaryData, _) if bytes.starts_with(b"PK") => {
            Err(unread(name, "a damaged ZIP archive or workbook"))
        }
        (FileFormat::ArbitraryBinaryData | FileFormat::Zip | FileFormat::CompoundFileBinary, Some(kind)) => {
            Err(unread(name, kind))
        }
        (FileFormat::OfficeOpenXmlSpreadsheet, _) => Err(unread(name, "a binary Excel workbook (.xlsb)")),
        (FileFormat::ArbitraryBinaryData, None) => Ok(()),
        (format, _) => Err(unread(name, &format!("a .{} file ({})", format.extension(), format.name()))),
    }
}

/// Formats that have no signature of their own.
fn named_by_extension(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "yaml" | "yml" => "YAML",
        "toml" => "TOML",
        "ini" => "an INI file",
        "xml" | "fods" => "XML",
        "html" | "htm" => "HTML",
        "md" | "markdown" => "Markdown",
        "js" | "ts" | "py" | "lua" | "rb" | "sql" => "a program's source",
        "numbers" => "an Apple Numbers document",
        "xls" => "an Excel 97-2003 workbook (.xls)",
        "coupes" => "a table, for `include`",
        _ => return None,
    })
}

fn unread(name: &str, kind: &str) -> Problem {
    Problem::unplaced(Code::Include, format!("{name} is {kind}, which is not read as a deck"))
        .help("save it as CSV, .xlsx, .ods, JSON, JSON Lines or a deck list")
}

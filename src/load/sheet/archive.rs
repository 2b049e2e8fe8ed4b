//! Recognises a workbook's archive, and measures it before calamine unpacks it into memory.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::model::{Code, Problem, limits};

const OPEN_DOCUMENT_SHEET: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";

#[derive(Clone, Copy)]
pub enum Packaging {
    Xlsx,
    Ods,
}

impl Packaging {
    /// None for anything but a workbook.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if !bytes.starts_with(b"PK") {
            return None;
        }
        let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        if archive.by_name("xl/workbook.xml").is_ok() {
            return Some(Self::Xlsx);
        }
        let mut media_type = [0; OPEN_DOCUMENT_SHEET.len()];
        archive.by_name("mimetype").ok()?.read_exact(&mut media_type).ok()?;
        (media_type == OPEN_DOCUMENT_SHEET).then_some(Self::Ods)
    }
}

pub fn damaged(name: &str, error: impl std::fmt::Display) -> Problem {
    Problem::unplaced(Code::Syntax, format!("cannot read the workbook {name}: {error}"))
}

pub fn too_many_cells(name: &str) -> Problem {
    Problem::unplaced(Code::Limit, format!("{name} passes the limit of {} cells for a workbook", limits::CARDS))
        .help("is there a stray cell far below or to the right of the cards?")
}

pub fn check_size(name: &str, bytes: &[u8], packaging: Packaging) -> Result<(), Problem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    let mut room = limits::INPUT_BYTES as u64;
    for position in 0..archive.len() {
        // The size that an entry claims may be false, so its bytes are counted.
        let entry = archive.by_index(position).map_err(|error| damaged(name, error))?;
        room -= io::copy(&mut entry.take(room), &mut io::sink()).map_err(|error| damaged(name, error))?;
        if room == 0 {
            return Err(Problem::too_large(&format!("{name}, once unpacked,")));
        }
    }
    match packaging {
        // Its cells are read one at a time, and counted then.
        Packaging::Xlsx => Ok(()),
        Packaging::Ods => check_repeats(name, archive.by_name("content.xml").map_err(|error| damaged(name, error))?),
    }
}

/// OpenDocument can repeat a cell or a row any number of times in a few bytes, and calamine makes every copy.
fn check_repeats(name: &str, content: impl Read) -> Result<(), Problem> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut extent) = (Vec::new(), Extent::default());
    loop {
        buffer.clear();
        let before = reader.buffer_position();
        let event = reader.read_event_into(&mut buffer).map_err(|error| damaged(name, error))?;
        match event {
            Event::Eof => return Ok(()),
            Event::Start(element) => extent.open(&element),
            Event::End(element) => extent.close(element.name().as_ref()),
            _ => {}
        }
        extent.add_bytes(reader.buffer_position() - before);
        if extent.cells() > limits::CARDS as u64 {
            return Err(too_many_cells(name));
        } else if extent.bytes > limits::INPUT_BYTES as u64 {
            return Err(Problem::too_large(&format!("{name}, once unpacked,")));
        }
    }
}

/// How far the filled cells of an OpenDocument workbook reach, with their repeats written out.
#[derive(Default)]
struct Extent {
    earlier_cells: u64,
    height: u64,
    width: u64,
    /// Where the open row and the open cell end.
    row_end: u64,
    column_end: u64,
    row_repeats: u64,
    /// How many copies there are of the open cell, if it is filled.
    copies: u64,
    bytes: u64,
    /// How many tables are open. One inside a cell, as in a drawing, is no sheet.
    depth: usize,
}

impl Extent {
    fn open(&mut self, element: &BytesStart<'_>) {
        let count = |key: &str| {
            let attribute = element.try_get_attribute(key).ok().flatten();
            // What is not plainly a number might be any number to calamine.
            attribute.map_or(1, |attribute| attribute.value.parse().unwrap_or(u64::MAX))
        };
        match element.name().as_ref() {
            "table:table" => self.depth += 1,
            "table:table-row" => {
                self.row_repeats = count("table:number-rows-repeated").max(1);
                self.row_end = self.row_end.saturating_add(self.row_repeats);
                self.column_end = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let repeats = count("table:number-columns-repeated");
                self.column_end = self.column_end.saturating_add(repeats);
                let holds_value = |key: &str| key.contains("value") || key == "table:formula";
                if element
                    .attributes()
                    .with_checks(false)
                    .flatten()
                    .any(|attribute| holds_value(attribute.key.as_ref()))
                {
                    self.copies = repeats.saturating_mul(self.row_repeats);
                    self.height = self.row_end;
                }
                // Empty cells are written out too, unless they end their row.
                self.width = self.width.max(if self.copies > 0 { self.column_end } else { 0 });
            }
            "text:s" => self.add_bytes(count("text:c")),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "table:table" if self.depth > 1 => self.depth -= 1,
            "table:table" => *self = Self { earlier_cells: self.cells(), bytes: self.bytes, ..Self::default() },
            "table:table-cell" | "table:covered-table-cell" => self.copies = 0,
            _ => {}
        }
    }

    fn add_bytes(&mut self, bytes: u64) {
        self.bytes = self.bytes.saturating_add(bytes.saturating_mul(self.copies));
    }

    fn cells(&self) -> u64 {
        self.earlier_cells.saturating_add(self.height.saturating_mul(self.width))
    }
}

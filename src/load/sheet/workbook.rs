//! Reads the sheet of a workbook that holds the cards.

use std::io::Cursor;

use calamine::{Data, DataRef, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{
    Clauses, Packaging,
    archive::{self, damaged},
    grid::Grid,
    page::{Cell, Page},
};
use crate::model::{Code, Problem, Set, Shape, Tree, either, limits, quoted, same_name};

pub fn read_workbook(
    tree: &mut Tree,
    name: &str,
    bytes: &[u8],
    packaging: Packaging,
    clauses: &Clauses,
) -> Result<Grid, Problem> {
    archive::check_size(name, bytes, packaging)?;
    let mut collector = Collector { name, cells: Vec::new(), height: 0, width: 0, earlier_cells: 0, bytes: 0 };
    let mut pages = Vec::new();
    match packaging {
        Packaging::Xlsx => {
            let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
            for sheet in sheets_to_read(workbook.sheets_metadata(), name, clauses)? {
                let uncalculated = collector.add_xlsx(&mut workbook, &sheet)?;
                pages.push((collector.page(sheet), uncalculated));
            }
        }
        Packaging::Ods => {
            let mut workbook = Ods::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
            for sheet in sheets_to_read(workbook.sheets_metadata(), name, clauses)? {
                let range = workbook.worksheet_range(&sheet).map_err(|error| damaged(name, error))?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    collector.add((top + row as u32, left + column as u32), content(value.clone()))?;
                }
                pages.push((collector.page(sheet), None));
            }
        }
    }
    pages.retain(|(page, _)| !page.is_empty());
    let chosen = choose(&pages.iter().map(|(page, _)| page).collect::<Vec<_>>(), name, clauses)?;
    let (page, uncalculated) = &pages[chosen];
    if let Some((row, column)) = uncalculated {
        let place = format!("row {}, column {} of {name}[{}]", row + 1, column + 1, page.name);
        return Err(Problem::unplaced(Code::Include, format!("the formula in {place} was saved without its value"))
            .help("open the workbook in a spreadsheet, and save it again"));
    }
    page.grid(tree, name)
}

/// The sheet that is asked for, or else all that are not hidden.
fn sheets_to_read(sheets: &[calamine::Sheet], name: &str, clauses: &Clauses) -> Result<Vec<String>, Problem> {
    let sheets = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let Some((wanted, span)) = &clauses.sheet else {
        let visible = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
        let visible: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
        if visible.len() > limits::INCLUDES {
            let message = format!("{name} has more than {} sheets", limits::INCLUDES);
            return Err(Problem::unplaced(Code::Limit, message).help("choose one with `sheet`"));
        }
        return Ok(visible);
    };
    let names = sheets.map(|sheet| &sheet.name);
    match names.clone().find(|known| same_name(known.trim(), wanted.trim())) {
        Some(known) => Ok(vec![known.clone()]),
        None => Err(Problem::unknown("sheet", wanted, *span, names)),
    }
}

/// The only sheet that could be the deck. The others may be notes.
fn choose(pages: &[&Page], name: &str, clauses: &Clauses) -> Result<usize, Problem> {
    let could_be_deck = |page: &Page| {
        if clauses.wanted.is_empty() || clauses.columns.is_some() {
            page.top_rows().filter(|row| row.len() > 1).count() > 1
                || page.top_rows().flatten().any(|cell| clauses.expects_name(&cell.text))
        } else {
            page.top_rows().any(|row| clauses.are_all_among(row.iter().map(|cell| cell.text.as_str())))
        }
    };
    let mut candidates: Vec<usize> = (0..pages.len()).filter(|&position| could_be_deck(pages[position])).collect();
    if candidates.is_empty() {
        candidates.extend(0..pages.len());
    }
    match (&candidates[..], &clauses.sheet) {
        ([], None) => Err(Problem::unplaced(Code::Include, format!("{name} is empty"))),
        ([], Some((sheet, span))) => {
            Err(Problem::new(Code::Include, *span, format!("the sheet {} is empty", quoted(sheet))))
        }
        (&[only], _) => Ok(only),
        (several, _) => {
            let clauses = either(several.iter().map(|&position| format!("`sheet {:?}`", pages[position].name)));
            Err(Problem::unplaced(Code::Include, format!("it is not clear which sheet of {name} holds the cards"))
                .help(format!("add {clauses}")))
        }
    }
}

/// Gathers the filled cells of each sheet, within limits that all the sheets share.
struct Collector<'a> {
    name: &'a str,
    cells: Vec<Cell>,
    height: u64,
    width: u64,
    earlier_cells: u64,
    bytes: usize,
}

impl Collector<'_> {
    fn add(&mut self, (row, column): (u32, u32), (shape, text): (Shape, String)) -> Result<(), Problem> {
        if text.is_empty() {
            return Ok(());
        }
        self.height = self.height.max(u64::from(row) + 1);
        self.width = self.width.max(u64::from(column) + 1);
        // Any number of cells can share one long text.
        self.bytes += text.len();
        if self.earlier_cells.saturating_add(self.height.saturating_mul(self.width)) > limits::CARDS as u64 {
            return Err(archive::too_many_cells(self.name));
        } else if self.bytes >= limits::INPUT_BYTES {
            return Err(Problem::too_large(&format!("{}, once unpacked,", self.name)));
        }
        self.cells.push(Cell { row, column, shape, text });
        Ok(())
    }

    fn page(&mut self, name: String) -> Page {
        self.earlier_cells += self.height * self.width;
        (self.height, self.width) = (0, 0);
        Page::new(name, std::mem::take(&mut self.cells))
    }

    /// Returns the place of a formula that has no value, as in a workbook that a script wrote.
    fn add_xlsx(&mut self, workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Option<(u32, u32)>, Problem> {
        let name = self.name;
        let damaged = |error: XlsxError| damaged(name, error);
        let mut valueless = Set::default();
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let format = format.map_or("", |format| format.format_code.as_str());
            match cell.get_value() {
                DataRef::Empty => {
                    valueless.insert(cell.get_position());
                }
                value => self.add(cell.get_position(), with_zeros(content(value.clone().into()), format))?,
            }
        }
        drop(reader);
        if valueless.is_empty() {
            return Ok(None);
        }
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(formula) = reader.next_formula().map_err(damaged)? {
            if !formula.get_value().is_empty() && valueless.contains(&formula.get_position()) {
                return Ok(Some(formula.get_position()));
            }
        }
        Ok(None)
    }
}

fn content(value: Data) -> (Shape, String) {
    match value {
        Data::Empty => (Shape::Null, String::new()),
        Data::Int(number) => (Shape::Number, number.to_string()),
        Data::Float(number) if !number.is_finite() => (Shape::Text, number.to_string()),
        Data::Float(number) if number.fract() == 0.0 => (Shape::Number, number.to_string()),
        // A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
        Data::Float(number) => (Shape::Number, format!("{number:.14e}").parse().unwrap_or(number).to_string()),
        Data::Bool(truth) => (Shape::Text, if truth { "TRUE" } else { "FALSE" }.to_owned()),
        Data::DateTime(moment) => (Shape::Text, date_or_time(moment)),
        Data::DateTimeIso(text) => (Shape::Text, text.trim_end_matches("T00:00:00").to_owned()),
        Data::String(text) | Data::DurationIso(text) => (Shape::Text, text.trim().replace("\r\n", "\n")),
        Data::Error(error) => (Shape::Text, error.to_string()),
    }
}

/// A code such as `007` is often the number 7 in the format `000`.
fn with_zeros((shape, text): (Shape, String), format: &str) -> (Shape, String) {
    let pads = (text.len() + 1..=30).contains(&format.len()) && format.bytes().all(|byte| byte == b'0');
    if shape == Shape::Number && pads && super::number::is_digits(&text) {
        return (Shape::Text, format!("{text:0>width$}", width = format.len()));
    }
    (shape, text)
}

fn date_or_time(moment: ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
        let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}

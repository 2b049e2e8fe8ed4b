//! Decks in CSV: a header, then a card on each row.

use crate::model::{Code, Item, Map, Problem, Shape, Span, Tree, plural, quoted};

const OTHER_DELIMITERS: [(char, &str); 4] = [(';', "semicolons"), ('\t', "tabs"), ('|', "bars"), (',', "commas")];

pub fn rows(tree: &mut Tree, file: Span, request: Item) -> Result<Item, Problem> {
    let delimiter = match tree.node(request).get("delimiter") {
        None if tree.node(request).at("deck").characters().to_lowercase().ends_with(".tsv") => b'\t',
        None => b',',
        Some(given) => match given.characters().as_bytes() {
            &[byte] if !b"\"\r\n".contains(&byte) => byte,
            _ => {
                return Err(Problem::new(
                    Code::Include,
                    given.span(),
                    r#"a delimiter is one ASCII character, such as ";" or "\t""#,
                ));
            }
        },
    };
    tree.with_source(|tree, source| {
        let text = &source[file.start as usize..file.end as usize];
        let mut records = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let (mut record, mut sheet) = (
            csv::StringRecord::new(),
            Sheet { tree, source, header: Vec::new(), cells: Vec::new(), members: Vec::new() },
        );
        let mut cards = Vec::new();
        while records.read_record(&mut record).map_err(|error| Problem::new(Code::Syntax, file, error.to_string()))? {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            sheet.read_cells(
                &record,
                file.end as usize - text[start..].trim_start_matches(['\r', '\n']).len(),
                file,
            )?;
            if sheet.cells.iter().all(|cell| cell.shape() == Shape::Null) {
            } else if sheet.header.is_empty() {
                sheet.read_header(delimiter)?;
            } else {
                cards.push(sheet.card()?);
            }
        }
        if sheet.header.is_empty() {
            return Err(Problem::new(Code::Include, file, "the deck has no header row"));
        }
        Ok(sheet.tree.list(file, &cards))
    })
}

struct Sheet<'a> {
    tree: &'a mut Tree,
    source: &'a str,
    /// Each column's name; null for a column that has none.
    header: Vec<Item>,
    cells: Vec<Item>,
    members: Vec<Item>,
}

impl Sheet<'_> {
    fn read_cells(&mut self, record: &csv::StringRecord, mut start: usize, file: Span) -> Result<(), Problem> {
        self.cells.clear();
        for cell in record {
            let written = self.source.get(start..file.end as usize).unwrap_or_default();
            let (length, item) = if written.starts_with('"') {
                let length = cell.len() + cell.matches('"').count() + 2;
                if written.as_bytes().get(length - 1) != Some(&b'"') {
                    let problem = Problem::new(
                        Code::Syntax,
                        Span::new(start, start + 1),
                        "this quote is not closed at the end of its cell",
                    );
                    return Err(problem.help("inside a quoted cell, a quote is written twice"));
                }
                // A line break inside a cell is the same text whichever system saved it.
                let cell = cell.trim().replace("\r\n", "\n");
                (length, self.tree.make(shape(&cell), Span::new(start, start + length), &cell))
            } else {
                let first = start + cell.len() - cell.trim_start().len();
                let span = Span::new(first, first + cell.trim().len());
                if first > start && cell.trim_start().starts_with('"') {
                    return Err(Problem::new(Code::Syntax, span, "there is a space before this cell's opening quote"));
                }
                (cell.len(), Item::verbatim(shape(cell.trim()), span, span))
            };
            self.cells.push(item);
            start += length + 1;
        }
        Ok(())
    }

    fn row(cells: &[Item]) -> Span {
        cells[0].span.to(cells[cells.len() - 1].span)
    }

    fn read_header(&mut self, delimiter: u8) -> Result<(), Problem> {
        let row = Self::row(&self.cells);
        let line = &self.source[row.start as usize..row.end as usize];
        let outside_quotes =
            |other: char| line.split('"').step_by(2).map(|part| part.matches(other).count()).sum::<usize>();
        let other = OTHER_DELIMITERS
            .iter()
            .find(|&&(other, _)| other != char::from(delimiter) && outside_quotes(other) >= self.cells.len());
        if let Some((other, name)) = other {
            let problem = Problem::new(Code::Include, row, format!("this header is separated by {name}"));
            return Err(problem.help(format!("give the deck the delimiter {:?}", other.to_string())));
        }
        let mut seen = Map::default();
        for &cell in &self.cells {
            let name = self.tree.characters(self.source, cell).to_owned();
            self.header.push(if name.is_empty() { Item::null(cell.span) } else { self.tree.text(cell.span, &name) });
            if let Some(first) = seen.insert(name.clone(), cell.span).filter(|_| !name.is_empty()) {
                return Err(Problem::twice(format!("the column {}", quoted(&name)), first, cell.span));
            }
        }
        Ok(())
    }

    fn card(&mut self) -> Result<Item, Problem> {
        let row = Self::row(&self.cells);
        self.members.clear();
        for column in 0..self.cells.len().max(self.header.len()) {
            let cell = self.cells.get(column).copied().unwrap_or(Item::null(row));
            match self.header.get(column).filter(|name| name.shape() == Shape::Text) {
                Some(&name) => self.members.extend([name, cell]),
                None if cell.shape() == Shape::Null => {}
                None => {
                    let named = self.header.iter().filter(|name| name.shape() == Shape::Text).count();
                    return Err(Problem::new(Code::Include, cell.span, "this cell is under no column's name")
                        .also(Self::row(&self.header), format!("this is read as the header, with {}", plural(named, "column")))
                        .help("remove any title above the header, name every column, and quote cells that hold the delimiter"));
                }
            }
        }
        Ok(self.tree.object(row, &self.members))
    }
}

/// A cell is a number if it is a plain decimal without leading zeros.
fn shape(cell: &str) -> Shape {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = cell.strip_prefix('-').unwrap_or(cell);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    match cell {
        "" => Shape::Null,
        _ if digits(whole) && digits(fraction) && (whole == "0" || !whole.starts_with('0')) => Shape::Number,
        _ => Shape::Text,
    }
}

//! Gives each column one type, from all its cells together.

use super::{
    Clauses,
    grid::Grid,
    header::Column,
    number::{self, Mark},
};
use crate::model::{Code, Item, Node, Number, Problem, Problems, Set, Shape, Tree, quoted};

const FORMULA_ERRORS: [&str; 8] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"];

/// How a column's cells are read. A cell that does not fit stays text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Typing {
    Text,
    Truths,
    /// Mostly words or lists, where only `2` and `-1.5` are numbers.
    PlainNumbers,
    Numbers(Mark),
}

/// What a column's cells look like.
#[derive(Default)]
struct Survey {
    filled: usize,
    truths: usize,
    /// `*`, `-`, `?`, `n/a`
    placeholders: usize,
    /// Text of two letters or more.
    words: usize,
    numbers: usize,
    /// `1e3`, which is as often a code.
    bare_exponents: usize,
    /// `007`
    has_code: bool,
    /// `0,4,4`, `1.2.3`
    has_list: bool,
    has_whole: bool,
    has_plus: bool,
    /// `1.5`
    needs_point: Option<Item>,
    /// `1,5`
    needs_comma: Option<Item>,
    /// `1.200`, `1,200`
    either_mark: Option<Item>,
    /// `(3)`, `3-`
    accountants_negative: Option<Item>,
    formula_error: Option<Item>,
    /// `$2`, `3 kg`
    amount: Option<Item>,
}

pub fn give_types(
    tree: &mut Tree,
    grid: &mut Grid,
    columns: &[Column],
    clauses: &Clauses,
    problems: &mut Problems,
) -> Result<(), Problem> {
    let surveys: Vec<Survey> = columns.iter().map(|column| Survey::new(tree, grid, column.position)).collect();
    let typings: Vec<Option<Typing>> =
        columns.iter().zip(&surveys).map(|(column, survey)| survey.typing(tree, grid, column)).collect();
    let mut marks = Marks { point: false, comma: false, between_commas: grid.delimiter == Some(b',') };
    for ((column, survey), typing) in columns.iter().zip(&surveys).zip(&typings) {
        if typing.is_none() && !column.is_id {
            marks.point |= survey.needs_point.is_some();
            marks.comma |= survey.needs_comma.is_some();
        }
    }
    for ((column, survey), typing) in columns.iter().zip(&surveys).zip(typings) {
        let typing = match (typing, clauses.decimal) {
            (Some(typing), _) => typing,
            (None, Some(mark)) => Typing::Numbers(mark),
            (None, None) => match survey.mark(tree, &marks) {
                Ok(mark) => Typing::Numbers(mark),
                // An id need not be a number, so nothing has to be settled.
                Err(_) if column.is_id => Typing::Text,
                Err(problem) => return Err(problem),
            },
        };
        if !column.is_id {
            survey.warn(tree, clauses, problems);
        }
        if survey.numbers + survey.truths > 0 {
            grid.change_column(column.position, |cell| typed(tree, cell, typing));
        }
    }
    Ok(())
}

/// What the whole sheet shows of its decimal mark.
struct Marks {
    point: bool,
    comma: bool,
    /// Commas separate the cells, which they seldom do where they also mark fractions.
    between_commas: bool,
}

impl Survey {
    fn new(tree: &Tree, grid: &Grid, position: usize) -> Self {
        let mut survey = Self::default();
        for cell in grid.column(&grid.rows, position) {
            survey.add(tree.node(cell));
        }
        survey
    }

    fn add(&mut self, cell: Node<'_>) {
        let text = cell.characters();
        self.filled += 1;
        if text.starts_with(char::is_alphabetic) {
            return self.add_word(text);
        } else if number::is_code(text) {
            self.has_code = true;
            return;
        } else if cell.is(Shape::Number) || number::is_digits(text) {
            self.numbers += 1;
            self.has_whole |= number::is_digits(text);
            return;
        }
        match (number::read(text, Mark::Point), number::read(text, Mark::Comma)) {
            (None, None) => return self.add_text(cell),
            (Some(_), None) => self.needs_point = self.needs_point.or(Some(cell.item)),
            (None, Some(_)) => self.needs_comma = self.needs_comma.or(Some(cell.item)),
            (Some(point), Some(comma)) if point != comma => self.either_mark = self.either_mark.or(Some(cell.item)),
            (Some(_), Some(_)) => {}
        }
        self.numbers += 1;
        self.has_plus |= text.starts_with('+');
        self.bare_exponents += usize::from(text.split(['e', 'E']).all(number::is_digits));
    }

    fn add_text(&mut self, cell: Node<'_>) {
        let text = cell.characters();
        let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        if FORMULA_ERRORS.contains(&text) {
            self.placeholders += 1;
            self.formula_error = self.formula_error.or(Some(cell.item));
        } else if !text.contains(char::is_alphanumeric) {
            self.placeholders += 1;
        } else if number::is_amount(text) {
            self.amount = self.amount.or(Some(cell.item));
        } else if bracketed.or(text.strip_suffix('-')).is_some_and(number::is_number) {
            self.accountants_negative = self.accountants_negative.or(Some(cell.item));
        } else if text.split([',', '.']).all(number::is_digits) {
            self.has_list = true;
        } else {
            self.add_word(text);
        }
    }

    fn add_word(&mut self, text: &str) {
        if number::truth(text).is_some() {
            self.truths += 1;
        } else if text.eq_ignore_ascii_case("n/a") {
            self.placeholders += 1;
        } else if text.chars().filter(|character| character.is_alphabetic()).nth(1).is_some() {
            self.words += 1;
        }
    }

    /// None for a column of numbers, whose decimal mark is still to be found.
    fn typing(&self, tree: &Tree, grid: &Grid, column: &Column) -> Option<Typing> {
        if self.truths > 0 && self.truths + self.placeholders == self.filled {
            Some(Typing::Truths)
        } else if self.has_code || self.numbers == 0 || tree.node(column.name).characters() == "plan" {
            Some(Typing::Text)
        } else if self.has_list
            || self.words > self.numbers
            || self.bare_exponents == self.numbers
            || (self.has_plus && self.words > 0 && plus_tells_apart(tree, grid, column.position))
        {
            Some(Typing::PlainNumbers)
        } else {
            None
        }
    }

    fn mark(&self, tree: &Tree, marks: &Marks) -> Result<Mark, Problem> {
        let text = |cell: Item| tree.node(cell).characters();
        match (self.needs_point, self.needs_comma, self.either_mark) {
            (Some(point), Some(comma), _) => {
                let message = format!("this column has both {} and {}", quoted(text(point)), quoted(text(comma)));
                Err(Problem::new(Code::Include, comma.span, message)
                    .label("a decimal comma")
                    .also(point.span, "a decimal point")
                    .help(r#"write them alike, or add `decimal "."` or `decimal ","` to leave the other kind as text"#))
            }
            (Some(_), None, _) | (None, None, None) => Ok(Mark::Point),
            // Among decimal points, a quoted `1,2` is a list.
            (None, Some(_), _) if marks.between_commas && marks.point => Ok(Mark::Point),
            (None, Some(_), _) => Ok(Mark::Comma),
            (None, None, Some(cell)) => {
                // Whatever writes 1.2 as `1.200` does not write `950` beside it.
                let looks_grouped = !number::is_plain(text(cell)) || (text(cell).ends_with('0') && self.has_whole);
                match (marks.point, marks.comma) {
                    (true, false) => Ok(Mark::Point),
                    (false, true) if !marks.between_commas => Ok(Mark::Comma),
                    (true, true) | (false, false) if marks.between_commas && !looks_grouped => Ok(Mark::Point),
                    (true, true) | (false, _) => Err(unclear_number(tree.node(cell))),
                }
            }
        }
    }

    fn warn(&self, tree: &Tree, clauses: &Clauses, problems: &mut Problems) {
        let mut warn = |cell: Item, cause: &str, help: &str| {
            let message = format!("{} {cause}, and is read as text", quoted(tree.node(cell).characters()));
            problems.add(Problem::new(Code::Include, cell.span, message).help(help).warning());
        };
        if let Some(cell) = self.formula_error {
            warn(cell, "is a formula's error", "mend the formula, or empty the cell");
        }
        // A table that gives `decimal` has said how its numbers are written.
        if self.words > 0 || clauses.decimal.is_some() {
            return;
        }
        if let Some(cell) = self.accountants_negative.filter(|_| self.numbers > 0) {
            warn(
                cell,
                "stands among numbers",
                "for a negative number, put a minus sign first; for text, add `decimal`",
            );
        }
        if let Some(cell) = self.amount {
            warn(cell, "has a unit", "for a number, move the unit to the header; for text, add `decimal`");
        }
    }
}

fn unclear_number(cell: Node<'_>) -> Problem {
    let text = cell.characters();
    let reading = |mark| {
        let number = number::read(text, mark).unwrap_or_default();
        Number::parse(&number).to_string()
    };
    let (point, comma) = (reading(Mark::Point), reading(Mark::Comma));
    Problem::new(Code::Include, cell.span(), format!("{} may be {point} or {comma}", quoted(text)))
        .help(format!(r#"add `decimal "."` for {point}, or `decimal ","` for {comma}"#))
}

/// Whether a column has both `2` and `+2`, as the faces of some games do.
fn plus_tells_apart(tree: &Tree, grid: &Grid, position: usize) -> bool {
    let texts: Set<&str> = grid.column(&grid.rows, position).map(|cell| tree.node(cell).characters()).collect();
    texts.iter().any(|text| text.strip_prefix('+').is_some_and(|unsigned| texts.contains(unsigned)))
}

fn typed(tree: &mut Tree, cell: Item, typing: Typing) -> Item {
    let text = tree.node(cell).characters();
    let is_stored_number = cell.shape() == Shape::Number;
    let (shape, characters) = match typing {
        Typing::Truths => return number::truth(text).map_or(cell, |truth| Item::boolean(cell.span, truth)),
        Typing::Text if is_stored_number => (Shape::Text, text.into()),
        Typing::PlainNumbers if number::is_plain(text) => (Shape::Number, text.into()),
        Typing::Numbers(mark) if !is_stored_number => match number::read(text, mark) {
            Some(number) => (Shape::Number, number),
            None => return cell,
        },
        Typing::Text | Typing::PlainNumbers | Typing::Numbers(_) => return cell,
    };
    if characters == tree.source(cell.span) {
        return Item::verbatim(shape, cell.span, cell.span);
    }
    let characters = characters.into_owned();
    tree.make(shape, cell.span, &characters)
}

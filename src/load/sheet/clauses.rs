//! What a table says about its sheet.

use super::number::Mark;
use crate::model::{Code, Item, Node, Problem, Shape, Span, same_name};

/// Column names that tell a header from a title or a card, when the table asks for none.
const USUAL_NAMES: [&str; 16] = [
    "name",
    "id",
    "title",
    "card",
    "card name",
    "rank",
    "suit",
    "cost",
    "qty",
    "quantity",
    "count",
    "plan",
    "text",
    "description",
    "nom",
    "nombre",
];

#[derive(Default)]
pub struct Clauses {
    /// The whole request.
    pub span: Span,
    pub ids: Vec<String>,
    /// The columns of the ids and of the quantity, each with where it is asked for.
    pub wanted: Vec<(String, Span)>,
    pub sheet: Option<(String, Span)>,
    pub header: Option<(u64, Span)>,
    pub columns: Option<Vec<Item>>,
    pub delimiter: Option<u8>,
    pub decimal: Option<Mark>,
    pub totals: Option<bool>,
    pub quotes: Option<bool>,
}

impl Clauses {
    pub fn new(request: Node<'_>) -> Result<Self, Problem> {
        let placed = |name: Node<'_>| (name.characters().to_owned(), name.span());
        let names = |key| request.get(key).into_iter().flat_map(Node::one_or_more).map(placed);
        let flag = |key| request.get(key).map(|flag| flag.is(Shape::True));
        Ok(Self {
            span: request.span(),
            ids: names("id").map(|(name, _)| name).collect(),
            wanted: names("id").chain(names("quantity")).collect(),
            sheet: request.get("sheet").map(placed),
            header: request.get("header").map(|row| (row.whole().unwrap_or(u64::MAX), row.span())),
            columns: request.get("columns").map(|names| names.items().map(|name| name.item).collect()),
            delimiter: request.get("delimiter").map(delimiter).transpose()?,
            decimal: request
                .get("decimal")
                .map(|mark| if mark.characters() == "," { Mark::Comma } else { Mark::Point }),
            totals: flag("totals"),
            quotes: flag("quotes"),
        })
    }

    /// Whether the table asks for columns, and these cells name them all.
    pub fn are_all_among<'a>(&self, cells: impl Iterator<Item = &'a str> + Clone) -> bool {
        !self.wanted.is_empty() && self.wanted.iter().all(|(name, _)| cells.clone().any(|cell| same_name(cell, name)))
    }

    /// Whether a cell is likely to be a column's name.
    pub fn expects_name(&self, cell: &str) -> bool {
        self.wanted.iter().any(|(name, _)| same_name(cell, name))
            || USUAL_NAMES.iter().any(|name| same_name(cell, name))
    }
}

fn delimiter(given: Node<'_>) -> Result<u8, Problem> {
    match given.characters().as_bytes() {
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => {
            Err(Problem::new(Code::Include, given.span(), r#"a delimiter is one ASCII character, such as ";" or "\t""#))
        }
    }
}

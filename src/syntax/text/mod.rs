//! The text form: a pest grammar, readers that build the JSON shape from it, and writers that go back.

mod complaint;
mod read_data;
mod read_plan;
mod read_table;
mod read_value;
mod reader;
mod write_plan;
mod write_table;
mod write_value;
mod writer;

use pest::Parser;
pub use read_table::read_table;
pub use reader::{Origin, read_fragment};
pub use write_plan::{plan_as_text, value_as_text};
pub use write_table::write_table;
pub use writer::{name as write_name, quote};

use crate::model::{Span, Tree};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/coupes.pest"]
struct Grammar;

/// The kinds of value that are written `kind(parameters)`.
pub const FUNCTIONS: [&str; 25] = [
    "exists", "abs", "floor", "ordinal", "top", "bottom", "empty", "owner", "position", "beneath", "below", "above",
    "stack", "faceUp", "after", "before", "points", "min", "max", "cards", "tops", "join", "contains", "all", "any",
];

/// How tightly each operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Query,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Negation,
    Suffix,
}

/// Each operator's sign, its kind in JSON, and its level.
const OPERATORS: [(&str, &str, Level); 17] = [
    ("or", "any", Level::Or),
    ("and", "all", Level::And),
    ("==", "equal", Level::Comparison),
    ("!=", "notEqual", Level::Comparison),
    ("is", "same", Level::Comparison),
    ("is not", "notSame", Level::Comparison),
    ("<", "less", Level::Comparison),
    ("<=", "lessOrEqual", Level::Comparison),
    (">", "greater", Level::Comparison),
    (">=", "greaterOrEqual", Level::Comparison),
    ("in", "contains", Level::Comparison),
    ("..", "range", Level::Range),
    ("+", "add", Level::Sum),
    ("-", "subtract", Level::Sum),
    ("*", "multiply", Level::Product),
    ("/", "divide", Level::Product),
    ("mod", "remainder", Level::Product),
];

/// Each query's first word, and its kind in JSON.
const QUERIES: [(&str, &str); 10] = [
    ("sort", "sort"),
    ("any", "some"),
    ("every", "every"),
    ("no", "none"),
    ("count", "tally"),
    ("first", "first"),
    ("each", "each"),
    ("sum", "sum"),
    ("least", "least"),
    ("greatest", "greatest"),
];

fn is_whole(rule: Rule, text: &str) -> bool {
    Grammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str().len() == text.len())
}

/// Whether text can be written without quotes, where no number or keyword could be meant.
pub fn is_word(text: &str) -> bool {
    let plain = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if text.is_ascii() { text.split('-').all(plain) } else { is_whole(Rule::word, text) }
}

/// Where a text file's comments are.
pub fn comments(tree: &Tree, file: Span) -> Vec<Span> {
    let pairs = Grammar::parse(Rule::comment_file, tree.source(file)).into_iter().flatten();
    let comments = pairs.filter(|pair| pair.as_rule() == Rule::comment).map(|pair| pair.as_span());
    comments.map(|span| Span::new(file.start as usize + span.start(), file.start as usize + span.end())).collect()
}

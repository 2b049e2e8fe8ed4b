//! A plain evaluator of the whole language, which shares nothing with the engine but a table's JSON form.
//!
//! It is slow on purpose: it walks the JSON, looks every name up when it meets it, and tries a move on a clone of the
//! position. It knows no limit on operations, and takes plans and conditions only as JSON, never as embedded text.

mod actions;
mod control;
mod counters;
mod game;
mod house;
mod library;
mod menus;
mod names;
mod position;
mod queries;
mod random;
mod rules;
mod search;
mod spelling;
mod terms;
mod value;
mod written;

pub use game::{Game, Move, Next};
pub use random::Stream;
pub use rules::Rules;
use serde_json::Value as Json;

/// An error of play, with a few words for whoever reads a failed test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault(pub &'static str);

pub type Evaluated<T> = Result<T, Fault>;

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn kind(json: &Json) -> &str {
    text(&json["kind"])
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn members(json: &Json) -> impl Iterator<Item = (&str, &Json)> {
    json.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Whether some JSON, or anything inside it, passes a test.
fn mentions(json: &Json, test: &impl Fn(&Json) -> bool) -> bool {
    test(json) || items(json).iter().chain(members(json).map(|(_, value)| value)).any(|part| mentions(part, test))
}

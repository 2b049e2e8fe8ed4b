//! JSON and text: reading both into the tree, checking its shape, and writing it out again.

mod comments;
mod embedded;
mod format;
mod json_reader;
mod json_writer;
mod lone_card;
mod outline;
mod schema;
mod text;
mod validate;

use std::path::Path;

pub(crate) use embedded::ignored_plans;
pub(crate) use format::FLAGS;
pub use format::format;
pub(crate) use json_reader::read_json;
pub(crate) use json_writer::{Json, write_string};
pub use lone_card::check_lone_card;
pub(crate) use outline::{arrivals, is_open_range, mentions, nested_cards, path_keys, placed_cards};
pub use schema::Schema;
pub(crate) use text::{FUNCTIONS, is_word, plan_as_text, quote, value_as_text, write_name};

use crate::model::{Item, Problems, Span, Tree};

/// The two ways to write a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// JSON, with comments and trailing commas allowed.
    Json,
    /// The text form.
    Text,
}

impl Form {
    /// The form that a file's extension stands for: text for `.coupes`, JSON for any other.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let text = path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("coupes"));
        if text { Self::Text } else { Self::Json }
    }
}

/// Whether plans that are written alike are read once. The formatter needs each one's own spans.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plans {
    Shared,
    Separate,
}

/// Reads one file as a table of the right shape, with its strings of text form understood.
pub(crate) fn read_table(
    tree: &mut Tree,
    file: Span,
    form: Form,
    plans: Plans,
    problems: &mut Problems,
) -> Option<Item> {
    let root = problems.keep(match form {
        Form::Json => read_json(tree, file, plans),
        Form::Text => text::read_table(tree, file, plans),
    })?;
    check_table(tree, root, problems).then_some(root)
}

/// Checks a table against the schema, and reads its strings of text form.
pub(crate) fn check_table(tree: &mut Tree, root: Item, problems: &mut Problems) -> bool {
    let mut found = Problems::default();
    let strings = validate::table(tree.node(root), &mut found);
    embedded::expand(tree, &strings, &mut found);
    let sound = !found.failed();
    found.errors.into_iter().for_each(|problem| problems.add(problem));
    sound
}

/// Where a file's comments are.
pub(crate) fn comments(tree: &Tree, file: Span, form: Form) -> Vec<Span> {
    match form {
        Form::Json => json_reader::comments(tree, file),
        Form::Text => text::comments(tree, file),
    }
}

//! Plans and conditions written as strings of text form.

use super::{
    text::{Origin, read_fragment},
    validate::{self, Embedded},
};
use crate::model::{Code, Item, Map, Node, Problem, Problems, Span, Tree, quoted};

pub fn expand(tree: &mut Tree, strings: &[Embedded], problems: &mut Problems) {
    let mut whole_plans: Map<String, Option<Item>> = Map::default();
    for embedded in strings {
        let (span, whole) = (embedded.string.span, embedded.is_plan && embedded.depth == 0);
        let known = whole.then(|| whole_plans.get(tree.source(span)).copied()).flatten();
        let meaning = known.unwrap_or_else(|| {
            let meaning = read(tree, embedded, problems);
            if whole {
                meaning.inspect(|&plan| tree.share(plan));
                whole_plans.insert(tree.source(span).to_owned(), meaning);
            }
            meaning
        });
        if let Some(meaning) = meaning {
            tree.expand(embedded.string, if whole { meaning.at(span) } else { meaning });
        }
    }
}

fn read(tree: &mut Tree, embedded: &Embedded, problems: &mut Problems) -> Option<Item> {
    if problems.is_full() {
        return None;
    }
    let (span, text) = (embedded.string.span, tree.node(embedded.string).characters().to_owned());
    let origin = origin(tree.source(span), span, &text);
    let term = problems.keep(read_fragment(tree, &text, origin, embedded.is_plan))?;
    validate::embedded(tree.node(term), embedded.is_plan, embedded.depth, problems);
    Some(if embedded.is_plan && embedded.depth == 0 { term.at(span) } else { term })
}

/// Finds where each byte of `text` is written in `written`: between quotes, perhaps as an escape.
fn origin(written: &str, span: Span, text: &str) -> Origin {
    let mut position = usize::from(written.starts_with('"'));
    if written[position..].starts_with(text) {
        return Origin::Verbatim(span.start + position as u32);
    }
    let mut positions = Vec::with_capacity(text.len() + 1);
    for character in text.chars() {
        positions.extend(std::iter::repeat_n(span.start + position as u32, character.len_utf8()));
        position += match written.as_bytes().get(position..position + 2) {
            Some(br"\u") => 6 * character.len_utf16(),
            // A doubled quote is the escape of CSV.
            Some([b'\\', _] | br#""""#) => 2,
            _ => character.len_utf8(),
        };
        position = position.min(written.len());
    }
    positions.push(span.start + position as u32);
    Origin::Escaped(positions)
}

/// A problem for each plan that a card has under a key such as `Plan`.
pub fn ignored_plans(card: Node<'_>) -> impl Iterator<Item = Problem> {
    let is_misspelt = |name: &str| name != "plan" && name.eq_ignore_ascii_case("plan");
    card.members().filter(move |&(key, value)| is_misspelt(key.characters()) && reads_as_a_plan(value)).map(
        |(key, _)| {
            let message = format!("{} is an ordinary field, so this plan never runs", quoted(key.characters()));
            Problem::new(Code::IgnoredPlan, key.span(), message).help("write `plan`")
        },
    )
}

/// Whether a value would be taken for a plan, if it stood where one belongs.
fn reads_as_a_plan(value: Node<'_>) -> bool {
    match value.text() {
        Some(text) => !text.is_empty() && read_fragment(&mut Tree::default(), text, Origin::Verbatim(0), true).is_ok(),
        None => value.get("kind").is_some(),
    }
}

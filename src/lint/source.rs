//! What the rules have forgotten about how they were written.

use crate::{
    check::{Carriers, Term},
    engine::Shared,
    model::{Span, Tag, Tree, Value, comparable},
};

/// Whether a span lies in a bundled game or deck that the table includes. Those go by bare names.
pub fn is_bundled(tree: &Tree, span: Span) -> bool {
    !is_in_own_file(tree, span) && !tree.file(span).0.contains(['.', '/', '\\'])
}

/// Whether a span lies in the table's file, rather than in one that it includes.
pub fn is_in_own_file(tree: &Tree, span: Span) -> bool {
    tree.file(span).1.start == 0
}

/// A term's value if it is spelled out there. A constant may also stand for a setting, a definition or an argument.
pub fn literal(shared: &Shared, term: &Term) -> Option<Value> {
    let value =
        term.constant().filter(|value| matches!(value.tag(), Tag::Boolean | Tag::Text | Tag::Integer | Tag::Number))?;
    let written = shared.tree.source(term.span);
    let is_spelled = comparable(written.trim_matches(['"', '\\'])) == shared.rules.pool.spell(value);
    (is_spelled && !shared.rules.settings.contains_key(written)).then_some(value)
}

/// Whether a term could come out differently under other settings.
pub fn may_hold_a_setting(shared: &Shared, term: &Term) -> bool {
    let settings = &shared.rules.settings;
    let is_set = |value: Value| value.tag() == Tag::List || settings.values().any(|&setting| setting == value);
    !settings.is_empty() && term.any(&mut |part| part.constant().is_some_and(is_set) && literal(shared, part).is_none())
}

/// Whether other settings could give the cards other plans.
pub fn plans_may_vary(shared: &Shared) -> bool {
    attachment_conditions(shared).any(|condition| may_hold_a_setting(shared, condition))
}

/// The condition of each `plan when`.
pub fn attachment_conditions(shared: &Shared) -> impl Iterator<Item = &Term> {
    shared.rules.attachments.iter().filter_map(|attachment| match &attachment.to {
        Carriers::Meeting(condition) => Some(condition),
        Carriers::Only(_) => None,
    })
}

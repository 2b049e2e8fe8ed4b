//! Where things stand in a table's JSON shape.

use crate::model::{Code, Node, Problem, Shape, Span, limits};

/// Visits everything that stands for a card, by id or in place: in the house, hands, piles and history.
pub fn placed_cards<'t>(table: Node<'t>, visit: &mut impl FnMut(Node<'t>)) {
    nested_cards(table.at("house"), visit);
    for (_, cards) in table.at("players").members().chain(table.at("piles").members()) {
        cards.items().for_each(&mut *visit);
    }
    for entry in table.at("history").items() {
        nested_cards(entry.at("house"), visit);
        nested_cards(entry.at("dropped"), visit);
        entry.at("changes").items().flat_map(|change| change.at("cards").items()).for_each(&mut *visit);
    }
}

/// Visits the cards of a list and of its tricks.
pub fn nested_cards<'t>(list: Node<'t>, visit: &mut impl FnMut(Node<'t>)) {
    list.items().for_each(|item| if item.is(Shape::List) { nested_cards(item, visit) } else { visit(item) });
}

/// Whether a plan, or any inside it, is of a kind.
pub fn mentions(plan: Node<'_>, kind: &str) -> bool {
    let inner = ["plan", "plans", "then", "else"].into_iter().filter_map(|key| plan.expanded().get(key));
    plan.expanded().kind() == kind || inner.flat_map(Node::one_or_more).any(|inner| mentions(inner, kind))
}

/// Each card that the history brought onto the table, with 1, or took off it, with -1.
pub fn arrivals(table: Node<'_>) -> impl Iterator<Item = (Node<'_>, i64)> {
    let changes = table.at("history").items().flat_map(|entry| entry.at("changes").items());
    changes.flat_map(|change| {
        let gain = i64::from(change.at("from").is(Shape::Null)) - i64::from(change.at("to").is(Shape::Null));
        change.at("cards").items().filter(move |_| gain != 0).map(move |card| (card, gain))
    })
}

/// Whether a value of an axis or of a product stands for the numbers between two that settings may give.
pub fn is_open_range(value: Node<'_>) -> bool {
    value.kind() == "range" && value.get("parameters").is_some()
}

/// The keys of a `field`'s path.
pub fn path_keys(path: Node<'_>) -> Vec<&str> {
    path.text().map_or_else(|| path.items().map(Node::characters).collect(), |text| text.split('.').collect())
}

pub fn too_deep(span: Span) -> Problem {
    Problem::new(Code::Limit, span, format!("plans are nested past the limit of {} deep", limits::PLAN_DEPTH))
}

//! Where things stand in a table's JSON shape.

use crate::model::{Code, Node, Problem, Shape, Span, limits};

/// Visits everything that stands for a card, by id or in place: in the house, hands, piles and history.
pub fn placed_cards<'t>(table: Node<'t>, visit: &mut impl FnMut(Node<'t>)) {
    fn nested<'t>(list: Node<'t>, visit: &mut impl FnMut(Node<'t>)) {
        list.items().for_each(|item| if item.is(Shape::List) { nested(item, visit) } else { visit(item) });
    }
    nested(table.at("house"), visit);
    for (_, cards) in table.at("players").members().chain(table.at("piles").members()) {
        cards.items().for_each(&mut *visit);
    }
    for entry in table.at("history").items() {
        nested(entry.at("house"), visit);
        nested(entry.at("dropped"), visit);
        entry.at("changes").items().flat_map(|change| change.at("cards").items()).for_each(&mut *visit);
    }
}

/// The cards that the history took out of every hand and pile. Stepping back brings them back as copies.
pub fn departed_cards(table: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let changes = table.at("history").items().flat_map(|entry| entry.at("changes").items());
    changes.filter(|change| change.at("to").is(Shape::Null)).flat_map(|change| change.at("cards").items())
}

/// The keys of a `field`'s path.
pub fn path_keys(path: Node<'_>) -> Vec<&str> {
    path.text().map_or_else(|| path.items().map(Node::characters).collect(), |text| text.split('.').collect())
}

pub fn too_deep(span: Span) -> Problem {
    Problem::new(Code::Limit, span, format!("plans are nested past the limit of {} deep", limits::PLAN_DEPTH))
}

//! When cards from two decks are one card.

use std::hash::BuildHasher;

use crate::model::{Node, Shape, same_name};

/// Two decks may differ in their empty fields, their headers' letter case and how many copies they deal.
pub fn same_card(left: Node<'_>, right: Node<'_>, quantities: [Option<&str>; 2]) -> bool {
    if !left.is(Shape::Object) || !right.is(Shape::Object) {
        return left.same_value(right);
    }
    let (left, right) = (fields(left, &quantities), fields(right, &quantities));
    left.len() == right.len()
        && left
            .iter()
            .zip(&right)
            .all(|((key, value), (other_key, other))| key == other_key && value.same_value(*other))
}

/// Cards that are the same, with their values written alike, have one hash.
pub fn hash(hasher: &impl BuildHasher, card: Node<'_>, quantity: Option<&str>) -> u64 {
    if card.is(Shape::Object) { hasher.hash_one(fields(card, &[quantity])) } else { hasher.hash_one(card) }
}

fn fields<'t>(card: Node<'t>, quantities: &[Option<&str>]) -> Vec<(String, Node<'t>)> {
    let is_quantity = |key: Node<'_>| quantities.iter().flatten().any(|name| same_name(name, key.characters()));
    let members = card.members().filter(|&(key, value)| !value.is(Shape::Null) && !is_quantity(key));
    let mut fields: Vec<_> = members.map(|(key, value)| (key.characters().to_lowercase(), value)).collect();
    fields.sort_by(|left, right| left.0.cmp(&right.0));
    fields
}

//! Joins the cards of a table and of all its decks, with one card for each id.

use super::{deck::Deck, likeness::same_card};
use crate::model::{Code, Item, Map, Node, Problem, Problems, Shape, Tree, quoted};

/// Where a card is among the members, and which deck last gave it.
struct Listing {
    position: usize,
    deck: usize,
}

/// The ids and contents, alternating, of the decks' cards and then of the `declared` ones.
pub fn join(tree: &Tree, decks: &[Deck], declared: &[Item], problems: &mut Problems) -> Vec<Item> {
    let count = decks.iter().map(|deck| deck.cards.len()).sum::<usize>() + declared.len() / 2;
    let mut members: Vec<Item> = Vec::with_capacity(2 * count);
    let mut listings: Map<&str, Listing> = Map::with_capacity_and_hasher(count, Default::default());
    let groups = decks.iter().map(|deck| deck.cards.as_flattened()).chain([declared]);
    for (deck, group) in groups.enumerate() {
        for member in group.chunks(2) {
            let (id, card) = (tree.node(member[0]), tree.node(member[1]));
            let listing = listings.entry(id.characters()).or_insert(Listing { position: members.len(), deck });
            let position = listing.position;
            if position == members.len() {
                members.extend(member);
                continue;
            }
            let known = tree.node(members[position + 1]);
            let quantities = [listing.deck, deck].map(|deck| Some(tree.node(decks.get(deck)?.quantity?).characters()));
            let is_another_deck = listing.deck != deck;
            if is_another_deck && only_names(known, id) {
                members[position..position + 2].copy_from_slice(member);
            } else if !is_another_deck || !(only_names(card, id) || same_card(known, card, quantities)) {
                problems.add_with(|| repeated_id(id, members[position]));
            }
            if !only_names(card, id) {
                listing.deck = deck;
            }
        }
    }
    // A deck of bare names is all the cards there are, unless it picks them from another deck.
    let has_pool = decks.iter().any(|deck| deck.dealt.is_none() && deck.cards.iter().any(|card| !is_bare(tree, card)));
    let listing = |id: Item| &listings[tree.node(id).characters()];
    let is_described = |id: Item| !only_names(tree.node(members[listing(id).position + 1]), tree.node(id));
    for deck in decks {
        let names = deck.cards.iter().filter(|card| is_bare(tree, card)).map(|&[id, _]| id);
        let is_from_deck = |id: Item| is_described(id) && listing(id).deck < decks.len();
        let picks_cards = (deck.is_list && has_pool) || names.clone().any(is_from_deck);
        if !picks_cards {
            continue;
        }
        for id in names.filter(|&id| !is_described(id)) {
            let known = members.iter().step_by(2).filter(|&&id| is_described(id)).map(|&id| tree.node(id).characters());
            let name = tree.node(id).characters();
            problems.add_with(|| {
                let message = format!("no other deck has a card with the id {}", quoted(name));
                Problem::new(Code::UnknownName, id.span, message).suggest(name, known)
            });
        }
    }
    members
}

pub fn repeated_id(id: Node<'_>, first: Item) -> Problem {
    Problem::twice(format!("the id {}", quoted(id.characters())), first.span, id.span())
        .help("each card needs its own id; use `quantity` for copies, and `plans` to give a deck's card a plan")
}

fn is_bare(tree: &Tree, &[id, card]: &[Item; 2]) -> bool {
    only_names(tree.node(card), tree.node(id))
}

/// Whether a card is nothing but its id, as in a deck list.
fn only_names(card: Node<'_>, id: Node<'_>) -> bool {
    card.is(Shape::Text) && card.characters() == id.characters()
}

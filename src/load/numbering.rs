//! Ids for the cards that have none.

use super::likeness::{hash, same_card};
use crate::model::{Item, Map, Tree};

/// Numbers cards from 0, and on through every later deck.
#[derive(Default)]
pub struct Numbering {
    cards: Vec<Numbered>,
    /// The position of each card of earlier decks, by its hash. Most tables never need it.
    earlier: Map<u64, usize>,
    /// How many cards are of earlier decks, and how many of those are in `earlier`.
    finished: usize,
    hashed: usize,
}

struct Numbered {
    id: Item,
    card: Item,
    /// The name of the field that counts copies in its deck.
    quantity: Option<Item>,
}

impl Numbering {
    pub fn start_deck(&mut self) {
        self.finished = self.cards.len();
    }

    /// The id of the same card in an earlier deck.
    pub fn known(&mut self, tree: &Tree, card: Item, quantity: Option<Item>) -> Option<Item> {
        if self.finished == 0 {
            return None;
        }
        let name = |quantity: Option<Item>| quantity.map(|name| tree.node(name).characters());
        for position in self.hashed..self.finished {
            let Numbered { card, quantity, .. } = self.cards[position];
            let hash = hash(self.earlier.hasher(), tree.node(card), name(quantity));
            self.earlier.entry(hash).or_insert(position);
        }
        self.hashed = self.finished;
        let known = &self.cards[*self.earlier.get(&hash(self.earlier.hasher(), tree.node(card), name(quantity)))?];
        same_card(tree.node(known.card), tree.node(card), [known.quantity, quantity].map(name)).then_some(known.id)
    }

    pub fn add(&mut self, tree: &mut Tree, card: Item, quantity: Option<Item>) -> Item {
        let id = tree.text(card.span, &self.cards.len().to_string());
        self.cards.push(Numbered { id, card, quantity });
        id
    }
}

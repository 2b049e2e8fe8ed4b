//! Ids for the cards that have none.

use std::hash::BuildHasher;

use crate::model::{Item, Map, Tree};

/// Numbers cards from 0, and on through every later deck.
#[derive(Default)]
pub struct Numbering {
    /// Each numbered card's id and content.
    cards: Vec<[Item; 2]>,
    /// The position of each card of earlier decks, by the hash of its content. Most tables never need it.
    earlier: Map<u64, usize>,
    /// How many cards are of earlier decks, and how many of those are in `earlier`.
    finished: usize,
    hashed: usize,
}

impl Numbering {
    pub fn start_deck(&mut self) {
        self.finished = self.cards.len();
    }

    /// The id of the same card in an earlier deck.
    pub fn known(&mut self, tree: &Tree, card: Item) -> Option<Item> {
        if self.finished == 0 {
            return None;
        }
        for position in self.hashed..self.finished {
            let hash = self.earlier.hasher().hash_one(tree.node(self.cards[position][1]));
            self.earlier.entry(hash).or_insert(position);
        }
        self.hashed = self.finished;
        let [id, known] = self.cards[*self.earlier.get(&self.earlier.hasher().hash_one(tree.node(card)))?];
        (tree.node(known) == tree.node(card)).then_some(id)
    }

    pub fn add(&mut self, tree: &mut Tree, card: Item) -> Item {
        let id = tree.text(card.span, &self.cards.len().to_string());
        self.cards.push([id, card]);
        id
    }
}

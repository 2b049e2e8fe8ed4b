//! A table's cards.
//!
//! A *definition* is one id, or one card written in place. A *card* is one copy of a definition, and
//! what a [`Value`] refers to. Each definition has at least one, and its copies have consecutive numbers.

use std::{hash::BuildHasher, sync::Arc};

use hashbrown::HashTable;

use crate::{
    model::{Item, Node, Problem, Problems, Shape, Tree, same_name},
    syntax::{Json, arrivals, nested_cards, placed_cards},
};

pub struct Catalogue {
    /// Each definition's content, after its id; a card in place is its own id.
    entries: Vec<[Item; 2]>,
    lookup: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
    /// Each definition's first card, and at the end the number of cards.
    pub first: Arc<[u32]>,
    /// Each definition's own plan, as an index into the table's plans.
    pub plans: Vec<Option<u32>>,
    /// Whether each definition starts in a hand or pile or is a token, which play and saving do not change.
    pub dealt: Vec<bool>,
}

impl Catalogue {
    pub fn new(table: Node<'_>, problems: &mut Problems) -> Self {
        let tree = table.tree;
        let named = table.at("cards").members();
        let lookup = HashTable::with_capacity(named.len());
        let mut catalogue = Self {
            entries: Vec::with_capacity(named.len()),
            lookup,
            hasher: Default::default(),
            first: Arc::default(),
            plans: Vec::new(),
            dealt: Vec::new(),
        };
        named.for_each(|(id, content)| catalogue.add(tree, id.item, content.item));
        let mut in_place = Vec::new();
        placed_cards(table, &mut |card| in_place.extend(card.is(Shape::Object).then_some(card)));
        // Sorted piles follow the order of definitions, which must not depend on where cards lie.
        if table.at("hands").flag("sorted") || table.at("zones").members().any(|(_, zone)| zone.flag("sorted")) {
            in_place.sort_by_cached_key(|&card| Json::Node(card).inline());
        }
        for card in in_place {
            if catalogue.find(card).is_none() {
                catalogue.add(tree, card.item, card.item);
            }
        }
        let mut copies = vec![0u32; catalogue.entries.len()];
        for (_, cards) in table.at("players").members().chain(table.at("piles").members()) {
            cards
                .items()
                .filter_map(|card| catalogue.resolve(card, problems))
                .for_each(|definition| copies[definition] += 1);
        }
        let mut total = 0;
        catalogue.first = copies.iter().chain(&[0]).map(|&count| (total, total += count.max(1)).0).collect();
        let mut at_opening: Vec<i64> = copies.into_iter().map(i64::from).collect();
        for (card, gain) in arrivals(table) {
            catalogue.find(card).into_iter().for_each(|definition| at_opening[definition] -= gain);
        }
        catalogue.dealt = at_opening.into_iter().map(|count| count > 0).collect();
        catalogue
    }

    /// In a table that creates cards, any that is not in the house may come to lie in a pile.
    pub fn allow_tokens(&mut self, table: Node<'_>) {
        let mut is_token = vec![true; self.entries.len()];
        nested_cards(table.at("house"), &mut |card| {
            self.find(card).into_iter().for_each(|card| is_token[card] = false)
        });
        self.dealt.iter_mut().zip(is_token).for_each(|(is_dealt, is_token)| *is_dealt |= is_token);
    }

    fn hash(hasher: &impl BuildHasher, key: Node<'_>) -> u64 {
        key.text().map_or_else(|| hasher.hash_one(key), |id| hasher.hash_one(id))
    }

    fn add(&mut self, tree: &Tree, key: Item, content: Item) {
        let rehash = |&definition: &u32| Self::hash(&self.hasher, tree.node(self.entries[definition as usize][0]));
        self.lookup.insert_unique(Self::hash(&self.hasher, tree.node(key)), self.entries.len() as u32, rehash);
        self.entries.push([key, content]);
    }

    /// The definition that an id, or a card in place, stands for.
    pub fn find(&self, key: Node<'_>) -> Option<usize> {
        let found = self
            .lookup
            .find(Self::hash(&self.hasher, key), |&definition| self.key(key.tree, definition as usize) == key);
        found.map(|&definition| definition as usize)
    }

    pub fn find_id(&self, tree: &Tree, id: &str) -> Option<usize> {
        let found = self
            .lookup
            .find(self.hasher.hash_one(id), |&definition| self.key(tree, definition as usize).text() == Some(id));
        found.map(|&definition| definition as usize)
    }

    pub fn resolve(&self, key: Node<'_>, problems: &mut Problems) -> Option<usize> {
        let found = self.find(key);
        if found.is_none() {
            problems.add_with(|| Problem::unknown("card", key.characters(), key.span(), self.ids(key.tree)));
        }
        found
    }

    pub fn ids<'t>(&self, tree: &'t Tree) -> impl Iterator<Item = &'t str> {
        self.entries.iter().filter_map(|[key, _]| tree.node(*key).text())
    }

    /// How a definition is written in a list: its id, or the card itself.
    pub fn key<'t>(&self, tree: &'t Tree, definition: usize) -> Node<'t> {
        tree.node(self.entries[definition][0])
    }

    pub fn is_in_place(&self, tree: &Tree, definition: usize) -> bool {
        self.key(tree, definition).text().is_none()
    }

    pub fn content<'t>(&self, tree: &'t Tree, definition: usize) -> Node<'t> {
        tree.node(self.entries[definition][1])
    }

    pub fn definition_count(&self) -> usize {
        self.entries.len()
    }

    pub fn card_count(&self) -> usize {
        self.first[self.entries.len()] as usize
    }

    pub fn copies(&self, definition: usize) -> std::ops::Range<usize> {
        self.first[definition] as usize..self.first[definition + 1] as usize
    }

    pub fn has_copies(&self) -> bool {
        self.card_count() > self.definition_count()
    }
}

/// A field by its name or, failing that, by its name in another letter case. A key that is repeated inside a card
/// has its last value, as in other readers of JSON.
pub fn member<'t>(object: Node<'t>, key: &str) -> Option<Node<'t>> {
    let members = || object.members().rev();
    let exact = members().find(|(name, _)| name.characters() == key);
    exact.or_else(|| members().find(|(name, _)| same_name(name.characters(), key))).map(|(_, value)| value)
}

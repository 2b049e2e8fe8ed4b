//! All that play changes, and the few ways in which cards change places.

use std::collections::{BTreeMap, BTreeSet};

use coupes::Ending;
use rust_decimal::Decimal;

use super::{
    Evaluated, Fault, Json, Rules,
    house::House,
    members,
    names::Scope,
    value::{Card, Value},
};

/// A place that is past the top of any pile.
pub const TOP: usize = usize::MAX;

#[derive(Clone)]
pub struct Position<'r> {
    pub rules: &'r Rules,
    pub house: House,
    pub piles: Vec<Vec<Card>>,
    /// How many copies have been made, which numbers the next.
    copies: usize,
    face_down: BTreeSet<Option<usize>>,
    pub variables: Vec<Variable<'r>>,
    /// Those that have been set, by their names and the numbers of their piles or copies.
    pub counters: BTreeMap<(&'r str, usize), Value>,
    pub scores: Vec<Decimal>,
    pub seed: u64,
    pub draws: u64,
    pub picks: u64,
    /// What ended the game, and the winners' seats.
    pub outcome: Option<(Ending, Vec<usize>)>,
    /// The card that the house goes back to when the plan ends.
    pub again: Option<usize>,
    /// Whether this step has played a move or changed anything, and so must end at a decision.
    pub acted: bool,
}

#[derive(Clone)]
pub struct Variable<'r> {
    pub name: &'r str,
    pub value: Value,
    pub holds_players: bool,
}

impl<'r> Position<'r> {
    pub fn opening(rules: &'r Rules, seed: u64) -> Self {
        let mut position = Self {
            rules,
            house: House::opening(rules),
            piles: vec![Vec::new(); rules.piles.len()],
            copies: 0,
            face_down: BTreeSet::new(),
            variables: Vec::new(),
            scores: vec![Decimal::ZERO; rules.seats],
            seed,
            draws: 0,
            picks: 0,
            counters: BTreeMap::new(),
            outcome: None,
            again: None,
            acted: false,
        };
        for pile in 0..rules.piles.len() {
            let definitions = rules.opening(pile).iter().map(|key: &Json| rules.definition(key).unwrap());
            definitions.for_each(|definition| _ = position.create(definition, pile));
        }
        for (name, term) in members(&rules.table["variables"]) {
            let value = position.value(term, &Scope::default()).unwrap();
            let holds_players = matches!(value, Value::Pile(pile) if pile < rules.seats);
            position.variables.push(Variable { name, value, holds_players });
        }
        position
    }

    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.iter().find(|variable| variable.name == name).map(|variable| &variable.value)
    }

    /// The first copy that lies anywhere, hands first.
    pub fn first_copy(&self, definition: usize) -> Card {
        let lying = self.piles.iter().flatten().find(|card| card.definition == definition);
        lying.copied().unwrap_or(Card { definition, copy: None })
    }

    /// The pile that a card lies in, and its place there from 0.
    pub fn find(&self, card: Card) -> Option<(usize, usize)> {
        let place = |pile: usize| Some((pile, self.piles[pile].iter().position(|other| *other == card)?));
        (0..self.piles.len()).find_map(place)
    }

    /// The card that a value is, which must lie in a hand or pile.
    pub fn lying(&self, value: &Value) -> Evaluated<Card> {
        value.card()?.filter(|card| self.find(*card).is_some()).ok_or(Fault("no such card lies anywhere"))
    }

    pub fn is_face_up(&self, card: Card) -> bool {
        !self.face_down.contains(&card.copy)
    }

    pub fn turn(&mut self, card: Card, face_up: bool) {
        self.acted |= if face_up { self.face_down.remove(&card.copy) } else { self.face_down.insert(card.copy) };
    }

    /// Lays a new copy on top of a pile.
    pub fn create(&mut self, definition: usize, pile: usize) -> Card {
        self.copies += 1;
        let card = Card { definition, copy: Some(self.copies) };
        self.lay(card, pile, TOP);
        card
    }

    pub fn destroy(&mut self, card: Card) {
        if let Some((pile, place)) = self.find(card) {
            self.piles[pile].remove(place);
            self.turn(card, true);
            self.acted = true;
        }
    }

    /// Takes a card from wherever it lies to a place in a pile.
    pub fn carry(&mut self, card: Card, pile: usize, place: usize) {
        let (from, at) = self.find(card).unwrap();
        self.piles[from].remove(at);
        self.lay(card, pile, place);
        self.acted = true;
    }

    /// Takes some cards to one end of a pile, where they keep their order.
    pub fn carry_all(&mut self, cards: &[Card], pile: usize, to_bottom: bool) {
        if to_bottom {
            cards.iter().rev().for_each(|card| self.carry(*card, pile, 0));
        } else {
            cards.iter().for_each(|card| self.carry(*card, pile, TOP));
        }
    }

    /// In a sorted pile, the place counts only among the card's own copies.
    fn lay(&mut self, card: Card, pile: usize, place: usize) {
        let cards = &mut self.piles[pile];
        cards.insert(place.min(cards.len()), card);
        if self.rules.piles[pile].sorted {
            cards.sort_by_key(|card| card.definition);
        }
    }
}

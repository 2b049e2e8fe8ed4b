//! A position as it may be shown.

use super::{
    ledger::Back,
    memory::Memory,
    sight::{Seat, Seats},
};
use crate::{
    check::{Rules, Seen},
    model::Value,
    state::{Audience, Holder, Place, State},
};

/// A position through one seat's eyes and memory; or with no memory, as it is.
#[derive(Clone, Copy)]
pub struct View<'a> {
    rules: &'a Rules,
    state: &'a State,
    memory: Option<&'a Memory>,
}

/// What is shown at one place of a pile.
#[derive(Clone, Copy, Debug)]
pub struct Laid {
    /// Unless it is hidden.
    pub card: Option<u32>,
    pub is_face_down: bool,
    /// Whether the card is known though it is out of sight.
    pub is_remembered: bool,
}

impl<'a> View<'a> {
    pub fn new(rules: &'a Rules, state: &'a State, memory: Option<&'a Memory>) -> Self {
        Self { rules, state, memory }
    }

    pub fn seat(self) -> Option<Seat> {
        self.memory.map(Memory::seat)
    }

    /// Whether what only this player may know can be shown.
    pub fn is_of(self, player: Seat) -> bool {
        self.seat().is_none_or(|seat| seat == player)
    }

    pub fn sees(self, card: u32) -> bool {
        self.seat().is_none_or(|seat| seat.sees(self.rules, self.state, card))
    }

    /// Whether it may be said which card this is.
    pub fn knows(self, card: u32) -> bool {
        self.memory.is_none_or(|memory| memory.knows(card))
    }

    pub fn knows_all_in(self, value: Value) -> bool {
        self.memory.is_none_or(|memory| memory.knows_all_in(self.state, value))
    }

    /// Whether a move may take a card by its name.
    pub fn can_name(self, card: u32) -> bool {
        self.memory.is_none_or(|memory| memory.can_name(card))
    }

    pub fn hears(self, audience: &Audience) -> bool {
        self.seat().is_none_or(|seat| seat.hears(audience))
    }

    /// Whether something that is kept from these seats may be shown.
    pub fn may_know(self, secrecy: Seats) -> bool {
        self.seat().is_none_or(|seat| !secrecy.has(seat))
    }

    /// What something holds, unless that is hidden. Each card in it shows only as much as [`View::knows`] says.
    pub fn held(self, holder: Holder) -> Option<Value> {
        let is_in_sight = if let Holder::CardCounter { card, .. } = holder { self.sees(card) } else { true };
        let is_seen = is_in_sight && self.seat().is_none_or(|seat| seat.sees_holder(self.rules, self.state, holder));
        is_seen.then(|| self.state.held(holder))
    }

    /// Whether a card in a pile would be seen there, were it face up.
    pub fn sees_into(self, zone: Option<usize>) -> bool {
        self.seat().is_none_or(|seat| seat.sees_in(self.rules, zone, false))
    }

    /// Whether the position may hold anything that is not known.
    pub fn has_secrets(self) -> bool {
        let variables = || self.rules.variables.values().any(|variable| variable.seen != Seen::Everyone);
        self.memory.is_some() && (variables() || !(0..self.state.card_count() as u32).all(|card| self.knows(card)))
    }

    /// A pile's cards as they seem to lie, from a position up.
    pub fn laid(self, zone: usize, start: usize) -> impl Iterator<Item = Laid> + use<'a> {
        let Self { state, memory, .. } = self;
        let has_a_bag = memory.is_some_and(|memory| memory.bag_size(zone) > 0);
        let seeming = memory.filter(|_| has_a_bag).map(|memory| self.seeming(memory, zone)).unwrap_or_default();
        let lowest = if has_a_bag { None } else { state.card_at(Place { zone, position: start }) };
        let plain = state.upward(lowest).map(|card| (card, state.is_face_down(card)));
        seeming.into_iter().skip(start).chain(plain).map(move |(card, is_face_down)| {
            let is_known = self.knows(card) || memory.is_some_and(|memory| memory.is_remembered(card));
            Laid { card: is_known.then_some(card), is_face_down, is_remembered: is_known && !self.sees(card) }
        })
    }

    /// The back at each place of a pile as it seems to lie, whether that is its own place, and whether it is face down.
    pub fn backs(self, zone: usize, mut visit: impl FnMut(Back, bool, bool)) {
        let Some(memory) = self.memory else { return };
        let mut bagged = memory.bag(zone).backs.clone();
        let mut visit = |(card, is_face_down): (u32, bool)| {
            let track = memory.track(card);
            visit(
                if track.is_bagged() { bagged.next().unwrap_or_default() } else { track.back },
                !track.is_bagged(),
                is_face_down,
            );
        };
        if memory.bag_size(zone) > 0 {
            self.seeming(memory, zone).into_iter().for_each(visit);
        } else {
            self.state.cards(zone).for_each(|card| visit((card, self.state.is_face_down(card))));
        }
    }

    /// A bag's cards take its places with the unknown ones first, and so do its face-down ones. In a sorted pile those
    /// places are the lowest.
    fn seeming(self, memory: &Memory, zone: usize) -> Vec<(u32, bool)> {
        let (state, is_bagged) = (self.state, |card: &u32| memory.track(*card).is_bagged());
        let mut cards: Vec<u32> = state.cards(zone).collect();
        let mut bagged: Vec<u32> = cards.iter().copied().filter(is_bagged).collect();
        bagged.sort_by_key(|&card| memory.is_remembered(card).then(|| state.definition(card)));
        if self.rules.zones.family_of(zone).sorted {
            cards.sort_by_key(|card| !is_bagged(card));
        }
        let face_down = bagged.iter().filter(|&&card| state.is_face_down(card)).count();
        let mut bagged = bagged.into_iter().enumerate().map(|(rank, card)| (card, rank < face_down));
        let own = |card: u32| (card, state.is_face_down(card));
        cards.into_iter().map(|card| is_bagged(&card).then(|| bagged.next()).flatten().unwrap_or(own(card))).collect()
    }

    /// The piles that may look different after the last step for what it made known or unknown.
    pub fn stirred(self) -> impl Iterator<Item = usize> + use<'a> {
        self.memory.into_iter().flat_map(|memory| memory.stirred.iter().copied())
    }
}

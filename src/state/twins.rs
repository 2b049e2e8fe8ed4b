//! Which copies of a card a move may take one for another.

use super::{Holder, State};
use crate::{check::Rules, model::Value};

/// The counters that can hold cards: the slots of those of cards, and the places of those of piles.
pub(super) struct Pointers {
    slots: Vec<usize>,
    places: Vec<usize>,
}

impl Pointers {
    pub(super) fn new(rules: &Rules) -> Self {
        let slots =
            rules.card_counters().enumerate().filter(|&(_, variable)| rules.variables[variable].points_at_cards());
        let places = rules.pile_counters().filter(|&(variable, ..)| rules.variables[variable].points_at_cards());
        Self {
            slots: slots.map(|(slot, _)| slot).collect(),
            places: places.flat_map(|(_, piles, start)| start..start + piles.len()).collect(),
        }
    }
}

/// Twins are copies in one pile, with equal counters, that no counter holds. This is right until the position changes.
#[derive(Default)]
pub struct Twins {
    /// In order.
    held: Vec<u32>,
}

impl Twins {
    #[inline]
    pub fn of(state: &State) -> Self {
        if state.tells_copies_apart {
            Self { held: (0..state.card_count() as u32).collect() }
        } else if state.pointers.slots.is_empty() && state.pointers.places.is_empty() {
            Self::default()
        } else {
            Self::with_pointers(state)
        }
    }

    fn with_pointers(state: &State) -> Self {
        let lying = (0..state.card_count() as u32).filter(|&card| state.zone_of(card).is_some());
        let of_cards =
            lying.flat_map(|card| state.pointers.slots.iter().map(move |&slot| Holder::CardCounter { card, slot }));
        let holders = of_cards.chain(state.pointers.places.iter().map(|&place| Holder::PileCounter(place)));
        let mut held: Vec<u32> = holders.flat_map(|holder| state.cards_among(state.held(holder))).collect();
        held.sort_unstable();
        Self { held }
    }

    /// What a card has in common with its twins, and with no other.
    #[inline]
    pub fn kind<'s>(&self, state: &'s State, card: u32) -> (u32, Option<usize>, Option<u32>, &'s [Value]) {
        let own = self.held.binary_search(&card).is_ok().then_some(card);
        (state.definition(card), state.zone_of(card), own, state.counters_of(card))
    }

    #[inline]
    pub fn are(&self, state: &State, one: u32, other: u32) -> bool {
        state.definition(one) == state.definition(other) && self.kind(state, one) == self.kind(state, other)
    }
}

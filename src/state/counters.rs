//! The counters of cards and piles. A card has its own only while it lies somewhere.

use super::{Holder, State};
use crate::{check::Rules, model::Value};

impl State {
    #[inline]
    pub fn held(&self, holder: Holder) -> Value {
        self.position.words[self.layout.word_of(holder)]
    }

    #[inline]
    pub fn counters_of(&self, card: u32) -> &[Value] {
        &self.position.words[self.layout.word_of(Holder::CardCounter { card, slot: 0 })..][..self.layout.slots()]
    }

    /// The variable of a card's counter.
    #[inline]
    pub fn card_counter(&self, slot: usize) -> usize {
        self.card_counters[slot]
    }

    /// What a card's counter starts as.
    #[inline]
    pub fn opening_of(&self, slot: usize) -> Value {
        self.variable(self.card_counters[slot])
    }

    /// Gives every counter what its variable holds. Nothing is recorded.
    pub fn open_counters(&mut self, rules: &Rules) {
        for (variable, piles, start) in rules.pile_counters() {
            let (value, first) = (self.variable(variable), self.layout.word_of(Holder::PileCounter(start)));
            self.position.words[first..first + piles.len()].fill(value);
        }
        (0..self.card_count() as u32).for_each(|card| self.open_counters_of(card));
    }

    #[inline]
    pub(super) fn open_counters_of(&mut self, card: u32) {
        for slot in 0..self.layout.slots() {
            self.position.words[self.layout.word_of(Holder::CardCounter { card, slot })] = self.opening_of(slot);
        }
    }

    /// Puts a card's counters back, on the record.
    #[inline]
    pub(super) fn reset_counters_of(&mut self, card: u32) {
        for slot in 0..self.layout.slots() {
            let (holder, opening) = (Holder::CardCounter { card, slot }, self.opening_of(slot));
            if self.held(holder) != opening {
                self.set(holder, opening);
            }
        }
    }

    /// Every variable, score and counter.
    pub fn holders<'r>(&self, rules: &'r Rules) -> impl Iterator<Item = Holder> + use<'r> {
        let (slots, cards) = (self.layout.slots(), 0..self.card_count() as u32);
        let of_piles =
            rules.pile_counters().flat_map(|(_, piles, start)| (start..start + piles.len()).map(Holder::PileCounter));
        let of_cards = cards.flat_map(move |card| (0..slots).map(move |slot| Holder::CardCounter { card, slot }));
        (0..rules.variables.len())
            .map(Holder::Variable)
            .chain((0..rules.zones.players()).map(Holder::Score))
            .chain(of_piles)
            .chain(of_cards)
    }

    /// Their words, and those that stand for missing ones.
    pub(super) fn holder_words(&self) -> impl Iterator<Item = usize> + use<> {
        let layout = self.layout;
        let cards = 0..if layout.slots() == 0 { 0 } else { self.card_count() as u32 };
        let of_card =
            move |card| (0..layout.slots()).map(move |slot| layout.word_of(Holder::CardCounter { card, slot }));
        layout.holders().chain(cards.flat_map(of_card))
    }
}

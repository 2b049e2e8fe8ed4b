//! Lowers reading a counter.

use super::lowerer::Lowerer;
use crate::{
    check::{Index, Kinds, Term},
    ir::{Cell, Helper, Instruction, Key, Operand},
    model::{Tag, Value},
    state::{Holder, Layout},
};

impl Lowerer<'_> {
    /// Whether a counter has every index that a term can give.
    pub fn has_index(&self, variable: usize, index: &Term) -> bool {
        match self.rules.variables[variable].index {
            Some(Index::Family { family, .. }) => {
                let (own, sort) = (self.rules.zones.families[family].sort(), index.of.own);
                index.kinds().within(Kinds::ZONE) && own.low <= sort.low && sort.high <= own.high
            }
            Some(Index::Cards { .. }) | None => index.kinds().within(Kinds::CARD),
        }
    }

    pub fn counter(&mut self, variable: usize, index: &Term) -> Operand {
        let at = self.located(index);
        self.glimpse_variable(variable, at);
        if !self.has_index(variable, index) {
            self.code.call(Helper::CheckIndex, &[at, Operand::number(variable)], index.span);
        }
        match self.rules.variables[variable].index.expect("a counter has an index") {
            Index::Cards { slot } => {
                self.code.compute(|to| Instruction::OfCard { to, card: at, word: Layout::CARD_WORDS + slot })
            }
            Index::Family { family, start } => {
                let piles = &self.rules.zones.families[family].zones;
                let start = self.layout.word_of(Holder::PileCounter(start));
                match at.constant().map(|zone| zone.index_as(Tag::Zone)).filter(|zone| piles.contains(zone)) {
                    Some(zone) => self.code.load(Cell::State(start + zone - piles.start)),
                    None => {
                        let key = Key { value: at, first: Value::zone(piles.start), size: piles.len() };
                        self.code.compute(|to| Instruction::OfRow { to, start, key })
                    }
                }
            }
        }
    }
}

//! Lists of cards, of piles or of small numbers as bit masks.

use super::{
    builder::NONE,
    loops::MOST_SPECULATED,
    lowerer::{Hoisted, Lowerer},
};
use crate::{
    check::{Binder, Expression, Function, Kinds, Library, Query, Term, Type},
    ir::{Bitwise, Cell, Helper, Instruction, Operand},
    model::{Map, Set, Tag, Value},
    state::{CardWord, Keeping, Word, ZoneWord},
};

/// What a mask's bits stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Universe {
    /// The value of bit 0.
    pub first: Value,
    /// The bits that can be set.
    pub candidates: u64,
}

impl Universe {
    pub fn value(self, bit: usize) -> Value {
        Value(self.first.0 + bit as i64)
    }

    pub fn holds(self, tag: Tag) -> bool {
        self.first.tag() == tag
    }
}

/// A list that has no repeats, and can be a mask.
#[derive(Clone, Copy)]
pub struct Masked {
    pub universe: Universe,
    /// Whether the list's own order is that of the bits.
    pub in_order: bool,
}

impl Lowerer<'_> {
    /// The universe that has every value of a type.
    pub fn universe(&self, of: Type) -> Option<Universe> {
        let (low, high, zones) = (of.own.low, of.own.high, self.layout.zone_count);
        let (first, low, high) = match of.own.kinds {
            Kinds::CARD if self.layout.masks_cards => {
                (Value::card(0), Value::card(0), Value(Value::card(self.machine.state.card_count()).0 - 1))
            }
            Kinds::ZONE => (
                Value::zone(self.layout.first_masked_zone),
                low.max(Value::zone(0)),
                high.min(Value(Value::zone(zones).0 - 1)),
            ),
            Kinds::NUMBER if low.is_integer() => (low, low, high),
            Kinds::TEXT => (low, low, high),
            _ => return None,
        };
        let position = |value: Value| value.0.checked_sub(first.0).filter(|position| (0..64).contains(position));
        let (lowest, highest) = (position(low)?, position(high)?);
        (self.optimises && lowest <= highest)
            .then(|| Universe { first, candidates: u64::MAX << lowest & u64::MAX >> (63 - highest) })
    }

    /// Whether a list is sure to hold nothing twice.
    pub fn is_distinct(&self, list: &Term) -> bool {
        let are_distinct = |piles: &[Term]| match piles {
            [only] if only.kinds() == Kinds::ZONE => true,
            [only] if only.kinds() == Kinds::LIST => self.is_distinct(only),
            _ => self.fixed_zones(piles).is_some_and(|zones| Set::from_iter(&zones).len() == zones.len()),
        };
        match &list.expression {
            _ if list.kinds() == Kinds::ZONE => true,
            Expression::Constant(value) => {
                let items = self.machine.state.pool.items(*value);
                Set::from_iter(items).len() == items.len()
            }
            Expression::Cards { piles } | Expression::Tops { piles } => are_distinct(piles),
            Expression::Run { piles, .. } => are_distinct(std::slice::from_ref(piles)),
            Expression::Query { query: Query::Each, binder, value } => {
                value.is(binder.item) && self.is_distinct(&binder.list)
            }
            Expression::Range { .. }
            | Expression::Unary {
                function: Function::Below | Function::Above | Function::Stack | Function::Around | Function::Team,
                ..
            } => true,
            Expression::Query { query: Query::Sort, binder, .. } => self.is_distinct(&binder.list),
            Expression::Library { function: Library::Distinct, .. } => true,
            Expression::Library { function: Library::Reverse | Library::Without, parts } => self.is_distinct(&parts[0]),
            _ => false,
        }
    }

    /// How a list can be a mask, if it can.
    pub fn set(&mut self, list: &Term) -> Option<Masked> {
        let universe = self.universe(list.of.member()).filter(|_| self.is_distinct(list))?;
        let in_order = match &list.expression {
            _ if list.kinds() == Kinds::ZONE => self.keepings(Some(list)).all(|keeping| keeping == Keeping::Masked),
            Expression::Constant(value) => {
                let items = self.machine.state.pool.items(*value);
                items.iter().all(|item| item.exists()).then(|| items.is_sorted())?
            }
            Expression::Cards { piles } => self.fixed_zones(piles).map(|_| false)?,
            Expression::Tops { piles } => {
                self.fixed_zones(piles).filter(|zones| self.are_linked(zones)).map(|_| false)?
            }
            Expression::Unary { function: Function::Below | Function::Above | Function::Stack, .. } => false,
            Expression::Query { query: Query::Each, binder, .. } => {
                self.set(&binder.list).filter(|inner| inner.universe.first == universe.first)?.in_order
            }
            _ => return None,
        };
        self.is_safe(list).then_some(Masked { universe, in_order })
    }

    pub fn are_linked(&self, zones: &[usize]) -> bool {
        zones.iter().all(|&zone| self.machine.state.keeping(zone) != Keeping::Masked)
    }

    /// The mask of a list that can be one.
    pub fn mask(&mut self, list: &Term, universe: Universe) -> Operand {
        match &list.expression {
            _ if list.kinds() == Kinds::ZONE => {
                let zone = self.value(list);
                self.of_zone(zone, ZoneWord::Mask)
            }
            Expression::Constant(value) => {
                let items = self.machine.state.pool.items(*value).iter();
                Value::mask(items.fold(0, |mask, item| mask | 1 << (item.0 - universe.first.0))).into()
            }
            Expression::Cards { piles } => self.cards_of(&self.fixed_zones(piles).unwrap_or_default()),
            Expression::Tops { piles } => self.tops_of(&self.fixed_zones(piles).unwrap_or_default()),
            Expression::Unary { function, operand } => {
                let card = self.value(operand);
                let stack = self.code.call(Helper::StackMask, &[card], list.span);
                if *function == Function::Below {
                    let zone = self.of_card(card, CardWord::Zone);
                    let all = self.of_zone(zone, ZoneWord::Mask);
                    return self.code.bitwise(Bitwise::AndNot, all, stack);
                }
                let left_out = if *function == Function::Above { self.bit(card, universe.first) } else { NONE };
                self.code.bitwise(Bitwise::AndNot, stack, left_out)
            }
            Expression::Query { binder, .. } => {
                let within = self.mask(&binder.list, universe);
                self.sieve(&binder.condition, binder.item, universe, within)
            }
            _ => unreachable!("no other list is a set"),
        }
    }

    /// The mask of the items that meet a binder's condition, if that can be had.
    pub fn sifted(&mut self, binder: &Binder) -> Option<(Operand, Masked)> {
        let set = self.set(&binder.list).filter(|_| self.turns(&binder.condition) <= MOST_SPECULATED)?;
        self.is_safe_condition(&binder.condition).then_some(())?;
        let within = self.mask(&binder.list, set.universe);
        Some((self.sieve(&binder.condition, binder.item, set.universe, within), set))
    }

    /// The cards of some zones. A whole family has a mask of its own.
    pub fn cards_of(&mut self, zones: &[usize]) -> Operand {
        let (known, named) = (&self.rules.zones, Set::from_iter(zones.iter().copied()));
        let mut counts = Map::<usize, usize>::default();
        named.iter().for_each(|&zone| *counts.entry(known.all[zone].family).or_default() += 1);
        let word = |&zone: &usize| {
            if counts[&known.all[zone].family] == known.family_of(zone).zones.len() {
                self.layout.family_mask(known.all[zone].family)
            } else {
                self.layout.zone(zone, ZoneWord::Mask)
            }
        };
        let mut words: Vec<usize> = zones.iter().map(word).collect();
        words.sort_unstable();
        words.dedup();
        self.before_loops(Hoisted::Cards(zones.to_vec()), |lowerer| {
            words.into_iter().fold(NONE, |all, word| {
                let mask = lowerer.code.load(Cell::State(word));
                lowerer.code.bitwise(Bitwise::Or, all, mask)
            })
        })
    }

    /// The top cards of some linked zones.
    pub fn tops_of(&mut self, zones: &[usize]) -> Operand {
        self.before_loops(Hoisted::Tops(zones.to_vec()), |lowerer| {
            let (cards, tops) = (lowerer.cards_of(zones), lowerer.code.load(Cell::State(Word::Tops as usize)));
            lowerer.code.bitwise(Bitwise::And, cards, tops)
        })
    }

    pub fn bit(&mut self, value: Operand, first: Value) -> Operand {
        self.code.compute(|to| Instruction::Bit { to, value, first })
    }
}

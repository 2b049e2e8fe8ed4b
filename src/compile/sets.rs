//! Lists of cards or of piles as bit masks.

use super::{
    Code, Compiler, Operand,
    program::MOST_MASKED,
    sieves::{Sieve, zone_mask},
    tables::Domain,
};
use crate::{
    check::{Kinds, Operator, Query, Term},
    machine::{Keeping, Machine, bits},
    model::{Span, Tag, Value},
};

/// What a mask's bits stand for: cards or zones, numbered from `first`.
#[derive(Clone, Copy)]
pub struct Universe {
    pub first: Value,
    pub words: usize,
    /// The ones that a set can hold.
    pub candidates: Domain,
}

impl Universe {
    #[inline(always)]
    pub fn value(self, word: usize, bit: usize) -> Value {
        Value(self.first.0 + (word * 64 + bit) as i64)
    }

    /// The candidates in one word.
    pub fn all(self, word: usize) -> u64 {
        let start = (self.candidates.base.0 - self.first.0) as usize;
        span_mask(start, start + self.candidates.size, word)
    }
}

/// The bits of one word that fall from `start` up to `end`.
#[inline]
pub fn span_mask(start: usize, end: usize, word: usize) -> u64 {
    let below = |position: usize| {
        1u64.checked_shl(position.saturating_sub(word * 64).min(64) as u32).map_or(u64::MAX, |bit| bit - 1)
    };
    below(end) & !below(start)
}

/// The bit of a card or zone if it is in this word, and otherwise none.
#[inline(always)]
pub fn bit(index: usize, word: usize) -> u64 {
    u64::from(index / 64 == word) << (index % 64)
}

/// Keeps those of the items from `start` on that are in the masks. It has no branch to mispredict.
#[inline(always)]
pub fn keep_among(stack: &mut Vec<Value>, start: usize, masks: &[u64]) {
    let mut end = start;
    for position in start..stack.len() {
        let item = stack[position];
        stack[end] = item;
        end += (masks[item.index() / 64] >> (item.index() % 64) & 1) as usize;
    }
    stack.truncate(end);
}

/// A list with no repeats, computed a word at a time by passing everything through some sieves.
pub struct Set {
    pub universe: Universe,
    /// What the sieves that never change let through, in a universe of one word.
    pub fixed: u64,
    pub sieves: Vec<Sieve>,
    /// Whether the list's own order is that of the bits.
    pub in_order: bool,
    pub span: Span,
}

impl Set {
    pub fn new(universe: Universe, mut sieves: Vec<Sieve>, span: Span) -> Self {
        Self { universe, fixed: Sieve::take_fixed(&mut sieves), sieves, in_order: false, span }
    }

    #[inline(always)]
    pub fn mask(&self, machine: &mut Machine, word: usize) -> u64 {
        let mut mask = self.fixed;
        for sieve in &self.sieves {
            mask = sieve.pass(machine, word, mask);
        }
        mask
    }

    #[inline(never)]
    pub fn push(&self, machine: &mut Machine) {
        for word in 0..self.universe.words {
            let mask = self.mask(machine, word);
            machine.stack.extend(bits(mask).map(|bit| self.universe.value(word, bit)));
        }
    }

    #[inline]
    pub fn count(&self, machine: &mut Machine) -> usize {
        (0..self.universe.words).map(|word| self.mask(machine, word).count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_empty(&self, machine: &mut Machine) -> bool {
        (0..self.universe.words).all(|word| self.mask(machine, word) == 0)
    }

    /// Code for [`Items`](super::lists::Items), in the order in which `all` pushes these items among others.
    pub fn in_order_of(self, all: Code<()>) -> Code<u64> {
        Box::new(move |machine| {
            let (start, first) = (machine.stack.len(), self.mask(machine, 0));
            if self.universe.words == 1 && first & first.wrapping_sub(1) == 0 {
                return first;
            }
            let mut masks = [first; MOST_MASKED / 64];
            (1..self.universe.words).for_each(|word| masks[word] = self.mask(machine, word));
            all(machine);
            keep_among(&mut machine.stack, start, &masks);
            0
        })
    }
}

/// The runs at the top of some piles, given the cards that each card may lie on.
fn runs_by_table(zones: Vec<usize>, rows: [u64; 64]) -> Sieve {
    Sieve::code(move |machine, _, within| {
        let mut mask = 0;
        for &zone in &zones {
            let mut fitting = u64::MAX;
            for card in machine.board.piles[zone].cards.iter().rev().map(|card| card % 64) {
                if fitting >> card & 1 == 0 {
                    break;
                }
                (mask, fitting) = (mask | 1 << card, rows[card as usize]);
            }
        }
        mask & within
    })
}

impl Compiler<'_> {
    pub(super) fn universe(&self, items: &Term) -> Option<Universe> {
        let (first, count) = match items.kinds() {
            Kinds::CARD => (Value::card(0), self.machine.board.places.len()),
            Kinds::ZONE => (Value::zone(0), self.machine.board.piles.len()),
            _ => return None,
        };
        Some(Universe { first, words: count.div_ceil(64), candidates: self.domain(items)? })
    }

    /// The items of a list that meet a condition, if the list can be a set.
    pub(super) fn sifted(&mut self, list: &Term, slot: usize, condition: &Term) -> Option<Set> {
        let mut set = self.set(list)?;
        self.sieves(condition, slot, set.universe, &mut set.sieves);
        set.fixed &= Sieve::take_fixed(&mut set.sieves);
        Some(set)
    }

    /// A list as a set, if it is of cards or of piles and is sure to have no repeats.
    pub(super) fn set(&mut self, list: &Term) -> Option<Set> {
        let universe = self
            .universe(&Term::slot(0, list.of.member(), list.span))
            .filter(|_| self.quick && !self.may_fault(list))?;
        let (operands, words) = (&list.operands, self.machine.board.words);
        let (sieve, in_order) = match list.operator {
            _ if list.kinds() == Kinds::ZONE => {
                let zones = self.domain(list)?;
                let sorted = (0..zones.size)
                    .all(|zone| self.machine.board.piles[zones.base.index() + zone].keeping == Keeping::Masked);
                let sieve = match self.value(list) {
                    Operand::Constant(zone) => Sieve::Row(zone.index() * words),
                    Operand::Slot(slot) => Sieve::Zone(slot),
                    zone => Sieve::code(move |machine, word, within| {
                        let zone = zone.get(machine);
                        zone_mask(machine, zone, word) & within
                    }),
                };
                (sieve, sorted)
            }
            Operator::Constant(value) => {
                let items = self.machine.pool.items(value);
                let mut masks = vec![0u64; universe.words];
                items
                    .iter()
                    .filter(|item| item.exists())
                    .for_each(|item| masks[item.index() / 64] |= 1 << (item.index() % 64));
                let whole = self.is_distinct(list) && items.iter().all(|item| item.exists());
                (whole.then(|| Sieve::fixed(masks))?, items.is_sorted())
            }
            Operator::Cards => (self.cards_of(&self.fixed_zones(operands)?), false),
            Operator::Tops => {
                let zones = self.fixed_zones(operands)?;
                let simple =
                    words == 1 && zones.iter().all(|&zone| self.machine.board.piles[zone].keeping != Keeping::Masked);
                let tops = move |machine: &mut Machine, word: usize, within: u64| {
                    let (board, zones) = (&machine.board, zones.iter());
                    within
                        & if simple {
                            zones.fold(0, |mask, &zone| {
                                mask | board.piles[zone].cards.last().map_or(0, |card| 1 << (card % 64))
                            })
                        } else {
                            zones.fold(0, |mask, &zone| {
                                mask | board.top(zone).map_or(0, |card| bit(card as usize, word))
                            })
                        }
                };
                (Sieve::code(tops), false)
            }
            Operator::Run(slot) => {
                let zones = self.fixed_zones(&operands[..1]).filter(|zones| {
                    zones.iter().all(|&zone| self.machine.board.piles[zone].keeping != Keeping::Masked)
                })?;
                // The cards that the upper one may lie on.
                let lower = self.within_query(|compiler| compiler.sieve(&operands[1], slot + 1, universe));
                if let (1, Sieve::Table(table)) = (words, &lower)
                    && let Some(rows) = table.by_card_in(slot)
                {
                    return Some(Set::new(universe, vec![runs_by_table(zones, rows)], list.span));
                }
                let runs = move |machine: &mut Machine, word: usize, within: u64| {
                    let mut mask = 0;
                    for &zone in &zones {
                        for position in (0..machine.board.piles[zone].cards.len()).rev() {
                            let cards = &machine.board.piles[zone].cards;
                            let (upper, under) = (
                                cards[position] as usize,
                                cards.get(position.wrapping_sub(1)).map(|&card| card as usize),
                            );
                            mask |= bit(upper, word);
                            machine.slots[slot] = Value::card(upper);
                            if under.is_none_or(|under| lower.pass(machine, under / 64, 1 << (under % 64)) == 0) {
                                break;
                            }
                        }
                    }
                    mask & within
                };
                (Sieve::code(runs), false)
            }
            Operator::Below | Operator::Above | Operator::Stack => (self.part_of_pile(list), false),
            Operator::Query(Query::Each, slot) if operands[2].operator == Operator::Slot(slot) => {
                return self.within_query(|compiler| compiler.sifted(&operands[0], slot, &operands[1]));
            }
            _ => return None,
        };
        Some(Set { in_order, ..Set::new(universe, vec![sieve], list.span) })
    }

    /// Whether a list is sure to hold nothing twice.
    pub(super) fn is_distinct(&self, list: &Term) -> bool {
        match list.operator {
            _ if list.kinds() == Kinds::ZONE => true,
            Operator::Constant(value) => {
                let items = self.machine.pool.items(value);
                items.iter().collect::<crate::model::Set<_>>().len() == items.len()
            }
            Operator::Cards | Operator::Tops => self.fixed_zones(&list.operands).is_some(),
            Operator::Run(_) => self.is_distinct(&list.operands[0]),
            Operator::Query(Query::Each, slot) => {
                list.operands[2].operator == Operator::Slot(slot) && self.is_distinct(&list.operands[0])
            }
            operator => matches!(operator, Operator::Range | Operator::Below | Operator::Above | Operator::Stack),
        }
    }

    /// The zones that some constants name, if none comes twice.
    fn fixed_zones(&self, terms: &[Term]) -> Option<Vec<usize>> {
        let mut zones = Vec::new();
        for value in terms.iter().map(Term::constant) {
            let value = value?;
            for zone in
                if value.tag() == Tag::Zone { std::slice::from_ref(&value) } else { self.machine.pool.items(value) }
            {
                zones.push((zone.tag() == Tag::Zone && !zones.contains(&zone.index())).then(|| zone.index())?);
            }
        }
        Some(zones)
    }

    /// The cards of some zones. A whole family has a mask of its own.
    pub(super) fn cards_of(&self, zones: &[usize]) -> Sieve {
        let (known, words) = (&self.rules.zones, self.machine.board.words);
        let whole = |zone: usize| known.family_of(zone).zones.clone().all(|other| zones.contains(&other));
        let mut rows: Vec<usize> = zones
            .iter()
            .map(|&zone| if whole(zone) { known.all.len() + known.all[zone].family } else { zone } * words)
            .collect();
        rows.sort_unstable();
        rows.dedup();
        match rows[..] {
            [row] => Sieve::Row(row),
            _ => Sieve::code(move |machine, word, within| {
                rows.iter().fold(0, |mask, row| mask | machine.board.masks[row + word]) & within
            }),
        }
    }

    fn part_of_pile(&mut self, list: &Term) -> Sieve {
        let (card, operator) = (self.value(&list.operands[0]), list.operator);
        Sieve::code(move |machine, word, within| {
            let (card, board) = (card.get(machine), &machine.board);
            let Some((zone, at)) = board.find(card) else { return 0 };
            let (pile, all) = (&board.piles[zone], board.masks[zone * board.words + word]);
            let stack = match pile.keeping {
                Keeping::Masked => all & !span_mask(0, card.index(), word),
                _ => pile.cards[at..].iter().fold(0, |mask, &card| mask | bit(card as usize, word)),
            };
            within
                & match operator {
                    Operator::Below => all & !stack,
                    Operator::Above => stack & !bit(card.index(), word),
                    _ => stack,
                }
        })
    }
}

//! Conditions as operations on masks, so that a guard tries all its candidates at once.

use super::{
    Compiler,
    conditions::Test,
    fold::inputs,
    lists::Sequence,
    sets::{Set, Universe, bit},
    tables::Table,
};
use crate::{
    check::{Kinds, Operator, Query, Term, Type},
    machine::{Machine, bits},
    model::{OrderedMap, Tag, Value, descend},
};

/// A condition is split by cases only if they are this few.
const CASES: usize = 8;

type Pass = dyn Fn(&mut Machine, usize, u64) -> u64 + Send + Sync;

/// Keeps those of some candidates, in one word of a mask, that meet a condition.
pub enum Sieve {
    Fixed(u64),
    /// The cards in the board's mask that starts here.
    Row(usize),
    /// The cards of the zone in a slot.
    Zone(usize),
    /// A mask that was computed before the loop, and is in a slot.
    Hoisted(usize),
    Table(Box<Table<1>>),
    Pairs(Box<Table<2>>),
    Code(Box<Pass>),
}

/// The sieves of an option's later parameters that no earlier one affects.
#[derive(Default)]
pub struct Hoisting {
    /// The slots that change in the loop.
    pub varying: Vec<usize>,
    pub hoisted: Vec<(usize, Set)>,
}

#[inline(always)]
pub fn zone_mask(machine: &Machine, zone: Value, word: usize) -> u64 {
    let (zone, board) = (zone.index_as(Tag::Zone), &machine.board);
    if zone < board.piles.len() { board.masks[zone * board.words + word] } else { 0 }
}

impl Sieve {
    pub fn code(code: impl Fn(&mut Machine, usize, u64) -> u64 + Send + Sync + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    pub fn fixed(masks: Vec<u64>) -> Self {
        match masks[..] {
            [mask] => Self::Fixed(mask),
            _ => Self::code(move |_, word, within| masks[word] & within),
        }
    }

    #[inline(always)]
    pub fn pass(&self, machine: &mut Machine, word: usize, within: u64) -> u64 {
        match self {
            Self::Code(_) if within == 0 => 0,
            Self::Code(code) => code(machine, word, within),
            Self::Table(table) => table.get(machine, word).0 as u64 & within,
            Self::Pairs(table) => table.get(machine, word).0 as u64 & within,
            Self::Fixed(mask) => mask & within,
            Self::Row(row) => machine.board.masks[row + word] & within,
            Self::Zone(slot) => zone_mask(machine, machine.slots[*slot], word) & within,
            Self::Hoisted(slot) => machine.slots[*slot].0 as u64 & within,
        }
    }

    /// Takes out the fixed sieves, and gives what they all let through.
    pub fn take_fixed(sieves: &mut Vec<Self>) -> u64 {
        let fixed = sieves.extract_if(.., |sieve| matches!(sieve, Self::Fixed(_)));
        fixed.fold(u64::MAX, |all, sieve| if let Self::Fixed(mask) = sieve { all & mask } else { all })
    }

    /// What any of the sieves lets through, each among its own candidates.
    fn union(cases: Vec<(Vec<u64>, Self)>) -> Self {
        if cases.iter().all(|(among, sieve)| among.len() == 1 && matches!(sieve, Self::Table(_))) {
            let table = |(among, sieve): (Vec<u64>, Self)| {
                if let Self::Table(table) = sieve { Some((among[0], *table)) } else { None }
            };
            let tables: Box<[(u64, Table<1>)]> = cases.into_iter().filter_map(table).collect();
            return Self::code(move |machine, _, within| {
                tables.iter().fold(0, |mask, (among, table)| mask | table.get(machine, 0).0 as u64 & among) & within
            });
        }
        Self::code(move |machine, word, within| {
            let case = |mask: u64, (among, sieve): &(Vec<u64>, Self)| match among[word] & within & !mask {
                0 => mask,
                left => mask | sieve.pass(machine, word, left),
            };
            cases.iter().fold(0, case)
        })
    }
}

/// Asks whether a pile is empty by way of its top card, if that is read too, so that one key serves both.
pub fn through_tops(condition: &Term) -> Term {
    let mut tops = Vec::new();
    condition.visit(&mut |part| {
        tops.extend((part.operator == Operator::Top && part.operands[0].kinds() == Kinds::ZONE).then(|| part.clone()))
    });
    condition.rewritten(&mut |part| {
        let top =
            tops.iter().find(|top| part.operator == Operator::Empty && top.operands[0].same(&part.operands[0]))?;
        Some(Term::logic(Operator::Exists, vec![top.clone()], part.span).negated())
    })
}

impl Compiler<'_> {
    /// Adds the sieves for a condition on the item in `slot`. The condition cannot fault.
    pub(super) fn sieves(&mut self, condition: &Term, slot: usize, universe: Universe, sieves: &mut Vec<Sieve>) {
        if condition.constant() == Some(Value::TRUE) {
            return;
        }
        let condition = &through_tops(condition);
        let whole = self.hoisted(condition, slot, universe).or_else(|| self.tabulated_sieve(condition, slot, universe));
        if let Some(sieve) = whole.or_else(|| self.by_top_card(condition, slot, universe)) {
            sieves.push(sieve);
        } else if condition.operator == Operator::All {
            condition.operands.iter().for_each(|part| self.sieves(part, slot, universe, sieves));
        } else {
            let sieve = descend(|| self.composed(condition, slot, universe));
            sieves.push(sieve.unwrap_or_else(|| self.one_by_one(condition, slot, universe)));
        }
    }

    pub(super) fn sieve(&mut self, condition: &Term, slot: usize, universe: Universe) -> Sieve {
        let mut sieves = Vec::new();
        self.sieves(condition, slot, universe, &mut sieves);
        if sieves.len() <= 1 {
            return sieves.pop().unwrap_or(Sieve::Fixed(u64::MAX));
        }
        Sieve::code(move |machine, word, within| {
            sieves.iter().fold(within, |mask, sieve| sieve.pass(machine, word, mask))
        })
    }

    fn hoisted(&mut self, condition: &Term, slot: usize, universe: Universe) -> Option<Sieve> {
        let steady = |hoisting: &Hoisting| !hoisting.varying.iter().any(|&varying| condition.reads(varying));
        let mut found = Vec::new();
        let fixed = inputs(condition, &mut vec![slot], &mut found) && found.is_empty();
        let mut hoisting = self.hoisting.take_if(|hoisting| steady(hoisting) && !fixed && universe.words == 1)?;
        let sieves = vec![Sieve::Fixed(universe.all(0)), self.sieve(condition, slot, universe)];
        let kept = self.fresh_slot();
        hoisting.hoisted.push((kept, Set::new(universe, sieves, condition.span)));
        self.hoisting = Some(hoisting);
        Some(Sieve::Hoisted(kept))
    }

    fn one_by_one(&mut self, condition: &Term, slot: usize, universe: Universe) -> Sieve {
        let (test, span) = (self.within_query(|compiler| compiler.test(condition)), condition.span);
        Sieve::code(move |machine, word, within| {
            let passes = |mask: u64, bit: usize| {
                machine.slots[slot] = universe.value(word, bit);
                mask | u64::from(machine.spend(1, span) && test.holds(machine)) << bit
            };
            bits(within).fold(0, passes)
        })
    }

    fn composed(&mut self, condition: &Term, slot: usize, universe: Universe) -> Option<Sieve> {
        let operands = &condition.operands;
        let is_item = |position: usize| operands[position].operator == Operator::Slot(slot);
        let of_cards = universe.first == Value::card(0);
        if !condition.reads(slot) {
            let test = self.within_query(|compiler| compiler.test(condition));
            return Some(Sieve::code(move |machine, _, within| if test.holds(machine) { within } else { 0 }));
        }
        Some(match condition.operator {
            Operator::Not => {
                let sieve = self.sieve(&operands[0], slot, universe);
                Sieve::code(move |machine, word, within| within & !sieve.pass(machine, word, within))
            }
            Operator::Any => Sieve::union(
                operands
                    .iter()
                    .map(|part| (vec![u64::MAX; universe.words], self.sieve(part, slot, universe)))
                    .collect(),
            ),
            Operator::Conditional => {
                let [then, otherwise] = [1, 2].map(|position| self.sieve(&operands[position], slot, universe));
                if !operands[0].reads(slot) {
                    let test = self.within_query(|compiler| compiler.test(&operands[0]));
                    return Some(Sieve::code(move |machine, word, within| {
                        if test.holds(machine) { &then } else { &otherwise }.pass(machine, word, within)
                    }));
                }
                let sieve = self.sieve(&operands[0], slot, universe);
                Sieve::code(move |machine, word, within| {
                    let chosen = sieve.pass(machine, word, within);
                    then.pass(machine, word, chosen) | otherwise.pass(machine, word, within & !chosen)
                })
            }
            Operator::FaceUp if is_item(0) && of_cards => {
                Sieve::code(|machine, word, within| within & !machine.board.face_down[word])
            }
            Operator::Empty if is_item(0) && !of_cards => Sieve::code(|machine, word, within| {
                bits(within)
                    .fold(0, |mask, bit| mask | u64::from(machine.board.piles[word * 64 + bit].count == 0) << bit)
            }),
            Operator::Contains if is_item(1) && !operands[0].reads(slot) && !(of_cards && self.copies) => {
                let set = self
                    .within_query(|compiler| compiler.set(&operands[0]))
                    .filter(|set| set.universe.first == universe.first)?;
                Sieve::code(move |machine, word, within| set.mask(machine, word) & within)
            }
            Operator::Query(Query::Some, other) if !operands[0].reads(slot) => {
                self.within_query(|compiler| compiler.related(condition, other, slot, universe))
            }
            Operator::Query(Query::Every, other) if !operands[0].reads(slot) || (is_item(0) && !of_cards) => {
                let against = vec![operands[0].clone(), operands[1].clone().negated(), operands[2].clone()];
                self.sieve(
                    &Term::logic(Operator::Query(Query::Some, other), against, condition.span).negated(),
                    slot,
                    universe,
                )
            }
            Operator::Query(Query::Some, card) if is_item(0) && !of_cards && !operands[1].reads(slot) => {
                self.holding(&operands[1], card, universe, false)?
            }
            _ if of_cards => self.by_cases(condition, slot, universe)?,
            _ => return None,
        })
    }

    /// `any other in list where …`: each of the list's items lets some candidates through.
    fn related(&mut self, query: &Term, other: usize, slot: usize, universe: Universe) -> Sieve {
        let fixed = query.operands[0].constant().map(|list| self.machine.pool.items(list).to_vec());
        if let Some(items) = fixed.filter(|items| (1..=2 * CASES).contains(&items.len())) {
            let case = |item: Value| {
                let condition = query.operands[1]
                    .rewritten(&mut |part| (part.operator == Operator::Slot(other)).then(|| self.constant(item, part)));
                let condition = self.fold(&condition);
                (vec![u64::MAX; universe.words], self.sieve(&condition, slot, universe))
            };
            return Sieve::union(items.into_iter().map(case).collect());
        }
        let (list, sieve) =
            (self.items(&query.operands[0], Sequence::Any), self.sieve(&query.operands[1], slot, universe));
        Sieve::code(move |machine, word, within| {
            let mut passed = 0;
            list.each(machine, |machine, item| {
                machine.slots[other] = item;
                passed |= sieve.pass(machine, word, within);
                true
            });
            passed
        })
    }

    /// The piles that hold, or have on top, a card that meets a condition.
    fn holding(&mut self, condition: &Term, card: usize, universe: Universe, on_top: bool) -> Option<Sieve> {
        let cards = self.universe(&Term::slot(card, Type::CARD, condition.span))?;
        let zones: Vec<usize> =
            (0..universe.candidates.size).map(|zone| universe.candidates.base.index() + zone).collect();
        let mut sieves = vec![self.cards_of(&zones)];
        self.within_query(|compiler| compiler.sieves(condition, card, cards, &mut sieves));
        let set = Set::new(cards, sieves, condition.span);
        Some(Sieve::code(move |machine, word, within| {
            let mut piles = 0;
            for part in 0..cards.words {
                let (mask, board) = (set.mask(machine, part), &machine.board);
                for card in bits(mask).map(|bit| part * 64 + bit) {
                    let zone = board.places[card] as usize;
                    piles |= if !on_top || board.top(zone) == Some(card as u32) { bit(zone, word) } else { 0 };
                }
            }
            piles & within
        }))
    }

    /// A condition that knows a pile only by its top card.
    fn by_top_card(&mut self, condition: &Term, slot: usize, universe: Universe) -> Option<Sieve> {
        let is_top = |part: &Term| part.operator == Operator::Top && part.operands[0].operator == Operator::Slot(slot);
        let card = condition.any(&mut |part| is_top(part)).then(|| self.fresh_slot())?;
        let of_card = condition.rewritten(&mut |part| is_top(part).then(|| Term::slot(card, Type::CARD, part.span)));
        let topped = self.holding(Some(&of_card).filter(|of_card| !of_card.reads(slot))?, card, universe, true)?;
        let of_none =
            self.fold(&condition.rewritten(&mut |part| is_top(part).then(|| Term::literal(Value::MISSING, part.span))));
        let test = self.within_query(|compiler| compiler.test(&of_none));
        if matches!(test, Test::Always(false)) {
            return Some(topped);
        }
        let empty = self.sieve(
            &Term::logic(Operator::Empty, vec![Term::slot(slot, Type::ZONE, condition.span)], condition.span),
            slot,
            universe,
        );
        Some(Sieve::code(move |machine, word, within| {
            topped.pass(machine, word, within) | if test.holds(machine) { empty.pass(machine, word, within) } else { 0 }
        }))
    }

    /// A condition that reads the pile of a card's suit, or the like, is split into a case for each pile.
    fn by_cases(&mut self, condition: &Term, slot: usize, universe: Universe) -> Option<Sieve> {
        let mut selector = None;
        condition.any(&mut |part| {
            let mut found = Vec::new();
            let follows = part.kinds() == Kinds::ZONE
                && part.reads(slot)
                && inputs(part, &mut vec![slot], &mut found)
                && found.is_empty();
            let own = !part.any(&mut |inner| matches!(inner.operator, Operator::Slot(other) if other != slot));
            selector = (follows && own).then(|| part.clone());
            selector.is_some()
        });
        let selector = selector?;
        let (select, mut cases) =
            (self.plainly(|compiler| compiler.value(&selector)), OrderedMap::<Value, Vec<u64>>::default());
        for card in 0..self.machine.board.places.len() {
            self.machine.slots[slot] = Value::card(card);
            cases.entry(select.get(self.machine)).or_insert_with(|| vec![0; universe.words])[card / 64] |=
                1 << (card % 64);
        }
        if cases.len() > CASES {
            return None;
        }
        let case = |(zone, cards): (Value, Vec<u64>)| {
            let fixed = self.fold(&condition.rewritten(&mut |part| {
                part.same(&selector).then(|| Term { of: part.of, ..Term::literal(zone, part.span) })
            }));
            (cards, self.within_query(|compiler| compiler.sieve(&fixed, slot, universe)))
        };
        Some(Sieve::union(cases.into_iter().map(case).collect()))
    }
}

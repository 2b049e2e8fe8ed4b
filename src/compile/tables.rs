//! Looks up what depends only on a few cards, piles or small values, instead of computing it.

use std::sync::Arc;

use super::{
    Compiler, Operand, Test,
    fold::{FUEL, inputs},
    sets::Universe,
    sieves::Sieve,
};
use crate::{
    check::{Kinds, Operator, Term},
    machine::{Keeping, Machine, bits},
    model::{Tag, Value},
};

/// Entries in one table, and in all of a program's.
const ENTRIES: usize = 1 << 19;
const TOTAL: usize = 1 << 22;

/// The values that an input can have, apart from missing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Domain {
    pub base: Value,
    pub size: usize,
}

impl Domain {
    /// A value's place in a table. Missing comes after the others.
    #[inline(always)]
    fn index(self, value: Value) -> usize {
        (value.0.wrapping_sub(self.base.0) as u64).min(self.size as u64) as usize
    }

    fn value(self, index: usize) -> Value {
        if index < self.size { Value(self.base.0 + index as i64) } else { Value::MISSING }
    }
}

/// Tables made so far, by their term with the inputs in the `slots`.
#[derive(Default)]
pub struct Cache {
    slots: Vec<usize>,
    tables: Vec<Cached>,
    entries: usize,
}

struct Cached {
    function: Term,
    domains: Vec<Domain>,
    /// Nothing, if computing an entry faults.
    entries: Option<Arc<[Value]>>,
}

/// Where an input's value comes from. The commonest need no call.
enum Key {
    Slot(usize),
    Top(usize),
    Bottom(usize),
    Count(usize),
    Code(Operand),
}

impl Key {
    #[inline(always)]
    fn index(&self, machine: &mut Machine, domain: Domain) -> usize {
        let card = |card: Option<&u32>| card.map_or(domain.size, |&card| card as usize);
        match self {
            Self::Slot(slot) => domain.index(machine.slots[*slot]),
            Self::Top(zone) => card(machine.board.piles[*zone].cards.last()),
            Self::Bottom(zone) => card(machine.board.piles[*zone].cards.first()),
            Self::Count(zone) => machine.board.count(*zone),
            Self::Code(code) => domain.index(code.get(machine)),
        }
    }

    #[inline(never)]
    fn index_out_of_line(&self, machine: &mut Machine, domain: Domain) -> usize {
        self.index(machine, domain)
    }
}

/// The values of a pure function of a few inputs. Each takes `width` words.
pub struct Table<const KEYS: usize> {
    keys: [(Key, Domain); KEYS],
    entries: Arc<[Value]>,
    width: usize,
}

impl<const KEYS: usize> Table<KEYS> {
    #[inline(always)]
    pub fn get(&self, machine: &mut Machine, word: usize) -> Value {
        let mut row = 0;
        for (key, domain) in &self.keys {
            let index = match key {
                Key::Slot(slot) => domain.index(machine.slots[*slot]),
                // Several keys are mostly all slots, and a plain branch is cheaper than a table of jumps.
                _ if KEYS > 1 => key.index_out_of_line(machine, *domain),
                _ => key.index(machine, *domain),
            };
            row = row * (domain.size + 1) + index;
        }
        self.entries[row * self.width + word]
    }

    fn into_value(self) -> Operand {
        Operand::code(move |machine| self.get(machine, 0))
    }

    fn into_test(self) -> Test {
        Test::code(move |machine| self.get(machine, 0) == Value::TRUE)
    }

    fn into_sieve(self) -> Sieve {
        Sieve::code(move |machine, word, within| self.get(machine, word).0 as u64 & within)
    }
}

impl Table<1> {
    /// The masks for each card, if the key is the card in `slot`.
    pub fn by_card_in(&self, slot: usize) -> Option<[u64; 64]> {
        let [(Key::Slot(key), domain)] = self.keys else { return None };
        (key == slot).then(|| std::array::from_fn(|card| self.entries[domain.index(Value::card(card))].0 as u64))
    }
}

/// A [`Table`] whose number of keys is not yet a part of its type.
pub struct Lookup {
    keys: Vec<(Key, Domain)>,
    entries: Arc<[Value]>,
    width: usize,
}

macro_rules! by_keys {
    ($lookup:expr, $method:ident) => {
        match $lookup.keys.len() {
            1 => $lookup.sized::<1>().$method(),
            2 => $lookup.sized::<2>().$method(),
            _ => $lookup.sized::<3>().$method(),
        }
    };
}

impl Lookup {
    fn sized<const KEYS: usize>(self) -> Table<KEYS> {
        let Ok(keys) = self.keys.try_into() else { unreachable!("the keys were counted") };
        Table { keys, entries: self.entries, width: self.width }
    }

    pub fn into_value(self) -> Operand {
        match self.keys[..] {
            [(Key::Slot(slot), domain)] => Operand::Lookup(slot, domain.base, self.entries),
            _ => by_keys!(self, into_value),
        }
    }

    pub fn into_test(self) -> Test {
        by_keys!(self, into_test)
    }
}

impl Compiler<'_> {
    pub(super) fn domain(&self, term: &Term) -> Option<Domain> {
        let (sort, board) = (term.of.own, &self.machine.board);
        let counts_cards = term.operator == Operator::Position
            || (term.operator == Operator::Count && term.operands[0].kinds() == Kinds::ZONE);
        let (low, high) = match term.kinds() {
            Kinds::CARD => (Value::card(0), Value(Value::card(board.places.len()).0 - 1)),
            Kinds::ZONE => (Value::zone(0), Value(Value::zone(board.piles.len()).0 - 1)),
            Kinds::BOOLEAN => (Value::FALSE, Value::TRUE),
            Kinds::NUMBER if counts_cards => (Value(0), Value(board.places.len() as i64)),
            Kinds::NUMBER | Kinds::TEXT => (sort.low, sort.high),
            _ => return None,
        };
        let (base, last) = (low.max(sort.low), high.min(sort.high));
        let size = usize::try_from(last.0.checked_sub(base.0)?).ok().filter(|&size| size < 1 << 12)?;
        Some(Domain { base, size: size + 1 })
    }

    pub(super) fn tabulated(&mut self, term: &Term) -> Option<Lookup> {
        let scalar = !term.kinds().meets(Kinds::LIST | Kinds::OBJECT);
        let mut found = Vec::new();
        if !self.quick || !scalar || !inputs(term, &mut Vec::new(), &mut found) {
            return None;
        }
        // A lone comparison or sum is as quick as a look-up.
        let mut work = 0;
        term.visit(&mut |part| work += usize::from(!part.operands.is_empty()));
        found.iter().for_each(|input| input.visit(&mut |part| work -= usize::from(!part.operands.is_empty())));
        let indexes = matches!(
            term.operator,
            Operator::Field(_) | Operator::Member(_) | Operator::Neighbour(_) | Operator::Ordinal(_)
        );
        self.lookup(term, (work > 1 || indexes).then_some(found)?, None)
    }

    /// A sieve for a condition on the item in `slot` that is otherwise a pure function of a few inputs.
    pub(super) fn tabulated_sieve(&mut self, condition: &Term, slot: usize, universe: Universe) -> Option<Sieve> {
        let mut found = Vec::new();
        let found = inputs(condition, &mut vec![slot], &mut found).then_some(found)?;
        let lookup = self.lookup(condition, found, Some((slot, universe)))?;
        Some(match lookup.keys.len() {
            0 => Sieve::fixed(lookup.entries.iter().map(|mask| mask.0 as u64).collect()),
            1 => Sieve::Table(Box::new(lookup.sized())),
            2 => Sieve::Pairs(Box::new(lookup.sized())),
            _ => lookup.sized::<3>().into_sieve(),
        })
    }

    fn key(&mut self, input: &Term, domain: Domain) -> Key {
        let zone = input.operands.first().and_then(Term::constant).map(|zone| zone.index_as(Tag::Zone));
        let board = &self.machine.board;
        let ordered = zone.filter(|&zone| board.piles.get(zone).is_some_and(|pile| pile.keeping != Keeping::Masked));
        match (input.operator, ordered) {
            (Operator::Slot(slot), _) => Key::Slot(slot),
            (Operator::Top, Some(zone)) if domain.size == board.places.len() => Key::Top(zone),
            (Operator::Bottom, Some(zone)) if domain.size == board.places.len() => Key::Bottom(zone),
            (Operator::Count, Some(zone)) => Key::Count(zone),
            _ => Key::Code(self.value(input)),
        }
    }

    /// Tabulates a term by its inputs. With `item`, each entry is a mask of the items for which it holds.
    fn lookup(&mut self, term: &Term, found: Vec<&Term>, item: Option<(usize, Universe)>) -> Option<Lookup> {
        if found.len() > 3 || (found.is_empty() && item.is_none()) || found.iter().any(|input| self.may_fault(input)) {
            return None;
        }
        let mut domains: Vec<Domain> = found.iter().map(|input| self.domain(input)).collect::<Option<_>>()?;
        let rows: usize = domains.iter().map(|domain| domain.size + 1).product();
        let size = rows * item.map_or(1, |(_, universe)| universe.candidates.size);
        if size > if found.len() + usize::from(item.is_some()) > 2 { ENTRIES >> 6 } else { ENTRIES } {
            return None;
        }
        while self.tables.slots.len() < 4 {
            let slot = self.fresh_slot();
            self.tables.slots.push(slot);
        }
        let function = term.rewritten(&mut |part| {
            let is_item = item.is_some_and(|(slot, _)| part.operator == Operator::Slot(slot));
            let position = if is_item { 0 } else { 1 + found.iter().position(|input| input.same(part))? };
            Some(Term::slot(self.tables.slots[position], part.of, part.span))
        });
        let universe = item.map(|(_, universe)| universe);
        domains.extend(universe.map(|universe| universe.candidates));
        let entries =
            match self.tables.tables.iter().find(|known| known.domains == domains && known.function.same(&function)) {
                Some(known) => known.entries.clone(),
                None if self.tables.entries + size > TOTAL || self.tables.tables.len() > 1_000 => None,
                None => {
                    self.tables.entries += size;
                    let entries = self.fill(&function, &domains[..found.len()], universe);
                    self.tables.tables.push(Cached { function, domains: domains.clone(), entries: entries.clone() });
                    entries
                }
            }?;
        let keys = found.iter().zip(domains).map(|(input, domain)| (self.key(input, domain), domain)).collect();
        Some(Lookup { keys, entries, width: universe.map_or(1, |universe| universe.words) })
    }

    /// Computes every entry, unless one of them faults.
    fn fill(&mut self, function: &Term, domains: &[Domain], universe: Option<Universe>) -> Option<Arc<[Value]>> {
        let (function, rows) =
            (self.plainly(|compiler| compiler.value(function)), domains.iter().map(|domain| domain.size + 1).product());
        let (machine, slots, mut entries) = (&mut *self.machine, &self.tables.slots, Vec::with_capacity(rows));
        machine.fuel = FUEL * 1_000;
        for row in 0..rows {
            let mut rest = row;
            for (&slot, domain) in slots[1..].iter().zip(domains).rev() {
                machine.slots[slot] = domain.value(rest % (domain.size + 1));
                rest /= domain.size + 1;
            }
            let mut mask = |universe: Universe, word: usize| {
                let holds = |&bit: &usize| {
                    machine.slots[slots[0]] = universe.value(word, bit);
                    function.get(machine) == Value::TRUE
                };
                Value(bits(universe.all(word)).filter(holds).fold(0, |mask, bit| mask | 1 << bit))
            };
            match universe {
                Some(universe) => entries.extend((0..universe.words).map(|word| mask(universe, word))),
                None => entries.push(function.get(machine)),
            }
            machine.take_fault().ok()?;
        }
        Some(entries.into())
    }
}

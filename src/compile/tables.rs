//! Looks up what depends only on a few cards, piles or small values, instead of computing it.

use std::sync::Arc;

use super::{
    Compiler, Operand,
    fold::{FUEL, inputs},
    sets::Universe,
    sieves::Sieve,
};
use crate::{
    check::{Kinds, Operator, Term},
    machine::{Machine, bits},
    model::Value,
};

/// Entries in one table, and in all of a program's.
const ENTRIES: usize = 1 << 19;
const TOTAL: usize = 1 << 22;

/// The values that an input is expected to have. They are a guess: any other is computed plainly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Domain {
    pub base: Value,
    pub size: usize,
}

impl Domain {
    /// A value's place in a table. Missing comes after the others.
    #[inline(always)]
    pub fn index(self, value: Value) -> Option<usize> {
        let index = value.0.wrapping_sub(self.base.0) as u64;
        if index < self.size as u64 { Some(index as usize) } else { (!value.exists()).then_some(self.size) }
    }

    fn value(self, index: usize) -> Value {
        if index < self.size { Value(self.base.0 + index as i64) } else { Value::MISSING }
    }
}

/// Tables made so far, by their term with the inputs in the `slots`.
#[derive(Default)]
pub struct Cache {
    slots: Vec<usize>,
    tables: Vec<(Term, Vec<Domain>, Option<Arc<[Value]>>)>,
    entries: usize,
}

/// A pure function of a few inputs, and its table.
struct Lookup {
    keys: Box<[(Operand, Domain)]>,
    entries: Arc<[Value]>,
    /// The function itself, which reads its inputs from the slots.
    function: Operand,
    slots: Box<[usize]>,
}

impl Lookup {
    #[inline(always)]
    fn row<const KEYS: usize>(&self, machine: &mut Machine) -> Option<usize> {
        self.keys[..KEYS]
            .iter()
            .try_fold(0, |row, (key, domain)| Some(row * (domain.size + 1) + domain.index(key.get(machine))?))
    }

    #[cold]
    fn load_inputs(&self, machine: &mut Machine) {
        let values: Vec<Value> = self.keys.iter().map(|(key, _)| key.get(machine)).collect();
        self.slots[1..].iter().zip(values).for_each(|(&slot, value)| machine.slots[slot] = value);
    }

    fn into_value<const KEYS: usize>(self) -> Operand {
        Operand::code(move |machine| match self.row::<KEYS>(machine) {
            Some(row) => self.entries[row],
            None => {
                self.load_inputs(machine);
                self.function.get(machine)
            }
        })
    }

    fn into_sieve<const KEYS: usize>(self, universe: Universe) -> Sieve {
        Sieve::code(move |machine, word, within| match self.row::<KEYS>(machine) {
            Some(row) => self.entries[row * universe.words + word].0 as u64 & within,
            None => {
                self.load_inputs(machine);
                self.mask(machine, universe, word, within)
            }
        })
    }

    #[cold]
    fn mask(&self, machine: &mut Machine, universe: Universe, word: usize, within: u64) -> u64 {
        let holds = |&bit: &usize| {
            machine.slots[self.slots[0]] = universe.value(word, bit);
            self.function.get(machine) == Value::TRUE
        };
        bits(within).filter(holds).fold(0, |mask, bit| mask | 1 << bit)
    }
}

impl Compiler<'_> {
    pub(super) fn domain(&self, term: &Term) -> Option<Domain> {
        let (sort, board) = (term.of.own, &self.machine.board);
        let (low, high) = match term.kinds() {
            Kinds::CARD => (Value::card(0), Value(Value::card(board.places.len()).0 - 1)),
            Kinds::ZONE => (Value::zone(0), Value(Value::zone(board.piles.len()).0 - 1)),
            Kinds::BOOLEAN => (Value::FALSE, Value::TRUE),
            Kinds::NUMBER if !sort.low.is_integer() || sort.high.0.abs_diff(sort.low.0) > 256 => (Value(0), Value(31)),
            Kinds::NUMBER | Kinds::TEXT => (sort.low, sort.high),
            _ => return None,
        };
        let (base, last) = (low.max(sort.low), high.min(sort.high));
        let size = usize::try_from(last.0.checked_sub(base.0)?).ok().filter(|&size| size < 1 << 12)?;
        Some(Domain { base, size: size + 1 })
    }

    pub(super) fn tabulated_value(&mut self, term: &Term) -> Option<Operand> {
        // A lone comparison or sum is as quick as a look-up.
        let mut work = 0;
        term.visit(&mut |part| work += usize::from(self.quick && !part.operands.is_empty()));
        let indexes = matches!(
            term.operator,
            Operator::Field(_) | Operator::Member(_) | Operator::Neighbour(_) | Operator::Ordinal(_)
        );
        let scalar = term.kinds().within(Kinds::BOOLEAN | Kinds::NUMBER | Kinds::TEXT | Kinds::CARD | Kinds::ZONE);
        let mut found = Vec::new();
        if !self.quick || !scalar || !inputs(term, &mut Vec::new(), &mut found) {
            return None;
        }
        found.iter().for_each(|input| input.visit(&mut |part| work -= usize::from(!part.operands.is_empty())));
        let lookup = self.lookup(term, (work > 1 || indexes).then_some(found)?, None)?;
        Some(match lookup.keys.len() {
            1 => lookup.into_value::<1>(),
            2 => lookup.into_value::<2>(),
            _ => lookup.into_value::<3>(),
        })
    }

    /// A sieve for a condition on the item in `slot` that is otherwise a pure function of a few inputs.
    pub(super) fn tabulated_sieve(&mut self, condition: &Term, slot: usize, universe: Universe) -> Option<Sieve> {
        let mut found = Vec::new();
        let found = inputs(condition, &mut vec![slot], &mut found).then_some(found)?;
        let lookup = self.lookup(condition, found, Some((slot, universe)))?;
        Some(match lookup.keys.len() {
            0 => Sieve::fixed(lookup.entries.iter().map(|mask| mask.0 as u64).collect()),
            1 => lookup.into_sieve::<1>(universe),
            2 => lookup.into_sieve::<2>(universe),
            _ => lookup.into_sieve::<3>(universe),
        })
    }

    /// Tabulates a term by its inputs. With `item`, each entry is a mask of the items for which it holds.
    fn lookup(&mut self, term: &Term, found: Vec<&Term>, item: Option<(usize, Universe)>) -> Option<Lookup> {
        if found.len() > 3 || (found.is_empty() && item.is_none()) || found.iter().any(|input| self.may_fault(input)) {
            return None;
        }
        let mut domains: Vec<Domain> = found.iter().map(|input| self.domain(input)).collect::<Option<_>>()?;
        let rows: usize = domains.iter().map(|domain| domain.size + 1).product();
        let entries = rows * item.map_or(1, |(_, universe)| universe.candidates.size);
        if entries > if found.len() + usize::from(item.is_some()) > 2 { ENTRIES >> 6 } else { ENTRIES } {
            return None;
        }
        while self.tables.slots.len() < 4 {
            let slot = self.fresh_slot();
            self.tables.slots.push(slot);
        }
        let slots: Box<[usize]> = self.tables.slots[..].into();
        let function = term.rewritten(&mut |part| {
            let is_item = item.is_some_and(|(slot, _)| part.operator == Operator::Slot(slot));
            let position = if is_item { 0 } else { 1 + found.iter().position(|input| input.same(part))? };
            Some(Term::slot(slots[position], part.of, part.span))
        });
        let keys = found.iter().zip(&domains).map(|(input, &domain)| (self.value(input), domain)).collect();
        let mut lookup = Lookup {
            keys,
            entries: Arc::default(),
            function: self.plainly(|compiler| compiler.value(&function)),
            slots,
        };
        domains.extend(item.map(|(_, universe)| universe.candidates));
        let known = self.tables.tables.iter().find(|(other, theirs, _)| *theirs == domains && other.same(&function));
        lookup.entries = match known {
            Some((.., entries)) => entries.clone()?,
            None if self.tables.entries + entries > TOTAL || self.tables.tables.len() > 1_000 => return None,
            None => {
                self.tables.entries += entries;
                let filled = self.fill(&lookup, rows, item.map(|(_, universe)| universe));
                self.tables.tables.push((function, domains, filled.clone()));
                filled?
            }
        };
        Some(lookup)
    }

    /// Computes every entry, unless one of them faults.
    fn fill(&mut self, lookup: &Lookup, rows: usize, universe: Option<Universe>) -> Option<Arc<[Value]>> {
        let (machine, mut entries) = (&mut *self.machine, Vec::with_capacity(rows));
        machine.fuel = FUEL * 1_000;
        for row in 0..rows {
            let mut rest = row;
            for (&slot, (_, domain)) in lookup.slots[1..].iter().zip(&lookup.keys).rev() {
                machine.slots[slot] = domain.value(rest % (domain.size + 1));
                rest /= domain.size + 1;
            }
            match universe {
                None => entries.push(lookup.function.get(machine)),
                Some(universe) => entries.extend(
                    (0..universe.words)
                        .map(|word| Value(lookup.mask(machine, universe, word, universe.all(word)) as i64)),
                ),
            }
            if machine.fault.take().is_some() {
                return None;
            }
        }
        Some(entries.into())
    }
}

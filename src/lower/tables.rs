//! Looks up what depends only on a few cards, piles or small values, instead of computing it.

use super::{
    expand::{canonical, canonical_local},
    lowerer::{Domain, Fact, Hoisted, Lowerer},
    safety::inputs,
    sets::Universe,
};
use crate::{
    check::{Expression, Function, Kinds, Local, Relation, Term},
    ir::{Entries, Instruction, Key, Operand},
    model::{Value, bits},
    state::CardWord,
};

const LARGEST_DOMAIN: usize = 1 << 12;
/// The values that may be worked out for one table, and for all of a program's.
const MOST_CASES: usize = 1 << 14;
const MOST_WORK: usize = 1 << 20;

/// The values of a pure function of a few inputs.
struct Table<'t> {
    inputs: Vec<&'t Term>,
    domains: Vec<Domain>,
    entries: Entries,
}

/// Whether computing a term takes more than the one operation that a look-up does.
fn is_worth_a_table(term: &Term, inputs: &[&Term]) -> bool {
    let is_simple = match &term.expression {
        Expression::Relation { relation, .. } => !matches!(relation, Relation::Ordered(_, Some(_))),
        Expression::Unary { function, .. } => matches!(function, Function::Not | Function::Exists),
        Expression::Arithmetic { parts, .. } => parts.len() <= 2,
        Expression::All { .. } | Expression::Any { .. } | Expression::Conditional { .. } => true,
        _ => false,
    };
    !is_simple || term.parts().into_iter().any(|part| part.constant().is_none() && !inputs.contains(&part))
}

impl Lowerer<'_> {
    fn domain(&self, input: &Term) -> Option<Domain> {
        let (sort, state) = (input.of.own, &self.machine.state);
        let by_definition = input.kinds() == Kinds::CARD && self.layout.has_copies;
        let (first, last) = match input.kinds() {
            _ if by_definition => (Value(0), Value(self.rules.cards.definition_count() as i64 - 1)),
            Kinds::CARD => (Value::card(0), Value(Value::card(state.card_count()).0 - 1)),
            Kinds::ZONE => {
                (sort.low.max(Value::zone(0)), sort.high.min(Value(Value::zone(self.layout.zone_count).0 - 1)))
            }
            Kinds::BOOLEAN => (Value::FALSE, Value::TRUE),
            Kinds::NUMBER => sort.whole_range().map(|_| (sort.low, sort.high))?,
            Kinds::TEXT => (sort.low, sort.high),
            _ => return None,
        };
        let size = usize::try_from(last.0.checked_sub(first.0)?).ok().filter(|&size| size < LARGEST_DOMAIN)?;
        Some(Domain { first, size: size + 1, by_definition })
    }

    /// A table whose inputs can all be computed, whichever of them the term would have needed.
    fn table<'t>(&mut self, term: &'t Term, item: Option<(Local, Universe)>) -> Option<Table<'t>> {
        self.values_of(term, item).filter(|table| table.inputs.iter().all(|input| self.is_safe(input)))
    }

    /// With `item`, each entry is the mask of the items for which the term holds.
    fn values_of<'t>(&mut self, term: &'t Term, item: Option<(Local, Universe)>) -> Option<Table<'t>> {
        let given = Vec::from_iter(item.map(|(item, _)| item));
        let is_scalar = !term.kinds().meets(Kinds::LIST | Kinds::OBJECT);
        let inputs =
            inputs(term, &given).filter(|inputs| self.optimises && is_scalar && inputs.first() != Some(&term))?;
        let domains: Vec<Domain> = inputs.iter().map(|input| self.domain(input)).collect::<Option<_>>()?;
        let items = item.map_or(1, |(_, universe)| universe.candidates.count_ones() as usize);
        let cases = domains.iter().fold(items, |cases, domain| cases.saturating_mul(domain.size + 1));
        // A definition does not say which copy is to be given back.
        let gives_a_copy = term.kinds().meets(Kinds::CARD) && domains.iter().any(|domain| domain.by_definition);
        if cases > MOST_CASES || gives_a_copy {
            return None;
        }
        let parameters: Vec<Local> = inputs.iter().map(|_| self.fresh_local()).chain(given).collect();
        let mut function = term.clone();
        replace_inputs(&mut function, &inputs, &parameters);
        let key = (
            canonical(&function, &parameters),
            domains,
            item.map(|(_, universe)| (universe.first, universe.candidates)),
        );
        if !self.tables.contains_key(&key) {
            let work = self.table_work.saturating_add(cases.saturating_mul(1 + self.turns(&key.0) / 8));
            let entries = if work <= MOST_WORK {
                self.table_work = work;
                self.fill(&key.0, &key.1, item.map(|(_, universe)| universe))
            } else {
                None
            };
            self.tables.insert(key.clone(), entries);
        }
        Some(Table { entries: self.tables[&key].clone()?, inputs, domains: key.1 })
    }

    /// Computes every entry, unless one of them faults.
    fn fill(&mut self, function: &Term, domains: &[Domain], universe: Option<Universe>) -> Option<Entries> {
        let parameters: Vec<Local> =
            (0..domains.len() + usize::from(universe.is_some())).map(canonical_local).collect();
        let (program, mut arguments) =
            (self.plain_program(function, &parameters), vec![Value::MISSING; parameters.len()]);
        let mut entries = Vec::new();
        for row in 0..domains.iter().map(|domain| domain.size + 1).product() {
            let mut rest: usize = row;
            for (argument, domain) in arguments.iter_mut().zip(domains).rev() {
                *argument = match rest % (domain.size + 1) {
                    index if index == domain.size => Value::MISSING,
                    index if domain.by_definition => self.machine.state.house_card(Some(index as u32)),
                    index => Value(domain.first.0 + index as i64),
                };
                rest /= domain.size + 1;
            }
            let Some(universe) = universe else {
                entries.push(self.try_out(&program, &arguments).ok().filter(|&entry| self.may_keep(entry))?);
                continue;
            };
            let mut mask = 0;
            for bit in bits(universe.candidates) {
                arguments[domains.len()] = universe.value(bit);
                mask |= u64::from(self.try_out(&program, &arguments).ok()? == Value::TRUE) << bit;
            }
            entries.push(Value::mask(mask));
        }
        Some(entries.into())
    }

    fn look_up(&mut self, Table { inputs, domains, entries }: Table<'_>) -> Operand {
        if entries.iter().all(|&entry| entry == entries[0]) {
            return entries[0].into();
        }
        let mut keys = Vec::new();
        for (input, Domain { first, size, by_definition }) in inputs.into_iter().zip(domains) {
            let value = if by_definition { self.definition_of(input) } else { self.value(input) };
            keys.push(Key { value, first, size });
        }
        let table = self.code.table(&entries);
        self.code.compute(|to| Instruction::Lookup { to, table, keys })
    }

    fn definition_of(&mut self, card: &Term) -> Operand {
        let read = |lowerer: &mut Self| {
            let card = lowerer.value(card);
            lowerer.of_card(card, CardWord::Definition)
        };
        match self.steady_in(card, None) {
            Some(depth) => self.before_loop(depth, Hoisted::Definition(canonical(card, &[])), read),
            None => read(self),
        }
    }

    /// Whether a term has a value for all that its inputs can be.
    pub fn has_table(&mut self, term: &Term) -> bool {
        self.values_of(term, None).is_some()
    }

    /// A term's value by a look-up, if it can be had so and that is quicker.
    pub fn tabulated(&mut self, term: &Term) -> Option<Operand> {
        if !self.optimises || !is_worth_a_table(term, &inputs(term, &[])?) {
            return None;
        }
        self.table(term, None).map(|table| self.look_up(table))
    }

    pub fn has_sieve_table(&mut self, condition: &Term, item: Local, universe: Universe) -> bool {
        self.table(condition, Some((item, universe))).is_some()
    }

    /// The mask of the items that meet a condition, by a look-up.
    pub fn tabulated_sieve(&mut self, condition: &Term, item: Local, universe: Universe) -> Option<Operand> {
        self.table(condition, Some((item, universe))).map(|table| self.look_up(table))
    }

    pub fn fact(&mut self, fact: Fact, definition: Operand) -> Operand {
        let (rules, plan_of, size) = (self.rules, &self.plan_of, self.rules.cards.definition_count());
        let of = |definition: usize| match fact {
            Fact::Plan => plan_of
                .get(definition)
                .filter(|&&plan| (plan as usize) < rules.plans.len())
                .map_or(Value::MISSING, |&plan| Value(plan.into())),
            Fact::IsDealt => Value::boolean(rules.cards.dealt[definition]),
            Fact::Bit => Value::mask(1 << (definition % 64)),
        };
        let entries = self.facts.entry(fact).or_insert_with(|| (0..size).map(of).chain([Value::MISSING]).collect());
        let (table, keys) = (self.code.table(entries), vec![Key { value: definition, first: Value(0), size }]);
        self.code.compute(|to| Instruction::Lookup { to, table, keys })
    }

    /// An item of a constant list, by its position from 0.
    pub fn item_of(&mut self, items: Vec<Value>, position: Operand) -> Operand {
        let keys = vec![Key { value: position, first: Value(0), size: items.len() }];
        let table = self.code.table(&items.into_iter().chain([Value::MISSING]).collect());
        self.code.compute(|to| Instruction::Lookup { to, table, keys })
    }
}

fn replace_inputs(term: &mut Term, inputs: &[&Term], parameters: &[Local]) {
    match inputs.iter().position(|input| *input == term) {
        Some(position) => term.expression = Expression::Local(parameters[position]),
        None => term.parts_mut().into_iter().for_each(|part| replace_inputs(part, inputs, parameters)),
    }
}

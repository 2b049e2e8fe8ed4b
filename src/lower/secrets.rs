//! What may come from something hidden: as it is known before running, and as an observed program follows it.
//!
//! There [`Control::Secrecy`] gathers the seats that cannot see what a statement has read. It lasts to the end of that
//! statement, so it covers the plans inside. A `let` keeps its own, which comes back wherever it is read.

use super::{
    builder::ALL,
    lowerer::{Lowerer, Reading},
};
use crate::{
    check::{Expression, Function, Kinds, Library, Local, Query, Routine, Seen, Sort, Term},
    ir::{Bitwise, Control, Helper, Operand},
    model::{Span, Value, descend},
};

impl Lowerer<'_> {
    /// Whether a term as it was checked may tell anything that is hidden, beyond what its locals hold.
    pub fn may_be_hidden(&mut self, term: &Term) -> bool {
        if !self.hides_anything {
            return false;
        }
        let Reading { hidden_variable, cards, hidden_place } = self.reading(term);
        hidden_variable || (cards && (hidden_place || self.rules.turns_cards_down))
    }

    fn reading(&mut self, term: &Term) -> Reading {
        let (rules, sorts) = (self.rules, [term.of.own, term.of.items]);
        let is_hidden = |sort: &Sort| {
            let mut families = rules.zones.families.iter();
            sort.kinds.meets(Kinds::ZONE)
                && families.any(|family| family.seen != Seen::Everyone && family.sort().overlaps(*sort))
        };
        let cards = sorts.iter().any(|sort| (sort.kinds | sort.subset_of).meets(Kinds::CARD));
        let lies_anywhere = term.variable().is_some() || term.operand_of(Function::FirstCopy).is_some();
        let mut reading = Reading {
            hidden_variable: term.variable().is_some_and(|variable| rules.variables[variable].seen != Seen::Everyone),
            cards,
            hidden_place: sorts.iter().any(is_hidden) || (cards && lies_anywhere),
        };
        if let Expression::Call(call) = &term.expression {
            reading = reading.and(self.reading_of_routine(call.routine));
        }
        term.parts().into_iter().fold(reading, |reading, part| reading.and(descend(|| self.reading(part))))
    }

    fn reading_of_routine(&mut self, routine: usize) -> Reading {
        if let Some(&known) = self.readings.get(&routine) {
            return known;
        }
        self.readings.insert(routine, Reading::ANYTHING);
        let Routine::Value(body) = &self.rules.routines[routine] else { unreachable!("a value calls only values") };
        let reading = self.reading(body);
        self.readings.insert(routine, reading);
        reading
    }

    /// Whether the cards that a written-out term gives are named by the rules, rather than found where they lie.
    pub fn only_names_cards(&self, term: &Term) -> bool {
        let all = |parts: &[Term]| parts.iter().all(|part| self.only_names_cards(part));
        let list = |list: &Term| !list.kinds().meets(Kinds::ZONE) && self.only_names_cards(list);
        match &term.expression {
            Expression::Constant(_) => term.kinds() != Kinds::ZONE,
            Expression::House(_) => true,
            Expression::Local(local) => self.naming_locals.contains(local),
            Expression::Unary { function: Function::FirstCopy, operand } => self.only_names_cards(operand),
            Expression::Unary { function: Function::Top | Function::Bottom, operand: whole }
            | Expression::Item { list: whole, .. } => list(whole),
            Expression::List { items: parts } | Expression::Join { lists: parts } => all(parts),
            Expression::Conditional { then, otherwise, .. } => {
                self.only_names_cards(then) && self.only_names_cards(otherwise)
            }
            Expression::Let { result, .. } => self.only_names_cards(result),
            Expression::Library { function, parts } => *function != Library::Replace && list(&parts[0]),
            Expression::Query { query: Query::Each, binder, value } if !value.is(binder.item) => {
                self.only_names_cards(value)
            }
            Expression::Query { binder, .. } => list(&binder.list),
            _ => false,
        }
    }

    pub fn follows_secrets(&self) -> bool {
        self.observes() && self.hides_anything
    }

    /// Calls a probe that notes who cannot see something.
    pub fn glimpse_with(&mut self, probe: Helper, arguments: &[Operand]) {
        if self.follows_secrets() {
            self.code.call(probe, arguments, Span::default());
        }
    }

    /// Notes a value that has been computed. A constant says nothing of where its card lies.
    pub fn glimpse_term(&mut self, term: &Term, value: Operand) {
        match term.expression {
            Expression::Constant(_) | Expression::House(_) => return,
            Expression::Local(local) if let Some(&own) = self.secrecies.get(&local) => {
                let before = self.code.load(Control::Secrecy.cell());
                let both = self.code.bitwise(Bitwise::Or, before, own);
                self.code.store(Control::Secrecy.cell(), both);
            }
            Expression::Variable(variable) => self.glimpse_variable(variable, Value::MISSING.into()),
            _ => {}
        }
        if self.follows_secrets() && !self.only_names_cards(term) {
            self.glimpse(value, term.of);
        }
    }

    /// Notes that it has been asked where a card lies. For an id, that depends on all its copies.
    pub fn glimpse_place(&mut self, card: &Term, value: Operand) {
        if self.follows_secrets() && self.only_names_cards(card) {
            self.glimpse_with(Helper::GlimpseCopies, &[value]);
        }
    }

    pub fn glimpse_variable(&mut self, variable: usize, index: Operand) {
        if self.rules.variables[variable].seen != Seen::Everyone {
            self.glimpse_with(Helper::GlimpseVariable, &[Operand::number(variable), index]);
        }
    }

    /// Who may not know what has been read so far, if that is followed.
    pub fn secrecy(&mut self) -> Option<Operand> {
        self.follows_secrets().then(|| self.code.load(Control::Secrecy.cell()))
    }

    pub fn restore_secrecy(&mut self, secrecy: Option<Operand>) {
        secrecy.into_iter().for_each(|secrecy| self.code.store(Control::Secrecy.cell(), secrecy));
    }

    /// Gives a local the secrecy of all that has been read.
    pub fn keep_secrecy_with(&mut self, local: Local) {
        let secrecy = self.secrecy();
        self.secrecies.extend(secrecy.map(|secrecy| (local, secrecy)));
    }

    /// Keeps a local from every seat.
    pub fn take_for_secret(&mut self, local: Local) {
        self.secrecies.extend(self.follows_secrets().then_some((local, ALL)));
    }
}

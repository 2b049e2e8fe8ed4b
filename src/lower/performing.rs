//! Lowers going to the plan, or to the handler, that a card has.

use super::lowerer::{Fact, Lowerer, Scope};
use crate::{
    check::{Case, Performance, Term, Type},
    ir::{Exit, Helper, Label, Operand, Signal},
    model::{Span, Value},
    state::CardWord,
};

/// The numbers of the ways on, before those of the cases.
const NOTHING_TO_DO: i64 = 0;
const IMPOSSIBLE: i64 = 1;

impl Lowerer<'_> {
    /// Lowers each case, given `this` and the other arguments there. `card` has been computed.
    pub fn performance(
        &mut self,
        card: Term,
        Performance { event, cases, .. }: &Performance,
        scope: &mut Scope,
        span: Span,
        lower: &mut dyn FnMut(&mut Self, Case, Vec<Term>),
    ) {
        let this = Term { of: Type::CARD, ..card };
        let others: Vec<Term> = event.iter().flatten().map(|argument| self.written_out(argument, scope)).collect();
        let (card, [after, impossible]) = (self.value(&this), [(); 2].map(|()| self.code.label()));
        let definition = self.of_card(card, CardWord::Definition);
        if event.is_some() {
            self.leave_if_missing(card, after);
            self.leave_if_destroyed(card, definition, after);
        }
        if self.observes() {
            self.code.call(Helper::Performed, &[card], span);
        }
        let mut numbers = vec![if event.is_some() { NOTHING_TO_DO } else { IMPOSSIBLE }; self.rules.plans.len()];
        cases.iter().zip(IMPOSSIBLE + 1..).for_each(|(case, number)| numbers[case.plan] = number);
        let number = |&plan: &u32| Value(numbers.get(plan as usize).copied().unwrap_or(NOTHING_TO_DO));
        let value = self.item_of(self.plan_of.iter().map(number).collect(), definition);
        let labels: Vec<Label> = cases.iter().map(|_| self.code.label()).collect();
        self.code.end(Exit::Switch { value, cases: [&[after, impossible], &labels[..]].concat(), default: impossible });
        self.code.start(impossible);
        self.code.call(Helper::CannotPerform, &[card], span);
        self.code.signal(Signal::DONE, None);
        for (&case, label) in cases.iter().zip(labels) {
            let only = self.only_carriers[case.plan].filter(|_| self.folds && !self.layout.has_copies);
            let this = only.map_or_else(|| this.clone(), |definition| Term::literal(Value::card(definition), span));
            self.code.start(label);
            lower(self, case, [vec![this], others.clone()].concat());
            self.code.jump(after);
        }
        self.code.start(after);
    }

    /// A card of the house lies nowhere too, and hears all the same.
    fn leave_if_destroyed(&mut self, card: Operand, definition: Operand, to: Label) {
        let (zone, [nowhere, there]) = (self.of_card(card, CardWord::Zone), [(); 2].map(|()| self.code.label()));
        self.leave_if_missing(zone, nowhere);
        self.code.jump(there);
        self.code.start(nowhere);
        let is_dealt = self.fact(Fact::IsDealt, definition);
        self.branch_on(is_dealt, to, there);
        self.code.start(there);
    }
}

//! Lowers conditions, as branches.

use super::{
    builder::{MISSING, NONE},
    lists::Visit,
    lowerer::Lowerer,
};
use crate::{
    check::{Binder, Comparison, Expression, Function, Kinds, Query, Relation, Term},
    ir::{Helper, Label, Operand, Passed, Test},
    model::{Span, Value, descend},
    state::{CardWord, ZoneWord},
};

impl Lowerer<'_> {
    /// Goes to `yes` if a condition holds, and otherwise to `no`.
    pub fn branch(&mut self, condition: &Term, yes: Label, no: Label) {
        let is_boolean = condition.kinds().within(Kinds::BOOLEAN);
        let is_steady = !condition.parts().is_empty() && self.steady_in(condition, None).is_some();
        if is_boolean && is_steady && self.is_safe(condition) {
            let value = self.value(condition);
            return self.branch_on(value, yes, no);
        }
        match is_boolean.then(|| self.tabulated(condition)).flatten() {
            Some(value) => self.branch_on(value, yes, no),
            None => self.blamed(condition, yes, no, |lowerer, yes, no| descend(|| lowerer.test(condition, yes, no))),
        }
    }

    /// Goes on if a condition holds, and otherwise to a block.
    pub fn leave_unless(&mut self, condition: &Term, to: Label) {
        let next = self.code.label();
        self.branch(condition, next, to);
        self.code.start(next);
    }

    pub fn branch_on(&mut self, value: Operand, yes: Label, no: Label) {
        self.code.branch(Test::Equal, value, Value::TRUE.into(), yes, no);
    }

    /// The plain translation of a condition.
    pub fn test(&mut self, term: &Term, yes: Label, no: Label) {
        match &term.expression {
            Expression::Unary { function: Function::Not, operand } => self.branch(operand, no, yes),
            Expression::Unary { function: Function::Exists, operand } => {
                let value = self.shown(operand);
                self.code.branch(Test::Equal, value, MISSING, no, yes);
            }
            Expression::Unary { function: Function::Empty, operand } => self.emptiness(operand, yes, no),
            Expression::Unary { function: Function::FaceUp, operand } => {
                let card = self.shown(operand);
                self.glimpse_place(operand, card);
                let face = self.of_card(card, CardWord::FaceUp);
                self.branch_on(face, yes, no);
            }
            Expression::All { parts } => {
                parts.iter().for_each(|part| self.leave_unless(part, no));
                self.code.jump(yes);
            }
            Expression::Any { parts } => {
                for part in parts {
                    let next = self.code.label();
                    self.branch(part, yes, next);
                    self.code.start(next);
                }
                self.code.jump(no);
            }
            Expression::Conditional { condition, then, otherwise } => {
                let other = self.code.label();
                self.leave_unless(condition, other);
                self.branch(then, yes, no);
                self.code.start(other);
                self.branch(otherwise, yes, no);
            }
            Expression::Relation { relation, left, right } => {
                self.relation(*relation, [left, right], term.span, yes, no)
            }
            Expression::Contains { list, item } => self.membership(list, item, term.span, yes, no),
            Expression::Query { query: Query::Some, binder, .. } => self.search(binder, true, yes, no),
            // `every` is sought as a counterexample.
            Expression::Query { query: Query::Every, binder, .. } => self.search(binder, false, no, yes),
            _ => {
                let value = self.shown(term);
                let value = if term.kinds().within(Kinds::BOOLEAN) {
                    value
                } else {
                    self.code.call(Helper::Truth, &[value], term.span)
                };
                self.branch_on(value, yes, no);
            }
        }
    }

    fn relation(&mut self, relation: Relation, sides: [&Term; 2], span: Span, yes: Label, no: Label) {
        self.leave_if_too_few(relation, sides, no);
        let [left, right] = sides.map(|side| self.shown(side));
        let both_may_be = |kinds: Kinds| sides.iter().all(|side| side.kinds().meets(kinds));
        let holds = match relation {
            Relation::Ordered(comparison, None) => {
                return self.code.branch(Test::Compare(comparison, span), left, right, yes, no);
            }
            Relation::Ordered(comparison, Some(order)) => self.code.call(
                Helper::Compare,
                &[left, right, comparison.word().into(), Operand::number(order as usize)],
                span,
            ),
            Relation::Same => {
                sides.into_iter().zip([left, right]).for_each(|(side, card)| self.glimpse_place(side, card));
                // Only cards that lie nowhere can be the same and yet not be one word.
                if self.optimises && sides.iter().all(|side| side.kinds() == Kinds::CARD) {
                    let (zone, nowhere) = (self.of_card(left, CardWord::Zone), self.code.label());
                    self.leave_if_missing(zone, nowhere);
                    self.code.branch(Test::Equal, left, right, yes, no);
                    self.code.start(nowhere);
                }
                self.code.call(Helper::Same, &[left, right], span)
            }
            Relation::Equal if !self.layout.has_copies || !both_may_be(Kinds::CARD | Kinds::LIST) => {
                return self.equal_words(left, right, yes, no);
            }
            Relation::Equal if sides.iter().all(|side| side.kinds() == Kinds::CARD) => {
                let [left, right] = [left, right].map(|card| self.of_card(card, CardWord::Definition));
                return self.equal_words(left, right, yes, no);
            }
            Relation::Equal => self.code.call(Helper::Equal, &[left, right], span),
        };
        self.branch_on(holds, yes, no);
    }

    /// Some of a pile's cards cannot come to more than it holds, which is quicker to ask.
    fn leave_if_too_few(&mut self, relation: Relation, [count, wanted]: [&Term; 2], no: Label) {
        let pile = match &count.operand_of(Function::Count).unwrap_or(count).expression {
            Expression::Run { piles, .. } if count.kinds() == Kinds::NUMBER => piles,
            Expression::Query { query: Query::Tally | Query::Each, binder, .. } if count.kinds() == Kinds::NUMBER => {
                &binder.list
            }
            _ => return,
        };
        let is_a_least = matches!(
            relation,
            Relation::Equal | Relation::Ordered(Comparison::Greater | Comparison::GreaterOrEqual, None)
        );
        if let Some(least) = wanted.constant().filter(|least| least.is_integer() && is_a_least)
            && self.optimises
            && pile.kinds() == Kinds::ZONE
            && self.is_safe(count)
        {
            let (zone, enough) = (self.value(pile), self.code.label());
            let held = self.of_zone(zone, ZoneWord::Count);
            self.code.branch(Test::Less, held, least.into(), no, enough);
            self.code.start(enough);
        }
    }

    /// Missing equals nothing.
    fn equal_words(&mut self, left: Operand, right: Operand, yes: Label, no: Label) {
        let (left, right) = if left.constant().is_some() { (right, left) } else { (left, right) };
        self.code.leave_unless(Test::Equal, left, right, no);
        self.code.branch(Test::Equal, right, MISSING, no, yes);
    }

    fn emptiness(&mut self, list: &Term, yes: Label, no: Label) {
        if list.kinds() == Kinds::ZONE {
            let zone = self.value(list);
            let count = self.of_zone(zone, ZoneWord::Count);
            self.code.branch(Test::Equal, count, Operand::number(0), yes, no);
        } else if let Some(set) = self.set(list) {
            let mask = self.mask(list, set.universe);
            self.code.branch(Test::Equal, mask, NONE, yes, no);
        } else {
            self.each(list, Visit::AnyOrder, &mut |lowerer, _| lowerer.code.jump(no));
            self.code.jump(yes);
        }
    }

    fn membership(&mut self, list: &Term, item: &Term, span: Span, yes: Label, no: Label) {
        if list.kinds() == Kinds::ZONE && !self.layout.has_copies {
            let (zone, card) = (self.shown(list), self.shown(item));
            self.glimpse_with(Helper::GlimpsePile, &[zone]);
            let owner = self.of_card(card, CardWord::Zone);
            return self.equal_words(owner, zone, yes, no);
        } else if self.set(list).is_none() {
            let arguments = [self.value(list), self.shown(item)];
            self.glimpse_with(Helper::GlimpsePile, &arguments[..1]);
            let holds = self.code.call(Helper::Contains, &arguments, span);
            return self.branch_on(holds, yes, no);
        }
        let (sought, other, value) = (self.fresh_local(), self.fresh_local(), self.value(item));
        self.bind(sought, value);
        let [left, right] =
            [(other, list.of.member()), (sought, item.of)].map(|(local, of)| Term::local(local, of, span));
        self.search(
            &Binder { item: other, list: list.clone(), condition: Term::relation(Relation::Equal, left, right, span) },
            true,
            yes,
            no,
        );
    }
}

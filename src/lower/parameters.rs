//! Lowers the loops over an option's parameters, which end in its offers.

use super::{
    builder::{MISSING, NONE},
    lists::Visit,
    lowerer::{Lowerer, Purpose},
};
use crate::{
    check::{Binder, Expression, Kinds, Library, Term},
    ir::{Bitwise, Instruction, Operand, Test},
    model::{Value, descend},
};

impl Lowerer<'_> {
    /// Loops over an option's parameters. `words` has the player and the arguments so far. A last parameter that is a
    /// set is offered all at once.
    pub fn parameters(&mut self, option: usize, parameters: &[Binder], words: &mut Vec<Operand>) {
        let offer = |lowerer: &mut Self, words: &[Operand], first: Operand, mask: Operand| {
            lowerer.code.emit(Instruction::Offer { option, words: words.to_vec(), first, mask });
        };
        let one = Operand::number(1);
        let Some((binder, later)) = parameters.split_first() else { return offer(self, words, MISSING, one) };
        // Where a move can fail, or be looked through, a higher twin may be the only one that gets through.
        let facts = &self.module.options[option];
        let skips_twins = facts.always_gets_through && !facts.looks_ahead && self.may_skip_twins(parameters);
        self.module.options[option].may_repeat |= !skips_twins && self.may_be_spelled_alike(&binder.list);
        let visit = self.visit(&binder.list);
        if let Some((mask, set)) = (later.is_empty() && !skips_twins).then(|| self.sifted(binder)).flatten() {
            let (first, after) = (set.universe.first, self.code.label());
            if !set.in_order && visit == Visit::InOrder {
                // One move has no order.
                let (whole, lowered) = (self.code.label(), self.code.bitwise(Bitwise::Add, mask, Value(-1).into()));
                self.code.leave_unless(Test::Meets, mask, lowered, whole);
                self.each_among(&binder.list, mask, first, &mut |lowerer, item| offer(lowerer, words, item, one));
                self.code.jump(after);
                self.code.start(whole);
            }
            offer(self, words, first.into(), mask);
            return self.code.place(after);
        }
        let met = skips_twins.then(|| self.code.variable(NONE));
        // `mask` is one if the item meets its condition.
        let go_on = |lowerer: &mut Self, item: Operand, mask: Operand, words: &mut Vec<Operand>| {
            let mask = met.map_or(mask, |met| lowerer.unless_a_twin(item, mask, met, binder.list.span));
            if later.is_empty() {
                return offer(lowerer, words, item, mask);
            }
            let next = lowerer.code.label();
            lowerer.code.leave_if_equal(mask, NONE, next);
            words.push(item);
            descend(|| lowerer.parameters(option, later, words));
            words.pop();
            lowerer.code.place(next);
        };
        if later.is_empty() && self.set(&binder.list).is_none() && self.is_selectable(&binder.condition) {
            return self.each(&binder.list, visit, &mut |lowerer, item| {
                lowerer.bind(binder.item, item);
                let mask = lowerer.select(&binder.condition, one, NONE);
                go_on(lowerer, item, mask, words);
            });
        }
        if !self.observes() {
            let thinned = later.first().and_then(|next| self.thinned_by(binder, next));
            let binder = thinned.as_ref().unwrap_or(binder);
            return self.each_where(binder, visit, &mut |lowerer, item| go_on(lowerer, item, one, words));
        }
        self.reject(option, &words[1..], false, binder.list.span);
        self.each(&binder.list, visit, &mut |lowerer, item| {
            let next = lowerer.code.label();
            lowerer.bind(binder.item, item);
            lowerer.option_guard(&binder.condition, option, &[&words[1..], &[item]].concat(), next);
            go_on(lowerer, item, one, words);
            lowerer.code.place(next);
        });
    }

    /// Of moves that repeat one another the first is kept, so then even a search must list them in order.
    pub fn visit(&self, list: &Term) -> Visit {
        if self.purpose == Purpose::Search && !self.may_be_spelled_alike(list) {
            Visit::AnyOrder
        } else {
            Visit::InOrder
        }
    }

    pub fn may_be_spelled_alike(&self, list: &Term) -> bool {
        let has_no_twins = match &list.expression {
            // A constant list holds only the first card of each definition, and copies in different piles differ.
            Expression::Constant(_) | Expression::Tops { .. } => list.kinds() == Kinds::LIST,
            Expression::Library { function: Library::Choices, parts } => {
                let has_each_size_once = parts[1].kinds() != Kinds::LIST || self.is_distinct(&parts[1]);
                return !(self.is_distinct(&parts[0]) && has_each_size_once);
            }
            _ => false,
        };
        let may_hold_copies = self.layout.has_copies && !has_no_twins;
        !self.is_distinct(list) || (may_hold_copies && list.of.member().own.kinds.meets(Kinds::CARD | Kinds::LIST))
    }
}

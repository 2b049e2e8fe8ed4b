//! Lowers queries: the items of a list that meet a condition, and what is made of them.

use super::{
    builder::{MISSING, NONE},
    lists::Visit,
    loops::Body,
    lowerer::Lowerer,
};
use crate::{
    check::{Arithmetic, Binder, Comparison, Expression, Term},
    ir::{Bitwise, Helper, Instruction, Label, Operand, Test},
    model::{Span, Value},
    state::ZoneWord,
};

impl<'a> Lowerer<'a> {
    pub fn within_query<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.queries += 1;
        let result = lower(self);
        self.queries -= 1;
        result
    }

    /// Goes through the items that meet a binder's condition, each as its local.
    pub fn each_where(&mut self, binder: &Binder, visit: Visit, body: Body<'_, 'a>) {
        let is_unconditional = binder.condition.constant() == Some(Value::TRUE);
        if let Some((mask, set)) = (!is_unconditional).then(|| self.sifted(binder)).flatten() {
            let mut bound = |lowerer: &mut Self, item: Operand| {
                lowerer.bind(binder.item, item);
                body(lowerer, item);
            };
            if set.in_order || visit == Visit::AnyOrder {
                return self.each_bit(mask, set.universe.first, self.extent(&binder.list), &mut bound);
            }
            return self.each_among(&binder.list, mask, set.universe.first, &mut bound);
        }
        // Which error comes first depends on the order.
        let visit = if self.is_safe_condition(&binder.condition) { visit } else { Visit::InOrder };
        self.each(&binder.list, visit, &mut |lowerer, item| {
            let next = lowerer.code.label();
            lowerer.bind(binder.item, item);
            lowerer.within_query(|lowerer| lowerer.guard(&binder.condition, next));
            body(lowerer, item);
            lowerer.code.place(next);
        });
    }

    /// Goes through those of a list's items that are in a mask, in the list's order.
    pub fn each_among(&mut self, list: &Term, mask: Operand, first: Value, body: Body<'_, 'a>) {
        let after = self.code.label();
        self.code.leave_if_equal(mask, NONE, after);
        let mut if_among = |lowerer: &mut Self, item: Operand| {
            let next = lowerer.code.label();
            lowerer.leave_unless_among(item, mask, first, next);
            body(lowerer, item);
            lowerer.code.place(next);
        };
        match &list.expression {
            Expression::Cards { piles } if piles.len() == 1 => self.each_pile(piles, &mut |lowerer, zone, pile| {
                let (cards, next) = (lowerer.of_zone(zone, ZoneWord::Mask), lowerer.code.label());
                lowerer.code.leave_unless(Test::Meets, cards, mask, next);
                lowerer.each_card(zone, pile, &mut if_among);
                lowerer.code.place(next);
            }),
            _ => self.each(list, Visit::InOrder, &mut if_among),
        }
        self.code.place(after);
    }

    /// Goes to `found` if the condition comes out as `wanted` for some item, and otherwise to `none`.
    pub fn search(&mut self, binder: &Binder, wanted: bool, found: Label, none: Label) {
        let sought = if wanted {
            binder.clone()
        } else {
            Binder { condition: binder.condition.clone().negated(), ..binder.clone() }
        };
        if let Some((mask, _)) = self.sifted(&sought) {
            return self.code.branch(Test::Equal, mask, NONE, none, found);
        }
        let visit = if self.is_safe_condition(&binder.condition) { Visit::AnyOrder } else { Visit::InOrder };
        self.each(&binder.list, visit, &mut |lowerer, item| {
            let next = lowerer.code.label();
            let (yes, no) = if wanted { (found, next) } else { (next, found) };
            lowerer.bind(binder.item, item);
            lowerer.within_query(|lowerer| lowerer.reported(&binder.condition, yes, no));
            lowerer.code.start(next);
        });
        self.code.jump(none);
    }

    pub fn tally(&mut self, binder: &Binder) -> Operand {
        if let Some((mask, _)) = self.sifted(binder) {
            return self.code.compute(|to| Instruction::Ones { to, mask });
        }
        let count = self.code.variable(Operand::number(0));
        self.each_where(binder, Visit::AnyOrder, &mut |lowerer, _| {
            lowerer.code.update(count, Bitwise::Add, Operand::number(1))
        });
        count.into()
    }

    pub fn first(&mut self, binder: &Binder) -> Operand {
        let (first, found) = (self.code.variable(MISSING), self.code.label());
        self.each_where(binder, Visit::InOrder, &mut |lowerer, item| {
            lowerer.code.copy(first, item);
            lowerer.code.jump(found);
        });
        self.code.place(found);
        first.into()
    }

    /// Goes through the values that a query's items have, passing over those that are missing.
    fn each_value(
        &mut self,
        binder: &Binder,
        value: &Term,
        visit: Visit,
        body: &mut dyn FnMut(&mut Self, Operand, Operand, Label),
    ) {
        self.each_where(binder, visit, &mut |lowerer, item| {
            let (value, next) = (lowerer.within_query(|lowerer| lowerer.value(value)), lowerer.code.label());
            lowerer.leave_if_missing(value, next);
            body(lowerer, item, value, next);
            lowerer.code.place(next);
        });
    }

    pub fn sum(&mut self, binder: &Binder, value: &Term, whole: &Term) -> Operand {
        // Decimals are rounded as they are added.
        let visit = if self.is_safe(whole) { Visit::AnyOrder } else { Visit::InOrder };
        let total = self.code.variable(Operand::number(0));
        self.each_value(binder, value, visit, &mut |lowerer, _, value, _| {
            let sum = lowerer.calculate(Arithmetic::Add, total.into(), value, whole.span);
            lowerer.code.copy(total, sum);
        });
        total.into()
    }

    /// The first item with the least value, or the greatest.
    pub fn best(&mut self, least: bool, binder: &Binder, value: &Term, span: Span) -> Operand {
        let (best, record) = (self.code.variable(MISSING), self.code.variable(MISSING));
        let beats = Test::Compare(if least { Comparison::Less } else { Comparison::Greater }, span);
        self.each_value(binder, value, Visit::InOrder, &mut |lowerer, item, value, next| {
            let better = lowerer.code.label();
            lowerer.leave_if_missing(record.into(), better);
            lowerer.code.branch(beats, value, record.into(), better, next);
            lowerer.code.start(better);
            lowerer.code.copy(best, item);
            lowerer.code.copy(record, value);
        });
        best.into()
    }

    pub fn sorted(&mut self, binder: &Binder, key: &Term, span: Span) -> Operand {
        let height = self.pushed(&binder.list, |lowerer, push| {
            lowerer.each_where(binder, Visit::InOrder, &mut |lowerer, item| {
                let key = lowerer.within_query(|lowerer| lowerer.value(key));
                [item, key].into_iter().for_each(|word| push(lowerer, word));
            })
        });
        self.code.call(Helper::Sort, &[height], span)
    }
}

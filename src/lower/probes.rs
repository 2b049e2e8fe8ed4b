//! The probes that an observed program has around its terms, for explanations and coverage.

use super::lowerer::{Lowerer, Purpose};
use crate::{
    check::{Binder, Expression, Kinds, Term, Type},
    ir::{Helper, Label, Operand},
    model::{Span, Value},
};

impl Lowerer<'_> {
    pub fn observes(&self) -> bool {
        self.purpose == Purpose::Observe
    }

    /// Notes the cards that a value shows, so that an explanation can be kept from whoever may not see them.
    pub fn glimpse(&mut self, value: Operand, of: Type) {
        if (of.own.kinds | of.items.kinds).meets(Kinds::CARD) {
            self.glimpse_with(Helper::Glimpse, &[value]);
        }
    }

    /// A value that an explanation shows.
    pub fn shown(&mut self, term: &Term) -> Operand {
        let value = self.value(term);
        let is_written = term.span != Span::default();
        if self.observes() && self.queries == 0 && is_written && term.any_copy().constant().is_none() {
            self.code.call(Helper::Operand, &[value], term.span);
        }
        value
    }

    /// Lowers a test with a probe on each of its ways out, which is told whether it held.
    fn probed(
        &mut self,
        yes: Label,
        no: Label,
        test: impl FnOnce(&mut Self, Label, Label),
        mut probe: impl FnMut(&mut Self, bool),
    ) {
        let (held, failed) = (self.code.label(), self.code.label());
        test(self, held, failed);
        for (label, holds, onward) in [(held, true, yes), (failed, false, no)] {
            self.code.start(label);
            probe(self, holds);
            self.code.jump(onward);
        }
    }

    /// The last part of a condition to be computed is the one that settled it.
    pub fn blamed(&mut self, condition: &Term, yes: Label, no: Label, test: impl FnOnce(&mut Self, Label, Label)) {
        let passes_blame = matches!(condition.expression, Expression::All { .. } | Expression::Conditional { .. });
        if !self.observes() || condition.span == Span::default() || (passes_blame && !condition.parts().is_empty()) {
            return test(self, yes, no);
        }
        self.probed(yes, no, test, |lowerer, _| _ = lowerer.code.call(Helper::Blame, &[], condition.span));
    }

    /// Whether a whole condition has its outcomes counted. One that is not written anywhere does not.
    pub fn is_reported(&self, condition: &Term) -> bool {
        let is_left_out = condition.constant() == Some(Value::TRUE) && condition.of.own.low == Value::TRUE;
        self.observes() && !is_left_out && condition.span != Span::default()
    }

    /// Whether every item of a list meets a binder's condition, and nobody need be told so.
    pub fn is_unconditional(&self, binder: &Binder) -> bool {
        binder.condition.constant() == Some(Value::TRUE) && !self.is_reported(&binder.condition)
    }

    /// A whole condition, as a plan or a query holds it. Outside a query it is explained too.
    pub fn reported(&mut self, condition: &Term, yes: Label, no: Label) {
        if !self.is_reported(condition) {
            return if condition.constant() == Some(Value::TRUE) {
                self.code.jump(yes)
            } else {
                self.branch(condition, yes, no)
            };
        }
        let is_explained = self.queries == 0;
        self.conditions.push(condition.span);
        if is_explained {
            self.code.call(Helper::BeginNote, &[], condition.span);
        }
        self.probed(
            yes,
            no,
            |lowerer, yes, no| lowerer.branch(condition, yes, no),
            |lowerer, holds| {
                let arguments = [holds, is_explained].map(|flag| Value::boolean(flag).into());
                lowerer.code.call(Helper::EndNote, &arguments, condition.span);
            },
        );
    }

    /// Goes on if a whole condition holds, and otherwise to a block.
    pub fn guard(&mut self, condition: &Term, otherwise: Label) {
        let next = self.code.label();
        self.reported(condition, next, otherwise);
        self.code.start(next);
    }

    /// The same for an option's guard, which says what it turned away.
    pub fn option_guard(&mut self, condition: &Term, option: usize, arguments: &[Operand], otherwise: Label) {
        if !self.is_reported(condition) {
            return self.guard(condition, otherwise);
        }
        let (next, secrecy) = (self.code.label(), self.secrecy());
        self.probed(
            next,
            otherwise,
            |lowerer, yes, no| lowerer.reported(condition, yes, no),
            |lowerer, holds| {
                match holds {
                    true => _ = lowerer.code.call(Helper::Accept, &[], condition.span),
                    false => lowerer.reject(option, arguments, true, condition.span),
                }
                lowerer.restore_secrecy(secrecy);
            },
        );
        self.code.start(next);
    }

    /// Notes that an option may go no further than these arguments, because of what is written at a span.
    pub fn reject(&mut self, option: usize, arguments: &[Operand], is_noted: bool, span: Span) {
        for &argument in arguments {
            self.code.call(Helper::Push, &[argument], span);
        }
        self.code.call(
            Helper::Reject,
            &[Operand::number(option), Operand::number(arguments.len()), Value::boolean(is_noted).into()],
            span,
        );
    }
}

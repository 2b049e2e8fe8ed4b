//! Leaving out a copy of a card as it is listed, where a lower copy is sure to give the same moves.

use super::{
    builder::NONE,
    fold::{reads_beyond, takes_any_copy},
    lowerer::{Fact, Lowerer},
};
use crate::{
    check::{Binder, Expression, Function, Kinds, Local, Term, Variable},
    ir::{Bitwise, Helper, Instruction, Operand, Register, Test},
    model::{Span, Value},
    state::CardWord,
};

/// Whether a term could tell apart two copies of a card that lie in one pile with equal counters.
fn tells_twins_apart(term: &Term, card: Local) -> bool {
    let reads_its_lot = |expression: &Expression| {
        matches!(expression, Expression::Counter { .. } | Expression::Unary { function: Function::Owner, .. })
    };
    reads_beyond(term, card, &|expression| takes_any_copy(expression) || reads_its_lot(expression))
}

impl Lowerer<'_> {
    /// Whether the first of some parameters goes through whole piles, and no guard minds which copy it has.
    pub fn may_skip_twins(&self, parameters: &[Binder]) -> bool {
        let Some(Binder { item, list, .. }) = parameters.first() else { return false };
        let is_whole_piles = list.kinds() == Kinds::ZONE || matches!(list.expression, Expression::Cards { .. });
        let mut guards = parameters.iter().flat_map(|binder| [&binder.list, &binder.condition]);
        self.optimises
            && self.layout.has_copies
            && !self.rules.variables.values().any(Variable::points_at_cards)
            && is_whole_piles
            && self.is_distinct(list)
            && !guards.any(|guard| tells_twins_apart(guard, *item))
    }

    /// Gives `mask`, or no bits if a card has a twin below it. `met` has a bit for each definition that has been offered,
    /// so that most cards are cleared without a look.
    pub fn unless_a_twin(&mut self, card: Operand, mask: Operand, met: Register, span: Span) -> Operand {
        let definition = self.of_card(card, CardWord::Definition);
        let bit = self.fact(Fact::Bit, definition);
        let bit =
            self.code.compute(|to| Instruction::Select { to, left: mask, right: NONE, equal: NONE, unequal: bit });
        let (result, after) = (self.code.variable(mask), self.code.label());
        let before = self.now(met);
        self.code.update(met, Bitwise::Or, bit);
        self.code.leave_unless(Test::Meets, before, bit, after);
        let (left, right) = (self.code.call(Helper::HasTwinBelow, &[card], span), Value::TRUE.into());
        self.code.emit(Instruction::Select { to: result, left, right, equal: NONE, unequal: mask });
        self.code.place(after);
        result.into()
    }
}

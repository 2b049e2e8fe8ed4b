//! Leaving out a copy of a card as it is listed, where a lower copy is sure to give the same moves.

use super::{builder::NONE, lowerer::Lowerer};
use crate::{
    check::{Binder, Expression, Function, Kinds, Local, Relation, Term},
    ir::{Bitwise, Helper, Instruction, Operand, Register, Test},
    model::{Span, Value},
    state::CardWord,
};

/// Each such parameter has a table with an entry for every definition.
const MOST_DEFINITIONS: usize = 4_096;

/// Whether a term could tell apart two copies of a card that lie in one pile with equal counters.
fn tells_twins_apart(term: &Term, card: Local) -> bool {
    let takes_either = matches!(
        term.expression,
        Expression::Field { .. }
            | Expression::Counter { .. }
            | Expression::Unary { function: Function::Label | Function::Plan | Function::Owner, .. }
            | Expression::Relation { relation: Relation::Equal, .. }
    );
    term.is(card)
        || term.parts().into_iter().any(|part| !(takes_either && part.is(card)) && tells_twins_apart(part, card))
}

impl Lowerer<'_> {
    /// Whether the first of some parameters goes through whole piles, and no guard minds which copy it has.
    pub fn may_skip_twins(&self, parameters: &[Binder]) -> bool {
        let Some(Binder { item, list, .. }) = parameters.first() else { return false };
        let is_whole_piles = list.kinds() == Kinds::ZONE || matches!(list.expression, Expression::Cards { .. });
        let mut guards = parameters.iter().flat_map(|binder| [&binder.list, &binder.condition]);
        self.optimises
            && self.layout.has_copies
            && self.plan_of.len() <= MOST_DEFINITIONS
            && is_whole_piles
            && self.is_distinct(list)
            && !guards.any(|guard| tells_twins_apart(guard, *item))
    }

    /// Gives `mask`, or no bits if a card has a twin below it. `met` has a bit for each definition that has been offered,
    /// so that most cards are cleared without a look.
    pub fn unless_a_twin(&mut self, card: Operand, mask: Operand, met: Register, span: Span) -> Operand {
        let definition = self.of_card(card, CardWord::Definition);
        let bit =
            self.item_of((0..self.plan_of.len()).map(|number| Value::mask(1 << (number % 64))).collect(), definition);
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

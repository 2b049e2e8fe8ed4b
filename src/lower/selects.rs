//! Short conditions with no branch. How cards lie is random, so the processor would guess a branch wrong half the time.

use super::{builder::MISSING, lowerer::Lowerer};
use crate::{
    check::{Arithmetic, Comparison, Expression, Function, Kinds, Relation, Term},
    ir::{Instruction, Operand, Test},
    model::{Tag, Value},
    state::{CardWord, ZoneWord},
};

/// A condition with more terms than this gains more by stopping early.
const MOST_TERMS: usize = 24;

impl Lowerer<'_> {
    /// One of two words, by a condition. If that is short and cannot fault, all of it is computed.
    pub fn select(&mut self, condition: &Term, yes: Operand, no: Operand) -> Operand {
        if self.is_selectable(condition) {
            self.selected(condition, yes, no)
        } else {
            self.branched(condition, yes, no)
        }
    }

    pub fn is_selectable(&mut self, condition: &Term) -> bool {
        let mut terms = 0..;
        let is_short = !condition.any(&mut |_| terms.next() >= Some(MOST_TERMS)) && self.turns(condition) == 0;
        self.optimises && is_short && self.is_safe_condition(condition)
    }

    /// Whether the sides are whole is easily guessed, and then the lesser of them tells their order.
    fn compared(
        &mut self,
        condition: &Term,
        comparison: Comparison,
        sides: [&Term; 2],
        [yes, no]: [Operand; 2],
    ) -> Operand {
        let ([left, right], least_whole) = (sides.map(|side| self.value(side)), Value::tagged(Tag::Integer, 0).into());
        let (side, equal, unequal) = match comparison {
            Comparison::LessOrEqual => (left, yes, no),
            Comparison::GreaterOrEqual => (right, yes, no),
            Comparison::Less => (right, no, yes),
            Comparison::Greater => (left, no, yes),
        };
        let are_whole = |lowerer: &mut Self, whole, other| {
            lowerer.code.leave_unless(Test::Less, least_whole, left, other);
            lowerer.code.branch(Test::Less, least_whole, right, whole, other);
        };
        self.either(are_whole, |lowerer, are_whole| {
            if !are_whole {
                return lowerer.branched(condition, yes, no);
            }
            let (operation, span) = (Arithmetic::Least, condition.span);
            let lesser = lowerer.code.compute(|to| Instruction::Calculate { to, operation, left, right, span });
            lowerer.code.compute(|to| Instruction::Select { to, left: lesser, right: side, equal, unequal })
        })
    }

    fn branched(&mut self, condition: &Term, yes: Operand, no: Operand) -> Operand {
        self.either(|lowerer, yes, no| lowerer.branch(condition, yes, no), |_, holds| if holds { yes } else { no })
    }

    fn selected(&mut self, condition: &Term, yes: Operand, no: Operand) -> Operand {
        let (left, right) = match &condition.expression {
            _ if self.steady_in(condition, None).is_some() => (self.value(condition), Value::TRUE.into()),
            _ if let Some(holds) = self.tabulated(condition) => (holds, Value::TRUE.into()),
            Expression::Local(_) | Expression::Variable(_) | Expression::Counter { .. } => {
                (self.value(condition), Value::TRUE.into())
            }
            Expression::Relation { relation: Relation::Ordered(comparison, None), left, right } => {
                return self.compared(condition, *comparison, [left, right], [yes, no]);
            }
            Expression::All { parts } => return parts.iter().fold(yes, |yes, part| self.selected(part, yes, no)),
            Expression::Any { parts } => return parts.iter().fold(no, |no, part| self.selected(part, yes, no)),
            Expression::Unary { function: Function::Not, operand } => return self.selected(operand, no, yes),
            Expression::Unary { function: Function::Exists, operand } => {
                let left = self.value(operand);
                return self.code.compute(|to| Instruction::Select {
                    to,
                    left,
                    right: MISSING,
                    equal: no,
                    unequal: yes,
                });
            }
            Expression::Unary { function: Function::FaceUp, operand } => {
                let card = self.value(operand);
                (self.of_card(card, CardWord::FaceUp), Value::TRUE.into())
            }
            Expression::Unary { function: Function::Empty, operand } if operand.kinds() == Kinds::ZONE => {
                let zone = self.value(operand);
                (self.of_zone(zone, ZoneWord::Count), Operand::number(0))
            }
            _ => return self.branched(condition, yes, no),
        };
        self.code.compute(|to| Instruction::Select { to, left, right, equal: yes, unequal: no })
    }
}

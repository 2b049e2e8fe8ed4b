//! Short conditions with no branch. How cards lie is random, so the processor would guess a branch wrong half the time.

use super::{builder::MISSING, lowerer::Lowerer};
use crate::{
    check::{Expression, Function, Kinds, Term},
    ir::{Instruction, Operand},
    model::Value,
    state::{CardWord, ZoneWord},
};

/// A condition with more terms than this gains more by stopping early.
const MOST_TERMS: usize = 24;

impl Lowerer<'_> {
    /// One of two words, by a condition. If that is short and cannot fault, all of it is computed.
    pub fn select(&mut self, condition: &Term, yes: Operand, no: Operand) -> Operand {
        let mut terms = 0..;
        let is_short = !condition.any(&mut |_| terms.next() >= Some(MOST_TERMS)) && self.turns(condition) == 0;
        if self.optimises && is_short && self.is_safe_condition(condition) {
            return self.selected(condition, yes, no);
        }
        self.branched(condition, yes, no)
    }

    fn branched(&mut self, condition: &Term, yes: Operand, no: Operand) -> Operand {
        self.either(|lowerer, yes, no| lowerer.branch(condition, yes, no), |_, holds| if holds { yes } else { no })
    }

    fn selected(&mut self, condition: &Term, yes: Operand, no: Operand) -> Operand {
        let (left, right) = match &condition.expression {
            _ if self.steady_in(condition, None).is_some() => (self.value(condition), Value::TRUE.into()),
            _ if let Some(holds) = self.tabulated(condition) => (holds, Value::TRUE.into()),
            Expression::Local(_) | Expression::Variable(_) => (self.value(condition), Value::TRUE.into()),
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

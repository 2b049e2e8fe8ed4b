//! The probes that an observed program has around its terms, for explanations and coverage.

use super::{Code, Compiler, Mode, Operand, conditions::Test};
use crate::{
    check::{Kinds, Operator, Term},
    machine::{Machine, Note},
    model::{Tag, Value},
};

/// Notes and operands past these many in one step are dropped.
const MOST_NOTES: usize = 200;
const MOST_OPERANDS: usize = 12;

fn glimpse(machine: &mut Machine, value: Value) {
    let card = value.index_as(Tag::Card);
    if let Some(&zone) = machine.board.places.get(card) {
        let seen = (zone, machine.board.is_face_down(card as u32));
        machine.with_log(|log| log.glimpsed.extend((!log.glimpsed.contains(&seen)).then_some(seen)));
    }
}

pub fn glimpsed_items(push: Code<()>) -> Code<()> {
    Box::new(move |machine| {
        let start = machine.stack.len();
        push(machine);
        (start..machine.stack.len()).for_each(|position| glimpse(machine, machine.stack[position]));
    })
}

impl Compiler<'_> {
    /// Notes the cards that a value shows, so that an explanation can be kept from whoever may not see them.
    pub(super) fn glimpsed(&self, term: &Term, operand: Operand) -> Operand {
        if !term.kinds().meets(Kinds::CARD) {
            return operand;
        }
        Operand::code(move |machine| {
            let value = operand.get(machine);
            glimpse(machine, value);
            value
        })
    }

    /// An operand whose value an explanation shows.
    pub(super) fn shown(&mut self, term: &Term) -> Operand {
        let (operand, span) = (self.value(term), term.span);
        if self.mode != Mode::Observed || self.queries > 0 || term.constant().is_some() {
            return operand;
        }
        Operand::code(move |machine| {
            let value = operand.get(machine);
            machine.with_log(|log| {
                log.operands.extend(
                    (log.operands.len() < MOST_OPERANDS && !log.operands.contains(&(span, value)))
                        .then_some((span, value)),
                )
            });
            value
        })
    }

    /// The last part of a condition to be computed is the one that settled it.
    pub(super) fn blamed(&self, term: &Term, test: Test) -> Test {
        let span = term.span;
        if matches!(term.operator, Operator::All | Operator::Conditional) && !term.operands.is_empty() {
            return test;
        }
        Test::code(move |machine| {
            let holds = test.holds(machine);
            machine.with_log(|log| log.blame = span);
            holds
        })
    }

    /// A whole condition. Its outcomes are counted and, outside a query, explained.
    pub(super) fn reported(&mut self, term: &Term) -> Test {
        if self.mode != Mode::Observed
            || term.operator == Operator::Constant(Value::TRUE) && term.of.own.low == Value::TRUE
        {
            return if self.mode == Mode::Observed { Test::Always(true) } else { self.test(term) };
        }
        let (test, span, explained) = (self.test(term), term.span, self.queries == 0);
        self.conditions.push(span);
        Test::code(move |machine| {
            if explained {
                machine.with_log(|log| (log.operands, log.glimpsed) = (Vec::new(), Vec::new()));
            }
            let holds = test.holds(machine);
            machine.with_log(|log| {
                log.outcomes.insert((span, holds));
                if explained {
                    let (operands, glimpsed) = (std::mem::take(&mut log.operands), std::mem::take(&mut log.glimpsed));
                    log.notes.truncate(MOST_NOTES);
                    log.notes.push(Note { span, holds, operands, blame: log.blame, glimpsed });
                }
            });
            holds
        })
    }
}

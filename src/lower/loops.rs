//! Loops: their shape, the fuel that they spend, and what is computed before them.

use super::{
    expand::free_locals,
    lowerer::{Hoisted, Lowerer, OpenLoop},
};
use crate::{
    check::{Expression, Local, Term},
    ir::{Bitwise, Exit, Instruction, Label, Operand, Register, Test},
    model::{Map, Span, Value},
};

/// Loops that are sure to take no more turns than this between them are paid for at once, rather than turn by turn.
const MOST_UNMETERED: usize = 4_096;
/// How many such turns count as one operation. Few loops take as many as they might, and none may be overcharged.
const TURNS_AN_OPERATION: usize = 128;
/// The most turns that a term may take if it is to be computed where its plan might not, and the turns that a list of
/// unknown length counts as.
pub const MOST_SPECULATED: usize = 20_000;
const UNKNOWN_LENGTH: usize = 1_000;

/// Writes what is done with each item. It goes on to the next by running off its end.
pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowerer<'a>, Operand);

/// What is known of a loop before it is written.
#[derive(Clone, Copy)]
pub struct Extent {
    pub most_turns: Option<usize>,
    /// Whether its body may change the table, so that nothing can be computed before it.
    pub acts: bool,
    pub span: Span,
}

impl<'a> Lowerer<'a> {
    /// Writes a loop. `turn` writes one turn of it, given where to go when there are no more.
    pub fn looped(&mut self, extent: Extent, turn: impl FnOnce(&mut Self, Label)) {
        let (head, done, approach) = (self.code.label(), self.code.label(), self.code.current());
        let outer = std::mem::take(&mut self.unmetered);
        if !extent.acts {
            self.loops.push(OpenLoop { approach, known: Map::default() });
        }
        self.code.start(head);
        turn(self, done);
        let all = extent
            .most_turns
            .and_then(|turns| turns.checked_mul(1 + self.unmetered))
            .filter(|&all| all <= MOST_UNMETERED);
        if all.is_none() {
            self.spend(1, extent.span);
        }
        let (paid, owed) = all.map_or((0, 0), |all| if all < TURNS_AN_OPERATION { (0, all) } else { (all, 0) });
        self.unmetered = outer + owed;
        self.code.jump(head);
        let approach = if extent.acts { approach } else { self.loops.pop().map_or(approach, |open| open.approach) };
        self.code.start(approach);
        if paid > 0 {
            self.code.emit(Instruction::Spend { amount: paid / TURNS_AN_OPERATION, span: extent.span });
        }
        self.code.jump(head);
        self.code.start(done);
    }

    /// Takes fuel for some operations, and for the loops before them that took none.
    pub fn spend(&mut self, operations: usize, span: Span) {
        self.code.emit(Instruction::Spend { amount: operations + self.unmetered / TURNS_AN_OPERATION, span });
    }

    /// Goes through a mask's members, as the values that much above `first`.
    pub fn each_bit(&mut self, mask: Operand, first: Value, extent: Extent, body: Body<'_, 'a>) {
        let (mask, item) = (self.code.variable(mask), self.code.register());
        self.looped(extent, |lowerer, done| {
            let next = lowerer.code.label();
            lowerer.code.end(Exit::Next { mask, item, first, body: next, done });
            lowerer.code.start(next);
            body(lowerer, item.into());
        });
    }

    /// Goes through the words from `start` up to `end`.
    pub fn each_word(&mut self, start: Operand, end: Operand, extent: Extent, body: Body<'_, 'a>) {
        let counter = self.code.variable(start);
        self.looped(extent, |lowerer, done| {
            lowerer.code.leave_unless(Test::Less, counter.into(), end, done);
            let item = lowerer.now(counter);
            lowerer.code.update(counter, Bitwise::Add, Operand::number(1));
            body(lowerer, item);
        });
    }

    /// What a register that changes holds now.
    pub fn now(&mut self, register: Register) -> Operand {
        self.code.variable(register.into()).into()
    }

    /// About the most turns that the loops of a term take.
    pub fn turns(&self, term: &Term) -> usize {
        let all =
            |parts: Vec<&Term>| parts.into_iter().fold(0, |sum: usize, part| sum.saturating_add(self.turns(part)));
        let (list, inside) = match &term.expression {
            Expression::Query { binder, value, .. } => (&binder.list, vec![&binder.condition, &**value]),
            Expression::Run { piles, condition, .. } => (&**piles, vec![&**condition]),
            Expression::Range { .. } => (term, Vec::new()),
            _ => return all(term.parts()),
        };
        let (length, before) =
            (self.longest(list).unwrap_or(UNKNOWN_LENGTH), if list == term { 0 } else { self.turns(list) });
        length.saturating_mul(all(inside).saturating_add(1)).saturating_add(before)
    }

    /// Which of the open loops is the outermost that a term is the same in every turn of, if any. `item` does not count.
    pub fn steady_in(&self, term: &Term, item: Option<Local>) -> Option<usize> {
        if !self.optimises || self.loops.is_empty() || self.turns(term) > MOST_SPECULATED {
            return None;
        }
        let depths =
            free_locals(term).into_iter().filter(|&local| Some(local) != item).map(|local| self.locals[&local].1);
        Some(depths.max().unwrap_or(0)).filter(|&depth| depth < self.loops.len())
    }

    /// Computes something that reads only the position, before all the open loops.
    pub fn before_loops(&mut self, key: Hoisted, compute: impl FnOnce(&mut Self) -> Operand) -> Operand {
        if self.loops.is_empty() { compute(self) } else { self.before_loop(0, key, compute) }
    }

    /// Computes something that cannot fault before one of the open loops, unless it has been already.
    pub fn before_loop(&mut self, depth: usize, key: Hoisted, compute: impl FnOnce(&mut Self) -> Operand) -> Operand {
        if let Some(&known) = self.loops[depth].known.get(&key) {
            return known;
        }
        let (mut inner, resume) = (self.loops.split_off(depth), self.code.current());
        self.code.start(inner[0].approach);
        let operand = compute(self);
        inner[0].approach = self.code.current();
        inner[0].known.insert(key, operand);
        self.loops.extend(inner);
        self.code.start(resume);
        operand
    }
}

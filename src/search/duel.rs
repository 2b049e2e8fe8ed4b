//! Alpha-beta search for forced wins, between two players who both see every card.

use std::time::Instant;

use super::{Searched, reach_decision, step_back};
use crate::{
    check::Slots,
    compile::{Moves, Program},
    machine::Machine,
    model::{Tag, Value},
};

pub struct Duel<'a> {
    pub program: &'a Program,
    pub machine: Machine,
    /// The seat that the values are for.
    pub seat: usize,
    pub deadline: Instant,
    /// Whether the last search stopped short of some game's end.
    pub cut_short: bool,
    pub lists: Vec<Moves>,
}

impl Duel<'_> {
    /// The value of a move, looking `depth` moves past it: 1 if it forces a win, -1 if the other can then
    /// force one, and otherwise 0. What lies past a shuffle, or past the deadline, is 0.
    pub fn value(&mut self, script: &[Value], depth: usize, mut alpha: i8, mut beta: i8) -> Searched<i8> {
        let (draws, mut moves) = (self.machine.slots[Slots::DRAWS], self.lists.pop().unwrap_or_default());
        self.program.play(&mut self.machine, script)?;
        let steps = 1 + reach_decision(self.program, &mut self.machine, &mut moves)?;
        let (machine, ours) = (&self.machine, self.machine.offers.decider.index_as(Tag::Zone) == self.seat);
        let value = if machine.slots[Slots::DRAWS] != draws {
            0
        } else if machine.is_over() {
            machine.winners.iter().map(|&winner| if winner as usize == self.seat { 1 } else { -1 }).sum()
        } else if depth == 0 || (depth > 1 && Instant::now() >= self.deadline) {
            self.cut_short = true;
            0
        } else {
            for reply in moves.iter() {
                let value = self.value(reply, depth - 1, alpha, beta)?;
                if ours {
                    alpha = alpha.max(value)
                } else {
                    beta = beta.min(value)
                }
                if alpha >= beta {
                    break;
                }
            }
            if ours { alpha } else { beta }
        };
        step_back(&mut self.machine, steps);
        moves.truncate(0);
        self.lists.push(moves);
        Ok(value)
    }
}

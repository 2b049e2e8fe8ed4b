//! Alpha-beta search for forced wins, between two players who both see every card.

use std::time::Instant;

use crate::{
    model::descend,
    run::{Faulted, Machine, Move, Moves, Program},
};

/// Moves that are played between looks at the clock.
const SLICE: u64 = 1_024;

pub struct Duel<'a> {
    pub program: &'a Program,
    pub machine: Machine,
    /// The seat that the values are for.
    pub seat: usize,
    pub deadline: Instant,
    /// Whether the last search stopped short of some game's end.
    pub cut_short: bool,
    pub is_late: bool,
    pub played: u64,
    pub lists: Vec<Moves>,
}

impl Duel<'_> {
    /// The value of a move, looking `depth` moves past it: 1 if it forces a win, -1 if the other can then
    /// force one, and otherwise 0. What lies past a shuffle, or past the deadline, is 0.
    pub fn value(&mut self, played: Move<'_>, depth: usize, mut alpha: i8, mut beta: i8) -> Faulted<i8> {
        self.played += 1;
        self.is_late |= self.played.is_multiple_of(SLICE) && Instant::now() >= self.deadline;
        if self.is_late {
            return Ok(0);
        }
        let (draws, mark) = (self.machine.state.chance_used(), self.machine.state.mark());
        self.program.play(&mut self.machine, played)?;
        let (state, ours) = (&self.machine.state, self.machine.decider() == Some(self.seat));
        let value = if state.chance_used() != draws {
            0
        } else if state.is_over() {
            state.winners().iter().map(|&winner| if winner as usize == self.seat { 1 } else { -1 }).sum()
        } else if depth == 0 {
            self.cut_short = true;
            0
        } else {
            let mut replies = self.lists.pop().unwrap_or_default();
            self.machine.list_moves(&mut replies);
            for reply in replies.iter() {
                let value = descend(|| self.value(reply, depth - 1, alpha, beta))?;
                (alpha, beta) = if ours { (alpha.max(value), beta) } else { (alpha, beta.min(value)) };
                if alpha >= beta {
                    break;
                }
            }
            replies.truncate(0);
            self.lists.push(replies);
            if ours { alpha } else { beta }
        };
        self.machine.state.rewind(&mark);
        Ok(value)
    }
}

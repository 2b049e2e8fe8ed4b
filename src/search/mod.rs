//! Exploring, simulating and solving any table. Nothing here knows a game.

mod best_first;
mod deals;
mod duel;
mod endings;
mod frontier;
mod hint;
mod keys;
mod monte_carlo;
mod paths;
mod polish;
mod pulse;
mod seen;
mod simulate;
mod snapshots;
mod solve;
mod statistics;
mod walker;

pub use deals::{Dealt, Difficulty};
pub use endings::{DeadEnd, Endings};
pub use hint::{Hint, Prospect};
pub use paths::Paths;
pub use pulse::{Budget, Pulse};
pub use simulate::Simulation;
pub use solve::{Solution, Solver, Verdict};
pub use statistics::{Distribution, Seat, Share, Statistics};

use crate::{
    compile::{Moves, Program, Turn},
    machine::{Fault, Machine},
    model::{Code, Span},
};

type Searched<T> = Result<T, Box<Fault>>;

/// Takes the steps that happen by themselves, then adds the next decision's moves, if there is one.
/// Says how many steps it took.
#[inline]
fn reach_decision(program: &Program, machine: &mut Machine, moves: &mut Moves) -> Searched<usize> {
    let mut steps = 0;
    while program.turn(machine, moves)? == Turn::Stepped {
        steps += 1;
        check_steps(machine, steps)?;
    }
    Ok(steps)
}

/// Refuses a run of steps with no decision that passes the limits.
#[inline]
fn check_steps(machine: &mut Machine, steps: usize) -> Searched<()> {
    if steps as i64 > machine.allowance {
        let message =
            format!("play passed the limit of {} steps with no decision, so it may never end", machine.allowance);
        machine.fail(Code::Limit, Span::default(), message, &[]);
    }
    machine.has_room(0, Span::default());
    machine.take_fault()
}

#[inline]
fn step_back(machine: &mut Machine, steps: usize) {
    (0..steps).for_each(|_| machine.step_back());
}

/// A copy of a machine at its position, with no past and no log.
fn fresh(machine: &Machine) -> Machine {
    let mut copy = machine.clone();
    (copy.log, copy.trail, copy.kept) = Default::default();
    copy.board.permanent = copy.board.places.len();
    copy
}

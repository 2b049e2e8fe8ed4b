//! Finding every way that a table can end.

use std::{collections::BTreeMap, time::Instant};

use super::{Budget, Pulse, Searched, fresh, keys::Keys, reach_decision, seen::Seen, step_back};
use crate::{
    check::{Advice, Ending},
    compile::Moves,
    engine::{Outcome, Table},
    machine::Machine,
    model::{Error, limits},
};

/// Dead ends past this many are counted, and not listed.
const MOST_LISTED: usize = 1_000;

/// The finished tables that can be reached, where they differ in outcome or in where cards lie.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Endings {
    /// How many there are.
    pub endings: u64,
    /// False if the budget ran out, and there may be more.
    pub complete: bool,
    /// How many distinct positions were met.
    pub states: u64,
    /// How many of the endings have each outcome.
    pub outcomes: Vec<(Outcome, u64)>,
    /// The first thousand endings at a decision with no legal move.
    pub dead_ends: Vec<DeadEnd>,
}

/// A decision with no legal move.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct DeadEnd {
    /// The moves that reach it.
    pub moves: Vec<String>,
}

/// A position on the path that is being followed.
struct Frame {
    /// Its moves in the shared list, and the next to try.
    start: usize,
    next: usize,
    /// What undoes the move that led here.
    steps: usize,
    keys: usize,
}

impl Table {
    /// Follows every move from here, merging positions that come again.
    pub fn explore(&self, budget: Budget, pulse: &Pulse) -> Result<Endings, Error> {
        let mut machine = fresh(&self.machine);
        self.endings(&mut machine, budget, pulse).map_err(|fault| self.error_on(&machine, *fault))
    }

    fn endings(&self, machine: &mut Machine, budget: Budget, pulse: &Pulse) -> Searched<Endings> {
        let (program, started) = (&self.shared.program, Instant::now());
        let (mut keys, mut moves, mut path) =
            (Keys::new(&self.shared.rules, &Advice::default()), Moves::default(), Vec::<Frame>::new());
        let (mut seen, mut ended, mut outcomes, mut found) =
            (Seen::default(), Seen::default(), BTreeMap::new(), Endings::default());
        keys.reset(machine);
        let (mut trail, mut steps) = (0, 0);
        loop {
            let (start, mut mark) = (moves.len(), keys.follow(machine, trail));
            if seen.insert(keys.position(machine)) {
                found.states += 1;
                trail = machine.trail.len();
                steps += reach_decision(program, machine, &mut moves)?;
                mark = mark.min(keys.follow(machine, trail));
                if machine.is_over() && ended.insert(keys.ending(machine)) {
                    *outcomes.entry(self.shared.names(machine).outcome(true)).or_insert(0) += 1;
                    if machine.ending == Some(Ending::Stuck) && found.dead_ends.len() < MOST_LISTED {
                        let spell = |frame: &Frame| {
                            self.shared.names(machine).spell(program, moves.get(frame.next - 1)).to_string()
                        };
                        found.dead_ends.push(DeadEnd { moves: path.iter().map(spell).collect() });
                    }
                }
                if found.states.is_multiple_of(1024) {
                    pulse.add(1024);
                    let bytes = seen.bytes()
                        + ended.bytes()
                        + size_of_val(&machine.trail[..])
                        + 48 * moves.len()
                        + 128 * path.len();
                    if pulse.is_stopped()
                        || budget.is_spent(started, found.states, bytes)
                        || machine.trail.len() > limits::CHANGES / 2
                    {
                        break;
                    }
                }
            }
            path.push(Frame { start, next: start, steps, keys: mark });
            while let Some(frame) = path.pop_if(|frame| frame.next == moves.len()) {
                step_back(machine, frame.steps);
                keys.rewind(frame.keys);
                moves.truncate(frame.start);
            }
            let Some(frame) = path.last_mut() else {
                found.complete = true;
                break;
            };
            (trail, steps) = (machine.trail.len(), 1);
            program.play(machine, moves.get(frame.next))?;
            frame.next += 1;
        }
        found.outcomes = outcomes.into_iter().filter_map(|(outcome, count)| Some((outcome?, count))).collect();
        found.endings = found.outcomes.iter().map(|(_, count)| count).sum();
        Ok(found)
    }
}

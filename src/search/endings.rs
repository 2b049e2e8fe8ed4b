//! Finding every way that a table can end.

use std::{collections::BTreeMap, time::Instant};

use super::{Budget, Pulse, keys::Keys, seen::Seen};
use crate::{
    check::{Advice, Ending},
    engine::{Outcome, Speller, Table},
    model::{Error, limits},
    run,
    run::{Faulted, Machine, Moves},
    state::{Mark, Position},
};

/// Dead ends past this many are counted, and not listed.
const MOST_LISTED: usize = 1_000;

/// Moves that are listed or played between looks at the budget.
const SLICE: usize = 4_096;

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
    mark: Mark,

    keys: usize,
}

impl Table {
    /// Follows every move from here, merging positions that come again.
    pub fn explore(&self, budget: Budget, pulse: &Pulse) -> Result<Endings, Error> {
        let mut machine = self.machine_for(&self.shared.play)?;
        self.endings(&mut machine, budget, pulse).map_err(|fault| self.error_on(&machine, *fault))
    }

    /// Some moves of a machine as each is spelled where it is played.
    fn spelled_from<'m>(
        &self,
        start: &Position,
        machine: &Machine,
        way: impl Iterator<Item = run::Move<'m>>,
    ) -> Faulted<Vec<String>> {
        let (program, mut machine, mut legal) = (&self.shared.play.program, machine.without_past(), Moves::default());
        machine.state.restore(start);
        program.advance(&mut machine)?;
        let spell = |played| {
            legal.truncate(0);
            machine.list_moves(&mut legal);
            let spelled = Speller::new(self.shared.names(&machine.state), program, &legal).spell(played);
            program.play(&mut machine, played).map(|_| spelled.to_string())
        };
        way.map(spell).collect()
    }

    fn endings(&self, machine: &mut Machine, budget: Budget, pulse: &Pulse) -> Faulted<Endings> {
        let (program, started) = (&self.shared.play.program, Instant::now());
        let (mut keys, mut moves, mut path) =
            (Keys::new(&self.shared.rules, &Advice::default()), Moves::default(), Vec::<Frame>::new());
        let (mut seen, mut ended, mut outcomes, mut found) =
            (Seen::default(), Seen::default(), BTreeMap::new(), Endings::default());
        keys.reset(&machine.state);
        let opening = machine.state.position().clone();
        let (mut mark, mut work, mut reported) = (machine.state.mark(), 0, 0);
        let mut path_bytes = 0;
        program.reach(machine, None)?;
        loop {
            let (start, earlier_keys) = (moves.len(), keys.follow(&machine.state, mark.length()));
            if seen.insert(keys.position(&machine.state)) {
                found.states += 1;
                program.advance(machine)?;
                machine.list_moves(&mut moves);
                let (state, names) = (&machine.state, self.shared.names(&machine.state));
                if state.is_over() && ended.insert(keys.ending(state)) {
                    *outcomes.entry(names.outcome(true)).or_insert(0) += 1;
                    if state.ending() == Some(Ending::Stuck) && found.dead_ends.len() < MOST_LISTED {
                        let way = path.iter().map(|frame| moves.get(frame.next - 1));
                        found.dead_ends.push(DeadEnd { moves: self.spelled_from(&opening, machine, way)? });
                    }
                }
            }
            work += 1 + moves.len() - start + machine.state.stack().len() / 64;
            if work >= SLICE {
                pulse.add(found.states - reported);
                (work, reported) = (0, found.states);
                let state = &machine.state;
                let bytes = seen.bytes() + ended.bytes() + state.bytes() + moves.bytes() + path_bytes;
                let is_near_a_limit =
                    state.history_size() > limits::CHANGES / 2 || state.pool.bytes() > limits::VALUE_BYTES / 2;
                if pulse.is_stopped() || budget.is_spent(started, found.states, bytes) || is_near_a_limit {
                    break;
                }
            }
            path_bytes += 2 * mark.bytes();
            path.push(Frame { start, next: start, mark, keys: earlier_keys });
            while let Some(frame) = path.pop_if(|frame| frame.next == moves.len()) {
                path_bytes -= 2 * frame.mark.bytes();
                machine.state.rewind(&frame.mark);
                keys.rewind(frame.keys);
                moves.truncate(frame.start);
            }
            let Some(frame) = path.last_mut() else {
                found.complete = true;
                break;
            };
            mark = machine.state.mark();
            program.reach(machine, Some(moves.get(frame.next)))?;
            frame.next += 1;
        }
        found.outcomes = outcomes.into_iter().filter_map(|(outcome, count)| Some((outcome?, count))).collect();
        found.endings = found.outcomes.iter().map(|(_, count)| count).sum();
        Ok(found)
    }
}

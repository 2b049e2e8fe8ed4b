//! The solver.

use std::{sync::Arc, time::Instant};

use super::{
    Budget, Pulse, Solver,
    best_first::{BestFirst, Status},
    polish::shortened,
    walker::Walker,
};
use crate::{
    check::Ending,
    engine::{Move, Speller, Table},
    model::{Code, Error, limits},
    run::{Fault, Faulted, Machine, Moves},
};

/// Expansions between looks at the clock.
const SLICE: usize = 64;
/// The hasty search runs alone for this many slices, and then for one in every few, and ever fewer.
const HEAD_START: usize = 100;
const HASTY_SHARE: usize = 3;

/// What a search found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is a way to win, and it has been replayed.
    Won,
    /// Every way has been tried, and none wins.
    Lost,
    /// The budget ran out first.
    Unknown,
}

/// A verdict, and what it rests on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Solution {
    /// Whether the position can be won.
    pub verdict: Verdict,
    /// The moves that win, as [`Table::play`] takes them.
    pub moves: Vec<String>,
    /// How many positions were stored.
    pub states: u64,
}

/// A fault, with whether it is the hasty search's.
type SearchFault = (bool, Box<Fault>);

impl Solver {
    /// Searches from the table's position.
    pub fn solve(&self, table: &Table, budget: Budget, pulse: &Pulse) -> Result<Solution, Error> {
        if !Arc::ptr_eq(&self.shared, &table.shared) {
            return Self::compile(table, self.advised)?.solve(table, budget, pulse);
        }
        let (mut ordinary, start) = (table.machine_for(&self.shared.play)?, table.machine_for(&self.code)?);
        self.shared.play.program.advance(&mut ordinary).map_err(|fault| table.error_on(&ordinary, *fault))?;
        let seat = ordinary.decider().filter(|_| !self.finishing_wins).map(|seat| seat as u32);
        let mut searches = [None, None];
        let walker = |hasty: bool| Walker::new(self, start.clone(), hasty, seat);
        let (verdict, moves, states) =
            self.search(&mut searches, walker, budget, pulse).map_err(|(hasty, fault)| {
                let search = searches[usize::from(hasty)].as_ref();
                table.error_on(search.map_or(&start, |search| &search.walker().machine), *fault)
            })?;
        if verdict == Verdict::Won {
            self.replay(table, &mut ordinary, &moves)?;
        }
        Ok(Solution { verdict, moves: moves.iter().map(Move::to_string).collect(), states })
    }

    /// Runs the hasty search, if the advice has one, beside the full one. Only the full one can say `lost`.
    fn search<'s>(
        &'s self,
        searches: &mut [Option<BestFirst<'s>>; 2],
        walker: impl Fn(bool) -> Walker<'s>,
        budget: Budget,
        pulse: &Pulse,
    ) -> Result<(Verdict, Vec<Move>, u64), SearchFault> {
        let (started, mut finished, mut reported) = (Instant::now(), 0, 0);
        let is_spent = |states: u64, bytes: usize| pulse.is_stopped() || budget.is_spent(started, states, bytes);
        let mut hasty_is_open = self.has_hasty_advice;
        for slice in 0.. {
            let hasty = hasty_is_open && (slice < HEAD_START || slice % (HASTY_SHARE + slice / HEAD_START / 2) == 0);
            let (other_states, other_bytes) =
                searches[usize::from(!hasty)].as_ref().map_or((finished, 0), |other| (other.states(), other.bytes()));
            let search = match &mut searches[usize::from(hasty)] {
                Some(search) => search,
                empty => empty.insert(BestFirst::new(walker(hasty)).map_err(|fault| (hasty, fault))?),
            };
            let is_spent = |states: u64, bytes: usize| is_spent(states + other_states, bytes + other_bytes);
            let status = search.advance(SLICE, &is_spent).map_err(|fault| (hasty, fault))?;
            let (states, values) = (search.states() + other_states, search.walker().machine.state.pool.bytes());
            pulse.add(states - std::mem::replace(&mut reported, states));
            match status {
                Status::Won(moves) => {
                    let moves = self.polished(walker(hasty), search, &moves).map_err(|fault| (hasty, fault))?;
                    return Ok((Verdict::Won, moves, states));
                }
                Status::Exhausted if !hasty => return Ok((Verdict::Lost, Vec::new(), states)),
                Status::Exhausted => {
                    (hasty_is_open, finished) = (false, searches[1].take().map_or(0, |search| search.states()));
                }
                Status::Open if values < limits::VALUE_BYTES / 2 && !is_spent(search.states(), search.bytes()) => {}
                Status::Open | Status::Spent => break,
            }
        }
        Ok((Verdict::Unknown, Vec::new(), reported))
    }

    fn polished(&self, mut walker: Walker<'_>, search: &BestFirst<'_>, moves: &Moves) -> Faulted<Vec<Move>> {
        // The moves may hold lists that the search computed.
        walker.machine.state.pool.clone_from(&search.walker().machine.state.pool);
        walker.keys.clone_from(&self.exact_keys);
        walker.keys.reset(&walker.machine.state);
        shortened(walker, moves)
    }

    /// Plays a solution with the ordinary program, each move from among those that it lists.
    fn replay(&self, table: &Table, machine: &mut Machine, moves: &[Move]) -> Result<(), Error> {
        let (program, mut legal) = (&self.shared.play.program, Moves::default());
        let broken =
            || Error::plain(Code::Step, "the solution does not replay; try --no-advice, and check the table's advice");
        for wanted in moves {
            legal.truncate(0);
            machine.list_moves(&mut legal);
            let speller = Speller::new(self.shared.names(&machine.state), program, &legal);
            let mut named = legal.iter().filter(|listed| program.options[listed.option()].name == wanted.words[0]);
            let listed = named.find(|&listed| speller.spell(listed) == *wanted);
            program.play(machine, listed.ok_or_else(broken)?).map_err(|fault| table.error_on(machine, *fault))?;
        }
        let state = &machine.state;
        let is_won = |ending| ending == Ending::Won || !state.winners().is_empty();
        state.ending().map_or(self.finishing_wins && state.is_over(), is_won).then_some(()).ok_or_else(broken)
    }
}

//! Which move to play.

use std::{
    cmp::Reverse,
    time::{Duration, Instant},
};

use super::{Budget, Pulse, Solver, Verdict, bot::Guess, duel::Duel};
use crate::{
    engine::{Dice, Move, Table},
    model::{Error, Map},
    run::{Machine, Moves},
    view::{Memory, Seat, View},
};

/// For one player who cannot see every card, so many worlds are solved, each within so many positions.
const SOLVED_WORLDS: usize = 12;
const STATES_A_WORLD: u64 = 30_000;
const PLAYOUTS: usize = 2_000;
/// Playouts are given at least this long, so that an ordinary game's order does not depend on the machine's speed.
const LEAST_TIME: Duration = Duration::from_secs(1);
const DEEPEST: usize = 200;
/// Past the deadline, no more moves than this are given a first look.
const MOST_LATE: usize = 64;

/// What a move leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Prospect {
    /// The game can be won after it, whatever any opponent does.
    Winning,
    /// The search could not tell.
    Unknown,
    /// The game cannot be won after it, against an opponent who plays well.
    Losing,
}

/// The legal moves, best first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// Each move, with what it leads to. There are none if the game is over.
    pub moves: Vec<(Move, Prospect)>,
    /// Whether the position can no longer be won.
    pub hopeless: bool,
}

/// A move's number, its prospect, and what orders it among its equals.
type Judged = Vec<(usize, Prospect, i64)>;

impl Table {
    /// A machine for search that has listed the next decision.
    fn listing_machine(&self) -> Result<Machine, Error> {
        let mut machine = self.machine.without_past();
        self.program().advance(&mut machine).map_err(|fault| self.error_on(&machine, *fault))?;
        Ok(machine)
    }

    /// Judges the moves at the next decision, in about `budget`.
    ///
    /// With one player it asks the [`Solver`]. That sees hidden cards, unless the table has a viewer: then it is asked
    /// about deals that the viewer cannot tell from this one, and only orders the moves. With two who both see
    /// everything it searches for forced wins. Otherwise it orders the moves as a bot in that seat would.
    ///
    /// A viewer is told nothing at another player's decision.
    pub fn hint(&self, budget: Duration) -> Result<Hint, Error> {
        let ((table, legal), deadline) =
            (self.at_decision()?, Instant::now() + budget.min(Duration::from_secs(1 << 24)));
        let (rules, state, seat) = (&table.shared.rules, &table.machine.state, Seat(table.decider()));
        if legal.is_empty() || !self.view().is_of(seat) {
            return Ok(Hint { moves: Vec::new(), hopeless: state.winners().is_empty() && state.ending().is_some() });
        }
        let is_open = |seat: usize| table.is_open_to(Seat(Some(seat)));
        let until = Some(deadline.max(Instant::now() + LEAST_TIME));
        let ranked = || table.clone().ranked(PLAYOUTS, until, &mut Dice::of(&table));
        let mut judged = match rules.zones.players() {
            0 | 1 if self.viewer().is_none() || is_open(0) => table.judge_alone(&legal, deadline)?,
            2 if is_open(0) && is_open(1) => table.judge_duel(&legal, &ranked()?, deadline)?,
            players => {
                let mut moves = ranked()?;
                if players == 1 {
                    let votes = table.clone().votes_of_solver(deadline)?;
                    moves.sort_by_key(|legal| Reverse(votes.iter().filter(|vote| *vote == legal).count()));
                }
                return Ok(Hint {
                    moves: moves.into_iter().map(|legal| (legal, Prospect::Unknown)).collect(),
                    hopeless: false,
                });
            }
        };
        judged.sort_by_key(|&(_, prospect, order)| (prospect, order));
        let speller = table.speller(&legal);
        let moves: Vec<_> =
            judged.into_iter().map(|(number, prospect, _)| (speller.spell(legal.get(number)), prospect)).collect();
        Ok(Hint { hopeless: moves[0].1 == Prospect::Losing, moves })
    }

    /// Whether a seat sees all that there is to know.
    fn is_open_to(&self, seat: Seat) -> bool {
        let (rules, state) = (&self.shared.rules, &self.machine.state);
        let keeps_secrets = state.waiting().is_some_and(|head| self.program().keeps_secrets(head));
        let memory = Memory::new(seat, rules, state);
        !keeps_secrets && !View::new(rules, state, Some(&memory)).has_secrets()
    }

    /// The first move of a win in each of a few worlds.
    fn votes_of_solver(self, deadline: Instant) -> Result<Vec<Move>, Error> {
        let (solver, mut dice, budget) =
            (Solver::new(&self)?, Dice::of(&self), Budget { states: STATES_A_WORLD, ..Budget::default() });
        let (moves, worlds) = self.worlds_and_moves(SOLVED_WORLDS, &mut dice)?;
        let vote = |(mut world, meanings): Guess| {
            let solution = solver.solve(&world, budget, &Pulse::new()).ok()?;
            let (_, first, _) = world.read_move(solution.moves.first()?, true).ok()?;
            Some(moves[meanings.iter().position(|words| words.as_ref() == Some(&first))?].clone())
        };
        Ok(worlds.into_iter().take_while(|_| Instant::now() < deadline + LEAST_TIME).filter_map(vote).collect())
    }

    /// Solves the position in half the time, and then what follows each other move. Shorter wins come first.
    fn judge_alone(&self, legal: &Moves, deadline: Instant) -> Result<Judged, Error> {
        let (solver, pulse) = (Solver::new(self)?, Pulse::new());
        let share = |parts: usize| Budget {
            time: deadline.saturating_duration_since(Instant::now()) / parts as u32,
            ..Budget::default()
        };
        let (whole, speller) = (solver.solve(self, share(2), &pulse)?, self.speller(legal));
        let judge = |(number, played)| {
            let (verdict, length) = if whole.verdict == Verdict::Lost {
                (Verdict::Lost, 0)
            } else if whole.moves.first() == Some(&speller.spell(played).to_string()) {
                (Verdict::Won, whole.moves.len() - 1)
            } else if number >= MOST_LATE && Instant::now() >= deadline {
                (Verdict::Unknown, 0)
            } else {
                let mut after = self.clone();
                after.play_move(legal, played)?;
                let solution = solver.solve(&after, share(legal.len() - number), &pulse)?;
                (solution.verdict, solution.moves.len())
            };
            let prospect = match verdict {
                Verdict::Won => Prospect::Winning,
                Verdict::Lost => Prospect::Losing,
                Verdict::Unknown => Prospect::Unknown,
            };
            Ok((number, prospect, length as i64))
        };
        legal.iter().enumerate().map(judge).collect()
    }

    /// Looks one move deeper at a time. Quick wins come first, and quick losses last.
    fn judge_duel(&self, legal: &Moves, ranked: &[Move], deadline: Instant) -> Result<Judged, Error> {
        let (seat, speller) = (self.decider().unwrap_or(0), self.speller(legal));
        let numbers: Map<Vec<String>, usize> =
            legal.iter().map(|played| speller.spell(played).words).zip(0..).collect();
        let mut judged: Judged = ranked.iter().map(|played| (numbers[&played.words], Prospect::Unknown, 0)).collect();
        let mut duel = Duel {
            program: self.program(),
            machine: self.listing_machine()?,
            seat,
            deadline,
            cut_short: true,
            is_late: false,
            played: 0,
            lists: Vec::new(),
        };
        for depth in 0..DEEPEST {
            if !std::mem::take(&mut duel.cut_short) || duel.is_late {
                break;
            }
            for (number, prospect, order) in judged.iter_mut().filter(|(_, prospect, _)| *prospect == Prospect::Unknown)
            {
                match duel
                    .value(legal.get(*number), depth, -1, 1)
                    .map_err(|fault| self.error_on(&duel.machine, *fault))?
                {
                    1 => (*prospect, *order) = (Prospect::Winning, depth as i64),
                    -1 => (*prospect, *order) = (Prospect::Losing, -(depth as i64)),
                    _ => {}
                }
            }
        }
        Ok(judged)
    }
}

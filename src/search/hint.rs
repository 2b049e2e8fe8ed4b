//! Which move to play.

use std::time::{Duration, Instant};

use super::{Budget, Pulse, Solver, Verdict, duel::Duel, monte_carlo};
use crate::{
    engine::{Detail, Dice, Move, Table},
    model::Error,
    run::{Machine, Moves},
};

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
    /// A copy that is at its next decision and reports nothing, with the moves there.
    fn at_decision(&self) -> Result<(Self, Moves), Error> {
        let mut table = self.clone();
        table.watch(Detail::None);
        table.advance()?;
        let moves = table.legal_moves()?;
        Ok((table, moves))
    }

    /// A machine for search that has listed the next decision.
    fn listing_machine(&self) -> Result<Machine, Error> {
        let mut machine = self.machine.without_past();
        self.program().advance(&mut machine).map_err(|fault| self.error_on(&machine, *fault))?;
        Ok(machine)
    }

    /// The move that a Monte Carlo search picks at the next decision. It sees only what the deciding player may.
    pub fn bot_move(&self, playouts: usize, dice: &mut Dice) -> Result<Option<Move>, Error> {
        let (table, legal) = self.at_decision()?;
        let ranked = monte_carlo::rank(&table.shared, &table.listing_machine()?, playouts, None, &mut dice.0);
        Ok(ranked.first().map(|&best| table.speller(&legal).spell(legal.get(best))))
    }

    /// Judges the moves at the next decision, in about `budget`.
    ///
    /// With one player it asks the [`Solver`], which sees hidden cards. With two who both see every card
    /// it searches for forced wins. Otherwise it only orders the moves, as a bot in that seat would.
    pub fn hint(&self, budget: Duration) -> Result<Hint, Error> {
        let ((table, legal), deadline) =
            (self.at_decision()?, Instant::now() + budget.min(Duration::from_secs(1 << 24)));
        let (rules, machine) = (&table.shared.rules, table.listing_machine()?);
        let open = || {
            (0..machine.state.card_count() as u32)
                .all(|card| (0..2).all(|seat| !monte_carlo::is_hidden(rules, &machine.state, card, Some(seat))))
        };
        let mut judged = match rules.zones.players() {
            _ if legal.is_empty() => Vec::new(),
            0 | 1 => table.judge_alone(&legal, deadline)?,
            players => {
                let until = Some(deadline.max(Instant::now() + LEAST_TIME));
                let ranked = monte_carlo::rank(&table.shared, &machine, PLAYOUTS, until, &mut Dice::of(&table).0);
                let mut judged: Judged = ranked.into_iter().map(|number| (number, Prospect::Unknown, 0)).collect();
                if players == 2 && open() {
                    table.judge_duel(&legal, &mut judged, deadline)?;
                }
                judged
            }
        };
        judged.sort_by_key(|&(_, prospect, order)| (prospect, order));
        let speller = table.speller(&legal);
        let moves: Vec<_> =
            judged.into_iter().map(|(number, prospect, _)| (speller.spell(legal.get(number)), prospect)).collect();
        let hopeless = if moves.is_empty() {
            machine.state.winners().is_empty() && machine.state.ending().is_some()
        } else {
            moves[0].1 == Prospect::Losing
        };
        Ok(Hint { moves, hopeless })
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
    fn judge_duel(&self, legal: &Moves, judged: &mut Judged, deadline: Instant) -> Result<(), Error> {
        let seat = self.decider().unwrap_or(0);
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
        Ok(())
    }
}

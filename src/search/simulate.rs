//! Playing many games.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Distribution, Pulse, Searched, Seat, Share, Statistics, check_steps, fresh, monte_carlo};
use crate::{
    check::{Ending, Slots},
    compile::{Attempt, Moves, Program, Turn},
    engine::{Shared, Table},
    machine::{Machine, Stream},
    model::{Error, Map, Tag},
};

/// How to play many games from one table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Simulation {
    /// How many. The first has the table's seed, and each other the next.
    pub games: u64,
    /// The moves after which a game counts as unfinished.
    pub max_moves: u64,
    /// The players that a Monte Carlo search plays for. The others choose evenly.
    pub bots: Vec<String>,
    /// The playouts that a bot makes for each move.
    pub playouts: usize,
}

impl Default for Simulation {
    fn default() -> Self {
        Self { games: 1_000, max_moves: 1_000, bots: Vec::new(), playouts: 300 }
    }
}

/// Counts only, so that the sum is the same however the games are shared among threads.
#[derive(Clone, Default)]
struct Tally {
    games: u64,
    stuck: u64,
    unfinished: u64,
    wins: Vec<u64>,
    /// For each seat, by the bits of the score.
    scores: Vec<Map<u64, u64>>,
    moves: Vec<u64>,
    choices: Vec<u64>,
}

#[inline]
fn count(counts: &mut Vec<u64>, value: usize, times: u64) {
    match counts.get_mut(value) {
        Some(count) => *count += times,
        None => {
            counts.resize(value, 0);
            counts.push(times);
        }
    }
}

impl Tally {
    fn add(mut self, other: Self) -> Self {
        (self.games, self.stuck, self.unfinished) =
            (self.games + other.games, self.stuck + other.stuck, self.unfinished + other.unfinished);
        for (ours, theirs) in
            [(&mut self.wins, other.wins), (&mut self.moves, other.moves), (&mut self.choices, other.choices)]
        {
            theirs.into_iter().enumerate().for_each(|(value, times)| count(ours, value, times));
        }
        for (ours, theirs) in self.scores.iter_mut().zip(other.scores) {
            theirs.into_iter().for_each(|(score, times)| *ours.entry(score).or_default() += times);
        }
        self
    }
}

/// Plays on until the game ends or `most` moves are made, and says how many were. The machine's
/// `chance`, if it has one, picks the moves that it can; `choose` picks the rest.
#[inline]
pub(super) fn play_out(
    program: &Program,
    machine: &mut Machine,
    most: u64,
    mut offered: impl FnMut(usize),
    mut choose: impl FnMut(&mut Machine, &Moves) -> Searched<usize>,
) -> Searched<u64> {
    let (mut played, mut idle, mut moves) = (0, 0, Moves::default());
    machine.script.clear();
    while !machine.is_over() {
        if played == most {
            machine.chance = None;
        }
        machine.offers.picked = 0;
        let attempt = program.attempt(machine)?;
        if attempt != Attempt::Done && program.decide(machine, attempt, &mut moves)? == Turn::Decision {
            if played == most {
                break;
            }
            let chosen = choose(machine, &moves)?;
            program.play(machine, moves.get(chosen))?;
            machine.offers.picked = moves.len();
            machine.script.clear();
            moves.truncate(0);
        }
        if machine.offers.picked > 0 {
            offered(machine.offers.picked);
            (played, idle) = (played + 1, 0);
        } else {
            idle += 1;
            check_steps(machine, idle)?;
        }
    }
    Ok(played)
}

/// Chooses evenly, with the machine's own chance.
pub(super) fn evenly(machine: &mut Machine, moves: &Moves) -> Searched<usize> {
    Ok(machine.chance.as_mut().map_or(0, |chance| chance.below(moves.len())))
}

impl Table {
    /// Plays games from here on every thread of rayon's pool. The results do not depend on how many there are.
    ///
    /// ```
    /// use coupes::{Pulse, Simulation, Table};
    ///
    /// let statistics = Table::open("hearts")?.simulate(&Simulation::default(), &Pulse::new())?;
    /// assert_eq!(statistics.moves.mean(), 52.0);
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn simulate(&self, simulation: &Simulation, pulse: &Pulse) -> Result<Statistics, Error> {
        let bots: Vec<usize> = simulation.bots.iter().map(|name| self.seat(name)).collect::<Result<_, _>>()?;
        let (start, batch) = (fresh(&self.machine), if bots.is_empty() { 256 } else { 1 });
        let empty = || Tally { scores: vec![Map::default(); self.shared.rules.zones.players()], ..Tally::default() };
        let play_batch = |number: u64| {
            let (mut tally, mut machine) = (empty(), start.clone());
            for game in (number * batch..simulation.games).take(batch as usize).take_while(|_| !pulse.is_stopped()) {
                machine.take_position(&start);
                machine.seed = start.seed.wrapping_add(game);
                let played = play_game(&self.shared, &mut machine, simulation, &bots, self.steps_taken(), &mut tally);
                played.map_err(|fault| {
                    self.error_on(&machine, *fault).during(format_args!("with seed {}", machine.seed))
                })?;
            }
            pulse.add(tally.games);
            Ok(tally)
        };
        // Rounds keep the first error the same for any number of threads, and stop soon after it.
        let (batches, mut tally) = (simulation.games.div_ceil(batch), empty());
        for first in (0..batches).step_by(1024).take_while(|_| !pulse.is_stopped()) {
            let failed = AtomicU64::new(u64::MAX);
            let round =
                (first..batches.min(first + 1024)).into_par_iter().filter(|&number| number < failed.load(Relaxed));
            let results: Vec<Result<Tally, Error>> =
                round.map(|number| play_batch(number).inspect_err(|_| _ = failed.fetch_min(number, Relaxed))).collect();
            tally = results.into_iter().try_fold(tally, |tally, more| more.map(|more| tally.add(more)))?;
        }
        Ok(self.statistics(tally, simulation))
    }

    fn statistics(&self, tally: Tally, simulation: &Simulation) -> Statistics {
        let indexed = |counts: &[u64]| Distribution {
            counts: counts
                .iter()
                .enumerate()
                .filter(|&(_, &times)| times > 0)
                .map(|(value, &times)| (value as f64, times))
                .collect(),
        };
        let seat = |(seat, name): (usize, &str)| {
            let mut counts: Vec<(f64, u64)> =
                tally.scores[seat].iter().map(|(&score, &times)| (f64::from_bits(score), times)).collect();
            counts.sort_by(|one, other| one.0.total_cmp(&other.0));
            Seat {
                name: name.to_owned(),
                wins: Share { count: tally.wins.get(seat).copied().unwrap_or(0), of: tally.games },
                scores: Distribution { counts },
            }
        };
        Statistics {
            games: tally.games,
            complete: tally.games == simulation.games,
            seats: self.players().enumerate().map(seat).collect(),
            moves: indexed(&tally.moves),
            choices: indexed(&tally.choices),
            stuck: tally.stuck,
            unfinished: tally.unfinished,
        }
    }
}

fn play_game(
    shared: &Shared,
    machine: &mut Machine,
    simulation: &Simulation,
    bots: &[usize],
    steps_taken: u64,
    tally: &mut Tally,
) -> Searched<()> {
    let (mut dice, offered) =
        (Stream::aside(machine.seed, steps_taken), |choices: usize| count(&mut tally.choices, choices, 1));
    machine.chance = bots.is_empty().then_some(dice);
    machine.forgetful = bots.is_empty() && !shared.program.retraces;
    let choose = |machine: &mut Machine, moves: &Moves| match machine.offers.decider.index_as(Tag::Zone) {
        _ if bots.is_empty() => evenly(machine, moves),
        seat if bots.contains(&seat) => {
            Ok(monte_carlo::rank(shared, machine, moves, simulation.playouts, &mut dice)[0])
        }
        _ => Ok(dice.below(moves.len())),
    };
    let played = play_out(&shared.program, machine, simulation.max_moves, offered, choose)?;
    tally.games += 1;
    tally.stuck += u64::from(machine.ending == Some(Ending::Stuck));
    tally.unfinished += u64::from(!machine.is_over());
    count(&mut tally.moves, played as usize, 1);
    machine.winners.iter().for_each(|&seat| count(&mut tally.wins, seat as usize, 1));
    for (scores, &score) in tally.scores.iter_mut().zip(&machine.slots[Slots::SCORES..]) {
        *scores.entry(machine.pool.as_float(score).to_bits()).or_default() += 1;
    }
    Ok(())
}

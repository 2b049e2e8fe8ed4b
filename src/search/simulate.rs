//! Playing many games.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{
    Distribution, Pulse, Seat, Share, Statistics, bot, monte_carlo,
    worlds::{Witness, take_step},
};
use crate::{
    check::Ending,
    engine::Table,
    model::{Error, Map},
    run::{Faulted, Machine, Moves, Program, Taken},
    state::{State, Stream},
    view::{self, hides_anything},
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
    fn add_game(&mut self, state: &State, moves: u64) {
        self.games += 1;
        self.stuck += u64::from(state.ending() == Some(Ending::Stuck));
        self.unfinished += u64::from(!state.is_over());
        count(&mut self.moves, moves as usize, 1);
        state.winners().iter().for_each(|&seat| count(&mut self.wins, seat as usize, 1));
        for (seat, scores) in self.scores.iter_mut().enumerate() {
            *scores.entry(state.pool.as_float(state.score(seat)).to_bits()).or_default() += 1;
        }
    }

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
        let seats: Vec<_> =
            bots.iter().map(|&seat| view::Seat(Some(seat))).filter(|_| hides_anything(&self.shared.rules)).collect();
        let (mut start, witnesses) =
            if seats.is_empty() { (self.machine_for(&self.shared.play)?, Vec::new()) } else { self.witnessed(&seats)? };
        let batch = if bots.is_empty() { 256 } else { 1 };
        start.state.set_recording(!bots.is_empty());
        start.collects_in_passing = true;
        let empty = || Tally { scores: vec![Map::default(); self.shared.rules.zones.players()], ..Tally::default() };
        let play_batch = |number: u64| {
            let (mut tally, mut machine) = (empty(), start.clone());
            for game in (number * batch..simulation.games).take(batch as usize).take_while(|_| !pulse.is_stopped()) {
                machine.state.start_from(&start.state);
                machine.state.seed = start.state.seed.wrapping_add(game);
                let (program, mut dice) =
                    (&self.shared.play.program, Stream::aside(machine.state.seed, self.steps_taken()));
                let played = if bots.is_empty() {
                    play_at_random(program, &mut machine, simulation, &mut dice, &mut tally)
                } else {
                    play_with_bots(program, &mut machine, simulation, (&bots, witnesses.clone()), &mut dice, &mut tally)
                };
                played.map(|moves| tally.add_game(&machine.state, moves)).map_err(|fault| {
                    self.error_on(&machine, *fault).during(format_args!("with seed {}", machine.state.seed))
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

/// Plays a game, and says how many moves it took.
fn play_at_random(
    program: &Program,
    machine: &mut Machine,
    simulation: &Simulation,
    dice: &mut Stream,
    tally: &mut Tally,
) -> Faulted<u64> {
    program.advance(machine)?;
    monte_carlo::play_out(program, machine, simulation.max_moves, |machine| {
        count(&mut tally.choices, machine.move_count(), 1);
        dice.below(machine.move_count())
    })
}

/// The same a step at a time, so that the bots can follow it. They have witnesses if the table hides anything.
fn play_with_bots(
    program: &Program,
    machine: &mut Machine,
    simulation: &Simulation,
    (bots, mut witnesses): (&[usize], Vec<Witness>),
    dice: &mut Stream,
    tally: &mut Tally,
) -> Faulted<u64> {
    let (mut played, mut automatic) = (0, 0);
    while !machine.state.is_over() {
        machine.state.forget();
        if machine.has_litter() {
            machine.collect(std::iter::empty());
        }
        if take_step(program, machine, None, &mut witnesses)? == Taken::Step {
            automatic += 1;
            machine.check_steps_without_decision(automatic)?;
            continue;
        } else if played == simulation.max_moves {
            break;
        }
        count(&mut tally.choices, machine.move_count(), 1);
        let (moves, chosen) = match bots.iter().position(|&seat| Some(seat) == machine.decider()) {
            Some(bot) => {
                let (listing, ranked) =
                    bot::search(program, machine, witnesses.get_mut(bot), (simulation.playouts, None), dice)?;
                (listing.moves, ranked[0])
            }
            None => {
                let mut moves = Moves::default();
                machine.list_moves(&mut moves);
                (moves, dice.below(machine.move_count()))
            }
        };
        take_step(program, machine, Some(moves.get(chosen)), &mut witnesses)?;
        (played, automatic) = (played + 1, 0);
    }
    Ok(played)
}

//! Playing many games.

use std::{
    fmt,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{
    Measured, Row, Statistics,
    cards::Choices,
    game::{Game, Player},
    tally::{Counts, Record, Tally, count, indexed, result},
};
use crate::{
    check::Ending,
    engine::Table,
    model::{Error, OrderedMap, Value},
    run::{Faulted, Machine},
    search::{Pulse, policy::Chooser, worlds::Witness},
    state::Stream,
    view::{Seat, hides_anything},
};

/// Choices of cards are counted in so many games, unless the caller says.
const CARD_GAMES: u64 = 1_000;

/// Who plays a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Bot {
    /// It chooses evenly.
    #[default]
    Random,
    /// It follows one of the table's strategies.
    Strategy(String),
    /// A Monte Carlo search that goes only by what its seat knows. A strategy guides it, and plays its playouts.
    Search(Option<String>),
}

impl From<&str> for Bot {
    /// Reads `random`, `mcts`, a strategy's name, or `mcts:` and one.
    fn from(text: &str) -> Self {
        match (text, text.strip_prefix("mcts:")) {
            ("random", _) => Self::Random,
            ("mcts" | "mcts:random", _) => Self::Search(None),
            (_, Some(strategy)) => Self::Search(Some(strategy.to_owned())),
            (strategy, None) => Self::Strategy(strategy.to_owned()),
        }
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => formatter.write_str("random"),
            Self::Strategy(strategy) => formatter.write_str(strategy),
            Self::Search(None) => formatter.write_str("mcts"),
            Self::Search(Some(strategy)) => write!(formatter, "mcts:{strategy}"),
        }
    }
}

impl Bot {
    /// The name of the strategy that it uses.
    pub fn strategy(&self) -> Option<&str> {
        match self {
            Self::Random | Self::Search(None) => None,
            Self::Strategy(strategy) | Self::Search(Some(strategy)) => Some(strategy),
        }
    }
}

/// How to play many games from one table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Simulation {
    /// How many. The first has the table's seed, and each other the next.
    pub games: u64,
    /// The moves after which a game counts as unfinished.
    pub max_moves: u64,
    /// Players' names, or `all` for those not named, each with its bot. Any others choose evenly.
    pub bots: Vec<(String, Bot)>,
    /// Whether the bots move on by one seat after each game.
    pub rotate: bool,
    /// The playouts that a search makes for each move.
    pub playouts: usize,
    /// In how many of the first games to count the choices of cards, which is slow beside random play. By default it is
    /// 1,000 if every seat plays at random, and otherwise all.
    pub card_games: Option<u64>,
    /// Whether to keep a [`Row`] for each game.
    pub keeps_rows: bool,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            games: 1_000,
            max_moves: 1_000,
            bots: Vec::new(),
            rotate: false,
            playouts: 300,
            card_games: None,
            keeps_rows: false,
        }
    }
}

/// All that the games of one simulation share.
struct Series<'s> {
    table: &'s Table,
    simulation: &'s Simulation,
    /// The first game's bots by seat, twice over, so that any rotation is a slice.
    players: Vec<Player<'s>>,
    rotations: usize,
    card_games: u64,
    start: Machine,
    witnesses: Vec<Witness>,
    /// Each measure's function, with its player.
    gauges: Vec<(u32, Value)>,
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
        let bots = self.bots_by_seat(simulation)?;
        let series = Series::new(self, simulation, &bots)?;
        let batch = if series.searches() { 1 } else { 256 };
        // Rounds keep the first error the same for any number of threads, and stop soon after it.
        let (batches, mut tally) = (simulation.games.div_ceil(batch), series.empty_tally());
        for first in (0..batches).step_by(1024).take_while(|_| !pulse.is_stopped()) {
            let failed = AtomicU64::new(u64::MAX);
            let round = (first..batches.min(first + 1024)).into_par_iter();
            let play = |number: u64| {
                let games = number * batch..simulation.games.min((number * batch).saturating_add(batch));
                series.play(games, pulse).inspect_err(|_| _ = failed.fetch_min(number, Relaxed))
            };
            for more in round.filter(|&number| number < failed.load(Relaxed)).map(play).collect::<Vec<_>>() {
                tally.add(more?);
            }
        }
        Ok(series.statistics(tally, bots))
    }

    /// A table with no players has one bot.
    fn bots_by_seat(&self, simulation: &Simulation) -> Result<Vec<Bot>, Error> {
        let is_for_all = |name: &str| name == "all" && self.seat(name).is_err();
        let others = simulation.bots.iter().rfind(|(name, _)| is_for_all(name)).map(|(_, bot)| bot.clone());
        let mut bots = vec![others.unwrap_or_default(); self.shared.rules.zones.players().max(1)];
        for (name, bot) in simulation.bots.iter().filter(|(name, _)| !is_for_all(name)) {
            bots[self.seat(name)?] = bot.clone();
        }
        Ok(bots)
    }

    /// Each measure's name, as `wealth[ann]` if it is by player, with its function and its player.
    fn gauges(&self) -> impl Iterator<Item = (String, (u32, Value))> {
        let measures = self.shared.rules.measures.iter().zip(&self.shared.play.gauges);
        measures.flat_map(|((name, measure), &function)| match measure.is_by_player {
            true => Vec::from_iter(
                self.players()
                    .enumerate()
                    .map(|(seat, player)| (format!("{name}[{player}]"), (function, Value::zone(seat)))),
            ),
            false => vec![(name.clone(), (function, Value::MISSING))],
        })
    }
}

impl<'s> Series<'s> {
    fn new(table: &'s Table, simulation: &'s Simulation, bots: &[Bot]) -> Result<Self, Error> {
        let player = |bot: &Bot| {
            let judges = bot.strategy().map(|strategy| table.judges(strategy)).transpose()?;
            Ok(Player { judges, searches: matches!(bot, Bot::Search(_)) })
        };
        let players: Vec<Player<'s>> = bots.iter().chain(bots).map(player).collect::<Result<_, Error>>()?;
        let (rules, searches) = (&table.shared.rules, players.iter().any(|player| player.searches));
        let searching = (0..bots.len()).filter(|&seat| searches && (simulation.rotate || players[seat].searches));
        let seats: Vec<Seat> = searching.map(|seat| Seat((seat < rules.zones.players()).then_some(seat))).collect();
        let (mut start, witnesses) = match searches && hides_anything(rules) {
            true => table.witnessed(&seats)?,
            false => (table.machine_for(&table.shared.play)?, Vec::new()),
        };
        start.state.set_recording(searches);
        start.collects_in_passing = true;
        let is_random = bots.iter().all(|bot| *bot == Bot::Random);
        Ok(Self {
            rotations: if simulation.rotate { bots.len() } else { 1 },
            card_games: simulation.card_games.unwrap_or(if is_random { CARD_GAMES } else { u64::MAX }),
            gauges: table.gauges().map(|(_, gauge)| gauge).collect(),
            table,
            simulation,
            players,
            start,
            witnesses,
        })
    }

    fn searches(&self) -> bool {
        self.players.iter().any(|player| player.searches)
    }

    fn seat_count(&self) -> usize {
        self.table.shared.rules.zones.players()
    }

    fn empty_tally(&self) -> Tally {
        let records = vec![Record::default(); self.rotations * self.seat_count()];
        Tally { records, measures: vec![Counts::default(); self.gauges.len()], ..Tally::default() }
    }

    fn play(&self, games: std::ops::Range<u64>, pulse: &Pulse) -> Result<Tally, Error> {
        let (program, simulation) = (&self.table.shared.play.program, self.simulation);
        let (mut tally, mut machine, mut chooser) = (self.empty_tally(), self.start.clone(), Chooser::default());
        let mut choices = (games.start < self.card_games).then(|| Choices::new(program));
        let (searches, seats) = (self.searches(), self.players.len() / 2);
        for number in games.take_while(|_| !pulse.is_stopped()) {
            let seed = self.start.state.seed.wrapping_add(number);
            let rotation = if simulation.rotate { (number % self.rotations as u64) as usize } else { 0 };
            machine.state.start_from(&self.start.state);
            machine.state.seed = seed;
            let mut game = Game {
                players: &self.players[seats - rotation..][..seats],
                dice: Stream::aside(seed, self.table.steps_taken()),
                tally: &mut tally,
                chooser: &mut chooser,
                choices: choices.as_mut().filter(|_| number < self.card_games),
                program,
                simulation,
            };
            let played = if searches {
                let has_a_search = |witness: &&Witness| game.players[witness.memory.seat().0.unwrap_or(0)].searches;
                let witnesses = self.witnesses.iter().filter(has_a_search).cloned().collect();
                game.play_with_search(&mut machine, witnesses)
            } else {
                game.play(&mut machine)
            };
            played
                .and_then(|moves| self.note(&mut machine, rotation, moves, &mut tally))
                .map_err(|fault| self.table.error_on(&machine, *fault).during(format_args!("with seed {seed}")))?;
            if let Some(choices) = &mut choices {
                choices.settle(&machine.state, &mut tally.cards);
            }
        }
        pulse.add(tally.results.total());
        Ok(tally)
    }

    fn note(&self, machine: &mut Machine, rotation: usize, moves: u64, tally: &mut Tally) -> Faulted<()> {
        let mut measures = Vec::new();
        for (&(function, player), counts) in self.gauges.iter().zip(&mut tally.measures) {
            let value = match self.table.shared.play.program.evaluate(machine, function, &[player])? {
                Value::MISSING => None,
                truth @ (Value::TRUE | Value::FALSE) => Some(f64::from(u8::from(truth == Value::TRUE))),
                number => Some(machine.state.pool.as_float(number)),
            };
            if let Some(value) = value {
                counts.note(value);
            }
            measures.push(value);
        }
        let (state, seats) = (&machine.state, self.seat_count());
        tally.results.note(result(state), state.seed);
        count(&mut tally.moves, moves as usize, 1);
        for (seat, record) in tally.records[rotation * seats..][..seats].iter_mut().enumerate() {
            record.note(state, seat);
        }
        if self.simulation.keeps_rows {
            tally.rows.push(Row {
                seed: state.seed,
                result: result(state),
                winners: state.winners().iter().map(|&seat| seat as usize).collect(),
                scores: (0..seats).map(|seat| state.pool.as_float(state.score(seat))).collect(),
                rotation,
                moves,
                measures,
            });
        }
        Ok(())
    }

    fn statistics(&self, tally: Tally, bots: Vec<Bot>) -> Statistics {
        let (games, seats) = (tally.results.total(), self.seat_count());
        let mut by_seat = vec![Record::default(); seats];
        let mut by_bot = OrderedMap::<String, Record>::default();
        for (number, record) in tally.records.iter().enumerate() {
            let (rotation, seat) = (number / seats, number % seats);
            by_seat[seat].add(record);
            by_bot.entry(bots[(seat + seats - rotation) % seats].to_string()).or_default().add(record);
        }
        let measured = |((name, _), counts): ((String, _), &Counts)| Measured { name, values: counts.distribution() };
        let (card_games, is_random) = (games.min(self.card_games), bots.iter().all(|bot| *bot == Bot::Random));
        Statistics {
            complete: games == self.simulation.games,
            seats: self.table.players().zip(&by_seat).map(|(name, record)| record.named(name)).collect(),
            bots: by_bot.iter().map(|(name, record)| record.named(name)).collect(),
            seating: bots,
            measures: self.table.gauges().zip(&tally.measures).map(measured).collect(),
            cards: self.table.card_choices(&tally.cards, card_games * seats.max(1) as u64, is_random),
            moves: indexed(&tally.moves),
            choices: indexed(&tally.choices),
            stuck: tally.results.count(Some(Ending::Stuck)),
            unfinished: tally.results.count(None),
            results: tally.results,
            rows: tally.rows,
            games,
            card_games,
        }
    }
}

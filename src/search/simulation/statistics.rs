//! What many games add up to.

use super::{Bot, CardChoice};
use crate::check::Ending;

/// The normal quantile for 95% intervals.
pub const Z: f64 = 1.959_964;

/// How often each value came up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    /// Each value and its count, from least to greatest.
    pub counts: Vec<(f64, u64)>,
}

impl Distribution {
    /// How many values there were.
    pub fn total(&self) -> u64 {
        self.counts.iter().map(|(_, count)| count).sum()
    }

    fn sum_of(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.counts.iter().fold(0.0, |sum, &(value, count)| sum + term(value) * count as f64)
    }

    /// Their mean; 0 if there were none.
    pub fn mean(&self) -> f64 {
        self.sum_of(|value| value) / self.total().max(1) as f64
    }

    /// Half the width of the mean's 95% confidence interval.
    pub fn margin(&self) -> f64 {
        let (mean, total) = (self.mean(), self.total().max(2) as f64);
        Z * (self.sum_of(|value| (value - mean).powi(2)) / (total - 1.0) / total).sqrt()
    }

    /// At most `most` bars of equal width that cover the values: each one's label and count.
    pub fn bars(&self, most: usize) -> Vec<(String, u64)> {
        self.bars_beside(&[], most)
    }

    /// The same, over a range that covers some others' values too.
    pub fn bars_beside(&self, others: &[&Self], most: usize) -> Vec<(String, u64)> {
        let values = || others.iter().chain([&self]).flat_map(|other| &other.counts).map(|&(value, _)| value);
        let Some((low, high)) = values().reduce(f64::min).zip(values().reduce(f64::max)) else { return Vec::new() };
        if low == high {
            return vec![(low.to_string(), self.total())];
        }
        let whole = values().all(|value| value.fract() == 0.0);
        let most = most.max(1) as f64;
        let width = if whole { ((high - low + 1.0) / most).ceil() } else { (high - low) / most };
        let bar = |value: f64| ((value - low) / width).min(most - 1.0) as usize;
        let label = |start: f64| match width {
            _ if !whole => format!("{start:.2} to {:.2}", start + width),
            1.0 => start.to_string(),
            _ => format!("{start} to {}", start + width - 1.0),
        };
        let mut bars: Vec<(String, u64)> =
            (0..=bar(high)).map(|number| (label(low + number as f64 * width), 0)).collect();
        self.counts.iter().for_each(|&(value, count)| bars[bar(value)].1 += count);
        bars
    }
}

/// How often something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// The times it did.
    pub count: u64,
    /// The times it could have.
    pub of: u64,
}

impl Share {
    pub(super) fn add(&mut self, other: Self) {
        self.count += other.count;
        self.of += other.of;
    }

    /// The one over the other; 0 if there were none.
    pub fn mean(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }

    /// Wilson's 95% confidence interval.
    pub fn interval(self) -> (f64, f64) {
        if self.of == 0 {
            return (0.0, 1.0);
        }
        let (share, trials) = (self.mean(), self.of as f64);
        let (centre, spread) = (
            share + Z * Z / (2.0 * trials),
            Z * (share * (1.0 - share) / trials + (Z / (2.0 * trials)).powi(2)).sqrt(),
        );
        let scale = 1.0 + Z * Z / trials;
        (((centre - spread) / scale).max(0.0), ((centre + spread) / scale).min(1.0))
    }
}

/// How one player did, or one bot in all its seats.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    /// The player's name, or the bot's.
    pub name: String,
    /// The games that they won, alone or with others.
    pub wins: Share,
    /// Their score at the end of each game.
    pub scores: Distribution,
}

/// How many games ended in each way. A game that was given up has no ending.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Results([Option<(u64, u64)>; 6]);

impl Results {
    /// Each way, with its name.
    pub const ALL: [(Option<Ending>, &str); 6] = [
        (Some(Ending::Won), "won"),
        (Some(Ending::Lost), "lost"),
        (Some(Ending::Drawn), "drawn"),
        (Some(Ending::Stuck), "stuck"),
        (Some(Ending::Finished), "finished"),
        (None, "unfinished"),
    ];

    fn place(result: Option<Ending>) -> usize {
        result.map_or(Self::ALL.len() - 1, |ending| ending as usize)
    }

    /// How many ended so.
    pub fn count(&self, result: Option<Ending>) -> u64 {
        self.0[Self::place(result)].map_or(0, |(count, _)| count)
    }

    /// The seed of the first that did.
    pub fn example(&self, result: Option<Ending>) -> Option<u64> {
        self.0[Self::place(result)].map(|(_, seed)| seed)
    }

    pub(super) fn total(&self) -> u64 {
        self.0.iter().flatten().map(|(count, _)| count).sum()
    }

    pub(super) fn note(&mut self, result: Option<Ending>, seed: u64) {
        self.0[Self::place(result)].get_or_insert((0, seed)).0 += 1;
    }

    pub(super) fn add(&mut self, later: &Self) {
        for (ours, &theirs) in self.0.iter_mut().zip(&later.0) {
            if let Some((count, seed)) = theirs {
                ours.get_or_insert((0, seed)).0 += count;
            }
        }
    }
}

/// What one of a table's measures came to.
#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    /// Its name; as `wealth[ann]` if it is by player.
    pub name: String,
    /// Its values, where it was not missing. True counts as 1.
    pub values: Distribution,
}

/// One game.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its seed.
    pub seed: u64,
    /// How many seats the bots had moved on by.
    pub rotation: usize,
    /// How it ended, unless it was given up.
    pub result: Option<Ending>,
    /// The seats that won.
    pub winners: Vec<usize>,
    /// How many moves it took.
    pub moves: u64,
    /// By seat.
    pub scores: Vec<f64>,
    /// In the order of [`Statistics::measures`].
    pub measures: Vec<Option<f64>>,
}

/// The results of [`Table::simulate`](crate::Table::simulate).
#[derive(Clone, Debug, PartialEq)]
pub struct Statistics {
    /// How many games were played.
    pub games: u64,
    /// False if it was stopped before all the games were.
    pub complete: bool,
    /// Each player's results, in seat order.
    pub seats: Vec<Seat>,
    /// The bot of each seat, in the first game.
    pub seating: Vec<Bot>,
    /// The results of each different bot.
    pub bots: Vec<Seat>,
    /// How the games ended.
    pub results: Results,
    /// What the table's measures came to.
    pub measures: Vec<Measured>,
    /// Each option's cards, from best to worst: by their effect in random play, and otherwise by their favour.
    pub cards: Vec<CardChoice>,
    /// How many of the first games those were counted in.
    pub card_games: u64,
    /// Each game, if they were asked for.
    pub rows: Vec<Row>,
    /// How many moves each game took.
    pub moves: Distribution,
    /// How many legal moves each decision had.
    pub choices: Distribution,
    /// Games that ended at a decision with no legal move.
    pub stuck: u64,
    /// Games that were given up at the most moves.
    pub unfinished: u64,
}

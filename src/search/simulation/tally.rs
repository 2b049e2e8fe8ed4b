//! The sums of some games. They are added in the order of the games, so threads make no difference.

use super::{Distribution, Results, Row, Seat, Share, cards::Accounts};
use crate::{check::Ending, model::Map, state::State};

/// How often each number came up, by its bits.
#[derive(Clone, Default)]
pub struct Counts(Map<u64, u64>);

impl Counts {
    pub fn note(&mut self, value: f64) {
        *self.0.entry(value.to_bits()).or_default() += 1;
    }

    fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|(&value, times)| *self.0.entry(value).or_default() += times);
    }

    pub fn distribution(&self) -> Distribution {
        let mut counts: Vec<(f64, u64)> = self.0.iter().map(|(&bits, &times)| (f64::from_bits(bits), times)).collect();
        counts.sort_by(|one, other| one.0.total_cmp(&other.0));
        Distribution { counts }
    }
}

/// The games of one seat, or of one bot.
#[derive(Clone, Default)]
pub struct Record {
    wins: Share,
    scores: Counts,
}

impl Record {
    pub fn note(&mut self, state: &State, seat: usize) {
        self.wins.add(Share { count: state.winners().contains(&(seat as u32)).into(), of: 1 });
        self.scores.note(state.pool.as_float(state.score(seat)));
    }

    pub fn add(&mut self, other: &Self) {
        self.wins.add(other.wins);
        self.scores.add(&other.scores);
    }

    pub fn named(&self, name: &str) -> Seat {
        Seat { name: name.to_owned(), wins: self.wins, scores: self.scores.distribution() }
    }
}

#[derive(Clone, Default)]
pub struct Tally {
    pub results: Results,
    /// By how far the bots had gone round, and then by seat.
    pub records: Vec<Record>,
    pub measures: Vec<Counts>,
    pub moves: Vec<u64>,
    pub choices: Vec<u64>,
    pub cards: Accounts,
    pub rows: Vec<Row>,
}

#[inline]
pub fn count(counts: &mut Vec<u64>, value: usize, times: u64) {
    match counts.get_mut(value) {
        Some(count) => *count += times,
        None => {
            counts.resize(value, 0);
            counts.push(times);
        }
    }
}

/// How a game ended; nothing if it has not.
pub fn result(state: &State) -> Option<Ending> {
    state.ending().or(state.is_over().then_some(Ending::Finished))
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.results.add(&other.results);
        self.records.iter_mut().zip(&other.records).for_each(|(ours, theirs)| ours.add(theirs));
        self.measures.iter_mut().zip(&other.measures).for_each(|(ours, theirs)| ours.add(theirs));
        for (ours, theirs) in [(&mut self.moves, other.moves), (&mut self.choices, other.choices)] {
            theirs.into_iter().enumerate().for_each(|(value, times)| count(ours, value, times));
        }
        other.cards.into_iter().for_each(|(subject, account)| self.cards.entry(subject).or_default().add(account));
        self.rows.extend(other.rows);
    }
}

/// The distribution of whole numbers whose counts are given in their order.
pub fn indexed(counts: &[u64]) -> Distribution {
    let counts = counts.iter().enumerate().filter(|&(_, &times)| times > 0);
    Distribution { counts: counts.map(|(value, &times)| (value as f64, times)).collect() }
}

//! What many games add up to.

/// The normal quantile for 95% intervals.
const Z: f64 = 1.959_964;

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
        let (Some(&(low, _)), Some(&(high, _))) = (self.counts.first(), self.counts.last()) else { return Vec::new() };
        let whole = self.counts.iter().all(|(value, _)| value.fract() == 0.0);
        if self.counts.len() <= most && (!whole || high - low >= most as f64 * 4.0) {
            return self.counts.iter().map(|&(value, count)| (value.to_string(), count)).collect();
        }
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

/// How one player did.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    /// The player's name.
    pub name: String,
    /// The games that they won, alone or with others.
    pub wins: Share,
    /// Their score at the end of each game.
    pub scores: Distribution,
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
    /// How many moves each game took.
    pub moves: Distribution,
    /// How many legal moves each decision had.
    pub choices: Distribution,
    /// Games that ended at a decision with no legal move.
    pub stuck: u64,
    /// Games that were given up at the most moves.
    pub unfinished: u64,
}

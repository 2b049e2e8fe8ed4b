//! The simulations of one command.

use coupes::{Bot, CardChoice, Statistics, printable};

/// The most values of one `--vary`.
const MOST_VALUES: i128 = 1_000;

/// The games for one value of what is varied, or the only ones.
pub struct Batch {
    pub value: Option<String>,
    pub statistics: Statistics,
}

pub struct Series {
    pub varied: Option<String>,
    /// Those that the command changed.
    pub settings: Vec<(String, String)>,
    pub seed: u64,
    pub is_rotated: bool,
    pub is_scored: bool,
    /// There is at least one.
    pub batches: Vec<Batch>,
}

/// Reads `NAME=A,B,C`, where any may be a range of whole numbers.
pub fn variation(text: &str) -> Result<(String, Vec<String>), String> {
    let expected = "expected a name and its values, as in seats=2,3,4 or smith.cost=3..5";
    let (name, list) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or(expected)?;
    let mut values = Vec::new();
    for item in list.split(',').map(str::trim) {
        match item.split_once("..").and_then(|(low, high)| low.parse::<i64>().ok().zip(high.parse::<i64>().ok())) {
            Some((low, high)) if (0..MOST_VALUES).contains(&(i128::from(high) - i128::from(low))) => {
                values.extend((low..=high).map(|value| value.to_string()));
            }
            Some(_) => return Err(format!("a range goes upwards, through at most {MOST_VALUES} values")),
            None if item.is_empty() => return Err(expected.to_owned()),
            None => values.push(item.to_owned()),
        }
    }
    Ok((name.to_owned(), values))
}

impl Series {
    /// The games, seeds, bots and settings, in a line.
    pub fn conditions(&self) -> String {
        let (first, last) = (&self.batches[0].statistics, &self.batches[self.batches.len() - 1].statistics);
        let partial = if last.complete { "" } else { " (partial: stopped early)" };
        let each = if self.varied.is_some() { " for each value" } else { "" };
        let mut parts = vec![format!("games: {}{each}{partial}, from seed {}", first.games, self.seed)];
        let bots = first.seats.iter().zip(&first.seating).map(|(seat, bot)| format!("{}={bot}", seat.name));
        parts.push(match first.seating.iter().all(|bot| *bot == first.seating[0]) {
            true => format!("bots: all {}", first.seating[0]),
            false => {
                format!("bots: {}{}", Vec::from_iter(bots).join(" "), if self.is_rotated { ", rotated" } else { "" })
            }
        });
        parts.extend(self.settings.iter().map(|(name, value)| format!("{name}={value}")));
        printable(&format!("{}; intervals are 95%", parts.join("; "))).into_owned()
    }

    /// A batch's figures for the card whose field is varied, under its busiest option.
    pub fn varied_card<'s>(&self, batch: &'s Batch) -> Option<&'s CardChoice> {
        let (card, _) = self.varied.as_ref()?.rsplit_once('.')?;
        let option = options(&self.batches[0].statistics).into_iter().flatten().find(|choice| choice.card == card)?;
        batch.statistics.cards.iter().find(|choice| choice.card == card && choice.option == option.option)
    }
}

/// The cards of each option, that which offered most first.
pub fn options(statistics: &Statistics) -> Vec<&[CardChoice]> {
    let mut options: Vec<&[CardChoice]> = statistics.cards.chunk_by(|one, other| one.option == other.option).collect();
    options.sort_by_key(|cards| std::cmp::Reverse(cards.iter().map(|choice| choice.chosen.of).sum::<u64>()));
    options
}

pub fn is_random(statistics: &Statistics) -> bool {
    statistics.seating.iter().all(|bot| *bot == Bot::Random)
}

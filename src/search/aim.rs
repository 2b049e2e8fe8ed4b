//! What a finished game is worth to each seat.
//!
//! Winning counts most. The score counts too, since it tells a near miss from a rout, and is all that some games give.
//! Whether a high or a low one is good is learned from who wins.

use crate::{
    check::{Ending, Rules},
    state::State,
};

/// The share of a game's worth that goes by the score, where it can also be won.
const SHARE_OF_SCORE: f64 = 0.4;
const NOTICEABLE: f64 = 1e-9;

/// How a game ended for one seat.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// 1 for a win, and a half if the game was drawn or not finished.
    pub victory: f64,
    pub score: f64,
    /// How far that is above the mean of its rivals' scores.
    pub lead: f64,
}

/// One for each seat, or for the onlooker who plays a table with none.
pub fn finishes(rules: &Rules, state: &State, finishes: &mut Vec<Finish>) {
    let seats = rules.zones.players();
    let score = |seat: usize| if seat < seats { state.pool.as_float(state.score(seat)) } else { 0.0 };
    let total: f64 = (0..seats).map(score).sum();
    finishes.clear();
    for seat in 0..seats.max(1) {
        let team = rules.teams.get(seat).map_or(&[][..], |&team| state.pool.items(team));
        let ours: f64 = team.iter().map(|partner| score(partner.index())).sum();
        let lead = match seats - team.len() {
            0 => 0.0,
            rivals => ours / team.len() as f64 - (total - ours) / rivals as f64,
        };
        let has_won = |winner: &u32| team.iter().any(|partner| partner.index() == *winner as usize);
        let victory = match state.ending() {
            Some(Ending::Drawn) | None => 0.5,
            Some(Ending::Won) if seats == 0 => 1.0,
            Some(Ending::Won | Ending::Lost | Ending::Stuck | Ending::Finished) => {
                f64::from(u8::from(state.winners().iter().any(has_won)))
            }
        };
        finishes.push(Finish { victory, score: score(seat), lead });
    }
}

/// Running sums of a number, and of how it goes with victory.
#[derive(Clone, Copy, Debug, Default)]
struct Spread {
    sum: f64,
    squares: f64,
    with_victory: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Aim {
    count: f64,
    victories: Spread,
    scores: Spread,
    leads: Spread,
    has_had_a_loser: bool,
}

impl Aim {
    /// Takes in one game.
    pub fn observe(&mut self, finishes: &[Finish]) {
        self.has_had_a_loser |= finishes.iter().any(|finish| finish.victory != finishes[0].victory);
        for &Finish { victory, score, lead } in finishes {
            self.count += 1.0;
            for (spread, value) in [(&mut self.victories, victory), (&mut self.scores, score), (&mut self.leads, lead)]
            {
                spread.sum += value;
                spread.squares += value * value;
                spread.with_victory += value * victory;
            }
        }
    }

    /// Whether any two games have been worth different amounts.
    pub fn has_a_direction(&self) -> bool {
        [self.victories, self.scores].into_iter().any(|spread| self.variance(spread) > NOTICEABLE)
    }

    /// Whether any seat has done better than another.
    pub fn is_a_contest(&self) -> bool {
        self.has_had_a_loser || self.leads.squares > NOTICEABLE
    }

    fn variance(&self, spread: Spread) -> f64 {
        spread.squares / self.count - (spread.sum / self.count).powi(2)
    }

    /// From 0 to 1, going by the games that have been observed.
    pub fn worth(&self, finish: Finish) -> f64 {
        // Players who all score alike are playing together.
        let (spread, value) =
            if self.leads.squares > NOTICEABLE { (self.leads, finish.lead) } else { (self.scores, finish.score) };
        let variance = self.variance(spread);
        if variance.is_nan() || variance < NOTICEABLE {
            return finish.victory;
        }
        let is_low_good = spread.with_victory - spread.sum * self.victories.sum / self.count < -NOTICEABLE;
        let standing = (value - spread.sum / self.count) / variance.sqrt() * if is_low_good { -1.0 } else { 1.0 };
        let share = if self.variance(self.victories) > NOTICEABLE { SHARE_OF_SCORE } else { 1.0 };
        (1.0 - share) * finish.victory + share * (0.5 + 0.5 * standing / (2.0 + standing.abs()))
    }
}

//! Finding a deal worth playing.

use std::time::Duration;

use rayon::prelude::*;

use super::{Budget, Pulse, Solver, Verdict};
use crate::{
    engine::{Move, Progress, Table},
    model::{Code, Error},
};

/// A game's own first seeds set the scale of difficulty.
const SAMPLE: u64 = 60;
/// With no limit of time, every machine finds the same deal.
const BUDGET: Budget = Budget { time: Duration::MAX, states: 50_000, memory: 1 << 30 };
const MOST_TRIES: u64 = 1_000;

/// What a deal must be. Its *effort* is how many positions the solver stores before it wins, and is
/// ranked among the won deals of the game's seeds 0 to 59.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difficulty {
    /// Won, with any effort.
    Winnable,
    /// Won, with an effort in the lowest sixth.
    VeryEasy,
    /// Won, with an effort above that and in the lower half.
    Easy,
    /// Won, with an effort in the highest sixth.
    Hard,
}

/// A seed, and the deal that it gives.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Dealt {
    /// The seed.
    pub seed: u64,
    /// The ids in the order in which they are drawn, as [`Table::set_deal`] takes them.
    pub deal: String,
    /// Its effort, if it was solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<u64>,
}

impl Table {
    /// The first deal, from this table's seed on, that is as `wanted`. The table must be at its opening.
    pub fn find_deal(&self, wanted: Option<Difficulty>, pulse: &Pulse) -> Result<Dealt, Error> {
        let seeded = |seed: u64| {
            let mut table = self.clone();
            table.set_seed(seed).map(|()| table)
        };
        let first = Dealt { seed: self.seed(), deal: seeded(self.seed())?.first_shuffle()?, states: None };
        let Some(wanted) = wanted else { return Ok(first) };
        let solver = Solver::new(self)?;
        let effort = |seed: u64| {
            let solution = solver.solve(&seeded(seed)?, BUDGET, pulse)?;
            Ok::<_, Error>((solution.verdict == Verdict::Won).then_some(solution.states))
        };
        let sample = (0..if wanted == Difficulty::Winnable { 0 } else { SAMPLE }).into_par_iter().map(effort);
        let mut scale: Vec<u64> = sample.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        scale.sort_unstable();
        let sixth = |sixths: usize| scale.get(scale.len() * sixths / 6).copied();
        let range = match wanted {
            Difficulty::Winnable => 0..=u64::MAX,
            Difficulty::VeryEasy => 0..=sixth(1).unwrap_or(u64::MAX),
            Difficulty::Easy => sixth(1).unwrap_or(0)..=sixth(3).unwrap_or(u64::MAX),
            Difficulty::Hard => sixth(5).unwrap_or(0)..=u64::MAX,
        };
        for seed in (0..MOST_TRIES).map(|later| first.seed.wrapping_add(later)).take_while(|_| !pulse.is_stopped()) {
            if let Some(states) = effort(seed)?.filter(|states| range.contains(states)) {
                return Ok(Dealt { seed, deal: seeded(seed)?.first_shuffle()?, states: Some(states) });
            }
        }
        let reason =
            if pulse.is_stopped() { "before the search was stopped".into() } else { format!("in {MOST_TRIES} seeds") };
        Err(Error::plain(Code::Limit, format!("no such deal was found {reason}")))
    }

    /// Steps up to the first shuffle, and says how it came out.
    fn first_shuffle(mut self) -> Result<String, Error> {
        let progress = self.advance();
        let Some(order) = self.machine.state.clone().first_shuffle() else {
            let before = if progress? == Progress::Decision { " before its first decision" } else { "" };
            return Err(Error::plain(Code::Request, format!("this table does not shuffle{before}, so it has no deal")));
        };
        let ids =
            order.iter().rev().map(|&definition| self.names().word(self.machine.state.house_card(Some(definition))));
        Ok(Move { words: ids.collect(), answer: None, prompt: None }.to_string())
    }
}

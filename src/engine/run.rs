//! Many steps at once.

use super::{Progress, Table};
use crate::{
    model::{Code, Error, Problem, limits},
    state::Stream,
};

/// A source of random moves, apart from the table's shuffles, so that the moves it picks replay.
#[derive(Clone, Debug)]
pub struct Dice(pub(crate) Stream);

impl Dice {
    /// The dice that a table's seed and the steps taken so far give.
    pub fn of(table: &Table) -> Self {
        Self(Stream::aside(table.seed(), table.steps_taken()))
    }
}

/// What `coupes run` does to a table.
///
/// ```
/// use coupes::{Run, Table};
///
/// let mut table = Table::open("cinquillo")?;
/// Run { random: true, ..Run::default() }.perform(&mut table, |_| Ok::<_, coupes::Error>(()))?;
/// assert_eq!(table.outcome().map(|outcome| outcome.winners.len()), Some(1));
/// # Ok::<(), coupes::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// Moves to play first, with the steps that lead to each. They may name any card, whoever the viewer is.
    pub moves: Vec<String>,
    /// Whether to choose evenly at later decisions, rather than stop.
    pub random: bool,
    /// Whether to step back. A table at its opening is played through first, unless `steps` is given.
    pub reverse: bool,
    /// The most steps to take in that direction, after the moves.
    pub steps: Option<u64>,
}

impl Run {
    /// Steps the table, and calls `stepped` after each step.
    pub fn perform<E: From<Error>>(
        &self,
        table: &mut Table,
        mut stepped: impl FnMut(&mut Table) -> Result<(), E>,
    ) -> Result<(), E> {
        let (start, through) = (table.steps_taken(), !self.reverse || (table.is_opening() && self.steps.is_none()));
        let mut number = 0;
        for mut text in self.moves.iter().map(String::as_str) {
            while !text.is_empty() {
                while table.limited_step(start)? == Progress::Stepped {
                    stepped(table)?;
                }
                number += 1;
                text = table.play_scripted(text).map_err(|error| error.during(format_args!("move {number}")))?;
                stepped(table)?;
            }
        }
        let (mut dice, most) = (Dice::of(table), self.steps.unwrap_or(u64::MAX));
        let mut random_moves = 0;
        for _ in 0..if through { most } else { 0 } {
            match table.limited_step(start)? {
                Progress::Stepped => {}
                Progress::Decision if self.random && self.steps.is_none() && random_moves == limits::RANDOM_MOVES => {
                    return Err(table.endless_play().into());
                }
                Progress::Decision if self.random => random_moves += u64::from(table.play_random(&mut dice)?),
                _ => break,
            }
            stepped(table)?;
        }
        for _ in 0..if self.reverse { most } else { 0 } {
            if !table.step_back()? {
                break;
            }
            stepped(table)?;
        }
        Ok(())
    }
}

impl Table {
    /// Takes every step that needs no move, up to the next decision or the end.
    pub fn advance(&mut self) -> Result<Progress, Error> {
        let start = self.steps_taken();
        loop {
            match self.limited_step(start)? {
                Progress::Stepped => {}
                progress => return Ok(progress),
            }
        }
    }

    #[inline]
    fn limited_step(&mut self, start: u64) -> Result<Progress, Error> {
        if self.steps_taken() - start >= self.machine.allowance as u64 && !self.is_finished() {
            return Err(self.too_many_steps());
        }
        self.step()
    }

    /// A patience with redeals can be played at random for ever.
    #[cold]
    fn endless_play(&self) -> Error {
        let message = format!("random play passed the limit of {} moves, so it may never end", limits::RANDOM_MOVES);
        self.at_current(Problem::unplaced(Code::Limit, message).help("say how far to play with --steps"))
    }

    #[cold]
    pub(crate) fn too_many_steps(&self) -> Error {
        let problem = Problem::unplaced(
            Code::Limit,
            format!("the run passed the limit of {} steps, so it may never end", self.machine.allowance),
        );
        self.at_current(problem.help("if it does end, raise the limit with --max-steps"))
    }
}

//! One person's time at a table: what can be redone, and what it has cost.

use std::time::Duration;

use rust_decimal::Decimal;

use super::{Decision, Progress, Table};
use crate::{
    check::{Action, Charge},
    model::{Code, Error},
};

/// What a sitting has used, and a table's `charges` put a price on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Hints asked for.
    pub hints: u64,
    /// The viewer's moves that were taken back.
    pub undos: u64,
    /// Those of them that were redone.
    pub redos: u64,
    /// Time at the table.
    pub elapsed: Duration,
}

/// A step that was taken back.
#[derive(Clone, Debug)]
struct Undone {
    played: Option<String>,
    is_own: bool,
}

/// A [`Table`], with what undo must not undo: the steps to redo, and the [`Tally`] that charges are made on.
///
/// The sitting is that of the table's [viewer](Table::view_as). Without one, every move is its own.
///
/// ```
/// use coupes::{Sitting, Table};
///
/// let mut sitting = Sitting::new(Table::from_text(
///     "players me
///      card turn { option gain { score 10 } }
///      house turn
///      charge 3 per undo",
/// )?);
/// let opening = sitting.table().to_json()?;
/// sitting.play("gain")?;
/// sitting.undo(|_| ())?;
/// assert_eq!(sitting.table().to_json()?, opening);
/// sitting.redo(|_| ())?;
/// assert_eq!(sitting.score().as_deref(), Some("7"));
/// # Ok::<(), coupes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sitting {
    table: Table,
    /// The next step to redo is last.
    undone: Vec<Undone>,
    tally: Tally,
}

impl Sitting {
    /// Sits down at a table as it stands, with nothing charged.
    pub fn new(table: Table) -> Self {
        Self { table, undone: Vec::new(), tally: Tally::default() }
    }

    /// The table. Its scores never include charges.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The decision that the next step needs, as [`Table::decision`] gives it.
    pub fn decision(&mut self) -> Result<Option<Decision>, Error> {
        self.table.decision()
    }

    /// Whether a decision is the viewer's to make.
    pub fn owns(&self, decision: &Decision) -> bool {
        self.table.viewer().zip(decision.player.as_deref()).is_none_or(|(viewer, player)| viewer == player)
    }

    /// Plays a move, for whoever decides. Any move but the one that was undone here leaves nothing to redo.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        let start = self.table.steps_taken();
        self.table.play(text)?;
        self.played(self.table.steps_taken() - start == 1);
        Ok(())
    }

    /// Plays only the move that some text starts with, and gives the text of those after it.
    pub fn play_first<'a>(&mut self, text: &'a str) -> Result<&'a str, Error> {
        self.table.play_first(text).inspect(|_| self.played(true))
    }

    fn played(&mut self, is_one_step: bool) {
        if self.undone.pop().and_then(|undone| undone.played).as_deref() != self.last_move() || !is_one_step {
            self.undone.clear();
        }
    }

    /// Takes one step. At a decision it plays the move that was undone there, if there is one.
    pub fn step(&mut self) -> Result<Progress, Error> {
        let undone = self.undone.pop();
        let progress = match undone.as_ref().and_then(|undone| undone.played.as_deref()) {
            Some(text) => self.table.play_scripted(text).map(|_| Progress::Stepped),
            None => self.table.step(),
        };
        if progress == Ok(Progress::Stepped) {
            self.tally.redos += u64::from(undone.is_some_and(|undone| undone.is_own));
        } else {
            self.undone.clear();
        }
        progress
    }

    /// Takes back one step, and says whether there was one. If it was the viewer's move, that is an undo.
    pub fn step_back(&mut self) -> Result<bool, Error> {
        let (played, moves) = (self.last_move().map(str::to_owned), self.table.spelled.len());
        if !self.table.step_back()? {
            return Ok(false);
        }
        let played = played.filter(|_| self.table.spelled.len() < moves);
        let is_own = played.is_some() && self.decision().ok().flatten().is_none_or(|decision| self.owns(&decision));
        self.tally.undos += u64::from(is_own);
        self.undone.push(Undone { played, is_own });
        Ok(true)
    }

    /// Goes back to the viewer's last decision, calling `stepped` after each step. If there was none, it
    /// changes nothing and says so.
    pub fn undo(&mut self, mut stepped: impl FnMut(&Table)) -> Result<bool, Error> {
        let mut trial = Self::new(self.table.clone());
        while trial.tally.undos == 0 {
            if trial.last_move().is_none() || !trial.step_back()? {
                return Ok(false);
            }
        }
        for _ in &trial.undone {
            self.step_back()?;
            stepped(&self.table);
        }
        Ok(true)
    }

    /// Takes undone steps again, up to the viewer's next decision, calling `stepped` after each. It says
    /// whether there were any.
    pub fn redo(&mut self, mut stepped: impl FnMut(&Table)) -> Result<bool, Error> {
        let any = self.can_redo();
        while self.can_redo() && self.step()? == Progress::Stepped {
            stepped(&self.table);
            if self.undone.last().is_some_and(|undone| undone.is_own) {
                break;
            }
        }
        Ok(any)
    }

    /// Whether any step was taken back and can be taken again.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Counts a hint.
    pub fn count_hint(&mut self) {
        self.tally.hints += 1;
    }

    /// Adds to the time at the table. The library reads no clock.
    pub fn count_time(&mut self, time: Duration) {
        self.tally.elapsed = self.tally.elapsed.saturating_add(time);
    }

    /// What has been counted so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The points that the table's `charges` come to.
    pub fn charges(&self) -> u64 {
        let Tally { hints, undos, redos, elapsed } = self.tally;
        // In the order of `Charge::UNITS`.
        let counts = [hints, undos, redos, elapsed.as_secs()];
        let cost = |charge: &Charge| charge.points.saturating_mul(counts[charge.per] / charge.every.max(1));
        self.table.shared.charges.iter().map(cost).fold(0, u64::saturating_add)
    }

    /// The viewer's score, or else the first player's, less the charges, in exact decimal digits. A table that
    /// keeps no score has none.
    pub fn score(&self) -> Option<String> {
        let (_, points) = self.table.scores().into_iter().nth(self.table.viewer_seat().unwrap_or(0))?;
        let charges = self.charges();
        let net = points.parse::<Decimal>().ok().and_then(|points| points.checked_sub(charges.into()));
        Some(net.map_or_else(|| format!("{points} - {charges}"), |net| net.to_string()))
    }

    /// The seed that gives this deal; none if the table never shuffles, or its deal is written out.
    pub fn seed(&self) -> Option<u64> {
        (self.shuffles() && self.table.machine.state.deal.is_none()).then(|| self.table.seed())
    }

    /// Starts afresh from the opening, with the shuffles of another seed and nothing charged.
    pub fn deal(&mut self, seed: u64) -> Result<(), Error> {
        if !self.shuffles() {
            return Err(Error::plain(Code::Request, "this table never shuffles, so it has no other deal"));
        }
        let mut table = self.table.clone();
        while table.step_back()? {}
        table.set_seed(seed)?;
        (table.machine.state.deal, table.last_step) = (None, None);
        *self = Self::new(table);
        Ok(())
    }

    fn shuffles(&self) -> bool {
        self.table.shared.rules.has_action(Action::is_chance)
    }

    fn last_move(&self) -> Option<&str> {
        self.table.spelled.last().map(|(_, text)| text.as_str())
    }
}

//! Going back along a table's history, to take its steps again.

use super::{Detail, Progress, Table};
use crate::{model::Error, run::Machine};

/// How far back to go.
#[derive(Clone, Copy)]
pub enum Since {
    History,
    /// To the start of the plan that is waiting, if one is.
    Plan,
}

impl Table {
    /// A copy that has gone back and reports nothing, and the move of each step from there to here.
    pub(crate) fn rewound(&self, since: Since) -> (Self, Vec<Option<String>>) {
        let (mut table, mut moves) = (Self { detail: Detail::None, ..self.clone() }, Vec::new());
        let goes_further = |table: &Self| match since {
            Since::History => table.has_whole_history || !table.machine.state.trail().is_empty(),
            Since::Plan => table.machine.state.last_step_waited(),
        };
        while goes_further(&table) {
            let played = table.move_of_last_step().map(str::to_owned);
            if table.step_back() != Ok(true) {
                break;
            }
            moves.push(played);
        }
        moves.reverse();
        (table, moves)
    }

    /// Takes a step of a history again, and says whether it was one step.
    pub(super) fn retake(&mut self, played: Option<&str>) -> Result<bool, Error> {
        match played {
            Some(text) => self.play_scripted(text).map(str::is_empty),
            None => self.step().map(|progress| progress == Progress::Stepped),
        }
    }

    pub(crate) fn stands_as(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|table| (table.index(), table.standing().ok()));
        ours == theirs
    }

    /// A table with no history whose machine is at this one's decision, with other cards.
    pub(crate) fn in_place_of(&self, mut machine: Machine) -> Self {
        match self.machine.state.waiting() {
            Some(_) => machine.state.wait(),
            None => machine.state.leave_plan(),
        }
        Self { steps: self.steps, has_whole_history: false, ..Self::new(self.shared.clone(), machine, Vec::new()) }
    }

    /// Goes on from a copy that has come to this position again.
    pub(super) fn take_over(&mut self, mut again: Self) {
        again.machine.state.clear_events();
        (self.machine, self.spelled, self.places, self.viewer) =
            (again.machine, again.spelled, again.places, again.viewer);
    }
}

//! Where a waiting plan is. No save holds that, so it is found again by replaying the plan's moves.

use std::sync::Arc;

use super::{Table, places::Places, retracing::Since};
use crate::{
    lower::Lowered,
    model::{Code, Error, Problem, quoted},
    run::Machine,
};

impl Table {
    /// Whether the current card's plan is waiting, at a place that is not known.
    #[inline]
    pub(super) fn has_lost_its_place(&self) -> bool {
        self.machine.state.last_step_waited() && self.machine.state.waiting().is_none()
    }

    /// After a step back, puts the plan where it was waiting then, if that is remembered.
    #[inline]
    pub(super) fn recall_place(&mut self) {
        if let Some(place) = self.places.back_to(self.machine.state.trail().len())
            && self.machine.state.last_step_waited()
        {
            self.machine.state.return_to(place);
        }
    }

    /// Runs another program from now on. Places in the last one mean nothing in it.
    pub(super) fn switch_to(&mut self, code: &Arc<Lowered>) {
        if !Arc::ptr_eq(&self.code, code) {
            self.code = code.clone();
            self.places = Places::default();
            self.machine.state.leave_plan();
        }
    }

    /// A machine at this position with no past, on which a program can go on.
    pub(crate) fn machine_for(&self, code: &Arc<Lowered>) -> Result<Machine, Error> {
        if !self.machine.state.last_step_waited() || (Arc::ptr_eq(&self.code, code) && !self.has_lost_its_place()) {
            return Ok(self.machine.without_past());
        }
        let mut table = self.clone();
        table.switch_to(code);
        table.find_place()?;
        Ok(table.machine.without_past())
    }

    /// Takes the waiting plan's steps again. Unless they lead to this very position, nothing changes.
    #[cold]
    pub(super) fn find_place(&mut self) -> Result<(), Error> {
        let (mut again, moves) = self.rewound(Since::Plan);
        for played in &moves {
            let reason = match (again.retake(played.as_deref()), played) {
                (Ok(true), _) if again.machine.state.last_step_waited() => continue,
                // A move or an error could give a hidden card away.
                _ if self.viewer.is_some() => "its steps cannot be taken again".to_owned(),
                (Err(error), _) => format!("taking its steps again, {}", error.diagnostics()[0].message),
                (Ok(_), Some(text)) => format!("it no longer waits after the move {}", quoted(text)),
                (Ok(_), None) => "it no longer waits where it did".to_owned(),
            };
            return Err(self.cannot_go_on(&reason, moves.len()));
        }
        if !again.stands_as(self) {
            return Err(self.cannot_go_on("its moves now lead to another position", moves.len()));
        }
        self.take_over(again);
        Ok(())
    }

    pub(crate) fn cannot_go_on(&self, reason: &str, steps: usize) -> Error {
        let message = format!("this plan was waiting when the table was saved, and cannot go on: {reason}");
        let help = format!("step back to the start of the plan with `run --reverse --steps {steps}`, or undo the edit");
        self.at_current(Problem::unplaced(Code::History, message).help(help))
    }
}

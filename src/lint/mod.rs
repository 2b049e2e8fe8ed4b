//! Lints: what a table is allowed to say, and probably does not mean.
//!
//! Each takes time in proportion to the table's size, and keeps quiet where it cannot be sure.

mod advice;
mod conditions;
mod events;
mod leaks;
mod loops;
mod reach;
mod source;
mod truth;
mod values;

pub(crate) use source::is_bundled;

use crate::{
    engine::Table,
    model::{Diagnostic, Problem, Problems, limits, with_deep_stack},
};

impl Table {
    /// The warnings that `coupes check` adds to [`Table::warnings`]: the first 20 of each lint. Each has a
    /// code, a place and a fix. An error comes before them if the table's waiting plan cannot go on.
    ///
    /// ```
    /// let table = coupes::Table::from_text("card played  card forgotten  house played")?;
    /// assert_eq!(table.lints()[0].code, coupes::Code::Unreachable);
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn lints(&self) -> Vec<Diagnostic> {
        let run = |lint: fn(&mut Findings<'_>)| {
            let mut findings = Findings { table: self, problems: Problems::default() };
            with_deep_stack(|| lint(&mut findings));
            findings.problems.warnings
        };
        let found = [reach::lint, conditions::lint, loops::lint, events::lint, leaks::lint, values::lint, advice::lint]
            .map(run)
            .concat();
        let lost_place = self.machine_for(&self.shared.play).err().map(|error| error.diagnostics().to_vec());
        [lost_place.unwrap_or_default(), Diagnostic::all(&self.shared.tree, &found)].concat()
    }
}

/// What one lint has found in a table.
struct Findings<'t> {
    table: &'t Table,
    problems: Problems,
}

impl Findings<'_> {
    /// Adds a warning, unless there are enough or it lies in a bundled file, which the author cannot change.
    fn warn(&mut self, problem: impl FnOnce() -> Problem) {
        if self.problems.warnings.len() < limits::ERRORS {
            let problem = problem().warning();
            if !problem.labels.iter().all(|&(span, _)| is_bundled(&self.table.shared.tree, span)) {
                self.problems.add(problem);
            }
        }
    }
}

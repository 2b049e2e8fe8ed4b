//! `coupes run`

use std::path::PathBuf;

use coupes::{Content, Detail, Error, Form, Outputs, Run, Step, Style, Table};

use super::{
    input::Input,
    output::{Failure, Force, diagnose, even_if_unread, note, print, style},
};

/// The trace is aligned, and printed, this many steps at a time.
const PAGE: usize = 2_000;

/// Which steps to take, and who is looking.
#[derive(clap::Args)]
#[group(skip)]
pub struct Course {
    #[command(flatten)]
    pub input: Input,
    /// Step back to the opening; from the opening, play through and then back
    #[arg(long)]
    reverse: bool,
    /// Take at most this many steps, after any moves
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Choose evenly among the legal moves, instead of stopping at a decision
    #[arg(long)]
    random: bool,
    /// Show only what this player may see
    #[arg(long = "as", value_name = "PLAYER")]
    viewer: Option<String>,
    #[command(flatten)]
    force: Force,
}

impl Course {
    pub fn prepare(&self) -> Result<(Table, Run, Outputs), Error> {
        let (mut table, outputs) = self.input.table_and_outputs(&self.force)?;
        table.view_as(self.viewer.as_deref())?;
        diagnose(&table.warnings());
        let run = Run { random: self.random, reverse: self.reverse, steps: self.steps, ..self.input.moves()? };
        Ok((table, run, outputs))
    }
}

/// Step through a table, forwards or backwards, and show what happened
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes run table.json --reverse\n  coupes run hearts --seed 7 --random --as p1")]
pub struct Arguments {
    #[command(flatten)]
    course: Course,
    /// Print the resulting table as JSON, and nothing else
    #[arg(long)]
    json: bool,
    /// Save the resulting table, atomically; FILE may be an earlier save
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the moves played since the opening, one a line, for --moves-file
    #[arg(long, value_name = "FILE", conflicts_with = "viewer")]
    record: Option<PathBuf>,
    /// Show how each condition came out, and where it is written
    #[arg(long)]
    explain: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let (mut table, run, mut outputs) = self.course.prepare()?;
        self.out.iter().try_for_each(|path| outputs.claim(path, Content::Save))?;
        self.record.iter().try_for_each(|path| outputs.claim(path, Content::Report))?;
        // The run is made silently first, so that a mistake or an endless loop prints no trace.
        let start = (!self.json || self.explain).then(|| table.clone());
        run.perform(&mut table, |_| Ok::<_, Error>(()))?;
        let decision = match (!self.json).then(|| table.decision()) {
            Some(Err(error)) if run.steps.is_none() && !run.reverse => return Err(error.into()),
            // A mistake in a step that the run never came to is not this run's.
            listed => listed.and_then(Result::ok).flatten(),
        };
        let json = self.json.then(|| table.to_json()).transpose()?;
        let mut files = Vec::new();
        if let Some(path) = &self.out {
            files.push((path, table.to_form(Form::of(path))?));
        }
        if let Some(path) = &self.record {
            files.push((path, table.moves_played().map(|played| format!("{played}\n")).collect()));
        }
        // Files come last, so that a run that fails writes none.
        let traced = start.map_or(Ok(()), |start| self.trace(start, &run));
        let shown = json.unwrap_or_else(|| coupes::picture(&table, decision.as_ref(), style()));
        even_if_unread(traced.and_then(|()| print(&shown)))?;
        Ok(files.iter().try_for_each(|(path, content)| coupes::write_file(path, content))?)
    }

    fn trace(&self, mut table: Table, run: &Run) -> Result<(), Failure> {
        let show = |steps: &[Step], end: &str| {
            if self.json {
                note(coupes::trace(steps, Style { colour: false, ..style() }).trim_end());
                return Ok(());
            }
            print(&(coupes::trace(steps, style()) + end))
        };
        let mut steps = Vec::new();
        table.watch(if self.explain { Detail::Reasons } else { Detail::Effects });
        run.perform(&mut table, |table| {
            if steps.len() == PAGE {
                show(&std::mem::take(&mut steps), "")?;
            }
            steps.extend(table.last_step().cloned());
            Ok::<_, Failure>(())
        })?;
        if steps.is_empty() { Ok(()) } else { show(&steps, "\n") }
    }
}

//! `coupes view`

use std::path::PathBuf;

use super::{output::Failure, page, run::Course};

/// Write a run as one web page that steps through it in both directions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes view table.json --out run.html\n  \
                        coupes view hearts --seed 7 --random --as p1 --out hand.html")]
pub struct Arguments {
    #[command(flatten)]
    course: Course,
    /// The page to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Taken as `run` takes it; a page always explains
    #[arg(long, hide = true)]
    explain: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let (table, run, mut outputs) = self.course.prepare()?;
        outputs.claim(&self.out, coupes::Content::Report)?;
        page::write_run(&self.out, &self.course.input.table, table, &run)
    }
}

//! `coupes explore`

use std::fmt::Write;

use coupes::{Endings, Paths, printable};

use super::{
    batch::{Batch, Limits, Line, PULSE, Which},
    output::{Failure, print, print_json},
};

const DEAD_ENDS_SHOWN: usize = 10;

/// Follow every move: count the paths to a depth, or find all the endings and dead ends
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes explore onitama --depth 5\n  coupes explore cinquillo --seed 3")]
pub struct Arguments {
    #[command(flatten)]
    batch: Batch,
    /// Count the sequences of 1 to D moves, instead of finding endings
    #[arg(long, value_name = "D", conflicts_with_all = ["timeout", "max_states", "memory"])]
    depth: Option<usize>,
    #[command(flatten)]
    limits: Limits,
    /// Print a line of JSON for each deal
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let deals = self.batch.prepare()?;
        match self.depth {
            Some(depth) => deals.each(
                "paths",
                |table| table.count_paths(depth, &PULSE),
                |which, found| self.show(which, found, paths),
            ),
            None => deals.each(
                "positions",
                |table| table.explore(self.limits.budget(deals.count()), &PULSE),
                |which, found| self.show(which, found, endings),
            ),
        }
    }

    fn show<T: serde::Serialize>(&self, which: Which, result: T, words: fn(&T) -> String) -> Result<(), Failure> {
        if self.json {
            return print_json(&Line { which, result });
        }
        print(&which.label().map_or_else(|| words(&result), |label| format!("{label}\n{}\n", words(&result))))
    }
}

fn paths(found: &Paths) -> String {
    let width = found.paths.iter().map(|count| count.to_string().len()).fold(5, usize::max);
    let mut text = format!("moves  {:>width$}\n", "paths");
    found.paths.iter().zip(1..).for_each(|(count, depth)| _ = writeln!(text, "{depth:>5}  {count:>width$}"));
    text + if found.complete { "" } else { "partial: stopped before every path was counted\n" }
}

fn endings(found: &Endings) -> String {
    let extent = if found.complete {
        "the search was complete"
    } else {
        "partial: the search was cut short, so there may be more"
    };
    let mut text = format!("endings: {}, among {} positions; {extent}\n", found.endings, found.states);
    let width = found.endings.to_string().len() + 2;
    found.outcomes.iter().for_each(|(outcome, count)| _ = writeln!(text, "{count:>width$}  {outcome}"));
    for dead_end in found.dead_ends.iter().take(DEAD_ENDS_SHOWN) {
        _ = writeln!(
            text,
            "dead end: {}",
            if dead_end.moves.is_empty() {
                "before any move".into()
            } else {
                printable(&dead_end.moves.join("; ")).into_owned()
            }
        );
    }
    text + if found.dead_ends.len() > DEAD_ENDS_SHOWN { "--json lists more dead ends\n" } else { "" }
}

//! `coupes games`

use coupes::Table;

use super::output::{Failure, print};

/// List the bundled games, whose names stand in place of a file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes games\n  coupes fmt klondike --to text > mine.coupes")]
pub struct Arguments {}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let width = coupes::games().iter().map(|game| game.name.len()).max().unwrap_or(0);
        coupes::games().iter().try_for_each(|game| {
            print(&format!(
                "{:width$}  {}\n",
                game.name,
                Table::from_text(game.source)?.description().unwrap_or_default()
            ))
        })
    }
}

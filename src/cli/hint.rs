//! `coupes hint`

use std::time::Duration;

use coupes::{Error, Prospect, printable};
use serde_json::json;

use super::{
    batch::seconds,
    input::Input,
    output::{Failure, print, print_json},
};

/// List the legal moves, best first, each marked winning, losing or unknown
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes hint klondike --seed 7\n  coupes hint saved.json --timeout 5")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// How long to think, in all
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    timeout: Duration,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let mut table = self.input.table()?.with_bundled_strategy();
        self.input.moves()?.perform(&mut table, |_| Ok::<_, Error>(()))?;
        table.advance()?;
        let hint = table.hint(self.timeout)?;
        if self.json {
            let moves: Vec<_> = hint
                .moves
                .iter()
                .map(|(legal, prospect)| json!({ "move": legal.to_string(), "prospect": prospect }))
                .collect();
            return print_json(&json!({ "moves": moves, "hopeless": hint.hopeless }));
        } else if hint.moves.is_empty() {
            return print(&table.outcome().map_or_else(
                || "every card has been considered\n".into(),
                |outcome| format!("the game is over: {outcome}\n"),
            ));
        }
        for (legal, prospect) in &hint.moves {
            let mark = match prospect {
                Prospect::Winning => "winning",
                Prospect::Unknown => "unknown",
                Prospect::Losing => "losing ",
            };
            print(&format!("{mark}  {}\n", printable(&legal.to_string())))?;
        }
        print(if hint.hopeless { "\nThis position can no longer be won.\n" } else { "" })?;
        print(if table.players().count() <= 1 { "\nThe hint sees every card, hidden or not.\n" } else { "" })
    }
}

//! `coupes schema`

use coupes::Schema;

use super::output::{Failure, print};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    Table,
    Card,
    Plan,
}

/// Print a JSON Schema, for an editor to complete and check tables with
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coupes schema > table.schema.json")]
pub struct Arguments {
    /// What the schema describes
    #[arg(default_value = "table")]
    of: Subject,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let schema = match self.of {
            Subject::Table => Schema::Table,
            Subject::Card => Schema::Card,
            Subject::Plan => Schema::Plan,
        };
        print(&schema.text())
    }
}

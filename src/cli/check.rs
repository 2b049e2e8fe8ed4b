//! `coupes check`

use std::path::PathBuf;

use coupes::{Diagnostic, Loader, Severity};

use super::{
    input::open,
    output::{Failure, diagnose, print, print_json},
};

/// Check tables against the schema, and for mistakes that show before running
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coupes check table.json games/*.coupes")]
pub struct Arguments {
    /// Tables, bundled games' names, or - for JSON on standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print each error and warning as a line of JSON
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let mut failed = false;
        for path in &self.files {
            let found =
                open(&Loader::new(), path).map_or_else(|error| error.diagnostics().to_vec(), |table| table.warnings());
            failed |= found
                .iter()
                .any(|diagnostic: &Diagnostic| self.deny_warnings || diagnostic.severity == Severity::Error);
            if self.json {
                found.iter().try_for_each(print_json)?;
            } else if found.is_empty() {
                print(&format!("{}: ok\n", coupes::printable(&path.display().to_string())))?;
            } else {
                diagnose(&found);
            }
        }
        if failed { Err(Failure::Reported) } else { Ok(()) }
    }
}

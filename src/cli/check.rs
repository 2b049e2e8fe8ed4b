//! `coupes check`

use std::path::{Path, PathBuf};

use coupes::{Code, Diagnostic, Error, Loader, Recorder, Severity};

use super::{
    input::open,
    output::{Failure, diagnose, print, print_json},
    watch,
};

/// Check tables against the schema, and for mistakes that show before running
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes check table.json games/*.coupes\n  coupes check table.coupes --watch")]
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
    /// Check again whenever a table, or a file that it includes, changes
    #[arg(long)]
    watch: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        if self.watch && self.files.iter().any(|path| path == Path::new("-")) {
            return Err(Error::plain(Code::Request, "standard input cannot be watched; name a file").into());
        }
        watch::repeat(self.watch, |inputs| {
            let recorder = Recorder::default();
            let result = self.check(&Loader::with_resolver(&recorder));
            *inputs = recorder.into_paths();
            result
        })
    }

    fn check(&self, loader: &Loader<'_>) -> Result<(), Failure> {
        let mut failed = false;
        for path in &self.files {
            let found = match open(loader, path) {
                Ok(table) => [table.warnings(), table.lints()].concat(),
                Err(error) => error.diagnostics().to_vec(),
            };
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

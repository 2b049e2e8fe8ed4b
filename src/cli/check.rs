//! `coupes check`

use std::path::{Path, PathBuf};

use coupes::{Code, Diagnostic, Error, Form, Loader, Recorder, Severity};

use super::{
    input::{open, read_source},
    output::{Failure, diagnose, even_if_unread, print, print_json},
    watch,
};

/// Check tables against the schema, and for mistakes that show before running
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes check table.json games/*.coupes\n  coupes check table.coupes --watch")]
pub struct Arguments {
    /// Tables, lone cards, bundled games' names, or - for JSON on standard input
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
            let (found, subject) = findings(loader, path);
            // Other commands only warn of an ignored plan, so that tables which have one still load.
            let fails = |found: &Diagnostic| found.severity == Severity::Error || found.code == Code::IgnoredPlan;
            failed |= found.iter().any(|found| self.deny_warnings || fails(found));
            let shown = if self.json {
                found.iter().try_for_each(print_json)
            } else if found.is_empty() {
                print(&format!("{}: ok{subject}\n", coupes::printable(&path.display().to_string())))
            } else {
                diagnose(&found);
                Ok(())
            };
            if self.watch { shown } else { even_if_unread(shown) }?;
        }
        if failed { Err(Failure::Reported) } else { Ok(()) }
    }
}

/// What is wrong with a file, and what to add to "ok" if nothing is.
fn findings(loader: &Loader<'_>, path: &Path) -> (Vec<Diagnostic>, &'static str) {
    let error = match open(loader, path) {
        Ok(table) => return ([table.warnings(), table.lints()].concat(), ""),
        Err(error) => error,
    };
    let may_be_a_card = error.code() == Code::Schema && Form::of(path) == Form::Json;
    let text = if may_be_a_card { read_source(path).ok() } else { None };
    match text.and_then(|text| coupes::check_lone_card(&path.display().to_string(), &text)) {
        Some(Ok(())) => (Vec::new(), " as a lone card; its names are checked in a table"),
        Some(Err(in_card)) => (in_card.diagnostics().to_vec(), ""),
        None => (error.diagnostics().to_vec(), ""),
    }
}

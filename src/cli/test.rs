//! `coupes test`

use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use coupes::{Code, Content, Coverage, Error, Outputs, TestReport, TestResult, TestVerdict, Tester, printable};

use super::{
    output::{Failure, Force, diagnose, note, print, style},
    watch,
};

/// Run tables' tests: compare each with its `expect` or its snapshot, and play it back to its start
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coupes test tables/\n  coupes test quiz.coupes --filter \"wrong answer\" --accept\n  coupes test --coverage --junit report.xml"
)]
pub struct Arguments {
    /// Tables, and folders to search for tables
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names hold this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write the snapshots that are missing or differ
    #[arg(long)]
    accept: bool,
    /// List the cards never considered, and the conditions never seen true or never seen false
    #[arg(long)]
    coverage: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Test again whenever a table, a file that it reads or a snapshot changes
    #[arg(long, conflicts_with = "accept")]
    watch: bool,
    #[command(flatten)]
    force: Force,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let tester = Tester {
            filter: self.filter.clone().unwrap_or_default(),
            accept: self.accept,
            force: self.force.force,
            coverage: self.coverage,
        };
        self.claim_junit(&[])?;
        watch::repeat(self.watch, |inputs| {
            let mut report = tester.run(&self.paths);
            *inputs = std::mem::take(&mut report.inputs);
            self.claim_junit(inputs)?;
            let shown = if report.results.is_empty() { Err(self.nothing_found(&report).into()) } else { show(&report) };
            self.junit.iter().try_for_each(|path| coupes::write_file(path, &report.junit()))?;
            match shown {
                Ok(()) | Err(Failure::Output(_)) if !report.passed() && !self.watch => Err(Failure::Reported),
                shown => shown,
            }
        })
    }

    /// This is asked before the tests run, and again once it is known what they read.
    fn claim_junit(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        let Some(path) = &self.junit else { return Ok(()) };
        let mut outputs = Outputs::new(self.force.force);
        inputs.iter().for_each(|input| outputs.protect(input));
        outputs.claim(path, Content::Report)
    }

    fn nothing_found(&self, report: &TestReport) -> Error {
        let paths: Vec<String> = self.paths.iter().map(|path| shown(path)).collect();
        let message = match &self.filter {
            Some(filter) if report.filtered_out > 0 => {
                format!("no test's name holds `{filter}` ({} filtered out)", report.filtered_out)
            }
            _ => format!("found no test in {}", paths.join(", ")),
        };
        Error::plain(Code::Request, message)
    }
}

fn show(report: &TestReport) -> Result<(), Failure> {
    let colour = style().colour;
    let word = |word: &str, ink: AnsiColor| {
        let ink = if colour { ink.on_default() } else { anstyle::Style::new() };
        format!("{ink}{word:6}{ink:#}")
    };
    let line = |result: &TestResult| match &result.verdict {
        TestVerdict::Passed => format!("{} {}\n", word("ok", AnsiColor::Green), title(result)),
        TestVerdict::Accepted(file) => {
            format!("{} {} → {}\n", word("wrote", AnsiColor::Yellow), title(result), shown(file))
        }
        TestVerdict::Failed(_) => format!("{} {}\n", word("FAILED", AnsiColor::Red), title(result)),
    };
    let unused = report.unused_snapshots.iter().map(|file| {
        format!(
            "{} {}: no test has this snapshot, so it can be deleted\n",
            word("unused", AnsiColor::Yellow),
            shown(file)
        )
    });
    print(&report.results.iter().map(line).chain(unused).collect::<String>())?;
    for (result, failure) in report.results.iter().filter_map(|result| Some((result, result.failure()?))) {
        note(&format!("\n── {} ──", title(result)));
        diagnose(failure.error.diagnostics());
        [&failure.diff, &failure.steps].into_iter().filter(|text| !text.is_empty()).for_each(|text| note(text));
    }
    print(&format!("{}\n{}\n", report.coverage.as_ref().map(coverage).unwrap_or_default(), summary(report)))
}

fn shown(path: &Path) -> String {
    printable(&path.strip_prefix(".").ok().filter(|rest| *rest != Path::new("")).unwrap_or(path).display().to_string())
        .into_owned()
}

fn title(result: &TestResult) -> String {
    format!("{}: {}", shown(&result.table), printable(result.name.as_deref().unwrap_or("does not load")))
}

fn coverage(coverage: &Coverage) -> String {
    let gaps: String = coverage.gaps.iter().map(|gap| format!("{gap}\n")).collect();
    format!(
        "\n{gaps}coverage: {} of {} cards considered, {} of {} conditions seen both true and false\n",
        coverage.cards_considered, coverage.cards, coverage.conditions_covered, coverage.conditions
    )
}

fn summary(report: &TestReport) -> String {
    let failed = report.results.iter().filter(|result| result.failure().is_some()).count();
    let written = report.results.iter().filter(|result| matches!(result.verdict, TestVerdict::Accepted(_))).count();
    let others =
        [(written, "written"), (report.unused_snapshots.len(), "unused"), (report.filtered_out, "filtered out")];
    let others: String =
        others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")).collect();
    format!("{} passed, {failed} failed{others}", report.results.len() - failed)
}

//! Writing to the terminal, and how a command fails.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anstream::{AutoStream, ColorChoice};
use coupes::{Diagnostic, Style};
use miette::{GraphicalReportHandler, GraphicalTheme};

pub enum Failure {
    Table(coupes::Error),
    Output(io::Error),
    /// What went wrong has been said already.
    Reported,
}

impl From<coupes::Error> for Failure {
    fn from(error: coupes::Error) -> Self {
        Self::Table(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            // Whoever was reading has all they want.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Output(error) => note(&format!("error: cannot write the output: {error}")),
            Self::Table(error) => diagnose(error.diagnostics()),
            Self::Reported => {}
        }
        ExitCode::FAILURE
    }
}

/// Colour only on a terminal, and not under `NO_COLOR`.
pub fn style() -> Style {
    Style { colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never, places: true }
}

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    Ok(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())?)
}

/// Prints one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    print(&(serde_json::to_string(value).map_err(io::Error::from)? + "\n"))
}

/// A line on standard error. If that is closed there is nobody left to tell.
pub fn note(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Draws errors and warnings on standard error, each with its source line.
pub fn diagnose(diagnostics: &[Diagnostic]) {
    let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
    for diagnostic in diagnostics {
        let mut text = String::new();
        if handler.render_report(&mut text, diagnostic).is_err() {
            text = diagnostic.to_string();
        }
        note(&text.replacen("\n\n", "\n", 1));
    }
}

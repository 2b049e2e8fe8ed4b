//! Writing to the terminal, and how a command fails.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anstream::{
    AutoStream, ColorChoice,
    stream::{AsLockedWrite, RawStream},
};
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
    /// Whether all that happened is that whoever was reading has all they want.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn report(self) -> ExitCode {
        match self {
            _ if self.is_closed_pipe() => return ExitCode::SUCCESS,
            Self::Output(error) => note(&format!("error: cannot write the output: {error}")),
            Self::Table(error) => diagnose(error.diagnostics()),
            Self::Reported => {}
        }
        ExitCode::FAILURE
    }
}

/// Lets a command finish its work, and give its verdict, after whoever was reading has gone.
pub fn even_if_unread(shown: Result<(), Failure>) -> Result<(), Failure> {
    shown.or_else(|failure| if failure.is_closed_pipe() { Ok(()) } else { Err(failure) })
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Force {
    /// Replace a file even if it is read-only, a deck, or a table that would lose something
    #[arg(long)]
    pub force: bool,
}

/// Colour only on a terminal, and not under `NO_COLOR`.
pub fn style() -> Style {
    Style { colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never, places: true }
}

/// Text for a stream with no colour has none in it, so it is passed on unsearched.
fn write<S: RawStream + AsLockedWrite>(stream: S, text: &str) -> io::Result<()> {
    let choice = match AutoStream::choice(&stream) {
        ColorChoice::Never => ColorChoice::AlwaysAnsi,
        choice => choice,
    };
    let mut stream = AutoStream::new(stream, choice);
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

pub fn print(text: &str) -> Result<(), Failure> {
    Ok(write(io::stdout().lock(), text)?)
}

/// Prints one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    print(&(serde_json::to_string(value).map_err(io::Error::from)? + "\n"))
}

/// A line on standard error. If that is closed there is nobody left to tell.
pub fn note(line: &str) {
    _ = write(io::stderr().lock(), &format!("{line}\n"));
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

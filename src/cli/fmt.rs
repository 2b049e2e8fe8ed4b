//! `coupes fmt`

use std::path::{Path, PathBuf};

use coupes::{Content, Error, Form, Outputs};

use super::{
    input::read_source,
    output::{Failure, Force, diagnose, note, print},
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    Json,
    Text,
}

impl From<Target> for Form {
    fn from(target: Target) -> Self {
        if target == Target::Json { Self::Json } else { Self::Text }
    }
}

/// Lay tables out in the one standard way, or convert between JSON and text
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coupes fmt *.coupes\n  coupes fmt table.json --to text > table.coupes\n  coupes fmt hearts --to text > my-hearts.coupes"
)]
pub struct Arguments {
    /// Tables to format in place, or - to print the JSON on standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Change nothing; fail if a file is not formatted
    #[arg(long, conflicts_with = "to")]
    check: bool,
    /// Print each table in this form, and change nothing
    #[arg(long, value_name = "FORM")]
    to: Option<Target>,
    #[command(flatten)]
    force: Force,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let mut failed = false;
        for path in &self.files {
            match self.format(path) {
                Ok(()) => {}
                Err(Failure::Output(error)) => return Err(error.into()),
                Err(Failure::Table(error)) => {
                    diagnose(error.diagnostics());
                    failed = true;
                }
                Err(Failure::Reported) => failed = true,
            }
        }
        if failed { Err(Failure::Reported) } else { Ok(()) }
    }

    fn source(path: &Path) -> Result<(String, Form), Error> {
        match path.to_str().and_then(coupes::bundled_source).filter(|_| !path.is_file()) {
            Some(source) => Ok((source.to_owned(), Form::Text)),
            None => Ok((read_source(path)?, Form::of(path))),
        }
    }

    fn format(&self, path: &Path) -> Result<(), Failure> {
        let ((source, form), name) = (Self::source(path)?, path.display().to_string());
        let formatted = coupes::format(&name, &source, form, self.to.map_or(form, Form::from))?;
        // Line endings are the checkout's business.
        let same = formatted == source.replace("\r\n", "\n");
        if self.check && !same {
            note(&format!("{} is not formatted", coupes::printable(&name)));
            return Err(Failure::Reported);
        } else if !self.check && (self.to.is_some() || !path.is_file()) {
            print(&formatted)?;
        } else if !same {
            Outputs::new(self.force.force).claim(path, Content::Reformatted)?;
            let has_returns = source.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r'));
            coupes::write_file(path, &if has_returns { formatted.replace('\n', "\r\n") } else { formatted })?;
        }
        Ok(())
    }
}

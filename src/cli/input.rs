//! The table that a command works on, and the flags that set it up.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use coupes::{Code, Disk, Error, Form, Loader, Run, Table, limits};

#[derive(clap::Args)]
#[group(skip)]
pub struct Input {
    /// A .json or .coupes file, a bundled game's name, or - for JSON on standard input
    pub table: PathBuf,
    /// The seed that fixes every shuffle [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change one of the table's settings
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Make the first shuffle deal these ids in this order; a last ... leaves the rest to chance
    #[arg(long, value_name = "IDS")]
    pub deal: Option<String>,
    /// Play these moves first, separated by semicolons
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// Play the moves in this file first, one a line
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    moves_file: Option<PathBuf>,
    /// The most steps in a run, and operations in a step
    #[arg(long, value_name = "N", default_value_t = limits::STEPS)]
    max_steps: u64,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

pub fn standard_input() -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(limits::INPUT_BYTES as u64 + 4).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| Error::plain(Code::File, format!("cannot read standard input: {error}")))
}

pub fn open(loader: &Loader<'_>, path: &Path) -> Result<Table, Error> {
    if path == Path::new("-") { loader.read("<stdin>", standard_input()?, Form::Json) } else { loader.open(path) }
}

impl Input {
    /// The table with its settings, seed and deal, before any move.
    pub fn table(&self) -> Result<Table, Error> {
        let loader = self.set.iter().fold(Loader::new(), |loader, (name, value)| loader.set(name, value));
        let mut table = open(&loader, &self.table)?;
        table.set_max_steps(self.max_steps);
        self.seed.map(|seed| table.set_seed(seed)).transpose()?;
        self.deal.as_ref().map(|deal| table.set_deal(deal)).transpose()?;
        Ok(table)
    }

    /// A run that plays the moves and no more.
    pub fn moves(&self) -> Result<Run, Error> {
        let text = self.moves_file.as_ref().map(|path| coupes::read_text(path, &Disk)).transpose()?;
        Ok(Run {
            moves: coupes::split_moves(text.as_deref().or(self.moves.as_deref()).unwrap_or_default()),
            steps: Some(0),
            ..Run::default()
        })
    }
}

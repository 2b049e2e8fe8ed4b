//! The table that a command works on, and the flags that set it up.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use coupes::{Code, Disk, Error, Form, Loader, Outputs, Recorder, Resolver, Run, Table, limits};

use super::output::Force;

#[derive(clap::Args)]
#[group(skip)]
pub struct Input {
    /// A .json or .coupes file, a bundled game's name, or - for JSON on standard input
    pub table: PathBuf,
    /// The seed that fixes every shuffle [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change one of the table's settings, or a card's field, as in smith.cost=5
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Make the first shuffle deal these ids in this order; a last ... leaves the rest to chance
    #[arg(long, value_name = "IDS")]
    pub deal: Option<String>,
    /// Play these moves first, separated by semicolons
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// Play the moves in this file first: one a line, or what `solve` prints
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    moves_file: Option<PathBuf>,
    /// The most steps in a run, and operations in a step
    #[arg(long, value_name = "N", default_value_t = limits::STEPS)]
    max_steps: u64,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

/// Standard input as a file called `-`. It is kept, since it can be read only once.
struct StandardInput;

impl Resolver for StandardInput {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        static READ: OnceLock<Vec<u8>> = OnceLock::new();
        let mut bytes = Vec::new();
        io::stdin().take(limits::INPUT_BYTES as u64 + 4).read_to_end(&mut bytes)?;
        Ok(READ.get_or_init(|| bytes).clone())
    }
}

/// The text of a file, or of standard input for `-`.
pub fn read_source(path: &Path) -> Result<String, Error> {
    coupes::read_text(path, if path == Path::new("-") { &StandardInput } else { &Disk })
}

pub fn open(loader: &Loader<'_>, path: &Path) -> Result<Table, Error> {
    if path != Path::new("-") {
        return loader.open(path);
    }
    let unreadable = |error| Error::plain(Code::File, format!("cannot read standard input: {error}"));
    loader.read("<stdin>", StandardInput.read(path).map_err(unreadable)?, Form::Json)
}

impl Input {
    /// The table with its settings, seed and deal, before any move.
    pub fn table(&self) -> Result<Table, Error> {
        self.read_by(&Disk, None)
    }

    /// The same with one more setting changed.
    pub fn table_with(&self, name: &str, value: &str) -> Result<Table, Error> {
        self.read_by(&Disk, Some(&(name.to_owned(), value.to_owned())))
    }

    pub fn settings(&self) -> &[(String, String)] {
        &self.set
    }

    /// The same, for a command that writes files. None of them may be one that the table includes.
    pub fn table_and_outputs(&self, force: &Force) -> Result<(Table, Outputs), Error> {
        let (recorder, mut outputs) = (Recorder::default(), Outputs::new(force.force));
        let table = self.read_by(&recorder, None)?;
        recorder.into_paths().iter().filter(|path| **path != self.table).for_each(|path| outputs.protect(path));
        Ok((table, outputs))
    }

    fn read_by(&self, resolver: &dyn Resolver, more: Option<&(String, String)>) -> Result<Table, Error> {
        let loader = self
            .set
            .iter()
            .chain(more)
            .fold(Loader::with_resolver(resolver), |loader, (name, value)| loader.set(name, value));
        let mut table = open(&loader, &self.table)?;
        table.set_max_steps(self.max_steps);
        self.seed.map(|seed| table.set_seed(seed)).transpose()?;
        self.deal.as_ref().map(|deal| table.set_deal(deal)).transpose()?;
        Ok(table)
    }

    /// A run that plays the moves and no more.
    pub fn moves(&self) -> Result<Run, Error> {
        let moves = match &self.moves_file {
            Some(path) => coupes::recorded_moves(&coupes::read_text(path, &Disk)?),
            None => coupes::split_moves(self.moves.as_deref().unwrap_or_default()),
        };
        Ok(Run { moves, steps: Some(0), ..Run::default() })
    }
}

//! The one rule for what an output may replace.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::write::{Destination, unwritable};
use crate::{
    load::{Disk, Resolver, decode, is_deck},
    model::{Code, Error, Problem, Problems, Tree, with_deep_stack},
    syntax::{self, Form, Plans},
};

/// What is to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A saved table.
    Save,
    /// The file's own content laid out afresh, with nothing lost.
    Reformatted,
    /// A row for each of some games, which may replace others.
    Rows,
    /// Anything else, such as moves, a page or a report.
    Report,
}

/// What a file holds now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Occupant {
    /// A table that a save can stand in for.
    PlainTable,
    CommentedTable,
    IncludingTable,
    Strategy,
    Deck,
    /// What `simulate` wrote.
    Rows,
    /// JSON, text form or binary data that is no table: a deck, a table with a mistake in it, or another program's file.
    Unrecognised,
    /// Nothing that coupes reads.
    Other,
}

/// The files that one command is going to write. Each is claimed before any work is done, and refused if
/// writing it would lose something.
///
/// ```
/// use coupes::{Content, Outputs};
///
/// let refusal = Outputs::new(false).claim("examples/starter.coupes".as_ref(), Content::Save).unwrap_err();
/// assert!(refusal.to_string().contains("has comments"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    force: bool,
    sources: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// With `force`, anything may be replaced.
    pub fn new(force: bool) -> Self {
        Self { force, ..Self::default() }
    }

    /// Keeps a file that the command reads, such as a deck, whatever it looks like.
    pub fn protect(&mut self, source: &Path) {
        self.sources.push(Disk.identify(source));
    }

    /// Says whether `content` may go to `path`, and remembers that it will.
    pub fn claim(&mut self, path: &Path, content: Content) -> Result<(), Error> {
        let file = match Destination::of(path).map_err(|error| unwritable(path, &error))? {
            Destination::Stream => return Ok(()),
            Destination::File(file) => file,
        };
        fs::metadata(file.parent().unwrap_or(&file)).map_err(|error| unwritable(path, &error))?;
        if let Some(loss) = self.loss(&file, content).filter(|_| !self.force) {
            let problem = Problem::unplaced(Code::File, format!("will not replace {}: {loss}", path.display()));
            return Err(problem.help("write to another file, or give --force").into());
        }
        self.claimed.push(file);
        Ok(())
    }

    fn loss(&self, file: &PathBuf, content: Content) -> Option<&'static str> {
        if self.claimed.contains(file) {
            return Some("two outputs would go to it");
        }
        let metadata = fs::metadata(file).ok()?;
        if metadata.permissions().readonly() {
            return Some("it is read-only");
        } else if content == Content::Reformatted || metadata.len() == 0 {
            return None;
        }
        match with_deep_stack(|| Occupant::of(file)) {
            Occupant::CommentedTable => Some("it is a table that has comments"),
            Occupant::IncludingTable => Some("it is a table that has includes or decks"),
            Occupant::PlainTable if content != Content::Save => Some("it is a table, and this output is not"),
            Occupant::Strategy => Some("it holds a strategy, which may have been edited"),
            Occupant::Rows if content == Content::Rows && !self.sources.contains(file) => None,
            Occupant::Deck | Occupant::Rows => Some("it is a deck"),
            _ if self.sources.contains(file) => Some("this command reads it"),
            Occupant::Unrecognised => Some("it is not a saved table, and may be a deck or a table with a mistake"),
            Occupant::PlainTable | Occupant::Other => None,
        }
    }
}

impl Occupant {
    fn of(file: &Path) -> Self {
        let (mut tree, form) = (Tree::default(), Form::of(file));
        // What is not even text was not written by coupes.
        let Some(span) = Disk.read(file).ok().and_then(|bytes| decode(&mut tree, "", bytes).ok()) else {
            return Self::Unrecognised;
        };
        if tree.source(span).lines().next().is_some_and(|header| header.contains("seed,result,winners,moves")) {
            return Self::Rows;
        } else if is_deck(file, tree.source(span)) {
            return Self::Deck;
        }
        let Some(root) = syntax::read_table(&mut tree, span, form, Plans::Shared, &mut Problems::default()) else {
            return Self::of_text(tree.source(span), form);
        };
        let table = tree.node(root);
        if table.members().len() == 1 && table.get("strategies").is_some() {
            Self::Strategy
        } else if !syntax::comments(&tree, span, form).is_empty() {
            Self::CommentedTable
        } else if table.get("include").is_some() {
            Self::IncludingTable
        } else if form == Form::Json && table.members().len() == 1 && table.get("cards").is_some() {
            Self::Deck
        } else {
            Self::PlainTable
        }
    }

    fn of_text(text: &str, form: Form) -> Self {
        let text = text.trim();
        if text.starts_with(['{', '[', '/']) || (form == Form::Text && !text.is_empty()) {
            Self::Unrecognised
        } else {
            Self::Other
        }
    }
}

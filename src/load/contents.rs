//! Reads a deck's file, in whichever format it is.

use std::path::Path;

use super::{
    files::decode_deck,
    format::{self, Format},
    list::{self, Entry},
    pointer,
    sheet::{Clauses, Packaging, Sheet, read_delimited, read_workbook},
};
use crate::{
    model::{Code, Item, Node, Problem, Problems, Span, Tree},
    syntax::{self, Plans},
};

/// A deck's cards, before they have ids.
pub enum Contents {
    /// A list of cards, or an object of cards by id.
    Values(Item),
    Sheet(Sheet),
    List(Vec<Entry>),
}

impl Contents {
    pub fn read(
        tree: &mut Tree,
        path: &Path,
        bytes: Vec<u8>,
        request: Item,
        problems: &mut Problems,
    ) -> Result<Self, Problem> {
        let name = path.display().to_string();
        let extension = format::extension(path);
        let clauses = Clauses::new(tree.node(request))?;
        if let Some(packaging) = Packaging::of(&bytes) {
            refuse_clauses(tree.node(request), "a workbook", &["at", "delimiter", "quotes", "encoding"])?;
            let grid = read_workbook(tree, &name, &bytes, packaging, &clauses)?;
            return Sheet::new(tree, grid, &clauses, problems).map(Self::Sheet);
        }
        let encoding = tree.node(request).get("encoding").map(|label| label.item);
        format::check_signature(&name, &extension, &bytes)?;
        let file = decode_deck(tree, &name, bytes, encoding, problems)?;
        let not_for_json = ["sheet", "header", "columns", "decimal", "totals", "quotes", "delimiter"];
        match Format::of(&name, &extension, tree.source(file), &clauses)? {
            Format::Json => {
                refuse_clauses(tree.node(request), "JSON", &not_for_json)?;
                let root = syntax::read_json(tree, file, Plans::Shared)?;
                pointer::locate(tree.node(root), tree.node(request)).map(Self::Values)
            }
            Format::JsonLines => {
                refuse_clauses(tree.node(request), "JSON Lines", &not_for_json)?;
                let root = read_json_lines(tree, file)?;
                pointer::locate(tree.node(root), tree.node(request)).map(Self::Values)
            }
            Format::Delimited(usual) => {
                refuse_clauses(tree.node(request), "delimited text", &["sheet"])?;
                let grid = read_delimited(tree, file, usual, &clauses)?;
                Sheet::new(tree, grid, &clauses, problems).map(Self::Sheet)
            }
            Format::List => {
                let keys = ["id", "quantity", "at", "header", "columns", "decimal", "totals", "quotes"];
                refuse_clauses(tree.node(request), "a deck list", &keys)?;
                list::read(tree, file, clauses.sheet.as_ref()).map(Self::List)
            }
        }
    }
}

/// A clause that did nothing would hide that the file is not what its author thinks.
fn refuse_clauses(request: Node<'_>, format: &str, keys: &[&str]) -> Result<(), Problem> {
    match request.members().find(|(key, _)| keys.contains(&key.characters())) {
        None => Ok(()),
        Some((key, value)) => {
            let message = format!("`{}` does not apply to this deck, which is {format}", key.characters());
            Err(Problem::new(Code::Include, value.span(), message))
        }
    }
}

/// A list of the values on the lines.
fn read_json_lines(tree: &mut Tree, file: Span) -> Result<Item, Problem> {
    let (mut lines, mut start) = (Vec::new(), file.start as usize);
    for line in tree.source(file).split(['\r', '\n']) {
        if !line.trim().is_empty() && !line.trim_start().starts_with("//") {
            lines.push(Span::new(start, start + line.len()));
        }
        start += line.len() + 1;
    }
    let mut cards = Vec::with_capacity(lines.len());
    for line in lines {
        let card = syntax::read_json(tree, line, Plans::Shared);
        cards.push(card.map_err(|problem| problem.help("in JSON Lines, each line is one whole JSON value"))?);
    }
    Ok(tree.list(file, &cards))
}

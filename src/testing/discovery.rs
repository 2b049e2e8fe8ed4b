//! Finds the tables in folders, and tells them from decks and other files.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{
    expectation::TABLE_KEYS,
    shelf::{self, has_table_extension},
};
use crate::{
    engine::Table,
    load::{Disk, Resolver, decode},
    model::{Code, Error, Node, OrderedMap, Problems, Shape, Tree},
    syntax::{Form, Plans, read_json, read_table},
};

/// What some paths lead to.
#[derive(Default)]
pub struct Found {
    /// Each file once, with whether it was named, rather than found in a folder.
    pub files: Vec<(PathBuf, bool)>,
    pub folders: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Error)>,
}

/// What a file that was found in a folder is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Table,
    /// It has no house and no tests, so it is a table only if no other includes it.
    Part,
    Other,
}

pub fn find(paths: &[&Path]) -> Found {
    let mut found = Found::default();
    for &path in paths {
        if path.is_dir() { found.search(path) } else { found.files.push((path.to_owned(), true)) }
    }
    if paths.len() > 1 {
        let mut distinct: OrderedMap<PathBuf, (PathBuf, bool)> = OrderedMap::default();
        for (path, named) in found.files {
            distinct.entry(Disk.identify(&path)).or_insert((path, named)).1 |= named;
        }
        found.files = distinct.into_values().collect();
    }
    found
}

impl Found {
    fn search(&mut self, folder: &Path) {
        let is_searched = |entry: &walkdir::DirEntry| {
            let name = entry.file_name();
            let is_generated =
                || name == shelf::FOLDER || name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists();
            let is_skipped =
                name.as_encoded_bytes().starts_with(b".") || (entry.file_type().is_dir() && is_generated());
            entry.depth() == 0 || !is_skipped
        };
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_searched) {
            match entry {
                Ok(entry) if entry.depth() == 0 || entry.file_type().is_dir() => self.folders.push(entry.into_path()),
                Ok(entry) if has_table_extension(entry.path()) => {
                    self.files.push((entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned(), false));
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    self.unreadable.push((path, Error::plain(Code::File, error.to_string())));
                }
            }
        }
    }
}

/// Only a file that failed to load is read again, so a folder of sound tables is read once.
pub fn nature(path: &Path, loaded: Option<&Table>) -> Nature {
    let form = Form::of(path);
    match loaded {
        Some(table) if stands_alone(table.root()) => Nature::Table,
        Some(_) if form == Form::Text => Nature::Part,
        Some(_) => Nature::Other,
        // What cannot be read might be a table, and a broken table must not pass unseen.
        None => outline(path, form).unwrap_or(Nature::Table),
    }
}

fn stands_alone(table: Node<'_>) -> bool {
    table.at("house").is(Shape::List) || table.get("tests").is_some()
}

fn outline(path: &Path, form: Form) -> Option<Nature> {
    let mut tree = Tree::default();
    let file = decode(&mut tree, "", Disk.read(path).ok()?).ok()?;
    let root = match form {
        Form::Text => read_table(&mut tree, file, form, Plans::Shared, &mut Problems::default())?,
        Form::Json if tree.source(file).trim_start().starts_with('[') => return Some(Nature::Other),
        Form::Json => read_json(&mut tree, file, Plans::Shared).ok()?,
    };
    Some(match tree.node(root) {
        root if form == Form::Json && !resembles_a_table(root) => Nature::Other,
        root if stands_alone(root) => Nature::Table,
        _ => Nature::Part,
    })
}

/// A deck may have `cards`, or a card called `house`, and other tools' settings may have `include`.
fn resembles_a_table(root: Node<'_>) -> bool {
    let is_house =
        |key: &str| key == "house" || (root.at("cards").is(Shape::Object) && strsim::osa_distance(key, "house") <= 1);
    let known = root.members().filter(|(key, _)| TABLE_KEYS.iter().any(|known| known == key.characters())).count();
    let telling = ["house", "current", "players", "piles", "plans", "include", "tests"];
    root.at("$schema").characters().ends_with("table.schema.json")
        || root.members().any(|(key, value)| value.is(Shape::List) && is_house(key.characters()))
        || (2 * known > root.members().len() && telling.iter().any(|key| root.get(key).is_some()))
}

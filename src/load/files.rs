//! Reading files.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::games;
use crate::{
    model::{Code, Error, Problem, Span, Tree, limits},
    syntax::Form,
};

/// Where a table's includes come from.
pub trait Resolver {
    /// The bytes of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// One name for all the paths of a file, by which a cycle of includes is found.
    fn identify(&self, path: &Path) -> PathBuf {
        path.components().collect()
    }
}

/// Reads regular files from the file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Resolver for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe or a device could wait for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        } else if metadata.len() >= limits::INPUT_BYTES as u64 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path)?.take(limits::INPUT_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identify(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }
}

/// Refuses every file. Bundled decks and games can still be included.
#[derive(Clone, Copy, Debug)]
pub struct NoFiles;

impl Resolver for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::Error::new(io::ErrorKind::NotFound, "this table was loaded without access to files"))
    }
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Problem {
    let name = path.display().to_string();
    if error.kind() == io::ErrorKind::FileTooLarge {
        return Problem::too_large(&name);
    }
    Problem::unplaced(Code::File, format!("cannot read {name}: {error}"))
}

/// A table's bytes and form: those of the file, or else of the bundled game of that name.
pub(crate) fn read_table(path: &Path, resolver: &dyn Resolver) -> Result<(Vec<u8>, Form), Problem> {
    let name = path.to_string_lossy();
    match (resolver.read(path), games().iter().find(|game| game.name == name)) {
        (Ok(bytes), _) => Ok((bytes, Form::of(path))),
        (Err(_), Some(game)) => Ok((game.source.into(), Form::Text)),
        (Err(error), None) if name.contains(['.', '/']) => Err(unreadable(path, &error)),
        (Err(error), None) => Err(unreadable(path, &error).suggest(&name, games().iter().map(|game| game.name))),
    }
}

/// Adds a file to the tree. It is UTF-8, unless a byte order mark says UTF-16.
pub(crate) fn decode(tree: &mut Tree, name: &str, bytes: Vec<u8>) -> Result<Span, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text =
        if text.as_ptr() == bytes.as_ptr() { String::from_utf8(bytes).unwrap_or_default() } else { text.into_owned() };
    let file = tree.add_file(name, text)?;
    let text = tree.source(file);
    match if malformed { text.find('\u{FFFD}') } else { text.find('\0') } {
        None => Ok(file),
        Some(offset) => {
            let start = file.start as usize + offset;
            Err(Problem::new(Code::Syntax, Span::new(start, start + 1), format!("{name} is not UTF-8 text"))
                .help("save it as UTF-8"))
        }
    }
}

/// Reads a file's text as tables are read: UTF-8, or UTF-16 with its byte order mark.
pub fn read_text(path: &Path, resolver: &dyn Resolver) -> Result<String, Error> {
    let bytes = resolver.read(path).map_err(|error| unreadable(path, &error))?;
    let mut tree = Tree::default();
    let file =
        decode(&mut tree, &path.display().to_string(), bytes).map_err(|problem| Error::new(&tree, &[problem]))?;
    Ok(tree.source(file).to_owned())
}

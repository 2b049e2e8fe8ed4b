//! Reading files.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::games;
use crate::{
    model::{Code, Error, Item, Problem, Problems, Span, Tree, limits, quoted},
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
    decode_as(tree, name, bytes, UTF_8, "save it as UTF-8")
}

/// Adds a deck's file to the tree, in the encoding that `label` names or else the one that is detected.
pub(super) fn decode_deck(
    tree: &mut Tree,
    name: &str,
    bytes: Vec<u8>,
    label: Option<Item>,
    problems: &mut Problems,
) -> Result<Span, Problem> {
    let mut doubt = None;
    let encoding = if let Some(label) = label.map(|label| tree.node(label)) {
        Encoding::for_label_no_replacement(label.characters().as_bytes()).ok_or_else(|| {
            Problem::new(Code::Include, label.span(), format!("unknown encoding {}", quoted(label.characters())))
                .help("use a name that browsers know, such as utf-8, utf-16le, windows-1252 or shift_jis")
        })?
    } else if Encoding::for_bom(&bytes).is_some() || str::from_utf8(&bytes).is_ok() {
        UTF_8
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        // The detector takes its hint as a country's domain. Without one, `£5` is Polish.
        let guess = detector.guess(Some(b"uk"), Utf8Detection::Deny);
        let is_western = guess == WINDOWS_1252 && detector.guess(None, Utf8Detection::Deny) == guess;
        // A few words can mislead the detector, and no one encoding suits a file that is partly UTF-8.
        if !is_western || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
            doubt = Some(format!("{name} is not UTF-8, and is read as {}", guess.name()));
        }
        guess
    };
    let file = decode_as(tree, name, bytes, encoding, "save it as UTF-8, or give the deck its `encoding`")?;
    if let Some(message) = doubt {
        let first = file.start as usize + tree.source(file).find(|character: char| !character.is_ascii()).unwrap_or(0);
        let help = format!("if this text is right, add `encoding {:?}`; if not, name another", encoding.name());
        problems.add(Problem::new(Code::Include, Span::new(first, first + 1), message).help(help).warning());
    }
    // A program that adds a byte order mark may do so to a file that has one.
    let text = tree.source(file).trim_start_matches('\u{FEFF}');
    Ok(Span::new(file.end as usize - text.len(), file.end as usize))
}

/// A byte order mark overrules `encoding`.
fn decode_as(
    tree: &mut Tree,
    name: &str,
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    help: &str,
) -> Result<Span, Problem> {
    let (text, encoding, malformed) = encoding.decode(&bytes);
    let text =
        if text.as_ptr() == bytes.as_ptr() { String::from_utf8(bytes).unwrap_or_default() } else { text.into_owned() };
    let file = tree.add_file(name, text)?;
    let text = tree.source(file);
    match if malformed { text.find('\u{FFFD}') } else { text.find('\0') } {
        None => Ok(file),
        Some(offset) => {
            let start = file.start as usize + offset;
            Err(Problem::new(
                Code::Syntax,
                Span::new(start, start + 1),
                format!("{name} is not {} text", encoding.name()),
            )
            .help(help))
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

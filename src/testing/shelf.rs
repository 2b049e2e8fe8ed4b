//! The `snapshots` folder beside a table: its files' names, reading and writing them, and those left over.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use super::case::Case;
use crate::{
    load::{Disk, Resolver},
    model::{Code, Error, Map, OrderedMap, Set, comparable},
    output::{Content, Outputs, write_file},
    syntax::Form,
};

pub const FOLDER: &str = "snapshots";
/// The most bytes of a test's name that go into a file's.
const LONGEST_SLUG: usize = 64;

pub fn beside(table: &Path) -> PathBuf {
    table.with_file_name(FOLDER)
}

/// The snapshot file of each test that has one: `snapshots/TABLE.TEST.txt`.
pub fn files(table: &Path, cases: &[Case<'_>]) -> Vec<Option<PathBuf>> {
    let slugs: Vec<Option<String>> = cases.iter().map(|case| case.has_snapshot().then(|| slug(case.name))).collect();
    let mut uses: Map<&str, usize> = Map::default();
    slugs.iter().flatten().for_each(|slug| *uses.entry(slug).or_default() += 1);
    let file = |case: &Case<'_>, slug: &str| {
        let mut name = table.file_name().unwrap_or_default().to_owned();
        name.push(if uses[slug] == 1 {
            format!(".{slug}.txt")
        } else {
            format!(".{slug}_{:016x}.txt", digest(case.name))
        });
        beside(table).join(name)
    };
    cases.iter().zip(&slugs).map(|(case, slug)| Some(file(case, slug.as_ref()?))).collect()
}

/// A name's letters and digits in lower case, with hyphens between its words. It holds no dot or separator.
fn slug(name: &str) -> String {
    let name = comparable(name).to_lowercase();
    let words = name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug = words.collect::<Vec<_>>().join("-");
    if slug.is_empty() { "test".into() } else { slug[..slug.floor_char_boundary(LONGEST_SLUG)].to_owned() }
}

/// FNV-1a, since a file's name must be the same on every platform and in every release.
fn digest(name: &str) -> u64 {
    name.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

/// A snapshot's text, whatever a checkout did to its line ends; nothing if there is no such file.
pub fn read(file: &Path) -> Result<Option<String>, Error> {
    match Disk.read(file) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::plain(Code::File, format!("cannot read {}: {error}", file.display()))),
    }
}

pub fn write(file: &Path, text: &str, force: bool) -> Result<(), Error> {
    let refusal = |reason: String| Error::plain(Code::File, format!("cannot write {}: {reason}", file.display()));
    if file.is_symlink() {
        return Err(refusal("it is a link, which could lead out of its folder".into()));
    }
    file.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| refusal(error.to_string()))?;
    Outputs::new(force).claim(file, Content::Report)?;
    write_file(file, text)
}

/// What is known of the snapshots that are in use.
#[derive(Default)]
pub struct Stocktaking(OrderedMap<PathBuf, Shelf>);

#[derive(Default)]
struct Shelf {
    /// Whether every table beside the folder was sought.
    searched: bool,
    /// For each table, by its file's name, whether its tests could be read.
    tables: Map<OsString, bool>,
    used: Set<OsString>,
}

impl Stocktaking {
    pub fn searched(&mut self, folder: PathBuf) {
        self.0.entry(folder).or_default().searched = true;
    }

    /// Notes the files of all a table's tests, or that they are unknown because it is broken.
    pub fn table(&mut self, table: &Path, files: Option<&[PathBuf]>) {
        let (shelf, name) =
            (self.0.entry(beside(table)).or_default(), |path: &Path| path.file_name().map(OsString::from));
        shelf.tables.extend(name(table).map(|name| (name, files.is_some())));
        shelf.used.extend(files.unwrap_or_default().iter().filter_map(|file| name(file)));
    }

    /// The snapshots that no test uses. Files that are not named as snapshots are somebody else's.
    pub fn unused(self) -> Vec<PathBuf> {
        // Two arguments may spell one folder differently.
        let mut shelves: OrderedMap<PathBuf, (PathBuf, Shelf)> = OrderedMap::default();
        for (folder, shelf) in self.0 {
            let (_, merged) = shelves.entry(Disk.identify(&folder)).or_insert((folder, Shelf::default()));
            merged.searched |= shelf.searched;
            merged.tables.extend(shelf.tables);
            merged.used.extend(shelf.used);
        }
        let mut unused = Vec::new();
        for (folder, shelf) in shelves.values() {
            let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
            unused.extend(files.filter(|name| shelf.is_unused(Path::new(name))).map(|name| folder.join(name)));
        }
        unused.sort();
        unused
    }
}

impl Shelf {
    fn is_unused(&self, name: &Path) -> bool {
        let table = name.with_extension("").with_extension("");
        let orphan = self.searched && has_table_extension(&table);
        name.extension().is_some_and(|extension| extension == "txt")
            && !self.used.contains(name.as_os_str())
            && self.tables.get(table.as_os_str()).copied().unwrap_or(orphan)
    }
}

pub fn has_table_extension(path: &Path) -> bool {
    Form::of(path) == Form::Text || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

//! `--watch`: running a command again whenever what it read has changed.

use std::{
    collections::HashMap,
    ffi::OsString,
    fs,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use super::output::{Failure, note, print};

/// Files are polled, which works alike on every platform and on network and container mounts.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, PartialEq, Eq)]
enum Stamp {
    Absent,
    File(Option<SystemTime>, u64),
    /// Its names, rather than its time, which an editor's hidden files would change.
    Folder(Vec<OsString>),
}

impl Stamp {
    fn of(path: &Path) -> Self {
        match fs::metadata(path) {
            Err(_) => Self::Absent,
            Ok(metadata) if metadata.is_dir() => {
                let names = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.file_name());
                let mut names: Vec<_> = names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).collect();
                names.sort();
                Self::Folder(names)
            }
            Ok(metadata) => Self::File(metadata.modified().ok(), metadata.len()),
        }
    }
}

/// Runs a command once or, with `watch`, until it is interrupted. The command lists the paths that it depends on.
pub fn repeat(watch: bool, command: impl Fn(&mut Vec<PathBuf>) -> Result<(), Failure>) -> Result<(), Failure> {
    if !watch {
        return command(&mut Vec::new());
    }
    let mut stamps: HashMap<PathBuf, Stamp> = HashMap::new();
    loop {
        if io::stdout().is_terminal() {
            print("\u{1b}[2J\u{1b}[H")?;
        }
        // A change made during the run counts, so what is known is stamped before it.
        stamps.iter_mut().for_each(|(path, stamp)| *stamp = Stamp::of(path));
        let (began, mut inputs) = (SystemTime::now(), Vec::new());
        match command(&mut inputs) {
            Err(Failure::Output(error)) => return Err(error.into()),
            Err(failure) => _ = failure.report(),
            Ok(()) => {}
        }
        let first_stamp = |path: &Path| match Stamp::of(path) {
            Stamp::File(Some(time), _) if (began..SystemTime::now()).contains(&time) => Stamp::Absent,
            stamp => stamp,
        };
        let stamp = |path: &Path| stamps.get(path).cloned().unwrap_or_else(|| first_stamp(path));
        stamps = inputs.into_iter().map(|path| (path.clone(), stamp(&path))).collect();
        note("watching for changes; Ctrl-C stops");
        while stamps.iter().all(|(path, stamp)| Stamp::of(path) == *stamp) {
            thread::sleep(PAUSE);
        }
        // An editor may save in several steps.
        thread::sleep(PAUSE / 4);
    }
}

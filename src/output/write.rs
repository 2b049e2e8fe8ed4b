//! Putting text in a file.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    load::{Disk, Resolver},
    model::{Code, Error},
};

/// Links in a row past which they are taken to go round in a circle.
const MOST_LINKS: usize = 40;

/// What a path leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Destination {
    /// A regular file, which need not exist yet, by the one name that all its paths have.
    File(PathBuf),
    /// A device, a pipe or a file that the process has open. It is written to, and never replaced.
    Stream,
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let folder = Disk.identify(path.parent().unwrap_or(&path));
            // `/dev/stdout` is a link into one of these, whatever the shell has put behind it.
            let is_open_already = folder.starts_with("/proc") || folder == Path::new("/dev/fd");
            if path.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            } else if is_open_already || fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
                return Ok(Self::Stream);
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Self::File(folder.join(path.file_name().unwrap_or_default()))),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::plain(Code::File, format!("cannot write {}: {error}", path.display()))
}

/// Writes a file atomically: whatever happens, it holds either its old content or the new. A link is followed.
///
/// It replaces whatever is there. [`Outputs`](super::Outputs) says whether that would be a loss.
pub fn write_file(path: &Path, content: &str) -> Result<(), Error> {
    let write = || match Destination::of(path)? {
        Destination::Stream => fs::OpenOptions::new().append(true).open(path)?.write_all(content.as_bytes()),
        Destination::File(target) => {
            let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
            file.write_all(content.as_bytes())?;
            file.commit()
        }
    };
    write().map_err(|error| unwritable(path, &error))
}

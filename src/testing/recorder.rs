//! Which files a table is made of.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::load::{Disk, Resolver};

/// Reads files as [`Disk`] does and remembers their paths, for whoever wants to watch them.
#[derive(Debug, Default)]
pub struct Recorder(Mutex<Vec<PathBuf>>);

impl Recorder {
    /// Every path that was asked for, in order, whether or not a file was there.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Resolver for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        Disk.read(path)
    }

    fn identify(&self, path: &Path) -> PathBuf {
        Disk.identify(path)
    }
}

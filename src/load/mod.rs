//! Turns a file and all that it includes into one self-contained table.

mod bundled;
mod csv;
mod deck;
mod files;
mod include;
mod merge;
mod product;

pub use bundled::{Game, games};
pub use files::{Disk, NoFiles, Resolver, read_text};
pub(crate) use files::{decode, read_table};
pub(crate) use include::load;

//! Turns a file and all that it includes into one self-contained table.

mod bundled;
mod catalogue;
mod contents;
mod deck;
mod fields;
mod files;
mod format;
mod given;
mod include;
mod likeness;
mod list;
mod merge;
mod numbering;
mod pointer;
mod product;
mod sheet;
mod sizes;

pub(crate) use bundled::trained_strategy;
pub use bundled::{Game, bundled_source, games};
pub(crate) use fields::set_field;
pub use files::{Disk, NoFiles, Resolver, read_text};
pub(crate) use files::{decode, read_table};
pub(crate) use format::is_deck;
pub(crate) use given::lay_over;
pub(crate) use include::load;
pub(crate) use sizes::Worked;

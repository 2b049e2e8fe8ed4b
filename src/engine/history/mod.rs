//! A table's `history`: written from the trail, and read back into one.

mod read;
mod write;

pub use read::{is_complete, makes_cards, read};
pub use write::{Written, write};

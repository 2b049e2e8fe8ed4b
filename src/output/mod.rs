//! Writing files, without losing one that somebody wrote.

mod guard;
mod write;

pub use guard::{Content, Outputs};
pub use write::write_file;

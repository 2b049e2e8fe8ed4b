//! Runs the IR on a state: with the interpreter at first, and as native code once that pays.

mod backend;
mod failing;
mod fault;
mod helpers;
mod log;
mod lookahead;
mod machine;
mod moves;
#[cfg(feature = "native")]
mod native;
mod offers;
mod play;
mod program;
mod repeats;
mod vm;

pub use backend::Backend;
pub use fault::{Fault, Faulted};
pub use log::{Log, Note, Rejection};
pub use machine::Machine;
pub use moves::{Move, Moves};
pub use play::Taken;
pub use program::{Program, Start};

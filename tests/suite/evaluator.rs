//! The engine against the oracle.

mod harness;
mod houses;
mod play;
mod search;
mod waiting;

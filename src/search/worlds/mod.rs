//! The positions that a seat may be in, for all that it knows.
//!
//! A [`Witness`] follows a game and keeps only what its seat made of it. Worlds are drawn from that record alone, so
//! nothing hidden can steer a bot. Cards come from the seat's ledger (`dealer`). Hidden variables and a waiting plan's
//! locals come from playing the steps that set them again, with those cards (`episode`). Steps whose look depended on
//! hidden cards are played again too, and a world in which they would have looked different is passed over (`clues`).

mod clues;
mod dealer;
mod drawing;
mod episode;
mod gesture;
mod look;
mod scene;
mod sketch;
mod witness;

pub use drawing::{World, WorldMoves, Worlds};
pub use witness::{Witness, take_step};

//! Playing many games between bots, and what they add up to.

mod cards;
mod game;
mod simulate;
mod statistics;
mod tally;

pub use cards::CardChoice;
pub use simulate::{Bot, Simulation};
pub use statistics::{Distribution, Measured, Results, Row, Seat, Share, Statistics};

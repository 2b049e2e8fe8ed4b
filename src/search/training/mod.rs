//! Learning a strategy by self-play.
//!
//! `questions` asks all that the rules suggest about a position and a move, in the language itself. `survey` keeps the
//! questions that a seat can answer and whose answers vary, and makes `features` of them. A `model` weighs products of a few
//! features. `practice` plays it against itself, and the `learner` moves its weights along the natural gradient, adds the
//! products that promise most and drops those that matter least. Its terms are then written out as `weigh` lines.

mod algebra;
mod features;
mod learner;
mod model;
mod practice;
mod questions;
mod sampling;
mod survey;
mod train;

pub use train::{Match, Trained, Training};

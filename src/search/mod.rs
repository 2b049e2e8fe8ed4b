//! Exploring, simulating and solving any table. Nothing here knows a game.

mod aim;
mod best_first;
mod bot;
mod deals;
mod duel;
mod endings;
mod frontier;
mod hint;
mod keys;
mod monte_carlo;
mod paths;
mod policy;
mod polish;
mod pulse;
mod seen;
mod simulation;
mod snapshots;
mod solve;
mod solver;

mod training;
mod walker;
mod worlds;

pub use deals::{Dealt, Difficulty};
pub use endings::{DeadEnd, Endings};
pub use hint::{Hint, Prospect};
pub use paths::Paths;
pub use pulse::{Budget, Pulse};
pub use simulation::{Bot, CardChoice, Distribution, Measured, Results, Row, Seat, Share, Simulation, Statistics};
pub use solve::{Solution, Verdict};
pub use solver::Solver;
pub use training::{Match, Trained, Training};

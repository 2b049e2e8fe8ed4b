//! The checked tree to IR. This is the only place that says what a construct means.
//!
//! Every construct has one plain translation (`values`, `conditions`, `lists`, `plans`, `decisions`). In a game, four
//! things make it quicker and change no result: constants are folded (`fold`), what depends only on a few cards or
//! piles is looked up (`tables`), a guard is applied to all its candidates at once (`sets`, `sieves`), and what a loop
//! does not change is computed before it (`loops`). An observed program has none of those, and has `probes`.

mod advice;
mod builder;
mod chance;
mod conditions;
mod constants;
mod counters;
mod covert;
mod decisions;
mod effects;
mod expand;
mod fold;
mod lists;
mod loops;
mod lowerer;
mod outlook;
mod parameters;
mod performing;
mod plans;
mod probes;
mod program;
mod queries;
mod ranges;
mod reach;
mod safety;
mod secrets;
mod selects;
mod sets;
mod sieves;
mod strategies;
mod supplies;
mod tables;
mod twins;
mod values;

pub use advice::{List, Measures};
pub use constants::Constants;
pub use lowerer::{Mistake, Purpose};
pub use program::{Lowered, lower};
pub use reach::{Reach, reach};
pub use strategies::{Judges, WEIGHT_SCALE};

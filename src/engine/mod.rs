//! A loaded [`Table`]: stepping it, looking at it and saving it.

mod deal;
mod faults;
mod fingerprint;
mod history;
mod labels;
mod loader;
mod moves;
mod position;
mod refusal;
mod run;
mod save;
mod sitting;
mod steps;
mod table;
mod terms;
mod touched;
mod typing;
mod view;

pub use loader::Loader;
pub use moves::{Decision, Move};
pub use run::{Dice, Run};
pub use sitting::{Sitting, Tally};
pub use steps::{Detail, Effect, Explanation, Step};
pub(crate) use table::Shared;
pub use table::{Outcome, Progress, Table};
pub use typing::{recorded_moves, split_moves};
pub use view::{Card, HouseItem, Layout, Spread, Zone};

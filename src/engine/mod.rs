//! A loaded [`Table`]: stepping it, looking at it and saving it.

mod copies;
mod deal;
mod errors;
mod faults;
mod fingerprint;
mod history;
mod labels;
mod loader;
mod moves;
mod places;
mod position;
mod refusal;
mod report;
mod run;
mod save;
mod sitting;
mod steps;
mod table;
mod terms;
mod touched;
mod typing;
mod view;
mod waiting;

pub use loader::Loader;
pub use moves::{Decision, Move};
pub use report::{Detail, Effect, Explanation, Outcome, Step};
pub use run::{Dice, Run};
pub use sitting::{Sitting, Tally};
pub(crate) use table::Shared;
pub use table::{Progress, Table};
pub use typing::{recorded_moves, split_moves};
pub use view::{Card, HouseItem, Layout, Spread, Zone};

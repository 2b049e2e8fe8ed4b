//! A language and reversible interpreter for cards that carry plans.
//!
//! A [`Table`] holds cards, which are JSON of any shape. A *step* considers the house's current card
//! and performs its *plan*, and every step can be undone exactly. The same language describes recipes,
//! questionnaires and whole games.
//!
//! ```
//! use coupes::{Progress, Table};
//!
//! let mut table = Table::open("hearts")?;
//! table.set_seed(7)?;
//! assert_eq!(table.advance()?, Progress::Decision);
//! let dealt = table.to_json()?;
//!
//! table.play("play 2C")?;
//! assert_eq!(table.zone("trick").unwrap().cards().count(), 1);
//!
//! table.step_back()?;
//! assert_eq!(table.to_json()?, dealt);
//! # Ok::<(), coupes::Error>(())
//! ```
//!
//! The library never prints or exits. Each [`Error`] has a [`Code`] and says where in the user's file it lies.

// Each stage uses only those above it.
mod model;

mod syntax;

mod load;

mod output;

mod check;

mod state;

mod view;

mod ir;

mod run;

mod lower;

mod engine;

mod search;

mod lint;

mod report;

mod testing;

pub use check::{Answer, Ending};
pub use engine::{
    Card, Decision, Detail, Dice, Effect, Explanation, HouseItem, Layout, Loader, Move, Outcome, Progress, Run,
    Sitting, Spread, Step, Table, Tally, Zone, recorded_moves, split_moves,
};
pub use load::{Disk, Game, NoFiles, Resolver, bundled_source, games, read_text};
pub use model::{Code, Diagnostic, Error, Place, Severity, limits, printable};
pub use output::{Content, Outputs, write_file};
pub use report::{Style, picture, trace};
pub use run::Backend;
pub use search::{
    Bot, Budget, CardChoice, DeadEnd, Dealt, Difficulty, Distribution, Endings, Hint, Match, Measured, Paths, Prospect,
    Pulse, Results, Row, Seat, Share, Simulation, Solution, Solver, Statistics, Trained, Training, Verdict,
};
pub use syntax::{Form, Schema, check_lone_card, format};
pub use testing::{Coverage, Gap, Recorder, TestFailure, TestReport, TestResult, TestVerdict, Tester, snapshot};

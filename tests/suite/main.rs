//! The integration tests. They are modules of one binary, because each binary is a slow link.

mod agreement;
mod authoring;
#[cfg(feature = "cli")]
mod authors_tests;
mod balance;
#[cfg(feature = "cli")]
mod command;
mod decks;
mod effects;
#[cfg(feature = "cli")]
mod errors;
mod evaluator;
mod examples;
mod formats;
mod forms;
mod generate;
mod hidden;
mod knowledge;
mod limits;
mod lints;
mod manual;
mod oracle;
#[cfg(feature = "cli")]
mod outputs;
#[cfg(feature = "cli")]
mod page;
#[cfg(feature = "cli")]
mod player;
mod search;
mod semantics;
mod sheets;
mod solver;
mod support;
mod undo;
mod waiting;

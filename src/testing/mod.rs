//! Authors' tests: finding them, running them, and saying what they miss.

mod case;
mod coverage;
mod discovery;
mod expectation;
mod junit;
mod play_back;
mod recorder;
mod results;
mod shelf;
mod snapshots;
mod tester;

pub use coverage::{Coverage, Gap};
pub use recorder::Recorder;
pub use results::{TestFailure, TestReport, TestResult, TestVerdict};
pub use snapshots::snapshot;
pub use tester::Tester;

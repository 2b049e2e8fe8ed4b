//! What came of running tests.

use std::{path::PathBuf, time::Duration};

use super::Coverage;
use crate::model::Error;

/// What came of a [`Tester`](super::Tester)'s run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestReport {
    /// A result for each test, in the order of the files and then of their tests, and one for each broken table.
    pub results: Vec<TestResult>,
    /// How many tests the filter left out.
    pub filtered_out: usize,
    /// The snapshot files that no test uses.
    pub unused_snapshots: Vec<PathBuf>,
    /// What the tests exercised, if that was asked for.
    pub coverage: Option<Coverage>,
    /// The files and folders that the results depend on, whether or not they exist.
    pub inputs: Vec<PathBuf>,
}

/// What came of one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// The table's file.
    pub table: PathBuf,
    /// The test's name; none if the table is broken.
    pub name: Option<String>,
    /// Whether it passed.
    pub verdict: TestVerdict,
    /// How long it took.
    pub time: Duration,
}

/// Whether a test passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestVerdict {
    /// It did.
    Passed,
    /// It does now that this snapshot has been written.
    Accepted(PathBuf),
    /// It did not.
    Failed(TestFailure),
}

/// Why a test failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestFailure {
    /// What is wrong, and where.
    pub error: Error,
    /// A unified diff from the snapshot to this run. It is printable, and may be empty.
    pub diff: String,
    /// The steps that matter, each with its explanation. It is printable, and may be empty.
    pub steps: String,
}

impl From<Error> for TestFailure {
    fn from(error: Error) -> Self {
        Self { error, diff: String::new(), steps: String::new() }
    }
}

impl TestResult {
    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<&TestFailure> {
        if let TestVerdict::Failed(failure) = &self.verdict { Some(failure) } else { None }
    }
}

impl TestReport {
    /// Whether there was a test, and none failed.
    pub fn passed(&self) -> bool {
        !self.results.is_empty() && self.results.iter().all(|result| result.failure().is_none())
    }
}

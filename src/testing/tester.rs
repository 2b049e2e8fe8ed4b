//! Runs the tests of many tables, in parallel.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{
    Coverage, Recorder, TestFailure, TestReport, TestResult, TestVerdict,
    case::{Case, Trial},
    coverage::{Probe, Tally},
    discovery::{self, Nature},
    expectation,
    play_back::Way,
    shelf::{self, Stocktaking},
    snapshots,
};
use crate::{
    engine::{Loader, Table},
    load::{Disk, Resolver, games},
    model::{Code, Error, Problem, Set, with_deep_stack},
};

/// How many of a run's last steps are explained when it goes wrong.
const STEPS_EXPLAINED: usize = 3;
/// With this much, loading a table need not make a stack of its own.
const STACK_BYTES: usize = 16 << 20;

/// What `coupes test` does.
///
/// ```
/// let report = coupes::Tester::default().run(&["examples/starter.coupes"]);
/// assert!(report.passed());
/// assert_eq!(report.results[0].name.as_deref(), Some("plum is tricked"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tester {
    /// Only tests whose names hold this text, in any letter case, are run.
    pub filter: String,
    /// Whether to write the snapshots that are missing or differ, rather than fail.
    pub accept: bool,
    /// Whether `accept` replaces a read-only snapshot too.
    pub force: bool,
    /// Whether to find out what the tests exercise.
    pub coverage: bool,
}

/// What came of one file.
struct Tested {
    nature: Nature,
    results: Vec<TestResult>,
    filtered_out: usize,
    /// The snapshot files of all its tests, run or not; unknown if it is broken.
    snapshots: Option<Vec<PathBuf>>,
    probes: Vec<Probe>,
    read: Vec<PathBuf>,
}

impl Tester {
    /// Runs the tests of these tables, and of the tables in and under these folders.
    pub fn run(&self, paths: &[impl AsRef<Path>]) -> TestReport {
        let found = discovery::find(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        let files = match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
            Ok(pool) => pool.install(|| self.files(&found.files)),
            Err(_) => self.files(&found.files),
        };
        let (mut report, mut stock, mut probes) = (TestReport::default(), Stocktaking::default(), Vec::new());
        report.results.extend(found.unreadable.into_iter().map(|(path, error)| broken(&path, error)));
        for ((path, _), tested) in found.files.iter().zip(files) {
            if tested.nature == Nature::Table {
                stock.table(path, tested.snapshots.as_deref());
            }
            report.results.extend(tested.results);
            report.filtered_out += tested.filtered_out;
            report.inputs.extend(tested.read.into_iter().chain(tested.snapshots.into_iter().flatten()));
            probes.push(tested.probes);
        }
        found.folders.iter().for_each(|folder| stock.searched(folder.join(shelf::FOLDER)));
        report.unused_snapshots = stock.unused();
        report.inputs.extend(found.folders.into_iter().chain(report.unused_snapshots.iter().cloned()));
        report.coverage = self.coverage.then(|| Coverage::of(probes.into_iter().flatten()));
        report
    }

    fn files(&self, files: &[(PathBuf, bool)]) -> Vec<Tested> {
        let mut all: Vec<Tested> = files.par_iter().map(|(path, named)| self.file(path, *named)).collect();
        if all.iter().any(|tested| tested.nature == Nature::Part) {
            let included = all
                .iter()
                .zip(files)
                .flat_map(|(tested, (own, _))| tested.read.iter().filter(move |path| *path != own));
            let included: Set<PathBuf> = included.map(|path| Disk.identify(path)).collect();
            all.par_iter_mut()
                .zip(files)
                .filter(|(tested, (path, _))| tested.nature == Nature::Part && !included.contains(&Disk.identify(path)))
                .for_each(|(tested, (path, _))| *tested = self.file(path, true));
        }
        all
    }

    fn file(&self, path: &Path, is_table: bool) -> Tested {
        let recorder = Recorder::default();
        let loaded = open(path, &recorder);
        let nature =
            if is_table { Nature::Table } else { with_deep_stack(|| discovery::nature(path, loaded.as_ref().ok())) };
        let mut tested = Tested {
            nature,
            results: Vec::new(),
            filtered_out: 0,
            snapshots: None,
            probes: Vec::new(),
            read: Vec::new(),
        };
        if nature == Nature::Table
            && let Err(error) = loaded.and_then(|table| self.table(path, &table, &recorder, &mut tested))
        {
            tested.results.push(broken(path, error));
        }
        Tested { read: recorder.into_paths(), ..tested }
    }

    fn table(&self, path: &Path, table: &Table, recorder: &Recorder, tested: &mut Tested) -> Result<(), Error> {
        let (cases, filter) = (Case::all(table)?, self.filter.to_lowercase());
        let files = shelf::files(path, &cases);
        let chosen = cases.par_iter().zip(&files).filter(|(case, _)| case.name.to_lowercase().contains(&filter));
        let run = |(&case, file): (&Case<'_>, &Option<PathBuf>)| {
            let (began, mut tally) = (Instant::now(), Tally::default());
            let trial = case.prepare(path, recorder).map_err(TestFailure::from);
            let verdict =
                trial.and_then(|trial| with_deep_stack(|| self.test(case, &trial, file.as_deref(), &mut tally)));
            let (name, verdict) = (Some(case.name.to_owned()), verdict.unwrap_or_else(TestVerdict::Failed));
            (TestResult { table: path.to_owned(), name, verdict, time: began.elapsed() }, tally)
        };
        let mut tally = Tally::default();
        for (result, seen) in chosen.map(run).collect::<Vec<_>>() {
            tested.results.push(result);
            tally.add(seen);
        }
        tested.filtered_out = cases.len() - tested.results.len();
        tested.snapshots = Some(files.into_iter().flatten().collect());
        tested.probes = tally.probes(table);
        Ok(())
    }

    /// The run is first made with no trace, so that one that never ends is refused before it fills memory.
    fn test(
        &self,
        case: Case<'_>,
        trial: &Trial,
        file: Option<&Path>,
        tally: &mut Tally,
    ) -> Result<TestVerdict, TestFailure> {
        let mut way = Way::new(&trial.start);
        let result = way.go(trial);
        let last_steps = way.length.saturating_sub(STEPS_EXPLAINED)..way.length;
        let with_last_steps = |error: Error| {
            let is_shown = !last_steps.is_empty() && error.code() != Code::Limit;
            let steps = is_shown.then(|| format!("The last steps:\n{}", trial.explained(last_steps.clone())));
            TestFailure { steps: steps.unwrap_or_default(), ..error.into() }
        };
        let table = result.map_err(with_last_steps)?;
        if self.coverage {
            *tally = Tally::of(trial)?;
        }
        if let Some(expect) = case.keys.get("expect") {
            expectation::compare(expect, &table).map_err(with_last_steps)?;
        }
        case.check_refusals(trial).map_err(with_last_steps)?;
        way.go_back(table)?;
        file.map_or(Ok(TestVerdict::Passed), |file| self.snapshot(case, trial, file))
    }

    fn snapshot(&self, case: Case<'_>, trial: &Trial, file: &Path) -> Result<TestVerdict, TestFailure> {
        let (now, kept) = (snapshots::text(trial, case.detail())?, shelf::read(file)?);
        if kept.as_ref() == Some(&now) {
            return Ok(TestVerdict::Passed);
        } else if self.accept {
            shelf::write(file, &now, self.force)?;
            return Ok(TestVerdict::Accepted(file.to_owned()));
        } else if kept.is_some() && kept == Some(snapshots::text_by_labels(trial, case.detail())?) {
            // Format 1 stored snapshots that do not tell namesakes apart.
            return Ok(TestVerdict::Passed);
        }
        let message = match kept {
            Some(_) => format!("the run differs from {}", file.display()),
            None => format!("there is no snapshot {}", file.display()),
        };
        let error =
            Problem::unplaced(Code::Snapshot, message).help("if this run is right, keep it with --accept").into();
        let steps = kept.as_ref().map(|kept| snapshots::first_difference(trial, kept, &now)).unwrap_or_default();
        Err(TestFailure { error, diff: snapshots::diff(&kept.unwrap_or_default(), &now), steps })
    }
}

fn open(path: &Path, recorder: &Recorder) -> Result<Table, Error> {
    match games().iter().find(|game| Path::new(game.name) == path && !path.exists()) {
        Some(game) => {
            Err(Problem::unplaced(Code::File, format!("the bundled {} has no folder for snapshots", game.name))
                .help(format!("test a copy: coupes fmt {0} --to text > {0}.coupes", game.name))
                .into())
        }
        None => Loader::with_resolver(recorder).open(path),
    }
}

fn broken(path: &Path, error: Error) -> TestResult {
    TestResult { table: path.to_owned(), name: None, verdict: TestVerdict::Failed(error.into()), time: Duration::ZERO }
}

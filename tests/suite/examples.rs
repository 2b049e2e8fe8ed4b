//! Every table under `examples/` carries tests, passes them, and draws no warning.

use std::path::PathBuf;

use coupes::{Table, Tester};

use crate::support::repository;

/// Listed without the tester's help, so that a table it overlooks is noticed.
fn tables() -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(repository("examples")).into_iter();
    let paths = entries.filter_entry(|entry| entry.file_name() != "decks").map(|entry| entry.unwrap().into_path());
    let tables: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "json" || end == "coupes")).collect();
    assert!(tables.len() > coupes::games().len());
    tables
}

#[test]
fn every_example_carries_tests_that_pass() {
    let report = Tester::default().run(&[repository("examples")]);
    for result in &report.results {
        if let Some(failure) = result.failure() {
            let (table, name) = (result.table.display(), &result.name);
            panic!("{table}, {name:?}: {}\n{}{}", failure.error, failure.diff, failure.steps);
        }
    }
    assert_eq!(report.unused_snapshots, Vec::<PathBuf>::new());
    let mut tested: Vec<_> = report.results.iter().map(|result| result.table.clone()).collect();
    tested.dedup();
    tested.sort();
    let mut tables = tables();
    tables.sort();
    assert_eq!(tested, tables);
    for path in tables {
        let table: serde_json::Value = serde_json::from_str(&Table::open(&path).unwrap().to_json().unwrap()).unwrap();
        assert!(table["tests"].is_array(), "{} has no tests of its own", path.display());
    }
}

#[test]
fn no_example_draws_a_warning() {
    for path in tables() {
        let table = Table::open(&path).unwrap();
        assert_eq!([table.warnings(), table.lints()].concat(), [], "{}", path.display());
    }
}

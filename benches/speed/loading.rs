//! Reading large tables and decks, and testing many small ones.

use std::{cell::LazyCell, fs};

use coupes::{Form, Loader, Table, Tester};
use criterion::{BatchSize, Criterion, Throughput};
use tempfile::TempDir;

use crate::{group, inputs};

const CARDS: usize = 200_000;
const ROWS: usize = 100_000;
const TABLES: usize = 1_000;

pub fn tables(criterion: &mut Criterion) {
    let json = LazyCell::new(|| inputs::table(CARDS));
    let text = LazyCell::new(|| coupes::format("table", &json, Form::Json, Form::Text).unwrap());
    let mut group = group(criterion, "load");
    group.throughput(Throughput::Elements(CARDS as u64));
    let mut measure = |name: &str, source: &dyn Fn() -> String, form| {
        group.bench_function(format!("{CARDS} cards as {name}"), |bencher| {
            let load = |source: String| Loader::new().read("table", source, form).unwrap();
            bencher.iter_batched(source, load, BatchSize::PerIteration);
        });
    };
    measure("JSON", &|| json.clone(), Form::Json);
    measure("text", &|| text.clone(), Form::Text);
}

pub fn deck(criterion: &mut Criterion) {
    let table = r#"{"include": [{"deck": "deck.csv", "id": "name", "into": "house"}]}"#;
    let folder =
        LazyCell::new(|| folder([("table.json".into(), table.into()), ("deck.csv".into(), inputs::deck(ROWS))]));
    let mut group = group(criterion, "load");
    group.throughput(Throughput::Elements(ROWS as u64)).bench_function(format!("{ROWS} rows of CSV"), |bencher| {
        let path = folder.path().join("table.json");
        bencher.iter(|| Table::open(&path).unwrap());
    });
}

pub fn tests(criterion: &mut Criterion) {
    let file = |number| (format!("{number}.coupes"), inputs::tested_table(number));
    let folder = LazyCell::new(|| folder((0..TABLES).map(file)));
    let mut group = group(criterion, "test");
    group.throughput(Throughput::Elements(TABLES as u64)).bench_function(format!("{TABLES} tables"), |bencher| {
        let paths = [folder.path()];
        bencher.iter(|| {
            let report = Tester::default().run(&paths);
            assert!(report.passed() && report.results.len() == TABLES);
        });
    });
}

/// A temporary folder that holds these names and contents.
fn folder(files: impl IntoIterator<Item = (String, String)>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

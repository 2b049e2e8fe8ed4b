//! Loads one table into each engine and into the oracle, and runs properties.

use std::cell::Cell;

use coupes::{Backend, Detail, Form, Loader, Table};
use proptest::{
    prelude::*,
    test_runner::{Config, RngAlgorithm, TestCaseResult, TestRng, TestRunner},
};
use serde_json::{Map, Value, json};

use crate::{generate::seeds, oracle::Rules, support::state};

/// A table for each way in which the engine can run it. The last explains itself.
pub fn load(source: &str, form: Form) -> Result<Vec<Table>, TestCaseError> {
    let loaders = [Backend::Interpreter, Backend::Native].map(|backend| Loader::new().backend(backend));
    let loaded = loaders.iter().map(|loader| loader.read("generated", source, form));
    let mut tables: Vec<Table> = loaded.collect::<Result<_, _>>()?;
    let mut watched = tables[0].clone();
    watched.watch(Detail::Reasons);
    tables.push(watched);
    Ok(tables)
}

/// A table in the text form, in each engine and as the oracle's rules.
pub fn open(text: &str, seed: u64) -> Result<(Vec<Table>, Rules), TestCaseError> {
    let mut tables = load(text, Form::Text)?;
    tables.iter_mut().try_for_each(|table| table.set_seed(seed))?;
    // The oracle works the variables' opening values out for itself.
    let mut opening = state(&tables[0]);
    let source: Value = serde_json::from_str(&coupes::format("generated", text, Form::Text, Form::Json)?)?;
    opening["variables"] = source["variables"].clone();
    Ok((tables, Rules::new(opening)))
}

/// The position in a saved table, in the shape that the oracle writes.
pub fn position(saved: &Value) -> Value {
    let mut position = json!({});
    for key in ["house", "current", "index", "draws", "picks", "outcome"] {
        position[key] = saved[key].clone();
    }
    for key in ["players", "piles", "faceDown", "variables", "counters", "scores"] {
        position[key] = saved[key].as_object().cloned().unwrap_or_default().into();
    }
    position["scores"].as_object_mut().unwrap().retain(|_, score| score != 0);
    forget_absent_copies(&mut position["variables"]);
    forget_absent_copies(&mut position["counters"]);
    position
}

/// The oracle does not number the copies that lie nowhere.
fn forget_absent_copies(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(forget_absent_copies),
        Value::Object(term) => {
            term.retain(|key, number| key != "copy" || number.as_i64() > Some(0));
            term.values_mut().for_each(forget_absent_copies);
        }
        _ => {}
    }
}

/// Fails with the keys at which a saved table's position is not the oracle's.
pub fn agrees(saved: &Value, expected: &Value, played: &[String]) -> TestCaseResult {
    fn differences(ours: &Value, theirs: &Value) -> Value {
        let (Some(ours), Some(theirs)) = (ours.as_object(), theirs.as_object()) else {
            return json!({"engine": ours, "oracle": theirs});
        };
        let keys = ours.keys().chain(theirs.keys()).filter(|key| ours.get(*key) != theirs.get(*key));
        let at = |object: &Map<String, Value>, key: &str| object.get(key).cloned().unwrap_or_default();
        keys.map(|key| (key.clone(), differences(&at(ours, key), &at(theirs, key)))).collect()
    }
    let found = position(saved);
    prop_assert!(found == *expected, "after {played:?}: {}", differences(&found, expected));
    Ok(())
}

/// Tries a property on the same cases at every run. Gives how many there were.
pub fn check<S: Strategy>(cases: u64, strategy: S, property: impl Fn(S::Value) -> TestCaseResult) -> u64 {
    let cases = seeds(cases).end;
    let config =
        Config { cases: cases as u32, failure_persistence: None, max_shrink_iters: 4_000, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner.run(&strategy, property).unwrap_or_else(|failure| panic!("{failure}"));
    cases
}

/// How often something happened, over all the cases of a property.
#[derive(Debug, Default)]
pub struct Count(Cell<u64>);

impl Count {
    pub fn add(&self, happened: bool) {
        self.0.set(self.0.get() + u64::from(happened));
    }

    pub fn get(&self) -> u64 {
        self.0.get()
    }
}

//! The cost of a step, which should not grow with the house.

use std::{cell::LazyCell, time::Instant};

use coupes::{Progress, Table};
use criterion::Criterion;

use crate::{group, inputs};

/// An iteration is one step and its undoing. They are taken in whole passes, so that all the house is visited.
pub fn forward_and_back(criterion: &mut Criterion) {
    let mut group = group(criterion, "step forward and back");
    for size in [1_000, 1_000_000] {
        // Lazy, so that a benchmark that is filtered out costs nothing.
        let mut table = LazyCell::new(|| Table::from_json(&inputs::table(size)).unwrap());
        group.bench_function(format!("{size} cards"), |bencher| {
            let table = &mut *table;
            bencher.iter_custom(|wanted| {
                let (start, mut taken) = (Instant::now(), 0);
                while taken < wanted {
                    taken += pass(table);
                }
                start.elapsed().mul_f64(wanted as f64 / taken as f64)
            });
        });
    }
}

/// Steps to the end and back to the opening, and says how many steps lie between them.
fn pass(table: &mut Table) -> u64 {
    while table.step().unwrap() == Progress::Stepped {}
    let steps = table.steps_taken();
    while table.step_back().unwrap() {}
    steps
}

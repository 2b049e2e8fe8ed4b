//! How long stepping, loading, testing and searching take.
//!
//! `cargo bench` runs them all, and `cargo bench -- solve` only those whose names hold `solve`.

mod games;
mod inputs;
mod loading;
mod steps;

use std::time::Duration;

use criterion::{BenchmarkGroup, Criterion, SamplingMode, measurement::WallTime};

type Group<'c> = BenchmarkGroup<'c, WallTime>;

/// Flat sampling, because the default would run the slowest work 55 times.
fn group<'c>(criterion: &'c mut Criterion, name: &str) -> Group<'c> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(10_000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    steps::forward_and_back(&mut criterion);
    loading::tables(&mut criterion);
    loading::deck(&mut criterion);
    loading::tests(&mut criterion);
    games::random(&mut criterion);
    games::effects(&mut criterion);
    games::explore(&mut criterion);
    games::solve(&mut criterion);
    criterion.final_summary();
}

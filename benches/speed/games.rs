//! Playing, exploring and solving the bundled games. Each result is checked, so a quick wrong answer fails.

use coupes::{Budget, Pulse, Simulation, Solver, Table, Verdict};
use criterion::{Criterion, Throughput};
use rayon::ThreadPoolBuilder;

use crate::{Group, group};

const GAMES: u64 = 5_000;
const SEEDS: u64 = 20;
const ONITAMA_DEAL: &str = "ox boar horse elephant crab ...";
const CINQUILLO_DEAL: &str = "\
    11-cups 10-swords 7-coins 6-cups 10-clubs 12-coins 11-coins 5-coins 4-swords 3-clubs \
    12-cups 5-clubs 1-cups 4-coins 3-cups 5-swords 3-coins 6-coins 2-swords 1-coins \
    1-clubs 10-coins 12-swords 6-swords 6-clubs 10-cups 4-clubs 3-swords 7-swords 7-cups \
    1-swords 4-cups 11-swords 2-coins 5-cups 2-cups 7-clubs 12-clubs 11-clubs 2-clubs";

pub fn random(criterion: &mut Criterion) {
    let mut group = group(criterion, "random games");
    group.throughput(Throughput::Elements(GAMES));
    let simulation = Simulation { games: GAMES, ..Simulation::default() };
    for game in ["cinquillo", "hearts"] {
        let table = Table::open(game).unwrap();
        measure(&mut group, game, 1, || assert_eq!(table.simulate(&simulation, &Pulse::new()).unwrap().games, GAMES));
    }
}

/// Games whose cards have effects, by the move.
pub fn effects(criterion: &mut Criterion) {
    let mut group = group(criterion, "random moves");
    let simulation = Simulation { games: 1_000, ..Simulation::default() };
    for game in ["tollgate", "thornwood", "whispers"] {
        let table = Table::open(game).unwrap();
        let length = || table.simulate(&simulation, &Pulse::new()).unwrap().moves.mean();
        let expected = length();
        group.throughput(Throughput::Elements((expected * simulation.games as f64) as u64));
        measure(&mut group, game, 1, || assert_eq!(length(), expected));
    }
}

pub fn explore(criterion: &mut Criterion) {
    let mut group = group(criterion, "explore");
    let cinquillo = dealt("cinquillo", CINQUILLO_DEAL);
    measure(&mut group, "cinquillo endings", 1, || {
        assert_eq!(cinquillo.explore(Budget::default(), &Pulse::new()).unwrap().endings, 2_924);
    });
    let (onitama, leaves) = (dealt("onitama", ONITAMA_DEAL), 137_240_390);
    group.throughput(Throughput::Elements(leaves));
    for (name, threads) in [("onitama to depth 7, one thread", 1), ("onitama to depth 7, two threads", 2)] {
        measure(&mut group, name, threads, || {
            assert_eq!(onitama.count_paths(7, &Pulse::new()).unwrap().paths[6], leaves);
        });
    }
}

pub fn solve(criterion: &mut Criterion) {
    let mut group = group(criterion, "solve");
    group.throughput(Throughput::Elements(SEEDS));
    // A limit in positions keeps one hard deal from taking all the time, and is the same work on every machine.
    let budget = Budget { states: 20_000, ..Budget::default() };
    for game in ["freecell", "shenzhen", "klondike"] {
        let table = Table::open(game).unwrap();
        let solver = Solver::new(&table).unwrap();
        let is_won = |&seed: &u64| {
            let mut table = table.clone();
            table.set_seed(seed).unwrap();
            solver.solve(&table, budget, &Pulse::new()).unwrap().verdict == Verdict::Won
        };
        measure(&mut group, &format!("{game}, {SEEDS} seeds"), 1, || {
            assert!((1..=SEEDS).filter(is_won).count() as u64 >= SEEDS / 2);
        });
    }
}

fn dealt(game: &str, deal: &str) -> Table {
    let mut table = Table::open(game).unwrap();
    table.set_deal(deal).unwrap();
    table
}

fn measure(group: &mut Group<'_>, name: &str, threads: usize, work: impl Fn() + Sync) {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    group.bench_function(name, |bencher| bencher.iter(|| pool.install(&work)));
}

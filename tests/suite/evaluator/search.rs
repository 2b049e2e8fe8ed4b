//! Counting, simulating, exploring and solving, against brute force.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use coupes::{Budget, Distribution, Ending, Error, Outcome, Pulse, Run, Simulation, Solver, Verdict};
use proptest::prelude::*;

use super::harness::{Count, agrees, check, open};
use crate::{
    generate::{Purpose, games},
    oracle::{Evaluated, Game, Rules, Stream},
    support::state,
};

const BUDGET: Budget = Budget { time: Duration::MAX, states: 100_000, memory: 1 << 30 };

#[test]
fn paths_are_counted_as_by_brute_force() {
    let deep = Count::default();
    let cases = check(40, games(Purpose::Search), |generated| {
        let (tables, rules) = open(&generated.text, generated.seed)?;
        let game = Game::opening(&rules, generated.seed);
        let is_wide = |depth: &usize| game.count_paths(*depth).map_or(true, |counts| counts[depth - 1] > 40);
        let depth = (1..4).find(is_wide).unwrap_or(4);
        let expected = game.count_paths(depth).ok();
        for table in &tables {
            let found = table.count_paths(depth, &Pulse::new()).map(|found| found.paths);
            prop_assert_eq!(found.as_ref().ok(), expected.as_ref(), "{:?}", found);
        }
        deep.add(expected.is_some_and(|counts| counts.get(2) > Some(&0)));
        Ok(())
    });
    assert!(deep.get() > cases / 3, "{deep:?}");
}

/// A game that has been played at random to its end.
struct Playout<'r> {
    end: Game<'r>,
    moves: Vec<String>,
    /// How many moves each decision had.
    choices: Vec<usize>,
}

fn play_out(rules: &Rules, seed: u64) -> Evaluated<Playout<'_>> {
    let mut playout = Playout { end: Game::opening(rules, seed), moves: Vec::new(), choices: Vec::new() };
    let mut dice = Stream::of_moves(seed);
    loop {
        let (game, moves) = playout.end.advance()?;
        if moves.is_empty() {
            return Ok(Playout { end: game, ..playout });
        }
        let chosen = &moves[dice.below(moves.len())];
        playout.end = chosen.play()?;
        playout.moves.push(chosen.listed.to_string());
        playout.choices.push(moves.len());
    }
}

fn distribution(values: impl Iterator<Item = f64>) -> Distribution {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    Distribution { counts: values.chunk_by(f64::eq).map(|equal| (equal[0], equal.len() as u64)).collect() }
}

#[test]
fn random_games_are_the_oracles_in_run_and_simulate() {
    const GAMES: u64 = 3;
    let simulated = Count::default();
    let cases = check(40, games(Purpose::Search), |generated| {
        let (tables, rules) = open(&generated.text, generated.seed)?;
        let playouts: Vec<_> = (generated.seed..generated.seed + GAMES).map(|seed| play_out(&rules, seed)).collect();
        for table in &tables {
            for (seed, expected) in (generated.seed..).zip(&playouts) {
                let mut table = table.clone();
                table.set_seed(seed)?;
                let result = Run { random: true, ..Run::default() }.perform(&mut table, |_| Ok::<_, Error>(()));
                prop_assert_eq!(result.is_ok(), expected.is_ok(), "seed {}: {:?}", seed, result);
                if let Ok(Playout { end, moves, .. }) = expected {
                    prop_assert_eq!(&table.moves_played().collect::<Vec<_>>(), moves);
                    agrees(&state(&table), &end.written(), moves)?;
                }
            }
            let found = table.simulate(&Simulation { games: GAMES, ..Simulation::default() }, &Pulse::new());
            prop_assert_eq!(found.is_ok(), playouts.iter().all(Result::is_ok), "{:?}", found);
            let Ok(found) = found else { continue };
            let ended = || playouts.iter().flatten();
            let outcomes = || ended().filter_map(|playout| playout.end.outcome());
            prop_assert_eq!(found.moves, distribution(ended().map(|playout| playout.moves.len() as f64)));
            let choices = ended().flat_map(|playout| &playout.choices);
            prop_assert_eq!(found.choices, distribution(choices.map(|&count| count as f64)));
            let stuck = outcomes().filter(|outcome| outcome.result == Ending::Stuck).count() as u64;
            prop_assert_eq!((found.games, found.stuck, found.unfinished), (GAMES, stuck, 0));
            for seat in found.seats {
                let wins = outcomes().filter(|outcome| outcome.winners.contains(&seat.name)).count();
                prop_assert_eq!(seat.wins.count, wins as u64);
                // Long decimals become floats in more than one way, so scores are compared to six places.
                let rounded = |score: f64| (score * 1e6).round() + 0.0;
                let scores = ended().map(|playout| playout.end.written()["scores"][&seat.name].as_f64().unwrap_or(0.0));
                let counted = seat.scores.counts.iter().flat_map(|&(score, times)| vec![score; times as usize]);
                prop_assert_eq!(distribution(counted.map(rounded)), distribution(scores.map(rounded)));
            }
        }
        simulated.add(playouts.iter().all(|playout| playout.as_ref().is_ok_and(|playout| playout.moves.len() > 2)));
        Ok(())
    });
    assert!(simulated.get() > cases / 5, "{simulated:?}");
}

/// The game after some moves, and the steps that follow them.
fn replayed<'r>(opening: &Game<'r>, moves: &[String]) -> Option<Game<'r>> {
    let (mut game, mut legal) = opening.advance().ok()?;
    for text in moves {
        (game, legal) = legal.iter().find(|legal| legal.listed.to_string() == *text)?.play().ok()?.advance().ok()?;
    }
    Some(game)
}

/// How many endings have each outcome, where they differ in where cards lie.
fn outcomes(endings: &[Game<'_>]) -> Vec<(Outcome, u64)> {
    let mut layouts: BTreeMap<Outcome, BTreeSet<[String; 4]>> = BTreeMap::new();
    for game in endings {
        let position = game.written();
        let layout = ["house", "players", "piles", "faceDown"].map(|key| position[key].to_string());
        layouts.entry(game.outcome().unwrap()).or_default().insert(layout);
    }
    layouts.into_iter().map(|(outcome, layouts)| (outcome, layouts.len() as u64)).collect()
}

#[test]
fn endings_and_verdicts_are_those_of_brute_force() {
    let (won, lost) = (Count::default(), Count::default());
    let cases = check(60, games(Purpose::Exhaustion), |generated| {
        let (tables, rules) = open(&generated.text, generated.seed)?;
        let opening = Game::opening(&rules, generated.seed);
        // A search need not come across an error that lies on only some of its ways.
        let Ok(Some(endings)) = opening.endings(300) else { return Ok(()) };
        let mover = opening.advance().unwrap().1.first().and_then(|first| first.player.clone());
        let is_won = |game: &Game<'_>| match (game.outcome(), &mover) {
            (Some(outcome), Some(mover)) => outcome.winners.contains(mover),
            (Some(outcome), None) => outcome.result == Ending::Won,
            (None, _) => false,
        };
        let verdict = if endings.iter().any(is_won) { Verdict::Won } else { Verdict::Lost };
        for table in &tables {
            let found = table.explore(BUDGET, &Pulse::new())?;
            prop_assert_eq!((found.complete, found.outcomes), (true, outcomes(&endings)));
            for dead_end in found.dead_ends {
                let outcome = replayed(&opening, &dead_end.moves).and_then(|game| game.outcome());
                prop_assert_eq!(outcome.map(|outcome| outcome.result), Some(Ending::Stuck), "{:?}", dead_end);
            }
            let solution = Solver::new(table)?.solve(table, BUDGET, &Pulse::new())?;
            prop_assert_eq!(solution.verdict, verdict);
            let wins = replayed(&opening, &solution.moves).is_some_and(|game| is_won(&game));
            prop_assert_eq!(wins, verdict == Verdict::Won, "{:?}", solution);
        }
        won.add(verdict == Verdict::Won && endings.len() > 1);
        lost.add(verdict == Verdict::Lost && endings.len() > 1);
        Ok(())
    });
    assert!(won.get() > cases / 12 && lost.get() > cases / 12, "{won:?} {lost:?}");
}

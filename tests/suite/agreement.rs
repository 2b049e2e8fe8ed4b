//! The optimised program against the unoptimised one, and listed moves against accepted ones.

use std::collections::BTreeSet;

use coupes::{Code, Detail, Progress, Table};

use crate::{
    generate::{self, Random, Size, seeds},
    support::state,
};

/// Plays at random on two copies of a table, one of which explains itself and so runs with no folding,
/// tables or masks. Gives the number of moves played.
fn compare(mut quick: Table, steps: usize, random: &mut Random, name: &str) -> usize {
    let (mut plain, mut played) = (quick.clone(), Vec::new());
    plain.watch(Detail::Reasons);
    for _ in 0..steps {
        let [decision, expected] = [&mut quick, &mut plain].map(|table| table.decision().map_err(|error| error.code()));
        assert_eq!(decision, expected, "{name}\nafter {played:?}");
        match decision {
            Ok(Some(decision)) => {
                let chosen = random.pick(&decision.moves).to_string();
                let results = [&mut quick, &mut plain].map(|table| table.play(&chosen).map_err(|error| error.code()));
                assert_eq!(results[0], results[1], "{name}\n{chosen} after {played:?}");
                played.push(chosen);
            }
            Ok(None) if !quick.is_finished() => assert_eq!(quick.step().unwrap(), plain.step().unwrap()),
            _ => break,
        }
    }
    // The history holds every change on the way.
    assert!(state(&quick) == state(&plain), "{name}\nafter {played:?}");
    played.len()
}

fn compare_generated(sizes: [Size; 2], games: u64) {
    let play = |seed: u64| {
        let mut random = Random::new(seed);
        let text = generate::game(&mut random, sizes[seed as usize % 2]);
        let table = Table::from_text(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        compare(table, 25, &mut random, &format!("seed {seed}\n{text}"))
    };
    assert!(seeds(games).map(play).sum::<usize>() as u64 > 8 * games);
}

#[test]
fn on_games_of_10_cards() {
    compare_generated([Size { numbers: 5, suits: 2, copies: 1 }, Size { numbers: 2, suits: 2, copies: 3 }], 400);
}

#[test]
fn on_games_of_104_cards() {
    compare_generated([Size { numbers: 26, suits: 4, copies: 1 }, Size { numbers: 13, suits: 4, copies: 2 }], 60);
}

#[test]
fn on_games_of_500_cards() {
    compare_generated([Size { numbers: 125, suits: 4, copies: 1 }, Size { numbers: 25, suits: 4, copies: 5 }], 10);
}

#[test]
fn on_the_bundled_games() {
    for game in coupes::games() {
        let opening = Table::open(game.name).unwrap();
        for seed in seeds(5) {
            let mut table = opening.clone();
            table.set_seed(seed).unwrap();
            compare(table, 120, &mut Random::new(seed), game.name);
        }
    }
}

#[test]
fn listed_moves_are_exactly_the_accepted_ones() {
    let mut refused = 0;
    for game in coupes::games() {
        let (mut table, mut random, mut candidates) =
            (Table::open(game.name).unwrap(), Random::new(1), BTreeSet::new());
        // The candidates are the moves that were legal at some time in this game.
        for _ in 0..30 {
            let Some(decision) = table.advance().and_then(|_| table.decision()).unwrap() else { break };
            candidates.extend(decision.moves.iter().map(ToString::to_string));
            table.play(&random.pick(&decision.moves).to_string()).unwrap();
        }
        while table.step_back().unwrap() {
            let Some(decision) = table.decision().unwrap().filter(|_| random.one_in(3)) else { continue };
            let (listed, before): (Vec<String>, _) =
                (decision.moves.iter().map(ToString::to_string).collect(), state(&table));
            for candidate in &candidates {
                match table.play(candidate) {
                    Ok(()) => assert!(listed.contains(candidate) && table.step_back().unwrap(), "{candidate}"),
                    Err(error) => {
                        assert!(!listed.contains(candidate) && error.code() == Code::IllegalMove, "{error}");
                        refused += 1;
                    }
                }
            }
            assert_eq!(state(&table), before);
            assert_eq!(table.step().unwrap(), Progress::Decision);
        }
    }
    assert!(refused > 500);
}

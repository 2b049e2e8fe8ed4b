//! Any mix of steps forward, steps back, saves and loads gives exactly the earlier tables.

use coupes::{Detail, Form, Progress, Table};
use serde_json::Value;

use crate::{
    generate::{self, Random, Size, seeds},
    support::state,
};

/// Takes a step, with `recorded` or else a random move if it needs one. Gives the move, or nothing at the end.
fn forward(table: &mut Table, recorded: Option<&str>, random: &mut Random) -> Option<String> {
    match table.step().ok()? {
        Progress::Finished => None,
        Progress::Stepped => Some(String::new()),
        Progress::Decision => {
            let moves = table.decision().ok()??.moves;
            let played = recorded.map_or_else(|| random.pick(&moves).to_string(), str::to_owned);
            table.play(&played).ok().map(|()| played)
        }
    }
}

fn reloaded(table: &Table, form: Form) -> Result<Table, coupes::Error> {
    let json = table.to_json()?;
    match form {
        Form::Json => Table::from_json(&json),
        Form::Text => Table::from_text(&coupes::format("saved", &json, Form::Json, Form::Text)?),
    }
}

/// Wanders along one line of play, and says how long the line became.
fn wander(mut table: Table, actions: usize, random: &mut Random, name: &str) -> usize {
    let (mut tables, mut moves, mut here): (Vec<Value>, Vec<String>, _) = (vec![state(&table)], Vec::new(), 0);
    for action in 0..actions {
        match random.below(20) {
            0 | 1 => {
                let form = if random.one_in(3) { Form::Text } else { Form::Json };
                table = reloaded(&table, form).unwrap_or_else(|error| panic!("{name}: {error}\n{}", tables[here]));
            }
            2 => table.watch(random.pick(&[Detail::None, Detail::Effects, Detail::Reasons])),
            3 | 4 => {
                for _ in 0..=random.below(4) {
                    assert_eq!(table.step_back().unwrap(), here > 0, "{name}");
                    here = here.saturating_sub(1);
                }
            }
            // Players who trick the house and one another double their cards at each step.
            _ if table.house().count() + table.zones().flat_map(|zone| zone.cards()).count() > 600 => {}
            _ => match forward(&mut table, moves.get(here).map(String::as_str), random) {
                Some(played) if here == moves.len() => {
                    tables.push(state(&table));
                    moves.push(played);
                    here += 1;
                }
                Some(_) => here += 1,
                None => assert_eq!(here, moves.len(), "{name}: a step that was taken cannot be taken again"),
            },
        }
        let now = state(&table);
        assert!(now == tables[here], "{name}: action {action} gave\n{now}\nand not\n{}", tables[here]);
        assert_eq!(table.steps_taken(), here as u64, "{name}");
    }
    while table.step_back().unwrap() {}
    assert_eq!(state(&table), tables[0], "{name}");
    moves.len()
}

#[test]
fn tables_of_tricks_return_exactly() {
    let wander = |seed| {
        let mut random = Random::new(seed);
        let json = generate::house(&mut random, true).to_string();
        wander(Table::from_json(&json).unwrap(), 50, &mut random, &format!("seed {seed}"))
    };
    assert!(seeds(150).map(wander).sum::<usize>() > 800);
}

#[test]
fn generated_games_return_exactly() {
    let wander = |seed| {
        let mut random = Random::new(seed);
        let text = generate::game(&mut random, Size { numbers: 4, suits: 3, copies: 1 + seed as usize % 2 });
        let table = Table::from_text(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        wander(table, 50, &mut random, &format!("seed {seed}\n{text}"))
    };
    assert!(seeds(60).map(wander).sum::<usize>() > 500);
}

#[test]
fn bundled_games_return_exactly() {
    // Each starts from the text form, which writes out the plans that a spreadsheet has as text.
    for game in coupes::games() {
        for seed in seeds(1) {
            let mut table = reloaded(&Table::open(game.name).unwrap(), Form::Text).unwrap();
            table.set_seed(seed + 1).unwrap();
            assert!(wander(table, 120, &mut Random::new(seed), game.name) > 1, "{}", game.name);
        }
    }
}

#[test]
fn a_table_played_through_and_back_is_what_went_in() {
    for seed in seeds(100) {
        let written = generate::house(&mut Random::new(seed), false);
        let mut table = Table::from_json(&written.to_string()).unwrap();
        (0..8).for_each(|_| _ = table.step().unwrap());
        while table.step_back().unwrap() {}
        let mut result = state(&table);
        assert_eq!(result["current"], written["house"][0]);
        result.as_object_mut().unwrap().retain(|key, _| key != "current" && key != "index");
        assert_eq!(result, written, "seed {seed}");
    }
}

#[test]
fn a_step_back_reads_the_record_and_not_the_plan() {
    let mut table =
        Table::from_text("card a { ann tricks bob }  card b  players ann  player bob holds b  house a").unwrap();
    let opening = state(&table);
    table.step().unwrap();
    let mut edited = state(&table);
    edited["cards"]["a"]["plan"] = "require false".into();
    let mut table = Table::from_json(&edited.to_string()).unwrap();
    assert!(table.step_back().unwrap());
    assert_eq!(state(&table)["players"], opening["players"]);
}

#[test]
fn a_tampered_history_is_refused_or_undone_without_a_panic() {
    let mut refused = 0;
    for seed in seeds(300) {
        let mut random = Random::new(seed);
        let mut table = match seed % 2 {
            0 => Table::from_json(&generate::house(&mut random, true).to_string()),
            _ => Table::from_text(&generate::game(&mut random, Size { numbers: 5, suits: 2, copies: 1 })),
        }
        .unwrap();
        (0..6).for_each(|_| _ = forward(&mut table, None, &mut random));
        let saved = state(&table);
        for _ in 0..if saved.get("history").is_some() { 6 } else { 0 } {
            let mut tampered = saved.clone();
            generate::mutate(
                &mut tampered[random.pick(&["history", "history", "history", "house", "players"])],
                &mut random,
            );
            match Table::from_json(&tampered.to_string()) {
                Ok(mut table) => {
                    table.watch(Detail::Effects);
                    while table.step_back().unwrap_or(false) {
                        table.to_json().unwrap();
                    }
                    (0..4).for_each(|_| _ = forward(&mut table, None, &mut random));
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 500);
}

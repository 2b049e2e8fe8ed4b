//! Plans that wait, as their users meet them: through saves, edits, search and the choice of back end.

use std::time::Duration;

use coupes::{Backend, Budget, Code, Detail, Form, Loader, Progress, Pulse, Simulation, Solver, Table, Verdict};
use serde_json::json;

use crate::support::state;

const LOOTER: &str = "deck { number: 1..4 } into stock  players ann, bob  piles stock, waste
    card loot {
      shuffle stock
      for round in 1..2 {
        move 2 from stock to ann
        option discard(card in ann) by ann { move card to waste }
        choose by bob { option block; option suffer { score round for ann } }
      }
      if points(ann) == 2 { win ann } else { lose ann }
    }
    house loot";

/// The looter, saved and loaded in its first round, when Bob is to answer.
fn saved_while_waiting() -> serde_json::Value {
    let mut table = Table::from_text(LOOTER).unwrap();
    table.advance().unwrap();
    let first = table.decision().unwrap().unwrap().moves[0].to_string();
    table.play(&first).unwrap();
    state(&table)
}

#[test]
fn a_reaction_is_the_other_players_after_a_save() {
    let saved = saved_while_waiting();
    assert_eq!((&saved["version"], &saved["current"]), (&json!(2), &json!("loot")));
    let mut table = Table::from_json(&saved.to_string()).unwrap();
    assert_eq!(table.decision().unwrap().unwrap().player.as_deref(), Some("bob"));
    table.watch(Detail::Reasons);
    table.play("suffer").unwrap();
    assert_eq!(table.scores()[0].1, "1");
    table.step_back().unwrap();
    assert_eq!(state(&table), saved);
}

#[test]
fn a_waiting_save_is_refused_without_its_history() {
    let mut saved = saved_while_waiting();
    saved.as_object_mut().unwrap().remove("history");
    assert_eq!(Table::from_json(&saved.to_string()).unwrap_err().code(), Code::History);
    saved.as_object_mut().unwrap().remove("waiting");
    assert_eq!(Table::from_json(&saved.to_string()).unwrap().step(), Ok(Progress::Stepped));
}

#[test]
fn checking_finds_a_waiting_plan_that_cannot_go_on() {
    let mut saved = saved_while_waiting();
    assert_eq!(Table::from_json(&saved.to_string()).unwrap().lints(), []);
    saved["cards"]["loot"]["plan"] = json!("draw");
    assert_eq!(Table::from_json(&saved.to_string()).unwrap().lints()[0].code, Code::History);
}

#[test]
fn search_goes_on_from_a_waiting_save() {
    let (mut table, pulse) = (Table::from_json(&saved_while_waiting().to_string()).unwrap(), Pulse::new());
    assert_eq!(table.count_paths(3, &pulse).unwrap().paths, [2, 6, 12]);
    assert_eq!(table.explore(Budget::default(), &pulse).unwrap().endings, 6);
    assert_eq!(table.simulate(&Simulation::default(), &pulse).unwrap().moves.mean(), 3.0);
    assert_eq!(table.hint(Duration::from_secs(60)).unwrap().moves.len(), 2);
    table.play("block").unwrap();
    let solution = Solver::new(&table).unwrap().solve(&table, Budget::default(), &pulse).unwrap();
    assert_eq!((solution.verdict, solution.moves[1].as_str()), (Verdict::Won, "suffer"));
}

#[test]
fn an_edit_while_waiting_stops_only_the_way_forward() {
    for plan in ["draw", "shuffle stock; move 3 from stock to ann; option discard(card in ann) by ann; option b by bob"]
    {
        let mut saved = saved_while_waiting();
        saved["cards"]["loot"]["plan"] = json!(plan);
        let mut table = Table::from_json(&saved.to_string()).unwrap();
        let loaded = state(&table);
        assert_eq!(table.step().unwrap_err().code(), Code::History);
        assert_eq!(state(&table), loaded);
        while table.step_back().unwrap() {}
        assert_eq!(table.zone("stock").unwrap().cards().count(), 4);
        assert_eq!(table.step(), Ok(Progress::Stepped));
    }
}

#[test]
fn only_a_complete_history_vouches_for_a_step_with_no_entry() {
    let mut table = Table::from_text("players ann  card a  card b  house a, b").unwrap();
    table.step().unwrap();
    let mut saved = state(&table);
    saved["cards"]["a"]["plan"] = json!("score 5");
    assert_eq!(Table::from_json(&saved.to_string()).unwrap().step_back(), Ok(true));
    saved.as_object_mut().unwrap().remove("history");
    assert_eq!(Table::from_json(&saved.to_string()).unwrap().step_back().unwrap_err().code(), Code::History);
}

#[test]
fn native_code_is_made_only_when_it_pays() {
    let table = Loader::new().backend(Backend::Automatic).open("hearts").unwrap();
    let play = |games: u64| table.simulate(&Simulation { games, ..Simulation::default() }, &Pulse::new()).unwrap();
    play(3);
    assert!(!table.has_native_code());
    let mixed = play(5_000);
    assert!(table.has_native_code() || !cfg!(all(feature = "native", target_arch = "x86_64")));
    let interpreted = Loader::new().backend(Backend::Interpreter).open("hearts").unwrap();
    assert_eq!(interpreted.simulate(&Simulation { games: 5_000, ..Simulation::default() }, &Pulse::new()), Ok(mixed));
}

#[test]
fn both_back_ends_refuse_at_the_same_operation() {
    let text = "var n = 0  card a { while n < 500 { n = n + 1 } }  house a";
    let least = |backend: Backend| {
        let table = Loader::new().backend(backend).read("loop", text, Form::Text).unwrap();
        (1..5_000).find(|&most| {
            let mut table = table.clone();
            table.set_max_steps(most);
            table.step().is_ok()
        })
    };
    assert!(least(Backend::Interpreter) >= Some(500));
    assert_eq!(least(Backend::Interpreter), least(Backend::Native));
}

#[test]
fn a_wide_decision_keeps_to_the_budget() {
    let text = "var x = 0  card a { option go(k in 1..200000) { x = x * 3 mod 1000003 + k }; if x < 0 { win } else { again } }  house a";
    let (table, budget) = (Table::from_text(text).unwrap(), Budget { states: 1_000, ..Budget::default() });
    let solution = Solver::new(&table).unwrap().solve(&table, budget, &Pulse::new()).unwrap();
    assert!(solution.verdict == Verdict::Unknown && solution.states < 10_000, "{solution:?}");
}

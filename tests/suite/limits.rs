//! Each limit is refused by name, and what is just within it works.

use coupes::{Code, Error, Form, Run, Table, limits};

use crate::support::{Folder, state};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, limit: impl ToString) {
    let error = result.unwrap_err();
    assert_eq!(error.code(), Code::Limit, "{error}");
    assert!(error.to_string().contains(&format!("limit of {} ", limit.to_string())), "{error}");
}

/// Plays a table out at random, and saves it.
fn run(text: &str) -> Result<String, Error> {
    let mut table = Table::from_text(text)?;
    Run { random: true, ..Run::default() }.perform(&mut table, |_| Ok::<_, Error>(()))?;
    table.to_json()
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn input() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.json")).unwrap().set_len(limits::INPUT_BYTES as u64 + 1).unwrap();
    assert_refused(Table::open(folder.path("huge.json")), 256);
}

#[test]
fn nested_tricks() {
    let table = |depth| format!("card a  current null  house {}", nested("a, [", "a", "]", depth));
    assert_refused(run(&table(limits::TRICK_DEPTH + 1)), limits::TRICK_DEPTH);
    let saved = run(&table(limits::TRICK_DEPTH)).unwrap();
    let mut again = Table::from_text(&coupes::format("saved", &saved, Form::Json, Form::Text).unwrap()).unwrap();
    while again.step_back().unwrap() {}
    assert_eq!(state(&again)["house"], serde_json::json!(["a"]));
    assert_refused(run("card a { trick ann }  player ann holds a  house a"), limits::TRICK_DEPTH);
}

#[test]
fn nested_plans_in_either_form() {
    let text = |depth: usize| format!("card a {{ {} }}  house a", nested("if true { ", "draw", " }", depth - 1));
    let json = |depth: usize| {
        let plan = nested(r#"{"kind": "if", "condition": true, "then": "#, r#"{"kind": "draw"}"#, "}", depth - 1);
        format!(r#"{{"house": [{{"plan": {plan}}}]}}"#)
    };
    Table::from_json(&run(&text(limits::PLAN_DEPTH)).unwrap()).unwrap();
    Table::from_json(&json(limits::PLAN_DEPTH)).unwrap();
    assert_refused(run(&text(limits::PLAN_DEPTH + 1)), limits::PLAN_DEPTH);
    assert_refused(Table::from_json(&json(limits::PLAN_DEPTH + 1)), limits::PLAN_DEPTH);
    for (open, close) in [("(", ")"), ("[", "]"), ("not ", ""), ("abs(", ")"), ("", " + 1 - 1"), ("", "[1]")] {
        assert_refused(run(&format!("card a {{ say {} }}", nested(open, "1", close, 20_000))), limits::PLAN_DEPTH);
    }
}

#[test]
fn nested_brackets() {
    assert_refused(Table::from_json(&"[".repeat(100_000)), limits::BRACKET_DEPTH);
    assert_refused(
        run(&format!("card a = {}", nested("[", "", "]", limits::BRACKET_DEPTH + 1))),
        limits::BRACKET_DEPTH,
    );
}

#[test]
fn cards_and_piles() {
    let doubling = "card a { ann tricks bob; bob tricks ann; again }  player ann holds a  player bob holds a  house a";
    for table in [doubling, "deck { a: 1..999; b: 1..999; c: 1..999 }", "deck { a: 1 } copies 10000001 into house"] {
        assert_refused(run(table), limits::CARDS);
    }
    assert_refused(run("card a { say count(1..99999999999) }  house a"), limits::CARDS);
    assert_refused(run("piles board[x: 1..2000, y: 1..2000]"), limits::PILES);
}

#[test]
fn steps_operations_and_moves() {
    for plan in ["again", "while true {}", "say count x in 1..99999 where any y in 1..99999 where x + y < 0"] {
        assert_refused(run(&format!("card a {{ {plan} }}  house a")), limits::STEPS);
    }
    for plan in ["option go; again", "while true { option go }"] {
        assert_refused(run(&format!("card a {{ {plan} }}  house a")), limits::RANDOM_MOVES);
    }
    assert_refused(run("card a { option go(x in 1..1001, y in 1..1000) }  house a"), limits::MOVES);
    let mut table = Table::from_text("card a  house a, a, a").unwrap();
    table.set_max_steps(2);
    assert_refused(table.clone().advance(), 2);
    table.set_max_steps(3);
    table.advance().unwrap();
}

#[test]
fn calls() {
    assert_refused(run("let down(n) = down(n - 1)  card a { say down(1) }  house a"), limits::CALL_DEPTH);
    let doubling = (1..16).map(|level| format!("let f{level}(x) = f{0}(x) + f{0}(x)\n", level - 1));
    let users = (0..100).map(|card| format!("card c{card} {{ say f15({card} + count(house)) }}\n"));
    let house = (0..100).map(|card| format!("c{card}")).collect::<Vec<_>>().join(", ");
    let table = format!("let f0(x) = x  {}  house {house}", doubling.chain(users).collect::<String>());
    assert_refused(run(&table), limits::PLAN_TERMS);
}

#[test]
fn lists_in_variables() {
    let table = |plan: &str| format!("var list = [1]  card a {{ {plan} }}  house a");
    assert_refused(run(&table("list = join(list, [1]); again")), limits::VALUE_BYTES >> 20);
    assert_refused(run(&table("for round in 1..200 { list = [list] }")), limits::PLAN_DEPTH);
    assert_refused(run(&table("for round in 1..80 { list = [list, list] }")), 256);
}

#[test]
fn includes() {
    assert_refused(run(&"deck { a: 1 }\n".repeat(limits::INCLUDES + 1)), limits::INCLUDES);
}

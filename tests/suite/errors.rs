//! Whole messages, as the command prints them.

use std::fmt::Write;

use crate::support::{Folder, snapshot};

/// Runs each table, which must fail, and joins the sources and messages into one snapshot.
fn messages(file: &str, tables: &[&str]) -> String {
    let mut all = String::new();
    for table in tables {
        let ran = Folder::with(file, table).run(&["run", file, "--reverse", "--random", "--max-steps", "5000"]);
        assert_eq!((ran.status, ran.out.as_str()), (1, ""), "{table}");
        write!(all, "{}", ran.err).unwrap();
    }
    all
}

#[test]
fn in_json() {
    snapshot(
        "errors_in_json",
        messages(
            "table.json",
            &[
                "",
                "[]",
                "{\"house\": [\"a\" \"b\"]}",
                "{\"house\": [\"a\"",
                "{'house': []}",
                "{house: []}",
                "card a\nhouse a",
                r#"{"house": [], "house": []}"#,
                r#"{"version": 3, "future": true}"#,
                r#"{"hosue": [], "players": {"plum": "a"}}"#,
                r#"{"house": [7]}"#,
                r#"{"players": {"plum": [["a"]]}}"#,
                r#"{"house": [{"plan": {"kind": "trik"}}]}"#,
                r#"{"house": [{"plan": {"kind": "trick", "conterparty": "plum"}}]}"#,
                r#"{"house": [{"plan": {"kind": "require", "condition": {"kind": "equal", "parameters": [1]}}}]}"#,
                r#"{"house": [{"plan": "say \"é\", this.suit =="}]}"#,
                r#"{"include": [{"into": "house"}]}"#,
            ],
        ),
    );
}

#[test]
fn in_the_text_form() {
    snapshot(
        "errors_in_the_text_form",
        messages(
            "table.coupes",
            &[
                "crad a",
                "{\"house\": []}",
                "players ann bob",
                "card a (rank 7)",
                "card a (name: The Hermit)",
                "card a { house tricks }",
                "card a { house trick plum }",
                "card a { shufle stock }",
                "card a { won[ann] tricks bob }",
                "card a { move 1 from stock }",
                "card a { if 1 = 2 { win } }",
                "card a { if 1 < 2 < 3 { win } }",
                "card a { if true && false { win } }",
                "card a { if true win }",
                "card a { say \"hello }\nhouse a",
                "card a { say “hello” }",
                "card a {\n  win\n\nhouse a",
                "var n = 0\ncard a { n += 1 }",
            ],
        ),
    );
}

#[test]
fn in_names_and_types() {
    snapshot(
        "errors_in_names_and_types",
        messages(
            "table.coupes",
            &[
                "card ace  house ase, joker",
                "card a  card a",
                "players plum  card a { house tricks plumb }",
                "players plum  card a { plum tricks plum }",
                "players plum  card a { plum tricks house by move }",
                "card a (suit: clubs) { require this.siut == clubs }",
                "card a (suit: clubs) { require this.suit == clbus }",
                "card a (rank: 7) { require this.rank == \"7\" }",
                "card a (rank: J) { require this.rank < next.rank }",
                "order rank: J, Q  card a (rank: J) { require this.rank < \"K\" }",
                "var n = 1  card a { n = n-1 }",
                "var n = 1  card a { n = \"one\" }",
                "card a { total = 1 }",
                "card a { let n = 1; n = 2 }",
                "piles row[1..3]  card a { shuffle row }",
                "piles row[1..3]  card a { shuffle row[4] }",
                "piles stock, waste  card a { move 1 to waste }",
                "players ann, bob  card a { option pass }",
                "let twice(n) = 2 * n  card a { say twice(1, 2) }",
                "card a { choose { say 1 } }",
                "card a { if 1 + 1 { draw } }",
                "piles stock  var n = count(stock)",
            ],
        ),
    );
}

#[test]
fn in_a_position() {
    snapshot(
        "errors_in_a_position",
        messages(
            "table.coupes",
            &[
                "card a  card b  house a  current b",
                "card a  card b  house a, b, a  current a",
                "card a  card b  house a, b, a  current a  index 1",
                "card a  house [a]",
                "card a  card b  house a, [b]",
                "players ann, bob  card a { ann tricks bob }  house a  current null",
                "card a  card b  house a, b  current b  history [{ card: b, index: 0 }]",
            ],
        ),
    );
}

#[test]
fn while_running() {
    snapshot(
        "errors_while_running",
        messages(
            "table.coupes",
            &[
                "card a (cost: 0) { say 1 / this.cost }  house a",
                "card a { require false }  house a",
                "piles stock, waste  card a { move 1 from stock to waste }  house a",
                "piles stock, waste  card a { move top(stock) to waste }  house a",
                "card a (uses: nobody) { trick this.uses }  house a",
                "piles stock  card a { option go { shuffle stock; require false } }  house a",
                "card a { choose { option go; option go { draw } } }  house a",
                "card a { again b }  card b  house a, b",
                "card a { while true {} }  house a",
                "card a { again }  house a",
                "plan down { down() }  card a { down() }  house a",
                "card a { trick bob }  card b { trick ann }  player ann holds a  player bob holds b  house a",
            ],
        ),
    );
}

#[test]
fn the_three_errors_of_a_move() {
    let folder = Folder::with(
        "game.coupes",
        "card two (number: 2)  card five (number: 5)  card nine (number: 9)
player ann holds two, five
piles row
card play {
  option lay(card in ann where card.number > 3) { move card to row }
  otherwise option pass
}
house play",
    );
    let refuse = |moves: &str| folder.run(&["run", "game.coupes", "--moves", moves, "--out", "saved.json"]).failure();
    let moves = ["lya five", "lay", "lay fiev", "lay two", "lay nine", "pass", "lay five; pass"];
    snapshot("the_three_errors_of_a_move", moves.map(refuse).concat());
    assert!(!folder.path("saved.json").exists());
}

#[test]
fn in_a_request() {
    let folder = Folder::with(
        "game.coupes",
        "setting draw = 1 among 1, 3\ndeck { n: a, b, c } into stock\nplayers ann\npiles stock\ncard mix { shuffle stock }\nhouse mix",
    );
    folder.run(&["run", "game.coupes", "--out", "saved.json"]).success();
    let requests: [&[&str]; 8] = [
        &["game.coupes", "--set", "drew=1"],
        &["game.coupes", "--set", "draw=2"],
        &["game.coupes", "--deal", "a b"],
        &["game.coupes", "--deal", "a b d"],
        &["game.coupes", "--as", "anne"],
        &["saved.json", "--seed", "1"],
        &["klondyke"],
        &["."],
    ];
    snapshot(
        "errors_in_a_request",
        requests.map(|request| folder.run(&[&["run"], request].concat()).failure()).concat(),
    );
}

#[test]
fn warnings_and_errors_as_json() {
    let folder = Folder::with("table.coupes", "card a (suit: clubs) { if this.suit == \"club\" { say 1 } }");
    assert_eq!(folder.run(&["check", "table.coupes"]).status, 0);
    assert_eq!(folder.run(&["check", "table.coupes", "--deny-warnings"]).status, 1);
    snapshot("warnings_and_errors_as_json", folder.run(&["check", "table.coupes", "--json"]).success());
    let unknown: Vec<String> = (0..50).map(|number| format!("c{number}")).collect();
    let many =
        folder.write("many.coupes", format!("house {}", unknown.join(", "))).run(&["check", "many.coupes", "--json"]);
    assert_eq!((many.status, many.out.lines().count()), (1, coupes::limits::ERRORS));
}

#[test]
fn in_counters_events_and_tokens() {
    snapshot(
        "errors_in_counters_events_and_tokens",
        messages(
            "table.coupes",
            &[
                "players ann  piles bin\nvar life[players] = 3\ncard a { life[bin] = 1 }  house a",
                "players ann\nvar life[players] = 3\ncard a { life = 1 }  house a",
                "var life[plyers] = 3",
                "card gem  players ann  pile bin holds gem\nvar life[players] = 3\ncard a { say life[owner(gem)] }  house a",
                "var marks = [1, 2]\ncard a { marks[3] = 1 }  house a",
                "card imp { on hurt(one, two) { draw } }  pile bin holds imp\ncard a { tell bin hurt(1) }  house a",
                "card imp { if true { on hurt { draw } } }",
                "card imp { gives bonus(other) = 1 }\ncard a { say imp.bouns(imp) }",
                "card imp { on ping { tell this ping } }  pile bin holds imp\ncard a { tell bin ping }  house a",
                "card imp  piles bin\ncard a { while true { create imp in bin } }  house a",
                "deck french into ann  players ann\ncard a { option drop(some in subsets(ann)) }  house a",
                "piles bin\ncard a { pick card in bin at random { draw } }  house a",
                "players ann, bob\nteam one: ann  team two: ann, bob",
                "setting seats = 0\nplayers p[1..seats]",
            ],
        ),
    );
}

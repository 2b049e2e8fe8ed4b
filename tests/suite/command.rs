//! What `run`, `fmt`, `init` and the other small commands print and write.

use std::{io::Read, process::Stdio};

use serde_json::json;

use crate::support::{Folder, repository, snapshot};

fn example(name: &str) -> Folder {
    Folder::with(name, std::fs::read(repository(&format!("examples/{name}"))).unwrap())
}

#[test]
fn the_main_job() {
    let folder = example("table.json");
    snapshot("through_and_back", folder.run(&["run", "table.json", "--reverse"]).success());
    snapshot("explained", folder.run(&["run", "table.json", "--steps", "2", "--explain"]).success());
    let table = folder.run(&["run", "table.json", "--steps", "2", "--json"]).json();
    assert_eq!(table["house"], json!(["c76", "c42", ["c65", "c89", "c55"], "c16", "c75", "c12"]));
    assert_eq!((&table["current"], table.get("history"), table.get("index")), (&json!("c65"), Some(&json!([])), None));
    let back = folder.run_with_input(&["run", "-", "--reverse", "--json"], &table.to_string()).json();
    assert_eq!(back, serde_json::from_str::<serde_json::Value>(&folder.read("table.json")).unwrap());
}

#[test]
fn nested_tricks_and_questions() {
    snapshot("recipe", example("recipe.coupes").run(&["run", "recipe.coupes", "--reverse"]).success());
    let folder = example("questionnaire.coupes");
    let answered = ["run", "questionnaire.coupes", "--moves", "name Ada King; guests 12", "--out", "saved.coupes"];
    snapshot("questionnaire", folder.run(&answered).success());
    assert!(folder.read("saved.coupes").contains("Ada King"));
    assert!(!folder.run(&["run", "saved.coupes", "--reverse", "--json"]).success().contains("Ada King"));
}

#[test]
fn each_way_for_a_game_to_end() {
    let plans = ["win", "win [ann, bob]", "lose", "lose ann", "draw", "option go when false", "score 2.5 for bob"];
    let ending = |plan| {
        let table = format!("players ann, bob  var turn = ann  card end {{ {plan} }}  house end");
        Folder::with("game.coupes", table).run(&["run", "game.coupes"]).success()
    };
    snapshot("endings", plans.map(ending).join("\n"));
}

#[test]
fn a_grid_and_piles_are_drawn() {
    let table = "deck { rank: A, K; suit: ♥, ♠ } into stock
        players ann  piles stock, board[x: 1..3, y: 1..2]
        card lay { move 1 from stock to board[1, 2]; move 1 from stock to board[3, 1] face down }
        card play { option take(card in stock) { move card to ann } }
        house lay, play";
    snapshot("grid", Folder::with("game.coupes", table).run(&["run", "game.coupes"]).success());
}

#[test]
fn a_random_game_replays_from_its_record() {
    let folder = Folder::new();
    let played = folder.run(&["run", "hearts", "--seed", "5", "--random", "--record", "moves.txt", "--json"]).json();
    assert!(played["outcome"]["winners"][0].is_string());
    folder.write("moves.txt", format!("\u{FEFF}# a game\r\n{}", folder.read("moves.txt").replace('\n', "\r\n")));
    assert_eq!(folder.run(&["run", "hearts", "--seed", "5", "--moves-file", "moves.txt", "--json"]).json(), played);
}

#[test]
fn a_failed_run_leaves_the_saved_file_alone() {
    let folder = Folder::with("table.coupes", "card a  card b { say 1 / 0 }  house a, b");
    let source = folder.read("table.coupes");
    for out in ["table.coupes", "new.json"] {
        assert!(folder.run(&["run", "table.coupes", "--out", out]).failure().contains("division"));
    }
    assert_eq!(folder.read("table.coupes"), source);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    folder.run(&["run", "table.coupes", "--steps", "1", "--out", "table.coupes"]).success();
    assert!(folder.read("table.coupes").contains("current b"));
    assert!(
        folder
            .run(&["run", "table.coupes", "--steps", "0", "--out", "no/such.json"])
            .failure()
            .contains("cannot write")
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with("long.coupes", "deck { number: 1..50000 } into house");
    for flags in [&[][..], &["--json"]] {
        let mut command = folder.command();
        let mut child = command
            .args(["run", "long.coupes"])
            .args(flags)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let table = r#"title "@" card "c@" (name: "@", "k@": "@") { say "@", this["k@"]; trick "p@" when this["k@"] == "@"; "v@" = "@" }
        card "d@" = "@"  player "p@" holds "d@"  piles "z@"["@", "b"]  var "v@"
        card play { choose { option go(x in ["@"]); ask "answer" as text "@" }; win }  var answer
        house "c@", play"#
        .replace('@', r"\u001b[2J\u0007\u009b\u202e");
    let folder = Folder::with("table.coupes", &table);
    folder.write("wrong.coupes", table.replace(r"\u001b", "\u{1b}").replace("house", "house \"x\u{1b}\", "));
    let runs: [&[&str]; 5] = [
        &["run", "table.coupes", "--explain"],
        &["run", "table.coupes", "--explain", "--moves", "answer \u{1b}[2J", "--reverse"],
        &["run", "table.coupes", "--moves", "answer \u{1b}[2J"],
        &["run", "table.coupes", "--moves", "go \u{1b}"],
        &["check", "wrong.coupes", "\u{1b}.json"],
    ];
    for (arguments, status) in runs.into_iter().zip([0, 0, 0, 1, 1]) {
        let ran = folder.run(arguments);
        assert_eq!(ran.status, status, "{}", ran.err);
        let steers = |character: char| (character.is_control() && character != '\n') || character == '\u{202e}';
        assert!(!(ran.out + &ran.err).contains(steers), "{arguments:?}");
    }
}

#[test]
fn fmt_formats_in_place_checks_and_converts() {
    let (messy, tidy) =
        ("card a(rank:7){say 1;say 2}   # why\nhouse a,a", "card a (rank: 7) { say 1; say 2 } # why\nhouse a, a\n");
    let folder = Folder::with("table.coupes", messy);
    folder.write("broken.coupes", "card {");
    assert!(folder.run(&["fmt", "--check", "table.coupes"]).failure().contains("not formatted"));
    assert!(folder.run(&["fmt", "table.coupes", "--to", "json"]).success().contains("// why"));
    assert_eq!(folder.read("table.coupes"), messy);
    folder.run(&["fmt", "broken.coupes", "table.coupes"]).failure();
    assert_eq!([folder.read("table.coupes"), folder.read("broken.coupes")], [tidy, "card {"]);
    folder.run(&["fmt", "--check", "table.coupes"]).success();
}

#[test]
fn init_writes_a_table_that_runs_and_overwrites_nothing() {
    let folder = Folder::new();
    for (arguments, file) in [(&["init"][..], "table.coupes"), (&["init", "--form", "json"], "table.json")] {
        folder.run(arguments).success();
        assert!(folder.run(&["run", file, "--reverse"]).success().contains("trick undone"));
        folder.run(&["fmt", "--check", file]).success();
        folder.write(file, "mine").run(arguments).failure();
        assert_eq!(folder.read(file), "mine");
    }
    assert_eq!(folder.read("table.schema.json"), folder.run(&["schema"]).success());
}

#[test]
fn games_completions_and_wrong_usage() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["games"]).success().lines().count(), coupes::games().len());
    assert!(folder.run(&["completions", "bash"]).success().contains("--moves-file"));
    for wrong in
        [&["run"][..], &["run", "hearts", "--steps", "many"], &["run", "hearts", "--set", "passing"], &["walk"]]
    {
        assert_eq!(folder.run(wrong).status, 2);
    }
}

#[test]
fn a_file_without_deals_is_refused() {
    for deals in ["", "# None yet.\n\n"] {
        let refusal = Folder::with("deals.txt", deals).run(&["solve", "freecell", "--deals", "deals.txt"]).failure();
        assert!(refusal.contains("deals.txt holds no deals"), "{refusal}");
    }
}

#[test]
fn a_played_text_answer_keeps_its_quotes_and_semicolons() {
    let form = "players p  var ready  var who  var ok  house a, b, c
        card a { ask ready as number }  card b { ask who as text }  card c { ask ok as boolean }";
    let folder = Folder::with("form.coupes", form);
    for (typed, who) in [
        ("1\nwho Jo \"Ace\" Doe; Jr\nyes", "Jo \"Ace\" Doe; Jr"),
        ("ready 1; who Jo; Jr; Esq; ok yes", "Jo; Jr; Esq"),
        ("1; Jo; Jr\nyes", "Jo; Jr"),
        ("1\nwho 6\" nail; ok y", "6\" nail"),
        ("1\nwho \"Jo; ok\"; ok y;", "Jo; ok"),
    ] {
        folder.run_with_input(&["play", "form.coupes", "--lines", "--out", "saved.json"], typed).success();
        let saved: serde_json::Value = serde_json::from_str(&folder.read("saved.json")).unwrap();
        assert_eq!(saved["variables"], serde_json::json!({"ready": 1, "who": who, "ok": true}), "{typed}");
    }
}

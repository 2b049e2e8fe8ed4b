//! No output replaces what somebody wrote, and exit statuses can be trusted.

use std::{fs, process::Stdio};

use crate::support::Folder;

const SOURCE: &str =
    "deck \"cards.csv\" id name into house\ndeck \"odd.dat\" into house\ntest \"runs\" { expect: {} }\n";

fn folder() -> Folder {
    let folder = Folder::with("table.coupes", SOURCE);
    folder.write("cards.csv", "name\nLamp\n").write("odd.dat", r#"["Rope"]"#).write("list.txt", "2 Lamp\n1 Rope\n");
    folder.write("noted.json", "// Keep me.\n{\"house\": []}").write("plain.coupes", "card a\nhouse a\n");
    folder.write("broken.coupes", "card (").write("keyed.json", r#"{"cards": {"a": {}}}"#);
    folder
        .write("tabs.txt", "Gear\nname\tcost\nLamp\t1\n")
        .write("headed.dek", "# Mine\nDeck\n4 Lamp\n\nSideboard\n1 Rope\n");
    folder
}

#[test]
fn every_output_refuses_to_lose_a_file_unless_forced() {
    let saves: [&[&str]; 2] = [&["run", "table.coupes", "--out"], &["play", "table.coupes", "--out"]];
    let reports: [&[&str]; 4] = [
        &["run", "table.coupes", "--record"],
        &["view", "table.coupes", "--out"],
        &["test", "table.coupes", "--junit"],
        &["simulate", "table.coupes", "--games", "1", "--html"],
    ];
    let kept = [
        "table.coupes",
        "cards.csv",
        "odd.dat",
        "list.txt",
        "noted.json",
        "broken.coupes",
        "keyed.json",
        "tabs.txt",
        "headed.dek",
    ];
    let folder = folder();
    for command in saves.iter().chain(&reports) {
        for target in kept.into_iter().chain(reports.contains(command).then_some("plain.coupes")) {
            let before = folder.read(target);
            let refusal = folder.run(&[command, &[target][..]].concat()).failure();
            assert!(refusal.contains("will not replace") && refusal.contains("--force"), "{command:?}: {refusal}");
            assert_eq!(folder.read(target), before, "{command:?} {target}");
        }
        folder.write("noted.coupes", "# Keep me.").run(&[command, &["noted.coupes", "--force"][..]].concat()).success();
        assert!(!folder.read("noted.coupes").contains("Keep me"));
        // A command's own earlier output is replaced.
        for _ in 0..2 {
            folder.run(&[command, &["again"][..]].concat()).success();
        }
        fs::remove_file(folder.path("again")).unwrap();
    }
}

#[test]
fn one_file_takes_one_output() {
    let folder = folder();
    let refusal = folder.run(&["run", "plain.coupes", "--out", "both", "--record", "./both"]).failure();
    assert!(refusal.contains("two outputs") && !folder.path("both").exists(), "{refusal}");
}

#[test]
fn moves_with_commas_are_no_deck() {
    let folder = Folder::with("moves.txt", "pass [2C,3C,4C]\npass [2D,3D,4D]\n");
    folder.run(&["run", "klondike", "--moves", "draw", "--record", "moves.txt"]).success();
    assert_eq!(folder.read("moves.txt"), "draw\n");
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::with("table.coupes", "house   nothing");
    let mut permissions = fs::metadata(folder.path("table.coupes")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("table.coupes"), permissions).unwrap();
    assert!(folder.run(&["fmt", "table.coupes"]).failure().contains("read-only"));
    assert!(folder.run(&["run", "table.coupes", "--out", "table.coupes"]).failure().contains("read-only"));
    folder.run(&["fmt", "table.coupes", "--force"]).success();
    assert_eq!(folder.read("table.coupes"), "house nothing\n");
}

#[test]
fn a_failed_run_writes_nothing() {
    let folder = Folder::with("table.coupes", "card a  card b { score 1 / 0 }  players p  house a, b");
    folder.run(&["run", "table.coupes", "--explain", "--out", "saved.json", "--record", "moves.txt"]).failure();
    assert!(!folder.path("saved.json").exists() && !folder.path("moves.txt").exists());
    let refusal = folder.run(&["run", "klondike", "--out", "saved.json", "--record", "."]).failure();
    assert!(refusal.contains("is a directory") && !folder.path("saved.json").exists(), "{refusal}");
}

#[test]
fn fmt_keeps_line_ends() {
    let folder = Folder::with("table.coupes", "card   a\r\nhouse a\r\n");
    folder.run(&["fmt", "table.coupes"]).success();
    assert_eq!(folder.read("table.coupes"), "card a\r\nhouse a\r\n");
}

#[cfg(unix)]
#[test]
fn links_and_standard_output_are_written_through() {
    let folder = folder();
    std::os::unix::fs::symlink("target.json", folder.path("link.json")).unwrap();
    folder.run(&["run", "plain.coupes", "--out", "link.json"]).success();
    assert!(folder.path("link.json").is_symlink() && folder.read("target.json").contains("house"));

    let log = fs::OpenOptions::new().append(true).open(folder.write("log", "earlier\n").path("log")).unwrap();
    let arguments = ["run", "plain.coupes", "--out", "/dev/stdout"];
    assert!(folder.command().args(arguments).stdout(log).status().unwrap().success());
    let log = folder.read("log");
    assert!(log.starts_with("earlier\n→ 1") && log.ends_with("\"history\": []\n}\n"), "{log}");
}

#[test]
fn a_failed_check_fails_into_a_closed_pipe() {
    let folder = folder();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command();
    command.args(["check", "plain.coupes", "broken.coupes", "--json"]).stdout(writer).stderr(Stdio::null());
    assert_eq!(command.status().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn an_interrupted_game_is_saved_and_is_no_success() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    let mut command = folder.command();
    command
        .args(["play", "klondike", "--seed", "1", "--out", "saved.json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (_keys, mut shown) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
    shown.read_line(&mut String::new()).unwrap();
    assert!(std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(folder.read("saved.json").contains("history"));
}

#[test]
fn check_takes_a_lone_card_and_catches_an_ignored_plan() {
    let folder = Folder::with("ace.json", r#"{"rank": 1, "plan": "trick plum"}"#);
    assert!(folder.run(&["check", "ace.json"]).success().contains("lone card"));
    folder.write("slip.json", r#"{"plan": {"kind": "trik"}}"#).write("typo.json", r#"{"hose": ["a"]}"#);
    assert!(folder.run(&["check", "slip.json"]).failure().contains("did you mean `trick`"));
    assert!(folder.run(&["check", "typo.json"]).failure().contains("did you mean `house`"));
    assert!(
        folder.write("ace.json", r#"{"Plan": "draw"}"#).run(&["check", "ace.json"]).failure().contains("never runs")
    );
    folder.write("cased.json", r#"{"house": [{"Plan": "draw"}, {"Plan": "Premium"}]}"#);
    assert_eq!(folder.run(&["check", "cased.json"]).failure().matches("ignored-plan").count(), 1);
    assert!(folder.run(&["run", "cased.json"]).err.contains("never runs"));
}

#[test]
fn a_snapshot_tells_namesakes_apart_and_one_of_format_1_still_passes() {
    let table =
        |held: &str| format!("card weak (name: Bolt)  card strong (name: Bolt, hot: true)  player p holds {held}");
    let folder = Folder::with("t.coupes", table("weak"));
    folder.write("snapshots/t.coupes.whole-run.txt", folder.run(&["run", "t.coupes"]).success());
    folder.run(&["test", "t.coupes"]).success();
    folder.run(&["test", "t.coupes", "--accept"]).success();
    assert!(folder.read("snapshots/t.coupes.whole-run.txt").contains("Bolt#weak"));
    assert!(folder.write("t.coupes", table("strong")).run(&["test", "t.coupes"]).failure().contains("Bolt#strong"));
}

#[test]
fn a_moves_file_takes_what_solve_prints() {
    let folder = Folder::new();
    for flags in [&[][..], &["--json"]] {
        folder.write("moves", folder.run(&[&["solve", "freecell", "--seed", "3"], flags].concat()).success());
        let end = folder.run(&["run", "freecell", "--seed", "3", "--moves-file", "moves", "--json"]).json();
        assert_eq!(end["outcome"]["result"], "won");
    }
}

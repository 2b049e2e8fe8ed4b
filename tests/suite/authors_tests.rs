//! `coupes test`, as an author uses it.

use std::fs;

use crate::support::{Folder, Ran};

const TABLE: &str = "card jack (rank: J, suit: ♣)
card ace (rank: A, suit: ♥)
card seven (rank: 7, suit: ♣) { house tricks plum when this.suit == previous.suit }
player plum holds ace
house jack, seven
";
const SNAPSHOT: &str = "snapshots/table.coupes.whole-run.txt";
const GAME: &str = "setting bonus = 0
deck { n: 1..4 } into stock
players p1, p2
hands seen by owner
piles stock seen by nobody, laid
card deal { shuffle stock; for player in players { move 2 from stock to player } }
card play { option lay(card in p1) by p1 { move card to laid; score card.n + bonus for p1 } }
house deal, play
";

fn table_with(tests: &str) -> Folder {
    Folder::with("table.coupes", format!("{TABLE}{tests}"))
}

fn accepted(folder: Folder) -> Folder {
    folder.run(&["test", "--accept"]).success();
    folder
}

fn snapshots(folder: &Folder) -> Vec<String> {
    let names = fs::read_dir(folder.path("snapshots")).unwrap();
    let mut names: Vec<_> = names.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn a_snapshot_is_missing_then_written_then_passes() {
    let folder = table_with("");
    assert_has(&folder.run(&["test"]).failure(), &["there is no snapshot", "--accept", "+→ 1  J♣"]);
    assert!(!folder.path("snapshots").exists());
    assert_has(&folder.run(&["test", "--accept"]).success(), &["wrote", SNAPSHOT]);
    insta::assert_snapshot!(folder.read(SNAPSHOT), @r"
    → 1  J♣
    → 2  7♣    + house tricks plum [A♥]
    → 3  │ A♥

    house  J♣ 7♣ [A♥] ▸end
    plum   A♥
    ");
    let passed = "ok     table.coupes: whole run\n\n1 passed, 0 failed\n";
    assert_eq!(folder.run(&["test", "table.coupes"]).success(), passed);
    assert_eq!(folder.run(&["test", ".", "--accept"]).success(), passed);
}

#[test]
fn the_library_gives_the_same_text() {
    let folder = accepted(table_with(r#"test "why" { explain: true, reverse: true }"#));
    let text = coupes::snapshot(folder.path("table.coupes"), "why").unwrap();
    assert_eq!(text, folder.read("snapshots/table.coupes.why.txt"));
    assert!(text.contains("yes: this.suit == previous.suit") && !text.contains("table.coupes"), "{text}");
    assert_has(&coupes::snapshot(folder.path("table.coupes"), "whi").unwrap_err().to_string(), &["did you mean `why`"]);
}

#[test]
fn a_changed_run_shows_a_diff_and_explains_the_first_step_that_differs() {
    let folder = accepted(table_with(""));
    let kept = folder.read(SNAPSHOT);
    folder.write("table.coupes", TABLE.replace("==", "!="));
    let shown = folder.run(&["test"]).failure();
    let (diff, step) = shown.split_once("The first step that differs:\n").unwrap();
    assert_has(diff, &["-→ 2  7♣    + house tricks plum [A♥]\n", "+→ 2  7♣\n"]);
    assert!(step.starts_with("→ 2  7♣"), "{step}");
    assert_has(step, &["no: this.suit != previous.suit", "table.coupes:3:56"]);
    assert_eq!(folder.read(SNAPSHOT), kept);
}

#[test]
fn a_run_that_stops_early_or_leaves_another_table_says_so() {
    let folder = accepted(table_with("test a { steps: 3 }"));
    folder.write("table.coupes", format!("{TABLE}test a {{ steps: 2 }}"));
    assert_has(&folder.run(&["test"]).failure(), &["The run stops where the snapshot goes on, with: → 3"]);
    folder.write("table.coupes", format!("{TABLE}player green holds jack  test a {{ steps: 3 }}"));
    assert_has(&folder.run(&["test"]).failure(), &["Every step reads the same", "+green"]);
}

#[test]
fn line_ends_make_no_difference() {
    let folder = accepted(table_with("test a { explain: true }"));
    for file in ["table.coupes", "snapshots/table.coupes.a.txt"] {
        folder.write(file, folder.read(file).replace('\n', "\r\n"));
    }
    folder.run(&["test"]).success();
}

#[test]
fn expect_compares_keys_in_either_form() {
    let folder = table_with(r#"test a { steps: 2, expect: { current: ace, "players.plum": [ace], outcome: null } }"#);
    folder.write("same.json", folder.run(&["fmt", "table.coupes", "--to", "json"]).success());
    assert_has(&folder.run(&["test"]).success(), &["2 passed"]);
    for (expect, message) in [
        ("current: jack", r#"`current` is "ace", and the test expects "jack""#),
        ("house: [jack, seven, [jack]]", r#"`house.2.0` is "ace""#),
        ("players: {}", "`players` is"),
        ("curent: null", "did you mean `current`?"),
        (r#""players.plim": null"#, "did you mean `plum`?"),
    ] {
        let folder = table_with(&format!("test a {{ steps: 2, expect: {{ {expect} }} }}"));
        assert_has(&folder.run(&["test", "--accept"]).failure(), &[message, "table.coupes:6:", "yes: this.suit"]);
        assert!(!folder.path("snapshots").exists());
    }
}

#[test]
fn a_test_takes_what_run_takes() {
    let tests = r#"
        test moves { deal: "4 3 2 1", set: { bonus: 10 }, moves: "lay 3", expect: { "scores.p1": 13 } }
        test file { deal: "4 3 2 1", movesFile: "won.moves", expect: { "piles.laid": ["4"] } }
        test hidden { deal: "4 3 2 1", as: p1, expect: { "players.p2": [null, null] } }
        test back { random: true, reverse: true, expect: { current: deal, history: null } }
        test seeded { seed: 7, random: true }"#;
    let folder = Folder::with("games/game.coupes", format!("{GAME}{tests}"));
    folder.write("games/won.moves", "# one move\nlay 4\n");
    assert_has(&folder.run(&["test", "--accept"]).success(), &["5 passed"]);
    let ran = folder.run(&["run", "games/game.coupes", "--seed", "7", "--random"]).success();
    assert_eq!(folder.read("games/snapshots/game.coupes.seeded.txt"), ran);
}

#[test]
fn a_test_that_cannot_run_fails_and_is_never_accepted() {
    for (test, message) in [
        (r#"test a { moves: "lay 9" }"#, "move 1"),
        ("test a { set: { bonnus: 1 } }", "did you mean `bonus`?"),
        ("test a { as: p3 }", "no player `p3`"),
        (r#"test a { movesFile: "absent" }"#, "cannot read"),
        ("test a { maxSteps: 1 }", "limit"),
        ("test a  test a", "given twice"),
        ("invariant \"no hand is dealt\": empty(p1)", "does not hold after step 1"),
        ("invariant \"no half-way\": count(p1) != 2  test a { random: true }", "does not hold after step 1"),
    ] {
        let folder = Folder::with("game.coupes", format!("{GAME}{test}"));
        assert_has(&folder.run(&["test", "--accept"]).failure(), &[message]);
        assert!(!folder.path("snapshots").exists(), "{test}");
    }
}

#[test]
fn a_saved_game_is_tested_from_where_it_stands() {
    let tests =
        "test on { random: true, expect: { current: null } }  test back { reverse: true, expect: { current: deal } }";
    let folder = Folder::with("game.coupes", format!("{GAME}{tests}"));
    folder.run(&["run", "game.coupes", "--out", "saved.json"]).success();
    assert_has(&folder.run(&["test", "saved.json", "--coverage"]).success(), &["2 passed"]);
}

#[test]
fn the_filter_picks_by_name_and_must_match() {
    let folder = accepted(table_with(r#"test "First step" { steps: 1 }  test "all of it""#));
    assert_eq!(
        folder.run(&["test", "--filter", "first"]).success(),
        "ok     table.coupes: First step\n\n1 passed, 0 failed, 1 filtered out\n"
    );
    assert_has(&folder.run(&["test", "--filter", "third"]).failure(), &["no test's name holds `third`"]);
}

#[test]
fn other_files_are_not_taken_for_tests() {
    let folder = Folder::new();
    for (name, content) in [
        ("list.json", r#"[{"name": "a"}]"#),
        ("wrapped.json", r#"{"title": "A deck", "cards": [{"name": "a"}]}"#),
        ("keyed.json", r#"{"rider": {"n": 1}, "clover": {"n": 2}, "house": {"n": 4}}"#),
        ("package.json", r#"{"name": "x", "version": "1.0.0", "description": "y"}"#),
        ("tsconfig.json", r#"{"compilerOptions": {}, "include": ["src"]}"#),
        ("deck.csv", "name\na\n"),
        (".hidden/broken.json", "{"),
        ("node_modules/broken.json", "{"),
    ] {
        folder.write(name, content);
    }
    folder.write("table.schema.json", coupes::Schema::Table.text());
    assert_has(&folder.run(&["test"]).failure(), &["found no test in ."]);
    folder.write("parts/greeting.coupes", "card hello { say word }");
    folder.write("parts/table.coupes", "include \"greeting.coupes\"  let word = 1  house hello  test a { expect: {} }");
    assert_eq!(folder.run(&["test"]).success(), "ok     parts/table.coupes: a\n\n1 passed, 0 failed\n");
    assert_has(&folder.run(&["test", "parts", "parts/table.coupes"]).success(), &["1 passed"]);
    assert_has(&folder.run(&["test", "list.json"]).out, &["list.json: does not load"]);
}

#[test]
fn a_broken_table_is_a_failure() {
    for (name, content) in [
        ("cut.json", r#"{"cards": {"#),
        ("empty.json", ""),
        ("unknown.json", r#"{"house": ["nobody"]}"#),
        ("misspelt.json", r#"{"cards": {"a": {}}, "hosue": ["a"]}"#),
        ("shape.json", r#"{"cards": {"a": {}}, "house": "a"}"#),
        ("includes.json", r#"{"include": ["absent.json"]}"#),
        ("cut.coupes", "card a {"),
        ("alone.coupes", "card a { say word }"),
    ] {
        let folder = table_with("test a { expect: {} }");
        let Ran { status, out, .. } = folder.write(name, content).run(&["test", "--accept"]);
        assert_eq!(status, 1, "{name}");
        assert_has(&out, &[&format!("FAILED {name}: does not load"), "1 passed, 1 failed"]);
    }
    assert_has(&Folder::new().run(&["test", "absent"]).failure(), &["cannot read absent"]);
    assert_has(&Folder::new().run(&["test", "hearts"]).failure(), &["test a copy"]);
}

#[test]
fn a_name_cannot_steer_a_file_out_of_snapshots() {
    let names = ["../up", "a/b", "a\\\\b", "..", "", "A b", "\\u001b[2J", &"é".repeat(300)];
    let tests: String = names.iter().map(|name| format!("test \"{name}\"\n")).collect();
    let folder = table_with(&tests);
    assert!(!folder.run(&["test", "--accept"]).success().contains('\u{1b}'));
    assert_eq!(snapshots(&folder).len(), names.len());
    assert_eq!(snapshots(&folder)[0], "table.coupes.2j.txt");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    assert_has(&folder.run(&["test"]).success(), &["8 passed, 0 failed\n"]);
}

#[cfg(unix)]
#[test]
fn accept_does_not_write_through_a_link() {
    let folder = table_with("");
    folder.write("notes", "mine").write("snapshots/README", "");
    std::os::unix::fs::symlink("../notes", folder.path(SNAPSHOT)).unwrap();
    assert_has(&folder.run(&["test", "--accept"]).failure(), &["it is a link"]);
    assert_eq!(folder.read("notes"), "mine");
}

#[test]
fn unused_snapshots_are_reported_and_kept() {
    let folder = table_with("test old  test new");
    folder.write("gone.coupes", TABLE).write("other.coupes", TABLE).write("snapshots/notes.txt", "");
    let folder = accepted(folder);
    fs::remove_file(folder.path("gone.coupes")).unwrap();
    folder.write("table.coupes", format!("{TABLE}test new"));
    let unused = |arguments: &[&str]| {
        let out = folder.run(arguments).out;
        let lines = out.lines().filter_map(|line| line.strip_prefix("unused snapshots/")?.split(':').next());
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let both = ["gone.coupes.whole-run.txt", "table.coupes.old.txt"];
    assert_eq!(unused(&["test", "--accept"]), both);
    assert_eq!(unused(&["test", "--filter", "new"]), both);
    assert_eq!(unused(&["test", "table.coupes"]), both[1..]);
    folder.write("table.coupes", "card");
    assert_eq!(unused(&["test"]), both[..1]);
    assert_eq!(snapshots(&folder).len(), 5);
}

fn coverage(folder: &Folder) -> String {
    let out = folder.run(&["test", "--accept", "--coverage"]).success();
    out.split("\n\n").nth(1).unwrap().to_owned()
}

#[test]
fn coverage_tells_apart_cards_whose_plans_are_written_alike() {
    let text = "card a (n: 1) { if this.n > 1 { house tricks plum } }
card b (n: 2) { if this.n > 1 { house tricks green } }
card c (n: 3) { if this.n > 1 { house tricks plum } }
card hidden { say 1 }
card plain
card last
player plum holds hidden, plain
player green holds plain
house a, b, c, last
test short { steps: 2 }";
    insta::assert_snapshot!(coverage(&Folder::with("t.coupes", text)), @r"
    t.coupes:1:20: never true: this.n > 1
    t.coupes:2:20: never false: this.n > 1
    t.coupes:3:6: never considered: `c`
    t.coupes:3:20: never reached: this.n > 1
    t.coupes:4:6: never considered: `hidden`
    t.coupes:6:6: never considered: `last`
    coverage: 2 of 5 cards considered, 0 of 3 conditions seen both true and false
    ");
}

#[test]
fn coverage_adds_up_over_settings_and_tables() {
    let base = "setting loud = true  card a { if loud { say 1 } else { say 0 } }  house a  test on";
    let folder = Folder::with("base.coupes", base);
    assert_has(&coverage(&folder), &["never false: loud"]);
    folder.write("quiet.coupes", "include \"base.coupes\"  test off { set: { loud: false } }");
    assert_eq!(coverage(&folder), "coverage: 1 of 1 cards considered, 1 of 1 conditions seen both true and false");
}

#[test]
fn coverage_counts_performed_cards_and_leaves_out_bundled_files() {
    let text =
        "card a { for card in p1 { perform card } }  card b { if count(p1) > 1 { say 1 } }  player p1 holds b  house a";
    assert_eq!(
        coverage(&Folder::with("t.coupes", text)),
        "t.coupes:1:57: never true: count(p1) > 1\n\
         coverage: 2 of 2 cards considered, 0 of 1 conditions seen both true and false"
    );
    assert!(coverage(&Folder::with("t.coupes", "include hearts")).starts_with("coverage: 0 of 0 cards"));
}

#[test]
fn junit_holds_passes_failures_and_broken_tables() {
    let folder = table_with(r#"test "a <b> & \"c\"\u0000" { expect: {} }  test wrong { expect: { current: jack } }"#);
    folder.write("broken.coupes", "card").run(&["test", "--junit", "report.xml"]).failure();
    assert_has(
        &folder.read("report.xml"),
        &[
            r#"<testsuites name="coupes" tests="3" failures="1" errors="1""#,
            r#"<testcase name="a &lt;b&gt; &amp; &quot;c&quot;␀" classname="table.coupes""#,
            r#"<failure type="expectation" message="`current` is null, and the test expects &quot;jack&quot;">"#,
            r#"<error type="syntax""#,
        ],
    );
    let folder = table_with("test a { expect: {} }");
    assert_has(&folder.run(&["test", "--junit", "absent/report.xml"]).failure(), &["cannot write"]);
}

/// A command under `--watch`, which ends with the test.
struct Watcher(std::process::Child, std::sync::mpsc::Receiver<String>);

impl Watcher {
    fn new(folder: &Folder, arguments: &[&str]) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), std::sync::mpsc::channel());
        let child =
            folder.command().args(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let read = std::io::BufRead::lines(std::io::BufReader::new(reader));
        std::thread::spawn(move || read.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, lines)
    }

    /// Waits for a run that prints this. The time allowed only keeps a broken watcher from hanging the suite.
    #[track_caller]
    fn shows(&self, wanted: &str) {
        let mut lines = std::iter::from_fn(|| self.1.recv_timeout(std::time::Duration::from_secs(60)).ok());
        assert!(lines.any(|line| line.contains(wanted)), "no run printed {wanted:?}");
        assert!(lines.any(|line| line.starts_with("watching")));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn watch_follows_includes_and_new_tables() {
    let folder = Folder::with("decks/deck.csv", "id\na\n");
    folder.write("tables/t.coupes", r#"deck "../decks/deck.csv" id id  house a  test first { expect: {} }"#);
    let watchers = [["test", "tables"], ["check", "tables/t.coupes"]];
    let [test, check] = watchers.map(|[command, path]| Watcher::new(&folder, &[command, path, "--watch"]));
    test.shows("1 passed");
    check.shows(": ok");
    folder.write("decks/deck.csv", "id\nrenamed\n");
    test.shows("unknown card `a`");
    check.shows("unknown card `a`");
    folder.write("tables/new.coupes", "card a  house a  test second { expect: {} }");
    test.shows("1 passed, 1 failed");
}

//! What authors type and correct, and the verdicts that they rely on.

use std::fs;

use coupes::{Budget, Code, Error, Form, Loader, Pulse, Run, Schema, Simulation, Solver, Table, Verdict};
use serde_json::{Value, json};

use crate::support::{Folder, repository, state};

fn after(mut table: Table, moves: &str) -> Result<Value, Error> {
    Run { moves: coupes::recorded_moves(moves), ..Run::default() }.perform(&mut table, |_| Ok::<_, Error>(()))?;
    Ok(state(&table))
}

fn dealt(table: &str, deal: &str) -> Result<Table, Error> {
    let mut table = Table::from_text(table)?;
    table.set_deal(deal).map(|()| table)
}

#[test]
fn deals_take_labels_any_case_and_commas() {
    for deal in ["KH TC ...", "kh,tc,...", "KH, 10C, ...", "K♥ 10♣ …", "\"K♥\", \"10♣\", ..."] {
        assert_eq!(state(&dealt("include freecell", deal).unwrap())["deal"], json!(["KH", "TC", "..."]), "{deal}");
    }
    let tarot = "deck tarot into s  piles s  card a { shuffle s }  house a";
    assert_eq!(
        state(&dealt(tarot, "The Fool, the tower ...").unwrap())["deal"],
        json!(["the-fool", "the-tower", "..."])
    );
    let twins = "card a (name: Bolt)  card b (name: Bolt)  pile s holds a, b  card c { shuffle s }  house c";
    assert!(dealt(twins, "Bolt ...").unwrap_err().to_string().contains("could be several cards"));
}

#[test]
fn moves_take_labels_any_case_and_commas() {
    let table = || dealt("include hearts", "2C TC KC AC ...").unwrap();
    let wanted = after(table(), "play 2C\nplay TC\nplay KC").unwrap();
    for moves in ["PLAY 2♣, play 10c, Play K♣", "play 2c; play 10♣;\n  play kc;"] {
        assert_eq!(after(table(), moves).unwrap(), wanted, "{moves}");
    }
    assert_eq!(after(table(), "play 10♣").unwrap_err().code(), Code::IllegalMove);
    let mut table = table();
    table.advance().unwrap();
    let before = state(&table);
    assert!(table.play("play 2C, play 2C").is_err());
    assert_eq!(state(&table), before);
}

#[test]
fn answers_keep_their_quotes_and_semicolons() {
    let form = "var who  var ok  card a { ask who as text }  card b { ask ok as boolean }  house a, b";
    for (moves, who, ok) in [
        ("who Jo \"Ace\"  Doe; Jr\nok yes", "Jo \"Ace\"  Doe; Jr", true),
        ("who \"Ace\" Doe; ok No", "\"Ace\" Doe", false),
        ("who \"Jo; ok\"\nok true", "Jo; ok", true),
        ("who 6\" nail; ok y", "6\" nail", true),
    ] {
        assert_eq!(after(Table::from_text(form).unwrap(), moves).unwrap()["variables"], json!({"who": who, "ok": ok}));
    }
}

#[test]
fn a_setting_of_a_saved_opening_applies_or_is_refused() {
    let text =
        "setting lives = 3  setting bonus = 1  players p  var left = lives  card a { score left + bonus + lives }
                house a";
    for form in [Form::Json, Form::Text] {
        let saved = Table::from_text(text).unwrap().to_form(form).unwrap();
        let with = |name, value| Loader::new().set(name, value).read("saved", saved.as_str(), form);
        assert_eq!(after(with("bonus", "10").unwrap(), "").unwrap()["scores"]["p"], 16);
        assert_eq!(with("lives", "5").unwrap_err().code(), Code::Request);
        assert!(with("lives", "3").is_ok());
    }
    let format_1 = r#"{"settings": {"lives": {"default": 3}}, "variables": {"left": 3}, "current": null}"#;
    assert_eq!(Loader::new().set("lives", "5").read("saved", format_1, Form::Json).unwrap_err().code(), Code::Request);
}

#[test]
fn a_card_in_place_can_be_corrected_in_a_save() {
    let mut table = Table::from_text(
        "players p  piles s  player q holds (name: Jm)  var n = 0
         card first  house first, (name: Tost) { move 1 from q to s; trick s }, (name: Te) { n = n + 1; again first }",
    )
    .unwrap();
    for _ in 0..5 {
        table.step().unwrap();
    }
    let mut saved = state(&table);
    (saved["house"][1]["name"], saved["house"][2]["name"]) = ("Toast".into(), "Tea".into());
    saved["piles"]["s"][0]["name"] = "Jam".into();
    let mut table = Table::from_json(&saved.to_string()).unwrap();
    assert_eq!(table.current().unwrap().label(), "Toast");
    while table.step_back().unwrap() {}
    let opening = state(&table);
    assert_eq!([&opening["house"][2]["name"], &opening["players"]["q"][0]["name"]], ["Tea", "Jam"]);
}

#[test]
fn a_field_inside_a_list_of_objects_is_checked() {
    let table = |field| format!("card imp (hits: [{{ damage: 2 }}]) {{ say each a in this.hits of a.{field} }}");
    assert!(Table::from_text(&table("damge")).unwrap_err().to_string().contains("did you mean `damage`"));
    assert!(Table::from_text(&table("damage")).is_ok());
}

#[test]
fn an_error_about_a_value_names_its_card_and_row() {
    let folder = Folder::with("cards.csv", "name,COST\nLamp,1\nRope,\nMimic,*\n");
    for (plan, card, row) in [
        ("plan when true { total = total + this.cost }", "Rope", Some(3)),
        ("plan when true { let cost = this.cost; total = total + cost }", "Rope", None),
        ("plan when this.cost > 5 { draw }", "Mimic", Some(4)),
        ("plan for Lamp { if Mimic.cost > 5 { draw } }", "Mimic", Some(4)),
    ] {
        folder.write("t.coupes", format!("deck \"cards.csv\" id name into house  var total = 0  {plan}"));
        let error = Table::open(folder.path("t.coupes")).and_then(|table| after(table, "")).unwrap_err();
        let places = &error.diagnostics()[0].places;
        assert!(places.iter().any(|place| place.label.contains(card)), "{error:?}");
        assert_eq!(places.iter().find(|place| place.file.ends_with(".csv")).map(|place| place.line), row);
    }
}

#[test]
fn the_first_errors_are_the_same_every_time() {
    let text: String = (0..40).map(|number| format!("var v{number} = 1 / 0\n")).collect();
    let error = Table::from_text(&text).unwrap_err();
    let lines: Vec<usize> = error.diagnostics().iter().map(|found| found.places[0].line).collect();
    assert_eq!(lines, Vec::from_iter(1..=20));
}

fn verdict(table: &Table) -> Verdict {
    let budget = Budget { states: 20_000, ..Budget::default() };
    Solver::new(table).unwrap().solve(table, budget, &Pulse::new()).unwrap().verdict
}

#[test]
fn advice_counts_towards_lost_only_with_its_fingerprint() {
    let rules = "players p  card a { choose { option good { win }; option bad { lose } } }  house a";
    let fingerprint = Table::from_text(rules).unwrap().fingerprint();
    for advice in ["skip good", "safe bad", "hopeless when true"] {
        let table = |head: &str| Table::from_text(&format!("{rules}  advice {head} {{ {advice} }}")).unwrap();
        for unproven in [table(""), table("for \"000000\"")] {
            assert_eq!(verdict(&unproven), Verdict::Won, "{advice}");
            assert!(unproven.lints()[0].help.as_ref().unwrap().contains(&fingerprint));
        }
        assert_eq!(verdict(&table(&format!("for \"{fingerprint}\""))), Verdict::Lost, "{advice}");
    }
}

#[test]
fn a_fingerprint_follows_the_rules_alone() {
    for game in coupes::games() {
        let mut table = Table::open(game.name).unwrap();
        let fingerprint = table.fingerprint();
        let json = coupes::format("game", game.source, Form::Text, Form::Json).unwrap();
        Run { random: true, steps: Some(9), ..Run::default() }.perform(&mut table, |_| Ok::<_, Error>(())).unwrap();
        let saved = Table::from_text(&table.to_form(Form::Text).unwrap()).unwrap();
        assert_eq!([Table::from_json(&json).unwrap().fingerprint(), saved.fingerprint()], [&*fingerprint; 2]);
        assert!(saved.lints().is_empty(), "{}", game.name);
    }
    let klondike = |more: &str| Table::from_text(&format!("include klondike  {more}")).unwrap().fingerprint();
    assert_eq!(klondike("set { draw: 1 }  layout { label: \"{id}\" }  test \"t\" # mine"), klondike(""));
    for edit in ["let is-next(card) = true", "card AS (rank: K)", "piles column[1..8]", "house play", "var x = 1"] {
        assert_ne!(klondike(edit), klondike(""), "{edit}");
    }
}

#[test]
fn a_game_that_ends_only_with_lose_can_be_won() {
    let heap = |size: u32| {
        let text = format!(
            "players ann, bob  var turn = ann  var heap = {size}  house play
             card play {{ option take; heap = heap - 1; if heap == 0 {{ lose }}; turn = after(turn); again }}"
        );
        verdict(&Table::from_text(&text.replace("lose", "lose turn")).unwrap())
    };
    assert_eq!([heap(2), heap(3)], [Verdict::Won, Verdict::Lost]);
}

#[test]
fn a_huge_score_is_reported_as_it_is() {
    let table = Table::from_json(r#"{"players": {"p": []}, "scores": {"p": 1e40}}"#).unwrap();
    let statistics = table.simulate(&Simulation { games: 1, ..Simulation::default() }, &Pulse::new()).unwrap();
    assert_eq!(statistics.seats[0].scores.mean(), 1e40);
}

#[test]
fn each_schema_file_stands_alone() {
    for (name, schema) in [("table", Schema::Table), ("card", Schema::Card), ("plan", Schema::Plan)] {
        let file = fs::read_to_string(repository(&format!("schemas/{name}.schema.json"))).unwrap();
        assert!(file == schema.text(), "run `coupes schema {name} > schemas/{name}.schema.json`");
        assert!(jsonschema::validator_for(&serde_json::from_str(&file).unwrap()).is_ok());
    }
}

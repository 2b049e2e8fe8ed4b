//! What the plain evaluator takes as given or does not show: tables that settings shape, moves as they are typed,
//! labels, and tests of one rule.

use coupes::{Code, Error, Form, Loader, Run, Table, Tester};
use serde_json::json;

use crate::support::{Folder, state};

fn after(mut table: Table, moves: &str) -> Result<Table, Error> {
    Run { moves: coupes::split_moves(moves), ..Run::default() }.perform(&mut table, |_| Ok::<_, Error>(()))?;
    Ok(table)
}

fn legal(table: &mut Table) -> Vec<String> {
    table.decision().unwrap().unwrap().moves.iter().map(ToString::to_string).collect()
}

const SIZED: &str = "setting seats = 2 among 2..4
    deck french where this.suit == clubs and this.number <= seats copies (seats - 1) into stock
    players p[1..seats]  piles stock, row[1..(seats + 1)]  var life[players] = seats";

#[test]
fn settings_decide_the_seats_piles_and_decks() {
    let saved = state(&Table::from_text(&format!("{SIZED}  set {{ seats: 3 }}")).unwrap());
    assert_eq!(saved["players"], json!({"p1": [], "p2": [], "p3": []}));
    assert_eq!(saved["zones"]["row"]["by"], json!([1, 2, 3, 4]));
    assert_eq!(saved["piles"]["stock"].as_array().unwrap().len(), 6);
    assert_eq!(saved["counters"]["life"], json!({"p1": 3, "p2": 3, "p3": 3}));
    assert_eq!(saved["settings"]["seats"]["fixed"], true);
}

#[test]
fn a_subset_is_typed_in_any_order_and_listed_once() {
    let text = "card a  card b  player ann holds a, b, a  piles bin
        card x { option drop(some in subsets(ann, 1..2)) { move some to bin } }  house x";
    let mut table = Loader::new().read("subsets", text, Form::Text).unwrap();
    assert_eq!(legal(&mut table), ["drop a", "drop b", "drop a b", "drop a a"]);
    assert_eq!(state(&after(table.clone(), "drop b a").unwrap())["piles"]["bin"], json!(["a", "b"]));
    assert_eq!(after(table, "drop b b").unwrap_err().code(), Code::IllegalMove);
}

#[test]
fn copies_that_differ_are_spelled_apart() {
    let text = "card wolf  player ann holds wolf  pile den holds wolf, wolf, wolf  var hurt[cards] = 0
        card x { option hit(card in cards(ann, den)) { hurt[card] = hurt[card] + 1; again } }  house x";
    let mut table = Table::from_text(text).unwrap();
    assert_eq!(legal(&mut table), ["hit wolf@ann", "hit wolf@den"]);
    assert_eq!(after(table.clone(), "hit wolf").unwrap_err().code(), Code::UnreadableMove);
    let mut table = after(table, "hit wolf@den").unwrap();
    assert_eq!(legal(&mut table), ["hit wolf@ann", "hit wolf@den@1", "hit wolf@den@2"]);
    assert_eq!(state(&after(table, "hit wolf@den@2").unwrap())["counters"]["hurt"], json!({"den": [1, 1, 0]}));
}

#[test]
fn a_label_shows_counters_and_gifts() {
    let folder = Folder::with(
        "table.coupes",
        "card wolf (name: Wolf) { gives power = 2 + rage[this] }  pile den holds wolf, wolf  var rage[cards] = 0
         card x { rage[top(den)] = 3 }  house x  layout { label: \"{name} {power}/{rage}\" }  test \"t\"",
    );
    let shown = coupes::snapshot(folder.path("table.coupes"), "t").unwrap();
    assert!(shown.contains("Wolf 2/0, Wolf 5/3"), "{shown}");
}

#[test]
fn a_test_starts_from_what_is_given_and_fails_if_a_refused_move_is_legal() {
    let folder = Folder::with(
        "table.coupes",
        "players ann  var gold = 0  card x { choose { option buy when gold > 1 { gold = gold - 2 }; option pass } }  house x
         test \"poor\" { refuses: buy }
         test \"rich\" { given: { variables: { gold: 5 } }, moves: buy, expect: { \"variables.gold\": 3 } }
         test \"wrongly refused\" { given: { variables: { gold: 5 } }, refuses: buy }
         test \"misspelt\" { given: { variables: { glod: 5 } }, expect: {} }",
    );
    let report = Tester::default().run(&[folder.path("table.coupes")]);
    let passed: Vec<bool> = report.results.iter().map(|result| result.failure().is_none()).collect();
    assert_eq!(passed, [true, true, false, false]);
}

#[test]
fn tokens_without_end_pass_a_limit() {
    let table = Table::from_text("card imp  piles bin  card x { while true { create imp in bin } }  house x").unwrap();
    let error = after(table, "").unwrap_err();
    assert!(error.code() == Code::Limit && error.to_string().contains("never stop creating"), "{error}");
}

#[test]
fn a_range_to_the_last_whole_number_is_not_measured() {
    let text = "players ann  piles row[1..3]  house x
        card x { choose { option pass; if not empty(ann) { option go(pile in row, n in 0..9223372036854775807) } } }";
    assert_eq!(legal(&mut Table::from_text(text).unwrap()), ["pass"]);
}

#[test]
fn a_refusal_blames_the_subset_or_the_copy_that_was_typed() {
    let text = "card w (n: 1)  card x (n: 2)  player ann holds w, w, x  var hurt[cards] = 0  house mark, go
        card mark { hurt[ann[2]] = 1 }
        card go { choose { option pair(some in subsets(ann, 2) where x in some); option hit(c in ann where hurt[c] == 0) } }";
    for (typed, reason) in [
        ("pair w w", "`x in some` does not hold"),
        ("pair x w w", "`x w w` is not in `subsets(ann, 2)`"),
        ("hit w@2", "`hurt[c] == 0` does not hold"),
    ] {
        let error = after(Table::from_text(text).unwrap(), typed).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn an_event_that_many_plans_hear_reaches_each_in_order() {
    let card = |n| {
        format!(
            "card c{n} {{ on ping(k) {{ total = (total * k + {n}) mod 1009; tell this pong }}; on pong {{ heard = heard + {n} }} }}\n"
        )
    };
    let ids: Vec<String> = (0..100).map(|n| format!("c{n}")).collect();
    let text = format!(
        "{}  pile row holds {}  var total = 0  var heard = 0  card x {{ tell row ping(3) }}  house x",
        (0..100).map(card).collect::<String>(),
        ids.join(", ")
    );
    let total = (0..100).fold(0, |total, n| (total * 3 + n) % 1009);
    let end = state(&after(Table::from_text(&text).unwrap(), "").unwrap());
    assert_eq!(end["variables"], json!({"total": total, "heard": 4950}));
}

#[test]
fn twins_far_apart_in_a_pile_give_one_move() {
    let text = "card w  deck { n: 1..70 } into ann  player ann holds w  house grow, go
        card grow { create w in ann }  card go { option take(card in ann) }";
    assert_eq!(legal(&mut after(Table::from_text(text).unwrap(), "").unwrap()).len(), 71);
}

#[test]
fn a_run_has_no_gap_and_no_card_twice() {
    let text =
        "include melds  deck french copies 2 into stock  piles stock  players ann  hands sorted  var left  house x
        card x { move (each card in stock where card in [3C, 5C])[1..3] to ann; left = deadwood(ann) }";
    assert_eq!(state(&after(Table::from_text(text).unwrap(), "").unwrap())["variables"]["left"], 11);
}

#[test]
fn a_pile_called_tricks_can_follow_a_verb() {
    let text = "card gem  players ann  piles tricks[players]  pile tricks[ann] holds gem  card x { destroy tricks[ann] }  house x";
    assert_eq!(state(&after(Table::from_text(text).unwrap(), "").unwrap())["piles"]["tricks[ann]"], json!([]));
}

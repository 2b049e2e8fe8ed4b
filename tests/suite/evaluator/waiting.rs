//! Small tables whose numbers can be worked out from the rules, which hold the oracle itself to account.

use coupes::Pulse;
use serde_json::json;

use super::harness::open;
use crate::oracle::{Game, Rules};

#[track_caller]
fn has_paths(text: &str, expected: &[u64]) {
    let (tables, rules) = open(text, 0).unwrap();
    assert_eq!(Game::opening(&rules, 0).count_paths(expected.len()).as_deref(), Ok(expected), "in the oracle");
    for table in &tables {
        assert_eq!(table.count_paths(expected.len(), &Pulse::new()).unwrap().paths, expected);
    }
}

#[test]
fn each_option_is_a_move() {
    has_paths(
        "players a, b  card x { option hit by a { choose by b { option block; option bear } } }  house x",
        &[1, 2],
    );
    has_paths(
        "deck { n: 1..40 } into a  players a  piles bin  card x { some() }  house x
         plan some { choose { option done; option drop(card in a) { move card to bin; some() } } }",
        &[41, 1600],
    );
    has_paths(
        "players a, b  var turn = a  var heap = 300  house x
         card x { while heap > 0 { option take(k in 1..min(3, heap)) { heap = heap - k }; turn = after(turn) }; win }",
        &[3, 9, 27, 81, 243],
    );
}

#[test]
fn a_decision_may_follow_a_shuffle() {
    has_paths(
        "deck { n: 1..6 } into waste  players a, b  piles stock, waste  house x
         plan take(p) { if empty(stock) { move all from waste to stock; shuffle stock }; move 1 from stock to p }
         card x {
           let start = count(waste)
           for p in players {
             option loot by p { take(p); take(p) }
             option discard(card in p) by p { move card to waste; score start + card.n for p }
           }
         }",
        &[1, 2, 2, 4],
    );
}

#[test]
fn an_option_must_get_through_its_braces_and_any_alternative() {
    let table = |plan: &str| format!("players a  piles foes  var n = 0  card x {{ {plan} }}  house x");
    has_paths(&table("choose { option bolt { option aim(card in foes) }; option pass }"), &[1]);
    has_paths(&table("option bid(k in 1..3) { n = k }; option go when n > 2"), &[3, 1]);
    has_paths(&table("{ option bid(k in 1..3) { n = k }; option go when n > 2 } otherwise draw"), &[1, 1]);
    has_paths(&table("draw otherwise { option bid(k in 1..3) }"), &[0]);
    has_paths(&table("option go { option on when n > 0 } otherwise option bid(k in 1..2)"), &[2]);
    has_paths(&table("option go { n = 1 } otherwise option bid(k in 1..2); require n == 0"), &[0]);
    has_paths(&table("choose { option go { shuffle foes; require false }; option on { n = 1 / n } }"), &[2]);
}

#[test]
fn a_guard_is_not_asked_of_an_empty_list() {
    has_paths(
        "deck { n: 1..3 } into stock  players a  piles stock, waste  house x
         card x { choose { option take(c in waste where c.n == stock[count(stock) / 2].n); option pass } }",
        &[1],
    );
}

#[test]
fn in_the_oracle_a_variable_keeps_its_copy_and_its_order() {
    let text = "order rank: 3..10, J, 2  card two (rank: 2)  card ten (rank: 10)
        player a holds two  piles table, trash  pile table holds two
        var playing  var high = two.rank  var low = ten.rank
        let deep(x, y, k) = if k == 0 then x > y else deep(x, y, k - 1)
        card x { playing = top(table); if high > low { score 1 }; if deep(two.rank, ten.rank, 1) { score 10 } }
        card y { move playing to trash }  house x, y";
    let (_, rules) = open(text, 0).unwrap();
    let end = Game::opening(&rules, 0).advance().unwrap().0.written();
    assert_eq!((&end["players"], &end["scores"]), (&json!({"a": ["two"]}), &json!({"a": 11})));
    assert_eq!(end["variables"]["playing"], json!({"kind": "card", "id": "two", "copy": 2}));
}

#[test]
fn in_the_oracle_is_tells_copies_apart() {
    let top = |pile: &str| json!({"kind": "top", "parameters": [{"kind": "name", "name": pile}]});
    let named = |id: &str| json!({"kind": "card", "id": id});
    for (left, right, is_same) in [
        (top("a"), top("bin"), false),
        (top("a"), named("twin"), true),
        (named("x"), json!({"kind": "name", "name": "this"}), true),
        (top("void"), top("void"), false),
    ] {
        let both = ["same", "notSame"].map(|kind| json!({"kind": kind, "parameters": [left, right]}));
        let rules = Rules::new(json!({
            "cards": {"twin": {}, "x": {"plan": {"kind": "set", "name": "found", "value": both}}},
            "players": {"a": ["twin"]},
            "piles": {"bin": ["twin"], "void": []},
            "variables": {"found": null},
            "house": ["x"],
        }));
        let end = Game::opening(&rules, 0).advance().unwrap().0.written();
        assert_eq!(end["variables"]["found"], json!([is_same, !is_same]), "{left} is {right}");
    }
}

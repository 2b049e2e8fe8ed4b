//! Generated tables and decks, the same on every run.

use std::{
    fmt::Write,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde_json::{Value, json};

const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K"];
const SUITS: [&str; 4] = ["♣", "♦", "♥", "♠"];
const PLAYERS: usize = 100;
const HAND: usize = 3;

/// A number below `limit` that has no pattern, and depends only on `key`.
fn scatter(key: impl Hash, limit: usize) -> usize {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    (hasher.finish() % limit as u64) as usize
}

/// The rank, suit and cost of a card.
fn fields(id: &str) -> (&str, &str, usize) {
    (RANKS[scatter((id, "rank"), RANKS.len())], SUITS[scatter((id, "suit"), SUITS.len())], scatter((id, "cost"), 100))
}

/// One of 2,000 plans, of which about one in four makes a trick.
fn plan(id: &str) -> Value {
    let suits = json!([{"kind": "suit", "value": "this"}, {"kind": "suit", "value": "previous"}]);
    let cost = json!([{"kind": "field", "path": "cost", "value": "this"}, scatter((id, "least"), 20)]);
    let tests = json!([{"kind": "equal", "parameters": suits}, {"kind": "greater", "parameters": cost}]);
    let counterparty = format!("player{}", scatter((id, "player"), PLAYERS));
    let condition = json!({"kind": "all", "parameters": tests});
    json!({"kind": "trick", "party": "house", "counterparty": counterparty, "condition": condition})
}

/// A house of `size` cards as JSON. Every fourth card has a plan.
pub fn table(size: usize) -> String {
    let card = |id: &str, is_planned: bool| {
        let (rank, suit, cost) = fields(id);
        let plan = if is_planned { format!(r#","plan":{}"#, plan(id)) } else { String::new() };
        format!(r#""{id}":{{"rank":"{rank}","suit":"{suit}","cost":{cost}{plan}}}"#)
    };
    let house: Vec<String> = (0..size).map(|place| format!("c{place}")).collect();
    let mut cards: Vec<String> = house.iter().enumerate().map(|(place, id)| card(id, place % 4 == 3)).collect();
    let mut players = json!({});
    for player in 0..PLAYERS {
        let hand: Vec<String> = (0..HAND).map(|place| format!("h{player}-{place}")).collect();
        cards.extend(hand.iter().map(|id| card(id, false)));
        players[format!("player{player}")] = json!(hand);
    }
    format!(r#"{{"cards":{{{}}},"house":{},"players":{players}}}"#, cards.join(","), json!(house))
}

/// A CSV deck, with each card's id under `name`.
pub fn deck(rows: usize) -> String {
    let mut text = String::from("name,rank,suit,cost\n");
    for id in (0..rows).map(|row| format!("c{row}")) {
        let (rank, suit, cost) = fields(&id);
        _ = writeln!(text, "{id},{rank},{suit},{cost}");
    }
    text
}

/// A small table in the text form, with one test that passes.
pub fn tested_table(number: usize) -> String {
    format!(
        r#"card jack (suit: clubs)
        card ace (suit: hearts)
        card seven (suit: clubs, cost: {number}) {{ house tricks plum when this.suit == previous.suit }}
        player plum holds ace
        house jack, seven
        test "plum is tricked" {{ steps: 2, expect: {{ current: ace }} }}"#
    )
}

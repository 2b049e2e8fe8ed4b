//! Tables of tricks, in JSON.

use serde_json::{Map, Value, json};

use super::Random;

const PLAYERS: [&str; 3] = ["mustard", "plum", "white"];
const IDS: [&str; 7] = ["a", "b", "c", "d", "e", "f", "full"];

struct Maker<'r> {
    random: &'r mut Random,
    repeats: bool,
}

/// With `repeats`, plans also count in a variable, use `again`, and ask where cards lie.
pub fn house(random: &mut Random, repeats: bool) -> Value {
    let mut maker = Maker { random, repeats };
    let mut cards: Map<String, Value> = IDS.iter().map(|id| ((*id).to_owned(), maker.card())).collect();
    // A field that no card has would be an error.
    cards["full"] = json!({"suit": "♣", "rank": "J", "stats": {"cost": 2}, "uses": "plum"});
    let players: Map<String, Value> = PLAYERS.iter().map(|name| ((*name).to_owned(), maker.list(0, 4))).collect();
    let mut table = json!({"order": {"rank": [2, 3, "J", "A"]}, "cards": cards, "players": players});
    table["house"] = maker.list(1, 7);
    if repeats {
        table["variables"] = json!({"rounds": 0});
    }
    table
}

fn applied(kind: &str, parameters: impl Into<Value>) -> Value {
    json!({"kind": kind, "parameters": parameters.into()})
}

impl Maker<'_> {
    fn list(&mut self, least: usize, spread: usize) -> Value {
        let count = least + self.random.below(spread);
        (0..count).map(|_| if self.random.one_in(5) { self.card() } else { self.random.pick(&IDS).into() }).collect()
    }

    fn card(&mut self) -> Value {
        let (suit, rank) =
            (self.random.pick(&["♣", "♥"]), self.random.pick(&[json!(2), json!(3), json!("J"), json!("A")]));
        let mut card = match self.random.below(5) {
            0 => json!({}),
            1 => json!({"minor": {"suit": suit, "rank": rank}}),
            _ => json!({"suit": suit, "rank": rank, "stats": {"cost": self.random.below(4)}}),
        };
        if !self.random.one_in(3) {
            card["plan"] = self.plan(2);
        }
        card
    }

    fn plan(&mut self, depth: usize) -> Value {
        let rounds = json!({"kind": "name", "name": "rounds"});
        match self.random.below(6) {
            0 if depth > 0 => json!({"kind": "sequence", "plans": [self.plan(depth - 1), self.plan(depth - 1)]}),
            1 if depth > 0 => {
                let (then, other) = (self.plan(depth - 1), self.plan(depth - 1));
                json!({"kind": "if", "condition": self.condition(2), "then": then, "else": other})
            }
            2 if self.repeats => {
                let count =
                    json!({"kind": "set", "name": "rounds", "value": applied("add", [rounds.clone(), json!(1)])});
                let mut again = json!({"kind": "again"});
                if self.random.one_in(2) {
                    again["card"] = self.random.pick(&IDS).into();
                }
                let then = json!({"kind": "sequence", "plans": [count, again]});
                json!({"kind": "if", "condition": applied("less", [rounds, json!(4)]), "then": then})
            }
            _ => self.trick(),
        }
    }

    fn trick(&mut self) -> Value {
        let party = if self.random.one_in(2) { "house" } else { self.random.pick(&PLAYERS) };
        let moves = self.random.one_in(3);
        let others: Vec<&str> =
            PLAYERS.into_iter().chain((!moves).then_some("house")).filter(|name| *name != party).collect();
        let mut trick = json!({"kind": "trick", "party": party, "counterparty": self.random.pick(&others)});
        if self.random.one_in(3) {
            trick["kind"] = "counterpartySelectTrick".into();
            trick["counterparty"] = json!([self.random.pick(&others), self.random.pick(&others)]);
        }
        if trick["kind"] != "trick" || self.random.one_in(2) {
            trick["condition"] = self.condition(2);
        }
        if moves {
            trick["mode"] = "move".into();
        }
        trick
    }

    fn field(&mut self, kind: &str) -> Value {
        json!({"kind": kind, "value": self.random.pick(&["this", "previous", "next"])})
    }

    fn condition(&mut self, depth: usize) -> Value {
        let equality = self.random.pick(&["equal", "notEqual"]);
        let comparison = self.random.pick(&[equality, "less", "lessOrEqual", "greater", "greaterOrEqual"]);
        match self.random.below(9) {
            0 if depth > 0 => applied("not", [self.condition(depth - 1)]),
            1 | 2 if depth > 0 => {
                applied(self.random.pick(&["all", "any"]), [self.condition(depth - 1), self.condition(depth - 1)])
            }
            3 => applied(equality, [self.field("suit"), self.field("suit")]),
            4 => applied(comparison, [self.field("rank"), self.field("rank")]),
            5 => applied("exists", [self.number(1)]),
            6 => applied("contains", [json!([2, "J"]), self.field("rank")]),
            7 if self.repeats => {
                let owner = applied("owner", [json!({"kind": "card", "id": self.random.pick(&IDS)})]);
                applied(equality, [owner, json!({"kind": "name", "name": self.random.pick(&PLAYERS)})])
            }
            _ => applied(comparison, [self.number(2), self.number(2)]),
        }
    }

    fn number(&mut self, depth: usize) -> Value {
        match self.random.below(4) {
            0 if depth > 0 => {
                let kind = self.random.pick(&["add", "subtract", "multiply", "min", "max"]);
                applied(kind, [self.number(depth - 1), self.number(depth - 1)])
            }
            1 => json!({"kind": "count", "value": self.random.pick(&["house", "plum", "mustard"])}),
            2 => {
                json!({"kind": "field", "path": "stats.cost", "value": self.random.pick(&["this", "previous", "next"])})
            }
            _ => self.random.below(6).into(),
        }
    }
}

//! The engine against a plain evaluator of tricks, which works on the JSON itself.

use std::cmp::Ordering;

use coupes::{Progress, Table};
use serde_json::{Value, json};

use crate::{
    generate::{self, Random, seeds},
    support::state,
};

struct Plain {
    table: Value,
    /// The current card's position in the flattened house.
    index: usize,
    /// How many tricks the house has made in this step.
    made: usize,
}

/// Each card of a nested list, with the pointer to its list and its position there.
fn flattened(list: &Value, pointer: &str) -> Vec<(Value, String, usize)> {
    let cards = |(position, item): (usize, &Value)| match item {
        Value::Array(_) => flattened(item, &format!("{pointer}/{position}")),
        card => vec![(card.clone(), pointer.to_owned(), position)],
    };
    list.as_array().unwrap().iter().enumerate().flat_map(cards).collect()
}

impl Plain {
    fn cards(&self, holder: &str) -> Vec<Value> {
        let list = if holder == "house" { &self.table["house"] } else { &self.table["players"][holder] };
        flattened(list, "").into_iter().map(|(card, ..)| card).collect()
    }

    fn card(&self, which: &str) -> Value {
        let offset = ["previous", "this", "next"].iter().position(|name| *name == which).unwrap();
        let card = (self.index + offset).checked_sub(1).and_then(|index| self.cards("house").get(index).cloned());
        card.map_or(Value::Null, |card| card.as_str().map_or(&card, |id| &self.table["cards"][id]).clone())
    }

    fn step(&mut self) {
        self.made = 0;
        self.perform(&self.card("this")["plan"]);
        self.index += 1;
    }

    fn perform(&mut self, plan: &Value) {
        let holds = plan.get("condition").is_none_or(|condition| self.value(condition) == true);
        match plan["kind"].as_str() {
            Some("sequence") => plan["plans"].as_array().unwrap().iter().for_each(|plan| self.perform(plan)),
            Some("if") => self.perform(&plan[if holds { "then" } else { "else" }]),
            Some("counterpartySelectTrick") => self.trick(plan, &plan["counterparty"][usize::from(!holds)]),
            Some("trick") if holds => self.trick(plan, &plan["counterparty"]),
            _ => {}
        }
    }

    fn trick(&mut self, plan: &Value, counterparty: &Value) {
        let (party, counterparty) = (plan["party"].as_str().unwrap(), counterparty.as_str().unwrap());
        let cards = self.cards(counterparty);
        if party == "house" {
            let (_, list, position) = flattened(&self.table["house"], "/house").swap_remove(self.index);
            self.made += 1;
            self.table.pointer_mut(&list).unwrap().as_array_mut().unwrap().insert(position + self.made, cards.into());
        } else {
            self.table["players"][party].as_array_mut().unwrap().extend(cards);
        }
        if plan["mode"] == "move" {
            self.table["players"][counterparty] = json!([]);
        }
    }

    fn value(&self, term: &Value) -> Value {
        let Some(kind) = term["kind"].as_str() else { return term.clone() };
        let operands: Vec<Value> =
            term["parameters"].as_array().into_iter().flatten().map(|term| self.value(term)).collect();
        let card = || self.card(term["value"].as_str().unwrap());
        let numbers = |compute: fn(i64, i64) -> i64| {
            operands[0].as_i64().zip(operands[1].as_i64()).map(|(left, right)| compute(left, right)).into()
        };
        let compared = |holds: fn(Ordering) -> bool| {
            let ranks = self.table["order"]["rank"].as_array().unwrap();
            let size = |value: &Value| match term["parameters"][0]["kind"].as_str() {
                Some("rank") => ranks.iter().position(|rank| rank == value).map(|position| position as i64),
                _ => value.as_i64(),
            };
            size(&operands[0]).zip(size(&operands[1])).is_some_and(|(left, right)| holds(left.cmp(&right))).into()
        };
        let equal = || !operands[0].is_null() && operands[0] == operands[1];
        match kind {
            "suit" | "rank" => card().get(kind).unwrap_or(&card()["minor"][kind]).clone(),
            "field" => card()["stats"]["cost"].clone(),
            "count" => self.cards(term["value"].as_str().unwrap()).len().into(),
            "equal" => equal().into(),
            "notEqual" => (!equal()).into(),
            "less" => compared(Ordering::is_lt),
            "lessOrEqual" => compared(Ordering::is_le),
            "greater" => compared(Ordering::is_gt),
            "greaterOrEqual" => compared(Ordering::is_ge),
            "not" => (operands[0] != true).into(),
            "all" => operands.iter().all(|operand| operand == true).into(),
            "any" => operands.iter().any(|operand| operand == true).into(),
            "exists" => (!operands[0].is_null()).into(),
            "contains" => operands[0].as_array().unwrap().contains(&operands[1]).into(),
            "add" => numbers(|left, right| left + right),
            "subtract" => numbers(|left, right| left - right),
            "multiply" => numbers(|left, right| left * right),
            "min" => numbers(i64::min),
            "max" => numbers(i64::max),
            _ => panic!("the plain evaluator lacks {kind}"),
        }
    }
}

#[test]
fn the_engine_agrees_with_a_plain_evaluator() {
    let mut steps = 0;
    for seed in seeds(300) {
        let written = generate::house(&mut Random::new(seed), false);
        let mut table = Table::from_json(&written.to_string()).unwrap();
        let mut plain = Plain { table: written, index: 0, made: 0 };
        while plain.index < 15 && plain.cards("house").len() < 100 && table.step().unwrap() == Progress::Stepped {
            plain.step();
            let (result, house) = (state(&table), plain.cards("house"));
            for key in ["house", "players"] {
                assert_eq!(result[key], plain.table[key], "seed {seed}, step {}", plain.index);
            }
            let current = house.get(plain.index).cloned().unwrap_or_default();
            let repeated =
                house.iter().filter(|card| **card == current || (card.is_object() && current.is_object())).count() > 1;
            assert_eq!(
                (&result["current"], result["index"].as_u64()),
                (&current, repeated.then_some(plain.index as u64))
            );
            steps += 1;
        }
    }
    assert!(steps > 1_500);
}

//! Takes a table through the schema in pieces, so that card content and repeated plans cost nothing.
//! It also finds what no schema can: repeated keys, deep nesting and the strings of text form.

use serde_json::Value;

use super::{
    outline::{placed_cards, too_deep},
    schema,
};
use crate::model::{Code, Item, Map, Node, Problem, Problems, Set, Shape, limits, quoted};

pub fn table(table: Node<'_>, problems: &mut Problems) -> Vec<Embedded> {
    if let Some(version) =
        table.get("version").filter(|version| version.to_value().as_f64().is_some_and(|number| number > 2.0))
    {
        let message =
            format!("this table is in format version {}, and this coupes reads up to version 2", version.characters());
        problems
            .add(Problem::new(Code::Version, version.span(), message).help("a later release of coupes may read it"));
        return Vec::new();
    }
    let mut validation = Validation { problems, strings: Vec::new(), plans: Set::default() };
    validation.table(table);
    validation.strings
}

/// Checks a plan or condition that was read from a string, `depth` terms down.
pub fn embedded(term: Node<'_>, is_plan: bool, depth: usize, problems: &mut Problems) {
    if (Validation { problems, strings: Vec::new(), plans: Set::default() }).walk(term, depth) {
        schema::check(term, term.to_value(), &["definitions", "_", if is_plan { "plan" } else { "value" }], problems);
    }
}

struct Validation<'p> {
    problems: &'p mut Problems,
    strings: Vec<Embedded>,
    plans: Set<(u32, u32)>,
}

impl Validation<'_> {
    fn table(&mut self, table: Node<'_>) {
        if !table.is(Shape::Object) {
            return schema::check(table, table.to_value(), &[], self.problems);
        }
        self.repeated_keys(table);
        let mut outline = serde_json::Map::new();
        for (key, value) in table.members() {
            let key = key.characters();
            match (key, value.shape()) {
                ("cards", Shape::Object) => {
                    self.repeated_keys(value);
                    value.members().for_each(|(_, card)| self.card(card));
                }
                ("players" | "piles", Shape::Object) => {
                    self.repeated_keys(value);
                    for (name, cards) in value.members().filter(|(_, cards)| !cards.is(Shape::List)) {
                        schema::check(cards, cards.to_value(), &[key, name.characters()], self.problems);
                    }
                }
                ("house", Shape::List) => {}
                ("history", Shape::List) => value.items().for_each(|entry| self.history_entry(entry)),
                _ if self.part(key, value) => _ = outline.insert(key.to_owned(), value.to_value()),
                _ => {}
            }
        }
        schema::check(table, Value::Object(outline), &[], self.problems);
        placed_cards(table, &mut |card| match card.shape() {
            Shape::Text => {}
            Shape::Object => self.card(card),
            shape => {
                let help = match shape {
                    Shape::List => "only the house nests",
                    _ => "an id is always text, so it goes in double quotes",
                };
                let problem =
                    Problem::new(Code::Schema, card.span(), "expected a card's id, or a card written in place");
                self.problems.add(problem.help(help));
            }
        });
    }

    /// Whether this part of the table is shallow enough for the schema.
    fn part(&mut self, key: &str, value: Node<'_>) -> bool {
        let entries = || value.items().chain(value.members().map(|(_, entry)| entry));
        match key {
            "plans" | "definitions" | "invariants" | "advice" | "charges" | "variables" | "strategies" | "measures" => {
                self.repeated_keys(value);
                entries().filter(|&entry| !self.walk(entry, 0)).count() == 0
            }
            "current" => true,
            // These hold card content further down, where a key may repeat.
            "include" | "tests" => {
                entries().for_each(|entry| self.repeated_keys(entry));
                entries().flat_map(Node::members).for_each(|(_, inner)| self.repeated_keys(inner));
                let conditions = entries().filter_map(|entry| entry.get("condition"));
                conditions.filter(|&condition| !self.embed_or_walk(condition, false, 0)).count() == 0
            }
            _ => {
                self.repeated_keys_within(value);
                true
            }
        }
    }

    fn repeated_keys_within(&mut self, node: Node<'_>) {
        self.repeated_keys(node);
        node.members().for_each(|(_, value)| self.repeated_keys_within(value));
    }

    fn history_entry(&mut self, entry: Node<'_>) {
        self.repeated_keys(entry);
        entry.at("changes").items().for_each(|change| self.repeated_keys(change));
        let values = entry.at("changes").items().filter(|change| change.kind() == "set").map(|change| change.at("was"));
        if values.filter(|&value| !self.walk(value, 0)).count() == 0 {
            schema::check(entry, entry.to_value(), &["history", "0"], self.problems);
        }
    }

    fn card(&mut self, card: Node<'_>) {
        let mut plans = card.members().filter(|(key, _)| key.characters() == "plan");
        let Some((key, plan)) = plans.next() else { return };
        if let Some((again, _)) = plans.next() {
            self.problems.add(Problem::twice("the key `plan`", key.span(), again.span()));
        }
        if plan.is(Shape::Text) {
            self.strings.push(Embedded { string: plan.item, is_plan: true, depth: 0 });
        } else if self.plans.insert(plan.identity()) && self.walk(plan.original(), 0) {
            schema::check(plan.original(), plan.to_value(), &["cards", "_", "plan"], self.problems);
        }
    }

    /// Whether a plan or value, `depth` terms down, is within the limit.
    fn walk(&mut self, node: Node<'_>, depth: usize) -> bool {
        if !matches!(node.shape(), Shape::List | Shape::Object) {
            return true;
        }
        let depth = depth + usize::from(node.is(Shape::List) || node.get("kind").is_some());
        if depth > limits::PLAN_DEPTH {
            self.problems.add(too_deep(node.span()));
            return false;
        }
        self.repeated_keys(node);
        node.items().all(|item| self.walk(item, depth))
            && node.members().filter(|_| !matches!(node.kind(), "literal" | "card")).all(|(key, value)| {
                let is_plan = matches!(key.characters(), "plan" | "plans" | "then" | "else");
                let may_be_text_form = is_plan || key.characters() == "condition";
                value.one_or_more().all(|child| {
                    if may_be_text_form { self.embed_or_walk(child, is_plan, depth) } else { self.walk(child, depth) }
                })
            })
    }

    /// The same for a plan or a condition, which may be a string of text form.
    fn embed_or_walk(&mut self, node: Node<'_>, is_plan: bool, depth: usize) -> bool {
        if node.is(Shape::Text) {
            self.strings.push(Embedded { string: node.item, is_plan, depth });
        }
        self.walk(node, depth)
    }

    fn repeated_keys(&mut self, object: Node<'_>) {
        let keys = || object.members().map(|(key, _)| key);
        let mut seen = Map::default();
        let few = object.members().len() <= 8;
        if !few {
            seen.reserve(object.members().len());
        }
        for (position, key) in keys().enumerate() {
            let earlier = if few {
                keys().take(position).find(|other| other.characters() == key.characters()).map(Node::span)
            } else {
                seen.insert(key.characters(), key.span())
            };
            if let Some(earlier) = earlier {
                self.problems.add_with(|| Problem::twice(quoted(key.characters()), earlier, key.span()));
            }
        }
    }
}

/// A string that stands where a plan or a condition belongs.
pub struct Embedded {
    pub string: Item,
    pub is_plan: bool,
    /// How many terms are around it.
    pub depth: usize,
}

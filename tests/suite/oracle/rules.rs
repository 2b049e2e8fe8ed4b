//! What play does not change: the cards, the piles, and the rest of the table's JSON.

use std::{cell::RefCell, collections::BTreeSet};

use super::{Json, items, kind, members, mentions, text, value::Value};

pub struct Rules {
    /// The table at its opening.
    pub table: Json,
    /// How each card is written in a pile: as its id, or in place.
    pub keys: Vec<Json>,
    /// The hands in seat order, and then the other piles.
    pub piles: Vec<Pile>,
    pub seats: usize,
    gifts: Vec<String>,
}

#[derive(Clone)]
pub struct Pile {
    pub name: String,
    /// The name of its declaration.
    pub family: String,
    /// Each axis of its family, with this pile's index on it.
    pub indices: Vec<(String, Value)>,
    pub sorted: bool,
}

impl Rules {
    /// The rules of a table that has been saved at its opening.
    pub fn new(table: Json) -> Self {
        let mut keys: Vec<Json> = members(&table["cards"]).map(|(id, _)| id.into()).collect();
        let held = members(&table["players"]).chain(members(&table["piles"])).map(|(_, cards)| cards);
        for key in held.chain([&table["house"]]).flat_map(items) {
            if !keys.contains(key) {
                keys.push(key.clone());
            }
        }
        let pile = |name: &str, family: &str, declaration: &Json| Pile {
            name: name.to_owned(),
            family: family.to_owned(),
            indices: Vec::new(),
            sorted: declaration["sorted"] == true,
        };
        let piles: Vec<Pile> =
            members(&table["players"]).map(|(name, _)| pile(name, "players", &table["hands"])).collect();
        let gifts = texts_in(&table, |plan| (kind(plan) == "gives").then_some(&plan["name"]));
        let mut rules = Self { seats: piles.len(), table: table.clone(), keys, piles, gifts };
        for (name, declaration) in members(&table["zones"]) {
            let family = rules.family(pile(name, name, declaration), &declaration["by"]);
            rules.piles.extend(family);
        }
        for (name, _) in members(&table["piles"]) {
            if rules.pile_named(name).is_none() {
                rules.piles.push(pile(name, name, &Json::Null));
            }
        }
        rules
    }

    /// The piles of one declaration. The last axis changes fastest.
    fn family(&self, model: Pile, by: &Json) -> Vec<Pile> {
        let axes = match by {
            Json::Null => return vec![model],
            Json::Object(_) => members(by).collect(),
            Json::String(field) if field == "players" => vec![("player", by)],
            Json::String(field) => vec![(field.as_str(), by)],
            _ => vec![("index", by)],
        };
        let mut rows: Vec<Vec<(String, Value)>> = vec![Vec::new()];
        for (axis, source) in axes {
            let mut longer = Vec::new();
            for row in &rows {
                for index in self.indices(source) {
                    longer.push([row.clone(), vec![(axis.to_owned(), index)]].concat());
                }
            }
            rows = longer;
        }
        let pile = |indices: Vec<(String, Value)>| {
            let words: Vec<String> = indices.iter().map(|(_, index)| self.word(index)).collect();
            Pile { name: format!("{}[{}]", model.name, words.join(",")), indices, ..model.clone() }
        };
        rows.into_iter().map(pile).collect()
    }

    fn indices(&self, source: &Json) -> Vec<Value> {
        match source.as_str() {
            None => items(source).iter().map(Value::of).collect(),
            Some("players") => (0..self.seats).map(Value::Pile).collect(),
            Some(field) => {
                let mut values = Vec::new();
                for value in (0..self.keys.len()).map(|card| Value::of(member(self.content(card), field))) {
                    if value.exists() && !values.contains(&value) {
                        values.push(value);
                    }
                }
                values
            }
        }
    }

    pub fn definition(&self, key: &Json) -> Option<usize> {
        self.keys.iter().position(|known| known == key)
    }

    pub fn content(&self, definition: usize) -> &Json {
        let key = &self.keys[definition];
        key.as_str().map_or(key, |id| &self.table["cards"][id])
    }

    pub fn pile_named(&self, name: &str) -> Option<usize> {
        self.piles.iter().position(|pile| pile.name == name)
    }

    pub fn piles_of(&self, family: &str) -> Vec<usize> {
        (0..self.piles.len()).filter(|&pile| self.piles[pile].family == family).collect()
    }

    /// What a hand or pile holds at the opening.
    pub fn opening(&self, pile: usize) -> &[Json] {
        items(&self.table[if pile < self.seats { "players" } else { "piles" }][&self.piles[pile].name])
    }

    pub fn gives(&self, name: &str) -> bool {
        self.gifts.iter().any(|gift| gift == name)
    }

    /// Whether a card starts in a hand or pile, or some plan creates it.
    pub fn is_dealt(&self, definition: usize) -> bool {
        let key = &self.keys[definition];
        (0..self.piles.len()).any(|pile| self.opening(pile).contains(key))
            || mentions(&self.table, &|plan| kind(plan) == "create" && plan["value"] == *key)
    }

    /// A field's values from least to greatest. By code point, those are all the texts in the table.
    pub fn order(&self, field: &str) -> Option<Vec<Value>> {
        let order = member(&self.table["order"], field);
        let texts = if order == "codePoint" { texts_in(&self.table, |part| Some(part)) } else { Vec::new() };
        let listed = items(order).iter().map(Value::of).chain(texts.into_iter().map(Value::Text));
        (!order.is_null()).then(|| listed.collect())
    }

    /// A value as a move spells it.
    pub fn word(&self, value: &Value) -> String {
        match value {
            Value::Missing => "nothing".to_owned(),
            Value::Boolean(truth) => truth.to_string(),
            Value::Number(number) => number.normalize().to_string(),
            Value::Text(text) => text.clone(),
            Value::Card(card) => text(&self.keys[card.definition]).to_owned(),
            Value::Pile(pile) => self.piles[*pile].name.clone(),
            Value::List(items) => {
                format!("[{}]", items.iter().map(|item| self.word(item)).collect::<Vec<_>>().join(","))
            }
            Value::Object(object) => object.to_string(),
            Value::Ordered(value, _) => self.word(value),
        }
    }
}

/// The texts that are picked out of some JSON or of anything inside it, in order, each once.
fn texts_in(json: &Json, pick: fn(&Json) -> Option<&Json>) -> Vec<String> {
    let texts = RefCell::new(BTreeSet::new());
    mentions(json, &|part| {
        texts.borrow_mut().extend(pick(part).and_then(Json::as_str).map(str::to_owned));
        false
    });
    texts.into_inner().into_iter().collect()
}

/// A field by its name or, failing that, by its name in another letter case.
pub fn member<'r>(object: &'r Json, key: &str) -> &'r Json {
    let loosely = || members(object).find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    object.get(key).or_else(loosely).unwrap_or(&Json::Null)
}

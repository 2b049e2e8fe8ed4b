//! The variables that each pile of a family, or each copy of a card, has.

use serde_json::Map;

use super::{
    Evaluated, Fault, Json, kind, members,
    names::Scope,
    position::Position,
    text,
    value::{Card, Value},
};

impl<'r> Position<'r> {
    /// The counter that a term names, if it names one.
    pub fn counter_named(&self, term: &'r Json, scope: &Scope<'r>) -> Option<&'r str> {
        let name = text(&term["name"]);
        (kind(term) == "name" && !scope.has(name) && self.rules.table["indexed"].get(name).is_some()).then_some(name)
    }

    /// The number of the pile or of the copy that has a counter; nothing for a card that lies nowhere.
    fn holder(&self, name: &str, index: &Value) -> Evaluated<Option<usize>> {
        match (text(&self.rules.table["indexed"][name]), index) {
            ("cards", Value::Card(card)) => Ok(self.find(*card).and(card.copy)),
            (family, Value::Pile(pile)) if self.rules.piles[*pile].family == family => Ok(Some(*pile)),
            _ => Err(Fault("the variable has no such index")),
        }
    }

    pub fn counter(&self, name: &'r str, index: &Value) -> Evaluated<Value> {
        if !index.exists() {
            return Ok(Value::Missing);
        }
        let changed = self.holder(name, index)?.and_then(|holder| self.counters.get(&(name, holder)));
        Ok(changed.or(self.variable(name)).unwrap().clone())
    }

    pub fn set_counter(&mut self, name: &'r str, index: &Value, value: Value) -> Evaluated<()> {
        match self.holder(name, index)? {
            Some(holder) => {
                self.counters.insert((name, holder), value);
                self.acted = true;
                Ok(())
            }
            None if self.is_destroyed(index.card()?.unwrap()) => Ok(()),
            None => Err(Fault("a card of the house has no counters")),
        }
    }

    pub fn is_destroyed(&self, card: Card) -> bool {
        self.find(card).is_none() && self.rules.is_dealt(card.definition)
    }

    /// Whether two values are one, or are copies in one pile with equal counters that no counter holds.
    pub fn are_interchangeable(&self, one: &Value, other: &Value) -> bool {
        let (Value::Card(first), Value::Card(second)) = (one, other) else { return one.plain() == other.plain() };
        let mut counters = members(&self.rules.table["indexed"]).filter(|(_, by)| *by == "cards");
        let pile = |card: &Card| self.find(*card).map(|(pile, _)| pile);
        let is_held = |card: &Value| {
            let holds = |value: &Value| value == card || matches!(value, Value::List(items) if items.contains(card));
            let lies = |copy: usize| self.piles.iter().flatten().any(|other| other.copy == Some(copy));
            let is_there =
                |&(name, holder): &(&str, usize)| self.rules.table["indexed"][name] != "cards" || lies(holder);
            self.counters.iter().any(|(place, value)| is_there(place) && holds(value))
        };
        first.definition == second.definition
            && (first == second || !(is_held(one) || is_held(other)))
            && pile(first) == pile(second)
            && counters.all(|(name, _)| self.counter(name, one) == self.counter(name, other))
    }

    /// Every pile's counters, and the cards' in each pile where one is not as it started.
    pub fn written_counters(&self) -> Map<String, Json> {
        let mut written = Map::new();
        for (name, by) in members(&self.rules.table["indexed"]) {
            let (mut piles, at) = (Map::new(), |index: Value| self.counter(name, &index).unwrap());
            for (number, pile) in self.rules.piles.iter().enumerate() {
                if by == "cards" {
                    let values: Vec<Value> = self.piles[number].iter().map(|&card| at(card.into())).collect();
                    if values.iter().any(|value| Some(value) != self.variable(name)) {
                        piles.insert(pile.name.clone(), self.term(&Value::List(values)));
                    }
                } else if *by == pile.family {
                    piles.insert(pile.name.clone(), self.term(&at(Value::Pile(number))));
                }
            }
            written.insert(name.to_owned(), piles.into());
        }
        written
    }
}

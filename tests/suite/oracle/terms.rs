//! Computing values.

use std::cmp::Ordering;

use super::{
    Evaluated, Fault, Json, items, kind,
    names::Scope,
    position::Position,
    text,
    value::{ARITHMETIC, Card, Value, calculate},
};

fn list(cards: &[Card]) -> Value {
    Value::List(cards.iter().copied().map(Value::Card).collect())
}

/// Whether two values are the same but for copies and orders.
pub fn alike(left: &Value, right: &Value) -> bool {
    match (left.plain(), right.plain()) {
        (Value::Card(left), Value::Card(right)) => left.definition == right.definition,
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| alike(left, right))
        }
        (left, right) => left == right,
    }
}

impl<'r> Position<'r> {
    /// The value at a key where a string is a name.
    pub fn reference(&self, term: &'r Json, scope: &Scope<'r>) -> Evaluated<Value> {
        match term.as_str() {
            Some(name) => self.name(name, scope),
            None => self.value(term, scope),
        }
    }

    /// Whether the `condition` of something holds, or there is none.
    pub fn allows(&self, holder: &'r Json, scope: &Scope<'r>) -> Evaluated<bool> {
        holder.get("condition").map_or(Ok(true), |condition| self.value(condition, scope)?.truth())
    }

    pub fn values(&self, terms: &'r [Json], scope: &Scope<'r>) -> Evaluated<Vec<Value>> {
        terms.iter().map(|term| self.value(term, scope)).collect()
    }

    /// The branch that a conditional value takes.
    pub fn branch(&self, conditional: &'r Json, scope: &Scope<'r>) -> Evaluated<&'r Json> {
        let operands = &conditional["parameters"];
        Ok(if self.value(&operands[0], scope)?.truth()? { &operands[1] } else { &operands[2] })
    }

    pub fn value(&self, term: &'r Json, scope: &Scope<'r>) -> Evaluated<Value> {
        let operands = items(&term["parameters"]);
        Ok(match kind(term) {
            "" if term.is_array() => Value::List(self.values(items(term), scope)?),
            "" => Value::of(term),
            "literal" => Value::of(&term["value"]),
            "name" => self.name(text(&term["name"]), scope)?,
            "card" => self.first_copy(self.rules.definition(&term["id"]).unwrap()).into(),
            "suit" | "rank" | "field" => self.field(term, scope)?,
            "count" if term["value"] == "house" => Value::count(self.house.flattened().len()),
            "count" => Value::count(self.contents(&self.reference(&term["value"], scope)?)?.len()),
            "conditional" => self.value(self.branch(term, scope)?, scope)?,
            "let" => self.value(&term["result"], &scope.with(&term["name"], self.value(&term["value"], scope)?))?,
            "gift" => self.gift(&self.reference(&term["value"], scope)?, text(&term["name"]), operands, scope)?.into(),
            "call" if term["name"] == "default" => match self.value(&operands[0], scope)? {
                Value::Missing => self.value(&operands[1], scope)?,
                value => value,
            },
            "call" if self.rules.table["definitions"].get(text(&term["name"])).is_none() => {
                self.library(text(&term["name"]), &self.values(operands, scope)?)?
            }
            "call" => {
                let (body, inner) = self.enter(term, scope)?;
                self.value(body, &inner)?
            }
            connective @ ("all" | "any") => {
                let decisive = connective == "any";
                for operand in operands {
                    if self.value(operand, scope)?.truth()? == decisive {
                        return Ok(Value::Boolean(decisive));
                    }
                }
                Value::Boolean(!decisive)
            }
            "index" if let Some(family) = self.family(&operands[0], scope) => {
                self.pile_at(family, &self.values(&operands[1..], scope)?)
            }
            "index" if let Some(name) = self.counter_named(&operands[0], scope) => {
                self.counter(name, &self.value(&operands[1], scope)?)?
            }
            _ if term.get("in").is_some() => self.query(term, scope)?,
            function => self.apply(function, &self.values(operands, scope)?)?,
        })
    }

    /// A function or operator that computes all its operands.
    fn apply(&self, function: &str, operands: &[Value]) -> Evaluated<Value> {
        let first = &operands[0];
        let compared =
            |holds: fn(Ordering) -> bool| Ok(Value::Boolean(first.compare(&operands[1])?.is_some_and(holds)));
        Ok(match function {
            "min" | "max" if operands.len() == 1 => {
                let numbers: Vec<Value> = self.contents(first)?.into_iter().filter(Value::exists).collect();
                if numbers.is_empty() { Value::Missing } else { calculate(function, &numbers)? }
            }
            "contains" if matches!(first.plain(), Value::Text(_)) => self.of_text(function, operands),
            "index" if let Value::List(numbers) = &operands[1] => {
                let found = numbers.iter().map(|number| self.apply(function, &[first.clone(), number.clone()]));
                Value::List(found.collect::<Evaluated<Vec<_>>>()?.into_iter().filter(Value::exists).collect())
            }
            _ if ARITHMETIC.contains(&function) => calculate(function, operands)?,
            "not" => Value::Boolean(!first.truth()?),
            "exists" => Value::Boolean(first.exists()),
            "equal" => Value::Boolean(self.equal(first, &operands[1])),
            "notEqual" => Value::Boolean(!self.equal(first, &operands[1])),
            "same" => Value::Boolean(self.same(first, &operands[1])),
            "notSame" => Value::Boolean(!self.same(first, &operands[1])),
            "contains" => Value::Boolean(self.contents(first)?.iter().any(|item| self.equal(item, &operands[1]))),
            "less" => compared(Ordering::is_lt)?,
            "lessOrEqual" => compared(Ordering::is_le)?,
            "greater" => compared(Ordering::is_gt)?,
            "greaterOrEqual" => compared(Ordering::is_ge)?,
            "ordinal" => first.ordinal()?,
            "range" => {
                let numbers = first.whole()?.zip(operands[1].whole()?).into_iter().flat_map(|(low, high)| low..=high);
                Value::List(numbers.map(|number| Value::Number(number.into())).collect())
            }
            "index" => operands[1..].iter().try_fold(first.clone(), |list, number| {
                let place = number.whole()?.and_then(|number| usize::try_from(number - 1).ok());
                Ok(self.contents(&list)?.get(place.unwrap_or(usize::MAX)).cloned().into())
            })?,
            "empty" => Value::Boolean(self.contents(first)?.is_empty()),
            "top" => self.contents(first)?.pop().into(),
            "bottom" => self.contents(first)?.first().cloned().into(),
            "faceUp" => Value::Boolean(first.card()?.is_some_and(|card| self.is_face_up(card))),
            "owner" | "position" | "beneath" | "below" | "above" | "stack" => self.around(function, first.card()?),
            "after" | "before" => {
                let Value::Pile(pile) = *first else { return Ok(Value::Missing) };
                let mut family = self.rules.piles_of(&self.rules.piles[pile].family);
                if function == "before" {
                    family.reverse();
                }
                family.iter().cycle().skip_while(|other| **other != pile).nth(1).copied().map(Value::Pile).into()
            }
            "points" => if let Value::Pile(seat) = *first { self.scores.get(seat).copied() } else { None }.into(),
            "cards" | "tops" => {
                let mut found = Vec::new();
                for operand in operands {
                    for cards in self.several_piles(operand)?.into_iter().map(|pile| &self.piles[pile]) {
                        found.extend(&cards[if function == "tops" { cards.len().saturating_sub(1) } else { 0 }..]);
                    }
                }
                list(&found)
            }
            "join" => {
                let mut found = Vec::new();
                for operand in operands {
                    let is_pile = matches!(operand, Value::Pile(_));
                    found.extend(if is_pile { vec![operand.clone()] } else { self.contents(operand)? });
                }
                Value::List(found)
            }
            other => panic!("the oracle lacks the function {other}"),
        })
    }

    /// A function of where a card lies.
    fn around(&self, function: &str, card: Option<Card>) -> Value {
        let Some((pile, place)) = card.and_then(|card| self.find(card)) else {
            return if matches!(function, "below" | "above" | "stack") { list(&[]) } else { Value::Missing };
        };
        let cards = &self.piles[pile];
        match function {
            "owner" => Value::Pile(pile),
            "position" => Value::count(place + 1),
            "beneath" => cards[..place].last().copied().into(),
            "below" => list(&cards[..place]),
            "above" => list(&cards[place + 1..]),
            "stack" => list(&cards[place..]),
            other => panic!("the oracle lacks the function {other}"),
        }
    }

    pub fn equal(&self, left: &Value, right: &Value) -> bool {
        match (left.plain(), right.plain()) {
            (Value::Text(text), named @ (Value::Card(_) | Value::Pile(_)))
            | (named @ (Value::Card(_) | Value::Pile(_)), Value::Text(text)) => self.rules.word(named) == *text,
            _ => left.exists() && alike(left, right),
        }
    }

    /// Cards that lie nowhere have only their ids to be told apart by.
    fn same(&self, left: &Value, right: &Value) -> bool {
        let place = |value: &Value| if let Value::Card(card) = value { self.find(*card) } else { None };
        self.equal(left, right) && place(left) == place(right)
    }

    /// The items of a list, or the cards of a pile.
    pub fn contents(&self, value: &Value) -> Evaluated<Vec<Value>> {
        match value {
            Value::Missing => Ok(Vec::new()),
            Value::List(items) => Ok(items.clone()),
            Value::Pile(pile) => Ok(self.piles[*pile].iter().copied().map(Value::Card).collect()),
            _ => Err(Fault("expected a list or a pile")),
        }
    }

    /// One pile, or those of a list. Any that is missing is passed over.
    pub fn several_piles(&self, value: &Value) -> Evaluated<Vec<usize>> {
        let items = if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
        items.iter().filter(|item| item.exists()).map(|item| self.pile(item)).collect()
    }

    /// The hand or pile that a value is, or that it names.
    pub fn pile(&self, value: &Value) -> Evaluated<usize> {
        match value.plain() {
            Value::Pile(pile) => Ok(*pile),
            Value::Text(name) => self.rules.pile_named(name).ok_or(Fault("no player or pile has that name")),
            _ => Err(Fault("expected a player or pile")),
        }
    }
}

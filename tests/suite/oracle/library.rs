//! The functions of lists and of text that are called like a table's own.

use rust_decimal::{Decimal, RoundingStrategy};

use super::{Evaluated, Fault, Json, items, members, position::Position, terms::alike, value::Value};

impl Position<'_> {
    pub fn library(&self, function: &str, arguments: &[Value]) -> Evaluated<Value> {
        let first = &arguments[0];
        Ok(match function {
            "around" => {
                let Value::Pile(pile) = *first else { return Ok(Value::Missing) };
                let mut family = self.rules.piles_of(&self.rules.piles[pile].family);
                let place = family.iter().position(|other| *other == pile).unwrap();
                family.rotate_left(place + 1);
                Value::List(family.into_iter().map(Value::Pile).collect())
            }
            "team" => {
                let name = Json::from(self.rules.word(first));
                let team = members(&self.rules.table["teams"]).find(|(_, players)| items(players).contains(&name));
                team.map_or_else(|| Value::List(vec![first.clone()]), |(_, players)| self.team(players))
            }
            "distinct" => {
                let mut found = Vec::new();
                for item in self.contents(first)? {
                    if !found.iter().any(|other| alike(other, &item)) {
                        found.push(item);
                    }
                }
                Value::List(found)
            }
            "reverse" => Value::List(self.contents(first)?.into_iter().rev().collect()),
            "without" => self.without(self.contents(first)?, &arguments[1])?,
            "subsets" => {
                let all = self.contents(first)?;
                let sizes = match arguments.get(1) {
                    None => (0..=all.len()).map(Value::count).collect(),
                    Some(Value::List(sizes)) => sizes.clone(),
                    Some(size) => vec![size.clone()],
                };
                let sizes: Vec<Option<i64>> = sizes.iter().map(Value::whole).collect::<Evaluated<_>>()?;
                Value::List(sizes.into_iter().flatten().flat_map(|size| subsets(&all, size)).map(Value::List).collect())
            }
            "round" => {
                let places = arguments.get(1).map_or(Ok(Some(0)), Value::whole)?.ok_or(Fault("expected places"))?;
                let rounded = |number: Decimal| {
                    number.round_dp_with_strategy(places as u32, RoundingStrategy::MidpointAwayFromZero)
                };
                first.number()?.map(rounded).into()
            }
            _ => self.of_text(function, arguments),
        })
    }

    pub fn of_text(&self, function: &str, arguments: &[Value]) -> Value {
        if !arguments.iter().all(Value::exists) {
            return if matches!(function, "startsWith" | "contains") { Value::Boolean(false) } else { Value::Missing };
        }
        let texts: Vec<String> = arguments.iter().map(|argument| self.rules.word(argument)).collect();
        match function {
            "length" => Value::count(texts[0].chars().count()),
            "lowerCase" => Value::Text(texts[0].to_lowercase()),
            "number" => texts[0].parse::<Decimal>().ok().into(),
            "split" => Value::List(texts[0].split(&texts[1]).map(|part| Value::Text(part.to_owned())).collect()),
            "startsWith" => Value::Boolean(texts[0].starts_with(&texts[1])),
            "contains" => Value::Boolean(texts[0].contains(&texts[1])),
            other => panic!("the oracle lacks the function {other}"),
        }
    }

    pub fn team(&self, players: &Json) -> Value {
        let seat = |name: &Json| Value::Pile(self.rules.pile_named(name.as_str().unwrap()).unwrap());
        Value::List(items(players).iter().map(seat).collect())
    }

    /// The very copies go first, and then for each that was not there the first item that equals it.
    fn without(&self, mut left: Vec<Value>, unwanted: &Value) -> Evaluated<Value> {
        let are_piles = left.iter().all(|item| matches!(item, Value::Pile(_)));
        let is_several = matches!(unwanted, Value::List(_)) || (matches!(unwanted, Value::Pile(_)) && !are_piles);
        let mut unwanted = if is_several { self.contents(unwanted)? } else { vec![unwanted.clone()] };
        for is_exact in [true, false] {
            unwanted.retain(|other| {
                let found = left.iter().position(|item| self.equal(item, other) && (!is_exact || item == other));
                found.map(|place| left.remove(place)).is_none()
            });
        }
        Ok(Value::List(left))
    }
}

fn subsets(all: &[Value], size: i64) -> Vec<Vec<Value>> {
    match all.split_first() {
        _ if size == 0 => vec![Vec::new()],
        Some((first, rest)) if size > 0 => {
            let with = subsets(rest, size - 1).into_iter().map(|others| [vec![first.clone()], others].concat());
            with.chain(subsets(rest, size)).collect()
        }
        _ => Vec::new(),
    }
}

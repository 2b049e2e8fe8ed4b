//! What names, calls and fields mean.

use std::rc::Rc;

use super::{
    Evaluated, Fault, Json, items, kind, members,
    position::Position,
    rules::member,
    text,
    value::{Card, Value},
};

#[derive(Clone, Default)]
pub struct Scope<'r> {
    /// The innermost is last.
    locals: Vec<(&'r str, Local<'r>)>,
    /// The card that is being performed, if the plan is not that of the house's current card.
    this: Option<Card>,
    /// The functions whose bodies this scope is inside.
    functions: Vec<&'r str>,
}

#[derive(Clone)]
enum Local<'r> {
    Value(Value),
    /// An argument, which is computed wherever it is used.
    Term(&'r Json, Rc<Scope<'r>>),
}

impl<'r> Scope<'r> {
    pub fn of_card(card: Card) -> Self {
        Self { this: Some(card), ..Self::default() }
    }

    pub fn with(&self, name: &'r Json, value: Value) -> Self {
        let mut scope = self.clone();
        scope.locals.push((text(name), Local::Value(value)));
        scope
    }

    pub fn is_inside(&self, function: &str) -> bool {
        self.functions.contains(&function)
    }

    pub fn has(&self, name: &str) -> bool {
        self.local(name).is_some()
    }

    fn local(&self, name: &str) -> Option<&Local<'r>> {
        self.locals.iter().rfind(|(local, _)| *local == name).map(|(_, local)| local)
    }
}

impl<'r> Position<'r> {
    pub fn name(&self, name: &'r str, scope: &Scope<'r>) -> Evaluated<Value> {
        let (rules, card) = (self.rules, |found: Option<usize>| found.map(|card| self.first_copy(card)).into());
        if let Some((term, scope)) = self.stands_for(name, scope) {
            return self.value(term, &scope);
        } else if let Some(Local::Value(value)) = scope.local(name) {
            return Ok(value.clone());
        } else if let Some(value) = self.variable(name) {
            return Ok(value.clone());
        } else if let Some(setting) = rules.table["settings"].get(name) {
            return Ok(Value::of(rules.table["set"].get(name).unwrap_or(&setting["default"])));
        } else if let Some(pile) = rules.pile_named(name) {
            return Ok(Value::Pile(pile));
        } else if let Some(players) = rules.table["teams"].get(name) {
            return Ok(self.team(players));
        }
        Ok(match name {
            "this" => scope.this.map_or_else(|| card(self.house.current()), Value::Card),
            "previous" => card(self.house.previous()),
            "next" => card(self.house.next()),
            _ if name == "players" || rules.table["zones"].get(name).is_some() => {
                Value::List(rules.piles_of(name).into_iter().map(Value::Pile).collect())
            }
            _ if rules.table["cards"].get(name).is_some() => card(rules.definition(&name.into())),
            _ => Value::Text(name.to_owned()),
        })
    }

    /// The term behind a name, if it is a function's parameter or a named value, and the scope of that term.
    pub fn stands_for(&self, name: &'r str, scope: &Scope<'r>) -> Option<(&'r Json, Rc<Scope<'r>>)> {
        match scope.local(name) {
            Some(Local::Term(term, scope)) => Some((term, scope.clone())),
            Some(Local::Value(_)) => None,
            None => {
                let term = self.rules.table["definitions"][name].get("value")?;
                Some((term, Rc::new(Scope { locals: Vec::new(), ..scope.clone() })))
            }
        }
    }

    /// The body that a call runs, and its scope. Arguments are computed first only for a plan or in a recursion.
    pub fn enter(&self, call: &'r Json, scope: &Scope<'r>) -> Evaluated<(&'r Json, Scope<'r>)> {
        let name = text(&call["name"]);
        let (definition, outer) = (&self.rules.table["definitions"][name], Rc::new(scope.clone()));
        let mut inner = Scope { locals: Vec::new(), this: scope.this, functions: scope.functions.clone() };
        let is_eager = definition.get("plan").is_some() || scope.is_inside(name);
        for (parameter, argument) in items(&definition["parameters"]).iter().zip(items(&call["parameters"])) {
            let local = if is_eager {
                Local::Value(self.value(argument, scope)?)
            } else {
                Local::Term(argument, outer.clone())
            };
            inner.locals.push((text(parameter), local));
        }
        if let Some(plan) = definition.get("plan") {
            return Ok((plan, inner));
        }
        inner.functions.push(name);
        Ok((&definition["value"], inner))
    }

    /// The family that a term names, if it names one.
    pub fn family(&self, term: &'r Json, scope: &Scope<'r>) -> Option<&'r str> {
        let name = if kind(term) == "name" { text(&term["name"]) } else { text(term) };
        (!scope.has(name) && self.rules.table["zones"][name].get("by").is_some()).then_some(name)
    }

    /// The pile of a family at some indices, or missing.
    pub fn pile_at(&self, family: &str, indices: &[Value]) -> Value {
        let own = |pile: usize| self.rules.piles[pile].indices.iter().map(|(_, index)| index);
        let mut piles = self.rules.piles_of(family).into_iter();
        piles.find(|&pile| own(pile).eq(indices.iter().map(Value::plain))).map(Value::Pile).into()
    }

    pub fn field(&self, term: &'r Json, scope: &Scope<'r>) -> Evaluated<Value> {
        let mut keys: Vec<&str> = match &term["path"] {
            Json::Null => vec![kind(term)],
            Json::String(path) => path.split('.').collect(),
            path => items(path).iter().map(text).collect(),
        };
        let holder = match self.family(&term["value"], scope) {
            Some(family) => self.pile_at(family, &[Value::Text(keys.remove(0).to_owned())]),
            None => self.reference(&term["value"], scope)?,
        };
        let Some(last) = keys.last() else { return Ok(holder) };
        if let Some(given) = self.gift(&holder, last, &[], scope).transpose() {
            return given;
        }
        let value = match &holder {
            Value::Missing => Value::Missing,
            Value::Object(object) => Value::of(keys.iter().fold(object, |object, key| &object[key])),
            Value::Pile(pile) => {
                let index = self.rules.piles[*pile].indices.iter().find(|(axis, _)| keys == [axis]);
                index.map(|(_, index)| index.clone()).into()
            }
            Value::Card(card) => {
                let content = self.rules.content(card.definition);
                let own = keys.iter().fold(content, |object, key| member(object, key));
                let objects = members(content).filter(|(key, _)| *key != "plan" && kind(term) != "field");
                let mut found = [own].into_iter().chain(objects.map(|(_, object)| member(object, last)));
                found.find(|data| !data.is_null()).map(Value::of).into()
            }
            Value::Boolean(_) | Value::Number(_) | Value::Text(_) | Value::List(_) | Value::Ordered(..) => {
                return Err(Fault("this has no fields"));
            }
        };
        Ok(match [&keys.join("."), *last].into_iter().find_map(|field| self.rules.order(field)) {
            Some(order) if value.exists() => Value::Ordered(Box::new(value), order),
            _ => value,
        })
    }

    /// The handlers or the gifts of some name that stand at the top of a card's plan.
    pub fn abilities(&self, card: Card, wanted: &str, name: &str) -> Vec<&'r Json> {
        let Some(plan) = self.plan_of(card.definition) else { return Vec::new() };
        let top = if kind(plan) == "sequence" { items(&plan["plans"]) } else { std::slice::from_ref(plan) };
        top.iter().filter(|plan| kind(plan) == wanted && plan["name"] == name).collect()
    }

    /// What a card gives, if it gives anything of that name.
    pub fn gift(
        &self,
        holder: &Value,
        name: &str,
        arguments: &'r [Json],
        scope: &Scope<'r>,
    ) -> Evaluated<Option<Value>> {
        let Value::Card(card) = *holder else { return Ok(None) };
        if !self.rules.gives(name) {
            return Ok(None);
        }
        let Some(gift) = self.abilities(card, "gives", name).pop() else { return Ok(None) };
        let (mut inner, outer) = (Scope::of_card(card), Rc::new(scope.clone()));
        for (parameter, argument) in items(&gift["parameters"]).iter().zip(arguments) {
            inner.locals.push((text(parameter), Local::Term(argument, outer.clone())));
        }
        self.value(&gift["value"], &inner).map(Some)
    }

    /// A card's plan. An attached one replaces its own, and the last that matches wins.
    pub fn plan_of(&self, definition: usize) -> Option<&'r Json> {
        let scope = Scope::of_card(Card { definition, copy: None });
        let matches = |entry: &&'r Json| match entry.get("card") {
            Some(id) => *id == self.rules.keys[definition],
            None => self.allows(entry, &scope).unwrap(),
        };
        items(&self.rules.table["plans"]).iter().rfind(matches).unwrap_or(self.rules.content(definition)).get("plan")
    }
}

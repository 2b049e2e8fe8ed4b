//! Writes the values of variables and scores as a table has them.

use super::{copies::Numbering, faults::Names};
use crate::{
    model::{Code, Problem, Tag, Value, limits},
    state::{Holder, State},
    syntax::Json,
};

/// For a viewer, what is hidden is written as null, and no copy is numbered.
pub struct Terms<'t, 'a> {
    pub names: Names<'t, 'a>,
    pub copies: Numbering,
    /// How many more values may be written. Lists share their items, so a few can stand for very many.
    room: usize,
}

impl<'t, 'a> Terms<'t, 'a> {
    pub fn new(names: Names<'t, 'a>) -> Self {
        Self { names, copies: Numbering::default(), room: limits::CHANGES }
    }

    pub fn write(&mut self, value: Value) -> Result<Json<'t>, Problem> {
        self.write_in(self.names.state, value)
    }

    pub fn write_held(&mut self, holder: Holder) -> Result<Json<'t>, Problem> {
        self.write(self.names.view().held(holder).unwrap_or(Value::MISSING))
    }

    /// A value with its copies numbered as they lie in another position.
    pub fn write_in(&mut self, state: &State, value: Value) -> Result<Json<'t>, Problem> {
        self.measure(value, 0).map(|()| self.written(state, value, false))
    }

    /// Refuses, before any of it is built, what could not be read again.
    fn measure(&mut self, value: Value, depth: usize) -> Result<(), Problem> {
        let pool = &self.names.state.pool;
        self.room = self.room.checked_sub(1).ok_or_else(|| Problem::too_large("written out, this table"))?;
        if depth + 2 >= limits::PLAN_DEPTH {
            let message = format!("a variable's value is nested past the limit of {} deep", limits::PLAN_DEPTH);
            return Err(Problem::unplaced(Code::Limit, message));
        }
        let members = pool.members(value).iter().map(|(_, member)| member);
        pool.items(value).iter().chain(members).try_for_each(|&inner| self.measure(inner, depth + 1))
    }

    /// With `plain`, the value is data inside a literal.
    fn written(&mut self, state: &State, value: Value, plain: bool) -> Json<'t> {
        let (names, pool) = (self.names, &self.names.state.pool);
        let term = |kind: &'t str, key, value| vec![("kind", Json::text(kind)), (key, value)];
        match value.tag() {
            Tag::Missing => Json::Null,
            Tag::Boolean => Json::Boolean(value == Value::TRUE),
            Tag::Integer | Tag::Number => Json::Number(pool.spell(value)),
            Tag::Text => Json::text(pool.spell(value)),
            Tag::Card if !names.view().knows(value.index() as u32) => Json::Null,
            Tag::Card => {
                let mut members = term("card", "id", names.key(names.definition(value)));
                let card = state.as_card(value).filter(|_| names.memory.is_none());
                let number = card.and_then(|card| self.copies.number(state, card));
                members.extend(number.map(|number| ("copy", Json::number(number))));
                Json::Object(members)
            }
            Tag::Zone => Json::Object(term("name", "name", Json::text(names.rules.zones.name(value.index())))),
            Tag::List => Json::list(pool.items(value).iter().map(|&item| self.written(state, item, plain))),
            Tag::Object => {
                let member = |&(key, value): &(Value, Value)| (pool.spell(key), self.written(state, value, true));
                let mut members: Vec<_> = pool.members(value).iter().map(member).collect();
                members.sort_by(|one, other| one.0.cmp(&other.0));
                if plain {
                    Json::Record(members)
                } else {
                    Json::Object(term("literal", "value", Json::Record(members)))
                }
            }
        }
    }
}

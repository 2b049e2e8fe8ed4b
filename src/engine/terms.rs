//! Writes the values of variables and scores as a table has them.

use std::cell::Cell;

use super::faults::Names;
use crate::{
    model::{Code, Problem, Tag, Value, limits},
    syntax::Json,
};

pub struct Terms<'t, 'a> {
    pub names: Names<'t, 'a>,
    visible: &'a dyn Fn(u32) -> bool,
    /// How many more values may be written. Lists share their items, so a few can stand for very many.
    room: Cell<usize>,
}

impl<'t, 'a> Terms<'t, 'a> {
    /// A card that is not `visible` is written as null.
    pub fn new(names: Names<'t, 'a>, visible: &'a dyn Fn(u32) -> bool) -> Self {
        Self { names, visible, room: Cell::new(limits::CHANGES) }
    }

    pub fn write(&self, value: Value) -> Result<Json<'t>, Problem> {
        self.measure(value, 0).map(|()| self.written(value, false))
    }

    /// Refuses, before any of it is built, what could not be read again.
    fn measure(&self, value: Value, depth: usize) -> Result<(), Problem> {
        let pool = &self.names.machine.pool;
        self.room.set(self.room.get().checked_sub(1).ok_or_else(|| Problem::too_large("written out, this table"))?);
        if depth + 2 >= limits::PLAN_DEPTH {
            let message = format!("a variable's value is nested past the limit of {} deep", limits::PLAN_DEPTH);
            return Err(Problem::unplaced(Code::Limit, message));
        }
        let members = pool.members(value).iter().map(|(_, member)| member);
        pool.items(value).iter().chain(members).try_for_each(|&inner| self.measure(inner, depth + 1))
    }

    /// With `plain`, the value is data inside a literal.
    fn written(&self, value: Value, plain: bool) -> Json<'t> {
        let (names, pool) = (self.names, &self.names.machine.pool);
        let term = |kind: &'t str, key, value| Json::Object(vec![("kind", Json::text(kind)), (key, value)]);
        match value.tag() {
            Tag::Missing => Json::Null,
            Tag::Boolean => Json::Boolean(value == Value::TRUE),
            Tag::Integer | Tag::Number => Json::Number(pool.spell(value)),
            Tag::Text => Json::text(pool.spell(value)),
            Tag::Card if !(self.visible)(value.index() as u32) => Json::Null,
            Tag::Card => term("card", "id", names.key(names.definition(value))),
            Tag::Zone => term("name", "name", Json::text(names.rules.zones.name(value.index()))),
            Tag::List => Json::list(pool.items(value).iter().map(|&item| self.written(item, plain))),
            Tag::Object => {
                let member = |&(key, value): &(Value, Value)| (pool.spell(key), self.written(value, true));
                let mut members: Vec<_> = pool.members(value).iter().map(member).collect();
                members.sort_by(|one, other| one.0.cmp(&other.0));
                if plain { Json::Record(members) } else { term("literal", "value", Json::Record(members)) }
            }
        }
    }
}

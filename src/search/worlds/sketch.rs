//! A value apart from the position that it is in, with something else in place of each card.

use crate::{
    model::{Tag, Value},
    state::State,
};

/// Lists deeper than this are taken for missing.
const DEEPEST_SKETCH: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sketch<Card> {
    /// One that is the same word in every copy of the table.
    Plain(Value),
    Text(String),
    Number(String),
    Card(Card),
    List(Vec<Self>),
}

impl<Card> Sketch<Card> {
    pub fn of(state: &State, value: Value, card: &impl Fn(u32) -> Card) -> Self {
        Self::within(state, value, card, DEEPEST_SKETCH)
    }

    fn within(state: &State, value: Value, card: &impl Fn(u32) -> Card, depth: usize) -> Self {
        match value.tag() {
            Tag::Card if let Some(own) = state.as_card(value) => Self::Card(card(own)),
            Tag::List if depth == 0 => Self::Plain(Value::MISSING),
            Tag::List => Self::List(
                state.pool.items(value).iter().map(|&item| Self::within(state, item, card, depth - 1)).collect(),
            ),
            Tag::Text if !state.pool.is_shared(value) => Self::Text(state.pool.spell(value)),
            Tag::Number if !state.pool.is_shared(value) => Self::Number(state.pool.spell(value)),
            _ => Self::Plain(value),
        }
    }

    pub fn realise(&self, state: &mut State, card: &impl Fn(&Card) -> u32) -> Value {
        match self {
            Self::Plain(value) => *value,
            Self::Text(text) => state.pool.text(text),
            Self::Number(digits) => state.pool.number(digits),
            Self::Card(own) => Value::card(card(own) as usize),
            Self::List(items) => {
                let items: Vec<Value> = items.iter().map(|item| item.realise(state, card)).collect();
                state.pool.list(&items)
            }
        }
    }
}

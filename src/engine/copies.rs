//! Which copy of a card a saved variable holds.
//!
//! Copies that lie somewhere count from 1, through the hands and then the piles. Those that lie nowhere count from -1,
//! in the order in which the save mentions them. The number is left out for the copy that the id alone means.

use crate::{
    model::{Code, Map, Node, Problem, Shape, Tag, Value, plural},
    state::State,
};

/// The copies of a definition that lie anywhere, in order.
fn lying(state: &State, definition: u32) -> impl Iterator<Item = u32> {
    let mut zones: Vec<usize> = state.copies(definition).filter_map(|card| state.zone_of(card)).collect();
    zones.sort_unstable();
    zones.dedup();
    zones.into_iter().flat_map(|zone| state.cards(zone)).filter(move |&card| state.definition(card) == definition)
}

/// Numbers copies as a table is written.
#[derive(Default)]
pub struct Numbering {
    absent: Map<u32, i64>,
    /// The last number that each definition has given to an absent copy.
    latest: Map<u32, i64>,
    /// Whether any number has been written.
    pub is_used: bool,
}

impl Numbering {
    pub fn number(&mut self, state: &State, card: u32) -> Option<i64> {
        let definition = state.definition(card);
        let first = state.first_copy(definition);
        let number = match state.zone_of(card) {
            Some(_) if first == Some(card) => None,
            Some(_) => lying(state, definition).position(|copy| copy == card).map(|position| position as i64 + 1),
            None => {
                let next = || *self.latest.entry(definition).and_modify(|latest| *latest -= 1).or_insert(-1);
                Some(*self.absent.entry(card).or_insert_with(next)).filter(|&number| number != -1 || first.is_some())
            }
        };
        self.is_used |= number.is_some();
        number
    }

    /// The number that a copy has had since it left the table, if a variable has held it since.
    pub fn since_leaving(&mut self, card: u32) -> Option<i64> {
        self.absent.get(&card).copied().inspect(|_| self.is_used = true)
    }
}

/// Finds numbered copies as a table is read.
#[derive(Default)]
pub struct Finder {
    absent: Map<(u32, i64), u32>,
}

pub fn number_in(node: Node<'_>) -> Option<i64> {
    node.at("copy").characters().parse().ok()
}

/// Whether a saved value names a copy that lies nowhere.
pub fn names_an_absent_copy(value: Node<'_>) -> bool {
    number_in(value).is_some_and(i64::is_negative) || value.items().any(names_an_absent_copy)
}

impl Finder {
    /// A value in which each card is the copy that `written` means in this position.
    pub fn resolve(&mut self, state: &mut State, value: Value, written: Node<'_>) -> Result<Value, Problem> {
        if value.tag() == Tag::List && state.layout().has_copies {
            let mut items = state.pool.items(value).to_vec();
            let mut nodes = written.items().filter(|_| written.is(Shape::List));
            for item in &mut items {
                *item = self.resolve(state, *item, nodes.next().unwrap_or(written))?;
            }
            return Ok(state.pool.list(&items));
        }
        let Some(definition) = state.as_card(value).map(|card| state.definition(card)) else { return Ok(value) };
        let card = match number_in(written) {
            None => state.first_copy(definition).unwrap_or_else(|| self.absent(state, definition, -1)),
            Some(number @ ..0) => self.absent(state, definition, number),
            Some(number) => lying(state, definition).nth((number as usize).wrapping_sub(1)).ok_or_else(|| {
                let count = plural(lying(state, definition).count(), "such card");
                Problem::new(Code::Position, written.span(), format!("the hands and piles hold {count}"))
            })?,
        };
        Ok(Value::card(card as usize))
    }

    pub fn absent(&mut self, state: &mut State, definition: u32, number: i64) -> u32 {
        let own = state.house_card(Some(definition)).index() as u32;
        let is_spare = number == -1 && state.zone_of(own).is_none();
        *self
            .absent
            .entry((definition, number))
            .or_insert_with(|| if is_spare { own } else { state.create(definition) })
    }

    /// The absent copy that an id alone has meant, if it has meant one.
    pub fn unnumbered(&self, definition: u32) -> Option<u32> {
        self.absent.get(&(definition, -1)).copied()
    }
}

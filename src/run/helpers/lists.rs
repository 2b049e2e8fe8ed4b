//! Lists that are values, and the stack that they are gathered on.

use super::values::are_equal;
use crate::{
    model::{Span, Tag, Value, limits},
    run::Machine,
    state::Place,
};

/// What a value is, where a pile or a list is wanted. Missing is an empty list.
enum Collection {
    Zone(usize),
    List,
}

#[inline(always)]
fn collection(machine: &mut Machine, value: Value, span: Span) -> Collection {
    match value.tag() {
        Tag::Zone => return Collection::Zone(value.index()),
        Tag::List | Tag::Missing => {}
        _ => _ = machine.mistyped(span, "a list or a pile", value),
    }
    Collection::List
}

pub fn card(found: Option<u32>) -> Value {
    found.map_or(Value::MISSING, |card| Value::card(card as usize))
}

#[inline]
pub fn count(machine: &mut Machine, list: Value, span: Span) -> usize {
    match collection(machine, list, span) {
        Collection::Zone(zone) => machine.state.count(zone),
        Collection::List => machine.state.pool.items(list).len(),
    }
}

pub fn end(machine: &mut Machine, list: Value, bottom: bool, span: Span) -> Value {
    match collection(machine, list, span) {
        Collection::Zone(zone) => card(if bottom { machine.state.bottom(zone) } else { machine.state.top(zone) }),
        Collection::List => {
            let items = machine.state.pool.items(list);
            if bottom { items.first() } else { items.last() }.copied().unwrap_or(Value::MISSING)
        }
    }
}

/// The position from 0 of the item that has a number from 1.
#[inline]
pub fn position_of(number: Value) -> Option<usize> {
    usize::try_from(number.0.checked_sub(1)?).ok()
}

#[inline]
pub fn item(machine: &mut Machine, list: Value, number: Value, span: Span) -> Value {
    if number.exists() && !number.is_integer() {
        return machine.mistyped(span, "a whole number", number);
    }
    let position = position_of(number).unwrap_or(usize::MAX);
    match collection(machine, list, span) {
        Collection::Zone(zone) => {
            let (found, passed) = machine.state.fetch(Place { zone, position });
            machine.spend(passed / 16, span);
            card(found)
        }
        Collection::List => machine.state.pool.items(list).get(position).copied().unwrap_or(Value::MISSING),
    }
}

pub fn contains(machine: &mut Machine, list: Value, item: Value, span: Span) -> bool {
    let kind = collection(machine, list, span);
    let state = &machine.state;
    let (found, length) = match kind {
        Collection::Zone(zone) => {
            let wanted = state.as_card(item).map(|card| state.definition(card));
            (state.cards(zone).any(|card| Some(state.definition(card)) == wanted), state.count(zone))
        }
        Collection::List => {
            let items = state.pool.items(list);
            (items.iter().any(|&other| are_equal(state, item, other)), items.len())
        }
    };
    machine.spend(length / 16, span) && found
}

/// Puts a pile's cards, or a list's items, on the stack, and says where they start.
pub fn spread(machine: &mut Machine, list: Value, span: Span) -> usize {
    let start = machine.state.stack().len();
    match collection(machine, list, span) {
        Collection::Zone(zone) => {
            let mut next = machine.state.bottom(zone);
            while let Some(lying) = next {
                machine.state.stack_mut().push(card(next));
                next = machine.state.upon(lying);
            }
        }
        Collection::List => machine.state.spread(list),
    }
    start
}

pub fn items(machine: &mut Machine, list: Value, span: Span) -> Value {
    match collection(machine, list, span) {
        Collection::Zone(_) => {
            let start = spread(machine, list, span);
            gather(machine, start, span)
        }
        Collection::List => {
            if list.tag() == Tag::List {
                list
            } else {
                Value::MISSING
            }
        }
    }
}

pub fn piles(machine: &mut Machine, piles: Value, span: Span) -> Value {
    let items = machine.state.pool.items(piles);
    let (length, stray) = (items.len(), items.iter().copied().find(|item| item.exists() && item.tag() != Tag::Zone));
    machine.spend(length / 16, span);
    match (piles.tag(), stray) {
        (Tag::Zone, _) => machine.state.pool.list(&[piles]),
        (Tag::List | Tag::Missing, None) => piles,
        (_, Some(stray)) => machine.mistyped(span, "a pile", stray),
        (_, None) => machine.mistyped(span, "piles", piles),
    }
}

#[inline]
pub fn push(machine: &mut Machine, value: Value, span: Span) {
    machine.state.stack_mut().push(value);
    if machine.state.stack().len() > 2 * limits::CARDS {
        machine.too_long(span);
    }
}

pub fn gather(machine: &mut Machine, start: usize, span: Span) -> Value {
    let length = machine.state.stack().len() - start;
    if length > limits::CARDS {
        machine.too_long(span);
    }
    if !machine.spend(1 + length / 16, span) {
        machine.state.stack_mut().truncate(start);
        return Value::MISSING;
    }
    let list = machine.state.gather(start);
    machine.computed(list, span)
}

pub fn reverse(machine: &mut Machine, start: usize) -> usize {
    let items = &mut machine.state.stack_mut()[start..];
    items.reverse();
    items.len()
}

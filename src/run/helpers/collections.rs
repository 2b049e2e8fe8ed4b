//! Lists that are made from other lists. Each is built on the stack.

use super::{
    lists::{self, gather, position_of, spread},
    numbers::compare,
    values::are_equal,
};
use crate::{
    check::{Comparison, Kinds},
    model::{Code, Map, Set, Span, Tag, Value, plural},
    run::Machine,
    state::State,
};

/// Up to this many items are compared one by one, rather than hashed.
const FEW: usize = 16;

/// A value that is the same word for any two that are equal, if their lists lie no deeper than this.
fn by_ids(state: &mut State, value: Value, depth: usize) -> Value {
    if value.tag() == Tag::List && state.layout().has_copies && depth > 0 {
        let mut items = state.pool.items(value).to_vec();
        items.iter_mut().for_each(|item| *item = by_ids(state, *item, depth - 1));
        return state.pool.list(&items);
    }
    state.by_id(value)
}

pub fn distinct(machine: &mut Machine, list: Value, span: Span) -> Value {
    let start = spread(machine, list, span);
    let (mut items, mut seen) = (machine.state.stack_mut().split_off(start), Set::default());
    machine.spend(items.len() / 4, span);
    items.retain(|&item| seen.insert(by_ids(&mut machine.state, item, 2)));
    machine.state.stack_mut().extend(items);
    gather(machine, start, span)
}

pub fn reverse(machine: &mut Machine, list: Value, span: Span) -> Value {
    let start = spread(machine, list, span);
    lists::reverse(machine, start);
    gather(machine, start, span)
}

/// Each of `others` takes one item out: that very copy if it is there, and otherwise the first that equals it.
pub fn without(machine: &mut Machine, list: Value, others: Value, span: Span) -> Value {
    let start = spread(machine, list, span);
    let end = spread(machine, others, span);
    let state = &mut machine.state;
    let count = state.stack().len() - end;
    if count <= FEW {
        take_out_few(state, start, end);
    } else {
        take_out_many(state, start, end);
    }
    machine.spend((end - start + count) / 4, span);
    gather(machine, start, span)
}

fn take_out_few(state: &mut State, start: usize, end: usize) {
    let mut others: smallvec::SmallVec<[Value; FEW]> = state.stack_mut().drain(end..).collect();
    let very: fn(&State, Value, Value) -> bool = |_, one, other| one.exists() && one == other;
    for is_taken in [very, are_equal] {
        others.retain(|other| {
            let found = state.stack()[start..].iter().position(|&item| is_taken(state, *other, item));
            found.map(|position| state.stack_mut().remove(start + position)).is_none()
        });
    }
}

fn take_out_many(state: &mut State, start: usize, end: usize) {
    let (mut others, mut items) = (state.stack_mut().split_off(end), state.stack_mut().split_off(start));
    let very: fn(&mut State, Value, usize) -> Value = |_, value, _| value;
    for key in [very, by_ids] {
        let mut wanted = Map::<Value, usize>::default();
        others
            .iter()
            .filter(|other| other.exists())
            .for_each(|&other| *wanted.entry(key(state, other, 2)).or_default() += 1);
        items.retain(|&item| {
            wanted.get_mut(&key(state, item, 2)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
        others = wanted.into_iter().flat_map(|(other, left)| std::iter::repeat_n(other, left)).collect();
    }
    state.stack_mut().extend(items);
}

/// Numbers that the list lacks are passed over.
pub fn slice(machine: &mut Machine, list: Value, numbers: Value, span: Span) -> Value {
    let start = spread(machine, list, span);
    let end = spread(machine, numbers, span);
    machine.spend((machine.state.stack().len() - start) / 16, span);
    let (numbers, items) = (machine.state.stack_mut().split_off(end), machine.state.stack_mut().split_off(start));
    for number in numbers.into_iter().filter(|number| number.exists()) {
        if !number.is_integer() {
            machine.mistyped(span, "a whole number", number);
        }
        machine.state.stack_mut().extend(position_of(number).and_then(|position| items.get(position)));
    }
    gather(machine, start, span)
}

pub fn replace(machine: &mut Machine, list: Value, number: Value, item: Value, span: Span) -> Value {
    if Kinds::of(list).excludes(Kinds::LIST) {
        return machine.mistyped(span, "a list", list);
    }
    let start = spread(machine, list, span);
    let items = &mut machine.state.stack_mut()[start..];
    let count = items.len();
    match position_of(number).and_then(|position| items.get_mut(position)) {
        Some(place) => *place = item,
        None => {
            _ = machine.fail(
                Code::Step,
                span,
                format!("this list has {}, so none is number {{}}", plural(count, "item")),
                &[number],
            )
        }
    }
    gather(machine, start, span)
}

/// Equal keys keep their order, and missing ones come last.
pub fn sort(machine: &mut Machine, start: usize, span: Span) -> Value {
    let keyed = machine.state.stack_mut().split_off(start);
    let mut pairs = keyed.as_chunks::<2>().0.to_vec();
    let stray = pairs.iter().map(|&[_, key]| key).find(|&key| Kinds::of(key).excludes(Kinds::NUMBER));
    if let Some(stray) = stray {
        compare(machine, Comparison::Less, stray, stray, None, span);
    } else if machine.spend(pairs.len(), span) {
        let pool = &machine.state.pool;
        let exactly = |one: Value, other: Value| Some(pool.as_number(one)?.compare(&pool.as_number(other)?));
        pairs.sort_by(|&[_, one], &[_, other]| match one.is_integer() && other.is_integer() {
            true => one.cmp(&other),
            false => exactly(one, other).unwrap_or(other.exists().cmp(&one.exists())),
        });
        machine.state.stack_mut().extend(pairs.into_iter().map(|[item, _]| item));
    }
    gather(machine, start, span)
}

//! Fields, names and equality.

use crate::{
    check::HouseFact,
    model::{Code, Span, Tag, Value},
    run::Machine,
    state::State,
};

#[inline]
pub fn house(machine: &Machine, fact: HouseFact) -> Value {
    let house = machine.state.house();
    machine.state.house_card(match fact {
        HouseFact::Current => house.current(),
        HouseFact::Previous => house.previous(),
        HouseFact::Next => house.next(),
        HouseFact::Count => return Value(house.card_count() as i64),
    })
}

#[inline]
pub fn field(machine: &mut Machine, holder: Value, column: usize, span: Span) -> Value {
    let (column, state) = (&machine.rules.columns[column], &machine.state);
    if let Some(card) = state.as_card(holder) {
        return column.get(state.definition(card));
    }
    match holder.tag() {
        Tag::Zone => column.zones.get(holder.index()).copied().unwrap_or(Value::MISSING),
        Tag::Object | Tag::Missing => column.keys.iter().fold(holder, |object, &key| state.pool.member(object, key)),
        _ => machine.mistyped(span, "a card, a pile or an object", holder),
    }
}

pub fn refuse_blank(machine: &mut Machine, holder: Value, column: usize, span: Span) {
    if holder.tag() == Tag::Card && !field(machine, holder, column, span).exists() {
        let message =
            format!("{{}} has no `{}`, so this would store a missing value", machine.rules.columns[column].name);
        machine.fail(Code::Step, span, message, &[holder]);
    }
}

pub fn refuse_lost_total(machine: &mut Machine, span: Span) {
    machine.fail(Code::Step, span, "a value here is missing, so the total would be lost", &[]);
}

pub fn label(machine: &Machine, value: Value) -> Value {
    let labels = &machine.rules.labels;
    let found = match machine.state.as_card(value) {
        Some(card) => labels.cards.get(machine.state.definition(card) as usize),
        None => labels.names.get(value.index_as(Tag::Zone)),
    };
    found.copied().unwrap_or(Value::MISSING)
}

pub fn named(machine: &mut Machine, name: Value, span: Span) -> Value {
    match machine.rules.labels.zones.get(&name) {
        Some(&zone) => Value::zone(zone),
        None if matches!(name.tag(), Tag::Zone | Tag::Missing) => name,
        None => machine.fail(Code::UnknownName, span, "no player or pile is called {}", &[name]),
    }
}

pub fn first_copy(machine: &mut Machine, value: Value, span: Span) -> Value {
    let Some(definition) = machine.state.as_card(value).map(|card| machine.state.definition(card)) else {
        return value;
    };
    let (first, passed) = machine.state.find_first_copy(definition);
    machine.spend(passed / 64, span);
    first.map_or(value, |card| Value::card(card as usize))
}

/// Takes the fuel for going through a value, if it is a list.
#[inline]
pub fn spend_on_list(machine: &mut Machine, value: Value, span: Span) -> bool {
    machine.spend(machine.state.pool.items(value).len() / 16, span)
}

pub fn player(machine: &mut Machine, value: Value, span: Span) -> Value {
    if value.index_as(Tag::Zone) < machine.rules.zones.players() || !value.exists() {
        return value;
    }
    machine.mistyped(span, "a player", value)
}

pub fn member(machine: &Machine, offset: Value, index: Value, family: usize, axis: usize) -> Value {
    let family = &machine.rules.zones.families[family];
    let values = &family.axes[axis].1;
    match values.get_index_of(&index).filter(|_| offset.exists()).map(|at| offset.index() * values.len() + at) {
        Some(offset) if axis + 1 == family.axes.len() => Value::zone(family.zones.start + offset),
        Some(offset) => Value(offset as i64),
        None => Value::MISSING,
    }
}

pub fn neighbour(machine: &Machine, zone: Value, places: i64) -> Value {
    let Some(zone) = machine.state.as_zone(zone) else { return Value::MISSING };
    let family = &machine.rules.zones.family_of(zone).zones;
    Value::zone(family.start + ((zone - family.start) as i64 + places).rem_euclid(family.len() as i64) as usize)
}

/// Missing equals nothing, and copies of a card are equal, also inside lists.
#[inline]
pub fn are_equal(state: &State, left: Value, right: Value) -> bool {
    left.exists() && are_alike(state, left, right)
}

#[inline]
fn are_alike(state: &State, left: Value, right: Value) -> bool {
    match (state.as_card(left), state.as_card(right)) {
        (Some(left), Some(right)) => state.definition(left) == state.definition(right),
        _ if left == right => true,
        _ if state.layout().has_copies && (left.tag(), right.tag()) == (Tag::List, Tag::List) => {
            are_alike_lists(state, left, right)
        }
        _ => false,
    }
}

#[inline(never)]
fn are_alike_lists(state: &State, left: Value, right: Value) -> bool {
    // Lists share their items, so a pair that has been compared is not compared again.
    let (mut pending, mut seen) = (vec![(left, right)], crate::model::Set::default());
    while let Some((left, right)) = pending.pop() {
        let (left, right) = (state.pool.items(left), state.pool.items(right));
        if left.len() != right.len() {
            return false;
        }
        for (&left, &right) in left.iter().zip(right).filter(|(left, right)| left != right) {
            if (left.tag(), right.tag()) == (Tag::List, Tag::List) {
                pending.extend(seen.insert((left, right)).then_some((left, right)));
            } else if !are_alike(state, left, right) {
                return false;
            }
        }
    }
    true
}

/// Copies that lie nowhere cannot be told apart.
pub fn are_same(state: &State, left: Value, right: Value) -> bool {
    let (Some(left), Some(right)) = (state.as_card(left), state.as_card(right)) else { return false };
    let lie_nowhere = state.zone_of(left).is_none() && state.zone_of(right).is_none();
    left == right || (lie_nowhere && state.definition(left) == state.definition(right))
}

pub fn truth(machine: &mut Machine, value: Value, span: Span) -> bool {
    if !matches!(value, Value::TRUE | Value::FALSE | Value::MISSING) {
        machine.mistyped(span, "true or false", value);
    }
    value == Value::TRUE
}

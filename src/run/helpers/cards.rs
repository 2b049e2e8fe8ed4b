//! Finding cards, moving them and turning them.

use smallvec::SmallVec;

use super::lists::spread;
use crate::{
    check::Route,
    model::{Code, Span, Tag, Value, bits},
    run::Machine,
    state::{Keeping, Spot, State},
};

/// A value, and where it is written.
pub type Written = (Value, Span);

#[inline(always)]
pub fn zone(machine: &mut Machine, (value, span): Written) -> Option<usize> {
    let zone = machine.state.as_zone(value);
    if zone.is_none() {
        machine.mistyped(span, "a player or pile", value);
    }
    zone
}

/// The card that a value is, if it lies in a hand or pile.
#[inline(always)]
fn placed(machine: &mut Machine, (value, span): Written) -> Option<u32> {
    let card = machine.state.as_card(value).filter(|&card| machine.state.zone_of(card).is_some());
    if card.is_none() {
        unplaced(machine, value, span);
    }
    card
}

#[cold]
fn unplaced(machine: &mut Machine, value: Value, span: Span) {
    match value.tag() {
        Tag::Card => machine.fail(Code::Step, span, "{} is in no hand or pile", &[value]),
        _ => machine.mistyped(span, "a card", value),
    };
}

pub fn position(machine: &mut Machine, card: Value, span: Span) -> Value {
    let Some(place) = machine.state.as_card(card).and_then(|card| machine.state.place(card)) else {
        return Value::MISSING;
    };
    machine.spend(place.position.min(machine.state.count(place.zone) - place.position) / 64, span);
    Value(place.position as i64 + 1)
}

pub fn stack_mask(state: &State, card: Value) -> Value {
    let card = state.as_card(card).filter(|&card| state.zone_of(card).is_some());
    Value::mask(state.upward(card).fold(0, |mask, card| mask | 1 << (card % 64)))
}

#[inline(always)]
pub fn move_card(machine: &mut Machine, card: Written, to: Written, route: Route) -> Option<()> {
    let (to, card) = (zone(machine, to)?, placed(machine, card)?);
    machine.state.route_card(card, to, Spot::end(route.to_bottom), route);
    Some(())
}

/// Acts on each card above a height of the stack, and takes them off it.
#[inline]
fn for_stacked(machine: &mut Machine, start: usize, span: Span, mut act: impl FnMut(&mut State, u32)) -> Option<()> {
    let count = machine.state.stack().len() - start;
    let mut going = machine.spend(count / 4, span) && machine.has_room(count, span);
    for position in start..start + count {
        let card = if going { placed(machine, (machine.state.stack()[position], span)) } else { break };
        going = card.map(|card| act(&mut machine.state, card)).is_some();
    }
    machine.state.stack_mut().truncate(start);
    going.then_some(())
}

/// Acts on one card, or on each of a pile or a list as it was before the first.
fn for_cards(machine: &mut Machine, (cards, span): Written, mut act: impl FnMut(&mut State, u32)) -> Option<()> {
    if cards.tag() == Tag::Card {
        return placed(machine, (cards, span)).map(|card| act(&mut machine.state, card));
    }
    let start = spread(machine, cards, span);
    for_stacked(machine, start, span, act)
}

/// Lays one card after another in a zone.
#[inline(always)]
fn laying(to: usize, route: Route) -> impl FnMut(&mut State, u32) {
    let mut spot = Spot::end(route.to_bottom);
    move |state, card| {
        state.route_card(card, to, spot, route);
        // A list keeps its order at the bottom too.
        if route.to_bottom && state.keeping(to) == Keeping::Ordered {
            spot = Spot::over(Some(card));
        }
    }
}

pub fn move_cards(machine: &mut Machine, cards: Written, to: Written, route: Route) -> Option<()> {
    let to = zone(machine, to)?;
    for_cards(machine, cards, laying(to, route))
}

pub fn move_stacked(machine: &mut Machine, (start, span): (usize, Span), to: Written, route: Route) -> Option<()> {
    let to = zone(machine, to)?;
    for_stacked(machine, start, span, laying(to, route))
}

/// The cards must all lie somewhere.
pub fn move_masked(machine: &mut Machine, (cards, span): (u64, Span), to: Written, route: Route) -> Option<()> {
    let mut lay = laying(zone(machine, to)?, route);
    bits(cards).for_each(|card| lay(&mut machine.state, card as u32));
    machine.spend(cards.count_ones() as usize / 4, span).then_some(())
}

pub fn flip(machine: &mut Machine, cards: Value, up: bool, span: Span) -> Option<()> {
    for_cards(machine, (cards, span), |state, card| state.face(card, up))
}

/// Turns a card and those over it, `count` in all, if the route says so.
#[inline(always)]
fn turn(state: &mut State, lowest: u32, count: usize, route: Route) {
    let Some(up) = route.face_up else { return };
    let mut next = Some(lowest);
    for _ in 0..count {
        let Some(card) = next else { break };
        state.face_in_passing(card, up);
        next = state.upon(card);
    }
}

#[inline]
pub fn move_stack(machine: &mut Machine, card: Value, to: Written, route: Route) -> Option<()> {
    let (span, to) = (to.1, zone(machine, to)?);
    let state = &mut machine.state;
    let lowest = state.as_card(card).filter(|&card| state.zone_of(card).is_some())?;
    let count = state.stack_height(lowest);
    turn(state, lowest, count, route);
    state.move_cards(lowest, count, to, route.to_bottom, false);
    machine.spend(count / 16, span).then_some(())
}

/// Where a transfer takes from and how many cards; nothing if there are too few, or at a fault.
#[inline(always)]
pub fn taking(machine: &mut Machine, wanted: Value, from: Value, up_to: bool, span: Span) -> Option<(usize, usize)> {
    let from = zone(machine, (from, span))?;
    let held = machine.state.count(from) as i64;
    if wanted < Value(0) {
        machine.mistyped(span, "a whole number of cards", wanted);
        return None;
    }
    (up_to || wanted.0 <= held).then_some((from, wanted.0.min(held) as usize))
}

#[inline]
pub fn transfer(machine: &mut Machine, wanted: Value, from: Value, to: Value, route: Route, span: Span) -> bool {
    let Some((from, count)) = taking(machine, wanted, from, route.up_to, span) else { return false };
    let Some(to) = zone(machine, (to, span))
        .filter(|_| count > 0 && (count < 16 || (machine.spend(count / 16, span) && machine.has_room(count, span))))
    else {
        return true;
    };
    let state = &mut machine.state;
    if count == 1 {
        let card = if route.from_bottom { state.bottom(from) } else { state.top(from) };
        card.into_iter().for_each(|card| state.route_card(card, to, Spot::end(route.to_bottom), route));
        return true;
    }
    let is_from_the_bottom = route.from_bottom || count == state.count(from);
    let lowest = if is_from_the_bottom { state.bottom(from) } else { state.downward(state.top(from)).nth(count - 1) };
    if let Some(lowest) = lowest {
        turn(state, lowest, count, route);
        let reversed = route.one_by_one && route.from_bottom == route.to_bottom && from != to;
        state.move_cards(lowest, count, to, route.to_bottom, reversed);
    }
    true
}

/// Deals cards one at a time, round and round some piles.
pub fn deal(machine: &mut Machine, wanted: Value, from: Value, piles: Value, route: Route, span: Span) -> bool {
    let Some((from, count)) = taking(machine, wanted, from, route.up_to, span) else { return false };
    let items = machine.state.pool.items(piles);
    if let Some(stray) =
        items.iter().copied().find(|pile| pile.tag() != Tag::Zone).or(items.is_empty().then_some(Value::MISSING))
    {
        machine.mistyped(span, "piles to deal to", stray);
    } else if machine.spend((count + machine.state.pool.items(piles).len()) / 4, span) && machine.has_room(count, span)
    {
        let zones = SmallVec::<[Value; 16]>::from_slice(machine.state.pool.items(piles));
        machine.state.deal_round(from, count, &zones, route);
    }
    true
}

#[inline]
pub fn exchange(machine: &mut Machine, first: Value, second: Value, span: Span) -> Option<()> {
    if let Some(first) = machine.state.as_zone(first) {
        let second = zone(machine, (second, span))?;
        return exchange_piles(machine, first, second, span);
    }
    let (first, second) = (placed(machine, (first, span))?, placed(machine, (second, span))?);
    machine.state.exchange(first, second);
    Some(())
}

fn exchange_piles(machine: &mut Machine, first: usize, second: usize, span: Span) -> Option<()> {
    let counts = [first, second].map(|zone| machine.state.count(zone));
    if first == second || !machine.spend((counts[0] + counts[1]) / 16, span) {
        return None;
    }
    let state = &mut machine.state;
    // Cards that come to a sorted pile get among its own.
    let theirs: Vec<u32> =
        if state.keeping(second) == Keeping::Ordered { Vec::new() } else { state.cards(second).collect() };
    if let Some(lowest) = state.bottom(first) {
        state.move_cards(lowest, counts[0], second, false, false);
    }
    match state.bottom(second) {
        Some(lowest) if state.keeping(second) == Keeping::Ordered && counts[1] > 0 => {
            state.move_cards(lowest, counts[1], first, false, false)
        }
        _ => theirs.into_iter().for_each(|card| state.move_card(card, first as u32, Spot::TOP)),
    }
    Some(())
}

//! Shuffles, scores, speech, tricks and endings.

use smallvec::{SmallVec, smallvec};

use super::{
    cards::{Written, zone},
    numbers::calculate,
};
use crate::{
    check::{Arithmetic, Ending},
    model::{Code, Map, Set, Span, Tag, Value, limits},
    run::Machine,
    state::{Deal, Holder, Keeping, Word},
};

pub fn shuffle(machine: &mut Machine, pile: Value, span: Span) -> Option<()> {
    let pile = zone(machine, (pile, span))?;
    let count = machine.state.count(pile);
    if machine.state.keeping(pile) != Keeping::Ordered {
        machine.fail(Code::Step, span, "{} is kept sorted, so it cannot be shuffled", &[Value::zone(pile)]);
        return None;
    } else if !machine.spend(count / 4, span) || !machine.has_room(count, span) {
        return None;
    }
    let mut order = std::mem::take(&mut machine.spare_numbers);
    order.clear();
    order.extend(machine.state.linked_cards(pile));
    let settled = match machine.state.deal.clone().filter(|_| machine.state.word(Word::Draws) == Value(0)) {
        Some(deal) => stack_deck(machine, &deal, &mut order, span)?,
        None => foresee(machine, &mut order),
    };
    machine.state.shuffle(pile, &mut order, settled);
    machine.spare_numbers = order;
    Some(())
}

/// Puts the cards in the order that is foreseen for this shuffle, if one is, and says how many that settles. Any that
/// it does not name take the places of those that are not here.
fn foresee(machine: &Machine, order: &mut [u32]) -> usize {
    let is_this_one =
        |(draws, cards): &&(Value, Vec<u32>)| *draws == machine.state.word(Word::Draws) && cards.len() == order.len();
    let Some((_, wanted)) = machine.foreseen.iter().find(is_this_one) else { return 0 };
    let (here, named): (Set<u32>, Set<u32>) = (order.iter().copied().collect(), wanted.iter().copied().collect());
    let mut others: Vec<u32> = order.iter().copied().filter(|card| !named.contains(card)).collect();
    for (place, &card) in order.iter_mut().zip(wanted) {
        *place = if here.contains(&card) { card } else { others.pop().unwrap_or(card) };
    }
    order.len()
}

/// Puts a deal's cards on top of those to be shuffled, and says how many they are.
fn stack_deck(machine: &mut Machine, deal: &Deal, order: &mut Vec<u32>, span: Span) -> Option<usize> {
    let mut copies: Map<u32, Vec<u32>> = Map::with_capacity_and_hasher(order.len(), Default::default());
    order.iter().for_each(|&card| copies.entry(machine.state.definition(card)).or_default().push(card));
    let mut named = Vec::with_capacity(order.len());
    for &definition in &deal.cards {
        let message = match copies.get_mut(&definition).map(Vec::pop) {
            Some(Some(card)) => {
                named.push(card);
                continue;
            }
            Some(None) => "the deal names {} too often",
            None => "the deal names {}, which is not among the cards shuffled",
        };
        machine.fail(Code::Request, span, message, &[machine.state.house_card(Some(definition))]);
        return None;
    }
    let (taken, all): (Set<u32>, _) = (named.iter().copied().collect(), order.len());
    order.retain(|card| !taken.contains(card));
    if let Some(&left) = order.first().filter(|_| !deal.open) {
        let message = format!(
            "the deal has {} of the {all} cards shuffled and lacks {{}}; end it in `...` to leave the rest to chance",
            named.len()
        );
        machine.fail(Code::Request, span, message, &[Value::card(left as usize)]);
        return None;
    }
    order.extend(named.iter().rev());
    Some(named.len())
}

pub fn pick(machine: &mut Machine, start: usize) -> Value {
    let position = machine.state.pick(machine.state.stack().len() - start);
    let picked = machine.state.stack()[start + position];
    machine.state.stack_mut().truncate(start);
    picked
}

#[inline]
pub fn score(machine: &mut Machine, points: Value, player: Written, span: Span) -> Option<()> {
    let seat = zone(machine, player)?;
    // Only a player has a score.
    let score = machine.state.score(seat);
    if !score.exists() {
        machine.mistyped(span, "a player", player.0);
    } else if points.exists() && points != Value(0) {
        let total = calculate(machine, Arithmetic::Add, score, points, span);
        machine.state.set(Holder::Score(seat), total);
    }
    Some(())
}

pub fn end(machine: &mut Machine, ending: Ending, named: Option<Value>, span: Span) {
    let players = machine.rules.zones.players();
    let list = named.as_ref().map_or(&[][..], |named| match named.tag() {
        Tag::List => machine.state.pool.items(*named),
        _ => std::slice::from_ref(named),
    });
    let stray = list.iter().copied().find(|seat| seat.exists() && seat.index_as(Tag::Zone) >= players);
    let mut is_named: SmallVec<[bool; 16]> = smallvec![false; players];
    for seat in list.iter().filter(|_| stray.is_none()).filter_map(|seat| seat.as_index(Tag::Zone)) {
        is_named[seat] = true;
    }
    let wins = |&seat: &usize| is_named[seat] == (ending == Ending::Won);
    let seats = 0..if named.is_some() { players } else { 0 };
    match stray {
        Some(stray) => _ = machine.mistyped(span, "a player", stray),
        None => machine.state.end(ending, seats.filter(wins).map(|seat| seat as u32)),
    }
}

#[inline]
pub fn trick(machine: &mut Machine, party: Value, counterparty: Value, moves: bool, span: Span) -> Option<()> {
    let mut side = |side: Value| if side == Value::TRUE { Some(None) } else { zone(machine, (side, span)).map(Some) };
    let (party, counterparty) = (side(party)?, side(counterparty)?);
    let house = machine.state.house();
    let [held, count] =
        [party, counterparty].map(|side| side.map_or(house.card_count(), |zone| machine.state.count(zone)));
    if party == counterparty {
        machine.fail(Code::Step, span, "{} cannot trick themselves", &[Value::zone(party.unwrap_or_default())]);
    } else if held + count > limits::CARDS || house.token_count() > 4 * limits::CARDS {
        machine.fail(
            Code::Limit,
            span,
            format!("tricks passed the limit of {} cards in one sequence", limits::CARDS),
            &[],
        );
    } else if party.is_none() && house.depth() >= limits::TRICK_DEPTH {
        machine.fail(
            Code::Limit,
            span,
            format!("tricks are nested past the limit of {} deep", limits::TRICK_DEPTH),
            &[],
        );
    } else if machine.spend(count / 64, span)
        && machine.has_room(if party.is_some() || moves { count } else { 0 }, span)
    {
        machine.state.trick(party, counterparty, moves);
    }
    Some(())
}

#[cold]
pub fn cannot_perform(machine: &mut Machine, value: Value, span: Span) {
    match value.tag() {
        Tag::Card => {
            machine.fail(Code::Step, span, "{} starts in no hand or pile, so it cannot be performed", &[value])
        }
        _ => machine.mistyped(span, "a card", value),
    };
}

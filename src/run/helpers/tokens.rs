//! Making cards, and taking them off the table.

use super::{
    cards::{Written, zone},
    lists::spread,
};
use crate::{
    check::Rules,
    ir::Creation,
    model::{Code, OrderedSet, Span, Tag, Value, limits},
    run::Machine,
    state::{Cover, Event, Spot, State},
};

pub fn create(
    machine: &mut Machine,
    (model, span): Written,
    to: Written,
    Creation { face_up, is_named }: Creation,
) -> Option<()> {
    let to = zone(machine, to)?;
    let Some(definition) = machine.state.as_card(model).map(|card| machine.state.definition(card)) else {
        machine.mistyped(span, "a card", model);
        return None;
    };
    if !machine.rules.cards.dealt[definition as usize] {
        machine.fail(Code::Step, span, "{} is a card of the house, and only other cards can be created", &[model]);
        return None;
    }
    let made = machine.state.card_count() - machine.rules.cards.card_count();
    if made >= limits::TOKENS || made * machine.state.layout().slots() > limits::CARDS {
        let message =
            format!("this game has created {made} cards, which is the limit, so it may never stop creating {{}}");
        machine.fail(Code::Limit, span, message, &[model]);
        return None;
    }
    let card = machine.state.create(definition);
    let (rules, creations) = (&machine.rules, machine.covert_creations);
    machine.state.tell(|state| Event::Created {
        card,
        model: state.as_card(model).filter(|_| !is_named),
        face_up,
        covert: (state.cover != Cover::None).then(|| (state.cover, definitions_among(rules, state, creations))),
    });
    machine.state.move_card(card, to as u32, Spot::TOP);
    machine.state.face(card, face_up);
    Some(())
}

/// Those of a list of cards, each once; or with no list, all that can be made.
fn definitions_among(rules: &Rules, state: &State, cards: Value) -> Vec<u32> {
    if !cards.exists() {
        return (0..).zip(&rules.cards.dealt).filter(|(_, is_dealt)| **is_dealt).map(|(number, _)| number).collect();
    }
    let named: OrderedSet<u32> = state.cards_among(cards).map(|card| state.definition(card)).collect();
    named.into_iter().collect()
}

/// A card that is missing, or is gone already, is passed over.
pub fn destroy(machine: &mut Machine, cards: Value, span: Span) {
    if cards.tag() == Tag::Card {
        return destroy_one(machine, cards, span);
    }
    let start = spread(machine, cards, span);
    let end = machine.state.stack().len();
    if machine.spend((end - start) / 4, span) && machine.has_room(end - start, span) {
        (start..end).for_each(|position| destroy_one(machine, machine.state.stack()[position], span));
    }
    machine.state.stack_mut().truncate(start);
}

#[inline]
fn destroy_one(machine: &mut Machine, value: Value, span: Span) {
    match machine.state.as_card(value) {
        Some(card) if machine.state.zone_of(card).is_some() => machine.state.destroy(card),
        None if value.exists() => _ = machine.mistyped(span, "a card", value),
        Some(_) | None => {}
    }
}

//! Making cards, and taking them off the table.

use super::{
    cards::{Written, zone},
    lists::spread,
};
use crate::{
    ir::Creation,
    model::{Code, Span, Tag, Value, limits},
    run::Machine,
    state::{Event, Spot},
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
    machine.state.tell(|state| Event::Created { card, model: state.as_card(model).filter(|_| !is_named), face_up });
    machine.state.move_card(card, to as u32, Spot::TOP);
    machine.state.face(card, face_up);
    Some(())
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

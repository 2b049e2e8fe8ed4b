//! What the probes of an observed program do.

use crate::{
    ir::Control,
    model::{Span, Tag, Value},
    run::{Machine, Note, Rejection},
    view::Seats,
};

/// Notes and operands past these many in one step are dropped.
const MOST_NOTES: usize = 200;
const MOST_OPERANDS: usize = 12;
const MOST_REJECTIONS: usize = 1 << 20;

pub fn operand(machine: &mut Machine, value: Value, span: Span) {
    machine.with_log(|log| {
        let operands = &mut log.current.operands;
        if operands.len() < MOST_OPERANDS && !operands.contains(&(span, value)) {
            operands.push((span, value));
        }
    });
}

fn withhold_from(machine: &mut Machine, seats: Seats) {
    machine.set_control(Control::Secrecy, Value::mask((machine.secrecy() | seats).0));
}

fn blind_to(machine: &Machine, cards: impl Iterator<Item = u32>) -> Seats {
    cards.fold(Seats::NONE, |seats, card| seats | Seats::blind_to_card(&machine.rules, &machine.state, card))
}

pub fn glimpse(machine: &mut Machine, value: Value) {
    withhold_from(machine, blind_to(machine, machine.state.cards_among(value)));
}

pub fn glimpse_pile(machine: &mut Machine, pile: Value) {
    let cards = machine.state.as_zone(pile).into_iter().flat_map(|zone| machine.state.cards(zone));
    withhold_from(machine, blind_to(machine, cards));
}

pub fn glimpse_copies(machine: &mut Machine, card: Value) {
    let state = &machine.state;
    let copies = state.as_card(card).into_iter().flat_map(|card| state.copies(state.definition(card)));
    withhold_from(machine, blind_to(machine, copies));
}

pub fn glimpse_variable(machine: &mut Machine, variable: usize, index: Value) {
    withhold_from(machine, Seats::blind_to_variable(&machine.rules, &machine.state, variable, index));
}

pub fn keep_secret(machine: &mut Machine) {
    withhold_from(machine, Seats::all_but(machine.control(Control::Mover).as_index(Tag::Zone)));
}

pub fn end_note(machine: &mut Machine, holds: bool, is_explained: bool, span: Span) {
    let secrecy = machine.secrecy();
    machine.with_log(|log| {
        log.outcomes.insert((span, holds));
        if is_explained {
            log.notes.truncate(MOST_NOTES);
            log.notes.push(Note { span, holds, secrecy, ..std::mem::take(&mut log.current) });
        }
    });
}

pub fn reject(machine: &mut Machine, option: usize, count: usize, is_noted: bool, span: Span) {
    let start = machine.state.stack().len() - count;
    let arguments = machine.state.stack_mut().split_off(start);
    let is_first_decision = machine.control(Control::Looking) == Value(0);
    machine.with_log(|log| {
        let note = if is_noted { log.notes.pop() } else { None };
        if let Some(rejections) =
            log.rejections.as_mut().filter(|known| is_first_decision && known.len() < MOST_REJECTIONS)
        {
            rejections.push(Rejection { option, arguments, note, span, was_tried: false });
        }
    });
}

pub fn performed(machine: &mut Machine, card: Value) {
    let definition = machine.state.as_card(card).map(|card| machine.state.definition(card));
    machine.with_log(|log| log.performed.extend(definition));
}

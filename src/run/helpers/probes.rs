//! What the probes of an observed program do.

use crate::{
    model::{Span, Value},
    run::{Machine, Note, Rejection},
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

pub fn glimpse(machine: &mut Machine, value: Value) {
    let (Some(log), state) = (&mut machine.log, &machine.state) else { return };
    let held = state.pool.items(value).iter().chain([&value]).filter_map(|&item| state.as_card(item));
    for seen in held.map(|card| (state.zone_of(card), state.is_face_down(card))) {
        if !log.current.glimpsed.contains(&seen) {
            log.current.glimpsed.push(seen);
        }
    }
}

pub fn end_note(machine: &mut Machine, holds: bool, is_explained: bool, span: Span) {
    machine.with_log(|log| {
        log.outcomes.insert((span, holds));
        if is_explained {
            log.notes.truncate(MOST_NOTES);
            log.notes.push(Note { span, holds, ..std::mem::take(&mut log.current) });
        }
    });
}

pub fn reject(machine: &mut Machine, option: usize, count: usize, is_noted: bool, span: Span) {
    let start = machine.state.stack().len() - count;
    let arguments = machine.state.stack_mut().split_off(start);
    let is_first_decision = machine.control(crate::ir::Control::Looking) == Value(0);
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

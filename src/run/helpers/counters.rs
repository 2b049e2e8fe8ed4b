//! Finding and setting the counter at an index.

use crate::{
    check::Index,
    model::{Code, Span, Tag, Value},
    run::Machine,
    state::{Holder, Twins},
};

/// How far down a twin is looked for. Past that, hashing the moves is quicker.
const DEEPEST_TWIN: usize = 32;

/// Nothing, at a fault.
#[inline]
pub fn holder(machine: &mut Machine, variable: usize, index: Value, span: Span) -> Option<Holder> {
    let kept = machine.rules.variables[variable].index?;
    let holder = match kept {
        Index::Cards { slot } => machine.state.as_card(index).map(|card| Holder::CardCounter { card, slot }),
        Index::Family { .. } => {
            machine.rules.zones.counter_place(kept, index.index_as(Tag::Zone)).map(Holder::PileCounter)
        }
    };
    if holder.is_none() {
        refuse(machine, variable, kept, index, span);
    }
    holder
}

#[cold]
fn refuse(machine: &mut Machine, variable: usize, kept: Index, index: Value, span: Span) {
    let kept_for = machine.rules.zones.kept_for(machine.rules.variable_name(variable), kept);
    machine.fail(Code::Step, span, format!("{kept_for}, and this is {{}}"), &[index]);
}

/// A card that has been destroyed is passed over.
#[inline]
pub fn set(machine: &mut Machine, variable: usize, index: Value, value: Value, span: Span) {
    let Some(holder) = holder(machine, variable, index, span) else { return };
    match holder {
        Holder::CardCounter { card, .. } if machine.state.zone_of(card).is_none() => {
            let is_destroyed = machine.rules.cards.dealt[machine.state.definition(card) as usize];
            if !is_destroyed {
                machine.fail(Code::Step, span, "{} is in no hand or pile, so it has no counters to set", &[index]);
            }
        }
        _ => machine.state.set(holder, value),
    }
}

/// It is not asked in a table whose counters hold cards.
pub fn has_twin_below(machine: &mut Machine, card: Value) -> bool {
    let (state, Some(card)) = (&machine.state, machine.state.as_card(card)) else { return false };
    if state.tells_copies_apart {
        return false;
    }
    let mut lower = state.downward(state.beneath(card));
    let found = lower.by_ref().take(DEEPEST_TWIN).any(|other| Twins::default().are(state, card, other));
    let is_cut_short = !found && lower.next().is_some();
    drop(lower);
    machine.doubts_twins |= is_cut_short;
    found
}

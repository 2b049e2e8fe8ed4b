//! Finding and setting the counter at an index.

use crate::{
    check::Index,
    model::{Code, Span, Tag, Value},
    run::Machine,
    state::Holder,
};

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

pub fn has_twin_below(machine: &mut Machine, card: Value, span: Span) -> bool {
    let (state, mut passed) = (&machine.state, 0);
    let found = state.as_card(card).is_some_and(|card| {
        state.downward(state.beneath(card)).inspect(|_| passed += 1).any(|lower| state.are_interchangeable(card, lower))
    });
    machine.spend(passed / 64, span) && found
}

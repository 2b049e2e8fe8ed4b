//! How a step looked to a seat, as one number, so that another world's step can be compared with it.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::sketch::Sketch;
use crate::{
    check::Rules,
    state::{Event, Holder, NOWHERE, State, mix},
    view::Seat,
};

/// The look of the step whose events the state has.
pub fn look(seat: Seat, rules: &Rules, state: &State) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    let face = |card: u32| seat.sees(rules, state, card).then(|| state.definition(card));
    for event in state.events() {
        match *event {
            Event::Moved { ref cards, passage } => {
                let to = (passage.to != NOWHERE).then_some(passage.to as usize);
                for &card in cards {
                    let face = seat.sees_in(rules, to, state.is_face_down(card)).then(|| state.definition(card));
                    (passage.from, passage.to, face).hash(&mut hasher);
                }
            }
            Event::Flipped { card, face_up, .. } => (face_up, face(card)).hash(&mut hasher),
            Event::Shuffled { zone, .. } => zone.hash(&mut hasher),
            Event::Set { holder, .. } if seat.sees_holder(rules, state, holder) => {
                let value = Sketch::of(state, state.held(holder), &face);
                match holder {
                    Holder::CardCounter { card, slot } => {
                        face(card).into_iter().for_each(|face| (face, slot, &value).hash(&mut hasher))
                    }
                    _ => (holder, value).hash(&mut hasher),
                }
            }
            Event::Said { ref values, ref audience } if seat.hears(audience) => {
                values
                    .iter()
                    .for_each(|&value| Sketch::of(state, value, &|card| state.definition(card)).hash(&mut hasher));
            }
            Event::Shown { ref cards, ref audience, .. } if seat.hears(audience) => {
                cards
                    .iter()
                    .fold(0, |sum: u64, &card| sum.wrapping_add(mix(state.definition(card).into())))
                    .hash(&mut hasher);
            }
            Event::Set { .. }
            | Event::Said { .. }
            | Event::Shown { .. }
            | Event::Told
            | Event::Created { .. }
            | Event::Tricked { .. }
            | Event::Untricked(_)
            | Event::Dropped
            | Event::Ended
            | Event::Waited { .. }
            | Event::Stepped { .. } => {}
        }
    }
    (state.house().index(), state.waiting().is_some(), state.ending(), state.winners()).hash(&mut hasher);
    hasher.finish()
}

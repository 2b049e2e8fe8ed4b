//! A memory while it follows one step, and what every kind of event may do to it.

use super::{impression::Impression, ledger::Back, memory::Memory, sight::Seat};
use crate::{
    check::Rules,
    model::{Map, Set},
    state::{Event, State},
};

pub struct Follower<'a> {
    pub memory: &'a mut Memory,
    pub rules: &'a Rules,
    /// As the step left it.
    pub state: &'a State,
    pub events: &'a [Event],
    /// Whose secret move it is, if it is another's.
    pub secret_mover: Option<Seat>,
    /// The piles that have been blurred in this step, and those to which no card has come since that was asked.
    pub blurred: Set<usize>,
    pub untouched: Set<usize>,
    /// The backs that the move's cards had, as soon as they had any.
    pub chosen: Map<u32, Option<Back>>,
    /// The cards that have been turned and have not come to rest, each after the number of that event.
    pub turning: Vec<(usize, u32)>,
    pub laid_face_down: Set<(usize, u32)>,
    pub impression: Impression,
}

impl Follower<'_> {
    /// A player who chooses among cards that the seat cannot see may have taken any, from anywhere.
    pub fn blur(&mut self, zone: usize) {
        if !self.untouched.insert(zone) {
            return;
        }
        let moved =
            self.events.iter().flat_map(|event| if let Event::Moved { cards, .. } = event { &cards[..] } else { &[] });
        let lay_here = |&card: &u32| {
            self.memory.tracks.items().get(card as usize).is_some_and(|track| track.zone() == Some(zone))
                && !self.memory.is_in_sight(self.rules, card)
        };
        let hidden: Set<u32> = self.state.cards(zone).chain(moved.copied()).filter(lay_here).collect();
        if hidden.len() > 1 {
            self.blurred.insert(zone);
            hidden.into_iter().for_each(|card| self.memory.bag_up(card));
        }
    }

    pub fn see(&mut self, card: u32) {
        self.memory.see(self.state, card);
        self.note_back(card);
    }

    pub fn note_back(&mut self, card: u32) {
        let back = self.memory.track(card).back;
        self.chosen.entry(card).and_modify(|first| *first = first.or(Some(back)));
    }

    /// A card is seen where it lies, or else lost among the hidden ones of a sorted pile.
    pub fn come_to_rest(&mut self, card: u32) {
        if self.memory.is_in_sight(self.rules, card) {
            self.see(card);
        } else if self.memory.track(card).zone().is_some_and(|zone| self.rules.zones.family_of(zone).sorted) {
            self.memory.bag_up(card);
        }
    }

    pub fn note_turned(&mut self) {
        let in_sight = self.turning.drain(..).filter(|&(_, card)| self.memory.is_in_sight(self.rules, card));
        self.impression.turned_up.extend(in_sight.map(|(number, _)| number));
    }
}

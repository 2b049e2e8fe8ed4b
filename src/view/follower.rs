//! A memory while it follows one step, and what every kind of event may do to it.

use super::{impression::Impression, ledger::Back, memory::Memory, sight::Seat};
use crate::{
    check::Rules,
    model::{Map, Set},
    state::{Cover, Event, State},
};

pub struct Follower<'a> {
    pub memory: &'a mut Memory,
    pub rules: &'a Rules,
    /// As the step left it.
    pub state: &'a State,
    pub events: &'a [Event],
    /// Whose secret move it is, if it is another's.
    pub secret_mover: Option<Seat>,
    /// Whether the step's move is the seat's own.
    pub is_mover: bool,
    /// The piles that have been blurred in this step.
    pub blurred: Set<usize>,
    /// Those that `blur` has looked through, and to which no card has come since.
    pub looked_through: Set<usize>,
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
        if !self.looked_through.insert(zone) {
            return;
        }
        let moved =
            self.events.iter().flat_map(|event| if let Event::Moved { cards, .. } = event { &cards[..] } else { &[] });
        let is_loose = |&card: &u32| {
            let track = self.memory.tracks.items().get(card as usize);
            track.is_some_and(|track| track.zone() == Some(zone) && !track.is_bagged())
        };
        // Most often the few that are not in the bag yet are on top.
        let (bagged, mut loose) = (self.memory.bag_size(zone), Set::default());
        let mut cards = moved.copied().chain(self.state.downward(self.state.top(zone)));
        while bagged + loose.len() < self.memory.bag(zone).pile_size
            && let Some(card) = cards.find(is_loose)
        {
            loose.insert(card);
        }
        loose.retain(|&card| !self.memory.is_in_sight(self.rules, card));
        if bagged + loose.len() > 1 {
            self.blurred.insert(zone);
            loose.into_iter().for_each(|card| self.memory.bag_up(card));
        }
    }

    /// Whether the seat does not know what chose some cards.
    pub fn is_kept_from(&self, cover: Cover) -> bool {
        match cover {
            Cover::None => false,
            Cover::Movers => !self.is_mover,
            Cover::Hidden => true,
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

//! What one seat knows of the cards, and the few ways in which that changes.

use std::ops::Range;

use super::{
    impression::Pointing,
    ledger::{Back, Extent, Face, Ledger},
    sight::Seat,
    tracks::{Bag, Grasp, Journal, Track},
};
use crate::{
    check::Rules,
    model::{OrderedMap, Value},
    state::{Place, State},
};

/// How many lists deep cards are looked for. Deeper lists count as unknown.
const DEEPEST_LIST: usize = 3;

#[derive(Clone, Debug)]
pub struct Memory {
    pub(super) seat: Seat,
    pub(super) tracks: Journal<Track>,
    pub(super) bags: Journal<Bag>,
    /// The backs that have come to each bag in this step, and are not mixed into it yet.
    joining: OrderedMap<usize, Vec<Back>>,
    pub(super) ledger: Ledger,
    /// The backs of each pile's cards that were hidden at the opening, in order, if the memory goes back to that.
    pub(super) set_up: Vec<Range<Back>>,
    /// How things stood before each step.
    marks: Vec<Mark>,
    /// The piles whose bags the last step, or its undoing, changed, or whose cards it showed.
    pub(super) stirred: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    tracks: usize,
    bags: usize,
    ledger: Extent,
}

impl Memory {
    /// A seat that comes to a position and knows only what it sees.
    pub fn new(seat: Seat, rules: &Rules, state: &State) -> Self {
        let (mut ledger, mut tracks) = (Ledger::default(), Vec::with_capacity(state.card_count()));
        for card in 0..state.card_count() as u32 {
            let (back, zone) =
                (ledger.add(card, Face::Seen(state.definition(card))), state.zone_of(card).map(|zone| zone as u32));
            tracks.push(Track {
                grasp: Grasp::Known,
                back,
                last_known: back,
                zone,
                is_face_down: state.is_face_down(card),
            });
        }
        let hidden = |zone: usize| state.cards(zone).filter(|&card| !seat.sees(rules, state, card));
        let mut bags = vec![Bag::default(); state.layout().zone_count];
        let all = ledger.mix(0..0, (0..bags.len()).flat_map(hidden).map(|card| card as Back).collect());
        let (mut next, mut set_up) = (all.start, Vec::new());
        for (zone, bag) in bags.iter_mut().enumerate() {
            let (first, is_sorted) = (next, rules.zones.family_of(zone).sorted);
            for card in hidden(zone) {
                let track = &mut tracks[card as usize];
                (track.grasp, track.back) = (if is_sorted { Grasp::Bagged } else { Grasp::Unknown }, next);
                next += 1;
            }
            bag.backs = first..if is_sorted { next } else { first };
            bag.pile_size = state.count(zone);
            set_up.extend(state.is_opening().then_some(first..next));
        }
        Self {
            seat,
            tracks: Journal::new(tracks),
            bags: Journal::new(bags),
            joining: OrderedMap::default(),
            ledger,
            set_up,
            marks: Vec::new(),
            stirred: Default::default(),
        }
    }

    pub fn seat(&self) -> Seat {
        self.seat
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The back that a card had when the seat last knew it.
    pub fn last_known(&self, card: u32) -> Back {
        self.track(card).last_known
    }

    /// How the seat would point to a card that lies at a place.
    pub fn pointing(&self, rules: &Rules, state: &State, card: u32, place: Option<Place>) -> Pointing {
        let has_places = |place: &Place| !rules.zones.family_of(place.zone).sorted || self.bag_size(place.zone) == 0;
        Pointing {
            zone: place.map(|place| place.zone),
            position: place.filter(has_places).map(|place| place.position),
            definition: self.can_name(card).then(|| state.definition(card)),
        }
    }

    /// Whether the seat knows every card that a value holds.
    pub fn knows_all_in(&self, state: &State, value: Value) -> bool {
        fn within(memory: &Memory, state: &State, value: Value, depth: usize) -> bool {
            let is_known = |&item: &Value| depth > 0 && within(memory, state, item, depth - 1);
            state.as_card(value).is_none_or(|card| memory.knows(card)) && state.pool.items(value).iter().all(is_known)
        }
        within(self, state, value, DEEPEST_LIST)
    }

    /// Forgets the last step that it followed, and says whether there was one.
    pub fn step_back(&mut self) -> bool {
        let Some(Mark { tracks, bags, ledger }) = self.marks.pop() else { return false };
        self.stirred = self.bags.edited_since(bags).collect();
        self.tracks.rewind(tracks);
        self.bags.rewind(bags);
        self.ledger.truncate(ledger);
        true
    }

    /// Gives up stepping back.
    pub fn settle(&mut self) {
        self.marks.clear();
        self.tracks.settle();
        self.bags.settle();
    }

    pub(super) fn begin_step(&mut self) {
        self.marks.push(Mark { tracks: self.tracks.mark(), bags: self.bags.mark(), ledger: self.ledger.extent() });
    }

    pub(super) fn end_step(&mut self) {
        while let Some((&zone, _)) = self.joining.last() {
            self.close_bag(zone);
        }
        self.stirred = self.bags.edited_since(self.marks.last().map_or(0, |mark| mark.bags)).collect();
    }

    pub(super) fn stir(&mut self, card: u32) {
        if let Some(zone) = self.track(card).zone() {
            self.bags.edit(zone);
        }
    }

    pub(super) fn relocate(&mut self, card: u32, to: Option<usize>) {
        if let Some(from) = self.track(card).zone() {
            self.bags.edit(from).pile_size -= 1;
        }
        if let Some(to) = to {
            self.bags.edit(to).pile_size += 1;
        }
        self.tracks.edit(card as usize).zone = to.map(|zone| zone as u32);
    }

    pub(super) fn track(&self, card: u32) -> Track {
        self.tracks.items()[card as usize]
    }

    pub(super) fn bag(&self, zone: usize) -> &Bag {
        &self.bags.items()[zone]
    }

    pub(super) fn bag_size(&self, zone: usize) -> usize {
        self.bag(zone).backs.len() + self.joining.get(&zone).map_or(0, Vec::len)
    }

    pub(super) fn knows(&self, card: u32) -> bool {
        self.tracks.items().get(card as usize).is_some_and(|track| track.grasp == Grasp::Known)
    }

    pub(super) fn is_in_sight(&self, rules: &Rules, card: u32) -> bool {
        self.seat.sees_in(rules, self.track(card).zone(), self.track(card).is_face_down)
    }

    pub(super) fn is_remembered(&self, card: u32) -> bool {
        let track = self.track(card);
        track.zone().is_some_and(|zone| track.grasp == Grasp::Remembered { era: self.bag(zone).era })
    }

    /// Whether the seat could pick a card out by name: it knows that card, or all those of its bag.
    pub(super) fn can_name(&self, card: u32) -> bool {
        let is_open = |zone: usize| self.bag(zone).remembered == self.bag_size(zone);
        self.knows(card) || (self.is_remembered(card) && self.track(card).zone().is_some_and(is_open))
    }

    pub(super) fn close_bag(&mut self, zone: usize) {
        if let Some(joined) = self.joining.swap_remove(&zone) {
            let bag = self.bags.edit(zone);
            bag.backs = self.ledger.mix(bag.backs.clone(), joined);
        }
    }

    /// Puts a card in the bag of its pile.
    pub(super) fn bag_up(&mut self, card: u32) {
        let track = self.track(card);
        let Some(zone) = track.zone().filter(|_| !track.is_bagged()) else { return };
        self.joining.entry(zone).or_default().push(track.back);
        self.note_bagged(card, zone, track.grasp == Grasp::Known);
    }

    pub(super) fn note_bagged(&mut self, card: u32, zone: usize, is_remembered: bool) {
        let bag = self.bags.edit(zone);
        bag.remembered += usize::from(is_remembered);
        self.tracks.edit(card as usize).grasp =
            if is_remembered { Grasp::Remembered { era: bag.era } } else { Grasp::Bagged };
    }

    /// Gives a bagged card a back of its own.
    pub(super) fn take_out(&mut self, card: u32, zone: usize) -> Back {
        self.close_bag(zone);
        let back = self.bags.edit(zone).backs.next().expect("a bag has a back for each of its cards");
        let track = self.tracks.edit(card as usize);
        (track.grasp, track.back) = (Grasp::Unknown, back);
        back
    }

    /// After this nothing is known to be in a bag.
    pub(super) fn forget_bag(&mut self, zone: usize) {
        let bag = self.bags.edit(zone);
        (bag.remembered, bag.era) = (0, bag.era + 1);
    }

    /// Empties a bag, and gives its backs. The caller must say what becomes of its cards.
    pub(super) fn empty_bag(&mut self, zone: usize) -> (Range<Back>, Vec<Back>) {
        self.forget_bag(zone);
        (std::mem::take(&mut self.bags.edit(zone).backs), self.joining.swap_remove(&zone).unwrap_or_default())
    }

    pub(super) fn pour_bag(&mut self, from: usize, to: usize) {
        let (left, joined) = self.empty_bag(from);
        self.joining.entry(to).or_default().extend(left.chain(joined));
    }

    /// The seat sees a card's face. If it remembered such a card in that bag, this is taken to be the one.
    pub(super) fn see(&mut self, state: &State, card: u32) {
        let (track, definition) = (self.track(card), state.definition(card));
        match track.zone().filter(|_| track.is_bagged()) {
            _ if track.grasp == Grasp::Known => return,
            Some(zone) => {
                let copies = state.copies(definition).filter(|&copy| (copy as usize) < self.tracks.items().len());
                let mut alike = [card].into_iter().chain(copies.take_while(|_| self.bag(zone).remembered > 0));
                let remembered = alike.find(|&copy| self.track(copy).zone == track.zone && self.is_remembered(copy));
                drop(alike);
                if let Some(copy) = remembered {
                    self.tracks.edit(copy as usize).grasp = Grasp::Bagged;
                    self.bags.edit(zone).remembered -= 1;
                }
                self.take_out(card, zone);
            }
            None => {}
        }
        let track = self.tracks.edit(card as usize);
        (track.grasp, track.last_known) = (Grasp::Known, track.back);
        self.ledger.sightings.push((track.back, definition));
    }
}

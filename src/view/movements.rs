//! Following cards from one pile to another.

use super::follower::Follower;
use crate::{
    model::Set,
    state::{Event, NOWHERE},
};

/// The cards that are turned down where they were laid within the step, each after the number of the event that laid it.
/// That is a way to write that they are dealt face down.
pub fn laid_face_down(events: &[Event]) -> Set<(usize, u32)> {
    let (mut turned_down, mut laid) = (Set::default(), Set::default());
    for (number, event) in events.iter().enumerate().rev() {
        match *event {
            Event::Flipped { card, face_up: false, in_passing: false, .. } => _ = turned_down.insert(card),
            Event::Flipped { card, .. } => _ = turned_down.remove(&card),
            Event::Moved { ref cards, .. } if !turned_down.is_empty() => {
                laid.extend(cards.iter().filter(|card| turned_down.remove(*card)).map(|&card| (number, card)));
            }
            _ => {}
        }
    }
    laid
}

impl Follower<'_> {
    /// Follows all the cards that go one way from this event on, and gives the number of the event after them.
    pub fn follow_movement(&mut self, start: usize, way: [u32; 2]) -> usize {
        let (mut cards, mut end, mut is_covert) = (Vec::new(), start, false);
        for (number, event) in self.events.iter().enumerate().skip(start) {
            match event {
                Event::Moved { cards: more, passage } if [passage.from, passage.to] == way => {
                    cards.extend(more);
                    is_covert |= self.is_kept_from(passage.cover);
                    end = number + 1;
                }
                Event::Flipped { in_passing: true, .. } => {}
                _ => break,
            }
        }
        let takes_a_hidden_card = cards.iter().any(|&card| !self.memory.is_in_sight(self.rules, card));
        for number in start..end {
            match self.events[number] {
                Event::Flipped { card, face_up, .. } => {
                    self.memory.tracks.edit(card as usize).is_face_down = !face_up;
                    self.turning.push((number, card));
                }
                Event::Moved { ref cards, .. } => {
                    let down = cards.iter().filter(|&&card| self.laid_face_down.contains(&(number, card)));
                    down.for_each(|&card| self.memory.tracks.edit(card as usize).is_face_down = true);
                }
                _ => {}
            }
        }
        let [from, to] = way.map(|zone| (zone != NOWHERE).then_some(zone as usize));
        let is_held = |zone: usize| self.secret_mover.is_some_and(|mover| mover.sees_in(self.rules, Some(zone), false));
        if let Some(from) = from
            && (is_held(from) || (is_covert && takes_a_hidden_card))
        {
            self.blur(from);
        }
        let faces = self.carry(&cards, from, to);
        self.impression.faces.insert(start, faces);
        self.note_turned();
        end
    }

    fn face(&self, card: u32) -> Option<u32> {
        self.memory.knows(card).then(|| self.state.definition(card))
    }

    fn carry(&mut self, cards: &[u32], from: Option<usize>, to: Option<usize>) -> Vec<Option<u32>> {
        let rules = self.rules;
        for &card in cards {
            if self.memory.seat.sees_in(rules, to, self.memory.track(card).is_face_down) {
                self.see(card);
            }
        }
        let bagged: Set<u32> = cards.iter().copied().filter(|&card| self.memory.track(card).is_bagged()).collect();
        let mut faces: Vec<Option<u32>> = cards.iter().map(|&card| self.face(card)).collect();
        match (from.filter(|_| !bagged.is_empty()), to) {
            (Some(from), Some(to)) if from != to && bagged.len() == self.memory.bag_size(from) => {
                let remembered: Set<u32> =
                    bagged.iter().copied().filter(|&card| self.memory.is_remembered(card)).collect();
                self.memory.pour_bag(from, to);
                bagged.iter().for_each(|&card| self.memory.note_bagged(card, to, remembered.contains(&card)));
                let named = cards.iter().zip(&mut faces).filter(|(card, _)| remembered.contains(card));
                named.for_each(|(&card, face)| *face = Some(self.state.definition(card)));
            }
            (Some(from), _) => {
                for &card in cards {
                    if self.memory.track(card).is_bagged() {
                        self.impression.departures.push(self.memory.take_out(card, from));
                        self.note_back(card);
                    }
                }
                self.memory.forget_bag(from);
            }
            (None, _) => {}
        }
        if !bagged.is_empty() {
            faces.sort_unstable();
        }
        if let Some(to) = to {
            self.looked_through.remove(&to);
        }
        for &card in cards {
            self.memory.relocate(card, to);
            self.come_to_rest(card);
            // It may have taken the place of the card that was chosen there.
            if to.is_some_and(|zone| self.blurred.contains(&zone)) && !self.memory.is_in_sight(rules, card) {
                self.memory.bag_up(card);
            }
        }
        faces
    }
}

//! Following a move: which of its cards a seat can point to, and which it loses track of.

use super::{follower::Follower, impression::Choice, ledger::Back};
use crate::model::Map;

impl Follower<'_> {
    pub fn choose(&mut self, choice: &Choice) {
        let (rules, state, is_own) = (self.rules, self.state, choice.mover == self.memory.seat);
        for &(card, _) in choice.cards.iter().filter(|_| !is_own) {
            let track = self.memory.track(card);
            let is_picked_out = choice.is_secret || choice.mover.sees_in(rules, track.zone(), track.is_face_down);
            if let Some(zone) = track.zone()
                && is_picked_out
                && !self.memory.is_in_sight(rules, card)
            {
                self.blur(zone);
            }
        }
        for &(card, place) in &choice.cards {
            let (mut pointing, track) = (self.memory.pointing(rules, state, card, place), self.memory.track(card));
            if !is_own && track.is_bagged() {
                pointing.definition = None;
                pointing.position =
                    pointing.position.filter(|_| track.zone().is_some_and(|zone| !self.blurred.contains(&zone)));
            }
            self.impression.chosen.insert(card, pointing);
            self.chosen.insert(card, (!track.is_bagged()).then_some(track.back));
        }
        for (card, _) in &choice.cards {
            if self.impression.chosen[card].definition.is_some() {
                self.see(*card);
            }
        }
    }

    /// The move's cards are named if the step has turned them over.
    pub fn recognise(&mut self, choice: &Choice, earlier_sightings: usize) {
        let seen: Map<Back, u32> = self.memory.ledger.sightings[earlier_sightings..].iter().copied().collect();
        for &(card, _) in &choice.cards {
            let definition = self.chosen[&card].and_then(|back| seen.get(&back).copied());
            self.impression
                .chosen
                .entry(card)
                .and_modify(|pointing| pointing.definition = pointing.definition.or(definition));
            self.come_to_rest(card);
        }
    }
}

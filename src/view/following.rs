//! Following a step, as a seat at the table would.

use super::{
    follower::Follower,
    impression::{Choice, Impression},
    ledger::{Back, Face},
    memory::Memory,
    movements::laid_face_down,
    sight::Seat,
    tracks::{Grasp, Track},
};
use crate::{
    check::Rules,
    model::{Map, Set, Value},
    state::{Cover, Event, Holder, State},
};

impl Memory {
    /// Takes in the step that has just been taken, whose events the state has.
    pub fn follow(&mut self, rules: &Rules, state: &State, choice: Option<&Choice>) -> Impression {
        self.begin_step();
        let mut follower = Follower {
            secret_mover: choice
                .filter(|choice| choice.is_secret && choice.mover != self.seat)
                .map(|choice| choice.mover),
            is_mover: choice.is_some_and(|choice| choice.mover == self.seat),
            memory: self,
            rules,
            state,
            events: state.events(),
            blurred: Set::default(),
            looked_through: Set::default(),
            chosen: Map::default(),
            turning: Vec::new(),
            laid_face_down: laid_face_down(state.events()),
            impression: Impression::default(),
        };
        let earlier_sightings = follower.memory.ledger.sightings.len();
        if let Some(choice) = choice {
            follower.choose(choice);
        }
        follower.follow_events();
        if let Some(choice) = choice {
            follower.recognise(choice, earlier_sightings);
        }
        let impression = follower.impression;
        self.end_step();
        impression
    }
}

impl Follower<'_> {
    fn follow_events(&mut self) {
        let mut number = 0;
        while let Some(event) = self.events.get(number) {
            match *event {
                Event::Moved { passage, .. } => {
                    number = self.follow_movement(number, [passage.from, passage.to]);
                    continue;
                }
                Event::Flipped { card, face_up, in_passing, .. } => {
                    self.memory.tracks.edit(card as usize).is_face_down = !face_up;
                    self.turning.push((number, card));
                    if !in_passing {
                        self.come_to_rest(card);
                        self.note_turned();
                    }
                }
                Event::Created { card, model, face_up, ref covert } => {
                    self.create(card, model, covert.as_ref(), face_up)
                }
                Event::Shuffled { zone, ref cards, draws, .. } => self.shuffle(zone as usize, cards, draws),
                Event::Shown { ref cards, ref audience, by_place } if self.memory.seat.hears(audience) => {
                    self.show(cards, by_place)
                }
                Event::Set { holder, now, .. } if holder != Holder::Picks => {
                    let knows_holder =
                        if let Holder::CardCounter { card, .. } = holder { self.memory.knows(card) } else { true };
                    let is_seen = knows_holder && self.memory.seat.sees_holder(self.rules, self.state, holder);
                    self.impression.written.push((holder, !is_seen || !self.memory.knows_all_in(self.state, now)));
                }
                Event::Set { .. }
                | Event::Shown { .. }
                | Event::Said { .. }
                | Event::Told
                | Event::Tricked { .. }
                | Event::Untricked(_)
                | Event::Dropped
                | Event::Ended
                | Event::Waited { .. }
                | Event::Stepped { .. } => {}
            }
            number += 1;
        }
    }

    /// Cards that are picked out of a hand go back anywhere in it.
    fn show(&mut self, cards: &[u32], by_place: bool) {
        let rules = self.rules;
        let is_held = |&zone: &usize| !by_place && Seat(rules.zones.all[zone].owner).sees_in(rules, Some(zone), false);
        let hidden = cards.iter().copied().filter(|&card| !self.memory.is_in_sight(rules, card));
        let mut held: Vec<(u32, usize)> =
            hidden.filter_map(|card| Some((card, self.memory.track(card).zone().filter(is_held)?))).collect();
        held.iter().for_each(|&(_, zone)| self.blur(zone));
        held.retain(|(_, zone)| self.blurred.contains(zone));
        let mut cards = cards.to_vec();
        cards.sort_by_key(|&card| (!by_place).then(|| self.state.definition(card)));
        cards.iter().for_each(|&card| self.see(card));
        held.into_iter().for_each(|(card, _)| self.memory.bag_up(card));
        for card in cards {
            self.come_to_rest(card);
            self.memory.stir(card);
        }
    }

    fn create(&mut self, card: u32, model: Option<u32>, covert: Option<&(Cover, Vec<u32>)>, face_up: bool) {
        let face = match (model.filter(|&model| !self.memory.knows(model)), covert) {
            (Some(model), _) => Face::CopyOf(self.any_back(model)),
            (None, Some((cover, possible))) if self.is_kept_from(*cover) && possible.len() > 1 => {
                Face::OneOf(possible.clone())
            }
            (None, _) => Face::Seen(self.state.definition(card)),
        };
        let grasp = if face.seen().is_some() { Grasp::Known } else { Grasp::Unknown };
        let back = self.memory.ledger.add(card, face);
        self.memory
            .tracks
            .put(card as usize, Track { grasp, back, last_known: back, zone: None, is_face_down: !face_up });
    }

    /// A card's own back, or one of those of its bag.
    fn any_back(&mut self, card: u32) -> Back {
        let track = self.memory.track(card);
        let Some(zone) = track.zone().filter(|_| track.is_bagged()) else { return track.back };
        self.memory.close_bag(zone);
        let backs = &self.memory.bag(zone).backs;
        backs.start + self.memory.ledger.origins.len() % backs.len()
    }

    fn shuffle(&mut self, zone: usize, cards: &[u32], draws: Value) {
        let hidden: Vec<u32> =
            cards.iter().copied().filter(|&card| !self.memory.is_in_sight(self.rules, card)).collect();
        let loose = hidden.iter().map(|&card| (card, self.memory.track(card))).filter(|(_, track)| !track.is_bagged());
        let loose: Vec<(u32, Track)> = loose.collect();
        if hidden.len() > 1 || loose.len() < hidden.len() {
            self.learn_deck(&loose);
            let (left, mut joined) = self.memory.empty_bag(zone);
            joined.extend(loose.iter().map(|(_, track)| track.back));
            for (card, back) in hidden.into_iter().zip(self.memory.ledger.mix(left, joined)) {
                let track = self.memory.tracks.edit(card as usize);
                (track.grasp, track.back) = (Grasp::Unknown, back);
            }
        }
        self.impression.shuffles.push((draws, cards.iter().map(|&card| self.memory.track(card).back).collect()));
    }

    /// A pile that is shuffled whole as it comes from the set-up is a deck, whose list is in the rules. If any card has
    /// left it, the list would tell which.
    fn learn_deck(&mut self, cards: &[(u32, Track)]) {
        let unknown = cards.iter().filter(|(_, track)| track.grasp == Grasp::Unknown);
        let mut unknown: Vec<(Back, u32)> = unknown.map(|&(card, track)| (track.back, card)).collect();
        unknown.sort_unstable();
        let piles = &self.memory.set_up;
        let pile_of = |&(back, _): &(Back, u32)| piles.partition_point(|pile| pile.end <= back);
        for cards in unknown.chunk_by(|one, other| pile_of(one) == pile_of(other)) {
            if let Some(pile) = piles.get(pile_of(&cards[0]))
                && pile.contains(&cards[0].0)
                && pile.len() == cards.len()
            {
                let mut list: Vec<u32> = cards.iter().map(|&(_, card)| self.state.definition(card)).collect();
                list.sort_unstable();
                self.memory.ledger.sightings.extend(pile.clone().zip(list));
            }
        }
    }
}

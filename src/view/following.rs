//! Following a step, as a seat at the table would.

use super::{
    ledger::Back,
    memory::Memory,
    sight::Seat,
    tracks::{Grasp, Track},
};
use crate::{
    check::Rules,
    model::{Map, Set, Value},
    state::{Event, Holder, NOWHERE, Place, State},
};

/// The move of a step.
pub struct Choice {
    pub mover: Seat,
    pub is_secret: bool,
    /// The cards that it takes, and where each lay.
    pub cards: Vec<(u32, Option<Place>)>,
}

/// A card as a seat can point to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pointing {
    pub zone: Option<usize>,
    /// Unless the seat cannot tell.
    pub position: Option<usize>,
    pub definition: Option<u32>,
}

/// What a seat made of a step.
#[derive(Debug, Default)]
pub struct Impression {
    /// The move's cards.
    pub chosen: Map<u32, Pointing>,
    /// The definitions of the cards that moved, where the seat knew them. By the number of the event; cards that went
    /// the same way one after another are all under the first.
    pub faces: Map<usize, Vec<Option<u32>>>,
    /// The numbers of the events that turned a card up in its sight.
    pub turned_up: Set<usize>,
    /// The backs that left bags unseen.
    pub departures: Vec<Back>,
    /// Each shuffled pile from the bottom up, after the count of random numbers used before it.
    pub shuffles: Vec<(Value, Vec<Back>)>,
    /// What was set, and whether that was to anything that the seat does not know.
    pub written: Vec<(Holder, bool)>,
}

impl Impression {
    /// One of the move's cards. Those in lists within lists are not made out at all.
    pub fn pointing_to(&self, card: u32) -> Pointing {
        self.chosen.get(&card).copied().unwrap_or(Pointing { zone: None, position: None, definition: None })
    }
}

/// How many lists deep cards are looked for. Deeper lists count as unknown.
const DEEPEST_LIST: usize = 3;

struct Follower<'a> {
    memory: &'a mut Memory,
    rules: &'a Rules,
    /// As the step left it.
    state: &'a State,
    events: &'a [Event],
    /// Whose secret move it is, if it is another's.
    secret_mover: Option<Seat>,
    /// The piles that have been blurred in this step, and those to which no card has come since that was asked.
    blurred: Set<usize>,
    untouched: Set<usize>,
    /// The backs that the move's cards had, as soon as they had any.
    chosen: Map<u32, Option<Back>>,
    /// The cards that have been turned and have not come to rest, each after the number of that event.
    turning: Vec<(usize, u32)>,
    laid_face_down: Set<(usize, u32)>,
    impression: Impression,
}

impl Memory {
    /// Takes in the step that has just been taken, whose events the state has.
    pub fn follow(&mut self, rules: &Rules, state: &State, choice: Option<&Choice>) -> Impression {
        self.begin_step();
        let mut follower = Follower {
            secret_mover: choice
                .filter(|choice| choice.is_secret && choice.mover != self.seat)
                .map(|choice| choice.mover),
            memory: self,
            rules,
            state,
            events: state.events(),
            blurred: Set::default(),
            untouched: Set::default(),
            chosen: Map::default(),
            turning: Vec::new(),
            laid_face_down: laid_face_down(state.events()),
            impression: Impression::default(),
        };
        let earlier_sightings = follower.memory.ledger.sightings.len();
        choice.into_iter().for_each(|choice| follower.choose(choice));
        follower.follow_events();
        choice.into_iter().for_each(|choice| follower.recognise(choice, earlier_sightings));
        let impression = follower.impression;
        self.end_step();
        impression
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
}

/// The cards that are turned down where they were laid within the step, each after the number of the event that laid it.
/// That is a way to write that they are dealt face down.
fn laid_face_down(events: &[Event]) -> Set<(usize, u32)> {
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
    fn choose(&mut self, choice: &Choice) {
        let (rules, state, is_own) = (self.rules, self.state, choice.mover == self.memory.seat);
        for &(card, _) in choice.cards.iter().filter(|_| !is_own) {
            let track = self.memory.track(card);
            let is_picked_out = choice.is_secret || choice.mover.sees_in(rules, track.zone(), track.is_face_down);
            track
                .zone()
                .filter(|_| is_picked_out && !self.memory.is_in_sight(rules, card))
                .into_iter()
                .for_each(|zone| self.blur(zone));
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
    fn recognise(&mut self, choice: &Choice, earlier_sightings: usize) {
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

    /// A player who chooses among cards that the seat cannot see may have taken any, from anywhere.
    fn blur(&mut self, zone: usize) {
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

    fn see(&mut self, card: u32) {
        self.memory.see(self.state, card);
        self.note_back(card);
    }

    fn note_back(&mut self, card: u32) {
        let back = self.memory.track(card).back;
        self.chosen.entry(card).and_modify(|first| *first = first.or(Some(back)));
    }

    /// A card is seen where it lies, or else lost among the hidden ones of a sorted pile.
    fn come_to_rest(&mut self, card: u32) {
        if self.memory.is_in_sight(self.rules, card) {
            self.see(card);
        } else if self.memory.track(card).zone().is_some_and(|zone| self.rules.zones.family_of(zone).sorted) {
            self.memory.bag_up(card);
        }
    }

    fn face(&self, card: u32) -> Option<u32> {
        self.memory.knows(card).then(|| self.state.definition(card))
    }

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
                Event::Created { card, model, face_up } => self.create(card, model, face_up),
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

    /// Follows all the cards that go one way from this event on, and gives the number of the event after them.
    fn follow_movement(&mut self, start: usize, way: [u32; 2]) -> usize {
        let (mut cards, mut end) = (Vec::new(), start);
        for (number, event) in self.events.iter().enumerate().skip(start) {
            match event {
                Event::Moved { cards: more, passage } if [passage.from, passage.to] == way => {
                    cards.extend(more);
                    end = number + 1;
                }
                Event::Flipped { in_passing: true, .. } => {}
                _ => break,
            }
        }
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
        let faces = self.carry(&cards, from, to);
        self.impression.faces.insert(start, faces);
        self.note_turned();
        end
    }

    fn note_turned(&mut self) {
        let in_sight = self.turning.drain(..).filter(|&(_, card)| self.memory.is_in_sight(self.rules, card));
        self.impression.turned_up.extend(in_sight.map(|(number, _)| number));
    }

    fn carry(&mut self, cards: &[u32], from: Option<usize>, to: Option<usize>) -> Vec<Option<u32>> {
        let rules = self.rules;
        let is_held = |&zone: &usize| self.secret_mover.is_some_and(|mover| mover.sees_in(rules, Some(zone), false));
        from.filter(is_held).into_iter().for_each(|zone| self.blur(zone));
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
        to.inspect(|zone| _ = self.untouched.remove(zone));
        for &card in cards {
            self.memory.tracks.edit(card as usize).zone = to.map(|zone| zone as u32);
            self.come_to_rest(card);
        }
        faces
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

    fn create(&mut self, card: u32, model: Option<u32>, face_up: bool) {
        let face = match model.filter(|&model| !self.memory.knows(model)) {
            Some(model) => Err(self.any_back(model)),
            None => Ok(self.state.definition(card)),
        };
        let (back, grasp) =
            (self.memory.ledger.add(card, face), if face.is_ok() { Grasp::Known } else { Grasp::Unknown });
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

    /// Cards that are shuffled as they come from the set-up are a deck, whose list is in the rules.
    fn learn_deck(&mut self, cards: &[(u32, Track)]) {
        let fresh =
            cards.iter().filter(|(_, track)| track.grasp == Grasp::Unknown && self.memory.set_up.contains(&track.back));
        let (mut backs, mut list): (Vec<Back>, Vec<u32>) =
            fresh.map(|(card, track)| (track.back, self.state.definition(*card))).unzip();
        backs.sort_unstable();
        list.sort_unstable();
        self.memory.ledger.sightings.extend(backs.into_iter().zip(list));
    }
}

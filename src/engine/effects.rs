//! What a step did, as its viewer is told.

use super::{Effect, Table, faults::Names};
use crate::{
    model::{OrderedMap, Set, Tag, Value, printable},
    state::{Audience, Event, Holder, NOWHERE, Passage},
    view::Impression,
};

#[derive(Clone, Copy)]
pub enum Direction<'a> {
    /// With what the viewer made of the step, if there is one.
    Forward(Option<&'a Impression>),
    Back,
}

/// What goes between the same two places, or to the same variable, is told once.
#[derive(PartialEq, Eq, Hash)]
enum Topic {
    Event(usize),
    Way([u32; 2]),
    Holder(Holder),
}

struct Teller<'t> {
    names: Names<'t, 't>,
    events: &'t [Event],
    direction: Direction<'t>,
    /// The cards that the step turned, and those of them that it left the other way up.
    turned: Set<u32>,
    left_turned: Set<u32>,
    effects: OrderedMap<Topic, Effect>,
}

impl Table {
    pub(super) fn effects(&self, direction: Direction<'_>) -> Vec<Effect> {
        let (names, events) = (self.names(), self.machine.state.events());
        let mut teller = Teller {
            names,
            events,
            direction,
            turned: Set::default(),
            left_turned: Set::default(),
            effects: OrderedMap::default(),
        };
        for event in events {
            if let Event::Flipped { card, .. } = *event {
                teller.turned.insert(card);
                _ = teller.left_turned.remove(&card) || teller.left_turned.insert(card);
            }
        }
        // Tricks that a plan gave up by going back were never in the house.
        let has_dropped = events.iter().any(|event| matches!(event, Event::Dropped));
        let mut number = 0;
        while let Some(event) = events.get(number) {
            let effect = match event {
                Event::Ended => self.outcome().filter(|_| teller.is_forward()).map(|outcome| Effect::End { outcome }),
                Event::Untricked(cards) => (!has_dropped).then(|| Effect::Untrick { cards: teller.labels(cards) }),
                _ => teller.effect(number),
            };
            teller.effects.extend(effect.map(|effect| (Topic::Event(number), effect)));
            number += 1 + if let Event::Tricked { parts, .. } = event { *parts } else { 0 };
        }
        let mut effects: Vec<Effect> = teller.effects.into_values().collect();
        // Tricks go into the house last, so they leave it first.
        effects.sort_by_key(|effect| !matches!(effect, Effect::Untrick { .. }));
        effects
    }
}

impl Teller<'_> {
    fn is_forward(&self) -> bool {
        matches!(self.direction, Direction::Forward(_))
    }

    fn zone(&self, zone: usize) -> String {
        printable(self.names.rules.zones.name(zone)).into_owned()
    }

    fn labels(&self, definitions: &[u32]) -> Vec<String> {
        definitions.iter().map(|&definition| self.names.label(definition)).collect()
    }

    fn hearers(&self, audience: &Audience) -> Option<Vec<String>> {
        audience.as_ref().map(|seats| seats.iter().map(|&seat| self.zone(seat)).collect())
    }

    /// An event's effect, unless it is told along with others or not at all.
    fn effect(&mut self, number: usize) -> Option<Effect> {
        let (names, view) = (self.names, self.names.view());
        match self.events[number] {
            Event::Tricked { party, counterparty, ref cards, moves, parts } => {
                let side = |side: Option<usize>| side.map_or_else(|| "house".to_owned(), |zone| self.zone(zone));
                let is_open = party.is_none() || view.seat().is_none();
                let cards = if is_open {
                    self.labels(cards)
                } else {
                    (number + 1..=number + parts).flat_map(|part| self.moved(part)).collect()
                };
                Some(Effect::Trick { party: side(party), counterparty: side(counterparty), cards, moved: moves })
            }
            Event::Moved { passage, .. } => {
                self.add_movement(number, passage);
                None
            }
            Event::Flipped { card, face_up: true, .. } if self.is_turned_up(number, card) => {
                Some(Effect::Reveal { card: names.label(names.state.definition(card)) })
            }
            Event::Shuffled { zone, .. } => {
                Some(Effect::Shuffle { pile: self.zone(zone as usize), undone: !self.is_forward() })
            }
            Event::Set { holder, was, now, .. } => {
                let effect = self.assignment(holder, was, now);
                self.effects.extend(effect.map(|effect| (Topic::Holder(holder), effect)));
                None
            }
            Event::Said { ref values, ref audience } if view.hears(audience) => {
                let text = values.iter().map(|&value| self.said(value)).collect();
                Some(match self.hearers(audience) {
                    Some(to) => Effect::Whisper { text, to },
                    None => Effect::Say { text },
                })
            }
            Event::Shown { ref cards, ref audience, by_place } if view.hears(audience) && !cards.is_empty() => {
                let mut definitions: Vec<u32> = cards.iter().map(|&card| names.state.definition(card)).collect();
                if !by_place {
                    definitions.sort_unstable();
                }
                Some(Effect::Show { cards: self.labels(&definitions), to: self.hearers(audience) })
            }
            Event::Flipped { .. }
            | Event::Said { .. }
            | Event::Shown { .. }
            | Event::Told
            | Event::Created { .. }
            | Event::Untricked(_)
            | Event::Dropped
            | Event::Ended
            | Event::Waited { .. }
            | Event::Stepped { .. } => None,
        }
    }

    fn is_turned_up(&self, number: usize, card: u32) -> bool {
        let is_seen = match self.direction {
            Direction::Forward(Some(impression)) => impression.turned_up.contains(&number),
            Direction::Forward(None) => self.names.state.zone_of(card).is_some(),
            Direction::Back => false,
        };
        is_seen && self.left_turned.contains(&card)
    }

    /// The labels of the cards that an event moved. Going back, a viewer is told only those that are in plain sight.
    fn moved(&self, number: usize) -> Vec<String> {
        let (state, view) = (self.names.state, self.names.view());
        let Event::Moved { cards, passage } = &self.events[number] else { return Vec::new() };
        let faces: Vec<Option<u32>> = match self.direction {
            Direction::Forward(Some(impression)) => impression.faces.get(&number).cloned().unwrap_or_default(),
            Direction::Forward(None) | Direction::Back => {
                let sees_into = |zone: u32| view.sees_into((zone != NOWHERE).then_some(zone as usize));
                let is_up =
                    |card: u32| view.seat().is_none() || !(state.is_face_down(card) || self.turned.contains(&card));
                let is_seen = |card: u32| (sees_into(passage.from) || sees_into(passage.to)) && is_up(card);
                cards.iter().map(|&card| is_seen(card).then(|| state.definition(card))).collect()
            }
        };
        faces
            .into_iter()
            .map(|face| face.map_or_else(|| "?".to_owned(), |definition| self.names.label(definition)))
            .collect()
    }

    fn add_movement(&mut self, number: usize, passage: Passage) {
        let way = if self.is_forward() { [passage.from, passage.to] } else { [passage.to, passage.from] };
        let ([from, to], labels) =
            (way.map(|side| (side != NOWHERE).then(|| self.zone(side as usize))), self.moved(number));
        if let Effect::Move { cards, .. } =
            self.effects.entry(Topic::Way(way)).or_insert(Effect::Move { cards: Vec::new(), from, to })
        {
            cards.extend(labels);
        }
    }

    fn assignment(&self, holder: Holder, was: Value, now: Value) -> Option<Effect> {
        let (names, view) = (self.names, self.names.view());
        view.held(holder)?;
        let value = names.show(if self.is_forward() { now } else { was });
        let name = |variable: usize| printable(names.rules.variable_name(variable)).into_owned();
        // Whether one hidden card took the place of another is hidden too.
        let has_changed = was != now || !view.knows_all_in(now);
        match holder {
            Holder::Variable(variable) => Some(Effect::Set { variable: name(variable), value }),
            Holder::PileCounter(counter) if has_changed => {
                let (variable, pile) = names.rules.pile_counter(counter);
                Some(Effect::Counter { variable: name(variable), holder: self.zone(pile), value })
            }
            Holder::CardCounter { card, slot } if has_changed && names.state.zone_of(card).is_some() => {
                let holder = names.show(Value::card(card as usize));
                Some(Effect::Counter { variable: name(names.state.card_counter(slot)), holder, value })
            }
            Holder::Score(seat) => Some(Effect::Score { player: self.zone(seat), total: value }),
            Holder::PileCounter(_) | Holder::CardCounter { .. } | Holder::Picks => None,
        }
    }

    fn said(&self, value: Value) -> String {
        match value.tag() {
            Tag::Missing => String::new(),
            Tag::Text => printable(&self.names.state.pool.spell(value)).into_owned(),
            _ => self.names.openly().show(value),
        }
    }
}

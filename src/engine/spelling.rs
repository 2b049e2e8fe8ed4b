//! How moves are spelled. A card is its id, with its pile or its place there if another move would read the same.
//! One that cannot be named is its place alone.

use std::{cell::RefCell, fmt};

use super::{
    faults::Names,
    listing::Guise,
    typing::{Part, join_words},
};
use crate::{
    check::Answer,
    ir::Argument,
    model::{Map, Tag, Value},
    run::{self, Moves, Program},
    state::{State, Twins},
};

/// A legal move. Its `Display` is what [`Table::play`](super::Table::play) takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The option's name, then its arguments. A subset is a word for each of its items.
    pub words: Vec<String>,
    /// The type of the value that must follow the words, if this is a question with no finite domain.
    pub answer: Option<Answer>,
    /// The question, if this answers one that has a prompt.
    pub prompt: Option<String>,
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blank = self.answer.map_or("", |answer| if answer == Answer::Text { " <text>" } else { " <number>" });
        write!(formatter, "{}{blank}", join_words(&self.words))
    }
}

/// A card's id at one argument of the moves that have the same ids throughout, and perhaps its pile too.
type Site = (usize, usize, u32, Option<usize>);

/// Spells the moves of one decision.
pub struct Speller<'t, 'm> {
    names: Names<'t, 'm>,
    program: &'m Program,
    /// A number for each way in which moves read by their ids alone, and how many do.
    readings: Map<(&'m str, Vec<Value>), (usize, usize)>,
    /// The first card met at each site, and whether any other there differs from it.
    sites: Map<Site, (u32, bool)>,
    twins: Twins,
    /// For the cards that are out of sight.
    guises: Map<u32, Guise>,
    /// For each pile that has been asked about, the place of each card's lowest twin.
    places: RefCell<Map<usize, Map<u32, usize>>>,
}

/// A list's items, or any other value alone.
fn items<'v>(state: &'v State, value: &'v Value) -> &'v [Value] {
    if value.tag() == Tag::List { state.pool.items(*value) } else { std::slice::from_ref(value) }
}

impl<'t, 'm> Speller<'t, 'm> {
    pub fn new(names: Names<'t, 'm>, program: &'m Program, legal: &Moves) -> Self {
        Self::with_guises(names, program, legal, Map::default())
    }

    pub(super) fn with_guises(
        names: Names<'t, 'm>,
        program: &'m Program,
        legal: &Moves,
        guises: Map<u32, Guise>,
    ) -> Self {
        let (twins, places) = (Twins::of(names.state), RefCell::default());
        let mut speller =
            Self { names, program, readings: Map::default(), sites: Map::default(), twins, guises, places };
        legal.iter().filter(|_| names.state.layout().has_copies).for_each(|played| speller.meet(played));
        speller
    }

    fn reading(&self, played: run::Move<'_>) -> (&'m str, Vec<Value>) {
        let (option, state, mut ids) = (&self.program.options[played.option()], self.names.state, Vec::new());
        for argument in option.parts_among(played.arguments()) {
            let start = ids.len();
            let id = |&item: &Value| if self.disguised(item, argument).is_some() { item } else { state.by_id(item) };
            ids.extend(items(state, &argument.value).iter().map(id));
            if argument.is_subset {
                ids[start..].sort_unstable();
            }
            ids.push(Value::MISSING);
        }
        (&option.name, ids)
    }

    fn meet(&mut self, played: run::Move<'_>) {
        let (state, next) = (self.names.state, self.readings.len());
        let (reading, count) = self.readings.entry(self.reading(played)).or_insert((next, 0));
        *count += 1;
        for (position, argument) in self.program.spelled(played).enumerate() {
            for card in
                state.cards_among(argument).filter(|card| !matches!(self.guises.get(card), Some(Guise::Place { .. })))
            {
                let (definition, zone) = (state.definition(card), state.zone_of(card));
                let (first, differs) =
                    self.sites.entry((*reading, position, definition, None)).or_insert((card, false));
                *differs |= state.zone_of(*first) != zone;
                if zone.is_some() {
                    let (first, differs) =
                        self.sites.entry((*reading, position, definition, zone)).or_insert((card, false));
                    *differs |= !self.twins.are(state, *first, card);
                }
            }
        }
    }

    fn guise(&self, item: Value, argument: Argument) -> Option<Guise> {
        self.names.state.as_card(item).filter(|_| !argument.is_named).and_then(|card| self.guises.get(&card).copied())
    }

    /// The word for a card that cannot be named.
    fn disguised(&self, item: Value, argument: Argument) -> Option<String> {
        match self.guise(item, argument)? {
            Guise::Named { .. } => None,
            Guise::Place { zone: Some(zone), number } => {
                Some(format!("{}[{number}]", self.names.rules.zones.name(zone)))
            }
            Guise::Place { zone: None, .. } | Guise::Unknown => Some("?".to_owned()),
        }
    }

    /// An argument's items. The order of a subset could tell how hidden cards lie.
    fn items_of(&self, argument: Argument) -> Vec<Value> {
        let mut items = items(self.names.state, &argument.value).to_vec();
        if argument.is_subset && !self.guises.is_empty() {
            items.sort_by_key(|&item| self.guise(item, argument));
        }
        items
    }

    /// What may follow a card's id: its pile, and the place there of the lowest copy that is just like it.
    fn whereabouts(&self, card: u32) -> Option<[String; 2]> {
        let (state, zone) = (self.names.state, self.names.state.zone_of(card)?);
        let lowest_places = || {
            let mut lowest = Map::default();
            let place = |(position, card)| (card, *lowest.entry(self.twins.kind(state, card)).or_insert(position));
            state.cards(zone).enumerate().map(place).collect()
        };
        let position = *self.places.borrow_mut().entry(zone).or_insert_with(lowest_places).get(&card)?;
        Some([format!("@{}", self.names.rules.zones.name(zone)), format!("@{}", position + 1)])
    }

    fn word(&self, value: Value, reading: Option<usize>, position: usize) -> String {
        let (state, word) = (self.names.state, self.names.word(value));
        let Some((reading, card)) = reading.zip(state.as_card(value)) else { return word };
        let differs =
            |zone| self.sites.get(&(reading, position, state.definition(card), zone)).is_some_and(|site| site.1);
        let needed = [None, state.zone_of(card)].map(differs);
        let parts = self.whereabouts(card).into_iter().flatten().zip(needed);
        parts.filter(|(_, is_needed)| *is_needed).fold(word, |word, (part, _)| word + &part)
    }

    pub fn spell(&self, played: run::Move<'_>) -> Move {
        let option = &self.program.options[played.option()];
        let shared = (!self.readings.is_empty()).then(|| self.readings.get(&self.reading(played))).flatten();
        let reading = shared.filter(|(_, count)| *count > 1).map(|&(reading, _)| reading);
        let mut words = vec![option.name.clone()];
        for (position, argument) in option.parts_among(played.arguments()).enumerate() {
            let word =
                |item: Value| self.disguised(item, argument).unwrap_or_else(|| self.word(item, reading, position));
            match argument.value.tag() {
                Tag::List if argument.is_subset => words.extend(self.items_of(argument).into_iter().map(word)),
                Tag::List => words
                    .push(format!("[{}]", self.items_of(argument).into_iter().map(word).collect::<Vec<_>>().join(","))),
                _ => words.push(word(argument.value)),
            }
        }
        let answer = option.free.filter(|_| played.0.last() == Some(&Value::MISSING));
        words.truncate(words.len() - usize::from(answer.is_some()));
        Move { words, answer, prompt: option.prompt.clone() }
    }

    /// The ways in which each word of a move may be typed. With `names_any`, any card may be named.
    pub fn ways_to_type(&self, played: run::Move<'_>, names_any: bool) -> Vec<Part> {
        let (option, state) = (&self.program.options[played.option()], self.names.state);
        let by_name = |value: Value| match (value, state.as_card(value)) {
            (Value::TRUE, _) => ["true", "yes", "y"].map(str::to_owned).into(),
            (Value::FALSE, _) => ["false", "no", "n"].map(str::to_owned).into(),
            (_, Some(card)) => {
                let [pile, place] =
                    state.layout().has_copies.then(|| self.whereabouts(card)).flatten().unwrap_or_default();
                let names = [self.names.word(value), self.names.label(state.definition(card))];
                let mut endings = vec![String::new(), pile.clone() + &place, pile, place];
                endings.dedup();
                names.iter().flat_map(|name| endings.iter().map(move |ending| format!("{name}{ending}"))).collect()
            }
            (_, None) => vec![self.names.word(value)],
        };
        let mut parts = vec![Part::Word(vec![option.name.clone()])];
        for argument in option.parts_among(played.arguments()) {
            let ways = |&item: &Value| -> Vec<String> {
                let place = self.disguised(item, argument);
                let names = if place.is_none() || names_any { by_name(item) } else { Vec::new() };
                names.into_iter().chain(place).collect()
            };
            let each = items(state, &argument.value).iter().map(ways);
            if argument.is_subset {
                parts.push(Part::AnyOrder(each.collect()))
            } else {
                parts.extend(each.map(Part::Word))
            }
        }
        parts
    }
}

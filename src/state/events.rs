//! Changes as they are told to someone who is watching. Search and simulation tell nobody.

use super::{Change, Holder, Keeping, NOWHERE, Place, State};
use crate::model::{Map, Value};

/// The zones and positions that some cards went between. Either zone may be [`NOWHERE`].
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub from: u32,
    pub at: u32,
    pub to: u32,
    pub place: u32,
    pub reversed: bool,
    pub cover: Cover,
}

/// What hides the choice of the cards that a plan moves or makes, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    #[default]
    None,
    /// The step's secret move chose them.
    Movers,
    Hidden,
}

impl Cover {
    pub const ALL: [Self; 3] = [Self::None, Self::Movers, Self::Hidden];
}

#[derive(Clone, Debug)]
pub enum Event {
    /// The cards are in the order in which they now lie.
    Moved {
        cards: Vec<u32>,
        passage: Passage,
    },
    Flipped {
        card: u32,
        place: Option<Place>,
        face_up: bool,
        /// Whether it was turned on its way elsewhere, so that nobody saw it here.
        in_passing: bool,
    },
    /// A card was made, and is about to be laid. It has a model if it is a copy of whatever that is.
    Created {
        card: u32,
        model: Option<u32>,
        face_up: bool,
        /// If it was chosen under cover, that and the definitions that it might have had.
        covert: Option<(Cover, Vec<u32>)>,
    },
    /// For each old position, where its card lies now.
    Shuffled {
        zone: u32,
        was: Vec<u32>,
        /// From the bottom up, as they lie now.
        cards: Vec<u32>,
        draws: Value,
    },
    /// With where the card lay, if it is a card's counter.
    Set {
        holder: Holder,
        place: Option<Place>,
        was: Value,
        now: Value,
    },
    Ended,
    /// With how many tricks the plan had made.
    Waited {
        tricks: usize,
    },
    Stepped {
        index: u32,
        next: u32,
        stretch: Vec<u32>,
    },
    /// A trick, by its cards' definitions. The house is no zone.
    Tricked {
        party: Option<usize>,
        counterparty: Option<usize>,
        cards: Vec<u32>,
        moves: bool,
        /// How many of the events that follow are its parts.
        parts: usize,
    },
    Untricked(Vec<u32>),
    /// A plan gave up its tricks by going back.
    Dropped,
    Said {
        values: Vec<Value>,
        audience: Audience,
    },
    Shown {
        cards: Vec<u32>,
        audience: Audience,
        /// Whether they were given by their places, rather than picked out for what they are.
        by_place: bool,
    },
    Told,
}

/// Some seats; or with none, everyone.
pub type Audience = Option<Vec<usize>>;

impl State {
    /// Starts or stops keeping events.
    pub fn watch(&mut self, watching: bool) {
        self.events = watching.then(|| self.events.take().unwrap_or_default());
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        self.events.is_some()
    }

    pub fn events(&self) -> &[Event] {
        self.events.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn clear_events(&mut self) {
        if let Some(events) = &mut self.events {
            events.clear();
            self.cover = Cover::None;
        }
    }

    /// Does something that nobody is told of.
    pub fn unwatched<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let events = self.events.take();
        let result = act(self);
        self.events = events;
        result
    }

    #[inline]
    pub fn tell(&mut self, event: impl FnOnce(&Self) -> Event) {
        if self.events.is_some() {
            let event = event(self);
            self.events.get_or_insert_default().push(event);
        }
    }

    /// Tells a change while the table is as it left it: just after it is made, or just before it is undone.
    #[cold]
    pub(super) fn narrate(&self, change: Change) -> Event {
        match change {
            Change::Set { word, was } => {
                let holder = self.layout.holder(word as usize);
                let place = if let Holder::CardCounter { card, .. } = holder { self.place(card) } else { None };
                Event::Set { holder, place, was, now: self.held(holder) }
            }
            Change::Card { card, from, spot } => self.moved(card, 1, from, spot.card(), false),
            Change::Block { lowest, count, from, spot, reversed } => {
                self.moved(lowest, count, from, spot.card(), reversed)
            }
            Change::Copies { zone, count } => {
                let lowest = self.downward(self.top(zone as usize)).nth(count as usize - 1).unwrap_or_default();
                self.moved(lowest, count, NOWHERE, None, false)
            }
            Change::Flip { card } => {
                Event::Flipped { card, place: self.place(card), face_up: !self.is_face_down(card), in_passing: false }
            }
            Change::Shuffle { zone, draws } => {
                let cards: Vec<u32> = self.cards(zone as usize).collect();
                let now: Map<u32, u32> = cards.iter().copied().zip(0..).collect();
                Event::Shuffled {
                    zone,
                    was: self.last_kept(now.len()).iter().map(|card| now[card]).collect(),
                    cards,
                    draws,
                }
            }
            Change::Trick => Event::Untricked(self.house().last_trick().to_vec()),
            Change::Dropped { .. } => Event::Dropped,
            Change::End => Event::Ended,
            Change::Told => Event::Told,
            Change::Wait => Event::Waited { tricks: self.house().tricks_made() },
            Change::Step { index, next, kept } => {
                Event::Stepped { index, next, stretch: self.last_kept(kept as usize).to_vec() }
            }
        }
    }

    /// `under` is the card that they lay on in the zone that they left.
    fn moved(&self, lowest: u32, count: u32, from: u32, under: Option<u32>, reversed: bool) -> Event {
        let (to, place) = self.place(lowest).map_or((NOWHERE, 0), |place| (place.zone as u32, place.position as u32));
        let at = match under.and_then(|under| self.place(under)).map(|under| under.position as u32 + 1) {
            _ if from != NOWHERE && self.keeping(from as usize) == Keeping::Masked => {
                (self.mask(from as usize) & ((1 << lowest) - 1)).count_ones()
            }
            Some(at) if from == to && place < at => at - count,
            at => at.unwrap_or(0),
        };
        let cards = self.upward(Some(lowest)).take(count as usize).collect();
        Event::Moved { cards, passage: Passage { from, at, to, place, reversed, cover: self.cover } }
    }
}

//! A table's position, and the one trail that serves looking ahead, undo and search.
//!
//! The position is flat: one vector of words, laid out by [`Layout`]. Plans read it directly, and change it only
//! through the actions here, each of which is recorded.

mod actions;
mod board;
mod change;
mod counters;
mod events;
mod house;
mod layout;
mod links;
mod random;
mod select;
mod trail;
mod twins;

use std::sync::Arc;

pub use board::Place;
pub use change::Change;
pub use events::{Audience, Cover, Event, Passage};
pub use house::{CLOSE, House, OPEN};
pub use layout::{CardWord, Holder, Keeping, Layout, Word, ZoneWord};
pub use links::Spot;
pub use random::{Deal, Stream, mix};
pub use select::Counted;
pub use trail::Mark;
pub use twins::Twins;

use crate::{
    check::{Ending, Rules},
    model::{Pool, Value},
};

/// The zone of a card that is in no hand or pile.
pub const NOWHERE: u32 = u32::MAX;

/// Where a plan has stopped, in the program that was running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub function: u32,
    pub entry: u32,
}

/// All that play changes.
#[derive(Default)]
pub struct Position {
    words: Vec<Value>,
    house: House,
    /// The decision that the current card's plan has come to, if it has started.
    waiting: Option<Point>,
    /// The locals, loops and calls of that plan.
    stack: Vec<Value>,
    ending: Option<Ending>,
    winners: Vec<u32>,
}

impl Clone for Position {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.house.take_position(&other.house);
        self.stack.clone_from(&other.stack);
        self.winners.clone_from(&other.winners);
        (self.waiting, self.ending) = (other.waiting, other.ending);
    }
}

impl Position {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 8 * (self.words.len() + self.stack.len()) + 4 * self.house.token_count()
    }
}

#[derive(Clone)]
pub struct State {
    position: Position,
    layout: Layout,
    /// Each definition's first card.
    first: Arc<[u32]>,
    /// The variable of each counter that a card has.
    card_counters: Arc<[usize]>,
    pointers: Arc<twins::Pointers>,
    /// Cards from this number up were made by the trail, and go when that is undone.
    permanent: usize,
    /// The last card that was found by its position, so that going along a long pile is not quadratic.
    finger: Option<(Place, u32)>,
    trail: Vec<Change>,
    /// What the trail's entries have no room for: old orders of piles, and tricks that left the house.
    kept: Vec<u32>,
    /// Whether changes go on the trail. Play that is never undone does without.
    recording: bool,
    /// What has happened, when someone is watching.
    events: Option<Vec<Event>>,
    /// Whether no two copies are twins, so that each gives its own moves.
    pub tells_copies_apart: bool,
    /// What events are told under.
    pub cover: Cover,
    pub pool: Pool,
    pub seed: u64,
    pub deal: Option<Arc<Deal>>,
}

impl State {
    /// Where in a state the flag lies that says whether changes are recorded, for compiled code to read.
    #[cfg(feature = "native")]
    pub const RECORDING_OFFSET: usize = std::mem::offset_of!(Self, recording);

    /// A table with this house, on which no card lies anywhere yet.
    pub fn new(rules: &Rules, layout: Layout, house: House) -> Self {
        Self {
            position: Position { words: layout.empty_words(rules), house, ..Position::default() },
            layout,
            first: rules.cards.first.clone(),
            card_counters: rules.card_counters().collect(),
            pointers: Arc::new(twins::Pointers::new(rules)),
            permanent: rules.cards.card_count(),
            finger: None,
            trail: Vec::new(),
            kept: Vec::new(),
            recording: true,
            events: None,
            tells_copies_apart: false,
            cover: Cover::None,
            pool: rules.pool.clone(),
            seed: 0,
            deal: None,
        }
    }

    /// A copy at this position, with no past and nobody watching.
    pub fn without_past(&self) -> Self {
        Self {
            position: self.position.clone(),
            first: self.first.clone(),
            card_counters: self.card_counters.clone(),
            pointers: self.pointers.clone(),
            permanent: self.card_count(),
            trail: Vec::new(),
            kept: Vec::new(),
            events: None,
            pool: self.pool.clone(),
            deal: self.deal.clone(),
            ..*self
        }
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Goes to a position, and forgets how this one was reached.
    #[inline]
    pub fn restore(&mut self, position: &Position) {
        self.position.clone_from(position);
        self.finger = None;
        self.forget();
    }

    /// Goes to the position of a state that this one was copied from. Its values may have been collected here since.
    #[inline]
    pub fn start_from(&mut self, start: &Self) {
        self.restore(&start.position);
        if start.pool.bytes() > 0 {
            self.pool.clone_from(&start.pool);
        }
    }

    #[inline]
    pub fn words(&self) -> &[Value] {
        &self.position.words
    }

    /// The words, for compiled code. It writes only those that the layout calls writable.
    #[inline]
    pub fn words_for_code(&mut self) -> &mut [Value] {
        &mut self.position.words
    }

    #[inline]
    pub fn word(&self, word: Word) -> Value {
        self.position.words[word as usize]
    }

    /// A number that grows with each shuffle and each pick.
    #[inline]
    pub fn chance_used(&self) -> u64 {
        self.word(Word::Draws).bits().wrapping_add(self.word(Word::Picks).bits().rotate_left(32))
    }

    #[inline]
    pub fn house(&self) -> &House {
        &self.position.house
    }

    #[inline]
    pub fn waiting(&self) -> Option<Point> {
        self.position.waiting
    }

    #[inline]
    pub fn wait_at(&mut self, point: Option<Point>) {
        self.position.waiting = point;
    }

    #[inline]
    pub fn stack(&self) -> &[Value] {
        &self.position.stack
    }

    #[inline]
    pub fn stack_mut(&mut self) -> &mut Vec<Value> {
        &mut self.position.stack
    }

    /// Takes the values from `start` on off the stack, as a list.
    pub fn gather(&mut self, start: usize) -> Value {
        let list = self.pool.list(&self.position.stack[start..]);
        self.position.stack.truncate(start);
        list
    }

    /// Puts the items of a list on the stack.
    pub fn spread(&mut self, list: Value) {
        self.position.stack.extend_from_slice(self.pool.items(list));
    }

    /// Counts a call that starts, or with -1 one that ends, and says how many are under way.
    #[inline]
    pub fn count_call(&mut self, change: i64) -> usize {
        let calls = &mut self.position.words[Word::Calls as usize];
        calls.0 += change;
        calls.0 as usize
    }

    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.position.ending
    }

    #[inline]
    pub fn winners(&self) -> &[u32] {
        &self.position.winners
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.position.ending.is_some() || self.position.house.current().is_none()
    }

    pub fn is_opening(&self) -> bool {
        self.position.house.index() == 0 && self.trail.is_empty()
    }

    #[inline]
    pub fn variable(&self, variable: usize) -> Value {
        self.position.words[self.layout.variable(variable)]
    }

    #[inline]
    pub fn score(&self, seat: usize) -> Value {
        self.position.words[self.layout.zone(seat, ZoneWord::Score)]
    }

    /// The card that a definition in the house stands for.
    #[inline]
    pub fn house_card(&self, definition: Option<u32>) -> Value {
        definition.map_or(Value::MISSING, |definition| Value::card(self.first[definition as usize] as usize))
    }

    /// The card that a value is, or those among its items.
    #[inline]
    pub fn cards_among(&self, value: Value) -> impl Iterator<Item = u32> {
        self.pool.items(value).iter().copied().chain([value]).filter_map(|item| self.as_card(item))
    }

    /// A value or, if it is a card, the first of its definition.
    #[inline]
    pub fn by_id(&self, value: Value) -> Value {
        self.as_card(value).map_or(value, |card| self.house_card(Some(self.definition(card))))
    }

    /// The memory that grows with play.
    pub fn bytes(&self) -> usize {
        self.position.bytes() + size_of_val(&self.trail[..]) + size_of_val(&self.kept[..]) + self.pool.bytes()
    }

    /// Forgets the computed values that neither the position, its past nor `others` hold.
    pub fn collect(&mut self, others: impl Iterator<Item = Value>) {
        let words = &self.position.words;
        let past =
            self.trail.iter().filter_map(|change| if let Change::Set { was, .. } = change { Some(*was) } else { None });
        let present = self.holder_words().map(|word| words[word]).chain(self.position.stack.iter().copied());
        self.pool.collect(present.chain(past).chain(others));
    }
}

//! A table's state, and the one trail that serves backtracking, undo and search.
//!
//! Nothing here knows of plans. They are compiled to closures that act on a [`Machine`].

mod actions;
mod board;
mod fault;
mod house;
mod log;
mod offers;
mod random;
mod select;
mod trail;

use std::sync::Arc;

pub use board::{Board, Keeping, NOWHERE, bits};
pub use fault::Fault;
pub use house::{CLOSE, House, OPEN};
pub use log::{Event, Log, Note, Rejection};
pub use offers::Offers;
pub use random::{Deal, Stream, mix};
pub use trail::{Block, Change};

use crate::{
    check::{Ending, Slots},
    model::{Pool, Span, Value, limits},
};

#[derive(Clone)]
pub struct Machine {
    pub slots: Vec<Value>,
    pub board: Board,
    pub house: House,
    pub pool: Pool,
    pub ending: Option<Ending>,
    pub winners: Vec<u32>,
    pub seed: u64,
    pub deal: Option<Arc<Deal>>,

    pub trail: Vec<Change>,
    /// Whether changes go unrecorded, for play that is sure never to be undone.
    pub forgetful: bool,
    /// What the trail's entries have no room for: old orders of piles, and tricks that left the house.
    pub kept: Vec<u32>,

    /// The picks to make at this step's decisions, each an option and its arguments, and the next to read.
    pub script: Vec<Value>,
    pub cursor: usize,
    pub offers: Offers,
    /// If set, a decision whose offers are its moves picks one at random instead of waiting.
    pub chance: Option<Stream>,
    /// Whether this step has come to a decision.
    pub asked: bool,
    /// The definition that `again` goes back to, unless it is this card's, and where that is written.
    pub again: Option<(Option<u32>, Span)>,
    /// Where the plan last failed.
    pub failed_at: Span,
    /// The random draws used before this step.
    pub draws_before: Value,
    /// The items of the lists that are being gone through.
    pub stack: Vec<Value>,
    pub calls: usize,
    /// The operations that a step may take, and those that this one has left.
    pub allowance: i64,
    pub fuel: i64,
    pub fault: Option<Box<Fault>>,
    pub log: Option<Box<Log>>,
}

impl Machine {
    pub fn new(slots: Slots, board: Board, house: House, pool: Pool) -> Self {
        let mut values = vec![Value::MISSING; slots.count];
        values[Slots::DRAWS..slots.variables].fill(Value(0));
        Self {
            slots: values,
            board,
            house,
            pool,
            ending: None,
            winners: Vec::new(),
            seed: 0,
            deal: None,
            trail: Vec::new(),
            forgetful: false,
            kept: Vec::new(),
            script: Vec::new(),
            cursor: 0,
            offers: Offers::default(),
            chance: None,
            asked: false,
            again: None,
            failed_at: Span::default(),
            draws_before: Value(0),
            stack: Vec::new(),
            calls: 0,
            allowance: limits::STEPS as i64,
            fuel: limits::STEPS as i64,
            fault: None,
            log: None,
        }
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.ending.is_some() || self.house.current().is_none()
    }

    pub fn is_opening(&self) -> bool {
        self.house.index() == 0 && self.trail.is_empty()
    }

    #[inline]
    pub fn has_shuffled(&self) -> bool {
        self.slots[Slots::DRAWS] != self.draws_before
    }

    /// Takes another machine's position, and forgets how either was reached.
    pub fn take_position(&mut self, other: &Self) {
        self.slots.iter_mut().zip(&other.slots).for_each(|(slot, &value)| *slot = value);
        self.board.take_position(&other.board);
        self.house.take_position(&other.house);
        self.forget();
        (self.ending, self.seed, self.allowance) = (other.ending, other.seed, other.allowance);
        self.winners.clone_from(&other.winners);
        self.deal.clone_from(&other.deal);
    }

    /// Forgets the trail, and any ending.
    pub fn forget(&mut self) {
        self.ending = None;
        self.winners.clear();
        self.trail.clear();
        self.kept.clear();
    }

    /// The card that a definition in the house stands for.
    #[inline]
    pub fn house_card(&self, definition: Option<u32>) -> Value {
        definition.map_or(Value::MISSING, |definition| Value::card(self.board.first[definition as usize] as usize))
    }
}

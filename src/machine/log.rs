//! What a machine writes down when someone is watching. Search and simulation have no log.

use super::{Block, Machine};
use crate::model::{Set, Span, Value};

#[derive(Clone, Debug)]
pub enum Event {
    /// The cards are in the order in which they now lie.
    Moved {
        cards: Vec<u32>,
        block: Block,
        reversed: bool,
    },
    Flipped {
        card: u32,
        zone: u32,
        at: u32,
        face_up: bool,
    },
    /// For each old position, where its card lies now.
    Shuffled {
        zone: u32,
        was: Vec<u32>,
        draws: Value,
    },
    Set {
        slot: usize,
        was: Value,
    },
    Ended,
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
    },
    Untricked(Vec<u32>),
    Said(Vec<Value>),
}

/// How one condition came out.
#[derive(Clone, Debug)]
pub struct Note {
    pub span: Span,
    pub holds: bool,
    pub operands: Vec<(Span, Value)>,
    /// The part of the condition that settled it.
    pub blame: Span,
    /// The cards that it read, each with where it lay and whether it was face down.
    pub glimpsed: Vec<(u32, bool)>,
}

/// Why an option, with these arguments so far, was not offered.
#[derive(Clone, Debug)]
pub struct Rejection {
    pub option: usize,
    pub arguments: Vec<Value>,
    pub note: Option<Note>,
    /// The condition; or, with no note, the list that the next argument comes from.
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub events: Vec<Event>,
    pub notes: Vec<Note>,
    pub rejections: Vec<Rejection>,
    /// Each way that each condition has come out.
    pub outcomes: Set<(Span, bool)>,
    /// The cards whose plans `perform` has run.
    pub performed: Set<u32>,
    /// The parts of the note that is being taken.
    pub operands: Vec<(Span, Value)>,
    pub blame: Span,
    pub glimpsed: Vec<(u32, bool)>,
}

impl Log {
    /// Forgets what an earlier attempt at the step did.
    #[cold]
    pub fn start_again(&mut self) {
        self.events.clear();
        self.notes.clear();
    }
}

impl Machine {
    #[inline]
    pub fn tell(&mut self, event: impl FnOnce(&Self) -> Event) {
        if self.log.is_some() {
            let event = event(self);
            self.with_log(|log| log.events.push(event));
        }
    }

    #[inline]
    pub fn with_log(&mut self, write: impl FnOnce(&mut Log)) {
        if let Some(log) = &mut self.log {
            write(log);
        }
    }

    /// Does something that leaves no trace in the log.
    pub fn unlogged<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let log = self.log.take();
        let result = act(self);
        self.log = log;
        result
    }
}

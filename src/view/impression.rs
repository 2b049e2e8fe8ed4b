//! What a memory is told of a step's move, and what it gives back.

use super::{ledger::Back, sight::Seat};
use crate::{
    model::{Map, Set, Value},
    state::{Holder, Place},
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

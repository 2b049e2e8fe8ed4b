//! A seat's record of the cards, which names none that it has not seen.
//!
//! A *back* is a card for as long as the seat can follow it, face unseen. Where it loses track of some, their backs go
//! into a *mix* and as many new ones come out. Backs are numbered only by what the seat saw happen, so two games that
//! look the same to it have equal ledgers.

use std::ops::Range;

pub type Back = usize;

#[derive(Clone, Debug)]
pub struct Mix {
    /// What goes in: those that are left of an earlier mix, and others, in order.
    pub(super) left: Range<Back>,
    pub(super) joined: Vec<Back>,
    pub(super) first_output: Back,
}

impl Mix {
    pub fn inputs(&self) -> impl Iterator<Item = Back> {
        self.left.clone().chain(self.joined.iter().copied())
    }

    pub fn outputs(&self) -> Range<Back> {
        self.first_output..self.first_output + self.left.len() + self.joined.len()
    }
}

/// A back that comes from no mix: a card of the table as it was first seen, or one that was made.
#[derive(Clone, Debug)]
pub struct Origin {
    pub back: Back,
    pub card: u32,
    pub face: Face,
}

/// What a seat has of a card's definition.
#[derive(Clone, Debug)]
pub enum Face {
    Seen(u32),
    CopyOf(Back),
    OneOf(Vec<u32>),
}

impl Face {
    pub fn seen(&self) -> Option<u32> {
        match *self {
            Self::Seen(definition) => Some(definition),
            Self::CopyOf(_) | Self::OneOf(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    pub origins: Vec<Origin>,
    pub mixes: Vec<Mix>,
    /// Each back that has been turned over, and its definition.
    pub sightings: Vec<(Back, u32)>,
    pub back_count: usize,
}

/// How long a ledger was.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    origins: usize,
    mixes: usize,
    sightings: usize,
    back_count: usize,
}

impl Ledger {
    pub(super) fn add(&mut self, card: u32, face: Face) -> Back {
        self.origins.push(Origin { back: self.back_count, card, face });
        self.back_count += 1;
        self.back_count - 1
    }

    /// Gives the new backs.
    pub(super) fn mix(&mut self, left: Range<Back>, mut joined: Vec<Back>) -> Range<Back> {
        joined.sort_unstable();
        let mix = Mix { left, joined, first_output: self.back_count };
        let outputs = mix.outputs();
        self.back_count = outputs.end;
        self.mixes.push(mix);
        outputs
    }

    pub(super) fn extent(&self) -> Extent {
        Extent {
            origins: self.origins.len(),
            mixes: self.mixes.len(),
            sightings: self.sightings.len(),
            back_count: self.back_count,
        }
    }

    pub(super) fn truncate(&mut self, Extent { origins, mixes, sightings, back_count }: Extent) {
        self.origins.truncate(origins);
        self.mixes.truncate(mixes);
        self.sightings.truncate(sightings);
        self.back_count = back_count;
    }
}

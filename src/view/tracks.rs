//! What a seat has of each card and each pile, with a way back.
//!
//! A pile's *bag* is those of its hidden cards whose places the seat cannot tell apart: all in a sorted pile, and in a
//! hand those that its player may have chosen among.

use std::ops::Range;

use super::ledger::Back;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grasp {
    /// The seat sees this very card, or has followed it since it did.
    Known,
    /// It follows the card, and has not seen its face.
    Unknown,
    Bagged,
    /// It is bagged, and the seat knows that such a card is in the bag, if that is still in this era.
    Remembered {
        era: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub grasp: Grasp,
    /// Unless it is bagged.
    pub back: Back,
    /// Its back when it was last known.
    pub last_known: Back,
    /// How it lies, which within a step is not yet as the position has it.
    pub zone: Option<u32>,
    pub is_face_down: bool,
}

impl Track {
    pub fn is_bagged(&self) -> bool {
        matches!(self.grasp, Grasp::Bagged | Grasp::Remembered { .. })
    }

    pub fn zone(&self) -> Option<usize> {
        self.zone.map(|zone| zone as usize)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Bag {
    /// Any of its cards may be any of these.
    pub backs: Range<Back>,
    pub remembered: usize,
    /// How many cards its pile has, in the bag or not.
    pub pile_size: usize,
    /// It goes up when a card leaves unseen, which may have been any.
    pub era: u32,
}

/// Items that can be put back as they were.
#[derive(Clone, Debug)]
pub struct Journal<T> {
    items: Vec<T>,
    earlier: Vec<(usize, T)>,
}

impl<T: Clone> Journal<T> {
    pub fn new(items: Vec<T>) -> Self {
        Self { items, earlier: Vec::new() }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn edit(&mut self, index: usize) -> &mut T {
        self.earlier.push((index, self.items[index].clone()));
        &mut self.items[index]
    }

    /// Sets an item, which may be a new one.
    pub fn put(&mut self, index: usize, item: T) {
        self.items.resize(self.items.len().max(index + 1), item.clone());
        *self.edit(index) = item;
    }

    pub fn mark(&self) -> usize {
        self.earlier.len()
    }

    pub fn edited_since(&self, mark: usize) -> impl Iterator<Item = usize> {
        self.earlier[mark..].iter().map(|&(index, _)| index)
    }

    pub fn rewind(&mut self, mark: usize) {
        self.earlier.drain(mark..).rev().for_each(|(index, item)| self.items[index] = item);
    }

    /// Gives up the way back.
    pub fn settle(&mut self) {
        self.earlier.clear();
    }
}

//! Remembers where waiting plans were, so that a step back needs no replay.

use std::collections::VecDeque;

use crate::{model::Value, state::Mark};

/// Past this, the earliest places are forgotten. They can be found again.
const MOST_BYTES: usize = 16 << 20;

/// Where the latest steps that waited left their plans.
#[derive(Clone, Default)]
pub struct Places {
    marks: VecDeque<Mark>,
    bytes: usize,
}

impl Places {
    pub fn add(&mut self, place: Mark) {
        while self.bytes > MOST_BYTES
            && let Some(earliest) = self.marks.pop_front()
        {
            self.bytes -= earliest.bytes();
        }
        self.bytes += place.bytes();
        self.marks.push_back(place);
    }

    /// Forgets the place of a step that has been undone, and gives the one for a trail of this length.
    #[inline]
    pub fn back_to(&mut self, length: usize) -> Option<&Mark> {
        self.bytes -= self.marks.pop_back_if(|place| place.length() > length).map_or(0, |place| place.bytes());
        self.marks.back().filter(|place| place.length() == length)
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.marks.iter().flat_map(Mark::values).copied()
    }
}

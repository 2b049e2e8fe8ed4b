//! One entry of the trail.

use super::Spot;
use crate::model::Value;

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Set {
        word: u32,
        was: Value,
    },
    /// One card left a spot for wherever it now lies.
    Card {
        card: u32,
        from: u32,
        spot: Spot,
    },
    /// Cards went together from one ordered zone to another, where they lie from `lowest` up.
    Block {
        lowest: u32,
        count: u32,
        from: u32,
        spot: Spot,
        reversed: bool,
    },
    /// New copies were put on top of an ordered zone.
    Copies {
        zone: u32,
        count: u32,
    },
    Flip {
        card: u32,
    },
    /// The old order is kept.
    Shuffle {
        zone: u32,
        draws: Value,
    },
    /// The house made a trick.
    Trick,
    /// A plan that went back gave up its tricks, whose tokens are kept.
    Dropped {
        kept: u32,
    },
    End,
    /// Some players were shown or told something. There is nothing to undo, but a step ends before its next decision.
    Told,
    /// Closes the changes of a step after which the plan waited.
    Wait,
    /// Closes the changes of a step from the card at `index` to that at `next`, with how many of the
    /// house's tokens are kept.
    Step {
        index: u32,
        next: u32,
        kept: u32,
    },
}

impl Change {
    #[inline]
    pub fn closes_a_step(&self) -> bool {
        matches!(self, Self::Step { .. } | Self::Wait)
    }
}

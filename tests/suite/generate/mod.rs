//! Seeded makers of tables, for the property tests.

mod document;
mod game;
mod house;
mod plans;
mod secrets;

pub use document::{document, mutate};
pub use game::{Size, game};
pub use house::house;
pub use plans::{Purpose, games};
pub use secrets::secretive_game;

/// A small generator that gives the same choices for a seed everywhere.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let word = (self.0 ^ self.0 >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let word = (word ^ word >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        (word >> 32) as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

/// The seeds of a property test. `COUPES_THOROUGH=20` tries twenty times as many.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("COUPES_THOROUGH").map_or(1, |times| times.parse().unwrap())
}

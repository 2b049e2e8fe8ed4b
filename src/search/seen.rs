//! The positions that a search has met, as 100 bits of each one's key.

use super::keys::Key;

const SHARDS: usize = 16;
/// Below this many slots a shard doubles. Past it, it grows by a quarter, to keep memory close to need.
const SMALL: usize = 1 << 14;

type Slot = [u32; 3];

/// A hash set with no byte to spare: 15 to 19 for each key. It is in shards so that growing copies only one.
#[derive(Default)]
pub struct Seen {
    shards: [(Vec<Slot>, usize); SHARDS],
}

/// A key's shard, and what is stored of it. A last word of 0 marks an empty slot.
#[inline]
fn split(key: Key) -> (usize, Slot) {
    ((key >> 96) as usize % SHARDS, [key as u32, (key >> 32) as u32, ((key >> 64) as u32).max(1)])
}

/// Where a key is, or would go.
#[inline]
fn find(slots: &[Slot], key: Slot) -> usize {
    let mut position = ((u64::from(key[0]) * slots.len() as u64) >> 32) as usize;
    while slots[position] != key && slots[position][2] != 0 {
        position = if position + 1 == slots.len() { 0 } else { position + 1 };
    }
    position
}

impl Seen {
    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        let (shard, key) = split(key);
        let slots = &self.shards[shard].0;
        !slots.is_empty() && slots[find(slots, key)] == key
    }

    /// Adds a key, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, key: Key) -> bool {
        let (shard, key) = split(key);
        let (slots, count) = &mut self.shards[shard];
        if *count * 5 >= slots.len() * if slots.len() < SMALL { 2 } else { 4 } {
            grow(slots);
        }
        let position = find(slots, key);
        let new = std::mem::replace(&mut slots[position], key) != key;
        *count += usize::from(new);
        new
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(|(slots, _)| size_of_val(&slots[..])).sum()
    }
}

#[cold]
fn grow(slots: &mut Vec<Slot>) {
    let size = if slots.len() < SMALL { (slots.len() * 2).max(128) } else { slots.len() + slots.len() / 4 };
    for key in std::mem::replace(slots, vec![[0; 3]; size]).into_iter().filter(|key| key[2] != 0) {
        let position = find(slots, key);
        slots[position] = key;
    }
}

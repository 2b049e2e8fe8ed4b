//! Positions that are kept, so that a search can return to one without replaying its moves.

use super::keys::{Key, Keys};
use crate::{
    model::Map,
    state::{Position, State},
};

/// The bytes that recent positions may take.
const RECENT_BYTES: usize = 4 << 20;
const MOST_RECENT: usize = 1 << 14;
/// On a long path, a position is kept for good this often, so that no replay is longer.
const STRIDE: u32 = 128;

#[derive(Default)]
struct Snapshot {
    node: Option<u32>,
    depth: u32,
    position: Position,
    pile_keys: Vec<Key>,
}

/// A few positions of a search, by node. Most are forgotten when a later one takes their place.
#[derive(Default)]
pub struct Snapshots {
    recent: Vec<Snapshot>,
    lasting: Map<u32, Snapshot>,
    lasting_bytes: usize,
    ring: usize,
}

fn size(state: &State) -> usize {
    state.position().bytes() + size_of::<Key>() * state.layout().zone_count
}

impl Snapshots {
    pub fn new(state: &State) -> Self {
        Self { ring: 1 << (RECENT_BYTES / size(state)).clamp(1, MOST_RECENT).ilog2(), ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        RECENT_BYTES + self.lasting_bytes
    }

    #[inline]
    fn get(&self, node: u32) -> Option<&Snapshot> {
        let recent = self.recent.get(node as usize & (self.ring - 1)).filter(|snapshot| snapshot.node == Some(node));
        recent.or_else(|| self.lasting.get(&node))
    }

    #[inline]
    pub fn has(&self, node: u32) -> bool {
        self.get(node).is_some()
    }

    pub fn save(&mut self, node: u32, depth: u32, state: &State, keys: &Keys) {
        let snapshot = if depth.is_multiple_of(STRIDE) && depth != STRIDE {
            self.lasting_bytes += size(state);
            self.lasting.entry(node).or_default()
        } else {
            let place = node as usize & (self.ring - 1);
            self.recent.resize_with(self.recent.len().max(place + 1), Snapshot::default);
            &mut self.recent[place]
        };
        (snapshot.node, snapshot.depth) = (Some(node), depth);
        snapshot.position.clone_from(state.position());
        snapshot.pile_keys.clone_from(&keys.piles);
    }

    /// Puts a state and its keys in a saved position, and gives that position's depth.
    pub fn load(&self, node: u32, state: &mut State, keys: &mut Keys) -> u32 {
        let snapshot = self.get(node).expect("only a node that has a snapshot is loaded");
        state.restore(&snapshot.position);
        keys.restore(&snapshot.pile_keys);
        snapshot.depth
    }
}

//! Positions written compactly, so that a search can return to one without replaying its moves.

use super::keys::Keys;
use crate::{
    machine::{Keeping, Machine, NOWHERE},
    model::{Map, Value},
};

/// The bytes that recent positions may take.
const RECENT_BYTES: usize = 4 << 20;
const MOST_RECENT: usize = 1 << 14;
/// On a long path, a position is kept for good this often, so that no replay is longer.
const STRIDE: u32 = 128;

/// A few positions of a search, by node. Most are forgotten when a later one takes their place.
#[derive(Default)]
pub struct Snapshots {
    recent: Vec<(u32, Vec<u32>)>,
    lasting: Map<u32, Vec<u32>>,
    lasting_bytes: usize,
    ring: usize,
    /// The slots that outlive a step.
    slots: usize,
    changed: Vec<usize>,
}

fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

fn take<'w>(words: &mut &'w [u32], count: usize) -> &'w [u32] {
    words.split_off(..count).unwrap_or_default()
}

fn take_whole(words: &mut &[u32]) -> u64 {
    take(words, 2).iter().rfold(0, |whole, &half| whole << 32 | u64::from(half))
}

impl Snapshots {
    pub fn new(slots: usize, machine: &Machine) -> Self {
        let size =
            64 + 4 * (2 * slots + machine.board.piles.len() + machine.board.places.len() + machine.house.token_count());
        Self { slots, ring: (RECENT_BYTES / size).clamp(1, MOST_RECENT).next_power_of_two(), ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        RECENT_BYTES + self.lasting_bytes
    }

    #[inline]
    fn get(&self, node: u32) -> Option<&[u32]> {
        let recent =
            self.recent.get(node as usize & (self.ring - 1)).filter(|(held, words)| *held == node && !words.is_empty());
        recent.map(|(_, words)| words).or_else(|| self.lasting.get(&node)).map(Vec::as_slice)
    }

    #[inline]
    pub fn has(&self, node: u32) -> bool {
        self.get(node).is_some()
    }

    pub fn save(&mut self, node: u32, depth: u32, machine: &Machine) {
        let (lasting, place) = (depth.is_multiple_of(STRIDE) && depth != STRIDE, node as usize & (self.ring - 1));
        let words = if lasting {
            self.lasting.entry(node).or_default()
        } else {
            self.recent.resize_with(self.recent.len().max(place + 1), Default::default);
            self.recent[place].0 = node;
            &mut self.recent[place].1
        };
        let board = &machine.board;
        words.clear();
        words.reserve(
            8 + 2 * (self.slots + board.face_down.len())
                + board.piles.len()
                + board.places.len()
                + machine.house.token_count(),
        );
        words.extend([depth, (board.places.len() - board.permanent) as u32]);
        words.extend(&board.definitions[board.permanent..]);
        machine.slots[..self.slots].iter().for_each(|value| words.extend(halves(value.0 as u64)));
        board.face_down[..board.places.len().div_ceil(64)].iter().for_each(|&word| words.extend(halves(word)));
        for (zone, pile) in board.piles.iter().enumerate() {
            words.push(pile.count);
            if pile.keeping == Keeping::Masked {
                words.extend(board.cards(zone))
            } else {
                words.extend_from_slice(&pile.cards)
            }
        }
        machine.house.save(words);
        self.lasting_bytes += if lasting { 4 * words.capacity() + 64 } else { 0 };
    }

    /// Puts the machine, and its keys, in a saved position, and gives that position's depth.
    pub fn load(&mut self, node: u32, machine: &mut Machine, keys: &mut Keys) -> u32 {
        let mut changed = std::mem::take(&mut self.changed);
        let words = &mut self.get(node).unwrap_or_default();
        let (depth, made) = (take(words, 1)[0], take(words, 1)[0] as usize);
        let board = &mut machine.board;
        // Copies that were made on the way have numbers of their own in each position.
        let renumbered = made > 0 || board.places.len() > board.permanent;
        if renumbered {
            board.definitions.truncate(board.permanent);
            board.places.truncate(board.permanent);
            take(words, made).iter().for_each(|&definition| _ = board.create(definition));
        }
        machine.slots[..self.slots].iter_mut().for_each(|value| *value = Value(take_whole(words) as i64));
        let mut turned = false;
        for (position, word) in board.face_down.iter_mut().enumerate() {
            let saved = if position < board.places.len().div_ceil(64) { take_whole(words) } else { 0 };
            turned |= std::mem::replace(word, saved) != saved;
        }
        if board.words == 0 {
            board.places.fill(NOWHERE);
        }
        for zone in 0..board.piles.len() {
            let count = take(words, 1)[0] as usize;
            if board.replace(zone, take(words, count)) || turned || renumbered {
                changed.push(zone);
            }
        }
        machine.house.load(words);
        machine.forget();
        changed.drain(..).for_each(|zone| keys.reset_pile(machine, zone));
        self.changed = changed;
        depth
    }
}

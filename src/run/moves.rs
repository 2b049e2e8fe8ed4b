//! Moves as the machine plays them.

use crate::model::{Tag, Value};

/// An option's number, the player, and then the option's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move<'m>(pub &'m [Value]);

impl<'m> Move<'m> {
    #[inline]
    pub fn option(self) -> usize {
        self.0[0].index()
    }

    /// The seat whose move it is; none in a table with no players.
    #[inline]
    pub fn player(self) -> Option<usize> {
        self.0[1].as_index(Tag::Zone)
    }

    #[inline]
    pub fn arguments(self) -> &'m [Value] {
        &self.0[2..]
    }
}

/// An offer that has been met: the hash of what it is spelled with, where its group starts, and its last argument.
#[derive(Clone, Copy)]
pub struct Met {
    pub hash: u64,
    pub group: usize,
    pub last: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Moves {
    values: Vec<Value>,
    ends: Vec<u32>,
}

impl Moves {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn get(&self, number: usize) -> Move<'_> {
        Move(&self.values[self.start(number)..self.ends[number] as usize])
    }

    #[inline]
    fn start(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Move<'_>> + ExactSizeIterator {
        (0..self.len()).map(|number| self.get(number))
    }

    #[inline]
    pub fn push(&mut self, played: Move<'_>) {
        self.values.extend_from_slice(played.0);
        self.ends.push(self.values.len() as u32);
    }

    /// Adds a move that is given as all but its last word, and that.
    #[inline]
    pub(super) fn push_parts(&mut self, option: Value, words: &[Value], last: Value) {
        let word = |position: usize| if position == 0 { option } else { *words.get(position - 1).unwrap_or(&last) };
        self.values.extend((0..words.len() + 2).map(word));
        self.ends.push(self.values.len() as u32);
    }

    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.values.truncate(self.start(count));
        self.ends.truncate(count);
    }

    pub fn bytes(&self) -> usize {
        8 * self.values.capacity() + 4 * self.ends.capacity()
    }
}

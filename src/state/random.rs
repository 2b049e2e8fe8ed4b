//! Randomness that is the same on every platform and in every release.

/// SplitMix64. Its whole state is a count, so a table saves and undoes it as one number.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    key: u64,
    pub draws: u64,
}

/// Scrambles a word, one to one.
#[inline]
pub fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

impl Stream {
    /// The stream of a table's shuffles, after some draws.
    pub fn of_table(seed: u64, draws: u64) -> Self {
        Self { key: mix(seed), draws }
    }

    /// The stream of a table's picks, after some. No run takes enough steps for its dice to be this one.
    pub fn of_picks(seed: u64, draws: u64) -> Self {
        Self { draws, ..Self::aside(seed, u64::MAX) }
    }

    /// One of the other streams of a seed, which choose moves and leave the shuffles alone.
    pub fn aside(seed: u64, number: u64) -> Self {
        Self { key: mix(mix(!seed).wrapping_add(number)), draws: 0 }
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.draws += 1;
        mix(self.key.wrapping_add(self.draws.wrapping_mul(0x9E37_79B9_7F4A_7C15)))
    }

    /// A number from 0 to `bound` - 1. Its bias is under `bound` in 2^64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (0..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// How the first shuffle must come out.
#[derive(Clone, Debug)]
pub struct Deal {
    /// Definitions, in the order in which they are drawn from the top.
    pub cards: Vec<u32>,
    /// Whether the cards that are not named are left to chance.
    pub open: bool,
}

#[cfg(test)]
mod tests {
    use super::Stream;

    #[test]
    fn the_stream_and_the_shuffle_are_pinned() {
        let mut stream = Stream::of_table(0, 0);
        assert_eq!([stream.word(), stream.word()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        Stream::of_table(7, 0).shuffle(&mut items);
        assert_eq!(items, [3, 0, 1, 6, 7, 5, 2, 4]);
    }
}

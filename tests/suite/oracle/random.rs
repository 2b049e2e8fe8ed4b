//! The streams of random numbers that a seed fixes.

/// SplitMix64, whose state is a count of the numbers drawn.
pub struct Stream {
    key: u64,
    draws: u64,
}

fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

impl Stream {
    pub fn of_shuffles(seed: u64, draws: u64) -> Self {
        Self { key: mix(seed), draws }
    }

    pub fn of_picks(seed: u64, draws: u64) -> Self {
        Self { key: mix(mix(!seed).wrapping_sub(1)), draws }
    }

    /// What chooses the random moves of a game that is played from its opening.
    pub fn of_moves(seed: u64) -> Self {
        Self { key: mix(mix(!seed)), draws: 0 }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.draws += 1;
        let word = mix(self.key.wrapping_add(self.draws.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        ((u128::from(word) * bound as u128) >> 64) as usize
    }
}

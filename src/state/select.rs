//! Finding the nth one in a word. A random n would defeat a loop's branch prediction, so all the bytes are
//! counted at once.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// For each byte, the positions of its ones.
const ONES: [[u8; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut rank) = (byte, 0);
        while rest != 0 {
            table[byte][rank] = rest.trailing_zeros() as u8;
            (rest, rank) = (rest & (rest - 1), rank + 1);
        }
        byte += 1;
    }
    table
};

/// A word, and in each byte of `running` how many ones it has up to that byte.
#[derive(Clone, Copy)]
pub struct Counted {
    word: u64,
    running: u64,
}

impl Counted {
    #[inline(always)]
    pub fn new(word: u64) -> Self {
        let pairs = word - (word >> 1 & (0x55 * EACH_BYTE));
        let nibbles = (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE));
        Self { word, running: ((nibbles + (nibbles >> 4)) & (0x0F * EACH_BYTE)).wrapping_mul(EACH_BYTE) }
    }

    #[inline(always)]
    pub fn ones(self) -> usize {
        (self.running >> 56) as usize
    }

    /// The position of the one that has `rank` ones below it.
    #[inline(always)]
    pub fn select(self, rank: u64) -> u32 {
        let passed = ((rank * EACH_BYTE) | (0x80 * EACH_BYTE)) - self.running;
        let shift = (!passed & (0x80 * EACH_BYTE)).trailing_zeros() & 56;
        let within = rank - (self.running << 8 >> shift & 0xFF);
        shift + u32::from(ONES[(self.word >> shift & 0xFF) as usize][within as usize & 7])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn select_agrees_with_counting() {
        for word in (1..2_000).map(crate::state::mix).chain([1, 1 << 63, u64::MAX]) {
            for (rank, bit) in crate::model::bits(word).enumerate() {
                assert_eq!(super::Counted::new(word).select(rank as u64) as usize, bit);
            }
        }
    }
}

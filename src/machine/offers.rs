//! The moves that a decision's guards allow.

use super::bits;
use crate::model::Value;

/// Offers of one option that differ only in their last argument.
#[derive(Clone, Copy, Debug)]
struct Group {
    option: u32,
    count: u32,
    /// Where the other arguments start and end.
    start: u32,
    end: u32,
    /// Each bit stands for the value that much above `base`.
    base: Value,
    mask: u64,
}

#[derive(Clone, Debug)]
pub struct Offers {
    groups: Vec<Group>,
    arguments: Vec<Value>,
    pub count: usize,
    /// How many offers chance picked among, when it last did.
    pub picked: usize,
    /// Whether only the count is wanted.
    pub counting: bool,
    /// Which of a decision's lists to make: 0 for the legal moves, others for the solver's.
    pub list: usize,
    pub decider: Value,
    /// Whether nothing can fail or ask after the pick, so that each offer is a way through.
    pub sure: bool,
    /// Whether they are sure, and no two can be spelled alike either: the offers are the moves.
    pub exact: bool,
    /// Whether one of them takes a free answer, which no search can try.
    pub free: bool,
}

impl Default for Offers {
    fn default() -> Self {
        Self {
            groups: Vec::new(),
            arguments: Vec::new(),
            count: 0,
            picked: 0,
            counting: false,
            list: 0,
            decider: Value::MISSING,
            sure: false,
            exact: false,
            free: false,
        }
    }
}

impl Offers {
    #[inline]
    pub fn clear(&mut self) {
        self.groups.clear();
        self.arguments.clear();
        (self.count, self.free) = (0, false);
    }

    /// Adds offers whose first arguments are in the slots `fixed`.
    #[inline(always)]
    pub fn add(&mut self, option: u32, fixed: &[usize], slots: &[Value], base: Value, mask: u64) {
        if mask == 0 {
            return;
        }
        let count = mask.count_ones();
        self.count += count as usize;
        if !self.counting {
            let start = self.arguments.len() as u32;
            self.groups.push(Group { option, count, start, end: start + fixed.len() as u32, base, mask });
            if !fixed.is_empty() {
                self.arguments.extend(fixed.iter().map(|&slot| slots[slot]));
            }
        }
    }

    /// An offer's option, its first arguments and its last.
    #[inline(always)]
    pub fn get(&self, mut number: usize) -> (usize, &[Value], Value) {
        let mut group = &self.groups[0];
        for next in &self.groups[1..] {
            if number < group.count as usize {
                break;
            }
            (number, group) = (number - group.count as usize, next);
        }
        let last = Value(group.base.0 + i64::from(select(group.mask, number as u64)));
        (group.option as usize, &self.arguments[group.start as usize..group.end as usize], last)
    }

    /// Visits each offer as [`Offers::get`] would give it.
    #[inline]
    pub fn each(&self, mut visit: impl FnMut(usize, &[Value], Value)) {
        for group in &self.groups {
            let first = &self.arguments[group.start as usize..group.end as usize];
            bits(group.mask).for_each(|bit| visit(group.option as usize, first, Value(group.base.0 + bit as i64)));
        }
    }

    /// Each offer as a pick for a script.
    pub fn picks(&self) -> Vec<Vec<Value>> {
        let mut picks = Vec::with_capacity(self.count);
        self.each(|option, first, last| picks.push([&[Value(option as i64)], first, &[last]].concat()));
        picks
    }
}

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

/// The position of the one that has `rank` ones below it. A random rank would defeat a loop's branch
/// prediction, so this counts all the bytes at once.
#[inline]
fn select(word: u64, rank: u64) -> u32 {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let pairs = word - (word >> 1 & (0x55 * EACH_BYTE));
    let nibbles = (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE));
    let running = ((nibbles + (nibbles >> 4)) & (0x0F * EACH_BYTE)).wrapping_mul(EACH_BYTE);
    let passed = (((rank * EACH_BYTE) | (0x80 * EACH_BYTE)) - running) & (0x80 * EACH_BYTE);
    let shift = (!passed & (0x80 * EACH_BYTE)).trailing_zeros() & 56;
    let within = rank - (running << 8 >> shift & 0xFF);
    shift + u32::from(ONES[(word >> shift & 0xFF) as usize][within as usize & 7])
}

#[cfg(test)]
mod tests {
    #[test]
    fn select_agrees_with_counting() {
        for word in (1..2_000).map(crate::machine::mix).chain([1, 1 << 63, u64::MAX]) {
            for (rank, bit) in super::bits(word).enumerate() {
                assert_eq!(super::select(word, rank as u64) as usize, bit);
            }
        }
    }
}

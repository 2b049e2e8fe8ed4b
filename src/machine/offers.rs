//! The moves that a decision's guards allow.

use super::{bits, select::Counted};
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
        let last = Value(group.base.0 + i64::from(Counted::new(group.mask).select(number as u64)));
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

//! Where something is written.

/// A range of bytes in the text of all of a table's files, laid end to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The span as one word, as compiled code passes it.
    pub fn packed(self) -> i64 {
        i64::from(self.start) | i64::from(self.end) << 32
    }

    pub fn unpack(word: i64) -> Self {
        Self { start: word as u32, end: (word >> 32) as u32 }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn holds(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// Follows a span inside `original` to the same place inside its copy.
    pub fn follow(self, original: Self, copy: Self) -> Self {
        if !original.holds(self) {
            return self;
        }
        Self { start: self.start - original.start + copy.start, end: self.end - original.start + copy.start }
    }
}

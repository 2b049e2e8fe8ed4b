//! Values at run time.

/// Any value, in one word. Equal values have equal words, so comparing never looks anything up.
///
/// A whole number is itself. Everything else is a [`Tag`] and an index, in the lowest words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Value(pub i64);

/// What a [`Value`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Missing,
    Boolean,
    Text,
    Card,
    /// A player's hand or a pile.
    Zone,
    /// A number with a fraction, or too large for a word.
    Number,
    List,
    Object,
    Integer,
}

const TAGS: [Tag; 8] =
    [Tag::Missing, Tag::Boolean, Tag::Text, Tag::Card, Tag::Zone, Tag::Number, Tag::List, Tag::Object];

impl Value {
    pub const MISSING: Self = Self::tagged(Tag::Missing, 0);
    pub const FALSE: Self = Self::tagged(Tag::Boolean, 0);
    pub const TRUE: Self = Self::tagged(Tag::Boolean, 1);

    #[inline]
    pub const fn tagged(tag: Tag, index: usize) -> Self {
        Self(i64::MIN + ((tag as i64) << 32) + index as i64)
    }

    #[inline]
    pub const fn card(index: usize) -> Self {
        Self::tagged(Tag::Card, index)
    }

    #[inline]
    pub const fn zone(index: usize) -> Self {
        Self::tagged(Tag::Zone, index)
    }

    #[inline]
    pub const fn boolean(value: bool) -> Self {
        Self::tagged(Tag::Boolean, value as usize)
    }

    #[inline]
    pub fn tag(self) -> Tag {
        TAGS.get((self.0.wrapping_sub(i64::MIN) as u64 >> 32) as usize).copied().unwrap_or(Tag::Integer)
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self >= Self::tagged(Tag::Integer, 0)
    }

    #[inline]
    pub fn exists(self) -> bool {
        self != Self::MISSING
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }

    /// The index, if the value has this tag.
    #[inline]
    pub fn as_index(self, tag: Tag) -> Option<usize> {
        let index = self.index_as(tag);
        (index <= u32::MAX as usize).then_some(index)
    }

    /// A word that stands for a set, with a bit for each member.
    #[inline]
    pub const fn mask(bits: u64) -> Self {
        Self(bits as i64)
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.0 as u64
    }

    /// The index under `tag`. Any other value gives one too large for any table, so a slice's
    /// bounds check is the type check too.
    #[inline]
    pub fn index_as(self, tag: Tag) -> usize {
        usize::try_from(self.0.wrapping_sub(Self::tagged(tag, 0).0) as u64).unwrap_or(usize::MAX)
    }
}

/// The positions of a word's ones, lowest first.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}

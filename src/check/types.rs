//! What is known about a value before running.

use std::ops::BitOr;

use crate::model::{Pool, Tag, Value, either};

/// A set of the kinds that a value may have. Any value may also be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const BOOLEAN: Self = Self(1);
    pub const NUMBER: Self = Self(2);
    pub const TEXT: Self = Self(4);
    pub const CARD: Self = Self(8);
    pub const ZONE: Self = Self(16);
    pub const LIST: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ANY: Self = Self(127);

    pub fn of(value: Value) -> Self {
        match value.tag() {
            Tag::Missing => Self::NONE,
            Tag::Boolean => Self::BOOLEAN,
            Tag::Integer | Tag::Number => Self::NUMBER,
            Tag::Text => Self::TEXT,
            Tag::Card => Self::CARD,
            Tag::Zone => Self::ZONE,
            Tag::List => Self::LIST,
            Tag::Object => Self::OBJECT,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether a value of these kinds is sure not to be one of `other`, and yet may be there.
    pub fn excludes(self, other: Self) -> bool {
        self != Self::NONE && other != Self::NONE && !self.meets(other)
    }

    pub fn words(self) -> String {
        let names = ["true or false", "a number", "text", "a card", "a player or pile", "a list", "an object"];
        let names = names.into_iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1);
        if self == Self::NONE { "nothing".into() } else { either(names.map(|(_, name)| name)) }
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What is known about one value, apart from any items that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sort {
    pub kinds: Kinds,
    /// The least and greatest words that the value can be.
    pub low: Value,
    pub high: Value,
    /// The declared order of the field that the value comes from.
    pub order: Option<u32>,
    /// If the value is one of a list's `subsets`, the kinds of its items. Their order means nothing.
    pub subset_of: Kinds,
}

impl Sort {
    pub const NONE: Self =
        Self { kinds: Kinds::NONE, low: Value(i64::MAX), high: Value(i64::MIN), ..Self::any(Kinds::NONE) };

    pub const fn any(kinds: Kinds) -> Self {
        Self { kinds, low: Value(i64::MIN), high: Value(i64::MAX), order: None, subset_of: Kinds::NONE }
    }

    pub fn of(value: Value) -> Self {
        if value.exists() { Self::between(value, value) } else { Self::NONE }
    }

    /// The least and greatest that the value can be, if it can be only a whole number.
    pub fn whole_range(self) -> Option<(i64, i64)> {
        (self.kinds == Kinds::NUMBER && self.low.is_integer()).then_some((self.low.0, self.high.0))
    }

    pub const fn is_subset(self) -> bool {
        self.subset_of.0 != 0
    }

    /// Whether the bounds of two sorts have a value in common.
    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn between(low: Value, high: Value) -> Self {
        Self { low, high, ..Self::any(Kinds::of(low) | Kinds::of(high)) }
    }

    pub fn join(self, other: Self) -> Self {
        let is_another_list = |sort: Self| sort.kinds.meets(Kinds::LIST) && !sort.is_subset();
        let is_mixed = is_another_list(self) || is_another_list(other);
        Self {
            subset_of: if is_mixed { Kinds::NONE } else { self.subset_of | other.subset_of },
            kinds: self.kinds | other.kinds,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            order: self.order.or(other.order),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub own: Sort,
    /// The items, if the value is a list.
    pub items: Sort,
}

impl Type {
    pub const NONE: Self = Self { own: Sort::NONE, items: Sort::NONE };
    pub const ANY: Self = Self::any(Kinds::ANY);
    pub const BOOLEAN: Self = Self::one(Sort { low: Value::FALSE, high: Value::TRUE, ..Sort::any(Kinds::BOOLEAN) });
    pub const NUMBER: Self = Self::any(Kinds::NUMBER);
    pub const CARD: Self = Self::any(Kinds::CARD);
    pub const ZONE: Self = Self::any(Kinds::ZONE);
    pub const TEXT: Self = Self::any(Kinds::TEXT);

    pub const fn any(kinds: Kinds) -> Self {
        Self::one(Sort::any(kinds))
    }

    /// A value of this sort. If it may be a list, nothing is known of the items, unless it is a subset.
    pub const fn one(own: Sort) -> Self {
        let items = Sort::any(if own.is_subset() { own.subset_of } else { Kinds::ANY });
        Self { own, items: if own.kinds.0 & Kinds::LIST.0 == 0 { Sort::NONE } else { items } }
    }

    pub fn list(items: Sort) -> Self {
        Self { own: Sort::any(Kinds::LIST), items }
    }

    pub fn of(value: Value, pool: &Pool) -> Self {
        Self {
            own: Sort::of(value),
            items: pool.items(value).iter().map(|&item| Sort::of(item)).fold(Sort::NONE, Sort::join),
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self { own: self.own.join(other.own), items: self.items.join(other.items) }
    }

    /// The type with nothing known of its range.
    pub fn widened(self) -> Self {
        let widened = |sort: Sort| {
            if sort.kinds == Kinds::NONE { sort } else { Sort { low: Value(i64::MIN), high: Value(i64::MAX), ..sort } }
        };
        Self { own: widened(self.own), items: widened(self.items) }
    }

    /// What a query over this value sees: a list's items, or a pile's cards.
    pub fn member(self) -> Self {
        Self::one(if self.own.kinds.meets(Kinds::ZONE) { self.items.join(Type::CARD.own) } else { self.items })
    }
}

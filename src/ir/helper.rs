//! What code leaves to Rust. Each helper is written once, and both back ends call it.

use crate::{
    check::{Arithmetic, Comparison, Ending, HouseFact, Library, Route},
    model::Value,
};

/// Each comment gives the arguments, of which there are at most four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "native"), allow(dead_code, reason = "the interpreter has operations for a few"))]
pub enum Helper {
    /// Left, right, the operation.
    Calculate,
    /// Left, right, the comparison, a declared order or missing.
    Compare,
    /// A value, a declared order.
    Ordinal,
    /// Low, high. Gives the number after the last, or low if there is none.
    RangeEnd,

    /// Which fact.
    House,
    /// A holder, a column.
    Field,
    Label,
    Named,
    FirstCopy,
    Player,
    /// The offset so far, an index, the family, the axis. Gives the next offset, or after the last axis the zone.
    Member,
    /// A zone, how many places on.
    Neighbour,
    Team,
    /// An index, a counter's variable. A fault, unless the counter has that index or it is missing.
    CheckIndex,
    /// Which function, and then its parts.
    Library,
    /// Two values.
    Equal,
    Same,
    /// A card. Gives whether one that is interchangeable with it lies lower in its pile.
    HasTwinBelow,
    /// A value that must be true, false or missing. Gives whether it is true.
    Truth,

    /// A pile or a list.
    Count,
    Top,
    Bottom,
    /// A pile or a list, a number.
    Item,
    /// A list, a position from 0.
    ItemAt,
    /// A pile or a list, an item.
    Contains,
    /// A pile, a list or missing. Gives a list.
    Items,
    /// A pile, a list of piles or missing. Gives a list of piles.
    Piles,
    /// A card.
    Position,
    Beneath,
    Upon,
    /// A card. Gives the mask of it and those over it.
    StackMask,
    /// A mask of cards. Gives the mask of the zones that they lie in.
    ZonesOf,

    Push,
    Pop,
    Height,
    /// A height. Takes the values above it off the stack, as a list.
    Gather,
    /// A height. Reverses the values above it, and gives their number.
    Reverse,
    /// A height, above which items and their keys lie in turn. Takes them off the stack, as the sorted list.
    Sort,
    /// Makes room for more offers.
    Widen,
    RunDry,

    /// A card, a zone, the route, the zone's span.
    MoveCard,
    /// The same by the plain route, which is the commonest action of all.
    LayCard,
    /// The same for a card, a pile or a list of cards, which may be missing.
    MoveCards,
    /// The same for the cards above a height of the stack, and for those of a mask from the lowest.
    MoveStacked,
    MoveMasked,
    /// The same for a card and those over it.
    MoveStack,
    /// A count, a zone. Gives whether it has that many.
    CanTake,
    /// A count, a zone, a zone, the route. Gives whether there were enough.
    Transfer,
    /// The same, to a list of zones.
    Deal,
    Exchange,
    Shuffle,
    /// Cards, whether they go face up.
    Flip,
    /// A card, a zone, how it is made, the zone's span.
    Create,
    Destroy,
    /// A count. Gives a random number below it.
    Roll,
    /// A height. Takes the values above it off the stack, and gives one at random.
    Pick,
    /// The word, the value.
    Assign,
    /// A variable, an index, the value.
    SetCounter,
    /// Points, a player, the player's span.
    Score,
    /// Players are about to be shown or told something. Gives whether anyone is watching.
    Inform,
    /// The cover of the cards that are moved or made from here on; the cards that may be made so, or missing for any.
    Cover,
    /// How many values to take off the stack; the audience, or true for everyone.
    Say,
    /// Cards, the audience, its span, whether the cards are given by their places.
    Show,
    /// The ending, players, whether any are named.
    End,
    /// A party and a counterparty, each true for the house; whether it is by move.
    Trick,
    /// A holder, a column. A fault, if that is a card which lacks the field.
    Blank,
    /// A fault.
    LostTotal,
    /// A value. A fault.
    CannotPerform,

    /// A condition starts.
    BeginNote,
    /// A value that the condition read.
    Operand,
    /// The part that may settle it.
    Blame,
    /// A value, which may be a card that some player cannot see.
    Glimpse,
    /// A value. If it is a pile, all its cards are read.
    GlimpsePile,
    /// A card, of which every copy is looked for.
    GlimpseCopies,
    /// A variable, and its index if it has one.
    GlimpseVariable,
    /// A secret move's plan starts.
    KeepSecret,
    /// Whether it held, whether it is explained.
    EndNote,
    /// An option, how many of its arguments to take off the stack, whether a guard has just turned them away.
    Reject,
    /// A guard has let its arguments through.
    Accept,
    /// A card.
    Performed,
}

impl Helper {
    #[cfg(feature = "native")]
    pub const MOST_ARGUMENTS: usize = 4;

    /// Whether all that it does is give its result: it changes nothing, and cannot fault.
    pub fn is_harmless(self) -> bool {
        matches!(
            self,
            Self::House
                | Self::Label
                | Self::FirstCopy
                | Self::Member
                | Self::Neighbour
                | Self::Team
                | Self::Equal
                | Self::Same
                | Self::ItemAt
                | Self::Beneath
                | Self::Upon
                | Self::StackMask
                | Self::ZonesOf
        )
    }

    /// Whether it can add cards, so that the position's words may move.
    #[cfg(feature = "native")]
    pub fn makes_cards(self) -> bool {
        matches!(self, Self::Trick | Self::Create)
    }

    /// Whether it can change the position.
    pub fn acts(self) -> bool {
        matches!(
            self,
            Self::MoveCard
                | Self::LayCard
                | Self::MoveCards
                | Self::MoveStacked
                | Self::MoveMasked
                | Self::Create
                | Self::Destroy
                | Self::Roll
                | Self::Pick
                | Self::SetCounter
                | Self::MoveStack
                | Self::Transfer
                | Self::Deal
                | Self::Exchange
                | Self::Shuffle
                | Self::Flip
                | Self::Assign
                | Self::Score
                | Self::End
                | Self::Trick
        )
    }
}

/// Something that is known before running, and is passed to a helper as one word.
pub trait Passed: Copy {
    fn word(self) -> Value;
    fn from_word(word: Value) -> Self;
}

macro_rules! passed_by_number {
    ($($name:ident: $($variant:ident),+;)+) => {$(
        impl Passed for $name {
            fn word(self) -> Value {
                // The match is there so that a new variant cannot be left out.
                match self {
                    $(Self::$variant)|+ => Value(self as i64),
                }
            }

            #[inline]
            fn from_word(word: Value) -> Self {
                [$(Self::$variant),+][word.index()]
            }
        }
    )+};
}

passed_by_number! {
    Arithmetic: Add, Subtract, Multiply, Divide, Remainder, Least, Greatest, Absolute, Floor;
    Comparison: Less, LessOrEqual, Greater, GreaterOrEqual;
    HouseFact: Current, Previous, Next, Count;
    Library: Subsets, Choices, Distinct, Reverse, Without, Slice, Replace, Listed, HasText, StartsWith, Split, Length, LowerCase,
        Number, Round;
    Ending: Won, Lost, Drawn, Stuck, Finished;
}

impl Passed for Route {
    fn word(self) -> Value {
        let flags = [
            self.up_to,
            self.from_bottom,
            self.to_bottom,
            self.one_by_one,
            self.face_up.is_some(),
            self.face_up == Some(true),
        ];
        Value(flags.into_iter().rfold(0, |word, flag| word << 1 | i64::from(flag)))
    }

    #[inline]
    fn from_word(word: Value) -> Self {
        let flag = |bit: u32| word.0 >> bit & 1 == 1;
        Self {
            up_to: flag(0),
            from_bottom: flag(1),
            to_bottom: flag(2),
            one_by_one: flag(3),
            face_up: flag(4).then(|| flag(5)),
        }
    }
}

/// How a card is made.
#[derive(Clone, Copy)]
pub struct Creation {
    pub face_up: bool,
    /// Whether the rules name it, so that everyone knows what it is.
    pub is_named: bool,
}

impl Passed for Creation {
    fn word(self) -> Value {
        Value(i64::from(self.face_up) | i64::from(self.is_named) << 1)
    }

    #[inline]
    fn from_word(word: Value) -> Self {
        Self { face_up: word.0 & 1 != 0, is_named: word.0 & 2 != 0 }
    }
}

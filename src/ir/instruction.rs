//! The operations. None can reach outside its memory, whatever its operands hold.

use std::sync::Arc;

use super::Helper;
use crate::{
    check::{Arithmetic, Comparison},
    model::{Span, Value},
    state::ZoneWord,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

/// A block, by its number in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register),
    Constant(Value),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Constant(value)
    }
}

impl Operand {
    pub fn number(number: usize) -> Self {
        Self::Constant(Value(number as i64))
    }

    pub fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) => Some(register),
            Self::Constant(_) => None,
        }
    }

    pub fn constant(self) -> Option<Value> {
        match self {
            Self::Register(_) => None,
            Self::Constant(value) => Some(value),
        }
    }
}

/// A word of memory whose place is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Of the position.
    State(usize),
    /// Of the machine's working memory: its controls, then the arguments of a call or a move.
    Work(usize),
}

/// An operation on whole words, whatever they stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bitwise {
    And,
    Or,
    AndNot,
    /// It wraps.
    Add,
}

impl Bitwise {
    pub fn apply(self, left: Value, right: Value) -> Value {
        Value(match self {
            Self::And => left.0 & right.0,
            Self::Or => left.0 | right.0,
            Self::AndNot => left.0 & !right.0,
            Self::Add => left.0.wrapping_add(right.0),
        })
    }
}

/// One dimension of a table: the `size` values from `first` on, and then one place for all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub value: Operand,
    pub first: Value,
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Copy {
        to: Register,
        from: Operand,
    },
    Bitwise {
        to: Register,
        operation: Bitwise,
        left: Operand,
        right: Operand,
    },
    /// The mask that has only this value, where bit 0 stands for `first`; empty if it has no bit.
    Bit {
        to: Register,
        value: Operand,
        first: Value,
    },
    /// One of two words, by whether two others are equal. It cannot be mispredicted, as a branch can.
    Select {
        to: Register,
        left: Operand,
        right: Operand,
        equal: Operand,
        unequal: Operand,
    },
    /// How many members a mask has.
    Ones {
        to: Register,
        mask: Operand,
    },
    /// The language's arithmetic. What is not a whole number goes to [`Helper::Calculate`].
    Calculate {
        to: Register,
        operation: Arithmetic,
        left: Operand,
        right: Operand,
        span: Span,
    },
    Load {
        to: Register,
        cell: Cell,
    },
    Store {
        cell: Cell,
        value: Operand,
    },
    /// A word of a zone's record, or of the missing one's.
    OfZone {
        to: Register,
        zone: Operand,
        word: ZoneWord,
    },
    /// The same for a card. Past the [`CardWord`](crate::state::CardWord)s are its counters.
    OfCard {
        to: Register,
        card: Operand,
        word: usize,
    },
    /// One of the position's words from `start` on, which are laid out as a table's entries are.
    OfRow {
        to: Register,
        start: usize,
        key: Key,
    },
    /// An entry of one of the function's tables, whose last key changes fastest.
    Lookup {
        to: Register,
        table: usize,
        keys: Vec<Key>,
    },
    /// Sets a variable's word, on the record.
    Assign {
        word: usize,
        value: Operand,
    },
    /// Takes fuel. With none left, the function ends at once with a fault.
    Spend {
        amount: usize,
        span: Span,
    },
    /// Adds a move for each bit of a mask: the option, then these words, then the value that much above `first`.
    Offer {
        option: usize,
        words: Vec<Operand>,
        first: Operand,
        mask: Operand,
    },
    Call {
        to: Register,
        helper: Helper,
        arguments: Vec<Operand>,
        span: Span,
    },
}

/// What a branch asks of two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Equal,
    /// Whether two masks share a member.
    Meets,
    /// Of the words themselves.
    Less,
    /// The language's comparison. What is not a whole number goes to [`Helper::Compare`].
    Compare(Comparison, Span),
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Jump(Label),
    Branch {
        test: Test,
        left: Operand,
        right: Operand,
        yes: Label,
        no: Label,
    },
    /// To the case that a whole number gives.
    Switch {
        value: Operand,
        cases: Vec<Label>,
        default: Label,
    },
    /// Takes a mask's lowest member out of it, as the value that much above `first`.
    Next {
        mask: Register,
        item: Register,
        first: Value,
        body: Label,
        done: Label,
    },
    /// Leaves the function. With a frame, it will be entered again at one of that frame's entries.
    Signal {
        signal: u32,
        frame: Option<Frame>,
    },
}

/// A table's entries.
pub type Entries = Arc<[Value]>;

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut Register> {
        match self {
            Self::Copy { to, .. }
            | Self::Bitwise { to, .. }
            | Self::Bit { to, .. }
            | Self::Select { to, .. }
            | Self::Ones { to, .. }
            | Self::Calculate { to, .. }
            | Self::Load { to, .. }
            | Self::OfZone { to, .. }
            | Self::OfCard { to, .. }
            | Self::OfRow { to, .. }
            | Self::Lookup { to, .. }
            | Self::Call { to, .. } => Some(to),
            Self::Store { .. } | Self::Assign { .. } | Self::Spend { .. } | Self::Offer { .. } => None,
        }
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        match self {
            Self::Load { .. } | Self::Spend { .. } => Vec::new(),
            Self::Copy { from: only, .. }
            | Self::Bit { value: only, .. }
            | Self::Ones { mask: only, .. }
            | Self::Store { value: only, .. }
            | Self::OfZone { zone: only, .. }
            | Self::OfCard { card: only, .. }
            | Self::OfRow { key: Key { value: only, .. }, .. }
            | Self::Assign { value: only, .. } => vec![only],
            Self::Bitwise { left, right, .. } | Self::Calculate { left, right, .. } => vec![left, right],
            Self::Select { left, right, equal, unequal, .. } => vec![left, right, equal, unequal],
            Self::Lookup { keys, .. } => keys.iter_mut().map(|key| &mut key.value).collect(),
            Self::Offer { words, first, mask, .. } => words.iter_mut().chain([first, mask]).collect(),
            Self::Call { arguments, .. } => arguments.iter_mut().collect(),
        }
    }

    /// Whether all that it does is give its result: it changes nothing, and cannot fault.
    pub fn is_harmless(&self) -> bool {
        match self {
            Self::Copy { .. }
            | Self::Bitwise { .. }
            | Self::Bit { .. }
            | Self::Select { .. }
            | Self::Ones { .. }
            | Self::Load { .. }
            | Self::OfZone { .. }
            | Self::OfCard { .. }
            | Self::OfRow { .. }
            | Self::Lookup { .. } => true,
            Self::Call { helper, .. } => helper.is_harmless(),
            Self::Calculate { .. }
            | Self::Store { .. }
            | Self::Assign { .. }
            | Self::Spend { .. }
            | Self::Offer { .. } => false,
        }
    }
}

impl Exit {
    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        match self {
            Self::Branch { left, right, .. } => vec![left, right],
            Self::Switch { value, .. } => vec![value],
            Self::Jump(_) | Self::Next { .. } | Self::Signal { .. } => Vec::new(),
        }
    }

    /// The blocks that can run next without leaving the function, the likeliest first.
    pub fn labels_mut(&mut self) -> Vec<&mut Label> {
        match self {
            Self::Jump(only) => vec![only],
            Self::Branch { yes: first, no: second, .. } | Self::Next { body: first, done: second, .. } => {
                vec![first, second]
            }
            Self::Switch { cases, default, .. } => cases.iter_mut().chain([default]).collect(),
            Self::Signal { .. } => Vec::new(),
        }
    }

    pub fn labels(&self) -> Vec<Label> {
        self.clone().labels_mut().into_iter().map(|label| *label).collect()
    }
}

/// The entries that share one set of saved registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame(pub usize);

//! The intermediate representation that both back ends run: functions of blocks, over registers that each hold a word.
//!
//! A function never calls another, and never waits. It gives a [`Signal`] to whoever runs it, with its live registers
//! on the state's stack, and is entered again later. So a plan's place is part of the state, and is the same in both
//! back ends.

mod function;
mod helper;
mod instruction;
mod module;
pub mod passes;

pub use function::{Block, Entry, Function};
pub use helper::{Creation, Helper, Passed};
pub use instruction::{Bitwise, Cell, Entries, Exit, Frame, Instruction, Key, Label, Operand, Register, Test};
pub use module::{Argument, Control, DecisionFacts, Module, OptionFacts, Signal};

//! Turns [`Rules`] into closures over a [`Machine`].
//!
//! Every construct has one plain translation (`values`, `conditions`, `lists`, `plans`, `menus`). Where
//! a table's cards fit in masks, three things make it quicker and change no result: constants are
//! folded (`fold`), what depends only on cards' content is looked up (`tables`), and guards are
//! applied to all candidates at once (`sieves`).

mod arithmetic;
mod conditions;
mod effects;
mod fold;
mod lists;
mod menus;
mod observe;
mod options;
mod plans;
mod program;
mod sets;
mod sieves;
mod tables;
mod values;
mod ways;

use std::sync::{Arc, OnceLock, Weak};

pub use conditions::Test;
pub use menus::List;
pub use program::{Attempt, Mode, OptionInfo, Program, wants_masks};
pub use ways::{Moves, Turn};

use crate::{
    check::Rules,
    machine::Machine,
    model::{Span, Value},
};

pub type Code<T> = Box<dyn Fn(&mut Machine) -> T + Send + Sync>;

/// How a plan came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// The game ended, or there is a fault.
    Stop,
    Fail,
    /// It came to a decision that the script does not settle.
    Wait,
}

/// A compiled value. The commonest forms need no call.
pub enum Operand {
    Constant(Value),
    Slot(usize),
    /// A function of a slot's value, as a table that starts at a value and ends with missing.
    Lookup(usize, Value, Arc<[Value]>),
    Code(Code<Value>),
}

impl Operand {
    fn code(code: impl Fn(&mut Machine) -> Value + Send + Sync + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    #[inline(always)]
    pub fn get(&self, machine: &mut Machine) -> Value {
        match self {
            Self::Slot(slot) => machine.slots[*slot],
            Self::Constant(value) => *value,
            Self::Lookup(slot, base, entries) => {
                let index = usize::try_from(machine.slots[*slot].0.wrapping_sub(base.0) as u64).unwrap_or(usize::MAX);
                entries.get(index).or(entries.last()).copied().unwrap_or(Value::MISSING)
            }
            Self::Code(code) => code(machine),
        }
    }
}

enum CompiledRoutine {
    Plan(Code<Flow>),
    Value(Operand),
}

type Routines = OnceLock<Vec<CompiledRoutine>>;

pub struct Compiler<'a> {
    rules: &'a Rules,
    /// The machine that the program is for. Constants and tables are worked out on it.
    machine: &'a mut Machine,
    mode: Mode,
    /// Whether tables and sieves are in use.
    quick: bool,
    /// Whether two cards can be copies of one definition.
    copies: bool,
    tables: tables::Cache,
    options: Vec<OptionInfo>,
    routines: Weak<Routines>,
    plan_of: Arc<[u32]>,
    hoisting: Option<sieves::Hoisting>,
    /// Whether some step may have to undo a part of itself.
    retraces: bool,
    /// How many queries are around the term that is being compiled.
    queries: usize,
    /// Every condition that the observed program reports on.
    conditions: Vec<Span>,
}

impl Compiler<'_> {
    fn fresh_slot(&mut self) -> usize {
        self.machine.slots.push(Value::MISSING);
        self.machine.slots.len() - 1
    }
}

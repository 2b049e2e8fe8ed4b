//! Which back end runs a function.

use std::sync::{
    OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{Machine, vm::Bytecode};
use crate::{
    ir::Function,
    model::{Code, Error, quoted},
};

/// What runs a table's plans. Results, seeds and limits are the same for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The interpreter at first, and native code for each plan that has run for about as long as compiling it takes.
    #[default]
    Automatic,
    /// Only the interpreter.
    Interpreter,
    /// Native code from the start. Without the Cargo feature `native`, or on a processor that it lacks, the interpreter.
    Native,
}

impl Backend {
    /// The one that the environment variable `COUPES_BACKEND` names, as `vm` or `native`.
    pub fn from_environment() -> Result<Self, Error> {
        match std::env::var("COUPES_BACKEND").unwrap_or_default().as_str() {
            "" => Ok(Self::Automatic),
            "vm" => Ok(Self::Interpreter),
            "native" => Ok(Self::Native),
            other => Err(Error::plain(
                Code::Request,
                format!("COUPES_BACKEND is {}; it can be `vm` or `native`", quoted(other)),
            )),
        }
    }
}

/// How many operations the interpreter runs in the time that it takes to compile a function, and each of its
/// instructions.
const COST_OF_A_FUNCTION: u64 = 300_000;
const COST_OF_AN_INSTRUCTION: u64 = 4_000;
/// Compiling a function of more instructions would stall a run for seconds.
const LARGEST_COMPILED: usize = 20_000;

#[cfg(feature = "native")]
use super::native::Native;

/// Without the feature there is no native code.
#[cfg(not(feature = "native"))]
enum Native {}

#[cfg(not(feature = "native"))]
impl Native {
    fn compile(_: &Function, _: &Machine) -> Option<Self> {
        None
    }

    fn run(&self, _: &mut Machine, _: u32) -> u32 {
        match *self {}
    }
}

/// One function, ready to run.
pub struct Executable {
    function: Function,
    bytecode: Bytecode,
    /// The operations that the interpreter may still run before it is compiled. Threads may lose one another's counts.
    patience: AtomicU64,
    native: OnceLock<Option<Native>>,
}

impl Executable {
    pub fn new(function: Function, bytecode: Bytecode, backend: Backend) -> Self {
        let patience = match backend {
            _ if function.size() > LARGEST_COMPILED => u64::MAX,
            Backend::Automatic => COST_OF_A_FUNCTION + COST_OF_AN_INSTRUCTION * function.size() as u64,
            Backend::Interpreter => u64::MAX,
            Backend::Native => 0,
        };
        let native = if patience == u64::MAX { OnceLock::from(None) } else { OnceLock::new() };
        Self { function, bytecode, patience: patience.into(), native }
    }

    pub fn is_native(&self) -> bool {
        matches!(self.native.get(), Some(Some(_)))
    }

    /// Runs from an entry to the next signal.
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine, entry: u32) -> u32 {
        match self.native.get() {
            Some(Some(native)) => native.run(machine, entry),
            Some(None) => self.bytecode.run(machine, entry).0,
            None => self.warm_up(machine, entry),
        }
    }

    #[inline(never)]
    fn warm_up(&self, machine: &mut Machine, entry: u32) -> u32 {
        let patience = self.patience.load(Relaxed);
        if patience == 0 {
            self.native.get_or_init(|| Native::compile(&self.function, machine));
            return self.run(machine, entry);
        }
        let (signal, operations) = self.bytecode.run(machine, entry);
        self.patience.store(patience.saturating_sub(operations), Relaxed);
        signal
    }
}

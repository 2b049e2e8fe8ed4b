//! Errors while a plan runs.
//!
//! The hot path returns plain values, so a fault is left on the machine instead. It empties the fuel,
//! which stops every loop, and the step is undone when the plan returns.

use super::Machine;
use crate::model::{Code, Span, Value};

#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    pub span: Span,
    /// Words with a `{}` for each value. Only the engine knows what cards and piles are called.
    pub message: String,
    pub values: Vec<Value>,
    /// The definitions of the current card and of those whose tricks it is in.
    pub makers: Vec<u32>,
}

impl Machine {
    /// Leaves a fault, unless there is one already, and gives a value to go on with.
    #[cold]
    pub fn fail(&mut self, code: Code, span: Span, message: impl Into<String>, values: &[Value]) -> Value {
        if self.fault.is_none() {
            let makers = self.house.makers();
            self.fault = Some(Box::new(Fault { code, span, message: message.into(), values: values.to_vec(), makers }));
        }
        self.fuel = -1;
        Value::MISSING
    }

    #[inline]
    pub fn take_fault(&mut self) -> Result<(), Box<Fault>> {
        if self.fault.is_none() { Ok(()) } else { self.fault.take().map_or(Ok(()), Err) }
    }

    #[cold]
    pub fn mistyped(&mut self, span: Span, wanted: &str, found: Value) -> Value {
        self.fail(Code::Type, span, format!("expected {wanted}, found {{}}"), &[found])
    }

    /// Takes fuel for some operations, and says whether to go on.
    #[inline]
    pub fn spend(&mut self, operations: usize, span: Span) -> bool {
        self.fuel -= operations as i64;
        self.fuel >= 0 || self.run_dry(span)
    }

    #[cold]
    fn run_dry(&mut self, span: Span) -> bool {
        if self.fault.is_none() {
            let message = format!("one step passed the limit of {} operations, so this may never end", self.allowance);
            self.fail(Code::Limit, span, message, &[]);
        }
        false
    }
}

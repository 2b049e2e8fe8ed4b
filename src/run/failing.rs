//! Leaving a fault on a machine, and the limits that do.
//!
//! Helpers return plain values, so a fault is left on the machine instead. It empties the fuel, which stops every
//! long loop, and is found when the function is left.

use super::{Fault, Faulted, Machine};
use crate::{
    ir::Control,
    model::{Code, Span, Value, limits},
};

impl Machine {
    /// Leaves a fault, unless there is one already, and gives a value to go on with.
    #[cold]
    pub(super) fn fail(&mut self, code: Code, span: Span, message: impl Into<String>, values: &[Value]) -> Value {
        if self.fault.is_none() {
            self.fault = Some(self.new_fault(code, span, message, values));
        }
        self.set_control(Control::Fuel, Value(-1));
        Value::MISSING
    }

    #[cold]
    pub fn new_fault(&self, code: Code, span: Span, message: impl Into<String>, values: &[Value]) -> Box<Fault> {
        let (makers, fuel) = (self.state.house().makers(), self.control(Control::Fuel));
        Box::new(Fault { code, span, message: message.into(), values: values.to_vec(), help: None, makers, fuel })
    }

    #[inline(always)]
    pub(super) fn take_fault(&mut self) -> Faulted<()> {
        if self.fault.is_none() { Ok(()) } else { self.fault.take().map_or(Ok(()), Err) }
    }

    #[cold]
    pub(super) fn mistyped(&mut self, span: Span, wanted: &str, found: Value) -> Value {
        self.fail(Code::Type, span, format!("expected {wanted}, found {{}}"), &[found])
    }

    /// Takes fuel for some operations, and says whether to go on.
    #[inline]
    pub(super) fn spend(&mut self, operations: usize, span: Span) -> bool {
        let fuel = &mut self.work[Control::Fuel as usize];
        fuel.0 -= operations as i64;
        fuel.0 >= 0 || self.run_dry(span)
    }

    #[cold]
    pub(super) fn run_dry(&mut self, span: Span) -> bool {
        if self.fault.is_none() {
            let message = format!("one step passed the limit of {} operations, so this may never end", self.allowance);
            let help = Some("if it does end, raise the limit with --max-steps");
            self.fault = Some(Box::new(Fault { help, ..*self.new_fault(Code::Limit, span, message, &[]) }));
        }
        false
    }

    #[inline]
    pub fn check_steps_without_decision(&self, steps: i64) -> Faulted<()> {
        if steps <= self.allowance {
            return Ok(());
        }
        let message =
            format!("play passed the limit of {} steps with no decision, so it may never end", self.allowance);
        Err(self.new_fault(Code::Limit, Span::default(), message, &[]))
    }

    /// Whether the history has room for more.
    #[inline]
    pub(super) fn has_room(&mut self, more: usize, span: Span) -> bool {
        let has_room = self.state.history_size() + more <= limits::CHANGES;
        if !has_room {
            self.fail(Code::Limit, span, format!("the history passed the limit of {} changes", limits::CHANGES), &[]);
        }
        has_room
    }

    /// Gives a value that has just been computed, unless there are now too many.
    #[inline]
    pub(super) fn computed(&mut self, value: Value, span: Span) -> Value {
        if self.state.pool.bytes() <= limits::VALUE_BYTES {
            return value;
        }
        let message =
            format!("the run's lists, texts and decimals passed the limit of {} MiB", limits::VALUE_BYTES >> 20);
        self.fail(Code::Limit, span, message, &[])
    }

    #[cold]
    pub(super) fn too_long(&mut self, span: Span) -> Value {
        self.fail(Code::Limit, span, format!("a list passed the limit of {} items", limits::CARDS), &[])
    }

    /// Says what to do about the fault that has been left, unless that says so itself.
    #[cold]
    pub(super) fn advise(&mut self, help: &'static str) {
        self.fault.iter_mut().for_each(|fault| fault.help = fault.help.or(Some(help)));
    }
}

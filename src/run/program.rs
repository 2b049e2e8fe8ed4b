//! A table's code, and running it from one point to the next that matters.

use std::{
    hash::BuildHasher,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use foldhash::quality::FixedState;

use super::{Backend, Faulted, Machine, Move, backend::Executable, vm::Assembler};
use crate::{
    ir::{Control, DecisionFacts, Module, OptionFacts, Signal},
    model::{Code, Set, Span, Value, limits},
    state::Point,
};

/// How the house starts one of the table's plans.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    /// Nothing, if no card that has the plan can come into the house.
    pub function: Option<u32>,
    /// Whether its steps need entries in the history.
    pub is_recorded: bool,
}

pub struct Program {
    /// Tells a machine whether its registers have this program's constants.
    identity: u64,
    executables: Vec<Executable>,
    registers: Vec<Value>,
    signals: Vec<Signal>,
    secretive: Set<Point>,
    pub(super) agains: Vec<(u32, Span)>,
    argument_count: usize,
    pub options: Vec<OptionFacts>,
    /// A hash of each one's name.
    pub name_hashes: Vec<u64>,
    /// Each definition's plan, once attached plans are given out; past the last if it has none.
    pub plan_of: Arc<[u32]>,
    pub starts: Vec<Start>,
}

/// Where running came to.
pub(super) enum Halt<'p> {
    Done,
    Through,
    Failed(Span),
    Reached(&'p DecisionFacts),
    Listed(&'p DecisionFacts),
}

impl Program {
    pub fn new(module: Module, plan_of: Arc<[u32]>, starts: Vec<Start>, backend: Backend) -> Self {
        static PROGRAMS: AtomicU64 = AtomicU64::new(1);
        let mut assembler = Assembler::new(&module.functions);
        let executable = |mut function| {
            let bytecode = assembler.assemble(&mut function);
            Executable::new(function, bytecode, backend)
        };
        Self {
            identity: PROGRAMS.fetch_add(1, Relaxed),
            executables: module.functions.into_iter().map(executable).collect(),
            registers: assembler.into_registers(),
            secretive: module.signals.iter().filter_map(secretive_head).collect(),
            signals: module.signals,
            agains: module.agains,
            argument_count: module.argument_count,
            name_hashes: module.options.iter().map(|option| FixedState::default().hash_one(&option.name)).collect(),
            options: module.options,
            plan_of,
            starts,
        }
    }

    /// Whether any of it has been compiled to native code so far.
    pub fn has_native_code(&self) -> bool {
        self.executables.iter().any(Executable::is_native)
    }

    /// Whether a plan that waits here may hold, or have come by, something that a player does not know.
    pub fn keeps_secrets(&self, head: Point) -> bool {
        self.secretive.contains(&head)
    }

    #[inline]
    pub fn start_of(&self, definition: u32) -> Option<&Start> {
        self.starts.get(self.plan_of[definition as usize] as usize)
    }

    /// Readies a machine for one step's worth of this program.
    #[inline(always)]
    pub(super) fn prepare(&self, machine: &mut Machine, ahead: Value) {
        if machine.prepared_for != self.identity {
            self.install(machine);
        }
        machine.set_control(Control::Ahead, ahead);
        machine.set_control(Control::Fuel, Value(machine.allowance));
    }

    #[cold]
    fn install(&self, machine: &mut Machine) {
        machine.prepared_for = self.identity;
        machine.registers.clone_from(&self.registers);
        machine.arguments_end = Control::COUNT + self.argument_count;
        machine.offers_start = machine.arguments_end;
        machine.work.resize(machine.work.len().max(machine.offers_start + 64), Value(0));
        machine.clear_offers();
    }

    /// Passes a move's arguments, and gives the point that plays it.
    #[inline(always)]
    pub(super) fn pass(&self, machine: &mut Machine, played: Move<'_>) -> Point {
        for (cell, &argument) in machine.work[Control::COUNT..].iter_mut().zip(played.arguments()) {
            *cell = argument;
        }
        machine.set_control(Control::Mover, played.0[1]);
        self.options[played.option()].body
    }

    /// Runs from a point, through calls and trials, until the plan ends, fails or comes to a decision.
    #[inline(always)]
    pub(super) fn run(&self, machine: &mut Machine, mut point: Point) -> Faulted<Halt<'_>> {
        machine.clear_offers();
        loop {
            let signal = self.executables[point.function as usize].run(machine, point.entry);
            machine.take_fault()?;
            point = match &self.signals[signal as usize] {
                Signal::Listed(decision) => return Ok(Halt::Listed(decision)),
                Signal::Reached(decision) => return Ok(Halt::Reached(decision)),
                Signal::Done => return Ok(Halt::Done),
                Signal::Through => return Ok(Halt::Through),
                Signal::Failed(span) => return Ok(Halt::Failed(*span)),
                &Signal::Probe { tag, inside, passed, failed } => {
                    if self.probe(machine, tag, inside)? {
                        passed
                    } else {
                        failed
                    }
                }
                &Signal::Call { function, back, tells, span } => call(machine, function, back, tells, span)?,
                Signal::Return => back(machine),
            };
        }
    }

    /// The result of a function that only computes. The position is as it was, wherever its plan is waiting.
    pub fn evaluate(&self, machine: &mut Machine, function: u32, arguments: &[Value]) -> Faulted<Value> {
        self.prepare(machine, Value(0));
        machine.work[Control::COUNT..][..arguments.len()].copy_from_slice(arguments);
        let (height, calls) = (machine.state.stack().len(), machine.state.count_call(0) as i64);
        if let Err(fault) = self.run(machine, Point { function, entry: 0 }) {
            machine.state.stack_mut().truncate(height);
            let deeper = machine.state.count_call(0) as i64 - calls;
            machine.state.count_call(-deeper);
            return Err(fault);
        }
        Ok(machine.work[Control::COUNT])
    }

    /// The results of a function of a move's player and parameters, and some more values. The machine keeps the moves that it has.
    #[inline]
    pub fn judge<'m>(
        &self,
        machine: &'m mut Machine,
        function: u32,
        played: Move<'_>,
        more: &[Value],
    ) -> Faulted<&'m [Value]> {
        self.prepare(machine, Value(0));
        machine.work[Control::COUNT] = played.0[1];
        let parameters = self.options[played.option()].parameters.iter().map(|&position| played.arguments()[position]);
        for (cell, value) in machine.work[Control::COUNT + 1..machine.arguments_end]
            .iter_mut()
            .zip(parameters.chain(more.iter().copied()))
        {
            *cell = value;
        }
        machine.aside(|machine| self.evaluate(machine, function, &[]))?;
        Ok(&machine.work[Control::COUNT..machine.arguments_end])
    }

    /// The arguments that a move is spelled with.
    pub fn spelled<'m>(&self, played: Move<'m>) -> impl Iterator<Item = Value> + use<'_, 'm> {
        self.options[played.option()].spelled_among(played.arguments())
    }
}

fn secretive_head(signal: &Signal) -> Option<Point> {
    if let Signal::Reached(decision) = signal { decision.keeps_secrets.then_some(decision.head) } else { None }
}

#[inline(never)]
fn call(machine: &mut Machine, function: u32, back: Point, tells: bool, span: Span) -> Faulted<Point> {
    if machine.state.count_call(1) > limits::CALL_DEPTH {
        let what = if tells { "events tell one another" } else { "calls are nested" };
        let mut fault =
            machine.new_fault(Code::Limit, span, format!("{what} past the limit of {} deep", limits::CALL_DEPTH), &[]);
        fault.help = tells.then_some("give a handler a `when` that stops holding, so that the chain ends");
        return Err(fault);
    }
    machine.state.stack_mut().push(Value(i64::from(back.function) << 32 | i64::from(back.entry)));
    Ok(Point { function, entry: 0 })
}

#[inline(never)]
fn back(machine: &mut Machine) -> Point {
    machine.state.count_call(-1);
    let back = machine.state.stack_mut().pop().expect("a function returns only to a call");
    Point { function: (back.0 >> 32) as u32, entry: back.0 as u32 }
}

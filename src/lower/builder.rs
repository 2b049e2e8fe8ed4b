//! Writes one function, an instruction at a time.

use crate::{
    ir::{
        Bitwise, Block, Cell, Entries, Entry, Exit, Frame, Function, Helper, Instruction, Label, Operand, Register,
        Signal, Test,
    },
    model::{Span, Value},
    state::Point,
};

pub const NONE: Operand = Operand::Constant(Value::mask(0));
pub const ALL: Operand = Operand::Constant(Value::mask(u64::MAX));
pub const MISSING: Operand = Operand::Constant(Value::MISSING);

pub struct Builder {
    function: Function,
    number: u32,
    /// The block that is being written; none after one has ended, until the next starts.
    current: Option<Label>,
    frames: usize,
    size: usize,
}

impl Builder {
    /// Starts the module's function of this number.
    pub fn new(number: u32) -> Self {
        let mut builder = Self { function: Function::default(), number, current: None, frames: 0, size: 0 };
        let label = builder.label();
        builder.function.entries.push(Entry { label, frame: None });
        builder.start(label);
        builder
    }

    pub fn finish(self) -> Function {
        self.function
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn register(&mut self) -> Register {
        self.function.register()
    }

    pub fn label(&mut self) -> Label {
        self.function
            .blocks
            .push(Block { instructions: Vec::new(), exit: Exit::Signal { signal: Signal::DONE, frame: None } });
        Label(self.function.blocks.len() - 1)
    }

    pub fn frame(&mut self) -> Frame {
        self.frames += 1;
        Frame(self.frames - 1)
    }

    /// A new way in, after a signal that has this frame.
    pub fn entry(&mut self, frame: Frame) -> (Point, Label) {
        let label = self.label();
        self.function.entries.push(Entry { label, frame: Some(frame) });
        (Point { function: self.number, entry: self.function.entries.len() as u32 - 1 }, label)
    }

    pub fn table(&mut self, entries: &Entries) -> usize {
        self.function.tables.push(entries.clone());
        self.function.tables.len() - 1
    }

    /// The block that is being written. After an ending, that is one which nothing reaches.
    pub fn current(&mut self) -> Label {
        let label = self.current.unwrap_or_else(|| self.label());
        *self.current.insert(label)
    }

    /// Goes on writing in a block, and leaves the last as it is.
    pub fn start(&mut self, label: Label) {
        self.current = Some(label);
    }

    /// Goes on writing in a block, which the last runs into.
    pub fn place(&mut self, label: Label) {
        self.jump(label);
        self.start(label);
    }

    pub fn emit(&mut self, instruction: Instruction) {
        let current = self.current();
        self.function.blocks[current.0].instructions.push(instruction);
        self.size += 1;
    }

    /// Emits an instruction, given a new register for its result.
    pub fn compute(&mut self, instruction: impl FnOnce(Register) -> Instruction) -> Operand {
        let to = self.register();
        self.emit(instruction(to));
        to.into()
    }

    pub fn end(&mut self, exit: Exit) {
        if let Some(current) = self.current.take() {
            self.function.blocks[current.0].exit = exit;
            self.size += 1;
        }
    }

    pub fn jump(&mut self, label: Label) {
        self.end(Exit::Jump(label));
    }

    pub fn branch(&mut self, test: Test, left: Operand, right: Operand, yes: Label, no: Label) {
        match (test, left.constant().zip(right.constant())) {
            (Test::Equal, Some((left, right))) => self.jump(if left == right { yes } else { no }),
            (Test::Meets, Some((left, right))) => self.jump(if left.0 & right.0 != 0 { yes } else { no }),
            _ => self.end(Exit::Branch { test, left, right, yes, no }),
        }
    }

    /// Goes to a block if two words are equal, and otherwise on.
    pub fn leave_if_equal(&mut self, left: Operand, right: Operand, to: Label) {
        let next = self.label();
        self.branch(Test::Equal, left, right, to, next);
        self.start(next);
    }

    /// Goes on if a test holds, and otherwise to a block.
    pub fn leave_unless(&mut self, test: Test, left: Operand, right: Operand, to: Label) {
        let next = self.label();
        self.branch(test, left, right, next, to);
        self.start(next);
    }

    pub fn signal(&mut self, signal: u32, frame: Option<Frame>) {
        self.end(Exit::Signal { signal, frame });
    }

    pub fn copy(&mut self, to: Register, from: Operand) {
        self.emit(Instruction::Copy { to, from });
    }

    /// A new register that starts with this value, and may be given others.
    pub fn variable(&mut self, from: Operand) -> Register {
        let register = self.register();
        self.copy(register, from);
        register
    }

    pub fn load(&mut self, cell: Cell) -> Operand {
        self.compute(|to| Instruction::Load { to, cell })
    }

    pub fn store(&mut self, cell: Cell, value: Operand) {
        self.emit(Instruction::Store { cell, value });
    }

    pub fn call(&mut self, helper: Helper, arguments: &[Operand], span: Span) -> Operand {
        self.compute(|to| Instruction::Call { to, helper, arguments: arguments.to_vec(), span })
    }

    pub fn bitwise(&mut self, operation: Bitwise, left: Operand, right: Operand) -> Operand {
        match (operation, left, right) {
            (_, Operand::Constant(left), Operand::Constant(right)) => operation.apply(left, right).into(),
            (Bitwise::And, ALL, only) | (Bitwise::And, only, ALL) | (Bitwise::Or, NONE, only) => only,
            (Bitwise::Or | Bitwise::AndNot | Bitwise::Add, only, NONE) => only,
            (Bitwise::And | Bitwise::AndNot, NONE, _) | (Bitwise::And, _, NONE) | (Bitwise::AndNot, _, ALL) => NONE,
            (Bitwise::And, ..) if left == right => left,
            _ => self.compute(|to| Instruction::Bitwise { to, operation, left, right }),
        }
    }

    /// Changes a register in place.
    pub fn update(&mut self, register: Register, operation: Bitwise, right: Operand) {
        self.emit(Instruction::Bitwise { to: register, operation, left: register.into(), right });
    }
}

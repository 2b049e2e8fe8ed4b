//! Turns a function's blocks into the interpreter's operations.

use super::{Address, Bytecode, Dimension, Fork, Operation, Slot};
use crate::{
    check::Arithmetic,
    ir::{Bitwise, Block, Cell, Exit, Function, Instruction, Key, Label, Operand, Test},
    model::{OrderedSet, Value},
    run::{helpers::callable, offers::heading},
};

/// A program's functions share their registers, since none keeps any while another runs. The constants follow.
pub struct Assembler {
    temporaries: u32,
    constants: OrderedSet<Value>,
}

impl Assembler {
    pub fn new(functions: &[Function]) -> Self {
        let temporaries = functions.iter().map(|function| function.register_count).max().unwrap_or(0);
        Self { temporaries, constants: OrderedSet::default() }
    }

    /// The registers as a machine must have them.
    pub fn into_registers(self) -> Vec<Value> {
        std::iter::repeat_n(Value(0), self.temporaries as usize).chain(self.constants).collect()
    }

    pub fn assemble(&mut self, function: &mut Function) -> Bytecode {
        let (reads, _) = function.census();
        let (mut addresses, mut length) = (Vec::with_capacity(function.blocks.len()), 0);
        for (number, block) in function.blocks.iter().enumerate() {
            addresses.push(length as Address);
            length += block.instructions.len() + 1
                - usize::from(runs_on(block, number) || tested_cell(block, &reads).is_some());
        }
        let mut operations = Vec::with_capacity(length);
        for (number, block) in function.blocks.iter().enumerate() {
            let cell = tested_cell(block, &reads);
            for instruction in &block.instructions[..block.instructions.len() - usize::from(cell.is_some())] {
                operations.push(self.instruction(instruction, function));
            }
            if !runs_on(block, number) {
                operations.push(self.exit(&block.exit, cell, &addresses));
            }
        }
        Bytecode {
            operations: operations.into(),
            entries: function.entries.iter().map(|entry| addresses[entry.label.0]).collect(),
        }
    }

    fn slot(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Register(register) => register.0,
            Operand::Constant(value) => self.temporaries + self.constants.insert_full(value).0 as u32,
        }
    }

    fn dimension(&mut self, key: &Key) -> Dimension {
        Dimension { value: self.slot(key.value), size: key.size as u32, first: key.first }
    }

    fn instruction(&mut self, instruction: &Instruction, function: &Function) -> Operation {
        match *instruction {
            Instruction::Copy { to, from } => Operation::Copy { to: to.0, from: self.slot(from) },
            Instruction::Bitwise { to, operation, left, right } => {
                let (to, left, right) = (to.0, self.slot(left), self.slot(right));
                match operation {
                    Bitwise::And => Operation::And { to, left, right },
                    Bitwise::Or => Operation::Or { to, left, right },
                    Bitwise::AndNot => Operation::AndNot { to, left, right },
                    Bitwise::Add => Operation::Offset { to, left, right },
                }
            }
            Instruction::Bit { to, value, first } => Operation::Bit { to: to.0, value: self.slot(value), first },
            Instruction::Select { to, left, right, equal, unequal } => {
                let [left, right, equal, unequal] = [left, right, equal, unequal].map(|operand| self.slot(operand));
                Operation::Select { to: to.0, left, right, equal, unequal }
            }
            Instruction::Ones { to, mask } => Operation::Ones { to: to.0, mask: self.slot(mask) },
            Instruction::Calculate { to, operation: Arithmetic::Add, left, right, span } => {
                Operation::Add { to: to.0, left: self.slot(left), right: self.slot(right), span }
            }
            Instruction::Calculate { to, operation, left, right, span } => {
                Operation::Calculate { to: to.0, operation, left: self.slot(left), right: self.slot(right), span }
            }
            Instruction::Load { to, cell: Cell::State(word) } => Operation::LoadState { to: to.0, word: word as u32 },
            Instruction::Load { to, cell: Cell::Work(word) } => Operation::LoadWork { to: to.0, word: word as u32 },
            Instruction::Store { cell: Cell::State(word), value } => {
                Operation::StoreState { word: word as u32, value: self.slot(value) }
            }
            Instruction::Store { cell: Cell::Work(word), value } => {
                Operation::StoreWork { word: word as u32, value: self.slot(value) }
            }
            Instruction::OfZone { to, zone, word } => Operation::OfZone { to: to.0, zone: self.slot(zone), word },
            Instruction::OfCard { to, card, word } => {
                Operation::OfCard { to: to.0, card: self.slot(card), word: word as u32 }
            }
            Instruction::OfRow { to, start, ref key } => {
                Operation::OfRow { to: to.0, start: start as u32, key: self.dimension(key) }
            }
            Instruction::Lookup { to, table, ref keys } => {
                let entries = function.tables[table].clone();
                match &keys[..] {
                    [key] => Operation::Lookup { to: to.0, entries, key: self.dimension(key) },
                    [row, column] => {
                        Operation::LookupPair { to: to.0, entries, keys: [row, column].map(|key| self.dimension(key)) }
                    }
                    keys => Operation::LookupMany {
                        to: to.0,
                        entries,
                        keys: keys.iter().map(|key| self.dimension(key)).collect(),
                    },
                }
            }
            Instruction::Assign { word, value } => Operation::Assign { word: word as u32, value: self.slot(value) },
            Instruction::Spend { amount, span } => Operation::Spend { amount: amount as u32, span },
            Instruction::Offer { option, ref words, first, mask } => Operation::Offer {
                heading: heading(option, words.len()),
                first: self.slot(first),
                mask: self.slot(mask),
                words: words.iter().map(|&word| self.slot(word)).collect(),
            },
            Instruction::Call { to, helper, ref arguments, span } => {
                let arguments =
                    std::array::from_fn(|position| arguments.get(position).map_or(to.0, |&given| self.slot(given)));
                Operation::Call { to: to.0, helper: callable(helper), arguments, span }
            }
        }
    }

    /// `cell` is what an equality's left side would have been loaded from.
    fn exit(&mut self, exit: &Exit, cell: Option<Cell>, addresses: &[Address]) -> Operation {
        let address = |label: Label| addresses[label.0];
        match *exit {
            Exit::Jump(label) => Operation::Jump { to: address(label) },
            Exit::Branch { test, left, right, yes, no } => {
                let (left, right, fork) = (self.slot(left), self.slot(right), Fork(address(yes), address(no)));
                match (test, cell) {
                    (Test::Equal, None) => Operation::Equal { left, right, fork },
                    (Test::Equal, Some(Cell::State(word))) => Operation::StateEqual { word: word as u32, right, fork },
                    (Test::Equal, Some(Cell::Work(word))) => Operation::WorkEqual { word: word as u32, right, fork },
                    (Test::Meets, _) => Operation::Meets { left, right, fork },
                    (Test::Less, _) => Operation::Less { left, right, fork },
                    (Test::Compare(comparison, span), _) => Operation::Compare { comparison, left, right, fork, span },
                }
            }
            Exit::Switch { value, ref cases, default } => Operation::Switch {
                value: self.slot(value),
                cases: cases.iter().map(|&case| address(case)).collect(),
                default: address(default),
            },
            Exit::Next { mask, item, first, body, done } => {
                Operation::Next { mask: mask.0, item: item.0, first, fork: Fork(address(body), address(done)) }
            }
            Exit::Signal { signal, .. } => Operation::Signal { signal },
        }
    }
}

/// Whether a block needs no jump to the one after it.
fn runs_on(block: &Block, number: usize) -> bool {
    block.exit == Exit::Jump(Label(number + 1))
}

/// The cell that a block loads only to test it for equality as it ends.
fn tested_cell(block: &Block, reads: &[u32]) -> Option<Cell> {
    match (block.instructions.last()?, &block.exit) {
        (&Instruction::Load { to, cell }, &Exit::Branch { test: Test::Equal, left, .. }) => {
            (left == to.into() && reads[to.0 as usize] == 1).then_some(cell)
        }
        _ => None,
    }
}

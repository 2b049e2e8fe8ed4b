//! Functions and their blocks.

use super::{Exit, Frame, Instruction, Label, Operand, Register, instruction::Entries};

#[derive(Clone, Debug)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
}

/// A way into a function. Its block is reached in no other way.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub label: Label,
    pub frame: Option<Frame>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub blocks: Vec<Block>,
    /// The first is where it starts.
    pub entries: Vec<Entry>,
    pub tables: Vec<Entries>,
    pub register_count: u32,
}

/// A register being read or written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read(Register),
    Write(Register),
}

impl Block {
    /// Visits every access to a register, in order.
    pub fn accesses(&mut self, mut visit: impl FnMut(Access)) {
        fn read(operands: Vec<&mut Operand>, visit: &mut impl FnMut(Access)) {
            for operand in operands {
                if let Operand::Register(register) = *operand {
                    visit(Access::Read(register));
                }
            }
        }
        for instruction in &mut self.instructions {
            read(instruction.operands_mut(), &mut visit);
            instruction.target_mut().into_iter().for_each(|register| visit(Access::Write(*register)));
        }
        read(self.exit.operands_mut(), &mut visit);
        if let Exit::Next { mask, item, .. } = self.exit {
            [Access::Read(mask), Access::Write(mask), Access::Write(item)].into_iter().for_each(visit);
        }
    }
}

impl Function {
    pub fn register(&mut self) -> Register {
        self.register_count += 1;
        Register(self.register_count - 1)
    }

    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.instructions.len() + 1).sum()
    }

    /// How many times each register is read, and how many written.
    pub fn census(&mut self) -> (Vec<u32>, Vec<u32>) {
        let (mut reads, mut writes) = (vec![0; self.register_count as usize], vec![0; self.register_count as usize]);
        for block in &mut self.blocks {
            block.accesses(|access| match access {
                Access::Read(register) => reads[register.0 as usize] += 1,
                Access::Write(register) => writes[register.0 as usize] += 1,
            });
        }
        (reads, writes)
    }

    /// How many ways there are into each block.
    pub fn ways_in(&self) -> Vec<u32> {
        let mut ways = vec![0; self.blocks.len()];
        let jumps = self.blocks.iter().flat_map(|block| block.exit.labels());
        jumps.chain(self.entries.iter().map(|entry| entry.label)).for_each(|label| ways[label.0] += 1);
        ways
    }
}

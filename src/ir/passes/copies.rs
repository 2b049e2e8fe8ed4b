//! Has an instruction put its result where the next would only copy it.

use crate::ir::{Function, Instruction, Operand};

pub fn compute_in_place(function: &mut Function) {
    let (reads, writes) = function.census();
    for block in &mut function.blocks {
        let mut kept: Vec<Instruction> = Vec::with_capacity(block.instructions.len());
        for instruction in block.instructions.drain(..) {
            if let Instruction::Copy { to, from: Operand::Register(from) } = instruction
                && (reads[from.0 as usize], writes[from.0 as usize]) == (1, 1)
                && let Some(target) =
                    kept.last_mut().and_then(Instruction::target_mut).filter(|target| **target == from)
            {
                *target = to;
            } else {
                kept.push(instruction);
            }
        }
        block.instructions = kept;
    }
}

//! Removes harmless instructions whose results are never read.

use crate::ir::{Function, Operand};

pub fn remove_unread(function: &mut Function) {
    let (mut reads, _) = function.census();
    // From the end, so that what only a removed instruction read goes too.
    for block in function.blocks.iter_mut().rev() {
        let mut kept = Vec::with_capacity(block.instructions.len());
        while let Some(mut instruction) = block.instructions.pop() {
            let is_read = instruction.target_mut().is_some_and(|target| reads[target.0 as usize] > 0);
            if is_read || !instruction.is_harmless() {
                kept.push(instruction);
                continue;
            }
            for operand in instruction.operands_mut() {
                if let Operand::Register(register) = operand {
                    reads[register.0 as usize] -= 1;
                }
            }
        }
        kept.reverse();
        block.instructions = kept;
    }
}

//! Uses a result that is at hand in place of computing it again, along each run of blocks that has one way in.

use crate::{
    ir::{Cell, Control, Function, Instruction, Operand, Register},
    model::Span,
};

/// How many results are remembered at a time. Older ones would cost a register each for little.
const REMEMBERED: usize = 32;

/// Instructions without their targets, each with where its result is.
type Known = Vec<(Instruction, Operand)>;

pub fn reuse_results(function: &mut Function) {
    let ((_, writes), ways_in) = (function.census(), function.ways_in());
    let is_settled = |operand: &Operand| match operand {
        Operand::Register(register) => writes[register.0 as usize] == 1,
        Operand::Constant(_) => true,
    };
    let mut replacements: Vec<Option<Operand>> = vec![None; writes.len()];
    let mut inherited = vec![Known::new(); function.blocks.len()];
    for (number, block) in function.blocks.iter_mut().enumerate() {
        let mut known = std::mem::take(&mut inherited[number]);
        block.instructions.retain_mut(|instruction| {
            replace(instruction.operands_mut(), &replacements);
            forget_what_changes(instruction, &mut known);
            let operands_are_settled = instruction.operands_mut().into_iter().all(|operand| is_settled(operand));
            let target = instruction.target_mut().map(|target| *target).filter(|&target| is_settled(&target.into()));
            let found = match (&*instruction, target) {
                _ if !operands_are_settled => None,
                (&Instruction::Assign { word, value }, _) => {
                    known.push((Instruction::Load { to: Register(0), cell: Cell::State(word) }, value));
                    None
                }
                (_, Some(target)) if instruction.is_harmless() => recall(instruction, target, &mut known),
                _ => None,
            };
            target.into_iter().for_each(|target| replacements[target.0 as usize] = found);
            found.is_none()
        });
        for label in block.exit.labels().into_iter().filter(|label| ways_in[label.0] == 1 && label.0 > number) {
            inherited[label.0].clone_from(&known);
        }
    }
    for block in &mut function.blocks {
        block.instructions.iter_mut().for_each(|instruction| replace(instruction.operands_mut(), &replacements));
        replace(block.exit.operands_mut(), &replacements);
    }
}

fn replace(operands: Vec<&mut Operand>, replacements: &[Option<Operand>]) {
    for operand in operands {
        if let Operand::Register(register) = *operand {
            *operand = replacements[register.0 as usize].unwrap_or(*operand);
        }
    }
}

/// Where an instruction's result is already. If nowhere, it is remembered.
fn recall(instruction: &Instruction, target: Register, known: &mut Known) -> Option<Operand> {
    let mut sought = instruction.clone();
    sought.target_mut().into_iter().for_each(|target| *target = Register(0));
    if let Instruction::Call { span, .. } = &mut sought {
        *span = Span::default();
    }
    let found = known.iter().find(|(other, _)| *other == sought).map(|&(_, result)| result);
    if found.is_none() {
        known.drain(..known.len().saturating_sub(REMEMBERED));
        known.push((sought, target.into()));
    }
    found
}

fn forget_what_changes(instruction: &Instruction, known: &mut Known) {
    let changed = match *instruction {
        Instruction::Store { cell, .. } => cell,
        Instruction::Assign { word, .. } => Cell::State(word),
        Instruction::Offer { .. } => Control::MoveCount.cell(),
        Instruction::Call { helper, .. } if helper.acts() => {
            let reads_no_memory = |other: &Instruction| {
                matches!(
                    other,
                    Instruction::Bitwise { .. }
                        | Instruction::Bit { .. }
                        | Instruction::Ones { .. }
                        | Instruction::Lookup { .. }
                )
            };
            return known.retain(|(other, _)| reads_no_memory(other));
        }
        _ => return,
    };
    known.retain(|(other, _)| !matches!(*other, Instruction::Load { cell, .. } if cell == changed));
}

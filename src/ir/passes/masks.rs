//! Drops an operation on masks that can change no bit, and joins two into one where that gives the same.

use crate::{
    ir::{Bitwise, Entries, Function, Instruction, Operand},
    model::Value,
};

/// What is known of a register that is written once.
#[derive(Clone, Copy)]
struct Known {
    /// The bits that it can have.
    bits: u64,
    origin: Option<(Bitwise, Operand, Operand)>,
    /// What has the same value.
    twin: Option<Operand>,
}

const UNKNOWN: Known = Known { bits: u64::MAX, origin: None, twin: None };
const ALL: Operand = Operand::Constant(Value::mask(u64::MAX));

pub fn simplify_masks(function: &mut Function) {
    let (_, writes) = function.census();
    let is_settled = |operand: Operand| operand.register().is_none_or(|register| writes[register.0 as usize] == 1);
    let mut known = vec![UNKNOWN; writes.len()];
    for block in &mut function.blocks {
        for instruction in &mut block.instructions {
            use_twins(instruction.operands_mut(), &known);
            let is_sure = instruction.operands_mut().into_iter().all(|operand| is_settled(*operand));
            if let Instruction::Bitwise { operation, left, right, .. } = instruction
                && is_sure
            {
                (*operation, *left, *right) = joined((*operation, *left, *right), &known);
            }
            if let Some(&mut target) = instruction.target_mut().filter(|target| is_settled((**target).into())) {
                let found = result(instruction, &function.tables, &known);
                known[target.0 as usize] = if is_sure { found } else { Known { bits: found.bits, ..UNKNOWN } };
            }
        }
        use_twins(block.exit.operands_mut(), &known);
    }
}

fn of(operand: Operand, known: &[Known]) -> Known {
    match operand {
        Operand::Register(register) => known[register.0 as usize],
        Operand::Constant(value) => Known { bits: value.bits(), ..UNKNOWN },
    }
}

fn use_twins(operands: Vec<&mut Operand>, known: &[Known]) {
    for operand in operands {
        *operand = of(*operand, known).twin.unwrap_or(*operand);
    }
}

fn joined(whole: (Bitwise, Operand, Operand), known: &[Known]) -> (Bitwise, Operand, Operand) {
    match (whole, of(whole.2, known).origin) {
        ((Bitwise::AndNot, left, _), Some((Bitwise::And, same, other))) if same == left => {
            (Bitwise::AndNot, left, other)
        }
        ((Bitwise::And, left, _), Some((Bitwise::AndNot, ALL, other))) => (Bitwise::AndNot, left, other),
        _ => whole,
    }
}

fn result(instruction: &Instruction, tables: &[Entries], known: &[Known]) -> Known {
    let bits = |operand: Operand| of(operand, known).bits;
    match *instruction {
        Instruction::Lookup { table, .. } => {
            Known { bits: tables[table].iter().fold(0, |bits, entry| bits | entry.bits()), ..UNKNOWN }
        }
        Instruction::Select { equal, unequal, .. } => Known { bits: bits(equal) | bits(unequal), ..UNKNOWN },
        Instruction::Bitwise { operation, left, right, .. } => {
            let covers = |mask: Operand, other: Operand| {
                mask.constant().is_some_and(|mask| bits(other) & !mask.bits() == 0).then_some(other)
            };
            let (bits, twin) = match operation {
                Bitwise::And => (bits(left) & bits(right), covers(left, right).or(covers(right, left))),
                Bitwise::Or => (bits(left) | bits(right), None),
                Bitwise::AndNot => (bits(left), None),
                Bitwise::Add => (u64::MAX, None),
            };
            Known { bits, origin: Some((operation, left, right)), twin }
        }
        _ => UNKNOWN,
    }
}

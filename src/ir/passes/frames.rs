//! Puts the registers that are live at a signal on the state's stack, and takes them back at each entry.

use crate::{
    ir::{Exit, Function, Helper, Instruction, Register, function::Access},
    model::Span,
};

pub fn save_live_registers(function: &mut Function) {
    let Some(last) = function.entries.iter().filter_map(|entry| Some(entry.frame?.0)).max() else { return };
    let saved = live_registers(function, last + 1);
    let ignored = function.register();
    let call = |to, helper, arguments| Instruction::Call { to, helper, arguments, span: Span::default() };
    for block in &mut function.blocks {
        if let Exit::Signal { frame: Some(frame), .. } = block.exit {
            block
                .instructions
                .extend(saved[frame.0].iter().map(|&register| call(ignored, Helper::Push, vec![register.into()])));
        }
    }
    for entry in &function.entries {
        let registers = entry.frame.map_or(&[][..], |frame| &saved[frame.0]);
        let restores = registers.iter().rev().map(|&register| call(register, Helper::Pop, Vec::new()));
        function.blocks[entry.label.0].instructions.splice(0..0, restores);
    }
}

/// For each frame, the registers that are read after any of its entries before they are written.
fn live_registers(function: &mut Function, frames: usize) -> Vec<Vec<Register>> {
    // A frame is one more node, between the signals that have it and its entries.
    let blocks = function.blocks.len();
    let mut earlier = vec![Vec::new(); blocks + frames];
    let mut readers = vec![Vec::new(); function.register_count as usize];
    let mut writers = readers.clone();
    for (number, block) in function.blocks.iter_mut().enumerate() {
        block.exit.labels().into_iter().for_each(|label| earlier[label.0].push(number));
        if let Exit::Signal { frame: Some(frame), .. } = block.exit {
            earlier[blocks + frame.0].push(number);
        }
        block.accesses(|access| match access {
            Access::Read(register) if writers[register.0 as usize].last() == Some(&number) => {}
            Access::Read(register) => readers[register.0 as usize].push(number),
            Access::Write(register) => writers[register.0 as usize].push(number),
        });
    }
    for entry in &function.entries {
        earlier[entry.label.0].extend(entry.frame.map(|frame| blocks + frame.0));
    }
    let (mut saved, mut visited_for) = (vec![Vec::new(); frames], vec![usize::MAX; earlier.len()]);
    for (register, mut pending) in readers.into_iter().enumerate() {
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut visited_for[node], register) == register {
                continue;
            } else if node >= blocks {
                saved[node - blocks].push(Register(register as u32));
            }
            pending.extend(earlier[node].iter().filter(|block| writers[register].binary_search(block).is_err()));
        }
    }
    saved
}

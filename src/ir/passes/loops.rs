//! Gives a block that jumps to a bare test that test as its own, so that a loop takes one branch each time round.

use crate::ir::{Exit, Function};

pub fn test_at_the_end(function: &mut Function) {
    for number in 0..function.blocks.len() {
        let Exit::Jump(label) = function.blocks[number].exit else { continue };
        let target = &function.blocks[label.0];
        if target.instructions.is_empty() && !matches!(target.exit, Exit::Switch { .. }) {
            function.blocks[number].exit = target.exit.clone();
        }
    }
}

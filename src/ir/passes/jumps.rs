//! Skips blocks that only jump, joins those that always follow one another, and drops those that nothing reaches.
//! What is left is in an order in which most blocks run straight into the next.

use crate::ir::{Block, Exit, Function, Label, Signal};

pub fn straighten(function: &mut Function) {
    skip_empty_blocks(function);
    put_in_order(function);
    join_neighbours(function);
    put_in_order(function);
}

fn unreachable_block() -> Block {
    Block { instructions: Vec::new(), exit: Exit::Signal { signal: Signal::DONE, frame: None } }
}

fn skip_empty_blocks(function: &mut Function) {
    let onward = |block: &Block| match block.exit {
        Exit::Jump(label) if block.instructions.is_empty() => Some(label),
        _ => None,
    };
    let mut onward: Vec<Option<Label>> = function.blocks.iter().map(onward).collect();
    for block in &mut function.blocks {
        for label in block.exit.labels_mut() {
            // Every loop spends fuel or takes an item, so these never go round in a circle.
            let passed: Vec<Label> = std::iter::successors(Some(*label), |label| onward[label.0]).collect();
            if let Some((&last, skipped)) = passed.split_last() {
                skipped.iter().for_each(|skipped| onward[skipped.0] = Some(last));
                *label = last;
            }
        }
    }
}

fn join_neighbours(function: &mut Function) {
    let ways_in = function.ways_in();
    for number in 0..function.blocks.len() {
        while let Exit::Jump(next) = function.blocks[number].exit
            && ways_in[next.0] == 1
            && next.0 != number
        {
            let next = std::mem::replace(&mut function.blocks[next.0], unreachable_block());
            function.blocks[number].instructions.extend(next.instructions);
            function.blocks[number].exit = next.exit;
        }
    }
}

/// Reverse postorder from each entry, so that a block comes after all that lead to it, loops apart.
fn put_in_order(function: &mut Function) {
    let (mut seen, mut order) = (vec![false; function.blocks.len()], Vec::new());
    for entry in function.entries.iter().rev() {
        seen[entry.label.0] = true;
        let mut path = vec![(entry.label, function.blocks[entry.label.0].exit.labels())];
        while let Some((label, unvisited)) = path.last_mut() {
            match unvisited.pop() {
                Some(next) if !std::mem::replace(&mut seen[next.0], true) => {
                    path.push((next, function.blocks[next.0].exit.labels()))
                }
                Some(_) => {}
                None => {
                    order.push(*label);
                    path.pop();
                }
            }
        }
    }
    order.reverse();
    let mut renumbered = vec![Label(0); function.blocks.len()];
    order.iter().enumerate().for_each(|(number, label)| renumbered[label.0] = Label(number));
    function.blocks =
        order.iter().map(|label| std::mem::replace(&mut function.blocks[label.0], unreachable_block())).collect();
    let exits = function.blocks.iter_mut().flat_map(|block| block.exit.labels_mut());
    for label in exits.chain(function.entries.iter_mut().map(|entry| &mut entry.label)) {
        *label = renumbered[label.0];
    }
}

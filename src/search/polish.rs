//! Takes the needless detours out of a solution.

use super::{Searched, keys::Key, walker::Walker};
use crate::{
    compile::{List, Moves},
    model::Map,
};

/// Wherever one move leads to a position that the solution reaches later, takes that move instead.
/// The walker's keys must tell all piles apart, since the later moves name them.
pub fn shortened(mut walker: Walker<'_>, solution: &Moves) -> Searched<Moves> {
    walker.go(None, false)?;
    let mut reached: Map<Key, usize> = Map::with_capacity_and_hasher(solution.len() + 1, Default::default());
    let mut undos = Vec::with_capacity(solution.len());
    reached.insert(walker.key(), 0);
    for (number, script) in solution.iter().enumerate() {
        undos.push(walker.go(Some(script), false)?);
        reached.insert(walker.key(), number + 1);
    }
    undos.into_iter().rev().for_each(|undo| walker.back(undo));
    let (mut short, mut moves) = (Moves::default(), Moves::default());
    let mut done = reached[&walker.key()];
    while done < solution.len() {
        moves.truncate(0);
        // A forced move is never a detour, and the search kept no alternative to it.
        walker.list(List::Forced { hasty: false }, &mut moves)?;
        if !walker.advised || !moves.iter().any(|forced| forced == solution.get(done)) {
            moves.truncate(0);
            walker.list(List::Worthy { hasty: walker.hasty, after_detour: false }, &mut moves)?;
        }
        let mut best = (done + 1, solution.get(done));
        for script in moves.iter().filter(|&script| script != solution.get(done)) {
            let undo = walker.go(Some(script), false)?;
            best = reached.get(&walker.key()).filter(|&&later| later > best.0).map_or(best, |&later| (later, script));
            walker.back(undo);
        }
        short.push(best.1);
        walker.go(Some(best.1), false)?;
        done = reached.get(&walker.key()).map_or(best.0, |&later| later.max(best.0));
    }
    Ok(short)
}

//! Takes the needless detours out of a solution, and spells it.

use super::{keys::Key, walker::Walker};
use crate::{
    engine,
    lower::List,
    model::Map,
    run::{Faulted, Move, Moves},
};

/// Wherever one move leads to a position that the solution reaches later, takes that move instead.
/// The walker's keys must tell all piles apart, since the later moves name them.
pub fn shortened(mut walker: Walker<'_>, solution: &Moves) -> Faulted<Vec<engine::Move>> {
    walker.go(None, false)?;
    let mut reached: Map<Key, usize> = Map::with_capacity_and_hasher(solution.len() + 1, Default::default());
    let (mut undos, mut spelled) = (Vec::with_capacity(solution.len()), Vec::with_capacity(solution.len()));
    let (mut short, mut moves, mut legal) = (Vec::new(), Moves::default(), Moves::default());
    reached.insert(walker.key(), 0);
    for (number, played) in solution.iter().enumerate() {
        spelled.push(walker.speller(&mut legal)?.spell(played));
        undos.push(walker.go(Some(played), false)?);
        reached.insert(walker.key(), number + 1);
    }
    undos.iter().rev().for_each(|undo| walker.back(undo));
    let mut done = reached[&walker.key()];
    while done < solution.len() {
        // After a short cut, another copy of a card may lie where the solution's did.
        let speller = walker.speller(&mut legal)?;
        let found = legal.iter().find(|&other| speller.spell(other) == spelled[done]).unwrap_or(solution.get(done));
        let planned = found.0.to_vec();
        let planned = Move(&planned);
        moves.truncate(0);
        // A forced move is never a detour, and the search kept no alternative to it.
        walker.list(List::Forced { hasty: false }, &mut moves)?;
        if !walker.advised || !moves.iter().any(|forced| forced == planned) {
            moves.truncate(0);
            walker.list(List::Worthy { hasty: walker.hasty, after_detour: false }, &mut moves)?;
        }
        let mut best = (done + 1, planned);
        for other in moves.iter().filter(|&other| other != planned) {
            let undo = walker.go(Some(other), false)?;
            best = reached.get(&walker.key()).filter(|&&later| later > best.0).map_or(best, |&later| (later, other));
            walker.back(&undo);
        }
        short.push(walker.speller(&mut legal)?.spell(best.1));
        walker.go(Some(best.1), false)?;
        done = reached.get(&walker.key()).map_or(best.0, |&later| later.max(best.0));
    }
    Ok(short)
}

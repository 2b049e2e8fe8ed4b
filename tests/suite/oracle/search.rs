//! Search by brute force, which merges no positions.

use super::{Evaluated, Game, Move, Next};

impl<'r> Game<'r> {
    /// Takes every step that needs no move. Gives the game then, and its moves, of which a finished one has none.
    pub fn advance(&self) -> Evaluated<(Self, Vec<Move<'r>>)> {
        let mut game = self.clone();
        loop {
            match game.next()? {
                Next::Over => return Ok((game, Vec::new())),
                Next::Step(after) => game = *after,
                Next::Decision(moves) => return Ok((game, moves)),
            }
        }
    }

    /// How many sequences there are of each length up to `depth`. The last move of the longest is not played.
    pub fn count_paths(&self, depth: usize) -> Evaluated<Vec<u64>> {
        let (moves, mut counts) = (self.advance()?.1, vec![0; depth]);
        counts[0] = moves.len() as u64;
        for legal in moves.iter().filter(|_| depth > 1) {
            let deeper = legal.play()?.count_paths(depth - 1)?;
            counts[1..].iter_mut().zip(deeper).for_each(|(count, more)| *count += more);
        }
        Ok(counts)
    }

    /// The end of every sequence of moves, unless that takes more than `most` moves in all.
    pub fn endings(&self, most: usize) -> Evaluated<Option<Vec<Self>>> {
        let (mut open, mut ended, mut played) = (vec![self.clone()], Vec::new(), 0);
        while let Some(game) = open.pop() {
            let (game, moves) = game.advance()?;
            played += moves.len();
            if played > most {
                return Ok(None);
            } else if moves.is_empty() {
                ended.push(game);
            }
            for legal in moves {
                open.push(legal.play()?);
            }
        }
        Ok(Some(ended))
    }
}

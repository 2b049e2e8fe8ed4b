//! Counting the sequences of moves of each length.

use rayon::prelude::*;

use super::Pulse;
use crate::{
    engine::Table,
    model::{Code, Error, Span, descend, limits},
    run::{Faulted, Machine, Moves, Program},
};

const DEEPEST: usize = 100_000;
/// The tree is cut into about so many tasks, whatever the number of threads.
const TASKS: usize = 256;
const MOST_TASKS: usize = 100_000;

/// How many sequences of moves there are.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Paths {
    /// The number of exactly 1, 2, 3… moves. A finished game is not extended.
    pub paths: Vec<u64>,
    /// False if the count was stopped, and these are only the paths found by then.
    pub complete: bool,
}

struct Counter<'a> {
    program: &'a Program,
    machine: Machine,
    /// A list of moves for each depth, kept for its room.
    lists: Vec<Moves>,
    counts: Vec<u64>,
    /// What the decisions on the present path take.
    bytes: usize,
    pulse: &'a Pulse,
}

impl Counter<'_> {
    /// Counts from the decision that the machine has just listed. The last moves are counted with none played.
    fn count(&mut self, depth: usize) -> Faulted<()> {
        self.counts[depth] += self.machine.move_count() as u64;
        let left = self.counts.len() - depth;
        if left == 1 {
            return Ok(());
        }
        let (mut moves, mark) = (std::mem::take(&mut self.lists[depth]), self.machine.state.mark());
        self.machine.list_moves(&mut moves);
        let bytes = mark.bytes() + moves.bytes();
        self.bytes += bytes;
        if self.bytes > limits::VALUE_BYTES {
            let message = format!("the decisions along one path passed the limit of {} MiB", limits::VALUE_BYTES >> 20);
            return Err(self.machine.new_fault(Code::Limit, Span::default(), message, &[]));
        }
        for played in moves.iter() {
            self.program.play(&mut self.machine, played)?;
            match left {
                2 => self.counts[depth + 1] += self.machine.move_count() as u64,
                _ if self.pulse.is_stopped() => {}
                _ => descend(|| self.count(depth + 1))?,
            }
            self.machine.state.rewind(&mark);
        }
        self.bytes -= bytes;
        moves.truncate(0);
        self.lists[depth] = moves;
        Ok(())
    }
}

/// Plays a path from the start. The machine then has the moves at its end.
fn follow(program: &Program, machine: &mut Machine, path: &Moves) -> Faulted<()> {
    program.advance(machine)?;
    path.iter().try_for_each(|played| program.play(machine, played).map(|_| ()))
}

impl Table {
    /// Counts the sequences of moves from here, up to `depth` moves long, on every thread of rayon's pool.
    ///
    /// ```
    /// let mut table = coupes::Table::open("onitama")?;
    /// table.set_deal("ox boar horse elephant crab ...")?;
    /// assert_eq!(table.count_paths(3, &coupes::Pulse::new())?.paths, [10, 130, 1989]);
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn count_paths(&self, depth: usize, pulse: &Pulse) -> Result<Paths, Error> {
        if depth > DEEPEST {
            return Err(Error::plain(Code::Limit, format!("the depth passes the limit of {DEEPEST} moves")));
        }
        let paths = self.paths(self.machine_for(&self.shared.play)?, depth, pulse)?;
        Ok(Paths { paths, complete: !pulse.is_stopped() })
    }

    fn paths(&self, mut machine: Machine, depth: usize, pulse: &Pulse) -> Result<Vec<u64>, Error> {
        let (program, mut moves) = (&self.shared.play.program, Moves::default());
        program.reach(&mut machine, None).map_err(|fault| self.error_on(&machine, *fault))?;
        let (mut counts, mut frontier, mark) = (Vec::new(), vec![Moves::default()], machine.state.mark());
        while counts.len() + 1 < depth.min(32) && frontier.len() < TASKS {
            let mut next = Vec::new();
            for path in &frontier {
                follow(program, &mut machine, path).map_err(|fault| self.error_on(&machine, *fault))?;
                moves.truncate(0);
                machine.list_moves(&mut moves);
                machine.state.rewind(&mark);
                next.extend(moves.iter().take(MOST_TASKS + 1 - next.len()).map(|played| {
                    let mut longer = path.clone();
                    longer.push(played);
                    longer
                }));
            }
            if next.len() > MOST_TASKS {
                break;
            }
            counts.push(next.len() as u64);
            frontier = next;
        }
        let rest = depth - counts.len();
        let task = |path: &Moves| {
            let (lists, counts) = (vec![Moves::default(); rest], vec![0; rest]);
            let mut counter = Counter { program, machine: machine.clone(), lists, counts, bytes: 0, pulse };
            let counted = follow(program, &mut counter.machine, path).and_then(|()| counter.count(0));
            counted.map_err(|fault| self.error_on(&counter.machine, *fault))?;
            pulse.add(counter.counts.iter().sum());
            Ok(counter.counts)
        };
        let add =
            |sums: Vec<u64>, more: Vec<u64>| Ok(sums.into_iter().zip(more).map(|(sum, more)| sum + more).collect());
        let deeper: Result<Vec<u64>, Error> =
            frontier.par_iter().filter(|_| rest > 0).map(task).try_reduce(|| vec![0; rest], add);
        Ok([counts, deeper?].concat())
    }
}

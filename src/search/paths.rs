//! Counting the sequences of moves of each length.

use rayon::prelude::*;

use super::{Pulse, Searched, check_steps, fresh, reach_decision, step_back};
use crate::{
    compile::{Attempt, Moves, Program},
    engine::Table,
    machine::Machine,
    model::{Code, Error, descend},
};

const DEEPEST: usize = 100_000;
/// The tree is cut into at least this many tasks, whatever the number of threads.
const TASKS: usize = 256;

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
    pulse: &'a Pulse,
}

impl Counter<'_> {
    /// The last moves are counted from their guards, with none listed or played.
    #[inline]
    fn count_last(&mut self) -> Searched<()> {
        let (machine, mut steps) = (&mut self.machine, 0);
        while !machine.is_over() {
            machine.script.clear();
            machine.offers.counting = true;
            let attempt = self.program.attempt(machine)?;
            machine.offers.counting = false;
            let last = self.counts.len() - 1;
            match attempt {
                Attempt::Done => steps += 1,
                Attempt::Waiting if machine.offers.exact => {
                    self.counts[last] += machine.offers.count as u64;
                    break;
                }
                _ => {
                    let mut moves = Moves::default();
                    steps += reach_decision(self.program, machine, &mut moves)?;
                    self.counts[last] += moves.len() as u64;
                    break;
                }
            }
            check_steps(machine, steps)?;
        }
        step_back(machine, steps);
        Ok(())
    }

    fn count(&mut self, depth: usize) -> Searched<()> {
        let left = self.counts.len() - depth;
        if left == 1 {
            return self.count_last();
        }
        let mut moves = std::mem::take(&mut self.lists[depth]);
        let steps = reach_decision(self.program, &mut self.machine, &mut moves)?;
        self.counts[depth] += moves.len() as u64;
        for script in moves.iter() {
            self.program.play(&mut self.machine, script)?;
            match left {
                2 => self.count_last()?,
                _ if self.pulse.is_stopped() => {}
                _ => descend(|| self.count(depth + 1))?,
            }
            self.machine.step_back();
        }
        step_back(&mut self.machine, steps);
        moves.truncate(0);
        self.lists[depth] = moves;
        Ok(())
    }
}

/// Plays a path from the start, and lists the moves at its end. Says how many steps that took.
fn follow(program: &Program, machine: &mut Machine, path: &Moves, moves: &mut Moves) -> Searched<usize> {
    let mut steps = reach_decision(program, machine, moves)?;
    for script in path.iter() {
        program.play(machine, script)?;
        moves.truncate(0);
        steps += 1 + reach_decision(program, machine, moves)?;
    }
    Ok(steps)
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
        let paths = self.paths(depth, pulse).map_err(|fault| self.error(*fault))?;
        Ok(Paths { paths, complete: !pulse.is_stopped() })
    }

    fn paths(&self, depth: usize, pulse: &Pulse) -> Searched<Vec<u64>> {
        let (program, mut machine, mut moves) = (&self.shared.program, fresh(&self.machine), Moves::default());
        reach_decision(program, &mut machine, &mut moves)?;
        let (mut counts, mut frontier) = (Vec::new(), vec![Moves::default()]);
        while counts.len() < depth.min(32) && frontier.len() < TASKS {
            let mut next = Vec::new();
            for path in &frontier {
                moves.truncate(0);
                let steps = follow(program, &mut machine, path, &mut moves)?;
                step_back(&mut machine, steps);
                next.extend(moves.iter().map(|script| {
                    let mut longer = path.clone();
                    longer.push(script);
                    longer
                }));
            }
            counts.push(next.len() as u64);
            frontier = next;
        }
        let rest = depth - counts.len();
        let task = |path: &Moves| {
            let mut counter = Counter {
                program,
                machine: machine.clone(),
                lists: vec![Moves::default(); rest],
                counts: vec![0; rest],
                pulse,
            };
            follow(program, &mut counter.machine, path, &mut Moves::default())?;
            counter.count(0)?;
            pulse.add(counter.counts.iter().sum());
            Ok(counter.counts)
        };
        let add =
            |sums: Vec<u64>, more: Vec<u64>| Ok(sums.into_iter().zip(more).map(|(sum, more)| sum + more).collect());
        let deeper: Searched<Vec<u64>> =
            frontier.par_iter().filter(|_| rest > 0).map(task).try_reduce(|| vec![0; rest], add);
        Ok([counts, deeper?].concat())
    }
}

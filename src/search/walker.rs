//! A machine that makes the solver's moves: each with the forced moves and automatic steps after it.

use super::{
    Searched, check_steps,
    keys::{Key, Keys},
    solve::Solver,
    step_back,
};
use crate::{
    check::Ending,
    compile::{Attempt, List, Moves},
    machine::Machine,
    model::{Tag, Value},
};

/// Forced moves in a row past which the advice is taken to go round in circles.
const MOST_FORCED: usize = 1_000;
const REMEMBERED_COSTS: usize = 1 << 11;

pub struct Walker<'s> {
    pub solver: &'s Solver,
    pub machine: Machine,
    pub keys: Keys,
    pub hasty: bool,
    /// Whether it follows the advice that must be sound.
    pub advised: bool,
    /// Every move that is played, while a solution is being written out.
    pub played: Option<Moves>,
    /// The seat that must be among the winners.
    pub seat: Option<u32>,
    scratch: Moves,
    /// Piles' costs, by their keys.
    costs: Vec<(u64, i64)>,
}

/// What it takes to undo some steps.
#[derive(Clone, Copy)]
pub struct Undo {
    steps: usize,
    keys: usize,
}

impl<'s> Walker<'s> {
    pub fn new(solver: &'s Solver, machine: Machine, hasty: bool, seat: Option<u32>) -> Self {
        let advised = solver.follows_advice(hasty);
        let mut keys = if advised { &solver.keys } else { &solver.exact_keys }.clone();
        keys.reset(&machine);
        let costs = vec![(0, 0); if solver.pile_costs.is_empty() { 0 } else { REMEMBERED_COSTS }];
        Self { solver, machine, keys, hasty, advised, played: None, seat, scratch: Moves::default(), costs }
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.keys.position(&self.machine)
    }

    #[inline]
    pub fn has_won(&self) -> bool {
        match self.machine.ending {
            Some(ending) => self.seat.map_or(ending == Ending::Won, |seat| self.machine.winners.contains(&seat)),
            None => self.solver.finishing_wins && self.machine.is_over(),
        }
    }

    /// Adds the moves of one of the decision's lists.
    #[inline]
    pub fn list(&mut self, list: List, moves: &mut Moves) -> Searched<()> {
        let (program, machine) = (&self.solver.program, &mut self.machine);
        machine.script.clear();
        machine.offers.list = if self.advised { list.index() } else { 0 };
        let attempt = program.attempt(machine)?;
        machine.offers.list = 0;
        if attempt == Attempt::Waiting { program.ways(machine, moves) } else { Ok(()) }
    }

    /// Plays a move, if one is given, then all that follows without a choice. With `forcing`, forced moves do.
    #[inline]
    pub fn go(&mut self, script: Option<&[Value]>, forcing: bool) -> Searched<Undo> {
        let (start, mut steps) = (self.machine.trail.len(), 0);
        if let Some(script) = script {
            self.play(script)?;
            steps += 1;
        }
        while !self.machine.is_over() && self.take_step(forcing && steps < MOST_FORCED)? {
            steps += 1;
            check_steps(&mut self.machine, steps)?;
        }
        Ok(Undo { steps, keys: self.keys.follow(&self.machine, start) })
    }

    #[inline]
    fn play(&mut self, script: &[Value]) -> Searched<()> {
        self.played.iter_mut().for_each(|played| played.push(script));
        self.solver.program.play(&mut self.machine, script)
    }

    /// Takes the next step if it is automatic or forced.
    #[inline]
    fn take_step(&mut self, forcing: bool) -> Searched<bool> {
        let (program, machine) = (&self.solver.program, &mut self.machine);
        if !(forcing && self.advised) && program.always_decides(machine) {
            return Ok(false);
        }
        machine.script.clear();
        machine.offers.list = List::Forced { hasty: self.hasty }.index();
        let attempt = program.attempt(machine)?;
        machine.offers.list = 0;
        match attempt {
            Attempt::Done => Ok(true),
            Attempt::Failed if !machine.asked => program.decide(machine, attempt, &mut self.scratch).map(|_| false),
            Attempt::Waiting if forcing && self.advised => {
                let mut forced = std::mem::take(&mut self.scratch);
                program.ways(machine, &mut forced)?;
                let any = forced.iter().next().map(|script| self.play(script)).transpose()?.is_some();
                forced.truncate(0);
                self.scratch = forced;
                Ok(any)
            }
            _ => Ok(false),
        }
    }

    /// Plays the detour once, if it can be played.
    #[inline]
    pub fn detour(&mut self) -> Searched<Option<Undo>> {
        let mut moves = std::mem::take(&mut self.scratch);
        self.list(List::Detour, &mut moves)?;
        let undo = moves.iter().next().map(|script| self.go(Some(script), false)).transpose()?;
        moves.truncate(0);
        self.scratch = moves;
        Ok(undo)
    }

    #[inline]
    pub fn back(&mut self, undo: Undo) {
        step_back(&mut self.machine, undo.steps);
        self.keys.rewind(undo.keys);
    }

    /// How far the table's advice takes this position to be from won; nothing if it is hopeless.
    #[inline]
    pub fn cost(&mut self) -> Searched<Option<i64>> {
        let (solver, machine) = (self.solver, &mut self.machine);
        let whole = |machine: &Machine, value: Value| {
            if value.tag() == Tag::Integer { value.0 } else { machine.pool.as_float(value) as i64 }
        };
        machine.fuel = machine.allowance;
        let hopeless = self.advised && solver.hopeless.iter().any(|test| test.holds(machine));
        let mut total = 0i64;
        for cost in &solver.costs {
            let value = cost.get(machine);
            total = total.saturating_add(whole(machine, value));
        }
        for (number, part) in solver.pile_costs.iter().enumerate() {
            for &zone in &part.zones {
                let tag = self.keys.piles[zone] as u64 ^ number as u64;
                let remembered = &mut self.costs[tag as usize % REMEMBERED_COSTS];
                if remembered.0 != tag || !part.is_local {
                    machine.slots[part.slot] = Value::zone(zone);
                    let value = part.cost.get(machine);
                    *remembered = (tag, whole(machine, value));
                }
                total = total.saturating_add(remembered.1);
            }
        }
        machine.take_fault().map(|()| (!hopeless).then_some(total))
    }
}

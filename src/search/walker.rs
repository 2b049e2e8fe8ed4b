//! A machine that makes the solver's moves: each with the forced moves and automatic steps after it.

use super::{
    Solver,
    keys::{Key, Keys},
};
use crate::{
    check::Ending,
    engine::Speller,
    lower::List,
    model::Value,
    run::{Faulted, Machine, Move, Moves},
    state::Mark,
};

/// Forced moves in a row past which the advice is taken to go round in circles.
const MOST_FORCED: usize = 1_000;
const REMEMBERED_COSTS: usize = 1 << 11;

/// Once it has gone anywhere, it is at a decision or at the end.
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
pub struct Undo {
    mark: Mark,
    keys: usize,
}

impl<'s> Walker<'s> {
    pub fn new(solver: &'s Solver, machine: Machine, hasty: bool, seat: Option<u32>) -> Self {
        let advised = solver.follows_advice(hasty);
        let mut keys = if advised { &solver.keys } else { &solver.exact_keys }.clone();
        keys.reset(&machine.state);
        let costs = vec![(0, 0); if solver.measures.pile_costs.is_empty() { 0 } else { REMEMBERED_COSTS }];
        Self { solver, machine, keys, hasty, advised, played: None, seat, scratch: Moves::default(), costs }
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.keys.position(&self.machine.state)
    }

    #[inline]
    pub fn has_won(&self) -> bool {
        let state = &self.machine.state;
        match state.ending() {
            Some(ending) => self.seat.map_or(ending == Ending::Won, |seat| state.winners().contains(&seat)),
            None => self.solver.finishing_wins && state.is_over(),
        }
    }

    /// Lists the legal moves if how they are spelled can depend on one another, and gives what spells them.
    pub fn speller(&mut self, legal: &mut Moves) -> Faulted<Speller<'_, '_>> {
        legal.truncate(0);
        if self.machine.state.layout().has_copies {
            self.list(List::Legal, legal)?;
        }
        Ok(Speller::new(self.solver.shared.names(&self.machine.state), &self.solver.code.program, legal))
    }

    /// Adds the moves of one of the decision's lists.
    #[inline]
    pub fn list(&mut self, list: List, moves: &mut Moves) -> Faulted<()> {
        self.solver.code.program.list(&mut self.machine, if self.advised { list } else { List::Legal }.number())?;
        self.machine.list_moves(moves);
        Ok(())
    }

    /// Plays a move, if one is given, then all that follows without a choice. With `forcing`, forced moves do.
    #[inline]
    pub fn go(&mut self, played: Option<Move<'_>>, forcing: bool) -> Faulted<Undo> {
        let mark = self.machine.state.mark();
        self.play(played)?;
        for _ in 0..if forcing && self.advised { MOST_FORCED } else { 0 } {
            if !self.play_first(List::Forced { hasty: self.hasty })? {
                break;
            }
        }
        Ok(self.since(mark))
    }

    #[inline]
    fn since(&mut self, mark: Mark) -> Undo {
        Undo { keys: self.keys.follow(&self.machine.state, mark.length()), mark }
    }

    #[inline]
    fn play(&mut self, played: Option<Move<'_>>) -> Faulted<()> {
        if let (Some(all), Some(played)) = (&mut self.played, played) {
            all.push(played);
        }
        self.solver.code.program.reach(&mut self.machine, played).map(|_| ())
    }

    /// Plays the first move of a list, and says whether there was one.
    #[inline]
    fn play_first(&mut self, list: List) -> Faulted<bool> {
        self.solver.code.program.list(&mut self.machine, list.number())?;
        if self.machine.move_count() == 0 {
            return Ok(false);
        }
        let mut moves = std::mem::take(&mut self.scratch);
        self.machine.list_moves(&mut moves);
        self.play(Some(moves.get(0)))?;
        moves.truncate(0);
        self.scratch = moves;
        Ok(true)
    }

    /// Plays the detour once, if it can be played.
    #[inline]
    pub fn detour(&mut self) -> Faulted<Option<Undo>> {
        let mark = self.machine.state.mark();
        Ok(self.play_first(List::Detour)?.then(|| self.since(mark)))
    }

    #[inline]
    pub fn back(&mut self, undo: &Undo) {
        self.machine.state.rewind(&undo.mark);
        self.keys.rewind(undo.keys);
    }

    /// How far the table's advice takes this position to be from won; nothing if it is hopeless.
    #[inline]
    pub fn cost(&mut self) -> Faulted<Option<i64>> {
        let (program, measures, machine) = (&self.solver.code.program, &self.solver.measures, &mut self.machine);
        for &condition in measures.hopeless.iter().filter(|_| self.advised) {
            if program.evaluate(machine, condition, &[])? == Value::TRUE {
                return Ok(None);
            }
        }
        let mut whole = |function: u32, arguments: &[Value]| {
            let value = program.evaluate(machine, function, arguments)?;
            Faulted::Ok(if value.is_integer() { value.0 } else { machine.state.pool.as_float(value) as i64 })
        };
        let mut total = 0i64;
        for &cost in &measures.costs {
            total = total.saturating_add(whole(cost, &[])?);
        }
        for (number, part) in measures.pile_costs.iter().enumerate() {
            for &zone in &part.zones {
                let tag = self.keys.piles[zone] as u64 ^ number as u64;
                let remembered = &mut self.costs[tag as usize % REMEMBERED_COSTS];
                if remembered.0 != tag || !part.is_local {
                    *remembered = (tag, whole(part.function, &[Value::zone(zone)])?);
                }
                total = total.saturating_add(remembered.1);
            }
        }
        Ok(Some(total))
    }
}

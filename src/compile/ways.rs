//! The ways through a plan, found by running it again with one more pick each time.

use super::{Attempt, Code, Flow, Program};
use crate::{
    machine::{Fault, Machine},
    model::{self, Map, Tag, Value, descend},
};

/// Whether a plan, after these picks, has a way through. The machine is left as it was.
pub fn has_way(machine: &mut Machine, plan: &Code<Flow>, picks: &[Value]) -> bool {
    let mark = machine.mark();
    let script = std::mem::replace(&mut machine.script, picks.to_vec());
    let (cursor, offers, chance) =
        (std::mem::take(&mut machine.cursor), std::mem::take(&mut machine.offers), machine.chance.take());
    let flow = if machine.spend(20 + picks.len(), machine.failed_at) { plan(machine) } else { Flow::Stop };
    let found = std::mem::replace(&mut machine.offers, offers);
    (machine.script, machine.cursor, machine.chance) = (script, cursor, chance);
    machine.rewind(mark);
    match flow {
        Flow::Wait => {
            (found.sure && found.count > 0)
                || found.free
                || found.picks().iter().any(|pick| descend(|| has_way(machine, plan, &[picks, pick].concat())))
        }
        flow => flow != Flow::Fail,
    }
}

/// Moves, each a script: for every decision on its way, an option and its arguments.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    values: Vec<Value>,
    ends: Vec<u32>,
}

impl Moves {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[Value] {
        &self.values[self.start(number)..self.ends[number] as usize]
    }

    #[inline]
    fn start(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.len()).map(|number| self.get(number))
    }

    #[inline]
    pub fn push(&mut self, script: &[Value]) {
        self.values.extend_from_slice(script);
        self.ends.push(self.values.len() as u32);
    }

    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.values.truncate(self.start(count));
        self.ends.truncate(count);
    }

    #[inline]
    fn push_offers(&mut self, machine: &Machine) {
        machine.offers.each(|option, first, last| {
            if !machine.script.is_empty() {
                self.values.extend_from_slice(&machine.script);
            }
            self.values.push(Value(option as i64));
            first.iter().for_each(|&value| self.values.push(value));
            self.values.push(last);
            self.ends.push(self.values.len() as u32);
        });
    }
}

/// What came of trying to take a step with no move given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The step needed no decision, or had no legal move, and is done.
    Stepped,
    Decision,
    Over,
}

impl Program {
    /// Takes the next step if it happens by itself, and otherwise adds the legal moves to `moves`.
    #[inline]
    pub fn turn(&self, machine: &mut Machine, moves: &mut Moves) -> Result<Turn, Box<Fault>> {
        if machine.is_over() {
            return Ok(Turn::Over);
        }
        machine.script.clear();
        match self.attempt(machine)? {
            Attempt::Done => Ok(Turn::Stepped),
            attempt => self.decide(machine, attempt, moves),
        }
    }

    /// Goes on from an attempt that did not end the step.
    #[inline]
    pub fn decide(&self, machine: &mut Machine, attempt: Attempt, moves: &mut Moves) -> Result<Turn, Box<Fault>> {
        let (start, exact, decider) = (moves.len(), machine.offers.exact, machine.offers.decider);
        if !machine.asked {
            machine.fail(
                model::Code::Step,
                machine.failed_at,
                "this failed before any option, so the step has no way through",
                &[],
            );
            machine.take_fault()?;
        } else if attempt == Attempt::Waiting {
            self.ways(machine, moves)?;
            if !exact && moves.len() > start + 1 {
                self.remove_repeats(machine, moves, start)?;
            }
        }
        machine.offers.decider = decider;
        if moves.len() > start {
            return Ok(Turn::Decision);
        }
        self.stick(machine);
        Ok(Turn::Stepped)
    }

    /// Adds each way on from the decision that is waiting. A way that needs a free answer ends there.
    #[inline]
    pub fn ways(&self, machine: &mut Machine, moves: &mut Moves) -> Result<(), Box<Fault>> {
        if machine.offers.sure {
            moves.push_offers(machine);
            return Ok(());
        }
        self.tried_ways(machine, moves, &mut machine.allowance.clone())
    }

    fn tried_ways(&self, machine: &mut Machine, moves: &mut Moves, fuel: &mut i64) -> Result<(), Box<Fault>> {
        let (length, chance) = (machine.script.len(), machine.chance.take());
        for pick in machine.offers.picks() {
            machine.script.truncate(length);
            machine.script.extend(&pick);
            let option = &self.options[pick[0].0 as usize];
            if option.free.is_some() {
                moves.push(&machine.script);
                continue;
            }
            let attempt = self.attempt(machine)?;
            *fuel -= 20 + machine.script.len() as i64 + machine.allowance - machine.fuel;
            match attempt {
                Attempt::Done => {
                    moves.push(&machine.script);
                    machine.step_back();
                }
                Attempt::Waiting if machine.offers.sure => moves.push_offers(machine),
                Attempt::Waiting if *fuel >= 0 => descend(|| self.tried_ways(machine, moves, fuel))?,
                Attempt::Waiting | Attempt::Failed => {}
            }
            if *fuel < 0 || moves.len() > model::limits::CARDS {
                machine.fail(
                    model::Code::Limit,
                    option.span,
                    format!("listing the moves passed the limit of {} operations", machine.allowance),
                    &[],
                );
                machine.take_fault()?;
            }
        }
        machine.script.truncate(length);
        machine.chance = chance;
        Ok(())
    }

    /// Each option that a script passes, with the arguments that its move is spelled with.
    pub fn parts<'s>(
        &'s self,
        mut script: &'s [Value],
    ) -> impl Iterator<Item = (&'s super::OptionInfo, impl Iterator<Item = Value>)> {
        std::iter::from_fn(move || {
            let option = &self.options[script.first()?.0 as usize];
            let arguments;
            (arguments, script) = script[1..].split_at(option.slots.len());
            Some((option, option.spelled(arguments)))
        })
    }

    /// Identical cards in one place give one move. Any other two ways that are spelled alike are an error.
    #[cold]
    fn remove_repeats(&self, machine: &mut Machine, moves: &mut Moves, start: usize) -> Result<(), Box<Fault>> {
        let board = &machine.board;
        let identity = |value: Value| {
            board
                .definitions
                .get(value.index_as(Tag::Card))
                .map_or(value, |&definition| Value::card(board.first[definition as usize] as usize))
        };
        let place = |value: &Value| (identity(*value), board.places.get(value.index_as(Tag::Card)));
        let (all, mut seen, mut clash) = (moves.clone(), Map::default(), None);
        moves.truncate(start);
        for script in all.iter().skip(start) {
            let spelling: Vec<(&str, Vec<Value>)> = self
                .parts(script)
                .map(|(option, arguments)| (&*option.name, arguments.map(identity).collect()))
                .collect();
            let first: &[Value] = seen.entry(spelling).or_insert(script);
            if std::ptr::eq(first, script) {
                moves.push(script);
            } else if !first.iter().map(place).eq(script.iter().map(place)) {
                clash = Some(script);
            }
        }
        if let Some((option, arguments)) = clash.and_then(|script| self.parts(script).next()) {
            let arguments: Vec<Value> = arguments.collect();
            let words = format!(
                "two different moves are both spelled `{}`{}; give them different names, or a parameter that tells them apart",
                option.name,
                " {}".repeat(arguments.len())
            );
            machine.fail(model::Code::Plan, option.span, words, &arguments);
        }
        machine.take_fault()
    }
}

//! Playing a table: a step at a time, as a history has it; or from decision to decision, as search does.

use super::{Fault, Faulted, Machine, Move, Program, program::Halt};
use crate::{
    check::Ending,
    ir::{Control, Module},
    model::{Code, Span, Value},
    state::{Point, Word},
};

/// What came of asking for a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    Step,
    /// Nothing has changed. The machine has the legal moves.
    Decision,
}

impl Program {
    /// Where the current card's plan goes on, or starts; nothing if it has none.
    #[inline(always)]
    fn start(&self, machine: &Machine) -> Option<Point> {
        let start = self.start_of(machine.state.house().current()?)?;
        Some(Point { function: start.function?, entry: 0 })
    }

    /// Takes the next step, with a move if it is a decision. The game must not be over, and a plan that is waiting
    /// must be at its place in this program. Unless it gives [`Taken::Step`], the table is as it was.
    #[inline]
    pub fn step(&self, machine: &mut Machine, played: Option<Move<'_>>) -> Faulted<Taken> {
        let Some(start) = machine.state.house().current().and_then(|definition| self.start_of(definition)) else {
            machine.state.pass();
            return Ok(Taken::Step);
        };
        let mark = machine.state.mark();
        let taken = self.try_step(machine, played, mark.length());
        if !matches!(taken, Ok(Taken::Step)) {
            machine.state.rewind(&mark);
        } else if !start.is_recorded {
            machine.state.forget_since(mark.length());
        }
        taken
    }

    fn try_step(&self, machine: &mut Machine, played: Option<Move<'_>>, trail: usize) -> Faulted<Taken> {
        self.prepare(machine, Control::HALT);
        machine.set_control(Control::Flow, Value(0));
        let head = match (machine.state.waiting(), self.start(machine)) {
            (Some(head), _) => head,
            (None, Some(start)) => match self.run(machine, start)? {
                Halt::Reached(decision) if machine.state.trail().len() == trail => decision.head,
                halt => return self.end_step(machine, &halt),
            },
            (None, None) => return self.end_step(machine, &Halt::Done),
        };
        let point = match played {
            Some(played) if self.is_answered(played) => self.pass(machine, played),
            Some(played) => return Err(self.unanswered(machine, played.option())),
            None => head,
        };
        match self.run(machine, point)? {
            Halt::Listed(decision) => {
                self.settle(machine, decision)?;
                if machine.move_count() > 0 { Ok(Taken::Decision) } else { self.stick(machine).map(|()| Taken::Step) }
            }
            halt => self.end_step(machine, &halt),
        }
    }

    #[inline]
    fn end_step(&self, machine: &mut Machine, halt: &Halt<'_>) -> Faulted<Taken> {
        match *halt {
            Halt::Reached(decision) | Halt::Listed(decision) => {
                machine.state.wait_at(Some(decision.head));
                machine.state.wait();
            }
            Halt::Done | Halt::Through => self.finish(machine)?,
            Halt::Failed(span) => return Err(failure(machine, span)),
        }
        Ok(Taken::Step)
    }

    /// Whether a move that gives a free answer can be played at the decision that is next.
    pub fn accepts(&self, machine: &mut Machine, played: Move<'_>) -> Faulted<bool> {
        let mark = machine.state.mark();
        self.prepare(machine, Control::HALT);
        let start = self.start(machine).filter(|_| machine.state.waiting().is_none());
        let reached = start.map_or(Ok(()), |start| self.run(machine, start).map(|_| ()));
        let accepted = reached.and_then(|()| self.gets_through(machine, played));
        machine.state.rewind(&mark);
        accepted
    }

    #[inline]
    fn is_answered(&self, played: Move<'_>) -> bool {
        self.options[played.option()].free.is_none() || played.0.last().is_some_and(|answer| answer.exists())
    }

    #[cold]
    fn unanswered(&self, machine: &Machine, option: usize) -> Box<Fault> {
        let message = "search and random play need a finite domain: list the answers with `among`";
        machine.new_fault(Code::Request, self.options[option].span, message, &[])
    }

    /// Ends the game at a decision that has no legal move.
    #[cold]
    fn stick(&self, machine: &mut Machine) -> Faulted<()> {
        machine.state.end(Ending::Stuck, []);
        self.finish(machine)
    }

    /// Ends the current card's plan.
    #[inline]
    fn finish(&self, machine: &mut Machine) -> Faulted<()> {
        let again = match machine.state.word(Word::Again) {
            _ if machine.state.ending().is_some() => None,
            Value(0) => None,
            Module::BARE_AGAIN => machine.state.house().current().map(|current| (current, Span::default())),
            number => Some(self.agains[number.index() - Module::FIRST_AGAIN]),
        };
        match (machine.state.finish(again.map(|(target, _)| target)), again) {
            (false, Some((target, span))) => {
                let card = machine.state.house_card(Some(target));
                Err(machine.new_fault(Code::Step, span, "{} is not an earlier card of this list", &[card]))
            }
            _ => Ok(()),
        }
    }

    /// Goes on to the next decision that has a legal move, and says whether there is one. The machine has its moves.
    #[inline]
    pub fn advance(&self, machine: &mut Machine) -> Faulted<bool> {
        self.prepare(machine, Value(0));
        self.flow(machine, machine.state.waiting(), Value(0))
    }

    /// Plays a move at the decision that the plan is waiting at, and then advances.
    #[inline]
    pub fn play(&self, machine: &mut Machine, played: Move<'_>) -> Faulted<bool> {
        self.prepare(machine, Value(0));
        let body = self.pass(machine, played);
        self.flow_from_move(machine, played.option(), body)
    }

    /// The same for one of the moves that the machine has, by its number.
    #[inline(always)]
    pub fn play_listed(&self, machine: &mut Machine, number: usize) -> Faulted<bool> {
        machine.set_control(Control::Fuel, Value(machine.allowance));
        let option = machine.pass_move(number);
        self.flow_from_move(machine, option, self.options[option].body)
    }

    /// Plays a move, if one is given, and goes on to the next decision without listing its moves.
    #[inline]
    pub fn reach(&self, machine: &mut Machine, played: Option<Move<'_>>) -> Faulted<bool> {
        self.prepare(machine, Control::HALT);
        match played {
            Some(played) => {
                let body = self.pass(machine, played);
                self.flow_from_move(machine, played.option(), body)
            }
            None if machine.state.waiting().is_some() => Ok(true),
            None => self.flow(machine, None, Value(0)),
        }
    }

    /// Makes one of the lists of the decision that the plan is waiting at. The machine has its moves, if any.
    #[inline]
    pub fn list(&self, machine: &mut Machine, list: usize) -> Faulted<()> {
        self.prepare(machine, Value(0));
        let Some(head) = machine.state.waiting() else {
            machine.clear_offers();
            return Ok(());
        };
        machine.set_control(Control::List, Value(list as i64));
        let listed = self.run(machine, head);
        machine.set_control(Control::List, Value(0));
        match listed? {
            Halt::Listed(decision) => self.settle(machine, decision),
            Halt::Done | Halt::Through | Halt::Failed(_) | Halt::Reached(_) => {
                unreachable!("a decision's head only lists")
            }
        }
    }

    #[inline(always)]
    fn flow_from_move(&self, machine: &mut Machine, option: usize, body: Point) -> Faulted<bool> {
        if self.options[option].free.is_some() {
            return Err(self.unanswered(machine, option));
        }
        self.flow(machine, Some(body), Value(1))
    }

    /// Runs from a point, or else from the start of the current card's plan, until a decision or the end.
    #[inline(always)]
    fn flow(&self, machine: &mut Machine, point: Option<Point>, flow: Value) -> Faulted<bool> {
        machine.set_control(Control::Flow, flow);
        let halt = match point {
            Some(point) => Some(self.run(machine, point)?),
            None => None,
        };
        if let Some(Halt::Listed(decision)) = halt {
            self.settle(machine, decision)?;
            if machine.move_count() > 0 {
                return Ok(true);
            }
        }
        self.flow_on(machine, halt)
    }

    /// The same from a halt that is no decision with a legal move.
    #[inline(never)]
    fn flow_on<'p>(&'p self, machine: &mut Machine, mut halt: Option<Halt<'p>>) -> Faulted<bool> {
        machine.set_control(Control::Flow, Value(0));
        for steps in 0.. {
            machine.check_steps_without_decision(steps)?;
            match halt {
                None => {}
                Some(Halt::Reached(decision)) => {
                    machine.state.wait_at(Some(decision.head));
                    return Ok(true);
                }
                Some(Halt::Listed(_)) => self.stick(machine)?,
                Some(Halt::Done | Halt::Through) => self.finish(machine)?,
                Some(Halt::Failed(span)) => return Err(failure(machine, span)),
            }
            machine.has_room(0, Span::default());
            machine.take_fault()?;
            if machine.state.is_over() {
                machine.clear_offers();
                return Ok(false);
            } else if machine.has_litter() && machine.collects_in_passing {
                machine.collect(std::iter::empty());
            }
            machine.set_control(Control::Fuel, Value(machine.allowance));
            halt = Some(self.start(machine).map_or(Ok(Halt::Done), |start| self.run(machine, start))?);
            if let Some(Halt::Listed(decision)) = halt {
                self.settle(machine, decision)?;
                if machine.move_count() > 0 {
                    return Ok(true);
                }
            }
        }
        unreachable!("the limit on steps comes first")
    }
}

#[cold]
fn failure(machine: &Machine, span: Span) -> Box<Fault> {
    let mut fault = machine.new_fault(Code::Step, span, "this failed where the plan can no longer go another way", &[]);
    fault.help = Some(
        "a false `require`, a `pick` from nothing and a `move` of too many cards all fail; use `if`, `otherwise` or `up to`",
    );
    fault
}

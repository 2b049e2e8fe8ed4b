//! Looking for one way through a plan, and leaving the table as it was.

use super::{Faulted, Machine, Move, Program, Rejection, program::Halt};
use crate::{
    ir::{Control, DecisionFacts},
    model::{Code, Span, Value, descend, limits},
    state::Point,
};

/// The operations that trying one move counts as, beside its own.
const COST_OF_A_TRY: usize = 4;
/// The controls that say what is being looked for.
const STEERING: usize = Control::List as usize + 1;

impl Program {
    /// Leaves, of a decision's offers, the legal moves.
    #[inline(always)]
    pub(super) fn settle(&self, machine: &mut Machine, decision: &DecisionFacts) -> Faulted<()> {
        machine.state.wait_at(Some(decision.head));
        let count = machine.move_count();
        if decision.looks_ahead || (decision.may_repeat && count > 1) || count > limits::MOVES {
            return self.sift(machine, decision);
        }
        Ok(())
    }

    #[inline(never)]
    fn sift(&self, machine: &mut Machine, decision: &DecisionFacts) -> Faulted<()> {
        machine.check_move_count(decision.span);
        machine.take_fault()?;
        if decision.looks_ahead && self.has_a_risky_move(machine) {
            let (mut offers, mut failing) = (machine.spare_list(), Vec::new());
            machine.list_moves(&mut offers);
            for (number, offer) in offers.iter().enumerate() {
                let is_risky = self.is_risky(machine, offer.option(), |position| offer.arguments()[position]);
                if is_risky && !self.gets_through(machine, offer)? {
                    failing.push(number);
                }
            }
            machine.offer_all_but(&offers, &failing);
            machine.spare(offers);
        }
        if decision.may_repeat && machine.move_count() > 1 { self.drop_repeats(machine) } else { Ok(()) }
    }

/// Whether a move's plan could fail.
    #[inline]
    fn is_risky(&self, machine: &Machine, option: usize, argument: impl Fn(usize) -> Value) -> bool {
        let (option, state) = (&self.options[option], &machine.state);
        let is_risky_card = |(position, risks): &(usize, Vec<bool>)| {
            let plan = state.as_card(argument(*position)).map(|card| self.plan_of[state.definition(card) as usize]);
            plan.is_none_or(|plan| risks[(plan as usize).min(risks.len() - 1)])
        };
        option.looks_ahead && option.free.is_none() && option.risky_plans.as_ref().is_none_or(is_risky_card)
    }

    #[inline]
    fn has_a_risky_move(&self, machine: &Machine) -> bool {
        machine.groups().any(|group| {
            let mut lasts = group.last_arguments();
            lasts.any(|last| {
                self.is_risky(machine, group.option, |position| *group.words.get(1 + position).unwrap_or(&last))
            })
        })
    }

    /// Whether the plan, which is at a decision, can get through after a move.
    pub fn gets_through(&self, machine: &mut Machine, played: Move<'_>) -> Faulted<bool> {
        let (option, notes) = (&self.options[played.option()], machine.note_count());
        let body = self.pass(machine, played);
        let found = self.seek(machine, body, [Control::Ahead, Control::AheadCalls], option.ahead, option.span)?;
        machine.with_log(|log| {
            let note = log.notes.drain(notes..).next_back().filter(|note| note.span == log.failure);
            if let Some(rejections) = log.rejections.as_mut().filter(|_| !found) {
                let arguments = played.arguments().to_vec();
                rejections.push(Rejection {
                    option: played.option(),
                    arguments,
                    note,
                    span: log.failure,
                    was_tried: true,
                });
            }
        });
        Ok(found)
    }

    /// Whether an alternative of an `otherwise` has a way to its end. It may be asked while offers are being listed.
    #[inline(never)]
    pub(super) fn probe(&self, machine: &mut Machine, tag: Value, inside: Point) -> Faulted<bool> {
        let (mut offers, notes) = (machine.spare_list(), machine.note_count());
        machine.list_moves(&mut offers);
        let found = self.seek(machine, inside, [Control::Probe, Control::ProbeCalls], tag, Span::default())?;
        machine.offer_all_but(&offers, &[]);
        machine.spare(offers);
        // Why an alternative failed is worth telling. One that did not is about to be run again.
        machine.with_log(|log| log.notes.truncate(if found { notes } else { usize::MAX }));
        Ok(found)
    }

    /// Looks from a point for the goal that two controls are set to.
    fn seek(&self, machine: &mut Machine, point: Point, goal: [Control; 2], tag: Value, span: Span) -> Faulted<bool> {
        let steering: [Value; STEERING] = *machine.work.first_chunk().expect("the controls come first");
        let (mark, was_recording) = (machine.state.mark(), machine.state.set_recording(true));
        let was_cut_short = std::mem::take(&mut machine.cut_short);
        machine.work[..STEERING].fill(Value(0));
        machine.set_control(Control::Looking, Value(1));
        machine.set_control(goal[0], tag);
        let calls = machine.state.count_call(0);
        machine.set_control(goal[1], Value(calls as i64));
        let found = self.look(machine, point, span);
        machine.state.rewind(&mark);
        machine.state.set_recording(was_recording);
        machine.work[..STEERING].copy_from_slice(&steering);
        if std::mem::replace(&mut machine.cut_short, was_cut_short) && matches!(found, Ok(false)) {
            let message = format!("no way through was found within the limit of {} decisions ahead", limits::LOOKAHEAD);
            return Err(machine.new_fault(Code::Limit, span, message, &[]));
        }
        found
    }

    fn look(&self, machine: &mut Machine, mut point: Point, span: Span) -> Faulted<bool> {
        loop {
            if !machine.spend(COST_OF_A_TRY + machine.state.stack().len() / 16, span) {
                return machine.take_fault().map(|()| false);
            }
            match self.run(machine, point) {
                Err(fault) if fault.code == Code::Limit => return Err(fault),
                // The error belongs to whoever plays that way, so it hides no move.
                Err(fault) => {
                    machine.set_control(Control::Fuel, fault.fuel);
                    return Ok(true);
                }
                Ok(Halt::Done | Halt::Through) => return Ok(true),
                Ok(Halt::Reached(decision)) if decision.is_tried => point = decision.head,
                Ok(Halt::Reached(_)) => return Ok(true),
                Ok(Halt::Failed(failure)) => {
                    machine.with_log(|log| log.failure = failure);
                    return Ok(false);
                }
                Ok(Halt::Listed(decision)) => {
                    machine.with_log(|log| log.failure = decision.span);
                    return self.look_past(machine, decision);
                }
            }
        }
    }

    /// Tries each offer of the decision that has just been listed.
    fn look_past(&self, machine: &mut Machine, decision: &DecisionFacts) -> Faulted<bool> {
        if machine.lookahead >= limits::LOOKAHEAD {
            machine.cut_short = true;
            return Ok(false);
        }
        machine.check_move_count(decision.span);
        machine.spend(machine.move_count(), decision.span);
        machine.take_fault()?;
        let (mut offers, mark, ahead) = (machine.spare_list(), machine.state.mark(), machine.control(Control::Ahead));
        machine.list_moves(&mut offers);
        machine.lookahead += 1;
        let mut found = Ok(offers.iter().any(|offer| self.options[offer.option()].free.is_some()));
        for offer in offers.iter() {
            if !matches!(found, Ok(false)) {
                break;
            }
            machine.state.rewind(&mark);
            machine.set_control(Control::Ahead, ahead);
            let body = self.pass(machine, offer);
            found = descend(|| self.look(machine, body, decision.span));
        }
        machine.lookahead -= 1;
        machine.spare(offers);
        found
    }
}

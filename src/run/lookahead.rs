//! Looking for one way through a plan, and leaving the table as it was.

use super::{Faulted, Machine, Move, Program, Rejection, offers::Group, program::Halt};
use crate::{
    ir::{Control, DecisionFacts},
    model::{Code, Span, Value, descend, limits},
    state::{Point, State},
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
        if decision.looks_ahead || (decision.may_repeat && count > 1) || count > limits::MOVES || machine.doubts_twins {
            return self.sift(machine, decision);
        }
        Ok(())
    }

    #[inline(never)]
    fn sift(&self, machine: &mut Machine, decision: &DecisionFacts) -> Faulted<()> {
        machine.check_move_count(decision.span);
        machine.take_fault()?;
        let (mut is_risky, mut repeatable, doubts_twins) = (false, 0, std::mem::take(&mut machine.doubts_twins));
        for group in machine.groups() {
            let option = &self.options[group.option];
            is_risky |= option.looks_ahead;
            repeatable += usize::from(option.may_repeat) * group.count();
        }
        if is_risky {
            self.drop_failures(machine)?;
        }
        let may_repeat = (repeatable > 1 || doubts_twins) && machine.move_count() > 1;
        if may_repeat { self.drop_repeats(machine, doubts_twins) } else { Ok(()) }
    }

    /// Takes out of the machine's moves those after which the plan cannot get through.
    #[inline]
    fn drop_failures(&self, machine: &mut Machine) -> Faulted<()> {
        let mut start = machine.offers_start;
        while let Some(group) = machine.group_at(start) {
            let (option, next) = (&self.options[group.option], start + group.length());
            if option.looks_ahead && option.free.is_none() {
                for last in group.last_arguments() {
                    let group = machine.group_at(start).expect("looking ahead keeps the offers");
                    if self.is_risky(&machine.state, group, last) {
                        let (played, bit) = (group.with(last), group.bit(last));
                        if !self.gets_through(machine, Move(&played))? {
                            machine.withdraw(start, bit);
                        }
                    }
                }
            }
            start = next;
        }
        Ok(())
    }

    /// Whether a move could fail, going by the plan of the card that it performs.
    #[inline]
    fn is_risky(&self, state: &State, group: Group<'_>, last: Value) -> bool {
        self.options[group.option].risky_plans.as_ref().is_none_or(|(position, risks)| {
            let card = state.as_card(*group.words.get(1 + position).unwrap_or(&last));
            let plan = card.map(|card| self.plan_of[state.definition(card) as usize]);
            plan.is_none_or(|plan| risks[(plan as usize).min(risks.len() - 1)])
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
        let notes = machine.note_count();
        let found = self.seek(machine, inside, [Control::Probe, Control::ProbeCalls], tag, Span::default())?;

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
        let found = machine.aside(|machine| self.look(machine, point, span));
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
        if machine.groups().any(|group| group.count() > 0 && self.options[group.option].always_gets_through) {
            return Ok(true);
        }
        machine.lookahead += 1;
        let found = self.try_each(machine, decision.span);
        machine.lookahead -= 1;
        found
    }

    fn try_each(&self, machine: &mut Machine, span: Span) -> Faulted<bool> {
        let (mut start, mark, ahead) = (machine.offers_start, machine.state.mark(), machine.control(Control::Ahead));
        while let Some(group) = machine.group_at(start) {
            let next = start + group.length();
            for last in group.last_arguments() {
                let played = machine.group_at(start).expect("looking ahead keeps the offers").with(last);
                machine.state.rewind(&mark);
                machine.set_control(Control::Ahead, ahead);
                let body = self.pass(machine, Move(&played));
                if machine.aside(|machine| descend(|| self.look(machine, body, span)))? {
                    return Ok(true);
                }
            }
            start = next;
        }
        Ok(false)
    }
}

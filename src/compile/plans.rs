//! Compiles the plans that decide what runs.

use super::{
    Code, CompiledRoutine, Compiler, Flow, Mode,
    conditions::Test,
    lists::{Items, Sequence},
    ways::has_way,
};
use crate::{
    check::{Action, Operator, Plan, Query, Term, Type},
    machine::Machine,
    model::{self, Span, Tag, descend},
};

/// A plan fails here. Once cards are shuffled there is no trying another way.
#[inline]
pub fn failure(machine: &mut Machine, span: Span) -> Flow {
    machine.failed_at = span;
    if machine.has_shuffled() {
        machine.fail(
            model::Code::Step,
            span,
            "this failed after a shuffle, when the step can no longer go another way",
            &[],
        );
    }
    Flow::Fail
}

fn asks(plan: &Plan) -> bool {
    plan.any(&mut |plan| matches!(plan.action, Action::Offer(_) | Action::Choose | Action::Call(_)))
}

/// Whether a plan is sure to run to its end without failing or asking.
pub fn is_certain(plan: &Plan) -> bool {
    match plan.action {
        Action::Require | Action::Offer(_) | Action::Choose | Action::Call(_) => false,
        Action::Transfer(route) => route.up_to || plan.terms.len() == 2,
        Action::Otherwise => !asks(plan) && plan.plans.iter().any(is_certain),
        _ => plan.plans.iter().all(is_certain),
    }
}

/// Whether a plan is one decision and nothing else.
fn is_decision(plan: &Plan) -> bool {
    match plan.action {
        Action::Offer(_) | Action::Choose => true,
        Action::Otherwise => plan.plans.iter().all(is_decision),
        _ => false,
    }
}

/// Whether a plan starts with a decision, so that its step never happens by itself.
pub fn opens_with_decision(plan: &Plan) -> bool {
    is_decision(plan)
        || (matches!(plan.action, Action::Sequence) && plan.plans.first().is_some_and(opens_with_decision))
}

impl Compiler<'_> {
    /// Compiles a plan, or gives nothing if it does nothing. With `sure`, all that follows it in its
    /// step is certain.
    pub(super) fn plan(&mut self, plan: &Plan, sure: bool) -> Option<Code<Flow>> {
        descend(|| if is_decision(plan) { Some(self.decision(plan, sure)) } else { self.control(plan, sure) })
    }

    pub(super) fn plan_or_nothing(&mut self, plan: &Plan, sure: bool) -> Code<Flow> {
        self.plan(plan, sure).unwrap_or_else(|| Box::new(|_| Flow::Next))
    }

    fn control(&mut self, plan: &Plan, sure: bool) -> Option<Code<Flow>> {
        let (terms, plans, span) = (&plan.terms, &plan.plans, plan.span);
        Some(match plan.action {
            Action::Sequence => {
                let uncertain = plans.iter().rposition(|plan| !is_certain(plan)).unwrap_or(0);
                let steps = plans
                    .iter()
                    .enumerate()
                    .filter_map(|(position, plan)| self.plan(plan, sure && position >= uncertain));
                return sequence(steps.collect());
            }
            Action::If => match self.condition(&terms[0]) {
                Test::Always(holds) => return self.plan(&plans[usize::from(!holds)], sure),
                test => match (self.plan_or_nothing(&plans[0], sure), self.plan(&plans[1], sure)) {
                    (then, None) => {
                        Box::new(move |machine| if test.holds(machine) { then(machine) } else { Flow::Next })
                    }
                    (then, Some(otherwise)) => {
                        Box::new(move |machine| if test.holds(machine) { then(machine) } else { otherwise(machine) })
                    }
                },
            },
            Action::Let(slot) => {
                let value = self.root(&terms[0]);
                Box::new(move |machine| {
                    machine.slots[slot] = value.get(machine);
                    Flow::Next
                })
            }
            Action::Require => {
                let (test, span) = (self.condition(&terms[0]), terms[0].span);
                Box::new(move |machine| if test.holds(machine) { Flow::Next } else { failure(machine, span) })
            }
            Action::While => {
                let (test, body) = (self.condition(&terms[0]), self.plan_or_nothing(&plans[0], false));
                Box::new(move |machine| {
                    while machine.spend(1, span) && machine.has_room(0, span) && test.holds(machine) {
                        let flow = body(machine);
                        if flow != Flow::Next {
                            return flow;
                        }
                    }
                    Flow::Next
                })
            }
            Action::For(slot) => self.repetition(plan, slot),
            Action::Otherwise => self.alternatives(plans, sure),
            Action::Call(routine) => self.call(routine, terms, span, Flow::Stop, |routine, machine| match routine {
                CompiledRoutine::Plan(plan) => plan(machine),
                CompiledRoutine::Value(_) => Flow::Stop,
            }),
            Action::Perform(..) => {
                let cases = plans.iter().map(|plan| self.plan_or_nothing(plan, sure)).collect();
                self.performance(plan, cases, Flow::Next)
            }
            _ => self.effect(plan),
        })
    }

    /// `for`. The items are those that meet the condition before the first is visited.
    fn repetition(&mut self, plan: &Plan, slot: usize) -> Code<Flow> {
        let (list, condition) = (self.fold(&plan.terms[0]), self.fold(&plan.terms[1]));
        let items = self.selected(&list, slot, &condition);
        let body = self.plan_or_nothing(&plan.plans[0], false);
        Box::new(move |machine| {
            let mut flow = Flow::Next;
            items.each(machine, |machine, item| {
                machine.slots[slot] = item;
                flow = body(machine);
                flow == Flow::Next && machine.fault.is_none()
            });
            flow
        })
    }

    fn selected(&mut self, list: &Term, slot: usize, condition: &Term) -> Items {
        if condition.constant() == Some(model::Value::TRUE) {
            return self.items(list, Sequence::Kept);
        }
        let operands = vec![list.clone(), condition.clone(), Term::slot(slot, list.of.member(), list.span)];
        let each = Operator::Query(Query::Each, slot);
        self.items(&Term::new(each, operands, Type::list(list.of.member().own), list.span), Sequence::Kept)
    }

    /// `otherwise`. A plan with decisions is first tried every way, to see if it has one through.
    fn alternatives(&mut self, plans: &[Plan], sure: bool) -> Code<Flow> {
        self.retraces = true;
        let mut tried: Vec<(bool, Code<Flow>)> =
            plans.iter().map(|plan| (asks(plan), self.plan_or_nothing(plan, sure))).collect();
        let last = tried.pop().map_or_else(|| Box::new(|_: &mut Machine| Flow::Next) as Code<Flow>, |(_, last)| last);
        Box::new(move |machine| {
            for (asks, plan) in &tried {
                if *asks {
                    if has_way(machine, plan, &[]) {
                        return plan(machine);
                    }
                    continue;
                }
                let mark = machine.mark();
                match plan(machine) {
                    Flow::Fail if machine.fault.is_none() => machine.rewind(mark),
                    flow => return flow,
                }
            }
            last(machine)
        })
    }

    /// `perform`, given the code for each of its cases. A card with no plan does nothing.
    pub(super) fn performance<T: Copy + Send + Sync + 'static>(
        &mut self,
        plan: &Plan,
        cases: Vec<Code<T>>,
        nothing: T,
    ) -> Code<T> {
        let Action::Perform(slot, ref indices) = plan.action else { unreachable!("only `perform` has cases") };
        let (card, plan_of, span, observed) =
            (self.root(&plan.terms[0]), self.plan_of.clone(), plan.span, self.mode == Mode::Observed);
        let mut by_plan: Vec<Option<Code<T>>> = self.rules.plans.iter().map(|_| None).collect();
        indices.iter().zip(cases).for_each(|(&index, case)| by_plan[index] = Some(case));
        Box::new(move |machine| {
            let card = card.get(machine);
            machine.slots[slot] = card;
            let Some(&definition) = machine.board.definitions.get(card.index_as(Tag::Card)) else {
                machine.mistyped(span, "a card", card);
                return nothing;
            };
            if observed {
                machine.with_log(|log| _ = log.performed.insert(definition));
            }
            match by_plan.get(plan_of[definition as usize] as usize) {
                Some(Some(case)) => return case(machine),
                Some(None) => {
                    _ = machine.fail(
                        model::Code::Step,
                        span,
                        "{} starts in no hand or pile, so it cannot be performed",
                        &[card],
                    )
                }
                None => {}
            }
            nothing
        })
    }
}

/// Short sequences are unrolled, so that each call has its own branch to predict.
fn sequence(mut steps: Vec<Code<Flow>>) -> Option<Code<Flow>> {
    fn unrolled<const COUNT: usize>(steps: Vec<Code<Flow>>) -> Option<Code<Flow>> {
        let steps = <[Code<Flow>; COUNT]>::try_from(steps).ok()?;
        Some(Box::new(move |machine| run(&steps, machine)))
    }
    #[inline(always)]
    fn run(steps: &[Code<Flow>], machine: &mut Machine) -> Flow {
        steps.iter().map(|step| step(machine)).find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
    }
    match steps.len() {
        0 | 1 => steps.pop(),
        2 => unrolled::<2>(steps),
        3 => unrolled::<3>(steps),
        4 => unrolled::<4>(steps),
        _ => Some(Box::new(move |machine| run(&steps, machine))),
    }
}

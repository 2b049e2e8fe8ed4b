//! Whether a plan can fail before it has got through, so that nothing is looked through where nothing can.

use super::supplies::Supplies;
use crate::{
    check::{Action, Local, Performance, Plan, Rules},
    model::{Value, descend},
};

/// With more plans than this, they are not told apart, since that takes time in their square.
const MOST_PLANS: usize = 1_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outlook {
    may_fail: bool,
    /// Whether it can come to its end without having got through: to chance, to an ending or to a decision.
    passes: bool,
}

impl Outlook {
    const PLAIN: Self = Self { may_fail: false, passes: true };
    const RISKY: Self = Self { may_fail: true, passes: true };
    const THROUGH: Self = Self { may_fail: false, passes: false };

    /// Whether it can fail, with what follows it.
    pub fn may_fail_with(self, may_fail_after: bool) -> bool {
        self.may_fail || (self.passes && may_fail_after)
    }

    fn then(self, next: Self) -> Self {
        Self { may_fail: self.may_fail_with(next.may_fail), passes: self.passes && next.passes }
    }

    fn or(self, other: Self) -> Self {
        Self { may_fail: self.may_fail || other.may_fail, passes: self.passes || other.passes }
    }
}

/// What becomes of a way that comes to a decision.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decisions {
    /// It has got through.
    End,
    /// It goes on by one of the moves.
    AreTried,
}

pub struct Outlooks<'r> {
    rules: &'r Rules,
    /// For each routine, by [`Decisions`].
    routines: Vec<[Outlook; 2]>,
    /// For each routine, whether as a part of a `choose` it is sure to offer a move that cannot fail.
    sure: Vec<bool>,
    asking: Vec<bool>,
    supplies: Supplies<'r>,
}

impl<'r> Outlooks<'r> {
    /// With `trusts_guards`, a move or a pick that a guard has provided for is not looked through.
    pub fn new(rules: &'r Rules, trusts_guards: bool) -> Self {
        let (count, asking) = (rules.routines.len(), rules.routines_with(is_a_decision));
        let (routines, sure) = (vec![[Outlook::THROUGH; 2]; count], vec![true; count]);
        let mut outlooks = Self { rules, routines, sure, asking, supplies: Supplies::new(rules, trusts_guards) };
        // A routine that only calls itself does not fail, so each starts as sound and is shown not to be.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (routine, body) in rules.routines.iter().enumerate() {
                let Some(body) = body.plan() else { continue };
                let found = (
                    [Decisions::End, Decisions::AreTried].map(|decisions| outlooks.of(body, decisions)),
                    outlooks.is_sure(body),
                );
                has_changed |= found != (outlooks.routines[routine], outlooks.sure[routine]);
                (outlooks.routines[routine], outlooks.sure[routine]) = found;
            }
        }
        outlooks
    }

    pub fn of(&self, plan: &Plan, decisions: Decisions) -> Outlook {
        self.given(plan, decisions, None)
    }

    /// Whether a plan can fail for each of the table's plans that a card which it performs may have, and then for none.
    pub fn risks_of_performing(&self, plan: &Plan, card: Local, may_fail_after: bool) -> Option<Vec<bool>> {
        let performs = plan.any(
            &mut |plan| matches!(&plan.action, Action::Perform(performance) if performance.card.any_copy().is(card)),
        );
        let risk =
            |known: usize| self.given(plan, Decisions::AreTried, Some((card, known))).may_fail_with(may_fail_after);
        (performs && self.rules.plans.len() <= MOST_PLANS).then(|| (0..=self.rules.plans.len()).map(risk).collect())
    }

    /// `known` is a local, and the plan that its card has.
    fn given(&self, plan: &Plan, decisions: Decisions, known: Option<(Local, usize)>) -> Outlook {
        let inner = |plan: &Plan| descend(|| self.given(plan, decisions, known));
        if plan.is_decision() {
            return match decisions {
                Decisions::End => Outlook::THROUGH,
                Decisions::AreTried if self.is_sure(plan) => Outlook::PLAIN,
                Decisions::AreTried => Outlook::RISKY,
            };
        }
        match &plan.action {
            Action::Sequence { plans } => plans.iter().map(inner).fold(Outlook::PLAIN, Outlook::then),
            Action::If { then, otherwise, .. } => inner(then).or(inner(otherwise)),
            Action::For { body, .. } | Action::While { body, .. } => inner(body).or(Outlook::PLAIN),
            // An earlier alternative is run only if it has a way to its end.
            Action::Otherwise { alternatives } => alternatives.last().map_or(Outlook::PLAIN, inner).or(Outlook::PLAIN),
            Action::Call(call) => self.routines[call.routine][decisions as usize],
            Action::Perform(Performance { card, cases, .. }) => cases
                .iter()
                .filter(|case| known.is_none_or(|(local, plan)| !card.any_copy().is(local) || case.plan == plan))
                .map(|case| self.routines[case.routine][decisions as usize])
                .fold(Outlook::PLAIN, Outlook::or),
            Action::Require { .. } => Outlook::RISKY,
            Action::Transfer { count, route, .. } => {
                if count.is_some() && !route.up_to && !self.supplies.are_enough_for(plan) {
                    Outlook::RISKY
                } else {
                    Outlook::PLAIN
                }
            }
            Action::Pick { .. } => Outlook { may_fail: !self.supplies.are_enough_for(plan), passes: false },
            Action::Shuffle { .. } | Action::End { .. } => Outlook::THROUGH,
            Action::Offer(_) | Action::Choose { .. } => unreachable!("these are decisions"),
            Action::Trick { .. }
            | Action::Move { .. }
            | Action::Exchange { .. }
            | Action::Flip { .. }
            | Action::Create { .. }
            | Action::Destroy { .. }
            | Action::Set { .. }
            | Action::Let { .. }
            | Action::Score { .. }
            | Action::Say { .. }
            | Action::Show { .. }
            | Action::Again { .. } => Outlook::PLAIN,
        }
    }

    /// Whether a plan can fail before its own end.
    pub fn may_fail(&self, plan: &Plan) -> bool {
        self.of(plan, Decisions::AreTried).may_fail
    }

    /// Whether some part of a decision is sure to offer a move that cannot fail.
    fn is_sure(&self, part: &Plan) -> bool {
        match &part.action {
            Action::Offer(offer) => {
                let has_arguments = offer.parameters.is_empty() || self.supplies.are_enough_for(part);
                let is_always_offered = has_arguments && offer.condition.constant() == Some(Value::TRUE);
                is_always_offered && (offer.free.is_some() || !self.may_fail(&offer.body))
            }
            Action::Sequence { plans } | Action::Choose { plans, .. } | Action::Otherwise { alternatives: plans } => {
                plans.iter().any(|plan| self.is_sure(plan))
            }
            Action::If { then, otherwise, .. } => self.is_sure(then) && self.is_sure(otherwise),
            Action::Call(call) => self.sure[call.routine],
            _ => false,
        }
    }

    /// Whether a plan can come to a decision.
    pub fn asks(&self, plan: &Plan) -> bool {
        plan.any(&mut |plan| {
            is_a_decision(&plan.action) || plan.callees().into_iter().any(|routine| self.asking[routine])
        })
    }

    /// Whether any option of some part of a decision has a plan that can fail.
    pub fn has_a_risky_option(&self, part: &Plan) -> bool {
        match &part.action {
            Action::Offer(offer) => offer.free.is_none() && self.may_fail(&offer.body),
            _ => {
                let called = part.callees().into_iter().map(|routine| self.rules.plan(routine));
                part.inner_plans().into_iter().chain(called).any(|part| descend(|| self.has_a_risky_option(part)))
            }
        }
    }

    /// Whether a plan has changed nothing wherever it fails, and never waits. If so, it says whether anything may have
    /// changed by its end.
    pub fn fails_cleanly(&self, plan: &Plan, has_changed: bool) -> Option<bool> {
        match &plan.action {
            Action::Sequence { plans } => {
                plans.iter().try_fold(has_changed, |has_changed, plan| self.fails_cleanly(plan, has_changed))
            }
            Action::If { then, otherwise, .. } => {
                Some(self.fails_cleanly(then, has_changed)? | self.fails_cleanly(otherwise, has_changed)?)
            }
            Action::Let { .. } => Some(has_changed),
            Action::Require { .. } => (!has_changed).then_some(false),
            Action::Transfer { .. } if !has_changed => Some(true),
            Action::Pick { body, .. } if !has_changed && !self.asks(body) => Some(true),
            _ => (!self.may_fail(plan) && !self.asks(plan)).then_some(true),
        }
    }
}

pub fn is_a_decision(action: &Action) -> bool {
    matches!(action, Action::Offer(_) | Action::Choose { .. })
}

//! Conditions that are always true, or always false.

use super::{
    Findings,
    source::{attachment_conditions, literal, plans_may_vary},
    truth::Judge,
};
use crate::{
    check::{Action, Expression, Function, Plan, Routine, Term},
    engine::Shared,
    model::{Code, Map, OrderedMap, Problem, Span, Value, descend},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    /// With whether that is so only for the cards that have the plan.
    Always(bool, bool),
    SelfComparison,
}

struct Survey<'t> {
    shared: &'t Shared,
    judge: Judge<'t>,
    /// The plan that is being gone through, if it is known which cards have it.
    plan: Option<usize>,
    /// A named plan or value is checked for each way of calling it, and is at fault only if all the calls agree.
    findings: OrderedMap<Span, Option<Finding>>,
}

pub fn lint(findings: &mut Findings<'_>) {
    let shared = &*findings.table.shared;
    let mut survey = Survey { shared, judge: Judge::new(shared), plan: None, findings: OrderedMap::default() };
    let plans: Map<usize, usize> =
        shared.rules.plans.iter().enumerate().map(|(number, plan)| (plan.routine, number)).collect();
    let is_settled = !plans_may_vary(shared);
    for (number, routine) in shared.rules.routines.iter().enumerate() {
        survey.plan = plans.get(&number).copied().filter(|_| is_settled);
        match routine {
            Routine::Plan(plan) => survey.plan(plan),
            Routine::Value(term) => survey.inner_conditions(term),
        }
    }
    survey.plan = None;
    // `plan when true` is how every card is given a plan.
    for condition in attachment_conditions(shared).filter(|condition| literal(shared, condition) != Some(Value::TRUE)) {
        survey.condition(condition, true);
    }
    // A literal that matches no card has its own warning, which says more.
    let is_explained =
        |span: Span| shared.warnings.iter().flat_map(|warning| &warning.labels).any(|&(other, _)| span.holds(other));
    for (span, finding) in survey.findings {
        if let Some(finding) = finding.filter(|_| !is_explained(span)) {
            findings.warn(|| worded(span, finding));
        }
    }
}

fn worded(span: Span, finding: Finding) -> Problem {
    let (message, help) = match finding {
        Finding::Always(holds, of_these_cards) => (
            format!(
                "this condition is always {holds}{}",
                if of_these_cards { " for the cards that have this plan" } else { "" }
            ),
            if holds {
                "correct it, or remove it: it decides nothing"
            } else {
                "correct it, or remove it and what depends on it"
            },
        ),
        Finding::SelfComparison => (
            "this compares a value with itself, so it comes out the same for every value".into(),
            "change one side; to ask whether a value is there, write `exists(…)`",
        ),
    };
    Problem::new(Code::ConstantCondition, span, message).help(help)
}

impl Survey<'_> {
    fn plan(&mut self, plan: &Plan) {
        plan.visit(&mut |plan| {
            let is_bare = |term: &&Term| literal(self.shared, term).is_some();
            let conditions: Vec<&Term> = match &plan.action {
                // `while true` and `require false` say what they mean.
                Action::While { condition, .. } | Action::Require { condition } => {
                    Vec::from_iter(Some(condition).filter(|term| !is_bare(term)))
                }
                Action::If { condition, .. } => vec![condition],
                Action::For { binder, .. } => vec![&binder.condition],
                Action::Offer(offer) => {
                    offer.parameters.iter().map(|binder| &binder.condition).chain([&offer.condition]).collect()
                }
                _ => Vec::new(),
            };
            conditions.into_iter().for_each(|condition| self.condition(condition, true));
            plan.terms().into_iter().for_each(|term| self.inner_conditions(term));
        });
    }

    fn inner_conditions(&mut self, term: &Term) {
        term.visit(&mut |term| match &term.expression {
            Expression::Conditional { condition, .. } | Expression::Run { condition, .. } => {
                self.condition(condition, true)
            }
            Expression::Query { binder, .. } => self.condition(&binder.condition, true),
            _ => {}
        });
    }

    /// A part of a condition may well be settled by the card that has it, so only the `whole` is asked about that.
    fn condition(&mut self, term: &Term, whole: bool) {
        // An absent condition is true, and has the span of something else.
        if term.constant().is_some() && literal(self.shared, term).is_none() {
            return;
        }
        let of_these_cards = |survey: &mut Self| {
            let plan = survey.plan.filter(|_| whole)?;
            Some(Finding::Always(survey.judge.outcome(term, Some(plan))?, true))
        };
        let finding = (self.self_comparison(term))
            .or_else(|| Some(Finding::Always(self.judge.outcome(term, None)?, false)))
            .or_else(|| of_these_cards(self));
        // `!=` and an option's `when` share their span with a part.
        let parts = match term.expression {
            Expression::All { .. } | Expression::Any { .. } | Expression::Unary { function: Function::Not, .. } => {
                term.parts()
            }
            _ => Vec::new(),
        };
        if finding.is_some() || parts.iter().all(|part| part.span != term.span) {
            let known = self.findings.entry(term.span).or_insert(finding);
            *known = known.filter(|_| *known == finding);
        }
        if finding.is_none() {
            parts.iter().for_each(|part| descend(|| self.condition(part, false)));
        }
    }

    fn self_comparison(&self, term: &Term) -> Option<Finding> {
        let Expression::Relation { left, right, .. } = &term.expression else {
            return None;
        };
        let written = |side: &Term| self.shared.tree.source(side.span);
        let is_repeated =
            left.span != right.span && left.constant().is_none() && left == right && written(left) == written(right);
        is_repeated.then_some(Finding::SelfComparison)
    }
}

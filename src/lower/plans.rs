//! Lowers the plans that decide what runs.

use super::{
    builder::NONE,
    lists::Visit,
    loops::Extent,
    lowerer::{Instance, Lowerer, Scope},
    outlook::{Decisions, Outlooks},
};
use crate::{
    check::{Action, Binder, Expression, HouseFact, Plan, Term},
    ir::{Cell, Control, Helper, Label, Module, Operand, Signal, Test},
    model::{Span, Tag, Value, descend},
    state::Word,
};

/// Past this many instructions in a function, or cases in a `perform`, plans are called rather than written out.
const ROOMY_FUNCTION: usize = 8_000;
const MOST_CASES: usize = 64;

/// Where a plan stands.
#[derive(Clone, Copy)]
pub struct Context<'o> {
    pub outlooks: &'o Outlooks<'o>,
    /// Whether what follows it can fail before it has got through.
    pub may_fail_after: bool,
    /// The same, were every later decision tried too.
    pub may_fail_ever: bool,
    /// Whether it is in an alternative of an `otherwise` that has another after it.
    pub is_tried: bool,
    /// Whether its locals, or the way to it, may depend on anything hidden.
    pub keeps_secrets: bool,
    /// Where a failure goes, if it is sure to have changed nothing.
    pub fallback: Option<Label>,
    /// The start of the house's plan, if nothing follows and a bare `again` may go straight there.
    pub restart: Option<Label>,
}

impl Context<'_> {
    /// The context of what comes straight before a plan.
    fn before(self, plan: &Plan) -> Self {
        let decisions = if self.is_tried { Decisions::AreTried } else { Decisions::End };
        Self {
            may_fail_after: self.outlooks.of(plan, decisions).may_fail_with(self.may_fail_after),
            may_fail_ever: self.outlooks.of(plan, Decisions::AreTried).may_fail_with(self.may_fail_ever),
            restart: None,
            ..self
        }
    }
}

/// Whether what a plan reads bears only on the plan. That it did not fail bears on all that follows it.
fn is_contained(plan: &Plan, context: Context<'_>) -> bool {
    match plan.action {
        Action::Sequence { .. } | Action::Require { .. } => false,
        Action::If { .. } | Action::While { .. } | Action::For { .. } | Action::Call(_) | Action::Perform(_) => {
            !context.outlooks.of(plan, Decisions::End).may_fail_with(false)
        }
        _ => true,
    }
}

impl<'a> Lowerer<'a> {
    pub fn plan(&mut self, plan: &'a Plan, scope: &mut Scope, context: Context<'_>) {
        self.depth += 1;
        if self.grow(1, 0, plan.span) {
            let secrecy = (self.follows_secrets() && is_contained(plan, context)).then(|| self.secrecy()).flatten();
            descend(|| {
                if plan.is_decision() {
                    self.decision(plan, scope, context)
                } else {
                    self.under_cover(plan, |lowerer| lowerer.action(plan, scope, context))
                }
            });
            self.restore_secrecy(secrecy);
        }
        self.depth -= 1;
    }

    fn action(&mut self, plan: &'a Plan, scope: &mut Scope, context: Context<'_>) {
        let context = Context { keeps_secrets: context.keeps_secrets || self.leads_by_secrets(plan), ..context };
        let (span, nested) = (plan.span, Context { fallback: None, ..context });
        match &plan.action {
            Action::Sequence { plans } => {
                let mut contexts = vec![context];
                plans.iter().skip(1).rev().for_each(|plan| contexts.push(contexts[contexts.len() - 1].before(plan)));
                let mut keeps_secrets = context.keeps_secrets;
                for (plan, context) in plans.iter().zip(contexts.into_iter().rev()) {
                    self.plan(plan, scope, Context { keeps_secrets, ..context });
                    keeps_secrets |= matches!(&plan.action, Action::Let { value, .. } if self.may_be_hidden(value));
                }
            }
            Action::If { condition, then, otherwise } => {
                self.if_else(condition, scope, &mut |lowerer, scope, holds| {
                    lowerer.plan(if holds { then } else { otherwise }, scope, context)
                });
            }
            Action::Let { local, value } => {
                let value = self.computed_once(value, scope);
                scope.set(*local, value);
            }
            Action::Require { condition } => {
                let (condition, next) = (self.written_out(condition, scope), self.code.label());
                self.or_fail(condition.span, context, |lowerer, failed| lowerer.reported(&condition, next, failed));
                self.code.start(next);
            }
            Action::While { condition, body } => {
                let (condition, context) = (self.written_out(condition, scope), nested.before(plan));
                self.looped(Extent { most_turns: None, acts: true, span }, |lowerer, done| {
                    lowerer.guard(&condition, done);
                    lowerer.plan(body, scope, context);
                });
            }
            Action::For { binder, body } => {
                let (binder, context) = (self.written_out_binder(binder, scope), nested.before(plan));
                self.repetition(&binder, |lowerer| lowerer.plan(body, scope, context));
            }
            Action::Otherwise { alternatives } => self.alternatives(alternatives, scope, nested),
            Action::Call(call) => {
                let arguments = call.arguments.iter().map(|argument| self.computed_once(argument, scope)).collect();
                self.call_plan(call.routine, arguments, [call.recursive, false], nested, span);
            }
            Action::Perform(performance) => {
                let way = [performance.recursive || performance.cases.len() > MOST_CASES, performance.event.is_some()];
                let card = self.computed_once(&performance.card, scope);
                self.performance(card, performance, scope, span, &mut |lowerer, case, arguments| {
                    lowerer.call_plan(case.routine, arguments, way, nested, span)
                });
            }
            Action::Pick { binder, body } => {
                let binder = self.written_out_binder(binder, scope);
                self.pick(&binder, context, span);
                self.plan(body, scope, nested);
            }
            Action::Create { card, to, face_up } => self.creation(card, to, *face_up, scope),
            Action::Destroy { cards } => self.effect(Helper::Destroy, &[cards], &[], scope, cards.span),
            Action::Again { target } => self.again(*target, context, span),
            Action::Trick { party, counterparty, moves } => self.trick([party, counterparty], *moves, scope, span),
            Action::Move { cards, to, route } => self.movement(cards, to, *route, scope),
            Action::Transfer { count, from, to, route } => {
                self.transfer(count.as_ref(), [from, to], *route, scope, context, span)
            }
            Action::Exchange { first, second } => self.effect(Helper::Exchange, &[first, second], &[], scope, span),
            Action::Shuffle { pile } => self.shuffle(pile, scope, span),
            Action::Flip { cards, face_up } => {
                self.effect(Helper::Flip, &[cards], &[Value::boolean(*face_up)], scope, cards.span)
            }
            Action::Set { variable, index, value } => self.assignment(*variable, index.as_ref(), value, scope),
            Action::Score { points, player } => {
                self.effect(Helper::Score, &[points, player], &[Value(player.span.packed())], scope, span)
            }
            Action::Say { values, audience } => self.speech(values, audience.as_ref(), scope, span),
            Action::Show { cards, audience } => self.showing(cards, audience.as_ref(), scope),
            Action::End { ending, players } => self.ending(*ending, players.as_ref(), scope, span),
            Action::Offer(_) | Action::Choose { .. } => unreachable!("these are decisions"),
        }
    }

    /// Whether the plans inside one may be chosen by, or given, something hidden.
    fn leads_by_secrets(&mut self, plan: &Plan) -> bool {
        match plan.action {
            Action::Pick { .. } | Action::Otherwise { .. } => self.hides_anything,
            Action::If { .. } | Action::While { .. } | Action::For { .. } | Action::Call(_) | Action::Perform(_) => {
                plan.terms().into_iter().any(|term| self.may_be_hidden(term))
            }
            _ => false,
        }
    }

    /// Lowers each branch that can be taken.
    pub fn if_else(
        &mut self,
        condition: &Term,
        scope: &mut Scope,
        branch: &mut dyn FnMut(&mut Self, &mut Scope, bool),
    ) {
        let condition = self.written_out(condition, scope);
        if let Some(holds @ (Value::TRUE | Value::FALSE)) = condition.constant().filter(|_| self.folds) {
            return branch(self, scope, holds == Value::TRUE);
        }
        let (otherwise, after) = (self.code.label(), self.code.label());
        self.guard(&condition, otherwise);
        branch(self, scope, true);
        self.code.jump(after);
        self.code.start(otherwise);
        branch(self, scope, false);
        self.code.place(after);
    }

    /// Computes a value, and gives the term that stands for it from then on.
    pub fn computed_once(&mut self, term: &Term, scope: &mut Scope) -> Term {
        let term = self.written_out(term, scope);
        // The current card stays so for as long as its plan runs.
        if matches!(
            term.expression,
            Expression::Constant(_) | Expression::Local(_) | Expression::House(HouseFact::Current)
        ) {
            return term;
        }
        let (local, secrecy) = (self.fresh_local(), self.secrecy());
        let value = self.value(&term);
        self.bind(local, value);
        self.keep_secrecy_with(local);
        self.restore_secrecy(secrecy);
        self.naming_locals.extend(self.only_names_cards(&term).then_some(local));
        Term::local(local, term.of, term.span)
    }

    /// Lowers something that ends by going on elsewhere or, if it fails, to the block that it is given.
    pub fn or_fail(&mut self, span: Span, context: Context<'_>, lower: impl FnOnce(&mut Self, Label)) {
        let failed = context.fallback.unwrap_or_else(|| self.code.label());
        lower(self, failed);
        if context.fallback.is_none() {
            let signal = self.signal(Signal::Failed(span));
            self.code.start(failed);
            self.code.signal(signal, None);
        }
    }

    /// `for`. The items are those that meet the condition before the first is visited.
    fn repetition(&mut self, binder: &Binder, body: impl FnOnce(&mut Self)) {
        let (list, mut body) = (&binder.list, Some(body));
        self.naming_locals.extend(self.only_names_cards(list).then_some(binder.item));
        let extent = Extent { acts: true, ..self.extent(list) };
        let mut turn = |lowerer: &mut Self, item: Operand| {
            lowerer.bind(binder.item, item);
            body.take().expect("a loop's body is written once")(lowerer);
        };
        let is_unconditional = self.is_unconditional(binder);
        match &list.expression {
            Expression::Constant(items) if is_unconditional && items.tag() == Tag::List => {
                return self.each_constant(*items, extent, &mut turn);
            }
            Expression::Range { low, high } if is_unconditional => {
                let (start, end) = self.range(low, high, list);
                return self.each_word(start, end, extent, &mut turn);
            }
            _ => {}
        }
        if let Some((mask, set)) = self.set(list).filter(|set| set.in_order).and_then(|_| self.sifted(binder)) {
            return self.each_bit(mask, set.universe.first, extent, &mut turn);
        }
        let height = self.pushed(list, |lowerer, push| lowerer.each_where(binder, Visit::InOrder, push));
        let count = self.code.call(Helper::Reverse, &[height], list.span);
        self.each_word(Operand::number(0), count, extent, &mut |lowerer, _| {
            let item = lowerer.code.call(Helper::Pop, &[], list.span);
            turn(lowerer, item);
        });
    }

    /// `otherwise`: the first plan that has a way to its own end.
    fn alternatives(&mut self, alternatives: &'a [Plan], scope: &mut Scope, context: Context<'_>) {
        let Some((last, earlier)) = alternatives.split_last() else { return };
        let (after, tried) = (self.code.label(), Context { is_tried: true, restart: None, ..context });
        for plan in earlier {
            let next = self.code.label();
            if context.outlooks.fails_cleanly(plan, false).is_some() {
                self.plan(plan, scope, Context { fallback: Some(next), ..tried });
            } else {
                let (tag, frame) = (self.fresh_tag(), self.code.frame());
                let ((inside, start), (failed, fallback)) = (self.code.entry(frame), self.code.entry(frame));
                let signal = self.signal(Signal::Probe { tag, inside, passed: inside, failed });
                self.code.signal(signal, Some(frame));
                self.code.start(fallback);
                self.code.jump(next);
                self.code.start(start);
                self.plan(plan, scope, tried);
                self.end_of_alternative(tag);
            }
            self.code.jump(after);
            self.code.start(next);
        }
        self.plan(last, scope, context);
        self.code.place(after);
    }

    /// Lowers what is done if two controls hold a tag and the present depth of calls.
    pub fn if_sought(&mut self, controls: [Control; 2], tag: Value, then: impl FnOnce(&mut Self)) {
        let (after, sought) = (self.code.label(), self.code.load(controls[0].cell()));
        self.code.leave_unless(Test::Equal, sought, tag.into(), after);
        let (wanted, calls) = (self.code.load(controls[1].cell()), self.code.load(Cell::State(Word::Calls as usize)));
        self.code.leave_unless(Test::Equal, wanted, calls, after);
        then(self);
        self.code.place(after);
    }

    pub fn end_of_alternative(&mut self, tag: Value) {
        self.if_sought([Control::Probe, Control::ProbeCalls], tag, |lowerer| {
            lowerer.code.signal(Signal::THROUGH, None)
        });
    }

    fn call_plan(
        &mut self,
        routine: usize,
        arguments: Vec<Term>,
        [must_be_called, tells]: [bool; 2],
        context: Context<'_>,
        span: Span,
    ) {
        if !must_be_called && self.code.size() < ROOMY_FUNCTION {
            return self.plan(self.rules.plan(routine), &mut Scope::new(arguments), context);
        }
        let instance = Instance {
            routine,
            arguments: arguments.len(),
            may_fail_after: context.may_fail_after,
            is_tried: context.is_tried,
        };
        let arguments = self.values(&arguments);
        self.call_function(instance, &arguments, tells, span);
    }

    fn again(&mut self, target: Option<usize>, context: Context<'_>, span: Span) {
        let cell = Cell::State(Word::Again as usize);
        if let Some(restart) = context.restart.filter(|_| target.is_none()) {
            let (flow, ordinary) = (self.code.load(Control::Flow.cell()), self.code.label());
            self.code.leave_if_equal(flow, NONE, ordinary);
            self.code.store(Control::Flow.cell(), NONE);
            self.code.store(cell, NONE);
            self.code.jump(restart);
            self.code.start(ordinary);
        }
        let number = target.map_or(Module::BARE_AGAIN.into(), |definition| {
            self.module.agains.push((definition as u32, span));
            Operand::number(Module::FIRST_AGAIN + self.module.agains.len() - 1)
        });
        self.code.store(cell, number);
    }
}

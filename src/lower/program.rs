//! Lowers a whole table.

use std::sync::Arc;

use super::{
    Judges, Measures, Reach,
    builder::{Builder, NONE},
    constants::outer_scope,
    lowerer::{Instance, Lowerer, Purpose, Scope},
    outlook::Outlooks,
    plans::Context,
};
use crate::{
    check::{Action, Expression, Local, Routine, Term, Type},
    ir::{Control, Operand, Signal, passes},
    model::{Problem, Span},
    run::{Backend, Machine, Program, Start},
    view::hides_anything,
};

/// A program, and what its functions beside the plans are.
pub struct Lowered {
    pub program: Program,
    /// A function for each invariant, in a program for play.
    pub invariants: Vec<u32>,
    /// A function of a card for each live part of the label, unless it is a program for search.
    pub labels: Vec<u32>,
    /// For each strategy, and a function of a player for each of the table's measures, in a program for play.
    pub judges: Vec<Judges>,
    pub gauges: Vec<u32>,
    /// In a program for search.
    pub measures: Measures,
    /// The conditions that an observed program reports on, for each plan and then for all else.
    pub conditions: Vec<Vec<Span>>,
}

/// Lowers the rules of a machine, on which constants are worked out. The table's first program, which is for play, may
/// leave values in its pool that must then be shared.
pub fn lower(
    machine: &mut Machine,
    plan_of: Arc<[u32]>,
    reach: &Reach,
    purpose: Purpose,
    backend: Backend,
) -> Result<Lowered, Problem> {
    let rules = &*machine.rules.clone();
    let (outlooks, recorded) =
        (Outlooks::new(rules, purpose != Purpose::Observe), rules.routines_with(Action::needs_record));
    // Tables pay for themselves only where the same plans run again and again.
    let repeats = |action: &Action| {
        matches!(
            action,
            Action::Offer(_)
                | Action::Again { .. }
                | Action::While { .. }
                | Action::For { .. }
                | Action::Shuffle { .. }
                | Action::Pick { .. }
        )
    };
    let mut lowerer = Lowerer {
        purpose,
        folds: purpose != Purpose::Observe,
        optimises: purpose != Purpose::Observe && rules.has_action(repeats),
        only_carriers: only_carriers(&plan_of, rules.plans.len()),
        plan_of,
        hides_anything: hides_anything(rules),
        ..Lowerer::plain(rules, machine)
    };
    if lowerer.hides_anything {
        lowerer.covert = lowerer.find_covert_plans();
    }
    let (mut starts, mut conditions) = (Vec::new(), Vec::new());
    for (number, plan) in rules.plans.iter().enumerate() {
        let is_wanted = reach.plans[number] || purpose == Purpose::Observe;
        let function = is_wanted.then(|| lowerer.house_plan(number, &outlooks, !reach.house_tricks));
        starts.push(Start { function, is_recorded: recorded[plan.routine] });
        conditions.push(std::mem::take(&mut lowerer.conditions));
    }
    let invariants = rules.invariants.iter().filter(|_| purpose == Purpose::Play);
    let invariants = invariants
        .map(|(_, condition)| {
            lowerer.value_function(&Term::condition(Expression::All { parts: vec![condition.clone()] }, condition.span))
        })
        .collect();
    let labels = rules.live_labels.iter().filter(|_| purpose != Purpose::Search);
    let labels = labels.map(|(_, term)| lowerer.card_function(term)).collect();
    let judges = rules
        .strategies
        .values()
        .filter(|_| purpose == Purpose::Play)
        .map(|strategy| lowerer.judges(strategy))
        .collect();
    let gauges =
        rules.measures.values().filter(|_| purpose == Purpose::Play).map(|measure| lowerer.measure(measure)).collect();
    // No test can cover a label.
    lowerer.conditions.clear();
    let measures = if purpose == Purpose::Search { lowerer.measures() } else { Measures::default() };
    let mut done = 0;
    while let Some((&instance, &function)) = lowerer.instances.get_index(done) {
        lowerer.write_function(function, |lowerer| lowerer.routine(instance, &outlooks));
        done += 1;
    }
    conditions.push(lowerer.conditions);
    match lowerer.too_large {
        Some(problem) => Err(problem),
        None => Ok(Lowered {
            program: Program::new(lowerer.module, lowerer.plan_of, starts, backend),
            invariants,
            labels,
            judges,
            gauges,
            measures,
            conditions,
        }),
    }
}

fn only_carriers(plan_of: &[u32], plans: usize) -> Vec<Option<usize>> {
    let mut carriers = vec![(0, 0); plans];
    for (definition, &plan) in plan_of.iter().enumerate() {
        if let Some((count, latest)) = carriers.get_mut(plan as usize) {
            (*count, *latest) = (*count + 1, definition);
        }
    }
    carriers.into_iter().map(|(count, definition)| (count == 1).then_some(definition)).collect()
}

impl Lowerer<'_> {
    pub fn new_function(&mut self, write: impl FnOnce(&mut Self)) -> u32 {
        let number = self.module.functions.len() as u32;
        self.module.functions.push(Default::default());
        self.write_function(number, write);
        number
    }

    fn write_function(&mut self, number: u32, write: impl FnOnce(&mut Self)) {
        (self.code, self.unmetered) = (Builder::new(number), 0);
        write(self);
        self.locals.clear();
        let mut function = std::mem::replace(&mut self.code, Builder::new(number)).finish();
        passes::finish(&mut function, self.optimises);
        self.module.functions[number as usize] = function;
    }

    /// One of the table's plans, as the house runs it. A plan that may have made tricks must end before it starts over.
    fn house_plan(&mut self, plan: usize, outlooks: &Outlooks<'_>, may_restart: bool) -> u32 {
        let mut scope = match self.only_carriers[plan].filter(|_| self.folds) {
            Some(definition) => {
                Scope::new([Term::literal(self.machine.state.house_card(Some(definition as u32)), Span::default())])
            }
            None => outer_scope(),
        };
        self.new_function(|lowerer| {
            let start = lowerer.code.label();
            lowerer.code.place(start);
            lowerer.restore_secrecy(lowerer.follows_secrets().then_some(NONE));
            let context = Context {
                outlooks,
                may_fail_after: false,
                may_fail_ever: false,
                is_tried: false,
                keeps_secrets: false,
                fallback: None,
                restart: may_restart.then_some(start),
            };
            lowerer.plan(lowerer.rules.plan(lowerer.rules.plans[plan].routine), &mut scope, context);
            lowerer.code.signal(Signal::DONE, None);
        })
    }

    /// A function that gives a result to whoever evaluates it.
    pub fn result_function(&mut self, compute: impl FnOnce(&mut Self) -> Operand) -> u32 {
        self.new_function(|lowerer| {
            let result = compute(lowerer);
            lowerer.code.store(Control::argument(0), result);
            lowerer.code.signal(Signal::DONE, None);
        })
    }

    pub fn value_function(&mut self, term: &Term) -> u32 {
        self.result_function(|lowerer| {
            let term = lowerer.written_out(term, &mut outer_scope());
            lowerer.value(&term)
        })
    }

    /// A function that takes a card as `this`.
    fn card_function(&mut self, term: &Term) -> u32 {
        self.result_function(|lowerer| {
            let (this, card) = (lowerer.fresh_local(), lowerer.code.load(Control::argument(0)));
            lowerer.bind(this, card);
            lowerer.restore_secrecy(lowerer.follows_secrets().then_some(NONE));
            let term = lowerer.written_out(term, &mut Scope::new([Term::local(this, Type::CARD, term.span)]));
            lowerer.value(&term)
        })
    }

    fn routine(
        &mut self,
        Instance { routine, arguments, may_fail_after, is_tried }: Instance,
        outlooks: &Outlooks<'_>,
    ) {
        let (rules, mut scope) = (self.rules, Scope::default());
        let types = parameter_types(&rules.routines[routine], arguments);
        for (number, of) in types.into_iter().enumerate() {
            let (mut local, argument) = (Local(number), self.code.load(Control::argument(number)));
            self.rename(&mut local, of, &mut scope);
            self.bind(local, argument);
        }
        match &rules.routines[routine] {
            Routine::Plan(plan) => self.plan(
                plan,
                &mut scope,
                Context {
                    outlooks,
                    may_fail_after,
                    may_fail_ever: true,
                    is_tried,
                    keeps_secrets: self.hides_anything,
                    fallback: None,
                    restart: None,
                },
            ),
            Routine::Value(term) => {
                let term = self.written_out(term, &mut scope);
                let result = self.value(&term);
                self.code.store(Control::argument(0), result);
            }
        }
        self.spend(0, Span::default());
        self.code.signal(Signal::RETURN, None);
    }
}

/// The types that a routine's body reads its parameters as.
fn parameter_types(routine: &Routine, count: usize) -> Vec<Type> {
    let mut types = vec![Type::ANY; count];
    let mut note = |term: &Term| {
        term.visit(&mut |part| {
            if let Expression::Local(local) = part.expression {
                types.get_mut(local.0).into_iter().for_each(|of| *of = part.of);
            }
        });
    };
    match routine {
        Routine::Plan(plan) => plan.visit(&mut |plan| plan.terms().into_iter().for_each(&mut note)),
        Routine::Value(term) => note(term),
    }
    types
}

//! Computes values before play starts, by lowering them plainly and running that.

use std::sync::Arc;

use super::{
    lowerer::{Lowerer, Mistake, Scope},
    safety::is_fixed,
};
use crate::{
    check::{Carriers, Expression, Function, HouseFact, Local, Rules, Term, Type},
    ir::{Control, Signal},
    model::{Code, Problem, Value},
    run::{Backend, Faulted, Machine, Program},
};

/// The operations that working out one constant, or one entry of a table, may take.
const FUEL: i64 = 10_000;

impl Lowerer<'_> {
    /// A written-out term as a program of its own, whose one function takes these locals.
    pub fn plain_program(&mut self, term: &Term, parameters: &[Local]) -> Program {
        let (local_count, plan_of) = (self.local_count, self.plan_of.clone());
        let mut plain = Lowerer { local_count, plan_of, ..Lowerer::plain(self.rules, self.machine) };
        for (number, &parameter) in parameters.iter().enumerate() {
            let argument = plain.code.load(Control::argument(number));
            plain.bind(parameter, argument);
        }
        plain.pass_arguments(parameters.len());
        let value = plain.value(term);
        plain.code.store(Control::argument(0), value);
        plain.code.signal(Signal::DONE, None);
        plain.module.functions.push(plain.code.finish());
        Program::new(plain.module, Arc::default(), Vec::new(), Backend::Interpreter)
    }

    /// Runs such a program, briefly.
    pub fn try_out(&mut self, program: &Program, arguments: &[Value]) -> Faulted<Value> {
        let allowance = std::mem::replace(&mut self.machine.allowance, FUEL);
        let value = program.evaluate(self.machine, 0, arguments);
        self.machine.allowance = allowance;
        value
    }

    /// The value of a written-out term that is the same in every position.
    pub fn evaluate(&mut self, term: &Term) -> Faulted<Value> {
        let program = self.plain_program(term, &[]);
        self.try_out(&program, &[])
    }
}

/// The scope of what is in no routine, where `this` is the current card.
pub fn outer_scope() -> Scope {
    Scope::new([Term::new(Expression::House(HouseFact::Current), Type::CARD, Default::default())])
}

/// Works out what is written outside any plan.
pub struct Constants<'a>(Lowerer<'a>);

impl<'a> Constants<'a> {
    pub fn new(rules: &'a Rules, machine: &'a mut Machine) -> Self {
        Self(Lowerer::plain(rules, machine))
    }

    /// A term that may read only these locals, with each card in it as the first of its definition.
    fn fixed(&mut self, term: &Term, mut scope: Scope, given: &[Local], complaint: &str) -> Result<Term, Mistake> {
        fn forget_copies(term: &mut Term) {
            if let Expression::Unary { function: Function::FirstCopy, operand } = &term.expression {
                *term = (**operand).clone();
            }
            term.parts_mut().into_iter().for_each(forget_copies);
        }
        let mut term = self.0.written_out(term, &mut scope);
        forget_copies(&mut term);
        match self.0.too_large.take() {
            Some(problem) => Err(Mistake::Problem(problem)),
            None if is_fixed(&term, given) => Ok(term),
            None => Err(Mistake::Problem(Problem::new(Code::Plan, term.span, complaint))),
        }
    }

    /// The value of a term that is the same in every position.
    pub fn value(&mut self, term: &Term) -> Result<Value, Mistake> {
        if let Some(value) = term.any_copy().constant() {
            return Ok(value);
        }
        let term = self.fixed(
            term,
            outer_scope(),
            &[],
            "this can depend only on settings and on what cards say; compute it in a plan",
        )?;
        self.0.plain_program(&term, &[]).evaluate(self.0.machine, 0, &[]).map_err(Mistake::Fault)
    }

    /// Each definition's plan, once attached plans are given out; past the last if it has none.
    pub fn plans(&mut self) -> Result<Arc<[u32]>, Mistake> {
        let rules = self.0.rules;
        let mut plan_of: Vec<u32> = rules.cards.plans.iter().map(|plan| plan.unwrap_or(u32::MAX)).collect();
        for attachment in &rules.attachments {
            match &attachment.to {
                Carriers::Only(definition) => plan_of[*definition] = attachment.plan as u32,
                Carriers::Meeting(condition) => self.attach(attachment.plan, condition, &mut plan_of)?,
            }
        }
        Ok(plan_of.into())
    }

    fn attach(&mut self, plan: usize, condition: &Term, plan_of: &mut [u32]) -> Result<(), Mistake> {
        let this = self.0.fresh_local();
        let scope = Scope::new([Term::local(this, Type::CARD, condition.span)]);
        let condition =
            self.fixed(condition, scope, &[this], "which cards get a plan can depend only on `this` and on settings")?;
        let program = self.0.plain_program(
            &Term::condition(Expression::All { parts: vec![condition.clone()] }, condition.span),
            &[this],
        );
        for (definition, attached) in (0..).zip(plan_of) {
            let card = self.0.machine.state.house_card(Some(definition));
            match program.evaluate(self.0.machine, 0, &[card]) {
                Ok(Value::TRUE) => *attached = plan as u32,
                Ok(_) => {}
                Err(mut fault) => {
                    fault.makers = vec![definition];
                    return Err(Mistake::Fault(fault));
                }
            }
        }
        Ok(())
    }
}

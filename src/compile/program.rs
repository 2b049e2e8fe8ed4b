//! A table's compiled plans, and taking one step with them.

use std::sync::Arc;

use super::{
    Code, CompiledRoutine, Compiler, Flow, Routines, conditions::Test, fold::inputs, plans::opens_with_decision,
};
use crate::{
    check::{Action, Answer, Ending, Operator, Routine, Rules, Slots, Term},
    machine::{Fault, Machine},
    model::{self, Span, Value},
};

/// The most cards, and the most zones, that are kept as masks.
pub const MOST_MASKED: usize = 1_024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Play,
    /// Also makes the lists that follow advice, and lists moves in whatever order is quickest.
    Search,
    /// Nothing is folded or looked up, and every condition reports to the log.
    Observed,
}

#[derive(Clone, Debug)]
pub struct OptionInfo {
    pub name: String,
    /// Where each argument of a pick goes, and whether it is a part of the move's spelling.
    pub slots: Vec<(usize, bool)>,
    /// The type of the last argument, if it is a free answer.
    pub free: Option<Answer>,
    pub prompt: Option<String>,
    pub span: Span,
}

impl OptionInfo {
    pub fn spelled(&self, arguments: &[Value]) -> impl Iterator<Item = Value> {
        arguments.iter().zip(&self.slots).filter(|(_, (_, spelled))| *spelled).map(|(&argument, _)| argument)
    }
}

struct Step {
    plan: Code<Flow>,
    recorded: bool,
    decides: bool,
}

/// How running the current card's plan with the machine's script came out. Only `Done` changes anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    Done,
    Waiting,
    Failed,
}

pub struct Program {
    /// Each definition's plan, once attached plans are given out; past the last if it has none.
    pub plan_of: Arc<[u32]>,
    steps: Vec<Option<Step>>,
    pub options: Vec<OptionInfo>,
    pub invariants: Vec<Test>,
    /// The conditions that an observed program reports on, for each plan and then for all else.
    pub conditions: Vec<Vec<Span>>,
    /// Whether a step of random play may have to undo a part of itself.
    pub retraces: bool,
    /// How many slots the program uses.
    pub slots: usize,
    /// Whether any option takes a free answer.
    has_questions: bool,
    _routines: Arc<Routines>,
}

/// Whether a table gains from masks and can have them: it is small, asks about lists, and makes no cards.
pub fn wants_masks(rules: &Rules) -> bool {
    let makes_cards = |action: &Action| matches!(*action, Action::Trick { by_house, moves, .. } if by_house == moves);
    let plays = |action: &Action| matches!(action, Action::Offer(_) | Action::Move(_) | Action::Transfer(_));
    rules.cards.card_count().max(rules.zones.all.len()) <= MOST_MASKED
        && rules.has_action(plays)
        && !rules.has_action(makes_cards)
}

impl Program {
    /// Compiles for `machine`, which gains the slots and values that the program needs. `more` may
    /// compile other terms along with it.
    pub fn new<T>(
        rules: &Rules,
        machine: &mut Machine,
        mode: Mode,
        more: impl FnOnce(&mut Compiler<'_>) -> T,
    ) -> Result<(Self, T), Box<Fault>> {
        let (routines, log) = (Arc::new(Routines::new()), machine.log.take());
        let mut compiler = Compiler::new(rules, machine, mode);
        compiler.routines = Arc::downgrade(&routines);
        compiler.attach()?;
        let (mut steps, mut conditions) = (Vec::new(), Vec::new());
        for ((_, plan), wanted) in rules.plans.iter().zip(compiler.plans_of_the_house()) {
            let options = compiler.options.len();
            steps.push(wanted.then(|| Step {
                plan: compiler.plan_or_nothing(plan, true),
                recorded: plan.needs_record(),
                decides: opens_with_decision(plan),
            }));
            // What comes before a decision is undone if the decision turns out to have no move.
            compiler.retraces |= compiler.options.len() > options && !opens_with_decision(plan);
            conditions.push(std::mem::take(&mut compiler.conditions));
        }
        _ = routines.set(rules.routines.iter().map(|routine| compiler.routine(routine)).collect());
        conditions.push(std::mem::take(&mut compiler.conditions));
        let invariants = rules.invariants.iter().map(|(_, condition)| compiler.condition(condition)).collect();
        let extra = more(&mut compiler);
        let Compiler { retraces, plan_of, options, machine, .. } = compiler;
        machine.log = log;
        let has_questions = options.iter().any(|option| option.free.is_some());
        Ok((
            Self {
                retraces,
                has_questions,
                plan_of,
                steps,
                options,
                invariants,
                conditions,
                slots: machine.slots.len(),
                _routines: routines,
            },
            extra,
        ))
    }

    /// Whether a step over this card needs an entry in the history.
    pub fn records(&self, definition: u32) -> bool {
        self.step(definition).is_some_and(|step| step.recorded)
    }

    /// Whether the current card's step is a decision in every position.
    #[inline]
    pub fn always_decides(&self, machine: &Machine) -> bool {
        machine.house.current().and_then(|definition| self.step(definition)).is_some_and(|step| step.decides)
    }

    #[inline]
    fn step(&self, definition: u32) -> Option<&Step> {
        self.steps.get(self.plan_of[definition as usize] as usize)?.as_ref()
    }

    /// Runs the current card's plan with the machine's script. There must be a current card.
    #[inline(always)]
    pub fn attempt(&self, machine: &mut Machine) -> Result<Attempt, Box<Fault>> {
        let current = machine.house.current().and_then(|definition| Some((definition, self.step(definition)?)));
        let Some((definition, step)) = current else {
            machine.house.advance();
            return Ok(Attempt::Done);
        };
        let trail = machine.begin_step(definition);
        let flow = (step.plan)(machine);
        if matches!(flow, Flow::Next | Flow::Stop) && machine.fault.is_none() && machine.finish_step(step.recorded) {
            return Ok(Attempt::Done);
        }
        machine.abandon_step(trail);
        machine.take_fault().map(|()| if flow == Flow::Wait { Attempt::Waiting } else { Attempt::Failed })
    }

    /// Plays a move that [`Program::turn`] listed.
    #[inline]
    pub fn play(&self, machine: &mut Machine, script: &[Value]) -> Result<(), Box<Fault>> {
        machine.script.clear();
        machine.script.extend(script.iter().copied());
        if self.has_questions
            && let Some((option, _)) = self
                .parts(script)
                .last()
                .filter(|(option, _)| option.free.is_some() && !script[script.len() - 1].exists())
        {
            let message = "search and random play need a finite domain: list the answers with `among`";
            machine.fail(model::Code::Request, option.span, message, &[]);
            return machine.take_fault();
        }
        self.attempt(machine).map(|_| ())
    }

    /// Ends the game at a decision that has no legal move.
    pub(super) fn stick(&self, machine: &mut Machine) {
        machine.end(Ending::Stuck);
        machine.finish_step(true);
    }
}

impl<'a> Compiler<'a> {
    pub fn new(rules: &'a Rules, machine: &'a mut Machine, mode: Mode) -> Self {
        let copying = rules.has_action(|action| matches!(action, Action::Trick { by_house: false, moves: false, .. }));
        Self {
            rules,
            quick: machine.board.words > 0 && mode != Mode::Observed,
            copies: copying || machine.board.definitions.len() > rules.cards.definition_count(),
            machine,
            mode,
            tables: Default::default(),
            options: Vec::new(),
            routines: Default::default(),
            plan_of: Arc::default(),
            hoisting: None,
            retraces: false,
            queries: 0,
            conditions: Vec::new(),
        }
    }

    /// The value of a term that is written outside any plan, and is the same in every position.
    pub fn evaluate(&mut self, term: &Term) -> Result<Value, Box<Fault>> {
        let located = |part: &Term| (part.operator == Operator::FirstCopy).then(|| part.operands[0].clone());
        let (term, mut found) = (term.rewritten(&mut { located }), Vec::new());
        if !inputs(&term, &mut Vec::new(), &mut found) || !found.is_empty() {
            self.machine.fail(
                model::Code::Plan,
                term.span,
                "this can depend only on settings and on what cards say; compute it in a plan",
                &[],
            );
        }
        self.machine.fuel = self.machine.allowance;
        let value = self.plainly(|compiler| compiler.value(&term)).get(self.machine);
        self.machine.take_fault().map(|()| value)
    }

    fn attach(&mut self) -> Result<(), Box<Fault>> {
        let mut plan_of: Vec<u32> = self.rules.cards.plans.iter().map(|plan| plan.unwrap_or(u32::MAX)).collect();
        for (condition, plan) in &self.rules.attachments {
            if let [this, only] = &condition.operands[..]
                && (condition.operator, this.operator) == (Operator::Equal, Operator::Slot(Slots::THIS))
                && let Some(&definition) =
                    only.constant().and_then(|card| self.machine.board.definitions.get(card.index_as(model::Tag::Card)))
            {
                plan_of[definition as usize] = *plan as u32;
                continue;
            }
            let (test, mut found) = (self.plainly(|compiler| compiler.test(condition)), Vec::new());
            if !inputs(condition, &mut vec![Slots::THIS], &mut found) || !found.is_empty() {
                self.machine.fail(
                    model::Code::Plan,
                    condition.span,
                    "which cards get a plan can depend only on `this` and on settings",
                    &[],
                );
            }
            for (definition, attached) in plan_of.iter_mut().enumerate() {
                (self.machine.slots[Slots::THIS], self.machine.fuel) =
                    (self.machine.house_card(Some(definition as u32)), self.machine.allowance);
                *attached = if test.holds(self.machine) { *plan as u32 } else { *attached };
                self.machine
                    .take_fault()
                    .map_err(|fault| Box::new(Fault { makers: vec![definition as u32], ..*fault }))?;
            }
        }
        self.plan_of = plan_of.into();
        Ok(())
    }

    /// For each plan, whether a card that has it can be in the house.
    fn plans_of_the_house(&self) -> Vec<bool> {
        let open = self.mode == Mode::Observed || self.machine.house.has_tricks() || !self.machine.kept.is_empty();
        let open = open || self.rules.has_action(|action| matches!(action, Action::Trick { .. }));
        let mut wanted = vec![open; self.rules.plans.len()];
        for definition in self.machine.house.cards().take(if open { 0 } else { usize::MAX }) {
            wanted.get_mut(self.plan_of[definition as usize] as usize).into_iter().for_each(|wanted| *wanted = true);
        }
        wanted
    }

    fn routine(&mut self, routine: &Routine) -> CompiledRoutine {
        match routine {
            Routine::Plan(plan) => CompiledRoutine::Plan(self.plan_or_nothing(plan, false)),
            Routine::Value(term) => CompiledRoutine::Value(self.root(term)),
        }
    }
}

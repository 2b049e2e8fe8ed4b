//! The table, and stepping it.

use std::{
    fmt,
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    Detail, Loader, Step,
    faults::Names,
    loader::{mid_game, placed},
};
use crate::{
    check::{Action, Charge, Ending, Rules},
    compile::{Attempt, Mode, Moves, Program, Turn},
    load::NoFiles,
    machine::{Change, Fault, Machine},
    model::{
        Code, Diagnostic, Error, Item, Node, Problem, Set, Span, Tree, Value, limits, printable, quoted,
        with_deep_stack,
    },
    syntax::Form,
};

/// All of a table that play does not change. Clones of the table share it.
pub(crate) struct Shared {
    pub tree: Tree,
    pub root: Item,
    pub rules: Rules,
    pub program: Program,
    pub observed: OnceLock<Program>,
    pub warnings: Vec<Problem>,
    /// The charges that apply under the settings in force.
    pub charges: Vec<Charge>,
    /// The settings that the caller changed.
    pub requested: Vec<String>,
    pub is_scored: bool,
    /// Whether running out of house is an outcome worth stating.
    pub is_game: bool,
}

/// Cards, the house that considers them in turn, and all that their plans have done so far.
///
/// A clone shares the rules and copies the position, so it is cheap to explore with.
///
/// ```
/// use coupes::{Progress, Table};
///
/// let mut table = Table::from_text(
///     "card jack (suit: clubs)
///      card seven (suit: clubs) { house tricks plum when this.suit == previous.suit }
///      card ace (suit: hearts)
///      player plum holds ace
///      house jack, seven",
/// )?;
/// let opening = table.to_json()?;
/// while table.step()? == Progress::Stepped {}
/// assert_eq!(table.index(), 3);
/// while table.step_back()? {}
/// assert_eq!(table.to_json()?, opening);
/// # Ok::<(), coupes::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    pub(crate) shared: Arc<Shared>,
    pub(crate) machine: Machine,
    /// Each move's text, by the trail's length after it.
    pub(super) spelled: Vec<(usize, String)>,
    pub(super) steps: u64,
    pub(super) detail: Detail,
    pub(crate) viewer: Option<usize>,
    pub(super) last_step: Option<Step>,
    /// The definitions that share a label, if they are to be told apart.
    pub(super) namesakes: Option<Arc<Set<u32>>>,
}

/// What came of asking for a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The step was taken.
    Stepped,
    /// Nothing happened: the step needs a move.
    Decision,
    /// Nothing happened: the game has ended, or every card has been considered.
    Finished,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Outcome {
    /// What ended it.
    pub result: Ending,
    /// The players who won, in seat order.
    pub winners: Vec<String>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.winners[..], self.result) {
            ([], Ending::Stuck) => write!(formatter, "stuck, with no legal move"),
            ([], result) => write!(formatter, "{result}"),
            (winners, _) => write!(formatter, "won by {}", printable(&winners.join(" and "))),
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Table")
            .field("index", &self.index())
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl Table {
    pub(super) fn new(shared: Arc<Shared>, machine: Machine, spelled: Vec<(usize, String)>) -> Self {
        let repeated = machine
            .trail
            .iter()
            .map(|change| if let Change::Step { index, next, .. } = *change { u64::from(index + 1 - next) } else { 0 });
        let steps = machine.house.index() as u64 + repeated.sum::<u64>();
        Self { shared, machine, spelled, steps, detail: Detail::None, viewer: None, last_step: None, namesakes: None }
    }

    /// Loads a file, or the bundled game of that name. [`Loader`] has more ways.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Loader::new().open(path)
    }

    /// Loads JSON. It can include bundled decks and games, and no files.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Loader::with_resolver(&NoFiles).read("<json>", json, Form::Json)
    }

    /// Loads the text form. It can include bundled decks and games, and no files.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Loader::with_resolver(&NoFiles).read("<text>", text, Form::Text)
    }

    /// What loading found that is allowed, but probably a mistake.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        Diagnostic::all(&self.shared.tree, &self.shared.warnings)
    }

    /// Sets the seed that fixes every shuffle. A table in mid-game refuses it.
    pub fn set_seed(&mut self, seed: u64) -> Result<(), Error> {
        self.is_opening().then(|| self.machine.seed = seed).ok_or_else(|| mid_game("seed").into())
    }

    /// Makes the first shuffle come out so that these cards, by their ids or labels, are drawn in this order. They must be exactly
    /// the cards shuffled, unless they end in `...`. A table in mid-game refuses it.
    pub fn set_deal(&mut self, ids: &str) -> Result<(), Error> {
        let rules = &self.shared.rules;
        if !self.is_opening() {
            return Err(mid_game("deal").into());
        } else if !rules.has_action(|action| matches!(action, Action::Shuffle)) {
            return Err(Error::plain(Code::Request, "this table never shuffles, so it takes no deal"));
        }
        self.machine.deal = Some(Arc::new(self.names().typed_deal(ids)?));
        Ok(())
    }

    /// Sets how many operations one step may take, and how many steps one [`Run`](super::Run).
    pub fn set_max_steps(&mut self, most: u64) {
        self.machine.allowance = most.min(1 << 60) as i64;
    }

    /// Takes the next step, unless it needs a move. After an error the table is as it was.
    #[inline]
    pub fn step(&mut self) -> Result<Progress, Error> {
        if self.machine.is_over() {
            return Ok(Progress::Finished);
        }
        let before = self.begin_step()?;
        self.machine.script.clear();
        let (program, machine) = self.parts();
        let turn = match program.attempt(machine) {
            Ok(Attempt::Done) => Ok(Turn::Stepped),
            Ok(Attempt::Waiting) if machine.offers.exact => Ok(Turn::Decision),
            attempt => attempt.and_then(|attempt| program.decide(machine, attempt, &mut Moves::default())),
        };
        if turn.map_err(|fault| self.error(*fault))? == Turn::Decision {
            return Ok(Progress::Decision);
        }
        self.end_step(before, None);
        Ok(Progress::Stepped)
    }

    /// Undoes the last step from what was recorded, and says whether there was one.
    #[inline]
    pub fn step_back(&mut self) -> Result<bool, Error> {
        let recorded = self.machine.last_step_is_recorded();
        if !recorded {
            let Some(previous) = self.machine.house.previous() else { return Ok(false) };
            if self.shared.program.records(previous) || self.machine.ending.is_some() {
                return Err(self.unrecorded(previous));
            }
        }
        let length = self.machine.trail.len();
        let played = self.spelled.pop_if(|(after, _)| recorded && *after == length);
        self.steps -= 1;
        if self.detail == Detail::None {
            self.machine.step_back();
        } else {
            self.report_step_back(played.map(|(_, text)| text));
        }
        Ok(true)
    }

    #[cold]
    fn unrecorded(&self, definition: u32) -> Error {
        let names = self.names();
        let message = format!(
            "cannot step back over {}: the history has no entry for what its plan did",
            quoted(&names.word(self.machine.house_card(Some(definition))))
        );
        let problem = Problem::new(Code::History, self.plan_node(definition).unwrap_or(self.root()).span(), message);
        self.located(problem.help("only the house's own tricks by copy can be undone without a history"))
    }

    /// Whether this is the first card, with nothing to undo.
    pub fn is_opening(&self) -> bool {
        self.machine.is_opening()
    }

    /// Whether the game has ended, or every card has been considered.
    pub fn is_finished(&self) -> bool {
        self.machine.is_over()
    }

    /// The current card's position in the flattened house, from 0.
    pub fn index(&self) -> usize {
        self.machine.house.index()
    }

    /// How many steps lie between the opening and here.
    pub fn steps_taken(&self) -> u64 {
        self.steps
    }

    /// The seed of the table's shuffles.
    pub fn seed(&self) -> u64 {
        self.machine.seed
    }

    /// How the game ended. A table with no options, scores or endings has none.
    pub fn outcome(&self) -> Option<Outcome> {
        self.names().outcome(self.shared.is_game)
    }

    /// Fails with the first of the table's declared invariants that does not hold here.
    pub fn check_invariants(&mut self) -> Result<(), Error> {
        let Shared { program, rules, .. } = &*self.shared;
        self.machine.fuel = self.machine.allowance;
        let broken = program.invariants.iter().position(|invariant| !invariant.holds(&mut self.machine));
        self.machine.take_fault().map_err(|fault| self.error(*fault))?;
        broken.map(|broken| &rules.invariants[broken]).map_or(Ok(()), |(name, condition)| {
            Err(self.located(Problem::new(
                Code::Invariant,
                condition.span,
                format!("the invariant {} does not hold after step {}", quoted(name), self.steps),
            )))
        })
    }

    /// The program in use, and the machine.
    #[inline]
    pub(crate) fn parts(&mut self) -> (&Program, &mut Machine) {
        let observed = (self.detail == Detail::Reasons).then(|| self.shared.observed.get()).flatten();
        (observed.unwrap_or(&self.shared.program), &mut self.machine)
    }

    pub(crate) fn program(&self) -> &Program {
        self.shared.observed.get().filter(|_| self.detail == Detail::Reasons).unwrap_or(&self.shared.program)
    }

    /// Chooses how much [`Table::last_step`] reports. The less, the quicker each step.
    pub fn watch(&mut self, detail: Detail) {
        if detail == Detail::Reasons {
            let Shared { observed, rules, .. } = &*self.shared;
            let compile = || {
                Program::new(rules, &mut self.machine, Mode::Observed, |_| ())
                    .expect("what compiled once compiles again")
                    .0
            };
            let slots = observed.get_or_init(|| with_deep_stack(compile)).slots;
            self.machine.slots.resize(slots.max(self.machine.slots.len()), Value::MISSING);
        }
        self.machine.log = (detail != Detail::None).then(|| self.machine.log.take().unwrap_or_default());
        (self.detail, self.last_step) = (detail, None);
    }

    #[inline]
    pub(super) fn check_room(&self) -> Result<(), Error> {
        let (changes, items) = (self.machine.trail.len(), self.machine.pool.item_count());
        if changes.max(items) <= limits::CHANGES {
            return Ok(());
        }
        let (what, unit) = if changes > items { ("history", "changes") } else { ("run's lists", "items") };
        let message = format!("the {what} passed the limit of {} {unit}", limits::CHANGES);
        Err(self.at_current(Problem::unplaced(Code::Limit, message)))
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.shared.tree.node(self.shared.root)
    }

    pub(crate) fn names(&self) -> Names<'_, '_> {
        Names { namesakes: self.namesakes.as_deref(), ..self.shared.names(&self.machine) }
    }

    /// The plan that a definition has, where it is written.
    pub(crate) fn plan_node(&self, definition: u32) -> Option<Node<'_>> {
        let Shared { tree, rules, program, .. } = &*self.shared;
        let plan = program.plan_of[definition as usize];
        let own = rules
            .cards
            .content(tree, definition as usize)
            .plan()
            .filter(|_| rules.cards.plans[definition as usize] == Some(plan));
        own.map(Node::expanded).or_else(|| Some(tree.node(rules.plans.get(plan as usize)?.0)))
    }

    /// Plans that are written alike are compiled once. This finds a span of that one in a card's own.
    pub(crate) fn own_span(&self, span: Span, definition: Option<u32>) -> Span {
        definition
            .and_then(|definition| self.plan_node(definition))
            .map_or(span, |plan| span.follow(plan.original().span(), plan.span()))
    }

    #[cold]
    pub(crate) fn error(&self, fault: Fault) -> Error {
        self.error_on(&self.machine, fault)
    }

    /// The error for a fault on another machine that has this table's rules.
    pub(crate) fn error_on(&self, machine: &Machine, mut fault: Fault) -> Error {
        // Its values may be hidden cards, or come from them.
        if self.viewer.is_some() && !(0..self.machine.board.places.len() as u32).all(|card| self.sees(card)) {
            (fault.message, fault.values) = (fault.message.replace("{}", "?"), Vec::new());
        }
        let card = fault.makers.first().copied();
        // A fault of no one term is shown at the card's plan.
        let plan = card.and_then(|card| self.plan_node(card)).filter(|_| fault.span == Span::default());
        let span = plan.map_or_else(|| self.own_span(fault.span, card), Node::span);
        self.located(self.shared.names(machine).problem(Fault { span, ..fault }))
    }

    pub(crate) fn located(&self, problem: Problem) -> Error {
        Error::new(&self.shared.tree, &[problem])
    }

    /// An error at the current card's plan.
    #[cold]
    pub(crate) fn at_current(&self, problem: Problem) -> Error {
        let plan = self.machine.house.current().and_then(|definition| self.plan_node(definition));
        self.located(placed(problem, plan.map(Node::span)))
    }
}

impl Shared {
    pub fn names<'m>(&self, machine: &'m Machine) -> Names<'_, 'm> {
        Names { tree: &self.tree, root: self.root, rules: &self.rules, machine, namesakes: None }
    }
}

impl Names<'_, '_> {
    /// With `is_game`, running out of house is an outcome too.
    pub fn outcome(self, is_game: bool) -> Option<Outcome> {
        let result = self.machine.ending.or((is_game && self.machine.is_over()).then_some(Ending::Finished))?;
        Some(Outcome {
            result,
            winners: self.machine.winners.iter().map(|&seat| self.rules.zones.name(seat as usize).to_owned()).collect(),
        })
    }
}

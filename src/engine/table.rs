//! The table, and stepping it.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use super::{
    Detail, Outcome, Step,
    faults::{Names, mid_game},
    history,
    places::Places,
};
use crate::{
    check::{Action, Addition, Charge, Ending, Rules},
    lower::{Lowered, Purpose, Reach, lower},
    model::{
        Code, Diagnostic, Error, Item, Node, OrderedSet, Problem, Set, Tree, Value, limits, quoted, with_deep_stack,
    },
    run::{Backend, Machine, Program, Taken},
    state::{Change, State},
    view::{Memory, View},
};

/// All of a table that play does not change. Clones of the table share it.
pub(crate) struct Shared {
    pub tree: Tree,
    pub root: Item,
    pub rules: Arc<Rules>,
    pub play: Arc<Lowered>,
    pub observed: OnceLock<Option<Arc<Lowered>>>,
    pub reach: Reach,
    pub backend: Backend,
    pub warnings: Vec<Problem>,
    /// The charges that apply under the settings in force.
    pub charges: Vec<Charge>,
    /// The settings that the caller changed.
    pub requested: Vec<(String, String)>,
    pub additions: Vec<Addition>,
    /// The settings that have decided its seats, piles or cards.
    pub shaping: OrderedSet<String>,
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
    /// The program that steps are taken with.
    pub(crate) code: Arc<Lowered>,
    /// Where in that program each step that waited left its plan.
    pub(super) places: Places,
    /// Whether every step from the opening has the entry that it needs.
    pub(super) has_whole_history: bool,
    /// Each move's text, by the trail's length after it.
    pub(super) spelled: Vec<(usize, String)>,
    pub(super) steps: u64,
    pub(super) detail: Detail,
    pub(super) viewer: Option<Box<Viewer>>,
    pub(super) last_step: Option<Step>,
    /// The definitions that share a label, if they are to be told apart.
    pub(super) namesakes: Option<Arc<Set<u32>>>,
}

/// The player whom a table is shown to.
#[derive(Clone)]
pub(super) struct Viewer {
    pub memory: Memory,
    /// Each move as they saw it, by the trail's length after it.
    pub moves: Vec<(usize, String)>,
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
        let state = &machine.state;
        let repeated = state.trail().iter().map(|change| match *change {
            Change::Step { index, next, .. } => u64::from(index + 1 - next),
            Change::Wait => 1,
            _ => 0,
        });
        Self {
            steps: state.house().index() as u64 + repeated.sum::<u64>(),
            has_whole_history: state.is_opening() || history::is_complete(shared.tree.node(shared.root)),
            code: shared.play.clone(),
            places: Places::default(),
            detail: Detail::None,
            viewer: None,
            last_step: None,
            namesakes: None,
            shared,
            machine,
            spelled,
        }
    }

    /// What loading found that is allowed, but probably a mistake.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        Diagnostic::all(&self.shared.tree, &self.shared.warnings)
    }

    /// Sets the seed that fixes every shuffle. A table in mid-game refuses it.
    pub fn set_seed(&mut self, seed: u64) -> Result<(), Error> {
        self.is_opening().then(|| self.machine.state.seed = seed).ok_or_else(|| mid_game("seed").into())
    }

    /// Makes the first shuffle come out so that these cards, by their ids or labels, are drawn in this order. They must be exactly
    /// the cards shuffled, unless they end in `...`. A table in mid-game refuses it.
    pub fn set_deal(&mut self, ids: &str) -> Result<(), Error> {
        let rules = &self.shared.rules;
        if !self.is_opening() {
            return Err(mid_game("deal").into());
        } else if !rules.has_action(|action| matches!(action, Action::Shuffle { .. })) {
            return Err(Error::plain(Code::Request, "this table never shuffles, so it takes no deal"));
        }
        self.machine.state.deal = Some(Arc::new(self.names().typed_deal(ids)?));
        Ok(())
    }

    /// Sets how many operations one step may take, and how many steps one [`Run`](super::Run).
    pub fn set_max_steps(&mut self, most: u64) {
        self.machine.allowance = most.min(1 << 60) as i64;
    }

    /// Takes the next step, unless it needs a move. After an error the table is as it was.
    #[inline]
    pub fn step(&mut self) -> Result<Progress, Error> {
        if self.machine.state.is_over() {
            return Ok(Progress::Finished);
        }
        let before = self.begin_step()?;
        match self.code.program.step(&mut self.machine, None).map_err(|fault| self.error(*fault))? {
            Taken::Decision => return Ok(Progress::Decision),
            Taken::Step => self.end_step(before, None),
        }
        Ok(Progress::Stepped)
    }

    /// Undoes the last step from what was recorded, and says whether there was one.
    #[inline]
    pub fn step_back(&mut self) -> Result<bool, Error> {
        let state = &self.machine.state;
        let (length, recorded) = (state.trail().len(), state.last_step_is_recorded());
        if !recorded {
            let Some(previous) = state.house().previous() else { return Ok(false) };
            let is_known = self.has_whole_history || length > 0;
            let needs_an_entry = || self.program().start_of(previous).is_some_and(|start| start.is_recorded);
            if (!is_known && needs_an_entry()) || state.ending().is_some() {
                return Err(self.unrecorded(previous));
            }
        }
        let played = self.spelled.pop_if(|(after, _)| recorded && *after == length);
        let played = match &mut self.viewer {
            Some(viewer) => {
                played.map(|_| viewer.moves.pop_if(|(after, _)| *after == length).unwrap_or((length, "?".into())))
            }
            None => played,
        };
        self.steps -= 1;
        if self.detail == Detail::None {
            self.machine.state.step_back();
            self.forget_step(recorded);
        } else {
            self.clear_report();
            self.machine.state.step_back_keeping_copies();
            self.forget_step(recorded);
            self.report_step_back(played.map(|(_, text)| text));
        }
        self.recall_place();
        Ok(true)
    }

    #[cold]
    fn unrecorded(&self, definition: u32) -> Error {
        let names = self.names();
        let message = format!(
            "cannot step back over {}: the history has no entry for what its plan did",
            quoted(&names.word(self.machine.state.house_card(Some(definition))))
        );
        let problem = Problem::new(Code::History, self.plan_node(definition).unwrap_or(self.root()).span(), message);
        self.located(problem.help("only the house's own tricks by copy can be undone without a history"))
    }

    /// Whether this is the first card, with nothing to undo.
    pub fn is_opening(&self) -> bool {
        self.machine.state.is_opening()
    }

    /// Whether the game has ended, or every card has been considered.
    pub fn is_finished(&self) -> bool {
        self.machine.state.is_over()
    }

    /// The current card's position in the flattened house, from 0.
    pub fn index(&self) -> usize {
        self.machine.state.house().index()
    }

    /// How many steps lie between the opening and here.
    pub fn steps_taken(&self) -> u64 {
        self.steps
    }

    /// Whether any plan has been compiled to native code so far, for this table or a clone. See [`Backend`].
    pub fn has_native_code(&self) -> bool {
        self.shared.play.program.has_native_code()
    }

    /// The seed of the table's shuffles.
    pub fn seed(&self) -> u64 {
        self.machine.state.seed
    }

    /// How the game ended. A table with no options, scores or endings has none.
    pub fn outcome(&self) -> Option<Outcome> {
        self.names().outcome(self.shared.is_game)
    }

    /// Fails with the first of the table's declared invariants that does not hold here.
    pub fn check_invariants(&mut self) -> Result<(), Error> {
        let Shared { play, rules, .. } = &*self.shared;
        for (&function, (name, condition)) in play.invariants.iter().zip(&rules.invariants) {
            if play.program.evaluate(&mut self.machine, function, &[]).map_err(|fault| self.error(*fault))?
                != Value::TRUE
            {
                let message = format!("the invariant {} does not hold after step {}", quoted(name), self.steps);
                return Err(self.located(Problem::new(Code::Invariant, condition.span, message)));
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn program(&self) -> &Program {
        &self.code.program
    }

    /// Chooses how much [`Table::last_step`] reports. The less, the quicker each step.
    pub fn watch(&mut self, detail: Detail) {
        // Rules that are too large to lower with their probes are played with no explanations.
        let observed = (detail == Detail::Reasons).then(|| self.observed()).flatten();
        self.switch_to(&observed.unwrap_or(&self.shared.play).clone());
        self.machine.log = (detail == Detail::Reasons).then(|| self.machine.log.take().unwrap_or_default());
        self.machine.state.watch(detail != Detail::None || self.viewer.is_some());
        (self.detail, self.last_step) = (detail, None);
    }

    pub(super) fn observed(&self) -> Option<&Arc<Lowered>> {
        self.shared.observed.get_or_init(|| self.lowered_for(Purpose::Observe).ok()).as_ref()
    }

    /// Another program for the table's rules.
    pub(crate) fn lowered_for(&self, purpose: Purpose) -> Result<Arc<Lowered>, Error> {
        let (Shared { play, reach, backend, .. }, mut machine) = (&*self.shared, self.machine.without_past());
        machine.state.leave_plan();
        let lowered = with_deep_stack(|| lower(&mut machine, play.program.plan_of.clone(), reach, purpose, *backend));
        lowered.map(Arc::new).map_err(|problem| self.located(problem))
    }

    /// Readies the table to go forward.
    #[inline]
    pub(super) fn make_ready(&mut self) -> Result<(), Error> {
        if self.machine.state.history_size() > limits::CHANGES {
            let message = format!("the history passed the limit of {} changes", limits::CHANGES);
            return Err(self.at_current(Problem::unplaced(Code::Limit, message)));
        }
        if self.machine.has_litter() {
            self.machine.collect(self.places.values());
        }
        if self.has_lost_its_place() { self.find_place() } else { Ok(()) }
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.shared.tree.node(self.shared.root)
    }

    pub(crate) fn names(&self) -> Names<'_, '_> {
        Names { namesakes: self.namesakes.as_deref(), memory: self.memory(), ..self.shared.names(&self.machine.state) }
    }

    pub(super) fn memory(&self) -> Option<&Memory> {
        self.viewer.as_ref().map(|viewer| &viewer.memory)
    }

    pub(crate) fn view(&self) -> View<'_> {
        View::new(&self.shared.rules, &self.machine.state, self.memory())
    }
}

impl Shared {
    pub fn names<'m>(&self, state: &'m State) -> Names<'_, 'm> {
        Names::new(&self.tree, self.root, &self.rules, state)
    }
}

impl Names<'_, '_> {
    /// With `is_game`, running out of house is an outcome too.
    pub fn outcome(self, is_game: bool) -> Option<Outcome> {
        let result = self.state.ending().or((is_game && self.state.is_over()).then_some(Ending::Finished))?;
        Some(Outcome {
            result,
            winners: self.state.winners().iter().map(|&seat| self.rules.zones.name(seat as usize).to_owned()).collect(),
        })
    }
}

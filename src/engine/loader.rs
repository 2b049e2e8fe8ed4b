//! From bytes to a table that is ready to step.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    Shared, Table,
    copies::{Finder, names_an_absent_copy},
    counters,
    faults::{Names, mid_game},
    history, position, sizing,
};
use crate::{
    check::{self, Action, Rules},
    load::{self, Disk, NoFiles, Resolver},
    lower::{Constants, Lowered, Purpose, Reach, lower, reach},
    model::{Error, Item, Map, Node, OrderedSet, Problem, Problems, Span, Tree, Value, with_deep_stack},
    run::{Backend, Machine},
    state::{Holder, Layout, State},
    syntax::Form,
};

/// Loads tables, with the caller's settings and the caller's source of included files.
///
/// ```
/// let table = coupes::Loader::new().set("draw", "1").open("klondike")?;
/// assert_eq!(table.title(), Some("Klondike"));
/// # Ok::<(), coupes::Error>(())
/// ```
#[derive(Clone)]
pub struct Loader<'r> {
    resolver: &'r dyn Resolver,
    settings: Vec<(String, String)>,
    backend: Option<Backend>,
    /// The test whose position is laid over the table.
    given: Option<String>,
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'r> Loader<'r> {
    /// A loader that reads from the file system.
    pub fn new() -> Self {
        Self::with_resolver(&Disk)
    }

    /// A loader that reads every file through `resolver`.
    pub fn with_resolver(resolver: &'r dyn Resolver) -> Self {
        Self { resolver, settings: Vec::new(), backend: None, given: None }
    }

    /// Changes one of the table's declared settings. A table in mid-game refuses it.
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.push((name.into(), value.into()));
        self
    }

    /// Says what runs the table's plans, in place of [`Backend::from_environment`].
    #[must_use]
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = Some(backend);
        self
    }

    /// Starts from the position that one of the table's tests gives.
    pub(crate) fn given(self, test: &str) -> Self {
        Self { given: Some(test.to_owned()), ..self }
    }

    /// Loads a file, in the form that its extension gives; or, if there is none, the bundled game of that name.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        let path = path.as_ref();
        let (bytes, form) = load::read_table(path, self.resolver)?;
        self.read(path, bytes, form)
    }

    /// Loads a table from memory. Errors name it `path`, and its includes are found beside that.
    pub fn read(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, form: Form) -> Result<Table, Error> {
        let backend = self.backend.map_or_else(Backend::from_environment, Ok)?;
        with_deep_stack(|| {
            let (path, mut tree, mut problems) = (path.as_ref(), Tree::default(), Problems::default());
            let file = problems.keep(load::decode(&mut tree, &path.display().to_string(), bytes.into()));
            let loaded = file.and_then(|file| self.load(&mut tree, (file, form), path, &mut problems));
            match loaded
                .and_then(|(root, shaping)| Some((root, shaping, self.prepare(&tree, root, backend, &mut problems)?)))
            {
                Some((root, shaping, prepared)) => Ok(self.assemble(tree, root, shaping, prepared, problems.warnings)),
                None => Err(Error::new(&tree, &problems.errors)),
            }
        })
    }

    fn load(
        &self,
        tree: &mut Tree,
        file: (Span, Form),
        path: &Path,
        problems: &mut Problems,
    ) -> Option<(Item, OrderedSet<String>)> {
        let work_out =
            |tree: &Tree, table: Item, problems: &mut Problems| sizing::work_out(tree, table, &self.settings, problems);
        let (root, shaping) = load::load(tree, file, path, self.resolver, &work_out, problems)?;
        Some((self.given.as_ref().map_or(Some(root), |test| load::lay_over(tree, root, test, problems))?, shaping))
    }

    fn prepare(&self, tree: &Tree, root: Item, backend: Backend, problems: &mut Problems) -> Option<Prepared> {
        let table = tree.node(root);
        let (rules, house) = check::check(table, &self.settings, problems, position::house)?;
        let (rules, house) = (Arc::new(rules), house?);
        let has_had_others =
            table.at("history").items().any(|entry| entry.get("house").or(entry.get("dropped")).is_some());
        let reach = reach(&rules, &house, has_had_others);
        let layout =
            Layout::new(&rules, reach.makes_cards || history::makes_cards(table) || holds_absent_copies(table));
        let mut machine =
            Machine::new(position::state(table, &rules, State::new(&rules, layout, house), problems), rules.clone());
        let mut constants = Constants::new(&rules, &mut machine);
        let charges = rules.charges.iter().map(|(_, term)| (term.span.start, term));
        let terms = rules.constants.iter().map(|(&start, term)| (start, term)).chain(charges);
        let values: Vec<_> = terms.map(|(start, term)| constants.value(term).map(|value| (start, value))).collect();
        let plan_of = constants.plans();
        let worded = |mistake| Names::new(tree, root, &rules, &machine.state).mistake(mistake);
        let values: Map<u32, Value> =
            values.into_iter().filter_map(|value| problems.keep(value.map_err(worded))).collect();
        let plan_of = problems.keep(plan_of.map_err(worded)).filter(|_| !problems.failed())?;
        let spelled = problems.keep(read_past(table, &rules, &values, &mut machine.state))?;
        if !self.settings.is_empty() && !machine.state.is_opening() && self.given.is_none() {
            problems.add(mid_game("settings"));
            return None;
        }
        let play = problems.keep(lower(&mut machine, plan_of, &reach, Purpose::Play, backend))?;
        machine.state.pool.share();
        let charges = rules.charges.iter().filter(|(_, term)| values[&term.span.start] == Value::TRUE);
        let charges = charges.map(|&(charge, _)| charge).collect();
        Some(Prepared { machine, play, reach, backend, spelled, charges })
    }

    fn assemble(
        &self,
        tree: Tree,
        root: Item,
        shaping: OrderedSet<String>,
        prepared: Prepared,
        warnings: Vec<Problem>,
    ) -> Table {
        let Prepared { machine, play, reach, backend, spelled, charges } = prepared;
        let (rules, table) = (machine.rules.clone(), tree.node(root));
        let shared = Shared {
            is_scored: rules.has_action(|action| matches!(action, Action::Score { .. }))
                || table.get("scores").is_some(),
            is_game: rules
                .has_action(|action| matches!(action, Action::Offer(_) | Action::End { .. } | Action::Score { .. })),
            requested: self.settings.iter().map(|(name, _)| name.clone()).collect(),
            shaping,
            play: Arc::new(play),
            observed: OnceLock::new(),
            tree,
            root,
            rules,
            reach,
            backend,
            warnings,
            charges,
        };
        Table::new(Arc::new(shared), machine, spelled)
    }
}

struct Prepared {
    machine: Machine,
    play: Lowered,
    reach: Reach,
    backend: Backend,
    spelled: Vec<(usize, String)>,
    charges: Vec<check::Charge>,
}

fn holds_absent_copies(table: Node<'_>) -> bool {
    let earlier =
        table.at("history").items().flat_map(|entry| entry.at("changes").items()).map(|change| change.at("was"));
    let counters = table.at("counters").members().flat_map(|(_, values)| values.members());
    table.at("variables").members().chain(counters).map(|(_, value)| value).chain(earlier).any(names_an_absent_copy)
}

/// Sets the variables and reads the history. It gives each move's text, by the trail's length after it.
fn read_past(
    table: Node<'_>,
    rules: &Rules,
    values: &Map<u32, Value>,
    state: &mut State,
) -> Result<Vec<(usize, String)>, Problem> {
    let mut copies = Finder::default();
    for (variable, (_, written)) in table.at("variables").members().enumerate() {
        let value = copies.resolve(state, values[&written.span().start], written)?;
        state.set(Holder::Variable(variable), value);
    }
    counters::read(table, rules, values, &mut copies, state)?;
    state.forget();
    history::read(table, rules, values, copies, state)
}

impl Table {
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
}

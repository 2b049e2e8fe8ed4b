//! From bytes to a table that is ready to step.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{Shared, Table, faults::Names, history, position};
use crate::{
    check::{self, Action, Rules},
    compile::{Compiler, Mode, Program},
    load::{self, Disk, Resolver},
    machine::Machine,
    model::{Code, Error, Item, Map, Problem, Problems, Span, Tree, Value, with_deep_stack},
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
        Self { resolver, settings: Vec::new() }
    }

    /// Changes one of the table's declared settings. A table in mid-game refuses it.
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.push((name.into(), value.into()));
        self
    }

    /// Loads a file, in the form that its extension gives; or, if there is none, the bundled game of that name.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        let path = path.as_ref();
        let (bytes, form) = load::read_table(path, self.resolver)?;
        self.read(path, bytes, form)
    }

    /// Loads a table from memory. Errors name it `path`, and its includes are found beside that.
    pub fn read(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, form: Form) -> Result<Table, Error> {
        with_deep_stack(|| {
            let (path, mut tree, mut problems) = (path.as_ref(), Tree::default(), Problems::default());
            let file = problems.keep(load::decode(&mut tree, &path.display().to_string(), bytes.into()));
            let root = file.and_then(|file| load::load(&mut tree, file, path, form, self.resolver, &mut problems));
            match root.and_then(|root| Some((root, self.prepare(&tree, root, &mut problems)?))) {
                Some((root, prepared)) => Ok(self.assemble(tree, root, prepared, problems.warnings)),
                None => Err(Error::new(&tree, &problems.errors)),
            }
        })
    }

    fn prepare(&self, tree: &Tree, root: Item, problems: &mut Problems) -> Option<Prepared> {
        let table = tree.node(root);
        let (rules, house) = check::check(table, &self.settings, problems, position::house)?;
        let mut machine = position::machine(table, &rules, house?, problems);
        let worded =
            |machine: &Machine, fault| Names { tree, root, rules: &rules, machine, namesakes: None }.problem(fault);
        let mut compiler = Compiler::new(&rules, &mut machine, Mode::Play);
        let terms = rules
            .constants
            .iter()
            .map(|(&start, term)| (start, term))
            .chain(rules.charges.iter().map(|(_, term)| (term.span.start, term)));
        let values: Vec<_> = terms.map(|(start, term)| (start, compiler.evaluate(term))).collect();
        let values: Map<u32, Value> = values
            .into_iter()
            .filter_map(|(start, value)| Some((start, problems.keep(value.map_err(|fault| worded(&machine, *fault)))?)))
            .collect();
        if problems.failed() {
            return None;
        }
        for (slot, (_, value)) in (rules.slots.variables..).zip(table.at("variables").members()) {
            machine.slots[slot] = values[&value.span().start];
        }
        let spelled = problems.keep(history::read(table, &rules, &values, &mut machine))?;
        if !self.settings.is_empty() && !machine.is_opening() {
            problems.add(mid_game("settings"));
            return None;
        }
        let program = Program::new(&rules, &mut machine, Mode::Play, |_| ());
        let (program, ()) = problems.keep(program.map_err(|fault| worded(&machine, *fault)))?;
        machine.pool.share();
        let charges = rules
            .charges
            .iter()
            .filter(|(_, term)| values[&term.span.start] == Value::TRUE)
            .map(|&(charge, _)| charge)
            .collect();
        Some(Prepared { rules, machine, program, spelled, charges })
    }

    fn assemble(&self, tree: Tree, root: Item, prepared: Prepared, warnings: Vec<Problem>) -> Table {
        let Prepared { rules, machine, program, spelled, charges } = prepared;
        let is_scored =
            rules.has_action(|action| matches!(action, Action::Score)) || tree.node(root).get("scores").is_some();
        let is_game = rules.has_action(|action| matches!(action, Action::Offer(_) | Action::End(_) | Action::Score));
        let requested = self.settings.iter().map(|(name, _)| name.clone()).collect();
        let shared = Shared {
            tree,
            root,
            rules,
            program,
            observed: OnceLock::new(),
            warnings,
            charges,
            requested,
            is_scored,
            is_game,
        };
        Table::new(Arc::new(shared), machine, spelled)
    }
}

struct Prepared {
    rules: Rules,
    machine: Machine,
    program: Program,
    spelled: Vec<(usize, String)>,
    charges: Vec<check::Charge>,
}

pub fn mid_game(what: &str) -> Problem {
    Problem::unplaced(Code::Request, format!("the {what} of a table in mid-game cannot be changed"))
        .help("step back to its opening first, with `run --reverse`")
}

/// For problems whose place may be unknown.
pub fn placed(problem: Problem, span: Option<Span>) -> Problem {
    span.into_iter().fold(problem, |problem, span| problem.also(span, ""))
}

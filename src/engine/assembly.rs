//! From a table's tree to a table that is ready to step.

use std::sync::{Arc, OnceLock};

use super::{
    Shared, Table,
    copies::{Finder, names_an_absent_copy},
    counters,
    faults::Names,
    history, position,
};
use crate::{
    check::{self, Action, Addition, Rules},
    lower::{Constants, Lowered, Purpose, Reach, lower, reach},
    model::{Error, Item, Map, Node, OrderedSet, Problem, Problems, Tree, Value},
    run::{Backend, Machine},
    state::{Holder, Layout, State},
};

/// All that a table is made from.
pub struct Ingredients {
    pub tree: Tree,
    pub root: Item,
    /// The settings that the caller changed, and those that have shaped the tree.
    pub settings: Vec<(String, String)>,
    pub shaping: OrderedSet<String>,
    pub additions: Vec<Addition>,
    pub backend: Backend,
}

struct Prepared {
    machine: Machine,
    play: Lowered,
    reach: Reach,
    spelled: Vec<(usize, String)>,
    charges: Vec<check::Charge>,
}

impl Shared {
    pub(super) fn ingredients(&self) -> Ingredients {
        Ingredients {
            tree: self.tree.clone(),
            root: self.root,
            settings: self.requested.clone(),
            shaping: self.shaping.clone(),
            additions: self.additions.clone(),
            backend: self.backend,
        }
    }
}

impl Ingredients {
    pub fn table(self, mut problems: Problems) -> Result<Table, Error> {
        let Some(Prepared { machine, play, reach, spelled, charges }) = self.prepare(&mut problems) else {
            return Err(Error::new(&self.tree, &problems.errors));
        };
        let (Self { tree, root, settings, shaping, additions, backend }, rules) = (self, machine.rules.clone());
        let shared = Shared {
            is_scored: rules.has_action(|action| matches!(action, Action::Score { .. }))
                || tree.node(root).get("scores").is_some(),
            is_game: rules
                .has_action(|action| matches!(action, Action::Offer(_) | Action::End { .. } | Action::Score { .. })),
            requested: settings,
            play: Arc::new(play),
            observed: OnceLock::new(),
            warnings: problems.warnings,
            shaping,
            additions,
            tree,
            root,
            rules,
            reach,
            backend,
            charges,
        };
        Ok(Table::new(Arc::new(shared), machine, spelled))
    }

    fn prepare(&self, problems: &mut Problems) -> Option<Prepared> {
        let Self { ref tree, root, backend, .. } = *self;
        let table = tree.node(root);
        let (rules, house) = check::check(table, (&self.settings, &self.additions), problems, position::house)?;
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
        let play = problems.keep(lower(&mut machine, plan_of, &reach, Purpose::Play, backend))?;
        machine.state.pool.share();
        let charges = rules.charges.iter().filter(|(_, term)| values[&term.span.start] == Value::TRUE);
        let charges = charges.map(|&(charge, _)| charge).collect();
        Some(Prepared { machine, play, reach, spelled, charges })
    }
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

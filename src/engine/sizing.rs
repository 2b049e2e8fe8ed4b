//! Works out, for a table that is still being loaded, the numbers and conditions that shape it.

use std::sync::Arc;

use super::{faults::Names, position};
use crate::{
    check,
    load::Worked,
    lower::Constants,
    model::{Item, Problems, Tree},
    run::Machine,
    state::{Layout, State},
};

/// The values of a small table's variables, and which of its cards have a plan attached.
pub fn work_out(tree: &Tree, root: Item, settings: &[(String, String)], problems: &mut Problems) -> Option<Worked> {
    let (rules, house) = check::check(tree.node(root), (settings, &[]), problems, position::house)?;
    let rules = Arc::new(rules);
    let mut machine = Machine::new(State::new(&rules, Layout::new(&rules, false), house?), rules.clone());
    let mut constants = Constants::new(&rules, &mut machine);
    let values: Result<Vec<_>, _> = rules.constants.values().map(|term| constants.value(term)).collect();
    let worked = values.and_then(|values| Ok((values, constants.plans()?)));
    let names = Names::new(tree, root, &rules, &machine.state);
    let (values, plans) = problems.keep(worked.map_err(|mistake| names.mistake(mistake)))?;
    let name = |&setting: &usize| Some(rules.settings.get_index(setting)?.0.clone());
    Some(Worked {
        numbers: values.into_iter().map(|value| value.is_integer().then_some(value.0)).collect(),
        attached: plans.iter().map(|&plan| (plan as usize) < rules.plans.len()).collect(),
        settings_read: rules.settings_read.iter().filter_map(name).collect(),
    })
}

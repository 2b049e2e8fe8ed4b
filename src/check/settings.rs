//! The settings in force.

use super::{Kinds, Type, resolver::Resolver};
use crate::model::{Code, Node, OrderedMap, Pool, Problem, Problems, Value, quoted};

/// Each setting's value, and the type of all that it may be.
pub fn settings<'t>(
    table: Node<'t>,
    requested: &[(String, String)],
    pool: &mut Pool,
    problems: &mut Problems,
) -> OrderedMap<&'t str, (Value, Type)> {
    let declared = table.at("settings");
    let known = || declared.members().map(|(name, _)| name.characters());
    for (name, _) in table.at("set").members().filter(|(name, _)| declared.get(name.characters()).is_none()) {
        problems.add(Problem::unknown("setting", name.characters(), name.span(), known()));
    }
    for (name, _) in requested.iter().filter(|(name, _)| declared.get(name).is_none()) {
        problems.add(
            Problem::unplaced(Code::Request, format!("this table has no setting {}", quoted(name)))
                .suggest(name, known()),
        );
    }
    let mut settings = OrderedMap::default();
    for (name, setting) in declared.members() {
        let (default, written) = (pool.datum(setting.at("default")), table.at("set").get(name.characters()));
        let among: Vec<Value> = setting.at("among").items().map(|value| pool.datum(value)).collect();
        let typed = requested.iter().rfind(|(requested, _)| requested == name.characters()).map(|(_, text)| text);
        let value = match typed {
            Some(text)
                if among.contains(&pool.text(text)) || (among.is_empty() && Kinds::of(default) == Kinds::TEXT) =>
            {
                pool.text(text)
            }
            Some(text) => pool.read(text),
            None => written.map_or(default, |value| pool.datum(value)),
        };
        if if among.is_empty() { Kinds::of(value) != Kinds::of(default) } else { !among.contains(&value) } {
            let message = format!("the setting {} cannot be {}", quoted(name.characters()), quoted(&pool.spell(value)));
            let problem =
                Problem::new(Code::Request, written.filter(|_| typed.is_none()).unwrap_or(name).span(), message);
            let problem = problem.help(format!("expected {}", Kinds::of(default).words()));
            problems.add(problem.suggest("", among.iter().map(|&value| pool.spell(value))));
        }
        if setting.flag("fixed") && value != written.map_or(default, |value| pool.datum(value)) {
            let message = format!("this saved table was worked out from {}", quoted(name.characters()));
            let help = "change the setting on the table that it was saved from";
            problems.add(Problem::new(Code::Request, name.span(), message).help(help));
        }
        let of = if Kinds::of(value) == Kinds::BOOLEAN { Type::BOOLEAN } else { Type::of(value, pool) };
        settings.insert(name.characters(), (value, among.iter().fold(of, |of, &other| of.join(Type::of(other, pool)))));
    }
    settings
}

impl Resolver<'_, '_> {
    /// A saved table has its variables as values. A setting that nothing else reads can have gone only into those.
    pub fn check_requested_settings(&mut self, requested: &[(String, String)]) {
        if self.table.get("current").is_none() {
            return;
        }
        for (name, _) in requested {
            if self.settings.get_index_of(name.as_str()).is_some_and(|at| !self.settings_read.contains(&at)) {
                let message = format!("nothing in this saved table reads the setting {} any more", quoted(name));
                let help = "change the setting on the table that it was saved from";
                self.problems.add(Problem::unplaced(Code::Request, message).help(help));
            }
        }
    }
}

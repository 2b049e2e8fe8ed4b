//! What a name stands for.

use super::{Expression, Function, HouseFact, Local, Term, Type, Zones, resolver::Resolver};
use crate::{
    model::{Code, Map, Node, OrderedSet, Problem, Problems, Shape, Span, Value, comparable, quoted},
    syntax::FUNCTIONS,
};

const BUILT_IN: [&str; 5] = ["this", "previous", "next", "house", "players"];

/// No two of the names that a plan can read may be the same.
pub fn check_declared_names(table: Node<'_>, zones: &Zones, problems: &mut Problems) {
    let mut taken: Map<&str, Span> = Map::default();
    let families = table.at("zones").members().filter(|(_, zone)| zone.get("by").is_some());
    for (name, value) in
        ["variables", "settings", "definitions", "teams"].iter().flat_map(|key| table.at(key).members()).chain(families)
    {
        let word = name.characters();
        let function = value.get("parameters").is_some()
            && value.get("kind").is_none()
            && (FUNCTIONS.contains(&word) || word == "count");
        if BUILT_IN.contains(&word) || function {
            problems.add(
                Problem::new(Code::Duplicate, name.span(), format!("{} is built in", quoted(word)))
                    .help("choose another name"),
            );
        } else if let Some(first) = taken.insert(word, name.span()).or(zones.all.get(word).map(|zone| zone.span)) {
            problems.add(Problem::twice(format!("the name {}", quoted(word)), first, name.span()));
        }
    }
}

impl<'t> Resolver<'t, '_> {
    /// The value of a name. `noun` is what the message calls it if it is unknown.
    pub fn name(&mut self, node: Node<'t>, noun: &str) -> Term {
        let (name, span) = (node.characters(), node.span());
        if let Some(term) = self.declared(name, span) {
            return term;
        } else if name == "house" {
            return self.mistake(Problem::new(Code::Type, span, "the house can only trick, be tricked and be counted"));
        }
        let wants_place = noun.starts_with("player") || noun.starts_with("pile");
        match self.cards.find_id(self.table.tree, name) {
            Some(definition) if !wants_place => return self.card(definition, span),
            _ if noun == "name" && self.symbols().contains(name) => return Term::literal(self.pool.text(name), span),
            _ if self.problems.is_full() => return self.mistake(Problem::new(Code::UnknownName, span, "")),
            _ => {}
        }
        let mut known: Vec<&str> = self
            .scope
            .locals
            .iter()
            .map(|(name, _)| *name)
            .chain(self.variables.keys().chain(self.teams.keys()).copied())
            .collect();
        if !wants_place {
            known.extend(BUILT_IN[..3].iter().chain(self.settings.keys()).chain(self.definitions.keys()));
            known.extend(self.symbols().iter().take(5_000).copied().collect::<Vec<_>>());
            known.extend(self.cards.ids(self.table.tree).take(5_000));
        }
        let zones = self.zones.all.keys().take(if noun == "player" { self.zones.players() } else { usize::MAX });
        let known = zones.chain(self.zones.family_names.keys()).map(String::as_str).chain(known);
        let problem = Problem::unknown(noun, name, span, known);
        let subtracts = name.contains('-')
            && name.split('-').all(|part| part.parse::<u64>().is_ok() || self.declared(part, span).is_some());
        self.mistake(if subtracts {
            problem.help(format!("minus needs spaces: `{}`", name.replace('-', " - ")))
        } else {
            problem
        })
    }

    fn declared(&mut self, name: &str, span: Span) -> Option<Term> {
        if let Some((_, term)) = self.scope.locals.iter().rfind(|(local, _)| *local == name) {
            return Some(term.clone().at(span));
        } else if let Some((number, _, (variable, _))) = self.variables.get_full(name) {
            return Some(match variable.index {
                Some(_) => self.lacks_an_index(number, span),
                None => Term::new(Expression::Variable(number), variable.of, span),
            });
        } else if let Some(&team) = self.teams.get(name) {
            return Some(self.constant(team, span));
        } else if let Some((number, _, &(value, of))) = self.settings.get_full(name) {
            self.settings_read.insert(number);
            return Some(Term { of, ..Term::literal(value, span) });
        } else if let Some(definition) = self.definitions.get_index_of(name) {
            return Some(self.call_value(definition, Vec::new(), span));
        } else if let Some(zone) = self.zones.all.get_index_of(name) {
            return Some(Term::literal(Value::zone(zone), span));
        }
        // A card in the house is only an id.
        let in_house = |card| Term::new(card, Type::CARD, span).apply(Function::FirstCopy, Type::CARD);
        Some(match name {
            "this" if self.scope.performing => Term::local(Local::THIS, Type::CARD, span),
            "this" => in_house(Expression::Local(Local::THIS)),
            "previous" => in_house(Expression::House(HouseFact::Previous)),
            "next" => in_house(Expression::House(HouseFact::Next)),
            _ => {
                let family =
                    &self.zones.families[if name == "players" { 0 } else { *self.zones.family_names.get(name)? }];
                Term { of: Type::list(family.sort()), ..Term::literal(family.value, span) }
            }
        })
    }

    /// The text in cards' fields, and among the values of axes, orders and settings.
    fn symbols(&mut self) -> &OrderedSet<&'t str> {
        fn gather<'t>(node: Node<'t>, depth: usize, symbols: &mut OrderedSet<&'t str>) {
            symbols.extend(node.text().filter(|text| text.len() <= 80 && comparable(text) == *text));
            let members = node.members().filter(|(key, _)| key.characters() != "plan").map(|(_, value)| value);
            node.items().chain(members).filter(|_| depth > 0).for_each(|child| gather(child, depth - 1, symbols));
        }
        self.symbols.get_or_insert_with(|| {
            let mut symbols = OrderedSet::default();
            let cards =
                (0..self.cards.definition_count()).map(|definition| self.cards.content(self.table.tree, definition));
            cards.for_each(|card| gather(card, 2, &mut symbols));
            let axes = self.table.at("zones").members().map(|(_, zone)| zone.at("by"));
            let listed =
                axes.flat_map(|by| by.members().map(|(_, axis)| axis).chain([by])).filter(|axis| axis.is(Shape::List));
            listed
                .chain([self.table.at("order"), self.table.at("settings")])
                .for_each(|node| gather(node, 3, &mut symbols));
            symbols
        })
    }

    pub fn check_layout(&mut self) {
        let layout = self.table.at("layout");
        let rows = layout.at("rows").items().flat_map(Node::items);
        for name in rows.chain(layout.at("spread").members().map(|(name, _)| name)) {
            let known = || {
                self.zones.all.keys().chain(self.zones.family_names.keys()).map(String::as_str).chain(["players", ""])
            };
            if !known().any(|known| known == name.characters()) {
                self.problems.add_with(|| Problem::unknown("player or pile", name.characters(), name.span(), known()));
            }
        }
    }
}

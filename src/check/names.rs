//! What a name stands for.

use super::{Kinds, Operator, Term, Type, Zones, resolver::Resolver};
use crate::{
    model::{
        Code, Map, Node, OrderedMap, OrderedSet, Pool, Problem, Problems, Shape, Span, Value, comparable, plural,
        quoted,
    },
    syntax::FUNCTIONS,
};

const BUILT_IN: [&str; 5] = ["this", "previous", "next", "house", "players"];

pub struct Names<'t> {
    pub variables: OrderedMap<&'t str, Span>,
    /// Each setting's value in force, and the type of all that it may be.
    pub settings: OrderedMap<&'t str, (Value, Type)>,
    /// The settings that have been read so far, by their numbers.
    pub settings_read: OrderedSet<usize>,
    pub definitions: OrderedMap<&'t str, Node<'t>>,
    /// The text that may be written without quotes. Gathered when first needed.
    symbols: Option<OrderedSet<&'t str>>,
}

impl<'t> Names<'t> {
    pub fn new(
        table: Node<'t>,
        zones: &Zones,
        requested: &[(String, String)],
        pool: &mut Pool,
        problems: &mut Problems,
    ) -> Self {
        let mut taken: Map<&str, Span> = Map::default();
        let families = table.at("zones").members().filter(|(_, zone)| zone.get("by").is_some());
        for (name, value) in
            ["variables", "settings", "definitions"].iter().flat_map(|key| table.at(key).members()).chain(families)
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
        Self {
            variables: table.at("variables").members().map(|(name, _)| (name.characters(), name.span())).collect(),
            settings: settings(table, requested, pool, problems),
            definitions: table
                .at("definitions")
                .members()
                .map(|(name, definition)| (name.characters(), definition))
                .collect(),
            settings_read: OrderedSet::default(),
            symbols: None,
        }
    }
}

fn settings<'t>(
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
            let message = format!("this saved table has worked its variables out from {}", quoted(name.characters()));
            let help = "change the setting on the table that it was saved from";
            problems.add(Problem::new(Code::Request, name.span(), message).help(help));
        }
        let of = if Kinds::of(value) == Kinds::BOOLEAN { Type::BOOLEAN } else { Type::of(value, pool) };
        settings.insert(name.characters(), (value, among.iter().fold(of, |of, &other| of.join(Type::of(other, pool)))));
    }
    settings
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
        let mut known: Vec<&str> =
            self.scope.locals.iter().map(|(name, _)| *name).chain(self.names.variables.keys().copied()).collect();
        if !wants_place {
            known.extend(BUILT_IN[..3].iter().chain(self.names.settings.keys()).chain(self.names.definitions.keys()));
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
            let (term, mut size) = (Term { span, ..term.clone() }, 0);
            term.visit(&mut |_| size += 1);
            return Some(if self.grow(size, span) { term } else { Term::literal(Value::MISSING, span) });
        } else if let Some(variable) = self.names.variables.get_index_of(name) {
            let term = Term::slot(self.slots.variables + variable, self.variables[variable].1, span);
            return Some(self.first_copy(term));
        } else if let Some((number, _, &(value, of))) = self.names.settings.get_full(name) {
            self.names.settings_read.insert(number);
            return Some(Term { of, ..Term::literal(value, span) });
        } else if let Some(definition) = self.names.definitions.get_index_of(name) {
            return Some(self.call_value(definition, Vec::new(), span));
        } else if let Some(zone) = self.zones.all.get_index_of(name) {
            return Some(Term::literal(Value::zone(zone), span));
        }
        Some(match name {
            "this" if self.scope.this.is_some() => self.this(span),
            "this" => self.first_copy(self.this(span)),
            "previous" => self.first_copy(Term::new(Operator::Previous, Vec::new(), Type::CARD, span)),
            "next" => self.first_copy(Term::new(Operator::Next, Vec::new(), Type::CARD, span)),
            _ => {
                let family =
                    &self.zones.families[if name == "players" { 0 } else { *self.zones.family_names.get(name)? }];
                Term { of: Type::list(family.sort()), ..Term::literal(family.value, span) }
            }
        })
    }

    pub fn card(&self, definition: usize, span: Span) -> Term {
        let card = Term::literal(self.card_value(definition), span);
        if self.copying || self.cards.copies(definition).len() > 1 { self.first_copy(card) } else { card }
    }

    /// An id, in a plan or in a saved variable, cannot tell copies apart.
    fn first_copy(&self, term: Term) -> Term {
        if !(self.copying || self.cards.has_copies()) || !term.kinds().meets(Kinds::CARD) {
            return term;
        }
        let (of, span) = (term.of.join(Type::CARD), term.span);
        Term::new(Operator::FirstCopy, vec![term], of, span)
    }

    /// For what is the same of every copy, such as a field, there is no need to find one.
    pub fn any_copy(mut term: Term) -> Term {
        if term.operator == Operator::FirstCopy { Term { span: term.span, ..term.operands.remove(0) } } else { term }
    }

    /// The text in cards' fields, and among the values of axes, orders and settings.
    fn symbols(&mut self) -> &OrderedSet<&'t str> {
        fn gather<'t>(node: Node<'t>, depth: usize, symbols: &mut OrderedSet<&'t str>) {
            symbols.extend(node.text().filter(|text| text.len() <= 80 && comparable(text) == *text));
            let members = node.members().filter(|(key, _)| key.characters() != "plan").map(|(_, value)| value);
            node.items().chain(members).filter(|_| depth > 0).for_each(|child| gather(child, depth - 1, symbols));
        }
        self.names.symbols.get_or_insert_with(|| {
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

    /// The definition that a call names, if it takes these arguments and is of the right sort.
    pub fn callee(&mut self, name: Node<'t>, key: &str) -> Option<usize> {
        let found = self.names.definitions.get_index_of(name.characters());
        if found.is_none() {
            let own = self
                .names
                .definitions
                .iter()
                .filter(|(_, definition)| definition.get(key).is_some())
                .map(|(name, _)| *name);
            let known = own.chain(FUNCTIONS.into_iter().chain(["count"]).filter(|_| key == "value"));
            self.problems.add(Problem::unknown(
                if key == "plan" { "plan" } else { "function" },
                name.characters(),
                name.span(),
                known,
            ));
        }
        found
    }

    /// A definition's body and parameters, if it suits the call.
    pub fn body(
        &mut self,
        definition: usize,
        key: &str,
        arguments: usize,
        span: Span,
    ) -> Option<(Node<'t>, Vec<&'t str>)> {
        let (&name, &node) = self.names.definitions.get_index(definition)?;
        let parameters: Vec<&str> = node.at("parameters").items().map(Node::characters).collect();
        self.used.insert(definition);
        let message = match node.get(key) {
            Some(body) if parameters.len() == arguments => return Some((body, parameters)),
            Some(_) => format!("{} takes {}, not {arguments}", quoted(name), plural(parameters.len(), "parameter")),
            None if key == "plan" => format!("{} is a value, not a plan", quoted(name)),
            None => format!("{} is a plan, not a value", quoted(name)),
        };
        self.problems.add(Problem::new(Code::Type, span, message).also(node.span(), "defined here"));
        None
    }

    /// A saved table has its variables as values. A setting that nothing else reads can have gone only into those.
    pub fn check_requested_settings(&mut self) {
        if self.table.get("current").is_none() {
            return;
        }
        for (name, _) in self.requested {
            if self.names.settings.get_index_of(name.as_str()).is_some_and(|at| !self.names.settings_read.contains(&at))
            {
                let message = format!("nothing in this saved table reads the setting {} any more", quoted(name));
                let help = "change the setting on the table that it was saved from";
                self.problems.add(Problem::unplaced(Code::Request, message).help(help));
            }
        }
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

//! Walks a table's declarations.

use super::{
    Addition, Carriers, Catalogue, Routine, Rules, Seen, Term, Type, Zones,
    fields::Fields,
    names::check_declared_names,
    resolver::{Abilities, AbilityKind, Callee, Resolver, Routines, Scope},
    rules::{Attachment, CardPlan, Labels, Variable},
    settings::settings,
};
use crate::{
    model::{Map, Node, OrderedMap, OrderedSet, Pool, Problem, Problems, Value, limits},
    syntax::{ignored_plans, mentions},
};

/// Types that are still growing after this many rounds are given up on.
const PATIENT_ROUNDS: usize = 6;

/// Checks a table under the settings that the caller asks for. `read_house` runs as soon as the cards
/// are known, so that its mistakes are reported along with those of the plans.
pub fn check<House>(
    table: Node<'_>,
    (requested, additions): (&[(String, String)], &[Addition]),
    problems: &mut Problems,
    read_house: fn(Node<'_>, &Catalogue, &mut Problems) -> House,
) -> Option<(Rules, House)> {
    let mut pool = Pool::default();
    let cards = Catalogue::new(table, problems);
    let house = read_house(table, &cards, problems);
    let zones = Zones::new(table, &cards, &mut pool, problems);
    let fields = Fields::new(table, &cards, &mut pool, problems);
    check_declared_names(table, &zones, problems);
    let variable = |name: Node<'_>| {
        (Variable { of: Type::NONE, order: None, index: None, seen: Seen::Everyone, span: name.span() }, Type::NONE)
    };
    let resolver = Resolver {
        settings: settings(table, requested, &mut pool, problems),
        table,
        problems,
        cards,
        zones,
        pool,
        fields,
        variables: table.at("variables").members().map(|(name, _)| (name.characters(), variable(name))).collect(),
        settings_read: OrderedSet::default(),
        definitions: table.at("definitions").members().map(|(name, body)| (name.characters(), body)).collect(),
        used: OrderedSet::default(),
        symbols: None,
        sources: Vec::new(),
        performable: Vec::new(),
        abilities: Abilities::default(),
        teams: OrderedMap::default(),
        routines: Routines::default(),
        offered: OrderedSet::default(),
        forms: OrderedMap::default(),
        room: (limits::PLAN_TERMS + table.tree.item_count()) as isize,
        labels_cards: false,
        labels_zones: false,
        turns_cards_down: table.get("faceDown").is_some()
            || table
                .at("history")
                .items()
                .flat_map(|entry| entry.at("changes").items())
                .any(|change| change.kind() == "flip"),
        needs_format_2: table.at("advice").items().any(|entry| entry.get("for").is_some())
            || table.at("order").members().any(|(_, order)| order.text().is_some()),
        scope: Scope::default(),
    };
    Some((resolver.rules(requested, additions)?, house))
}

impl<'t> Resolver<'t, '_> {
    fn rules(mut self, requested: &[(String, String)], additions: &[Addition]) -> Option<Rules> {
        let teams = self.gather_teams();
        self.index_variables();
        self.hide_variables();
        let constants = self.variable_values();
        let opening_settings = self.settings_read.clone();
        let attachments = self.gather_plans();
        self.gather_abilities();
        self.check_pending_routines();
        let (plans, invariants, advice, live_labels) = self.settled(|resolver| {
            let plans = (0..resolver.sources.len()).map(|plan| resolver.card_plan(plan)).collect();
            (plans, resolver.invariants(), resolver.advice(), resolver.live_labels())
        });
        let (charges, measures) = (self.charges(), self.measures());
        self.check_pending_routines();
        self.add_definitions(additions);
        let strategies = self.strategies(additions);
        let forms = self.forms.values().cloned().collect();
        // A definition that nothing uses is checked all the same, and then dropped.
        let needed = self.routines.all.len();
        let told = self.abilities.wanted.keys().filter(|(kind, _)| *kind == AbilityKind::Handler);
        let events_told = told.map(|(_, name)| (*name).to_owned()).collect();
        let loose_ends = self.loose_ends();
        self.check_pending_routines();
        for definition in 0..self.definitions.len() {
            if !self.used.contains(&definition) {
                self.check_unused(definition);
            }
        }
        self.routines.all.truncate(needed);
        self.check_advised_options();
        self.check_layout();
        self.check_requested_settings(requested);
        let labels = self.labels();
        self.pool.share();
        (!self.problems.failed()).then(|| Rules {
            cards: self.cards,
            zones: self.zones,
            pool: self.pool,
            variables: self.variables.iter().map(|(name, (variable, _))| ((*name).to_owned(), *variable)).collect(),
            settings: self.settings.iter().map(|(name, (value, _))| ((*name).to_owned(), *value)).collect(),
            opening_settings,
            settings_read: self.settings_read,
            columns: self.fields.columns,
            orders: self.fields.orders,
            labels,
            live_labels,
            teams,
            loose_ends,
            events_told,
            plans,
            attachments,
            routines: self.routines.all,
            invariants,
            advice,
            forms,
            strategies,
            measures,
            charges,
            constants,
            size: self.table.tree.item_count(),
            turns_cards_down: self.turns_cards_down,
            needs_format_2: self.needs_format_2,
        })
    }

    fn gather_plans(&mut self) -> Vec<Attachment> {
        let (tree, mut known) = (self.table.tree, Map::default());
        for definition in 0..self.cards.definition_count() {
            let card = self.cards.content(tree, definition);
            ignored_plans(card).for_each(|problem| self.problems.add(problem.warning()));
            let index = card.plan().map(Node::expanded).map(|plan| {
                *known.entry(plan.identity()).or_insert_with(|| {
                    self.sources.push(plan.original());
                    self.sources.len() - 1
                })
            });
            self.cards.plans.push(index.map(|index| index as u32));
        }
        let mut attachments = Vec::new();
        for entry in self.table.at("plans").items() {
            let to = match entry.get("card").and_then(|id| self.cards.resolve(id, self.problems)) {
                Some(definition) => Carriers::Only(definition),
                None => Carriers::Meeting(self.unit(|resolver| resolver.condition_of(entry))),
            };
            attachments.push(Attachment { plan: self.sources.len(), to });
            self.sources.push(entry.at("plan").expanded().original());
        }
        if self.sources.iter().chain(self.definitions.values()).any(|&node| mentions(node, "create")) {
            self.cards.allow_tokens(self.table);
        }
        let dealt = &self.cards.dealt;
        let own = self.cards.plans.iter().zip(dealt).filter_map(|(plan, &is_dealt)| plan.filter(|_| is_dealt));
        let attached = attachments.iter().filter(|attachment| match attachment.to {
            Carriers::Only(definition) => dealt[definition],
            Carriers::Meeting(_) => true,
        });
        let performable = own.map(|plan| plan as usize).chain(attached.map(|attachment| attachment.plan));
        self.performable = performable.collect::<OrderedSet<_>>().into_iter().collect();
        attachments
    }

    fn card_plan(&mut self, plan: usize) -> CardPlan {
        let routine = self.unit(|resolver| resolver.routine(Callee::Card(plan), &[], false));
        CardPlan { written: self.sources[plan].item, routine }
    }

    fn invariants(&mut self) -> Vec<(String, Term)> {
        let entries = self.table.at("invariants").items();
        let invariant = |entry: Node<'t>| {
            (entry.at("name").characters().to_owned(), self.unit(|resolver| resolver.condition_of(entry)))
        };
        entries.map(invariant).collect()
    }

    /// Resolves what variables hold and have held. A variable keeps the type that it had at the opening.
    fn variable_values(&mut self) -> OrderedMap<u32, Term> {
        let changes = self.table.at("history").items().rev().flat_map(|entry| entry.at("changes").items().rev());
        let earlier =
            changes.filter(|change| change.kind() == "set").map(|change| (change.at("variable"), change.at("was")));
        let mut constants = OrderedMap::default();
        for (name, node) in
            self.written_counters().into_iter().chain(self.table.at("variables").members()).chain(earlier)
        {
            self.scope = Scope { is_saved_value: true, ..Scope::default() };
            let term = self.value(node);
            if let Some((variable, opening)) = self.variables.get_mut(name.characters()) {
                variable.of = variable.of.join(term.of);
                // A counter's own variable goes on holding what each started as.
                if variable.index.is_none() || self.table.at("variables").at(name.characters()).span() == node.span() {
                    *opening = term.of;
                }
                variable.order = variable.order.or(term.of.own.order).or(term.of.items.order);
            }
            constants.insert(node.span().start, term);
        }
        self.saved_orders();
        constants
    }

    /// A save says which declared orders its variables' values are in.
    fn saved_orders(&mut self) {
        for (name, field) in self.table.at("ordered").members() {
            let fields = || self.fields.orders.iter().map(|order| order.field.as_str());
            let order = fields().position(|known| known == field.characters()).map(|order| order as u32);
            match (self.variables.get_mut(name.characters()), order) {
                (Some((variable, _)), Some(_)) => {
                    (variable.order, variable.of.own.order, variable.of.items.order) = (order, order, order);
                }
                (Some(_), None) => {
                    self.problems.add(Problem::unknown("order", field.characters(), field.span(), fields()))
                }
                (None, _) => {
                    self.problems.add(Problem::unknown(
                        "variable",
                        name.characters(),
                        name.span(),
                        self.variables.keys(),
                    ));
                }
            }
        }
    }

    /// Resolves something until the types of variables and of recursive values stop growing, and keeps the last
    /// round's findings.
    fn settled<T>(&mut self, resolve: impl Fn(&mut Self) -> T) -> T {
        let (problems, room, routines) = (self.problems.clone(), self.room, self.routines.all.len());
        let types =
            |resolver: &Self| -> Vec<Type> { resolver.variables.values().map(|(variable, _)| variable.of).collect() };
        for round in 1.. {
            let before = (types(self), self.routines.results.clone());
            self.routines.all.truncate(routines);
            self.routines.known.clear();
            self.routines.is_settling = true;
            let resolved = resolve(self);
            self.check_pending_routines();
            self.routines.is_settling = false;
            if (&types(self), &self.routines.results) == (&before.0, &before.1) || self.room < 0 {
                return resolved;
            }
            (*self.problems, self.room) = (problems.clone(), room);
            if round == PATIENT_ROUNDS {
                self.variables.values_mut().for_each(|(variable, _)| variable.of = Type::ANY.join(variable.of));
            }
        }
        unreachable!("types that allow anything cannot grow")
    }

    /// Arguments of which nothing is known, for each parameter of a definition or an ability.
    pub fn any_arguments(&self, callee: Node<'t>) -> Vec<Term> {
        let anything = Term::local(super::Local::THIS, Type::ANY, self.table.span());
        vec![anything; callee.at("parameters").items().len()]
    }

    fn check_unused(&mut self, definition: usize) {
        let arguments = self.any_arguments(self.definitions[definition]);
        self.unit(|resolver| resolver.routine(Callee::Definition(definition), &arguments, true));
        self.check_pending_routines();
    }

    /// Checks the bodies of the recursive routines that have been called.
    pub fn check_pending_routines(&mut self) {
        while let Some((signature, routine)) = self.routines.pending.pop() {
            let body = self.unit(|resolver| resolver.body_of(&signature));
            if let Routine::Value(term) = &body {
                let known = self.routines.results.entry(signature).or_insert(Type::NONE);
                *known = known.join(term.of.widened());
            }
            self.routines.all[routine] = body;
        }
    }

    fn labels(&mut self) -> Labels {
        let definitions = 0..if self.labels_cards { self.cards.definition_count() } else { 0 };
        let ids = definitions.map(|definition| self.cards.key(self.table.tree, definition).text());
        let cards = ids.map(|id| id.map_or(Value::MISSING, |id| self.pool.text(id))).collect();
        let names: Vec<Value> =
            self.zones.all.keys().filter(|_| self.labels_zones).map(|name| self.pool.text(name)).collect();
        Labels { cards, zones: names.iter().copied().zip(0..).collect(), names }
    }
}

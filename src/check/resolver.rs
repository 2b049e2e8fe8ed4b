//! Walks a table's declarations, and keeps the scope while plans and values are resolved.

use std::sync::Arc;

use super::{
    Catalogue, Kinds, Operator, Plan, Routine, Rules, Slots, Term, Type, Zones, fields::Fields, names::Names,
    rules::Labels,
};
use crate::{
    model::{
        Code, Item, Map, Node, OrderedMap, OrderedSet, Pool, Problem, Problems, Span, Value, descend, limits, quoted,
    },
    syntax::{departed_cards, reads_as_a_plan},
};

/// Something that can be called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    Definition(usize),
    /// A card's plan, through `perform`.
    Card(usize),
}

pub struct Resolver<'t, 'p> {
    pub table: Node<'t>,
    pub problems: &'p mut Problems,
    pub cards: Catalogue,
    pub zones: Zones,
    pub pool: Pool,
    pub fields: Fields<'t>,
    pub names: Names<'t>,
    pub slots: Slots,
    /// Each variable's type at the opening, and with all that plans put in it.
    pub variables: Vec<(Type, Type)>,
    /// Each distinct plan, and its card if it has only one.
    pub sources: Vec<(Node<'t>, Option<usize>)>,
    /// The plans that `perform` can reach.
    pub performable: Vec<usize>,
    /// Whether a plan, or a step back, copies cards into a hand or pile.
    pub copying: bool,
    /// How many more terms the table's plans may have between them; below zero once there are too many.
    room: isize,
    /// Whether plans need cards' ids, and zones' names, as text.
    pub labelled: (bool, bool),
    pub scope: Scope<'t>,
    pub routines: OrderedMap<Callee, Option<Routine>>,
    pub used: OrderedSet<usize>,
    pub offered: OrderedSet<&'t str>,
    /// The settings that the caller changes.
    pub requested: &'p [(String, String)],
}

/// What is in force at one point of one plan.
#[derive(Default)]
pub struct Scope<'t> {
    pub locals: Vec<(&'t str, Term)>,
    pub this: Option<Term>,
    pub calls: Vec<Callee>,
    pub next_slot: usize,
    pub depth: usize,
    /// Whether this is among the options of a `choose`.
    pub choosing: bool,
}

/// Checks a table under the settings that the caller asks for. `read_house` runs as soon as the cards
/// are known, so that its mistakes are reported along with those of the plans.
pub fn check<House>(
    table: Node<'_>,
    requested: &[(String, String)],
    problems: &mut Problems,
    read_house: fn(Node<'_>, &Catalogue, &mut Problems) -> House,
) -> Option<(Rules, House)> {
    let mut pool = Pool::default();
    let cards = Catalogue::new(table, problems);
    let house = read_house(table, &cards, problems);
    let zones = Zones::new(table, &cards, &mut pool, problems);
    let fields = Fields::new(table, &mut pool, problems);
    let names = Names::new(table, &zones, requested, &mut pool, problems);
    let variables = Slots::SCORES + zones.players();
    let locals = variables + names.variables.len();
    let mut resolver = Resolver {
        table,
        problems,
        cards,
        zones,
        pool,
        fields,
        names,
        slots: Slots { variables, locals, count: locals },
        variables: vec![(Type::NONE, Type::NONE); locals - variables],
        sources: Vec::new(),
        performable: Vec::new(),
        copying: departed_cards(table).next().is_some(),
        room: (limits::PLAN_TERMS + table.tree.item_count()) as isize,
        labelled: (false, false),
        scope: Scope::default(),
        routines: OrderedMap::default(),
        used: OrderedSet::default(),
        offered: OrderedSet::default(),
        requested,
    };
    let constants = resolver.variable_values();
    let opening_settings = resolver.names.settings_read.clone();
    let attachments = resolver.gather_plans();
    let plans = resolver.settled_plans();
    Some((Rules { opening_settings, ..resolver.finish(plans, attachments, constants)? }, house))
}

impl<'t> Resolver<'t, '_> {
    fn gather_plans(&mut self) -> Vec<(Term, usize)> {
        let (tree, mut known) = (self.table.tree, Map::default());
        let mut performable = OrderedSet::default();
        for definition in 0..self.cards.definition_count() {
            self.check_plan_key(self.cards.content(tree, definition));
            let index = self.cards.content(tree, definition).plan().map(|plan| {
                let plan = plan.expanded();
                let index = *known
                    .entry(plan.identity())
                    .and_modify(|index: &mut usize| self.sources[*index].1 = None)
                    .or_insert_with(|| {
                        self.sources.push((plan.original(), Some(definition)));
                        self.sources.len() - 1
                    });
                performable.extend(self.cards.dealt[definition].then_some(index));
                index as u32
            });
            self.cards.plans.push(index);
        }
        let mut attachments = Vec::new();
        for entry in self.table.at("plans").items() {
            let only = entry.get("card").and_then(|id| self.cards.resolve(id, self.problems));
            let condition = self.unit(|resolver| match only {
                Some(definition) => {
                    let operands =
                        vec![resolver.this(entry.span()), Term::literal(resolver.card_value(definition), entry.span())];
                    Term::logic(Operator::Equal, operands, entry.span())
                }
                None => resolver.condition_of(entry),
            });
            performable
                .extend(only.is_none_or(|definition| self.cards.dealt[definition]).then_some(self.sources.len()));
            attachments.push((condition, self.sources.len()));
            self.sources.push((entry.at("plan").expanded().original(), only));
        }
        self.performable = performable.into_iter().collect();
        attachments
    }

    fn check_plan_key(&mut self, card: Node<'t>) {
        for (key, value) in card.members() {
            let name = key.characters();
            if name != "plan" && name.eq_ignore_ascii_case("plan") && reads_as_a_plan(value) {
                let message = format!("{} is an ordinary field, so this plan never runs", quoted(name));
                self.problems.add(Problem::new(Code::IgnoredPlan, key.span(), message).help("write `plan`").warning());
            }
        }
    }

    /// Resolves what variables hold and have held. A variable keeps the type that it had at the opening.
    fn variable_values(&mut self) -> OrderedMap<u32, Term> {
        let changes = self.table.at("history").items().rev().flat_map(|entry| entry.at("changes").items().rev());
        let earlier =
            changes.filter(|change| change.kind() == "set").map(|change| (change.at("variable"), change.at("was")));
        let mut constants = OrderedMap::default();
        for (name, node) in self.table.at("variables").members().chain(earlier) {
            let term = Self::any_copy(self.unit(|resolver| resolver.value(node)));
            if let Some(variable) = self.names.variables.get_index_of(name.characters()) {
                self.variables[variable] = (term.of, self.variables[variable].1.join(term.of));
            }
            constants.insert(node.span().start, term);
        }
        constants
    }

    /// Resolves the plans until the variables' types stop growing, and keeps the last round's findings.
    fn settled_plans(&mut self) -> Vec<(Item, Plan)> {
        let (earlier, room) = (self.problems.clone(), self.room);
        for round in 1.. {
            let before = (self.variables.clone(), self.copying);
            self.routines.clear();
            let plans = (0..self.sources.len()).map(|index| self.sources[index].0).collect::<Vec<_>>();
            let plans = plans.into_iter().map(|node| (node.item, self.unit(|resolver| resolver.plan(node)))).collect();
            self.resolve_routines();
            if (&self.variables, self.copying) == (&before.0, before.1) || self.room < 0 {
                return plans;
            }
            (*self.problems, self.room) = (earlier.clone(), room);
            if round == 6 {
                self.variables.iter_mut().for_each(|(_, widened)| *widened = Type::ANY.join(*widened));
            }
        }
        unreachable!("types that allow anything cannot grow")
    }

    fn finish(
        mut self,
        plans: Vec<(Item, Plan)>,
        attachments: Vec<(Term, usize)>,
        constants: OrderedMap<u32, Term>,
    ) -> Option<Rules> {
        let invariants = self.table.at("invariants").items();
        let invariants = invariants
            .map(|entry| (entry.at("name").characters().to_owned(), self.unit(|resolver| resolver.condition_of(entry))))
            .collect();
        let (advice, charges) = (self.advice(), self.charges());
        self.resolve_routines();
        // A definition that nothing uses is checked all the same, and then dropped.
        let needed = self.routines.len();
        for definition in 0..self.names.definitions.len() {
            if !self.used.contains(&definition) {
                self.routine(Callee::Definition(definition));
            }
        }
        self.resolve_routines();
        self.check_advised_options();
        self.check_layout();
        self.check_requested_settings();
        let labels = Arc::new(self.labels());
        self.pool.share();
        (!self.problems.failed()).then(|| Rules {
            labels,
            cards: self.cards,
            zones: self.zones,
            pool: self.pool,
            slots: self.slots,
            variables: self.names.variables.iter().map(|(name, span)| ((*name).to_owned(), *span)).collect(),
            settings: self.names.settings.iter().map(|(name, (value, _))| ((*name).to_owned(), *value)).collect(),
            opening_settings: OrderedSet::default(),
            columns: self.fields.columns,
            orders: self.fields.orders,
            plans,
            attachments,
            routines: self.routines.into_values().take(needed).flatten().collect(),
            invariants,
            advice,
            charges,
            constants,
        })
    }

    fn labels(&mut self) -> Labels {
        let ids = (0..self.cards.definition_count())
            .filter(|_| self.labelled.0)
            .map(|definition| self.cards.key(self.table.tree, definition).text());
        Labels {
            cards: ids.map(|id| id.map_or(Value::MISSING, |id| self.pool.text(id))).collect(),
            zones: self.zones.all.keys().filter(|_| self.labelled.1).map(|name| self.pool.text(name)).collect(),
        }
    }

    /// Resolves something that has its own local slots.
    pub fn unit<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        self.scope = Scope { next_slot: self.slots.locals, ..Scope::default() };
        resolve(self)
    }

    pub fn routine(&mut self, callee: Callee) -> usize {
        let entry = self.routines.entry(callee);
        let index = entry.index();
        entry.or_insert(None);
        index
    }

    fn resolve_routines(&mut self) {
        let mut index = 0;
        while let Some((&callee, routine)) = self.routines.get_index(index) {
            if routine.is_none() {
                self.routines[index] = Some(self.unit(|resolver| resolver.routine_body(callee)));
            }
            index += 1;
        }
    }

    fn routine_body(&mut self, callee: Callee) -> Routine {
        self.scope.calls.push(callee);
        self.scope.this = Some(Term::slot(self.fresh_slot(), Type::CARD, Span::default()));
        let definition = match callee {
            Callee::Card(plan) => return Routine::Plan(self.plan(self.sources[plan].0)),
            Callee::Definition(definition) => self.names.definitions[definition],
        };
        definition.at("parameters").items().for_each(|name| _ = self.bind(name, Type::ANY));
        match definition.get("plan") {
            Some(plan) => Routine::Plan(self.plan(plan)),
            None => Routine::Value(self.value(definition.at("value"))),
        }
    }

    pub fn fresh_slot(&mut self) -> usize {
        self.scope.next_slot += 1;
        self.slots.count = self.slots.count.max(self.scope.next_slot);
        self.scope.next_slot - 1
    }

    /// Gives a name a new slot until the scope ends.
    pub fn bind(&mut self, name: Node<'t>, of: Type) -> usize {
        let slot = self.fresh_slot();
        self.scope.locals.push((name.characters(), Term::slot(slot, of, name.span())));
        slot
    }

    pub fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.scope.locals.len();
        let result = resolve(self);
        self.scope.locals.truncate(count);
        result
    }

    /// Writes out a call: the body sees its own locals and none of the caller's.
    pub fn inlined<T>(
        &mut self,
        callee: Callee,
        locals: Vec<(&'t str, Term)>,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.scope.locals, locals);
        self.scope.calls.push(callee);
        let result = resolve(self);
        self.scope.calls.pop();
        self.scope.locals = outer;
        result
    }

    /// Whether the plans, with `terms` more, are still within the limits.
    pub fn grow(&mut self, terms: usize, span: Span) -> bool {
        if self.room >= 0 {
            let too_deep = self.scope.depth > limits::CALL_DEPTH;
            self.room = if too_deep { -1 } else { self.room - terms as isize };
            if self.room < 0 {
                let (limit, unit) = if too_deep { (limits::CALL_DEPTH, "deep") } else { (limits::PLAN_TERMS, "terms") };
                let message = format!("with their calls written out, the plans pass the limit of {limit} {unit}");
                self.problems.add(Problem::new(Code::Limit, span, message));
            }
        }
        self.room >= 0 && !self.problems.is_full()
    }

    pub fn deeper<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.depth += 1;
        let result = descend(|| resolve(self));
        self.scope.depth -= 1;
        result
    }

    /// Reports a mistake, and gives a term that causes no more.
    pub fn mistake(&mut self, problem: Problem) -> Term {
        let span = problem.labels.first().map_or(Span::default(), |(span, _)| *span);
        self.problems.add(problem);
        Term { of: Type::ANY, ..Term::literal(Value::MISSING, span) }
    }

    pub fn expect(&mut self, term: Term, wanted: Kinds) -> Term {
        if !term.kinds().excludes(wanted) {
            return term;
        }
        self.mistake(Problem::new(
            Code::Type,
            term.span,
            format!("expected {}, found {}", wanted.words(), term.kinds().words()),
        ))
    }

    pub fn constant(&self, value: Value, span: Span) -> Term {
        Term { of: Type::of(value, &self.pool), ..Term::literal(value, span) }
    }

    pub fn card_value(&self, definition: usize) -> Value {
        Value::card(self.cards.copies(definition).start)
    }

    pub fn this(&self, span: Span) -> Term {
        Term { span, ..self.scope.this.clone().unwrap_or(Term::slot(Slots::THIS, Type::CARD, span)) }
    }
}

//! Resolves what cards do when they are told an event, and the values that they give.

use super::{
    Action, Binder, Call, Case, Comparison, Expression, Function, Kinds, Library, Local, LooseEnd, Performance, Plan,
    Relation, Routine, Sort, Term, Type,
    resolver::{AbilityKind, Callee, Resolver},
};
use crate::model::{Code, Node, Problem, Span, Value, plural, quoted};

/// An event that more plans hear is told through one routine, so that each `tell` of it does not list them all.
const MOST_HEARERS: usize = 64;

impl<'t> Resolver<'t, '_> {
    pub fn gather_abilities(&mut self) {
        for (plan, &source) in self.sources.iter().enumerate() {
            let top = if source.kind() == "sequence" { source.at("plans").items().collect() } else { vec![source] };
            for node in top.into_iter().map(Node::expanded) {
                let kind = match node.kind() {
                    "on" => AbilityKind::Handler,
                    "gives" => AbilityKind::Gift,
                    _ => continue,
                };
                let name = node.at("name").characters();
                let own = self.abilities.all.entry((kind, name)).or_default().entry(plan).or_default();
                if let Some(first) = own.first().filter(|_| kind == AbilityKind::Gift) {
                    self.problems.add(Problem::twice(format!("the gift {}", quoted(name)), first.span(), node.span()));
                }
                own.push(node);
                self.abilities.places.insert(node.span());
                self.needs_format_2 = true;
            }
        }
    }

    /// An `on` or a `gives` does nothing where it stands.
    pub fn standing_ability(&mut self, node: Node<'t>) -> Action {
        if !self.abilities.places.contains(&node.span()) {
            let message = format!("`{}` stands only at the top of a card's plan, outside any other plan", node.kind());
            let help = "to make it depend on something, write `on event when …` or `gives name = if …`";
            self.problems.add(Problem::new(Code::Plan, node.span(), message).help(help));
        }
        Action::Sequence { plans: Vec::new() }
    }

    pub fn ability(&self, ability: usize) -> (AbilityKind, &'t str) {
        *self.abilities.all.get_index(ability).expect("an ability is called by its number").0
    }

    /// A plan's gift, or all its handlers of one event in turn.
    pub fn body_of_ability(&mut self, ability: usize, plan: usize, parameters: &[Term]) -> Routine {
        let nodes = self.abilities.all[ability][&plan].clone();
        self.scope.performing = true;
        if self.ability(ability).0 == AbilityKind::Gift {
            self.name_parameters(nodes[0], parameters);
            return Routine::Value(self.value(nodes[0].at("value")));
        }
        self.scope.hearing = true;
        let handler = |&node: &Node<'t>| {
            self.scoped(|resolver| {
                resolver.name_parameters(node, parameters);
                let (condition, then) = (resolver.condition_of(node), resolver.plan(node.at("then")));
                let otherwise = Plan::sequence(Vec::new(), node.span()).into();
                match node.get("condition") {
                    Some(_) => Plan::new(Action::If { condition, then: then.into(), otherwise }, node.span()),
                    None => then,
                }
            })
        };
        Routine::Plan(Plan::sequence(nodes.iter().map(handler).collect(), nodes[0].span()))
    }

    /// The routine that each plan with an ability has for these arguments, in the order of the plans.
    fn cases(&mut self, key: (AbilityKind, &'t str), arguments: &[Term], recursive: bool, span: Span) -> Vec<Case> {
        self.abilities.wanted.entry(key).or_insert(span);
        let Some((ability, _, plans)) = self.abilities.all.get_full(&key) else { return Vec::new() };
        let count = |node: &Node<'_>| node.at("parameters").items().len();
        if let Some(odd) = plans.values().flatten().find(|node| count(node) != arguments.len()) {
            let (noun, verb) = if key.0 == AbilityKind::Gift { ("gift", "asked") } else { ("handler", "told") };
            let (name, taken, given) = (quoted(key.1), plural(count(odd), "parameter"), arguments.len());
            let message = format!("this {noun} takes {taken}, and {name} is {verb} with {given}");
            self.problems
                .add(Problem::new(Code::Type, odd.at("name").span(), message).also(span, format!("{verb} here")));
            return Vec::new();
        }
        let plans: Vec<usize> = plans.keys().copied().collect();
        self.room -= plans.len() as isize;
        let case = |plan| Case { plan, routine: self.routine(Callee::Ability { ability, plan }, arguments, recursive) };
        plans.into_iter().map(case).collect()
    }

    /// `tell` computes its arguments, and then performs the handler of each card that has one.
    pub fn tell(&mut self, node: Node<'t>) -> Action {
        let (span, mut plans, mut arguments) = (node.span(), Vec::new(), Vec::new());
        for argument in node.at("parameters").items() {
            let value = self.value(argument);
            let (local, term) = self.unnamed(value.of, value.span);
            arguments.push(if value.constant().is_some() { value.clone() } else { term });
            plans.push(Plan::new(Action::Let { local, value }, span));
        }
        let cards = self.several_cards(node.at("cards"));
        let (recursive, event) = (self.scope.hearing, (AbilityKind::Handler, node.at("name").characters()));
        if let Some((ability, ..)) =
            self.abilities.all.get_full(&event).filter(|(.., plans)| plans.len() > MOST_HEARERS)
        {
            self.abilities.wanted.entry(event).or_insert(node.at("name").span());
            plans.push(self.tell_many(ability, cards, arguments, span));
            return Action::Sequence { plans };
        }
        let cases = self.cases(event, &arguments, recursive, node.at("name").span());
        let hearers = self.pool.list(&cases.iter().map(|case| Value(case.plan as i64)).collect::<Vec<_>>());
        let perform = |card: Term| {
            Plan::new(Action::Perform(Performance { card, event: Some(arguments), cases, recursive }), span)
        };
        if cards.kinds().within(Kinds::CARD) {
            plans.push(perform(cards));
            return Action::Sequence { plans };
        }
        // What has no place is no condition of the author's, and is neither explained nor counted.
        let (item, card) = self.unnamed(Type::CARD, Span::default());
        let (list, plan) = (self.constant(hearers, Span::default()), self.plan_number(card.clone()));
        let condition = Term::condition(Expression::Contains { list: list.into(), item: plan.into() }, Span::default());
        let (binder, body) = (Binder { item, list: cards, condition }, perform(card).into());
        plans.push(Plan::new(Action::For { binder, body }, span));
        Action::Sequence { plans }
    }

    fn tell_many(&mut self, ability: usize, cards: Term, arguments: Vec<Term>, span: Span) -> Plan {
        let (item, card) = self.unnamed(Type::CARD, Span::default());
        let arguments = [vec![card], arguments].concat();
        let routine = self.routine(Callee::Event(ability), &arguments, true);
        let arguments = [vec![Term::local(Local::THIS, Type::CARD, span)], arguments].concat();
        let body = Plan::new(Action::Call(Call { routine, arguments, recursive: true }), span);
        if cards.kinds().within(Kinds::CARD) {
            return Plan::sequence(vec![Plan::new(Action::Let { local: item, value: cards }, span), body], span);
        }
        let binder = Binder { item, list: cards, condition: Term::literal(Value::TRUE, Span::default()) };
        Plan::new(Action::For { binder, body: body.into() }, span)
    }

    pub fn body_of_event(&mut self, ability: usize, mut parameters: Vec<Term>) -> Plan {
        let (card, event) = (parameters.remove(0), self.ability(ability));
        let span = self.abilities.wanted[&event];
        let cases = self.cases(event, &parameters, true, span);
        Plan::new(Action::Perform(Performance { card, event: Some(parameters), cases, recursive: true }), span)
    }

    /// A card; or else a list or pile of them, which a family stands for too.
    pub fn several_cards(&mut self, node: Node<'t>) -> Term {
        let term = self.reference(node, "card", Kinds::CARD | Kinds::LIST | Kinds::ZONE);
        let (span, cards) = (term.span, Type::list(Type::CARD.own));
        match term.kinds() {
            Kinds::LIST if term.of.items.kinds == Kinds::ZONE => {
                Term::new(Expression::Cards { piles: vec![term] }, cards, span)
            }
            Kinds::LIST if term.of.items.kinds.excludes(Kinds::CARD) => {
                let message = format!("expected cards, found a list of which each is {}", term.of.items.kinds.words());
                self.mistake(Problem::new(Code::Type, span, message))
            }
            kinds if kinds.within(Kinds::CARD) || !kinds.meets(Kinds::CARD) => term,
            _ => Term::library(Library::Listed, vec![term], Type::any(Kinds::LIST | Kinds::ZONE), span),
        }
    }

    fn plan_number(&self, card: Term) -> Term {
        card.apply(Function::Plan, Type::one(Sort::between(Value(0), Value(self.sources.len() as i64))))
    }

    pub fn is_given(&self, name: &'t str) -> bool {
        self.abilities.all.contains_key(&(AbilityKind::Gift, name))
    }

    /// `card.name(arguments)`
    pub fn asked_gift(&mut self, node: Node<'t>) -> Term {
        let (card, name) = (self.reference(node.at("value"), "card", Kinds::CARD), node.at("name"));
        let arguments = node.at("parameters").items().map(|argument| self.value(argument)).collect();
        if !self.is_given(name.characters()) {
            let gifts = self.abilities.all.keys().filter(|(kind, _)| *kind == AbilityKind::Gift).map(|(_, name)| *name);
            let message = format!("no card gives {}", quoted(name.characters()));
            let problem = Problem::new(Code::UnknownName, name.span(), message).suggest(name.characters(), gifts);
            return self.mistake(problem);
        }
        self.gift(card, name.characters(), arguments, node.span(), |_, _| Term::literal(Value::MISSING, node.span()))
    }

    /// What a card gives or, if it gives no such thing, what `otherwise` makes of it.
    pub fn gift(
        &mut self,
        card: Term,
        name: &'t str,
        arguments: Vec<Term>,
        span: Span,
        otherwise: impl FnOnce(&mut Self, Term) -> Term,
    ) -> Term {
        let (key, standing) = ((AbilityKind::Gift, name), std::mem::take(&mut self.scope.standing));
        let asked = self.abilities.all.get_index_of(&key);
        let is_same = |callee: &Callee| matches!(*callee, Callee::Ability { ability, .. } if Some(ability) == asked);
        let recursive = self.scope.calls.iter().any(is_same);
        let cases = self.cases(key, &arguments, recursive, span);
        self.scope.standing = standing;
        let (local, this) = self.unnamed(Type::CARD, card.span);
        let arguments = [vec![this.clone()], arguments].concat();
        let result = |case: &Case| {
            let call = Call { routine: case.routine, arguments: arguments.clone(), recursive };
            (case.plan, self.result_of(Some(call), span))
        };
        let results: Vec<(usize, Term)> = cases.iter().map(result).collect();
        let (plan, otherwise) = (self.plan_number(this.clone().at(Span::default())), otherwise(self, this));
        Term::letting(local, card, by_plan(&plan, &results, &otherwise, span), span)
    }

    /// Checks the abilities that nothing wants, and lists them with the events that nothing hears.
    pub fn loose_ends(&mut self) -> Vec<LooseEnd> {
        let (wanted, mut ends) = (self.abilities.wanted.clone(), Vec::new());
        for (key @ (kind, name), plans) in self.abilities.all.clone() {
            let Some(first) = plans.values().flatten().next().filter(|_| !wanted.contains_key(&key)) else { continue };
            let loose_end = if kind == AbilityKind::Gift { LooseEnd::Unasked } else { LooseEnd::Untold };
            ends.push(loose_end(name.to_owned(), first.at("name").span()));
            let arguments = self.any_arguments(*first);
            self.unit(|resolver| resolver.cases(key, &arguments, true, first.at("name").span()));
        }
        let unheard = wanted.into_iter().filter(|(key, _)| !self.abilities.all.contains_key(key));
        ends.extend(unheard.map(|((_, name), span)| LooseEnd::Unheard(name.to_owned(), span)));
        ends
    }
}

/// The result that goes with a plan's number, found by halving.
fn by_plan(plan: &Term, results: &[(usize, Term)], otherwise: &Term, span: Span) -> Term {
    let is = |relation: Relation, number: usize| {
        Term::relation(relation, plan.clone(), Term::literal(Value(number as i64), span), Span::default())
    };
    match results {
        [] => otherwise.clone(),
        [(number, only)] => Term::conditional(is(Relation::Equal, *number), only.clone(), otherwise.clone(), span),
        _ => {
            let (lower, upper) = results.split_at(results.len() / 2);
            let [below, above] = [lower, upper].map(|half| by_plan(plan, half, otherwise, span));
            Term::conditional(is(Relation::Ordered(Comparison::Less, None), upper[0].0), below, above, span)
        }
    }
}

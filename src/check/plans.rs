//! Resolves plans.

use super::{
    Action, Ending, Kinds, Operator, Plan, Route, Sort, Term, Type,
    resolver::{Callee, Resolver},
};
use crate::model::{Code, Node, Problem, Span, Tag, Value, quoted};

impl<'t> Resolver<'t, '_> {
    pub fn plan(&mut self, node: Node<'t>) -> Plan {
        self.scoped(|resolver| resolver.statement(node))
    }

    /// A plan whose `let` stays in scope.
    fn statement(&mut self, node: Node<'t>) -> Plan {
        let node = node.expanded();
        if !self.grow(1, node.span()) {
            return Plan::sequence(Vec::new(), node.span());
        }
        self.deeper(|resolver| resolver.action(node))
    }

    pub fn optional_plan(&mut self, holder: Node<'t>, key: &str) -> Plan {
        holder.get(key).map_or_else(|| Plan::sequence(Vec::new(), holder.span()), |plan| self.plan(plan))
    }

    fn action(&mut self, node: Node<'t>) -> Plan {
        let (kind, span) = (node.kind(), node.span());
        let face_up = node.get("face").map(|face| face.characters() == "up");
        let route = Route {
            up_to: node.flag("upTo"),
            from_bottom: node.flag("fromBottom"),
            to_bottom: node.flag("toBottom"),
            one_by_one: node.flag("oneByOne"),
            face_up,
        };
        let cards = Kinds::CARD | Kinds::LIST | Kinds::ZONE;
        let (action, terms, plans) = match kind {
            "trick" | "counterpartySelectTrick" => return self.trick(node),
            "option" => return self.scoped(|resolver| resolver.option(node)),
            "ask" => return self.scoped(|resolver| resolver.ask(node)),
            "choose" => return self.choose(node),
            "call" => return self.call_plan(node),
            "perform" => return self.perform(node),
            "set" => {
                let value = self.value(node.at("value"));
                return self.assignment(node.at("name"), value, span);
            }
            "sequence" => {
                return self.scoped(|resolver| {
                    Plan::sequence(node.at("plans").items().map(|plan| resolver.statement(plan)).collect(), span)
                });
            }
            "if" => (
                Action::If,
                vec![self.condition_of(node)],
                vec![self.plan(node.at("then")), self.optional_plan(node, "else")],
            ),
            "while" => (Action::While, vec![self.condition_of(node)], vec![self.plan(node.at("then"))]),
            "otherwise" => (Action::Otherwise, vec![], node.at("plans").items().map(|plan| self.plan(plan)).collect()),
            "for" => self.scoped(|resolver| {
                let binder = resolver.binder(node);
                (
                    Action::For(binder.slot),
                    vec![binder.collection, binder.condition],
                    vec![resolver.plan(node.at("then"))],
                )
            }),
            "let" => {
                let value = self.value(node.at("value"));
                (Action::Let(self.bind(node.at("name"), value.of)), vec![value], vec![])
            }
            "move" => (
                Action::Move(route),
                vec![self.reference(node.at("cards"), "card", cards), self.pile(node.at("to"))],
                vec![],
            ),
            "transfer" => {
                let count = node.get("count").map(|count| self.typed(count, Kinds::NUMBER));
                (
                    Action::Transfer(route),
                    [self.pile(node.at("from")), self.destination(node)].into_iter().chain(count).collect(),
                    vec![],
                )
            }
            "exchange" => (Action::Exchange, self.exchanged(node), vec![]),
            "shuffle" => (Action::Shuffle, vec![self.pile(node.at("value"))], vec![]),
            "flip" => {
                (Action::Flip(face_up == Some(true)), vec![self.reference(node.at("cards"), "card", cards)], vec![])
            }
            "score" => (
                Action::Score,
                vec![self.typed(node.at("value"), Kinds::NUMBER), self.player_or_default(node, "player", true)],
                vec![],
            ),
            "say" => (Action::Say, node.at("parameters").items().map(|value| self.value(value)).collect(), vec![]),
            "win" => match node.get("value") {
                Some(players) => (Action::End(Ending::Won), vec![self.players(players)], vec![]),
                None => (Action::End(Ending::Won), vec![self.player_or_default(node, "value", false)], vec![]),
            },
            "lose" => (
                Action::End(Ending::Lost),
                node.get("value").map(|players| self.players(players)).into_iter().collect(),
                vec![],
            ),
            "draw" => (Action::End(Ending::Drawn), vec![], vec![]),
            "require" => (Action::Require, vec![self.condition_of(node)], vec![]),
            _ => (Action::Again(node.get("card").and_then(|id| self.cards.resolve(id, self.problems))), vec![], vec![]),
        };
        Plan::new(action, terms, plans, span)
    }

    fn pile(&mut self, node: Node<'t>) -> Term {
        self.reference(node, "pile", Kinds::ZONE)
    }

    /// Cards that go one by one may be dealt round several piles.
    fn destination(&mut self, transfer: Node<'t>) -> Term {
        let term = self.reference(transfer.at("to"), "pile", Kinds::ANY);
        let several = term.kinds() == Kinds::LIST && term.of.items.kinds == Kinds::ZONE;
        if several && transfer.flag("oneByOne") { term } else { self.zone(term) }
    }

    fn players(&mut self, node: Node<'t>) -> Term {
        let term = self.reference(node, "player", Kinds::ZONE | Kinds::LIST);
        self.not_a_pile(term)
    }

    fn not_a_pile(&mut self, term: Term) -> Term {
        let lowest = term.of.own.low.index_as(Tag::Zone);
        if term.kinds() == Kinds::ZONE && (self.zones.players()..self.zones.all.len()).contains(&lowest) {
            return self.mistake(Problem::new(Code::Type, term.span, "expected a player, found a pile"));
        }
        term
    }

    /// The player under `key`, or else the variable `turn`, or else the only player. A table with no
    /// players at all has nobody, unless somebody is `needed`.
    pub fn player_or_default(&mut self, node: Node<'t>, key: &str, needed: bool) -> Term {
        let span = node.span();
        if let Some(player) = node.get(key) {
            let player = self.reference(player, "player", Kinds::ZONE);
            return self.not_a_pile(player);
        }
        match (self.names.variables.get_index_of("turn"), self.zones.players()) {
            (Some(turn), 1..) if !self.variables[turn].1.own.kinds.excludes(Kinds::ZONE) => {
                Term::slot(self.slots.variables + turn, self.variables[turn].1, span)
            }
            (_, 1) => Term::literal(Value::zone(0), span),
            (_, 0) if !needed => Term::literal(Value::MISSING, span),
            _ => {
                let problem = Problem::new(
                    Code::Plan,
                    span,
                    format!("it is not clear which player this `{}` is for", node.kind()),
                );
                self.mistake(
                    problem.help("name the player here, or keep the one whose turn it is in a variable called `turn`"),
                )
            }
        }
    }

    fn exchanged(&mut self, node: Node<'t>) -> Vec<Term> {
        let mut wanted = Kinds::CARD | Kinds::ZONE;
        let side = |node| {
            let term = self.typed(node, wanted);
            wanted = if term.kinds() == Kinds::CARD || term.kinds() == Kinds::ZONE { term.kinds() } else { wanted };
            term
        };
        node.at("parameters").items().map(side).collect()
    }

    pub fn assignment(&mut self, name: Node<'t>, value: Term, span: Span) -> Plan {
        let Some(variable) = self.names.variables.get_index_of(name.characters()) else {
            let problem = Problem::unknown("variable", name.characters(), name.span(), self.names.variables.keys());
            let is_local = self.scope.locals.iter().any(|(local, _)| *local == name.characters());
            let near = problem.help.as_ref().is_some_and(|help| help.starts_with("did"));
            self.problems.add(if is_local {
                problem.help("a parameter or a `let` never changes; only a `var` of the table does")
            } else if near {
                problem
            } else {
                problem.help(format!("declare it: `var {}`", name.characters()))
            });
            return Plan::sequence(Vec::new(), span);
        };
        let (opening, known) = self.variables[variable];
        if value.kinds().excludes(opening.own.kinds) {
            let message = format!(
                "{} holds {}, and this is {}",
                quoted(name.characters()),
                opening.own.kinds.words(),
                value.kinds().words()
            );
            self.problems.add(
                Problem::new(Code::Type, value.span, message).also(self.names.variables[variable], "declared here"),
            );
        }
        let (players, seats) = (self.zones.families[0].sort(), |sort: Sort| {
            sort.kinds == Kinds::ZONE && sort.high < Value::zone(self.zones.players())
        });
        let value = if seats(opening.own) && !seats(value.of.own) {
            let span = value.span;
            Term::new(Operator::Player, vec![self.not_a_pile(value)], Type::one(players), span)
        } else {
            value
        };
        self.variables[variable].1 = known.join(value.of);
        let slot = self.slots.variables + variable;
        let value = match value.operator {
            Operator::Arithmetic(_) if value.reads(slot) => {
                let (of, span) = (value.of, value.span);
                Term::new(Operator::Total(slot), vec![filled(value, false)], of, span)
            }
            _ => filled(value, false),
        };
        Plan::new(Action::Set(self.slots.variables + variable), vec![value], Vec::new(), span)
    }

    fn trick(&mut self, node: Node<'t>) -> Plan {
        let (span, moves) = (node.span(), node.at("mode").characters() == "move");
        let mut side =
            |name: Node<'t>| (name.text() != Some("house")).then(|| self.reference(name, "player", Kinds::ZONE));
        let party = node.get("party").and_then(&mut side);
        let named = node.at("counterparty");
        let names: Vec<Node<'t>> = if node.kind() == "trick" { vec![named] } else { named.items().collect() };
        let counterparties: Vec<Option<Term>> = names.iter().map(|&name| side(name)).collect();
        self.copying |= party.is_some() && !moves;
        let mut branches = Vec::new();
        for (name, counterparty) in names.into_iter().zip(counterparties) {
            if party
                .as_ref()
                .zip(counterparty.as_ref())
                .map_or(party.is_none() && counterparty.is_none(), |(one, other)| one.same(other))
            {
                self.problems.add(Problem::new(Code::Plan, name.span(), "nobody tricks themselves"));
            } else if moves && counterparty.is_none() {
                self.problems.add(
                    Problem::new(Code::Plan, node.at("mode").span(), "the house cannot be left with no cards")
                        .help("trick it by copy"),
                );
            }
            let action = Action::Trick { by_house: party.is_none(), of_house: counterparty.is_none(), moves };
            branches.push(Plan::new(action, party.clone().into_iter().chain(counterparty).collect(), Vec::new(), span));
        }
        if node.get("condition").is_none() {
            return branches.remove(0);
        }
        branches.resize(2, Plan::sequence(Vec::new(), span));
        Plan::new(Action::If, vec![self.condition_of(node)], branches, span)
    }

    /// A named plan is written out with its arguments computed first, unless it calls itself.
    fn call_plan(&mut self, node: Node<'t>) -> Plan {
        let span = node.span();
        let arguments: Vec<Term> = node.at("parameters").items().map(|argument| self.value(argument)).collect();
        let Some(definition) = self.callee(node.at("name"), "plan") else { return Plan::sequence(Vec::new(), span) };
        let Some((body, parameters)) = self.body(definition, "plan", arguments.len(), span) else {
            return Plan::sequence(Vec::new(), span);
        };
        let callee = Callee::Definition(definition);
        if self.scope.calls.contains(&callee) {
            return Plan::new(
                Action::Call(self.routine(callee)),
                [vec![self.this(span)], arguments].concat(),
                Vec::new(),
                span,
            );
        }
        let (mut plans, mut locals) = (Vec::new(), Vec::new());
        for (name, argument) in parameters.into_iter().zip(arguments) {
            let fixed = argument.constant().is_some()
                || matches!(argument.operator, Operator::Slot(slot) if slot >= self.slots.locals);
            if fixed {
                locals.push((name, argument));
            } else {
                let slot = self.fresh_slot();
                locals.push((name, Term::slot(slot, argument.of, argument.span)));
                plans.push(Plan::new(Action::Let(slot), vec![argument], Vec::new(), span));
            }
        }
        let body = self.inlined(callee, locals, |resolver| resolver.plan(body));
        if plans.is_empty() { body } else { Plan::sequence([plans, vec![body]].concat(), span) }
    }

    /// Writes out each plan that a card in a hand or pile can have; inside such a plan, calls it.
    fn perform(&mut self, node: Node<'t>) -> Plan {
        let (span, card, slot) =
            (node.span(), self.reference(node.at("value"), "card", Kinds::CARD), self.fresh_slot());
        let nested = self.scope.calls.iter().any(|callee| matches!(callee, Callee::Card(_)));
        let (indices, outer) = (self.performable.clone(), self.scope.this.take());
        let case = |&index: &usize| {
            let (source, only) = self.sources[index];
            let only = only.filter(|&definition| self.cards.copies(definition).len() == 1);
            let this = only.map_or(Term::slot(slot, Type::CARD, span), |definition| {
                Term::literal(self.card_value(definition), span)
            });
            if nested {
                return Plan::new(Action::Call(self.routine(Callee::Card(index))), vec![this], Vec::new(), span);
            }
            self.scope.this = Some(this);
            self.inlined(Callee::Card(index), Vec::new(), |resolver| resolver.plan(source))
        };
        let plans = indices.iter().map(case).collect();
        self.scope.this = outer;
        Plan::new(Action::Perform(slot, indices), vec![card], plans, span)
    }
}

/// Makes each field that some stored arithmetic reads one that its card must have.
fn filled(mut term: Term, in_arithmetic: bool) -> Term {
    match term.operator {
        Operator::Field(column) if in_arithmetic => term.operator = Operator::Filled(column),
        Operator::Arithmetic(_) => term.operands = term.operands.into_iter().map(|part| filled(part, true)).collect(),
        Operator::Conditional => {
            let branches: Vec<Term> = term.operands.drain(1..).map(|branch| filled(branch, in_arithmetic)).collect();
            term.operands.extend(branches);
        }
        _ => {}
    }
    term
}

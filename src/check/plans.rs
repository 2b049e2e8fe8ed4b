//! Resolves plans.

use super::{Action, Ending, Expression, Function, Kinds, Library, Plan, Route, Sort, Term, Type, resolver::Resolver};
use crate::model::{Code, Node, Problem, Span, Tag, Value, nearest, quoted};

impl<'t> Resolver<'t, '_> {
    pub fn plan(&mut self, node: Node<'t>) -> Plan {
        self.scoped(|resolver| resolver.statement(node))
    }

    /// A plan whose `let` stays in scope.
    fn statement(&mut self, node: Node<'t>) -> Plan {
        let node = node.expanded();
        if !self.grow(node.span()) {
            return Plan::sequence(Vec::new(), node.span());
        }
        Plan::new(self.deeper(|resolver| resolver.action(node)), node.span())
    }

    pub fn optional_plan(&mut self, holder: Node<'t>, key: &str) -> Plan {
        holder.get(key).map_or_else(|| Plan::sequence(Vec::new(), holder.span()), |plan| self.plan(plan))
    }

    fn action(&mut self, node: Node<'t>) -> Action {
        let face_up = node.get("face").map(|face| face.characters() == "up");
        let route = Route {
            up_to: node.flag("upTo"),
            from_bottom: node.flag("fromBottom"),
            to_bottom: node.flag("toBottom"),
            one_by_one: node.flag("oneByOne"),
            face_up,
        };
        let cards = Kinds::CARD | Kinds::LIST | Kinds::ZONE;
        self.needs_format_2 |= matches!(node.kind(), "tell" | "create" | "destroy" | "pick") || node.flag("secretly");
        self.turns_cards_down |= face_up == Some(false);
        match node.kind() {
            "trick" | "counterpartySelectTrick" => self.trick(node),
            "option" => Action::Offer(self.scoped(|resolver| resolver.option(node)).into()),
            "ask" => Action::Offer(self.scoped(|resolver| resolver.ask(node)).into()),
            "choose" => self.choose(node),
            "call" => self.call_plan(node),
            "perform" => self.perform(node),
            "set" => {
                let index = node.get("index").map(|index| self.value(index));
                let value = self.value(node.at("value"));
                self.assignment(node.at("name"), index, value)
            }
            "on" | "gives" => self.standing_ability(node),
            "tell" => self.scoped(|resolver| resolver.tell(node)),
            "create" => Action::Create {
                card: self.reference(node.at("value"), "card", Kinds::CARD).any_copy().clone(),
                to: self.pile(node.at("in")),
                face_up: face_up != Some(false),
            },
            "destroy" => Action::Destroy { cards: self.several_cards(node.at("cards")) },
            "pick" => self.scoped(|resolver| Action::Pick {
                binder: resolver.binder(node),
                body: resolver.plan(node.at("then")).into(),
            }),
            "sequence" => self.scoped(|resolver| Action::Sequence {
                plans: node.at("plans").items().map(|plan| resolver.statement(plan)).collect(),
            }),
            "if" => Action::If {
                condition: self.condition_of(node),
                then: self.plan(node.at("then")).into(),
                otherwise: self.optional_plan(node, "else").into(),
            },
            "while" => Action::While { condition: self.condition_of(node), body: self.plan(node.at("then")).into() },
            "otherwise" => {
                Action::Otherwise { alternatives: node.at("plans").items().map(|plan| self.plan(plan)).collect() }
            }
            "for" => self.scoped(|resolver| resolver.repetition(node)),
            "let" => {
                let value = self.value(node.at("value"));
                Action::Let { local: self.bind(node.at("name"), value.of), value }
            }
            "move" => Action::Move {
                cards: self.reference(node.at("cards"), "card", cards),
                to: self.pile(node.at("to")),
                route,
            },
            "transfer" => Action::Transfer {
                count: node.get("count").map(|count| self.typed(count, Kinds::NUMBER)),
                from: self.pile(node.at("from")),
                to: self.destination(node),
                route,
            },
            "exchange" => self.exchange(node),
            "shuffle" => Action::Shuffle { pile: self.pile(node.at("value")) },
            "flip" => {
                Action::Flip { cards: self.reference(node.at("cards"), "card", cards), face_up: face_up == Some(true) }
            }
            "score" => self.score(node),
            "say" => self.say(node),
            "show" => self.show(node),
            "win" => {
                let players = match node.get("value") {
                    Some(players) => self.players(players),
                    None => self.player_or_default(node, "value", false),
                };
                Action::End { ending: Ending::Won, players: Some(players) }
            }
            "lose" => {
                Action::End { ending: Ending::Lost, players: node.get("value").map(|players| self.players(players)) }
            }
            "draw" => Action::End { ending: Ending::Drawn, players: None },
            "require" => Action::Require { condition: self.condition_of(node) },
            "again" => Action::Again { target: node.get("card").and_then(|id| self.cards.resolve(id, self.problems)) },
            kind => unreachable!("the schema has no plan {kind}"),
        }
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

    pub fn players(&mut self, node: Node<'t>) -> Term {
        let term = self.reference(node, "player", Kinds::ZONE | Kinds::LIST);
        self.not_a_pile(term)
    }

    pub fn not_a_pile(&mut self, term: Term) -> Term {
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
        match (self.variables.get_full("turn"), self.zones.players()) {
            (Some((number, _, (turn, _))), 1..) if turn.index.is_none() && !turn.of.own.kinds.excludes(Kinds::ZONE) => {
                Term::new(Expression::Variable(number), turn.of, span)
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

    fn exchange(&mut self, node: Node<'t>) -> Action {
        let sides: Vec<Node<'t>> = node.at("parameters").items().collect();
        let first = self.typed(sides[0], Kinds::CARD | Kinds::ZONE);
        let is_known = first.kinds() == Kinds::CARD || first.kinds() == Kinds::ZONE;
        let second = self.typed(sides[1], if is_known { first.kinds() } else { Kinds::CARD | Kinds::ZONE });
        Action::Exchange { first, second }
    }

    pub fn assignment(&mut self, name: Node<'t>, index: Option<Term>, value: Term) -> Action {
        let Some((number, _, &(variable, opening))) = self.variables.get_full(name.characters()) else {
            let problem = Problem::unknown("variable", name.characters(), name.span(), self.variables.keys());
            let is_local = self.scope.locals.iter().any(|(local, _)| *local == name.characters());
            self.problems.add(if is_local {
                problem.help("a parameter or a `let` never changes; only a `var` of the table does")
            } else if nearest(name.characters(), self.variables.keys()).is_some() {
                problem
            } else {
                problem.help(format!("declare it: `var {}`", name.characters()))
            });
            return Action::Sequence { plans: Vec::new() };
        };
        let (index, value) = match (variable.index, index) {
            (None, None) => (None, value),
            (Some(_), Some(index)) => (Some(self.counter_index(number, index)), value),
            (Some(_), None) => (Some(self.lacks_an_index(number, name.span())), value),
            (None, Some(index)) => (None, self.with_item(number, index, value, name.span())),
        };
        if value.kinds().excludes(opening.own.kinds) {
            let (holds, given) = (opening.own.kinds.words(), value.kinds().words());
            let message = format!("{} holds {holds}, and this is {given}", quoted(name.characters()));
            self.problems.add(Problem::new(Code::Type, value.span, message).also(variable.span, "declared here"));
        }
        let seats = Value::zone(self.zones.players());
        let is_a_seat = |sort: Sort| sort.kinds == Kinds::ZONE && sort.high < seats;
        let value = if is_a_seat(opening.own) && !is_a_seat(value.of.own) {
            self.not_a_pile(value).apply(Function::Player, Type::one(self.zones.families[0].sort()))
        } else {
            value
        };
        self.variables[number].0.of = variable.of.join(value.of);
        Action::Set { variable: number, index, value }
    }

    /// The list that a variable holds, with one item replaced.
    fn with_item(&mut self, variable: usize, number: Term, item: Term, span: Span) -> Term {
        let (declared, name) = (self.variables[variable].0, self.table.tree.source(span));
        if declared.of.own.kinds.excludes(Kinds::LIST) {
            let message = format!("{} is one value, so it takes no index", quoted(name.trim_matches('"')));
            let help =
                format!("to keep one for each player or card, declare `var {name}[players]` or `var {name}[cards]`");
            return self.mistake(
                Problem::new(Code::Type, number.span, message).also(declared.span, "declared here").help(help),
            );
        }
        let (list, of) =
            (Term::new(Expression::Variable(variable), declared.of, span), declared.of.items.join(item.of.own));
        let (span, number) = (number.span, self.expect(number, Kinds::NUMBER));
        self.needs_format_2 = true;
        Term::library(Library::Replace, vec![list, number, item], Type::list(of), span)
    }

    fn trick(&mut self, node: Node<'t>) -> Action {
        let (span, moves) = (node.span(), node.at("mode").characters() == "move");
        let mut side =
            |name: Node<'t>| (name.text() != Some("house")).then(|| self.reference(name, "player", Kinds::ZONE));
        let party = node.get("party").and_then(&mut side);
        let named = node.at("counterparty");
        let names: Vec<Node<'t>> = if node.kind() == "trick" { vec![named] } else { named.items().collect() };
        let counterparties: Vec<Option<Term>> = names.iter().map(|&name| side(name)).collect();
        let mut branches = Vec::new();
        for (name, counterparty) in names.into_iter().zip(counterparties) {
            if party == counterparty {
                self.problems.add(Problem::new(Code::Plan, name.span(), "nobody tricks themselves"));
            } else if moves && counterparty.is_none() {
                let problem =
                    Problem::new(Code::Plan, node.at("mode").span(), "the house cannot be left with no cards");
                self.problems.add(problem.help("trick it by copy"));
            }
            branches.push(Plan::new(Action::Trick { party: party.clone(), counterparty, moves }, span));
        }
        let then = branches.remove(0);
        if node.get("condition").is_none() {
            return then.action;
        }
        let otherwise = branches.pop().unwrap_or(Plan::sequence(Vec::new(), span));
        Action::If { condition: self.condition_of(node), then: then.into(), otherwise: otherwise.into() }
    }
}

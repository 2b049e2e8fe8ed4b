//! Resolves decisions: options, questions and `choose`.

use super::{Action, Answer, Binder, Kinds, Offer, Operator, Plan, Term, Type, Verdict, resolver::Resolver};
use crate::{
    model::{Code, Node, Problem, Value, quoted},
    syntax::is_word,
};

impl<'t> Resolver<'t, '_> {
    pub fn choose(&mut self, node: Node<'t>) -> Plan {
        let by = self.decider(node);
        let outer = std::mem::replace(&mut self.scope.choosing, true);
        let plans: Vec<Plan> = node.at("plans").items().map(|plan| self.plan(plan)).collect();
        self.scope.choosing = outer;
        plans.iter().for_each(|plan| self.check_menu(plan));
        Plan::new(Action::Choose, vec![by], plans, node.span())
    }

    fn check_menu(&mut self, plan: &Plan) {
        match plan.action {
            Action::Offer(_) | Action::Choose | Action::Let(_) => {}
            Action::Sequence | Action::If | Action::For(_) | Action::Otherwise | Action::Perform(..) => {
                plan.plans.iter().for_each(|plan| self.check_menu(plan));
            }
            _ => {
                let problem = Problem::new(Code::Plan, plan.span, "this is inside `choose`, but in no option");
                self.problems.add(problem.help("`choose` holds options, and the `if`, `for`, `let`, `otherwise`, `perform` and calls that lead to them"));
            }
        }
    }

    /// Who decides. Inside `choose` that is settled already.
    fn decider(&mut self, node: Node<'t>) -> Term {
        match node.get("by") {
            _ if !self.scope.choosing => self.player_or_default(node, "by", false),
            Some(by) => self.mistake(
                Problem::new(Code::Plan, by.span(), "one decision has one player")
                    .help("put `by` on the `choose` around this"),
            ),
            None => Term::literal(Value::MISSING, node.span()),
        }
    }

    fn offer(&mut self, node: Node<'t>, parameters: Vec<Binder>) -> Offer {
        let name = node.at("name");
        if !is_word(name.characters()) {
            self.problems.add(Problem::new(
                Code::Plan,
                name.span(),
                format!("a move's name is one word, and {} is not", quoted(name.characters())),
            ));
        }
        self.offered.insert(name.characters());
        let is_detour = |entry: &Node<'_>| {
            entry.kind() == "detour"
                && entry.get("condition").is_none()
                && entry.at("option").characters() == name.characters()
        };
        if let Some(detour) = self.table.at("advice").items().find(is_detour).filter(|_| !parameters.is_empty()) {
            self.problems.add(Problem::new(
                Code::Plan,
                detour.span(),
                "a detour with no `when` must be an option with no parameters",
            ));
        }
        let verdicts = [
            ("safe", Verdict::Safe),
            ("rush", Verdict::Rush),
            ("skip", Verdict::Skip),
            ("doubt", Verdict::Doubt),
            ("detour", Verdict::Link),
        ];
        let mut advice = Vec::new();
        for entry in
            self.table.at("advice").items().filter(|entry| entry.at("option").characters() == name.characters())
        {
            if let Some(&(_, verdict)) =
                verdicts.iter().find(|(kind, _)| *kind == entry.kind()).filter(|_| !is_detour(&entry))
            {
                advice.push((verdict, self.condition_of(entry)));
            }
        }
        Offer {
            name: name.characters().to_owned(),
            parameters,
            free: None,
            prompt: node.at("prompt").text().map(str::to_owned),
            advice,
        }
    }

    pub fn option(&mut self, node: Node<'t>) -> Plan {
        let by = self.decider(node);
        let mut parameters: Vec<Binder> =
            node.at("parameters").items().map(|parameter| self.binder(parameter)).collect();
        let mut condition = self.condition_of(node);
        // A `when` that reads a parameter can only be asked once they are all chosen.
        if parameters.iter().any(|parameter| condition.reads(parameter.slot))
            && let Some(last) = parameters.last_mut()
        {
            let span = condition.span;
            let late = std::mem::replace(&mut condition, Term::literal(Value::TRUE, span));
            last.condition = Term::logic(Operator::All, vec![last.condition.clone(), late], span);
        }
        let terms = vec![by, condition];
        let offer = self.offer(node, parameters);
        let outer = std::mem::replace(&mut self.scope.choosing, false);
        let mut body = self.optional_plan(node, "then");
        trust_guard(&terms[1], &mut body);
        self.scope.choosing = outer;
        Plan::new(Action::Offer(Box::new(offer)), terms, vec![body], node.span())
    }

    /// A question is an option with one parameter, whose plan sets the variable.
    pub fn ask(&mut self, node: Node<'t>) -> Plan {
        let (span, name) = (node.span(), node.at("name"));
        let terms = vec![self.decider(node), Term::literal(Value::TRUE, span)];
        let (kinds, answer) = match node.at("type").characters() {
            "text" => (Kinds::TEXT, Some(Answer::Text)),
            "number" => (Kinds::NUMBER, Some(Answer::Number)),
            _ => (Kinds::BOOLEAN, None),
        };
        let domain = match node.get("in") {
            Some(domain) => Some(self.reference(domain, "list", Kinds::LIST)),
            None if answer.is_none() => {
                let both = self.pool.list(&[Value::TRUE, Value::FALSE]);
                Some(self.constant(both, span))
            }
            None => None,
        };
        let of = domain.as_ref().map_or(Type::any(kinds), |domain| domain.of.member());
        let slot = self.bind(name, of);
        let (given, condition) = (self.expect(Term::slot(slot, of, name.span()), kinds), self.condition_of(node));
        let mut body = vec![self.assignment(name, given, span)];
        let offer = match domain {
            Some(collection) => self.offer(node, vec![Binder { slot, collection, condition }]),
            None => {
                body.insert(0, Plan::new(Action::Require, vec![condition], Vec::new(), span));
                Offer { free: answer.map(|answer| (slot, answer)), ..self.offer(node, Vec::new()) }
            }
        };
        Plan::new(Action::Offer(Box::new(offer)), terms, vec![Plan::sequence(body, span)], span)
    }
}

/// Drawing one card cannot fail straight after a guard that says there is one. Knowing so lets the option's
/// moves be listed without being tried.
fn trust_guard(guard: &Term, body: &mut Plan) {
    match (guard.operator, &mut body.action) {
        (Operator::All, _) => guard.operands.iter().for_each(|part| trust_guard(part, body)),
        (_, Action::Sequence) => body.plans.iter_mut().take(1).for_each(|first| trust_guard(guard, first)),
        (Operator::Not, Action::Transfer(route)) if guard.operands[0].operator == Operator::Empty => {
            let draws_one = body.terms.get(2).and_then(Term::constant) == Some(Value(1));
            route.up_to |= draws_one && guard.operands[0].operands[0].same(&body.terms[0]);
        }
        _ => {}
    }
}

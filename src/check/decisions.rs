//! Resolves decisions: options, questions and `choose`.

use super::{
    Action, Answer, Binder, Counsel, Expression, Kinds, Library, Offer, Plan, Term, Type,
    resolver::{Resolver, Standing},
};
use crate::{
    model::{Code, Node, Problem, Set, Span, Value, quoted},
    syntax::is_word,
};

impl<'t> Resolver<'t, '_> {
    pub fn choose(&mut self, node: Node<'t>) -> Action {
        let by = node.get("by").map(|_| self.player_or_default(node, "by", false));
        let has_player = by.is_some() || self.scope.standing == Standing::Choosing { has_player: true };
        let outer = std::mem::replace(&mut self.scope.standing, Standing::Choosing { has_player });
        let plans: Vec<Plan> = node.at("plans").items().map(|plan| self.plan(plan)).collect();
        self.scope.standing = outer;
        for span in self.strays(&plans) {
            let help = "`choose` holds options, and the `if`, `for`, `let`, `otherwise`, `perform` and calls that lead to them";
            self.problems.add(Problem::new(Code::Plan, span, "this is inside `choose`, but in no option").help(help));
        }
        Action::Choose { by, plans }
    }

    /// Where the plans of a `choose` do anything but lead to options.
    fn strays(&self, plans: &[Plan]) -> Vec<Span> {
        let (mut pending, mut called, mut strays) = (Vec::from_iter(plans.iter().rev()), Set::default(), Vec::new());
        while let Some(plan) = pending.pop() {
            match &plan.action {
                Action::Offer(_) | Action::Choose { .. } | Action::Let { .. } => {}
                Action::Sequence { .. } | Action::If { .. } | Action::For { .. } | Action::Otherwise { .. } => {
                    pending.extend(plan.inner_plans().into_iter().rev());
                }
                Action::Call(super::Call { recursive: false, .. })
                | Action::Perform(super::Performance { recursive: false, .. }) => {
                    let new = plan.callees().into_iter().filter(|&routine| called.insert(routine));
                    pending.extend(new.filter_map(|routine| self.routines.all[routine].plan()));
                }
                _ => strays.push(plan.span),
            }
        }
        strays
    }

    /// Among options, a loop's item is a part of each move.
    pub fn repetition(&mut self, node: Node<'t>) -> Action {
        let (binder, count) = (self.binder(node), self.scope.looped.len());
        if self.scope.standing != Standing::Free {
            self.scope.looped.push((node.at("name").characters(), binder.list.of.member()));
        }
        let body = self.plan(node.at("then")).into();
        self.scope.looped.truncate(count);
        Action::For { binder, body }
    }

    /// Whose move an option is, unless a `choose` around it says.
    fn decider(&mut self, node: Node<'t>) -> Option<Term> {
        let is_settled = self.scope.standing == Standing::Choosing { has_player: true };
        (node.get("by").is_some() || !is_settled).then(|| self.player_or_default(node, "by", false))
    }

    /// An option with no guard and no plan yet.
    fn offer(&mut self, node: Node<'t>, by: Option<Term>, parameters: Vec<Binder>, form: usize) -> Offer {
        let (name, span) = (node.at("name"), node.span());
        if !is_word(name.characters()) {
            let message = format!("a move's name is one word, and {} is not", quoted(name.characters()));
            self.problems.add(Problem::new(Code::Plan, name.span(), message));
        }
        self.offered.insert(name.characters());
        Offer {
            name: name.characters().to_owned(),
            advice: self.counsel(name.characters(), !parameters.is_empty()),
            form,
            parameters,
            condition: Term::literal(Value::TRUE, span),
            by,
            is_secret: node.flag("secretly"),
            body: Plan::sequence(Vec::new(), span),
            free: None,
            prompt: node.at("prompt").text().map(str::to_owned),
        }
    }

    /// The advice on an option, which may read its parameters.
    fn counsel(&mut self, name: &str, has_parameters: bool) -> Vec<(Counsel, Term)> {
        let mut advice = Vec::new();
        for entry in self.table.at("advice").items().filter(|entry| entry.at("option").characters() == name) {
            let counsel = match entry.kind() {
                "safe" => Counsel::Safe,
                "rush" => Counsel::Rush,
                "skip" => Counsel::Skip,
                "doubt" => Counsel::Doubt,
                "detour" if entry.get("condition").is_some() => Counsel::Link,
                _ => {
                    if has_parameters {
                        let message = "a detour with no `when` must be an option with no parameters";
                        self.problems.add(Problem::new(Code::Plan, entry.span(), message));
                    }
                    continue;
                }
            };
            advice.push((counsel, self.condition_of(entry)));
        }
        advice
    }

    pub fn option(&mut self, node: Node<'t>) -> Offer {
        let by = self.decider(node);
        let mut parameters: Vec<Binder> =
            node.at("parameters").items().map(|parameter| self.binder(parameter)).collect();
        let mut condition = self.condition_of(node);
        // A `when` that reads a parameter can only be asked once they are all chosen.
        if parameters.iter().any(|parameter| condition.reads(parameter.item))
            && let Some(last) = parameters.last_mut()
        {
            let span = condition.span;
            let late = std::mem::replace(&mut condition, Term::literal(Value::TRUE, span));
            last.condition = Term::condition(Expression::All { parts: vec![last.condition.clone(), late] }, span);
        }
        // Such subsets would be one move anyway, and a hand of copies has far fewer.
        for binder in parameters.iter_mut().filter(|binder| binder.condition.constant().is_some()) {
            if let Expression::Library { function: function @ Library::Subsets, .. } = &mut binder.list.expression {
                *function = Library::Choices;
            }
        }
        let names = node.at("parameters").items().map(|parameter| parameter.at("name").characters());
        let own: Vec<_> = names.zip(parameters.iter().map(|binder| binder.list.of.member())).collect();
        let form = self.form_of(node, &own);
        let offer = self.offer(node, by, parameters, form);
        let outer = (std::mem::take(&mut self.scope.standing), std::mem::take(&mut self.scope.looped));
        let body = self.optional_plan(node, "then");
        (self.scope.standing, self.scope.looped) = outer;
        Offer { condition, body, ..offer }
    }

    /// A question is an option with one parameter, whose plan sets the variable.
    pub fn ask(&mut self, node: Node<'t>) -> Offer {
        let (span, name, by) = (node.span(), node.at("name"), self.decider(node));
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
        let (item, form) = (self.bind(name, of), self.form_of(node, &[(name.characters(), of)]));
        let (given, condition) = (self.expect(Term::local(item, of, name.span()), kinds), self.condition_of(node));
        let keep = Plan::new(self.assignment(name, None, given), span);
        match domain {
            Some(list) => Offer { body: keep, ..self.offer(node, by, vec![Binder { item, list, condition }], form) },
            None => Offer {
                body: Plan::sequence(vec![Plan::new(Action::Require { condition }, span), keep], span),
                free: answer.map(|answer| (item, answer)),
                ..self.offer(node, by, Vec::new(), form)
            },
        }
    }
}

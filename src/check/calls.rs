//! Resolves calls. A definition is checked once for each way in which it is called, so its types follow its arguments'.

use super::{
    Action, Call, Case, Expression, Kinds, Local, Performance, Plan, Routine, Term, Type, library,
    resolver::{AbilityKind, Callee, Resolver, Scope, Signature, Standing},
};
use crate::{
    model::{Code, Node, Problem, Span, Value, plural, quoted},
    syntax::FUNCTIONS,
};

/// What a call expects a definition to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Plan,
    Value,
}

impl Wanted {
    fn key(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Value => "value",
        }
    }
}

impl<'t> Resolver<'t, '_> {
    /// The definition that a call names.
    pub fn callee(&mut self, name: Node<'t>, wanted: Wanted) -> Option<usize> {
        let found = self.definitions.get_index_of(name.characters());
        if found.is_none() {
            let own =
                self.definitions.iter().filter(|(_, body)| body.get(wanted.key()).is_some()).map(|(name, _)| *name);
            let known = own.chain(
                FUNCTIONS.into_iter().chain(["count"]).chain(library::names()).filter(|_| wanted == Wanted::Value),
            );
            let noun = if wanted == Wanted::Plan { "plan" } else { "function" };
            self.problems.add(Problem::unknown(noun, name.characters(), name.span(), known));
        }
        found
    }

    fn call(&mut self, definition: usize, wanted: Wanted, arguments: Vec<Term>, span: Span) -> Option<Call> {
        let (&name, &node) = self.definitions.get_index(definition)?;
        let count = node.at("parameters").items().len();
        self.used.insert(definition);
        let message = match (node.get(wanted.key()), wanted) {
            (Some(_), _) if count == arguments.len() => {
                let callee = Callee::Definition(definition);
                let recursive = self.scope.calls.contains(&callee);
                let routine = self.routine(callee, &arguments, recursive);
                let this = Term::local(Local::THIS, Type::CARD, span);
                return Some(Call { routine, arguments: [vec![this], arguments].concat(), recursive });
            }
            (Some(_), _) => format!("{} takes {}, not {}", quoted(name), plural(count, "parameter"), arguments.len()),
            (None, Wanted::Plan) => format!("{} is a value, not a plan", quoted(name)),
            (None, Wanted::Value) => format!("{} is a plan, not a value", quoted(name)),
        };
        self.problems.add(Problem::new(Code::Type, span, message).also(node.span(), "defined here"));
        None
    }

    pub fn call_value(&mut self, definition: usize, arguments: Vec<Term>, span: Span) -> Term {
        // Which options a value is asked among makes no difference to it.
        let standing = std::mem::take(&mut self.scope.standing);
        let call = self.call(definition, Wanted::Value, arguments, span);
        self.scope.standing = standing;
        self.result_of(call, span)
    }

    pub fn result_of(&self, call: Option<Call>, span: Span) -> Term {
        match call.map(|call| (&self.routines.all[call.routine], call)) {
            // A name for a constant serves wherever the constant would.
            Some((Routine::Value(body), call)) if body.constant().is_some() && !call.recursive => body.clone().at(span),
            Some((Routine::Value(body), call)) => {
                let of = if call.recursive { body.of.widened() } else { body.of };
                Term::new(Expression::Call(call), of, span)
            }
            Some((Routine::Plan(_), _)) | None => Term::literal(Value::MISSING, span),
        }
    }

    pub fn call_plan(&mut self, node: Node<'t>) -> Action {
        let arguments = node.at("parameters").items().map(|argument| self.value(argument)).collect();
        let call = self.callee(node.at("name"), Wanted::Plan);
        let call = call.and_then(|definition| self.call(definition, Wanted::Plan, arguments, node.span()));
        call.map_or(Action::Sequence { plans: Vec::new() }, Action::Call)
    }

    /// Calls whichever plan a card in a hand or pile has.
    pub fn perform(&mut self, node: Node<'t>) -> Action {
        let card = self.reference(node.at("value"), "card", Kinds::CARD);
        let recursive = std::mem::replace(&mut self.scope.performing, true);
        let plans = self.performable.clone();
        let case = |plan: usize| Case { plan, routine: self.routine(Callee::Card(plan), &[], recursive) };
        let cases = plans.into_iter().map(case).collect();
        self.scope.performing = recursive;
        self.room -= self.performable.len() as isize;
        Action::Perform(Performance { card, event: None, cases, recursive })
    }

    /// The routine that serves a call. A recursive one knows less of its arguments, so that there are few of them.
    pub fn routine(&mut self, callee: Callee, arguments: &[Term], recursive: bool) -> usize {
        let summary = |argument: &Term| {
            if recursive { (argument.of.widened(), None) } else { (argument.of, argument.constant()) }
        };
        let signature = Signature {
            callee,
            arguments: arguments.iter().map(summary).collect(),
            standing: if recursive { Standing::Free } else { self.scope.standing },
            performing: self.scope.performing,
            hearing: self.scope.hearing,
        };
        let key = (signature, recursive);
        if let Some(&routine) = self.routines.known.get(&key) {
            return routine;
        }
        let body = if recursive {
            self.routines.pending.push((key.0.clone(), self.routines.all.len()));
            self.stand_in(&key.0)
        } else {
            self.body_of(&key.0)
        };
        self.routines.all.push(body);
        self.routines.known.insert(key, self.routines.all.len() - 1);
        self.routines.all.len() - 1
    }

    /// What a recursive routine is taken to be until it has been checked.
    fn stand_in(&self, signature: &Signature) -> Routine {
        let is_a_value = match signature.callee {
            Callee::Definition(definition) => self.definitions[definition].get("value").is_some(),
            Callee::Ability { ability, .. } => self.ability(ability).0 == AbilityKind::Gift,
            Callee::Card(_) | Callee::Event(_) => false,
        };
        if !is_a_value {
            return Routine::Plan(Plan::sequence(Vec::new(), Span::default()));
        }
        // Outside plans there is no second round to learn the type in.
        let unknown = if self.routines.is_settling { Type::NONE } else { Type::ANY };
        let of = self.routines.results.get(signature).copied().unwrap_or(unknown);
        Routine::Value(Term { of, ..Term::literal(Value::MISSING, Span::default()) })
    }

    /// Checks a callee's body. It sees its own parameters and none of its caller's locals.
    pub fn body_of(&mut self, signature: &Signature) -> Routine {
        let inner = Scope {
            calls: [&self.scope.calls[..], &[signature.callee]].concat(),
            depth: self.scope.depth,
            standing: signature.standing,
            performing: signature.performing,
            hearing: signature.hearing,
            ..Scope::default()
        };
        let outer = std::mem::replace(&mut self.scope, inner);
        let parameter = |&(of, constant): &(Type, Option<Value>)| {
            // A constant takes a number too, so that each parameter's is its place among the arguments.
            let local = self.fresh_local();
            let expression = constant.map_or(Expression::Local(local), Expression::Constant);
            Term::new(expression, of, Span::default())
        };
        let parameters: Vec<Term> = signature.arguments.iter().map(parameter).collect();
        let body = match signature.callee {
            Callee::Card(plan) => Routine::Plan(self.plan(self.sources[plan])),
            Callee::Ability { ability, plan } => self.body_of_ability(ability, plan, &parameters),
            Callee::Event(ability) => Routine::Plan(self.body_of_event(ability, parameters)),
            Callee::Definition(definition) => {
                let node = self.definitions[definition];
                self.name_parameters(node, &parameters);
                match node.get("plan") {
                    Some(plan) => Routine::Plan(self.plan(plan)),
                    None => Routine::Value(self.value(node.at("value"))),
                }
            }
        };
        self.scope = outer;
        body
    }

    pub fn name_parameters(&mut self, callee: Node<'t>, parameters: &[Term]) {
        let named = callee.at("parameters").items().zip(parameters);
        self.scope.locals.extend(named.map(|(name, term)| (name.characters(), term.clone().at(name.span()))));
    }
}

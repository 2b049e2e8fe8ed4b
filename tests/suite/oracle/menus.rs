//! What a decision offers.

use super::{
    Evaluated, Fault, Json,
    control::{Frame, Performance},
    items, kind, mentions,
    names::Scope,
    position::Position,
    text,
    value::Value,
};

/// An option or a question whose guards hold, with its arguments. On the way to one, it is all that is known so far.
#[derive(Clone, Default)]
pub struct Candidate<'r> {
    /// The plans that lead from the decision to the option, which is the last.
    route: Vec<&'r Json>,
    scope: Scope<'r>,
    /// Each with whether it is a subset.
    pub arguments: Vec<(Value, bool)>,
    pub player: Option<Value>,
    /// Whether it stands in an alternative that is not the last.
    is_enclosed: bool,
    /// Whether it is a question that still needs its answer.
    pub is_free: bool,
}

impl<'r> Candidate<'r> {
    pub fn plan(&self) -> &'r Json {
        self.route.last().unwrap()
    }

    fn with_argument(&self, argument: Value, binder: &Json, scope: Scope<'r>) -> Self {
        let is_subset = kind(&binder["in"]) == "call" && binder["in"]["name"] == "subsets";
        Self { scope, arguments: [self.arguments.clone(), vec![(argument, is_subset)]].concat(), ..self.clone() }
    }

    /// The question with this answer, if its condition allows that.
    pub fn answered(&self, answer: Value, position: &Position<'r>) -> Evaluated<Option<Self>> {
        let scope = self.scope.with(&self.plan()["name"], answer.clone());
        let is_allowed = position.allows(self.plan(), &scope)?;
        Ok(is_allowed.then(|| Self { is_free: false, ..self.with_argument(answer, self.plan(), scope) }))
    }
}

impl<'r> Performance<'r> {
    /// The candidates of the decision in the top frame, which is taken off.
    pub fn candidates(&mut self) -> Evaluated<Vec<Candidate<'r>>> {
        let Some(Frame::Plans(decision, scope)) = self.frames.pop() else { panic!("no decision is waiting") };
        self.position.gather(decision, Candidate { scope, ..Candidate::default() })
    }

    /// Plays a candidate as far as the start of its braces.
    pub fn choose(&mut self, candidate: &Candidate<'r>) -> Evaluated<()> {
        let plan = candidate.plan();
        self.position.acted = true;
        self.frames.extend(candidate.is_enclosed.then_some(Frame::Enclosure));
        self.frames.push(Frame::of(plan.get("then"), candidate.scope.clone()));
        if kind(plan) == "ask" {
            self.position.set(text(&plan["name"]), candidate.arguments.last().unwrap().0.clone())?;
        }
        Ok(())
    }

    pub fn leads_through(&self, candidate: &Candidate<'r>) -> bool {
        let mut trial = self.clone();
        candidate.is_free
            || trial.choose(&Candidate { is_enclosed: true, ..candidate.clone() }).is_err()
            || trial.gets_through()
    }

    /// The legal moves of the decision in the top frame, which is taken off.
    pub fn legal(&mut self) -> Evaluated<Vec<(Vec<String>, Candidate<'r>)>> {
        let (mut legal, address) = (Vec::<Candidate<'r>>::new(), |plan: &&Json| std::ptr::from_ref(*plan));
        for candidate in self.candidates()?.into_iter().filter(|candidate| self.leads_through(candidate)) {
            match legal.iter().find(|other| self.position.read_alike(other, &candidate)) {
                None => legal.push(candidate),
                Some(first) if first.route.iter().map(address).eq(candidate.route.iter().map(address)) => {}
                Some(_) => return Err(Fault("two moves are spelled alike")),
            }
        }
        Ok(legal.iter().map(|candidate| (self.position.spell(candidate, &legal), candidate.clone())).collect())
    }
}

impl<'r> Position<'r> {
    /// The candidates of a block inside a decision, in source order.
    fn gather(&self, plans: &'r [Json], mut way: Candidate<'r>) -> Evaluated<Vec<Candidate<'r>>> {
        let mut found = Vec::new();
        for plan in plans {
            if kind(plan) == "let" {
                way.scope = way.scope.with(&plan["name"], self.value(&plan["value"], &way.scope)?);
            } else {
                found.extend(self.offered_by(plan, way.clone())?);
            }
        }
        Ok(found)
    }

    fn offered_by(&self, plan: &'r Json, mut way: Candidate<'r>) -> Evaluated<Vec<Candidate<'r>>> {
        let block = |plan: Option<&'r Json>| plan.map_or(&[][..], std::slice::from_ref);
        way.route.push(plan);
        if plan.get("by").is_some() || way.player.is_none() {
            way.player = Some(self.player(plan, "by", &way.scope)?);
        }
        match kind(plan) {
            "on" | "gives" => Ok(Vec::new()),
            "option" => self.options(plan, way),
            "ask" => self.answers(plan, way),
            "choose" | "sequence" => self.gather(items(&plan["plans"]), way),
            "if" => self.gather(block(self.taken(plan, &way.scope)?), way),
            "for" => {
                let mut found = Vec::new();
                for (item, scope) in self.selected(plan, &way.scope)? {
                    found.extend(self.gather(block(plan.get("then")), way.with_argument(item, plan, scope))?);
                }
                Ok(found)
            }
            "call" | "perform" => {
                let (body, scope) = self.callee(plan, &way.scope)?;
                self.gather(block(body), Candidate { scope, ..way })
            }
            "otherwise" => {
                let (last, earlier) = items(&plan["plans"]).split_last().unwrap();
                let alone = Performance { position: self.clone(), frames: Vec::new() };
                for alternative in earlier {
                    let found =
                        self.gather(block(Some(alternative)), Candidate { is_enclosed: true, ..way.clone() })?;
                    if found.iter().any(|candidate| alone.leads_through(candidate)) {
                        return Ok(found);
                    }
                }
                self.gather(block(Some(last)), way)
            }
            other => panic!("a decision cannot hold the plan {other}"),
        }
    }

    /// A `when` that names no parameter is asked first, and any other last.
    fn options(&self, option: &'r Json, way: Candidate<'r>) -> Evaluated<Vec<Candidate<'r>>> {
        let parameters = items(&option["parameters"]);
        let is_parameter = |part: &Json| parameters.iter().any(|parameter| parameter["name"] == *part);
        if !mentions(&option["condition"], &is_parameter) && !self.allows(option, &way.scope)? {
            return Ok(Vec::new());
        }
        let mut ways = vec![way];
        for parameter in parameters {
            for way in std::mem::take(&mut ways) {
                let arguments = self.selected(parameter, &way.scope)?.into_iter();
                ways.extend(arguments.map(|(argument, scope)| way.with_argument(argument, parameter, scope)));
            }
        }
        let mut found = Vec::new();
        for way in ways {
            if self.allows(option, &way.scope)? {
                found.push(way);
            }
        }
        Ok(found)
    }

    fn answers(&self, question: &'r Json, way: Candidate<'r>) -> Evaluated<Vec<Candidate<'r>>> {
        let domain = match question.get("in") {
            Some(domain) => self.contents(&self.reference(domain, &way.scope)?)?,
            None if question["type"] == "boolean" => vec![Value::Boolean(true), Value::Boolean(false)],
            None => return Ok(vec![Candidate { is_free: true, ..way }]),
        };
        domain.into_iter().filter_map(|answer| way.answered(answer, self).transpose()).collect()
    }
}

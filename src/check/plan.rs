//! Plans, with their names resolved.

use super::{Binder, Call, Local, Term};
use crate::model::Span;

#[derive(Clone, Debug)]
pub struct Plan {
    pub action: Action,
    pub span: Span,
}

/// What a plan does. Each comment shows the text form.
#[derive(Clone, Debug)]
pub enum Action {
    /// `{ plans }`
    Sequence { plans: Vec<Plan> },
    /// `if condition { then } else { otherwise }`
    If { condition: Term, then: Box<Plan>, otherwise: Box<Plan> },
    /// `party tricks counterparty`. The house has no term.
    Trick { party: Option<Term>, counterparty: Option<Term>, moves: bool },
    /// `move cards to pile`
    Move { cards: Term, to: Term, route: Route },
    /// `move count from pile to pile`. For `all` there is no count.
    Transfer { count: Option<Term>, from: Term, to: Term, route: Route },
    /// `exchange first with second`
    Exchange { first: Term, second: Term },
    /// `shuffle pile`
    Shuffle { pile: Term },
    /// `turn cards face up`
    Flip { cards: Term, face_up: bool },
    /// `create card in pile`
    Create { card: Term, to: Term, face_up: bool },
    /// `destroy cards`
    Destroy { cards: Term },
    /// `variable = value`, or `variable[index] = value` for a counter.
    Set { variable: usize, index: Option<Term>, value: Term },
    /// `let local = value`
    Let { local: Local, value: Term },
    /// `score points for player`
    Score { points: Term, player: Term },
    /// `say values to audience`
    Say { values: Vec<Term>, audience: Option<Term> },
    /// `show cards to audience`
    Show { cards: Term, audience: Option<Term> },
    /// `win players`, `lose players` or `draw`
    End { ending: Ending, players: Option<Term> },
    /// `require condition`
    Require { condition: Term },
    /// `plan otherwise plan`
    Otherwise { alternatives: Vec<Plan> },
    /// `choose by player { plans }`
    Choose { by: Option<Term>, plans: Vec<Plan> },
    /// `option …` and `ask …`
    Offer(Box<Offer>),
    /// `for item in list where condition { body }`
    For { binder: Binder, body: Box<Plan> },
    /// `pick item in list where condition at random { body }`
    Pick { binder: Binder, body: Box<Plan> },
    /// `while condition { body }`
    While { condition: Term, body: Box<Plan> },
    /// `name(arguments)`
    Call(Call),
    /// `perform card`, or one card's part of a `tell`.
    Perform(Performance),
    /// `again`, or `again card` with that card's definition.
    Again { target: Option<usize> },
}

/// Runs whichever case a card's plan has.
#[derive(Clone, Debug)]
pub struct Performance {
    pub card: Term,
    /// The arguments of the event that the card is told, if it is told one.
    pub event: Option<Vec<Term>>,
    pub cases: Vec<Case>,
    /// Inside a plan that is itself being performed, or told, the cases cannot be written out.
    pub recursive: bool,
}

/// One of the plans that a `perform` can come to, and the routine that it is there.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub plan: usize,
    pub routine: usize,
}

/// How cards go from one place to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub up_to: bool,
    pub from_bottom: bool,
    pub to_bottom: bool,
    pub one_by_one: bool,
    pub face_up: Option<bool>,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// A plan said `win`.
    Won,
    /// A plan said `lose`.
    Lost,
    /// A plan said `draw`.
    Drawn,
    /// A decision had no legal move.
    Stuck,
    /// The house ran out.
    Finished,
}

impl std::fmt::Display for Ending {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        serde::Serialize::serialize(self, formatter)
    }
}

/// The type of value that an `ask` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// Any text.
    Text,
    /// Any number.
    Number,
}

/// What advice says of an option's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counsel {
    Safe,
    Rush,
    Skip,
    Doubt,
    /// It is played only on the way to another move.
    Link,
}

/// `option name(parameters) when condition by player { body }`
#[derive(Clone, Debug)]
pub struct Offer {
    pub name: String,
    /// Its number among the forms of options.
    pub form: usize,
    pub parameters: Vec<Binder>,
    /// The part of its guard that reads no parameter.
    pub condition: Term,
    /// Whose move it is; nothing if a `choose` around it says.
    pub by: Option<Term>,
    pub is_secret: bool,
    pub body: Plan,
    /// The local and the type of an answer that has no finite domain. The body checks it.
    pub free: Option<(Local, Answer)>,
    pub prompt: Option<String>,
    pub advice: Vec<(Counsel, Term)>,
}

impl Plan {
    pub fn new(action: Action, span: Span) -> Self {
        Self { action, span }
    }

    pub fn sequence(plans: Vec<Self>, span: Span) -> Self {
        Self::new(Action::Sequence { plans }, span)
    }

    /// The plans that are written directly inside this one.
    pub fn inner_plans(&self) -> Vec<&Self> {
        match &self.action {
            Action::Sequence { plans } | Action::Otherwise { alternatives: plans } | Action::Choose { plans, .. } => {
                plans.iter().collect()
            }
            Action::If { then, otherwise, .. } => vec![then, otherwise],
            Action::For { body, .. } | Action::Pick { body, .. } | Action::While { body, .. } => vec![body],
            Action::Offer(offer) => vec![&offer.body],
            Action::Trick { .. }
            | Action::Move { .. }
            | Action::Transfer { .. }
            | Action::Exchange { .. }
            | Action::Shuffle { .. }
            | Action::Flip { .. }
            | Action::Create { .. }
            | Action::Destroy { .. }
            | Action::Set { .. }
            | Action::Let { .. }
            | Action::Score { .. }
            | Action::Say { .. }
            | Action::Show { .. }
            | Action::End { .. }
            | Action::Require { .. }
            | Action::Call(_)
            | Action::Perform(_)
            | Action::Again { .. } => Vec::new(),
        }
    }

    /// This plan's own terms, with an option's guards and without its advice.
    pub fn terms(&self) -> Vec<&Term> {
        match &self.action {
            Action::Sequence { .. } | Action::Otherwise { .. } | Action::Again { .. } => Vec::new(),
            Action::If { condition: only, .. }
            | Action::While { condition: only, .. }
            | Action::Require { condition: only }
            | Action::Shuffle { pile: only }
            | Action::Flip { cards: only, .. }
            | Action::Destroy { cards: only }
            | Action::Let { value: only, .. } => vec![only],
            Action::Set { index, value, .. } => index.iter().chain([value]).collect(),
            Action::Perform(Performance { card, event, .. }) => {
                [card].into_iter().chain(event.iter().flatten()).collect()
            }
            Action::Move { cards: first, to: second, .. }
            | Action::Exchange { first, second }
            | Action::Create { card: first, to: second, .. }
            | Action::Score { points: first, player: second } => vec![first, second],
            Action::Trick { party, counterparty, .. } => party.iter().chain(counterparty).collect(),
            Action::Transfer { count, from, to, .. } => count.iter().chain([from, to]).collect(),
            Action::Say { values, audience } => values.iter().chain(audience).collect(),
            Action::Show { cards, audience } => [cards].into_iter().chain(audience).collect(),
            Action::Call(Call { arguments, .. }) => arguments.iter().collect(),
            Action::End { players: term, .. } | Action::Choose { by: term, .. } => term.iter().collect(),
            Action::For { binder, .. } | Action::Pick { binder, .. } => vec![&binder.list, &binder.condition],
            Action::Offer(offer) => {
                let guards = offer.parameters.iter().flat_map(|binder| [&binder.list, &binder.condition]);
                offer.by.iter().chain([&offer.condition]).chain(guards).collect()
            }
        }
    }

    /// The routines that this plan itself calls or performs.
    pub fn callees(&self) -> Vec<usize> {
        match &self.action {
            Action::Call(call) => vec![call.routine],
            Action::Perform(performance) => performance.cases.iter().map(|case| case.routine).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether this plan, or any that is written inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.inner_plans().into_iter().any(|plan| plan.any(test))
    }

    /// Whether it has an action that passes a test, or calls one of the routines that are known to have one.
    pub fn comes_to(&self, routines: &[bool], test: impl Fn(&Action) -> bool) -> bool {
        self.any(&mut |plan| test(&plan.action) || plan.callees().into_iter().any(|callee| routines[callee]))
    }

    pub fn visit<'p>(&'p self, visit: &mut impl FnMut(&'p Self)) {
        visit(self);
        self.inner_plans().into_iter().for_each(|plan| plan.visit(visit));
    }

    /// Whether this plan is one decision and nothing else.
    pub fn is_decision(&self) -> bool {
        match &self.action {
            Action::Offer(_) | Action::Choose { .. } => true,
            Action::Otherwise { alternatives } => alternatives.iter().all(Self::is_decision),
            _ => false,
        }
    }
}

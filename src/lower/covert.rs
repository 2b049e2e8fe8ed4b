//! Finds the plans that act on the strength of something hidden, so that an onlooker does not learn it from them.
//!
//! A player who watches `move least card in hand by card.rank to box` must not be able to follow a card that they knew
//! in that hand. A routine is judged once, by the worst of its callers.

use std::ptr;

use super::{lowerer::Lowerer, outlook::is_a_decision};
use crate::{
    check::{Action, Binder, Expression, Function, Kinds, Local, Plan, Rules, Seen, Term},
    ir::{Helper, Operand},
    model::{Map, Set, Value, descend},
    state::Cover,
};

#[derive(Default)]
pub struct Covert {
    /// The plans that move or make cards which something hidden chose.
    covers: Map<*const Plan, Cover>,
    /// The cards that are named where one is made under cover; nothing if any may be made.
    creations: Option<Vec<Value>>,
    /// Whether any plan does what not everyone sees.
    acts_unseen: bool,
}

/// What hides the way to a plan, and each of its locals.
#[derive(Clone, Default)]
struct Entry {
    way: Cover,
    locals: Map<Local, Cover>,
}

struct Survey<'l, 'a> {
    lowerer: &'l mut Lowerer<'a>,
    found: Covert,
    entries: Vec<Entry>,
    pending: Vec<usize>,
    /// The locals of the routine that is being surveyed.
    locals: Map<Local, Cover>,
    decides: Vec<bool>,
}

impl Lowerer<'_> {
    /// Lowers a plan, with what tells those who watch that it is covert.
    pub fn under_cover(&mut self, plan: &Plan, lower: impl FnOnce(&mut Self)) {
        // The step then ends at the next decision whichever branch is taken, so the count of steps tells nothing.
        if self.covert.acts_unseen && may_skip_something_unseen(self.rules, plan) {
            self.code.call(Helper::Inform, &[], plan.span);
        }
        let Some(&cover) = self.covert.covers.get(&ptr::from_ref(plan)) else { return lower(self) };
        let creations = self.covert.creations.as_deref();
        let creations = creations.map_or(Value::MISSING, |cards| self.machine.state.pool.list(cards));
        self.code.call(Helper::Cover, &[Operand::number(cover as usize), creations.into()], plan.span);
        lower(self);
        self.code.call(Helper::Cover, &[Operand::number(Cover::None as usize), creations.into()], plan.span);
    }

    pub fn find_covert_plans(&mut self) -> Covert {
        let rules = self.rules;
        let mut survey = Survey {
            found: Covert {
                covers: Map::default(),
                creations: Some(Vec::new()),
                acts_unseen: rules.has_action(|action| is_unseen(rules, action)),
            },
            entries: vec![Entry::default(); rules.routines.len()],
            pending: (0..rules.routines.len()).collect(),
            locals: Map::default(),

            decides: rules.routines_with(is_a_decision),
            lowerer: self,
        };
        while let Some(routine) = survey.pending.pop() {
            if let Some(plan) = rules.routines[routine].plan() {
                let Entry { way, locals } = survey.entries[routine].clone();
                survey.locals = locals;
                survey.plan(plan, way);
            }
        }
        survey.found
    }
}

fn is_unseen(rules: &Rules, action: &Action) -> bool {
    matches!(action, Action::Say { audience: Some(_), .. } | Action::Show { audience: Some(_), .. })
        || matches!(*action, Action::Set { variable, .. } if rules.variables[variable].seen != Seen::Everyone)
}

/// Whether a plan branches, and in it or its calls, before any option, does something that not everyone sees.
fn may_skip_something_unseen(rules: &Rules, plan: &Plan) -> bool {
    if !matches!(plan.action, Action::If { .. } | Action::For { .. } | Action::While { .. }) {
        return false;
    }
    let (mut pending, mut called) = (vec![plan], Set::default());
    while let Some(plan) = pending.pop() {
        match &plan.action {
            action if is_unseen(rules, action) => return true,
            Action::Call(call) => pending.extend(called.insert(call.routine).then(|| rules.plan(call.routine))),
            Action::Offer(_) => {}
            _ => pending.extend(plan.inner_plans()),
        }
    }
    false
}

impl Survey<'_, '_> {
    fn plan(&mut self, plan: &Plan, way: Cover) {
        let choice = self.choice(plan, way);
        plan.inner_plans().into_iter().for_each(|inner| descend(|| self.plan(inner, way.max(choice))));
    }

    /// Notes what a plan itself does, and gives what hides its choice of the plans inside it.
    fn choice(&mut self, plan: &Plan, way: Cover) -> Cover {
        match &plan.action {
            Action::If { condition, .. } | Action::While { condition, .. } => return self.value(condition),
            Action::For { binder, .. } => return self.item(binder),
            Action::Otherwise { .. } => {
                let mut cover = Cover::None;
                plan.visit(&mut |inner| {
                    if let Action::Require { condition } = &inner.action {
                        cover = cover.max(self.value(condition));
                    }
                });
                return cover;
            }
            Action::Offer(offer) if offer.is_secret => {
                // After another decision the mover may be someone else.
                let cover =
                    if offer.body.comes_to(&self.decides, is_a_decision) { Cover::Hidden } else { Cover::Movers };
                let parameters = offer.parameters.iter().map(|binder| binder.item);
                self.locals.extend(parameters.chain(offer.free.map(|(local, _)| local)).map(|local| (local, cover)));
                return cover;
            }
            Action::Pick { binder, .. } => _ = self.locals.insert(binder.item, Cover::Hidden),
            Action::Let { local, value } => {
                let cover = self.cards(value, Cover::None);
                self.locals.insert(*local, cover);
            }
            Action::Call(call) => self.enter(call.routine, way, &call.arguments),
            Action::Perform(performance) => {
                let (cover, event) = (self.cards(&performance.card, way), performance.event.as_deref());
                for case in &performance.cases {
                    self.enter(case.routine, way.max(cover), event.unwrap_or_default());
                }
            }
            Action::Move { cards, .. } | Action::Destroy { cards } => self.note(plan, [cards], way),
            Action::Exchange { first, second } => self.note(plan, [first, second], way),
            Action::Create { card, .. } => {
                self.note(plan, [card], way);
                if self.found.covers.contains_key(&ptr::from_ref(plan)) {
                    let named = card.any_copy().constant();
                    let listed = self.found.creations.take().zip(named);
                    self.found.creations = listed.map(|(others, named)| [others, vec![named]].concat());
                }
            }
            Action::Sequence { .. }
            | Action::Offer(_)
            | Action::Choose { .. }
            | Action::Trick { .. }
            | Action::Transfer { .. }
            | Action::Shuffle { .. }
            | Action::Flip { .. }
            | Action::Set { .. }
            | Action::Score { .. }
            | Action::Say { .. }
            | Action::Show { .. }
            | Action::End { .. }
            | Action::Require { .. }
            | Action::Again { .. } => {}
        }
        Cover::None
    }

    fn note<const COUNT: usize>(&mut self, plan: &Plan, cards: [&Term; COUNT], way: Cover) {
        let cover = cards.map(|cards| self.cards(cards, way)).into_iter().fold(Cover::None, Cover::max);
        if cover != Cover::None {
            self.found.covers.insert(plan, cover);
        }
    }

    fn enter(&mut self, routine: usize, way: Cover, arguments: &[Term]) {
        let covers: Vec<Cover> = arguments.iter().map(|argument| self.cards(argument, Cover::None)).collect();
        let entry = &mut self.entries[routine];
        let mut is_worse = entry.way < way;
        entry.way = entry.way.max(way);
        for (local, cover) in (0..).map(Local).zip(covers) {
            let known = entry.locals.entry(local).or_default();
            is_worse |= *known < cover;
            *known = cover.max(*known);
        }
        self.pending.extend(is_worse.then_some(routine));
    }

    fn item(&mut self, binder: &Binder) -> Cover {
        self.locals.remove(&binder.item);
        let cover = self.cards(&binder.list, Cover::None).max(self.value(&binder.condition));
        self.locals.insert(binder.item, cover);
        cover
    }

    /// What hides which cards a term gives. Nothing does if it only points to where they lie.
    fn cards(&mut self, term: &Term, way: Cover) -> Cover {
        match &term.expression {
            Expression::Unary { function: Function::Top | Function::Bottom | Function::Stack, operand } => {
                self.cards(operand, way)
            }
            Expression::Item { list, number } => self.cards(list, way).max(way).max(self.value(number)),
            _ if term.kinds() == Kinds::ZONE => Cover::None,
            Expression::Local(local) => way.max(self.locals.get(local).copied().unwrap_or_default()),
            Expression::Constant(_) | Expression::House(_) => way,
            _ => way.max(self.value(term)),
        }
    }

    fn value(&mut self, term: &Term) -> Cover {
        let mut cover = if self.lowerer.may_be_hidden(term) { Cover::Hidden } else { Cover::None };
        term.any(&mut |part| {
            if let Expression::Local(local) = part.expression {
                cover = cover.max(self.locals.get(&local).copied().unwrap_or_default());
            }
            cover == Cover::Hidden
        });
        cover
    }
}

//! What piles are sure to hold, so that a counted move which a guard has provided for is not looked through.

use crate::{
    check::{
        Action, Binder, Comparison, Expression, Function, Kinds, Library, Plan, Query, Relation, Routine, Rules, Term,
    },
    model::{Set, Value, descend},
};

/// Past this many facts the oldest is forgotten, so that long plans take no more than their length.
const MOST_FACTS: usize = 16;

/// Piles, each with the least number of cards that it holds.
type Facts<'r> = Vec<(&'r Term, i64)>;

/// The counted moves, picks and options that cannot be short of cards.
pub struct Supplies<'r> {
    rules: &'r Rules,
    /// By their addresses.
    supplied: Set<usize>,
}

impl<'r> Supplies<'r> {
    pub fn new(rules: &'r Rules, trusts_guards: bool) -> Self {
        let mut supplies = Self { rules, supplied: Set::default() };
        rules.all_plans().filter(|_| trusts_guards).for_each(|plan| supplies.follow(plan, &mut Facts::new()));
        supplies
    }

    pub fn are_enough_for(&self, plan: &Plan) -> bool {
        self.supplied.contains(&std::ptr::from_ref(plan).addr())
    }

    /// Turns what is so before a plan into what is so after it.
    fn follow(&mut self, plan: &'r Plan, facts: &mut Facts<'r>) {
        match &plan.action {
            Action::Sequence { plans } => plans.iter().for_each(|plan| descend(|| self.follow(plan, facts))),
            Action::Require { condition } => self.learn(condition, true, facts),
            Action::If { condition, then, otherwise } => {
                let mut others = facts.clone();
                for (branch, holds, facts) in [(then, true, &mut *facts), (otherwise, false, &mut others)] {
                    self.learn(condition, holds, facts);
                    descend(|| self.follow(branch, facts));
                }
                facts.iter_mut().for_each(|(pile, least)| *least = least_in(pile, &others).min(*least));
            }
            Action::While { condition, body } => self.follow_guarded(body, [condition], &mut Facts::new(), facts),
            Action::For { binder, body } => {
                let mut own = Facts::new();
                self.learn(&binder.condition, true, &mut own);
                own.retain(|(pile, _)| pile.is(binder.item) && self.leaves_later_piles_alone(binder, body));
                self.follow_guarded(body, [], &mut own, facts);
            }
            Action::Pick { binder, body } => {
                if self.has_an_item(binder, facts) {
                    self.supplied.insert(std::ptr::from_ref(plan).addr());
                }
                descend(|| self.follow(body, facts));
            }
            Action::Offer(offer) => {
                if offer.parameters.iter().all(|binder| self.has_an_item(binder, facts)) {
                    self.supplied.insert(std::ptr::from_ref(plan).addr());
                }
                let guards = offer.parameters.iter().map(|binder| &binder.condition).chain([&offer.condition]);
                self.follow_guarded(&offer.body, guards, &mut facts.clone(), facts);
            }
            Action::Choose { plans, .. } | Action::Otherwise { alternatives: plans } => {
                let before = std::mem::take(facts);
                plans.iter().for_each(|plan| self.follow_guarded(plan, [], &mut before.clone(), facts));
            }
            Action::Transfer { count, from, .. } => {
                let taken = count.as_ref().and_then(whole).filter(|&taken| taken >= 0).unwrap_or(i64::MAX);
                if taken <= least_in(from, facts) {
                    self.supplied.insert(std::ptr::from_ref(plan).addr());
                }
                for (_, least) in facts.iter_mut().filter(|(pile, _)| pile.of.own.overlaps(from.of.own)) {
                    *least = least.saturating_sub(taken);
                }
            }
            Action::Move { cards, .. } if cards.kinds() == Kinds::CARD => {
                facts.iter_mut().for_each(|(_, least)| *least = least.saturating_sub(1));
            }
            Action::Set { variable, .. } => {
                facts.retain(|(pile, _)| !pile.any(&mut |part| part.expression == Expression::Variable(*variable)));
            }
            action if takes_no_cards(action) => {}
            _ => facts.clear(),
        }
    }

    /// Follows a plan that starts where some guards hold. Nothing is known `after` it.
    fn follow_guarded(
        &mut self,
        plan: &'r Plan,
        guards: impl IntoIterator<Item = &'r Term>,
        facts: &mut Facts<'r>,
        after: &mut Facts<'r>,
    ) {
        guards.into_iter().for_each(|guard| self.learn(guard, true, facts));
        descend(|| self.follow(plan, facts));
        after.clear();
    }

    fn has_an_item(&self, Binder { list, condition, .. }: &Binder, facts: &Facts<'r>) -> bool {
        let has_items = match &list.expression {
            Expression::Constant(items) if list.kinds() == Kinds::LIST => !self.rules.pool.items(*items).is_empty(),
            Expression::Range { low, high } => whole(low).zip(whole(high)).is_some_and(|(low, high)| low <= high),
            // With any size, there is the empty one.
            Expression::Library { function: Library::Choices, parts } => parts[1].kinds() == Kinds::BOOLEAN,
            _ => least_in(list, facts) > 0,
        };
        has_items && condition.constant() == Some(Value::TRUE)
    }

    /// Whether each turn of a loop over piles takes cards only from its own.
    fn leaves_later_piles_alone(&self, binder: &Binder, body: &Plan) -> bool {
        let is_family = self.rules.zones.families.iter().any(|family| Some(family.value) == binder.list.constant());
        let takes_from_another = |plan: &Plan| match &plan.action {
            Action::Transfer { from, .. } => !from.is(binder.item),
            action => plan.inner_plans().is_empty() && !takes_no_cards(action),
        };
        is_family && !body.any(&mut |plan| takes_from_another(plan))
    }

    /// Adds what follows from a condition's coming out one way.
    fn learn(&self, condition: &'r Term, holds: bool, facts: &mut Facts<'r>) {
        let (list, least) = match (&condition.expression, holds) {
            (Expression::Unary { function: Function::Not, operand }, _) => return self.learn(operand, !holds, facts),
            (Expression::All { parts }, true) | (Expression::Any { parts }, false) => {
                return parts.iter().for_each(|part| self.learn(part, holds, facts));
            }
            (Expression::Unary { function: Function::Empty, operand }, false) => (Some(&**operand), Some(1)),
            (Expression::Unary { function: Function::Exists, operand }, true) => {
                (operand.operand_of(Function::Top), Some(1))
            }
            (Expression::Query { query: Query::Some, binder, .. }, true) => (Some(&binder.list), Some(1)),
            (Expression::Relation { relation, left, right }, _) => {
                let beyond = match (relation, holds) {
                    (Relation::Equal | Relation::Ordered(Comparison::GreaterOrEqual, None), true)
                    | (Relation::Ordered(Comparison::Less, None), false) => 0,
                    (Relation::Ordered(Comparison::Greater, None), true)
                    | (Relation::Ordered(Comparison::LessOrEqual, None), false) => 1,
                    _ => return,
                };
                (counted(left), whole(right).and_then(|bound| bound.checked_add(beyond)))
            }
            _ => return,
        };
        if let Some((pile, least)) = list.and_then(|list| self.source(list)).filter(|pile| stays(pile)).zip(least) {
            facts.drain(..facts.len().saturating_sub(MOST_FACTS));
            facts.push((pile, least));
        }
    }

    /// The pile that holds at least as many cards as a list has items.
    fn source(&self, list: &'r Term) -> Option<&'r Term> {
        match &list.expression {
            Expression::Run { piles, .. } if piles.kinds() == Kinds::ZONE => self.source(piles),
            Expression::Query { query: Query::Each, binder, .. } => self.source(&binder.list),
            Expression::Call(call) if !call.recursive => {
                let Routine::Value(body) = &self.rules.routines[call.routine] else { return None };
                let pile = descend(|| self.source(body))?;
                match pile.expression {
                    Expression::Local(parameter) => call.arguments.get(parameter.0),
                    Expression::Constant(_) => Some(pile),
                    _ => None,
                }
            }
            _ => (list.kinds() == Kinds::ZONE).then_some(list),
        }
    }
}

fn whole(term: &Term) -> Option<i64> {
    term.constant().filter(|value| value.is_integer()).map(|value| value.0)
}

/// The list that a term counts all or some of.
fn counted(term: &Term) -> Option<&Term> {
    match &term.expression {
        Expression::Query { query: Query::Tally, binder, .. } => Some(&binder.list),
        _ => term.operand_of(Function::Count),
    }
}

/// Whether a term names the same pile wherever the cards go.
fn stays(pile: &Term) -> bool {
    !pile.any(&mut |part| {
        !matches!(
            part.expression,
            Expression::Constant(_) | Expression::Local(_) | Expression::Variable(_) | Expression::Member { .. }
        )
    })
}

fn least_in(pile: &Term, facts: &Facts<'_>) -> i64 {
    facts.iter().filter(|(known, _)| *known == pile).map(|&(_, least)| least).fold(0, i64::max)
}

fn takes_no_cards(action: &Action) -> bool {
    match action {
        Action::Sequence { plans } => plans.is_empty(),
        Action::Shuffle { .. }
        | Action::Flip { .. }
        | Action::Create { .. }
        | Action::Set { .. }
        | Action::Let { .. }
        | Action::Score { .. }
        | Action::Say { .. }
        | Action::Show { .. }
        | Action::End { .. }
        | Action::Require { .. }
        | Action::Again { .. } => true,
        Action::If { .. }
        | Action::Trick { .. }
        | Action::Move { .. }
        | Action::Transfer { .. }
        | Action::Exchange { .. }
        | Action::Otherwise { .. }
        | Action::Choose { .. }
        | Action::Offer(_)
        | Action::For { .. }
        | Action::While { .. }
        | Action::Call(_)
        | Action::Destroy { .. }
        | Action::Pick { .. }
        | Action::Perform(_) => false,
    }
}

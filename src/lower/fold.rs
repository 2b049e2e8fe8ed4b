//! Works out what can be known of a term before running.

use super::{
    lowerer::{Lowerer, Purpose},
    ranges::{range_of, whole_result},
    safety::is_fixed,
};
use crate::{
    check::{Arithmetic, Expression, Function, Kinds, Local, Query, Relation, Sort, Term, Type},
    model::{Tag, Value, limits},
};

/// The longest list that is made a constant.
const LONGEST_CONSTANT: i64 = 4_096;

fn truth(term: &Term) -> Option<bool> {
    term.constant().filter(|&value| !Kinds::of(value).excludes(Kinds::BOOLEAN)).map(|value| value == Value::TRUE)
}

fn take(term: &mut Term) -> Term {
    std::mem::replace(term, Term::literal(Value::MISSING, term.span))
}

/// Where copies are all alike, there is no need to find one.
fn forget_copy(term: &mut Term) {
    if let Expression::Unary { function: Function::FirstCopy, operand } = &mut term.expression {
        *term = take(operand);
    }
}

/// Whether a term reads more of a card than all its copies share.
pub fn needs_the_copy(term: &Term, card: Local) -> bool {
    reads_beyond(term, card, &takes_any_copy)
}

pub fn takes_any_copy(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Field { .. }
            | Expression::Unary { function: Function::Label | Function::Plan, .. }
            | Expression::Relation { relation: Relation::Equal, .. }
    )
}

/// Whether a term uses a local other than as an operand of some expressions.
pub fn reads_beyond(term: &Term, local: Local, is_allowed: &impl Fn(&Expression) -> bool) -> bool {
    let reads =
        |part: &Term| !(part.is(local) && is_allowed(&term.expression)) && reads_beyond(part, local, is_allowed);
    term.is(local) || term.parts().into_iter().any(reads)
}

impl Lowerer<'_> {
    /// Simplifies a term whose parts have been.
    pub fn fold(&mut self, term: &mut Term) {
        if let Some(simpler) = self.simpler(term) {
            *term = simpler;
            return;
        }
        self.narrow(term);
        let parts = term.parts();
        let is_candidate = matches!(term.expression, Expression::Query { .. } | Expression::Let { .. })
            || parts.iter().all(|part| part.constant().is_some());
        let is_long = matches!(term.expression, Expression::Range { .. })
            && term.of.items.whole_range().is_none_or(|(low, high)| high.saturating_sub(low) > LONGEST_CONSTANT);
        if !parts.is_empty() && is_candidate && !is_long && is_fixed(term, &[]) {
            let value = self.evaluate(term).ok().filter(|&value| self.may_keep(value));
            if let Some(value) = value {
                *term = self.constant(value, term);
            }
        }
    }

    /// Whether a value that has been worked out can go into the program. Only the table's first program adds to the
    /// values that every copy of the table shares.
    pub fn may_keep(&self, value: Value) -> bool {
        self.purpose == Purpose::Play || self.machine.state.pool.is_shared(value)
    }

    /// The constant that takes a term's place.
    pub fn constant(&self, value: Value, term: &Term) -> Term {
        Term { of: Type::of(value, &self.machine.state.pool), ..Term::literal(value, term.span) }
    }

    /// A part that can stand for the whole. It may also simplify the term in place.
    fn simpler(&mut self, term: &mut Term) -> Option<Term> {
        let (span, is_all) = (term.span, matches!(term.expression, Expression::All { .. }));
        match &mut term.expression {
            Expression::Conditional { condition, then, otherwise } => {
                return truth(condition).map(|holds| take(if holds { then } else { otherwise }));
            }
            Expression::All { parts } | Expression::Any { parts } => {
                for part in std::mem::take(parts) {
                    match part.expression {
                        Expression::All { parts: inner } if is_all => parts.extend(inner),
                        Expression::Any { parts: inner } if !is_all => parts.extend(inner),
                        _ if truth(&part) == Some(is_all) => {}
                        _ => parts.push(part),
                    }
                }
                if let Some(settling) = parts.iter().position(|part| truth(part).is_some()) {
                    let is_needed = parts[..settling].iter().any(|part| !self.is_safe_condition(part));
                    *parts = parts.drain(if is_needed { 0 } else { settling }..=settling).collect();
                }
                match &mut parts[..] {
                    [] => return Some(Term::literal(Value::boolean(is_all), span)),
                    [only] if only.is_condition() => return Some(take(only)),
                    _ => {}
                }
            }
            Expression::Unary { function: Function::FirstCopy, operand } if !self.layout.has_copies => {
                return Some(take(operand));
            }
            Expression::Unary { function: Function::Label, operand: card } | Expression::Field { holder: card, .. } => {
                forget_copy(card)
            }
            Expression::Relation { relation: Relation::Equal, left, right } => {
                [left, right].into_iter().for_each(|side| forget_copy(side))
            }
            Expression::Contains { list, item } => {
                forget_copy(item);
                self.forget_copies(list);
            }
            Expression::Cards { piles } | Expression::Tops { piles } if piles.len() > 1 => {
                let all = self.fixed_zones(piles).map(|zones| zones.into_iter().map(Value::zone).collect::<Vec<_>>());
                let all = all.map(|zones| self.machine.state.pool.list(&zones)).filter(|&list| self.may_keep(list));
                *piles = all.map_or_else(
                    || std::mem::take(piles),
                    |list| vec![self.constant(list, &Term::literal(list, span))],
                );
            }
            _ => {}
        }
        None
    }

    /// Makes a list of ids stand for any copies of them.
    pub fn forget_copies(&mut self, list: &mut Term) {
        if let Expression::List { items } = &mut list.expression {
            items.iter_mut().for_each(forget_copy);
            self.fold(list);
        }
    }

    /// The zones that some constants name.
    pub fn fixed_zones(&self, terms: &[Term]) -> Option<Vec<usize>> {
        let mut zones = Vec::new();
        for term in terms {
            let value = term.constant()?;
            let named = if value.tag() == Tag::List {
                self.machine.state.pool.items(value)
            } else {
                std::slice::from_ref(&value)
            };
            for zone in named {
                zones.push(zone.as_index(Tag::Zone)?);
            }
        }
        Some(zones)
    }

    /// The most cards that a zone can hold, if that is known.
    pub fn most_cards(&self) -> Option<usize> {
        (!self.layout.grows).then(|| self.machine.state.card_count())
    }

    /// The most items that a list can have, if that is known.
    pub fn longest(&self, list: &Term) -> Option<usize> {
        let piles = |piles: &Term| if piles.kinds() == Kinds::ZONE { Some(1) } else { self.longest(piles) };
        match &list.expression {
            _ if list.kinds() == Kinds::ZONE => self.most_cards(),
            Expression::Constant(value) => Some(self.machine.state.pool.items(*value).len()),
            Expression::List { items } => Some(items.len()),
            Expression::Range { .. } => list
                .of
                .items
                .whole_range()
                .and_then(|(low, high)| usize::try_from(high.abs_diff(low)).ok()?.checked_add(1)),
            Expression::Unary { function: Function::Below | Function::Above | Function::Stack, .. } => {
                self.most_cards()
            }
            Expression::Unary { function: Function::Around, operand } => {
                let Sort { low, high, .. } = self.around_type(operand).own;
                Some(if low <= high { high.index() - low.index() + 1 } else { 0 })
            }
            Expression::Unary { function: Function::Team, .. } => Some(self.rules.zones.players()),
            Expression::Tops { piles: all } => {
                all.iter().map(piles).try_fold(0, |sum: usize, count| sum.checked_add(count?))
            }
            Expression::Cards { .. } | Expression::Run { .. } if self.is_distinct(list) => self.most_cards(),
            Expression::Query { query: Query::Each | Query::Sort, binder, .. } => self.longest(&binder.list),
            _ => None,
        }
    }

    /// Gives a term the narrower type that its parts now allow, so that more can be looked up by it.
    fn narrow(&self, term: &mut Term) {
        let between =
            |(low, high): (i64, i64)| Some(Sort::between(Value(low), Value(high))).filter(|_| Value(low).is_integer());
        let up_to = |most: Option<usize>| between((0, most.filter(|&most| most <= limits::CARDS)? as i64));
        let narrower = match &term.expression {
            Expression::Unary { function: Function::Count, operand } => up_to(self.longest(operand)).map(Type::one),
            Expression::Unary { function: Function::Position, .. } => up_to(self.most_cards()).map(Type::one),
            Expression::Unary { function: Function::Ordinal(order), .. } => {
                up_to(Some(self.rules.orders[*order as usize].values.len())).map(Type::one)
            }
            Expression::Unary { function: Function::Top | Function::Bottom, operand: list }
            | Expression::Item { list, .. } => Some(list.of.member()),
            Expression::Query { query: Query::Tally, binder, .. } => up_to(self.longest(&binder.list)).map(Type::one),
            Expression::Query { query: Query::Sum, binder, value } => {
                let count = up_to(self.longest(&binder.list)).and_then(Sort::whole_range);
                count
                    .zip(value.of.own.whole_range())
                    .and_then(|(count, each)| between(range_of(Arithmetic::Multiply, count, each)?))
                    .map(Type::one)
            }
            Expression::Query { query: Query::Each, value, .. } => Some(Type::list(value.of.own)),
            Expression::Conditional { then, otherwise, .. } => Some(then.of.join(otherwise.of)),
            Expression::Let { result, .. } => Some(result.of),
            Expression::Range { low, high } => {
                let ends = low.of.own.whole_range().zip(high.of.own.whole_range());
                ends.and_then(|((low, _), (_, high))| between((low, high.max(low)))).map(Type::list)
            }
            Expression::Arithmetic { operation, parts } => {
                whole_result(*operation, parts).and_then(between).map(Type::one)
            }
            _ => None,
        };
        term.of = narrower.unwrap_or(term.of);
    }
}

//! What a term depends on, and whether it can fault.

use super::{lowerer::Lowerer, ranges::whole_result};
use crate::{
    check::{Expression, Function, Kinds, Library, Local, Query, Relation, Term},
    model::limits,
};

/// The most inputs that a table has.
pub const MOST_INPUTS: usize = 3;

/// Whether a term's result follows from its parts alone, wherever the cards lie.
fn is_pure(term: &Term) -> bool {
    let is_no_pile = |list: &Term| !list.kinds().meets(Kinds::ZONE);
    match &term.expression {
        Expression::Constant(_)
        | Expression::Field { .. }
        | Expression::Member { .. }
        | Expression::List { .. }
        | Expression::Range { .. }
        | Expression::All { .. }
        | Expression::Any { .. }
        | Expression::Conditional { .. }
        | Expression::Let { .. }
        | Expression::Arithmetic { .. } => true,
        // Which copy of a card is taken out of a list is more than its definition says.
        Expression::Library { function: Library::Without, parts } if parts[0].of.items.kinds.meets(Kinds::CARD) => {
            false
        }
        Expression::Library { function, parts } => *function != Library::Choices && parts.iter().all(is_no_pile),
        Expression::Relation { relation, .. } => *relation != Relation::Same,
        Expression::Join { lists } => lists.iter().all(is_no_pile),
        Expression::Item { list, .. } | Expression::Contains { list, .. } => is_no_pile(list),
        Expression::Query { binder, .. } => is_no_pile(&binder.list),
        Expression::Unary { function, operand } => match function {
            Function::Not
            | Function::Exists
            | Function::Label
            | Function::Named
            | Function::Player
            | Function::Ordinal(_)
            | Function::After
            | Function::Before
            | Function::Around
            | Function::Team
            | Function::Plan => true,
            Function::Count | Function::Empty | Function::Top | Function::Bottom => is_no_pile(operand),
            Function::FirstCopy
            | Function::Owner
            | Function::Position
            | Function::Beneath
            | Function::Below
            | Function::Above
            | Function::Stack
            | Function::FaceUp
            | Function::Points => false,
        },
        Expression::Local(_)
        | Expression::Variable(_)
        | Expression::Counter { .. }
        | Expression::House(_)
        | Expression::Cards { .. }
        | Expression::Tops { .. }
        | Expression::Run { .. }
        | Expression::Call(_) => false,
    }
}

/// The few parts of a term that depend on the position, if the rest is a pure function of them and of some locals.
pub fn inputs<'t>(term: &'t Term, given: &[Local]) -> Option<Vec<&'t Term>> {
    fn gather<'t>(term: &'t Term, bound: &mut Vec<Local>, found: &mut Vec<&'t Term>) -> Option<()> {
        if matches!(term.expression, Expression::Local(local) if bound.contains(&local)) {
            return Some(());
        } else if is_pure(term) {
            let count = bound.len();
            bound.extend(term.bound_locals());
            term.parts().into_iter().try_for_each(|part| gather(part, bound, found))?;
            bound.truncate(count);
        } else if bound.iter().any(|&local| term.reads(local)) {
            return None;
        } else if !found.contains(&term) {
            found.push(term);
        }
        (found.len() <= MOST_INPUTS).then_some(())
    }
    let mut found = Vec::new();
    gather(term, &mut given.to_vec(), &mut found).map(|()| found)
}

/// Whether a term is a pure function of these locals and nothing else.
pub fn is_fixed(term: &Term, given: &[Local]) -> bool {
    inputs(term, given).is_some_and(|inputs| inputs.is_empty())
}

impl Lowerer<'_> {
    /// Whether a term can be computed where its plan would not, or in another order, without raising an error.
    pub fn is_safe(&mut self, term: &Term) -> bool {
        let is_in_range =
            matches!(&term.expression, Expression::Counter { variable, index } if self.has_index(*variable, index));
        // A table has been filled by trying every case.
        term.parts().into_iter().all(|part| self.is_safe(part))
            && (is_in_range || never_faults(term) || self.has_table(term))
    }

    pub fn is_safe_condition(&mut self, term: &Term) -> bool {
        term.kinds().within(Kinds::BOOLEAN) && self.is_safe(term)
    }
}

/// Whether a term is sure not to fault, if its parts do not.
fn never_faults(term: &Term) -> bool {
    let is = |part: &Term, kinds: Kinds| part.kinds().within(kinds);
    let is_list = |list: &Term| is(list, Kinds::ZONE | Kinds::LIST);
    let are_piles = |piles: &Term| is_list(piles) && piles.of.items.kinds.within(Kinds::ZONE);
    match &term.expression {
        Expression::Constant(_)
        | Expression::Local(_)
        | Expression::Variable(_)
        | Expression::House(_)
        | Expression::Member { .. }
        | Expression::Let { .. }
        | Expression::List { .. } => true,
        Expression::Call(_) | Expression::Counter { .. } => false,
        Expression::Library { function, parts } => match function {
            Library::Listed => true,
            Library::Distinct | Library::Reverse | Library::Without => parts.iter().all(is_list),
            Library::HasText | Library::StartsWith | Library::Length => {
                parts.iter().all(|part| is(part, Kinds::TEXT | Kinds::NUMBER))
            }
            Library::Subsets
            | Library::Choices
            | Library::Slice
            | Library::Replace
            | Library::Split
            | Library::LowerCase
            | Library::Number
            | Library::Round => false,
        },
        Expression::Field { holder, .. } => is(holder, Kinds::CARD | Kinds::ZONE | Kinds::OBJECT),
        Expression::Item { list, number } => is_list(list) && number.of.own.whole_range().is_some(),
        Expression::Range { .. } => term
            .of
            .items
            .whole_range()
            .is_some_and(|(low, high)| high.abs_diff(low) < limits::CARDS as u64 && high < i64::MAX),
        Expression::Relation { relation: Relation::Equal | Relation::Same, .. } => true,
        Expression::Relation { relation: Relation::Ordered(..), left, right } => {
            is(left, Kinds::NUMBER) && is(right, Kinds::NUMBER)
        }
        Expression::Contains { list, .. } => is_list(list),
        Expression::All { parts } | Expression::Any { parts } => parts.iter().all(|part| is(part, Kinds::BOOLEAN)),
        Expression::Conditional { condition, .. } => is(condition, Kinds::BOOLEAN),
        Expression::Arithmetic { operation, parts } => whole_result(*operation, parts).is_some(),
        Expression::Cards { piles } | Expression::Tops { piles } => piles.iter().all(are_piles),
        Expression::Join { lists } => lists.iter().all(is_list),
        Expression::Run { piles, condition, .. } => are_piles(piles) && is(condition, Kinds::BOOLEAN),
        Expression::Query { query, binder, value } => {
            let has_sound_values = match query {
                Query::Some | Query::Every | Query::Tally | Query::First | Query::Each => true,
                Query::Least | Query::Greatest | Query::Sort => is(value, Kinds::NUMBER),
                // No list is long enough for whole words to add up to 28 digits.
                Query::Sum => value.of.own.whole_range().is_some(),
            };
            is_list(&binder.list) && is(&binder.condition, Kinds::BOOLEAN) && has_sound_values
        }
        Expression::Unary { function, operand } => match function {
            Function::Named | Function::Player | Function::Ordinal(_) => false,
            Function::Not => is(operand, Kinds::BOOLEAN),
            Function::Count | Function::Empty | Function::Top | Function::Bottom => is_list(operand),
            Function::Exists
            | Function::Label
            | Function::FirstCopy
            | Function::Owner
            | Function::Position
            | Function::Beneath
            | Function::Below
            | Function::Above
            | Function::Stack
            | Function::FaceUp
            | Function::After
            | Function::Before
            | Function::Around
            | Function::Team
            | Function::Plan
            | Function::Points => true,
        },
    }
}

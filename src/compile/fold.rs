//! What can be known of a term without a position: whether it is constant, and whether it can fault.

use super::{Compiler, Mode};
use crate::{
    check::{Arithmetic, Kinds, Operator, Query, Term, Type},
    model::{Value, descend},
};

/// The operations that working out one constant, or one entry of a table, may take.
pub const FUEL: i64 = 10_000;

/// Whether a term's result follows from its operands alone, wherever the cards lie.
fn is_pure(term: &Term) -> bool {
    use Operator as Is;
    match term.operator {
        Is::Constant(_) | Is::Field(_) | Is::Label | Is::Named | Is::Member(_) | Is::List | Is::Range | Is::Equal => {
            true
        }
        Is::Compare(..) | Is::Ordinal(_) | Is::Not | Is::All | Is::Any | Is::Exists | Is::Conditional => true,
        Is::Arithmetic(_) | Is::Neighbour(_) | Is::Player => true,
        Is::Join => term.operands.iter().all(|part| part.kinds() == Kinds::ZONE || !part.kinds().meets(Kinds::ZONE)),
        Is::Item | Is::Contains | Is::Count | Is::Empty | Is::Top | Is::Bottom | Is::Query(..) => {
            !term.operands[0].kinds().meets(Kinds::ZONE)
        }
        _ => false,
    }
}

/// The distinct parts of a term that depend on the position, if the rest is a pure function of them
/// and of the slots in `bound`.
pub fn inputs<'t>(term: &'t Term, bound: &mut Vec<usize>, found: &mut Vec<&'t Term>) -> bool {
    match term.operator {
        Operator::Slot(slot) if bound.contains(&slot) => true,
        _ if is_pure(term) => {
            let count = bound.len();
            if let Operator::Query(_, slot) = term.operator {
                bound.push(slot);
            }
            let separable = term.operands.iter().all(|operand| inputs(operand, bound, found));
            bound.truncate(count);
            separable
        }
        _ if bound.iter().any(|&slot| term.reads(slot)) || found.len() > 3 => false,
        _ => {
            found.extend((!found.iter().any(|other| other.same(term))).then_some(term));
            true
        }
    }
}

impl Compiler<'_> {
    pub(super) fn fold(&mut self, term: &Term) -> Term {
        if self.mode == Mode::Observed || term.operands.is_empty() {
            return term.clone();
        }
        let mut operands: Vec<Term> = descend(|| term.operands.iter().map(|operand| self.fold(operand)).collect());
        let truth = |operand: &Term| {
            operand
                .constant()
                .filter(|&value| !Kinds::of(value).excludes(Kinds::BOOLEAN))
                .map(|value| value == Value::TRUE)
        };
        match term.operator {
            Operator::Conditional if let Some(holds) = truth(&operands[0]) => {
                return operands.swap_remove(if holds { 1 } else { 2 });
            }
            Operator::Conditional if operands[0].operator == Operator::Not => {
                operands[0] = operands[0].operands.remove(0);
                operands.swap(1, 2);
            }
            Operator::All | Operator::Any => {
                let neutral = term.operator == Operator::All;
                operands.retain(|operand| truth(operand) != Some(neutral));
                if let Some(settles) = operands.iter().position(|operand| truth(operand).is_some()) {
                    let needed = operands[..settles].iter().any(|operand| self.may_fault(operand));
                    operands = operands.drain(if needed { 0 } else { settles }..=settles).collect();
                }
                if operands.len() == 1 && operands[0].operator.is_condition() {
                    return operands.remove(0);
                }
            }
            _ => {}
        }
        let folded = Term::new(term.operator, operands, term.of, term.span);
        let candidate = matches!(term.operator, Operator::Query(..))
            || folded.operands.iter().all(|operand| operand.constant().is_some());
        let mut found = Vec::new();
        if !candidate || !inputs(&folded, &mut Vec::new(), &mut found) || !found.is_empty() {
            return folded;
        }
        let code = self.plainly(|compiler| compiler.value(&folded));
        self.machine.fuel = FUEL;
        let value = code.get(self.machine);
        if self.machine.fault.take().is_some() {
            return folded;
        }
        self.constant(value, term)
    }

    /// The constant that takes a term's place.
    pub(super) fn constant(&self, value: Value, term: &Term) -> Term {
        let mut of = Type::of(value, &self.machine.pool);
        of.own.order = term.of.own.order;
        Term { of, ..Term::literal(value, term.span) }
    }

    /// Compiles with no tables or sieves.
    pub(super) fn plainly<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let quick = std::mem::replace(&mut self.quick, false);
        let result = compile(self);
        self.quick = quick;
        result
    }

    /// Whether computing a term where its plan would not, or in another order, could raise an error.
    /// Overflow, at 28 digits, is not counted.
    pub(super) fn may_fault(&self, term: &Term) -> bool {
        term.any(&mut |term| {
            let all_within = |kinds: Kinds| term.operands.iter().all(|operand| operand.kinds().within(kinds));
            let within = |position: usize, kinds: Kinds| term.operands[position].kinds().within(kinds);
            let of_piles = |piles: &Term| {
                piles.kinds().within(Kinds::ZONE | Kinds::LIST) && piles.of.items.kinds.within(Kinds::ZONE)
            };
            !match term.operator {
                Operator::Named | Operator::Player | Operator::Call(_) | Operator::Filled(_) | Operator::Total(_) => {
                    false
                }
                Operator::Compare(_, Some(order)) | Operator::Ordinal(order) => {
                    term.operands.iter().all(|side| self.is_listed(side, order))
                }
                Operator::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) => {
                    all_within(Kinds::NUMBER)
                        && term.operands[1..]
                            .iter()
                            .all(|divisor| divisor.constant().is_some_and(|value| value != Value(0)))
                }
                Operator::Compare(..) | Operator::Arithmetic(_) | Operator::Range => all_within(Kinds::NUMBER),
                Operator::Not | Operator::All | Operator::Any => all_within(Kinds::BOOLEAN),
                Operator::Conditional => within(0, Kinds::BOOLEAN),
                Operator::Field(_) => all_within(Kinds::CARD | Kinds::ZONE | Kinds::OBJECT),
                Operator::Cards | Operator::Tops => term.operands.iter().all(of_piles),
                Operator::Run(_) => of_piles(&term.operands[0]) && within(1, Kinds::BOOLEAN),
                Operator::Item => within(0, Kinds::ZONE | Kinds::LIST) && within(1, Kinds::NUMBER),
                Operator::Count | Operator::Empty | Operator::Top | Operator::Bottom | Operator::Contains => {
                    within(0, Kinds::ZONE | Kinds::LIST)
                }
                Operator::Query(query, _) => {
                    let measures = matches!(query, Query::Sum | Query::Least | Query::Greatest);
                    within(0, Kinds::ZONE | Kinds::LIST)
                        && within(1, Kinds::BOOLEAN)
                        && (!measures || within(2, Kinds::NUMBER))
                }
                _ => true,
            }
        })
    }

    /// Whether every value that a term can have is in a declared order.
    fn is_listed(&self, term: &Term, order: u32) -> bool {
        let listed = &self.rules.orders[order as usize].values;
        match term.operator {
            Operator::Constant(value) => listed.contains(&value),
            Operator::Field(column) => {
                term.operands[0].kinds() == Kinds::CARD
                    && self.rules.columns[column].values().all(|value| listed.contains(&value))
            }
            _ => false,
        }
    }
}

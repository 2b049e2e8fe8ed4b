//! Arithmetic and ordering. Whole numbers stay in a word; the rest is exact to 28 decimal digits.

use std::cmp::Ordering;

use rust_decimal::RoundingStrategy;

use crate::{
    check::{Arithmetic, Comparison, Kinds},
    model::{Code, Span, Value, limits},
    run::Machine,
};

/// The operations that one on decimals counts as.
const COST_OF_A_DECIMAL: usize = 20;

#[inline(always)]
pub fn calculate(machine: &mut Machine, operation: Arithmetic, left: Value, right: Value, span: Span) -> Value {
    let whole = match operation {
        _ if !left.is_integer() || !right.is_integer() => None,
        Arithmetic::Add => left.0.checked_add(right.0),
        Arithmetic::Subtract => left.0.checked_sub(right.0),
        Arithmetic::Multiply => left.0.checked_mul(right.0),
        Arithmetic::Divide => left.0.checked_div(right.0).filter(|quotient| quotient * right.0 == left.0),
        Arithmetic::Remainder => left.0.checked_rem_euclid(right.0),
        Arithmetic::Least => Some(left.0.min(right.0)),
        Arithmetic::Greatest => Some(left.0.max(right.0)),
        Arithmetic::Absolute => left.0.checked_abs(),
        Arithmetic::Floor => Some(left.0),
    };
    whole
        .map(Value)
        .filter(|value| value.is_integer())
        .unwrap_or_else(|| decimal(machine, operation, left, right, span))
}

#[cold]
fn decimal(machine: &mut Machine, operation: Arithmetic, left: Value, right: Value, span: Span) -> Value {
    if let Some(wrong) = [left, right].into_iter().find(|&side| Kinds::of(side).excludes(Kinds::NUMBER)) {
        return machine.mistyped(span, "a number", wrong);
    } else if !left.exists() || !right.exists() || !machine.spend(COST_OF_A_DECIMAL, span) {
        return Value::MISSING;
    } else if right == Value(0) && matches!(operation, Arithmetic::Divide | Arithmetic::Remainder) {
        return machine.fail(Code::Step, span, "division of {} by zero", &[left, right]);
    }
    let pool = &mut machine.state.pool;
    let result = pool.as_decimal(left).zip(pool.as_decimal(right)).and_then(|(left, right)| match operation {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide => left.checked_div(right),
        Arithmetic::Remainder => left.checked_rem(right).and_then(|rest| {
            if rest.is_sign_negative() && !rest.is_zero() { rest.checked_add(right.abs()) } else { Some(rest) }
        }),
        Arithmetic::Least => Some(left.min(right)),
        Arithmetic::Greatest => Some(left.max(right)),
        Arithmetic::Absolute => Some(left.abs()),
        Arithmetic::Floor => Some(left.floor()),
    });
    match result.map(|result| pool.decimal(result)) {
        Some(result) => machine.computed(result, span),
        None => machine.fail(
            Code::Step,
            span,
            "overflow: arithmetic on {} and {} needs more than 28 digits",
            &[left, right],
        ),
    }
}

/// A half goes away from zero.
pub fn round(machine: &mut Machine, number: Value, places: Value, span: Span) -> Value {
    let Some(kept) = u32::try_from(places.0).ok() else {
        return machine.mistyped(span, "a whole number of decimal places", places);
    };
    // Adding nothing finds what is no number, or too large a one.
    let number = calculate(machine, Arithmetic::Add, number, Value(0), span);
    let Some(decimal) = machine.state.pool.as_decimal(number).filter(|_| !number.is_integer()) else { return number };
    let rounded =
        machine.state.pool.decimal(decimal.round_dp_with_strategy(kept, RoundingStrategy::MidpointAwayFromZero));
    machine.computed(rounded, span)
}

/// Nothing holds of a missing value.
#[inline(always)]
pub fn compare(
    machine: &mut Machine,
    comparison: Comparison,
    left: Value,
    right: Value,
    order: Option<usize>,
    span: Span,
) -> bool {
    if order.is_none() && left.is_integer() && right.is_integer() {
        return comparison.holds(left.cmp(&right));
    }
    left.exists()
        && right.exists()
        && ordering(machine, left, right, order, span).is_some_and(|found| comparison.holds(found))
}

#[inline(never)]
fn ordering(machine: &mut Machine, left: Value, right: Value, order: Option<usize>, span: Span) -> Option<Ordering> {
    let (pool, rank) = (&machine.state.pool, |value: Value| machine.rules.orders[order?].values.get_index_of(&value));
    let found = (rank(left).zip(rank(right)).map(|(left, right)| left.cmp(&right)))
        .or_else(|| {
            order
                .filter(|&order| machine.rules.orders[order].is_by_code_point)
                .and(Some(pool.as_text(left)?.cmp(pool.as_text(right)?)))
        })
        .or_else(|| Some(pool.as_decimal(left)?.cmp(&pool.as_decimal(right)?)))
        .or_else(|| Some(pool.as_number(left)?.compare(&pool.as_number(right)?)));
    if found.is_none() {
        let is_left = if order.is_some() { rank(left).is_none() } else { Kinds::of(left) != Kinds::NUMBER };
        unordered(machine, if is_left { left } else { right }, order, span);
    }
    found
}

#[cold]
fn unordered(machine: &mut Machine, value: Value, order: Option<usize>, span: Span) -> Value {
    let message = match order {
        Some(order) => format!("{{}} is not in the order of `{}`", machine.rules.orders[order].field),
        None => "{} has no order until the table declares one".to_owned(),
    };
    machine.fail(Code::Order, span, message, &[value])
}

pub fn ordinal(machine: &mut Machine, value: Value, order: usize, span: Span) -> Value {
    match machine.rules.orders[order].values.get_index_of(&value) {
        Some(index) => Value(index as i64 + 1),
        None if value.exists() => unordered(machine, value, Some(order), span),
        None => value,
    }
}

pub fn range_end(machine: &mut Machine, low: Value, high: Value, span: Span) -> Value {
    if let Some(wrong) = [low, high].into_iter().find(|end| end.exists() && !end.is_integer()) {
        machine.mistyped(span, "a whole number", wrong);
    } else if low.exists() && high >= low {
        match high.0.checked_add(1) {
            _ if high.0.abs_diff(low.0) >= limits::CARDS as u64 => machine.too_long(span),
            Some(end) => return Value(end),
            None => machine.fail(Code::Limit, span, "a range must end below {}", &[high]),
        };
    }
    low
}

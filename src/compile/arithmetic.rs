//! Arithmetic and ordering. Whole numbers stay in a word; the rest is exact to 28 decimal digits.

use std::cmp::Ordering;

use crate::{
    check::{Arithmetic, Kinds, Order},
    machine::Machine,
    model::{Code, Span, Value},
};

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
    } else if !left.exists() || !right.exists() || !machine.spend(20, span) {
        return Value::MISSING;
    } else if right == Value(0) && matches!(operation, Arithmetic::Divide | Arithmetic::Remainder) {
        return machine.fail(Code::Step, span, "division of {} by zero", &[left, right]);
    }
    let result =
        machine.pool.as_decimal(left).zip(machine.pool.as_decimal(right)).and_then(|(left, right)| match operation {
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
    match result {
        Some(result) => machine.pool.decimal(result),
        None => machine.fail(
            Code::Step,
            span,
            "overflow: arithmetic on {} and {} needs more than 28 digits",
            &[left, right],
        ),
    }
}

/// How two values compare; nothing if one is missing.
#[inline(always)]
pub fn compare(
    machine: &mut Machine,
    left: Value,
    right: Value,
    order: Option<&Order>,
    span: Span,
) -> Option<Ordering> {
    if order.is_none() && left.is_integer() && right.is_integer() {
        return Some(left.cmp(&right));
    }
    compare_in_general(machine, left, right, order, span)
}

fn compare_in_general(
    machine: &mut Machine,
    left: Value,
    right: Value,
    order: Option<&Order>,
    span: Span,
) -> Option<Ordering> {
    if !left.exists() || !right.exists() {
        return None;
    }
    let rank = |value: Value| order?.values.get_index_of(&value);
    let listed = rank(left).zip(rank(right)).map(|(left, right)| left.cmp(&right));
    let found = listed.or_else(|| Some(machine.pool.as_number(left)?.compare(&machine.pool.as_number(right)?)));
    if found.is_none() {
        let first = if order.is_some() { rank(left).is_none() } else { Kinds::of(left) != Kinds::NUMBER };
        unordered(machine, if first { left } else { right }, order, span);
    }
    found
}

#[cold]
pub fn unordered(machine: &mut Machine, value: Value, order: Option<&Order>, span: Span) -> Value {
    let message = order.map_or_else(
        || "{} has no order until the table declares one".to_owned(),
        |order| format!("{{}} is not in the order of `{}`", order.field),
    );
    machine.fail(Code::Order, span, message, &[value])
}

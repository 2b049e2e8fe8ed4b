//! The least and greatest that whole arithmetic can give.

use crate::check::{Arithmetic, Term};

/// The least and greatest that some arithmetic can give, if it gives only whole numbers and cannot fault.
pub fn whole_result(operation: Arithmetic, parts: &[Term]) -> Option<(i64, i64)> {
    let (first, others) = parts.split_first()?;
    let start = first.of.own.whole_range()?;
    if others.is_empty() {
        return range_of(operation, start, (0, 0));
    }
    others.iter().try_fold(start, |range, part| range_of(operation, range, part.of.own.whole_range()?))
}

pub fn range_of(operation: Arithmetic, left: (i64, i64), right: (i64, i64)) -> Option<(i64, i64)> {
    let corners = |apply: fn(i64, i64) -> Option<i64>| {
        let all = [apply(left.0, right.0)?, apply(left.0, right.1)?, apply(left.1, right.0)?, apply(left.1, right.1)?];
        all.into_iter().min().zip(all.into_iter().max())
    };
    match operation {
        Arithmetic::Add => corners(i64::checked_add),
        Arithmetic::Subtract => corners(i64::checked_sub),
        Arithmetic::Multiply => corners(i64::checked_mul),
        Arithmetic::Least => corners(|left, right| Some(left.min(right))),
        Arithmetic::Greatest => corners(|left, right| Some(left.max(right))),
        Arithmetic::Remainder => (right.0 > 0).then(|| (0, right.1 - 1)),
        Arithmetic::Absolute => Some((0, left.0.checked_abs()?.max(left.1.checked_abs()?))),
        Arithmetic::Floor => Some(left),
        Arithmetic::Divide => None,
    }
}

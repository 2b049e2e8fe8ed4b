//! Every way to choose some of a list's items.

use smallvec::SmallVec;

use super::lists::{gather, spread};
use crate::{
    model::{Code, Span, Tag, Value, limits, plural},
    run::Machine,
    state::Twins,
};

type Few<T> = SmallVec<[T; 16]>;

/// For each size in turn, every choice of so many items, each in the list's order. With `merges_copies`, a card is
/// chosen only with all those before it that are interchangeable with it.
pub fn subsets(machine: &mut Machine, list: Value, sizes: Value, merges_copies: bool, span: Span) -> Value {
    let start = spread(machine, list, span);
    let items: Few<Value> = machine.state.stack_mut().drain(start..).collect();
    let sizes: Few<Value> = match sizes.tag() {
        Tag::Boolean => (0..=items.len() as i64).map(Value).collect(),
        Tag::List => machine.state.pool.items(sizes).into(),
        _ => [sizes].into_iter().collect(),
    };
    if let Some(&stray) = sizes.iter().find(|size| size.exists() && !size.is_integer()) {
        return machine.mistyped(span, "a whole number", stray);
    }
    let sizes = sizes.into_iter().filter_map(|size| usize::try_from(size.0).ok()).filter(|&size| size <= items.len());
    let twins = twins(machine, &items, merges_copies, span);
    let count = || sizes.clone().fold(0, |count: usize, size| count.saturating_add(ways_to_choose(items.len(), size)));
    let may_fit = twins.iter().any(Option::is_some) || count() <= limits::MOVES;
    if !may_fit || !sizes.clone().all(|size| add_subsets(machine, (&items, &twins), size, start, span)) {
        let message = format!("{} have more subsets than the limit of {}", plural(items.len(), "item"), limits::MOVES);
        machine.fail(Code::Limit, span, message, &[]);
        machine.advise("ask for fewer sizes, or offer one card at a time in a loop, with an option to stop");
    }
    gather(machine, start, span)
}

/// For each item, the nearest one before it that it cannot be chosen without.
fn twins(machine: &mut Machine, items: &[Value], merges_copies: bool, span: Span) -> Few<Option<usize>> {
    let may_have_any =
        merges_copies && machine.state.layout().has_copies && machine.spend(items.len().pow(2) / 64, span);
    if !may_have_any {
        return Few::from_elem(None, items.len());
    }
    let (state, twins) = (&machine.state, Twins::of(&machine.state));
    let twin = |position: usize| {
        let card = state.as_card(items[position])?;
        items[..position]
            .iter()
            .rposition(|&other| state.as_card(other).is_some_and(|other| twins.are(state, card, other)))
    };
    (0..items.len()).map(twin).collect()
}

/// It stops counting once there are too many.
fn ways_to_choose(count: usize, size: usize) -> usize {
    let step =
        |ways: usize, taken: usize| (ways <= limits::MOVES).then(|| ways.saturating_mul(count - taken) / (taken + 1));
    (0..size.min(count - size)).try_fold(1, step).unwrap_or(usize::MAX)
}

/// Puts the subsets of one size on the stack, and says whether it went through them all.
fn add_subsets(
    machine: &mut Machine,
    (items, twins): (&[Value], &[Option<usize>]),
    size: usize,
    start: usize,
    span: Span,
) -> bool {
    let (mut chosen, mut subset) = (Few::from_elem(0, size), Few::from_elem(Value::MISSING, size));
    let (chosen, subset, mut count, mut next) = (&mut chosen[..], &mut subset[..], 0, 0);
    while machine.state.stack().len() - start <= limits::MOVES && machine.spend(1, span) {
        if count == size {
            let list = machine.state.pool.list(subset);
            let list = machine.computed(list, span);
            machine.state.stack_mut().push(list);
        }
        let is_free =
            |&position: &usize| twins[position].is_none_or(|twin| chosen[..count].binary_search(&twin).is_ok());
        let end = if count == size { 0 } else { items.len() - (size - count) + 1 };
        if let Some(position) = (next..end).find(is_free) {
            (chosen[count], subset[count]) = (position, items[position]);
            (count, next) = (count + 1, position + 1);
        } else if count > 0 {
            (count, next) = (count - 1, chosen[count - 1] + 1);
        } else {
            return true;
        }
    }
    false
}

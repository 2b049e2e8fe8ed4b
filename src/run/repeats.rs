//! Moves that repeat one another. Interchangeable copies of a card give one move, and any other two moves that could
//! not be spelled apart are an error.

use smallvec::SmallVec;

use super::{Fault, Faulted, Machine, Program, moves::Met, offers::Group};
use crate::{
    ir::Argument,
    model::{Code, Tag, Value},
    state::{State, Twins},
};

#[inline(always)]
fn add(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A hash that interchangeable values share, whatever the order of a list's items.
#[inline(always)]
fn hashed(hash: u64, (state, twins): (&State, &Twins), argument: Value) -> u64 {
    let of_one = |value: Value| match state.as_card(value) {
        Some(card) => {
            let (definition, zone, own, counters) = twins.kind(state, card);
            let place =
                u64::from(definition) << 32 | zone.unwrap_or_default() as u64 ^ u64::from(own.unwrap_or(0)) << 16;
            counters.iter().fold(place, |hash, counter| add(add(0, hash), counter.bits()))
        }
        None => value.bits(),
    };
    let of_items = || state.pool.items(argument).iter().map(|&item| add(1, of_one(item)).swap_bytes());
    add(hash, if argument.tag() == Tag::List { of_items().fold(0, u64::wrapping_add) } else { of_one(argument) })
}

#[inline]
fn are_interchangeable((state, twins): (&State, &Twins), one: Value, other: Value, is_subset: bool) -> bool {
    let are_alike = |one: Value, other: Value| match (state.as_card(one), state.as_card(other)) {
        (Some(one), Some(other)) => twins.are(state, one, other),
        _ => one == other,
    };
    if (one.tag(), other.tag()) != (Tag::List, Tag::List) {
        return are_alike(one, other);
    }
    let mut unmatched = SmallVec::<[Value; 8]>::from_slice(state.pool.items(other));
    let is_matched = |&item: &Value| {
        let mut candidates = unmatched.iter().take(if is_subset { usize::MAX } else { 1 });
        candidates.position(|&other| are_alike(item, other)).map(|position| unmatched.remove(position)).is_some()
    };
    state.pool.items(one).iter().all(is_matched) && unmatched.is_empty()
}

/// How a move stands to an earlier one.
enum Likeness {
    Different,
    Repeat,
    Clash,
}

impl Program {
    /// Takes out of the machine's moves those that repeat an earlier one. With `doubts_all`, any option's may.
    #[inline]
    pub(super) fn drop_repeats(&self, machine: &mut Machine, doubts_all: bool) -> Faulted<()> {
        // A table with open addresses, of places in the list of those met, from 1.
        let (mut slots, mut met) = (std::mem::take(&mut machine.spare_numbers), std::mem::take(&mut machine.spare_met));
        let bits = (4 * machine.move_count()).ilog2();
        slots.clear();
        slots.resize(1 << bits, 0);
        met.clear();
        let (mut start, twins) = (machine.offers_start, Twins::of(&machine.state));
        while let Some(group) = machine.group_at(start) {
            let (option, state, next) = (&self.options[group.option], &machine.state, start + group.length());
            if !option.may_repeat && !doubts_all {
                start = next;
                continue;
            }
            let spelled = option.spelled_among(&group.words[1..]);
            let first =
                spelled.fold(self.name_hashes[group.option], |hash, argument| hashed(hash, (state, &twins), argument));
            let mut repeats = 0;
            'moves: for last in group.last_arguments() {
                let hash =
                    if option.spelled.last() == Some(&true) { hashed(first, (state, &twins), last) } else { first };
                let mut slot = (hash >> (64 - bits)) as usize;
                while let Some(earlier) = (slots[slot] as usize).checked_sub(1).map(|place| met[place]) {
                    let theirs = machine.group_at(earlier.group).filter(|_| earlier.hash == hash);
                    match theirs.map(|theirs| self.likeness((state, &twins), (group, last), (theirs, earlier.last))) {
                        Some(Likeness::Repeat) => {
                            repeats |= group.bit(last);
                            continue 'moves;
                        }
                        Some(Likeness::Clash) => return Err(self.clash(machine, group, last)),
                        Some(Likeness::Different) | None => slot = (slot + 1) & (slots.len() - 1),
                    }
                }
                met.push(Met { hash, group: start, last });
                slots[slot] = met.len() as u32;
            }
            machine.withdraw(start, repeats);
            start = next;
        }
        (machine.spare_numbers, machine.spare_met) = (slots, met);
        Ok(())
    }

    #[inline]
    fn likeness(&self, cards: (&State, &Twins), one: (Group<'_>, Value), other: (Group<'_>, Value)) -> Likeness {
        let (option, theirs) = (&self.options[one.0.option], &self.options[other.0.option]);
        let ours = one.0.words[1..].iter().chain([&one.1]).zip(&option.is_subset);
        let is_alike = |((&one, &is_subset), &other)| are_interchangeable(cards, one, other, is_subset);
        let is_same_option = one.0.option == other.0.option && one.0.words[0] == other.0.words[0];
        if is_same_option && ours.zip(other.0.words[1..].iter().chain([&other.1])).all(is_alike) {
            return Likeness::Repeat;
        }
        let arguments = [one, other].map(|(group, last)| [&group.words[1..], &[last]].concat());
        let (ours, others): (Vec<_>, Vec<_>) =
            (option.parts_among(&arguments[0]).collect(), theirs.spelled_among(&arguments[1]).collect());
        let is_alike = |(one, &other): (&Argument, _)| are_interchangeable(cards, one.value, other, one.is_subset);
        let is_clash =
            option.name == theirs.name && ours.len() == others.len() && ours.iter().zip(&others).all(is_alike);
        if is_clash { Likeness::Clash } else { Likeness::Different }
    }

    #[cold]
    fn clash(&self, machine: &Machine, group: Group<'_>, last: Value) -> Box<Fault> {
        let option = &self.options[group.option];
        let arguments: Vec<Value> = option.spelled_among(&[&group.words[1..], &[last]].concat()).collect();
        let message = format!(
            "two different moves are both spelled `{}`{}; give them different names, or a parameter that tells them apart",
            option.name,
            " {}".repeat(arguments.len())
        );
        machine.new_fault(Code::Plan, option.span, message, &arguments)
    }
}

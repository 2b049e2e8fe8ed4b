//! Moves that are spelled alike. Copies of a card in one pile give one move, and any other two are an error.

use super::{Faulted, Machine, Move, Moves, Program};
use crate::{
    model::{Code, Tag, Value},
    state::State,
};

/// A value with each card as the first of its definition.
#[inline]
fn by_id(state: &State, value: Value) -> Value {
    state.as_card(value).map_or(value, |card| state.house_card(Some(state.definition(card))))
}

/// Up to this many moves are first looked at where they lie, since most lists have no repeat.
const MOST_GLANCED: usize = 128;

#[inline(always)]
fn hashed(hash: u64, state: &State, argument: Value) -> u64 {
    let add = |hash: u64, value: Value| {
        (hash.rotate_left(23) ^ by_id(state, value).bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    match argument.tag() {
        Tag::List => state.pool.items(argument).iter().fold(!hash, |hash, &item| add(hash, item)),
        _ => add(hash, argument),
    }
}

/// A list's items, or any other value alone.
fn parts<'v>(state: &'v State, value: &'v Value) -> &'v [Value] {
    if value.tag() == Tag::List { state.pool.items(*value) } else { std::slice::from_ref(value) }
}

/// Whether two values look the same, item by item if they are lists.
fn look_alike<T: PartialEq>(state: &State, one: Value, other: Value, look: impl Fn(&Value) -> T) -> bool {
    one.tag() == other.tag() && parts(state, &one).iter().map(&look).eq(parts(state, &other).iter().map(&look))
}

impl Program {
    /// Whether two of the machine's moves hash alike.
    #[inline]
    pub(super) fn may_have_repeats(&self, machine: &mut Machine) -> bool {
        let (mut hashes, mut met) = (std::mem::take(&mut machine.spare_hashes), [0u64; 16]);
        hashes.clear();
        let found = machine.move_count() > MOST_GLANCED
            || machine.groups().any(|group| {
                let (option, state) = (&self.options[group.option], &machine.state);
                let spelled = option.spelled_among(&group.words[1..]);
                let start =
                    spelled.fold(self.name_hashes[group.option], |hash, argument| hashed(hash, state, argument));
                group.last_arguments().any(|last| {
                    let hash = if option.spelled.last() == Some(&true) { hashed(start, state, last) } else { start };
                    let (word, bit) = (&mut met[(hash >> 60) as usize], 1 << ((hash >> 54) % 64));
                    let is_known = *word & bit != 0 && hashes.iter().any(|&(earlier, _)| earlier == hash);
                    *word |= bit;
                    hashes.push((hash, 0));
                    is_known
                })
            });
        machine.spare_hashes = hashes;
        found
    }

    /// The numbers of the moves that repeat an earlier one, in order.
    pub(super) fn repeats(&self, machine: &mut Machine, moves: &Moves) -> Faulted<Vec<usize>> {
        let (mut hashes, mut repeats) = (std::mem::take(&mut machine.spare_hashes), Vec::new());
        let state = &machine.state;
        let hash = |played: Move<'_>| {
            self.spelled(played).fold(self.name_hashes[played.option()], |hash, argument| hashed(hash, state, argument))
        };
        hashes.clear();
        hashes.extend(moves.iter().map(hash).zip(0..));
        hashes.sort_unstable();
        for run in hashes.chunk_by(|one, other| one.0 == other.0).filter(|run| run.len() > 1) {
            for (position, &(_, number)) in run.iter().enumerate() {
                let later = moves.get(number as usize);
                let mut earlier = run[..position].iter().map(|&(_, number)| moves.get(number as usize));
                match earlier.find(|&earlier| self.are_spelled_alike(state, earlier, later)) {
                    Some(earlier) if differ_only_by_copies(state, earlier, later) => repeats.push(number as usize),
                    Some(_) => return Err(self.clash(machine, later)),
                    None => {}
                }
            }
        }
        machine.spare_hashes = hashes;
        repeats.sort_unstable();
        Ok(repeats)
    }

    fn are_spelled_alike(&self, state: &State, one: Move<'_>, other: Move<'_>) -> bool {
        let is_alike = |(one, other)| look_alike(state, one, other, |&value| by_id(state, value));
        self.options[one.option()].name == self.options[other.option()].name
            && self.spelled(one).count() == self.spelled(other).count()
            && self.spelled(one).zip(self.spelled(other)).all(is_alike)
    }

    #[cold]
    fn clash(&self, machine: &Machine, played: Move<'_>) -> Box<super::Fault> {
        let (option, arguments) = (&self.options[played.option()], self.spelled(played).collect::<Vec<_>>());
        let message = format!(
            "two different moves are both spelled `{}`{}; give them different names, or a parameter that tells them apart",
            option.name,
            " {}".repeat(arguments.len())
        );
        machine.new_fault(Code::Plan, option.span, message, &arguments)
    }
}

fn differ_only_by_copies(state: &State, one: Move<'_>, other: Move<'_>) -> bool {
    let seen = |&word: &Value| (by_id(state, word), state.as_card(word).and_then(|card| state.zone_of(card)));
    one.0.len() == other.0.len() && one.0.iter().zip(other.0).all(|(&one, &other)| look_alike(state, one, other, seen))
}

//! The moves of the decision that was listed last, as they lie in the working memory.
//!
//! They are in groups that differ only in their last argument. A group is its mask, the value that bit 0 stands for,
//! its option with its own length, and then its player and other arguments.

use smallvec::SmallVec;

use super::{Machine, Moves};
use crate::{
    ir::Control,
    model::{Code, Span, Tag, Value, bits, limits},
    state::Counted,
};

/// The words of a group before its player.
pub const HEAD: usize = 3;

/// The third word of a group that has so many more.
#[inline]
pub fn heading(option: usize, words: usize) -> Value {
    Value(((HEAD + words) as i64) << 32 | option as i64)
}

#[inline(always)]
fn length(heading: Value) -> usize {
    (heading.0 >> 32) as usize
}

/// Moves that differ only in their last argument.
#[derive(Clone, Copy)]
pub struct Group<'m> {
    pub option: usize,
    /// The player, and the other arguments.
    pub words: &'m [Value],
    first: Value,
    mask: u64,
}

impl Group<'_> {
    /// How many words it takes.
    #[inline(always)]
    pub fn length(self) -> usize {
        HEAD + self.words.len()
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.mask.count_ones() as usize
    }

    #[inline(always)]
    pub fn bit(self, last: Value) -> u64 {
        1 << (last.0 - self.first.0)
    }

    /// The words of its move with this last argument.
    #[inline]
    pub fn with(self, last: Value) -> SmallVec<[Value; 8]> {
        [Value(self.option as i64)].into_iter().chain(self.words.iter().copied()).chain([last]).collect()
    }

    #[inline(always)]
    pub fn last_arguments(self) -> impl Iterator<Item = Value> + use<> {
        let first = self.first.0;
        bits(self.mask).map(move |bit| Value(first + bit as i64))
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        let mut start = self.offers_start;
        std::iter::from_fn(move || self.group_at(start).inspect(|group| start += group.length()))
    }

    /// Nothing, past the last.
    #[inline(always)]
    pub(super) fn group_at(&self, start: usize) -> Option<Group<'_>> {
        let rest = &self.work[start..self.control(Control::OffersEnd).index()];
        let [mask, first, heading] = *rest.first_chunk()?;
        Some(Group { option: heading.index(), words: rest.get(HEAD..length(heading))?, first, mask: mask.bits() })
    }

    /// Takes some of its moves out of a group.
    #[inline(always)]
    pub(super) fn withdraw(&mut self, group: usize, moves: u64) {
        if moves != 0 {
            self.work[group].0 ^= moves as i64;
            self.work[Control::MoveCount as usize].0 -= i64::from(moves.count_ones());
        }
    }

    #[inline(always)]
    pub fn move_count(&self) -> usize {
        self.control(Control::MoveCount).0 as usize
    }

    #[inline(always)]
    pub(super) fn clear_offers(&mut self) {
        let cleared = [Value(self.offers_start as i64), Value(0)];
        self.work[Control::OffersEnd as usize..=Control::MoveCount as usize].copy_from_slice(&cleared);
    }

    /// Adds a group, and gives the place for its player and other arguments.
    #[inline(always)]
    pub(super) fn add_group(&mut self, heading: Value, first: Value, mask: u64) -> &mut [Value] {
        if self.control(Control::OffersEnd).index() + length(heading) > self.work.len() {
            self.widen(length(heading));
        }
        let start = self.control(Control::OffersEnd).index();
        self.work[Control::OffersEnd as usize].0 += length(heading) as i64;
        self.work[Control::MoveCount as usize].0 += i64::from(mask.count_ones());
        let (head, words) = self.work[start..start + length(heading)].split_at_mut(HEAD);
        head.copy_from_slice(&[Value::mask(mask), first, heading]);
        words
    }

    /// Makes room for a group of this length.
    #[cold]
    pub(super) fn widen(&mut self, length: usize) {
        self.check_move_count(Span::default());
        self.work.resize(2 * self.work.len().max(self.control(Control::OffersEnd).index()) + length, Value(0));
    }

    pub(super) fn check_move_count(&mut self, span: Span) {
        if self.move_count() > limits::MOVES || self.control(Control::OffersEnd).index() > limits::VALUE_BYTES / 16 {
            self.fail(
                Code::Limit,
                span,
                format!("this decision passes the limit of {} legal moves", limits::MOVES),
                &[],
            );
            self.clear_offers();
        }
    }

    /// Adds the moves to a list.
    #[inline]
    pub fn list_moves(&self, moves: &mut Moves) {
        for group in self.groups() {
            group.last_arguments().for_each(|last| moves.push_parts(Value(group.option as i64), group.words, last));
        }
    }

    /// Does something that may list moves of its own, and keeps those that the machine has.
    #[inline(always)]
    pub(super) fn aside<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let (end, count) = (self.control(Control::OffersEnd), self.control(Control::MoveCount));
        let start = std::mem::replace(&mut self.offers_start, end.index());
        let result = act(self);
        self.offers_start = start;
        self.work[Control::OffersEnd as usize..=Control::MoveCount as usize].copy_from_slice(&[end, count]);
        result
    }

    /// Whose decision it is: the player of its first move.
    pub fn decider(&self) -> Option<usize> {
        self.groups().find(|group| group.mask != 0)?.words[0].as_index(Tag::Zone)
    }

    /// Passes one of the moves' arguments to its option's body, and gives that option.
    #[inline(always)]
    pub(super) fn pass_move(&mut self, mut number: usize) -> usize {
        let mut start = self.offers_start;
        loop {
            let [mask, first, heading] = *self.work[start..].first_chunk().expect("the move is on offer");
            let counted = Counted::new(mask.bits());
            if number < counted.ones() {
                let others = length(heading) - HEAD - 1;
                for argument in 0..others {
                    self.work[Control::COUNT + argument] = self.work[start + HEAD + 1 + argument];
                }
                self.work[Control::COUNT + others] = Value(first.0 + i64::from(counted.select(number as u64)));
                return heading.index();
            }
            (start, number) = (start + length(heading), number - counted.ones());
        }
    }
}

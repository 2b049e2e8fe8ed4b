//! The record of changes, and undoing them.

use super::{CLOSE, Change, Event, NOWHERE, Point, Spot, State, Word};
use crate::model::Value;

/// A moment that can be gone back to, with where the running plan then was.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    trail: usize,
    events: usize,
    waiting: Option<Point>,
    stack: Vec<Value>,
    again: Value,
    calls: Value,
}

impl Mark {
    /// How long the trail was.
    #[inline]
    pub fn length(&self) -> usize {
        self.trail
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.stack[..])
    }

    pub fn values(&self) -> &[Value] {
        &self.stack
    }
}

impl State {
    /// Adds a change that has just been made.
    #[inline(always)]
    pub(super) fn record(&mut self, change: Change) {
        if !self.recording {
            return;
        }
        // With room assured, the entry is built in place rather than on the stack and copied.
        if self.trail.len() < self.trail.capacity() && self.events.is_none() {
            self.trail.push(change);
        } else {
            self.record_slowly(move || change);
        }
    }

    #[cold]
    fn record_slowly(&mut self, change: impl FnOnce() -> Change) {
        let change = change();
        self.trail.push(change);
        self.tell(|state| state.narrate(change));
    }

    #[inline]
    pub fn trail(&self) -> &[Change] {
        &self.trail
    }

    /// How much the history holds.
    #[inline]
    pub fn history_size(&self) -> usize {
        self.trail.len() + self.kept.len() + self.card_count().saturating_sub(self.permanent)
    }

    pub(super) fn last_kept(&self, count: usize) -> &[u32] {
        &self.kept[self.kept.len() - count..]
    }

    /// Says whether changes go on the trail from now on, and gives what was so before.
    #[inline]
    pub fn set_recording(&mut self, recording: bool) -> bool {
        std::mem::replace(&mut self.recording, recording)
    }

    /// Gives up the way back.
    #[inline]
    pub fn forget(&mut self) {
        self.trail.clear();
        self.kept.clear();
    }

    /// Drops the entries of a step that changed only the house's nesting, which is its own record.
    #[inline]
    pub fn forget_since(&mut self, length: usize) {
        self.trail.truncate(length);
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark {
            trail: self.trail.len(),
            events: self.events.as_ref().map_or(0, Vec::len),
            waiting: self.position.waiting,
            stack: if self.position.stack.is_empty() { Vec::new() } else { self.position.stack.clone() },
            again: self.word(Word::Again),
            calls: self.word(Word::Calls),
        }
    }

    /// Undoes all that was recorded since a mark.
    #[inline]
    pub fn rewind(&mut self, mark: &Mark) {
        for number in (mark.trail..self.trail.len()).rev() {
            // Matched where they lie, the commonest changes are not copied first.
            match self.trail[number] {
                Change::Set { word, was } => self.undo(Change::Set { word, was }),
                Change::Card { card, from, spot } => self.undo(Change::Card { card, from, spot }),
                _ => self.undo_rare(self.trail[number]),
            }
        }
        self.trail.truncate(mark.trail);
        if let Some(events) = &mut self.events {
            events.truncate(mark.events);
        }
        self.return_to(mark);
    }

    /// Puts the plan where it was at a mark, and changes nothing else.
    #[inline]
    pub fn return_to(&mut self, mark: &Mark) {
        self.position.waiting = mark.waiting;
        self.position.stack.clear();
        if !mark.stack.is_empty() {
            self.position.stack.extend_from_slice(&mark.stack);
        }
        self.position.words[Word::Again as usize..=Word::Calls as usize].copy_from_slice(&[mark.again, mark.calls]);
    }

    /// Whether the last step ended with the plan waiting.
    #[inline]
    pub fn last_step_waited(&self) -> bool {
        matches!(self.trail.last(), Some(Change::Wait))
    }

    /// Whether the trail has an entry for the step that led here.
    #[inline]
    pub fn last_step_is_recorded(&self) -> bool {
        match self.trail.last() {
            Some(&Change::Step { next, .. }) => next as usize == self.house().index(),
            last => matches!(last, Some(Change::Wait)),
        }
    }

    /// Undoes the last step. There must be one. It does not find where a plan was waiting before it.
    #[inline]
    pub fn step_back(&mut self) {
        if !self.last_step_is_recorded() {
            return self.retreat();
        }
        self.leave_plan();
        while let Some(change) = self.trail.pop() {
            self.tell(|state| state.narrate(change));
            self.undo(change);
            if self.trail.last().is_none_or(Change::closes_a_step) {
                break;
            }
        }
    }

    /// The same, keeping the copies that the step made, so that they can still be named.
    pub fn step_back_keeping_copies(&mut self) {
        let permanent = std::mem::replace(&mut self.permanent, usize::MAX);
        self.step_back();
        self.permanent = permanent;
    }

    /// Undoes a step that has no entry.
    #[inline]
    pub fn retreat(&mut self) {
        let house = &mut self.position.house;
        house.retreat();
        if let Some(events) = &mut self.events {
            let tricks = house.made().split_inclusive(|&token| token == CLOSE).rev();
            events.extend(tricks.map(|trick| Event::Untricked(trick[1..trick.len() - 1].to_vec())));
        }
        house.unmake(0);
    }

    #[inline(always)]
    fn undo(&mut self, change: Change) {
        match change {
            Change::Set { word, was } => self.position.words[word as usize] = was,
            Change::Card { card, from, spot } => {
                self.carry(card, from, spot);
                if from == NOWHERE {
                    self.release(card);
                }
            }
            Change::Flip { card } => self.turn_over(card),
            Change::Wait | Change::Told => {}
            Change::Step { index, next, .. } if next == index => {}
            _ => self.undo_rare(change),
        }
    }

    #[inline(never)]
    fn undo_rare(&mut self, change: Change) {
        let mut take_kept = |count: usize| self.kept.split_off(self.kept.len() - count);
        match change {
            Change::Block { lowest, count, from, spot, reversed } => {
                self.shift(lowest, count as usize, from as usize, spot, reversed);
            }
            Change::Step { index, next, .. } if next == index => {}
            Change::Step { index, next, .. } if next > index => self.position.house.retreat(),
            Change::Step { index, kept, .. } => self.position.house.go_on(index as usize, &take_kept(kept as usize)),
            Change::Dropped { kept } => self.position.house.remake(&take_kept(kept as usize)),
            Change::Trick => self.position.house.unmake_last(),
            Change::Copies { zone, count } => {
                for _ in 0..count {
                    let card = self.top(zone as usize).unwrap_or_default();
                    self.undo(Change::Card { card, from: NOWHERE, spot: Spot::TOP });
                }
            }
            Change::Shuffle { zone, draws } => {
                let order = self.kept.split_off(self.kept.len() - self.count(zone as usize));
                self.reorder(zone as usize, &order);
                self.position.words[Word::Draws as usize] = draws;
            }
            Change::End => {
                self.position.ending = None;
                self.position.winners.clear();
            }
            Change::Set { .. } | Change::Card { .. } | Change::Flip { .. } | Change::Wait | Change::Told => {
                self.undo(change)
            }
        }
    }

    /// A copy on which the changes of a saved history are undone, to see that they fit.
    pub fn for_reading_history(&self) -> Self {
        Self { permanent: usize::MAX, ..self.clone() }
    }

    /// Undoes a change that a saved history gives, with the tokens that it keeps.
    pub fn undo_saved(&mut self, change: Change, kept: &[u32]) {
        self.kept.extend(kept);
        self.undo(change);
    }

    /// Takes the trail that undoing it on `past` has shown to fit, and the cards that came back there.
    pub fn adopt(&mut self, past: Self, trail: Vec<Change>, kept: Vec<u32>) {
        for card in self.card_count()..past.card_count() {
            self.create(past.definition(card as u32));
        }
        (self.permanent, self.pool, self.trail, self.kept) = (self.card_count(), past.pool, trail, kept);
    }

    /// The order that the first recorded shuffle left its zone in, from the bottom up.
    pub fn first_shuffle(mut self) -> Option<Vec<u32>> {
        let first = self.trail.iter().position(|change| matches!(change, Change::Shuffle { .. }))?;
        let Change::Shuffle { zone, .. } = self.trail[first] else { return None };
        while self.trail.len() > first + 1 {
            match self.trail.pop()? {
                // Steps with no entry may lie between, so the house is left as it is.
                Change::Step { kept, .. } | Change::Dropped { kept } => {
                    self.kept.truncate(self.kept.len() - kept as usize)
                }
                Change::Trick => {}
                change => self.undo(change),
            }
        }
        Some(self.cards(zone as usize).map(|card| self.definition(card)).collect())
    }
}

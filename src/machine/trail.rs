//! The record of changes, and undoing them.

use super::{CLOSE, Event, Keeping, Machine, NOWHERE};
use crate::{
    check::Slots,
    model::{Map, Span, Value},
};

/// Cards that went together from one ordered zone to another.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub from: u32,
    pub at: u32,
    pub to: u32,
    pub place: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Set {
        slot: u32,
        was: Value,
    },
    /// One card left a position for wherever it now lies.
    Card {
        card: u32,
        from: u32,
        at: u32,
    },
    /// With whether their order was reversed.
    Block(Block, bool),
    /// New copies were put on top of an ordered zone.
    Copies {
        zone: u32,
        count: u32,
    },
    Flip {
        card: u32,
    },
    /// The old order is kept.
    Shuffle {
        zone: u32,
        draws: Value,
    },
    End,
    /// Closes the changes of a step from the card at `index` to that at `next`, with how many of the
    /// house's tokens are kept.
    Step {
        index: u32,
        next: u32,
        kept: u32,
    },
}

/// A moment within a step.
#[derive(Clone, Copy)]
pub struct Mark {
    trail: usize,
    made: usize,
    events: usize,
    again: Option<(Option<u32>, Span)>,
}

impl Machine {
    /// Adds a change that has just been made.
    #[inline(always)]
    pub fn record(&mut self, change: Change) {
        if self.forgetful {
            return;
        }
        // With room assured, the entry is built in place rather than on the stack and copied.
        if self.trail.len() < self.trail.capacity() && self.log.is_none() {
            self.trail.push(change);
        } else {
            self.record_slowly(move || change);
        }
    }

    #[cold]
    fn record_slowly(&mut self, change: impl FnOnce() -> Change) {
        let change = change();
        self.trail.push(change);
        if self.log.is_some() {
            self.narrate(change);
        }
    }

    /// Readies the machine for a step, and gives the trail's length, for [`Machine::abandon_step`].
    #[inline(always)]
    pub fn begin_step(&mut self, definition: u32) -> usize {
        self.slots[Slots::THIS] = self.house_card(Some(definition));
        (self.cursor, self.asked, self.again) = (0, false, None);
        (self.fuel, self.draws_before) = (self.allowance, self.slots[Slots::DRAWS]);
        self.with_log(|log| log.start_again());
        self.trail.len()
    }

    #[inline]
    pub fn abandon_step(&mut self, trail: usize) {
        if self.trail.len() > trail || !self.house.made().is_empty() || self.log.is_some() {
            self.rewind(Mark { trail, made: 0, events: 0, again: None });
        }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        let events = self.log.as_ref().map_or(0, |log| log.events.len());
        Mark { trail: self.trail.len(), made: self.house.made().len(), events, again: self.again }
    }

    #[inline(never)]
    pub fn rewind(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail
            && let Some(change) = self.trail.pop()
        {
            self.undo(change);
        }
        self.house.unmake(mark.made);
        self.again = mark.again;
        if let Some(log) = &mut self.log {
            log.events.truncate(mark.events);
        }
    }

    /// Whether the trail has an entry for the step that led here.
    #[inline]
    pub fn last_step_is_recorded(&self) -> bool {
        matches!(self.trail.last(), Some(&Change::Step { next, .. }) if next as usize == self.house.index())
    }

    /// Undoes the last step. There must be one.
    #[inline]
    pub fn step_back(&mut self) {
        if !self.last_step_is_recorded() {
            return self.retreat();
        }
        let mut end = self.trail.len();
        loop {
            end -= 1;
            if self.log.is_some() {
                self.narrate(self.trail[end]);
            }
            self.undo(self.trail[end]);
            if end == 0 || matches!(self.trail[end - 1], Change::Step { .. }) {
                return self.trail.truncate(end);
            }
        }
    }

    #[inline]
    fn retreat(&mut self) {
        let Some(log) = &mut self.log else { return self.house.retreat(|_| {}) };
        let mut tokens = Vec::new();
        self.house.retreat(|token| tokens.push(token));
        let tricks = tokens.split_inclusive(|&token| token == CLOSE).rev();
        log.events.extend(tricks.map(|trick| Event::Untricked(trick[1..trick.len() - 1].to_vec())));
    }

    #[inline(always)]
    pub fn undo(&mut self, change: Change) {
        match change {
            Change::Set { slot, was } => self.slots[slot as usize] = was,
            Change::Card { card, from, at } => {
                self.board.carry(card, from, at);
                if from == NOWHERE {
                    self.board.release(card);
                }
            }
            Change::Block(Block { from, at, to, place, count }, reversed) => {
                self.board.shift((to as usize, place as usize), count as usize, (from as usize, at as usize), reversed);
            }
            Change::Flip { card } => self.board.turn_over(card),
            Change::Step { index, next, .. } if next == index => {}
            _ => self.undo_rare(change),
        }
    }

    #[inline(never)]
    fn undo_rare(&mut self, change: Change) {
        match change {
            Change::Step { index, next, .. } if next > index => self.retreat(),
            Change::Step { index, kept, .. } => {
                let start = self.kept.len() - kept as usize;
                self.house.go_on(index as usize, &self.kept[start..]);
                self.kept.truncate(start);
            }
            Change::Copies { zone, count } => {
                for _ in 0..count {
                    let card = self.board.top(zone as usize).unwrap_or_default();
                    self.undo(Change::Card { card, from: NOWHERE, at: 0 });
                }
            }
            Change::Shuffle { zone, draws } => {
                let cards = &mut self.board.piles[zone as usize].cards;
                let start = self.kept.len() - cards.len();
                cards.copy_from_slice(&self.kept[start..]);
                self.kept.truncate(start);
                self.slots[Slots::DRAWS] = draws;
            }
            _ => {
                self.ending = None;
                self.winners.clear();
            }
        }
    }

    /// Logs a change while the table is as it left it: just after it is made, or just before it is undone.
    #[cold]
    fn narrate(&mut self, change: Change) {
        let board = &self.board;
        let located = |card: u32| {
            board.find(Value::card(card as usize)).map_or((NOWHERE, 0), |(zone, at)| (zone as u32, at as u32))
        };
        let moved = |block: Block, reversed: bool| {
            let cards = board.piles[block.to as usize].cards[block.place as usize..][..block.count as usize].to_vec();
            Event::Moved { cards, block, reversed }
        };
        let event = match change {
            Change::Set { slot, was } => Event::Set { slot: slot as usize, was },
            Change::Card { card, from, at } => {
                let (to, place) = located(card);
                // A masked zone does not say where the card was, so that is worked out.
                let at = match board.piles.get(from as usize).filter(|pile| pile.keeping == Keeping::Masked) {
                    Some(_) => board
                        .cards(from as usize)
                        .filter(|&other| board.definitions[other as usize] < board.definitions[card as usize])
                        .count() as u32,
                    None => at,
                };
                Event::Moved { cards: vec![card], block: Block { from, at, to, place, count: 1 }, reversed: false }
            }
            Change::Block(block, reversed) => moved(block, reversed),
            Change::Copies { zone, count } => moved(
                Block { from: NOWHERE, at: 0, to: zone, place: board.piles[zone as usize].count - count, count },
                false,
            ),
            Change::Flip { card } => {
                Event::Flipped { card, zone: located(card).0, at: located(card).1, face_up: !board.is_face_down(card) }
            }
            Change::Shuffle { zone, draws } => {
                let now: Map<u32, u32> = board.cards(zone as usize).zip(0..).collect();
                let was = self.kept[self.kept.len() - now.len()..].iter().map(|card| now[card]).collect();
                Event::Shuffled { zone, was, draws }
            }
            Change::End => Event::Ended,
            Change::Step { index, next, kept } => {
                Event::Stepped { index, next, stretch: self.kept[self.kept.len() - kept as usize..].to_vec() }
            }
        };
        self.tell(|_| event);
    }
}

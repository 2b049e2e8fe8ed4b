//! The changes that plans make, each recorded on the trail.

use super::{Change, Event, Holder, Keeping, NOWHERE, Spot, State, Stream, Word};
use crate::{
    check::{Ending, Route},
    model::Value,
};

impl State {
    #[inline(always)]
    pub fn set_word(&mut self, word: usize, value: Value) {
        let was = std::mem::replace(&mut self.position.words[word], value);
        self.record(Change::Set { word: word as u32, was });
    }

    #[inline]
    pub fn set(&mut self, holder: Holder, value: Value) {
        self.set_word(self.layout.word_of(holder), value);
    }

    /// Moves a card to a zone, or with [`NOWHERE`] off the table.
    #[inline(always)]
    pub fn move_card(&mut self, card: u32, to: u32, spot: Spot) {
        let (from, spot) = self.carry(card, to, spot);
        self.record(Change::Card { card, from, spot });
    }

    /// Moves a card and those over it, `count` in all, to one end of a zone.
    #[inline]
    pub fn move_cards(&mut self, lowest: u32, count: usize, to: usize, to_bottom: bool, reversed: bool) {
        let Some(from) = self.zone_of(lowest) else { return };
        let is_ordered = |zone: usize| self.keeping(zone) == Keeping::Ordered;
        if count > 1 && is_ordered(from) && is_ordered(to) {
            let (spot, lowest) = self.shift(lowest, count, to, Spot::end(to_bottom), reversed);
            self.record(Change::Block { lowest, count: count as u32, from: from as u32, spot, reversed });
        } else if count == 1 || from != to {
            // Taken from the top down they come out reversed, unless each goes under the last.
            let downward = reversed != to_bottom;
            let mut next = if downward { self.upward(Some(lowest)).take(count).last() } else { Some(lowest) };
            for _ in 0..count {
                let Some(card) = next else { break };
                next = if downward { self.beneath(card) } else { self.upon(card) };
                self.move_card(card, to as u32, Spot::end(to_bottom));
            }
        }
    }

    /// Deals cards one at a time, round and round some zones.
    #[inline]
    pub fn deal_round(&mut self, from: usize, count: usize, zones: &[Value], route: Route) {
        let spot = Spot::end(route.to_bottom);
        let is_plain = !route.from_bottom && route.face_up.is_none() && self.keeping(from) == Keeping::Ordered;
        // Where nothing is recorded, nobody sees the pile between one card and the next.
        if is_plain && !self.recording && count > 0 && !zones.contains(&Value::zone(from)) {
            return self.scatter(from, count, zones, spot);
        }
        for zone in zones.iter().cycle().take(count) {
            let card = if route.from_bottom { self.bottom(from) } else { self.top(from) }.unwrap_or_default();
            self.route_card(card, zone.index(), spot, route);
        }
    }

    /// Moves a card, and turns it if the route says so.
    #[inline(always)]
    pub fn route_card(&mut self, card: u32, to: usize, spot: Spot, route: Route) {
        if let Some(up) = route.face_up {
            self.face_in_passing(card, up);
        }
        self.move_card(card, to as u32, spot);
    }

    #[inline]
    pub fn face(&mut self, card: u32, up: bool) {
        if self.is_face_down(card) == up {
            self.turn_over(card);
            self.record(Change::Flip { card });
        }
    }

    /// Turns a card that is on its way elsewhere.
    #[inline]
    pub fn face_in_passing(&mut self, card: u32, up: bool) {
        if self.is_face_down(card) == up {
            self.face(card, up);
            if let Some(Event::Flipped { in_passing, .. }) = self.events.as_mut().and_then(|events| events.last_mut()) {
                *in_passing = true;
            }
        }
    }

    /// Notes that players are being shown or told something.
    #[inline]
    pub fn inform(&mut self) {
        self.record(Change::Told);
    }

    /// Takes a card off the table. It leaves face up, with its counters as they started.
    #[inline]
    pub fn destroy(&mut self, card: u32) {
        self.face_in_passing(card, true);
        self.reset_counters_of(card);
        self.move_card(card, NOWHERE, Spot::TOP);
    }

    /// A random number from 0 to `count` - 1. Picks have a stream of their own, so that they change no shuffle.
    #[inline]
    pub fn pick(&mut self, count: usize) -> usize {
        let mut stream = Stream::of_picks(self.seed, self.word(Word::Picks).bits());
        let picked = stream.below(count);
        self.set(Holder::Picks, Value(stream.draws as i64));
        picked
    }

    /// Swaps two cards that both lie somewhere.
    pub fn exchange(&mut self, first: u32, second: u32) {
        let is_lower = match (self.zone_of(first), self.zone_of(second)) {
            (one, other) if one == other => self.place(first) <= self.place(second),
            (one, other) => one < other,
        };
        let (lower, upper) = if is_lower { (first, second) } else { (second, first) };
        let (Some(low_zone), Some(high_zone)) = (self.zone_of(lower), self.zone_of(upper)) else { return };
        let low_spot = self.spot_of(lower);
        let high_spot = if low_zone == high_zone { Spot::over(Some(upper)) } else { self.spot_of(upper) };
        self.move_card(lower, high_zone as u32, high_spot);
        self.move_card(upper, low_zone as u32, low_spot);
    }

    /// Shuffles an ordered zone. `order` has its cards from bottom to top, and the last `settled` of them stay there.
    pub fn shuffle(&mut self, zone: usize, order: &mut [u32], settled: usize) {
        let draws = self.word(Word::Draws);
        if self.recording {
            let mut kept = std::mem::take(&mut self.kept);
            kept.extend(self.cards(zone));
            self.kept = kept;
        }
        let rest = order.len() - settled;
        Stream::of_table(self.seed, draws.bits()).shuffle(&mut order[..rest]);
        self.reorder(zone, order);
        self.position.words[Word::Draws as usize].0 += order.len().max(1) as i64;
        self.record(Change::Shuffle { zone: zone as u32, draws });
    }

    pub fn end(&mut self, ending: Ending, winners: impl IntoIterator<Item = u32>) {
        self.position.ending = Some(ending);
        self.position.winners.extend(winners);
        self.record(Change::End);
    }

    /// The party takes the counterparty's cards. The house is no zone.
    #[inline]
    pub fn trick(&mut self, party: Option<usize>, counterparty: Option<usize>, moves: bool) {
        let start = self.events().len();
        self.tell(|state| Event::Tricked {
            party,
            counterparty,
            cards: state.definitions_of(counterparty),
            moves,
            parts: 0,
        });
        if let (None, Some(zone)) = (party, counterparty) {
            self.tell(|state| Event::Shown { cards: state.cards(zone).collect(), audience: None, by_place: true });
            let mut house = std::mem::take(&mut self.position.house);
            house.make_trick(self.cards(zone).map(|card| self.definition(card)));
            self.position.house = house;
            self.record(Change::Trick);
        }
        match (party, counterparty.filter(|_| moves)) {
            (Some(to), Some(from)) => {
                if let Some(lowest) = self.bottom(from) {
                    self.move_cards(lowest, self.count(from), to, false, false);
                }
            }
            (None, Some(from)) => {
                while let Some(card) = self.top(from) {
                    self.destroy(card);
                }
            }
            (Some(to), None) => self.copy(counterparty, to),
            (None, None) => {}
        }
        if let Some([Event::Tricked { parts, .. }, later @ ..]) =
            self.events.as_mut().map(|events| &mut events[start..])
        {
            *parts = later.len();
        }
    }

    fn definitions_of(&self, zone: Option<usize>) -> Vec<u32> {
        match zone {
            Some(zone) => self.cards(zone).map(|card| self.definition(card)).collect(),
            None => self.house().cards().collect(),
        }
    }

    /// Puts copies of a zone's cards, or of the house's, on top of a zone.
    fn copy(&mut self, from: Option<usize>, to: usize) {
        let (is_ordered, before) = (self.keeping(to) == Keeping::Ordered, self.card_count());
        let add = |state: &mut Self, definition: u32, model: Option<u32>| {
            let card = state.create(definition);
            state.tell(|_| Event::Created { card, model, face_up: true, covert: None });
            let (from, spot) = state.carry(card, to as u32, Spot::TOP);
            if !is_ordered {
                state.record(Change::Card { card, from, spot });
            }
        };
        match from {
            Some(zone) => {
                let mut next = self.bottom(zone);
                while let Some(card) = next {
                    add(self, self.definition(card), Some(card));
                    next = self.upon(card);
                }
            }
            None => self.definitions_of(None).into_iter().for_each(|definition| add(self, definition, None)),
        }
        if is_ordered && self.card_count() > before {
            self.record(Change::Copies { zone: to as u32, count: (self.card_count() - before) as u32 });
        }
    }

    /// Ends a step at the decision that the plan has come to.
    pub fn wait(&mut self) {
        self.record(Change::Wait);
    }

    /// Ends the current card's plan. The next card becomes current, or else the nearest earlier one of the definition
    /// `again`; it says whether there was one.
    #[inline]
    pub fn finish(&mut self, again: Option<u32>) -> bool {
        let index = self.house().index() as u32;
        self.leave_plan();
        let mut stretch = 0;
        if let Some(target) = again {
            self.drop_tricks();
            let before = self.kept.len();
            if !self.position.house.go_back(target, &mut self.kept) {
                return false;
            }
            stretch = self.kept.len() - before;
            self.kept.truncate(if self.recording { usize::MAX } else { before });
        } else {
            self.position.house.advance();
        }
        self.record(Change::Step { index, next: self.house().index() as u32, kept: stretch as u32 });
        true
    }

    /// Passes a card that has no plan, and needs no record.
    #[inline]
    pub fn pass(&mut self) {
        self.position.house.advance();
    }

    #[inline]
    fn drop_tricks(&mut self) {
        let tokens = self.house().made().len();
        if tokens > 0 {
            if self.recording {
                self.kept.extend(self.position.house.made());
            }
            self.position.house.unmake(0);
            self.record(Change::Dropped { kept: tokens as u32 });
        }
    }

    /// Forgets where the current card's plan is.
    #[inline]
    pub fn leave_plan(&mut self) {
        self.position.waiting = None;
        self.position.stack.clear();
        self.position.words[Word::Again as usize..=Word::Calls as usize].fill(Value(0));
    }

    /// Takes every card off the table, as it would be were it new, and forgets how many picks there have been. Nothing
    /// is recorded.
    pub fn clear_table(&mut self) {
        for card in 0..self.card_count() as u32 {
            self.carry(card, NOWHERE, Spot::TOP);
            self.open_counters_of(card);
            if self.is_face_down(card) {
                self.turn_over(card);
            }
        }
        self.position.words[Word::Picks as usize] = Value(0);
    }

    /// Sets how many random numbers have been used, in a table that is being read.
    pub fn set_draws(&mut self, draws: u64) {
        self.position.words[Word::Draws as usize] = Value(draws as i64);
    }
}

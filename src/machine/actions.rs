//! The changes that plans make, each recorded on the trail.

use super::{Block, Change, Event, Keeping, Machine, NOWHERE, Stream};
use crate::{
    check::{Ending, Slots},
    model::{Code, Map, Set, Span, Value, limits},
};

impl Machine {
    #[inline(always)]
    pub fn set(&mut self, slot: usize, value: Value) {
        let was = std::mem::replace(&mut self.slots[slot], value);
        self.record(Change::Set { slot: slot as u32, was });
    }

    /// Moves a card to a position in a zone, or on top if that is past it.
    #[inline(always)]
    pub fn move_card(&mut self, card: u32, to: u32, place: u32) {
        let (from, at) = self.board.carry(card, to, place);
        self.record(Change::Card { card, from, at });
    }

    /// Moves `count` cards from position `at` to the top or bottom of a zone.
    #[inline]
    pub fn move_cards(&mut self, (from, at): (usize, usize), count: usize, to: usize, to_bottom: bool, reversed: bool) {
        let ordered = |zone: usize| self.board.piles[zone].keeping == Keeping::Ordered;
        if count == 1 {
            let card = self.board.card_at(from, at).unwrap_or_default();
            self.move_card(card, to as u32, if to_bottom { 0 } else { u32::MAX });
        } else if count > 1 && ordered(from) && ordered(to) {
            let place = if to_bottom { 0 } else { self.board.count(to) - if from == to { count } else { 0 } };
            self.board.shift((from, at), count, (to, place), reversed);
            let [from, at, to, place, count] = [from, at, to, place, count].map(|number| number as u32);
            self.record(Change::Block(Block { from, at, to, place, count }, reversed));
        } else if from != to || ordered(from) {
            // Taken from the top down they come out reversed, unless each goes under the last.
            let downward = reversed != to_bottom;
            for taken in 0..count {
                let card =
                    self.board.card_at(from, if downward { at + count - 1 - taken } else { at }).unwrap_or_default();
                self.move_card(card, to as u32, if to_bottom { 0 } else { u32::MAX });
            }
        }
    }

    #[inline]
    pub fn face(&mut self, card: u32, up: bool) {
        if self.board.is_face_down(card) == up {
            self.board.turn_over(card);
            self.record(Change::Flip { card });
        }
    }

    pub fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
        self.record(Change::End);
    }

    /// Whether the history has room for more.
    pub fn has_room(&mut self, more: usize, span: Span) -> bool {
        let room = self.trail.len() + self.kept.len() + (self.board.places.len() - self.board.permanent) + more
            <= limits::CHANGES;
        if !room {
            self.fail(Code::Limit, span, format!("the history passed the limit of {} changes", limits::CHANGES), &[]);
        }
        room
    }

    pub fn shuffle(&mut self, zone: usize, span: Span) {
        let draws = self.slots[Slots::DRAWS];
        if self.board.piles[zone].keeping != Keeping::Ordered {
            self.fail(Code::Step, span, "{} is kept sorted, so it cannot be shuffled", &[Value::zone(zone)]);
            return;
        }
        self.kept.extend(&self.board.piles[zone].cards);
        let named = if draws == Value(0) && self.deal.is_some() { self.stack_deck(zone, span) } else { 0 };
        let (cards, mut stream) = (&mut self.board.piles[zone].cards, Stream::of_table(self.seed, draws.0 as u64));
        let rest = cards.len() - named;
        stream.shuffle(&mut cards[..rest]);
        self.slots[Slots::DRAWS] = Value(draws.0 + cards.len().max(1) as i64);
        self.record(Change::Shuffle { zone: zone as u32, draws });
    }

    /// Puts the deal's cards on top, and says how many they are.
    fn stack_deck(&mut self, zone: usize, span: Span) -> usize {
        let Some(deal) = self.deal.clone() else { return 0 };
        let cards = &self.board.piles[zone].cards;
        let mut copies: Map<u32, Vec<u32>> = Map::with_capacity_and_hasher(cards.len(), Default::default());
        cards.iter().for_each(|&card| copies.entry(self.board.definitions[card as usize]).or_default().push(card));
        let mut named = Vec::with_capacity(cards.len());
        for &definition in &deal.cards {
            let Some(card) = copies.get_mut(&definition).and_then(Vec::pop) else {
                let problem = if copies.contains_key(&definition) {
                    "the deal names {} too often"
                } else {
                    "the deal names {}, which is not among the cards shuffled"
                };
                self.fail(Code::Request, span, problem, &[self.house_card(Some(definition))]);
                return 0;
            };
            named.push(card);
        }
        let taken: Set<u32> = named.iter().copied().collect();
        let mut order: Vec<u32> = cards.iter().copied().filter(|card| !taken.contains(card)).collect();
        if let Some(&left) = order.first().filter(|_| !deal.open) {
            let message = format!(
                "the deal has {} of the {} cards shuffled and lacks {{}}; end it in `...` to leave the rest to chance",
                named.len(),
                cards.len()
            );
            self.fail(Code::Request, span, message, &[Value::card(left as usize)]);
            return 0;
        }
        order.extend(named.iter().rev());
        self.board.piles[zone].cards = order;
        named.len()
    }

    /// The party takes the counterparty's cards. The house is no zone.
    #[inline]
    pub fn trick(&mut self, party: Option<usize>, counterparty: Option<usize>, moves: bool, span: Span) {
        let count = counterparty.map_or(self.house.card_count(), |zone| self.board.count(zone));
        let held = party.map_or(self.house.card_count(), |zone| self.board.count(zone));
        if party == counterparty {
            self.fail(Code::Step, span, "{} cannot trick themselves", &[Value::zone(party.unwrap_or_default())]);
        } else if held + count > limits::CARDS || self.house.token_count() > 4 * limits::CARDS {
            self.fail(
                Code::Limit,
                span,
                format!("tricks passed the limit of {} cards in one sequence", limits::CARDS),
                &[],
            );
        } else if party.is_none() && self.house.depth() >= limits::TRICK_DEPTH {
            self.fail(
                Code::Limit,
                span,
                format!("tricks are nested past the limit of {} deep", limits::TRICK_DEPTH),
                &[],
            );
        } else if self.spend(count / 64, span) {
            self.tell(|machine| Event::Tricked {
                party,
                counterparty,
                cards: machine.definitions_of(counterparty),
                moves,
            });
            if let (None, Some(zone)) = (party, counterparty) {
                self.house.make_trick(self.board.cards(zone).map(|card| self.board.definitions[card as usize]));
            }
            if (party.is_some() || moves) && self.has_room(count, span) {
                self.unlogged(|machine| machine.hand_over(party, counterparty, moves));
            }
        }
    }

    fn definitions_of(&self, zone: Option<usize>) -> Vec<u32> {
        match zone {
            Some(zone) => self.board.cards(zone).map(|card| self.board.definitions[card as usize]).collect(),
            None => self.house.cards().collect(),
        }
    }

    /// What a trick does to hands.
    fn hand_over(&mut self, party: Option<usize>, counterparty: Option<usize>, moves: bool) {
        match (party, counterparty.filter(|_| moves)) {
            (Some(to), Some(from)) => self.move_cards((from, 0), self.board.count(from), to, false, false),
            (None, Some(from)) => {
                while let Some(card) = self.board.top(from) {
                    self.face(card, true);
                    self.move_card(card, NOWHERE, 0);
                }
            }
            (Some(zone), None) => {
                let (definitions, ordered) =
                    (self.definitions_of(counterparty), self.board.piles[zone].keeping == Keeping::Ordered);
                for &definition in &definitions {
                    let card = self.board.create(definition);
                    if ordered {
                        self.board.lay(card, zone as u32, u32::MAX)
                    } else {
                        self.move_card(card, zone as u32, 0)
                    }
                }
                if ordered && !definitions.is_empty() {
                    self.record(Change::Copies { zone: zone as u32, count: definitions.len() as u32 });
                }
            }
            (None, None) => {}
        }
    }

    /// Ends a step whose plan has run, unless its `again` has nowhere to go.
    #[inline(always)]
    pub fn finish_step(&mut self, recorded: bool) -> bool {
        let index = self.house.index() as u32;
        if let (Some((None, _)), None) = (self.again, self.ending) {
            self.house.unmake(0);
            self.record(Change::Step { index, next: index, kept: 0 });
            return true;
        }
        self.move_on(index, recorded)
    }

    #[inline(never)]
    fn move_on(&mut self, index: u32, recorded: bool) -> bool {
        let kept = self.kept.len();
        match self.again.filter(|_| self.ending.is_none()) {
            None => self.house.advance(),
            Some((target, span)) => {
                let target = target.or(self.house.current()).unwrap_or_default();
                if !self.house.go_back(target, &mut self.kept) {
                    self.fail(
                        Code::Step,
                        span,
                        "{} is not an earlier card of this list",
                        &[self.house_card(Some(target))],
                    );
                    return false;
                }
            }
        }
        if recorded {
            self.record(Change::Step { index, next: self.house.index() as u32, kept: (self.kept.len() - kept) as u32 });
        }
        true
    }
}

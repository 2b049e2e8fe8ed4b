//! Reading where the cards lie.

use super::{CardWord, Keeping, State, Word, ZoneWord};
use crate::model::{Tag, Value, bits};

/// A zone, and a position in it from 0 at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub zone: usize,
    pub position: usize,
}

#[inline(always)]
fn linked(link: Value) -> Option<u32> {
    link.exists().then(|| link.index() as u32)
}

impl State {
    #[inline(always)]
    pub(super) fn of_card(&self, card: u32, word: CardWord) -> Value {
        self.position.words[self.layout.card(card as usize, word)]
    }

    #[inline(always)]
    pub(super) fn of_zone(&self, zone: usize, word: ZoneWord) -> Value {
        self.position.words[self.layout.zone(zone, word)]
    }

    #[inline]
    pub fn card_count(&self) -> usize {
        self.word(Word::CardCount).index()
    }

    /// The card that a value is.
    #[inline]
    pub fn as_card(&self, value: Value) -> Option<u32> {
        Some(value.index_as(Tag::Card)).filter(|&card| card < self.card_count()).map(|card| card as u32)
    }

    /// The zone that a value is.
    #[inline]
    pub fn as_zone(&self, value: Value) -> Option<usize> {
        Some(value.index_as(Tag::Zone)).filter(|&zone| zone < self.layout.zone_count)
    }

    #[inline]
    pub fn definition(&self, card: u32) -> u32 {
        self.of_card(card, CardWord::Definition).index() as u32
    }

    #[inline]
    pub fn is_face_down(&self, card: u32) -> bool {
        self.of_card(card, CardWord::FaceUp) == Value::FALSE
    }

    #[inline]
    pub fn zone_of(&self, card: u32) -> Option<usize> {
        linked(self.of_card(card, CardWord::Zone)).map(|zone| zone as usize)
    }

    #[inline]
    pub fn count(&self, zone: usize) -> usize {
        self.of_zone(zone, ZoneWord::Count).index()
    }

    #[inline]
    pub fn keeping(&self, zone: usize) -> Keeping {
        Keeping::from_word(self.of_zone(zone, ZoneWord::Keeping))
    }

    /// The mask of the zones that the cards of a mask lie in.
    #[inline]
    pub fn zones_of(&self, cards: u64) -> u64 {
        let zone = |card: usize| self.of_card(card as u32, CardWord::Zone).index_as(Tag::Zone);
        bits(cards)
            .fold(0, |mask, card| mask | self.of_zone(zone(card).min(self.layout.zone_count), ZoneWord::Bit).bits())
    }

    /// A zone's cards, if the layout keeps masks.
    #[inline]
    pub fn mask(&self, zone: usize) -> u64 {
        self.of_zone(zone, ZoneWord::Mask).bits()
    }

    #[inline]
    pub fn top(&self, zone: usize) -> Option<u32> {
        match self.keeping(zone) {
            Keeping::Masked => self.mask(zone).checked_ilog2(),
            Keeping::Ordered | Keeping::Sorted => linked(self.of_zone(zone, ZoneWord::Top)),
        }
    }

    #[inline]
    pub fn bottom(&self, zone: usize) -> Option<u32> {
        match self.keeping(zone) {
            Keeping::Masked => bits(self.mask(zone)).next().map(|card| card as u32),
            Keeping::Ordered | Keeping::Sorted => linked(self.of_zone(zone, ZoneWord::Bottom)),
        }
    }

    /// The card that this one lies on.
    #[inline(always)]
    pub fn beneath(&self, card: u32) -> Option<u32> {
        linked(self.of_card(card, CardWord::Below))
            .or_else(|| (self.masked_with(card) & ((1 << (card % 64)) - 1)).checked_ilog2())
    }

    /// The card that lies on this one.
    #[inline(always)]
    pub fn upon(&self, card: u32) -> Option<u32> {
        let masked = || bits(self.masked_with(card) & (!1 << (card % 64))).next().map(|card| card as u32);
        linked(self.of_card(card, CardWord::Above)).or_else(masked)
    }

    /// The mask of a card's zone, if that has no links.
    #[inline]
    fn masked_with(&self, card: u32) -> u64 {
        self.zone_of(card).filter(|&zone| self.keeping(zone) == Keeping::Masked).map_or(0, |zone| self.mask(zone))
    }

    /// A card and those over it, from the bottom up.
    #[inline(always)]
    pub fn upward(&self, card: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(card, |&card| self.upon(card))
    }

    #[inline]
    pub fn downward(&self, card: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(card, |&card| self.beneath(card))
    }

    /// A zone's cards, from bottom to top.
    #[inline]
    pub fn cards(&self, zone: usize) -> impl Iterator<Item = u32> {
        self.upward(self.bottom(zone))
    }

    /// How many cards a card and those over it are.
    #[inline]
    pub fn stack_height(&self, card: u32) -> usize {
        match self.masked_with(card) {
            0 => std::iter::successors(Some(card), |&card| linked(self.of_card(card, CardWord::Above))).count(),
            mask => (mask >> (card % 64)).count_ones() as usize,
        }
    }

    /// The cards of a zone that has links, from bottom to top.
    #[inline]
    pub fn linked_cards(&self, zone: usize) -> impl Iterator<Item = u32> {
        std::iter::successors(linked(self.of_zone(zone, ZoneWord::Bottom)), |&card| {
            linked(self.of_card(card, CardWord::Above))
        })
    }

    /// Where a card lies. It takes as long as the card is far from the nearer end of its zone.
    #[inline]
    pub fn place(&self, card: u32) -> Option<Place> {
        let zone = self.zone_of(card)?;
        if self.keeping(zone) == Keeping::Masked {
            return Some(Place { zone, position: (self.mask(zone) & ((1 << (card % 64)) - 1)).count_ones() as usize });
        }
        let (mut lower, mut upper, mut distance) = (card, card, 0);
        loop {
            match (linked(self.of_card(lower, CardWord::Below)), linked(self.of_card(upper, CardWord::Above))) {
                (None, _) => return Some(Place { zone, position: distance }),
                (_, None) => return Some(Place { zone, position: self.count(zone) - 1 - distance }),
                (Some(below), Some(above)) => (lower, upper, distance) = (below, above, distance + 1),
            }
        }
    }

    /// The card at a place. It takes as long as that is far from an end of its zone, or from the last one fetched.
    pub fn card_at(&self, Place { zone, position }: Place) -> Option<u32> {
        let last = self.count(zone).checked_sub(1).filter(|&last| position <= last)?;
        let finger =
            self.finger.filter(|(place, _)| place.zone == zone).map(|(place, card)| (place.position, Some(card)));
        let starts = [(0, self.bottom(zone)), (last, self.top(zone))].into_iter().chain(finger);
        let (start, card) = starts.min_by_key(|(start, _)| start.abs_diff(position))?;
        if start <= position {
            self.upward(card).nth(position - start)
        } else {
            self.downward(card).nth(start - position)
        }
    }

    /// The same, remembering the card for next time, and with how many cards were passed on the way to it.
    pub fn fetch(&mut self, place: Place) -> (Option<u32>, usize) {
        let (card, count) = (self.card_at(place), self.count(place.zone));
        let near = self
            .finger
            .filter(|(last, _)| last.zone == place.zone)
            .map_or(count, |(last, _)| last.position.abs_diff(place.position));
        self.finger = card.map(|card| (place, card));
        (card, near.min(place.position).min(count.saturating_sub(place.position)))
    }

    /// Every card of a definition, wherever it lies.
    pub fn copies(&self, definition: u32) -> impl Iterator<Item = u32> {
        let made = (self.first[self.first.len() - 1]..self.card_count() as u32)
            .filter(move |&card| self.definition(card) == definition);
        (self.first[definition as usize]..self.first[definition as usize + 1]).chain(made)
    }

    /// The copy that an id means: the first that lies anywhere, hands first.
    pub fn first_copy(&self, definition: u32) -> Option<u32> {
        self.find_first_copy(definition).0
    }

    /// The same, with how many cards were looked at.
    #[inline]
    pub fn find_first_copy(&self, definition: u32) -> (Option<u32>, usize) {
        let own = self.first[definition as usize + 1] - self.first[definition as usize];
        let mut passed = own as usize + self.card_count() - self.first[self.first.len() - 1] as usize;
        let (zone, card, is_alone) = self.copies(definition).fold((usize::MAX, None, true), |best, card| {
            match self.zone_of(card).unwrap_or(usize::MAX) {
                zone if zone < best.0 => (zone, Some(card), true),
                zone => (best.0, best.1, best.2 && zone > best.0),
            }
        });
        if is_alone || card.is_none() {
            return (card, passed);
        }
        (self.cards(zone).inspect(|_| passed += 1).find(|&card| self.definition(card) == definition), passed)
    }
}

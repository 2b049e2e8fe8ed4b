//! Taking cards out of zones and putting them in. Nothing here is recorded.

use std::hint::select_unpredictable;

use super::{CardWord, Keeping, Layout, NOWHERE, State, Word, ZoneWord};
use crate::model::Value;

/// Where in a zone a card goes. In a sorted zone it decides only among the card's own copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(u32);

impl Spot {
    pub const TOP: Self = Self(u32::MAX);
    pub const BOTTOM: Self = Self(u32::MAX - 1);

    /// Straight over this card, or at the bottom if there is none.
    #[inline(always)]
    pub fn over(card: Option<u32>) -> Self {
        card.map_or(Self::BOTTOM, Self)
    }

    #[inline(always)]
    pub fn end(bottom: bool) -> Self {
        if bottom { Self::BOTTOM } else { Self::TOP }
    }

    #[inline(always)]
    fn upon(below: Value) -> Self {
        Self(select_unpredictable(below.exists(), below.index() as u32, Self::BOTTOM.0))
    }

    #[inline]
    pub(super) fn card(self) -> Option<u32> {
        (self.0 < Self::BOTTOM.0).then_some(self.0)
    }
}

#[inline(always)]
fn bit(card: Value) -> u64 {
    u64::from(card.exists()) << (card.index() % 64)
}

/// A position's words, borrowed with a copy of their layout so that both stay in registers while they are written.
struct Links<'s> {
    words: &'s mut [Value],
    layout: Layout,
}

impl Links<'_> {
    #[inline(always)]
    fn card(&mut self, card: u32) -> &mut [Value; Layout::CARD_WORDS] {
        let start = self.layout.card(card as usize, CardWord::Zone);
        (&mut self.words[start..start + Layout::CARD_WORDS]).try_into().expect("this is a record's length")
    }

    #[inline(always)]
    fn toggle(&mut self, word: usize, bits: u64) {
        self.words[word].0 ^= bits as i64;
    }

    /// Makes two cards of a zone neighbours. A missing one stands for that end of the zone.
    #[inline(always)]
    fn join(&mut self, zone: usize, lower: Value, upper: Value) {
        // These are branches so that the addresses are known early, and later loads need not wait for them.
        if lower.exists() {
            self.card(lower.index() as u32)[CardWord::Above as usize] = upper;
        } else {
            self.words[self.layout.zone(zone, ZoneWord::Bottom)] = upper;
        }
        if upper.exists() {
            self.card(upper.index() as u32)[CardWord::Below as usize] = lower;
        } else {
            self.words[self.layout.zone(zone, ZoneWord::Top)] = lower;
        }
    }

    /// Counts the cards of a mask into or out of a zone. It says how that is kept, and gives its bit if it has become
    /// empty or stopped being so.
    #[inline(always)]
    fn tally(&mut self, zone: usize, count: i64, cards: u64) -> (Keeping, u64) {
        let start = self.layout.zone(zone, ZoneWord::Top);
        let record = &mut self.words[start..start + Layout::ZONE_WIDTH];
        let before = record[ZoneWord::Count as usize].0;
        record[ZoneWord::Count as usize].0 = before + count;
        // Where masks are not kept these words are written all the same, which is quicker than asking.
        record[ZoneWord::Mask as usize].0 ^= cards as i64;
        let [keeping, family, bit] =
            [ZoneWord::Keeping, ZoneWord::Family, ZoneWord::Bit].map(|word| record[word as usize]);
        self.toggle(family.index(), cards);
        let emptiness_changes = if count > 0 { before == 0 } else { before + count == 0 };
        (Keeping::from_word(keeping), select_unpredictable(emptiness_changes, bit.bits(), 0))
    }

    /// A stretch that ends at `highest` comes between two cards, or leaves them. It matters only at the top.
    #[inline(always)]
    fn change_top(&mut self, highest: u32, below: Value, above: Value) {
        if !above.exists() {
            self.toggle(Word::Tops as usize, 1 << (highest % 64) ^ bit(below));
        }
    }

    /// Takes a linked stretch out of its zone, and says where it was.
    #[inline(always)]
    fn unlink(&mut self, zone: usize, lowest: u32, highest: u32) -> Spot {
        let (below, above) =
            (self.card(lowest)[CardWord::Below as usize], self.card(highest)[CardWord::Above as usize]);
        self.join(zone, below, above);
        self.change_top(highest, below, above);
        Spot::upon(below)
    }

    /// Puts a linked stretch into a zone.
    #[inline(always)]
    fn link(&mut self, zone: usize, lowest: u32, highest: u32, spot: Spot) {
        let (below, above) = match spot {
            Spot::TOP => (self.words[self.layout.zone(zone, ZoneWord::Top)], Value::MISSING),
            Spot::BOTTOM => (Value::MISSING, self.words[self.layout.zone(zone, ZoneWord::Bottom)]),
            Spot(under) => (Value::card(under as usize), self.card(under)[CardWord::Above as usize]),
        };
        self.join(zone, below, Value::card(lowest as usize));
        self.join(zone, Value::card(highest as usize), above);
        self.change_top(highest, below, above);
    }
}

impl State {
    #[inline(always)]
    fn links(&mut self) -> Links<'_> {
        self.finger = None;
        Links { words: &mut self.position.words, layout: self.layout }
    }

    /// Where a card lies in its zone. One that has no links needs no spot.
    #[inline(always)]
    pub(super) fn spot_of(&self, card: u32) -> Spot {
        Spot::upon(self.of_card(card, CardWord::Below))
    }

    /// Lifts a card and lays it in a zone, or nowhere, and says which zone and spot it had.
    #[inline(always)]
    pub(super) fn carry(&mut self, card: u32, to: u32, spot: Spot) -> (u32, Spot) {
        let mut links = self.links();
        let from = links.card(card)[CardWord::Zone as usize];
        let from = if from.exists() { from.index() as u32 } else { NOWHERE };
        let (was_kept, emptied) =
            if from == NOWHERE { (Keeping::Masked, 0) } else { links.tally(from as usize, -1, 1 << (card % 64)) };
        let left = if was_kept == Keeping::Masked { Spot::BOTTOM } else { links.unlink(from as usize, card, card) };
        self.lay(card, to, if spot.0 == card { left } else { spot }, emptied);
        (from, left)
    }

    /// Lays a lifted card. `emptied` is the bit of the zone that lifting it left empty, if it did.
    #[inline(always)]
    fn lay(&mut self, card: u32, to: u32, spot: Spot, emptied: u64) {
        let mut links = self.links();
        links.card(card)[CardWord::Zone as usize] =
            if to == NOWHERE { Value::MISSING } else { Value::zone(to as usize) };
        let (keeping, filled) =
            if to == NOWHERE { (Keeping::Masked, 0) } else { links.tally(to as usize, 1, 1 << (card % 64)) };
        links.toggle(Word::Occupied as usize, emptied ^ filled);
        match keeping {
            Keeping::Ordered => links.link(to as usize, card, card, spot),
            Keeping::Sorted => self.link_in_order(to as usize, card, spot),
            Keeping::Masked => {
                links.card(card)[CardWord::Below as usize..=CardWord::Above as usize].fill(Value::MISSING)
            }
        }
    }

    /// Lays the top `count` cards of an ordered zone round and round some others, and counts them out of it at once.
    #[inline]
    pub(super) fn scatter(&mut self, from: usize, count: usize, zones: &[Value], spot: Spot) {
        debug_assert!(!zones.is_empty(), "the cards must go somewhere");
        let top = self.of_zone(from, ZoneWord::Top);
        let (mut next, mut cards) = (top, 0);
        for zone in zones.iter().cycle().take(count) {
            let card = next.index() as u32;
            (next, cards) = (self.of_card(card, CardWord::Below), cards ^ 1 << (card % 64));
            self.lay(card, zone.index() as u32, spot, 0);
        }
        let mut links = self.links();
        let (_, emptied) = links.tally(from, -(count as i64), cards);
        links.join(from, next, Value::MISSING);
        links.toggle(Word::Tops as usize, bit(top) ^ bit(next));
        links.toggle(Word::Occupied as usize, emptied);
    }

    /// Links a lifted card into a sorted zone, as near to a spot as the order allows.
    #[inline(never)]
    fn link_in_order(&mut self, zone: usize, card: u32, spot: Spot) {
        let definition = self.definition(card);
        let next = |below: Option<u32>| below.map_or_else(|| self.bottom(zone), |below| self.upon(below));
        let mut below = if spot == Spot::TOP { self.top(zone) } else { spot.card() };
        // Cards are numbered in order, so a neighbour by number that lies here is a short cut through a long zone.
        let mut neighbours = (0..self.first[definition as usize + 1]).rev();
        let mut passes_copies = false;
        while let Some(higher) = below.filter(|&below| self.definition(below) > definition) {
            let neighbour = neighbours.next().filter(|&other| other != card && self.zone_of(other) == Some(zone));
            (below, passes_copies) = (neighbour.or_else(|| self.beneath(higher)), true);
        }
        while let Some(lower) =
            next(below).filter(|&next| self.definition(next) < definition + u32::from(passes_copies))
        {
            below = Some(lower);
        }
        self.links().link(zone, card, card, Spot::over(below));
    }

    /// Moves a card and those over it, `count` in all, from one ordered zone to another. It says which spot they
    /// had, and which is now the lowest.
    #[inline]
    pub(super) fn shift(&mut self, lowest: u32, count: usize, to: usize, spot: Spot, reversed: bool) -> (Spot, u32) {
        let mut links = self.links();
        let from = std::mem::replace(&mut links.card(lowest)[CardWord::Zone as usize], Value::zone(to)).index();
        let (mut highest, mut cards) = (lowest, 1 << (lowest % 64));
        for _ in 1..count {
            highest = links.card(highest)[CardWord::Above as usize].index() as u32;
            cards ^= 1 << (highest % 64);
            links.card(highest)[CardWord::Zone as usize] = Value::zone(to);
        }
        let (_, emptied) = links.tally(from, -(count as i64), cards);
        let left = links.unlink(from, lowest, highest);
        let mut card = lowest;
        for _ in 0..if reversed { count } else { 0 } {
            let record = links.card(card);
            record.swap(CardWord::Below as usize, CardWord::Above as usize);
            card = record[CardWord::Below as usize].index() as u32;
        }
        let (lowest, highest) = if reversed { (highest, lowest) } else { (lowest, highest) };
        let (_, filled) = links.tally(to, count as i64, cards);
        links.toggle(Word::Occupied as usize, emptied ^ filled);
        links.link(to, lowest, highest, spot);
        (left, lowest)
    }

    /// Puts an ordered zone's own cards in another order.
    pub(super) fn reorder(&mut self, zone: usize, cards: &[u32]) {
        let (old_top, mut below, mut links) = (self.of_zone(zone, ZoneWord::Top), Value::MISSING, self.links());
        for card in cards.iter().map(|&card| Value::card(card as usize)) {
            links.join(zone, below, card);
            below = card;
        }
        links.join(zone, below, Value::MISSING);
        links.toggle(Word::Tops as usize, bit(old_top) ^ bit(below));
    }

    #[inline]
    pub(super) fn turn_over(&mut self, card: u32) {
        let (face, mut links) = (Value::boolean(self.is_face_down(card)), self.links());
        links.card(card)[CardWord::FaceUp as usize] = face;
        links.toggle(Word::FaceDown as usize, 1 << (card % 64));
    }

    /// A new copy of a definition, which lies nowhere yet. The layout must allow it.
    pub fn create(&mut self, definition: u32) -> u32 {
        assert!(self.layout.grows, "compiled code takes the number of cards for fixed");
        let (card, words) = (self.card_count(), &mut self.position.words);
        words.truncate(self.layout.card_record(card));
        self.layout.add_card_record(words, Some(definition));
        self.layout.add_card_record(words, None);
        words[Word::CardCount as usize].0 += 1;
        self.open_counters_of(card as u32);
        card as u32
    }

    /// Makes a created card, which lies nowhere, a copy of another definition.
    pub fn redefine(&mut self, card: u32, definition: u32) {
        debug_assert!(self.layout.grows && self.zone_of(card).is_none());
        self.links().card(card)[CardWord::Definition as usize] = Value(definition.into());
    }

    /// Forgets a copy that has left the table, if it is the latest that the trail made.
    pub(super) fn release(&mut self, card: u32) {
        if card as usize + 1 == self.card_count() && card as usize >= self.permanent {
            let words = &mut self.position.words;
            words.truncate(self.layout.card_record(card as usize));
            self.layout.add_card_record(words, None);
            words[Word::CardCount as usize].0 -= 1;
        }
    }
}

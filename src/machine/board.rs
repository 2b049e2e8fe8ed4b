//! Where the cards lie.

use std::sync::Arc;

use crate::{
    check::Rules,
    model::{Tag, Value},
};

/// The place of a card that is in no hand or pile.
pub const NOWHERE: u32 = u32::MAX;

/// How a zone's cards are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// In the order in which they were laid.
    Ordered,
    /// In the order of their definitions.
    Sorted,
    /// Sorted, where there are masks: the mask alone says it all.
    Masked,
}

#[derive(Clone, Debug)]
pub struct Pile {
    /// From bottom to top; unused if the pile is [`Keeping::Masked`].
    pub cards: Vec<u32>,
    pub count: u32,
    /// Where the mask of this pile's whole family starts.
    family: u32,
    pub keeping: Keeping,
}

#[derive(Clone, Debug)]
pub struct Board {
    pub piles: Vec<Pile>,
    /// A mask of cards for each zone, then for each family. Empty if `words` is 0.
    pub masks: Vec<u64>,
    pub words: usize,
    /// Each card's zone.
    pub places: Vec<u32>,
    pub face_down: Vec<u64>,
    /// Each card's definition, and each definition's first card.
    pub definitions: Vec<u32>,
    pub first: Arc<[u32]>,
    /// Cards from this number up were made by the trail, and go when that is undone.
    pub permanent: usize,
}

/// The positions of a word's ones, lowest first.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}

impl Board {
    /// An empty board, with masks if `masked`.
    pub fn new(rules: &Rules, masked: bool) -> Self {
        let (cards, zones) = (rules.cards.card_count(), rules.zones.all.len());
        let words = if masked { cards.div_ceil(64).max(1) } else { 0 };
        let sorted = if masked { Keeping::Masked } else { Keeping::Sorted };
        let pile = |family: usize| Pile {
            cards: Vec::new(),
            count: 0,
            family: ((zones + family) * words) as u32,
            keeping: if rules.zones.families[family].sorted { sorted } else { Keeping::Ordered },
        };
        Self {
            piles: rules.zones.all.values().map(|zone| pile(zone.family)).collect(),
            masks: vec![0; (zones + rules.zones.families.len()) * words],
            words,
            places: vec![NOWHERE; cards],
            face_down: vec![0; cards.div_ceil(64).max(1)],
            definitions: rules.cards.definitions(),
            first: rules.cards.first.clone(),
            permanent: cards,
        }
    }

    pub fn take_position(&mut self, other: &Self) {
        for (pile, theirs) in self.piles.iter_mut().zip(&other.piles) {
            if pile.count != 0 || theirs.count != 0 {
                pile.cards.clone_from(&theirs.cards);
                pile.count = theirs.count;
            }
        }
        self.masks.clone_from(&other.masks);
        self.places.clone_from(&other.places);
        self.face_down.clone_from(&other.face_down);
        self.definitions.clone_from(&other.definitions);
        self.permanent = other.permanent;
    }

    /// Makes these a zone's cards, and says whether they differ from those it had. The board is whole
    /// again once every zone that shares cards with it has been replaced.
    #[inline]
    pub fn replace(&mut self, zone: usize, cards: &[u32]) -> bool {
        let pile = &mut self.piles[zone];
        let same = pile.keeping != Keeping::Masked
            && pile.cards.len() == cards.len()
            && pile.cards.iter().zip(cards).all(|(old, new)| old == new);
        if same && self.words != 0 {
            return false;
        }
        let family = pile.family;
        pile.count = cards.len() as u32;
        if pile.keeping != Keeping::Masked {
            pile.cards.clear();
            pile.cards.extend_from_slice(cards);
        }
        for word in 0..self.words {
            self.masks[family as usize + word] ^= std::mem::take(&mut self.masks[zone * self.words + word]);
        }
        for &card in cards {
            self.places[card as usize] = zone as u32;
            self.toggle(card, zone, family);
        }
        !same
    }

    /// A new copy of a definition, which lies nowhere yet.
    pub fn create(&mut self, definition: u32) -> u32 {
        self.definitions.push(definition);
        self.places.push(NOWHERE);
        self.face_down.resize(self.places.len().div_ceil(64).max(self.face_down.len()), 0);
        self.places.len() as u32 - 1
    }

    /// Forgets a copy that has left the table, if it is the latest that the trail made.
    pub fn release(&mut self, card: u32) {
        if card as usize + 1 == self.places.len() && card as usize >= self.permanent {
            self.definitions.pop();
            self.places.pop();
        }
    }

    #[inline]
    pub fn count(&self, zone: usize) -> usize {
        self.piles[zone].count as usize
    }

    #[inline]
    pub fn is_face_down(&self, card: u32) -> bool {
        self.face_down[card as usize / 64] >> (card % 64) & 1 == 1
    }

    #[inline]
    pub fn turn_over(&mut self, card: u32) {
        self.face_down[card as usize / 64] ^= 1 << (card % 64);
    }

    fn mask(&self, zone: usize) -> &[u64] {
        &self.masks[zone * self.words..][..self.words]
    }

    /// A zone's cards, from bottom to top.
    pub fn cards(&self, zone: usize) -> impl Iterator<Item = u32> {
        let pile = &self.piles[zone];
        let mask = if pile.keeping == Keeping::Masked { self.mask(zone) } else { &[] };
        let masked =
            mask.iter().enumerate().flat_map(|(word, &ones)| bits(ones).map(move |bit| (word * 64 + bit) as u32));
        pile.cards.iter().copied().chain(masked)
    }

    #[inline]
    pub fn card_at(&self, zone: usize, position: usize) -> Option<u32> {
        match self.piles.get(zone)? {
            pile if pile.keeping == Keeping::Masked => self.masked_card_at(zone, position),
            pile => pile.cards.get(position).copied(),
        }
    }

    #[inline(never)]
    fn masked_card_at(&self, zone: usize, position: usize) -> Option<u32> {
        if position.wrapping_add(1) != self.count(zone) {
            return self.cards(zone).nth(position);
        }
        let word = self.mask(zone).iter().rposition(|&ones| ones != 0)?;
        Some(word as u32 * 64 + self.mask(zone)[word].ilog2())
    }

    #[inline]
    pub fn top(&self, zone: usize) -> Option<u32> {
        let pile = self.piles.get(zone)?;
        pile.cards.last().copied().or_else(|| self.masked_card_at(zone, (pile.count as usize).checked_sub(1)?))
    }

    /// The zone that a value's card lies in, and its position there.
    #[inline]
    pub fn find(&self, card: Value) -> Option<(usize, usize)> {
        let card = card.index_as(Tag::Card);
        let zone = *self.places.get(card)? as usize;
        let pile = self.piles.get(zone)?;
        let position = match pile.keeping {
            Keeping::Masked => self.masked_position(zone, card),
            _ => pile.cards.iter().rposition(|&other| other as usize == card)?,
        };
        Some((zone, position))
    }

    fn masked_position(&self, zone: usize, card: usize) -> usize {
        let mask = self.mask(zone);
        let below = mask[..card / 64].iter().copied().chain([mask[card / 64] & ((1 << (card % 64)) - 1)]);
        below.map(u64::count_ones).sum::<u32>() as usize
    }

    #[inline]
    fn toggle(&mut self, card: u32, zone: usize, family: u32) {
        if self.words != 0 {
            let (word, bit) = (card as usize / 64, 1 << (card % 64));
            self.masks[zone * self.words + word] ^= bit;
            self.masks[family as usize + word] ^= bit;
        }
    }

    /// Lifts a card and lays it in a zone, and says which zone and position it had.
    #[inline(always)]
    pub fn carry(&mut self, card: u32, to: u32, position: u32) -> (u32, u32) {
        let from = std::mem::replace(&mut self.places[card as usize], to);
        // Most moves go from a top or a mask to a top or a mask, on a board of one word.
        if let (1, Ok([source, target])) = (self.words, self.piles.get_disjoint_mut([from as usize, to as usize]))
            && (target.keeping == Keeping::Masked || (target.keeping == Keeping::Ordered && position >= target.count))
            && (source.keeping == Keeping::Masked || source.cards.pop_if(|top| *top == card).is_some())
        {
            if target.keeping != Keeping::Masked {
                target.cards.push(card);
            }
            (source.count, target.count) = (source.count - 1, target.count + 1);
            for row in [from, to, source.family, target.family] {
                self.masks[row as usize] ^= 1 << (card % 64);
            }
            return (from, source.count);
        }
        (from, self.carry_in_general(card, from, to, position))
    }

    #[inline(never)]
    fn carry_in_general(&mut self, card: u32, from: u32, to: u32, position: u32) -> u32 {
        let at = self.lift(card, from);
        self.lay(card, to, position);
        at
    }

    /// Takes a card out of its zone, if it has one, and says where in an ordered zone it was.
    #[inline]
    fn lift(&mut self, card: u32, zone: u32) -> u32 {
        let Some(pile) = self.piles.get_mut(zone as usize) else { return 0 };
        pile.count -= 1;
        let (family, mut position) = (pile.family, pile.count as usize);
        if pile.cards.last() == Some(&card) {
            pile.cards.pop();
        } else if pile.keeping != Keeping::Masked {
            position = pile.cards.iter().rposition(|&other| other == card).unwrap_or(0);
            pile.cards.remove(position);
        }
        self.toggle(card, zone as usize, family);
        position as u32
    }

    /// Puts a lifted card at a position of a zone, or on top if that is past it. A sorted zone finds its own.
    #[inline]
    pub fn lay(&mut self, card: u32, zone: u32, position: u32) {
        self.places[card as usize] = zone;
        let Some(pile) = self.piles.get_mut(zone as usize) else { return };
        match pile.keeping {
            Keeping::Masked => {}
            Keeping::Ordered if position >= pile.count => pile.cards.push(card),
            Keeping::Ordered => pile.cards.insert(position as usize, card),
            Keeping::Sorted => {
                let definition = |card: u32| self.definitions[card as usize];
                // Among its own copies, which may face the other way, the position counts.
                let first = pile.cards.partition_point(|&other| definition(other) < definition(card));
                let last = pile.cards.partition_point(|&other| definition(other) <= definition(card));
                pile.cards.insert((position as usize).clamp(first, last), card);
            }
        }
        pile.count += 1;
        let family = pile.family;
        self.toggle(card, zone as usize, family);
    }

    /// Moves cards from one ordered zone to another. `place` counts with the cards already lifted.
    #[inline]
    pub fn shift(&mut self, (from, at): (usize, usize), count: usize, (to, place): (usize, usize), reversed: bool) {
        let Ok([source, target]) = self.piles.get_disjoint_mut([from, to]) else {
            let cards = &mut self.piles[from].cards;
            if place < at {
                cards[place..at + count].rotate_right(count)
            } else {
                cards[at..place + count].rotate_left(count)
            }
            return if reversed {
                cards[place..place + count].reverse()
            };
        };
        let cards = &source.cards[at..at + count];
        target.cards.extend(cards.iter().inspect(|&&card| self.places[card as usize] = to as u32));
        for word in 0..self.words {
            let moved = match count == source.cards.len() {
                true => self.masks[from * self.words + word],
                false => {
                    cards.iter().fold(0, |mask, &card| mask | u64::from(card as usize / 64 == word) << (card % 64))
                }
            };
            for row in [from * self.words, to * self.words, source.family as usize, target.family as usize] {
                self.masks[row + word] ^= moved;
            }
        }
        if at + count == source.cards.len() {
            source.cards.truncate(at)
        } else {
            _ = source.cards.drain(at..at + count)
        }
        if place < target.count as usize {
            target.cards[place..].rotate_right(count);
        }
        if reversed {
            target.cards[place..place + count].reverse();
        }
        source.count -= count as u32;
        target.count += count as u32;
    }
}

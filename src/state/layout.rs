//! Which word of a position holds what.
//!
//! First come the [`Word`]s, then the variables, a mask for each family, the piles' counters, a record for each zone
//! and a record for each card, which ends with its counters. After each family's counters, after the zones and after the
//! cards is one more record that says what is true of a missing one. So a read needs no branch: an index that is out of
//! range is replaced by that one.

use crate::{
    check::{Family, Rules},
    model::Value,
};

/// The words that every position has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// How many random numbers the shuffles have used, and how many picks have been made.
    Draws,
    Picks,
    CardCount,
    /// Which `again` the running plan has passed, or 0.
    Again,
    /// How many calls the running plan is inside.
    Calls,
    /// The cards that are face down, and those on top of a linked zone, as masks.
    FaceDown,
    Tops,
    /// The zones that hold a card, as a mask.
    Occupied,
}

const WORDS: usize = Word::Occupied as usize + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ZoneWord {
    Top,
    Bottom,
    Count,
    Mask,
    Score,
    /// What never changes: its [`Keeping`], the word of its family's mask, and its own bit in a mask of zones.
    Keeping,
    Family,
    Bit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CardWord {
    Zone,
    /// The cards next to it in a linked zone.
    Below,
    Above,
    FaceUp,
    Definition,
}

/// How a zone's cards are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// Linked, in the order in which they were laid.
    Ordered,
    /// Linked, in the order of their definitions.
    Sorted,
    /// Sorted, where the mask alone says it all.
    Masked,
}

/// Something that a plan sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Variable(usize),
    Score(usize),
    /// By its place among the counters of all piles.
    PileCounter(usize),
    CardCounter {
        card: u32,
        slot: usize,
    },
    Picks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Whether cards can be made, so that their number is not fixed.
    pub grows: bool,
    /// Whether two cards can be copies of one definition.
    pub has_copies: bool,
    /// Whether every set of cards fits in a word. Only then are their masks kept.
    pub masks_cards: bool,
    /// A mask of zones has a bit for this one and the 63 after it.
    pub first_masked_zone: usize,
    pub zone_count: usize,
    players: usize,
    families: usize,
    counters: usize,
    /// These are narrow so that the compiler can tell that no address overflows.
    zones: u32,
    cards: u32,
    card_width: u16,
}

impl Layout {
    pub const ZONE_WIDTH: usize = ZoneWord::Bit as usize + 1;
    /// The words of a card's record before its counters.
    pub const CARD_WORDS: usize = CardWord::Definition as usize + 1;

    pub fn new(rules: &Rules, grows: bool) -> Self {
        let (zone_count, families) = (rules.zones.all.len(), WORDS + rules.variables.len());
        let counters = families + rules.zones.families.len();
        let zones = counters + rules.pile_counters().map(|(_, piles, _)| piles.len() + 1).sum::<usize>();
        let largest = rules
            .zones
            .families
            .iter()
            .filter(|family| family.zones.len() <= 64)
            .max_by_key(|family| family.zones.len());
        Self {
            grows,
            has_copies: grows || rules.cards.has_copies(),
            masks_cards: !grows && rules.cards.card_count() <= 64,
            first_masked_zone: largest.map_or(0, |family| family.zones.end.saturating_sub(64)),
            zone_count,
            players: rules.zones.players(),
            families,
            counters,
            card_width: (Self::CARD_WORDS + rules.card_counters().count()) as u16,
            zones: zones as u32,
            cards: (zones + (zone_count + 1) * Self::ZONE_WIDTH) as u32,
        }
    }

    /// A mask cannot say in which order copies lie.
    pub fn keeping(&self, family: &Family) -> Keeping {
        match family.sorted {
            false => Keeping::Ordered,
            true if self.masks_cards && !self.has_copies => Keeping::Masked,
            true => Keeping::Sorted,
        }
    }

    #[inline]
    pub fn variable(&self, variable: usize) -> usize {
        WORDS + variable
    }

    pub fn family_mask(&self, family: usize) -> usize {
        self.families + family
    }

    #[inline(always)]
    pub fn zone(&self, zone: usize, word: ZoneWord) -> usize {
        self.zones as usize + zone as u32 as usize * Self::ZONE_WIDTH + word as usize
    }

    #[inline(always)]
    pub fn card(&self, card: usize, word: CardWord) -> usize {
        self.card_record(card) + word as usize
    }

    #[inline(always)]
    pub fn card_record(&self, card: usize) -> usize {
        self.cards as usize + card as u32 as usize * self.card_width()
    }

    #[inline(always)]
    pub fn card_width(&self) -> usize {
        self.card_width.into()
    }

    /// How many counters each card has.
    #[inline]
    pub fn slots(&self) -> usize {
        self.card_width() - Self::CARD_WORDS
    }

    #[inline]
    pub fn word_of(&self, holder: Holder) -> usize {
        match holder {
            Holder::Variable(variable) => self.variable(variable),
            Holder::Score(seat) => self.zone(seat, ZoneWord::Score),
            Holder::PileCounter(place) => self.counters + place,
            Holder::CardCounter { card, slot } => self.card_record(card as usize) + Self::CARD_WORDS + slot,
            Holder::Picks => Word::Picks as usize,
        }
    }

    pub fn holder(&self, word: usize) -> Holder {
        if let Some(offset) = word.checked_sub(self.cards as usize) {
            let (card, within) = (offset / self.card_width(), offset % self.card_width());
            Holder::CardCounter { card: card as u32, slot: within - Self::CARD_WORDS }
        } else if let Some(offset) = word.checked_sub(self.zones as usize) {
            Holder::Score(offset / Self::ZONE_WIDTH)
        } else if let Some(place) = word.checked_sub(self.counters) {
            Holder::PileCounter(place)
        } else {
            word.checked_sub(WORDS).map_or(Holder::Picks, Holder::Variable)
        }
    }

    /// The words of the variables, the scores and the piles' counters.
    pub fn holders(&self) -> impl Iterator<Item = usize> + use<> {
        let layout = *self;
        let scores = (0..self.players).map(move |seat| layout.zone(seat, ZoneWord::Score));
        (WORDS..self.families).chain(self.counters..self.zones as usize).chain(scores)
    }

    /// Whether compiled code may write a word itself. None of these says where another word is.
    #[cfg(feature = "native")]
    pub fn is_writable(&self, word: usize) -> bool {
        word == Word::Again as usize || (WORDS..self.families).contains(&word)
    }

    /// A zone's bit in a mask of zones; none if it has none.
    fn zone_bit(&self, zone: usize) -> u64 {
        let position = zone.wrapping_sub(self.first_masked_zone);
        u64::from(position < 64) << (position % 64)
    }

    /// Adds the record of a card that lies nowhere, or of no card. Its counters are missing.
    #[inline]
    pub(super) fn add_card_record(&self, words: &mut Vec<Value>, definition: Option<u32>) {
        let number = definition.map_or(Value::MISSING, |definition| Value(definition.into()));
        words.extend([Value::MISSING, Value::MISSING, Value::MISSING, Value::boolean(definition.is_some()), number]);
        words.resize(words.len() + self.slots(), Value::MISSING);
    }

    pub(super) fn empty_words(&self, rules: &Rules) -> Vec<Value> {
        let mut words = Vec::with_capacity(self.card(rules.cards.card_count() + 1, CardWord::Zone));
        words.resize(self.zones as usize, Value(0));
        words[Word::CardCount as usize] = Value(rules.cards.card_count() as i64);
        words[WORDS..self.families].fill(Value::MISSING);
        words[self.counters..].fill(Value::MISSING);
        for (number, zone) in rules.zones.all.values().enumerate() {
            let score = if number < self.players { Value(0) } else { Value::MISSING };
            let (keeping, family) = (self.keeping(&rules.zones.families[zone.family]), self.family_mask(zone.family));
            words.extend([Value::MISSING, Value::MISSING, Value(0), Value(0), score]);
            words.extend([Value(keeping as i64), Value(family as i64), Value::mask(self.zone_bit(number))]);
        }
        words.extend([
            Value::MISSING,
            Value::MISSING,
            Value(0),
            Value(0),
            Value::MISSING,
            Value(0),
            Value(0),
            Value(0),
        ]);
        for definition in 0..rules.cards.definition_count() {
            rules.cards.copies(definition).for_each(|_| self.add_card_record(&mut words, Some(definition as u32)));
        }
        self.add_card_record(&mut words, None);
        words
    }
}

impl Keeping {
    #[inline(always)]
    pub(super) fn from_word(word: Value) -> Self {
        match word.0 {
            0 => Self::Ordered,
            1 => Self::Sorted,
            _ => Self::Masked,
        }
    }
}

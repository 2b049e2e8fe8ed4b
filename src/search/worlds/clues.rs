//! Finding out what an episode tells of hidden cards, by playing it with others in their places.
//!
//! A player who did not follow suit could not have made that move with such a card in hand, and so that card is banned
//! from those backs. Bans only guide the dealer. A few worlds are dealt without them and all are checked, so a wrong
//! one rules nothing out.

use super::{
    dealer::{Ban, Dealer, Dealing, bit},
    episode::{Episode, Stage},
};
use crate::{
    model::{OrderedMap, Set, Value},
    view::Back,
};

/// The steps that may be played to study one episode.
const MOST_WORK: usize = 1_500;
/// In an episode that tells something, so many cards from the top of a pile are each studied alone.
const MOST_APART: usize = 6;
/// A card is banned from some backs if it does not fit in place of so many of their cards.
const STRIKES: usize = 3;

/// Backs that are studied together, and the definitions that have been seen to fit there.
struct Group {
    backs: Vec<Back>,
    /// Those of them whose cards are still unseen.
    loose: Vec<Back>,
    fitting: Ban,
}

pub struct Study<'a, 's> {
    pub stage: &'a mut Stage<'s>,
    pub dealer: &'a Dealer<'a>,
    pub episode: &'a Episode,
    /// One with which the episode looks as it did, and the secrets that go with that.
    pub dealing: Dealing,
    pub kept: &'a [Value],
    pub is_telling: bool,
}

impl Study<'_, '_> {
    pub fn bans(&mut self) -> Vec<(Back, Ban)> {
        let (mut groups, limit) = (self.groups(), self.stage.work + MOST_WORK);
        let all: Vec<Back> = groups.iter().flat_map(|group| &group.loose).copied().collect();
        let mut failing: Vec<Ban> = vec![0; groups.len()];
        self.note_fit(&mut groups);
        for number in 0..groups.len() {
            let mut at_once = groups[number].loose.len();
            while self.stage.work < limit {
                let (group, mut met) = (&groups[number], groups[number].fitting | failing[number]);
                let mut untried = Vec::new();
                for &back in &all {
                    if untried.len() < at_once && self.bit_at(back) & !met != 0 {
                        met |= self.bit_at(back);
                        untried.push(back);
                    }
                }
                let Some(&first) = untried.first() else { break };
                let tries = if untried.len() > 1 { 1 } else { STRIKES.min(group.loose.len()) };
                let start = self.stage.dice.below(group.loose.len());
                let places = |offset: usize| group.loose.iter().copied().cycle().skip(start + offset);
                if (0..tries).any(|offset| self.fits_with(untried.iter().copied().zip(places(offset)).collect())) {
                    self.note_fit(&mut groups);
                } else if untried.len() > 1 {
                    at_once = 1;
                } else {
                    failing[number] |= self.bit_at(first);
                }
            }
        }
        let banned = groups.into_iter().zip(failing).map(|(group, failing)| (group.backs, failing & !group.fitting));
        banned
            .filter(|(_, ban)| *ban != 0)
            .flat_map(|(backs, ban)| backs.into_iter().map(move |back| (back, ban)))
            .collect()
    }

    /// The backs of each pile that came out of one mix.
    fn groups(&self) -> Vec<Group> {
        let (loose, mut groups) = (Set::from_iter(self.dealer.loose_backs()), OrderedMap::<_, Group>::default());
        for pile in self.episode.scene.laid.chunk_by(|lower, upper| lower.zone == upper.zone) {
            for (depth, laid) in pile.iter().rev().enumerate() {
                let apart = (self.is_telling && laid.has_a_place && depth < MOST_APART).then_some(depth);
                let group = groups.entry((laid.zone, self.dealer.mix_of(laid.back), apart));
                let group = group.or_insert(Group { backs: Vec::new(), loose: Vec::new(), fitting: 0 });
                group.backs.push(laid.back);
                group.loose.extend(loose.get(&laid.back));
            }
        }
        groups.into_values().filter(|group| !group.loose.is_empty()).collect()
    }

    fn bit_at(&self, back: Back) -> Ban {
        bit(self.dealer.definition(&self.dealing, self.dealing.cards[back]))
    }

    fn note_fit(&self, groups: &mut [Group]) {
        for group in groups {
            group.fitting |= group.loose.iter().fold(0, |fitting, &back| fitting | self.bit_at(back));
        }
    }

    /// Plays the episode with the cards of some backs exchanged, and keeps them so if it looks as it did.
    fn fits_with(&mut self, exchanges: Vec<(Back, Back)>) -> bool {
        let exchange = |dealing: &mut Dealing, &(one, other): &(Back, Back)| {
            let (one, other) = (dealing.cards[one], dealing.cards[other]);
            dealing.cards.iter_mut().for_each(|card| {
                *card = if *card == one {
                    other
                } else if *card == other {
                    one
                } else {
                    *card
                }
            });
        };
        exchanges.iter().for_each(|pair| exchange(&mut self.dealing, pair));
        let fits = self.stage.play(self.episode, &self.dealing, self.kept) == Some(0);
        if !fits {
            self.is_telling = true;
            exchanges.iter().rev().for_each(|pair| exchange(&mut self.dealing, pair));
        }
        fits
    }
}

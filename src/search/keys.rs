//! Keys of positions: equal when nothing that a plan can still read differs.

use std::sync::Arc;

use crate::{
    check::{Action, Advice, Operator, Plan, Rules, Slots, Term},
    machine::{Change, Keeping, Machine, mix},
    model::Set,
};

pub type Key = u128;

/// Two independent 64-bit hashes of one sequence.
#[derive(Clone, Copy)]
struct Lanes(u64, u64);

impl Lanes {
    #[inline]
    fn new(class: u64) -> Self {
        Self(0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7344).add(class)
    }

    #[inline]
    fn add(self, word: u64) -> Self {
        let fold = |left: u64, right: u64| {
            let product = u128::from(left) * u128::from(right);
            product as u64 ^ (product >> 64) as u64
        };
        Self(fold(self.0 ^ word, 0xA409_3822_299F_31D1), fold(self.1.wrapping_add(word), 0xBE54_66CF_34E9_0C6D))
    }

    #[inline]
    fn key(self) -> Key {
        let Self(high, low) = self.add(0x4528_21E6_38D0_1377);
        u128::from(high) << 64 | u128::from(low)
    }
}

/// The slots of the variables and scores that can affect what happens.
fn live_slots(rules: &Rules) -> Vec<usize> {
    let scores = Slots::SCORES..rules.slots.variables;
    let mut live = Set::from_iter([Slots::DRAWS]);
    let read = |term: &Term, live: &mut Set<usize>| {
        term.visit(&mut |part| match part.operator {
            Operator::Slot(slot) if (Slots::SCORES..rules.slots.locals).contains(&slot) => _ = live.insert(slot),
            Operator::Points => live.extend(scores.clone()),
            _ => {}
        });
    };
    let mut count = 0;
    while live.len() > std::mem::replace(&mut count, live.len()) {
        let mut visit = |plan: &Plan| {
            let matters = match plan.action {
                Action::Say => false,
                Action::Set(slot) => live.contains(&slot),
                Action::Score => scores.clone().any(|slot| live.contains(&slot)),
                _ => true,
            };
            plan.own_terms().filter(|_| matters).for_each(|term| read(term, &mut live));
        };
        rules.all_plans().for_each(|plan| plan.visit(&mut visit));
        rules.value_routines().for_each(|term| read(term, &mut live));
    }
    let mut live: Vec<usize> = live.into_iter().collect();
    live.sort_unstable();
    live
}

/// Keeps a position's key up to date from the trail, a pile at a time.
#[derive(Clone)]
pub struct Keys {
    /// Piles of one class are interchangeable.
    classes: Vec<Lanes>,
    /// For each pile of a fluid family, the key of each card being anywhere in that family.
    fluid: Vec<Arc<[Key]>>,
    live: Vec<usize>,
    has_copies: bool,
    /// The definitions of the first 64 cards.
    small: [u8; 64],
    pub piles: Vec<Key>,
    sum: Key,
    /// Piles' earlier keys, for going back.
    earlier: Vec<(usize, Key)>,
}

impl Keys {
    /// Keys that also merge the positions that `advice` says are alike.
    pub fn new(rules: &Rules, advice: &Advice) -> Self {
        let (zones, alike) = (&rules.zones, &advice.alike);
        let in_family = |family: usize| {
            let cards = 0..2 * rules.cards.definition_count() as u64 * u64::from(advice.fluid.contains(&family));
            cards.map(|card| Lanes::new(mix(!(family as u64))).add(card).key()).collect::<Arc<[Key]>>()
        };
        let families: Vec<Arc<[Key]>> = (0..zones.families.len()).map(in_family).collect();
        let fluid = zones.all.values().map(|zone| families[zone.family].clone()).collect();
        let mut small = [0; 64];
        small.iter_mut().zip(rules.cards.definitions()).for_each(|(small, definition)| *small = definition as u8);
        let class = |zone: usize| {
            if alike.contains(&zones.all[zone].family) { zones.family_of(zone).zones.start } else { zone }
        };
        let classes: Vec<Lanes> = (0..zones.all.len()).map(|zone| Lanes::new(mix(class(zone) as u64))).collect();
        Self {
            piles: vec![0; classes.len()],
            classes,
            fluid,
            live: live_slots(rules),
            has_copies: rules.cards.has_copies(),
            small,
            sum: 0,
            earlier: Vec::new(),
        }
    }

    #[inline]
    fn pile(&self, machine: &Machine, zone: usize) -> Key {
        let (board, lanes, fluid) = (&machine.board, self.classes[zone], &self.fluid[zone]);
        let word = |card: u32| u64::from(board.definitions[card as usize]) << 1 | u64::from(board.is_face_down(card));
        let (add, cards) = (|lanes: Lanes, card: u32| lanes.add(word(card)), &board.piles[zone].cards);
        match board.piles[zone].keeping {
            Keeping::Masked if self.has_copies => board.cards(zone).fold(lanes, add).key(),
            Keeping::Masked => {
                let words = board.masks[zone * board.words..][..board.words].iter().zip(&board.face_down);
                words.fold(lanes, |lanes, (&mask, &down)| lanes.add(mask).add(mask & down)).key()
            }
            _ if !fluid.is_empty() => {
                let (fixed, loose) = cards.split_at(
                    cards.iter().position(|&card| !board.is_face_down(card)).map_or(cards.len(), |lowest| lowest + 1),
                );
                loose.iter().fold(fixed.iter().copied().fold(lanes, add).key(), |key, &card| {
                    key.wrapping_add(fluid[word(card) as usize])
                })
            }
            // With few cards and none of these face down, ten definitions fit in a word.
            _ if board.words == 1 && board.masks[zone] & board.face_down[0] == 0 => {
                let packed = |cards: &[u32]| {
                    cards.iter().fold(1, |word, &card| word << 6 | u64::from(self.small[card as usize % 64]))
                };
                cards.chunks(10).fold(lanes, |lanes, cards| lanes.add(!packed(cards))).key()
            }
            _ => cards.iter().copied().fold(lanes, add).key(),
        }
    }

    #[inline]
    fn set(&mut self, zone: usize, key: Key) -> Key {
        let was = std::mem::replace(&mut self.piles[zone], key);
        self.sum = self.sum.wrapping_sub(was).wrapping_add(key);
        was
    }

    /// Takes note of one pile as it is now, with no going back.
    #[inline]
    pub fn reset_pile(&mut self, machine: &Machine, zone: usize) {
        self.set(zone, self.pile(machine, zone));
    }

    pub fn reset(&mut self, machine: &Machine) {
        (0..self.piles.len()).for_each(|zone| self.reset_pile(machine, zone));
        self.earlier.clear();
    }

    /// Follows the trail's changes from `start` on, and gives a mark to [`Keys::rewind`] to.
    #[inline]
    pub fn follow(&mut self, machine: &Machine, start: usize) -> usize {
        let mark = self.earlier.len();
        for change in &machine.trail[start..] {
            let zones = match *change {
                Change::Card { card, from, .. } => [from, machine.board.places[card as usize]],
                Change::Block(block, _) => [block.from, block.to],
                Change::Flip { card } => [machine.board.places[card as usize]; 2],
                Change::Copies { zone, .. } | Change::Shuffle { zone, .. } => [zone; 2],
                _ => continue,
            };
            for zone in zones.map(|zone| zone as usize) {
                if zone < self.piles.len() && !self.earlier[mark..].iter().any(|&(done, _)| done == zone) {
                    let was = self.set(zone, self.pile(machine, zone));
                    self.earlier.push((zone, was));
                }
            }
        }
        mark
    }

    #[inline]
    pub fn rewind(&mut self, mark: usize) {
        while self.earlier.len() > mark
            && let Some((zone, key)) = self.earlier.pop()
        {
            self.set(zone, key);
        }
    }

    /// Keeps what has been followed for good.
    #[inline]
    pub fn settle(&mut self) {
        self.earlier.clear();
    }

    /// Where the cards lie, the house's among them, and how the game ended.
    #[inline]
    pub fn ending(&self, machine: &Machine) -> Key {
        self.sum.wrapping_add(Self::frame(machine).key())
    }

    #[inline]
    fn frame(machine: &Machine) -> Lanes {
        let mut lanes = Lanes(0x3F84_D5B5_B547_0917, 0x9216_D5D9_8979_FB1B);
        if let Some(ending) = machine.ending {
            lanes = machine.winners.iter().fold(lanes.add(!(ending as u64)), |lanes, &seat| lanes.add(seat.into()));
        }
        if machine.house.has_tricks() {
            machine.house.tokens().fold(lanes, |lanes, token| lanes.add(u64::from(token) | 1 << 40))
        } else {
            lanes
        }
    }

    #[inline]
    pub fn position(&self, machine: &Machine) -> Key {
        let lanes = Self::frame(machine).add(machine.house.index() as u64);
        self.sum
            .wrapping_add(self.live.iter().fold(lanes, |lanes, &slot| lanes.add(machine.slots[slot].0 as u64)).key())
    }
}

#[cfg(test)]
mod tests {
    use super::Keys;
    use crate::{Dice, Table, games};

    #[test]
    fn a_followed_key_equals_a_fresh_one() {
        for game in games() {
            let mut table = Table::from_text(game.source).unwrap();
            let (mut dice, mut keys) = (Dice::of(&table), Keys::new(&table.shared.rules, &table.shared.rules.advice));
            keys.reset(&table.machine);
            let opening = keys.position(&table.machine);
            for _ in 0..60 {
                let start = table.machine.trail.len();
                table.advance().unwrap();
                table.play_random(&mut dice).unwrap();
                keys.follow(&table.machine, start);
                let mut fresh = keys.clone();
                fresh.reset(&table.machine);
                assert_eq!(keys.position(&table.machine), fresh.position(&table.machine), "{}", game.name);
            }
            while table.step_back().unwrap() {}
            keys.rewind(0);
            assert_eq!(keys.position(&table.machine), opening);
        }
    }
}

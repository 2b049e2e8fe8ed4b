//! Keys of positions: equal when nothing that a plan can still read differs.

use std::sync::Arc;

use crate::{
    check::{Action, Advice, Expression, Function, Index, Rules, Term, Variable},
    model::{Set, Value, bits},
    state::{Change, Holder, Keeping, NOWHERE, State, Word, mix},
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

/// The variables and scores that can affect what happens, and the piles and places of such counters of piles.
fn live_holders(rules: &Rules) -> (Vec<Holder>, Vec<(usize, usize)>) {
    let (mut live, mut seen) = (Set::default(), vec![false; rules.routines.len()]);
    let scores = || (0..rules.zones.players()).map(Holder::Score);
    // Counters that nothing reads still tell copies apart, and so give moves.
    let tells_copies_apart = |(_, variable): &(usize, &Variable)| {
        matches!(variable.index, Some(Index::Cards { .. })) || variable.points_at_cards()
    };
    live.extend(
        rules.variables.values().enumerate().filter(tells_copies_apart).map(|(number, _)| Holder::Variable(number)),
    );
    let mut plans = Vec::new();
    rules.all_plans().for_each(|plan| plan.visit(&mut |plan| plans.push(plan)));
    let mut count = usize::MAX;
    while live.len() != std::mem::replace(&mut count, live.len()) {
        for plan in &plans {
            let matters = match plan.action {
                Action::Say { .. } | Action::Show { .. } => false,
                Action::Set { variable, .. } => live.contains(&Holder::Variable(variable)),
                Action::Score { .. } => live.contains(&Holder::Score(0)),
                _ => true,
            };
            for term in plan.terms().into_iter().filter(|_| matters) {
                rules.visit_through_calls(term, &mut seen, &mut |part: &Term| match part.expression {
                    Expression::Variable(variable) | Expression::Counter { variable, .. } => {
                        _ = live.insert(Holder::Variable(variable))
                    }
                    Expression::Unary { function: Function::Points, .. } => live.extend(scores()),
                    _ => {}
                });
            }
        }
    }
    let is_live = |variable: usize| live.contains(&Holder::Variable(variable));
    let plain = (0..rules.variables.len()).filter(|&variable| rules.variables[variable].index.is_none());
    let of_piles = rules.pile_counters().filter(|&(variable, ..)| is_live(variable));
    (
        plain.map(Holder::Variable).chain(scores()).filter(|holder| live.contains(holder)).collect(),
        of_piles.flat_map(|(_, piles, start)| piles.zip(start..)).collect(),
    )
}

/// Adds a value by what it means. Piles' keys take copies for the same, so a copy is known by where it lies.
fn add_meaning(lanes: Lanes, state: &State, value: Value, depth: usize) -> Lanes {
    let items = state.pool.items(value);
    match state.as_card(value) {
        Some(card) => match state.place(card) {
            Some(place) => lanes.add(!(place.zone as u64)).add(place.position as u64),
            // Each line of play numbers its own tokens.
            None => lanes.add(value.bits()).add(state.definition(card).into()),
        },
        None if items.is_empty() || depth == 0 => lanes.add(value.bits()),
        None => items.iter().fold(lanes.add(!0), |lanes, &item| add_meaning(lanes, state, item, depth - 1)).add(!1),
    }
}

/// How many lists deep cards are looked for.
const DEEPEST_LIST: usize = 3;

/// Keeps a position's key up to date from the trail, a pile at a time.
#[derive(Clone)]
pub struct Keys {
    /// Piles of one class are interchangeable.
    classes: Vec<Lanes>,
    /// For each pile of a fluid family, the key of each card being anywhere in that family.
    fluid: Vec<Arc<[Key]>>,
    live: Vec<Holder>,
    live_counters: Vec<(usize, usize)>,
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
        let class = |zone: usize| {
            if alike.contains(&zones.all[zone].family) { zones.family_of(zone).zones.start } else { zone }
        };
        let classes: Vec<Lanes> = (0..zones.all.len()).map(|zone| Lanes::new(mix(class(zone) as u64))).collect();
        let (live, live_counters) = live_holders(rules);
        Self { piles: vec![0; classes.len()], classes, fluid, live, live_counters, sum: 0, earlier: Vec::new() }
    }

    #[inline]
    fn pile(&self, state: &State, zone: usize) -> Key {
        let (mut lanes, fluid) = (self.classes[zone], &self.fluid[zone]);
        let word = |card: u32| u64::from(state.definition(card)) << 1 | u64::from(state.is_face_down(card));
        if state.keeping(zone) == Keeping::Masked {
            return lanes.add(state.mask(zone)).add(state.mask(zone) & state.word(Word::FaceDown).bits()).key();
        }
        let mut cards = state.linked_cards(zone);
        for card in cards.by_ref() {
            lanes = lanes.add(word(card));
            if !fluid.is_empty() && !state.is_face_down(card) {
                break;
            }
        }
        cards.fold(lanes.key(), |key, card| key.wrapping_add(fluid[word(card) as usize]))
    }

    #[inline]
    fn set(&mut self, zone: usize, key: Key) -> Key {
        let was = std::mem::replace(&mut self.piles[zone], key);
        self.sum = self.sum.wrapping_sub(was).wrapping_add(key);
        was
    }

    pub fn reset(&mut self, state: &State) {
        (0..self.piles.len()).for_each(|zone| _ = self.set(zone, self.pile(state, zone)));
        self.earlier.clear();
    }

    /// Takes the piles' keys of another position, with no going back.
    #[inline]
    pub fn restore(&mut self, piles: &[Key]) {
        self.piles.copy_from_slice(piles);
        self.sum = piles.iter().fold(0, |sum, &key| sum.wrapping_add(key));
        self.earlier.clear();
    }

    /// Follows the trail's changes from `start` on, and gives a mark to [`Keys::rewind`] to.
    #[inline]
    pub fn follow(&mut self, state: &State, start: usize) -> usize {
        let mark = self.earlier.len();
        let zone_of = |card: u32| state.zone_of(card).map_or(NOWHERE, |zone| zone as u32);
        for change in &state.trail()[start..] {
            let zones = match *change {
                Change::Card { card, from, .. } | Change::Block { lowest: card, from, .. } => [from, zone_of(card)],
                Change::Flip { card } => [zone_of(card); 2],
                Change::Copies { zone, .. } | Change::Shuffle { zone, .. } => [zone; 2],
                Change::Set { .. }
                | Change::Trick
                | Change::Dropped { .. }
                | Change::End
                | Change::Told
                | Change::Wait
                | Change::Step { .. } => continue,
            };
            for zone in zones.map(|zone| zone as usize) {
                if zone < self.piles.len() && !self.earlier[mark..].iter().any(|&(done, _)| done == zone) {
                    let was = self.set(zone, self.pile(state, zone));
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
    pub fn ending(&self, state: &State) -> Key {
        self.sum.wrapping_add(Self::frame(state).key())
    }

    #[inline]
    fn frame(state: &State) -> Lanes {
        let mut lanes = Lanes(0x3F84_D5B5_B547_0917, 0x9216_D5D9_8979_FB1B);
        if let Some(ending) = state.ending() {
            lanes = state.winners().iter().fold(lanes.add(!(ending as u64)), |lanes, &seat| lanes.add(seat.into()));
        }
        if state.house().has_tricks() {
            state.house().tokens().fold(lanes, |lanes, token| lanes.add(u64::from(token) | 1 << 40))
        } else {
            lanes
        }
    }

    #[inline]
    pub fn position(&self, state: &State) -> Key {
        let (layout, point) = (
            state.layout(),
            state.waiting().map_or(!0, |point| u64::from(point.function) << 32 | u64::from(point.entry)),
        );
        let mut lanes = Self::frame(state).add(state.house().index() as u64 | state.word(Word::Again).bits() << 32);
        lanes = lanes.add(point).add(state.chance_used());
        for &holder in &self.live {
            let value = state.held(holder);
            lanes = if layout.has_copies {
                add_meaning(lanes, state, value, DEEPEST_LIST)
            } else {
                lanes.add(value.bits())
            };
        }
        // Piles that are alike may have changed places, so a counter goes with what its pile holds.
        let with_pile =
            |lanes: Lanes, zone: usize| lanes.add(self.piles[zone] as u64).add((self.piles[zone] >> 64) as u64);
        for &(zone, place) in &self.live_counters {
            lanes = add_meaning(with_pile(lanes, zone), state, state.held(Holder::PileCounter(place)), DEEPEST_LIST);
        }
        for zone in (0..layout.zone_count).filter(|_| layout.slots() > 0) {
            for (position, card) in state.cards(zone).enumerate() {
                let counters = state.counters_of(card);
                if counters.iter().enumerate().any(|(slot, &value)| value != state.opening_of(slot)) {
                    lanes =
                        with_pile(lanes, zone).add(zone as u64).add(position as u64).add(state.definition(card).into());
                    lanes = counters.iter().fold(lanes, |lanes, &value| add_meaning(lanes, state, value, DEEPEST_LIST));
                }
            }
        }
        for &word in state.stack() {
            lanes = lanes.add(word.bits());
            if layout.has_copies {
                // A waiting plan's word may be a value, or a mask of cards.
                let masked = bits(if layout.masks_cards { word.bits() } else { 0 }).map(Value::card);
                lanes = masked.chain([word]).fold(lanes, |lanes, value| add_meaning(lanes, state, value, DEEPEST_LIST));
            }
        }
        self.sum.wrapping_add(lanes.key())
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
            keys.reset(&table.machine.state);
            let opening = keys.position(&table.machine.state);
            for _ in 0..60 {
                let start = table.machine.state.trail().len();
                table.advance().unwrap();
                table.play_random(&mut dice).unwrap();
                keys.follow(&table.machine.state, start);
                let mut fresh = keys.clone();
                fresh.reset(&table.machine.state);
                assert_eq!(keys.position(&table.machine.state), fresh.position(&table.machine.state), "{}", game.name);
            }
            while table.step_back().unwrap() {}
            keys.rewind(0);
            assert_eq!(keys.position(&table.machine.state), opening);
        }
    }
}

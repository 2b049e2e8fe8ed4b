//! What a seat sees of a position, with nothing remembered.

use std::ops::BitOr;

use crate::{
    check::{Action, Index, Rules, Seen},
    model::Value,
    state::{Audience, Holder, State},
};

/// Whether anything in a table can be kept from a player.
pub fn hides_anything(rules: &Rules) -> bool {
    rules.turns_cards_down
        || rules.zones.families.iter().any(|family| family.seen != Seen::Everyone)
        || rules.variables.values().any(|variable| variable.seen != Seen::Everyone)
        || has_a_secret_plan(rules)
}

fn has_a_secret_plan(rules: &Rules) -> bool {
    let is_an_offer = |action: &Action| matches!(action, Action::Offer(_));
    let offering = rules.routines_with(is_an_offer);
    rules.has_action(|action| match action {
        Action::Offer(offer) => offer.is_secret,
        Action::Say { audience, .. } | Action::Show { audience, .. } => audience.is_some(),
        // Whoever decides there has not seen how chance came out.
        Action::Pick { body, .. } => body.comes_to(&offering, is_an_offer),
        _ => false,
    })
}

/// A player; or with none, an onlooker, who decides in a table that has no players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat(pub Option<usize>);

impl Seat {
    /// Whether it is one of those who see something that has this owner.
    pub fn is_among(self, rules: &Rules, viewers: Seen, owner: Option<usize>) -> bool {
        match (viewers, self.0.zip(owner)) {
            (Seen::Everyone, _) => true,
            (Seen::Nobody, _) | (_, None) => false,
            (Seen::Owner, Some((seat, owner))) => seat == owner,
            (Seen::Others, Some((seat, owner))) => seat != owner,
            (Seen::Team, Some((seat, owner))) => rules.teams[seat] == rules.teams[owner],
        }
    }

    /// Whether it sees a card that lies so in a zone. It sees none that lies nowhere.
    pub fn sees_in(self, rules: &Rules, zone: Option<usize>, is_face_down: bool) -> bool {
        let sees = |zone: usize| self.is_among(rules, rules.zones.family_of(zone).seen, rules.zones.all[zone].owner);
        !is_face_down && zone.is_some_and(sees)
    }

    pub fn sees(self, rules: &Rules, state: &State, card: u32) -> bool {
        self.sees_in(rules, state.zone_of(card), state.is_face_down(card))
    }

    /// Whether it sees a variable; for a counter, the one of this pile or of a card in it.
    fn sees_variable(self, rules: &Rules, variable: usize, zone: Option<usize>) -> bool {
        self.is_among(rules, rules.variables[variable].seen, zone.and_then(|zone| rules.zones.all[zone].owner))
    }

    /// Whether it sees what something holds. For a card's counter it must know the card too.
    pub fn sees_holder(self, rules: &Rules, state: &State, holder: Holder) -> bool {
        match holder {
            Holder::Score(_) => true,
            Holder::Picks => false,
            // A counter's own variable holds what each starts as, which the rules say.
            Holder::Variable(variable) => {
                rules.variables[variable].index.is_some() || self.sees_variable(rules, variable, None)
            }
            Holder::PileCounter(place) => {
                let (variable, zone) = rules.pile_counter(place);
                self.sees_variable(rules, variable, Some(zone))
            }
            Holder::CardCounter { card, slot } => {
                self.sees_variable(rules, state.card_counter(slot), state.zone_of(card))
            }
        }
    }

    pub fn hears(self, audience: &Audience) -> bool {
        audience.as_ref().is_none_or(|seats| self.0.is_some_and(|seat| seats.contains(&seat)))
    }
}

/// Some seats, as a mask. The last bit stands for every seat from there on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(pub u64);

const LAST: usize = 63;

impl Seats {
    pub const NONE: Self = Self(0);

    pub fn all_but(seat: Option<usize>) -> Self {
        Self(!seat.filter(|&seat| seat < LAST).map_or(0, |seat| 1 << seat))
    }

    fn lacking(rules: &Rules, sees: impl Fn(Seat) -> bool) -> Self {
        Self(
            (0..rules.zones.players())
                .filter(|&seat| !sees(Seat(Some(seat))))
                .fold(0, |mask, seat| mask | 1 << seat.min(LAST)),
        )
    }

    /// The house's cards lie nowhere and are public. So are those of its tricks, and one that was destroyed may not be.
    pub fn blind_to_card(rules: &Rules, state: &State, card: u32) -> Self {
        let is_of_the_house = || !rules.cards.dealt[state.definition(card) as usize] || state.house().has_tricks();
        if state.zone_of(card).is_none() && is_of_the_house() {
            return Self::NONE;
        }
        Self::lacking(rules, |seat| seat.sees(rules, state, card))
    }

    pub fn blind_to_variable(rules: &Rules, state: &State, variable: usize, index: Value) -> Self {
        let zone = match rules.variables[variable].index {
            Some(Index::Cards { .. }) => state.as_card(index).and_then(|card| state.zone_of(card)),
            Some(Index::Family { .. }) | None => state.as_zone(index),
        };
        Self::lacking(rules, |seat| seat.sees_variable(rules, variable, zone))
    }

    pub(super) fn has(self, seat: Seat) -> bool {
        seat.0.map_or(self.0, |seat| self.0 >> seat.min(LAST) & 1) != 0
    }
}

impl BitOr for Seats {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

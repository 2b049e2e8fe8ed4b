//! Which plans can ever run, so that one which cannot costs nothing.

use crate::{
    check::{Action, Rules},
    state::House,
};

#[derive(Clone, Debug)]
pub struct Reach {
    /// For each plan, whether a card that has it can be in the house.
    pub plans: Vec<bool>,
    pub house_tricks: bool,
    /// Whether a plan can copy cards into a hand or pile.
    pub makes_cards: bool,
}

/// With `has_had_others`, the house once held cards that it may not now, and a step back would bring them back.
pub fn reach(rules: &Rules, house: &House, has_had_others: bool) -> Reach {
    let mut plans = vec![has_had_others; rules.plans.len()];
    let own_plans =
        house.cards().filter_map(|definition| rules.cards.plans[definition as usize]).map(|plan| plan as usize);
    own_plans.chain(rules.attachments.iter().map(|attachment| attachment.plan)).for_each(|plan| plans[plan] = true);
    let any_has = |plans: &[bool], test: fn(&Action) -> bool| {
        let routines = rules.routines_with(test);
        rules.plans.iter().zip(plans).any(|(plan, &is_reached)| is_reached && routines[plan.routine])
    };
    let house_tricks = any_has(&plans, |action| matches!(action, Action::Trick { party: None, .. }));
    if house_tricks {
        let dealt =
            rules.cards.plans.iter().zip(&rules.cards.dealt).filter_map(|(plan, &is_dealt)| plan.filter(|_| is_dealt));
        dealt.for_each(|plan| plans[plan as usize] = true);
    }
    let makes_cards = any_has(&plans, |action| {
        matches!(action, Action::Trick { party: Some(_), moves: false, .. } | Action::Create { .. })
    });
    Reach { plans, house_tricks, makes_cards }
}

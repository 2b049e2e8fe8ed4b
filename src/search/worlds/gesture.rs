//! A move as a seat makes it out, and the moves that it may have been in some world.

use super::sketch::Sketch;
use crate::{
    model::Value,
    run::{Move, Program},
    state::{Place, State},
    view::Pointing,
};

#[derive(Clone, Debug)]
pub struct Gesture {
    player: Value,
    /// The hash of its option's name, and its arguments; nothing if it was secret.
    words: Option<(u64, Vec<Sketch<Pointing>>)>,
}

impl Gesture {
    pub fn secret(played: Move<'_>) -> Self {
        Self { player: played.0[1], words: None }
    }

    pub fn of(program: &Program, state: &State, played: Move<'_>, pointing: impl Fn(u32) -> Pointing) -> Self {
        let named = |card: u32| Pointing { zone: None, position: None, definition: Some(state.definition(card)) };
        let mut arguments = Vec::new();
        for argument in program.options[played.option()].parts_among(played.arguments()) {
            let mut sketch =
                Sketch::of(state, argument.value, &|card| if argument.is_named { named(card) } else { pointing(card) });
            if let Sketch::List(items) = &mut sketch
                && argument.is_subset
            {
                // Those that say most are matched first.
                items.sort_by_key(|item| {
                    if let Sketch::Card(card) = item {
                        Some((card.position.is_none(), card.definition.is_none(), *card))
                    } else {
                        None
                    }
                });
            }
            arguments.push(sketch);
        }
        Self { player: played.0[1], words: Some((program.name_hashes[played.option()], arguments)) }
    }

    pub fn is_secret(&self) -> bool {
        self.words.is_none()
    }

    /// Whether it takes a card of which it says only the pile.
    pub fn is_blind(&self) -> bool {
        fn within(sketch: &Sketch<Pointing>) -> bool {
            match sketch {
                Sketch::Card(card) => card.position.is_none() && card.definition.is_none(),
                Sketch::List(items) => items.iter().any(within),
                Sketch::Plain(_) | Sketch::Text(_) | Sketch::Number(_) => false,
            }
        }
        self.words.iter().flat_map(|(_, arguments)| arguments).any(within)
    }

    /// The words of a legal move as this gesture would play it, if it could be that move.
    pub fn fit(&self, program: &Program, state: &mut State, legal: Move<'_>) -> Option<Vec<Value>> {
        let option = &program.options[legal.option()];
        let Some((name, sketches)) = &self.words else {
            return (option.is_secret && self.player == legal.0[1]).then(|| legal.0.to_vec());
        };
        let is_alike = self.player == legal.0[1] && *name == program.name_hashes[legal.option()];
        if !is_alike || option.parts_among(legal.arguments()).count() != sketches.len() {
            return None;
        }
        let mut fitted = smallvec::SmallVec::<[Value; 8]>::from_slice(legal.0);
        for (argument, sketch) in option.parts_among(legal.arguments()).zip(sketches) {
            let is_free = option.free.is_some() && !argument.value.exists();
            fitted[2 + argument.position] = if is_free {
                sketch.realise(state, &|_| 0)
            } else {
                fit(state, sketch, argument.value, argument.is_subset)?
            };
        }
        Some(fitted.into_vec())
    }
}

/// A listed value, with the very copies that a sketch points to in place of their twins.
fn fit(state: &mut State, sketch: &Sketch<Pointing>, listed: Value, is_subset: bool) -> Option<Value> {
    match sketch {
        Sketch::Card(pointing) => fit_card(state, *pointing, state.as_card(listed)?),
        Sketch::List(sketches) => {
            let mut items = Some(state.pool.items(listed)).filter(|items| items.len() == sketches.len())?.to_vec();
            let mut unmatched: Vec<usize> = (0..items.len()).collect();
            for sketch in sketches {
                let mut candidates = unmatched.iter().enumerate().take(if is_subset { usize::MAX } else { 1 });
                let (found, item) =
                    candidates.find_map(|(rank, &at)| Some((rank, fit(state, sketch, items[at], false)?)))?;
                items[unmatched.remove(found)] = item;
            }
            Some(state.pool.list(&items))
        }
        Sketch::Plain(_) | Sketch::Text(_) | Sketch::Number(_) => {
            (sketch.realise(state, &|_| 0) == listed).then_some(listed)
        }
    }
}

fn fit_card(state: &State, Pointing { zone, position, definition }: Pointing, listed: u32) -> Option<Value> {
    let is_alike = definition.is_none_or(|definition| definition == state.definition(listed))
        && (zone.is_none() || zone == state.zone_of(listed));
    let card = match zone.zip(position) {
        _ if !is_alike => return None,
        Some((zone, position)) => state.card_at(Place { zone, position })?,
        None => listed,
    };
    let is_a_twin =
        state.definition(card) == state.definition(listed) && state.counters_of(card) == state.counters_of(listed);
    is_a_twin.then_some(Value::card(card as usize))
}

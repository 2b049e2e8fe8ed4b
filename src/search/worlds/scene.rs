//! A position with backs in place of its cards, and gaps in place of its hidden values.

use super::{dealer::Dealing, sketch::Sketch};
use crate::{
    check::{Rules, Seen},
    model::{Set, Value},
    state::{Holder, Position, Spot, State, Stream},
    view::{Back, Memory, View},
};

/// What holds a value that a seat may not know, beside the variables that are hidden from it.
#[derive(Clone, Default)]
pub struct Secrets {
    pub holders: Set<Holder>,
    /// The counters that any card has had set so.
    pub slots: Set<usize>,
}

#[derive(Clone, Copy)]
pub struct LaidBack {
    pub zone: u32,
    pub back: Back,
    /// Whether the seat can tell where in its pile it lies.
    pub has_a_place: bool,
    is_face_down: bool,
}

#[derive(Clone)]
pub struct Scene {
    /// No card lies anywhere in it, and it holds nothing that is listed below.
    bare: Position,
    pub laid: Vec<LaidBack>,
    /// The values that are not the same word in every world, by their words.
    words: Vec<(usize, Sketch<Back>)>,
    stack: Vec<Sketch<Back>>,
    /// Each with its card's back and its slot.
    counters: Vec<(Back, usize, Sketch<Back>)>,
    /// The words, and the counters of all cards, that each world has its own of.
    secret_words: Vec<usize>,
    secret_slots: Vec<usize>,
}

impl Scene {
    /// `bare` is any state of the same table, which is overwritten.
    pub fn new(rules: &Rules, state: &State, memory: &Memory, secrets: &Secrets, bare: &mut State) -> Self {
        let (view, layout) = (View::new(rules, state, Some(memory)), *state.layout());
        let sketch = |value: Value| Sketch::of(state, value, &|card| memory.last_known(card));
        let is_told = |holder: Holder| match view.held(holder) {
            Some(value) if view.knows_all_in(value) => true,
            _ => memory.seat().sees_holder(rules, state, holder) && !secrets.holders.contains(&holder),
        };
        let is_secret_slot = |slot: &usize| {
            secrets.slots.contains(slot) || rules.variables[state.card_counter(*slot)].seen != Seen::Everyone
        };
        let secret_slots: Vec<usize> = (0..layout.slots()).filter(is_secret_slot).collect();
        let (mut laid, mut words, mut counters, mut secret_words) =
            (Vec::with_capacity(state.card_count()), Vec::new(), Vec::new(), Vec::new());
        bare.restore(state.position());
        bare.clear_table();
        for zone in 0..layout.zone_count {
            view.backs(zone, |back, has_a_place, is_face_down| {
                laid.push(LaidBack { zone: zone as u32, back, has_a_place, is_face_down })
            });
        }
        for holder in state.holders(rules) {
            let (word, value) = (layout.word_of(holder), state.held(holder));
            match holder {
                Holder::CardCounter { card, slot } => {
                    let is_news = value != state.opening_of(slot) || (secret_slots.contains(&slot) && view.sees(card));
                    counters
                        .extend((is_news && is_told(holder)).then(|| (memory.last_known(card), slot, sketch(value))));
                    continue;
                }
                _ if !is_told(holder) => secret_words.push(word),
                _ if sketch(value) == Sketch::Plain(value) => continue,
                _ => words.push((word, sketch(value))),
            }
            bare.set_word(word, Value::MISSING);
        }
        counters.sort_by_key(|&(back, slot, _)| (back, slot));
        let stack = std::mem::take(bare.stack_mut()).into_iter().map(sketch).collect();
        Self { bare: bare.position().clone(), laid, words, stack, counters, secret_words, secret_slots }
    }

    /// Puts a state in this position with the cards of a dealing, and with the secrets that these words hold.
    pub fn stage(&self, state: &mut State, dealing: &Dealing, kept: &[Value], dice: &mut Stream) {
        let (layout, card_of) = (*state.layout(), |&back: &Back| dealing.cards[back]);
        let was_recording = state.set_recording(false);
        state.restore(&self.bare);
        let count = state.card_count() as u32;
        dealing
            .copies
            .iter()
            .filter(|(card, _)| *card < count)
            .for_each(|&(card, definition)| state.redefine(card, definition));
        for pile in self.laid.chunk_by(|lower, upper| lower.zone == upper.zone) {
            // Of the cards that have no places, any may be those that are face down.
            let unplaced = || pile.iter().filter(|laid| !laid.has_a_place);
            let (mut left, mut face_down) = (unplaced().count(), unplaced().filter(|laid| laid.is_face_down).count());
            for laid in pile.iter().filter(|laid| card_of(&laid.back) < count) {
                let is_face_down =
                    if laid.has_a_place { laid.is_face_down } else { face_down > 0 && dice.below(left) < face_down };
                if !laid.has_a_place {
                    (left, face_down) = (left - 1, face_down - usize::from(is_face_down));
                }
                state.move_card(card_of(&laid.back), laid.zone, Spot::TOP);
                state.face(card_of(&laid.back), !is_face_down);
            }
        }
        let of_cards = self
            .secret_slots
            .iter()
            .flat_map(|&slot| (0..count).map(move |card| layout.word_of(Holder::CardCounter { card, slot })));
        for word in self.secret_words.iter().copied().chain(of_cards) {
            kept.get(word).into_iter().for_each(|&value| state.set_word(word, value));
        }
        let counters = self.counters.iter().map(|(back, slot, sketch)| {
            (layout.word_of(Holder::CardCounter { card: card_of(back), slot: *slot }), sketch)
        });
        for (word, sketch) in self.words.iter().map(|(word, sketch)| (*word, sketch)).chain(counters) {
            let value = sketch.realise(state, &card_of);
            state.set_word(word, value);
        }
        for sketch in &self.stack {
            let value = sketch.realise(state, &card_of);
            state.stack_mut().push(value);
        }
        state.set_recording(was_recording);
    }
}

//! The legal moves as the player who decides knows them.
//!
//! A card that they cannot name is taken by its place. Each such place is a move, even where copies would be one, and
//! the moves come in an order that says nothing of the cards.

use crate::{
    model::{Map, OrderedMap, OrderedSet, Set, Tag, Value},
    run::{Faulted, Machine, Move, Moves, Program},
    state::{State, Twins, Word, mix},
    view::{Choice, Memory, Pointing, Seat, View},
};

/// How a move gives a card that is out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Guise {
    Named {
        definition: u32,
    },
    /// Its number in its pile, from 1.
    Place {
        zone: Option<usize>,
        number: usize,
    },
    Unknown,
}

impl From<Pointing> for Guise {
    fn from(pointing: Pointing) -> Self {
        match (pointing.definition, pointing.position) {
            (Some(definition), _) => Self::Named { definition },
            (None, Some(position)) => Self::Place { zone: pointing.zone, number: position + 1 },
            (None, None) => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub moves: Moves,
    pub(super) guises: Map<u32, Guise>,
}

/// What a value is sorted by, and what it shares with its twins.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rank {
    /// By when it is first listed.
    Open(usize),
    Hidden(Option<usize>, Guise),
}

/// The cards that a move takes from where they lie.
pub fn taken<'a>(program: &'a Program, state: &'a State, played: Move<'a>) -> impl Iterator<Item = u32> {
    let arguments = program.options[played.option()].parts_among(played.arguments());
    arguments.filter(|argument| !argument.is_named).flat_map(|argument| state.cards_among(argument.value))
}

/// A move that is about to be played, as a memory follows it.
pub fn choice(program: &Program, state: &State, played: Move<'_>) -> Choice {
    Choice {
        mover: Seat(played.player()),
        is_secret: program.options[played.option()].is_secret,
        cards: taken(program, state, played).map(|card| (card, state.place(card))).collect(),
    }
}

impl Listing {
    /// Moves that name every card.
    pub fn plain(moves: Moves) -> Self {
        Self { moves, guises: Map::default() }
    }

    /// `legal` are the moves of the machine's next step. With no memory, the player knows only what they see.
    pub fn of_decider(
        program: &Program,
        machine: &mut Machine,
        legal: Moves,
        memory: Option<&Memory>,
    ) -> Faulted<Self> {
        let (seat, rules) = (Seat(legal.iter().next().and_then(Move::player)), machine.rules.clone());
        let out_of_sight = |state: &State, moves: &Moves| -> OrderedSet<u32> {
            let is_hidden = |&card: &u32| state.zone_of(card).is_some() && !seat.sees(&rules, state, card);
            moves.iter().flat_map(|played| taken(program, state, played)).filter(is_hidden).collect()
        };
        if out_of_sight(&machine.state, &legal).is_empty() {
            return Ok(Self::plain(legal));
        }
        let moves = if machine.state.layout().has_copies { with_every_copy(program, machine)? } else { legal };
        let (state, mut guises) = (&machine.state, Map::default());
        let mut piles = OrderedMap::<Option<usize>, Vec<u32>>::default();
        out_of_sight(state, &moves)
            .into_iter()
            .for_each(|card| piles.entry(state.zone_of(card)).or_default().push(card));
        for (zone, cards) in piles {
            let is_sorted = zone.is_some_and(|zone| rules.zones.family_of(zone).sorted);
            let order = if is_sorted {
                scrambled(state, cards.clone())
            } else {
                zone.into_iter().flat_map(|zone| state.cards(zone)).collect()
            };
            let offered = Set::from_iter(cards);
            for (number, card) in (1..).zip(order).filter(|(_, card)| offered.contains(card)) {
                let can_name = memory.is_some() && View::new(&rules, state, memory).can_name(card);
                guises.insert(
                    card,
                    if can_name {
                        Guise::Named { definition: state.definition(card) }
                    } else {
                        Guise::Place { zone, number }
                    },
                );
            }
        }
        let (view, kind) =
            (View::new(&rules, state, memory), |card: u32| (state.definition(card), state.zone_of(card)));
        let in_sight: Set<_> = moves
            .iter()
            .flat_map(|played| taken(program, state, played))
            .filter(|card| !guises.contains_key(card))
            .map(kind)
            .collect();
        // A card that is named is sorted as one in sight is, if its place is known or it has a copy there.
        let is_hidden = |card: u32, guise: Guise| {
            !matches!(guise, Guise::Named { .. }) || !(view.knows(card) || in_sight.contains(&kind(card)))
        };
        let hidden = guises
            .iter()
            .map(|(&card, &guise)| (card, guise))
            .filter(|&(card, guise)| is_hidden(card, guise))
            .collect();
        Ok(Self { moves: in_seeming_order(program, state, &moves, &hidden), guises })
    }

    /// Whether any move takes a card by its place.
    pub fn has_places(&self) -> bool {
        self.guises.values().any(|guise| matches!(guise, Guise::Place { .. }))
    }
}

fn with_every_copy(program: &Program, machine: &mut Machine) -> Faulted<Moves> {
    machine.state.tells_copies_apart = true;
    let listed = program.step(machine, None);
    machine.state.tells_copies_apart = false;
    let mut moves = Moves::default();
    machine.list_moves(&mut moves);
    listed.map(|_| moves)
}

/// A sorted pile's hidden cards are held out in an order that chance gives.
fn scrambled(state: &State, mut cards: Vec<u32>) -> Vec<u32> {
    let chance = mix(mix(!state.seed).wrapping_add(state.word(Word::Draws).bits()) ^ mix(cards.len() as u64));
    cards.sort_by_key(|&card| state.definition(card));
    let mut keyed: Vec<(u64, u32)> = (0..)
        .zip(cards)
        .map(|(rank, card)| (mix(chance ^ mix(u64::from(state.definition(card)) << 32 | rank)), card))
        .collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, card)| card).collect()
}

/// Sorts moves by how they look, and keeps one of those that look alike.
fn in_seeming_order(program: &Program, state: &State, moves: &Moves, guises: &Map<u32, Guise>) -> Moves {
    let (twins, mut options, mut open) = (Twins::of(state), OrderedSet::default(), OrderedSet::default());
    let mut rank = |value: Value, is_named: bool| match state.as_card(value).filter(|_| !is_named) {
        Some(card) if let Some(&guise) = guises.get(&card) => Rank::Hidden(state.zone_of(card), guise),
        Some(card) => Rank::Open(open.insert_full(Ok(twins.kind(state, card))).0),
        None => Rank::Open(open.insert_full(Err(value)).0),
    };
    let mut looks = Vec::new();
    for (number, played) in moves.iter().enumerate() {
        let (option, mut arguments) = (&program.options[played.option()], Vec::new());
        for argument in option.parts_among(played.arguments()) {
            let items = if argument.value.tag() == Tag::List {
                state.pool.items(argument.value)
            } else {
                std::slice::from_ref(&argument.value)
            };
            let mut ranks: Vec<Rank> = items.iter().map(|&item| rank(item, argument.is_named)).collect();
            if argument.is_subset {
                ranks.sort_unstable();
            }
            arguments.push((ranks.len(), ranks));
        }
        looks.push(((options.insert_full(&option.name).0, arguments), number));
    }
    looks.sort_unstable();
    looks.dedup_by(|later, earlier| later.0 == earlier.0);
    let mut sorted = Moves::default();
    looks.into_iter().for_each(|(_, number)| sorted.push(moves.get(number)));
    sorted
}

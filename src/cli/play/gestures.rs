//! Moves as things to point at: a card or a pile, and then where it goes.

use coupes::{Detail, Effect, Move, Table};

/// Beyond this many legal moves, they are only listed and typed.
const MOST_TRIED: usize = 400;

/// A hand or pile, or the card at a position in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub zone: String,
    pub card: Option<usize>,
}

impl Spot {
    pub fn whole(zone: &str) -> Self {
        Self { zone: zone.to_owned(), card: None }
    }

    /// Whether they are the same, or one is the pile that holds the other.
    pub fn meets(&self, other: &Self) -> bool {
        self.zone == other.zone && self.card.zip(other.card).is_none_or(|(one, other)| one == other)
    }
}

/// A legal move, and the spots that stand for it. The last of several is its destination.
#[derive(Clone)]
pub struct Gesture {
    pub legal: Move,
    pub spots: Vec<Spot>,
    /// Its words, with cards' labels for their ids.
    pub words: Vec<String>,
}

impl Gesture {
    /// The spots that may be picked next, by position; none at all if `picked` is not a start of this move.
    /// They go in any order, except that the destination follows its source.
    fn open(&self, picked: &[Spot]) -> Option<Vec<usize>> {
        let mut left: Vec<usize> = (0..self.spots.len()).collect();
        let ready = |left: &[usize], at: usize| at == 0 || at + 1 < self.spots.len() || !left.contains(&(at - 1));
        for spot in picked {
            let found = left.iter().position(|&at| ready(&left, at) && self.spots[at].meets(spot))?;
            left.remove(found);
        }
        Some(left.iter().copied().filter(|&at| ready(&left, at)).collect())
    }

    /// Whether `picked` reaches its destination.
    fn is_reached(&self, picked: &[Spot]) -> bool {
        let last = self.spots.len().saturating_sub(1);
        self.open(picked).is_some_and(|open| !picked.is_empty() && open.iter().all(|&at| at + 1 < last))
    }
}

/// The legal moves, narrowed down by what has been picked.
#[derive(Default)]
pub struct Chooser {
    gestures: Vec<Gesture>,
    pub picked: Vec<Spot>,
}

impl Chooser {
    pub fn new(table: &Table, moves: &[Move]) -> Self {
        let mut trial = (1..=MOST_TRIED).contains(&moves.len()).then(|| table.clone());
        trial.iter_mut().for_each(|trial| trial.watch(Detail::Effects));
        Self { gestures: moves.iter().map(|legal| gesture(table, trial.as_mut(), legal)).collect(), picked: Vec::new() }
    }

    /// The moves that fit what has been picked.
    pub fn candidates(&self) -> impl Iterator<Item = &Gesture> {
        self.gestures.iter().filter(|gesture| gesture.open(&self.picked).is_some())
    }

    /// Every spot that may be picked next.
    pub fn open_spots(&self) -> Vec<Spot> {
        let mut spots = Vec::new();
        for gesture in &self.gestures {
            for at in gesture.open(&self.picked).unwrap_or_default() {
                if !spots.contains(&gesture.spots[at]) {
                    spots.push(gesture.spots[at].clone());
                }
            }
        }
        spots
    }

    /// Picks a spot, if a move goes on that way.
    pub fn pick(&mut self, spot: &Spot) -> bool {
        let is_open = self.open_spots().iter().any(|open| open.meets(spot));
        self.picked.extend(is_open.then(|| spot.clone()));
        is_open
    }

    /// The move that the picks spell out, once they fit only one.
    pub fn chosen(&self) -> Option<&Gesture> {
        let mut candidates = self.candidates();
        candidates.next().filter(|only| candidates.next().is_none() && only.is_reached(&self.picked))
    }
}

fn gesture(table: &Table, trial: Option<&mut Table>, legal: &Move) -> Gesture {
    let mut gesture = Gesture { legal: legal.clone(), spots: Vec::new(), words: legal.words.clone() };
    let Some(trial) = trial.filter(|_| legal.prompt.is_none() && legal.answer.is_none()) else { return gesture };
    let route = route(trial, legal);
    let from = route.as_ref().map(|(from, _)| from.as_str());
    for word in &mut gesture.words[1..] {
        if let Some((spot, label)) = find_card(table, word, from) {
            *word = label;
            gesture.spots.push(spot);
        } else if table.zone(word).is_some() {
            gesture.spots.push(Spot::whole(word));
        } else if let Some(spot) = find_place(table, word) {
            gesture.spots.push(spot);
        }
    }
    // A pile that is named only to say where a card lies needs no pick of its own.
    gesture.spots.dedup_by(|later, earlier| {
        let is_one = later.meets(earlier) && later.card.is_some() != earlier.card.is_some();
        earlier.card = earlier.card.or(later.card.filter(|_| is_one));
        is_one
    });
    let Some((from, to)) = route else { return gesture };
    let top = |name: &str| table.zone(name).and_then(|zone| zone.cards().last());
    let shows_top = top(&from).is_some_and(|(card, _)| card.is_some());
    match &gesture.spots[..] {
        // Turning a pile back over is done by pointing at the space that it fills.
        [] if legal.words.len() == 1 => {
            gesture.spots.push(Spot::whole(if shows_top && top(&to).is_none() { &to } else { &from }))
        }
        // Where a hidden card goes could give it away, and a card from a hand needs no second pick.
        [only] if only.zone == from && (only.card.is_some() || shows_top) => {
            let is_held = table.zone(&from).is_some_and(|zone| zone.is_hand());
            gesture.spots.extend((!is_held && to != from).then(|| Spot::whole(&to)));
        }
        [only] if only.zone == to && shows_top => gesture.spots.insert(0, Spot::whole(&from)),
        _ => {}
    }
    gesture
}

/// Where the first cards that a move shifts come from, and where they go.
fn route(trial: &mut Table, legal: &Move) -> Option<(String, String)> {
    trial.play(&legal.to_string()).ok()?;
    let route = trial.last_step().into_iter().flat_map(|step| &step.effects).find_map(|effect| match effect {
        Effect::Move { from, to, .. } => from.clone().zip(to.clone()),
        _ => None,
    });
    trial.step_back().ok().and(route)
}

/// The uppermost visible card that a word names, with its label. Of identical cards, one in `likely` is meant.
fn find_card(table: &Table, word: &str, likely: Option<&str>) -> Option<(Spot, String)> {
    likely.and_then(|name| table.zone(name)).into_iter().chain(table.zones()).find_map(|zone| {
        let visible = zone.cards().enumerate().filter_map(|(at, (card, _))| Some((at, card?)));
        let (at, card) =
            visible.filter(|(_, card)| card.id().map_or_else(|| card.label() == word, |id| id == word)).last()?;
        Some((Spot { zone: zone.name().to_owned(), card: Some(at) }, card.label()))
    })
}

/// The card that a word such as `bob[2]` gives by its place.
fn find_place(table: &Table, word: &str) -> Option<Spot> {
    let (zone, number) = word.strip_suffix(']')?.rsplit_once('[')?;
    Some(Spot { zone: table.zone(zone)?.name().to_owned(), card: Some(number.parse::<usize>().ok()?.checked_sub(1)?) })
}

//! Saying which card each back of a ledger is, at random among the ways that agree with all that was seen.
//!
//! Each output of a mix continues one of its inputs. First every back that was turned over is traced to one that had
//! the same face. The backs that are left are then paired at random, from the last mix to the first.

use crate::{
    model::Map,
    state::Stream,
    view::{Back, Face, Ledger},
};

/// Definitions that a back is thought not to be, as a mask. Those past its end are never in it.
pub type Ban = u128;

/// A sighting that could not be traced goes first, and all are traced again, up to this many times.
const MOST_TRACINGS: usize = 8;
const NONE: Back = Back::MAX;

pub fn bit(definition: u32) -> Ban {
    Ban::checked_shl(1, definition).unwrap_or(0)
}

#[derive(Clone, Default)]
pub struct Dealing {
    /// By their backs.
    pub cards: Vec<u32>,
    /// The cards that were made unseen, and their definitions.
    pub copies: Vec<(u32, u32)>,
}

/// Two of the loose outputs of a mix.
#[derive(Clone, Copy)]
pub struct Pair {
    mix: usize,
    one: usize,
    other: usize,
}

#[derive(Clone)]
pub struct Dealer<'l> {
    ledger: &'l Ledger,
    /// For each back, its face if that was seen, and the mix that it came out of.
    faces: Vec<Option<u32>>,
    mixes: Vec<Option<u32>>,
    sightings: Vec<(Back, u32)>,
    /// For each back, the one that it continues. Those of the outputs that were traced stay from one dealing to the next.
    parents: Vec<Back>,
    /// For each mix, its inputs and outputs that are on no traced way.
    inputs: Vec<Vec<Back>>,
    outputs: Vec<Vec<Back>>,
    /// The faces that tracing has given to cards that were made unseen.
    assumed: Map<Back, u32>,
    /// For each mix, the last search that came to it.
    visits: Vec<usize>,
    searches: usize,
}

impl<'l> Dealer<'l> {
    pub fn new(ledger: &'l Ledger) -> Self {
        let (mut faces, mut mixes) = (vec![None; ledger.back_count], vec![None; ledger.back_count]);
        ledger.origins.iter().for_each(|origin| faces[origin.back] = origin.face.seen());
        ledger.sightings.iter().for_each(|&(back, definition)| faces[back] = Some(definition));
        (0..).zip(&ledger.mixes).for_each(|(number, mix)| mixes[mix.outputs()].fill(Some(number)));
        Self {
            sightings: ledger.sightings.iter().copied().filter(|&(back, _)| mixes[back].is_some()).collect(),
            parents: Vec::new(),
            inputs: vec![Vec::new(); ledger.mixes.len()],
            outputs: vec![Vec::new(); ledger.mixes.len()],
            assumed: Map::default(),
            visits: vec![0; ledger.mixes.len()],
            searches: 0,
            ledger,
            faces,
            mixes,
        }
    }

    pub fn back_count(&self) -> usize {
        self.ledger.back_count
    }

    /// The backs whose cards have never been seen again.
    pub fn loose_backs(&self) -> impl Iterator<Item = Back> {
        self.outputs.iter().flatten().copied()
    }

    pub fn mix_of(&self, back: Back) -> Option<u32> {
        self.mixes[back]
    }

    /// Finds new ways for the cards that were seen. `bans` are by back, or empty.
    pub fn trace(&mut self, bans: &[Ban], dice: &mut Stream) {
        for tracing in 1..=MOST_TRACINGS {
            self.parents.clear();
            self.parents.resize(self.ledger.back_count, NONE);
            self.assumed.clear();
            for (inputs, mix) in self.inputs.iter_mut().zip(&self.ledger.mixes) {
                inputs.clear();
                inputs.extend(mix.inputs());
            }
            let mut is_lost = |dealer: &mut Self, number: usize| {
                let (back, definition) = dealer.sightings[number];
                !dealer.trace_one(back, definition, bans, dice)
                    && (bans.is_empty() || !dealer.trace_one(back, definition, &[], dice))
            };
            let lost: Vec<usize> = (0..self.sightings.len()).filter(|&number| is_lost(self, number)).collect();
            if lost.is_empty() || tracing == MOST_TRACINGS {
                break;
            }
            lost.into_iter().for_each(|number| self.sightings[..=number].rotate_right(1));
        }
        for origin in &self.ledger.origins {
            if let Face::OneOf(possible) = &origin.face {
                self.assumed.entry(origin.back).or_insert(possible[dice.below(possible.len())]);
            }
        }
        for (outputs, mix) in self.outputs.iter_mut().zip(&self.ledger.mixes) {
            outputs.clear();
            outputs.extend(mix.outputs().filter(|&back| self.parents[back] == NONE));
        }
    }

    /// Looks back through the mixes for a free input with this face, and takes the way to it.
    fn trace_one(&mut self, back: Back, definition: u32, bans: &[Ban], dice: &mut Stream) -> bool {
        self.searches += 1;
        // Each back on the way, with where its mix's inputs are tried from and how many have been.
        let mut way: Vec<(Back, usize, usize)> = Vec::new();
        let (mut next, mut spare) = (Some(back), None);
        loop {
            if let Some(back) = next.take() {
                let mix = self.mixes[back].expect("only an output is traced") as usize;
                self.visits[mix] = self.searches;
                way.push((back, dice.below(self.inputs[mix].len()), 0));
                let find = |test: &dyn Fn(Back) -> bool| self.inputs[mix].iter().copied().find(|&input| test(input));
                if let Some(source) = find(&|input| self.faces[input] == Some(definition)) {
                    self.take(way.iter().map(|&(back, ..)| back).chain([source]).collect());
                    return true;
                }
                let copy = spare
                    .is_none()
                    .then(|| find(&|input| self.faces[input].is_none() && self.mixes[input].is_none()))
                    .flatten();
                spare = spare.or(copy.map(|copy| way.iter().map(|&(back, ..)| back).chain([copy]).collect::<Vec<_>>()));
            }
            let Some((back, start, tried)) = way.last_mut() else { break };
            let inputs = &self.inputs[self.mixes[*back].unwrap_or_default() as usize];
            let is_open = |&input: &Back| {
                self.faces[input].is_none()
                    && self.mixes[input].is_some_and(|mix| self.visits[mix as usize] != self.searches)
                    && bans.get(input).is_none_or(|ban| ban & bit(definition) == 0)
            };
            while next.is_none() && *tried < inputs.len() {
                next = Some(inputs[(*start + *tried) % inputs.len()]).filter(is_open);
                *tried += 1;
            }
            if next.is_none() {
                way.pop();
            }
        }
        let Some(way) = spare else { return false };
        self.assumed.insert(way[way.len() - 1], definition);
        self.take(way);
        true
    }

    fn take(&mut self, way: Vec<Back>) {
        for pair in way.windows(2) {
            let inputs = &mut self.inputs[self.mixes[pair[0]].unwrap_or_default() as usize];
            if let Some(found) = inputs.iter().position(|&input| input == pair[1]) {
                inputs.swap_remove(found);
            }
            self.parents[pair[0]] = pair[1];
        }
    }

    /// Pairs the backs that are left, keeping to the bans where it can. Those are passed on to earlier backs.
    pub fn deal(&mut self, bans: &mut [Ban], dice: &mut Stream, dealing: &mut Dealing) {
        for (inputs, outputs) in self.inputs.iter_mut().zip(&self.outputs).rev() {
            dice.shuffle(inputs);
            if !bans.is_empty() {
                let allows =
                    |output: Back, input: Back| self.faces[input].is_none_or(|face| bans[output] & bit(face) == 0);
                for place in 0..outputs.len() {
                    if !allows(outputs[place], inputs[place]) {
                        mend(outputs, inputs, place, &allows, dice);
                    }
                }
                outputs.iter().zip(&*inputs).for_each(|(&output, &input)| bans[input] |= bans[output]);
            }
        }
        self.connect(dealing);
    }

    /// Two loose outputs of one mix, if it has two.
    pub fn any_pair(&self, dice: &mut Stream) -> Option<Pair> {
        let sizes = || self.inputs.iter().map(|inputs| if inputs.len() > 1 { inputs.len() } else { 0 });
        let mut one = dice.below(sizes().sum());
        for (mix, size) in sizes().enumerate() {
            if one < size {
                return Some(Pair { mix, one, other: (one + 1 + dice.below(size - 1)) % size });
            }
            one -= size;
        }
        None
    }

    /// Lets them change cards. Doing it again undoes it.
    pub fn exchange(&mut self, Pair { mix, one, other }: Pair) {
        self.inputs[mix].swap(one, other);
    }

    /// Says what each back is, as they are paired now.
    pub fn connect(&mut self, dealing: &mut Dealing) {
        for (inputs, outputs) in self.inputs.iter().zip(&self.outputs) {
            outputs.iter().zip(inputs).for_each(|(&output, &input)| self.parents[output] = input);
        }
        dealing.cards.resize(self.ledger.back_count, 0);
        self.ledger.origins.iter().for_each(|origin| dealing.cards[origin.back] = origin.card);
        for back in self.ledger.mixes.iter().flat_map(|mix| mix.outputs()) {
            dealing.cards[back] = dealing.cards[self.parents[back]];
        }
        dealing.copies.clear();
        for origin in &self.ledger.origins {
            let given = self.faces[origin.back].or(self.assumed.get(&origin.back).copied());
            let definition = match origin.face {
                Face::Seen(_) => continue,
                Face::CopyOf(model) => given.unwrap_or_else(|| self.definition(dealing, dealing.cards[model])),
                Face::OneOf(ref possible) => given.unwrap_or(possible[0]),
            };
            dealing.copies.push((origin.card, definition));
        }
    }

    /// Cards are numbered as their origins are.
    pub fn definition(&self, dealing: &Dealing, card: u32) -> u32 {
        let of_copy = || dealing.copies.iter().find(|(copy, _)| *copy == card).map_or(0, |&(_, definition)| definition);
        let origins = &self.ledger.origins;
        origins[origins.partition_point(|origin| origin.card < card)].face.seen().unwrap_or_else(of_copy)
    }
}

/// Passes inputs along a chain of outputs that can each take the next one's, so that the one at `place` is allowed too.
fn mend(outputs: &[Back], inputs: &mut [Back], place: usize, allows: &impl Fn(Back, Back) -> bool, dice: &mut Stream) {
    let (start, count) = (dice.below(outputs.len()), outputs.len());
    let others = || (0..count).map(|step| (start + step) % count);
    if let Some(other) =
        others().find(|&other| allows(outputs[place], inputs[other]) && allows(outputs[other], inputs[place]))
    {
        return inputs.swap(place, other);
    }
    // For each place that has been reached, the one that would take its input.
    let (mut takers, mut pending) = (vec![None; count], std::collections::VecDeque::from([place]));
    while let Some(taker) = pending.pop_front() {
        for other in others().filter(|&other| other != place && allows(outputs[taker], inputs[other])) {
            if takers[other].is_some() {
                continue;
            }
            takers[other] = Some(taker);
            pending.push_back(other);
            if allows(outputs[other], inputs[place]) {
                let (mut giver, mut passed) = (Some(other), inputs[place]);
                while let Some(at) = giver {
                    (passed, giver) = (std::mem::replace(&mut inputs[at], passed), takers[at]);
                }
                return;
            }
        }
    }
}

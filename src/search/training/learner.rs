//! Changing a model by what its games have shown.

use super::{
    algebra::{Inverse, add_scaled, dot},
    features::{Feature, Reading},
    model::{Model, Term},
    practice::{Candidates, EVEN_SPACING, Experience},
};
use crate::{model::Set, search::aim::Aim, state::Stream};

/// The terms that are kept while learning, and at the end.
const MOST_TERMS: usize = 110;
pub const MOST_LINES: usize = 40;
const LONGEST_TERM: usize = 3;
/// So many features of the position, and of each group's moves, are tried as new factors at once, for so many rounds.
const CANDIDATES: [usize; 2] = [80, 40];
const ROUNDS_A_TRIAL: usize = 3;
/// A trial adds so many terms at most, each with a gradient whose square is so many times what chance would give.
const MOST_NEW_TERMS: usize = 24;
const LEAST_PROMISE: f32 = 6.0;
const MOST_OMENS: usize = 63;
/// How far a round moves a move's weight for each standard deviation that it is better by, at first; and the most that it
/// moves them all, as a root mean square.
const PACE: f32 = 1.0;
const MOST_CHANGE: f32 = 0.4;
/// The share of each weight that a step takes away, so that worse moves are still tried.
const DECAY: f32 = 0.02;
/// How much an even choice counts beside the model's. A move that it never makes must count, or its weight could go anywhere.
const EVENNESS: f32 = 0.03;

pub struct Learner {
    pub model: Model,
    pub aim: Aim,
    pub omens: Vec<usize>,
    pub foresight: Vec<f32>,
    pub candidates: Candidates,
    /// The sums of recent rounds, the older ones faded.
    omen_squares: Vec<f32>,
    omen_worths: Vec<f32>,
    /// Those since the candidates were chosen.
    trial: Experience,
    rounds_of_trial: usize,
    /// How much each pair of terms bore on the moves of the last round; empty if the terms have changed since.
    bearings: Vec<f32>,
    has_new_terms: bool,
    dice: Stream,
}

impl Learner {
    pub fn new(model: Model, aim: Aim, dice: Stream) -> Self {
        let features = &model.of_positions;
        let omens: Vec<usize> =
            (0..features.len()).filter(|&number| features[number].is_basic).take(MOST_OMENS).collect();
        let mut foresight = vec![0.0; omens.len() + 1];
        foresight[0] = 0.5;
        let mut learner = Self {
            omen_squares: vec![0.0; foresight.len() * foresight.len()],
            omen_worths: vec![0.0; foresight.len()],
            candidates: Candidates::default(),
            trial: Experience::default(),
            rounds_of_trial: 0,
            bearings: Vec::new(),
            has_new_terms: false,
            model,
            aim,
            omens,
            foresight,
            dice,
        };
        learner.choose_candidates();
        learner
    }

    /// Whether new terms are still sought, with this share of the training done.
    pub fn is_growing(progress: f64) -> bool {
        progress < 0.8
    }

    pub fn learn(&mut self, experience: &Experience, progress: f64) {
        experience.finishes.iter().for_each(|game| self.aim.observe(game));
        self.has_new_terms = false;
        if experience.decisions == 0 || !self.aim.has_a_direction() {
            return self.wander();
        }
        self.foresee(experience);
        self.climb(experience, progress);
        self.trial.add(experience);
        self.rounds_of_trial += 1;
        if self.rounds_of_trial == ROUNDS_A_TRIAL {
            let new = if Self::is_growing(progress) { self.promising_terms() } else { Vec::new() };
            let spare = ((0.9 - progress) / 0.4).clamp(0.0, 1.0) * (MOST_TERMS - MOST_LINES) as f64;
            let kept = self.strongest(MOST_LINES + spare as usize, 0.0);
            self.model.set_terms(kept.into_iter().chain(new.into_iter().map(|term| (term, 0.0))).collect());
            (self.trial, self.rounds_of_trial, self.bearings) = (Experience::default(), 0, Vec::new());
            self.has_new_terms = true;
            self.choose_candidates();
        }
    }

    /// Whether its terms have just changed, so that it cannot tell yet which matter most.
    pub fn is_unsettled(&self) -> bool {
        self.has_new_terms
    }

    /// While every game ends alike there is nothing to climb, so it tries favouring other options.
    fn wander(&mut self) {
        for group in &self.model.groups {
            self.model.weights[group.start] = self.dice.below(7) as f32 - 3.0;
        }
    }

    fn foresee(&mut self, experience: &Experience) {
        for (sums, more) in
            [(&mut self.omen_squares, &experience.omen_squares), (&mut self.omen_worths, &experience.omen_worths)]
        {
            sums.iter_mut().for_each(|sum| *sum *= 0.8);
            add_scaled(sums, 1.0, more);
        }
        let size = self.foresight.len();
        self.foresight = Inverse::of(size, 2e-3, |row, column| self.omen_squares[row * size + column].into())
            .times(&self.omen_worths);
    }

    /// Takes a step along the natural gradient, on which each move's weight grows by how much better it is.
    fn climb(&mut self, experience: &Experience, progress: f64) {
        let decisions = experience.decisions as f32;
        let evenness = EVENNESS * EVEN_SPACING as f32;
        let squares = experience.squares.iter().zip(&experience.even_squares);
        self.bearings = squares.map(|(own, even)| own + evenness * even).collect();
        let inverse = self.inverse(1.0);
        let deviation = (experience.advantage_squares / decisions).sqrt().max(1e-3);
        let step = inverse.times(&experience.gradient);
        let change = (dot(&step, &experience.gradient).max(0.0) / decisions).sqrt() / deviation;
        let pace = (PACE * (1.0 - 0.7 * progress as f32)).min(MOST_CHANGE / change.max(1e-6));
        self.model.weights.iter_mut().for_each(|weight| *weight *= 1.0 - pace * DECAY);
        add_scaled(&mut self.model.weights, pace / deviation, &step);
    }

    /// The inverse of the bearings. With more wariness, terms that are alike or seldom met are changed less.
    fn inverse(&self, wariness: f64) -> Inverse {
        let (size, model) = (self.model.terms.len(), &self.model);
        let doubts: Vec<f64> =
            model.terms.iter().map(|term| 2.0 * wariness * f64::from(model.usual_square(term))).collect();
        let bearing = |row: usize, column: usize| f64::from(self.bearings[row * size + column]);
        Inverse::of(size, 0.003 * wariness, |row, column| {
            bearing(row, column) + if row == column { doubts[row] } else { 0.0 }
        })
    }

    /// So many terms, none weaker than a share of the first, with weights that make up for the others.
    /// Each group's own stays too.
    pub fn strongest(&mut self, most: usize, least_share: f64) -> Vec<(Term, f32)> {
        if self.bearings.is_empty() {
            return self.model.weighted_terms().collect();
        }
        let inverse = &mut self.inverse(0.05);
        let lengths: Vec<f64> = self.model.terms.iter().map(|term| self.model.wordiness(term).into()).collect();
        let (terms, weights) = (&self.model.terms, &mut self.model.weights);
        let (own, mut kept): (Vec<usize>, Vec<usize>) =
            (0..terms.len()).partition(|&number| terms[number].length() == 0);
        let by_strength = |kept: &mut [usize], inverse: &Inverse, weights: &[f32]| {
            let strength = |number: usize| inverse.cost_of_dropping(number, weights) / lengths[number];
            kept.sort_by(|&one, &other| strength(other).total_cmp(&strength(one)));
        };
        by_strength(&mut kept, inverse, weights);
        let least = least_share * kept.first().map_or(0.0, |&first| inverse.cost_of_dropping(first, weights));
        while let Some(&weakest) = kept.last()
            && (kept.len() > most || inverse.cost_of_dropping(weakest, weights) < least)
        {
            inverse.drop(weakest, weights);
            kept.pop();
            by_strength(&mut kept, inverse, weights);
        }
        kept.extend(own);
        by_strength(&mut kept, inverse, weights);
        kept.into_iter().map(|number| (terms[number].clone(), weights[number])).collect()
    }

    fn choose_candidates(&mut self) {
        let mut some = |features: &[Feature], most: usize| {
            let mut numbers: Vec<usize> = (0..features.len()).collect();
            self.dice.shuffle(&mut numbers);
            // Up to half are basic ones, however many others there are.
            let mut basic = 0..most / 2;
            numbers.sort_by_cached_key(|&number| !(features[number].is_basic && basic.next().is_some()));
            numbers.truncate(most);
            numbers
        };
        let of_positions = some(&self.model.of_positions, CANDIDATES[0]);
        let of_moves = self.model.of_moves.iter().map(|features| some(features, CANDIDATES[1])).collect();
        self.candidates = Candidates { of_positions, of_moves };
    }

    /// The products of a term and a candidate whose gradient stands out most from chance.
    fn promising_terms(&self) -> Vec<Term> {
        let (width, split) = (self.candidates.width(), self.candidates.of_positions.len());
        let sums = self.trial.promise.iter().zip(&self.trial.promise_squares).enumerate();
        let mut found: Vec<(f32, usize)> =
            sums.map(|(at, (sum, squares))| (sum * sum / (squares + 1e-9), at)).collect();
        found.retain(|&(merit, _)| merit > LEAST_PROMISE);
        let product = |at: usize| {
            let mut term = self.model.terms[at / width].clone();
            match (at % width).checked_sub(split) {
                None => term.of_position.push(self.candidates.of_positions[at % width]),
                Some(factor) => term.of_move.push(self.candidates.of_moves[term.group][factor]),
            }
            term.of_move.sort_unstable();
            term.of_position.sort_unstable();
            term
        };
        found.iter_mut().for_each(|(merit, at)| *merit /= self.model.wordiness(&product(*at)));
        found.sort_by(|one, other| other.0.total_cmp(&one.0));
        let (mut new, mut parents, mut factors) = (Vec::new(), Set::default(), Set::default());
        for (_, at) in found {
            let (parent, factor, term) = (at / width, at % width, product(at));
            let is_fresh =
                (!parents.contains(&parent) || term.length() == 1) && !factors.contains(&(term.group, factor));
            if is_fresh && self.is_readable(&term) && !self.model.terms.contains(&term) && !new.contains(&term) {
                parents.insert(parent);
                factors.insert((term.group, factor));
                new.push(term);
            }
            if new.len() == MOST_NEW_TERMS {
                break;
            }
        }
        new
    }

    fn is_readable(&self, term: &Term) -> bool {
        let repeats = |numbers: &[usize], features: &[Feature]| {
            numbers.windows(2).any(|pair| features[pair[0]].question == features[pair[1]].question)
        };
        term.length() <= LONGEST_TERM
            && self.model.features(term).filter(|feature| feature.reading == Reading::Number).count() <= 2
            && !repeats(&term.of_move, &self.model.of_moves[term.group])
            && !repeats(&term.of_position, &self.model.of_positions)
    }
}

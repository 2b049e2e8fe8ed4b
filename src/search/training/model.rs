//! A strategy as it is learned: a weight for each of some products of features.

use std::ops::Range;

use super::features::{Feature, Reading};
use crate::syntax::write_name;

/// A product of features of the position and of a move of one group. With none, it is the group's own weight.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub group: usize,
    pub of_move: Vec<usize>,
    pub of_position: Vec<usize>,
}

impl Term {
    pub fn length(&self) -> usize {
        self.of_move.len() + self.of_position.len()
    }
}

pub struct Model {
    pub of_positions: Vec<Feature>,
    /// By group.
    pub of_moves: Vec<Vec<Feature>>,
    /// In order, so that each group's lie together.
    pub terms: Vec<Term>,
    pub weights: Vec<f32>,
    pub groups: Vec<Range<usize>>,
}

impl Model {
    /// One that plays at random, with a term for each group and for so many of its basic features.
    pub fn new(of_positions: Vec<Feature>, of_moves: Vec<Vec<Feature>>, most_a_group: usize) -> Self {
        let mut terms = Vec::new();
        for (group, features) in of_moves.iter().enumerate() {
            let mut basic: Vec<usize> = (0..features.len()).filter(|&number| features[number].is_basic).collect();
            // The first question is which card it is, and that may have hundreds of answers.
            basic.sort_by_key(|&number| features[number].question == 0);
            let products =
                [Vec::new()].into_iter().chain(basic.into_iter().take(most_a_group).map(|number| vec![number]));
            terms.extend(products.map(|of_move| (Term { group, of_move, of_position: Vec::new() }, 0.0)));
        }
        let mut model = Self { of_positions, of_moves, terms: Vec::new(), weights: Vec::new(), groups: Vec::new() };
        model.set_terms(terms);
        model
    }

    pub fn weighted_terms(&self) -> impl Iterator<Item = (Term, f32)> {
        self.terms.iter().cloned().zip(self.weights.iter().copied())
    }

    pub fn set_terms(&mut self, mut terms: Vec<(Term, f32)>) {
        terms.sort_by(|(one, _), (other, _)| one.cmp(other));
        (self.terms, self.weights) = terms.into_iter().unzip();
        let start = |group: usize| self.terms.partition_point(|term| term.group < group);
        self.groups = (0..self.of_moves.len()).map(|group| start(group)..start(group + 1)).collect();
    }

    pub fn features<'m>(&'m self, term: &'m Term) -> impl Iterator<Item = &'m Feature> {
        let of_move = term.of_move.iter().map(|&number| &self.of_moves[term.group][number]);
        of_move.chain(term.of_position.iter().map(|&number| &self.of_positions[number]))
    }

    /// The square of what a term is likely to be, where it is not 0.
    pub fn usual_square(&self, term: &Term) -> f32 {
        let numbers = self.features(term).filter(|feature| feature.reading == Reading::Number);
        numbers.map(|feature| feature.mean * feature.mean + feature.deviation * feature.deviation).product()
    }

    /// How many times better a term must be than the shortest, to be worth reading.
    pub fn wordiness(&self, term: &Term) -> f32 {
        const CHARACTERS: f32 = 60.0;
        1.0 + self.features(term).map(|feature| feature.text.len()).sum::<usize>() as f32 / CHARACTERS
    }

    /// A term as a line of a strategy.
    pub fn line(&self, option: &str, term: &Term, weight: f32) -> String {
        let (numbers, conditions): (Vec<&Feature>, Vec<&Feature>) =
            self.features(term).partition(|feature| feature.reading == Reading::Number);
        let factors: String = numbers.iter().map(|feature| format!(" * {}", feature.text)).collect();
        let conditions: Vec<&str> = conditions.iter().map(|feature| feature.text.as_str()).collect();
        let when = if conditions.is_empty() { "" } else { " when " };
        // Three figures, within the millionths that a strategy is summed in.
        let weight: f64 = format!("{weight:.2e}").parse().unwrap_or_default();
        format!(
            "weigh {} by {}{factors}{when}{}",
            write_name(option),
            (weight * 1e6).round() / 1e6,
            conditions.join(" and ")
        )
    }
}

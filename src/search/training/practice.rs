//! Games of a model against itself, and what they say of how to change it.
//!
//! A move's *surprise* is its terms less their mean over the decision's moves, by their chances. Summed over games, each
//! times how much better the game then went than was expected, that is the gradient of the worth of a game.

use std::ops::Range;

use super::{
    algebra::{add_scaled, add_square, dot},
    model::Model,
    survey::{Survey, encode},
};
use crate::{
    check::Rules,
    model::Value,
    run::{Faulted, Machine, Moves},
    search::{
        aim::{Aim, Finish, finishes},
        monte_carlo::play_out,
        policy::{exponentiate, sample},
    },
    state::Stream,
};

/// At one decision in so many, it is noted what an even choice would have been surprised by.
pub const EVEN_SPACING: usize = 4;
/// How much of a decision's advantage comes from later decisions, rather than from how the game looked next.
const PATIENCE: f32 = 0.95;
/// With three or more players, the share of games in which one team plays and its rivals choose at random.
const MIXED_PERCENT: usize = 75;

/// The features that are being tried as new factors of the terms.
#[derive(Default)]
pub struct Candidates {
    pub of_positions: Vec<usize>,
    /// By group.
    pub of_moves: Vec<Vec<usize>>,
}

impl Candidates {
    /// How many a term may have.
    pub fn width(&self) -> usize {
        self.of_positions.len() + self.of_moves.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// All that is the same for a round of games.
pub struct Lesson<'l> {
    pub survey: &'l Survey,
    pub model: &'l Model,
    pub aim: &'l Aim,
    /// The features of the position by which a game's worth is foreseen, and their weights after a constant.
    pub omens: &'l [usize],
    pub foresight: &'l [f32],
    pub candidates: Option<&'l Candidates>,
    pub max_moves: u64,
}

/// Sums over decisions. Each matrix has only its upper half.
#[derive(Clone, Default)]
pub struct Experience {
    pub decisions: usize,
    pub gradient: Vec<f32>,
    pub advantage_squares: f32,
    /// Of the surprises, and of those of even choices.
    pub squares: Vec<f32>,
    pub even_squares: Vec<f32>,
    /// Of the omens, and each times the worth.
    pub omen_squares: Vec<f32>,
    pub omen_worths: Vec<f32>,
    /// For each term and candidate, the gradient that their product would have, and the sum of its parts' squares.
    pub promise: Vec<f32>,
    pub promise_squares: Vec<f32>,
    pub finishes: Vec<Vec<Finish>>,
}

impl Experience {
    pub fn add(&mut self, other: &Self) {
        self.decisions += other.decisions;
        self.advantage_squares += other.advantage_squares;
        self.finishes.extend_from_slice(&other.finishes);
        for (ours, theirs) in [
            (&mut self.gradient, &other.gradient),
            (&mut self.squares, &other.squares),
            (&mut self.even_squares, &other.even_squares),
            (&mut self.omen_squares, &other.omen_squares),
            (&mut self.omen_worths, &other.omen_worths),
            (&mut self.promise, &other.promise),
            (&mut self.promise_squares, &other.promise_squares),
        ] {
            ours.resize(ours.len().max(theirs.len()), 0.0);
            add_scaled(ours, 1.0, theirs);
        }
    }
}

/// A decision of the game that is being played. It and its moves point into the diary's numbers.
struct Decision {
    seat: usize,
    answers: usize,
    moves: Range<usize>,
    chosen: usize,
}

struct Noted {
    group: usize,
    answers: usize,
    terms: usize,
}

#[derive(Default)]
struct Diary {
    decisions: Vec<Decision>,
    moves: Vec<Noted>,
    /// By move.
    chances: Vec<f32>,
    numbers: Vec<f32>,
    listed: Moves,
    answers: Vec<Value>,
    /// For each term, the product of its features of the position.
    settings: Vec<f32>,
}

impl Lesson<'_> {
    pub fn practise(&self, start: &Machine, machine: &mut Machine, seeds: Range<u64>) -> Faulted<Experience> {
        let (terms, omens, program) = (self.model.terms.len(), self.foresight.len(), self.survey.program());
        let candidates = terms * self.candidates.map_or(0, Candidates::width);
        let mut experience = Experience {
            gradient: vec![0.0; terms],
            squares: vec![0.0; terms * terms],
            even_squares: vec![0.0; terms * terms],
            omen_squares: vec![0.0; omens * omens],
            omen_worths: vec![0.0; omens],
            promise: vec![0.0; candidates],
            promise_squares: vec![0.0; candidates],
            ..Experience::default()
        };
        let (mut diary, mut ends) = (Diary::default(), Vec::new());
        for seed in seeds {
            machine.state.start_from(&start.state);
            machine.state.seed = start.state.seed.wrapping_add(seed);
            let mut dice = Stream::aside(machine.state.seed, 0);
            program.advance(machine)?;
            let careless = self.careless_seats(&machine.rules, &mut dice);
            play_out(program, machine, self.max_moves, |machine| match careless[machine.decider().unwrap_or(0)] {
                true => Ok(dice.below(machine.move_count())),
                false => self.decide(machine, &mut diary, &mut dice),
            })?;
            finishes(&machine.rules, &machine.state, &mut ends);
            self.review(&diary, &ends, &mut dice, &mut experience);
            experience.finishes.push(ends.clone());
            diary.decisions.clear();
            diary.moves.clear();
            diary.chances.clear();
            diary.numbers.clear();
        }
        Ok(experience)
    }

    /// Which seats play a game at random. Some rivals do, so that the strategy also knows what to do about poor play.
    fn careless_seats(&self, rules: &Rules, dice: &mut Stream) -> Vec<bool> {
        let (seats, is_contested) = (rules.zones.players(), self.aim.is_a_contest());
        let team = rules.teams.get(dice.below(seats.max(1))).map_or(&[][..], |&team| rules.pool.items(team));
        let is_mixed = is_contested && seats > 2 && dice.below(100) < MIXED_PERCENT;
        (0..seats.max(1)).map(|seat| is_mixed && !team.contains(&Value::zone(seat))).collect()
    }

    fn decide(&self, machine: &mut Machine, diary: &mut Diary, dice: &mut Stream) -> Faulted<usize> {
        if machine.move_count() == 1 {
            return Ok(0);
        }
        let (Self { survey, model, .. }, position, first) = (self, diary.numbers.len(), diary.moves.len());
        diary.listed.truncate(0);
        machine.list_moves(&mut diary.listed);
        survey.ask(machine, None, diary.listed.get(0), &mut diary.answers)?;
        encode(&machine.state, &diary.answers, &mut diary.numbers);
        let mut settled = None;
        for legal in diary.listed.iter() {
            let (group, answers) = (survey.group_of(legal), diary.numbers.len());
            let (range, features) = (model.groups[group].clone(), &model.of_moves[group]);
            if settled.replace(group) != Some(group) {
                let of = |&number: &usize| model.of_positions[number].of(&diary.numbers[position..]);
                diary.settings.clear();
                diary.settings.extend(
                    model.terms[range.clone()].iter().map(|term| term.of_position.iter().map(of).product::<f32>()),
                );
            }
            survey.ask(machine, Some(group), legal, &mut diary.answers)?;
            encode(&machine.state, &diary.answers, &mut diary.numbers);
            let terms = diary.numbers.len();
            diary.numbers.extend(&diary.settings);
            let (codes, values) = diary.numbers[answers..].split_at_mut(terms - answers);
            for (value, term) in values.iter_mut().zip(&model.terms[range.clone()]) {
                term.of_move.iter().for_each(|&number| *value *= features[number].of(codes));
            }
            diary.chances.push(dot(values, &model.weights[range]));
            diary.moves.push(Noted { group, answers, terms });
        }
        exponentiate(&mut diary.chances[first..]);
        let (chosen, seat) = (sample(&diary.chances[first..], dice), machine.decider().unwrap_or(0));
        diary.decisions.push(Decision {
            seat,
            answers: position,
            moves: first..diary.moves.len(),
            chosen: first + chosen,
        });
        Ok(chosen)
    }

    /// Goes back through a game. A decision's advantage is partly how the game ended, and partly how it looked next.
    fn review(&self, diary: &Diary, ends: &[Finish], dice: &mut Stream, experience: &mut Experience) {
        let mut targets: Vec<f32> = ends.iter().map(|&finish| self.aim.worth(finish) as f32).collect();
        let (count, mut omens, mut scratch) = (self.model.terms.len(), Vec::new(), Vec::new());
        let mut surprise = vec![0.0; count];
        for decision in diary.decisions.iter().rev() {
            let (codes, target) = (&diary.numbers[decision.answers..], &mut targets[decision.seat]);
            let features = self.omens.iter().map(|&number| &self.model.of_positions[number]);
            omens.clear();
            omens.extend([1.0].into_iter().chain(features.map(|omen| (omen.of(codes) - omen.mean) / omen.deviation)));
            let (foreseen, is_sampled) = (dot(&omens, self.foresight), dice.below(EVEN_SPACING) == 0);
            let advantage = *target - foreseen;
            if is_sampled {
                add_square(&mut experience.omen_squares, omens.len(), 0, &omens);
                add_scaled(&mut experience.omen_worths, *target, &omens);
                let (any, chance) =
                    (decision.moves.start + dice.below(decision.moves.len()), 1.0 / decision.moves.len() as f32);
                let range = self.surprise(diary, decision, any, |_| chance, &mut surprise);
                add_square(&mut experience.even_squares, count, range.start, &surprise[range]);
            }
            *target = foreseen + PATIENCE * advantage;
            let range = self.surprise(diary, decision, decision.chosen, |number| diary.chances[number], &mut surprise);
            add_scaled(&mut experience.gradient[range.clone()], advantage, &surprise[range.clone()]);
            add_square(&mut experience.squares, count, range.start, &surprise[range.clone()]);
            experience.decisions += 1;
            experience.advantage_squares += advantage * advantage;
            if let Some(candidates) = self.candidates.filter(|_| diary.chances[decision.chosen] < 0.98) {
                self.try_candidates(candidates, diary, decision, (advantage, &surprise), &mut scratch, experience);
            }
        }
    }

    /// Works out a move's surprise, and gives the terms outside which there is none.
    fn surprise(
        &self,
        diary: &Diary,
        decision: &Decision,
        chosen: usize,
        chance: impl Fn(usize) -> f32,
        surprise: &mut [f32],
    ) -> Range<usize> {
        surprise.fill(0.0);
        let mut whole = self.model.groups[diary.moves[chosen].group].clone();
        for number in decision.moves.clone() {
            let Noted { group, terms, .. } = diary.moves[number];
            let range = self.model.groups[group].clone();
            whole = whole.start.min(range.start)..whole.end.max(range.end);
            add_scaled(
                &mut surprise[range],
                f32::from(u8::from(number == chosen)) - chance(number),
                &diary.numbers[terms..],
            );
        }
        whole
    }

    fn try_candidates(
        &self,
        candidates: &Candidates,
        diary: &Diary,
        decision: &Decision,
        (advantage, surprise): (f32, &[f32]),
        scratch: &mut Vec<f32>,
        experience: &mut Experience,
    ) {
        let (model, width, split) = (self.model, candidates.width(), candidates.of_positions.len());
        let mut note = |start: usize, factor: f32, values: &[f32]| {
            let sums = experience.promise[start..].iter_mut().zip(&mut experience.promise_squares[start..]);
            for ((sum, square), value) in sums.zip(values) {
                *sum += factor * value;
                *square += (factor * value) * (factor * value);
            }
        };
        let features = candidates.of_positions.iter().map(|&number| &model.of_positions[number]);
        let mut values: Vec<f32> =
            features.map(|feature| feature.of(&diary.numbers[decision.answers..]) - feature.mean).collect();
        for (term, &own) in surprise.iter().enumerate().filter(|(_, own)| own.abs() > 0.01) {
            note(term * width, advantage * own, &values);
        }
        let mut first = decision.moves.start;
        for moves in diary.moves[decision.moves.clone()].chunk_by(|one, other| one.group == other.group) {
            let (group, numbers) = (moves[0].group, first..first + moves.len());
            let (range, tried) = (model.groups[group].clone(), &candidates.of_moves[group]);
            first = numbers.end;
            scratch.clear();
            scratch.resize(range.len() * tried.len(), 0.0);
            for (number, legal) in numbers.zip(moves) {
                let share = f32::from(u8::from(number == decision.chosen)) - diary.chances[number];
                if share.abs() > 0.01 {
                    values.clear();
                    values.extend(
                        tried.iter().map(|&number| model.of_moves[group][number].of(&diary.numbers[legal.answers..])),
                    );
                    for (sums, &term) in scratch.chunks_mut(tried.len().max(1)).zip(&diary.numbers[legal.terms..]) {
                        if term != 0.0 {
                            add_scaled(sums, share * term, &values);
                        }
                    }
                }
            }
            for (term, sums) in range.zip(scratch.chunks(tried.len().max(1))) {
                note(term * width + split, advantage, sums);
            }
        }
    }
}

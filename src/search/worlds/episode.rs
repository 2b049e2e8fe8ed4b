//! Some steps that a seat has watched, from a scene on, and playing them again in a world.

use super::{
    dealer::{Ban, Dealing},
    gesture::Gesture,
    look::look,
    scene::Scene,
};
use crate::{
    check::Answer,
    model::Value,
    run::{Machine, Move, Moves, Program, Taken},
    state::{State, Stream, Word},
    view::{Back, Seat},
};

/// How often a step is tried with other moves, or other dice, before it is taken as it comes.
const MOST_TRIES: usize = 32;
/// What a number that was answered in secret is taken to have been.
const GUESSED_NUMBERS: [&str; 12] = ["-1", "0", "1", "2", "3", "4", "5", "7", "10", "20", "50", "100"];

/// One step.
#[derive(Clone)]
pub struct Watched {
    pub played: Option<Gesture>,
    pub shuffles: Vec<(Value, Vec<Back>)>,
    pub departures: Vec<Back>,
    pub look: u64,
}

#[derive(Clone)]
pub struct Episode {
    pub scene: Scene,
    pub steps: Vec<Watched>,
    /// Whether it may set anything that the seat does not know.
    pub sets_secrets: bool,
    /// Whether it would have looked different in some worlds; nothing until that has been tried.
    pub is_telling: Option<bool>,
    /// What some backs could not have been, going by those trials.
    pub bans: Vec<(Back, Ban)>,
}

impl Episode {
    pub fn at(scene: Scene) -> Self {
        Self { scene, steps: Vec::new(), sets_secrets: false, is_telling: None, bans: Vec::new() }
    }
}

/// Drops all but so many of the episodes that set no secret.
pub fn keep_latest(episodes: &mut Vec<Episode>, most: usize) {
    let plain = episodes.iter().filter(|episode| !episode.sets_secrets).count();
    episodes.extract_if(.., |episode| !episode.sets_secrets).take(plain.saturating_sub(most)).for_each(drop);
}

/// A machine on which episodes are played again.
pub struct Stage<'a> {
    pub program: &'a Program,
    pub machine: &'a mut Machine,
    pub seat: Seat,
    pub dice: &'a mut Stream,
    pub legal: Moves,
    /// How many steps have been played.
    pub work: usize,
}

impl Stage<'_> {
    /// Plays an episode, and says how many of its steps looked different; nothing if one could not be taken at all.
    pub fn play(&mut self, episode: &Episode, dealing: &Dealing, kept: &[Value]) -> Option<usize> {
        self.work += 1;
        episode.scene.stage(&mut self.machine.state, dealing, kept, self.dice);
        episode.steps.iter().map(|step| self.take(step, dealing).map(|is_alike| usize::from(!is_alike))).sum()
    }

    /// Lists the next step's moves, and says whether it needs one.
    pub fn list(&mut self) -> bool {
        let is_a_decision = !self.machine.state.is_over()
            && self.program.step(self.machine, None).is_ok_and(|taken| taken == Taken::Decision);
        self.legal.truncate(0);
        if is_a_decision {
            self.machine.list_moves(&mut self.legal);
        }
        is_a_decision
    }

    /// The moves that a gesture may have been, the likeliest last.
    fn candidates(&mut self, gesture: &Gesture, step: &Watched, dealing: &Dealing) -> Vec<Vec<Value>> {
        self.list();
        let state = &mut self.machine.state;
        let mut moves: Vec<Vec<Value>> =
            self.legal.iter().filter_map(|legal| gesture.fit(self.program, state, legal)).collect();
        if gesture.is_secret() {
            moves = moves.into_iter().flat_map(|words| with_answers(self.program, state, words)).collect();
        }
        self.dice.shuffle(&mut moves);
        // The dealing has said which cards left a hand unseen.
        let left = step.departures.iter().map(|&back| dealing.cards[back]);
        let left: Vec<u32> =
            left.filter(|&card| (card as usize) < state.card_count()).map(|card| state.definition(card)).collect();
        let has_left = |card: &u32| left.contains(&state.definition(*card));
        moves.sort_by_key(|words| {
            words[2..].iter().flat_map(|&argument| state.cards_among(argument)).filter(has_left).count()
        });
        moves
    }

    /// Takes a step, and says whether it looked as it did.
    fn take(&mut self, step: &Watched, dealing: &Dealing) -> Option<bool> {
        let mut moves = step.played.as_ref().map(|gesture| self.candidates(gesture, step, dealing));
        let cards = |backs: &[Back]| backs.iter().map(|&back| dealing.cards[back]).collect();
        self.machine.foreseen = step.shuffles.iter().map(|(draws, backs)| (*draws, cards(backs))).collect();
        let (mark, picks) = (self.machine.state.mark(), self.machine.state.word(Word::Picks));
        for tries in 1..=MOST_TRIES {
            let played = match &moves {
                Some(moves) => Some(Move(moves.last()?)),
                None => None,
            };
            (self.machine.state.seed, self.work) = (self.dice.word(), self.work + 1);
            self.machine.state.watch(true);
            let is_taken = !self.machine.state.is_over()
                && self.program.step(self.machine, played).is_ok_and(|taken| taken == Taken::Step);
            let is_alike = is_taken && look(self.seat, &self.machine.rules, &self.machine.state) == step.look;
            self.machine.state.watch(false);
            let has_others = moves.as_ref().is_some_and(|moves| moves.len() > 1);
            if is_alike || tries == MOST_TRIES || !(has_others || self.machine.state.word(Word::Picks) != picks) {
                return is_taken.then_some(is_alike);
            }
            self.machine.state.rewind(&mark);
            moves.iter_mut().filter(|_| has_others).for_each(|moves| _ = moves.pop());
        }
        None
    }
}

/// A listed move; or if it takes a free answer, that move with each of a few.
fn with_answers(program: &Program, state: &mut State, words: Vec<Value>) -> Vec<Vec<Value>> {
    let answers = match program.options[Move(&words).option()].free {
        None => return vec![words],
        Some(Answer::Number) => GUESSED_NUMBERS.map(|number| state.pool.number(number)).to_vec(),
        Some(Answer::Text) => vec![state.pool.text("?")],
    };
    answers.into_iter().map(|answer| [&words[..words.len() - 1], &[answer]].concat()).collect()
}

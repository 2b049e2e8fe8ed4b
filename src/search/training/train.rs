//! Training a strategy, and trying it.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{
    features::features,
    learner::{Learner, MOST_LINES},
    model::Model,
    practice::{Experience, Lesson},
    questions::questions,
    sampling::sift,
    survey::Survey,
};
use crate::{
    engine::Table,
    model::{Code, Error},
    search::{Bot, Pulse, Seat, Simulation},
    state::Stream,
    syntax::{Form, format},
};

/// A round is shared into so many parts, however many threads there are.
const PARTS: u64 = 4;
const DECISIONS_A_ROUND: f64 = 16_000.0;
/// A short training has smaller rounds, so as to have so many.
const FEWEST_ROUNDS: u64 = 60;
/// A strategy is tried in so many games, or fewer if that would take more decisions than this.
const MATCH_GAMES: f64 = 2_000.0;
const MATCH_DECISIONS: f64 = 200_000.0;
/// A line is left out if it is weaker than this share of the strongest.
const LEAST_STRENGTH: f64 = 0.002;
/// The weights are multiplied by this, since the model had to keep trying moves that it thought worse.
const BOLDNESS: f32 = 5.0;

/// How long to train for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Training {
    /// About this long.
    Time(Duration),
    /// So many games, which gives the same strategy every time.
    Games(u64),
}

/// What came of [`Table::train`].
#[derive(Clone, Debug, PartialEq)]
pub struct Trained {
    /// The strategy, in the text form.
    pub source: String,
    /// How many games it learned from.
    pub games: u64,
    /// How it did against random play, and against each of the table's strategies.
    pub matches: Vec<Match>,
}

/// Games of a trained strategy and another bot.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// Whether they played each other, with the strategy in each team's seats in turn. If the players are all on one
    /// side, each bot played the same games by itself.
    pub is_a_contest: bool,
    /// The strategy's results.
    pub trained: Seat,
    /// The other bot's.
    pub other: Seat,
}

impl Table {
    /// Learns a strategy by playing against itself from here, on every thread of rayon's pool. It reads only what its
    /// seat may know. If it is stopped it gives what it has.
    ///
    /// ```
    /// use coupes::{Pulse, Table, Training};
    ///
    /// let trained = Table::open("goofspiel")?.train(Training::Games(2_000), &Pulse::new())?;
    /// assert!(trained.matches[0].trained.wins.mean() > 0.6);
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn train(&self, training: Training, pulse: &Pulse) -> Result<Trained, Error> {
        let (started, table, max_moves) = (Instant::now(), self.without_viewer(), Simulation::default().max_moves);
        let nothing =
            || Error::plain(Code::Request, "this table never gives a choice of moves, so there is nothing to learn");
        if self.shared.rules.forms.is_empty() {
            return Err(nothing());
        }
        let (survey, sample) = sift(&table, questions(self.root(), &self.shared.rules), max_moves)?;
        if sample.decisions_a_game == 0.0 {
            return Err(nothing());
        }
        let of_positions = features(&survey.table, &survey.of_positions, &sample.columns[0]);
        let of_moves = survey.of_moves.iter().zip(&sample.columns[1..]);
        let of_moves = of_moves.map(|(questions, columns)| features(&survey.table, questions, columns)).collect();
        let model = Model::new(of_positions, of_moves, (320 / survey.options.len()).clamp(4, 48));
        let mut learner = Learner::new(model, sample.aim, Stream::aside(self.seed(), 0));
        let progress = |games: u64| match training {
            Training::Time(time) => started.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-9),
            Training::Games(most) => games as f64 / most.max(1) as f64,
        };
        let most = if let Training::Games(most) = training { most / FEWEST_ROUNDS } else { u64::MAX };
        let (mut games, mut decisions_a_game) = (0, sample.decisions_a_game);
        while (progress(games) < 1.0 && !pulse.is_stopped()) || (games > 0 && learner.is_unsettled()) {
            let wanted = (DECISIONS_A_ROUND / decisions_a_game.max(1.0)) as u64;
            let part = wanted.min(most).div_ceil(PARTS).max(1);
            let experience = round(&survey, &learner, games, part, progress(games), max_moves)?;
            games += part * PARTS;
            decisions_a_game = experience.decisions as f64 / (part * PARTS) as f64;
            learner.learn(&experience, progress(games).min(1.0));
            pulse.add(part * PARTS);
        }
        let source = written(&survey, &mut learner)?;
        let match_games = (MATCH_DECISIONS / decisions_a_game).clamp(100.0, MATCH_GAMES) as u64;
        let matches = table.matches(&source, learner.aim.is_a_contest(), match_games, games)?;
        Ok(Trained { source, games, matches })
    }

    /// Its games have seeds that come after those that were learned from.
    fn matches(&self, source: &str, is_a_contest: bool, games: u64, learned: u64) -> Result<Vec<Match>, Error> {
        const NAME: &str = "<trained>";
        let mut table = self.with_strategy(NAME, source, Form::Text)?;
        table.machine.state.seed = self.seed().wrapping_add(learned);
        let (rules, trained) = (&self.shared.rules, Bot::Strategy(NAME.to_owned()));
        let play = |bots: Vec<(String, Bot)>| {
            let simulation =
                Simulation { games, bots, rotate: is_a_contest, card_games: Some(0), ..Simulation::default() };
            table.simulate(&simulation, &Pulse::new()).map(|statistics| statistics.bots)
        };
        let team = rules.teams.first().map_or(&[][..], |&team| rules.pool.items(team));
        let ours = || team.iter().map(|seat| (rules.zones.name(seat.index()).to_owned(), trained.clone()));
        let mut matches = Vec::new();
        for other in [Bot::Random].into_iter().chain(self.strategies().map(|name| Bot::Strategy(name.to_owned()))) {
            let all = |bot: &Bot| vec![("all".to_owned(), bot.clone())];
            let results = match is_a_contest {
                true => play(all(&other).into_iter().chain(ours()).collect())?,
                false => [play(all(&trained))?, play(all(&other))?].concat(),
            };
            if let Ok([trained, other]) = <[Seat; 2]>::try_from(results) {
                matches.push(Match { is_a_contest, trained, other });
            }
        }
        Ok(matches)
    }
}

fn round(
    survey: &Survey,
    learner: &Learner,
    first: u64,
    part: u64,
    progress: f64,
    max_moves: u64,
) -> Result<Experience, Error> {
    let Learner { model, aim, omens, foresight, candidates, .. } = learner;
    let candidates = Learner::is_growing(progress).then_some(candidates);
    let (lesson, table) = (Lesson { survey, model, aim, omens, foresight, candidates, max_moves }, &survey.table);
    let mut start = table.machine_for(&table.shared.play)?;
    start.state.set_recording(false);
    start.collects_in_passing = true;
    let practise = |number: u64| {
        let (mut machine, first) = (start.clone(), first + number * part);
        let experience = lesson.practise(&start, &mut machine, first..first + part);
        experience
            .map_err(|fault| table.error_on(&machine, *fault).during(format_args!("with seed {}", machine.state.seed)))
    };
    let mut whole = Experience::default();
    for experience in (0..PARTS).into_par_iter().map(practise).collect::<Vec<_>>() {
        whole.add(&experience?);
    }
    Ok(whole)
}

fn written(survey: &Survey, learner: &mut Learner) -> Result<String, Error> {
    let terms = learner.strongest(MOST_LINES, LEAST_STRENGTH);
    let kept = terms.iter().filter(|(term, weight)| weight.abs() * learner.model.usual_square(term).sqrt() >= 0.01);
    let lines =
        kept.map(|(term, weight)| learner.model.line(&survey.options[term.group], term, BOLDNESS * weight) + "\n");
    let source = format!("strategy {} {{\n{}}}\n", Table::TRAINED, lines.collect::<String>());
    format("<trained>", &source, Form::Text, Form::Text)
}

//! Trying questions in random games, to keep those that are worth asking and that a seat can answer.

use super::{
    questions::Question,
    survey::{Survey, encode},
};
use crate::{
    engine::Table,
    model::{Error, Set, Tag, Value},
    run::{Faulted, Machine, Move, Moves, Taken},
    search::{
        aim::{Aim, finishes},
        monte_carlo::play_out,
        worlds::take_step,
    },
    state::Stream,
    view::{Seat, hides_anything},
};

/// Answers are gathered in so many games, or until there are so many moves' worth.
const GAMES: u64 = 300;
const MOST_MOVES: usize = 40_000;
/// They are compared in a few worlds at so many decisions, of so many games at most.
const DOUBTED_DECISIONS: usize = 160;
const DOUBTED_GAMES: u64 = 160;
const WORLDS: usize = 4;

/// One question's answers.
#[derive(Clone, Default)]
pub struct Column {
    pub codes: Vec<f32>,
    /// What they are, if they are all of a kind.
    pub tag: Option<Tag>,
    is_mixed: bool,
    /// Whether two moves of one decision, or a move and another option's, have had different answers.
    tells_apart: bool,
    is_unknowable: bool,
}

/// The columns of the position's questions, and then of each group's.
pub struct Sample {
    pub columns: Vec<Vec<Column>>,
    pub aim: Aim,
    pub decisions_a_game: f64,
}

/// The questions that are worth asking, with what they come to in random games.
pub fn sift(table: &Table, questions: Vec<Question>, max_moves: u64) -> Result<(Survey, Sample), Error> {
    // An error that comes with no questions is the table's own.
    Sample::take(&Survey::new(table, &[])?, max_moves)?;
    let survey = Survey::new(table, &without_faults(table, questions, max_moves))?;
    let mut sample = Sample::take(&survey, max_moves)?;
    if hides_anything(&table.shared.rules) {
        sample.doubt(&survey, max_moves)?;
    }
    let mut kept = Vec::new();
    let options = [None].into_iter().chain(survey.options.iter().map(Some));
    let texts = [&survey.of_positions].into_iter().chain(&survey.of_moves);
    for ((option, texts), columns) in options.zip(texts).zip(&sample.columns) {
        let mut met = Set::default();
        for (text, column) in texts.iter().zip(columns) {
            let codes: Vec<u32> = column.codes.iter().map(|code| code.to_bits()).collect();
            let varies = codes.iter().any(|&code| code != codes[0]) && (option.is_none() || column.tells_apart);
            if varies && !column.is_mixed && !column.is_unknowable && met.insert(codes) {
                kept.push(Question { option: option.cloned(), text: text.clone() });
            }
        }
    }
    let survey = Survey::new(table, &kept)?;
    let sample = Sample::take(&survey, max_moves)?;
    Ok((survey, sample))
}

/// Halves the questions until it finds those that cannot be computed.
fn without_faults(table: &Table, mut questions: Vec<Question>, max_moves: u64) -> Vec<Question> {
    if Survey::new(table, &questions).and_then(|survey| Sample::take(&survey, max_moves)).is_ok() {
        return questions;
    } else if questions.len() <= 1 {
        return Vec::new();
    }
    let later = questions.split_off(questions.len() / 2);
    [questions, later].into_iter().flat_map(|half| without_faults(table, half, max_moves)).collect()
}

impl Sample {
    fn take(survey: &Survey, max_moves: u64) -> Result<Self, Error> {
        let (table, program) = (&survey.table, survey.program());
        let counts = [survey.of_positions.len()].into_iter().chain(survey.of_moves.iter().map(Vec::len));
        let columns = counts.map(|count| vec![Column::default(); count]).collect();
        let mut sample = Self { columns, aim: Aim::default(), decisions_a_game: 0.0 };
        let mut start = table.machine_for(&table.shared.play)?;
        start.state.set_recording(false);
        let (mut machine, mut moves, mut ends) = (start.clone(), Moves::default(), Vec::new());
        let (mut games, mut decisions, mut noted) = (0, 0, 0);
        while games < GAMES && noted < MOST_MOVES {
            machine.state.start_from(&start.state);
            machine.state.seed = start.state.seed.wrapping_add(games);
            let mut dice = Stream::aside(machine.state.seed, 0);
            let choose = |machine: &mut Machine| {
                if machine.move_count() > 1 {
                    moves.truncate(0);
                    machine.list_moves(&mut moves);
                    (decisions, noted) = (decisions + 1, noted + moves.len());
                    if noted < 2 * MOST_MOVES {
                        sample.note(survey, machine, &moves)?;
                    }
                }
                Ok(dice.below(machine.move_count()))
            };
            let played = program.advance(&mut machine).and_then(|_| play_out(program, &mut machine, max_moves, choose));
            played.map_err(|fault| {
                table.error_on(&machine, *fault).during(format_args!("with seed {}", machine.state.seed))
            })?;
            finishes(&machine.rules, &machine.state, &mut ends);
            sample.aim.observe(&ends);
            games += 1;
        }
        Ok(Self { decisions_a_game: f64::from(decisions) / games as f64, ..sample })
    }

    fn note(&mut self, survey: &Survey, machine: &mut Machine, moves: &Moves) -> Faulted<()> {
        let (mut answers, mut previous) = (Vec::new(), None);
        let groups = moves.iter().map(|legal| (Some(survey.group_of(legal)), legal));
        for (group, legal) in [(None, moves.get(0))].into_iter().chain(groups) {
            survey.ask(machine, group, legal, &mut answers)?;
            let has_rivals = group != Some(survey.group_of(moves.get(0)))
                || group != Some(survey.group_of(moves.get(moves.len() - 1)));
            for (column, &answer) in self.columns[group.map_or(0, |group| group + 1)].iter_mut().zip(&answers) {
                let last = column.codes.last().filter(|_| previous == Some(group)).map(|code| code.to_bits());
                encode(&machine.state, &[answer], &mut column.codes);
                column.tells_apart |=
                    has_rivals || last.is_some_and(|last| Some(last) != column.codes.last().map(|code| code.to_bits()));
                if answer.exists() {
                    let tag = if answer.tag() == Tag::Number { Tag::Integer } else { answer.tag() };
                    column.is_mixed |= *column.tag.get_or_insert(tag) != tag;
                }
            }
            previous = Some(group);
        }
        Ok(())
    }

    /// Marks the questions whose answers differ between positions that their seat cannot tell apart.
    fn doubt(&mut self, survey: &Survey, max_moves: u64) -> Result<(), Error> {
        let (table, program) = (&survey.table, survey.program());
        let seats: Vec<Seat> = (0..table.shared.rules.zones.players()).map(Some).map(Seat).collect();
        let (start, witnesses) = table.witnessed(if seats.is_empty() { &[Seat(None)] } else { &seats })?;
        let (spacing, mut doubted) = (1 + self.decisions_a_game as usize / 16, 0);
        for game in 0..DOUBTED_GAMES {
            let (mut machine, mut witnesses, mut moves) = (start.clone(), witnesses.clone(), Moves::default());
            machine.state.seed = start.state.seed.wrapping_add(game);
            let (mut dice, mut played) = (Stream::aside(machine.state.seed, 0), 0);
            let mut play = |machine: &mut Machine| -> Faulted<()> {
                while !machine.state.is_over() && played < max_moves && doubted < DOUBTED_DECISIONS {
                    machine.state.forget();
                    if take_step(program, machine, None, &mut witnesses)? == Taken::Step {
                        continue;
                    }
                    moves.truncate(0);
                    machine.list_moves(&mut moves);
                    if moves.len() > 1 && dice.below(spacing) == 0 {
                        let witness = &mut witnesses[machine.decider().unwrap_or(0)];
                        let mut worlds = witness.worlds(program, &machine.state, &moves, WORLDS, &mut dice);
                        for world in &worlds.all {
                            worlds.machine.state.restore(&world.position);
                            for (legal, words) in moves.iter().zip(&world.moves) {
                                if let Some(words) = words {
                                    self.compare(survey, [(machine, legal), (&mut worlds.machine, Move(words))]);
                                }
                            }
                        }
                        doubted += 1;
                    }
                    take_step(program, machine, Some(moves.get(dice.below(moves.len()))), &mut witnesses)?;
                    played += 1;
                }
                Ok(())
            };
            play(&mut machine).map_err(|fault| table.error_on(&machine, *fault))?;
        }
        Ok(())
    }

    fn compare(&mut self, survey: &Survey, mut sides: [(&mut Machine, Move<'_>); 2]) {
        for group in [None, Some(survey.group_of(sides[0].1))] {
            let [ours, theirs] = sides.each_mut().map(|(machine, played)| {
                let (mut answers, mut codes) = (Vec::<Value>::new(), Vec::new());
                // A world may be one that the rules never allow, and then it says nothing.
                if survey.ask(machine, group, *played, &mut answers).is_ok() {
                    encode(&machine.state, &answers, &mut codes);
                }
                codes
            });
            for ((column, ours), theirs) in
                self.columns[group.map_or(0, |group| group + 1)].iter_mut().zip(ours).zip(theirs)
            {
                column.is_unknowable |= ours.to_bits() != theirs.to_bits();
            }
        }
    }
}

//! A table that answers questions about its positions and moves.

use std::fmt::Write;

use super::questions::Question;
use crate::{
    check::OptionForm,
    engine::Table,
    model::{Error, OrderedSet, Tag, Value},
    run::{Faulted, Machine, Move, Program},
    state::State,
    syntax::{Form, write_name},
};

const OF_POSITIONS: &str = "<questions about positions>";
const OF_MOVES: &str = "<questions about moves>";

/// The answers of one function, each by where it goes among those of the position, or of a move of its option.
struct Reply {
    function: Option<u32>,
    places: Vec<usize>,
}

pub struct Survey {
    pub table: Table,
    /// The names of the options. A *group* is a place among them.
    pub options: OrderedSet<String>,
    pub of_positions: Vec<String>,
    /// By group.
    pub of_moves: Vec<Vec<String>>,
    position: Reply,
    /// For each form of option, with its group.
    moves: Vec<(usize, Reply)>,
}

/// An answer as a number that can be compared; not a number if it is missing, or can be no part of a strategy.
#[inline]
fn coded(state: &State, value: Value) -> f32 {
    match value.tag() {
        Tag::Integer => value.0 as f32,
        Tag::Number => state.pool.as_float(value) as f32,
        Tag::Boolean => value.index() as f32,
        Tag::Text if state.pool.is_shared(value) => value.index() as f32,
        Tag::Card => state.as_card(value).map_or(f32::NAN, |card| state.definition(card) as f32),
        Tag::Missing | Tag::Text | Tag::Zone | Tag::List | Tag::Object => f32::NAN,
    }
}

impl Survey {
    /// The table must have an option.
    pub fn new(table: &Table, questions: &[Question]) -> Result<Self, Error> {
        let options: OrderedSet<String> = table.shared.rules.forms.iter().map(|form| form.name.clone()).collect();
        let (mut of_positions, mut of_moves) = (Vec::new(), vec![Vec::new(); options.len()]);
        let (mut sources, mut places) = ([String::new(), String::new()], [Vec::new(), Vec::new()]);
        for Question { option, text } in questions {
            let group = option.as_ref().and_then(|option| options.get_index_of(option));
            let (side, texts) = group.map_or((0, &mut of_positions), |group| (1, &mut of_moves[group]));
            _ = writeln!(sources[side], "weigh {} by ({text})", write_name(&options[group.unwrap_or(0)]));
            places[side].push(texts.len());
            texts.push(text.clone());
        }
        let mut table = table.clone();
        for (name, lines) in [OF_POSITIONS, OF_MOVES].into_iter().zip(sources) {
            table = table.with_addition(name, &format!("strategy survey {{\n{lines}}}"), Form::Text, true)?;
        }
        let rules = &table.shared.rules;
        let reply = |name: &str, places: &[usize], form: usize| -> Result<Reply, Error> {
            let places = rules.strategies[name].lines[form].iter().map(|line| places[line.number]).collect();
            Ok(Reply { function: table.judges(name)?.functions[form], places })
        };
        let of_form = |(number, form): (usize, &OptionForm)| {
            Ok((options.get_index_of(&form.name).unwrap_or(0), reply(OF_MOVES, &places[1], number)?))
        };
        let moves = rules.forms.iter().enumerate().map(of_form).collect::<Result<_, Error>>()?;
        Ok(Self { position: reply(OF_POSITIONS, &places[0], 0)?, table, options, of_positions, of_moves, moves })
    }

    pub fn program(&self) -> &Program {
        &self.table.shared.play.program
    }

    pub fn group_of(&self, played: Move<'_>) -> usize {
        self.moves[self.program().options[played.option()].form].0
    }

    /// Gives the answers about a move, or with no group about the position at which it is legal.
    #[inline]
    pub fn ask(
        &self,
        machine: &mut Machine,
        group: Option<usize>,
        played: Move<'_>,
        answers: &mut Vec<Value>,
    ) -> Faulted<()> {
        let (reply, count) = match group {
            Some(group) => (&self.moves[self.program().options[played.option()].form].1, self.of_moves[group].len()),
            None => (&self.position, self.of_positions.len()),
        };
        answers.clear();
        answers.resize(count, Value::MISSING);
        if let Some(function) = reply.function {
            let results = self.program().judge(machine, function, played, &[])?;
            reply.places.iter().zip(results).for_each(|(&place, &result)| answers[place] = result);
        }
        Ok(())
    }
}

/// Adds answers to a list, as numbers.
#[inline]
pub fn encode(state: &State, answers: &[Value], codes: &mut Vec<f32>) {
    codes.extend(answers.iter().map(|&answer| coded(state, answer)));
}

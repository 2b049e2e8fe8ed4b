//! What a strategy can make of one answer: the number itself, or whether it is some value.

use super::sampling::Column;
use crate::{
    engine::Table,
    model::{Tag, Value},
    syntax::{quote, write_name},
};

/// A number with no more values than this is tested for each.
const MOST_NUMBERS: usize = 12;
/// No more cards or texts than this are told apart.
const MOST_NAMED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Number,
    Is(f32),
    AtLeast(f32),
    Below(f32),
}

#[derive(Clone, Debug)]
pub struct Feature {
    /// Its question's place among those of the position, or of its group.
    pub question: usize,
    pub reading: Reading,
    pub text: String,
    /// Whether it is tried from the start, and at every search for new terms.
    pub is_basic: bool,
    /// What it came to in random games.
    pub mean: f32,
    pub deviation: f32,
}

impl Reading {
    #[inline]
    pub fn of(self, code: f32) -> f32 {
        match self {
            Self::Number if code.is_nan() => 0.0,
            Self::Number => code,
            Self::Is(value) => f32::from(u8::from(code == value)),
            Self::AtLeast(value) => f32::from(u8::from(code >= value)),
            Self::Below(value) => f32::from(u8::from(code < value)),
        }
    }
}

impl Feature {
    #[inline]
    pub fn of(&self, codes: &[f32]) -> f32 {
        self.reading.of(codes[self.question])
    }
}

pub fn features(table: &Table, questions: &[String], columns: &[Column]) -> Vec<Feature> {
    let mut features = Vec::new();
    for (question, (text, column)) in questions.iter().zip(columns).enumerate() {
        for (reading, text, is_basic) in readings(table, &format!("({text})"), column) {
            let values = || column.codes.iter().map(|&code| f64::from(reading.of(code)));
            let mean = values().sum::<f64>() / column.codes.len() as f64;
            let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / column.codes.len() as f64;
            if variance > 0.0 {
                features.push(Feature {
                    question,
                    reading,
                    text,
                    is_basic,
                    mean: mean as f32,
                    deviation: variance.sqrt() as f32,
                });
            }
        }
    }
    features
}

/// Each with its text, and whether it is basic.
fn readings(table: &Table, question: &str, column: &Column) -> Vec<(Reading, String, bool)> {
    let mut sorted: Vec<f32> = column.codes.iter().copied().filter(|code| !code.is_nan()).collect();
    sorted.sort_by(f32::total_cmp);
    let mut runs: Vec<&[f32]> = sorted.chunk_by(|one, other| one == other).collect();
    let is = |value: f32, text: &str, is_basic: bool| (Reading::Is(value), format!("{question} == {text}"), is_basic);
    match column.tag {
        Some(Tag::Boolean) if sorted.len() == column.codes.len() => {
            vec![(Reading::Is(1.0), question.to_owned(), true), (Reading::Is(0.0), format!("not {question}"), false)]
        }
        Some(Tag::Boolean) => vec![is(1.0, "true", true), is(0.0, "false", false)],
        Some(Tag::Integer) => {
            let mut readings = vec![(Reading::Number, question.to_owned(), true)];
            let mut steps = [1, 3, 5, 7].map(|eighths| sorted[sorted.len() * eighths / 8]).to_vec();
            steps.extend(runs.get(1).map(|run| run[0]));
            steps.sort_by(f32::total_cmp);
            steps.dedup();
            for step in steps.into_iter().filter(|&step| step > sorted[0] && step.fract() == 0.0) {
                readings.push((Reading::AtLeast(step), format!("{question} >= {step}"), false));
                readings.push((Reading::Below(step), format!("{question} < {step}"), false));
            }
            let few = runs.iter().map(|run| run[0]).filter(|value| runs.len() <= MOST_NUMBERS && value.fract() == 0.0);
            readings.extend(few.map(|value| is(value, &value.to_string(), false)));
            readings
        }
        Some(tag @ (Tag::Text | Tag::Card)) => {
            runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
            let named =
                runs.iter().take(MOST_NAMED).filter_map(|run| Some((run[0], name(table, tag, run[0] as usize)?)));
            named.map(|(value, name)| is(value, &name, true)).collect()
        }
        Some(Tag::Missing | Tag::Zone | Tag::Number | Tag::List | Tag::Object) | None => Vec::new(),
    }
}

/// A text, or a card by its definition, as a value is written. A card that is written in place has no name.
fn name(table: &Table, tag: Tag, index: usize) -> Option<String> {
    let (rules, root) = (&table.shared.rules, table.root());
    if tag == Tag::Text {
        return table.machine.state.pool.as_text(Value::tagged(tag, index)).map(quote);
    }
    let id = rules.cards.key(root.tree, index).text()?;
    let is_taken = ["variables", "settings", "definitions", "teams", "zones", "players"]
        .iter()
        .any(|key| root.at(key).get(id).is_some())
        || rules.forms.iter().flat_map(|form| &form.parameters).any(|(name, _)| name == id)
        || ["me", "this", "previous", "next", "house", "players"].contains(&id);
    Some(if write_name(id) == id && !is_taken { id.to_owned() } else { format!("card({})", quote(id)) })
}

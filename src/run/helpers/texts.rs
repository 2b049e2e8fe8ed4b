//! Functions of text. A number serves as its digits.

use super::lists::gather;
use crate::{
    check::Kinds,
    model::{Pool, Span, Tag, Value},
    run::Machine,
};

/// Nothing, if the value is missing or at a fault.
fn characters(machine: &mut Machine, value: Value, span: Span) -> Option<String> {
    if Kinds::of(value).excludes(Kinds::TEXT | Kinds::NUMBER) {
        machine.mistyped(span, "text", value);
        return None;
    }
    let text = value.exists().then(|| machine.state.pool.spell(value))?;
    machine.spend(1 + text.len() / 16, span).then_some(text)
}

/// Nothing holds of a missing value.
pub fn test(machine: &mut Machine, values: [Value; 2], span: Span, holds: fn(&str, &str) -> bool) -> Value {
    let [text, part] = values.map(|value| characters(machine, value, span));
    Value::boolean(text.zip(part).is_some_and(|(text, part)| holds(&text, &part)))
}

pub fn convert(machine: &mut Machine, value: Value, span: Span, convert: fn(&mut Pool, &str) -> Value) -> Value {
    let Some(text) = characters(machine, value, span) else { return Value::MISSING };
    let converted = convert(&mut machine.state.pool, &text);
    machine.computed(converted, span)
}

/// Missing, if the text is no number.
pub fn number(pool: &mut Pool, text: &str) -> Value {
    let text = text.trim();
    let (sign, digits) =
        text.strip_prefix('-').map_or(("", text.strip_prefix('+').unwrap_or(text)), |rest| ("-", rest));
    // Dates and codes have zeros in front, which JSON's numbers may not.
    let rest = digits.trim_start_matches('0');
    let zero = if rest.starts_with(|first: char| first.is_ascii_digit()) { "" } else { "0" };
    let read =
        digits.starts_with(|first: char| first.is_ascii_digit() || first == '.').then(|| format!("{sign}{zero}{rest}"));
    let read = read.filter(|read| read.parse::<serde_json::Number>().is_ok()).map(|read| pool.read(&read));
    read.filter(|value| matches!(value.tag(), Tag::Integer | Tag::Number)).unwrap_or(Value::MISSING)
}

/// An empty separator parts every character from the next.
pub fn split(machine: &mut Machine, text: Value, separator: Value, span: Span) -> Value {
    let [Some(text), Some(separator)] = [text, separator].map(|value| characters(machine, value, span)) else {
        return Value::MISSING;
    };
    let start = machine.state.stack().len();
    let keeps_empty_parts = !text.is_empty() && !separator.is_empty();
    for part in text.split(&separator).filter(|part| keeps_empty_parts || !part.is_empty()) {
        let part = machine.state.pool.text(part);
        machine.state.stack_mut().push(part);
    }
    gather(machine, start, span)
}

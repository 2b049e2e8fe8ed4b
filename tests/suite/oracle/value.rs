//! Values, and arithmetic on them.

use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

use super::{Evaluated, Fault, Json};

pub const ARITHMETIC: [&str; 10] =
    ["add", "subtract", "multiply", "divide", "remainder", "min", "max", "negate", "abs", "floor"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card {
    /// Its place among the cards of the rules.
    pub definition: usize,
    /// Which copy it is. A card that was named while no copy lay anywhere is none of them.
    pub copy: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Missing,
    Boolean(bool),
    Number(Decimal),
    Text(String),
    Card(Card),
    /// A hand or a pile, by its place among the piles of the rules.
    Pile(usize),
    List(Vec<Value>),
    Object(Json),
    /// A value that was read from a field with a declared order, and that order.
    Ordered(Box<Value>, Vec<Value>),
}

impl Value {
    /// What some data means.
    pub fn of(data: &Json) -> Self {
        let is_selector = |character: &char| ('\u{FE00}'..='\u{FE0F}').contains(character);
        match data {
            Json::Null => Self::Missing,
            Json::Bool(truth) => Self::Boolean(*truth),
            Json::Number(number) => Self::Number(number.to_string().parse().unwrap()),
            Json::String(text) => Self::Text(text.chars().filter(|character| !is_selector(character)).nfc().collect()),
            Json::Array(items) => Self::List(items.iter().map(Self::of).collect()),
            Json::Object(_) => Self::Object(data.clone()),
        }
    }

    pub fn count(count: usize) -> Self {
        Self::Number(count.into())
    }

    /// The value without its order.
    pub fn plain(&self) -> &Self {
        if let Self::Ordered(value, _) = self { value } else { self }
    }

    pub fn order(&self) -> Option<&[Self]> {
        if let Self::Ordered(_, order) = self { Some(order) } else { None }
    }

    pub fn exists(&self) -> bool {
        *self != Self::Missing
    }

    pub fn truth(&self) -> Evaluated<bool> {
        match self {
            Self::Boolean(truth) => Ok(*truth),
            Self::Missing => Ok(false),
            _ => Err(Fault("expected true or false")),
        }
    }

    pub fn number(&self) -> Evaluated<Option<Decimal>> {
        match self.plain() {
            Self::Number(number) => Ok(Some(*number)),
            Self::Missing => Ok(None),
            _ => Err(Fault("expected a number")),
        }
    }

    pub fn whole(&self) -> Evaluated<Option<i64>> {
        match self.number()? {
            Some(number) if !number.is_integer() => Err(Fault("expected a whole number")),
            number => Ok(number.map(|number| number.try_into().unwrap())),
        }
    }

    pub fn card(&self) -> Evaluated<Option<Card>> {
        match self {
            Self::Card(card) => Ok(Some(*card)),
            Self::Missing => Ok(None),
            _ => Err(Fault("expected a card")),
        }
    }

    /// Its place in its declared order, from 1.
    pub fn ordinal(&self) -> Evaluated<Self> {
        if !self.exists() {
            return Ok(Self::Missing);
        }
        let place = self.order().and_then(|order| order.iter().position(|listed| listed == self.plain()));
        place.map(|place| Self::count(place + 1)).ok_or(Fault("not in the order"))
    }

    /// Missing is neither less nor greater than anything.
    pub fn compare(&self, other: &Self) -> Evaluated<Option<std::cmp::Ordering>> {
        if !self.exists() || !other.exists() {
            return Ok(None);
        }
        let order = self.order().or(other.order()).unwrap_or_default();
        let place = |value: &Self| order.iter().position(|listed| listed == value.plain());
        match place(self).zip(place(other)) {
            Some((own, theirs)) => Ok(Some(own.cmp(&theirs))),
            None => Ok(Some(self.number()?.cmp(&other.number()?))),
        }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(found: Option<T>) -> Self {
        found.map_or(Self::Missing, Into::into)
    }
}

impl From<Card> for Value {
    fn from(card: Card) -> Self {
        Self::Card(card)
    }
}

impl From<Decimal> for Value {
    fn from(number: Decimal) -> Self {
        Self::Number(number.normalize())
    }
}

/// Applies one of [`ARITHMETIC`], from left to right.
pub fn calculate(operation: &str, operands: &[Value]) -> Evaluated<Value> {
    let mut result = operands[0].number()?.map(|first| match operation {
        "negate" => -first,
        "abs" => first.abs(),
        "floor" => first.floor(),
        _ => first,
    });
    for operand in &operands[1..] {
        result = result.zip(operand.number()?).map(|(left, right)| combine(operation, left, right)).transpose()?;
    }
    Ok(result.into())
}

fn combine(operation: &str, left: Decimal, right: Decimal) -> Evaluated<Decimal> {
    let never_negative = |rest: Decimal| if rest < Decimal::ZERO { rest + right.abs() } else { rest };
    let result = match operation {
        "add" => left.checked_add(right),
        "subtract" => left.checked_sub(right),
        "multiply" => left.checked_mul(right),
        "divide" => left.checked_div(right),
        "remainder" => left.checked_rem(right).map(never_negative),
        "min" => Some(left.min(right)),
        "max" => Some(left.max(right)),
        other => panic!("the oracle lacks the operation {other}"),
    };
    result.ok_or(Fault("overflow, or division by zero"))
}

//! Interned text, numbers, lists and objects.

use std::{cmp::Ordering, fmt, sync::Arc};

use rust_decimal::Decimal;

use super::{Node, OrderedSet, Shape, Tag, Value, comparable};

/// A number of any size, as sign, digits and exponent, so that it compares exactly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    negative: bool,
    /// Without zeros at either end; empty for zero.
    digits: Box<str>,
    /// The number is 0.digits times ten to this power.
    exponent: i64,
}

impl Number {
    /// Reads a JSON number.
    pub fn parse(text: &str) -> Self {
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let power = power.parse().unwrap_or(if power.starts_with('-') { i32::MIN } else { i32::MAX });
        let unsigned = mantissa.trim_start_matches('-');
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all = [whole, fraction].concat();
        let significant = all.trim_start_matches('0');
        let exponent = i64::from(power) + significant.len() as i64 - fraction.len() as i64;
        match significant.trim_end_matches('0') {
            "" => Self { negative: false, digits: "".into(), exponent: 0 },
            digits => Self { negative: mantissa.starts_with('-'), digits: digits.into(), exponent },
        }
    }

    /// The number in the 28 digits that arithmetic has, if it fits.
    pub fn decimal(&self) -> Option<Decimal> {
        Decimal::from_str_exact(&self.to_string()).ok()
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let sign = |number: &Self| if number.negative { -1 } else { i8::from(!number.digits.is_empty()) };
        let size = (self.exponent, &self.digits).cmp(&(other.exponent, &other.digits));
        sign(self).cmp(&sign(other)).then(if self.negative { size.reverse() } else { size })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = (if self.negative { "-" } else { "" }, &*self.digits);
        let point = self.exponent.unsigned_abs() as usize;
        match self.exponent {
            _ if digits.is_empty() => write!(formatter, "0"),
            -30..=0 => write!(formatter, "{sign}0.{}{digits}", "0".repeat(point)),
            1..=40 if point >= digits.len() => write!(formatter, "{sign}{digits:0<point$}"),
            1..=40 => write!(formatter, "{sign}{}.{}", &digits[..point], &digits[point..]),
            exponent => write!(formatter, "{sign}0.{digits}e{exponent}"),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Entry {
    Number(Number),
    List(Box<[Value]>),
    /// Keys and values, sorted by key.
    Object(Box<[(Value, Value)]>),
}

#[derive(Clone, Default)]
struct Layer {
    texts: OrderedSet<Box<str>>,
    entries: OrderedSet<Entry>,
}

/// Gives each distinct value one [`Value`]. What the table held when it was loaded is shared by
/// every copy; what a run computes is that copy's own.
#[derive(Clone, Default)]
pub struct Pool {
    shared: Arc<Layer>,
    own: Layer,
    /// How many items the lists of `own` hold between them.
    items: usize,
}

impl Pool {
    /// Makes all that is interned so far cheap to clone.
    pub fn share(&mut self) {
        let shared = Arc::make_mut(&mut self.shared);
        let own = std::mem::take(&mut self.own);
        shared.texts.extend(own.texts);
        shared.entries.extend(own.entries);
        self.items = 0;
    }

    /// How many items the lists that were made since [`Pool::share`] hold. None is ever forgotten.
    pub fn item_count(&self) -> usize {
        self.items
    }

    /// Whether every value of `other` means the same here.
    pub fn extends(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.own, &other.own);
        Arc::ptr_eq(&self.shared, &other.shared)
            && ours.texts.iter().take(theirs.texts.len()).eq(&theirs.texts)
            && ours.entries.iter().take(theirs.entries.len()).eq(&theirs.entries)
    }

    pub fn find_text(&self, text: &str) -> Option<Value> {
        let text = comparable(text);
        let own = || Some(self.shared.texts.len() + self.own.texts.get_index_of(&*text)?);
        Some(Value::tagged(Tag::Text, self.shared.texts.get_index_of(&*text).or_else(own)?))
    }

    pub fn text(&mut self, text: &str) -> Value {
        self.find_text(text).unwrap_or_else(|| {
            Value::tagged(Tag::Text, self.shared.texts.len() + self.own.texts.insert_full(comparable(text).into()).0)
        })
    }

    fn intern(&mut self, tag: Tag, entry: Entry) -> Value {
        let shared = self.shared.entries.get_index_of(&entry);
        Value::tagged(tag, shared.unwrap_or_else(|| self.shared.entries.len() + self.own.entries.insert_full(entry).0))
    }

    /// Reads a JSON number.
    pub fn number(&mut self, text: &str) -> Value {
        let word = |digits: &str| digits.parse().ok().map(Value).filter(|value| value.is_integer());
        word(text).unwrap_or_else(|| {
            let number = Number::parse(text);
            word(&number.to_string()).unwrap_or_else(|| self.intern(Tag::Number, Entry::Number(number)))
        })
    }

    /// What someone typed: a number, `true` or `false` if it is one, and otherwise text.
    pub fn read(&mut self, typed: &str) -> Value {
        let numeric = typed.trim() == typed && serde_json::from_str::<serde_json::Number>(typed).is_ok();
        match typed {
            "true" | "false" => Value::boolean(typed == "true"),
            _ if numeric => self.number(typed),
            _ => self.text(typed),
        }
    }

    /// Text, a number or a boolean as it would be typed.
    pub fn spell(&self, value: Value) -> String {
        match value.tag() {
            Tag::Boolean => (value == Value::TRUE).to_string(),
            Tag::Integer => value.0.to_string(),
            Tag::Number => self.as_number(value).map(|number| number.to_string()).unwrap_or_default(),
            _ => self.as_text(value).unwrap_or_default().to_owned(),
        }
    }

    pub fn decimal(&mut self, decimal: Decimal) -> Value {
        self.number(&decimal.to_string())
    }

    pub fn list(&mut self, items: &[Value]) -> Value {
        let known = self.own.entries.len();
        let list = self.intern(Tag::List, Entry::List(items.into()));
        self.items += if self.own.entries.len() > known { items.len() } else { 0 };
        list
    }

    /// The value of a piece of JSON.
    pub fn datum(&mut self, node: Node<'_>) -> Value {
        match node.shape() {
            Shape::Null => Value::MISSING,
            Shape::False => Value::FALSE,
            Shape::True => Value::TRUE,
            Shape::Number => self.number(node.characters()),
            Shape::Text => self.text(node.characters()),
            Shape::List => {
                let items = node.items().map(|item| self.datum(item)).collect();
                self.intern(Tag::List, Entry::List(items))
            }
            Shape::Object => {
                let mut members: Box<[_]> =
                    node.members().map(|(key, value)| (self.datum(key), self.datum(value))).collect();
                members.sort_unstable();
                self.intern(Tag::Object, Entry::Object(members))
            }
        }
    }

    fn entry(&self, value: Value) -> Option<&Entry> {
        let index = matches!(value.tag(), Tag::Number | Tag::List | Tag::Object).then(|| value.index())?;
        let shared = &self.shared.entries;
        shared.get_index(index).or_else(|| self.own.entries.get_index(index - shared.len()))
    }

    pub fn as_text(&self, value: Value) -> Option<&str> {
        let (index, shared) = (value.index_as(Tag::Text), &self.shared.texts);
        shared.get_index(index).or_else(|| self.own.texts.get_index(index - shared.len())).map(|text| &**text)
    }

    pub fn as_number(&self, value: Value) -> Option<Number> {
        match self.entry(value) {
            Some(Entry::Number(number)) => Some(number.clone()),
            _ => value.is_integer().then(|| Number::parse(&value.0.to_string())),
        }
    }

    pub fn as_decimal(&self, value: Value) -> Option<Decimal> {
        if value.is_integer() { Some(value.0.into()) } else { self.as_number(value)?.decimal() }
    }

    /// The nearest float, for statistics.
    #[inline]
    pub fn as_float(&self, value: Value) -> f64 {
        if value.is_integer() {
            return value.0 as f64;
        }
        let nearest = self.as_number(value).and_then(|number| number.to_string().parse().ok());
        nearest.unwrap_or(0.0_f64).clamp(f64::MIN, f64::MAX)
    }

    /// A list's items; none for anything else.
    pub fn items(&self, value: Value) -> &[Value] {
        match self.entry(value) {
            Some(Entry::List(items)) => items,
            _ => &[],
        }
    }

    /// An object's keys and values; none for anything else.
    pub fn members(&self, value: Value) -> &[(Value, Value)] {
        match self.entry(value) {
            Some(Entry::Object(members)) => members,
            _ => &[],
        }
    }

    pub fn member(&self, object: Value, key: Value) -> Value {
        let members = self.members(object);
        members.binary_search_by_key(&key, |&(name, _)| name).map_or(Value::MISSING, |found| members[found].1)
    }
}

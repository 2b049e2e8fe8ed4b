//! Interned text, numbers, lists and objects.

use std::{hash::BuildHasher, sync::Arc};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use rust_decimal::Decimal;
use smallvec::SmallVec;

use super::{Node, Number, OrderedSet, Shape, Tag, Value, comparable};

#[derive(Clone, PartialEq, Eq)]
enum Entry {
    /// A number that arithmetic can take, with no zeros at its end.
    Decimal(Decimal),
    /// A number with more digits than that.
    Number(Number),
    /// Most are short, and take no allocation of their own.
    List(SmallVec<[Value; 4]>),
    /// Keys and values, sorted by key.
    Object(Box<[(Value, Value)]>),
    /// The place of a value that nothing needed any more.
    Free,
}

impl Entry {
    fn hash(&self) -> u64 {
        let hasher = FixedState::default();
        match self {
            Self::Decimal(decimal) => hasher.hash_one((decimal.mantissa(), decimal.scale())),
            Self::Number(number) => hasher.hash_one(number),
            Self::List(items) => hasher.hash_one(&items[..]),
            Self::Object(members) => hasher.hash_one(members),
            Self::Free => 0,
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::List(items) => 72 + size_of_val(&**items),
            Self::Object(members) => 72 + size_of_val(&**members),
            Self::Decimal(_) | Self::Number(_) => 72,
            Self::Free => 0,
        }
    }
}

#[derive(Clone, Default)]
struct Layer {
    texts: OrderedSet<Box<str>>,
    entries: Vec<Entry>,
    lookup: HashTable<u32>,
}

impl Layer {
    fn find(&self, hash: u64, is_wanted: &impl Fn(&Entry) -> bool) -> Option<usize> {
        self.lookup.find(hash, |&index| is_wanted(&self.entries[index as usize])).map(|&index| index as usize)
    }

    fn list_entry(&mut self, index: usize, hash: u64) {
        self.lookup.insert_unique(hash, index as u32, |&index| self.entries[index as usize].hash());
    }
}

/// Gives each distinct value one [`Value`]. What the table held when it was loaded is shared by
/// every copy; what a run computes is that copy's own, and is forgotten once nothing holds it.
#[derive(Clone, Default)]
pub struct Pool {
    shared: Arc<Layer>,
    own: Layer,
    free: Vec<u32>,
    bytes: usize,
}

impl Pool {
    /// Makes all that is interned so far permanent, and cheap to clone.
    pub fn share(&mut self) {
        let own = std::mem::take(&mut self.own);
        (self.free, self.bytes) = (Vec::new(), 0);
        if own.texts.is_empty() && own.entries.is_empty() {
            return;
        }
        let shared = Arc::make_mut(&mut self.shared);
        shared.texts.extend(own.texts);
        for entry in own.entries {
            let hash = entry.hash();
            shared.entries.push(entry);
            shared.list_entry(shared.entries.len() - 1, hash);
        }
    }

    /// Whether a value means the same in every copy of the pool.
    pub fn is_shared(&self, value: Value) -> bool {
        match value.tag() {
            Tag::Text => value.index() < self.shared.texts.len(),
            Tag::Number | Tag::List | Tag::Object => value.index() < self.shared.entries.len(),
            Tag::Missing | Tag::Boolean | Tag::Card | Tag::Zone | Tag::Integer => true,
        }
    }

    /// The memory that the values of this copy's own take.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Forgets the lists and numbers that no root holds. A word that merely looks like one keeps it, harmlessly.
    pub fn collect(&mut self, roots: impl Iterator<Item = Value>) {
        let (mut held, mut pending) = (vec![false; self.own.entries.len()], Vec::new());
        for root in roots.filter(|&root| !self.is_shared(root)) {
            pending.push(root);
            while let Some(value) = pending.pop() {
                let own = self.index_of(value).and_then(|index| index.checked_sub(self.shared.entries.len()));
                if own.and_then(|own| held.get_mut(own)).is_some_and(|held| !std::mem::replace(held, true)) {
                    pending
                        .extend(self.items(value).iter().chain(self.members(value).iter().map(|(_, member)| member)));
                }
            }
        }
        self.own.lookup.retain(|index| held[*index as usize]);
        for (index, entry) in self.own.entries.iter_mut().enumerate() {
            if !held[index] && *entry != Entry::Free {
                self.bytes -= std::mem::replace(entry, Entry::Free).bytes();
                self.free.push(index as u32);
            }
        }
    }

    pub fn find_text(&self, text: &str) -> Option<Value> {
        let text = comparable(text);
        let own = || Some(self.shared.texts.len() + self.own.texts.get_index_of(&*text)?);
        Some(Value::tagged(Tag::Text, self.shared.texts.get_index_of(&*text).or_else(own)?))
    }

    pub fn text(&mut self, text: &str) -> Value {
        self.find_text(text).unwrap_or_else(|| {
            self.bytes += size_of::<Entry>() + text.len();
            Value::tagged(Tag::Text, self.shared.texts.len() + self.own.texts.insert_full(comparable(text).into()).0)
        })
    }

    fn find(&self, hash: u64, is_wanted: impl Fn(&Entry) -> bool) -> Option<usize> {
        self.shared
            .find(hash, &is_wanted)
            .or_else(|| Some(self.shared.entries.len() + self.own.find(hash, &is_wanted)?))
    }

    fn add(&mut self, hash: u64, entry: Entry) -> usize {
        self.bytes += entry.bytes();
        let index = self.free.pop().map_or(self.own.entries.len(), |index| index as usize);
        match self.own.entries.get_mut(index) {
            Some(free) => *free = entry,
            None => self.own.entries.push(entry),
        }
        self.own.list_entry(index, hash);
        self.shared.entries.len() + index
    }

    fn intern(&mut self, tag: Tag, entry: Entry) -> Value {
        let hash = entry.hash();
        Value::tagged(tag, self.find(hash, |known| *known == entry).unwrap_or_else(|| self.add(hash, entry)))
    }

    /// Reads a JSON number.
    pub fn number(&mut self, text: &str) -> Value {
        text.parse().ok().map(Value).filter(|value| value.is_integer()).unwrap_or_else(|| {
            let number = Number::parse(text);
            match number.decimal() {
                Some(decimal) => self.decimal(decimal),
                None => self.intern(Tag::Number, Entry::Number(number)),
            }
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
        let decimal = decimal.normalize();
        let whole = i64::try_from(decimal.mantissa())
            .ok()
            .map(Value)
            .filter(|whole| decimal.scale() == 0 && whole.is_integer());
        whole.unwrap_or_else(|| self.intern(Tag::Number, Entry::Decimal(decimal)))
    }

    pub fn list(&mut self, items: &[Value]) -> Value {
        let hash = FixedState::default().hash_one(items);
        let known = self.find(hash, |known| matches!(known, Entry::List(known) if **known == *items));
        Value::tagged(Tag::List, known.unwrap_or_else(|| self.add(hash, Entry::List(SmallVec::from_slice(items)))))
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

    #[inline]
    fn index_of(&self, value: Value) -> Option<usize> {
        matches!(value.tag(), Tag::Number | Tag::List | Tag::Object).then(|| value.index())
    }

    #[inline]
    fn entry(&self, value: Value) -> Option<&Entry> {
        let (index, shared) = (self.index_of(value)?, &self.shared.entries);
        shared.get(index).or_else(|| self.own.entries.get(index - shared.len()))
    }

    pub fn as_text(&self, value: Value) -> Option<&str> {
        let (index, shared) = (value.index_as(Tag::Text), &self.shared.texts);
        shared.get_index(index).or_else(|| self.own.texts.get_index(index - shared.len())).map(|text| &**text)
    }

    pub fn as_number(&self, value: Value) -> Option<Number> {
        match self.entry(value) {
            Some(Entry::Number(number)) => Some(number.clone()),
            Some(Entry::Decimal(decimal)) => Some(Number::parse(&decimal.to_string())),
            _ => value.is_integer().then(|| Number::parse(&value.0.to_string())),
        }
    }

    pub fn as_decimal(&self, value: Value) -> Option<Decimal> {
        match self.entry(value) {
            Some(Entry::Decimal(decimal)) => Some(*decimal),
            _ => value.is_integer().then(|| value.0.into()),
        }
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
    #[inline]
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

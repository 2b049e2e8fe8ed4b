//! The one tree: JSON values with source spans, flat in one vector.
//!
//! JSON, text and CSV are all read into it. A container's children lie side by side, so an [`Item`]
//! can be copied into another container to share all that is under it.

use std::{
    hash::{Hash, Hasher},
    sync::OnceLock,
};

use super::{Map, Problem, Span, limits};

/// The type of a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Null,
    False,
    True,
    Number,
    Text,
    List,
    Object,
}

const SHAPES: [Shape; 8] =
    [Shape::Null, Shape::False, Shape::True, Shape::Number, Shape::Text, Shape::List, Shape::Object, Shape::Null];
const STRIDE: usize = 1024;
const LENGTH_BITS: u32 = 28;
const MADE: u32 = 1 << 31;

/// One value, apart from its tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    pub span: Span,
    /// Where the children, or the characters, begin.
    first: u32,
    /// Their length, then the shape, then whether the characters were made rather than read.
    packed: u32,
}

impl Item {
    fn new(shape: Shape, span: Span, first: usize, length: usize) -> Self {
        Self { span, first: first as u32, packed: (shape as u32) << LENGTH_BITS | length as u32 }
    }

    pub fn null(span: Span) -> Self {
        Self::new(Shape::Null, span, 0, 0)
    }

    pub fn boolean(span: Span, value: bool) -> Self {
        Self::new(if value { Shape::True } else { Shape::False }, span, 0, 0)
    }

    /// Text or a number whose characters stand in the source at `characters`.
    pub fn verbatim(shape: Shape, span: Span, characters: Span) -> Self {
        Self::new(shape, span, characters.start as usize, (characters.end - characters.start) as usize)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn shape(self) -> Shape {
        SHAPES[(self.packed >> LENGTH_BITS & 7) as usize]
    }

    fn range(self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + (self.packed & ((1 << LENGTH_BITS) - 1))) as usize
    }
}

/// A table's files and every value read from them.
#[derive(Clone, Default)]
pub struct Tree {
    source: String,
    files: Vec<(String, u32)>,
    made: String,
    items: Vec<Item>,
    /// What the strings of text form inside JSON stand for, by where each starts and by its identity, since the first
    /// word of an unquoted cell starts where the cell does.
    expansions: Map<(u32, (u32, u32)), Item>,
    /// Where each shared plan was first written, by its first child.
    originals: Map<u32, Span>,
    /// The line and column at every [`STRIDE`] bytes of the source, once a place is asked for.
    landmarks: OnceLock<Vec<(usize, usize)>>,
}

impl Tree {
    pub fn add_file(&mut self, name: &str, text: String) -> Result<Span, Problem> {
        if self.source.len() + text.len() >= limits::INPUT_BYTES {
            return Err(Problem::too_large(name));
        }
        // A line break between files keeps the end of one apart from the start of the next.
        let start = if self.files.is_empty() { 0 } else { self.source.len() + 1 };
        if self.files.is_empty() {
            self.source = text;
        } else {
            self.source.push('\n');
            self.source.push_str(&text);
        }
        self.landmarks.take();
        self.files.push((name.to_owned(), start as u32));
        Ok(Span::new(start, self.source.len()))
    }

    /// The name and extent of the file that `span` starts in.
    pub fn file(&self, span: Span) -> (&str, Span) {
        let after = self.files.partition_point(|&(_, start)| start <= span.start);
        let (name, start) = &self.files[after - 1];
        let end = self.files.get(after).map_or(self.source.len() as u32, |&(_, next)| next - 1);
        (name, Span { start: *start, end })
    }

    /// The line and column, from 1, at which `span` starts in its file.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let pass = |start: (usize, usize), bytes: &[u8]| {
            let starts_character = |byte: u8| usize::from(byte & 0xC0 != 0x80);
            bytes.iter().fold(start, |(line, column), &byte| {
                if byte == b'\n' { (line + 1, 1) } else { (line, column + starts_character(byte)) }
            })
        };
        let bytes = self.source.as_bytes();
        let landmarks = self.landmarks.get_or_init(|| {
            let mut landmarks = vec![(1, 1)];
            bytes.chunks(STRIDE).for_each(|chunk| landmarks.push(pass(landmarks[landmarks.len() - 1], chunk)));
            landmarks
        });
        let at = |position: usize| pass(landmarks[position / STRIDE], &bytes[position - position % STRIDE..position]);
        let ((line, column), (first_line, _)) =
            (at(bytes.len().min(span.start as usize)), at(self.file(span).1.start as usize));
        (line - first_line + 1, column)
    }

    pub fn source(&self, span: Span) -> &str {
        self.source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn source_length(&self) -> usize {
        self.source.len()
    }

    /// Lends the source to a reader that adds items as it goes.
    pub fn with_source<T>(&mut self, read: impl FnOnce(&mut Self, &str) -> T) -> T {
        let source = std::mem::take(&mut self.source);
        let result = read(self, &source);
        self.source = source;
        result
    }

    /// Text or a number whose characters are not in the source as they stand.
    pub fn make(&mut self, shape: Shape, span: Span, characters: &str) -> Item {
        let mut item = Item::new(shape, span, self.made.len(), characters.len());
        item.packed |= MADE;
        self.made.push_str(characters);
        item
    }

    pub fn text(&mut self, span: Span, text: &str) -> Item {
        self.make(Shape::Text, span, text)
    }

    pub fn list(&mut self, span: Span, items: &[Item]) -> Item {
        self.container(Shape::List, span, items)
    }

    /// An object of alternating keys and values.
    pub fn object(&mut self, span: Span, members: &[Item]) -> Item {
        self.container(Shape::Object, span, members)
    }

    fn container(&mut self, shape: Shape, span: Span, items: &[Item]) -> Item {
        let item = Item::new(shape, span, self.items.len(), items.len());
        self.items.extend_from_slice(items);
        item
    }

    /// A container's items; for an object, keys and values alternate.
    pub fn children(&self, item: Item) -> &[Item] {
        match item.shape() {
            Shape::List | Shape::Object => &self.items[item.range()],
            _ => &[],
        }
    }

    /// An item's characters while the source is lent.
    #[inline]
    pub fn characters<'a>(&'a self, source: &'a str, item: Item) -> &'a str {
        if item.packed & MADE == 0 { &source[item.range()] } else { &self.made[item.range()] }
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    /// Forgets the items added since there were `count`.
    pub fn truncate(&mut self, count: usize) {
        self.items.truncate(count);
    }

    pub fn expand(&mut self, string: Item, meaning: Item) {
        self.expansions.insert((string.span.start, (string.first, string.packed)), meaning);
    }

    /// Notes that other items will share this one's children, whose spans lie within its own.
    pub fn share(&mut self, original: Item) {
        if !self.children(original).is_empty() {
            self.originals.insert(original.first, original.span);
        }
    }

    pub fn node(&self, item: Item) -> Node<'_> {
        Node { tree: self, item }
    }
}

/// One value, with its tree.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub tree: &'t Tree,
    pub item: Item,
}

impl<'t> Node<'t> {
    pub fn span(self) -> Span {
        self.item.span
    }

    pub fn shape(self) -> Shape {
        self.item.shape()
    }

    pub fn is(self, shape: Shape) -> bool {
        self.shape() == shape
    }

    /// Text as it is, a number as it was written, `true` or `false`; otherwise empty.
    #[inline]
    pub fn characters(self) -> &'t str {
        match self.shape() {
            Shape::Text | Shape::Number => self.tree.characters(&self.tree.source, self.item),
            Shape::True => "true",
            Shape::False => "false",
            _ => "",
        }
    }

    pub fn text(self) -> Option<&'t str> {
        self.is(Shape::Text).then(|| self.characters())
    }

    /// A whole number from 0, however it is spelled: `3`, `3.0`, `3e0`.
    pub fn whole(self) -> Option<u64> {
        let digits = self.is(Shape::Number).then(|| self.characters())?;
        let exact = |real: &f64| real.fract() == 0.0 && (0.0..9e15).contains(real);
        digits.parse().ok().or_else(|| digits.parse().ok().filter(exact).map(|real: f64| real as u64))
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        let items = if self.is(Shape::List) { self.tree.children(self.item) } else { &[] };
        items.iter().map(move |&item| self.tree.node(item))
    }

    /// An object's keys and values.
    pub fn members(self) -> impl DoubleEndedIterator<Item = (Self, Self)> + ExactSizeIterator + Clone {
        let items = if self.is(Shape::Object) { self.tree.children(self.item) } else { &[] };
        items.chunks_exact(2).map(move |pair| (self.tree.node(pair[0]), self.tree.node(pair[1])))
    }

    /// A list's items, or this value alone.
    pub fn one_or_more(self) -> impl Iterator<Item = Self> + Clone {
        self.items().chain((!self.is(Shape::List)).then_some(self))
    }

    #[inline]
    pub fn get(self, key: &str) -> Option<Self> {
        let named = |name: &Self| name.item.range().len() == key.len() && name.characters() == key;
        self.members().find(|(name, _)| named(name)).map(|(_, value)| value)
    }

    /// The value of `key`, or a null that has no items or members.
    pub fn at(self, key: &str) -> Self {
        self.get(key).unwrap_or(self.tree.node(Item::null(self.span())))
    }

    pub fn flag(self, key: &str) -> bool {
        self.at(key).is(Shape::True)
    }

    pub fn kind(self) -> &'t str {
        self.at("kind").characters()
    }

    /// A card's own plan.
    pub fn plan(self) -> Option<Self> {
        self.get("plan").filter(|plan| !plan.is(Shape::Null))
    }

    /// The plan or condition that a string of text form stands for; anything else is itself.
    pub fn expanded(self) -> Self {
        let meaning = self.is(Shape::Text).then(|| self.tree.expansions.get(&(self.span().start, self.identity())));
        meaning.flatten().map_or(self, |&item| self.tree.node(item))
    }

    /// Equal for containers that share their children, as plans written alike do.
    pub fn identity(self) -> (u32, u32) {
        (self.item.first, self.item.packed)
    }

    /// The first writing of a shared plan.
    pub fn original(self) -> Self {
        let span = self.children().next().and_then(|_| self.tree.originals.get(&self.item.first));
        span.map_or(self, |&span| self.tree.node(self.item.at(span)))
    }

    /// Follows one step of a JSON Pointer.
    pub fn child(self, segment: &str) -> Option<Self> {
        match self.shape() {
            Shape::List => {
                self.tree.children(self.item).get(segment.parse::<usize>().ok()?).map(|&item| self.tree.node(item))
            }
            _ => self.get(&segment.replace("~1", "/").replace("~0", "~")),
        }
    }

    pub fn pointer(self, pointer: &str) -> Option<Self> {
        pointer.split('/').skip(1).try_fold(self, Self::child)
    }

    /// JSON equality: the order of keys and the spelling of numbers do not count.
    pub fn same_value(self, other: Node<'_>) -> bool {
        self.shape() == other.shape()
            && self.tree.children(self.item).len() == other.tree.children(other.item).len()
            && match self.shape() {
                Shape::Number => super::Number::parse(self.characters()) == super::Number::parse(other.characters()),
                Shape::List => self.items().zip(other.items()).all(|(left, right)| left.same_value(right)),
                Shape::Object => {
                    let theirs: Map<_, _> = other.members().map(|(key, value)| (key.characters(), value)).collect();
                    self.members()
                        .all(|(key, left)| theirs.get(key.characters()).is_some_and(|&right| left.same_value(right)))
                }
                _ => self.characters() == other.characters(),
            }
    }

    fn children(self) -> impl Iterator<Item = Self> {
        self.tree.children(self.item).iter().map(move |&item| self.tree.node(item))
    }

    /// A copy for libraries that take `serde_json` values. Numbers beyond its range are rounded.
    pub fn to_value(self) -> serde_json::Value {
        match self.shape() {
            Shape::Null => serde_json::Value::Null,
            Shape::False | Shape::True => self.is(Shape::True).into(),
            Shape::Number => self.characters().parse().map_or(f64::MAX.into(), serde_json::Value::Number),
            Shape::Text => self.characters().into(),
            Shape::List => self.items().map(Self::to_value).collect(),
            Shape::Object => self.members().map(|(key, value)| (key.characters(), value.to_value())).collect(),
        }
    }
}

/// Nodes are equal when they would be written alike.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape() && self.characters() == other.characters() && self.children().eq(other.children())
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.shape(), self.characters(), self.item.range().len()).hash(state);
        self.children().for_each(|child| child.hash(state));
    }
}

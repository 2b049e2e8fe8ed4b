//! What the readers of declarations, plans, values and data share.

use pest::{Parser, error::InputLocation};

use super::{Grammar, Rule, complaint};
use crate::{
    model::{Item, Map, Problem, Shape, Span, Tree, limits},
    syntax::{Plans, outline::too_deep},
};

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;
pub type Read<T = Item> = Result<T, Problem>;

/// Where the text that is being read stands in the source.
pub enum Origin {
    /// As it is, from this position.
    Verbatim(u32),
    /// With escapes: the position of each of its bytes, and of its end.
    Escaped(Vec<u32>),
}

/// The parts of one construct, taken in order.
pub struct Parts<'a>(std::iter::Peekable<Pairs<'a>>);

impl<'a> Parts<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner().peekable())
    }

    /// A part that the grammar promises.
    pub fn needed(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar requires this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    /// What follows the keyword of an optional clause.
    pub fn clause(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.optional(rule).map(|clause| Self::of(clause).needed())
    }

    pub fn peek(&mut self) -> Option<&Pair<'a>> {
        self.0.peek()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}

pub struct Reader<'a> {
    pub tree: &'a mut Tree,
    origin: Origin,
    words: Map<&'static str, Item>,
    depth: usize,
    pub plans: Plans,
    pub seen: Map<&'a str, Item>,
    /// Whether each of these is a word. Beyond ASCII only the grammar can say, and slowly.
    pub foreign: Map<&'a str, bool>,
    /// How many values ranges have stood for so far.
    pub ranged: usize,
}

/// Reads a plan or a condition that stands alone.
pub fn read_fragment(tree: &mut Tree, text: &str, origin: Origin, is_plan: bool) -> Read {
    let mut reader = Reader::new(tree, origin, Plans::Separate);
    let mut pairs = reader.parse(if is_plan { Rule::plan_file } else { Rule::condition_file }, text)?;
    if is_plan {
        return reader.body_of(pairs.filter(|pair| pair.as_rule() != Rule::EOI), reader.locate(0, text.len()));
    }
    reader.condition(pairs.next().expect("the grammar requires a condition"))
}

impl<'a> Reader<'a> {
    pub fn new(tree: &'a mut Tree, origin: Origin, plans: Plans) -> Self {
        Self {
            tree,
            origin,
            words: Map::default(),
            depth: 0,
            plans,
            seen: Map::default(),
            foreign: Map::default(),
            ranged: 0,
        }
    }

    pub fn parse(&self, rule: Rule, text: &'a str) -> Read<Pairs<'a>> {
        // The grammar accepts any text, so pest itself fails only when it runs out of stack.
        let pairs = Grammar::parse(rule, text).map_err(|error| {
            let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
            too_deep(self.locate(position, position))
        })?;
        // A `wanted_…` rule takes the rest of the text, so only the last pairs can hold one.
        let reaches_end = |pair: &Pair<'_>| pair.as_span().end() == text.len();
        let last = pairs.clone().rev().take_while(reaches_end).flat_map(|pair| Pairs::single(pair).flatten());
        let mistakes = last.filter(|pair| complaint::wanted(pair.as_rule()).is_some()).collect::<Vec<_>>();
        let order = |pair: &&Pair<'_>| (pair.as_span().start(), matches!(pair.as_rule(), Rule::wanted_declaration));
        match mistakes.iter().min_by_key(order) {
            Some(pair) => Err(complaint::complain(pair.as_rule(), text, pair.as_span().start(), |start, end| {
                self.locate(start, end)
            })),
            None => Ok(pairs),
        }
    }

    /// Parses and reads a piece that the table's grammar only skimmed.
    pub fn skimmed<T>(&mut self, pair: &Pair<'a>, rule: Rule, read: fn(&mut Self, Pair<'a>) -> Read<T>) -> Read<T> {
        let inner = Origin::Verbatim(self.span(pair).start);
        let outer = std::mem::replace(&mut self.origin, inner);
        let pairs = self.parse(rule, pair.as_str());
        let result = pairs.and_then(|mut pairs| read(self, pairs.next().expect("the grammar requires the piece")));
        self.origin = outer;
        result
    }

    pub fn locate(&self, start: usize, end: usize) -> Span {
        match &self.origin {
            Origin::Verbatim(base) => Span::new(*base as usize + start, *base as usize + end),
            Origin::Escaped(positions) => Span { start: positions[start], end: positions[end] },
        }
    }

    pub fn span(&self, pair: &Pair<'_>) -> Span {
        let span = pair.as_span();
        self.locate(span.start(), span.end())
    }

    /// Text or a number that is written as `characters`, `margin` bytes inside `span`.
    pub fn written(&mut self, shape: Shape, span: Span, characters: &str, margin: u32) -> Item {
        match self.origin {
            Origin::Verbatim(_) => {
                Item::verbatim(shape, span, Span { start: span.start + margin, end: span.end - margin })
            }
            Origin::Escaped(_) => self.tree.make(shape, span, characters),
        }
    }

    /// A key or a kind of the JSON form.
    pub fn word(&mut self, word: &'static str, span: Span) -> Item {
        self.words.entry(word).or_insert_with(|| self.tree.text(span, word)).at(span)
    }

    /// An object of the members that are there.
    pub fn object(&mut self, span: Span, members: &[(&'static str, Option<Item>)]) -> Item {
        self.tagged(span, None, members)
    }

    pub fn term(&mut self, span: Span, kind: &'static str, members: &[(&'static str, Option<Item>)]) -> Item {
        let kind = self.word(kind, span);
        self.tagged(span, Some(kind), members)
    }

    pub fn tagged(&mut self, span: Span, kind: Option<Item>, members: &[(&'static str, Option<Item>)]) -> Item {
        let mut items = Vec::with_capacity(2 * members.len() + 2);
        for (key, value) in [("kind", kind)].iter().chain(members) {
            if let Some(value) = *value {
                items.extend([self.word(key, value.span), value]);
            }
        }
        self.tree.object(span, &items)
    }

    /// `true`, if the words that say so are there.
    pub fn flag(&self, pair: Option<Pair<'a>>) -> Option<Item> {
        pair.map(|pair| Item::boolean(self.span(&pair), true))
    }

    pub fn maybe(&mut self, pair: Option<Pair<'a>>, read: fn(&mut Self, Pair<'a>) -> Read) -> Read<Option<Item>> {
        pair.map(|pair| read(self, pair)).transpose()
    }

    pub fn list(
        &mut self,
        span: Span,
        pairs: impl Iterator<Item = Pair<'a>>,
        read: fn(&mut Self, Pair<'a>) -> Read,
    ) -> Read {
        let items = pairs.map(|pair| read(self, pair)).collect::<Read<Vec<_>>>()?;
        Ok(self.tree.list(span, &items))
    }

    /// Reads one level down. `refuse` words the error past the deepest level that any table may have.
    pub fn nested<T>(
        &mut self,
        span: Span,
        refuse: fn(Span) -> Problem,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        if self.depth >= limits::BRACKET_DEPTH {
            return Err(refuse(span));
        }
        self.depth += 1;
        let result = crate::model::descend(|| read(self));
        self.depth -= 1;
        result
    }
}

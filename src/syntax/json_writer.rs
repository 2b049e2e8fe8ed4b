//! Writes JSON: parts of the tree as they went in, mixed with values made for the occasion.

use std::{borrow::Cow, fmt::Write};

use super::comments::Comments;
use crate::model::{Map, Node, Shape, Span};

const WIDTH: usize = 100;
/// Below this depth everything stays on one line, so indentation cannot outgrow the content.
const DEEPEST_BREAK: usize = 24;

#[derive(Clone)]
pub enum Json<'t> {
    Null,
    Boolean(bool),
    Node(Node<'t>),
    Text(Cow<'t, str>),
    Number(String),
    List(Vec<Self>),
    Object(Vec<(&'t str, Self)>),
    /// An object whose keys were made for the occasion too.
    Record(Vec<(String, Self)>),
    /// An object that has been written already, for a compact document.
    Compacted(String),
}

impl<'t> Json<'t> {
    pub fn text(text: impl Into<Cow<'t, str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// On one line, to be read by people.
    pub fn inline(&self) -> String {
        let mut writer = Writer::new(false, Comments::default());
        writer.flat(self, usize::MAX);
        writer.out
    }

    /// An object as its text, which takes a tenth of the memory.
    pub fn compacted(&self) -> Self {
        let mut writer = Writer::new(true, Comments::default());
        writer.flat(self, usize::MAX);
        writer.out.shrink_to_fit();
        Self::Compacted(writer.out)
    }

    /// Laid out for a file. `compact` gives each card one line and no spaces. Nothing, if it takes `limit` bytes.
    pub fn document(&self, compact: bool, limit: usize) -> Option<String> {
        Some(Writer { limit, ..Writer::new(compact, Comments::default()) }.document(self))
            .filter(|text| text.len() < limit)
    }

    pub(super) fn commented(&self, comments: Comments<'t>) -> String {
        Writer::new(false, comments).document(self)
    }

    fn shape(&self) -> Shape {
        match self {
            Self::Node(node) => node.shape(),
            Self::List(_) => Shape::List,
            Self::Object(_) | Self::Record(_) | Self::Compacted(_) => Shape::Object,
            _ => Shape::Text,
        }
    }

    fn span(&self) -> Option<Span> {
        if let Self::Node(node) = self { Some(node.span()) } else { None }
    }

    /// Visits the children, with their keys if they have them, until `visit` says no.
    #[inline]
    fn all_children(&self, mut visit: impl FnMut(Option<&str>, &Self) -> bool) -> bool {
        match self {
            Self::Node(node) if node.is(Shape::List) => node.items().all(|item| visit(None, &Self::Node(item))),
            Self::Node(node) => node.members().all(|(key, value)| visit(Some(key.characters()), &Self::Node(value))),
            Self::List(items) => items.iter().all(|item| visit(None, item)),
            Self::Object(members) => members.iter().all(|(key, value)| visit(Some(key), value)),
            Self::Record(members) => members.iter().all(|(key, value)| visit(Some(key), value)),
            _ => true,
        }
    }

    fn brackets(&self) -> Option<(char, char)> {
        match self.shape() {
            Shape::List => Some(('[', ']')),
            Shape::Object => Some(('{', '}')),
            _ => None,
        }
    }
}

/// Writes a JSON string, escaping also the controls that JSON allows and terminals obey.
#[inline]
pub fn write_string(out: &mut String, text: &str) {
    out.push('"');
    if text.bytes().all(|byte| !matches!(byte, 0..0x20 | b'"' | b'\\' | 0x7F | 0xC2)) {
        out.push_str(text);
    } else {
        for character in text.chars() {
            match character {
                '"' | '\\' => out.extend(['\\', character]),
                '\n' => out.push_str("\\n"),
                '\t' => out.push_str("\\t"),
                _ if character.is_control() => _ = write!(out, "\\u{:04x}", character as u32),
                _ => out.push(character),
            }
        }
    }
    out.push('"');
}

struct Writer<'t> {
    out: String,
    compact: bool,
    comments: Comments<'t>,
    line_start: usize,
    plans: Map<(u32, u32), String>,
    /// The length at which writing is given up.
    limit: usize,
}

impl<'t> Writer<'t> {
    fn new(compact: bool, comments: Comments<'t>) -> Self {
        Self { out: String::new(), compact, comments, line_start: 0, plans: Map::default(), limit: usize::MAX }
    }

    fn document(mut self, json: &Json<'_>) -> String {
        let lines = |writer: &mut Self, before: u32| {
            for line in writer.comments.before(before).iter().flat_map(|comment| comment.lines("//")) {
                _ = writeln!(writer.out, "{line}");
            }
        };
        lines(&mut self, json.span().map_or(0, |span| span.start));
        self.laid_out(json, 0);
        self.out.push('\n');
        lines(&mut self, u32::MAX);
        self.out
    }

    fn space(&mut self) {
        if !self.compact {
            self.out.push(' ');
        }
    }

    #[inline]
    fn key(&mut self, key: Option<&str>) {
        if let Some(key) = key {
            write_string(&mut self.out, key);
            self.out.push(':');
            self.space();
        }
    }

    /// Writes on one line, giving up once the output is longer than `limit`.
    #[inline]
    fn flat(&mut self, json: &Json<'_>, limit: usize) -> bool {
        match json {
            Json::Null => self.out.push_str("null"),
            Json::Boolean(value) => self.out.push_str(if *value { "true" } else { "false" }),
            Json::Text(text) => write_string(&mut self.out, text),
            Json::Number(written) | Json::Compacted(written) => self.out.push_str(written),
            Json::Node(node) => match node.shape() {
                Shape::Null => self.out.push_str("null"),
                Shape::Text => write_string(&mut self.out, node.characters()),
                Shape::List | Shape::Object => return self.flat_container(json, limit),
                _ => self.out.push_str(node.characters()),
            },
            Json::List(_) | Json::Object(_) | Json::Record(_) => return self.flat_container(json, limit),
        }
        self.out.len() <= limit
    }

    fn flat_container(&mut self, json: &Json<'_>, limit: usize) -> bool {
        let Some((open, close)) = json.brackets() else { return true };
        self.out.push(open);
        let mut first = true;
        let fits = json.all_children(|key, child| {
            if !first {
                self.out.push(',');
            }
            if !std::mem::take(&mut first) || open == '{' {
                self.space();
            }
            self.key(key);
            match child {
                Json::Node(plan) if self.compact && key == Some("plan") && plan.is(Shape::Object) => {
                    self.plan(*plan, limit)
                }
                _ => self.flat(child, limit),
            }
        });
        if !first && open == '{' {
            self.space();
        }
        self.out.push(close);
        fits && self.out.len() <= limit
    }

    /// A plan that many cards share is written once, and then copied.
    fn plan(&mut self, plan: Node<'_>, limit: usize) -> bool {
        let start = self.out.len();
        if let Some(written) = self.plans.get(&plan.identity()) {
            self.out.push_str(written);
        } else if self.flat(&Json::Node(plan), limit) {
            self.plans.insert(plan.identity(), self.out[start..].to_owned());
        }
        self.out.len() <= limit
    }

    fn new_line(&mut self, depth: usize) {
        self.out.push('\n');
        self.line_start = self.out.len();
        self.out.extend(std::iter::repeat_n("  ", if self.compact { 0 } else { depth }));
    }

    fn comment_lines(&mut self, before: Option<u32>, depth: usize) -> bool {
        let comments = before.map(|position| self.comments.before(position)).unwrap_or_default();
        for line in comments.iter().flat_map(|comment| comment.lines("//")) {
            self.new_line(depth);
            self.out.push_str(&line);
        }
        !comments.is_empty()
    }

    fn laid_out(&mut self, json: &Json<'_>, depth: usize) {
        let deepest = if self.compact { 2 } else { DEEPEST_BREAK };
        let Some((open, close)) = json.brackets().filter(|_| depth < deepest) else {
            self.flat(json, self.limit);
            return;
        };
        let (start, end) = (self.out.len(), json.span().map(|span| span.end));
        let commented = end.is_some_and(|end| self.comments.any_before(end));
        if depth > 0 && !commented && self.flat(json, self.line_start + WIDTH) {
            return;
        }
        self.out.truncate(start);
        self.out.push(open);
        // Lists of ids run on like words.
        let fill = open == '[' && json.all_children(|_, child| child.shape() != Shape::Object);
        let (mut previous, mut first) = (None, true);
        json.all_children(|key, child| {
            if !first {
                self.out.push(',');
            }
            let commented =
                self.trailing_comment(previous) | self.comment_lines(child.span().map(|span| span.start), depth + 1);
            previous = child.span();
            let before = self.out.len();
            if fill
                && !std::mem::take(&mut first)
                && !commented
                && !previous.is_some_and(|span| self.comments.any_before(span.end))
            {
                self.space();
                if self.flat(child, self.line_start + WIDTH) {
                    return true;
                }
                self.out.truncate(before);
            }
            first = false;
            self.new_line(depth + 1);
            self.key(key);
            self.laid_out(child, depth + 1);
            self.out.len() < self.limit
        });
        self.trailing_comment(previous);
        if self.comment_lines(end, depth + 1) || !first {
            self.new_line(depth);
        }
        self.out.push(close);
    }

    fn trailing_comment(&mut self, after: Option<Span>) -> bool {
        let comment = after.and_then(|span| self.comments.trailing(span.end));
        comment.map(|comment| _ = write!(self.out, " {}", comment.lines("//").concat())).is_some()
    }
}

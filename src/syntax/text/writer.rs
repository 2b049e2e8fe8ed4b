//! What the writers of declarations, plans and values share: words, data, lists and comments.

use pretty::{Arena, DocAllocator, DocBuilder};

use super::{Rule, is_whole, is_word};
use crate::{
    model::{Node, Shape, Span, Tree},
    syntax::{comments::Comments, outline::is_open_range, write_string},
};

pub type Doc<'a> = DocBuilder<'a, Arena<'a>>;

pub const WIDTH: usize = 100;
pub const INDENT: isize = 2;

/// Words that the grammar could take for its own where a name stands.
const KEYWORDS: [&str; 23] = [
    "and",
    "or",
    "not",
    "in",
    "if",
    "then",
    "else",
    "when",
    "where",
    "otherwise",
    "with",
    "of",
    "by",
    "mod",
    "true",
    "false",
    "nothing",
    "null",
    "up",
    "all",
    "face",
    "among",
    "one",
];

#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub arena: &'a Arena<'a>,
    pub tree: &'a Tree,
    pub comments: &'a Comments<'a>,
    /// Whether the source's blank lines are kept. Those of JSON mean nothing.
    pub keeps_blank_lines: bool,
}

pub fn quote(text: &str) -> String {
    let mut quoted = String::new();
    write_string(&mut quoted, text);
    quoted
}

/// A key or an id, where only a name can stand.
pub fn label(text: &str) -> String {
    if is_word(text) && text != "nothing" { text.to_owned() } else { quote(text) }
}

/// Whether text can go without quotes where a value could stand instead.
pub fn is_name(text: &str) -> bool {
    let numeric = text.starts_with(|first: char| first.is_ascii_digit()) && is_whole(Rule::number, text);
    is_word(text) && !numeric && !KEYWORDS.contains(&text)
}

pub fn name(text: &str) -> String {
    if is_name(text) { text.to_owned() } else { quote(text) }
}

pub fn render(doc: &Doc<'_>, width: usize) -> String {
    doc.pretty(width).to_string().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

impl<'a> Writer<'a> {
    pub fn text(self, text: impl Into<std::borrow::Cow<'a, str>>) -> Doc<'a> {
        self.arena.text(text)
    }

    /// `words` and then the value of `key`, if the node has it.
    pub fn clause(
        self,
        node: Node<'a>,
        key: &str,
        words: &'a str,
        write: impl FnOnce(Self, Node<'a>) -> Doc<'a>,
    ) -> Doc<'a> {
        node.get(key).map_or(self.arena.nil(), |value| self.text(words) + write(self, value))
    }

    pub fn flag(self, node: Node<'a>, key: &str, words: &'a str) -> Doc<'a> {
        self.text(if node.flag(key) { words } else { "" })
    }

    pub fn label(self, node: Node<'a>) -> Doc<'a> {
        self.text(label(node.characters()))
    }

    pub fn name(self, node: Node<'a>) -> Doc<'a> {
        self.text(name(node.characters()))
    }

    pub fn has_blank_line(self, start: u32, end: u32) -> bool {
        let mut lines = self.tree.source(Span { start, end }).split('\n');
        lines.next();
        lines.next_back();
        self.keeps_blank_lines && lines.any(|line| line.trim().is_empty())
    }

    /// The comments before `position`, each on a line of its own.
    pub fn comments_before(self, position: u32) -> Doc<'a> {
        let comments = self.comments.before(position);
        let next_starts = comments.iter().skip(1).map(|comment| comment.span.start).chain([position]);
        self.arena.concat(comments.iter().zip(next_starts).map(|(comment, next)| {
            let lines = comment.lines("#").into_iter().map(|line| self.text(line) + self.arena.hardline());
            let blank = next != u32::MAX && self.has_blank_line(comment.span.end, next);
            self.arena.concat(lines) + if blank { self.arena.hardline() } else { self.arena.nil() }
        }))
    }

    /// Something with its comments: those before and inside it go above, and one may follow on its line.
    pub fn commented(self, span: Span, write: impl FnOnce() -> Doc<'a>) -> (Doc<'a>, Option<Doc<'a>>) {
        let (above, doc) = (self.comments_before(span.start), write());
        let inside = self.comments.before(span.end).into_iter().flat_map(|comment| comment.lines("#"));
        let inside = self.arena.concat(inside.map(|line| self.text(line) + self.arena.hardline()));
        let trailing =
            self.comments.trailing(span.end).map(|comment| self.text(format!(" {}", comment.lines("#").concat())));
        (above + inside + doc, trailing)
    }

    /// Items with commas between, which run on like words if `fill` and otherwise break all at once.
    /// A comment after the last item is left to whatever holds the list.
    pub fn separated<T>(
        self,
        items: impl Iterator<Item = (Span, T)>,
        fill: bool,
        write: impl Fn(T) -> Doc<'a>,
    ) -> Doc<'a> {
        let (mut doc, mut previous) = (self.arena.nil(), None::<Span>);
        for (span, item) in items {
            if let Some(previous) = previous {
                doc += match self.comments.trailing(previous.end) {
                    Some(comment) => self.text(format!(", {}", comment.lines("#").concat())) + self.arena.hardline(),
                    None if self.comments.any_before(span.start) => self.text(",") + self.arena.hardline(),
                    None => self.text(",") + if fill { self.arena.softline() } else { self.arena.line() },
                };
            }
            doc += self.comments_before(span.start) + write(item);
            previous = Some(span);
        }
        doc
    }

    pub fn bracketed(self, open: &'a str, inner: Doc<'a>, close: &'a str) -> Doc<'a> {
        let line = if open == "{" { self.arena.line() } else { self.arena.line_() };
        (self.text(open) + (line.clone() + inner).nest(INDENT) + line + close).group()
    }

    pub fn list(
        self,
        open: &'a str,
        list: Node<'a>,
        close: &'a str,
        write: impl Fn(Self, Node<'a>) -> Doc<'a>,
    ) -> Doc<'a> {
        if list.items().len() == 0 {
            return self.text(open) + close;
        }
        let fill = list.items().all(|item| !item.is(Shape::Object));
        self.bracketed(
            open,
            self.separated(list.items().map(|item| (item.span(), item)), fill, |item| write(self, item)),
            close,
        )
    }

    pub fn members(self, open: &'a str, members: Vec<(Node<'a>, Node<'a>)>, close: &'a str) -> Doc<'a> {
        if members.is_empty() {
            return self.text(open) + close;
        }
        let members = members.into_iter().map(|(key, value)| (key.span().to(value.span()), (key, value)));
        self.bracketed(
            open,
            self.separated(members, false, |(key, value)| self.label(key) + ": " + self.datum(value)),
            close,
        )
    }

    pub fn datum(self, node: Node<'a>) -> Doc<'a> {
        match node.shape() {
            Shape::Null => self.text("null"),
            Shape::Text => self.name(node),
            Shape::List => self.list("[", node, "]", Self::datum),
            Shape::Object => self.members("{", node.members().collect(), "}"),
            _ => self.text(node.characters()),
        }
    }

    /// Values with commas between, and `2..9` for three or more whole numbers in a row.
    pub fn series(self, list: Node<'a>) -> Doc<'a> {
        let whole = |node: &Node<'_>| {
            let number = node.characters().parse::<i64>().ok().filter(|_| node.is(Shape::Number));
            number.filter(|number| number.to_string() == node.characters())
        };
        let items: Vec<Node<'a>> = list.items().collect();
        let runs = items.chunk_by(|low, high| {
            whole(low).is_some_and(|low| low.checked_add(1).is_some_and(|next| whole(high) == Some(next)))
        });
        let pieces = runs.flat_map(|run| run.chunks(if run.len() < 3 { 1 } else { run.len() }));
        let write = |piece: &[Node<'a>]| match piece {
            [low, .., high] => self.text(format!("{}..{}", low.characters(), high.characters())),
            _ if is_open_range(piece[0]) => self.open_range(piece[0], true),
            _ => self.datum(piece[0]),
        };
        self.separated(pieces.map(|piece| (piece[0].span().to(piece[piece.len() - 1].span()), piece)), true, write)
            .nest(INDENT)
    }
}

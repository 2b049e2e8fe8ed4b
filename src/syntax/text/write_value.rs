//! Writes values and conditions.

use pretty::DocAllocator;

use super::{
    FUNCTIONS, Level, OPERATORS, QUERIES, is_word,
    writer::{Doc, INDENT, Writer, is_name, name, quote},
};
use crate::{
    model::{Node, Shape},
    syntax::outline::path_keys,
};

/// The operator that a term is written with, if any.
fn operator(node: Node<'_>) -> Option<(&'static str, Level)> {
    let &(sign, _, level) = OPERATORS.iter().find(|(_, kind, _)| *kind == node.kind())?;
    (node.at("parameters").items().len() >= 2).then_some((sign, level))
}

fn parameters(node: Node<'_>) -> Vec<Node<'_>> {
    node.at("parameters").items().collect()
}

fn level(node: Node<'_>) -> Level {
    match node.kind() {
        "not" if parameters(node)[0].kind() == "contains" => Level::Comparison,
        "not" => Level::Not,
        "negate" => Level::Negation,
        "conditional" | "run" | "let" => Level::Query,
        kind if QUERIES.iter().any(|(_, query)| *query == kind) => Level::Query,
        _ => operator(node).map_or(Level::Suffix, |(_, level)| level),
    }
}

impl<'a> Writer<'a> {
    pub fn value(self, node: Node<'a>) -> Doc<'a> {
        self.operand(node, Level::Query, true)
    }

    pub fn condition(self, node: Node<'a>) -> Doc<'a> {
        self.value(node.expanded())
    }

    /// A place where a plain string is a name.
    pub fn reference(self, node: Node<'a>) -> Doc<'a> {
        self.reference_at(node, Level::Query, true)
    }

    pub(super) fn reference_at(self, node: Node<'a>, floor: Level, last: bool) -> Doc<'a> {
        match node.text() {
            Some(text) => self.text(name(text)),
            None if node.kind() == "name" => self.text(format!("name({})", quote(node.at("name").characters()))),
            None => self.operand(node, floor, last),
        }
    }

    /// `card in hand where …`. It is `last` if no word of a query follows.
    pub fn binder(self, node: Node<'a>, key: &str, last: bool) -> Doc<'a> {
        let condition = node.get("condition").map(Node::expanded);
        let head = self.name(node.at(key)) + " in " + self.reference_at(node.at("in"), Level::Query, false);
        let filter =
            condition.map(|condition| self.arena.line() + "where " + self.operand(condition, Level::Query, last));
        (head + filter.unwrap_or(self.arena.nil()).nest(INDENT)).group()
    }

    /// A value that binds at least as tightly as `floor`. A query takes all that follows it, so it
    /// goes without parentheses only when it comes `last`.
    fn operand(self, node: Node<'a>, floor: Level, last: bool) -> Doc<'a> {
        let own = level(node);
        let bare = if own == Level::Query { last && floor <= Level::Not } else { own >= floor };
        if bare { self.term(node, last) } else { self.term(node, true).nest(1).parens() }
    }

    fn term(self, node: Node<'a>, last: bool) -> Doc<'a> {
        match node.shape() {
            Shape::Null => return self.text("nothing"),
            Shape::Text => return self.text(quote(node.characters())),
            Shape::List => return self.list("[", node, "]", Self::value),
            Shape::Object => {}
            _ => return self.text(node.characters()),
        }
        let (kind, operands) = (node.kind(), parameters(node));
        match kind {
            "name" if is_name(node.at("name").characters()) => self.name(node.at("name")),
            "name" => self.reference(node),
            "card" => {
                let id = node.at("id");
                let id = if id.is(Shape::Object) { self.datum(id) } else { self.text(quote(id.characters())) };
                self.text("card") + (id + self.clause(node, "copy", ", ", Self::datum)).parens()
            }
            "count" => self.text("count") + self.reference(node.at("value")).parens(),
            "call" => self.call(node, &["count", "name", "card", "literal"]),
            "literal" => self.text("literal") + self.datum(node.at("value")).parens(),
            "suit" | "rank" | "field" => self.field(node),
            "index" => self.index(&operands),
            "gift" => {
                let holder = self.reference_at(node.at("value"), Level::Suffix, false);
                holder + "." + self.label(node.at("name")) + self.list("(", node.at("parameters"), ")", Self::value)
            }
            "let" => self.letting(node, last).group(),
            "contains" => self.membership(&operands, " in "),
            "not" if operands[0].kind() == "contains" => self.membership(&parameters(operands[0]), " not in "),
            "not" => self.text("not ") + self.operand(operands[0], Level::Not, last),
            "negate"
                if operands[0].at("name").characters().starts_with(char::is_alphabetic)
                    && operands[0].kind() == "name" =>
            {
                self.text("-") + self.value(operands[0])
            }
            "negate" => self.text("-") + self.value(operands[0]).parens(),
            "conditional" => self.conditional(&operands, last).nest(INDENT).group(),
            "run" => self.text("run ") + self.name(node.at("name")) + " on " + self.binder(node, "on", true),
            _ => match (operator(node), QUERIES.iter().find(|(_, query)| *query == kind)) {
                (Some((sign, level)), _) => self.chain(kind, &operands, sign, level, last),
                (_, Some((word, _))) => {
                    let joiner = if matches!(kind, "least" | "greatest" | "sort") { "by " } else { "of " };
                    let head = self.text(*word) + " " + self.binder(node, "name", node.get("value").is_none());
                    let value =
                        node.get("value").map(|value| (self.arena.line() + joiner + self.value(value)).nest(INDENT));
                    (head + value).group()
                }
                _ => self.text(kind) + self.list("(", node.at("parameters"), ")", Self::value),
            },
        }
    }

    fn letting(self, node: Node<'a>, last: bool) -> Doc<'a> {
        let head = self.text("let ") + self.name(node.at("name")) + " =" + self.continued(self.value(node.at("value")));
        let result = node.at("result");
        let rest =
            if result.kind() == "let" { self.letting(result, last) } else { self.operand(result, Level::Query, last) };
        head + ";" + self.arena.line() + rest
    }

    /// The rest of a declaration, on its line or, if it is long, on the next.
    pub fn continued(self, rest: Doc<'a>) -> Doc<'a> {
        (self.arena.line() + rest).nest(INDENT).group()
    }

    /// Each end is a number or a name, or else in parentheses. Among other values, two bare numbers would be read as
    /// all those between them.
    pub fn open_range(self, range: Node<'a>, is_among_values: bool) -> Doc<'a> {
        let would_spread = is_among_values && range.at("parameters").items().all(|end| end.is(Shape::Number));
        let end = |end: Node<'a>| {
            let is_bare = end.is(Shape::Number) || (end.kind() == "name" && is_name(end.at("name").characters()));
            if is_bare && !would_spread { self.value(end) } else { self.value(end).parens() }
        };
        self.arena.intersperse(range.at("parameters").items().map(end), "..")
    }

    fn conditional(self, operands: &[Node<'a>], last: bool) -> Doc<'a> {
        let head = self.text("if ") + self.operand(operands[0], Level::Query, true);
        let then = (self.arena.line() + "then " + self.operand(operands[1], Level::Query, true)).group();
        let otherwise = match operands[2].kind() {
            "conditional" => self.conditional(&parameters(operands[2]), last),
            _ => self.operand(operands[2], Level::Query, last),
        };
        head + then + self.arena.line() + "else " + otherwise
    }

    /// A call. A name that the grammar would take for something else, here or in `taken`, is quoted.
    pub fn call(self, node: Node<'a>, taken: &[&str]) -> Doc<'a> {
        let called = node.at("name").characters();
        let word = if FUNCTIONS.contains(&called) || taken.contains(&called) { quote(called) } else { name(called) };
        self.text(word) + self.list("(", node.at("parameters"), ")", Self::value)
    }

    fn membership(self, operands: &[Node<'a>], sign: &'a str) -> Doc<'a> {
        self.operand(operands[1], Level::Range, false) + sign + self.operand(operands[0], Level::Range, false)
    }

    fn chain(self, kind: &str, operands: &[Node<'a>], sign: &'a str, level: Level, last: bool) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (position, &operand) in operands.iter().enumerate() {
            // `a + b - c` leans left without help; operands of one kind would be read as one list.
            let leans = position == 0 && level >= Level::Sum && operand.kind() != kind;
            let written = if self::level(operand) == level && !leans {
                self.term(operand, true).nest(1).parens()
            } else {
                self.operand(operand, level, last && position + 1 == operands.len())
            };
            doc += match level {
                _ if position == 0 => written,
                Level::Range => self.text(sign) + written,
                Level::Comparison => self.text(" ") + sign + " " + written,
                _ => (self.arena.line() + sign + " " + written).nest(INDENT),
            };
        }
        doc.group()
    }

    fn field(self, node: Node<'a>) -> Doc<'a> {
        let holder = node.at("value");
        let base = self.reference_at(holder, Level::Suffix, false);
        let base = if matches!(holder.kind(), "suit" | "rank" | "field") { base.parens() } else { base };
        let Some(path) = node.get("path") else { return base + "." + node.kind() };
        let keys = path_keys(path);
        let dotted = |key: &str| is_word(key) && !matches!(keys[..], ["suit" | "rank"]);
        base + keys
            .iter()
            .map(|key| if dotted(key) { format!(".{key}") } else { format!("[{}]", quote(key)) })
            .collect::<String>()
    }

    fn index(self, operands: &[Node<'a>]) -> Doc<'a> {
        let indices = match operands {
            // Without parentheses this would be a field.
            [_, only] if only.is(Shape::Text) => self.value(*only).parens(),
            _ => self.arena.intersperse(operands[1..].iter().map(|&index| self.value(index)), ", "),
        };
        self.operand(operands[0], Level::Suffix, false) + indices.brackets()
    }
}

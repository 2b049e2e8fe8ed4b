//! Writes plans.

use pretty::{Arena, DocAllocator};

use super::{
    Level,
    writer::{Doc, INDENT, Writer, name, quote, render},
};
use crate::{
    model::{Node, Shape, Span},
    syntax::comments::Comments,
};

/// Words that begin a plan, and so cannot be a bare name there.
const VERBS: [&str; 19] = [
    "trick", "option", "choose", "for", "while", "let", "move", "exchange", "shuffle", "flip", "score", "say", "win",
    "lose", "require", "ask", "perform", "again", "tricks",
];

/// Those that begin one only where no parenthesis follows, and so can still be called.
const CALLABLE_VERBS: [&str; 7] = ["draw", "on", "gives", "tell", "create", "destroy", "pick"];

/// A plan in the text form, in lines of at most `width` columns where it can be broken.
pub fn plan_as_text(plan: Node<'_>, width: usize) -> String {
    as_text(&statements(plan), width, |writer, plan| writer.plan(plan))
}

/// A value or condition in the text form, on one line.
pub fn value_as_text(value: Node<'_>) -> String {
    as_text(&[value], usize::MAX >> 2, |writer, value| writer.value(value))
}

fn as_text(nodes: &[Node<'_>], width: usize, write: impl for<'a> Fn(Writer<'a>, Node<'a>) -> Doc<'a>) -> String {
    let line = |&node: &Node<'_>| {
        let (arena, comments) = (Arena::new(), Comments::default());
        render(
            &write(Writer { arena: &arena, tree: node.tree, comments: &comments, keeps_blank_lines: false }, node),
            width,
        )
    };
    nodes.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// What goes between the braces of a plan's block.
fn statements(plan: Node<'_>) -> Vec<Node<'_>> {
    let plan = plan.expanded();
    let plans = plan.at("plans").items();
    if plan.kind() == "sequence" && plans.len() != 1 { plans.collect() } else { vec![plan] }
}

fn starts_with_a_brace(plan: Node<'_>) -> bool {
    let plan = plan.expanded();
    let is_a_block = |first: Node<'_>| matches!(first.expanded().kind(), "sequence" | "otherwise");
    plan.kind() == "sequence" || (plan.kind() == "otherwise" && plan.at("plans").items().next().is_some_and(is_a_block))
}

impl<'a> Writer<'a> {
    pub fn body(self, plan: Node<'a>) -> Doc<'a> {
        self.block(&statements(plan), plan.span(), Self::plan).group()
    }

    /// Items between braces: on one line with semicolons, or each on its own. The caller groups it.
    pub fn block(self, items: &[Node<'a>], whole: Span, write: fn(Self, Node<'a>) -> Doc<'a>) -> Doc<'a> {
        let (mut inner, mut line) = (self.arena.nil(), self.arena.line());
        let has_block = |item: &Node<'_>| ["then", "plans"].iter().any(|key| item.expanded().get(key).is_some());
        if items.len() > 3 || (items.len() > 1 && items.iter().any(has_block)) {
            line = self.arena.hardline();
        }
        for (position, &item) in items.iter().enumerate() {
            let next = items.get(position + 1);
            // A brace could be read as a part of the plan before.
            let joins = next.is_some_and(|&next| starts_with_a_brace(next));
            let (doc, trailing) = self.commented(item.span(), || write(self, item));
            let separator = match next {
                Some(_) if joins => self.text(";"),
                Some(_) => self.arena.nil().flat_alt(";"),
                None => self.arena.nil(),
            };
            inner += line.clone() + doc + separator;
            if let Some(comment) = trailing {
                (inner, line) = (inner + comment, self.arena.hardline());
            }
            if next.is_some_and(|next| self.has_blank_line(item.span().end, next.span().start)) {
                (inner, line) = (inner + self.arena.hardline(), self.arena.hardline());
            }
        }
        for comment in self.comments.before(whole.end).into_iter().flat_map(|comment| comment.lines("#")) {
            (inner, line) = (inner + self.arena.hardline() + comment, self.arena.hardline());
        }
        if matches!(&*inner.1, pretty::Doc::Nil) {
            self.text("{}")
        } else {
            self.text("{") + inner.nest(INDENT) + line + "}"
        }
    }

    fn subject(self, node: Node<'a>) -> Doc<'a> {
        match node.text() {
            Some(text) => self.text(if VERBS.contains(&text) || CALLABLE_VERBS.contains(&text) {
                quote(text)
            } else {
                name(text)
            }),
            None => self.reference(node).parens(),
        }
    }

    /// Without parentheses, `for a in b` would start a loop.
    fn scorer(self, node: Node<'a>) -> Doc<'a> {
        let written = self.reference(node);
        if matches!(node.kind(), "contains" | "all" | "any") { written.parens() } else { written }
    }

    pub fn when(self, node: Node<'a>, word: &'a str) -> Doc<'a> {
        node.get("condition").map_or(self.arena.nil(), |condition| {
            (self.arena.line() + word + self.condition(condition)).nest(INDENT).group()
        })
    }

    fn plan(self, plan: Node<'a>) -> Doc<'a> {
        let plan = plan.expanded();
        let (kind, plans) = (plan.kind(), plan.at("plans").items().collect::<Vec<_>>());
        let values = || plan.at("parameters").items().map(|value| self.value(value));
        let by = || self.clause(plan, "by", " by ", Self::reference) + self.flag(plan, "secretly", " secretly");
        let audience = || self.clause(plan, "to", " to ", Self::reference);
        let face = || self.clause(plan, "face", " face ", Self::label);
        let destination =
            || self.text(" to ") + self.flag(plan, "toBottom", "bottom of ") + self.reference(plan.at("to"));
        match kind {
            "trick" | "counterpartySelectTrick" => self.trick(plan),
            "sequence" => self.block(&plans, plan.span(), Self::plan).group(),
            "if" => self.branches(plan).group(),
            "move" => self.text("move ") + self.reference(plan.at("cards")) + destination() + face(),
            "transfer" => {
                let count = plan.get("count").map_or(self.text("all"), |count| self.value(count));
                let source =
                    self.text(" from ") + self.flag(plan, "fromBottom", "bottom of ") + self.reference(plan.at("from"));
                self.text("move ")
                    + self.flag(plan, "upTo", "up to ")
                    + count
                    + source
                    + destination()
                    + self.flag(plan, "oneByOne", " one by one")
                    + face()
            }
            "exchange" => self.text("exchange ") + self.arena.intersperse(values(), " with "),
            "say" => {
                self.text("say ")
                    + self.arena.intersperse(values(), self.text(",") + self.arena.softline()).nest(INDENT)
                    + audience()
            }
            // `show tricks` would start a trick.
            "show" if plan.at("cards").text() == Some("tricks") => self.text("show \"tricks\"") + audience(),
            "show" => self.text("show ") + self.reference(plan.at("cards")) + audience(),
            // `turn tricks` would start a trick.
            "flip" if plan.at("cards").text() == Some("tricks") => self.text("turn \"tricks\"") + face(),
            "flip" => self.text("turn ") + self.reference(plan.at("cards")) + face(),
            "set" => {
                let index = self.clause(plan, "index", "", |writer, index| writer.value(index).brackets());
                self.name(plan.at("name")) + index + " = " + self.value(plan.at("value"))
            }
            "on" => self.ability(plan) + self.when(plan, "when ") + " " + self.body(plan.at("then")),
            "gives" => self.ability(plan) + " =" + self.continued(self.value(plan.at("value"))),
            "tell" => {
                let arguments = |writer: Self, list| writer.list("(", list, ")", Self::value);
                let head = self.text("tell ") + self.reference_at(plan.at("cards"), Level::Or, false);
                head + " " + self.event(plan.at("name")) + self.clause(plan, "parameters", "", arguments)
            }
            "create" => {
                let card = self.reference_at(plan.at("value"), Level::Suffix, false);
                self.text("create ") + card + " in " + self.reference(plan.at("in")) + face()
            }
            "destroy" => self.text("destroy ") + self.reference(plan.at("cards")),
            "pick" => self.text("pick ") + self.binder(plan, "name", true) + " at random " + self.body(plan.at("then")),
            "let" => self.text("let ") + self.name(plan.at("name")) + " = " + self.value(plan.at("value")),
            "score" => {
                self.text("score ") + self.value(plan.at("value")) + self.clause(plan, "player", " for ", Self::scorer)
            }
            "require" => self.text("require ") + self.condition(plan.at("condition")),
            "otherwise" => self.alternatives(&plans),
            "choose" => self.text("choose") + by() + " " + self.block(&plans, plan.span(), Self::plan).group(),
            "option" => {
                let binders = |writer: Self, list| {
                    writer.list("(", list, ")", |writer, binder| writer.binder(binder, "name", true))
                };
                let head =
                    self.text("option ") + self.label(plan.at("name")) + self.clause(plan, "parameters", "", binders);
                head + self.when(plan, "when ") + by() + self.clause(plan, "then", " ", Self::body)
            }
            "ask" => {
                let head = self.text("ask ") + self.name(plan.at("name")) + " as " + self.label(plan.at("type"));
                let prompt = self.clause(plan, "prompt", " ", Self::value);
                let among =
                    |writer: Self, list| writer.reference_at(list, Level::Query, plan.get("condition").is_none());
                head + prompt + self.clause(plan, "in", " among ", among) + self.when(plan, "where ") + by()
            }
            "for" => self.text("for ") + self.binder(plan, "name", true) + " " + self.body(plan.at("then")),
            "while" => self.text("while ") + self.condition(plan.at("condition")) + " " + self.body(plan.at("then")),
            "call" => self.call(plan, &[&VERBS[..], &["turn"]].concat()),
            "again" => self.text("again") + self.clause(plan, "card", " ", Self::name),
            _ => self.text(kind) + self.clause(plan, "value", " ", Self::reference),
        }
    }

    /// `on name(parameters)`, or the same with `gives`.
    fn ability(self, plan: Node<'a>) -> Doc<'a> {
        let parameters = self.clause(plan, "parameters", "", |writer, names| writer.list("(", names, ")", Self::label));
        self.text(plan.kind()) + " " + self.label(plan.at("name")) + parameters
    }

    /// After a value, a bare `is` would be the operator.
    fn event(self, event: Node<'a>) -> Doc<'a> {
        self.text(if event.characters() == "is" { quote("is") } else { name(event.characters()) })
    }

    fn trick(self, plan: Node<'a>) -> Doc<'a> {
        let head = plan.get("party").map_or(self.text("trick "), |party| self.subject(party) + " tricks ");
        let counterparty = plan.at("counterparty");
        let (first, second) = match counterparty.items().collect::<Vec<_>>()[..] {
            [first, second] if plan.kind() != "trick" && counterparty.is(Shape::List) => (first, Some(second)),
            _ => (counterparty, None),
        };
        let chosen = head + self.reference(first) + self.when(plan, "when ");
        chosen
            + second.map(|second| self.text(" else ") + self.reference(second))
            + self.clause(plan, "mode", " by ", Self::label)
    }

    /// An `if` and its `else`s, which break together.
    fn branches(self, plan: Node<'a>) -> Doc<'a> {
        let block = |body: Node<'a>| self.block(&statements(body), body.span(), Self::plan);
        let head = self.text("if ") + self.condition(plan.at("condition")) + " " + block(plan.at("then"));
        head + plan.get("else").map(|other| {
            self.text(" else ")
                + if other.expanded().kind() == "if" { self.branches(other.expanded()) } else { block(other) }
        })
    }

    fn alternatives(self, plans: &[Node<'a>]) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (position, &plan) in plans.iter().enumerate() {
            if position > 0 {
                let trailing = self.comments.trailing(plans[position - 1].span().end);
                doc += match trailing {
                    Some(comment) => self.text(format!(" {}", comment.lines("#").concat())) + self.arena.hardline(),
                    None => self.arena.line(),
                };
                doc += self.comments_before(plan.span().start) + "otherwise ";
            }
            doc += if matches!(plan.expanded().kind(), "sequence" | "otherwise") {
                self.body(plan)
            } else {
                self.plan(plan)
            };
        }
        doc.group()
    }
}

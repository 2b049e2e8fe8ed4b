//! Writes a table's declarations, in the order in which the source has them.

use pretty::{Arena, DocAllocator};

use super::{
    is_word,
    writer::{Doc, INDENT, WIDTH, Writer, label, quote, render},
};
use crate::{
    model::{Map, Node, Set, Shape, Span},
    syntax::{Form, comments::Comments, outline::is_open_range},
};

/// One item or member of the table's key `section`, or the whole of its value.
#[derive(Clone, Copy)]
struct Entry<'t> {
    section: &'t str,
    key: Node<'t>,
    value: Node<'t>,
    span: Span,
    whole: bool,
    /// What a variable is kept for each of, and who sees it.
    index: Option<Node<'t>>,
    seen_by: Option<Node<'t>>,
}

pub fn write_table(table: Node<'_>, comments: Comments<'_>, from: Form) -> String {
    let entries = entries(table);
    let (mut out, mut previous) = (String::new(), None::<Entry<'_>>);
    let is_bare =
        |entry: &Entry<'_>| entry.section == "zones" || (entry.section == "players" && entry.value.items().len() == 0);
    let on_one_line = |one: &Entry<'_>, next: &Entry<'_>| {
        let between = table.tree.source(Span { start: one.span.end, end: next.span.start });
        if from == Form::Json {
            one.section == "players"
        } else {
            !between.contains("pile") && !between.contains("player")
        }
    };
    let together = |one: &Entry<'_>, next: &Entry<'_>| {
        one.section == next.section
            && ((one.section == "advice" && one.value.get("for") == next.value.get("for"))
                || (is_bare(one) && is_bare(next) && on_one_line(one, next)))
    };
    for group in entries.chunk_by(together) {
        let arena = Arena::new();
        let writer =
            Writer { arena: &arena, tree: table.tree, comments: &comments, keeps_blank_lines: from == Form::Text };
        let (first, last) = (group[0], group[group.len() - 1]);
        let mut span = first.span.to(last.span);
        if first.section == "advice" && from == Form::Text {
            // The block's own word and braces are in no entry, and comments belong on their side of it.
            let start = previous.map_or(0, |previous| previous.span.end);
            span.start = start + advice_keyword(table.tree.source(Span { start, end: span.start })) as u32;
        }
        if let Some(previous) = previous {
            let new_topic = from == Form::Json
                && previous.section != first.section
                && !(previous.whole && first.whole && first.section != "house");
            out.push_str(if new_topic || writer.has_blank_line(previous.span.end, span.start) { "\n\n" } else { "\n" });
        }
        let (doc, trailing) = writer.commented(span, || writer.declaration(group));
        out.push_str(&render(&(doc + trailing), WIDTH));
        previous = Some(last);
    }
    let mut end = previous.map(|previous| previous.span.end);
    for comment in comments.before(u32::MAX) {
        let arena = Arena::new();
        let writer =
            Writer { arena: &arena, tree: table.tree, comments: &comments, keeps_blank_lines: from == Form::Text };
        out.push_str(end.map_or("", |end| if writer.has_blank_line(end, comment.span.start) { "\n\n" } else { "\n" }));
        out.push_str(&comment.lines("#").join("\n"));
        end = Some(comment.span.end);
    }
    if out.is_empty() { out } else { out + "\n" }
}

/// Where the word `advice` starts, in text that has only comments and braces beside it.
fn advice_keyword(text: &str) -> usize {
    let mut position = 0;
    for line in text.split_inclusive('\n') {
        if let Some(found) = line.split(['#', '/']).next().and_then(|code| code.find("advice")) {
            return position + found;
        }
        position += line.len();
    }
    position
}

fn entries(table: Node<'_>) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    let variables: Set<&str> = table.at("variables").members().map(|(name, _)| name.characters()).collect();
    // These are written with their variables, if this file declares them all.
    let of_variables = |key: &str| {
        let all: Map<&str, Node<'_>> =
            table.at(key).members().map(|(name, value)| (name.characters(), value)).collect();
        if all.keys().all(|name| variables.contains(name)) { all } else { Map::default() }
    };
    let (indices, viewers) = (of_variables("indexed"), of_variables("seenBy"));
    let is_written_apart = |key: &str| match key {
        "indexed" => indices.is_empty(),
        "seenBy" => viewers.is_empty(),
        _ => true,
    };
    for (name, value) in table.members().filter(|(name, _)| is_written_apart(name.characters())) {
        let (section, count) = (name.characters(), entries.len());
        let mut add = |key: Node<'_>, value, whole| {
            let span = Span { start: key.span().start, end: Node::span(value).end.max(key.span().end) };
            let [index, seen_by] =
                [&indices, &viewers].map(|all| all.get(key.characters()).copied().filter(|_| section == "variables"));
            entries.push(Entry { section, key: table.tree.node(key.item), value, span, whole, index, seen_by });
        };
        match section {
            "cards" | "players" | "piles" | "zones" | "variables" | "definitions" | "settings" | "teams"
            | "strategies" | "measures" => {
                value.members().for_each(|(key, value)| add(key, value, false));
            }
            "order" if value.members().all(|(_, values)| values.items().len() > 0 || values.is(Shape::Text)) => {
                value.members().for_each(|(key, value)| add(key, value, false))
            }
            "include" | "plans" | "tests" | "invariants" | "advice" | "charges" => {
                value.items().for_each(|item| add(item, item, false))
            }
            _ => {}
        }
        if entries.len() == count {
            let span = Span { start: name.span().start, end: value.span().end };
            entries.push(Entry { section, key: name, value, span, whole: true, index: None, seen_by: None });
        }
    }
    entries.sort_by_key(|entry| entry.span.start);
    entries
}

impl<'a> Writer<'a> {
    fn declaration(self, group: &[Entry<'a>]) -> Doc<'a> {
        let Entry { section, key, value, whole, index, seen_by, .. } = group[0];
        if whole {
            return self.whole(section, value);
        }
        let all = |write: &dyn Fn(&Entry<'a>) -> Doc<'a>| {
            self.separated(group.iter().map(|entry| (entry.span, entry)), true, write).nest(INDENT)
        };
        match section {
            "cards" if value.is(Shape::Object) => self.text("card ") + self.label(key) + self.card(value, " "),
            "cards" => self.text("card ") + self.label(key) + " = " + self.datum(value),
            "players" if value.items().len() == 0 => {
                let seats = |range: Node<'a>| is_open_range(range).then(|| self.open_range(range, false).brackets());
                self.text("players ") + all(&|entry| self.label(entry.key) + seats(entry.value))
            }
            "teams" => self.text("team ") + self.label(key) + ": " + self.placements(value),
            "players" => self.text("player ") + self.label(key) + " holds " + self.placements(value),
            "piles" => self.text("pile ") + pile_name(key.characters()) + " holds " + self.placements(value),
            "zones" => {
                self.text("piles ")
                    + all(&|entry| self.label(entry.key) + self.axes(entry.value) + self.keeping(entry.value))
            }
            "variables" => {
                let head = self.text("var ") + self.label(key) + index.map(|index| self.label(index).brackets());
                let opening = (!value.is(Shape::Null)).then(|| self.text(" = ") + self.value(value));
                head + opening + seen_by.map(|viewers| self.text(" seen by ") + self.label(viewers))
            }
            "order" if value.is(Shape::Text) => self.text("order ") + self.label(key) + " by code point",
            "definitions" => self.definition("let ", key, value),
            "measures" => self.definition("measure ", key, value),
            "strategies" => {
                let lines: Vec<Node<'a>> = value.items().collect();
                self.text("strategy ") + self.label(key) + " " + self.block(&lines, value.span(), Self::ruling).group()
            }
            "order" => self.text("order ") + self.label(key) + ": " + self.series(value),
            "settings" => {
                self.text("setting ")
                    + self.label(key)
                    + " = "
                    + self.datum(value.at("default"))
                    + self.clause(value, "among", " among ", Self::series)
                    + self.flag(value, "fixed", " fixed")
            }
            "include" if value.is(Shape::Text) => self.text("include ") + self.label(value),
            "include" => self.deck(value),
            "plans" => {
                let head =
                    self.text("plan") + self.clause(value, "card", " for ", Self::label) + self.when(value, "when ");
                head + " " + self.body(value.at("plan"))
            }
            "tests" => {
                let members: Vec<_> = value.members().filter(|(key, _)| key.characters() != "name").collect();
                let body = (!members.is_empty()).then(|| self.text(" ") + self.members("{", members, "}"));
                self.text("test ") + self.value(value.at("name")) + body
            }
            "invariants" => {
                self.text("invariant ")
                    + self.value(value.at("name"))
                    + ":"
                    + self.continued(self.condition(value.at("condition")))
            }
            "charges" => {
                let head = self.text("charge ")
                    + self.datum(value.at("points"))
                    + " per"
                    + self.clause(value, "every", " ", Self::datum);
                head + " " + self.label(value.at("per")) + self.when(value, "when ")
            }
            _ => {
                let items: Vec<Node<'a>> = group.iter().map(|entry| entry.value).collect();
                let head = self.text("advice") + self.clause(value, "for", " for ", Self::value) + " ";
                head + self.block(&items, group[group.len() - 1].span, Self::advice).group()
            }
        }
    }

    fn whole(self, section: &'a str, value: Node<'a>) -> Doc<'a> {
        match section {
            "house" => self.text("house ") + self.placements(value),
            "hands" => self.text("hands") + self.keeping(value),
            "$schema" => self.text("schema ") + self.value(value),
            "title" | "description" => self.text(section) + " " + self.value(value),
            "version" | "current" | "index" | "seed" | "draws" | "deal" | "set" | "faceDown" | "scores" | "outcome"
            | "history" | "layout" | "ordered" | "waiting" | "counters" | "picks" => {
                self.text(section) + " " + self.datum(value)
            }
            _ => self.text(quote(section)) + " " + self.datum(value),
        }
    }

    /// A card's fields and plan. After an id, `lead` is a space and empty fields are left out.
    fn card(self, card: Node<'a>, lead: &'a str) -> Doc<'a> {
        let plan = card.plan();
        let fields: Vec<_> = card.members().filter(|(key, _)| plan.is_none() || key.characters() != "plan").collect();
        let fields = (lead.is_empty() || !fields.is_empty()).then(|| self.text(lead) + self.members("(", fields, ")"));
        self.arena.nil() + fields + plan.map(|plan| self.text(" ") + self.body(plan))
    }

    fn placements(self, list: Node<'a>) -> Doc<'a> {
        if list.items().len() == 0 { self.text("nothing") } else { self.placed(list).nest(INDENT) }
    }

    fn placed(self, list: Node<'a>) -> Doc<'a> {
        self.separated(list.items().map(|item| (item.span(), item)), true, |item| match item.shape() {
            Shape::List => self.placed(item).brackets(),
            Shape::Object => self.card(item, ""),
            _ => self.label(item),
        })
    }

    fn axis(self, axis: Node<'a>) -> Doc<'a> {
        match axis.items().collect::<Vec<_>>()[..] {
            [] => self.name(axis),
            // Without brackets of its own this would name a field.
            [only] if !only.is(Shape::Number) && !is_open_range(only) => self.datum(axis),
            _ => self.series(axis),
        }
    }

    fn axes(self, zone: Node<'a>) -> Doc<'a> {
        self.clause(zone, "by", "", |writer, by| {
            let named = by.members().map(|(name, axis)| writer.label(name) + ": " + writer.axis(axis));
            if by.is(Shape::Object) { writer.arena.intersperse(named, ", ") } else { writer.axis(by) }.brackets()
        })
    }

    fn keeping(self, zone: Node<'a>) -> Doc<'a> {
        self.flag(zone, "sorted", " sorted") + self.clause(zone, "seenBy", " seen by ", Self::label)
    }

    fn definition(self, word: &'a str, name: Node<'a>, definition: Node<'a>) -> Doc<'a> {
        let parameters =
            self.clause(definition, "parameters", "", |writer, names| writer.list("(", names, ")", Self::label));
        match definition.get("value") {
            Some(value) => self.text(word) + self.label(name) + parameters + " =" + self.continued(self.value(value)),
            None if matches!(name.characters(), "for" | "when") => {
                self.text("plan ") + self.value(name) + parameters + " " + self.body(definition.at("plan"))
            }
            None => self.text("plan ") + self.label(name) + parameters + " " + self.body(definition.at("plan")),
        }
    }

    fn deck(self, deck: Node<'a>) -> Doc<'a> {
        let source = match deck.get("product") {
            Some(product) => {
                let fields = product.members().map(|(name, values)| {
                    self.comments_before(name.span().start) + self.label(name) + ": " + self.series(values)
                });
                self.bracketed("{", self.arena.intersperse(fields, self.arena.hardline().flat_alt("; ")), "}")
            }
            None => self.label(deck.at("deck")),
        };
        let clauses =
            deck.members().filter(|(key, _)| !matches!(key.characters(), "deck" | "product")).map(|(key, value)| {
                match key.characters() {
                    "condition" => self.text(" where ") + self.condition(value),
                    "copies" if value.is(Shape::Object) => self.text(" copies ") + self.value(value).parens(),
                    "into" if value.characters().ends_with(']') => self.text(" into ") + pile_name(value.characters()),
                    key => self.text(" ") + key + " " + self.datum(value),
                }
            });
        self.text("deck ") + source + self.arena.concat(clauses)
    }

    fn ruling(self, line: Node<'a>) -> Doc<'a> {
        let head = self.text(line.kind()) + " " + self.label(line.at("option"));
        head + self.clause(line, "value", " by ", Self::value) + self.when(line, "when ")
    }

    fn advice(self, advice: Node<'a>) -> Doc<'a> {
        let head = self.text(advice.kind())
            + self.clause(advice, "option", " ", Self::label)
            + self.clause(advice, "piles", " ", Self::label);
        let before = |writer: Self, names: Node<'a>| {
            writer.arena.intersperse(names.items().map(|name| writer.label(name)), ", ")
        };
        let head =
            head + self.clause(advice, "before", " before ", before) + self.clause(advice, "value", " ", Self::value);
        head + advice.get("name").map(|_| self.continued(self.text("for ") + self.binder(advice, "name", true)))
            + self.when(advice, "when ")
    }
}

/// `row[clubs]` needs no quotes.
fn pile_name(name: &str) -> String {
    let member = name.strip_suffix(']').and_then(|name| name.split_once('['));
    if member.is_some_and(|(family, indices)| is_word(family) && indices.split(',').all(is_word)) {
        name.to_owned()
    } else {
        label(name)
    }
}

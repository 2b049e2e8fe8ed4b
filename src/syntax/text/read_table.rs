//! Reads a table's declarations, and gathers them under the keys of the JSON form.

use super::{
    Rule,
    reader::{Origin, Pair, Parts, Read, Reader},
};
use crate::{
    model::{Code, Item, OrderedMap, Problem, Shape, Span, Tree},
    syntax::{Plans, json_reader::too_many_brackets},
};

pub fn read_table(tree: &mut Tree, file: Span, plans: Plans) -> Read {
    tree.with_source(|tree, source| {
        let mut reader = Reader::new(tree, Origin::Verbatim(file.start), plans);
        let mut table = Sections::default();
        for pair in reader.parse(Rule::table_file, &source[file.start as usize..file.end as usize])? {
            reader.declaration(pair, &mut table)?;
        }
        Ok(table.finish(&mut reader, file))
    })
}

#[derive(Default)]
struct Sections {
    /// The keys that gather declarations: whether each is a list or an object, and its children.
    gathered: OrderedMap<&'static str, (Shape, Vec<Item>)>,
    single: Vec<[Item; 2]>,
}

impl Sections {
    fn member(&mut self, section: &'static str, key: Item, value: Item) {
        self.gathered.entry(section).or_insert((Shape::Object, Vec::new())).1.extend([key, value]);
    }

    fn item(&mut self, section: &'static str, item: Item) {
        self.gathered.entry(section).or_insert((Shape::List, Vec::new())).1.push(item);
    }

    fn finish(mut self, reader: &mut Reader<'_>, file: Span) -> Item {
        for (section, (shape, children)) in self.gathered {
            let (first, last) = (children[0].span, children[children.len() - 1].span);
            let value = if shape == Shape::List {
                reader.tree.list(first.to(last), &children)
            } else {
                reader.tree.object(first.to(last), &children)
            };
            self.single.push([reader.word(section, first), value]);
        }
        self.single.sort_by_key(|[key, _]| key.span.start);
        let start = self.single.first().map_or(file.start, |[key, _]| key.span.start);
        reader.tree.object(Span { start, end: file.end }, self.single.as_flattened())
    }
}

impl<'a> Reader<'a> {
    fn declaration(&mut self, pair: Pair<'a>, table: &mut Sections) -> Read<()> {
        let (span, rule, mut parts) = (self.span(&pair), pair.as_rule(), Parts::of(pair));
        match rule {
            Rule::card => table.member("cards", self.label(parts.needed())?, self.card(span, parts)?),
            Rule::house => table.single.push([self.word("house", span), self.list(span, parts, Self::placement)?]),
            Rule::player_list => {
                while let Some(name) = self.maybe(parts.next(), Self::label)? {
                    // With its brackets, so that a comment after them is found.
                    let bracketed = |reader: &mut Self, seats: Pair<'a>| {
                        let span = reader.span(&seats);
                        Ok(reader.open_range(Parts::of(seats).needed())?.at(span))
                    };
                    let seats = self.maybe(parts.optional(Rule::seats), bracketed)?;
                    table.member("players", name, seats.unwrap_or_else(|| self.tree.list(name.span, &[])));
                }
            }
            Rule::team => table.member("teams", self.label(parts.needed())?, self.list(span, parts, Self::label)?),
            Rule::player | Rule::pile => {
                let section = if rule == Rule::player { "players" } else { "piles" };
                table.member(section, self.label(parts.needed())?, self.list(span, parts, Self::placement)?);
            }
            Rule::hands => table.single.push([self.word("hands", span), self.keeping(span, None, parts)?]),
            Rule::pile_list => {
                for zone in parts {
                    let (span, mut parts) = (self.span(&zone), Parts::of(zone));
                    let (name, axes) = (self.label(parts.needed())?, self.axes(span, &mut parts)?);
                    table.member("zones", name, self.keeping(span, axes, parts)?);
                }
            }
            Rule::variable => {
                let name = self.label(parts.needed())?;
                if let Some(index) = self.maybe(parts.clause(Rule::kept_for), Self::label)? {
                    table.member("indexed", name, index);
                }
                let (early, value) = (parts.clause(Rule::seen_by), parts.optional(Rule::expression));
                if let Some(viewers) = self.maybe(early.or(parts.clause(Rule::seen_by)), Self::label)? {
                    table.member("seenBy", name, viewers);
                }
                table.member("variables", name, self.maybe(value, Self::value)?.unwrap_or(Item::null(span)));
            }
            Rule::strategy => {
                table.member("strategies", self.label(parts.needed())?, self.list(span, parts, Self::ruling)?)
            }
            Rule::value_definition | Rule::plan_definition | Rule::measure => {
                let name = self.label(parts.needed())?;
                let parameters = parts
                    .optional(Rule::name_list)
                    .map(|names| self.list(span, Parts::of(names), Self::label))
                    .transpose()?;
                let value = self.maybe(parts.optional(Rule::expression), Self::value)?;
                let plan = self.maybe(parts.next(), Self::body)?;
                table.member(
                    if rule == Rule::measure { "measures" } else { "definitions" },
                    name,
                    self.object(span, &[("parameters", parameters), ("value", value), ("plan", plan)]),
                );
            }
            Rule::attachment => {
                let condition = self.maybe(parts.clause(Rule::when), Self::condition)?;
                let card = if condition.is_none() { Some(self.label(parts.needed())?) } else { None };
                let plan = self.body(parts.needed())?;
                table.item(
                    "plans",
                    self.object(span, &[("card", card), ("condition", condition), ("plan", Some(plan))]),
                );
            }
            Rule::include => table.item("include", self.label(parts.needed())?),
            Rule::deck => table.item("include", self.deck(span, parts)?),
            Rule::order => {
                let (field, order) = (self.label(parts.needed())?, parts.needed());
                let is_listed = order.as_rule() == Rule::series;
                let order = if is_listed { self.series(order)? } else { self.word("codePoint", self.span(&order)) };
                table.member("order", field, order);
            }
            Rule::setting => {
                let (name, default) = (self.label(parts.needed())?, self.datum(parts.needed())?);
                let among = self.maybe(parts.optional(Rule::series), Self::series)?;
                let members = [("default", Some(default)), ("among", among), ("fixed", self.flag(parts.next()))];
                table.member("settings", name, self.object(span, &members));
            }
            Rule::test => {
                let mut members = vec![self.word("name", span), self.label(parts.needed())?];
                members.extend(parts.next().map(|object| self.members(object)).transpose()?.unwrap_or_default());
                table.item("tests", self.tree.object(span, &members));
            }
            Rule::invariant => {
                let members =
                    [("name", Some(self.label(parts.needed())?)), ("condition", Some(self.condition(parts.needed())?))];
                table.item("invariants", self.object(span, &members));
            }
            Rule::charge => {
                let members = [
                    ("points", Some(self.datum(parts.needed())?)),
                    ("every", self.maybe(parts.optional(Rule::number), Self::datum)?),
                    ("per", Some(self.label(parts.needed())?)),
                    ("condition", self.maybe(parts.clause(Rule::when), Self::condition)?),
                ];
                table.item("charges", self.object(span, &members));
            }
            Rule::entry => {
                let key = parts.needed();
                let key =
                    if key.as_str() == "schema" { self.word("$schema", self.span(&key)) } else { self.label(key)? };
                table.single.push([key, self.datum(parts.needed())?]);
            }
            Rule::advice => {
                let fingerprint = self.maybe(parts.clause(Rule::written_for), Self::label)?;
                for counsel in parts {
                    let (span, rule) = (self.span(&counsel), counsel.as_rule());
                    let entry = self.advice(rule, span, Parts::of(counsel))?;
                    let mut members = self.tree.children(entry).to_vec();
                    if let Some(fingerprint) = fingerprint {
                        members.extend([self.word("for", fingerprint.span), fingerprint]);
                    }
                    table.item("advice", self.tree.object(span, &members));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn card(&mut self, span: Span, mut parts: Parts<'a>) -> Read {
        let mut members = match parts.peek().map(Pair::as_rule) {
            None | Some(Rule::block | Rule::skimmed) => Vec::new(),
            Some(Rule::flat_fields) => self.flat_members(parts.needed())?,
            Some(Rule::fields | Rule::object) => self.members(parts.needed())?,
            Some(_) => {
                let content = self.datum(parts.needed())?;
                return match parts.next() {
                    None => Ok(content),
                    Some(block) => {
                        Err(Problem::new(Code::Syntax, self.span(&block), "only a card with fields can carry a plan"))
                    }
                };
            }
        };
        if let Some(plan) = self.maybe(parts.next(), Self::card_plan)? {
            members.extend([self.word("plan", plan.span), plan]);
        }
        Ok(self.tree.object(span, &members))
    }

    fn placement(&mut self, pair: Pair<'a>) -> Read {
        let span = self.span(&pair);
        match pair.as_rule() {
            Rule::placed_card => self.card(span, Parts::of(pair)),
            Rule::trick_list => {
                self.nested(span, too_many_brackets, |reader| reader.list(span, Parts::of(pair), Self::placement))
            }
            _ => self.label(pair),
        }
    }

    /// The values of one axis. Text alone names a field, or the players, so one such value is written as a list.
    fn axis(&mut self, series: Pair<'a>) -> Read {
        let mut members = Parts::of(series.clone());
        match (members.needed(), members.next()) {
            (only, None) if matches!(only.as_rule(), Rule::word | Rule::string) => self.label(only),
            (only, None) if only.as_rule() == Rule::array => self.datum(only),
            _ => self.series(series),
        }
    }

    fn axes(&mut self, span: Span, parts: &mut Parts<'a>) -> Read<Option<Item>> {
        if let Some(series) = parts.optional(Rule::series) {
            return self.axis(series).map(Some);
        }
        let named = parts.peek().is_some_and(|part| part.as_rule() == Rule::axis);
        named.then(|| self.named_series(span, parts, Self::axis)).transpose()
    }

    fn named_series(&mut self, span: Span, parts: &mut Parts<'a>, read: fn(&mut Self, Pair<'a>) -> Read) -> Read {
        let mut members = Vec::new();
        while let Some(mut axis) = parts.optional(Rule::axis).map(Parts::of) {
            members.extend([self.label(axis.needed())?, read(self, axis.needed())?]);
        }
        Ok(self.tree.object(span, &members))
    }

    fn keeping(&mut self, span: Span, axes: Option<Item>, parts: Parts<'a>) -> Read {
        let mut members = vec![("by", axes)];
        for part in parts {
            members.push(match part.as_rule() {
                Rule::sorted => ("sorted", self.flag(Some(part))),
                _ => ("seenBy", Some(self.label(Parts::of(part).needed())?)),
            });
        }
        Ok(self.object(span, &members))
    }

    fn deck(&mut self, span: Span, mut parts: Parts<'a>) -> Read {
        let mut members = match parts.optional(Rule::product) {
            Some(product) => {
                let span = self.span(&product);
                vec![self.word("product", span), self.named_series(span, &mut Parts::of(product), Self::series)?]
            }
            None => vec![self.word("deck", span), self.label(parts.needed())?],
        };
        for clause in parts {
            let (span, rule, mut parts) = (self.span(&clause), clause.as_rule(), Parts::of(clause));
            members.extend(match rule {
                Rule::where_clause => [self.word("condition", span), self.condition(parts.needed())?],
                Rule::computed_copies => [self.word("copies", span), self.primary(parts.needed())?],
                _ => [self.label(parts.needed())?, self.datum(parts.needed())?],
            });
        }
        Ok(self.tree.object(span, &members))
    }

    fn ruling(&mut self, pair: Pair<'a>) -> Read {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        let kind =
            self.maybe(parts.optional(Rule::ranking_key), Self::label)?.unwrap_or_else(|| self.word("weigh", span));
        let members = [
            ("option", Some(self.label(parts.needed())?)),
            ("value", self.maybe(parts.optional(Rule::expression), Self::value)?),
            ("condition", self.maybe(parts.clause(Rule::when), Self::condition)?),
        ];
        Ok(self.tagged(span, Some(kind), &members))
    }

    fn advice(&mut self, rule: Rule, span: Span, mut parts: Parts<'a>) -> Read {
        Ok(match rule {
            Rule::verdict => {
                let (kind, option) = (self.label(parts.needed())?, self.label(parts.needed())?);
                let condition = self.maybe(parts.clause(Rule::when), Self::condition)?;
                self.tagged(span, Some(kind), &[("option", Some(option)), ("condition", condition)])
            }
            Rule::alike => {
                let (kind, piles) = (self.label(parts.needed())?, self.label(parts.needed())?);
                self.tagged(span, Some(kind), &[("piles", Some(piles))])
            }
            Rule::cost => {
                let mut members = vec![("value", Some(self.value(parts.needed())?))];
                members.extend(parts.next().map(|binder| self.binder(binder)).transpose()?.into_iter().flatten());
                self.term(span, "cost", &members)
            }
            Rule::detour => {
                let option = self.label(parts.needed())?;
                let names = std::iter::from_fn(|| parts.optional(Rule::word).or_else(|| parts.optional(Rule::string)));
                let before = self.list(span, names, Self::label)?;
                let condition = self.maybe(parts.clause(Rule::when), Self::condition)?;
                let members = [("option", Some(option)), ("before", Some(before)), ("condition", condition)];
                self.term(span, "detour", &members)
            }
            _ => {
                let condition = self.maybe(parts.clause(Rule::when), Self::condition)?;
                self.term(span, "hopeless", &[("condition", condition)])
            }
        })
    }
}

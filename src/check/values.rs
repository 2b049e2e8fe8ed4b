//! Resolves values, and checks their types.

use super::{
    Arithmetic, Binder, Expression, Function, HouseFact, Kinds, Library, Query, Sort, Term, Type, calls::Wanted,
    library, resolver::Resolver,
};
use crate::{
    model::{Code, Node, Problem, Shape, Span, Tag, Value, comparable, plural, quoted},
    syntax::path_keys,
};

impl<'t> Resolver<'t, '_> {
    pub fn value(&mut self, node: Node<'t>) -> Term {
        let span = node.span();
        match node.shape() {
            _ if !self.grow(span) => Term::literal(Value::MISSING, span),
            Shape::Object => self.deeper(|resolver| resolver.computed(node)),
            Shape::List => {
                let items: Vec<Term> = node.items().map(|item| self.deeper(|resolver| resolver.value(item))).collect();
                match items.iter().map(Term::constant).collect::<Option<Vec<_>>>() {
                    Some(values) => {
                        let list = self.pool.list(&values);
                        self.constant(list, span)
                    }
                    None => {
                        let of = Type::list(items.iter().fold(Sort::NONE, |sort, item| sort.join(item.of.own)));
                        Term::new(Expression::List { items }, of, span)
                    }
                }
            }
            _ => Term::literal(self.pool.datum(node), span),
        }
    }

    /// The `condition` of `holder`; true if it has none.
    pub fn condition_of(&mut self, holder: Node<'t>) -> Term {
        match holder.get("condition") {
            Some(condition) => self.typed(condition.expanded(), Kinds::BOOLEAN),
            None => Term::literal(Value::TRUE, holder.span()),
        }
    }

    pub fn typed(&mut self, node: Node<'t>, wanted: Kinds) -> Term {
        let term = self.value(node);
        self.expect(term, wanted)
    }

    /// A place where a plain string is a name.
    pub fn reference(&mut self, node: Node<'t>, noun: &str, wanted: Kinds) -> Term {
        let term = if node.is(Shape::Text) { self.name(node, noun) } else { self.value(node) };
        if wanted == Kinds::ZONE { self.zone(term) } else { self.expect(term, wanted) }
    }

    /// A player or pile, which text may name.
    pub fn zone(&mut self, term: Term) -> Term {
        if term.kinds() == Kinds::LIST && term.of.items.kinds == Kinds::ZONE {
            let problem = Problem::new(Code::Type, term.span, "expected one player or pile, found several");
            return self
                .mistake(problem.help("pick one by its index, as in `row[1]`, or deal to them all `one by one`"));
        } else if !term.kinds().meets(Kinds::TEXT) {
            return self.expect(term, Kinds::ZONE);
        }
        let known = |name: &str| self.zones.all.keys().any(|zone| comparable(zone) == name);
        if let Some(name) = term.constant().and_then(|text| self.pool.as_text(text)).filter(|name| !known(name)) {
            return self.mistake(Problem::unknown("player or pile", name, term.span, self.zones.all.keys()));
        }
        self.labels_zones = true;
        term.apply(Function::Named, Type::ZONE)
    }

    pub fn binder(&mut self, node: Node<'t>) -> Binder {
        let list = self.reference(node.at("in"), "pile or list", Kinds::ZONE | Kinds::LIST);
        let item = self.bind(node.at("name"), list.of.member());
        Binder { item, list, condition: self.condition_of(node) }
    }

    fn computed(&mut self, node: Node<'t>) -> Term {
        let (kind, span) = (node.kind(), node.span());
        match kind {
            "name" => self.name(node.at("name"), "name").at(span),
            "card" if node.get("copy").is_some() && !self.scope.is_saved_value => {
                let problem = Problem::new(Code::Plan, span, "only a saved variable names a copy by its number");
                self.mistake(problem.help("pick the copy from its pile, with `first` or `top`"))
            }
            "card" => match self.cards.resolve(node.at("id"), self.problems) {
                Some(definition) => self.card(definition, span),
                None => Term::literal(Value::MISSING, span),
            },
            "literal" => {
                let value = self.pool.datum(node.at("value"));
                self.constant(value, span)
            }
            "suit" | "rank" | "field" => self.field(node),
            "count" if node.at("value").text() == Some("house") => {
                Term::new(Expression::House(HouseFact::Count), Type::NUMBER, span)
            }
            "count" => {
                let list = self.reference(node.at("value"), "player or pile", Kinds::ZONE | Kinds::LIST);
                list.apply(Function::Count, Type::NUMBER).at(span)
            }
            "call" => {
                let arguments = node.at("parameters").items().map(|argument| self.value(argument)).collect();
                let name = node.at("name").characters();
                let is_own =
                    self.definitions.get(name).is_some_and(|definition| definition.get("parameters").is_some());
                if !is_own && library::names().any(|known| known == name) {
                    return self.library_call(name, arguments, span);
                }
                match self.callee(node.at("name"), Wanted::Value) {
                    Some(definition) => self.call_value(definition, arguments, span),
                    None => Term::literal(Value::MISSING, span),
                }
            }
            "gift" => self.asked_gift(node),
            "let" => self.scoped(|resolver| {
                let value = resolver.value(node.at("value"));
                let local = resolver.bind(node.at("name"), value.of);
                resolver.needs_format_2 = true;
                Term::letting(local, value, resolver.value(node.at("result")), span)
            }),
            "index" => self.index(node),
            "run" => self.scoped(|resolver| {
                let piles = resolver.reference(node.at("in"), "pile", Kinds::ZONE | Kinds::LIST).into();
                let [upper, lower] = ["name", "on"].map(|key| resolver.bind(node.at(key), Type::CARD));
                let condition = resolver.condition_of(node).into();
                Term::new(Expression::Run { upper, lower, piles, condition }, Type::list(Type::CARD.own), span)
            }),
            _ if node.get("in").is_some() => self.scoped(|resolver| resolver.query(node)),
            _ => {
                let operands = node.at("parameters").items().map(|operand| self.value(operand)).collect();
                self.function(kind, operands, span)
            }
        }
    }

    fn field(&mut self, node: Node<'t>) -> Term {
        let (path, span) = (node.get("path"), node.span());
        let keys = path.map_or_else(|| vec![node.kind()], path_keys);
        let mut holder = self.reference(node.at("value"), "card", Kinds::ANY);
        let mut keys = &keys[..];
        if let Some(family) = self.family_named(&holder) {
            let index = Term::literal(self.pool.text(keys[0]), span);
            (holder, keys) = (self.member(family, vec![index], span), &keys[1..]);
        }
        match *keys {
            [] => holder,
            // What a card gives takes the place of its field of that name.
            [name] if holder.kinds() == Kinds::CARD && self.is_given(name) => {
                self.gift(holder, name, Vec::new(), span, |resolver, card| match resolver.is_a_field(name) {
                    true => resolver.written_field(card, keys, node),
                    false => Term::literal(Value::MISSING, span),
                })
            }
            [name] if holder.kinds() == Kinds::CARD && self.card_counter(name).is_some() && !self.is_a_field(name) => {
                let problem =
                    Problem::new(Code::UnknownName, span, format!("{} is a counter, not a field", quoted(name)));
                self.mistake(problem.help(format!("write `{name}[{}]`", self.table.tree.source(holder.span))))
            }
            _ => self.written_field(holder, keys, node),
        }
    }

    pub fn is_a_field(&mut self, name: &'t str) -> bool {
        let column = self.fields.column(&[name], false, &self.cards, &self.zones, &mut self.pool, self.problems);
        self.fields.columns[column].found
    }

    fn written_field(&mut self, holder: Term, keys: &[&'t str], node: Node<'t>) -> Term {
        let (path, span) = (node.get("path"), node.span());
        let holder = self.expect(holder.any_copy().clone(), Kinds::CARD | Kinds::ZONE | Kinds::OBJECT);
        let index = self.fields.column(keys, path.is_none(), &self.cards, &self.zones, &mut self.pool, self.problems);
        let column = &self.fields.columns[index];
        if holder.kinds().meets(Kinds::OBJECT) && !column.found {
            let known = self.fields.inner_keys(&self.cards);
            if let Some(key) = keys.iter().find(|key| !known.contains(**key)) {
                let message = format!("no card or object has the field {}", quoted(key));
                let problem = Problem::new(Code::UnknownName, path.unwrap_or(node).span(), message).suggest(key, known);
                return self.mistake(problem);
            }
        }
        let column = &self.fields.columns[index];
        let of = match holder.kinds() {
            kinds if kinds.meets(Kinds::OBJECT) => column.of.join(Type::ANY),
            Kinds::ZONE if column.zones.is_empty() => {
                return self.unknown_field("pile", index, keys.len(), path.unwrap_or(node).span());
            }
            _ if !column.found => return self.unknown_field("card", index, keys.len(), path.unwrap_or(node).span()),
            _ => column.of,
        };
        Term::new(Expression::Field { holder: holder.into(), column: index }, of, span)
    }

    fn unknown_field(&mut self, noun: &str, column: usize, depth: usize, span: Span) -> Term {
        let name = &self.fields.columns[column].name;
        let problem = Problem::new(Code::UnknownName, span, format!("no {noun} has the field {}", quoted(name)));
        let problem = problem.suggest(name, self.fields.paths(depth, &self.cards, &self.zones));
        self.mistake(problem)
    }

    fn family_named(&self, term: &Term) -> Option<usize> {
        let value = term.constant().filter(|_| term.kinds() == Kinds::LIST && term.of.items.kinds == Kinds::ZONE)?;
        let family = self.zones.all.get_index(term.of.items.low.index())?.1.family;
        (family > 0 && self.zones.families[family].value == value).then_some(family)
    }

    fn member(&mut self, index: usize, indices: Vec<Term>, span: Span) -> Term {
        let family = &self.zones.families[index];
        if indices.len() != family.axes.len() {
            return self.mistake(Problem::new(
                Code::Type,
                span,
                format!("these piles take {}", plural(family.axes.len(), "subscript")),
            ));
        }
        for (term, (_, values)) in indices.iter().zip(&family.axes) {
            let kinds = values.iter().fold(Kinds::NONE, |kinds, &value| kinds | Kinds::of(value));
            if term.kinds().excludes(kinds) {
                return self.mistake(Problem::new(
                    Code::Type,
                    term.span,
                    format!("expected {}, found {}", kinds.words(), term.kinds().words()),
                ));
            } else if let Some(value) = term.constant().filter(|value| !values.contains(value)) {
                let known = values.iter().map(|&value| self.pool.spell(value));
                return self.mistake(Problem::unknown("index", &self.pool.spell(value), term.span, known));
            }
        }
        Term::new(Expression::Member { family: index, indices }, Type::one(family.sort()), span)
    }

    fn query(&mut self, node: Node<'t>) -> Term {
        let (kind, span) = (node.kind(), node.span());
        let binder = self.binder(node);
        self.needs_format_2 |= kind == "sort";
        let item = Term::local(binder.item, binder.list.of.member(), span);
        let value = match node.get("value") {
            Some(value) if kind == "each" => self.value(value),
            Some(value) => {
                let value = self.value(value);
                self.measure(value, kind != "sum")
            }
            None => item.clone(),
        };
        let (query, of) = match kind {
            "some" | "none" => (Query::Some, Type::BOOLEAN),
            "every" => (Query::Every, Type::BOOLEAN),
            "tally" => (Query::Tally, Type::NUMBER),
            "first" => (Query::First, item.of),
            "each" => (Query::Each, Type::list(value.of.own)),
            "sum" => (Query::Sum, Type::NUMBER),
            "least" => (Query::Least, item.of),
            "greatest" => (Query::Greatest, item.of),
            "sort" => (Query::Sort, Type::list(item.of.own)),
            _ => unreachable!("the schema has no query {kind}"),
        };
        let term = Term::new(Expression::Query { query, binder: binder.into(), value: value.into() }, of, span);
        if kind == "none" { term.negated() } else { term }
    }

    fn function(&mut self, kind: &str, mut operands: Vec<Term>, span: Span) -> Term {
        let (collection, cards) = (Kinds::ZONE | Kinds::LIST, Type::list(Type::CARD.own));
        let (expression, of) = match kind {
            "equal" | "notEqual" | "same" | "notSame" | "less" | "lessOrEqual" | "greater" | "greaterOrEqual"
            | "contains" => return self.comparison(kind, operands, span),
            "ordinal" => return self.ordinal(operands.remove(0)).at(span),
            "min" if operands.len() == 1 => return self.extreme_of(Query::Least, operands.remove(0), span),
            "max" if operands.len() == 1 => return self.extreme_of(Query::Greatest, operands.remove(0), span),
            "conditional" => {
                let condition = self.expect(operands.remove(0), Kinds::BOOLEAN);
                return Term::conditional(condition, operands.remove(0), operands.remove(0), span);
            }
            "all" => (Expression::All { parts: self.expect_all(operands, Kinds::BOOLEAN) }, Type::BOOLEAN),
            "any" => (Expression::Any { parts: self.expect_all(operands, Kinds::BOOLEAN) }, Type::BOOLEAN),
            "negate" => {
                return self.function("subtract", [vec![Term::literal(Value(0), span)], operands].concat(), span);
            }
            _ if let Some(operation) = arithmetic(kind) => {
                (Expression::Arithmetic { operation, parts: self.expect_all(operands, Kinds::NUMBER) }, Type::NUMBER)
            }
            "range" => {
                let mut ends = self.expect_all(operands, Kinds::NUMBER);
                (
                    Expression::Range { low: ends.remove(0).into(), high: ends.remove(0).into() },
                    Type::list(Type::NUMBER.own),
                )
            }
            "cards" => (Expression::Cards { piles: self.expect_all(operands, collection) }, cards),
            "tops" => (Expression::Tops { piles: self.expect_all(operands, collection) }, cards),
            "join" => {
                let items = |list: &Term| if list.kinds() == Kinds::ZONE { list.of.own } else { list.of.member().own };
                let of = Type::list(operands.iter().map(items).fold(Sort::NONE, Sort::join));
                (Expression::Join { lists: self.expect_all(operands, collection) }, of)
            }
            _ => return self.unary(kind, operands.remove(0), span),
        };
        Term::new(expression, of, span)
    }

    pub fn expect_all(&mut self, operands: Vec<Term>, wanted: Kinds) -> Vec<Term> {
        operands.into_iter().map(|operand| self.expect(operand, wanted)).collect()
    }

    fn unary(&mut self, kind: &str, operand: Term, span: Span) -> Term {
        let (collection, cards) = (Kinds::ZONE | Kinds::LIST, Type::list(Type::CARD.own));
        let (function, wanted, of) = match kind {
            "not" => (Function::Not, Kinds::BOOLEAN, Type::BOOLEAN),
            "exists" => (Function::Exists, Kinds::ANY, Type::BOOLEAN),
            "empty" if self.family_named(&operand).is_some() => {
                let problem = Problem::new(Code::Type, span, "a family always has its piles");
                return self.mistake(problem.help("to ask about their cards, write `empty(cards(…))`"));
            }
            "empty" => (Function::Empty, collection, Type::BOOLEAN),
            "top" => (Function::Top, collection, operand.of.member()),
            "bottom" => (Function::Bottom, collection, operand.of.member()),
            "owner" => (Function::Owner, Kinds::CARD, Type::ZONE),
            "position" => (Function::Position, Kinds::CARD, Type::NUMBER),
            "beneath" => (Function::Beneath, Kinds::CARD, Type::CARD),
            "below" => (Function::Below, Kinds::CARD, cards),
            "above" => (Function::Above, Kinds::CARD, cards),
            "stack" => (Function::Stack, Kinds::CARD, cards),
            "faceUp" => (Function::FaceUp, Kinds::CARD, Type::BOOLEAN),
            "after" => (Function::After, Kinds::ZONE, self.whole_families(operand.of.own)),
            "before" => (Function::Before, Kinds::ZONE, self.whole_families(operand.of.own)),
            "points" => (Function::Points, Kinds::ZONE, Type::NUMBER),
            _ => unreachable!("the schema has no function {kind}"),
        };
        self.expect(operand, wanted).apply(function, of).at(span)
    }

    /// Widens a sort of zones to all the zones of their families.
    pub fn whole_families(&self, sort: Sort) -> Type {
        let family = |value: Value| {
            self.zones.all.get_index(value.index_as(Tag::Zone)).map(|(_, zone)| self.zones.families[zone.family].sort())
        };
        family(sort.low).zip(family(sort.high)).map_or(Type::ZONE, |(low, high)| Type::one(low.join(high)))
    }

    fn index(&mut self, node: Node<'t>) -> Term {
        let (span, mut parts) = (node.span(), node.at("parameters").items());
        let mut next = || parts.next().expect("the schema gives an index two parameters");
        let first = next();
        let base = match self.counter_named(first) {
            Some(variable) => {
                let index = self.value(next());
                self.counter(variable, index, span)
            }
            None => self.value(first),
        };
        let indices: Vec<Term> = parts.map(|index| self.value(index)).collect();
        if let Some(family) =
            self.family_named(&base).filter(|_| indices.iter().all(|index| index.kinds() != Kinds::LIST))
        {
            return self.member(family, indices, span);
        }
        indices.into_iter().fold(base, |list, index| {
            if index.kinds() == Kinds::LIST && !index.of.items.kinds.excludes(Kinds::NUMBER) {
                return self.some_of(Library::Slice, list, Some(index), span);
            }
            let (list, number) = (self.expect(list, Kinds::LIST | Kinds::ZONE), self.expect(index, Kinds::NUMBER));
            let of = list.of.member();
            Term::new(Expression::Item { list: list.into(), number: number.into() }, of, span)
        })
    }
}

fn arithmetic(kind: &str) -> Option<Arithmetic> {
    Some(match kind {
        "add" => Arithmetic::Add,
        "subtract" => Arithmetic::Subtract,
        "multiply" => Arithmetic::Multiply,
        "divide" => Arithmetic::Divide,
        "remainder" => Arithmetic::Remainder,
        "min" => Arithmetic::Least,
        "max" => Arithmetic::Greatest,
        "abs" => Arithmetic::Absolute,
        "floor" => Arithmetic::Floor,
        _ => return None,
    })
}

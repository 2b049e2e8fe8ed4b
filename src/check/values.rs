//! Resolves values, and checks their types.

use super::{
    Arithmetic, Binder, Kinds, Operator, Query, Sort, Term, Type,
    resolver::{Callee, Resolver},
};
use crate::{
    model::{Code, Node, Problem, Shape, Span, Tag, Value, comparable, plural, quoted},
    syntax::path_keys,
};

impl<'t> Resolver<'t, '_> {
    pub fn value(&mut self, node: Node<'t>) -> Term {
        let span = node.span();
        match node.shape() {
            _ if !self.grow(1, span) => Term::literal(Value::MISSING, span),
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
                        Term::new(Operator::List, items, of, span)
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
        let span = term.span;
        self.labelled.1 = true;
        Term::new(Operator::Named, vec![term], Type::ZONE, span)
    }

    pub fn binder(&mut self, node: Node<'t>) -> Binder {
        let collection = self.reference(node.at("in"), "pile or list", Kinds::ZONE | Kinds::LIST);
        let slot = self.bind(node.at("name"), collection.of.member());
        Binder { slot, collection, condition: self.condition_of(node) }
    }

    fn computed(&mut self, node: Node<'t>) -> Term {
        let (kind, span) = (node.kind(), node.span());
        match kind {
            "name" => Term { span, ..self.name(node.at("name"), "name") },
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
                Term::new(Operator::HouseCount, Vec::new(), Type::NUMBER, span)
            }
            "count" => Term::new(
                Operator::Count,
                vec![self.reference(node.at("value"), "player or pile", Kinds::ZONE | Kinds::LIST)],
                Type::NUMBER,
                span,
            ),
            "call" => {
                let arguments = node.at("parameters").items().map(|argument| self.value(argument)).collect();
                match self.callee(node.at("name"), "value") {
                    Some(definition) => self.call_value(definition, arguments, span),
                    None => Term::literal(Value::MISSING, span),
                }
            }
            "run" => self.scoped(|resolver| {
                let piles = resolver.reference(node.at("in"), "pile", Kinds::ZONE | Kinds::LIST);
                let [upper, _] = ["name", "on"].map(|key| resolver.bind(node.at(key), Type::CARD));
                Term::new(
                    Operator::Run(upper),
                    vec![piles, resolver.condition_of(node)],
                    Type::list(Type::CARD.own),
                    span,
                )
            }),
            _ if node.get("in").is_some() => self.scoped(|resolver| resolver.query(node)),
            _ => {
                let operands = node.at("parameters").items().map(|operand| self.value(operand)).collect();
                self.function(kind, operands, span)
            }
        }
    }

    /// A definition is written out with its arguments in place of its parameters, unless it calls itself.
    pub fn call_value(&mut self, definition: usize, arguments: Vec<Term>, span: Span) -> Term {
        let Some((body, parameters)) = self.body(definition, "value", arguments.len(), span) else {
            return Term::literal(Value::MISSING, span);
        };
        let callee = Callee::Definition(definition);
        if self.scope.calls.contains(&callee) {
            return Term::new(
                Operator::Call(self.routine(callee)),
                [vec![self.this(span)], arguments].concat(),
                Type::ANY,
                span,
            );
        }
        Term {
            span,
            ..self.inlined(callee, parameters.into_iter().zip(arguments).collect(), |resolver| resolver.value(body))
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
        if keys.is_empty() {
            return holder;
        }
        let holder = self.expect(Self::any_copy(holder), Kinds::CARD | Kinds::ZONE | Kinds::OBJECT);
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
        Term::new(Operator::Field(index), vec![holder], of, span)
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
        Term::new(Operator::Member(index), indices, Type::one(family.sort()), span)
    }

    fn query(&mut self, node: Node<'t>) -> Term {
        let (kind, span) = (node.kind(), node.span());
        let Binder { slot, collection, condition } = self.binder(node);
        let item = Term::slot(slot, collection.of.member(), span);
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
            _ => (Query::Greatest, item.of),
        };
        let term = Term::new(Operator::Query(query, slot), vec![collection, condition, value], of, span);
        if kind == "none" { term.negated() } else { term }
    }

    fn function(&mut self, kind: &str, mut operands: Vec<Term>, span: Span) -> Term {
        let collection = Kinds::ZONE | Kinds::LIST;
        let cards = Type::list(Type::CARD.own);
        let arithmetic = |operation| (Operator::Arithmetic(operation), Kinds::NUMBER, Type::NUMBER);
        let (operator, wanted, of) = match kind {
            "equal" | "notEqual" | "less" | "lessOrEqual" | "greater" | "greaterOrEqual" | "contains" => {
                return self.comparison(kind, operands, span);
            }
            "ordinal" => return Term { span, ..self.ordinal(operands.remove(0)) },
            "index" => return self.index(operands, span),
            "conditional" => {
                let condition = self.expect(operands.remove(0), Kinds::BOOLEAN);
                let of = operands[0].of.join(operands[1].of);
                return Term::new(Operator::Conditional, [vec![condition], operands].concat(), of, span);
            }
            "all" => (Operator::All, Kinds::BOOLEAN, Type::BOOLEAN),
            "any" => (Operator::Any, Kinds::BOOLEAN, Type::BOOLEAN),
            "not" => (Operator::Not, Kinds::BOOLEAN, Type::BOOLEAN),
            "exists" => (Operator::Exists, Kinds::ANY, Type::BOOLEAN),
            "negate" => {
                operands.insert(0, Term::literal(Value(0), span));
                arithmetic(Arithmetic::Subtract)
            }
            "add" => arithmetic(Arithmetic::Add),
            "subtract" => arithmetic(Arithmetic::Subtract),
            "multiply" => arithmetic(Arithmetic::Multiply),
            "divide" => arithmetic(Arithmetic::Divide),
            "remainder" => arithmetic(Arithmetic::Remainder),
            "min" => arithmetic(Arithmetic::Least),
            "max" => arithmetic(Arithmetic::Greatest),
            "abs" => arithmetic(Arithmetic::Absolute),
            "floor" => arithmetic(Arithmetic::Floor),
            "range" => (Operator::Range, Kinds::NUMBER, Type::list(Type::NUMBER.own)),
            "empty" => (Operator::Empty, collection, Type::BOOLEAN),
            "top" => (Operator::Top, collection, operands[0].of.member()),
            "bottom" => (Operator::Bottom, collection, operands[0].of.member()),
            "owner" => (Operator::Owner, Kinds::CARD, Type::ZONE),
            "position" => (Operator::Position, Kinds::CARD, Type::NUMBER),
            "beneath" => (Operator::Beneath, Kinds::CARD, Type::CARD),
            "below" => (Operator::Below, Kinds::CARD, cards),
            "above" => (Operator::Above, Kinds::CARD, cards),
            "stack" => (Operator::Stack, Kinds::CARD, cards),
            "faceUp" => (Operator::FaceUp, Kinds::CARD, Type::BOOLEAN),
            "after" | "before" => {
                (Operator::Neighbour(kind == "after"), Kinds::ZONE, self.whole_families(operands[0].of.own))
            }
            "points" => (Operator::Points, Kinds::ZONE, Type::NUMBER),
            "cards" => (Operator::Cards, collection, cards),
            "tops" => (Operator::Tops, collection, cards),
            _ => (
                Operator::Join,
                collection,
                Type::list(operands.iter().fold(Sort::NONE, |sort, list| {
                    sort.join(if list.kinds() == Kinds::ZONE { list.of.own } else { list.of.member().own })
                })),
            ),
        };
        if operator == Operator::Empty && self.family_named(&operands[0]).is_some() {
            return self.mistake(
                Problem::new(Code::Type, span, "a family always has its piles")
                    .help("to ask about their cards, write `empty(cards(…))`"),
            );
        }
        let operands = operands.into_iter().map(|operand| self.expect(operand, wanted)).collect();
        Term::new(operator, operands, of, span)
    }

    /// Widens a sort of zones to all the zones of their families.
    fn whole_families(&self, sort: Sort) -> Type {
        let family = |value: Value| {
            self.zones.all.get_index(value.index_as(Tag::Zone)).map(|(_, zone)| self.zones.families[zone.family].sort())
        };
        family(sort.low).zip(family(sort.high)).map_or(Type::ZONE, |(low, high)| Type::one(low.join(high)))
    }

    fn index(&mut self, mut operands: Vec<Term>, span: Span) -> Term {
        let base = operands.remove(0);
        if let Some(family) = self.family_named(&base) {
            return self.member(family, operands, span);
        }
        operands.into_iter().fold(base, |list, index| {
            let operands = vec![self.expect(list, Kinds::LIST | Kinds::ZONE), self.expect(index, Kinds::NUMBER)];
            let of = operands[0].of.member();
            Term::new(Operator::Item, operands, of, span)
        })
    }
}

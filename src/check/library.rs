//! Resolves the functions that are called like a table's own. A definition of the same name takes one's place.

use std::ops::RangeInclusive;

use super::{Binder, Expression, Function, Kinds, Library, Query, Sort, Term, Type, resolver::Resolver};
use crate::model::{Code, Problem, Span, Value, either, quoted};

/// Each one's name, and how many arguments it takes.
const FUNCTIONS: [(&str, RangeInclusive<usize>); 13] = [
    ("around", 1..=1),
    ("default", 2..=2),
    ("distinct", 1..=1),
    ("length", 1..=1),
    ("lowerCase", 1..=1),
    ("number", 1..=1),
    ("reverse", 1..=1),
    ("round", 1..=2),
    ("split", 2..=2),
    ("startsWith", 2..=2),
    ("subsets", 1..=2),
    ("team", 1..=1),
    ("without", 2..=2),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.into_iter().map(|(name, _)| name)
}

impl Resolver<'_, '_> {
    pub fn library_call(&mut self, name: &str, mut arguments: Vec<Term>, span: Span) -> Term {
        let counts = FUNCTIONS.into_iter().find(|(known, _)| *known == name).map_or(0..=0, |(_, counts)| counts);
        if !counts.contains(&arguments.len()) {
            let noun = if *counts.end() == 1 { "parameter" } else { "parameters" };
            let taken = either(counts.map(|count| count.to_string()));
            let message = format!("{} takes {taken} {noun}, not {}", quoted(name), arguments.len());
            return self.mistake(Problem::new(Code::Type, span, message));
        }
        self.needs_format_2 = true;
        let first = arguments.remove(0);
        let mut second = |left_out: Value| arguments.pop().unwrap_or_else(|| Term::literal(left_out, span));
        match name {
            "around" => {
                let seats = self.whole_families(first.of.own).own;
                self.zone(first).apply(Function::Around, Type::list(seats)).at(span)
            }
            "team" => {
                let player = self.zone(first);
                self.not_a_pile(player).apply(Function::Team, Type::list(self.zones.families[0].sort())).at(span)
            }
            "default" => {
                let (local, value) = self.unnamed(first.of, first.span);
                let exists = value.clone().apply(Function::Exists, Type::BOOLEAN);
                Term::letting(local, first, Term::conditional(exists, value, second(Value::MISSING), span), span)
            }
            "distinct" => self.some_of(Library::Distinct, first, None, span),
            "reverse" => self.some_of(Library::Reverse, first, None, span),
            "without" => self.without(first, second(Value::MISSING), span),
            "subsets" => self.subsets(first, second(Value::TRUE), span),
            "round" => {
                let parts = self.expect_all(vec![first, second(Value(0))], Kinds::NUMBER);
                Term::library(Library::Round, parts, Type::NUMBER, span)
            }
            "length" => self.of_text(Library::Length, vec![first], Type::NUMBER, span),
            "number" => self.of_text(Library::Number, vec![first], Type::NUMBER, span),
            "lowerCase" => self.of_text(Library::LowerCase, vec![first], Type::TEXT, span),
            "split" => {
                self.of_text(Library::Split, vec![first, second(Value::MISSING)], Type::list(Type::TEXT.own), span)
            }
            "startsWith" => self.of_text(Library::StartsWith, vec![first, second(Value::MISSING)], Type::BOOLEAN, span),
            _ => unreachable!("the library has no function {name}"),
        }
    }

    /// A function that gives some of a list's items, or of a pile's cards.
    pub fn some_of(&mut self, function: Library, list: Term, other: Option<Term>, span: Span) -> Term {
        let list = self.expect(list, Kinds::LIST | Kinds::ZONE);
        let of = Type::list(list.of.member().own);
        self.needs_format_2 = true;
        Term::library(function, [list].into_iter().chain(other).collect(), of, span)
    }

    /// What is taken out may be one item. Among piles, a pile is one.
    fn without(&mut self, list: Term, items: Term, span: Span) -> Term {
        let members = list.of.member().own.kinds;
        let several = if members == Kinds::ZONE { Kinds::LIST } else { Kinds::LIST | Kinds::ZONE };
        let items = if items.kinds().meets(several) {
            Term::library(Library::Listed, vec![items.clone()], items.of, items.span)
        } else {
            Term::new(Expression::List { items: vec![items.clone()] }, Type::list(items.of.own), items.span)
        };
        if items.kinds() == Kinds::LIST && items.of.items.kinds.excludes(members) {
            return self.never_alike((items.span, items.of.items.kinds), (list.span, members));
        }
        self.some_of(Library::Without, list, Some(items), span)
    }

    fn subsets(&mut self, list: Term, sizes: Term, span: Span) -> Term {
        let list = self.expect(list, Kinds::LIST | Kinds::ZONE);
        let sizes = if sizes.span == span { sizes } else { self.expect(sizes, Kinds::NUMBER | Kinds::LIST) };
        let kinds = list.of.member().own.kinds;
        let subset =
            Sort { subset_of: if kinds == Kinds::NONE { Kinds::ANY } else { kinds }, ..Sort::any(Kinds::LIST) };
        Term::library(Library::Subsets, vec![list, sizes], Type::list(subset), span)
    }

    /// A number serves as its digits, and a card or a pile as its name.
    pub fn of_text(&mut self, function: Library, parts: Vec<Term>, of: Type, span: Span) -> Term {
        let parts = parts.into_iter().map(|part| self.beside(part, Kinds::TEXT)).collect();
        self.needs_format_2 = true;
        Term::library(function, self.expect_all(parts, Kinds::TEXT | Kinds::NUMBER), of, span)
    }

    /// `min(list)` and `max(list)`.
    pub fn extreme_of(&mut self, query: Query, list: Term, span: Span) -> Term {
        let list = self.expect(list, Kinds::LIST);
        let (item, value) = self.unnamed(list.of.member(), list.span);
        let (of, value) = (value.of, self.measure(value, true).into());
        let binder = Binder { item, list, condition: Term::literal(Value::TRUE, span) }.into();
        self.needs_format_2 = true;
        Term::new(Expression::Query { query, binder, value }, of, span)
    }
}

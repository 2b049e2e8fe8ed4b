//! Resolves comparisons, and finds those that can never hold.

use super::{Comparison, Expression, Function, Kinds, Library, Relation, Term, Type, resolver::Resolver};
use crate::model::{Code, Problem, Span, Tag, Value, limits, quoted};

impl Resolver<'_, '_> {
    pub fn comparison(&mut self, kind: &str, operands: Vec<Term>, span: Span) -> Term {
        let Ok([left, right]) = <[Term; 2]>::try_from(operands) else { return Term::literal(Value::MISSING, span) };
        let comparison = match kind {
            "equal" => return self.equality(left, right, span),
            "notEqual" => return self.equality(left, right, span).negated(),
            "same" => return self.identity(left, right, span),
            "notSame" => return self.identity(left, right, span).negated(),
            "contains" => return self.membership(left, right, span),
            "less" => Comparison::Less,
            "lessOrEqual" => Comparison::LessOrEqual,
            "greater" => Comparison::Greater,
            "greaterOrEqual" => Comparison::GreaterOrEqual,
            _ => unreachable!("{kind} is no comparison"),
        };
        let order = left.of.own.order.or(right.of.own.order);
        if order.is_none() && left.kinds() == Kinds::TEXT {
            return self.ordered(left, None);
        }
        let [left, right] = [left, right].map(|side| self.ordered(side, order));
        if right.of.own.order.is_some_and(|theirs| Some(theirs) != order) {
            return self.mistake(Problem::new(Code::Order, span, "these two fields have different declared orders"));
        }
        Term::relation(Relation::Ordered(comparison, order), left, right, span)
    }

    fn identity(&mut self, left: Term, right: Term, span: Span) -> Term {
        self.needs_format_2 = true;
        let [left, right] = [left, right].map(|side| self.expect(side, Kinds::CARD));
        Term::relation(Relation::Same, left, right, span)
    }

    /// Checks one side of `<` or the like.
    fn ordered(&mut self, side: Term, order: Option<u32>) -> Term {
        let Some(order) = order.map(|order| &self.fields.orders[order as usize]) else {
            if side.kinds() != Kinds::TEXT {
                return self.expect(side, Kinds::NUMBER);
            }
            let field = if let Expression::Field { column, .. } = side.expression {
                self.fields.columns[column].name.as_str()
            } else {
                "field"
            };
            let help = format!(
                r#"list its values from least to greatest: "order": {{ "{field}": [...] }}, or `order {field}: ...`; for dates, `order {field} by code point`"#
            );
            return self.mistake(
                Problem::new(Code::Order, side.span, "text has no order until the table declares one").help(help),
            );
        };
        let is_unlisted = |value: &Value| !order.is_by_code_point && !order.values.contains(value);
        match side.constant().filter(is_unlisted).and_then(|value| self.pool.as_text(value)) {
            Some(text) => {
                let problem = Problem::new(
                    Code::Order,
                    side.span,
                    format!("{} is not in the order of {}", quoted(text), quoted(&order.field)),
                );
                self.mistake(problem.suggest(text, order.values.iter().map(|&value| self.pool.spell(value))))
            }
            None => self.expect(side, Kinds::NUMBER | Kinds::TEXT),
        }
    }

    pub fn ordinal(&mut self, value: Term) -> Term {
        let span = value.span;
        match value.of.own.order {
            Some(order) => value.apply(Function::Ordinal(order), Type::NUMBER),
            None => {
                self.mistake(Problem::new(Code::Order, span, "this value comes from no field with a declared order"))
            }
        }
    }

    /// What is summed, or what `least` and `greatest` go by, which may be text in a declared order.
    pub fn measure(&mut self, value: Term, ranks: bool) -> Term {
        match value.of.own.order {
            Some(_) if ranks => self.ordinal(value),
            _ if ranks => self.ordered(value, None),
            _ => self.expect(value, Kinds::NUMBER),
        }
    }

    /// Beside text, a card stands for its id and a player or pile for its name.
    pub fn beside(&mut self, term: Term, other: Kinds) -> Term {
        if other != Kinds::TEXT || term.kinds() == Kinds::NONE || !term.kinds().within(Kinds::CARD | Kinds::ZONE) {
            return term;
        }
        self.labels_cards |= term.kinds().meets(Kinds::CARD);
        self.labels_zones = true;
        term.apply(Function::Label, Type::any(Kinds::TEXT))
    }

    fn equality(&mut self, left: Term, right: Term, span: Span) -> Term {
        let left = self.beside(left, right.kinds());
        let right = self.beside(right, left.kinds());
        if left.kinds().excludes(right.kinds()) {
            return self.never_alike((left.span, left.kinds()), (right.span, right.kinds()));
        }
        self.check_literal(&left, &right);
        self.check_literal(&right, &left);
        Term::relation(Relation::Equal, left, right, span)
    }

    fn membership(&mut self, list: Term, item: Term, span: Span) -> Term {
        if list.kinds().meets(Kinds::TEXT) && !list.kinds().meets(Kinds::LIST | Kinds::ZONE) {
            return self.of_text(Library::HasText, vec![list, item], Type::BOOLEAN, span);
        }
        let list = self.expect(list, Kinds::LIST | Kinds::ZONE);
        let members = list.of.member().own.kinds;
        let item = self.beside(item, members);
        if item.kinds().excludes(members) {
            return self.never_alike((item.span, item.kinds()), (list.span, members));
        }
        for value in list.constant().map(|list| self.pool.items(list).to_vec()).unwrap_or_default() {
            self.check_literal(&item, &Term::literal(value, list.span));
        }
        Term::condition(Expression::Contains { list: list.into(), item: item.into() }, span)
    }

    pub fn never_alike(&mut self, left: (Span, Kinds), right: (Span, Kinds)) -> Term {
        let problem = Problem::new(Code::Type, left.0, "these two can never be equal")
            .label(left.1.words())
            .also(right.0, right.1.words());
        self.mistake(if left.1 | right.1 == Kinds::TEXT | Kinds::NUMBER {
            problem.help(r#"the number 7 is not the text "7""#)
        } else {
            problem
        })
    }

    fn check_literal(&mut self, other: &Term, literal: &Term) {
        let written = self.table.tree.source(literal.span);
        let problem = match (&other.expression, literal.constant()) {
            (_, Some(Value::MISSING)) if matches!(written, "null" | "nothing") => {
                Problem::new(Code::UnmatchedLiteral, literal.span, "missing equals nothing, not even missing")
                    .help("ask with `exists`")
            }
            (&Expression::Field { ref holder, column }, Some(value))
                if holder.kinds() == Kinds::CARD && literal.of.own.low == literal.of.own.high =>
            {
                let field = self.fields.columns[column].name.clone();
                let values = self.fields.distinct(column);
                if values.contains(&value)
                    || !matches!(value.tag(), Tag::Text | Tag::Integer | Tag::Number)
                    || self.problems.warnings.len() >= limits::ERRORS
                {
                    return;
                }
                let spelled = self.pool.spell(value);
                let problem = Problem::new(
                    Code::UnmatchedLiteral,
                    literal.span,
                    format!("no card's {} is {}", quoted(&field), quoted(&spelled)),
                );
                problem.suggest(&spelled, values.iter().map(|&value| self.pool.spell(value)))
            }
            _ => return,
        };
        self.problems.add(problem.warning());
    }
}

//! Reads values and conditions.

use super::{
    FUNCTIONS, Level, OPERATORS, QUERIES, Rule,
    reader::{Pair, Parts, Read, Reader},
};
use crate::{
    model::{Code, Item, Problem, Shape, Span},
    syntax::outline::too_deep,
};

/// The `name`, `in` and `condition` of `card in hand where …`.
pub type Binder = [(&'static str, Option<Item>); 3];

impl<'a> Reader<'a> {
    pub fn value(&mut self, pair: Pair<'a>) -> Read {
        let mut parts = Parts::of(pair);
        let value = self.climb(&mut parts, Level::Query)?;
        // The one operator that binds nothing is there only for this message.
        parts.next().map_or(Ok(value), |sign| {
            Err(Problem::new(Code::Syntax, self.span(&sign), "expected `==` to compare two values"))
        })
    }

    /// A value where JSON would read a string as text form.
    pub fn condition(&mut self, pair: Pair<'a>) -> Read {
        let item = self.value(pair)?;
        match item.shape() {
            Shape::Object | Shape::True | Shape::False => Ok(item),
            _ => Err(Problem::new(Code::Type, item.span, "a condition must be true or false")),
        }
    }

    /// A value where JSON gives a name as a plain string.
    pub fn reference(&mut self, pair: Pair<'a>) -> Read {
        let mut parts = Parts::of(pair.clone());
        match (parts.needed(), parts.next()) {
            (only, None) if only.as_rule() == Rule::name => self.label(only),
            _ => self.value(pair),
        }
    }

    pub fn binder(&mut self, pair: Pair<'a>) -> Read<Binder> {
        let mut parts = Parts::of(pair);
        Ok([
            ("name", Some(self.label(parts.needed())?)),
            ("in", Some(self.reference(parts.needed())?)),
            ("condition", self.maybe(parts.clause(Rule::where_clause), Self::condition)?),
        ])
    }

    /// A range whose ends may be settings.
    pub fn open_range(&mut self, pair: Pair<'a>) -> Read {
        let span = self.span(&pair);
        let ends = Parts::of(pair).map(|end| self.primary(end)).collect::<Read<Vec<_>>>()?;
        Ok(self.applied(span, "range", &ends))
    }

    pub fn applied(&mut self, span: Span, kind: &'static str, parameters: &[Item]) -> Item {
        let parameters = self.tree.list(span, parameters);
        self.term(span, kind, &[("parameters", Some(parameters))])
    }

    /// Reads operands for as long as the operators between them bind tighter than `floor`.
    fn climb(&mut self, parts: &mut Parts<'a>, floor: Level) -> Read {
        let next_operator = |parts: &mut Parts<'a>| {
            let sign = parts.peek()?.as_str();
            let negated = sign.starts_with("not");
            // Any space or comment may stand between the two words of an operator.
            let sign = match sign {
                _ if negated => "in",
                _ if sign.starts_with("is") && sign.len() > 2 => "is not",
                sign => sign,
            };
            let &(_, kind, level) = OPERATORS.iter().find(|(known, ..)| *known == sign)?;
            (level > floor).then_some((kind, level, negated))
        };
        let first = parts.needed();
        let start = self.span(&first);
        let mut left = self.nested(start, too_deep, |reader| reader.operand(first, parts))?;
        while let Some((kind, level, negated)) = next_operator(parts) {
            let mut operands = vec![left];
            while let Some((next, ..)) = next_operator(parts).filter(|&(_, next, _)| next == level) {
                if operands.len() > 1 && matches!(level, Level::Comparison | Level::Range) {
                    let span = self.span(&parts.needed());
                    return Err(
                        Problem::new(Code::Syntax, span, "comparisons do not chain").help("join them with `and`")
                    );
                } else if next != kind {
                    break;
                }
                parts.next();
                operands.push(self.climb(parts, level)?);
            }
            let span = start.to(operands[operands.len() - 1].span);
            if kind == "contains" {
                operands.reverse();
            }
            left = self.applied(span, kind, &operands);
            if negated {
                left = self.applied(span, "not", &[left]);
            }
        }
        Ok(left)
    }

    fn operand(&mut self, first: Pair<'a>, parts: &mut Parts<'a>) -> Read {
        let start = self.span(&first);
        if first.as_rule() == Rule::prefix {
            let (kind, level) = if first.as_str() == "-" { ("negate", Level::Negation) } else { ("not", Level::Not) };
            let operand = self.climb(parts, level)?;
            return Ok(self.applied(start.to(operand.span), kind, &[operand]));
        }
        let mut name = (first.as_rule() == Rule::name).then(|| first.clone());
        let gift_follows = |parts: &mut Parts<'a>| parts.peek().is_some_and(|next| next.as_rule() == Rule::gift);
        let mut base = if name.is_some() && (Self::key_follows(parts) || gift_follows(parts)) {
            Item::null(start)
        } else {
            self.primary(first)?
        };
        loop {
            if Self::key_follows(parts) {
                let holder = self.maybe(name.take(), Self::label)?.unwrap_or(base);
                base = self.field(start, holder, parts)?;
            } else if let Some(gift) = parts.optional(Rule::gift) {
                let (span, holder) =
                    (start.to(self.span(&gift)), self.maybe(name.take(), Self::label)?.unwrap_or(base));
                let [name, parameters] = self.invocation(gift)?;
                base = self.term(span, "gift", &[name, ("value", Some(holder)), parameters]);
            } else if let Some(subscript) = parts.optional(Rule::subscript) {
                let span = start.to(self.span(&subscript));
                let indices = Parts::of(subscript).map(|index| self.value(index));
                let parameters = [Ok(base)].into_iter().chain(indices).collect::<Read<Vec<_>>>()?;
                (name, base) = (None, self.applied(span, "index", &parameters));
            } else {
                return Ok(base);
            }
        }
    }

    /// The key of `.key` or `["key"]`.
    fn key(suffix: &Pair<'a>) -> Option<Pair<'a>> {
        match suffix.as_rule() {
            Rule::word => Some(suffix.clone()),
            Rule::subscript => {
                let only = |pair: Pair<'a>| {
                    let mut parts = pair.into_inner();
                    parts.next().filter(|_| parts.next().is_none())
                };
                only(suffix.clone()).and_then(only).filter(|key| key.as_rule() == Rule::string)
            }
            _ => None,
        }
    }

    fn key_follows(parts: &mut Parts<'a>) -> bool {
        parts.peek().and_then(Self::key).is_some()
    }

    fn field(&mut self, start: Span, holder: Item, parts: &mut Parts<'a>) -> Read {
        let (mut keys, mut end) = (Vec::new(), start);
        while let Some(key) = parts.peek().and_then(Self::key) {
            end = self.span(&parts.needed());
            keys.push(key);
        }
        let (span, path_span) = (start.to(end), self.span(&keys[0]).to(self.span(&keys[keys.len() - 1])));
        if let [key] = &keys[..]
            && let Some(kind) = ["suit", "rank"].into_iter().find(|&kind| kind == key.as_str())
        {
            return Ok(self.term(span, kind, &[("value", Some(holder))]));
        }
        let texts = keys.iter().map(|key| self.unquote(key)).collect::<Read<Vec<_>>>()?;
        let path = if texts.iter().any(|key| key.contains('.')) {
            self.list(path_span, keys.into_iter(), Self::label)?
        } else {
            self.tree.text(path_span, &texts.join("."))
        };
        Ok(self.term(span, "field", &[("path", Some(path)), ("value", Some(holder))]))
    }

    pub fn primary(&mut self, pair: Pair<'a>) -> Read {
        let span = self.span(&pair);
        let (rule, written, mut parts) = (pair.as_rule(), pair.as_str(), Parts::of(pair.clone()));
        Ok(match rule {
            Rule::constant if written == "nothing" => Item::null(span),
            Rule::constant => Item::boolean(span, written == "true"),
            Rule::name => {
                let name = self.label(pair)?;
                self.term(span, "name", &[("name", Some(name))])
            }
            Rule::group => self.value(parts.needed())?.at(span),
            Rule::list => self.list(span, parts, Self::value)?,
            Rule::call => self.function(pair)?,
            Rule::literal => {
                let value = self.datum(parts.needed())?;
                let (kind, key) = if written.starts_with("card") { ("card", "id") } else { ("literal", "value") };
                let copy = self.maybe(parts.next(), Self::datum)?;
                self.term(span, kind, &[(key, Some(value)), ("copy", copy)])
            }
            Rule::conditional => {
                let parameters = parts.map(|part| self.value(part)).collect::<Read<Vec<_>>>()?;
                self.applied(span, "conditional", &parameters)
            }
            Rule::letting => {
                let (name, value) = (self.label(parts.needed())?, self.value(parts.needed())?);
                let result = self.value(parts.needed())?;
                self.term(span, "let", &[("name", Some(name)), ("value", Some(value)), ("result", Some(result))])
            }
            Rule::query => {
                let word = parts.needed().as_str();
                let kind = QUERIES.iter().find(|(known, _)| *known == word).map_or("", |(_, kind)| kind);
                let [name, collection, condition] = self.binder(parts.needed())?;
                let value = self.maybe(parts.next(), Self::value)?;
                self.term(span, kind, &[name, collection, condition, ("value", value)])
            }
            Rule::run => {
                let upper = self.label(parts.needed())?;
                let [(_, lower), collection, condition] = self.binder(parts.needed())?;
                self.term(span, "run", &[("name", Some(upper)), ("on", lower), collection, condition])
            }
            _ => self.datum(pair)?,
        })
    }

    fn function(&mut self, pair: Pair<'a>) -> Read {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair.clone()));
        let word = parts.needed().as_str();
        if let Some(kind) = FUNCTIONS.into_iter().find(|&kind| kind == word) {
            let parameters = self.list(span, parts, Self::value)?;
            return Ok(self.term(span, kind, &[("parameters", Some(parameters))]));
        }
        let Some((kind, key)) =
            [("count", "value"), ("name", "name"), ("card", "id")].into_iter().find(|(kind, _)| *kind == word)
        else {
            return self.call(pair);
        };
        let (Some(only), None) = (parts.next(), parts.next()) else {
            return Err(Problem::new(Code::Syntax, span, format!("`{kind}` takes 1 parameter")));
        };
        let only = self.reference(only)?;
        Ok(self.term(span, kind, &[(key, Some(only))]))
    }

    /// A call of a definition or a named plan.
    pub fn call(&mut self, pair: Pair<'a>) -> Read {
        let (span, members) = (self.span(&pair), self.invocation(pair)?);
        Ok(self.term(span, "call", &members))
    }

    /// The `name` and `parameters` of `name(arguments)`.
    pub fn invocation(&mut self, pair: Pair<'a>) -> Read<[(&'static str, Option<Item>); 2]> {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        Ok([("name", Some(self.label(parts.needed())?)), ("parameters", Some(self.list(span, parts, Self::value)?))])
    }
}

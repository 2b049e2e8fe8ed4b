//! Reads plans.

use super::{
    Rule,
    reader::{Pair, Parts, Read, Reader},
};
use crate::{
    model::{Code, Item, Problem, Shape, Span},
    syntax::{Plans, outline::too_deep},
};

impl<'a> Reader<'a> {
    /// A card's plan, read once however many cards carry the same words.
    pub fn card_plan(&mut self, block: Pair<'a>) -> Read {
        let (span, written) = (self.span(&block), block.as_str());
        if let Some(first) = self.seen.get(written) {
            return Ok(first.at(span));
        }
        let plan = if block.as_rule() == Rule::skimmed {
            self.skimmed(&block, Rule::block_file, Self::body)
        } else {
            self.body(block)
        }?;
        if self.plans == Plans::Separate {
            return Ok(plan);
        }
        self.tree.share(plan.at(span));
        self.seen.insert(written, plan);
        Ok(plan.at(span))
    }

    /// A block that belongs to something: around one plan, its braces add nothing.
    pub fn body(&mut self, block: Pair<'a>) -> Read {
        let span = self.span(&block);
        self.body_of(Parts::of(block), span)
    }

    pub fn body_of(&mut self, statements: impl Iterator<Item = Pair<'a>>, span: Span) -> Read {
        let plans = statements.map(|statement| self.alternatives(statement)).collect::<Read<Vec<_>>>()?;
        if let [only] = plans[..] {
            return Ok(only);
        }
        let plans = self.tree.list(span, &plans);
        Ok(self.term(span, "sequence", &[("plans", Some(plans))]))
    }

    fn alternatives(&mut self, pair: Pair<'a>) -> Read {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        let first = parts.needed();
        if parts.peek().is_none() {
            return self.statement(first);
        }
        let plans = self.list(span, [first].into_iter().chain(parts), Self::branch)?;
        Ok(self.term(span, "otherwise", &[("plans", Some(plans))]))
    }

    fn branch(&mut self, pair: Pair<'a>) -> Read {
        let span = self.span(&pair);
        if pair.as_rule() == Rule::block {
            self.nested(span, too_deep, |reader| reader.body(pair))
        } else {
            self.statement(pair)
        }
    }

    fn statement(&mut self, pair: Pair<'a>) -> Read {
        self.nested(self.span(&pair), too_deep, |reader| reader.plan(pair))
    }

    fn plan(&mut self, pair: Pair<'a>) -> Read {
        let (span, rule, mut parts) = (self.span(&pair), pair.as_rule(), Parts::of(pair.clone()));

        let (kind, members) = match rule {
            Rule::trick => return self.trick(pair),
            Rule::move_plan => return self.move_plan(span, parts),
            Rule::call => return self.call(pair),
            Rule::block => ("sequence", vec![("plans", Some(self.list(span, parts, Self::alternatives)?))]),
            Rule::assignment | Rule::let_plan => {
                let members = vec![
                    ("name", Some(self.label(parts.needed())?)),
                    ("index", self.maybe(parts.optional(Rule::subscript), Self::only_index)?),
                    ("value", Some(self.value(parts.needed())?)),
                ];
                (if rule == Rule::assignment { "set" } else { "let" }, members)
            }
            Rule::if_plan | Rule::while_plan => {
                let members = vec![
                    ("condition", Some(self.condition(parts.needed())?)),
                    ("then", Some(self.body(parts.needed())?)),
                    ("else", self.maybe(parts.next(), Self::branch)?),
                ];
                (if rule == Rule::if_plan { "if" } else { "while" }, members)
            }
            Rule::option => {
                let name = ("name", Some(self.label(parts.needed())?));
                let parameters = ("parameters", self.maybe(parts.optional(Rule::binders), Self::binders)?);
                let early = self.flag(parts.optional(Rule::secretly));
                let condition = ("condition", self.maybe(parts.clause(Rule::when), Self::condition)?);
                let [by, secretly] = self.decider(&mut parts, early)?;
                (
                    "option",
                    vec![name, parameters, condition, by, secretly, ("then", self.maybe(parts.next(), Self::body)?)],
                )
            }
            Rule::choose => {
                let by = self.maybe(parts.clause(Rule::by), Self::reference)?;
                (
                    "choose",
                    vec![("by", by), ("plans", Some(self.list(span, Parts::of(parts.needed()), Self::alternatives)?))],
                )
            }
            Rule::for_plan => {
                ("for", [&self.binder(parts.needed())?[..], &[("then", Some(self.body(parts.needed())?))]].concat())
            }
            Rule::pick => {
                ("pick", [&self.binder(parts.needed())?[..], &[("then", Some(self.body(parts.needed())?))]].concat())
            }
            Rule::handler | Rule::gives => {
                let members = vec![
                    ("name", Some(self.label(parts.needed())?)),
                    ("parameters", self.maybe(parts.optional(Rule::name_list), Self::names)?),
                    ("condition", self.maybe(parts.clause(Rule::when), Self::condition)?),
                    ("value", self.maybe(parts.optional(Rule::expression), Self::value)?),
                    ("then", self.maybe(parts.next(), Self::body)?),
                ];
                (if rule == Rule::handler { "on" } else { "gives" }, members)
            }
            Rule::tell => {
                let (cards, event) = (self.reference(parts.needed())?, parts.needed());
                let has_parentheses = event.as_str().ends_with(')');
                let [name, (key, parameters)] = self.invocation(event)?;
                ("tell", vec![("cards", Some(cards)), name, (key, parameters.filter(|_| has_parentheses))])
            }
            Rule::create => {
                let members = vec![
                    ("value", Some(self.reference(parts.needed())?)),
                    ("in", Some(self.reference(parts.needed())?)),
                    ("face", self.maybe(parts.clause(Rule::face), Self::label)?),
                ];
                ("create", members)
            }
            Rule::destroy => ("destroy", vec![("cards", Some(self.reference(parts.needed())?))]),
            Rule::exchange => ("exchange", vec![("parameters", Some(self.list(span, parts, Self::value)?))]),
            Rule::say => {
                let values = std::iter::from_fn(|| parts.optional(Rule::expression));
                let values = ("parameters", Some(self.list(span, values, Self::value)?));
                ("say", vec![values, ("to", self.maybe(parts.clause(Rule::audience), Self::reference)?)])
            }
            Rule::show => {
                let cards = self.reference(parts.needed())?;
                (
                    "show",
                    vec![("cards", Some(cards)), ("to", self.maybe(parts.clause(Rule::audience), Self::reference)?)],
                )
            }
            Rule::shuffle => ("shuffle", vec![("value", Some(self.reference(parts.needed())?))]),
            Rule::perform => ("perform", vec![("value", Some(self.reference(parts.needed())?))]),
            Rule::flip => (
                "flip",
                vec![
                    ("cards", Some(self.reference(parts.needed())?)),
                    ("face", self.maybe(parts.clause(Rule::face), Self::label)?),
                ],
            ),
            Rule::score => (
                "score",
                vec![
                    ("value", Some(self.value(parts.needed())?)),
                    ("player", self.maybe(parts.next(), Self::reference)?),
                ],
            ),
            Rule::ending => {
                let word = parts.needed().as_str();
                let kind = ["win", "lose"].into_iter().find(|&kind| kind == word).unwrap_or("draw");
                (kind, vec![("value", self.maybe(parts.next(), Self::reference)?)])
            }
            Rule::require => ("require", vec![("condition", Some(self.condition(parts.needed())?))]),
            Rule::ask => {
                let members = [
                    ("name", Some(self.label(parts.needed())?)),
                    ("type", Some(self.label(parts.needed())?)),
                    ("prompt", self.maybe(parts.optional(Rule::string), Self::label)?),
                    ("in", self.maybe(parts.clause(Rule::among), Self::reference)?),
                    ("condition", self.maybe(parts.clause(Rule::where_clause), Self::condition)?),
                ];
                ("ask", [&members[..], &self.decider(&mut parts, None)?].concat())
            }
            _ => ("again", vec![("card", self.maybe(parts.next(), Self::label)?)]),
        };
        Ok(self.term(span, kind, &members))
    }

    /// `by` and `secretly`, in either order.
    fn decider(&mut self, parts: &mut Parts<'a>, secretly: Option<Item>) -> Read<[(&'static str, Option<Item>); 2]> {
        let secretly = self.flag(parts.optional(Rule::secretly)).or(secretly);
        let by = self.maybe(parts.clause(Rule::by), Self::reference)?;
        Ok([("by", by), ("secretly", self.flag(parts.optional(Rule::secretly)).or(secretly))])
    }

    pub fn names(&mut self, pair: Pair<'a>) -> Read {
        self.list(self.span(&pair), Parts::of(pair), Self::label)
    }

    fn only_index(&mut self, subscript: Pair<'a>) -> Read {
        let mut indices = Parts::of(subscript);
        match (indices.needed(), indices.next()) {
            (only, None) => self.value(only),
            (_, Some(second)) => Err(Problem::new(Code::Syntax, self.span(&second), "a variable takes one index")
                .help("the counter of a square is found by its pile, as in `mines[board[2, 3]]`")),
        }
    }

    fn binders(&mut self, pair: Pair<'a>) -> Read {
        self.list(self.span(&pair), Parts::of(pair), |reader, binder| {
            let (span, members) = (reader.span(&binder), reader.binder(binder)?);
            Ok(reader.object(span, &members))
        })
    }

    fn trick(&mut self, pair: Pair<'a>) -> Read {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        let party = match parts.peek().map(Pair::as_rule) {
            Some(Rule::expression) => None,
            Some(Rule::group) => self.maybe(parts.clause(Rule::group), Self::reference)?,
            _ => Some(self.label(parts.needed())?),
        };
        let first = self.reference(parts.needed())?;
        let condition = self.maybe(parts.clause(Rule::when), Self::condition)?;
        let (kind, counterparty) = match self.maybe(parts.optional(Rule::expression), Self::reference)? {
            Some(second) => ("counterpartySelectTrick", self.tree.list(first.span.to(second.span), &[first, second])),
            None => ("trick", first),
        };
        let mode = self.maybe(parts.clause(Rule::trick_mode), Self::label)?;
        Ok(self.term(
            span,
            kind,
            &[("party", party), ("counterparty", Some(counterparty)), ("condition", condition), ("mode", mode)],
        ))
    }

    fn move_plan(&mut self, span: Span, mut parts: Parts<'a>) -> Read {
        let up_to = self.flag(parts.optional(Rule::up_to));
        let what = Some(parts.needed()).filter(|what| what.as_rule() != Rule::everything);
        let source = parts.optional(Rule::source);
        let to_bottom = ("toBottom", self.flag(parts.optional(Rule::bottom)));
        let to = ("to", Some(self.reference(parts.needed())?));
        let one_by_one = self.flag(parts.optional(Rule::one_by_one));
        let face = ("face", self.maybe(parts.clause(Rule::face), Self::label)?);
        let Some(mut source) = source.map(Parts::of) else {
            if let Some(words) = up_to.or(one_by_one) {
                return Err(Problem::new(
                    Code::Syntax,
                    words.span,
                    "these words go with a number of cards `from` a pile",
                ));
            }
            let cards = self.maybe(what, Self::reference)?;
            if let Some(count) = cards.filter(|cards| cards.shape() == Shape::Number) {
                let problem =
                    Problem::new(Code::Syntax, count.span, "expected `from` and a pile after a number of cards");
                return Err(problem.help("as in `move 1 from stock to waste`"));
            }
            return Ok(self.term(span, "move", &[("cards", cards), to, to_bottom, face]));
        };
        let count = ("count", self.maybe(what, Self::value)?);
        let from_bottom = ("fromBottom", self.flag(source.optional(Rule::bottom)));
        let from = ("from", Some(self.reference(source.needed())?));
        Ok(self.term(
            span,
            "transfer",
            &[count, ("upTo", up_to), from, from_bottom, to, to_bottom, ("oneByOne", one_by_one), face],
        ))
    }
}

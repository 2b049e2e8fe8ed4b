//! Lowers values.

use super::{
    builder::MISSING,
    expand::canonical,
    lowerer::{Fact, Hoisted, Instance, Lowerer},
};
use crate::{
    check::{Arithmetic, Call, Expression, Function, Kinds, Query, Term},
    ir::{Cell, Control, Helper, Instruction, Label, Operand, Passed, Signal},
    model::{Span, Tag, Value, descend},
    state::{CardWord, Keeping, ZoneWord},
};

/// The operations that a call counts as.
const COST_OF_A_CALL: usize = 4;

impl Lowerer<'_> {
    pub fn value(&mut self, term: &Term) -> Operand {
        let operand = match term.expression {
            Expression::Constant(value) => value.into(),
            Expression::Local(local) => self.locals[&local].0,
            _ => match self.steady_in(term, None).filter(|_| self.is_safe(term)) {
                Some(depth) => {
                    self.before_loop(depth, Hoisted::Value(canonical(term, &[])), |lowerer| lowerer.value(term))
                }
                None => self.tabulated(term).unwrap_or_else(|| descend(|| self.computed(term))),
            },
        };
        self.glimpse_term(term, operand);
        operand
    }

    pub fn values(&mut self, terms: &[Term]) -> Vec<Operand> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn computed(&mut self, term: &Term) -> Operand {
        let span = term.span;
        match &term.expression {
            Expression::Constant(_) | Expression::Local(_) => self.value(term),
            Expression::Variable(variable) => self.code.load(Cell::State(self.layout.variable(*variable))),
            Expression::Counter { variable, index } => self.counter(*variable, index),
            Expression::Let { local, value, result } => {
                let value = self.value(value);
                self.bind(*local, value);
                self.value(result)
            }
            Expression::Library { function, parts } => {
                let arguments = [vec![function.word().into()], self.values(parts)].concat();
                arguments[1..].iter().for_each(|&part| self.glimpse_with(Helper::GlimpsePile, &[part]));
                self.code.call(Helper::Library, &arguments, span)
            }
            Expression::House(fact) => self.code.call(Helper::House, &[fact.word().into()], span),
            Expression::Field { holder, column } => {
                let holder = self.value(holder);
                self.code.call(Helper::Field, &[holder, Operand::number(*column)], span)
            }
            Expression::Unary { function, operand } => self.function(*function, operand, term),
            Expression::Member { family, indices } => {
                let step = |lowerer: &mut Self, offset, (axis, index)| {
                    lowerer.code.call(
                        Helper::Member,
                        &[offset, index, Operand::number(*family), Operand::number(axis)],
                        span,
                    )
                };
                self.values(indices)
                    .into_iter()
                    .enumerate()
                    .fold(Operand::number(0), |offset, index| step(self, offset, index))
            }
            Expression::Item { list, number } => {
                let arguments = [self.value(list), self.value(number)];
                self.code.call(Helper::Item, &arguments, span)
            }
            Expression::Conditional { condition, then, otherwise } => self.either(
                |lowerer, yes, no| lowerer.branch(condition, yes, no),
                |lowerer, holds| lowerer.value(if holds { then } else { otherwise }),
            ),
            Expression::Arithmetic { operation, parts } => {
                let first = self.value(&parts[0]);
                if parts.len() == 1 {
                    return self.calculate(*operation, first, Operand::number(0), span);
                }
                parts[1..].iter().fold(first, |left, part| {
                    let right = self.value(part);
                    self.calculate(*operation, left, right, span)
                })
            }
            Expression::Query { query, binder, value } => match query {
                Query::Some | Query::Every => self.truth(term),
                Query::Each => self.gathered(term),
                Query::Tally => self.tally(binder),
                Query::First => self.first(binder),
                Query::Sort => self.sorted(binder, value, span),
                Query::Sum => self.sum(binder, value, term),
                Query::Least | Query::Greatest => self.best(*query == Query::Least, binder, value, span),
            },
            Expression::Relation { .. }
            | Expression::Contains { .. }
            | Expression::All { .. }
            | Expression::Any { .. } => self.truth(term),
            Expression::List { .. }
            | Expression::Range { .. }
            | Expression::Cards { .. }
            | Expression::Tops { .. }
            | Expression::Join { .. }
            | Expression::Run { .. } => self.gathered(term),
            Expression::Call(Call { routine, arguments, .. }) => {
                let arguments = self.values(arguments);
                let instance =
                    Instance { routine: *routine, arguments: arguments.len(), may_fail_after: false, is_tried: false };
                self.call_function(instance, &arguments, false, span);
                self.code.load(Control::argument(0))
            }
        }
    }

    fn function(&mut self, function: Function, operand: &Term, whole: &Term) -> Operand {
        let helper = |lowerer: &mut Self, helper: Helper, more: &[Operand]| {
            let arguments = [&[lowerer.value(operand)], more].concat();
            lowerer.code.call(helper, &arguments, whole.span)
        };
        match function {
            Function::Not | Function::Exists | Function::Empty => self.truth(whole),
            Function::Below | Function::Above | Function::Stack | Function::Around => self.gathered(whole),
            Function::Team => helper(self, Helper::Team, &[]),
            Function::Plan => {
                let card = self.value(operand);
                let definition = self.of_card(card, CardWord::Definition);
                self.fact(Fact::Plan, definition)
            }
            Function::Label => helper(self, Helper::Label, &[]),
            Function::Named => helper(self, Helper::Named, &[]),
            Function::FirstCopy if !self.layout.has_copies => self.value(operand),
            Function::FirstCopy => helper(self, Helper::FirstCopy, &[]),
            Function::Player => helper(self, Helper::Player, &[]),
            Function::Ordinal(order) => helper(self, Helper::Ordinal, &[Operand::number(order as usize)]),
            Function::Position => {
                let card = self.located(operand);
                self.code.call(Helper::Position, &[card], whole.span)
            }
            Function::After => helper(self, Helper::Neighbour, &[Value(1).into()]),
            Function::Before => helper(self, Helper::Neighbour, &[Value(-1).into()]),
            Function::Count => self.count(operand),
            Function::Top | Function::Bottom => {
                let list = self.value(operand);
                self.end_of(list, operand, function == Function::Bottom)
            }
            Function::Beneath => {
                let card = self.located(operand);
                self.neighbour(card, CardWord::Below, self.may_be_unlinked(None))
            }
            Function::Owner | Function::FaceUp => {
                let card = self.located(operand);
                self.of_card(card, if function == Function::Owner { CardWord::Zone } else { CardWord::FaceUp })
            }
            Function::Points => {
                let player = self.value(operand);
                self.of_zone(player, ZoneWord::Score)
            }
        }
    }

    /// A card of which it matters where it lies.
    pub fn located(&mut self, card: &Term) -> Operand {
        let value = self.value(card);
        self.glimpse_place(card, value);
        value
    }

    /// The top or the bottom of a pile or list, which has been computed.
    pub fn end_of(&mut self, list: Operand, term: &Term, bottom: bool) -> Operand {
        if term.kinds() == Kinds::ZONE && !self.may_be_unlinked(Some(term)) {
            return self.of_zone(list, if bottom { ZoneWord::Bottom } else { ZoneWord::Top });
        }
        self.code.call(if bottom { Helper::Bottom } else { Helper::Top }, &[list], term.span)
    }

    /// The card below or above one, in a zone that may have no links.
    pub fn neighbour(&mut self, card: Operand, side: CardWord, may_be_unlinked: bool) -> Operand {
        match (side, may_be_unlinked) {
            (_, false) => self.of_card(card, side),
            (CardWord::Below, true) => self.code.call(Helper::Beneath, &[card], Span::default()),
            (_, true) => self.code.call(Helper::Upon, &[card], Span::default()),
        }
    }

    /// The ways in which the zones that a term can give are kept; with no term, those of all zones.
    pub fn keepings(&self, zone: Option<&Term>) -> impl Iterator<Item = Keeping> {
        let (low, high) = zone.map_or((Value(i64::MIN), Value(i64::MAX)), |zone| (zone.of.own.low, zone.of.own.high));
        let families = self.rules.zones.families.iter().filter(|family| !family.zones.is_empty());
        families
            .filter(move |family| family.sort().low <= high && low <= family.sort().high)
            .map(|family| self.layout.keeping(family))
    }

    pub fn may_be_unlinked(&self, zone: Option<&Term>) -> bool {
        self.layout.masks_cards && self.keepings(zone).any(|keeping| keeping == Keeping::Masked)
    }

    pub fn of_zone(&mut self, zone: Operand, word: ZoneWord) -> Operand {
        match zone.constant().and_then(|zone| zone.as_index(Tag::Zone)) {
            Some(zone) => self.code.load(Cell::State(self.layout.zone(zone, word))),
            None => self.code.compute(|to| Instruction::OfZone { to, zone, word }),
        }
    }

    pub fn of_card(&mut self, card: Operand, word: CardWord) -> Operand {
        self.code.compute(|to| Instruction::OfCard { to, card, word: word as usize })
    }

    pub fn calculate(&mut self, operation: Arithmetic, left: Operand, right: Operand, span: Span) -> Operand {
        self.code.compute(|to| Instruction::Calculate { to, operation, left, right, span })
    }

    /// One of two values, by a test.
    pub fn either(
        &mut self,
        test: impl FnOnce(&mut Self, Label, Label),
        mut value: impl FnMut(&mut Self, bool) -> Operand,
    ) -> Operand {
        let (result, [yes, no, after]) = (self.code.register(), [(); 3].map(|()| self.code.label()));
        test(self, yes, no);
        for (label, holds) in [(yes, true), (no, false)] {
            self.code.start(label);
            let value = value(self, holds);
            self.code.copy(result, value);
            self.code.jump(after);
        }
        self.code.start(after);
        result.into()
    }

    /// A condition as a value.
    fn truth(&mut self, condition: &Term) -> Operand {
        self.either(|lowerer, yes, no| lowerer.test(condition, yes, no), |_, holds| Value::boolean(holds).into())
    }

    /// Calls a routine that is a function of its own.
    pub fn call_function(&mut self, instance: Instance, arguments: &[Operand], tells: bool, span: Span) {
        let next = self.module.functions.len() as u32;
        let function = *self.instances.entry(instance).or_insert(next);
        if function == next {
            self.module.functions.push(Default::default());
        }
        self.pass_arguments(arguments.len());
        self.spend(COST_OF_A_CALL, span);
        for (number, &argument) in arguments.iter().enumerate() {
            self.code.store(Control::argument(number), argument);
        }
        let frame = self.code.frame();
        let (back, label) = self.code.entry(frame);
        let signal = self.signal(Signal::Call { function, back, tells, span });
        self.code.signal(signal, Some(frame));
        self.code.start(label);
    }

    pub fn signal(&mut self, signal: Signal) -> u32 {
        self.module.signals.push(signal);
        self.module.signals.len() as u32 - 1
    }

    /// Goes on if a value is not missing, and otherwise to a block.
    pub fn leave_if_missing(&mut self, value: Operand, to: Label) {
        self.code.leave_if_equal(value, MISSING, to);
    }
}

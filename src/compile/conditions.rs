//! Compiles conditions.

use super::{
    Code, Compiler, Mode, Operand,
    arithmetic::compare,
    lists::{Items, Selection, Sequence},
    sets::Set,
    sieves::Sieve,
};
use crate::{
    check::{Kinds, Operator, Query, Term, Type},
    machine::Machine,
    model::{Tag, Value, descend},
};

/// A compiled condition. The commonest forms need no call.
pub enum Test {
    Always(bool),
    /// Whether the value in a slot is this one.
    Holds(usize, Value),
    /// Whether a zone has this many cards.
    Counts(usize, u32),
    /// Whether the board's mask at an index has any of some cards, or else whether it has none.
    Meets(usize, u64, bool),
    Code(Code<bool>),
}

impl Test {
    pub fn code(code: impl Fn(&mut Machine) -> bool + Send + Sync + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    /// Whether a set is empty, or else whether it is not.
    fn emptiness(set: Set, empty: bool) -> Self {
        match set.sieves[..] {
            [Sieve::Row(row)] if set.universe.words == 1 => Self::Meets(row, set.fixed, !empty),
            _ => Self::code(move |machine| set.is_empty(machine) == empty),
        }
    }

    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine) -> bool {
        match self {
            Self::Code(code) => code(machine),
            Self::Always(answer) => *answer,
            Self::Meets(row, cards, wanted) => (machine.board.masks[*row] & cards != 0) == *wanted,
            Self::Holds(slot, value) => machine.slots[*slot] == *value,
            Self::Counts(zone, count) => machine.board.piles[*zone].count == *count,
        }
    }
}

/// Whether two values are equal, when cards may be copies of one another.
#[inline]
pub fn alike(machine: &Machine, left: Value, right: Value) -> bool {
    let definition = |card: Value| machine.board.definitions.get(card.index_as(Tag::Card));
    if left == right { left.exists() } else { definition(left).is_some() && definition(left) == definition(right) }
}

impl Compiler<'_> {
    /// Compiles a whole condition, as a plan holds it.
    pub fn condition(&mut self, term: &Term) -> Test {
        let term = self.fold(term);
        self.reported(&term)
    }

    pub(super) fn test(&mut self, term: &Term) -> Test {
        if let Some(table) = term.kinds().within(Kinds::BOOLEAN).then(|| self.tabulated(term)).flatten() {
            return table.into_test();
        }
        let test = descend(|| self.plain_test(term));
        if self.mode == Mode::Observed { self.blamed(term, test) } else { test }
    }

    fn pair(
        &mut self,
        term: &Term,
        holds: impl Fn(&mut Machine, Value, Value) -> bool + Send + Sync + 'static,
    ) -> Test {
        let (left, right) = (self.shown(&term.operands[0]), self.shown(&term.operands[1]));
        Test::code(move |machine| {
            let (left, right) = (left.get(machine), right.get(machine));
            holds(machine, left, right)
        })
    }

    fn plain_test(&mut self, term: &Term) -> Test {
        let (operands, span) = (&term.operands, term.span);
        match term.operator {
            Operator::Constant(value) if !Kinds::of(value).excludes(Kinds::BOOLEAN) => {
                Test::Always(value == Value::TRUE)
            }
            Operator::Slot(slot) if term.kinds().within(Kinds::BOOLEAN) => Test::Holds(slot, Value::TRUE),
            Operator::Not => {
                let test = self.test(&operands[0]);
                Test::code(move |machine| !test.holds(machine))
            }
            Operator::All | Operator::Any => {
                let (all, tests) = (
                    term.operator == Operator::All,
                    operands.iter().map(|operand| self.test(operand)).collect::<Vec<_>>(),
                );
                match <[Test; 2]>::try_from(tests) {
                    Ok([first, second]) if all => {
                        Test::code(move |machine| first.holds(machine) && second.holds(machine))
                    }
                    Ok([first, second]) => Test::code(move |machine| first.holds(machine) || second.holds(machine)),
                    Err(tests) => Test::code(move |machine| tests.iter().all(|test| test.holds(machine) == all) == all),
                }
            }
            Operator::Conditional => {
                let [test, then, otherwise] = [0, 1, 2].map(|position| self.test(&operands[position]));
                Test::code(
                    move |machine| if test.holds(machine) { then.holds(machine) } else { otherwise.holds(machine) },
                )
            }
            Operator::Equal => self.equal(term),
            Operator::Compare(holds, order) => {
                let order = order.map(|order| self.rules.orders[order as usize].clone());
                self.pair(term, move |machine, left, right| {
                    compare(machine, left, right, order.as_ref(), span)
                        .is_some_and(|found| holds[(found as i8 + 1) as usize])
                })
            }
            Operator::Exists => {
                let operand = self.shown(&operands[0]);
                Test::code(move |machine| operand.get(machine).exists())
            }
            Operator::Empty => match self.fixed_zone(&operands[0]) {
                Some(zone) => Test::Counts(zone, 0),
                None if operands[0].kinds() == Kinds::ZONE => {
                    let zone = self.value(&operands[0]);
                    Test::code(move |machine| {
                        let zone = zone.get(machine).index_as(Tag::Zone);
                        machine.board.piles.get(zone).is_none_or(|pile| pile.count == 0)
                    })
                }
                None if let Some(set) = self.set(&operands[0]) => Test::emptiness(set, true),
                None => {
                    let count = self.value(&Term::new(Operator::Count, operands.clone(), Type::NUMBER, span));
                    Test::code(move |machine| count.get(machine) == Value(0))
                }
            },
            Operator::FaceUp => {
                let card = self.shown(&operands[0]);
                Test::code(move |machine| {
                    let card = card.get(machine).index_as(Tag::Card);
                    card < machine.board.places.len() && !machine.board.is_face_down(card as u32)
                })
            }
            Operator::Contains => self.contains(term),
            Operator::Query(query @ (Query::Some | Query::Every), slot) => {
                // `every` is sought as a counterexample.
                let negated = query == Query::Every;
                let selection = self.selection_where(&operands[0], slot, &operands[1], negated, Sequence::AnyIfSound);
                match selection {
                    Selection { items: Items::Set(set), test: Test::Always(true), .. } => Test::emptiness(set, negated),
                    _ => Test::code(move |machine| selection.each(machine, |_, _| false) == negated),
                }
            }
            _ => {
                let operand = self.shown(term);
                Test::code(move |machine| match operand.get(machine) {
                    Value::TRUE => true,
                    Value::FALSE | Value::MISSING => false,
                    other => machine.mistyped(span, "true or false", other).exists(),
                })
            }
        }
    }

    fn fixed_zone(&self, term: &Term) -> Option<usize> {
        term.constant().filter(|value| value.tag() == Tag::Zone && self.mode != Mode::Observed).map(Value::index)
    }

    fn equal(&mut self, term: &Term) -> Test {
        let [left, right] = [&term.operands[0], &term.operands[1]];
        if self.copies && left.kinds().meets(Kinds::CARD) {
            return self.pair(term, |machine, left, right| alike(machine, left, right));
        }
        let Some(constant) = right.constant().filter(|value| value.exists() && self.mode != Mode::Observed) else {
            return self.pair(term, |_, left, right| left == right && left.exists());
        };
        if left.operator == Operator::Count
            && let Some((zone, count)) = self.fixed_zone(&left.operands[0]).zip(u32::try_from(constant.0).ok())
        {
            return Test::Counts(zone, count);
        }
        match self.value(left) {
            Operand::Slot(slot) => Test::Holds(slot, constant),
            operand => Test::code(move |machine| operand.get(machine) == constant),
        }
    }

    fn contains(&mut self, term: &Term) -> Test {
        if term.operands[0].kinds() == Kinds::ZONE && !self.copies {
            return self.pair(term, |machine, zone, card| {
                machine
                    .board
                    .places
                    .get(card.index_as(Tag::Card))
                    .is_some_and(|&place| place as usize == zone.index_as(Tag::Zone))
            });
        }
        let (items, item) = (self.items(&term.operands[0], Sequence::Any), self.shown(&term.operands[1]));
        Test::code(move |machine| {
            let item = item.get(machine);
            !items.each(machine, |machine, other| !alike(machine, item, other))
        })
    }
}

//! Lowers lists. They are gone through in place, and become values only when one is needed.

use super::{
    builder::MISSING,
    loops::{Body, Extent},
    lowerer::Lowerer,
};
use crate::{
    check::{Binder, Expression, Family, Function, Kinds, Query, Sort, Term, Type},
    ir::{Bitwise, Helper, Instruction, Label, Operand, Test},
    model::{Tag, Value, descend},
    state::{CardWord, ZoneWord},
};

/// A list in several parts has its loop's body written once for each, up to this many times over.
const MOST_REPETITION: usize = 12;

/// How a list is gone through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    InOrder,
    AnyOrder,
}

impl<'a> Lowerer<'a> {
    /// Goes through a list's items, with a body that changes nothing. The list has been computed, or is as if it had,
    /// before the first.
    pub fn each(&mut self, list: &Term, visit: Visit, body: Body<'_, 'a>) {
        let parts = match &list.expression {
            Expression::List { items: parts }
            | Expression::Join { lists: parts }
            | Expression::Cards { piles: parts }
            | Expression::Tops { piles: parts } => parts.len().max(1),
            _ => 1,
        };
        let computes_as_it_goes = matches!(
            list.expression,
            Expression::Join { .. }
                | Expression::Cards { .. }
                | Expression::Tops { .. }
                | Expression::Run { .. }
                | Expression::Query { query: Query::Each, .. }
        );
        if self.repetition.saturating_mul(parts) > MOST_REPETITION || (computes_as_it_goes && !self.is_safe(list)) {
            return self.each_of_value(list, body);
        }
        self.repetition *= parts;
        descend(|| self.stream(list, visit, body));
        self.repetition /= parts;
    }

    pub fn extent(&self, list: &Term) -> Extent {
        Extent { most_turns: self.longest(list), acts: false, span: list.span }
    }

    /// Goes through a list's items as they are computed.
    pub fn stream(&mut self, list: &Term, visit: Visit, body: Body<'_, 'a>) {
        let extent = self.extent(list);
        if let Some(set) = self.set(list).filter(|set| set.in_order || visit == Visit::AnyOrder) {
            let mask = self.mask(list, set.universe);
            return self.each_bit(mask, set.universe.first, extent, body);
        }
        match &list.expression {
            _ if list.kinds() == Kinds::ZONE => {
                let zone = self.value(list);
                self.each_card(zone, list, body);
            }
            Expression::Constant(value) if value.tag() == Tag::List => self.each_constant(*value, extent, body),
            Expression::List { items } => self.values(items).into_iter().for_each(|item| body(self, item)),
            Expression::Range { low, high } => {
                let (start, end) = self.range(low, high, list);
                self.each_word(start, end, extent, body);
            }
            Expression::Unary {
                function: function @ (Function::Below | Function::Above | Function::Stack),
                operand,
            } => {
                self.each_of_stretch(*function, operand, extent, body);
            }
            Expression::Unary { function: Function::Around, operand } => self.each_around(operand, extent, body),
            Expression::Join { lists } => lists.iter().for_each(|part| self.each(part, visit, body)),
            Expression::Cards { piles } => {
                self.each_pile(piles, &mut |lowerer, zone, pile| lowerer.each_card(zone, pile, body))
            }
            Expression::Tops { piles } => self.each_pile(piles, &mut |lowerer, zone, pile| {
                let (top, next) = (lowerer.end_of(zone, pile, false), lowerer.code.label());
                lowerer.leave_if_missing(top, next);
                lowerer.glimpse(top, Type::CARD);
                body(lowerer, top);
                lowerer.code.place(next);
            }),
            Expression::Run { .. } => self.each_run(list, &mut |lowerer, lowest, _, pile| {
                lowerer.each_upward(lowest, MISSING, lowerer.may_be_unlinked(Some(pile)), lowerer.extent(pile), body);
            }),
            Expression::Query { query: Query::Each, binder, value } => {
                self.each_where(binder, visit, &mut |lowerer, _| {
                    let value = lowerer.within_query(|lowerer| lowerer.value(value));
                    body(lowerer, value);
                })
            }
            _ => self.each_of_value(list, body),
        }
    }

    /// Goes through the piles of a `run`, with the lowest card of each one's run and how many lie on that.
    fn each_run(&mut self, run: &Term, body: &mut dyn FnMut(&mut Self, Operand, Operand, &Term)) {
        let Expression::Run { upper, lower, piles, condition } = &run.expression else { unreachable!("this is a run") };
        self.each_pile(std::slice::from_ref(piles), &mut |lowerer, zone, pile| {
            let (top, is_unlinked) = (lowerer.end_of(zone, pile, false), lowerer.may_be_unlinked(Some(pile)));
            let (lowest, over) = (lowerer.code.variable(top), lowerer.code.variable(Operand::number(0)));
            lowerer.looped(lowerer.extent(pile), |lowerer, done| {
                let card = lowerer.now(lowest);
                let under = lowerer.neighbour(card, CardWord::Below, is_unlinked);
                lowerer.leave_if_missing(under, done);
                lowerer.bind(*upper, card);
                lowerer.bind(*lower, under);
                lowerer.within_query(|lowerer| lowerer.guard(condition, done));
                lowerer.code.copy(lowest, under);
                lowerer.code.update(over, Bitwise::Add, Operand::number(1));
            });
            body(lowerer, lowest.into(), over.into(), pile);
        });
    }

    /// A range's first number, and the one after its last.
    pub fn range(&mut self, low: &Term, high: &Term, whole: &Term) -> (Operand, Operand) {
        let (low, high) = (self.value(low), self.value(high));
        (low, self.code.call(Helper::RangeEnd, &[low, high], whole.span))
    }

    pub fn each_constant(&mut self, list: Value, extent: Extent, body: Body<'_, 'a>) {
        let items = self.machine.state.pool.items(list).to_vec();
        let is_a_run = items.windows(2).all(|pair| pair[0].0.checked_add(1) == Some(pair[1].0));
        match items.first().zip(items.last().and_then(|last| last.0.checked_add(1))).filter(|_| is_a_run) {
            Some((&first, end)) => self.each_word(first.into(), Value(end).into(), extent, body),
            None => {
                self.each_word(Operand::number(0), Operand::number(items.len()), extent, &mut |lowerer, position| {
                    let item = lowerer.item_of(items.clone(), position);
                    body(lowerer, item);
                })
            }
        }
    }

    fn each_of_value(&mut self, list: &Term, body: Body<'_, 'a>) {
        let value = self.value(list);
        let items =
            if list.kinds() == Kinds::LIST { value } else { self.code.call(Helper::Items, &[value], list.span) };
        self.each_item(items, self.extent(list), body);
    }

    /// Goes through a value that is a list, or missing.
    pub fn each_item(&mut self, list: Operand, extent: Extent, body: Body<'_, 'a>) {
        let count = self.code.call(Helper::Count, &[list], extent.span);
        self.each_word(Operand::number(0), count, extent, &mut |lowerer, position| {
            let item = lowerer.code.call(Helper::ItemAt, &[list, position], extent.span);
            lowerer.glimpse(item, Type::CARD);
            body(lowerer, item);
        });
    }

    /// Goes through the zones that some piles and lists of them name. The body also gets a term of the zone's type.
    pub fn each_pile(&mut self, piles: &[Term], body: &mut dyn FnMut(&mut Self, Operand, &Term)) {
        for part in piles {
            let are_piles = part.kinds() == Kinds::LIST && part.of.items.kinds == Kinds::ZONE;
            let of = if are_piles {
                part.of.member()
            } else if part.kinds() == Kinds::ZONE {
                part.of
            } else {
                Type::ZONE
            };
            let pile = Term { of, ..Term::literal(Value::MISSING, part.span) };
            if part.kinds() == Kinds::ZONE {
                let zone = self.value(part);
                body(self, zone, &pile);
            } else if are_piles {
                self.each(part, Visit::InOrder, &mut |lowerer, zone| body(lowerer, zone, &pile));
            } else {
                let value = self.value(part);
                let zones = self.code.call(Helper::Piles, &[value], part.span);
                self.each_item(zones, Extent { most_turns: None, ..self.extent(part) }, &mut |lowerer, zone| {
                    body(lowerer, zone, &pile)
                });
            }
        }
    }

    pub fn each_card(&mut self, zone: Operand, pile: &Term, body: Body<'_, 'a>) {
        let bottom = self.end_of(zone, pile, true);
        self.each_upward(bottom, MISSING, self.may_be_unlinked(Some(pile)), self.extent(pile), body);
    }

    /// Goes up a pile from one card until it comes to another, or with missing to the top.
    fn each_upward(&mut self, start: Operand, stop: Operand, is_unlinked: bool, extent: Extent, body: Body<'_, 'a>) {
        let next = self.code.variable(start);
        self.looped(extent, |lowerer, done| {
            lowerer.code.leave_if_equal(next.into(), stop, done);
            let card = lowerer.now(next);
            let above = lowerer.neighbour(card, CardWord::Above, is_unlinked);
            lowerer.code.copy(next, above);
            lowerer.glimpse(card, Type::CARD);
            body(lowerer, card);
        });
    }

    /// `below(card)`, `above(card)` and `stack(card)`, which are empty if it lies nowhere.
    fn each_of_stretch(&mut self, function: Function, card: &Term, extent: Extent, body: Body<'_, 'a>) {
        let (card, after, is_unlinked) = (self.located(card), self.code.label(), self.may_be_unlinked(None));
        let zone = self.of_card(card, CardWord::Zone);
        self.leave_if_missing(zone, after);
        let (start, stop) = match function {
            Function::Below if is_unlinked => (self.code.call(Helper::Bottom, &[zone], extent.span), card),
            Function::Below => (self.of_zone(zone, ZoneWord::Bottom), card),
            Function::Above => (self.neighbour(card, CardWord::Above, is_unlinked), MISSING),
            _ => (card, MISSING),
        };
        self.each_upward(start, stop, is_unlinked, extent, body);
        self.code.place(after);
    }

    /// Goes round a family from the pile after one, and ends with that one.
    fn each_around(&mut self, pile: &Term, extent: Extent, body: Body<'_, 'a>) {
        let (last, local) = (self.value(pile), self.fresh_local());
        let left = self.code.variable(last);
        let after = Term::local(local, self.around_type(pile), pile.span).apply(Function::After, Type::ZONE);
        self.looped(extent, |lowerer, done| {
            lowerer.leave_if_missing(left.into(), done);
            let previous = lowerer.now(left);
            lowerer.bind(local, previous);
            let next = lowerer.value(&after);
            lowerer.code.emit(Instruction::Select { to: left, left: next, right: last, equal: MISSING, unequal: next });
            body(lowerer, next);
        });
    }

    /// The type of all the piles of the families that a pile can be in.
    pub fn around_type(&self, pile: &Term) -> Type {
        let sorts = self.rules.zones.families.iter().map(Family::sort);
        Type::one(sorts.filter(|sort| sort.overlaps(pile.of.own)).fold(Sort::NONE, Sort::join))
    }

    /// Puts a list's items on the stack, and gives the height that it had.
    pub fn pushed(&mut self, list: &Term, go_through: impl FnOnce(&mut Self, Body<'_, 'a>)) -> Operand {
        let height = self.code.call(Helper::Height, &[], list.span);
        // One call is all that is written for each part.
        let repetition = std::mem::replace(&mut self.repetition, 1);
        go_through(self, &mut |lowerer, item| _ = lowerer.code.call(Helper::Push, &[item], list.span));
        self.repetition = repetition;
        height
    }

    /// A list as one value.
    pub fn gathered(&mut self, list: &Term) -> Operand {
        let height = self.pushed(list, |lowerer, push| lowerer.stream(list, Visit::InOrder, push));
        self.code.call(Helper::Gather, &[height], list.span)
    }

    pub fn count(&mut self, list: &Term) -> Operand {
        if list.kinds() == Kinds::ZONE {
            let zone = self.value(list);
            return self.of_zone(zone, ZoneWord::Count);
        } else if list.parts().is_empty() {
            let value = self.value(list);
            return self.code.call(Helper::Count, &[value], list.span);
        }
        let total = self.code.variable(Operand::number(0));
        match &list.expression {
            _ if !self.optimises || !self.is_safe(list) || self.set(list).is_some() => return self.count_of_each(list),
            Expression::Cards { piles } => self.each_pile(piles, &mut |lowerer, zone, _| {
                let count = lowerer.of_zone(zone, ZoneWord::Count);
                lowerer.code.update(total, Bitwise::Add, count);
            }),
            Expression::Run { .. } => self.each_run(list, &mut |lowerer, left, over, _| {
                let (equal, unequal) =
                    (Operand::number(0), lowerer.code.bitwise(Bitwise::Add, over, Operand::number(1)));
                let count = lowerer.code.compute(|to| Instruction::Select { to, left, right: MISSING, equal, unequal });
                lowerer.code.update(total, Bitwise::Add, count);
            }),
            _ => return self.count_of_each(list),
        }
        total.into()
    }

    fn count_of_each(&mut self, list: &Term) -> Operand {
        let item = self.fresh_local();
        self.tally(&Binder { item, list: list.clone(), condition: Term::literal(Value::TRUE, list.span) })
    }

    /// Goes on if a mask has an item, and otherwise to a block.
    pub fn leave_unless_among(&mut self, item: Operand, mask: Operand, first: Value, to: Label) {
        let bit = self.bit(item, first);
        self.code.leave_unless(Test::Meets, mask, bit, to);
    }
}

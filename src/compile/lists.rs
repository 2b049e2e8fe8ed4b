//! Compiles lists. They are gone through in place, and become values only when one is needed.

use super::{
    Code, Compiler, Mode, Operand,
    conditions::Test,
    sets::{Set, keep_among},
    values::{card, push_all},
};
use crate::{
    check::{Kinds, Operator, Query, Term, Type},
    machine::{Keeping, Machine, bits},
    model::{self, Span, Tag, Value, limits},
};

/// Whether the order of a list's items matters to whoever goes through it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequence {
    Kept,
    Any,
    /// Only because it stops at the first match, before a later item could cause a fault.
    AnyIfSound,
}

pub enum Items {
    Set(Set),
    /// Code that gives the items as a mask of values from this one, or else pushes them on the stack.
    Code(Value, Code<u64>, Span),
}

impl Items {
    pub fn pushed(push: Code<()>, span: Span) -> Self {
        Self::Code(Value::MISSING, Box::new(move |machine| (push(machine), 0).1), span)
    }

    /// Finds the items. They are in the mask, which counts from the value, or else on the stack.
    #[inline(always)]
    pub fn find(&self, machine: &mut Machine) -> (Value, u64, Span) {
        match self {
            Self::Set(set) if set.universe.words == 1 => (set.universe.first, set.mask(machine, 0), set.span),
            Self::Set(set) => (set.universe.first, (set.push(machine), 0).1, set.span),
            Self::Code(first, code, span) => (*first, code(machine), *span),
        }
    }

    /// Pushes the items on the stack, and says where they start.
    pub fn push(&self, machine: &mut Machine) -> usize {
        let start = machine.stack.len();
        let (first, mask, _) = self.find(machine);
        machine.stack.extend(bits(mask).map(|bit| Value(first.0 + bit as i64)));
        start
    }

    /// Visits the items as they are now, whatever `visit` then moves, until it says no. Says whether it never did.
    #[inline(always)]
    pub fn each(&self, machine: &mut Machine, mut visit: impl FnMut(&mut Machine, Value) -> bool) -> bool {
        let start = machine.stack.len();
        let (first, mut mask, span) = self.find(machine);
        let (mut position, end) = (start, machine.stack.len());
        let mut going = machine.spend(4 + end - start, span);
        while going {
            let item = if mask != 0 {
                (Value(first.0 + i64::from(mask.trailing_zeros())), mask &= mask - 1).0
            } else if position < end {
                (machine.stack[position], position += 1).0
            } else {
                break;
            };
            going = visit(machine, item);
        }
        machine.stack.truncate(start);
        going
    }

    #[inline]
    pub fn count(&self, machine: &mut Machine) -> usize {
        if let Self::Set(set) = self {
            return set.count(machine);
        }
        let start = machine.stack.len();
        let (_, mask, span) = self.find(machine);
        let count = mask.count_ones() as usize + machine.stack.drain(start..).len();
        machine.spend(count / 16, span);
        count
    }
}

/// The items that meet a condition, each in turn in a slot.
pub struct Selection {
    pub items: Items,
    pub slot: usize,
    pub test: Test,
}

impl Selection {
    #[inline(always)]
    pub fn each(&self, machine: &mut Machine, mut visit: impl FnMut(&mut Machine, Value) -> bool) -> bool {
        self.items.each(machine, |machine, item| {
            machine.slots[self.slot] = item;
            !self.test.holds(machine) || visit(machine, item)
        })
    }

    /// The set that is the whole selection, if there is one.
    fn set(&self) -> Option<&Set> {
        if let (Items::Set(set), Test::Always(true)) = (&self.items, &self.test) { Some(set) } else { None }
    }

    #[inline]
    pub fn count(&self, machine: &mut Machine) -> usize {
        let mut count = 0;
        match self.set() {
            Some(set) => count = set.count(machine),
            None => _ = self.each(machine, |_, _| (count += 1, true).1),
        }
        count
    }
}

#[inline]
fn push_cards(machine: &mut Machine, zone: usize, positions: impl FnOnce(usize) -> std::ops::Range<usize>) {
    let Machine { board, stack, .. } = machine;
    let (pile, value) = (&board.piles[zone], |card: u32| Value::card(card as usize));
    let positions = positions(pile.count as usize);
    match pile.keeping {
        Keeping::Masked => {
            board.cards(zone).take(positions.end).skip(positions.start).for_each(|card| stack.push(value(card)))
        }
        _ => stack.extend(pile.cards[positions].iter().copied().map(value)),
    }
}

/// Pushes the items of a list, or the cards of a zone.
fn push_members(machine: &mut Machine, value: Value, span: Span) {
    match value.tag() {
        Tag::Zone => push_cards(machine, value.index(), |count| 0..count),
        Tag::List | Tag::Missing => machine.stack.extend_from_slice(machine.pool.items(value)),
        _ => _ = machine.mistyped(span, "a list or a pile", value),
    }
    if machine.stack.len() > 2 * limits::CARDS {
        machine.fail(model::Code::Limit, span, format!("a list passed the limit of {} items", limits::CARDS), &[]);
    }
}

/// Visits a zone, or each zone of a list.
pub fn each_zone(machine: &mut Machine, zones: Value, span: Span, mut visit: impl FnMut(&mut Machine, usize)) {
    if zones.tag() == Tag::Zone {
        return visit(machine, zones.index());
    } else if Kinds::of(zones).excludes(Kinds::LIST) {
        machine.mistyped(span, "piles", zones);
    }
    for position in 0..machine.pool.items(zones).len() {
        let zone = machine.pool.items(zones)[position];
        match zone.tag() {
            _ if !machine.spend(1, span) => break,
            Tag::Zone => visit(machine, zone.index()),
            Tag::Missing => {}
            _ => _ = machine.mistyped(span, "a pile", zone),
        }
    }
}

/// Where the run at the top of a zone starts. The upper card goes in `slot`, and the lower in the next.
#[inline]
fn run_start(machine: &mut Machine, zone: usize, slot: usize, test: &Test) -> usize {
    let mut start = machine.board.count(zone).saturating_sub(1);
    while start > 0 {
        machine.slots[slot] = card(machine.board.card_at(zone, start));
        machine.slots[slot + 1] = card(machine.board.card_at(zone, start - 1));
        if !test.holds(machine) {
            break;
        }
        start -= 1;
    }
    start
}

impl Compiler<'_> {
    pub(super) fn within_query<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let hoisting = self.hoisting.take();
        self.queries += 1;
        let result = compile(self);
        self.queries -= 1;
        self.hoisting = hoisting;
        result
    }

    pub(super) fn items(&mut self, term: &Term, sequence: Sequence) -> Items {
        if let Some(set) = self.set(term).filter(|set| set.in_order || sequence != Sequence::Kept) {
            return Items::Set(set);
        } else if let Some(list) = term.constant().filter(|value| value.tag() == Tag::List) {
            let items: Box<[Value]> = self.machine.pool.items(list).into();
            return Items::Code(
                Value::MISSING,
                Box::new(move |machine| (machine.stack.extend_from_slice(&items), 0).1),
                term.span,
            );
        }
        let push = self.pusher(term);
        Items::pushed(if self.mode == Mode::Observed { super::observe::glimpsed_items(push) } else { push }, term.span)
    }

    pub(super) fn selection(&mut self, list: &Term, slot: usize, condition: &Term, sequence: Sequence) -> Selection {
        self.selection_where(list, slot, condition, false, sequence)
    }

    /// With `negated`, the items that do not meet the condition.
    pub(super) fn selection_where(
        &mut self,
        list: &Term,
        slot: usize,
        condition: &Term,
        negated: bool,
        sequence: Sequence,
    ) -> Selection {
        let wanted = if negated { condition.clone().negated() } else { condition.clone() };
        let sound = self.quick && !self.may_fault(condition);
        if sound && let Some(set) = self.sifted(list, slot, &wanted) {
            let items =
                if set.in_order || sequence != Sequence::Kept { Items::Set(set) } else { self.in_own_order(set, list) };
            return Selection { items, slot, test: Test::Always(true) };
        }
        let items = self.items(list, if sound || sequence == Sequence::Any { sequence } else { Sequence::Kept });
        let test = self.within_query(|compiler| compiler.reported(condition));
        Selection { items, slot, test: if negated { Test::code(move |machine| !test.holds(machine)) } else { test } }
    }

    /// The items of a set that was sifted from a list, in the order of that list.
    fn in_own_order(&mut self, set: Set, list: &Term) -> Items {
        let (first, span) = (set.universe.first, list.span);
        if list.kinds() == Kinds::ZONE && set.universe.words == 1 {
            let zone = self.value(list);
            let held = move |machine: &mut Machine| {
                let (mask, zone) = (set.mask(machine, 0), zone.get(machine).index_as(Tag::Zone));
                let Some(pile) = machine.board.piles.get(zone).filter(|pile| pile.keeping != Keeping::Masked) else {
                    return mask;
                };
                let start = machine.stack.len();
                machine.stack.extend(pile.cards.iter().map(|&card| Value::card(card as usize)));
                keep_among(&mut machine.stack, start, &[mask]);
                0
            };
            return Items::Code(first, Box::new(held), span);
        }
        Items::Code(first, set.in_order_of(self.pusher(list)), span)
    }

    /// A value computed from all of a list's items.
    pub(super) fn of_items(
        &mut self,
        list: &Term,
        compute: fn(&mut model::Pool, &[Value]) -> Option<Value>,
    ) -> Operand {
        let (items, span) = (self.items(list, Sequence::Kept), list.span);
        Operand::code(move |machine| {
            let start = items.push(machine);
            let value = machine
                .spend(machine.stack.len() - start, span)
                .then(|| compute(&mut machine.pool, &machine.stack[start..]));
            machine.stack.truncate(start);
            value.flatten().unwrap_or(Value::MISSING)
        })
    }

    /// A list as one value.
    pub(super) fn gathered(&mut self, list: &Term) -> Operand {
        self.of_items(list, |pool, items| Some(pool.list(items)))
    }

    fn pusher(&mut self, term: &Term) -> Code<()> {
        let (operands, span) = (&term.operands, term.span);
        match term.operator {
            Operator::List => {
                let items = self.values(operands);
                Box::new(move |machine| _ = push_all(machine, &items))
            }
            Operator::Range => {
                let (low, high) = (self.value(&operands[0]), self.value(&operands[1]));
                Box::new(move |machine| match [low.get(machine), high.get(machine)] {
                    [low, high] if low.is_integer() && high.is_integer() => {
                        if high.0.saturating_sub(low.0) >= limits::CARDS as i64 {
                            machine.fail(
                                model::Code::Limit,
                                span,
                                format!("a list passed the limit of {} items", limits::CARDS),
                                &[],
                            );
                        } else if machine.spend(high.0.saturating_sub(low.0).max(0) as usize / 16, span) {
                            machine.stack.extend((low.0..=high.0).map(Value));
                        }
                    }
                    ends => ends
                        .into_iter()
                        .filter(|end| end.exists() && !end.is_integer())
                        .for_each(|end| _ = machine.mistyped(span, "a whole number", end)),
                })
            }
            Operator::Below | Operator::Above | Operator::Stack => {
                let (card, operator) = (self.value(&operands[0]), term.operator);
                Box::new(move |machine| {
                    let card = card.get(machine);
                    let Some((zone, at)) = machine.board.find(card) else { return };
                    push_cards(machine, zone, |count| {
                        if operator == Operator::Below {
                            0..at
                        } else {
                            at + usize::from(operator == Operator::Above)..count
                        }
                    });
                })
            }
            Operator::Cards | Operator::Tops => {
                let (lists, all) = (self.values(operands), term.operator == Operator::Cards);
                Box::new(move |machine| {
                    for list in &lists {
                        let zones = list.get(machine);
                        each_zone(machine, zones, span, |machine, zone| {
                            push_cards(
                                machine,
                                zone,
                                |count| if all { 0..count } else { count.saturating_sub(1)..count },
                            )
                        });
                    }
                })
            }
            Operator::Run(slot) => {
                let (piles, test) =
                    (self.value(&operands[0]), self.within_query(|compiler| compiler.reported(&operands[1])));
                Box::new(move |machine| {
                    let zones = piles.get(machine);
                    each_zone(machine, zones, span, |machine, zone| {
                        let start = run_start(machine, zone, slot, &test);
                        push_cards(machine, zone, |count| start..count);
                    });
                })
            }
            Operator::Join => {
                // Here a pile is one item, so that piles can be joined to a family.
                let single =
                    |part: &Term| Term::new(Operator::List, vec![part.clone()], Type::list(part.of.own), part.span);
                let parts =
                    operands.iter().map(|part| if part.kinds() == Kinds::ZONE { single(part) } else { part.clone() });
                let parts: Vec<Items> = parts.map(|part| self.items(&part, Sequence::Kept)).collect();
                Box::new(move |machine| parts.iter().for_each(|part| _ = part.push(machine)))
            }
            Operator::Query(Query::Each, slot) => {
                let selection = self.selection(&operands[0], slot, &operands[1], Sequence::Kept);
                let value = self.within_query(|compiler| compiler.value(&operands[2]));
                Box::new(move |machine| {
                    let mut found = Vec::new();
                    selection.each(machine, |machine, _| (found.push(value.get(machine)), true).1);
                    machine.stack.append(&mut found);
                })
            }
            _ => {
                let list = self.value(term);
                Box::new(move |machine| {
                    let list = list.get(machine);
                    push_members(machine, list, span);
                })
            }
        }
    }
}

//! Compiles one option's guards, with the advice on it, into code that adds its offers.

use super::{
    Code, Compiler, List, Mode,
    conditions::Test,
    fold::inputs,
    lists::{Items, Selection, Sequence},
    sieves::{Hoisting, through_tops},
};
use crate::{
    check::{Binder, Offer, Operator, Plan, Query, Term, Verdict},
    machine::{Machine, Rejection},
    model::{self, Value},
};

impl Compiler<'_> {
    /// What advice asks of an option's moves for them to be on a list.
    fn advised(&self, offer: &Offer, list: List, span: model::Span) -> Vec<Term> {
        let said = |verdicts: &[Verdict]| {
            offer
                .advice
                .iter()
                .filter(|(verdict, _)| verdicts.contains(verdict))
                .map(|(_, term)| term.clone())
                .collect::<Vec<_>>()
        };
        let detour = self.rules.advice.detour.as_ref();
        let is_detour = detour.is_some_and(|(name, _)| *name == offer.name);
        let truth = |holds: bool| Term::literal(Value::boolean(holds), span);
        let unless = |wanted: bool, verdicts: &[Verdict]| {
            [vec![truth(wanted)], said(verdicts).into_iter().map(Term::negated).collect()].concat()
        };
        let any = |verdicts: &[Verdict]| vec![Term::logic(Operator::Any, said(verdicts), span)];
        match list {
            List::Legal => Vec::new(),
            List::Detour => vec![truth(is_detour)],
            List::Links => [any(&[Verdict::Link]), unless(true, &[Verdict::Skip])].concat(),
            List::AfterLink => unless(self.rules.advice.after_links.contains(&offer.name), &[Verdict::Skip]),
            List::Forced { hasty } => any(&[Verdict::Safe, Verdict::Rush][..=usize::from(hasty)]),
            List::Worthy { hasty, after_detour } => {
                let wanted = if after_detour {
                    detour.is_some_and(|(_, names)| names.contains(&offer.name))
                } else {
                    !is_detour
                };
                unless(wanted, &[Verdict::Link, Verdict::Skip, Verdict::Doubt][..2 + usize::from(hasty)])
            }
        }
    }

    pub(super) fn offer(&mut self, plan: &Plan, offer: &Offer, list: List, number: usize) -> Option<Code<()>> {
        // Each guard, from the option's own to that of its last parameter. Advice joins the first that can ask it.
        let mut guards: Vec<Vec<Term>> = [&plan.terms[1]]
            .into_iter()
            .chain(offer.parameters.iter().map(|parameter| &parameter.condition))
            .map(|guard| vec![guard.clone()])
            .collect();
        for (position, pair) in offer.parameters.windows(2).enumerate() {
            guards[position + 1].extend(self.has_destination(&pair[0], &pair[1]));
        }
        for advice in self.advised(offer, list, plan.span) {
            let advice = if advice.operands.is_empty() && advice.operator == Operator::Any {
                Term::literal(Value::FALSE, plan.span)
            } else {
                self.fold(&advice)
            };
            for part in if advice.operator == Operator::All { advice.operands } else { vec![advice] } {
                if part.constant() == Some(Value::FALSE) {
                    return None;
                }
                guards[offer
                    .parameters
                    .iter()
                    .rposition(|parameter| part.reads(parameter.slot))
                    .map_or(0, |last| last + 1)]
                .push(part);
            }
        }
        let join = |mut parts: Vec<Term>| {
            if parts.len() == 1 { parts.remove(0) } else { Term::logic(Operator::All, parts, plan.span) }
        };
        let guards: Vec<Term> = guards.into_iter().map(|parts| self.fold(&join(parts))).collect();
        let slots: Vec<usize> = self.options[number].slots.iter().map(|&(slot, _)| slot).collect();
        let (fixed, before) = (slots[..slots.len() - 1].into(), slots.len() - offer.parameters.len().max(1));
        let mut selections = Vec::new();
        for (position, (parameter, guard)) in offer.parameters.iter().zip(&guards[1..]).enumerate() {
            selections.push(self.parameter(parameter, guard, list, number, &slots[..=before + position]));
            self.hoisting.get_or_insert_with(Hoisting::default).varying.push(parameter.slot);
        }
        let hoisted = self.hoisting.take().unwrap_or_default().hoisted;
        let (when, inner) = (
            self.guard(&guards[0], number, &slots[..before]),
            enumerate(selections, number as u32, fixed, offer.free.is_some()),
        );
        Some(match when {
            Test::Always(false) => return None,
            Test::Always(true) if hoisted.is_empty() => inner,
            when => Box::new(move |machine| {
                if when.holds(machine) {
                    hoisted.iter().for_each(|(slot, set)| machine.slots[*slot] = Value(set.mask(machine, 0) as i64));
                    inner(machine);
                }
            }),
        })
    }

    /// For a card that goes to one of a few piles by their top cards, whether any of them would take it.
    /// Asked of all the cards at once, it spares most of them the loop over the piles.
    fn has_destination(&mut self, card: &Binder, pile: &Binder) -> Option<Term> {
        let (piles, guard) = (self.fold(&pile.collection), through_tops(&self.fold(&pile.condition)));
        let few = self.quick
            && piles.constant().is_some_and(|list| self.machine.pool.items(list).len() <= 16)
            && !self.may_fault(&guard);
        let by_top = |part: &Term| {
            let (mut found, is_top) = (Vec::new(), |input: &Term| {
                input.operator == Operator::Top && input.operands[0].operator == Operator::Slot(pile.slot)
            });
            part.reads(card.slot)
                && inputs(part, &mut vec![card.slot], &mut found)
                && matches!(found[..], [only] if is_top(only))
        };
        let parts: Vec<Term> = if guard.operator == Operator::All { guard.operands } else { vec![guard] }
            .into_iter()
            .filter(by_top)
            .collect();
        let span = piles.span;
        let operands = (few && !parts.is_empty())
            .then(|| vec![piles, Term::logic(Operator::All, parts, span), Term::literal(Value::MISSING, span)])?;
        Some(Term::logic(Operator::Query(Query::Some, pile.slot), operands, span))
    }

    /// `slots` hold the arguments up to this one.
    fn parameter(&mut self, parameter: &Binder, guard: &Term, list: List, option: usize, slots: &[usize]) -> Selection {
        let (collection, slot) = (self.fold(&parameter.collection), parameter.slot);
        if self.mode != Mode::Observed {
            return self.selection(
                &collection,
                slot,
                guard,
                if list == List::Legal && self.mode != Mode::Search { Sequence::Kept } else { Sequence::Any },
            );
        }
        let (items, earlier, span) =
            (self.items(&collection, Sequence::Kept), slots[..slots.len() - 1].to_vec(), collection.span);
        let noted = move |machine: &mut Machine| {
            reject(machine, option, &earlier, span, false);
            items.push(machine);
        };
        Selection { items: Items::pushed(Box::new(noted), span), slot, test: self.guard(guard, option, slots) }
    }

    /// A guard that, when observed, says what it turned away.
    fn guard(&mut self, guard: &Term, option: usize, slots: &[usize]) -> Test {
        let (test, slots, span) = (self.reported(guard), slots.to_vec(), guard.span);
        if self.mode != Mode::Observed || matches!(test, Test::Always(true)) {
            return test;
        }
        Test::code(move |machine| {
            let holds = test.holds(machine);
            if holds {
                machine.with_log(|log| _ = log.notes.pop())
            } else {
                reject(machine, option, &slots, span, true)
            }
            holds
        })
    }
}

fn reject(machine: &mut Machine, option: usize, slots: &[usize], span: model::Span, noted: bool) {
    let arguments = slots.iter().map(|&slot| machine.slots[slot]).collect();
    machine.with_log(|log| {
        log.rejections.push(Rejection { option, arguments, note: if noted { log.notes.pop() } else { None }, span })
    });
}

/// Nested loops over an option's parameters. A last one that is a set is offered a word at a time.
fn enumerate(mut selections: Vec<Selection>, option: u32, fixed: Box<[usize]>, free: bool) -> Code<()> {
    let Some(last) = selections.pop() else {
        return Box::new(move |machine| {
            machine.offers.free |= free;
            machine.offers.add(option, &fixed, &machine.slots, Value::MISSING, 1);
        });
    };
    let outer = selections.pop();
    let innermost = match last {
        Selection { items: Items::Set(set), test: Test::Always(true), .. } if set.universe.words == 1 => around(
            outer,
            #[inline(always)]
            move |machine| {
                let mask = set.mask(machine, 0);
                machine.offers.add(option, &fixed, &machine.slots, set.universe.first, mask);
            },
        ),
        Selection { items, test: Test::Always(true), .. } => around(outer, move |machine| {
            let start = machine.stack.len();
            let (first, mask, _) = items.find(machine);
            machine.offers.add(option, &fixed, &machine.slots, first, mask);
            if machine.stack.len() > start {
                machine
                    .stack
                    .drain(start..)
                    .for_each(|item| machine.offers.add(option, &fixed, &machine.slots, item, 1));
            }
        }),
        last => around(outer, move |machine| {
            _ = last
                .each(machine, |machine, item| (machine.offers.add(option, &fixed, &machine.slots, item, 1), true).1)
        }),
    };
    selections.into_iter().rfold(innermost, |inner, outer| around(Some(outer), inner))
}

#[inline(always)]
fn around(outer: Option<Selection>, inner: impl Fn(&mut Machine) + Send + Sync + 'static) -> Code<()> {
    match outer {
        None => Box::new(inner),
        Some(outer) => Box::new(move |machine| _ = outer.each(machine, |machine, _| (inner(machine), true).1)),
    }
}

//! Compiles the plans that change the table.

use super::{
    Code, Compiler, Flow, Operand,
    arithmetic::calculate,
    lists::{Items, Sequence, each_zone},
    values::push_all,
};
use crate::{
    check::{Action, Arithmetic, Ending, Kinds, Operator, Plan, Route, Slots, Term},
    machine::{Event, Keeping, Machine, NOWHERE},
    model::{self, Span, Tag, Value},
};

/// An operand that must be a zone.
struct Place(Operand, Span);

impl Place {
    #[inline(always)]
    fn get(&self, machine: &mut Machine) -> Option<usize> {
        let value = self.0.get(machine);
        let zone = value.index_as(Tag::Zone);
        if zone < machine.board.piles.len() { Some(zone) } else { wrong(machine, self.1, "a player or pile", value) }
    }
}

#[cold]
fn wrong<T>(machine: &mut Machine, span: Span, wanted: &str, found: Value) -> Option<T> {
    machine.mistyped(span, wanted, found);
    None
}

/// The card that a value is, if it lies in a hand or pile.
#[inline(always)]
fn placed(machine: &mut Machine, value: Value, span: Span) -> Option<u32> {
    match machine.board.places.get(value.index_as(Tag::Card)) {
        Some(&NOWHERE) => {
            machine.fail(model::Code::Step, span, "{} is in no hand or pile", &[value]).exists().then_some(0)
        }
        Some(&zone) if machine.board.words == 0 && machine.board.top(zone as usize) != Some(value.index() as u32) => {
            // Taking a card from inside a long pile shifts the rest.
            machine.spend(machine.board.count(zone as usize) / 256, span).then(|| value.index() as u32)
        }
        Some(_) => Some(value.index() as u32),
        None => wrong(machine, span, "a card", value),
    }
}

/// An effect that stops the plan if it gives nothing, which it does only after a fault.
fn effect(act: impl Fn(&mut Machine) -> Option<()> + Send + Sync + 'static) -> Code<Flow> {
    Box::new(move |machine| act(machine).map_or(Flow::Stop, |()| Flow::Next))
}

/// Turns some cards of a zone, if the route says so.
#[inline(always)]
fn turn(machine: &mut Machine, zone: usize, positions: std::ops::Range<usize>, route: Route) {
    if let Some(up) = route.face_up {
        positions.for_each(|position| machine.face(machine.board.card_at(zone, position).unwrap_or_default(), up));
    }
}

impl Compiler<'_> {
    fn place(&mut self, term: &Term) -> Place {
        Place(self.root(term), term.span)
    }

    pub(super) fn effect(&mut self, plan: &Plan) -> Code<Flow> {
        let (terms, span) = (&plan.terms, plan.span);
        match plan.action {
            Action::Trick { by_house, of_house, moves } => {
                let party = (!by_house).then(|| self.place(&terms[0]));
                let counterparty = terms.last().filter(|_| !of_house).map(|term| self.place(term));
                effect(move |machine| {
                    let mut side =
                        |place: &Option<Place>| place.as_ref().map_or(Some(None), |place| place.get(machine).map(Some));
                    let (party, counterparty) = (side(&party)?, side(&counterparty)?);
                    machine.trick(party, counterparty, moves, span);
                    Some(())
                })
            }
            Action::Move(route) => self.movement(plan, route),
            Action::Transfer(route) => self.transfer(plan, route),
            Action::Exchange => {
                let (first, second) = (self.root(&terms[0]), self.root(&terms[1]));
                effect(move |machine| {
                    let (first, second) = (first.get(machine), second.get(machine));
                    if first.tag() == Tag::Zone {
                        exchange_piles(machine, first, second, span)
                    } else {
                        exchange_cards(machine, first, second, span)
                    }
                })
            }
            Action::Shuffle => {
                let zone = self.place(&terms[0]);
                effect(move |machine| {
                    let zone = zone.get(machine)?;
                    let count = machine.board.count(zone);
                    (machine.spend(count / 4, span) && machine.has_room(count, span))
                        .then(|| machine.shuffle(zone, span))
                })
            }
            // An empty pile has no top card, and turning that is no mistake.
            Action::Flip(up) => self.for_cards(&terms[0], true, move |machine, card, _| machine.face(card, up)),
            Action::Set(slot) => {
                let value = self.root(&terms[0]);
                effect(move |machine| {
                    let value = value.get(machine);
                    machine.set(slot, value);
                    Some(())
                })
            }
            Action::Score => {
                let (points, player, players) =
                    (self.root(&terms[0]), self.place(&terms[1]), self.rules.zones.players());
                effect(move |machine| {
                    let (points, player) = (points.get(machine), player.get(machine)?);
                    if player >= players {
                        return wrong(machine, span, "a player", Value::zone(player));
                    } else if points.exists() && points != Value(0) {
                        let total =
                            calculate(machine, Arithmetic::Add, machine.slots[Slots::SCORES + player], points, span);
                        machine.set(Slots::SCORES + player, total);
                    }
                    Some(())
                })
            }
            Action::Say => {
                let values: Box<[Operand]> = terms.iter().map(|term| self.root(term)).collect();
                effect(move |machine| {
                    let start = push_all(machine, &values);
                    machine.tell(|machine| Event::Said(machine.stack[start..].to_vec()));
                    machine.stack.truncate(start);
                    Some(())
                })
            }
            Action::End(ending) => self.ending(ending, terms.first(), span),
            _ => {
                let Action::Again(target) = plan.action else { unreachable!("every other plan is control") };
                let again = Some((target.map(|definition| definition as u32), span));
                effect(move |machine| {
                    machine.again = again;
                    Some(())
                })
            }
        }
    }

    /// Acts on one card, or on each card of a list, with its position among them.
    fn for_cards(
        &mut self,
        cards: &Term,
        lenient: bool,
        act: impl Fn(&mut Machine, u32, usize) + Send + Sync + 'static,
    ) -> Code<Flow> {
        let (cards, span) = (self.fold(cards), cards.span);
        if !cards.kinds().meets(Kinds::LIST | Kinds::ZONE) {
            let card = self.value(&cards);
            return effect(move |machine| match card.get(machine) {
                Value::MISSING if lenient => Some(()),
                card => placed(machine, card, span).map(|card| act(machine, card, 0)),
            });
        }
        // What may be one card or several is found out when it is computed.
        let unsure = cards.kinds().meets(Kinds::CARD).then(|| self.value(&cards));
        let items = self.items(&cards, Sequence::Kept);
        effect(move |machine| {
            if let Some(card) = unsure.as_ref().map(|value| value.get(machine)).filter(|value| value.tag() == Tag::Card)
            {
                return placed(machine, card, span).map(|card| act(machine, card, 0));
            }
            let mut positions = 0..;
            items
                .each(machine, |machine, card| {
                    placed(machine, card, span).map(|card| act(machine, card, positions.next().unwrap_or(0))).is_some()
                })
                .then_some(())
        })
    }

    fn movement(&mut self, plan: &Plan, route: Route) -> Code<Flow> {
        let (cards, to, span) = (self.fold(&plan.terms[0]), self.place(&plan.terms[1]), plan.terms[0].span);
        if cards.operator == Operator::Stack {
            let card = self.value(&cards.operands[0]);
            return effect(move |machine| {
                let (card, to) = (card.get(machine), to.get(machine)?);
                let Some((from, at)) = machine.board.find(card) else { return Some(()) };
                let end = machine.board.count(from);
                turn(machine, from, at..end, route);
                machine.move_cards((from, at), end - at, to, route.to_bottom, false);
                Some(())
            });
        }
        let lay = move |machine: &mut Machine, card: u32, to: usize, position: usize| {
            if let Some(up) = route.face_up {
                machine.face(card, up);
            }
            machine.move_card(card, to as u32, if route.to_bottom { position as u32 } else { u32::MAX });
        };
        if cards.kinds() == Kinds::CARD {
            let card = self.value(&cards);
            return effect(move |machine| {
                let (card, to) = (card.get(machine), to.get(machine)?);
                placed(machine, card, span).map(|card| lay(machine, card, to, 0))
            });
        }
        // The destination is settled before any card moves.
        let slot = self.fresh_slot();
        let each = self.for_cards(&cards, false, move |machine, card, position| {
            lay(machine, card, machine.slots[slot].index(), position)
        });
        Box::new(move |machine| {
            let Some(zone) = to.get(machine) else { return Flow::Stop };
            machine.slots[slot] = Value::zone(zone);
            each(machine)
        })
    }

    fn transfer(&mut self, plan: &Plan, route: Route) -> Code<Flow> {
        let (destination, span) = (self.fold(&plan.terms[1]), plan.span);
        if destination.kinds() == Kinds::LIST {
            let piles = self.items(&destination, Sequence::Kept);
            return self.taking(plan, route, move |machine, from, count| {
                deal_round(machine, from, count, &piles, route, span)
            });
        }
        let to = self.place(&destination);
        self.taking(plan, route, move |machine, from, count| {
            let (to, at) = (to.get(machine)?, if route.from_bottom { 0 } else { machine.board.count(from) - count });
            turn(machine, from, at..at + count, route);
            let reversed = route.one_by_one && route.from_bottom == route.to_bottom && from != to;
            machine.move_cards((from, at), count, to, route.to_bottom, reversed);
            Some(())
        })
    }

    /// Works out where a transfer takes from and how many cards, for `deliver` to move.
    fn taking(
        &mut self,
        plan: &Plan,
        route: Route,
        deliver: impl Fn(&mut Machine, usize, usize) -> Option<()> + Send + Sync + 'static,
    ) -> Code<Flow> {
        let (from, span) = (self.place(&plan.terms[0]), plan.span);
        let (wanted, may_fail) = match plan.terms.get(2) {
            Some(count) => (self.root(count), !route.up_to),
            None => (Operand::Constant(Value(i64::MAX)), false),
        };
        Box::new(move |machine| {
            let (wanted, Some(from)) = (wanted.get(machine), from.get(machine)) else { return Flow::Stop };
            let held = machine.board.count(from);
            if wanted < Value(0) {
                machine.mistyped(span, "a whole number of cards", wanted);
                return Flow::Stop;
            } else if may_fail && wanted > Value(held as i64) {
                return super::plans::failure(machine, span);
            }
            machine.fuel -= (held / 64) as i64;
            deliver(machine, from, wanted.0.min(held as i64) as usize).map_or(Flow::Stop, |()| Flow::Next)
        })
    }

    fn ending(&mut self, ending: Ending, named: Option<&Term>, span: Span) -> Code<Flow> {
        let (named, players) = (named.map(|term| self.fold(term)), self.rules.zones.players());
        let named = named.map(|term| match term.kinds() {
            Kinds::LIST => self.items(&term, Sequence::Any),
            _ => {
                let zones = self.value(&term);
                let push = move |machine: &mut Machine| {
                    let zones = zones.get(machine);
                    each_zone(machine, zones, span, |machine, zone| machine.stack.push(Value::zone(zone)));
                };
                Items::pushed(Box::new(push), span)
            }
        });
        Box::new(move |machine| {
            machine.end(ending);
            let Some(named) = &named else { return Flow::Stop };
            let start = named.push(machine);
            let seats = &machine.stack[start..];
            let wins = |&seat: &usize| seats.contains(&Value::zone(seat)) == (ending == Ending::Won);
            machine.winners.extend((0..players).filter(wins).map(|seat| seat as u32));
            if let Some(&stray) = seats.iter().find(|seat| seat.exists() && seat.index_as(Tag::Zone) >= players) {
                machine.mistyped(span, "a player", stray);
            }
            machine.stack.truncate(start);
            Flow::Stop
        })
    }
}

/// Deals cards one at a time, round and round some piles.
fn deal_round(machine: &mut Machine, from: usize, count: usize, piles: &Items, route: Route, span: Span) -> Option<()> {
    let start = piles.push(machine);
    let (end, zones) = (machine.stack.len(), machine.board.piles.len());
    let stray = machine.stack[start..]
        .iter()
        .copied()
        .find(|pile| pile.index_as(Tag::Zone) >= zones)
        .or((start == end).then_some(Value::MISSING));
    let dealt = match stray {
        Some(stray) => wrong(machine, span, "piles to deal to", stray),
        None => machine.spend(count / 4, span).then_some(count),
    };
    let mut position = start;
    for _ in 0..dealt.unwrap_or(0) {
        let card = if route.from_bottom { machine.board.card_at(from, 0) } else { machine.board.top(from) }
            .unwrap_or_default();
        if let Some(up) = route.face_up {
            machine.face(card, up);
        }
        machine.move_card(card, machine.stack[position].index() as u32, if route.to_bottom { 0 } else { u32::MAX });
        position = if position + 1 == end { start } else { position + 1 };
    }
    machine.stack.truncate(start);
    dealt.map(|_| ())
}

fn exchange_cards(machine: &mut Machine, first: Value, second: Value, span: Span) -> Option<()> {
    let cards = [placed(machine, first, span)?, placed(machine, second, span)?];
    let place = |card: u32| match machine.board.places[card as usize] as usize {
        zone if machine.board.piles[zone].keeping == Keeping::Masked => Some((zone, 0)),
        _ => machine.board.find(Value::card(card as usize)),
    };
    let places = [place(cards[0])?, place(cards[1])?];
    // Within one pile, the lower card must move first.
    let (lower, upper) = if places[0] <= places[1] { (0, 1) } else { (1, 0) };
    for (card, (zone, at)) in [(cards[lower], places[upper]), (cards[upper], places[lower])] {
        machine.move_card(card, zone as u32, at as u32);
    }
    Some(())
}

fn exchange_piles(machine: &mut Machine, first: Value, second: Value, span: Span) -> Option<()> {
    if second.tag() != Tag::Zone {
        return wrong(machine, span, "a player or pile", second);
    }
    let (first, second) = (first.index(), second.index());
    let counts = [first, second].map(|zone| machine.board.count(zone));
    if first == second || !machine.spend((counts[0] + counts[1]) / 64, span) {
    } else if machine.board.piles[second].keeping == Keeping::Ordered {
        machine.move_cards((first, 0), counts[0], second, false, false);
        machine.move_cards((second, 0), counts[1], first, false, false);
    } else {
        let theirs: Vec<u32> = machine.board.cards(second).collect();
        machine.move_cards((first, 0), counts[0], second, false, false);
        theirs.into_iter().for_each(|card| machine.move_card(card, first as u32, u32::MAX));
    }
    Some(())
}

//! Compiles values.

use std::{cmp::Ordering, sync::Arc};

use super::{
    CompiledRoutine, Compiler, Mode, Operand,
    arithmetic::{calculate, compare, unordered},
    lists::Sequence,
};
use crate::{
    check::{Arithmetic, Column, Kinds, Operator, Query, Slots, Term},
    machine::Machine,
    model::{Code, Map, Span, Tag, Value, descend, limits},
};

#[inline]
pub fn card(found: Option<u32>) -> Value {
    found.map_or(Value::MISSING, |card| Value::card(card as usize))
}

impl Compiler<'_> {
    /// Compiles a whole value, as a plan holds it.
    pub fn root(&mut self, term: &Term) -> Operand {
        let term = self.fold(term);
        self.value(&term)
    }

    pub(super) fn value(&mut self, term: &Term) -> Operand {
        if let Some(table) = self.tabulated(term) {
            return table.into_value();
        }
        let operand = descend(|| self.plain_value(term));
        if self.mode == Mode::Observed { self.glimpsed(term, operand) } else { operand }
    }

    pub(super) fn values(&mut self, terms: &[Term]) -> Box<[Operand]> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn unary(
        &mut self,
        term: &Term,
        compute: impl Fn(&mut Machine, Value) -> Value + Send + Sync + 'static,
    ) -> Operand {
        match self.value(&term.operands[0]) {
            Operand::Slot(slot) => Operand::code(move |machine| compute(machine, machine.slots[slot])),
            operand => Operand::code(move |machine| {
                let value = operand.get(machine);
                compute(machine, value)
            }),
        }
    }

    fn plain_value(&mut self, term: &Term) -> Operand {
        let (operands, span) = (&term.operands, term.span);
        let of_zone = operands.first().is_some_and(|first| first.kinds() == Kinds::ZONE);
        match term.operator {
            Operator::Constant(value) => Operand::Constant(value),
            Operator::Slot(slot) => Operand::Slot(slot),
            Operator::Previous => Operand::code(|machine| machine.house_card(machine.house.previous())),
            Operator::Next => Operand::code(|machine| machine.house_card(machine.house.next())),
            Operator::HouseCount => Operand::code(|machine| Value(machine.house.card_count() as i64)),
            Operator::Field(column) => self.field(term, column),
            Operator::Filled(column) => {
                let column = self.rules.columns[column].clone();
                self.unary(term, move |machine, holder| {
                    let value = read_field(machine, &column, holder, span);
                    if holder.tag() == Tag::Card && !value.exists() {
                        let message = format!("{{}} has no `{}`, so this would store a missing value", column.name);
                        machine.fail(Code::Step, span, message, &[holder]);
                    }
                    value
                })
            }
            Operator::Total(slot) => self.unary(term, move |machine, total| {
                if !total.exists() && machine.slots[slot].exists() {
                    machine.fail(Code::Step, span, "a value here is missing, so the total would be lost", &[]);
                }
                total
            }),
            Operator::Label => {
                let labels = self.rules.labels.clone();
                self.unary(term, move |machine, value| match machine.board.definitions.get(value.index_as(Tag::Card)) {
                    Some(&definition) => labels.cards[definition as usize],
                    None => labels.zones.get(value.index_as(Tag::Zone)).copied().unwrap_or(Value::MISSING),
                })
            }
            Operator::Named => {
                let zones: Map<Value, Value> =
                    self.rules.labels.zones.iter().enumerate().map(|(zone, &name)| (name, Value::zone(zone))).collect();
                self.unary(term, move |machine, name| match zones.get(&name) {
                    Some(&zone) => zone,
                    None if matches!(name.tag(), Tag::Zone | Tag::Missing) => name,
                    None => machine.fail(Code::UnknownName, span, "no player or pile is called {}", &[name]),
                })
            }
            Operator::FirstCopy => self.unary(term, |machine, value| {
                let board = &machine.board;
                let Some(definition) = board.definitions.get(value.index_as(Tag::Card)) else { return value };
                let mut cards = (0..board.piles.len()).flat_map(|zone| board.cards(zone));
                cards
                    .find(|&card| board.definitions[card as usize] == *definition)
                    .map_or(value, |card| Value::card(card as usize))
            }),
            Operator::Player => {
                let players = self.rules.zones.players();
                self.unary(term, move |machine, value| {
                    if value.index_as(Tag::Zone) < players || !value.exists() {
                        value
                    } else {
                        machine.mistyped(span, "a player", value)
                    }
                })
            }
            Operator::Member(family) => {
                let (family, indices) = (self.rules.zones.families[family].clone(), self.values(operands));
                Operand::code(move |machine| {
                    let start = push_all(machine, &indices);
                    let zone = family.member(&machine.stack[start..]);
                    machine.stack.truncate(start);
                    zone.map_or(Value::MISSING, Value::zone)
                })
            }
            Operator::Ordinal(order) => {
                let order = self.rules.orders[order as usize].clone();
                self.unary(term, move |machine, value| match order.values.get_index_of(&value) {
                    Some(index) => Value(index as i64 + 1),
                    None if value.exists() => unordered(machine, value, Some(&order), span),
                    None => value,
                })
            }
            Operator::Conditional => {
                let (test, then, otherwise) =
                    (self.test(&operands[0]), self.value(&operands[1]), self.value(&operands[2]));
                Operand::code(
                    move |machine| if test.holds(machine) { then.get(machine) } else { otherwise.get(machine) },
                )
            }
            Operator::Arithmetic(operation) => self.arithmetic(operation, term),
            Operator::Count => self.count(term),
            Operator::Top if of_zone => {
                self.unary(term, |machine, zone| card(machine.board.top(zone.index_as(Tag::Zone))))
            }
            Operator::Bottom if of_zone => {
                self.unary(term, |machine, zone| card(machine.board.card_at(zone.index_as(Tag::Zone), 0)))
            }
            Operator::Top => self.of_items(&operands[0], |_, items| items.last().copied()),
            Operator::Bottom => self.of_items(&operands[0], |_, items| items.first().copied()),
            Operator::Item => self.item(term),
            Operator::Owner => self.unary(term, |machine, card| {
                let zone = machine.board.places.get(card.index_as(Tag::Card)).map(|&zone| zone as usize);
                zone.filter(|&zone| zone < machine.board.piles.len()).map_or(Value::MISSING, Value::zone)
            }),
            Operator::Position => self.unary(term, |machine, card| {
                machine.board.find(card).map_or(Value::MISSING, |(_, at)| Value(at as i64 + 1))
            }),
            Operator::Beneath => self.unary(term, |machine, upper| {
                card(machine.board.find(upper).and_then(|(zone, at)| machine.board.card_at(zone, at.checked_sub(1)?)))
            }),
            Operator::Neighbour(after) => {
                let neighbour = |zone: usize| {
                    let family = &self.rules.zones.family_of(zone).zones;
                    Value::zone(
                        family.start + (zone - family.start + if after { 1 } else { family.len() - 1 }) % family.len(),
                    )
                };
                let neighbours: Arc<[Value]> = (0..self.rules.zones.all.len()).map(neighbour).collect();
                self.unary(term, move |_, zone| {
                    neighbours.get(zone.index_as(Tag::Zone)).copied().unwrap_or(Value::MISSING)
                })
            }
            Operator::Points => {
                let scores = Slots::SCORES..self.rules.slots.variables;
                self.unary(term, move |machine, player| {
                    machine.slots[scores.clone()].get(player.index_as(Tag::Zone)).copied().unwrap_or(Value::MISSING)
                })
            }
            Operator::Query(
                query @ (Query::Tally | Query::First | Query::Sum | Query::Least | Query::Greatest),
                slot,
            ) => self.query(query, slot, term),
            Operator::Call(routine) => {
                let call = self.call(routine, operands, span, Value::MISSING, |routine, machine| match routine {
                    CompiledRoutine::Value(value) => value.get(machine),
                    CompiledRoutine::Plan(_) => Value::MISSING,
                });
                Operand::Code(call)
            }
            _ if term.operator.is_condition() => {
                let test = self.test(term);
                Operand::code(move |machine| Value::boolean(test.holds(machine)))
            }
            _ => self.gathered(term),
        }
    }

    fn field(&mut self, term: &Term, column: usize) -> Operand {
        let (column, span) = (self.rules.columns[column].clone(), term.span);
        self.unary(term, move |machine, holder| read_field(machine, &column, holder, span))
    }

    fn arithmetic(&mut self, operation: Arithmetic, term: &Term) -> Operand {
        let span = term.span;
        macro_rules! each_with_its_own_code {
            ($left:ident, $right:ident: $($name:ident),*) => {
                match operation {
                    $(Arithmetic::$name => Operand::code(move |machine| {
                        let (left, right) = ($left.get(machine), $right.get(machine));
                        calculate(machine, Arithmetic::$name, left, right, span)
                    }),)*
                    _ => Operand::code(move |machine| {
                        let (left, right) = ($left.get(machine), $right.get(machine));
                        calculate(machine, operation, left, right, span)
                    }),
                }
            };
        }
        let mut operands = self.values(&term.operands).into_iter();
        let left = operands.next().unwrap_or(Operand::Constant(Value::MISSING));
        if operands.len() > 1 {
            let rest: Box<[Operand]> = operands.collect();
            return Operand::code(move |machine| {
                rest.iter().fold(left.get(machine), |left, right| {
                    let right = right.get(machine);
                    calculate(machine, operation, left, right, span)
                })
            });
        }
        let right = operands.next().unwrap_or(Operand::Constant(Value(0)));
        each_with_its_own_code!(left, right: Add, Subtract, Multiply)
    }

    fn count(&mut self, term: &Term) -> Operand {
        let list = &term.operands[0];
        let counted = |found: Option<usize>| Value(found.unwrap_or(0) as i64);
        match list.operator {
            _ if list.kinds() == Kinds::ZONE => self.unary(term, move |machine, zone| {
                counted(machine.board.piles.get(zone.index_as(Tag::Zone)).map(|pile| pile.count as usize))
            }),
            Operator::Below => {
                self.unary(list, move |machine, card| counted(machine.board.find(card).map(|(_, at)| at)))
            }
            Operator::Above | Operator::Stack => {
                let own = usize::from(list.operator == Operator::Above);
                self.unary(list, move |machine, card| {
                    counted(machine.board.find(card).map(|(zone, at)| machine.board.count(zone) - at - own))
                })
            }
            _ => {
                let items = self.items(list, Sequence::Any);
                Operand::code(move |machine| Value(items.count(machine) as i64))
            }
        }
    }

    fn item(&mut self, term: &Term) -> Operand {
        let (list, number, span) = (self.value(&term.operands[0]), self.value(&term.operands[1]), term.span);
        Operand::code(move |machine| {
            let (list, number) = (list.get(machine), number.get(machine));
            let index = usize::try_from(number.0.wrapping_sub(1)).unwrap_or(usize::MAX);
            match list.tag() {
                _ if number.exists() && !number.is_integer() => machine.mistyped(span, "a whole number", number),
                Tag::Zone => card(machine.board.card_at(list.index(), index)),
                Tag::List | Tag::Missing => machine.pool.items(list).get(index).copied().unwrap_or(Value::MISSING),
                _ => machine.mistyped(span, "a list", list),
            }
        })
    }

    fn query(&mut self, query: Query, slot: usize, term: &Term) -> Operand {
        let sequence = if matches!(query, Query::Tally | Query::Sum) { Sequence::Any } else { Sequence::Kept };
        let selection = self.selection(&term.operands[0], slot, &term.operands[1], sequence);
        let (value, span) = (self.within_query(|compiler| compiler.value(&term.operands[2])), term.span);
        match query {
            Query::Tally => Operand::code(move |machine| Value(selection.count(machine) as i64)),
            Query::First => {
                Operand::code(
                    move |machine| {
                        if selection.each(machine, |_, _| false) { Value::MISSING } else { machine.slots[slot] }
                    },
                )
            }
            Query::Sum => Operand::code(move |machine| {
                let mut sum = Value(0);
                selection.each(machine, |machine, _| {
                    let part = value.get(machine);
                    sum = calculate(machine, Arithmetic::Add, sum, if part.exists() { part } else { Value(0) }, span);
                    true
                });
                sum
            }),
            _ => {
                let better = if query == Query::Least { Ordering::Less } else { Ordering::Greater };
                Operand::code(move |machine| {
                    let (mut best, mut record) = (Value::MISSING, Value::MISSING);
                    selection.each(
                        machine,
                        #[inline(always)]
                        |machine, item| {
                            let measure = value.get(machine);
                            let wins = if record.exists() {
                                compare(machine, measure, record, None, span) == Some(better)
                            } else {
                                measure.exists()
                            };
                            (best, record) = std::hint::select_unpredictable(wins, (item, measure), (best, record));
                            true
                        },
                    );
                    best
                })
            }
        }
    }

    /// A call of a routine. It uses the same local slots as its caller, so those are saved around it.
    pub(super) fn call<T: Copy + Send + Sync + 'static>(
        &mut self,
        routine: usize,
        arguments: &[Term],
        span: Span,
        failed: T,
        run: fn(&CompiledRoutine, &mut Machine) -> T,
    ) -> super::Code<T> {
        let (arguments, routines, locals) = (self.values(arguments), self.routines.clone(), self.rules.slots.locals);
        Box::new(move |machine| {
            if machine.calls >= limits::CALL_DEPTH {
                machine.fail(
                    Code::Limit,
                    span,
                    format!("calls are nested past the limit of {} deep", limits::CALL_DEPTH),
                    &[],
                );
            }
            let shared = routines.upgrade();
            let cost = 4 + (machine.slots.len() - locals) / 16;
            let Some(routines) = shared.as_ref().and_then(|shared| shared.get()).filter(|_| machine.spend(cost, span))
            else {
                return failed;
            };
            let start = push_all(machine, &arguments);
            let saved = machine.stack.len();
            machine.stack.extend_from_slice(&machine.slots[locals..]);
            machine.slots[locals..][..saved - start].copy_from_slice(&machine.stack[start..saved]);
            machine.calls += 1;
            let result = descend(|| run(&routines[routine], machine));
            machine.calls -= 1;
            machine.slots[locals..].copy_from_slice(&machine.stack[saved..]);
            machine.stack.truncate(start);
            result
        })
    }
}

/// Pushes each value on the stack, and says where they start.
pub fn push_all(machine: &mut Machine, operands: &[Operand]) -> usize {
    let start = machine.stack.len();
    for operand in operands {
        let value = operand.get(machine);
        machine.stack.push(value);
    }
    start
}

#[inline]
fn read_field(machine: &mut Machine, column: &Column, holder: Value, span: Span) -> Value {
    match machine.board.definitions.get(holder.index_as(Tag::Card)) {
        Some(&definition) => column.get(definition),
        None => match holder.tag() {
            Tag::Zone => column.zones.get(holder.index()).copied().unwrap_or(Value::MISSING),
            Tag::Object | Tag::Missing => {
                column.keys.iter().fold(holder, |object, &key| machine.pool.member(object, key))
            }
            _ => machine.mistyped(span, "a card, a pile or an object", holder),
        },
    }
}

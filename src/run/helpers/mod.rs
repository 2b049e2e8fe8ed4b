//! The helpers that both back ends call.

mod cards;
mod collections;
mod counters;
mod effects;
mod lists;
mod numbers;
mod probes;
mod speech;
mod subsets;
mod texts;
mod tokens;
mod values;

pub use numbers::{calculate, compare};

use super::Machine;
use crate::{
    check::{Library, Route},
    ir::{Helper, Passed},
    model::{Span, Tag, Value},
    state::Cover,
};

/// A helper as it is called: with four arguments, of which it reads those that it has, and where it is written.
pub type Callable = extern "C" fn(&mut Machine, Value, Value, Value, Value, Span) -> Value;

/// Wraps an expression of the machine, the span and the arguments that it names.
macro_rules! callable {
    (|$machine:pat_param, $span:pat_param $(, $argument:ident)*| $body:expr) => {{
        extern "C" fn call($machine: &mut Machine, first: Value, second: Value, third: Value, fourth: Value, $span: Span) -> Value {
            let [$($argument,)* ..] = [first, second, third, fourth];
            Outcome::value($body)
        }
        call
    }};
}

/// What a helper can give.
trait Outcome {
    fn value(self) -> Value;
}

impl Outcome for Value {
    fn value(self) -> Value {
        self
    }
}

impl Outcome for bool {
    fn value(self) -> Value {
        Value::boolean(self)
    }
}

impl Outcome for usize {
    fn value(self) -> Value {
        Value(self as i64)
    }
}

/// A card, or none.
impl Outcome for Option<u32> {
    fn value(self) -> Value {
        lists::card(self)
    }
}

/// An action, which gives nothing only after a fault.
impl Outcome for Option<()> {
    fn value(self) -> Value {
        Value::MISSING
    }
}

impl Outcome for () {
    fn value(self) -> Value {
        Value::MISSING
    }
}

fn passed<T: Passed>(word: Value) -> T {
    T::from_word(word)
}

pub fn callable(helper: Helper) -> Callable {
    match helper {
        Helper::Calculate => {
            callable!(|machine, span, left, right, operation| calculate(machine, passed(operation), left, right, span))
        }
        Helper::Compare => callable!(|machine, span, left, right, comparison, order| {
            compare(machine, passed(comparison), left, right, order.exists().then(|| order.index()), span)
        }),
        Helper::Ordinal => {
            callable!(|machine, span, value, order| numbers::ordinal(machine, value, order.index(), span))
        }
        Helper::RangeEnd => callable!(|machine, span, low, high| numbers::range_end(machine, low, high, span)),

        Helper::House => callable!(|machine, _, fact| values::house(machine, passed(fact))),
        Helper::Field => {
            callable!(|machine, span, holder, column| values::field(machine, holder, column.index(), span))
        }
        Helper::Label => callable!(|machine, _, value| values::label(machine, value)),
        Helper::Named => callable!(|machine, span, name| values::named(machine, name, span)),
        Helper::FirstCopy => callable!(|machine, span, card| values::first_copy(machine, card, span)),
        Helper::Player => callable!(|machine, span, value| values::player(machine, value, span)),
        Helper::Member => callable!(|machine, _, offset, index, family, axis| values::member(
            machine,
            offset,
            index,
            family.index(),
            axis.index()
        )),
        Helper::Neighbour => callable!(|machine, _, zone, places| values::neighbour(machine, zone, places.0)),
        Helper::Team => callable!(|machine, _, player| {
            machine.rules.teams.get(player.index_as(Tag::Zone)).copied().unwrap_or(Value::MISSING)
        }),
        Helper::CheckIndex => callable!(|machine, span, index, variable| {
            _ = index.exists().then(|| counters::holder(machine, variable.index(), index, span))
        }),
        Helper::Library => callable!(|machine, span, function, first, second, third| {
            library(machine, passed(function), [first, second, third], span)
        }),
        Helper::Equal => callable!(|machine, span, left, right| {
            values::spend_on_list(machine, left, span) && values::are_equal(&machine.state, left, right)
        }),
        Helper::HasTwinBelow => callable!(|machine, _, card| counters::has_twin_below(machine, card)),
        Helper::Same => callable!(|machine, span, left, right| {
            values::spend_on_list(machine, left, span) && values::are_same(&machine.state, left, right)
        }),
        Helper::Truth => callable!(|machine, span, value| values::truth(machine, value, span)),

        Helper::Count => callable!(|machine, span, list| lists::count(machine, list, span)),
        Helper::Top => callable!(|machine, span, list| lists::end(machine, list, false, span)),
        Helper::Bottom => callable!(|machine, span, list| lists::end(machine, list, true, span)),
        Helper::Item => callable!(|machine, span, list, number| lists::item(machine, list, number, span)),
        Helper::ItemAt => callable!(|machine, _, list, position| {
            machine.state.pool.items(list).get(position.index()).copied().unwrap_or(Value::MISSING)
        }),
        Helper::Contains => callable!(|machine, span, list, item| lists::contains(machine, list, item, span)),
        Helper::Items => callable!(|machine, span, list| lists::items(machine, list, span)),
        Helper::Piles => callable!(|machine, span, piles| lists::piles(machine, piles, span)),
        Helper::Position => callable!(|machine, span, card| cards::position(machine, card, span)),
        Helper::Beneath => {
            callable!(|machine, _, card| machine.state.as_card(card).and_then(|card| machine.state.beneath(card)))
        }
        Helper::Upon => {
            callable!(|machine, _, card| machine.state.as_card(card).and_then(|card| machine.state.upon(card)))
        }
        Helper::StackMask => callable!(|machine, _, card| cards::stack_mask(&machine.state, card)),
        Helper::ZonesOf => callable!(|machine, _, mask| Value::mask(machine.state.zones_of(mask.bits()))),

        Helper::Push => callable!(|machine, span, value| lists::push(machine, value, span)),
        Helper::Pop => callable!(|machine, _| machine.state.stack_mut().pop().unwrap_or(Value::MISSING)),
        Helper::Height => callable!(|machine, _| machine.state.stack().len()),
        Helper::Gather => callable!(|machine, span, height| lists::gather(machine, height.index(), span)),
        Helper::Reverse => callable!(|machine, _, height| lists::reverse(machine, height.index())),
        Helper::Sort => callable!(|machine, span, height| collections::sort(machine, height.index(), span)),
        Helper::Widen => callable!(|machine, _, length| machine.widen(length.index())),
        Helper::RunDry => callable!(|machine, span| machine.run_dry(span)),

        Helper::MoveCard => callable!(|machine, span, card, to, route, to_span| {
            cards::move_card(machine, (card, span), (to, Span::unpack(to_span.0)), passed(route))
        }),
        Helper::LayCard => callable!(|machine, span, card, to, _route, to_span| {
            cards::move_card(machine, (card, span), (to, Span::unpack(to_span.0)), Route::default())
        }),
        Helper::MoveCards => callable!(|machine, span, list, to, route, to_span| {
            cards::move_cards(machine, (list, span), (to, Span::unpack(to_span.0)), passed(route))
        }),
        Helper::MoveStacked => callable!(|machine, span, height, to, route, to_span| {
            cards::move_stacked(machine, (height.index(), span), (to, Span::unpack(to_span.0)), passed(route))
        }),
        Helper::MoveMasked => callable!(|machine, span, mask, to, route, to_span| {
            cards::move_masked(machine, (mask.bits(), span), (to, Span::unpack(to_span.0)), passed(route))
        }),
        Helper::MoveStack => callable!(|machine, _, card, to, route, to_span| {
            cards::move_stack(machine, card, (to, Span::unpack(to_span.0)), passed(route))
        }),
        Helper::CanTake => {
            callable!(|machine, span, count, from| cards::taking(machine, count, from, false, span).is_some())
        }
        Helper::Transfer => callable!(|machine, span, count, from, to, route| cards::transfer(
            machine,
            count,
            from,
            to,
            passed(route),
            span
        )),
        Helper::Deal => callable!(|machine, span, count, from, to, route| cards::deal(
            machine,
            count,
            from,
            to,
            passed(route),
            span
        )),
        Helper::Exchange => callable!(|machine, span, first, second| cards::exchange(machine, first, second, span)),
        Helper::Flip => callable!(|machine, span, list, up| cards::flip(machine, list, up == Value::TRUE, span)),
        Helper::Shuffle => callable!(|machine, span, zone| effects::shuffle(machine, zone, span)),
        Helper::Create => callable!(|machine, span, card, to, creation, to_span| {
            tokens::create(machine, (card, span), (to, Span::unpack(to_span.0)), passed(creation))
        }),
        Helper::Destroy => callable!(|machine, span, cards| tokens::destroy(machine, cards, span)),
        Helper::Roll => callable!(|machine, _, count| machine.state.pick(count.index())),
        Helper::Pick => callable!(|machine, _, height| effects::pick(machine, height.index())),
        Helper::SetCounter => callable!(|machine, span, variable, index, value| {
            counters::set(machine, variable.index(), index, value, span)
        }),
        Helper::Assign => callable!(|machine, _, word, value| machine.state.set_word(word.index(), value)),
        Helper::Score => callable!(|machine, span, points, player, player_span| {
            effects::score(machine, points, (player, Span::unpack(player_span.0)), span)
        }),
        Helper::Inform => callable!(|machine, _| {
            machine.state.inform();
            machine.state.is_watched()
        }),
        Helper::Cover => callable!(|machine, _, cover, creations| {
            (machine.state.cover, machine.covert_creations) = (Cover::ALL[cover.index()], creations);
        }),
        Helper::Say => {
            callable!(|machine, span, count, audience| speech::say(machine, count.index(), (audience, span)))
        }
        Helper::Show => callable!(|machine, span, cards, audience, audience_span, by_place| {
            speech::show(machine, cards, (audience, Span::unpack(audience_span.0)), by_place == Value::TRUE, span)
        }),
        Helper::End => callable!(|machine, span, ending, players, named| {
            effects::end(machine, passed(ending), (named == Value::TRUE).then_some(players), span)
        }),
        Helper::Trick => callable!(|machine, span, party, counterparty, moves| {
            effects::trick(machine, party, counterparty, moves == Value::TRUE, span)
        }),
        Helper::Blank => {
            callable!(|machine, span, holder, column| values::refuse_blank(machine, holder, column.index(), span))
        }
        Helper::LostTotal => callable!(|machine, span| values::refuse_lost_total(machine, span)),

        Helper::BeginNote => callable!(|machine, _| machine.with_log(|log| log.current = Default::default())),
        Helper::Operand => callable!(|machine, span, value| probes::operand(machine, value, span)),
        Helper::Blame => callable!(|machine, span| machine.with_log(|log| log.current.blame = span)),
        Helper::Glimpse => callable!(|machine, _, value| probes::glimpse(machine, value)),
        Helper::GlimpsePile => callable!(|machine, _, pile| probes::glimpse_pile(machine, pile)),
        Helper::GlimpseCopies => callable!(|machine, _, card| probes::glimpse_copies(machine, card)),
        Helper::GlimpseVariable => {
            callable!(|machine, _, variable, index| probes::glimpse_variable(machine, variable.index(), index))
        }
        Helper::KeepSecret => callable!(|machine, _| probes::keep_secret(machine)),
        Helper::EndNote => callable!(|machine, span, holds, explained| {
            probes::end_note(machine, holds == Value::TRUE, explained == Value::TRUE, span)
        }),
        Helper::Reject => callable!(|machine, span, option, count, noted| {
            probes::reject(machine, option.index(), count.index(), noted == Value::TRUE, span)
        }),
        Helper::Accept => callable!(|machine, _| machine.with_log(|log| _ = log.notes.pop())),
        Helper::Performed => callable!(|machine, _, card| probes::performed(machine, card)),
        Helper::CannotPerform => callable!(|machine, span, card| effects::cannot_perform(machine, card, span)),
    }
}

fn library(machine: &mut Machine, function: Library, [first, second, third]: [Value; 3], span: Span) -> Value {
    match function {
        Library::Subsets | Library::Choices => {
            subsets::subsets(machine, first, second, function == Library::Choices, span)
        }
        Library::Distinct => collections::distinct(machine, first, span),
        Library::Reverse => collections::reverse(machine, first, span),
        Library::Without => collections::without(machine, first, second, span),
        Library::Slice => collections::slice(machine, first, second, span),
        Library::Replace => collections::replace(machine, first, second, third, span),
        Library::Listed if matches!(first.tag(), Tag::List | Tag::Zone | Tag::Missing) => first,
        Library::Listed => machine.state.pool.list(&[first]),
        Library::HasText => texts::test(machine, [first, second], span, |text, part| text.contains(part)),
        Library::StartsWith => texts::test(machine, [first, second], span, |text, part| text.starts_with(part)),
        Library::Split => texts::split(machine, first, second, span),
        Library::Length => texts::convert(machine, first, span, |_, text| Value(text.chars().count() as i64)),
        Library::LowerCase => texts::convert(machine, first, span, |pool, text| pool.text(&text.to_lowercase())),
        Library::Number => texts::convert(machine, first, span, texts::number),
        Library::Round => numbers::round(machine, first, second, span),
    }
}

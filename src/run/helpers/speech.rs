//! Saying things, and showing cards.

use super::{cards::Written, lists::spread};
use crate::{
    model::{Span, Tag, Value},
    run::Machine,
    state::{Audience, Event},
};

/// The seats that a player or a list of them stands for. True stands for everyone.
fn audience(machine: &mut Machine, (named, span): Written) -> Audience {
    let players = match named.tag() {
        _ if named == Value::TRUE => return None,
        Tag::List => machine.state.pool.items(named).to_vec(),
        _ => vec![named],
    };
    let seat = |player: Value| super::values::player(machine, player, span).as_index(Tag::Zone);
    Some(players.into_iter().filter_map(seat).collect())
}

pub fn say(machine: &mut Machine, count: usize, to: Written) {
    let (audience, start) = (audience(machine, to), machine.state.stack().len() - count);
    machine.state.tell(|state| Event::Said { values: state.stack()[start..].to_vec(), audience });
    machine.state.stack_mut().truncate(start);
}

/// A card that is missing, or lies nowhere, is passed over.
pub fn show(machine: &mut Machine, cards: Value, to: Written, by_place: bool, span: Span) {
    let items = match cards.tag() {
        Tag::Card => vec![cards],
        _ => {
            let start = spread(machine, cards, span);
            machine.state.stack_mut().split_off(start)
        }
    };
    if let Some(&stray) = items.iter().find(|item| item.exists() && item.tag() != Tag::Card) {
        machine.mistyped(span, "a card", stray);
    }
    let audience = audience(machine, to);
    machine.state.tell(|state| {
        let cards = items.into_iter().filter_map(|item| state.as_card(item));
        Event::Shown { cards: cards.filter(|&card| state.zone_of(card).is_some()).collect(), audience, by_place }
    });
}

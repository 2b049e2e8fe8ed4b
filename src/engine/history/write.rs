//! Writes a history, by stepping a copy of the table back to the start of its trail.

use crate::{
    engine::{Table, terms::Terms},
    model::{Problem, limits},
    state::{Event, Holder, NOWHERE, State},
    syntax::Json,
};

#[derive(Default)]
pub struct Written<'t> {
    pub entries: Vec<Json<'t>>,
    pub needs_format_2: bool,
}

/// With `compact`, each entry is turned into text at once, so that one that is too long is refused early.
pub fn write<'t>(table: &'t Table, terms: &mut Terms<'t, '_>, compact: bool) -> Result<Written<'t>, Problem> {
    let (mut written, mut bytes) = (Written::default(), 0);
    if table.machine.state.trail().is_empty() {
        return Ok(written);
    }
    let (mut state, mut spelled) = (table.machine.state.clone(), table.spelled.iter().rev().peekable());
    state.watch(true);
    while !state.trail().is_empty() {
        let (length, is_recorded) = (state.trail().len(), state.last_step_is_recorded());
        state.clear_events();
        state.step_back_keeping_copies();
        if !is_recorded {
            continue;
        }
        let played = spelled.next_if(|(after, _)| *after == length).map(|(_, text)| text.as_str());
        let mut members = entry(terms, &state, played)?;
        // Before an entry for the house's first card there can be no step.
        if table.has_whole_history && state.trail().is_empty() && state.house().index() > 0 {
            members.push(("first", Json::Boolean(true)));
        }
        written.needs_format_2 |= members.iter().any(|(key, _)| matches!(*key, "first" | "waits"));
        let entry = if compact { Json::Object(members).compacted() } else { Json::Object(members) };
        bytes += if let Json::Compacted(text) = &entry { text.len() } else { 0 };
        if bytes >= limits::INPUT_BYTES {
            return Err(Problem::too_large("written out, this table"));
        }
        written.entries.push(entry);
    }
    written.entries.reverse();
    Ok(written)
}

/// The entry for the step that has just been undone.
fn entry<'t>(
    terms: &mut Terms<'t, '_>,
    state: &State,
    played: Option<&'t str>,
) -> Result<Vec<(&'t str, Json<'t>)>, Problem> {
    let (names, house) = (terms.names, state.house());
    let card = names.key(house.current().unwrap_or_default());
    let mut members = vec![("card", card), ("index", Json::number(house.index()))];
    members.extend(played.map(|text| ("move", Json::text(text))));
    let changes = state.events().iter().rev().filter_map(|event| change(terms, state, event).transpose());
    let changes = changes.collect::<Result<Vec<_>, _>>()?;
    members.extend((!changes.is_empty()).then_some(("changes", Json::List(changes))));
    match state.events().first() {
        Some(Event::Stepped { index, next, stretch }) if next <= index => {
            members.push(("again", Json::number(next)));
            members.extend((!stretch.is_empty()).then(|| ("house", names.nested(stretch.iter().copied()))));
            members.extend((house.tricks_made() > 0).then(|| ("dropped", names.nested(house.made().iter().copied()))));
        }
        Some(&Event::Waited { tricks }) => {
            members.push(("waits", Json::Boolean(true)));
            members.extend((tricks > 0).then(|| ("tricks", Json::number(tricks))));
        }
        _ => {}
    }
    Ok(members)
}

fn change<'t>(terms: &mut Terms<'t, '_>, state: &State, event: &Event) -> Result<Option<Json<'t>>, Problem> {
    let (names, rules) = (terms.names, terms.names.rules);
    let zone = |zone: u32| if zone == NOWHERE { Json::Null } else { Json::text(rules.zones.name(zone as usize)) };
    let tagged = |kind: &'t str, members: Vec<(&'t str, Json<'t>)>| {
        Ok(Some(Json::Object(std::iter::once(("kind", Json::text(kind))).chain(members).collect())))
    };
    let (kind, members) = match *event {
        Event::Moved { ref cards, passage } => {
            let mut members = vec![
                ("cards", Json::list(cards.iter().map(|&card| names.key(state.definition(card))))),
                ("from", zone(passage.from)),
                ("at", Json::number(passage.at)),
                ("to", zone(passage.to)),
                ("place", Json::number(passage.place)),
            ];
            members.extend(passage.reversed.then_some(("reversed", Json::Boolean(true))));
            let copy = (passage.to == NOWHERE).then(|| terms.copies.since_leaving(cards[0])).flatten();
            members.extend(copy.map(|number| ("copy", Json::number(number))));
            ("move", members)
        }
        Event::Flipped { place: Some(place), .. } => {
            ("flip", vec![("in", zone(place.zone as u32)), ("at", Json::number(place.position))])
        }
        Event::Shuffled { zone: pile, ref was, draws, .. } => {
            let was = Json::list(was.iter().map(Json::number));
            ("shuffle", vec![("in", zone(pile)), ("was", was), ("draws", Json::number(draws.0))])
        }
        Event::Set { holder, place, was, .. } => {
            let (variable, pile) = match holder {
                Holder::Variable(variable) => (variable, None),
                Holder::PileCounter(counter) => {
                    let (variable, pile) = rules.pile_counter(counter);
                    (variable, Some(pile))
                }
                Holder::CardCounter { slot, .. } => (state.card_counter(slot), place.map(|place| place.zone)),
                Holder::Score(seat) => {
                    return tagged("score", vec![("player", zone(seat as u32)), ("was", terms.write(was)?)]);
                }
                Holder::Picks => return tagged("pick", vec![("was", Json::number(was.0))]),
            };
            let mut members = vec![("variable", Json::text(rules.variable_name(variable)))];
            members.extend(pile.map(|pile| ("in", zone(pile as u32))));
            members.extend(place.map(|place| ("at", Json::number(place.position))));
            members.push(("was", terms.write_in(state, was)?));
            ("set", members)
        }
        Event::Ended => ("end", Vec::new()),
        Event::Flipped { place: None, .. }
        | Event::Waited { .. }
        | Event::Stepped { .. }
        | Event::Tricked { .. }
        | Event::Untricked(_)
        | Event::Dropped
        | Event::Created { .. }
        | Event::Said { .. }
        | Event::Shown { .. }
        | Event::Told => return Ok(None),
    };
    tagged(kind, members)
}

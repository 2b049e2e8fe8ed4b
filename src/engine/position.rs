//! Reads where a table stands: its house, hands, piles, scores and chance.

use std::sync::Arc;

use super::faults::placed;
use crate::{
    check::{Catalogue, Ending, Rules},
    model::{Code, Node, Problem, Problems, Shape, Span, Tree, Value, either, limits, plural, quoted},
    state::{CLOSE, Deal, Holder, House, OPEN, Spot, State},
    syntax::placed_cards,
};

/// A nested list of cards, flattened.
#[derive(Default)]
pub struct Flattened {
    pub tokens: Vec<u32>,
    pub cards: usize,
    /// The last trick's place, and the position of the card that made it.
    latest_trick: Option<(Span, usize)>,
}

pub fn flatten(list: Node<'_>, cards: &Catalogue, problems: &mut Problems) -> Flattened {
    fn add(list: Node<'_>, depth: usize, cards: &Catalogue, flat: &mut Flattened, problems: &mut Problems) {
        let (mut maker, mut following) = (None, 0);
        for item in list.items() {
            if !item.is(Shape::List) {
                // Houses mostly list cards as they are defined, and a look at the next saves a cache miss.
                let guess = Some(following)
                    .filter(|&next| next < cards.definition_count() && cards.key(list.tree, next) == item);
                let definition = guess.or_else(|| cards.resolve(item, problems)).unwrap_or(0);
                flat.tokens.push(definition as u32);
                (maker, following) = (Some(flat.cards), definition + 1);
                flat.cards += 1;
                continue;
            } else if depth >= limits::TRICK_DEPTH {
                return problems.add(Problem::new(
                    Code::Limit,
                    item.span(),
                    format!("tricks are nested past the limit of {} deep", limits::TRICK_DEPTH),
                ));
            }
            match maker {
                Some(maker) => {
                    flat.latest_trick =
                        flat.latest_trick.filter(|&(_, latest)| latest > maker).or(Some((item.span(), maker)))
                }
                None => problems.add(Problem::new(
                    Code::Position,
                    item.span(),
                    "this trick has no card before it to have made it",
                )),
            }
            flat.tokens.push(OPEN);
            add(item, depth + 1, cards, flat, problems);
            flat.tokens.push(CLOSE);
        }
    }
    let mut flat = Flattened { tokens: Vec::with_capacity(list.items().len()), ..Flattened::default() };
    add(list, 0, cards, &mut flat, problems);
    flat
}

fn too_long(list: Node<'_>) -> Problem {
    Problem::new(Code::Limit, list.span(), format!("this passes the limit of {} cards in one sequence", limits::CARDS))
}

/// Tells which definitions are the card that `key` stands for. Cards in place are the same if their values are.
pub fn same_card<'a>(cards: &'a Catalogue, key: Node<'a>, tree: &'a Tree) -> impl Fn(u32) -> bool + 'a {
    let exact = cards.find(key);
    move |definition| {
        Some(definition as usize) == exact
            || (key.is(Shape::Object) && cards.key(tree, definition as usize).same_value(key))
    }
}

/// The same, where the card's place is known: one written in place may have been corrected since.
pub fn may_be<'a>(cards: &'a Catalogue, key: Node<'a>, tree: &'a Tree) -> impl Fn(u32) -> bool + 'a {
    let exact = cards.find(key);
    move |definition| {
        Some(definition as usize) == exact || (key.is(Shape::Object) && cards.is_in_place(tree, definition as usize))
    }
}

pub fn house(table: Node<'_>, cards: &Catalogue, problems: &mut Problems) -> Option<House> {
    let errors = problems.errors.len();
    let flat = flatten(table.at("house"), cards, problems);
    if flat.cards > limits::CARDS {
        problems.add(too_long(table.at("house")));
    }
    let index = (problems.errors.len() == errors && !problems.is_full())
        .then(|| current(table, cards, &flat))
        .and_then(|index| problems.keep(index))?;
    let is_waiting = table.at("history").items().next_back().is_some_and(|entry| entry.flag("waits"));
    if let Some(waiting) = table.get("waiting").filter(|_| table.flag("waiting") && !is_waiting) {
        let message = "this table was saved while a plan was waiting, and only its history says where that plan was";
        let help = "restore the history, or remove `waiting` to start the current card's plan again from here";
        problems.add(Problem::new(Code::History, waiting.span(), message).help(help));
    }
    if let Some((trick, _)) = flat.latest_trick.filter(|&(_, maker)| maker >= index + usize::from(is_waiting)) {
        let problem = Problem::new(
            Code::Position,
            trick,
            "this trick's card has not been considered yet, so it cannot have made it",
        );
        problems.add(
            placed(problem, table.get("current").map(Node::span))
                .help("remove the trick, or make a later card current"),
        );
    }
    let gap = flat
        .tokens
        .iter()
        .enumerate()
        .filter(|&(_, &token)| token < CLOSE)
        .nth(index)
        .map_or(flat.tokens.len(), |(gap, _)| gap);
    Some(House::new(flat.tokens, gap))
}

fn current(table: Node<'_>, cards: &Catalogue, flat: &Flattened) -> Result<usize, Problem> {
    let (key, index) = match (table.get("current").filter(|key| !key.is(Shape::Null)), table.get("index")) {
        (Some(key), index) => (key, index),
        (None, Some(index)) => {
            return Err(Problem::new(Code::Position, index.span(), "`index` needs a `current` card"));
        }
        (None, None) => return Ok(if table.get("current").is_some() { flat.cards } else { 0 }),
    };
    let is_current = same_card(cards, key, table.tree);
    let in_house = || flat.tokens.iter().copied().filter(|&token| token < CLOSE);
    let places_of = |test: &dyn Fn(u32) -> bool| -> Vec<usize> {
        in_house().enumerate().filter(|&(_, definition)| test(definition)).map(|(place, _)| place).collect()
    };
    let mut places = places_of(&is_current);
    let is_elsewhere = index.is_some_and(|index| places.iter().all(|&place| Some(place as u64) != index.whole()));
    if places.is_empty() || is_elsewhere {
        let corrected = places_of(&may_be(cards, key, table.tree));
        if index.is_some() || corrected.len() == 1 {
            places = corrected;
        }
    }
    let candidates = || either(places.iter().map(usize::to_string));
    match (&places[..], index) {
        ([], _) => {
            let problem = Problem::new(Code::Position, key.span(), "the current card is not in the house");
            Err(problem.suggest(
                key.characters(),
                in_house().filter_map(|definition| cards.key(table.tree, definition as usize).text()),
            ))
        }
        ([only], None) => Ok(*only),
        (_, None) => {
            let message =
                format!("the current card stands {} times in the house, so the table needs an `index`", places.len());
            let mut problem =
                Problem::new(Code::Position, key.span(), message).help(format!("give `index` as {}", candidates()));
            let mut position = 0;
            placed_cards(table, &mut |card| {
                if places.iter().take(4).any(|&place| place == position) {
                    problem.labels.push((card.span(), format!("index {position}")));
                }
                position += 1;
            });
            Err(problem)
        }
        (_, Some(index)) => {
            places.iter().copied().find(|&place| Some(place as u64) == index.whole()).ok_or_else(|| {
                Problem::new(Code::Position, index.span(), "the current card is not at this `index`")
                    .help(format!("it is at {}", candidates()))
            })
        }
    }
}

/// A whole number that the schema has let through, unless it is too large.
pub fn whole(node: Node<'_>, most: u64) -> Result<u64, Problem> {
    let value = if node.is(Shape::Null) { Some(0) } else { node.whole() };
    value
        .filter(|&value| value <= most)
        .ok_or_else(|| Problem::new(Code::Position, node.span(), format!("expected a whole number up to {most}")))
}

pub fn zone(name: Node<'_>, rules: &Rules, players_only: bool) -> Result<usize, Problem> {
    let (noun, count) = if players_only { ("player", rules.zones.players()) } else { ("player or pile", usize::MAX) };
    let found = rules.zones.all.get_index_of(name.characters()).filter(|&zone| zone < count);
    found.ok_or_else(|| Problem::unknown(noun, name.characters(), name.span(), rules.zones.all.keys().take(count)))
}

/// Reads a deal's ids. A last `...` leaves the rest to chance.
pub fn deal<'a>(
    ids: impl Iterator<Item = (&'a str, Option<Span>)>,
    rules: &Rules,
    tree: &Tree,
) -> Result<Arc<Deal>, Problem> {
    let mut ids: Vec<_> = ids.collect();
    let open = ids.pop_if(|(id, _)| matches!(*id, "..." | "…")).is_some();
    let card = |(id, span): (&str, Option<Span>)| {
        let unknown = || {
            placed(Problem::unplaced(Code::Request, format!("the deal names an unknown card, {}", quoted(id))), span)
                .suggest(id, rules.cards.ids(tree))
        };
        rules.cards.find_id(tree, id).map(|definition| definition as u32).ok_or_else(unknown)
    };
    Ok(Arc::new(Deal { cards: ids.into_iter().map(card).collect::<Result<_, _>>()?, open }))
}

/// Lays the cards on an empty table, and gives it its scores, chance and outcome.
pub fn state(table: Node<'_>, rules: &Rules, mut state: State, problems: &mut Problems) -> State {
    state.set_recording(false);
    let mut unlaid = if rules.zones.all.is_empty() { Vec::new() } else { rules.cards.first.to_vec() };
    for (name, list) in table.at("players").members().chain(table.at("piles").members()) {
        let zone = rules.zones.all.get_index_of(name.characters()).unwrap_or_default();
        if list.items().len() > limits::CARDS {
            problems.add(too_long(list));
        }
        let next_copy = |definition: usize| {
            unlaid[definition] += 1;
            unlaid[definition] - 1
        };
        let mut cards: Vec<u32> = list.items().filter_map(|card| rules.cards.find(card)).map(next_copy).collect();
        for position in table.at("faceDown").at(name.characters()).items() {
            match position.whole().and_then(|position| cards.get(position as usize)) {
                Some(&card) => state.face(card, false),
                None => problems.add(Problem::new(
                    Code::Position,
                    position.span(),
                    format!("{} has {}", quoted(name.characters()), plural(cards.len(), "card")),
                )),
            }
        }
        if rules.zones.family_of(zone).sorted {
            cards.sort_unstable();
        }
        cards.into_iter().for_each(|card| state.move_card(card, zone as u32, Spot::TOP));
    }
    problems.keep(read_rest(table, rules, &mut state));
    state.set_recording(true);
    state
}

fn read_rest(table: Node<'_>, rules: &Rules, state: &mut State) -> Result<(), Problem> {
    for (name, positions) in table.at("faceDown").members() {
        if state.count(zone(name, rules, false)?) == 0 && positions.items().len() > 0 {
            let message = format!("{} has no cards", quoted(name.characters()));
            return Err(Problem::new(Code::Position, positions.span(), message));
        }
    }
    for (name, score) in table.at("scores").members() {
        let score = state.pool.datum(score);
        state.set(Holder::Score(zone(name, rules, true)?), score);
    }
    state.seed = whole(table.at("seed"), u64::MAX)?;
    state.set_draws(whole(table.at("draws"), 1 << 60)?);
    state.set(Holder::Picks, Value(whole(table.at("picks"), 1 << 60)? as i64));
    state.deal = table
        .get("deal")
        .map(|ids| deal(ids.items().map(|id| (id.characters(), Some(id.span()))), rules, table.tree))
        .transpose()?;
    let outcome = table.at("outcome");
    match serde_json::from_value(outcome.at("result").to_value()).ok() {
        // That the house ran out is plain from the house.
        Some(Ending::Finished) if state.house().current().is_some() => {
            Err(Problem::new(Code::Position, outcome.span(), "the house has not run out"))
        }
        Some(Ending::Finished) | None => Ok(()),
        Some(ending) => {
            let winners = outcome.at("winners").items().map(|name| zone(name, rules, true).map(|seat| seat as u32));
            state.end(ending, winners.collect::<Result<Vec<_>, _>>()?);
            Ok(())
        }
    }
}

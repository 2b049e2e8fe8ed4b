//! A table's `history`: written from the trail, and read back into one.

use super::{
    faults::Names,
    position::{flatten, may_be, whole, zone},
    terms::Terms,
};
use crate::{
    check::{Rules, Slots},
    machine::{Block, Change, Event, Keeping, Machine, NOWHERE},
    model::{Code, Map, Node, Problem, Problems, Shape, Value, limits},
    syntax::Json,
};

/// Steps a copy of the machine back to the start of its trail, writing down what is undone.
/// `spelled` has each move's text, by the trail's length after it.
pub fn write<'t>(names: Names<'t, '_>, spelled: &'t [(usize, String)]) -> Result<Vec<Json<'t>>, Problem> {
    let (mut entries, mut spelled) = (Vec::new(), spelled.iter().rev().peekable());
    if names.machine.trail.is_empty() {
        return Ok(entries);
    }
    let (mut machine, terms) = (names.machine.clone(), Terms::new(names, &|_| true));
    machine.log = Some(Box::default());
    while !machine.trail.is_empty() {
        let (length, recorded) = (machine.trail.len(), machine.last_step_is_recorded());
        machine.step_back();
        let events = machine.log.as_mut().map(|log| std::mem::take(&mut log.events)).unwrap_or_default();
        let Some(card) = machine.house.current().filter(|_| recorded) else { continue };
        let mut entry = vec![("card", names.key(card)), ("index", Json::number(machine.house.index()))];
        entry.extend(
            spelled.next_if(|(after, _)| *after == length).map(|(_, text)| ("move", Json::text(text.as_str()))),
        );
        let changes =
            events.iter().rev().filter_map(|event| change(&terms, event).transpose()).collect::<Result<Vec<_>, _>>()?;
        entry.extend((!changes.is_empty()).then_some(("changes", Json::List(changes))));
        if let Some(Event::Stepped { index, next, stretch }) = events.first() {
            entry.extend((next <= index).then(|| ("again", Json::number(next))));
            entry.extend((!stretch.is_empty()).then(|| ("house", names.nested(stretch.iter().copied()))));
        }
        entries.push(Json::Object(entry));
    }
    entries.reverse();
    Ok(entries)
}

fn change<'t>(terms: &Terms<'t, '_>, event: &Event) -> Result<Option<Json<'t>>, Problem> {
    let (names, rules) = (terms.names, terms.names.rules);
    let zone = |zone: u32| if zone == NOWHERE { Json::Null } else { Json::text(rules.zones.name(zone as usize)) };
    let (kind, members) = match *event {
        Event::Moved { ref cards, block, reversed } => {
            let cards = Json::list(cards.iter().map(|&card| names.key(names.machine.board.definitions[card as usize])));
            let mut members = vec![
                ("cards", cards),
                ("from", zone(block.from)),
                ("at", Json::number(block.at)),
                ("to", zone(block.to)),
                ("place", Json::number(block.place)),
            ];
            members.extend(reversed.then_some(("reversed", Json::Boolean(true))));
            ("move", members)
        }
        Event::Flipped { zone: holder, at, .. } => ("flip", vec![("in", zone(holder)), ("at", Json::number(at))]),
        Event::Shuffled { zone: holder, ref was, draws } => (
            "shuffle",
            vec![
                ("in", zone(holder)),
                ("was", Json::list(was.iter().map(Json::number))),
                ("draws", Json::number(draws.0)),
            ],
        ),
        Event::Set { slot, was } => {
            match slot.checked_sub(rules.slots.variables).and_then(|variable| rules.variables.get_index(variable)) {
                Some((name, _)) => ("set", vec![("variable", Json::text(name.as_str())), ("was", terms.write(was)?)]),
                None => ("score", vec![("player", zone((slot - Slots::SCORES) as u32)), ("was", terms.write(was)?)]),
            }
        }
        Event::Ended => ("end", Vec::new()),
        _ => return Ok(None),
    };
    Ok(Some(Json::Object([vec![("kind", Json::text(kind))], members].concat())))
}

/// Gives the machine the trail that its history stands for, if undoing each change in turn shows that it fits.
pub fn read(
    table: Node<'_>,
    rules: &Rules,
    values: &Map<u32, Value>,
    machine: &mut Machine,
) -> Result<Vec<(usize, String)>, Problem> {
    let entries = table.at("history").items();
    if entries.len() == 0 {
        return Ok(Vec::new());
    }
    machine.board.permanent = usize::MAX;
    let mut reader = Reader { rules, values, past: machine.clone(), trail: Vec::new(), kept: Vec::new() };
    let mut spelled = Vec::new();
    for entry in entries.rev() {
        spelled.extend(entry.get("move").map(|text| (reader.trail.len(), text.characters().to_owned())));
        reader.entry(entry)?;
    }
    let Reader { past, mut trail, kept, .. } = reader;
    trail.reverse();
    past.board.definitions[machine.board.definitions.len()..]
        .iter()
        .for_each(|&definition| _ = machine.board.create(definition));
    (machine.board.permanent, machine.pool) = (past.board.places.len(), past.pool);
    (machine.trail, machine.kept) = (trail, kept.into_iter().rev().flatten().collect());
    Ok(spelled.into_iter().rev().map(|(later, text)| (machine.trail.len() - later, text)).collect())
}

struct Reader<'a> {
    rules: &'a Rules,
    values: &'a Map<u32, Value>,
    /// The table with all that has been read undone.
    past: Machine,
    /// Both are latest first.
    trail: Vec<Change>,
    kept: Vec<Vec<u32>>,
}

fn misfit(node: Node<'_>, reason: &str) -> Problem {
    Problem::new(Code::History, node.span(), format!("the history does not fit the table: {reason}"))
        .help("the position was changed after it was saved; restore it, or remove `history` to give up stepping back")
}

fn position(node: Node<'_>) -> Result<u32, Problem> {
    whole(node, limits::CARDS as u64).map(|position| position as u32)
}

impl Reader<'_> {
    fn undo(&mut self, change: Change, kept: Vec<u32>) {
        self.past.kept.extend(&kept);
        self.kept.extend((!kept.is_empty()).then_some(kept));
        self.past.undo(change);
        self.trail.push(change);
    }

    fn entry(&mut self, entry: Node<'_>) -> Result<(), Problem> {
        let (index, again) = (position(entry.at("index"))?, entry.get("again").map(position).transpose()?);
        let (next, mut problems) = (again.unwrap_or(index + 1), Problems::default());
        let mut stretch = flatten(entry.at("house"), &self.rules.cards, &mut problems).tokens;
        if let Some(problem) = problems.errors.pop() {
            return Err(problem);
        } else if self.past.house.index() < next as usize
            || (self.past.ending.is_some() && self.past.house.index() != next as usize)
        {
            return Err(misfit(entry, "this step does not lead to where the house is"));
        }
        while self.past.house.index() > next as usize {
            self.past.house.retreat(|_| {});
        }
        let is_in_place = |definition: u32| self.rules.cards.is_in_place(entry.tree, definition as usize);
        self.past.house.correct(&mut stretch, is_in_place);
        if if again.is_some() {
            next > index || !self.past.house.can_go_on(index as usize, &stretch)
        } else {
            !stretch.is_empty()
        } {
            return Err(misfit(entry, "the house cannot have gone back like this"));
        }
        self.undo(Change::Step { index, next, kept: stretch.len() as u32 }, stretch);
        if !self.past.house.current().is_some_and(may_be(&self.rules.cards, entry.at("card"), entry.tree)) {
            return Err(misfit(entry.at("card"), "another card is at this index of the house"));
        }
        entry.at("changes").items().rev().try_for_each(|change| self.change(change))?;
        if self.past.ending.is_some() {
            return Err(misfit(entry, "the table has an outcome, and its last step did not end the game"));
        }
        Ok(())
    }

    fn change(&mut self, change: Node<'_>) -> Result<(), Problem> {
        let rules = self.rules;
        let (undone, kept) = match change.kind() {
            "move" => return self.movement(change),
            "flip" => {
                let card =
                    self.past.board.card_at(zone(change.at("in"), rules, false)?, position(change.at("at"))? as usize);
                (Change::Flip { card: card.ok_or_else(|| misfit(change, "no card is there"))? }, Vec::new())
            }
            "shuffle" => {
                let zone = zone(change.at("in"), rules, false)?;
                let (pile, was) = (
                    &self.past.board.piles[zone],
                    change.at("was").items().map(position).collect::<Result<Vec<_>, _>>()?,
                );
                let mut sorted = was.clone();
                sorted.sort_unstable();
                if pile.keeping != Keeping::Ordered || !sorted.into_iter().eq(0..pile.count) {
                    return Err(misfit(change, "this is not an order of the pile's cards"));
                }
                let draws = Value(whole(change.at("draws"), 1 << 60)? as i64);
                (
                    Change::Shuffle { zone: zone as u32, draws },
                    was.into_iter().map(|now| pile.cards[now as usize]).collect(),
                )
            }
            "set" => {
                let name = change.at("variable");
                let variable = rules.variables.get_index_of(name.characters());
                let variable = variable.ok_or_else(|| {
                    Problem::unknown("variable", name.characters(), name.span(), rules.variables.keys())
                })?;
                (
                    Change::Set {
                        slot: (rules.slots.variables + variable) as u32,
                        was: self.values[&change.at("was").span().start],
                    },
                    Vec::new(),
                )
            }
            "score" => {
                let slot = (Slots::SCORES + zone(change.at("player"), rules, true)?) as u32;
                (Change::Set { slot, was: self.past.pool.datum(change.at("was")) }, Vec::new())
            }
            _ if self.past.ending.is_none() => return Err(misfit(change, "the game has not ended here")),
            _ => (Change::End, Vec::new()),
        };
        self.undo(undone, kept);
        Ok(())
    }

    fn movement(&mut self, change: Node<'_>) -> Result<(), Problem> {
        let side = |name: Node<'_>| {
            if name.is(Shape::Null) { Ok(NOWHERE) } else { zone(name, self.rules, false).map(|zone| zone as u32) }
        };
        let (from, to, at, place) = (
            side(change.at("from"))?,
            side(change.at("to"))?,
            position(change.at("at"))?,
            position(change.at("place"))?,
        );
        let (listed, board) = (change.at("cards").items(), &mut self.past.board);
        let lying = |(key, position): (Node<'_>, usize)| {
            let card = match self.rules.cards.find(key) {
                Some(definition) if to == NOWHERE && from != NOWHERE => Some(board.create(definition as u32)),
                _ => board
                    .card_at(to as usize, position)
                    .filter(|&card| may_be(&self.rules.cards, key, key.tree)(board.definitions[card as usize])),
            };
            card.ok_or_else(|| misfit(key, "this card is not where the step left it"))
        };
        let cards = listed.zip(place as usize..).map(lying).collect::<Result<Vec<u32>, _>>()?;
        let (count, piles) = (cards.len() as u32, &self.past.board.piles);
        let ordered = |zone: u32| piles.get(zone as usize).is_some_and(|pile| pile.keeping == Keeping::Ordered);
        if ordered(from) && at + if from == to { count } else { 0 } > piles[from as usize].count {
            return Err(misfit(change.at("at"), "the pile has fewer cards than this"));
        }
        let undone = match cards[..] {
            [] => return Err(misfit(change, "this moves no card")),
            _ if from == NOWHERE && ordered(to) && place + count == piles[to as usize].count => {
                Change::Copies { zone: to, count }
            }
            [card] => Change::Card { card, from, at },
            _ if ordered(from) && ordered(to) => {
                Change::Block(Block { from, at, to, place, count }, change.flag("reversed"))
            }
            _ => return Err(misfit(change, "these cards cannot have moved together")),
        };
        self.undo(undone, Vec::new());
        Ok(())
    }
}

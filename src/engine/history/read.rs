//! Reads a history into a trail, undoing each change on a copy of the table to see that it fits.

use crate::{
    check::{Index, Rules},
    engine::{
        copies::{Finder, number_in},
        counters,
        position::{flatten, may_be, whole, zone},
    },
    model::{Code, Map, Node, Problem, Problems, Shape, Value, limits},
    state::{CLOSE, Change, Holder, Keeping, NOWHERE, OPEN, Place, Spot, State},
};

/// Whether the history says that it goes back to the opening.
pub fn is_complete(table: Node<'_>) -> bool {
    let starts = |entry: Node<'_>| entry.flag("first") || entry.at("index").whole() == Some(0);
    table.get("history").is_some_and(|history| history.items().next().is_none_or(starts))
}

/// Whether a card came onto the table, or left it.
pub fn makes_cards(table: Node<'_>) -> bool {
    let mut changes = table.at("history").items().flat_map(|entry| entry.at("changes").items());
    changes.any(|change| change.kind() == "move" && ["from", "to"].iter().any(|side| change.at(side).is(Shape::Null)))
}

/// Gives the state its trail, and gives each move's text by the trail's length after it.
pub fn read(
    table: Node<'_>,
    rules: &Rules,
    values: &Map<u32, Value>,
    copies: Finder,
    state: &mut State,
) -> Result<Vec<(usize, String)>, Problem> {
    let entries: Vec<Node<'_>> = table.at("history").items().collect();
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    let (past, numbers_copies) = (state.for_reading_history(), table.at("version").whole() >= Some(2));
    let mut reader = Reader { rules, values, copies, numbers_copies, past, trail: Vec::new(), kept: Vec::new() };
    let mut spelled = Vec::new();
    for (number, &entry) in entries.iter().enumerate().rev() {
        spelled.extend(entry.get("move").map(|text| (reader.trail.len(), text.characters().to_owned())));
        let waited = entries[..number].last().copied().filter(|earlier| earlier.flag("waits"));
        reader.entry(entry, waited).map_err(|problem| match entries.last() {
            Some(last) if last.flag("waits") && problem.code == Code::History => problem.help(
                "the position was changed while a plan was waiting; restore it, and step back to the plan's start to edit it",
            ),
            _ => problem,
        })?;
    }
    let Reader { past, mut trail, kept, .. } = reader;
    trail.reverse();
    let spelled = spelled.into_iter().rev().map(|(later, text)| (trail.len() - later, text)).collect();
    state.adopt(past, trail, kept.into_iter().rev().flatten().collect());
    Ok(spelled)
}

struct Reader<'a> {
    rules: &'a Rules,
    values: &'a Map<u32, Value>,
    copies: Finder,
    /// Format 1 does not say which copy left the table.
    numbers_copies: bool,
    /// The table with all that has been read undone.
    past: State,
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
        self.past.undo_saved(change, &kept);
        self.kept.extend((!kept.is_empty()).then_some(kept));
        self.trail.push(change);
    }

    /// `waited` is the entry before, if the plan waited after that.
    fn entry(&mut self, entry: Node<'_>, waited: Option<Node<'_>>) -> Result<(), Problem> {
        if waited.is_some_and(|earlier| earlier.at("index").whole() != entry.at("index").whole()) {
            return Err(misfit(entry, "the plan before this step was still waiting"));
        }
        if entry.flag("waits") { self.wait(entry) } else { self.finish(entry) }?;
        if !self.past.house().current().is_some_and(may_be(&self.rules.cards, entry.at("card"), entry.tree)) {
            return Err(misfit(entry.at("card"), "another card is at this index of the house"));
        }
        let earlier_tricks = waited.map_or(Ok(0), |earlier| position(earlier.at("tricks")))? as usize;
        while self.past.house().tricks_made() > earlier_tricks {
            self.undo(Change::Trick, Vec::new());
        }
        let mut sets = Vec::new();
        for change in entry.at("changes").items().rev() {
            sets.extend((change.kind() == "set").then(|| (self.trail.len(), change.at("was"))));
            self.change(change)?;
        }
        // Copies are numbered as they lay before the step.
        for (number, written) in sets.into_iter().rev() {
            if let Change::Set { was, .. } = &mut self.trail[number] {
                *was = self.copies.resolve(&mut self.past, *was, written)?;
            }
        }
        if self.past.ending().is_some() {
            return Err(misfit(entry, "the table has an outcome, and its last step did not end the game"));
        }
        Ok(())
    }

    fn wait(&mut self, entry: Node<'_>) -> Result<(), Problem> {
        let house = self.past.house();
        if house.index() != position(entry.at("index"))? as usize || entry.get("again").is_some() {
            return Err(misfit(entry, "the plan that waits after this step is not the current card's"));
        } else if house.tricks_made() != position(entry.at("tricks"))? as usize {
            return Err(misfit(entry, "the waiting plan has made another number of tricks"));
        }
        self.undo(Change::Wait, Vec::new());
        Ok(())
    }

    fn tokens(&self, list: Node<'_>) -> Result<Vec<u32>, Problem> {
        let mut problems = Problems::default();
        let tokens = flatten(list, &self.rules.cards, &mut problems).tokens;
        problems.errors.pop().map_or(Ok(tokens), Err)
    }

    /// Undoes the end of a plan, and the steps after it that have no entry.
    fn finish(&mut self, entry: Node<'_>) -> Result<(), Problem> {
        let (index, again) = (position(entry.at("index"))?, entry.get("again").map(position).transpose()?);
        let (next, mut stretch) = (again.unwrap_or(index + 1), self.tokens(entry.at("house"))?);
        let reached = self.past.house().index();
        if reached < next as usize || (self.past.ending().is_some() && reached != next as usize) {
            return Err(misfit(entry, "this step does not lead to where the house is"));
        }
        (next as usize..reached).for_each(|_| self.past.retreat());
        let (house, cards) = (self.past.house(), &self.rules.cards);
        house.correct(&mut stretch, |definition| cards.is_in_place(entry.tree, definition as usize));
        let fits = match again {
            Some(_) => next <= index && house.can_go_on(index as usize, &stretch),
            None => stretch.is_empty() && entry.get("dropped").is_none(),
        };
        if !fits {
            return Err(misfit(entry, "the house cannot have gone back like this"));
        }
        self.undo(Change::Step { index, next, kept: stretch.len() as u32 }, stretch);
        let mut dropped = Vec::new();
        for trick in entry.at("dropped").items() {
            let cards = self.tokens(trick)?.into_iter().filter(|&token| token < CLOSE);
            dropped.extend([OPEN].into_iter().chain(cards).chain([CLOSE]));
        }
        if !dropped.is_empty() {
            self.undo(Change::Dropped { kept: dropped.len() as u32 }, dropped);
        }
        Ok(())
    }

    fn change(&mut self, change: Node<'_>) -> Result<(), Problem> {
        let (rules, layout) = (self.rules, *self.past.layout());
        let set = |holder: Holder, was: Value| Change::Set { word: layout.word_of(holder) as u32, was };
        let undone = match change.kind() {
            "move" => self.movement(change)?,
            "shuffle" => return self.shuffle(change),
            "flip" => Change::Flip { card: self.card_at(change)? },
            "set" => set(self.holder(change)?, self.values[&change.at("was").span().start]),
            "pick" => set(Holder::Picks, Value(whole(change.at("was"), 1 << 60)? as i64)),
            "score" => {
                set(Holder::Score(zone(change.at("player"), rules, true)?), self.past.pool.datum(change.at("was")))
            }
            _ if self.past.ending().is_none() => return Err(misfit(change, "the game has not ended here")),
            _ => Change::End,
        };
        self.undo(undone, Vec::new());
        Ok(())
    }

    /// The card at the place that a change gives.
    fn card_at(&self, change: Node<'_>) -> Result<u32, Problem> {
        let (zone, position) = (zone(change.at("in"), self.rules, false)?, position(change.at("at"))? as usize);
        self.past.card_at(Place { zone, position }).ok_or_else(|| misfit(change, "no card is there"))
    }

    /// The variable or the counter that a change set.
    fn holder(&self, change: Node<'_>) -> Result<Holder, Problem> {
        let (name, variables) = (change.at("variable"), &self.rules.variables);
        let unknown = || Problem::unknown("variable", name.characters(), name.span(), variables.keys());
        let (variable, _, declared) = variables.get_full(name.characters()).ok_or_else(unknown)?;
        match (declared.index, change.get("in")) {
            (None, None) => Ok(Holder::Variable(variable)),
            (Some(Index::Family { .. }), Some(pile)) => counters::of_pile(name, pile, self.rules),
            (Some(Index::Cards { slot }), Some(_)) => Ok(Holder::CardCounter { card: self.card_at(change)?, slot }),
            (None, Some(_)) => Err(misfit(change, "this variable is no counter")),
            (Some(_), None) => Err(misfit(change, "this variable is a counter, and the change does not say whose")),
        }
    }

    fn shuffle(&mut self, change: Node<'_>) -> Result<(), Problem> {
        let zone = zone(change.at("in"), self.rules, false)?;
        let was = change.at("was").items().map(position).collect::<Result<Vec<_>, _>>()?;
        let (cards, mut sorted) = (self.past.cards(zone).collect::<Vec<_>>(), was.clone());
        sorted.sort_unstable();
        if self.past.keeping(zone) != Keeping::Ordered || !sorted.into_iter().eq(0..cards.len() as u32) {
            return Err(misfit(change, "this is not an order of the pile's cards"));
        }
        let draws = Value(whole(change.at("draws"), 1 << 60)? as i64);
        self.undo(
            Change::Shuffle { zone: zone as u32, draws },
            was.into_iter().map(|now| cards[now as usize]).collect(),
        );
        Ok(())
    }

    /// The card that comes back onto the table when a move is undone.
    fn returning(&mut self, key: Node<'_>, change: Node<'_>) -> Option<u32> {
        let definition = self.rules.cards.find(key)? as u32;
        let held = match number_in(change) {
            Some(number) => Some(self.copies.absent(&mut self.past, definition, number)),
            None => self.copies.unnumbered(definition).filter(|_| !self.numbers_copies),
        };
        Some(held.filter(|&card| self.past.zone_of(card).is_none()).unwrap_or_else(|| self.past.create(definition)))
    }

    fn movement(&mut self, change: Node<'_>) -> Result<Change, Problem> {
        let side = |name: Node<'_>| (!name.is(Shape::Null)).then(|| zone(name, self.rules, false)).transpose();
        let (from, to) = (side(change.at("from"))?, side(change.at("to"))?);
        let (at, place) = (position(change.at("at"))? as usize, position(change.at("place"))? as usize);
        let (mut next, mut cards) =
            (to.and_then(|zone| self.past.card_at(Place { zone, position: place })), Vec::new());
        for key in change.at("cards").items() {
            let card = match (from, to) {
                (Some(_), None) => self.returning(key, change),
                _ => next.filter(|&card| may_be(&self.rules.cards, key, key.tree)(self.past.definition(card))),
            };
            cards.push(card.ok_or_else(|| misfit(key, "this card is not where the step left it"))?);
            next = card.and_then(|card| self.past.upon(card));
        }
        let (past, count) = (&self.past, cards.len());
        let is_ordered = |zone: Option<usize>| zone.is_some_and(|zone| past.keeping(zone) == Keeping::Ordered);
        // `at` counts without the cards that moved.
        let under = at.checked_sub(1).map(|under| if from == to && under >= place { under + count } else { under });
        let spot = match from.zip(under).map(|(zone, position)| past.card_at(Place { zone, position })) {
            Some(None) if is_ordered(from) => {
                return Err(misfit(change.at("at"), "the pile has fewer cards than this"));
            }
            Some(None) => Spot::TOP,
            under => Spot::over(under.flatten()),
        };
        let source = from.map_or(NOWHERE, |zone| zone as u32);
        match (&cards[..], to) {
            ([], _) => Err(misfit(change, "this moves no card")),
            (_, Some(zone)) if from.is_none() && is_ordered(to) && next.is_none() => {
                Ok(Change::Copies { zone: zone as u32, count: count as u32 })
            }
            (&[card], _) => Ok(Change::Card { card, from: source, spot }),
            (&[lowest, ..], _) if is_ordered(from) && is_ordered(to) => {
                Ok(Change::Block { lowest, count: count as u32, from: source, spot, reversed: change.flag("reversed") })
            }
            _ => Err(misfit(change, "these cards cannot have moved together")),
        }
    }
}

//! Reports of steps: what each did, and why.

use std::fmt;

use super::{Outcome, Table, typing};
use crate::{
    check::Slots,
    machine::{Event, NOWHERE, Note},
    model::{Error, Node, OrderedMap, Place, Set, Span, Tag, Tree, Value, plural, printable, shorten},
    syntax::{Plans, read_json, value_as_text},
};

/// Lists of more cards than this are cut short.
const MOST_SHOWN: usize = 13;

/// How much a table reports of each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Nothing, which is the default.
    None,
    /// What the step did.
    Effects,
    /// Also how each of its conditions came out.
    Reasons,
}

/// One step, taken or undone. All its text is printable, and holds nothing hidden from the viewer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Which step of the table this is, from 1.
    pub number: u64,
    /// Whether it was taken, rather than undone.
    pub forward: bool,
    /// The label of the card that was considered.
    pub card: String,
    /// How many tricks that card is in.
    pub depth: usize,
    /// Who decided. An undone step does not say.
    pub player: Option<String>,
    /// The move, if it was a decision.
    pub played: Option<String>,
    /// What it did; for an undone step, what the undoing did.
    pub effects: Vec<Effect>,
    /// Where the card's plan is written. Only with [`Detail::Reasons`].
    pub plan: Option<Place>,
    /// How each condition came out. Only with [`Detail::Reasons`].
    pub explanations: Vec<Explanation>,
}

/// One thing that a step did. Cards are given by their labels, and hidden ones as `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Effect {
    /// A trick was made. With `moved`, the counterparty was left with no cards.
    Trick { party: String, counterparty: String, cards: Vec<String>, moved: bool },
    /// A trick left the house.
    Untrick { cards: Vec<String> },
    /// Cards went from one place to another. Copies come from nowhere, and go there when undone.
    Move { cards: Vec<String>, from: Option<String>, to: Option<String> },
    /// A card was turned face up.
    Reveal { card: String },
    /// A pile was shuffled, or had its order restored.
    Shuffle { pile: String, undone: bool },
    /// A variable changed.
    Set { variable: String, value: String },
    /// A score changed.
    Score { player: String, total: String },
    /// A plan said something.
    Say { text: String },
    /// The game ended.
    End { outcome: Outcome },
}

/// How one condition came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The condition, in the text form.
    pub condition: String,
    /// Where it is written.
    pub place: Place,
    /// Whether it held.
    pub holds: bool,
    /// Each operand that was computed, in the text form, with its value.
    pub operands: Vec<(String, String)>,
}

/// Cards side by side, with commas if a label has spaces of its own.
pub(crate) fn card_list(cards: &[String]) -> String {
    let shown = &cards[..cards.len().min(MOST_SHOWN)];
    let list = shown.join(if shown.iter().any(|card| card.contains(' ')) { ", " } else { " " });
    match cards.len() - shown.len() {
        _ if cards.len() > 1 && cards.iter().all(|card| card == "?") => plural(cards.len(), "card"),
        0 => list,
        more => format!("{list} … {more} more"),
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trick { party, counterparty, cards, moved } => {
                write!(
                    formatter,
                    "{party} tricks {counterparty}{} [{}]",
                    if *moved { " by move" } else { "" },
                    card_list(cards)
                )
            }
            Self::Untrick { cards } => write!(formatter, "trick undone [{}]", card_list(cards)),
            Self::Move { cards, from: Some(from), to: None } => {
                write!(formatter, "{from} gives up {}", card_list(cards))
            }
            Self::Move { cards, to, .. } => {
                write!(formatter, "{} to {}", card_list(cards), to.as_deref().unwrap_or_default())
            }
            Self::Reveal { card } => write!(formatter, "{card} turned up"),
            Self::Shuffle { pile, undone } => {
                write!(formatter, "{pile} {}", if *undone { "unshuffled" } else { "shuffled" })
            }
            Self::Set { variable, value } => write!(formatter, "{variable} = {value}"),
            Self::Score { player, total } => write!(formatter, "{player} has {total}"),
            Self::Say { text } => write!(formatter, "“{text}”"),
            Self::End { outcome } => outcome.fmt(formatter),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", if self.holds { "yes" } else { "no" }, self.condition)?;
        let operands: Vec<String> =
            self.operands.iter().map(|(operand, value)| format!("{operand} is {value}")).collect();
        if operands.is_empty() { Ok(()) } else { write!(formatter, " ({})", operands.join(", ")) }
    }
}

/// The card that a step is about to consider, and how many tricks it is in.
pub(super) type Before = (Option<u32>, usize);

impl Table {
    /// The report of the last step taken or undone, if [`Table::watch`] asked for reports.
    ///
    /// ```
    /// let mut table = coupes::Table::from_text("card hello { say \"Hello\" }  house hello")?;
    /// table.watch(coupes::Detail::Effects);
    /// table.step()?;
    /// assert_eq!(table.last_step().unwrap().effects[0].to_string(), "“Hello”");
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn last_step(&self) -> Option<&Step> {
        self.last_step.as_ref()
    }

    #[inline]
    pub(super) fn begin_step(&mut self) -> Result<Before, Error> {
        self.machine.with_log(|log| (log.events, log.notes, log.rejections) = Default::default());
        self.check_room().map(|()| (self.machine.house.current(), self.machine.house.depth()))
    }

    /// `decider` is there if the step was a move.
    #[inline]
    pub(super) fn end_step(&mut self, before: Before, decider: Option<Option<usize>>) {
        self.steps += 1;
        if self.detail != Detail::None {
            let played = decider.and(self.spelled.last()).map(|(_, text)| text.clone());
            self.last_step = Some(self.report(before, true, played, decider.flatten()));
        }
    }

    pub(super) fn report_step_back(&mut self, played: Option<String>) {
        self.machine.with_log(|log| (log.events, log.notes) = Default::default());
        // Undoing forgets copies, whose labels the report still needs.
        let permanent = std::mem::replace(&mut self.machine.board.permanent, usize::MAX);
        self.machine.step_back();
        self.machine.board.permanent = permanent;
        self.last_step =
            Some(self.report((self.machine.house.current(), self.machine.house.depth()), false, played, None));
    }

    fn report(&self, (card, depth): Before, forward: bool, played: Option<String>, decider: Option<usize>) -> Step {
        let (names, log) = (self.names(), self.machine.log.as_deref());
        let (events, notes) = log.map_or((&[][..], &[][..]), |log| (&log.events, &log.notes));
        let (effects, shown) = self.effects(events, forward);
        let place = |span: Span| Place::new(names.tree, self.own_span(span, card), "");
        let explain = |note: &Note| Explanation {
            condition: self.wording(note.span),
            place: place(note.span),
            holds: note.holds,
            operands: note
                .operands
                .iter()
                .filter(|(span, _)| *span != note.span)
                .map(|&(span, value)| (self.wording(span), names.show(value, &|card| self.sees(card))))
                .collect(),
        };
        Step {
            number: self.steps + u64::from(!forward),
            forward,
            card: card.map(|card| names.label(card)).unwrap_or_default(),
            depth,
            player: decider.map(|seat| printable(names.rules.zones.name(seat)).into_owned()),
            played: played.map(|text| {
                if self.viewer.is_none() || self.viewer == decider {
                    printable(&text).into_owned()
                } else {
                    self.censored(&text, &shown)
                }
            }),
            effects,
            plan: card
                .and_then(|card| self.plan_node(card))
                .filter(|_| forward && self.detail == Detail::Reasons)
                .map(|plan| Place::new(names.tree, plan.span(), "")),
            explanations: notes.iter().filter(|note| self.may_explain(note)).map(explain).collect(),
        }
    }

    /// A move without the ids of cards that the viewer neither sees nor saw move.
    fn censored(&self, text: &str, shown: &Set<u32>) -> String {
        let (names, board) = (self.names(), &self.machine.board);
        let hidden = |card: &u32| !self.sees(*card) && !shown.contains(&board.definitions[*card as usize]);
        let secret: Set<String> =
            (0..board.places.len() as u32).filter(hidden).map(|card| names.word(Value::card(card as usize))).collect();
        let is_secret =
            |word: &str| secret.contains(word) || word.split(['[', ',', ']']).any(|item| secret.contains(item));
        let words = typing::words(text)
            .into_iter()
            .map(|word| word.text)
            .enumerate()
            .map(|(position, word)| if position > 0 && is_secret(&word) { "?".to_owned() } else { word });
        printable(&typing::join_words(&words.collect::<Vec<_>>())).into_owned()
    }

    /// Whether a condition read no card that is hidden from the viewer.
    pub(super) fn may_explain(&self, note: &Note) -> bool {
        note.glimpsed.iter().all(|&(zone, face_down)| self.sees_in(zone, face_down))
    }

    /// The effects of some events, and the definitions that the viewer saw move.
    fn effects(&self, events: &[Event], forward: bool) -> (Vec<Effect>, Set<u32>) {
        let (names, board) = (self.names(), &self.machine.board);
        let zone = |zone: usize| printable(names.rules.zones.name(zone)).into_owned();
        let side = |side: Option<usize>| side.map_or_else(|| "house".to_owned(), zone);
        let labels = |cards: &[u32], seen: bool| {
            cards.iter().map(|&card| if seen { names.label(card) } else { "?".into() }).collect()
        };
        let flipped =
            events.iter().filter_map(|event| if let Event::Flipped { card, .. } = event { Some(*card) } else { None });
        let flipped = flipped.fold(Set::default(), |mut odd, card| (odd.remove(&card) || odd.insert(card), odd).1);
        // What goes between the same two places, or to the same variable, is told once.
        let (mut effects, mut shown) = (OrderedMap::<(usize, u32, u32), Effect>::default(), Set::default());
        for (position, event) in events.iter().enumerate() {
            let effect = match *event {
                Event::Tricked { party, counterparty, ref cards, moves } => {
                    let seen = [party, counterparty]
                        .iter()
                        .any(|side| side.is_none_or(|zone| self.sees_in(zone as u32, false)));
                    let open = party.is_none()
                        || counterparty.is_none()
                        || self.viewer.is_none()
                        || board.face_down.iter().all(|&word| word == 0);
                    Effect::Trick {
                        party: side(party),
                        counterparty: side(counterparty),
                        cards: labels(cards, seen && open),
                        moved: moves,
                    }
                }
                Event::Untricked(ref cards) => Effect::Untrick { cards: labels(cards, true) },
                Event::Moved { ref cards, block, .. } => {
                    let (from, to) = if forward { (block.from, block.to) } else { (block.to, block.from) };
                    let named = |side: u32| (side != NOWHERE).then(|| zone(side as usize));
                    let entry = effects.entry((0, from, to)).or_insert_with(|| Effect::Move {
                        cards: Vec::new(),
                        from: named(from),
                        to: named(to),
                    });
                    let Effect::Move { cards: told, .. } = entry else { continue };
                    for &card in cards {
                        let (down, definition) = (board.is_face_down(card), board.definitions[card as usize]);
                        let shows = |side: u32, down: bool| side != NOWHERE && self.sees_in(side, down);
                        let seen = shows(to, down) || shows(from, down != flipped.contains(&card));
                        shown.extend(seen.then_some(definition));
                        told.push(if seen { names.label(definition) } else { "?".into() });
                    }
                    continue;
                }
                Event::Flipped { card, face_up: true, .. } if forward && flipped.contains(&card) && self.sees(card) => {
                    Effect::Reveal { card: names.label(board.definitions[card as usize]) }
                }
                Event::Shuffled { zone: pile, .. } => Effect::Shuffle { pile: zone(pile as usize), undone: !forward },
                Event::Set { slot, .. } => {
                    let value = names.show(self.machine.slots[slot], &|card| self.sees(card));
                    effects.insert(
                        (0, slot as u32, NOWHERE - 1),
                        match slot
                            .checked_sub(names.rules.slots.variables)
                            .and_then(|variable| names.rules.variables.get_index(variable))
                        {
                            Some((name, _)) => Effect::Set { variable: printable(name).into_owned(), value },
                            None => Effect::Score { player: zone(slot - Slots::SCORES), total: value },
                        },
                    );
                    continue;
                }
                Event::Said(ref values) => Effect::Say { text: values.iter().map(|&value| self.said(value)).collect() },
                Event::Ended if let Some(outcome) = self.outcome().filter(|_| forward) => Effect::End { outcome },
                _ => continue,
            };
            effects.insert((position + 1, 0, 0), effect);
        }
        (effects.into_values().collect(), shown)
    }

    fn said(&self, value: Value) -> String {
        match value.tag() {
            Tag::Missing => String::new(),
            Tag::Text => printable(&self.machine.pool.spell(value)).into_owned(),
            _ => self.names().show(value, &|card| self.sees(card)),
        }
    }

    /// What is written at a span, on one line of the text form.
    pub(crate) fn wording(&self, span: Span) -> String {
        let (tree, mut scratch) = (&self.shared.tree, Tree::default());
        let source = tree.source(span);
        let json = source.starts_with('{').then(|| {
            scratch.add_file("", source.to_owned()).and_then(|file| read_json(&mut scratch, file, Plans::Separate)).ok()
        });
        // Only a value is written out. The other spans that get here are those of options, and of moves that fail.
        let is_value =
            |term: Node<'_>| !matches!(term.kind(), "" | "option" | "ask" | "choose" | "otherwise" | "transfer");
        let text = match json.flatten().map(|term| scratch.node(term)) {
            Some(term) if is_value(term) => value_as_text(term),
            Some(term) => term.kind().to_owned(),
            None => source.split_whitespace().collect::<Vec<_>>().join(" ").replace("\\\"", "\""),
        };
        shorten(&text, 200)
    }
}

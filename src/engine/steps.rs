//! Makes the report of a step from its events and notes.

use super::{Detail, Effect, Explanation, Step, Table, typing};
use crate::{
    model::{Error, Map, Node, OrderedMap, Place, Set, Span, Tag, Tree, Value, printable, shorten},
    run::{Move, Note},
    state::{Event, Holder, NOWHERE},
    syntax::{Plans, read_json, value_as_text},
};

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
        self.make_ready()?;
        self.clear_report();
        Ok(self.before())
    }

    #[inline]
    pub(super) fn before(&self) -> Before {
        (self.machine.state.house().current(), self.machine.state.house().depth())
    }

    #[inline]
    pub(super) fn clear_report(&mut self) {
        self.machine.state.clear_events();
        self.machine.log.iter_mut().for_each(|log| log.notes.clear());
    }

    /// The definitions of a move's cards, where the viewer sees each that it takes.
    pub(super) fn in_sight(&self, played: Move<'_>) -> Set<u32> {
        let (state, mut seen) = (&self.machine.state, Map::<u32, bool>::default());
        for argument in played.arguments().iter().filter(|_| self.viewer.is_some()) {
            for card in state.cards_among(*argument) {
                *seen.entry(state.definition(card)).or_insert(true) &= state.zone_of(card).is_some() && self.sees(card);
            }
        }
        seen.into_iter().filter_map(|(definition, is_seen)| is_seen.then_some(definition)).collect()
    }

    /// If the step was a move, `chosen` has its player and what was in sight of it.
    #[inline]
    pub(super) fn end_step(&mut self, before: Before, chosen: Option<(Option<usize>, Set<u32>)>) {
        self.steps += 1;
        if self.machine.state.waiting().is_some() {
            self.places.add(self.machine.state.mark());
        }
        if self.detail != Detail::None {
            let played = chosen.as_ref().and(self.spelled.last()).map(|(_, text)| text.clone());
            self.last_step = Some(self.report(before, true, played, chosen.unwrap_or_default()));
        }
    }

    pub(super) fn report_step_back(&mut self, played: Option<String>) {
        self.clear_report();
        self.machine.state.step_back_keeping_copies();
        self.last_step = Some(self.report(self.before(), false, played, Default::default()));
    }

    fn report(
        &self,
        (card, depth): Before,
        forward: bool,
        played: Option<String>,
        (decider, in_sight): (Option<usize>, Set<u32>),
    ) -> Step {
        let (names, events) = (self.names(), self.machine.state.events());
        let notes = self.machine.log.as_deref().map_or(&[][..], |log| &log.notes);
        let (effects, mut shown) = self.effects(events, forward);
        shown.extend(in_sight);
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
        let (names, state) = (self.names(), &self.machine.state);
        let hidden = |card: &u32| !self.sees(*card) && !shown.contains(&state.definition(*card));
        let secret: Set<String> =
            (0..state.card_count() as u32).filter(hidden).map(|card| names.word(Value::card(card as usize))).collect();
        let is_secret =
            |word: &str| secret.contains(word) || word.split(['[', ',', ']', '@']).any(|item| secret.contains(item));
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
        let (names, state) = (self.names(), &self.machine.state);
        let zone = |zone: usize| printable(names.rules.zones.name(zone)).into_owned();
        let side = |side: Option<usize>| side.map_or_else(|| "house".to_owned(), zone);
        let labels = |cards: &[u32], seen: bool| {
            cards.iter().map(|&card| if seen { names.label(card) } else { "?".into() }).collect()
        };
        let flipped =
            events.iter().filter_map(|event| if let Event::Flipped { card, .. } = event { Some(*card) } else { None });
        let flipped = flipped.fold(Set::default(), |mut odd, card| (odd.remove(&card) || odd.insert(card), odd).1);
        // Tricks that a plan gave up by going back were never in the house.
        let has_dropped = events.iter().any(|event| matches!(event, Event::Dropped));
        // What goes between the same two places, or to the same variable, is told once.
        let (mut effects, mut shown) = (OrderedMap::<(usize, u32, u32), Effect>::default(), Set::default());
        for (position, event) in events.iter().enumerate() {
            let effect = match *event {
                Event::Tricked { party, counterparty, ref cards, moves } => {
                    let seen = self.sees_in(party, false) || self.sees_in(counterparty, false);
                    let open = party.is_none()
                        || counterparty.is_none()
                        || self.viewer.is_none()
                        || !(0..state.card_count() as u32).any(|card| state.is_face_down(card));
                    Effect::Trick {
                        party: side(party),
                        counterparty: side(counterparty),
                        cards: labels(cards, seen && open),
                        moved: moves,
                    }
                }
                Event::Untricked(ref cards) if !has_dropped => Effect::Untrick { cards: labels(cards, true) },
                Event::Moved { ref cards, passage } => {
                    let (from, to) = if forward { (passage.from, passage.to) } else { (passage.to, passage.from) };
                    let named = |side: u32| (side != NOWHERE).then(|| zone(side as usize));
                    let entry = effects.entry((0, from, to)).or_insert_with(|| Effect::Move {
                        cards: Vec::new(),
                        from: named(from),
                        to: named(to),
                    });
                    let Effect::Move { cards: told, .. } = entry else { continue };
                    for &card in cards {
                        let (down, definition) = (state.is_face_down(card), state.definition(card));
                        let shows = |side: u32, down: bool| side != NOWHERE && self.sees_in(Some(side as usize), down);
                        let seen = shows(to, down) || shows(from, down != flipped.contains(&card));
                        shown.extend(seen.then_some(definition));
                        told.push(if seen { names.label(definition) } else { "?".into() });
                    }
                    continue;
                }
                Event::Flipped { card, face_up: true, .. } if forward && flipped.contains(&card) && self.sees(card) => {
                    Effect::Reveal { card: names.label(state.definition(card)) }
                }
                Event::Shuffled { zone: pile, .. } => Effect::Shuffle { pile: zone(pile as usize), undone: !forward },
                Event::Set { holder, was, now, .. } => {
                    let (word, show) =
                        (state.layout().word_of(holder), |value| names.show(value, &|card| self.sees(card)));
                    let (value, name) = (show(if forward { now } else { was }), |variable| {
                        printable(names.rules.variable_name(variable))
                    });
                    let effect = match holder {
                        Holder::Variable(variable) => Effect::Set { variable: name(variable).into_owned(), value },
                        Holder::PileCounter(counter) if was != now => {
                            let (variable, pile) = names.pile_counter(counter);
                            Effect::Counter { variable: name(variable).into_owned(), holder: zone(pile), value }
                        }
                        Holder::CardCounter { card, slot } if was != now && state.zone_of(card).is_some() => {
                            let (variable, holder) = (name(names.card_counter(slot)), show(Value::card(card as usize)));
                            Effect::Counter { variable: variable.into_owned(), holder, value }
                        }
                        Holder::Score(seat) => Effect::Score { player: zone(seat), total: value },
                        Holder::PileCounter(_) | Holder::CardCounter { .. } | Holder::Picks => continue,
                    };
                    effects.insert((0, word as u32, NOWHERE - 1), effect);
                    continue;
                }
                Event::Said(ref values) => Effect::Say { text: values.iter().map(|&value| self.said(value)).collect() },
                Event::Ended if let Some(outcome) = self.outcome().filter(|_| forward) => Effect::End { outcome },
                _ => continue,
            };
            effects.insert((position + 1, 0, 0), effect);
        }
        let mut effects: Vec<Effect> = effects.into_values().collect();
        // Tricks go into the house last, so they leave it first.
        effects.sort_by_key(|effect| !matches!(effect, Effect::Untrick { .. }));
        (effects, shown)
    }

    fn said(&self, value: Value) -> String {
        match value.tag() {
            Tag::Missing => String::new(),
            Tag::Text => printable(&self.machine.state.pool.spell(value)).into_owned(),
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
        let is_value = |term: Node<'_>| {
            !matches!(term.kind(), "" | "option" | "ask" | "choose" | "otherwise" | "transfer" | "pick")
        };
        let text = match json.flatten().map(|term| scratch.node(term)) {
            Some(term) if is_value(term) => value_as_text(term),
            Some(term) => term.kind().to_owned(),
            // In JSON a pile or a list is named by a string.
            None if source.starts_with('"') && self.shared.rules.zones.is_named(source.trim_matches('"')) => {
                source.trim_matches('"').to_owned()
            }
            None => source.split_whitespace().collect::<Vec<_>>().join(" ").replace("\\\"", "\""),
        };
        shorten(&text, 200)
    }
}

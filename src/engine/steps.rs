//! Makes the report of a step from its events and notes.

use super::{Detail, Effect, Explanation, Step, Table, effects::Direction, spelling::Speller};
use crate::{
    model::{Error, Node, Place, Span, Tree, printable, shorten},
    run::{Move, Moves, Note},
    syntax::{Plans, read_json, value_as_text},
    view::{Choice, Impression},
};

/// The move of a step, with what a viewer needs of how things stood before it.
pub(super) struct Played<'m> {
    pub words: Move<'m>,
    pub choice: Option<Choice>,
    /// How it reads to the viewer, unless that depends on what it turns over.
    pub seen: Option<String>,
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

    #[inline]
    pub(super) fn end_step(&mut self, before: Before, played: Option<Played<'_>>) {
        self.steps += 1;
        if self.machine.state.waiting().is_some() {
            self.places.add(self.machine.state.mark());
        }
        if self.machine.state.is_watched() {
            self.watch_step(before, played);
        }
    }

    fn watch_step(&mut self, before: Before, played: Option<Played<'_>>) {
        let (state, choice) = (&self.machine.state, played.as_ref().and_then(|played| played.choice.as_ref()));
        let impression = self.viewer.as_mut().map(|viewer| viewer.memory.follow(&self.shared.rules, state, choice));
        let decider = played.as_ref().and_then(|played| played.words.player());
        let text = played.map(|played| match &impression {
            Some(impression) => played.seen.unwrap_or_else(|| self.as_followed(played.words, impression)),
            None => self.spelled.last().map(|(_, text)| text.clone()).unwrap_or_default(),
        });
        if let Some(viewer) = &mut self.viewer {
            viewer.moves.extend(text.clone().map(|text| (self.machine.state.trail().len(), text)));
        }
        if self.detail != Detail::None {
            let effects = self.effects(Direction::Forward(impression.as_ref()));
            self.last_step = Some(self.report(before, true, (decider, text), effects));
        }
    }

    /// Another player's move, with each card as the viewer could make it out.
    fn as_followed(&self, played: Move<'_>, impression: &Impression) -> String {
        let guises = impression.chosen.iter().map(|(&card, &pointing)| (card, pointing.into())).collect();
        Speller::with_guises(self.names().openly(), self.program(), &Moves::default(), guises).spell(played).to_string()
    }

    pub(super) fn report_step_back(&mut self, played: Option<String>) {
        self.last_step = Some(self.report(self.before(), false, (None, played), self.effects(Direction::Back)));
    }

    fn report(
        &self,
        (card, depth): Before,
        forward: bool,
        (decider, played): (Option<usize>, Option<String>),
        effects: Vec<Effect>,
    ) -> Step {
        let (names, notes) = (self.names(), self.machine.log.as_deref().map_or(&[][..], |log| &log.notes));
        let explain = |note: &Note| Explanation {
            condition: self.wording(note.span),
            place: Place::new(names.tree, self.own_span(note.span, card), ""),
            holds: note.holds,
            operands: note
                .operands
                .iter()
                .filter(|(span, _)| *span != note.span)
                .map(|&(span, value)| (self.wording(span), names.openly().show(value)))
                .collect(),
        };
        Step {
            number: self.steps + u64::from(!forward),
            forward,
            card: card.map(|card| names.label(card)).unwrap_or_default(),
            depth,
            player: decider.map(|seat| printable(names.rules.zones.name(seat)).into_owned()),
            played: played.map(|text| printable(&text).into_owned()),
            effects,
            plan: card
                .and_then(|card| self.plan_node(card))
                .filter(|_| forward && self.detail == Detail::Reasons)
                .map(|plan| Place::new(names.tree, plan.span(), "")),
            explanations: notes.iter().filter(|note| self.view().may_know(note.secrecy)).map(explain).collect(),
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

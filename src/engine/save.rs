//! Writes a table as it stands.

use std::path::Path;

use super::{Table, counters, faults::Names, history, position::same_card, terms::Terms};
use crate::{
    model::{Error, Problem, limits, with_deep_stack},
    output::{Content, Outputs, write_file},
    state::{CLOSE, Holder, OPEN, Word},
    syntax::{Form, Json, format},
    view::Laid,
};

/// A table from more source than this is written without spaces, so that it grows no larger.
const ROOMY_BYTES: usize = 1 << 20;
/// The keys that come and go in play. They are written last, in this order.
const PASSING: [&str; 13] = [
    "set",
    "ordered",
    "counters",
    "faceDown",
    "remembered",
    "scores",
    "seed",
    "deal",
    "draws",
    "picks",
    "outcome",
    "waiting",
    "history",
];

impl<'t> Names<'t, '_> {
    pub fn key(self, definition: u32) -> Json<'t> {
        Json::Node(self.rules.cards.key(self.tree, definition as usize))
    }

    fn piles(self, zones: std::ops::Range<usize>) -> Json<'t> {
        let card = |laid: Laid| laid.card.map_or(Json::Null, |card| self.key(self.state.definition(card)));
        Json::Object(
            zones.map(|zone| (self.rules.zones.name(zone), Json::list(self.view().laid(zone, 0).map(card)))).collect(),
        )
    }

    /// The positions of the cards that pass a test, in each pile that has any.
    fn positions(self, test: fn(&Laid) -> bool) -> Option<Json<'t>> {
        let of_zone = |zone: usize| {
            let found = self.view().laid(zone, 0).enumerate().filter(|(_, laid)| test(laid));
            let found: Vec<Json<'t>> = found.map(|(position, _)| Json::number(position)).collect();
            (!found.is_empty()).then(|| (self.rules.zones.name(zone), Json::List(found)))
        };
        let members: Vec<_> = (0..self.rules.zones.all.len()).filter_map(of_zone).collect();
        (!members.is_empty()).then_some(Json::Object(members))
    }

    pub fn nested(self, tokens: impl Iterator<Item = u32>) -> Json<'t> {
        let (mut outer, mut list) = (Vec::new(), Vec::with_capacity(tokens.size_hint().0));
        for token in tokens {
            match token {
                OPEN => outer.push(std::mem::take(&mut list)),
                CLOSE => {
                    let trick = std::mem::replace(&mut list, outer.pop().unwrap_or_default());
                    list.push(Json::List(trick));
                }
                card => list.push(self.key(card)),
            }
        }
        Json::List(list)
    }
}

impl Table {
    /// The table as JSON, self-contained. It loads again, to go on in either direction.
    ///
    /// After [`Table::view_as`], hidden cards and variables are null and chance, history and tests are left out; that
    /// is for showing, and does not load.
    ///
    /// ```
    /// let mut table = coupes::Table::from_text("card a  card b  house a, b")?;
    /// table.step()?;
    /// let again = coupes::Table::from_json(&table.to_json()?)?;
    /// assert_eq!(again.index(), 1);
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn to_json(&self) -> Result<String, Error> {
        with_deep_stack(|| {
            let state = &self.machine.state;
            let size = self.shared.tree.source_length() + 64 * state.trail().len() + 8 * state.house().token_count();
            Json::Object(self.members(size > ROOMY_BYTES)?)
                .document(size > ROOMY_BYTES, limits::INPUT_BYTES)
                .ok_or_else(|| Problem::too_large("written out, this table").into())
        })
    }

    /// The whole table in one of the forms, whoever is viewing it.
    pub fn to_form(&self, form: Form) -> Result<String, Error> {
        let json = if self.viewer.is_some() { self.without_viewer().to_json() } else { self.to_json() }?;
        match form {
            Form::Json => Ok(json),
            Form::Text => format("the saved table", &json, Form::Json, Form::Text),
        }
    }

    /// Saves the table atomically, in the form that the file's extension gives. It replaces a save, and refuses
    /// what [`Outputs`] does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        Outputs::new(false).claim(path, Content::Save)?;
        write_file(path, &self.to_form(Form::of(path))?)
    }

    fn members(&self, compact: bool) -> Result<Vec<(&str, Json<'_>)>, Problem> {
        let (table, names, zones) = (self.root(), self.names(), &self.shared.rules.zones);

        let (mut members, mut terms) = (Vec::new(), Terms::new(names));
        let absent = ["piles", "current"].into_iter().filter(|key| table.get(key).is_none());
        for key in table.members().map(|(key, _)| key.characters()).chain(absent) {
            let value = match key {
                "house" => names.nested(names.state.house().tokens()),
                "players" => names.piles(0..zones.players()),
                "piles" if zones.all.len() == zones.players() && table.get(key).is_none() => continue,
                "piles" => names.piles(zones.players()..zones.all.len()),
                "variables" => self.written_variables(&mut terms)?,
                "settings" => self.declared_settings(),
                "current" => {
                    members.extend(self.current_members());
                    continue;
                }
                _ if key == "index" || PASSING.contains(&key) || (key == "tests" && self.viewer.is_some()) => continue,
                _ => Json::Node(table.at(key)),
            };
            members.push((key, value));
        }
        for key in PASSING {
            members.extend(self.passing(key, &mut terms)?.map(|value| (key, value)));
        }
        let history = if self.viewer.is_none() {
            history::write(self, &mut terms, compact)?
        } else {
            history::Written::default()
        };
        if !history.entries.is_empty() || (self.has_whole_history && !self.is_opening() && self.viewer.is_none()) {
            members.push(("history", Json::List(history.entries)));
        }
        let settings_are_fixed = !names.rules.opening_settings.is_empty()
            || !self.shared.shaping.is_empty()
            || table.at("settings").members().any(|(_, setting)| setting.flag("fixed"));
        let has_orders = members.iter().any(|(key, _)| *key == "ordered");
        if names.rules.needs_format_2
            || settings_are_fixed
            || has_orders
            || history.needs_format_2
            || terms.copies.is_used
        {
            members.retain(|(key, _)| *key != "version");
            members.insert(0, ("version", Json::number(2)));
        } else if table.at("version").whole() == Some(2) {
            members.retain(|(key, _)| *key != "version");
        }
        Ok(members)
    }

    fn written_variables<'t>(&'t self, terms: &mut Terms<'t, '_>) -> Result<Json<'t>, Problem> {
        let names = self.shared.rules.variables.keys().enumerate();
        let written = names.map(|(variable, name)| Ok((name.as_str(), terms.write_held(Holder::Variable(variable))?)));
        written.collect::<Result<_, _>>().map(Json::Object)
    }

    /// All that play changes, as text that is equal for equal positions.
    pub(super) fn standing(&self) -> Result<String, Problem> {
        let names = self.names().openly();
        let mut terms = Terms::new(names);
        let mut parts = vec![
            names.nested(names.state.house().tokens()),
            names.piles(0..names.rules.zones.all.len()),
            self.written_variables(&mut terms)?,
        ];
        for key in ["counters", "faceDown", "scores", "draws", "picks", "outcome"] {
            parts.push(self.passing(key, &mut terms)?.unwrap_or(Json::Null));
        }
        Ok(with_deep_stack(|| Json::List(parts).inline()))
    }

    /// Variables, seats, piles and cards are saved as they came out, so a setting that went into one can no longer change.
    fn declared_settings(&self) -> Json<'_> {
        let mut settings = Vec::new();
        for (number, (name, setting)) in self.root().at("settings").members().enumerate() {
            let kept = setting.members().filter(|(key, _)| key.characters() != "fixed");
            let mut members: Vec<_> = kept.map(|(key, value)| (key.characters(), Json::Node(value))).collect();
            let is_used_up =
                self.shared.rules.opening_settings.contains(&number) || self.shared.shaping.contains(name.characters());
            if setting.flag("fixed") || is_used_up {
                members.push(("fixed", Json::Boolean(true)));
            }
            settings.push((name.characters(), Json::Object(members)));
        }
        Json::Object(settings)
    }

    fn current_members(&self) -> Vec<(&str, Json<'_>)> {
        let (house, names) = (self.machine.state.house(), self.names());
        let Some(current) = house.current() else { return vec![("current", Json::Null)] };
        let is_current = same_card(&names.rules.cards, names.rules.cards.key(names.tree, current as usize), names.tree);
        // A card in place may be corrected, and then only its index says which of them is meant.
        let is_in_place = |card: u32| names.rules.cards.is_in_place(names.tree, card as usize);
        let is_rival = |card: u32| is_current(card) || (is_in_place(current) && is_in_place(card));
        let repeated = house.cards().filter(|&card| is_rival(card)).nth(1).is_some();
        [("current", names.key(current))]
            .into_iter()
            .chain(repeated.then(|| ("index", Json::number(house.index()))))
            .collect()
    }

    fn passing<'t>(&'t self, key: &str, terms: &mut Terms<'t, '_>) -> Result<Option<Json<'t>>, Problem> {
        let (table, names, state, rules) = (self.root(), terms.names, &self.machine.state, &self.shared.rules);
        Ok(match key {
            "set" => {
                let chosen = rules.settings.iter().filter(|(name, _)| {
                    self.shared.requested.iter().any(|(changed, _)| changed == *name)
                        || table.at(key).get(name).is_some()
                });
                let members: Vec<_> = chosen
                    .map(|(name, &value)| Ok((name.as_str(), Terms::new(names.openly()).write(value)?)))
                    .collect::<Result<_, Problem>>()?;
                (!members.is_empty() || table.get(key).is_some()).then_some(Json::Object(members))
            }
            "ordered" => {
                let ordered =
                    rules.variables.iter().filter_map(|(name, variable)| Some((name.as_str(), variable.order?)));
                let members: Vec<_> = ordered
                    .map(|(name, order)| (name, Json::text(rules.orders[order as usize].field.as_str())))
                    .collect();
                (!members.is_empty()).then_some(Json::Object(members))
            }
            "counters" => counters::write(terms)?,
            "faceDown" => names.positions(|laid| laid.is_face_down),
            "remembered" => names.memory.and_then(|_| names.positions(|laid| laid.is_remembered)),
            "scores" => self.shared.is_scored.then(|| {
                Json::Object(self.scores().into_iter().map(|(name, score)| (name, Json::Number(score))).collect())
            }),
            "outcome" => self.outcome().map(|outcome| {
                Json::Object(vec![
                    ("result", Json::text(outcome.result.to_string())),
                    ("winners", Json::list(outcome.winners.into_iter().map(Json::text))),
                ])
            }),
            _ if names.memory.is_some() => None,
            "seed" => (state.seed != 0 || table.get(key).is_some()).then(|| Json::number(state.seed)),
            "deal" => state.deal.as_ref().map(|deal| {
                Json::list(deal.cards.iter().map(|&card| names.key(card)).chain(deal.open.then(|| Json::text("..."))))
            }),
            "picks" => Some(state.word(Word::Picks).0).filter(|&picks| picks != 0).map(Json::number),
            "waiting" => state.last_step_waited().then_some(Json::Boolean(true)),
            "draws" => Some(state.word(Word::Draws).0).filter(|&draws| draws != 0).map(Json::number),
            _ => None,
        })
    }
}

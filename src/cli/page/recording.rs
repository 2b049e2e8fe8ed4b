//! A run as a page replays it: lists of cards, and each step's edits to them.
//!
//! The first frame fills the empty lists. Each later one is a step, and costs what that step touched.

use std::collections::HashMap;

use coupes::{Code, Detail, Error, Layout, Run, Spread, Step, Table, Zone, printable};
use indexmap::IndexSet;
use serde::Serialize;

use super::{interned::Interned, sequence::Edit};

/// The lists of a page are the house, the values of the scores and variables, and then each zone that is drawn.
const HOUSE: usize = 0;
const VALUES: usize = 1;

const MOST_STEPS: u64 = 200_000;
const MOST_ZONES: usize = 1_000;
/// For each of a step's effects and conditions, and a decision's moves.
const MOST_LINES: usize = 40;

#[derive(Default, Serialize)]
pub struct Recording {
    description: Option<String>,
    viewer: Option<String>,
    scores: Vec<String>,
    variables: Vec<String>,
    bands: Vec<Band>,
    /// How many zones there was no room for.
    undrawn: usize,
    frames: Vec<Frame>,
    /// How the run ended, then any moves that it was waiting for.
    ending: Vec<u32>,
    #[serde(flatten)]
    interned: Interned,
    /// The lists as the last frame leaves them; of the house, only [`Table::house_extent`].
    #[serde(skip)]
    lists: Vec<Vec<u32>>,
    #[serde(skip)]
    house: (usize, usize),
    #[serde(skip)]
    current: Option<u32>,
    #[serde(skip)]
    list_of_zone: HashMap<String, usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Band {
    Row(Vec<Option<Pile>>),
    Grid(Vec<Vec<Option<Pile>>>),
}

#[derive(Serialize)]
struct Pile {
    name: String,
    spread: Spread,
    list: usize,
}

#[derive(Serialize)]
struct Frame {
    /// The step's number, negative if it was undone.
    step: i64,
    /// The card that it considered.
    card: Option<u32>,
    /// Where the current card is in the house.
    at: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edits: Vec<Edit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<u32>,
}

pub fn record(mut table: Table, run: &Run) -> Result<Recording, Error> {
    // The run is made unwatched first, so that a mistake or an endless loop is refused at once.
    let mut steps = 0;
    run.perform(&mut table.clone(), |_| {
        steps += 1;
        if steps <= MOST_STEPS {
            return Ok(());
        }
        let message = format!("the run passed a page's limit of {MOST_STEPS} steps; take fewer with --steps");
        Err(Error::plain(Code::Limit, message))
    })?;
    table.watch(Detail::Reasons);
    let mut recording = Recording::start(&table);
    run.perform(&mut table, |table| {
        if let Some(step) = table.last_step() {
            recording.add(table, step);
        }
        Ok::<_, Error>(())
    })?;
    recording.end(&mut table);
    Ok(recording)
}

fn text(text: &str) -> String {
    printable(text).into_owned()
}

impl Recording {
    fn start(table: &Table) -> Self {
        let names = |values: Vec<(&str, String)>| values.into_iter().map(|(name, _)| text(name)).collect();
        let mut recording = Self {
            description: table.description().map(text),
            viewer: table.viewer().map(text),
            scores: names(table.scores()),
            variables: names(table.variables()),
            lists: vec![Vec::new(); VALUES + 1],
            house: table.house_extent(),
            ..Self::default()
        };
        let house = table.house().map(|item| recording.interned.house_item(item)).collect();
        let mut edits = vec![Edit::new(HOUSE, 0, 0, house)];
        recording.bands = table.layout().into_iter().filter_map(|band| recording.band(band)).collect();
        edits.extend(table.zones().filter_map(|zone| recording.zone_edit(zone, 0)));
        edits.extend(recording.values_edit(table));
        let (step, at) = (table.steps_taken() as i64, recording.house.0);
        recording.current = table.current().map(|card| recording.interned.card(card));
        recording.frames.push(Frame { step, card: recording.current, at, edits, lines: Vec::new() });
        recording
    }

    /// Gives each of a band's zones a list, if there is room for them all.
    fn band(&mut self, band: Layout<'_>) -> Option<Band> {
        let zones = match &band {
            Layout::Row(zones) => zones.len(),
            Layout::Grid(rows) => rows.iter().map(Vec::len).sum(),
        };
        if self.list_of_zone.len() + zones > MOST_ZONES {
            self.undrawn += zones;
            return None;
        }
        let mut pile = |zone: Option<Zone<'_>>| {
            let zone = zone?;
            let list = *self.list_of_zone.entry(zone.name().to_owned()).or_insert_with(|| {
                self.lists.push(Vec::new());
                self.lists.len() - 1
            });
            Some(Pile { name: text(zone.name()), spread: zone.spread(), list })
        };
        Some(match band {
            Layout::Row(zones) => Band::Row(zones.into_iter().map(pile).collect()),
            Layout::Grid(rows) => {
                Band::Grid(rows.into_iter().map(|row| row.into_iter().map(Some).map(&mut pile).collect()).collect())
            }
        })
    }

    fn add(&mut self, table: &Table, step: &Step) {
        let mut edits = Vec::from_iter(self.house_edit(table));
        edits.extend(table.touched().filter_map(|(zone, start)| self.zone_edit(zone, start)));
        if !step.effects.is_empty() || table.touched().next().is_some() {
            edits.extend(self.values_edit(table));
        }
        let played = step.played.as_ref().map(|played| match &step.player {
            Some(player) => format!("{player}: {played}"),
            None => played.clone(),
        });
        let mut lines = Vec::from_iter(played.map(|played| self.interned.line("played", played)));
        lines.extend(self.some_lines(&step.effects, Interned::effect));
        lines.extend(self.some_lines(&step.explanations, Interned::explanation));
        let before = std::mem::replace(&mut self.current, table.current().map(|card| self.interned.card(card)));
        let (step, card) =
            if step.forward { (step.number as i64, before) } else { (-(step.number as i64), self.current) };
        self.frames.push(Frame { step, card, at: self.house.0, edits, lines });
    }

    fn some_lines<T>(&mut self, all: &[T], line: impl Fn(&mut Interned, &T) -> u32) -> Vec<u32> {
        let (told, untold) = all.split_at(all.len().min(MOST_LINES));
        let mut lines: IndexSet<u32> = told.iter().map(|item| line(&mut self.interned, item)).collect();
        lines.extend((!untold.is_empty()).then(|| self.interned.line("more", format!("and {} more", untold.len()))));
        lines.into_iter().collect()
    }

    /// Tricks come and go only between where the current card was and where it is, counted from both ends.
    fn house_edit(&mut self, table: &Table) -> Option<Edit> {
        let (at, length) = table.house_extent();
        let (old_at, old_length) = std::mem::replace(&mut self.house, (at, length));
        if length == old_length {
            return None;
        }
        let (head, tail) = (at.min(old_at), (length - at).min(old_length - old_at).saturating_sub(1));
        let reach = (at - head).max(length - tail - at);
        let (_, near, _) = table.house_near(reach);
        let coming = near.into_iter().skip(at.min(reach) - (at - head)).take(length - head - tail);
        Some(Edit::new(
            HOUSE,
            head,
            old_length - head - tail,
            coming.map(|item| self.interned.house_item(item)).collect(),
        ))
    }

    fn zone_edit(&mut self, zone: Zone<'_>, start: usize) -> Option<Edit> {
        let list = *self.list_of_zone.get(zone.name())?;
        let start = start.min(self.lists[list].len());
        let cards: Vec<u32> = zone.cards_from(start).map(|laid| self.interned.laid(laid)).collect();
        Edit::replace(list, &mut self.lists[list], start, &cards)
    }

    fn values_edit(&mut self, table: &Table) -> Option<Edit> {
        let values = table.scores().into_iter().chain(table.variables());
        let lines: Vec<u32> = values.map(|(_, value)| self.interned.line("value", value)).collect();
        Edit::replace(VALUES, &mut self.lists[VALUES], 0, &lines)
    }

    fn end(&mut self, table: &mut Table) {
        // A mistake in the next step is not this run's.
        if let Ok(Some(decision)) = table.decision() {
            let waiting = decision.player.map_or("a move is needed".into(), |player| text(&player) + " to play");
            self.ending = vec![self.interned.line("ended", waiting)];

            let lines =
                self.some_lines(&decision.moves, |interned, legal| interned.line("legal", text(&legal.to_string())));
            self.ending.extend(lines);
        } else if let Some(outcome) = table.outcome() {
            self.ending = vec![self.interned.line("ended", outcome.to_string())];
        }
    }
}

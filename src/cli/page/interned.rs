//! The cards and the lines of a page, each kept once and numbered as it is first seen.
//!
//! So a card that the viewer never sees is not in the page, and a number says nothing about a deal.

use std::{collections::HashMap, path::Path};

use coupes::{Card, Effect, Explanation, HouseItem, Place, printable};
use indexmap::IndexSet;
use serde::{Serialize, Serializer};

/// An item of a list is one of these three, or a card: `FIRST_CARD + 4 * number`, plus 1 if it is face down, or 2
/// if it is remembered.
const HIDDEN: u32 = 0;
const OPEN: u32 = 1;
const CLOSE: u32 = 2;
const FIRST_CARD: u32 = 4;

/// The columns that the page has for a plan.
const PLAN_WIDTH: usize = 48;

#[derive(Serialize)]
struct Face {
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
    content: String,
    /// A line, since many cards share a plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<u32>,
}

/// Its kind, which is a class in the page; its text; and smaller text to go under it.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Line(&'static str, String, #[serde(skip_serializing_if = "Vec::is_empty")] Vec<String>);

#[derive(Default, Serialize)]
pub struct Interned {
    cards: Vec<Face>,
    #[serde(skip)]
    numbers: HashMap<(u32, Option<String>), u32>,
    #[serde(serialize_with = "in_order")]
    lines: IndexSet<Line>,
}

fn in_order<S: Serializer>(lines: &IndexSet<Line>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lines)
}

/// Pages are passed around, so they name no folders.
fn located(place: &Place) -> String {
    let file = Path::new(&place.file).file_name().unwrap_or_default().to_string_lossy();
    format!("{}:{}:{}", printable(&file), place.line, place.column)
}

impl Interned {
    pub fn card(&mut self, card: Card<'_>) -> u32 {
        let key = (card.key(), card.live_label());
        if let Some(&item) = self.numbers.get(&key) {
            return item;
        }
        let item = FIRST_CARD + 4 * self.cards.len() as u32;
        let plan = card.plan(PLAN_WIDTH).map(|plan| self.line("plan", plan));
        self.cards.push(Face {
            label: card.label(),
            id: card.id().map(|id| printable(id).into_owned()),
            colour: card.colour().map(str::to_lowercase),
            content: printable(&card.content()).into_owned(),
            plan,
        });
        self.numbers.insert(key, item);
        item
    }

    pub fn laid(&mut self, (card, face_down): (Option<Card<'_>>, bool)) -> u32 {
        card.map_or(HIDDEN, |card| self.card(card) + if card.is_remembered() { 2 } else { u32::from(face_down) })
    }

    pub fn house_item(&mut self, item: HouseItem<'_>) -> u32 {
        match item {
            HouseItem::Card(card) | HouseItem::Current(card) => self.card(card),
            HouseItem::Open => OPEN,
            HouseItem::Close => CLOSE,
        }
    }

    pub fn line(&mut self, kind: &'static str, text: String) -> u32 {
        self.intern(Line(kind, text, Vec::new()))
    }

    pub fn effect(&mut self, effect: &Effect) -> u32 {
        let kind = match effect {
            Effect::Trick { .. } => "made",
            Effect::Untrick { .. } => "undone",
            Effect::Say { .. } | Effect::Whisper { .. } | Effect::Show { .. } => "said",
            Effect::End { .. } => "ended",
            _ => "did",
        };
        self.line(kind, effect.to_string())
    }

    pub fn explanation(&mut self, explanation: &Explanation) -> u32 {
        let operands = explanation.operands.iter().map(|(operand, value)| format!("{operand} is {value}"));
        let details = operands.chain([located(&explanation.place)]).collect();
        self.intern(Line(if explanation.holds { "yes" } else { "no" }, explanation.condition.clone(), details))
    }

    fn intern(&mut self, line: Line) -> u32 {
        self.lines.insert_full(line).0 as u32
    }
}

//! A table as it stands: the house, hands, piles, scores and outcome.

use unicode_width::UnicodeWidthStr;

use super::style::{Ink, Style, padding};
use crate::{
    engine::{Card, Decision, HouseItem, Layout, Spread, Table, Zone},
    model::{printable, shorten},
};

const LINE: usize = 100;
/// A long house, pile or list of bands is cut to about this many.
const MOST: usize = 60;
const PILE_WIDTH: usize = 5 * MOST;

/// Some text, as plain and as painted.
#[derive(Clone, Default)]
struct Word(String, String);

impl Word {
    fn new(style: Style, ink: impl Into<Option<Ink>>, text: &str) -> Self {
        Self(text.to_owned(), style.paint(ink, text))
    }

    fn between(&self, before: &str, after: &str) -> Self {
        Self(format!("{before}{}{after}", self.0), format!("{before}{}{after}", self.1))
    }
}

/// Draws the table as its viewer sees it, with the moves of the `decision` that it is waiting for.
pub fn picture(table: &Table, decision: Option<&Decision>, style: Style) -> String {
    let plain = |text: &str| Word::new(style, None, &printable(text));
    let mut lines: Vec<(String, Vec<Word>)> = vec![("house".into(), house(table, style))];
    let layout = table.layout();
    for band in layout.iter().take(MOST) {
        match band {
            Layout::Row(zones) => {
                lines.extend(zones.iter().flatten().map(|&zone| (shorten(zone.name(), 24), pile(zone, style))))
            }
            Layout::Grid(rows) => lines.extend(grid(rows, style)),
        }
    }
    lines.extend((layout.len() > MOST).then(|| ("…".into(), vec![plain(&format!("{} more", layout.len() - MOST))])));
    let pairs = |pairs: Vec<(&str, String)>, sign: &str| {
        listed(pairs.iter().take(MOST).map(|(name, value)| plain(&format!("{name}{sign}{value}"))).collect(), true)
    };
    let variables = table.variables().into_iter().filter(|(_, value)| value != "missing").collect();
    lines.extend(
        [("variables".into(), pairs(variables, " = ")), ("scores".into(), pairs(table.scores(), " "))]
            .into_iter()
            .filter(|(_, words)| !words.is_empty()),
    );
    lines.extend(
        table.outcome().map(|outcome| ("outcome".into(), vec![Word::new(style, Ink::Bold, &outcome.to_string())])),
    );
    if let Some(Decision { player, moves }) = decision {
        lines.extend(
            moves.iter().find_map(|legal| legal.prompt.as_ref()).map(|prompt| ("asks".into(), vec![plain(prompt)])),
        );

        let words = moves.iter().enumerate().map(|(position, legal)| {
            plain(&legal.to_string()).between("", if position + 1 < moves.len() { ";" } else { "" })
        });
        lines.push((
            player.as_ref().map_or_else(|| "moves".into(), |player| format!("{} to play", shorten(player, 24))),
            words.collect(),
        ));
    }
    let margin = lines.iter().map(|(name, _)| name.width()).max().unwrap_or(0) + 1;
    lines.iter().map(|(name, words)| wrapped(name, words, margin, style)).collect()
}

fn wrapped(name: &str, words: &[Word], margin: usize, style: Style) -> String {
    let (mut text, mut column) = (style.paint(Ink::Faint, name) + &padding(name, margin), margin);
    for Word(plain, painted) in words {
        if column > margin && column + plain.width() >= LINE {
            (text, column) = (format!("{text}\n{:margin$}", ""), margin);
        }
        (text, column) = (text + " " + painted, column + 1 + plain.width());
    }
    text.trim_end().to_owned() + "\n"
}

fn card(card: Card<'_>, style: Style) -> Word {
    Word::new(style, card.colour().and_then(Ink::named), &card.label())
}

/// Adds commas if they are `wanted`, or if a word has spaces of its own.
fn listed(mut words: Vec<Word>, wanted: bool) -> Vec<Word> {
    if wanted || words.iter().any(|word| word.0.contains(' ')) {
        words.iter_mut().rev().skip(1).for_each(|word| *word = word.between("", ","));
    }
    words
}

fn house(table: &Table, style: Style) -> Vec<Word> {
    let (earlier, items, later) = table.house_near(MOST);
    let (mut words, mut opened) = (Vec::from_iter(earlier.then(|| Word::new(style, Ink::Faint, "…"))), String::new());
    for item in items {
        let word = match item {
            HouseItem::Open => {
                opened.push('[');
                continue;
            }
            HouseItem::Card(shown) => card(shown, style),
            HouseItem::Current(shown) => Word::new(style, Ink::Marked, &format!("▸{}", shown.label())),
            HouseItem::Close if opened.is_empty() => words.pop().unwrap_or_default().between("", "]"),
            HouseItem::Close => Word::default().between("", "]"),
        };
        words.push(word.between(&std::mem::take(&mut opened), ""));
    }
    words.extend(later.then(|| Word::new(style, Ink::Faint, "…")));
    let mut words = listed(words, false);
    words.extend(table.current().is_none().then(|| Word::new(style, Ink::Marked, "▸end")));
    words
}

/// A zone's cards from bottom to top. A face-down card is in parentheses, a remembered one in angles, and a
/// hidden one is `?`.
fn pile(zone: Zone<'_>, style: Style) -> Vec<Word> {
    let count = zone.cards().count();
    if count > 3 && zone.spread() != Spread::Down && zone.cards().all(|(card, _)| card.is_none()) {
        return vec![Word::new(style, Ink::Faint, &format!("{count} hidden cards"))];
    }
    let word = |(seen, face_down): (Option<Card<'_>>, bool)| match seen {
        None => Word::new(style, Ink::Faint, "?"),
        Some(seen) if seen.is_remembered() => Word::new(style, Ink::Faint, &format!("‹{}›", seen.label())),
        Some(seen) if face_down => Word::new(style, Ink::Faint, &format!("({})", seen.label())),
        Some(seen) => card(seen, style),
    };
    let mut words = listed(zone.cards().skip(count.saturating_sub(MOST)).map(word).collect(), false);
    // Long labels would let one pile fill the screen, and its top matters most.
    let mut width = 0;
    let fitting = words.iter().rev().take_while(|word| (width += word.0.width() + 1, width <= PILE_WIDTH).1).count();
    words.drain(..words.len() - fitting);
    let skipped = count - fitting;
    words.splice(0..0, (skipped > 0).then(|| Word::new(style, Ink::Faint, &format!("{skipped} more …"))));
    words.extend((count == 0).then(|| Word::new(style, Ink::Faint, "·")));
    words
}

/// Each square's top card, with the indices along the edges.
fn grid(rows: &[Vec<Zone<'_>>], style: Style) -> Vec<(String, Vec<Word>)> {
    let parts = |zone: &Zone<'_>| zone.name().split(['[', ',', ']']).map(|part| shorten(part, 24)).collect::<Vec<_>>();
    let edge = |zone: &Zone<'_>, axis: usize| Word::new(style, Ink::Faint, &parts(zone)[axis]);
    let squares = |row: &Vec<Zone<'_>>| {
        [edge(&row[0], 2)]
            .into_iter()
            .chain(row.iter().take(MOST).map(|&zone| pile(zone, style).pop().unwrap_or_default()))
            .collect()
    };
    let mut lines: Vec<Vec<Word>> = rows.iter().take(MOST).map(squares).collect();
    lines.push([Word::default()].into_iter().chain(rows[0].iter().take(MOST).map(|zone| edge(zone, 1))).collect());
    let width = lines.iter().flatten().map(|word| word.0.width()).max().unwrap_or(0);
    let names = [parts(&rows[0][0]).swap_remove(0)].into_iter().chain(std::iter::repeat(String::new()));
    names
        .zip(lines)
        .map(|(name, line)| (name, line.iter().map(|word| word.between("", &padding(&word.0, width))).collect()))
        .collect()
}

//! What a report may hold beside plain words.

use unicode_width::UnicodeWidthStr;

/// How to write a report. The default is plain: the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// Whether to use a terminal's colours.
    pub colour: bool,
    /// Whether explanations say where in which file they are written.
    pub places: bool,
}

/// A terminal's codes for the few looks that reports have.
#[derive(Clone, Copy)]
pub enum Ink {
    Bold = 1,
    Faint = 2,
    Marked = 7,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34,
    Cyan = 36,
}

impl Ink {
    pub fn named(colour: &str) -> Option<Self> {
        let inks = [("red", Self::Red), ("green", Self::Green), ("yellow", Self::Yellow), ("blue", Self::Blue)];
        inks.into_iter().find(|(name, _)| colour.eq_ignore_ascii_case(name)).map(|(_, ink)| ink)
    }
}

impl Style {
    pub(super) fn paint(self, ink: impl Into<Option<Ink>>, text: &str) -> String {
        match ink.into() {
            Some(ink) if self.colour && !text.is_empty() => format!("\u{1b}[{}m{text}\u{1b}[0m", ink as u8),
            _ => text.to_owned(),
        }
    }
}

/// The spaces that bring `text` up to `width` columns.
pub fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

//! Drawing one card.

use coupes::Card;
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Modifier, Style},
    text::Span,
};
use unicode_width::UnicodeWidthStr;

use super::theme;

pub enum Face {
    Up {
        label: String,
        ink: Color,
        /// Whether it is out of sight, and shown from memory.
        is_remembered: bool,
    },
    /// A back, with how many cards it stands for if that is several.
    Down(usize),
    /// Where a card could lie.
    Space,
}

impl Face {
    pub fn of((card, is_face_down): (Option<Card<'_>>, bool)) -> Self {
        let up = |card: Card<'_>| Self::Up {
            label: card.label(),
            ink: theme::ink(card.colour()),
            is_remembered: card.is_remembered(),
        };
        card.filter(|card| !is_face_down || card.is_remembered()).map_or(Self::Down(1), up)
    }

    pub fn label(&self) -> &str {
        if let Self::Up { label, .. } = self { label } else { "" }
    }
}

/// As much of the text as fits in `width` columns.
pub fn cut(text: &str, width: usize) -> String {
    let (span, mut used) = (Span::raw(text), 0);
    let graphemes = span.styled_graphemes(Style::new()).map(|grapheme| grapheme.symbol);
    graphemes.take_while(|symbol| (used += symbol.width(), used <= width).1).collect()
}

/// The same, with an ellipsis if something is left out.
pub fn clip(text: &str, width: usize) -> String {
    if text.width() <= width || width == 0 { cut(text, width) } else { cut(text, width - 1) + "…" }
}

/// Writes within `area`, from an offset. Whatever falls outside it or the screen is left out.
pub fn write(buffer: &mut Buffer, area: Rect, (right, down): (u16, u16), text: &str, style: Style) {
    let (x, y, area) = (area.x.saturating_add(right), area.y.saturating_add(down), area.intersection(buffer.area));
    if area.contains((x, y).into()) {
        buffer.set_stringn(x, y, text, usize::from(area.right() - x), style);
    }
}

pub fn write_centred(buffer: &mut Buffer, area: Rect, down: u16, text: &str, style: Style) {
    let text = clip(text, area.width.into());
    write(buffer, area, ((area.width - text.width() as u16) / 2, down), &text, style);
}

/// A card as it lies.
pub struct Drawing<'f> {
    pub face: &'f Face,
    /// The whole card.
    pub area: Rect,
    /// The part of it that no other card covers.
    pub shown: Rect,
    pub highlight: Option<Color>,
    pub key: Option<(char, Style)>,
}

impl Drawing<'_> {
    pub fn draw(&self, buffer: &mut Buffer) {
        let (paper, ink) = match (self.face, self.highlight) {
            (Face::Up { ink, .. }, Some(ground)) => {
                (theme::marked(Color::Indexed(243), ground), theme::marked(*ink, ground))
            }
            (Face::Up { ink, .. }, None) => (theme::FACE, theme::FACE.fg(*ink)),
            (_, Some(ground)) => (theme::marked(theme::BLACK, ground), theme::marked(theme::BLACK, ground)),
            (Face::Down(_), None) => (theme::BACK, theme::BACK.patch(theme::STRONG)),
            (Face::Space, None) => (theme::SPACE, theme::SPACE),
        };
        let ink = ink.add_modifier(Modifier::BOLD);
        self.draw_outline(buffer, paper);
        match self.face {
            Face::Up { label, .. } => self.draw_label(buffer, label, ink),
            Face::Down(count @ 2..) => write_centred(
                buffer,
                self.shown,
                self.shown.height / 2,
                &format!("{count:^0$}", self.shown.width.saturating_sub(2) as usize),
                ink,
            ),
            _ => {}
        }
        if let Some((key, style)) = self.key {
            let right = match self.area.height {
                1 => 0,
                _ if self.shown == self.area => self.area.width / 2,
                _ => 1,
            };
            write(buffer, self.shown, (right, self.shown.height.saturating_sub(1)), &key.to_string(), style);
        }
    }

    fn draw_outline(&self, buffer: &mut Buffer, paper: Style) {
        let filling = match self.face {
            Face::Down(_) | Face::Up { is_remembered: true, .. } => "░",
            Face::Up { .. } | Face::Space => " ",
        };
        let is_remembered = matches!(self.face, Face::Up { is_remembered: true, .. });
        for down in 0..self.shown.height {
            let (left, middle, right) = match down {
                _ if self.area.height == 1 && is_remembered => ("‹", filling, "›"),
                _ if self.area.height == 1 => ("[", filling, "]"),
                0 if is_remembered => ("╭", "┄", "╮"),
                0 => ("╭", "─", "╮"),
                _ if down + 1 == self.area.height => ("╰", "─", "╯"),
                _ => ("│", filling, "│"),
            };
            let line = [left, &middle.repeat(self.area.width.saturating_sub(2).into()), right].concat();
            write(buffer, self.shown, (0, down), &line, paper);
        }
    }

    /// The label goes in the top edge, which always shows. What does not fit there goes on below.
    fn draw_label(&self, buffer: &mut Buffer, label: &str, ink: Style) {
        let room = usize::from(self.shown.width.saturating_sub(1).min(self.area.width.saturating_sub(2)));
        // A word may take the right edge rather than lose a letter.
        let fit = |text: &str| if self.shown.width < self.area.width { cut(text, room) } else { clip(text, room + 1) };
        let mut rest = label;
        for down in 0..self.shown.height.saturating_sub(1).max(1) {
            let is_last = down + 2 >= self.shown.height || rest.width() <= room;
            let breaks = rest.match_indices([' ', '-']).map(|(at, _)| at).filter(|&at| at > 0 && !is_last);
            let end = breaks.reduce(|best, at| if rest[..at].width() <= room { at } else { best });
            write(buffer, self.shown, (1, down), &fit(&rest[..end.unwrap_or(rest.len())]), ink);
            rest = end.map_or("", |end| &rest[end + 1..]);
        }
        // A short label that ends in a sign, such as a suit's, has it in the middle too.
        let sign =
            label.chars().last().filter(|sign| !sign.is_alphanumeric() && !sign.is_ascii() && label.width() <= 4);
        if let Some(sign) = sign.filter(|_| self.shown == self.area && self.area.height > 2) {
            write_centred(buffer, self.area, self.area.height / 2, &sign.to_string(), ink);
            if self.area.height > 3 {
                let right = self.area.width.saturating_sub(label.width() as u16 + 1);
                write(buffer, self.area, (right, self.area.height - 1), label, ink);
            }
        }
    }
}

//! Drawing one hand, pile or square, and noting where its cards can be clicked.

use coupes::{Spread, Zone};
use ratatui::{
    buffer::Buffer,
    layout::{Rect, Size},
    style::{Color, Modifier, Style},
};
use unicode_width::UnicodeWidthStr;

use super::{
    cards::{Drawing, Face, write, write_centred},
    gestures::Spot,
    shortcuts::Shortcuts,
    theme,
};

/// No screen shows more of a pile than this many cards from its top.
const MOST: usize = 200;
/// No card is wider than this.
pub const WIDEST: u16 = 16;

/// What stands out on the table.
pub struct Marks<'a> {
    pub picked: Vec<Spot>,
    /// Where the picked card, or the move under the cursor, goes.
    pub targets: Vec<Spot>,
    /// What can be picked now.
    pub open: Vec<Spot>,
    /// The zones that the last step changed.
    pub recent: Vec<&'a str>,
    pub shortcuts: &'a Shortcuts,
    /// My hand, if there are others.
    pub mine: Option<&'a str>,
}

pub struct Painter<'a> {
    pub buffer: &'a mut Buffer,
    pub marks: Marks<'a>,
    /// Later ones lie on top.
    pub hits: Vec<(Rect, Spot)>,
}

/// A pile's top cards, each with its position.
pub fn faces(zone: Zone<'_>) -> Vec<(usize, Face)> {
    let skipped = zone.cards().count().saturating_sub(MOST);
    zone.cards().enumerate().skip(skipped).map(|(at, card)| (at, Face::of(card))).collect()
}

impl Painter<'_> {
    /// Draws a zone in `area`, with cards of the size `card`.
    pub fn pile(&mut self, zone: Zone<'_>, area: Rect, card: Size) {
        let mut faces = faces(zone);
        self.hits.push((area, Spot::whole(zone.name())));
        let first = Rect::new(area.x, area.y, card.width, card.height);
        // A fan of nothing but backs says more as a count.
        let is_blank = zone.spread() == Spread::Right && faces.iter().all(|(_, face)| matches!(face, Face::Down(_)));
        match (if is_blank { Spread::None } else { zone.spread() }, faces.pop()) {
            (_, None) => self.card(zone, None, &Face::Space, first, first.intersection(area), true),
            (Spread::None, Some((at, top))) => {
                let top = if let Face::Down(_) = top { Face::Down(at + 1) } else { top };
                self.card(zone, Some(at), &top, first, first.intersection(area), true);
            }
            (spread, Some(top)) => {
                faces.push(top);
                if spread == Spread::Down {
                    self.column(zone, faces, area, card)
                } else {
                    self.fan(zone, &faces, area, card)
                }
            }
        }
    }

    /// To fit, a column folds its backs into one, then crops its top card, and then folds its lowest cards.
    fn column(&mut self, zone: Zone<'_>, mut faces: Vec<(usize, Face)>, area: Rect, card: Size) {
        let rows = usize::from(area.height);
        let backs = faces.iter().take_while(|(_, face)| matches!(face, Face::Down(_))).count();
        if faces.len() + usize::from(card.height) > rows + 1 {
            let folded = backs.max((faces.len() + 1).saturating_sub(rows.max(2)));
            if folded > 1 {
                let at = faces[folded - 1].0;
                faces.splice(..folded, [(at, Face::Down(at + 1))]);
            }
        }
        for (down, (at, face)) in faces.iter().enumerate() {
            let (whole, is_top) =
                (Rect::new(area.x, area.y + down as u16, card.width, card.height), down + 1 == faces.len());
            let shown = if is_top { whole } else { Rect { height: 1, ..whole } };
            self.card(zone, Some(*at), face, whole, shown.intersection(area), is_top);
        }
    }

    /// A long label widens its card. To fit, a fan overlaps its cards, and then leaves out the lowest.
    fn fan(&mut self, zone: Zone<'_>, faces: &[(usize, Face)], area: Rect, card: Size) {
        let width = |face: &Face| (face.label().width() as u16 + 2).min(WIDEST).max(card.width).min(area.width);
        let stride = |face: &Face, most: u16| match face {
            Face::Up { label, .. } if card.height == 1 => most.max(label.width() as u16 + 1).min(width(face)),
            Face::Up { label, .. } => most.max((label.width() as u16 + 1).min(4)).min(width(face) + 1),
            _ => most.saturating_sub(1).clamp(1, 2),
        };
        let fits = |faces: &[(usize, Face)], most: u16| {
            let mut downward = faces.iter().rev().map(|(_, face)| face);
            downward.next().map_or(0, width) + downward.map(|face| stride(face, most)).sum::<u16>() <= area.width
        };
        let most = (1..=WIDEST + 1).rev().find(|&most| fits(faces, most)).unwrap_or(4);
        let left_out = (0..faces.len()).find(|&start| fits(&faces[start..], most)).unwrap_or(faces.len() - 1);
        let mut x = area.x;
        for (position, (at, face)) in faces.iter().enumerate().skip(left_out) {
            let (whole, is_top) = (Rect::new(x, area.y, width(face), card.height), position + 1 == faces.len());
            let shown = if is_top { whole } else { Rect { width: stride(face, most).min(whole.width), ..whole } };
            self.card(zone, Some(*at), face, whole, shown.intersection(area), is_top);
            x += stride(face, most);
        }
        let hidden = faces[left_out].0;
        if hidden > 0 {
            let has_room =
                card.height > 1 && self.key(&Spot { card: Some(hidden), ..Spot::whole(zone.name()) }).is_none();
            let more = if has_room { format!("+{hidden}") } else { "…".into() };
            write(self.buffer, area, (0, card.height - 1), &more, Style::new().fg(Color::Indexed(242)));
        }
    }

    fn card(&mut self, zone: Zone<'_>, at: Option<usize>, face: &Face, area: Rect, shown: Rect, is_top: bool) {
        let spot = Spot { zone: zone.name().to_owned(), card: at };
        // A column's key is in its caption.
        let pile_key = || self.key(&Spot::whole(zone.name())).filter(|_| is_top && zone.spread() != Spread::Down);
        let key = at.and_then(|_| self.key(&spot)).or_else(pile_key);
        let key = key.map(|(key, is_open)| (key, if is_open { badge() } else { Style::new() }));
        Drawing { face, area, shown, highlight: self.highlight(zone, at, is_top), key }.draw(self.buffer);
        self.hits.push((shown, spot));
    }

    pub fn square(&mut self, zone: Zone<'_>, area: Rect, shade: usize) {
        let (top, whole) = (faces(zone).pop(), Spot::whole(zone.name()));
        let at = top.as_ref().map(|(at, _)| *at);
        let recent = self.marks.recent.contains(&zone.name()).then_some(theme::RECENT);
        let style = |ink: Color| match (self.highlight(zone, at, true), recent) {
            (Some(ground), _) => theme::marked(ink, ground),
            (None, Some(ground)) => Style::new().fg(ink).bg(ground),
            (None, None) => theme::SQUARES[shade % 2].fg(ink),
        };
        let (text, ink) = match &top {
            Some((_, Face::Up { label, ink, .. })) => (label.as_str(), style(*ink).add_modifier(Modifier::BOLD)),
            Some(_) => ("░░", style(theme::BLACK)),
            None => ("·", style(Color::Indexed(137))),
        };
        let ground = style(theme::BLACK);
        self.buffer.set_style(area, ground);
        write_centred(self.buffer, area, area.height / 2, text, ink);
        if let Some((key, _)) = self.key(&whole).or_else(|| self.key(&Spot { card: at, ..whole.clone() })) {
            write(self.buffer, area, (0, 0), &key.to_string(), badge());
        }
        self.hits.push((area, Spot { card: at, ..whole }));
    }

    /// The key that picks a spot, and whether it does so now.
    pub fn key(&self, spot: &Spot) -> Option<(char, bool)> {
        Some((self.marks.shortcuts.of(spot)?, self.marks.open.iter().any(|open| open.meets(spot))))
    }

    fn highlight(&self, zone: Zone<'_>, at: Option<usize>, is_top: bool) -> Option<Color> {
        // In a column, a card takes along those that lie on it.
        let covers = |spot: &Spot| {
            let carried = |card: usize| Some(card) == at || (zone.spread() == Spread::Down && Some(card) < at);
            spot.zone == zone.name() && spot.card.map_or(is_top, carried)
        };
        let picked = self.marks.picked.iter().any(covers).then_some(theme::PICKED);
        picked.or(self.marks.targets.iter().any(covers).then_some(theme::TARGET))
    }
}

/// The look of a key that picks something now.
fn badge() -> Style {
    theme::marked(theme::BLACK, Color::Indexed(221)).add_modifier(Modifier::BOLD)
}

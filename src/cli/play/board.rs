//! Laying the table's bands out in the room there is.

use coupes::{Layout, Spread, Table, Zone, printable};
use ratatui::layout::{Rect, Size};
use unicode_width::UnicodeWidthStr;

use super::{
    cards::{Face, clip, write, write_centred},
    gestures::Spot,
    piles::{Painter, WIDEST, faces},
    shortcuts::{is_wide, name_parts},
    theme,
};

/// The first of these at which the whole table fits is used.
const SIZES: [Size; 3] = [Size::new(9, 5), Size::new(7, 3), Size::new(5, 1)];
const NARROWEST: u16 = 5;
/// A column is given room for this many cards under its top one, so that cards keep their size as it grows.
const COLUMN: u16 = 12;

/// A row of zones as it is drawn.
struct Band<'t> {
    zones: Vec<Option<Zone<'t>>>,
    /// For a row of a grid, how many rows lie below it.
    rank: Option<usize>,
}

impl<'t> Band<'t> {
    fn all(table: &'t Table, width: u16) -> Vec<Self> {
        let most = usize::from(width / NARROWEST).max(1);
        let bands = |layout| match layout {
            Layout::Row(zones) => zones.chunks(most).map(|zones| Self { zones: zones.to_vec(), rank: None }).collect(),
            Layout::Grid(rows) => {
                let ranks = (0..rows.len()).rev().zip(rows);
                ranks.map(|(rank, row)| Self { zones: row.into_iter().map(Some).collect(), rank: Some(rank) }).collect()
            }
        };
        table.layout().into_iter().flat_map::<Vec<_>, _>(bands).collect()
    }

    fn members(&self) -> impl Iterator<Item = Zone<'t>> {
        self.zones.iter().flatten().copied()
    }

    /// Whether it is one fan, which has its name beside it rather than above.
    fn is_lone(&self) -> bool {
        self.rank.is_none() && self.zones.len() == 1 && is_wide(&self.zones, 0)
    }

    fn has_columns(&self) -> bool {
        self.rank.is_none() && self.members().any(|zone| zone.spread() == Spread::Down)
    }

    /// Others' hands that show nothing need only one row.
    fn card_height(&self, table: &Table, size: Size) -> u16 {
        let is_blank = |zone: Zone<'_>| {
            zone.is_hand() && Some(zone.name()) != table.viewer() && zone.cards().all(|(card, _)| card.is_none())
        };
        if self.members().all(is_blank) { 1 } else { size.height }
    }

    fn height(&self, table: &Table, size: Size) -> u16 {
        match self.rank {
            Some(rank) => size.height.div_ceil(2) + u16::from(rank == 0),
            None if self.has_columns() => 1 + size.height + if size.height > 1 { COLUMN } else { COLUMN / 2 },
            None => u16::from(!self.is_lone()) + self.card_height(table, size),
        }
    }

    fn label_width(&self) -> u16 {
        self.members().flat_map(faces).map(|(_, face)| Face::label(&face).width() as u16).max().unwrap_or(0)
    }
}

/// The measures that all bands share.
struct Board<'t> {
    table: &'t Table,
    size: Size,
    /// The room for names on the left.
    margin: u16,
    /// The width of a pile and the gap after it.
    slot: u16,
    /// The widest label on a grid.
    piece: u16,
}

/// Draws the bands from the `scroll`th on, and keeps that within bounds.
pub fn draw(painter: &mut Painter<'_>, table: &Table, area: Rect, scroll: &mut usize) {
    painter.buffer.set_style(area, theme::FELT);
    let mut area = Rect { x: area.x + 1, width: area.width.saturating_sub(1), ..area };
    let bands = Band::all(table, area.width);
    let few = &bands[..bands.len().min(area.height.into())];
    let across =
        few.iter().filter(|band| band.rank.is_none()).map(|band| band.zones.len() as u16).max().unwrap_or(1).max(1);
    let needed = |size: Size| few.iter().map(|band| usize::from(band.height(table, size))).sum::<usize>();
    let blocks = few.iter().filter(|band| band.rank.is_none_or(|rank| rank == 0)).count() as u16;
    // The largest cards are used only with space between them.
    let is_roomy = |size: Size| needed(size) + usize::from(blocks) <= area.height.into() && across * 8 <= area.width;
    let fits = |size: &Size| if *size == SIZES[0] { is_roomy(*size) } else { needed(*size) <= area.height.into() };
    let size = SIZES.into_iter().find(fits).unwrap_or(SIZES[2]);

    let lone = few.iter().filter(|band| band.is_lone()).flat_map(Band::members);
    let margin = lone.map(|zone| caption(painter, zone).width() as u16 + 1).max().unwrap_or(0).min(area.width / 4);
    let widest = |grid: bool| {
        few.iter()
            .filter(|band| band.rank.is_some() == grid && !band.is_lone())
            .map(Band::label_width)
            .max()
            .unwrap_or(0)
    };
    let wanted = (widest(false) + 2).clamp(size.width, WIDEST) + 1;
    let margin = if margin + across * NARROWEST > area.width { margin.min(area.width / 8) } else { margin };
    let board = Board { table, size, margin, slot: wanted.min((area.width - margin) / across), piece: widest(true) };
    if few.iter().all(|band| band.rank.is_none() && !(0..band.zones.len()).any(|at| is_wide(&band.zones, at))) {
        let indent = (area.width - board.slot * across) / 2;
        (area.x, area.width) = (area.x + indent, area.width - indent);
    }

    let spare = usize::from(area.height).saturating_sub(needed(size)) as u16;
    let gap = u16::from(spare >= blocks);
    let stretch = (spare - gap * blocks) / few.iter().filter(|band| band.has_columns()).count().max(1) as u16;
    let overflows = few.len() < bands.len() || needed(size) > area.height.into();
    *scroll = if overflows { (*scroll).min(bands.len().saturating_sub(1)) } else { 0 };
    let mut y = area.y + gap;
    for (number, band) in bands.iter().enumerate().skip(*scroll) {
        let height = band.height(table, size) + if band.has_columns() { stretch } else { 0 };
        if overflows && number > *scroll && y + height >= area.bottom() {
            let more = format!("▾ {} more rows: ] and [ scroll", bands.len() - number);
            return write(painter.buffer, area, (0, area.height.saturating_sub(1)), &more, theme::KEY);
        }
        let room = Rect { y, height, ..area }.intersection(area);
        match band.rank {
            Some(rank) => board.squares(painter, band, room, rank),
            None => board.row(painter, band, room),
        }
        y += height + if band.rank.is_none_or(|rank| rank == 0) { gap } else { 0 };
    }
}

/// The width at which the piles of the fullest row still have gaps between them.
pub fn least_width(table: &Table) -> u16 {
    let piles = table.layout().into_iter().map(|band| if let Layout::Row(zones) = band { zones.len() } else { 0 });
    piles.max().unwrap_or(0).min(100) as u16 * (NARROWEST + 1) + 1
}

/// A zone's whole name. Where there are several players, mine says so.
fn caption(painter: &Painter<'_>, zone: Zone<'_>) -> String {
    let (family, index) = name_parts(zone.name());
    let is_mine = painter.marks.mine == Some(zone.name());
    printable(format!("{family} {}", if is_mine { "(you)" } else { index }).trim_end()).into_owned()
}

impl Board<'_> {
    fn row(&self, painter: &mut Painter<'_>, band: &Band<'_>, area: Rect) {
        let (zones, height) = (&band.zones, band.card_height(self.table, self.size));
        let mut rest = Rect { x: area.x + self.margin, width: area.width.saturating_sub(self.margin), ..area };
        let wide = (0..zones.len()).filter(|&at| is_wide(zones, at)).count() as u16;
        let share = rest.width.saturating_sub((zones.len() as u16 - wide) * self.slot) / wide.max(1);
        // Piles of one family are named once in the margin, if there is one.
        let family = band.members().next().map(|zone| name_parts(zone.name()).0);
        let is_named = self.margin > 0 && band.members().all(|zone| Some(name_parts(zone.name()).0) == family);
        if let Some(first) = band.members().next().filter(|_| is_named) {
            let name =
                if band.is_lone() { caption(painter, first) } else { printable(name_parts(first.name()).0).into() };
            let down = u16::from(!band.is_lone()) + height / 2;
            write(painter.buffer, area, (0, down), &clip(&name, usize::from(self.margin - 1)), theme::FELT);
        }
        for (at, zone) in zones.iter().enumerate() {
            let slot = if is_wide(zones, at) { share } else { self.slot };
            if let Some(zone) = *zone {
                let gaps = zones[at + 1..].iter().take_while(|zone| zone.is_none()).count() as u16;
                let span = slot + if zone.spread() == Spread::Right { gaps * self.slot } else { 0 };
                let mut room =
                    Rect { width: span.saturating_sub(1).max(span.min(NARROWEST)), ..rest }.intersection(area);
                if !band.is_lone() {
                    let kin = |other: &&Option<Zone<'_>>| {
                        other.is_some_and(|other| name_parts(other.name()).0 == name_parts(zone.name()).0)
                    };
                    let is_first = zones[..at].last().is_none_or(|before| !kin(&before));
                    let family = if is_first { zones[at..].iter().take_while(kin).count() as u16 * slot } else { 0 };
                    let line = Rect { height: 1, ..room }.intersection(area);
                    Self::name(
                        painter,
                        zone,
                        line,
                        (!is_named).then_some(Rect { width: family.saturating_sub(1), ..line }),
                    );
                    (room.y, room.height) = (room.y + 1, room.height.saturating_sub(1));
                }
                let width =
                    if is_wide(zones, at) { self.size.width } else { self.slot.saturating_sub(1).max(NARROWEST) };
                painter.pile(zone, room, Size::new(width.min(room.width), height));
            }
            rest.x += slot;
        }
    }

    /// The line above a pile: as much of its name as tells it apart, and a column's key. If its family is not
    /// named in the margin, the first of the family has the line above them all to name it in.
    fn name(painter: &mut Painter<'_>, zone: Zone<'_>, area: Rect, above_all: Option<Rect>) {
        let ((family, index), whole) = (name_parts(zone.name()), caption(painter, zone));
        let is_whole = index.is_empty() || (above_all.is_some() && whole.width() <= area.width.into());
        let name = if is_whole { whole } else { printable(index).into() };
        painter.hits.push((area, Spot::whole(zone.name())));
        match (zone.spread(), painter.key(&Spot::whole(zone.name())), above_all) {
            (Spread::Down, Some((key, is_open)), _) => {
                let text = if key.is_ascii_digit() { key.to_string() } else { format!("{key} {name}") };
                write_centred(painter.buffer, area, 0, &text, if is_open { theme::KEY } else { theme::FELT });
            }
            (Spread::Right, ..) => write(painter.buffer, area, (1, 0), &name, theme::FELT),
            (Spread::None, _, Some(above_all)) if !is_whole && index.parse::<i64>().is_ok() => {
                write_centred(painter.buffer, above_all, 0, &printable(family), theme::FELT);
            }
            _ => write_centred(painter.buffer, area, 0, &name, theme::FELT),
        }
    }

    fn squares(&self, painter: &mut Painter<'_>, band: &Band<'_>, area: Rect, rank: usize) {
        let (margin, height) = (self.margin.max(3), self.size.height.div_ceil(2));
        let most = area.width.saturating_sub(margin + 1) / band.zones.len().min(u16::MAX.into()) as u16;
        let width = (self.piece + 2).clamp(2 * height + 2, WIDEST).min(most).max(2);
        for (file, zone) in band.members().enumerate().take((area.width.saturating_sub(margin) / width).into()) {
            let square = Rect::new(area.x + margin + file as u16 * width, area.y, width, height);
            painter.square(zone, square.intersection(area), file + rank);
            let index = printable(name_parts(zone.name()).1);
            let (across, up) = index.split_once(',').unwrap_or_default();
            if file == 0 {
                let up = format!("{:>1$}", clip(up.trim(), usize::from(margin - 1)), usize::from(margin - 1));
                write(painter.buffer, area, (0, height / 2), &up, theme::FELT);
            }
            if rank == 0 {
                let edge = Rect { y: square.bottom(), height: 1, ..square };
                write_centred(painter.buffer, edge.intersection(area), 0, across, theme::FELT);
            }
        }
    }
}

//! Colours. They come from the fixed part of the 256-colour palette, so the table looks the same in any theme.

use ratatui::style::{Color, Modifier, Style};

const fn on(ink: u8, ground: u8) -> Style {
    Style::new().fg(Color::Indexed(ink)).bg(Color::Indexed(ground))
}

pub const FELT: Style = on(151, 22);
pub const SPACE: Style = on(71, 22);
pub const SQUARES: [Style; 2] = [on(94, 223), on(94, 180)];
pub const FACE: Style = on(248, 231);
pub const BACK: Style = on(111, 25);
pub const PANEL: Style = on(252, 235);
pub const BAR: Style = on(252, 237);

pub const FAINT: Style = Style::new().fg(Color::Indexed(246));
pub const STRONG: Style = Style::new().fg(Color::Indexed(231)).add_modifier(Modifier::BOLD);
pub const KEY: Style = Style::new().fg(Color::Indexed(221)).add_modifier(Modifier::BOLD);
pub const GOOD: Style = Style::new().fg(Color::Indexed(120));
pub const BAD: Style = Style::new().fg(Color::Indexed(210));

pub const BLACK: Color = Color::Indexed(16);
pub const PICKED: Color = Color::Indexed(222);
pub const TARGET: Color = Color::Indexed(158);
pub const RECENT: Color = Color::Indexed(187);

/// Ink on a ground that stands out. It is reversed, so that it still does with no colours at all.
pub fn marked(ink: Color, ground: Color) -> Style {
    Style::new().fg(ground).bg(ink).add_modifier(Modifier::REVERSED)
}

/// The ink for a card's colour, on a light ground.
pub fn ink(colour: Option<&str>) -> Color {
    Color::Indexed(match colour.unwrap_or_default().to_ascii_lowercase().as_str() {
        "red" => 160,
        "green" => 28,
        "blue" => 20,
        "yellow" | "gold" => 136,
        "orange" => 166,
        "purple" | "violet" => 91,
        _ => 16,
    })
}

/// Brackets take these in turn as tricks nest.
pub fn nesting(depth: usize) -> Style {
    Style::new().fg(Color::Indexed([81, 213, 120, 215][depth % 4])).add_modifier(Modifier::BOLD)
}

//! The games and decks that are built in. Each is an ordinary file under `examples/`.

/// A bundled game.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    /// The name that stands in place of a path.
    pub name: &'static str,
    /// Its table, in the text form.
    pub source: &'static str,
}

macro_rules! games {
    ($($name:literal),*) => {
        &[$(Game { name: $name, source: include_str!(concat!("../../examples/games/", $name, ".coupes")) }),*]
    };
}

/// The bundled games.
pub fn games() -> &'static [Game] {
    games!("cinquillo", "freecell", "hearts", "klondike", "onitama", "shenzhen", "soli2")
}

pub(super) const DECKS: [(&str, &str); 3] = [
    ("french", include_str!("../../examples/decks/french.json")),
    ("spanish", include_str!("../../examples/decks/spanish.json")),
    ("tarot", include_str!("../../examples/decks/tarot.json")),
];

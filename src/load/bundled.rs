//! The games, rules and decks that are built in. Each is an ordinary file.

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
    games!(
        "cinquillo",
        "euchre",
        "freecell",
        "gin-rummy",
        "go-fish",
        "goofspiel",
        "hanabi",
        "hearts",
        "klondike",
        "leduc",
        "oh-hell",
        "onitama",
        "shenzhen",
        "skat",
        "soli2",
        "thornwood",
        "tollgate",
        "whispers"
    )
}

/// Rules that many games share.
const RULES: [(&str, &str); 3] = [
    ("drawing", include_str!("rules/drawing.coupes")),
    ("melds", include_str!("rules/melds.coupes")),
    ("trick-taking", include_str!("rules/trick-taking.coupes")),
];

/// All that a table may include by name, with its source.
pub fn tables() -> impl Iterator<Item = (&'static str, &'static str)> {
    games().iter().map(|game| (game.name, game.source)).chain(RULES)
}

/// The text of a bundled game, or of the bundled rules, that has this name.
pub fn bundled_source(name: &str) -> Option<&'static str> {
    tables().find(|&(known, _)| known == name).map(|(_, source)| source)
}

pub(super) const DECKS: [(&str, &str); 6] = [
    ("french", include_str!("../../examples/decks/french.json")),
    ("spanish", include_str!("../../examples/decks/spanish.json")),
    ("tarot", include_str!("../../examples/decks/tarot.json")),
    ("thornwood.csv", include_str!("../../examples/games/thornwood.csv")),
    ("tollgate.csv", include_str!("../../examples/games/tollgate.csv")),
    ("whispers.csv", include_str!("../../examples/games/whispers.csv")),
];

/// What training made of the bundled game that has this title.
pub fn trained_strategy(title: &str) -> Option<&'static str> {
    macro_rules! strategies {
        ($($name:literal),*) => {
            [$(($name, include_str!(concat!("strategies/", $name, ".coupes")))),*]
        };
    }
    let all = strategies!(
        "cinquillo",
        "euchre",
        "gin-rummy",
        "go-fish",
        "goofspiel",
        "hanabi",
        "hearts",
        "leduc",
        "oh-hell",
        "onitama",
        "skat",
        "thornwood",
        "tollgate",
        "whispers"
    );
    let is_titled =
        |name: &str| bundled_source(name).is_some_and(|source| source.starts_with(&format!("title {title:?}")));
    all.into_iter().find(|(name, _)| is_titled(name)).map(|(_, source)| source)
}

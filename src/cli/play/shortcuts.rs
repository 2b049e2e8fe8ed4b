//! The keys that pick piles, cards and listed moves.

use coupes::{Layout, Move, Spread, Table, Zone};

use super::gestures::{Chooser, Spot};

/// No command has any of these.
const KEYS: &str = "123456789abcdefgjklmotvwxyz0";

/// A zone's family, and its index there if it has one.
pub fn name_parts(name: &str) -> (&str, &str) {
    name.strip_suffix(']').and_then(|name| name.split_once('[')).unwrap_or((name, ""))
}

#[derive(Default)]
pub struct Shortcuts {
    spots: Vec<(char, Spot)>,
    moves: Vec<(char, Move)>,
}

impl Shortcuts {
    /// Stacks and columns keep their keys all game, so that fingers learn them, and what is picked keeps the
    /// key it had `before`. The keys left over go to whatever else can be picked now.
    pub fn new(table: &Table, chooser: &Chooser, before: &Self) -> Self {
        let mut shortcuts = Self::default();
        let rows =
            table.layout().into_iter().filter_map(|band| if let Layout::Row(row) = band { Some(row) } else { None });
        let piles: Vec<Vec<Zone<'_>>> = rows.map(|row| lasting(&row)).collect();
        let piles = Some(piles.concat()).filter(|piles| piles.len() <= 20).unwrap_or_default();
        let (open, mut free): (_, Vec<char>) = (chooser.open_spots(), KEYS.chars().collect());
        // Where every pick is a card of a hand, piles need no keys.
        let is_held = |spot: &Spot| table.zone(&spot.zone).is_some_and(Zone::is_hand);
        if !open.iter().chain(&chooser.picked).all(is_held) {
            shortcuts.give_piles(&piles, &mut free);
        }
        for (key, spot) in before.spots.iter().filter(|(_, spot)| chooser.picked.contains(spot)) {
            let found = free.iter().position(|free| free == key);
            shortcuts.spots.extend(found.map(|found| (free.remove(found), spot.clone())));
        }
        let order: Vec<&str> = table.zones().map(Zone::name).collect();
        let mut others: Vec<Spot> =
            open.into_iter().filter(|spot| shortcuts.of(&Spot::whole(&spot.zone)).is_none()).collect();
        others.sort_by_key(|spot| (order.iter().position(|name| *name == spot.zone), spot.card));
        let mut free = free.into_iter();
        shortcuts.spots.extend(others.into_iter().zip(&mut free).map(|(spot, key)| (key, spot)));
        // Picking a whole pile twice over may still leave several moves.
        let is_spent = chooser.open_spots().is_empty();
        let listed = chooser.candidates().filter(|gesture| gesture.spots.is_empty() || is_spent);
        shortcuts.moves.extend(listed.zip(free).map(|(gesture, key)| (key, gesture.legal.clone())));
        shortcuts
    }

    /// The largest numbered family gets its numbers, and the rest get letters.
    fn give_piles(&mut self, piles: &[Zone<'_>], free: &mut Vec<char>) {
        let digit = |zone: &Zone<'_>| match name_parts(zone.name()).1 {
            "10" => Some('0'),
            index => index.parse::<char>().ok().filter(char::is_ascii_digit),
        };
        let numbered: Vec<&str> =
            piles.iter().filter(|zone| digit(zone).is_some()).map(|zone| name_parts(zone.name()).0).collect();
        let largest = numbered.iter().max_by_key(|family| numbered.iter().filter(|other| other == family).count());
        for zone in piles {
            let own = digit(zone).filter(|_| largest == Some(&name_parts(zone.name()).0));
            let found = free.iter().position(|&key| own.map_or(key.is_alphabetic(), |own| own == key));
            self.spots.extend(found.map(|found| (free.remove(found), Spot::whole(zone.name()))));
        }
    }

    pub fn spot(&self, key: char) -> Option<&Spot> {
        self.spots.iter().find(|(given, _)| *given == key).map(|(_, spot)| spot)
    }

    pub fn listed(&self, key: char) -> Option<&Move> {
        self.moves.iter().find(|(given, _)| *given == key).map(|(_, legal)| legal)
    }

    pub fn of(&self, spot: &Spot) -> Option<char> {
        self.spots.iter().find(|(_, given)| given == spot).map(|&(key, _)| key)
    }

    pub fn of_move(&self, legal: &Move) -> Option<char> {
        self.moves.iter().find(|(_, given)| given == legal).map(|&(key, _)| key)
    }
}

/// Whether the zone at this place in a row is a fan that takes all the room it can get. One that is followed
/// by a gap only spreads over the gap.
pub fn is_wide(row: &[Option<Zone<'_>>], at: usize) -> bool {
    row[at].is_some_and(|zone| zone.spread() == Spread::Right) && !matches!(row.get(at + 1), Some(None))
}

/// The zones of a row that are picked as a whole.
fn lasting<'t>(row: &[Option<Zone<'t>>]) -> Vec<Zone<'t>> {
    (0..row.len()).filter(|&at| !is_wide(row, at)).filter_map(|at| row[at]).filter(|zone| !zone.is_hand()).collect()
}

//! Which hands and piles a step touched, so that a view of a large table redraws only those.

use std::collections::BTreeMap;

use super::{Table, Zone};
use crate::state::{Event, Keeping};

impl Table {
    /// The zones that the step of [`Table::last_step`] may have changed, each with a position below which
    /// its cards are as they were. Ask before listing the next moves, which forgets them.
    ///
    /// ```
    /// let mut table = coupes::Table::from_text(
    ///     "card a (n: 1)  card b (n: 2)  piles stock, waste, spare  pile stock holds a, b
    ///      card draw { move 1 from stock to waste }  house draw",
    /// )?;
    /// table.watch(coupes::Detail::Effects);
    /// table.step()?;
    /// let touched: Vec<_> = table.touched().map(|(zone, start)| (zone.name(), start)).collect();
    /// assert_eq!(touched, [("stock", 1), ("waste", 0)]);
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn touched(&self) -> impl Iterator<Item = (Zone<'_>, usize)> {
        let (state, mut lowest) = (&self.machine.state, BTreeMap::new());
        let mut touch = |zone: usize, position: usize| {
            if zone < state.layout().zone_count {
                let start = lowest.entry(zone).or_insert(state.count(zone));
                *start = if state.keeping(zone) == Keeping::Ordered { position.min(*start) } else { 0 };
            }
        };
        // What one card gives may depend on any other.
        if !self.shared.rules.live_labels.is_empty() {
            (0..state.layout().zone_count).for_each(|zone| touch(zone, 0));
        }
        self.view().stirred().for_each(|zone| touch(zone, 0));
        for event in state.events() {
            match *event {
                Event::Moved { passage, .. } => {
                    touch(passage.from as usize, passage.at as usize);
                    touch(passage.to as usize, passage.place as usize);
                }
                Event::Flipped { place: Some(place), .. } => touch(place.zone, place.position),
                Event::Shuffled { zone, .. } => touch(zone as usize, 0),
                _ => {}
            }
        }
        lowest.into_iter().map(|(zone, start)| (self.zone_at(zone), start))
    }
}

//! Which hands and piles a step touched, so that a view of a large table redraws only those.

use std::collections::BTreeMap;

use super::{Table, Zone};
use crate::machine::{Event, Keeping};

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
        let (piles, mut lowest) = (&self.machine.board.piles, BTreeMap::new());
        let events = self.machine.log.iter().flat_map(|log| &log.events);
        let mut touch = |zone: usize, position: usize| {
            let Some(pile) = piles.get(zone) else { return };
            let start = lowest.entry(zone).or_insert(pile.count as usize);
            *start = if pile.keeping == Keeping::Ordered { position.min(*start) } else { 0 };
        };
        // A trick does not say where its cards went, but it is above all that the step did not add.
        let mut added = 0;
        for event in events.rev() {
            match *event {
                Event::Moved { block, .. } => {
                    added += block.count as usize;
                    touch(block.from as usize, block.at as usize);
                    touch(block.to as usize, block.place as usize);
                }
                Event::Flipped { zone, at, .. } => touch(zone as usize, at as usize),
                Event::Shuffled { zone, .. } => touch(zone as usize, 0),
                Event::Tricked { party, counterparty, ref cards, moves } => {
                    added += cards.len();
                    if let Some(zone) = party {
                        touch(zone, (piles[zone].count as usize).saturating_sub(added));
                    }
                    if let Some(zone) = counterparty.filter(|_| moves) {
                        touch(zone, 0);
                    }
                }
                _ => {}
            }
        }
        lowest.into_iter().map(|(zone, start)| (self.zone_at(zone), start))
    }
}

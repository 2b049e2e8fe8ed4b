//! Showing a table to one player, who remembers what led to it.

use super::{Detail, Table, retracing::Since, table::Viewer};
use crate::{
    model::{Code, Error, Problem, quoted},
    view::{Memory, Seat},
};

impl Table {
    /// From now on, shows the table only as this player knows it; with `None`, as it is.
    ///
    /// The player remembers all that they saw in the steps so far. If an edit keeps those from being taken again, they
    /// know only what they see.
    ///
    /// ```
    /// let mut table = coupes::Table::from_text(
    ///     "deck { n: 1..3 } into stock  players ann, bob  piles stock seen by nobody
    ///      card peek { shuffle stock; show top(stock) to ann }  house peek",
    /// )?;
    /// table.step()?;
    /// for (player, known) in [("ann", 1), ("bob", 0)] {
    ///     table.view_as(Some(player))?;
    ///     assert_eq!(table.zone("stock").unwrap().cards().filter(|(card, _)| card.is_some()).count(), known);
    /// }
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn view_as(&mut self, player: Option<&str>) -> Result<(), Error> {
        let seat = player.map(|name| self.seat(name)).transpose()?;
        if seat != self.viewer_seat() {
            self.viewer = None;
            if let Some(seat) = seat {
                match self.watched_by(seat) {
                    Some(again) => self.take_over(again),
                    None => self.seat_viewer(seat),
                }
            }
        }
        self.watch(self.detail);
        Ok(())
    }

    /// The player whom the table is shown to, if it is one.
    pub fn viewer(&self) -> Option<&str> {
        self.viewer_seat().map(|seat| self.shared.rules.zones.name(seat))
    }

    pub(super) fn viewer_seat(&self) -> Option<usize> {
        self.memory()?.seat().0
    }

    pub(crate) fn seat(&self, name: &str) -> Result<usize, Problem> {
        let unknown = || {
            Problem::unplaced(Code::Request, format!("this table has no player {}", quoted(name)))
                .suggest(name, self.players())
        };
        self.players().position(|player| player == name).ok_or_else(unknown)
    }

    /// A copy that hides nothing, and reports nothing.
    pub(crate) fn without_viewer(&self) -> Self {
        let mut table = Self { viewer: None, detail: Detail::None, ..self.clone() };
        table.machine.state.watch(false);
        table
    }

    fn watched_by(&self, seat: usize) -> Option<Self> {
        if self.is_opening() {
            return None;
        }
        let (mut again, moves) = self.without_viewer().rewound(Since::History);
        again.seat_viewer(seat);
        let is_retaken = moves.iter().all(|played| again.retake(played.as_deref()) == Ok(true));
        (is_retaken && again.stands_as(self)).then_some(again)
    }

    fn seat_viewer(&mut self, seat: usize) {
        let memory = Memory::new(Seat(Some(seat)), &self.shared.rules, &self.machine.state);
        self.viewer = Some(Box::new(Viewer { memory, moves: Vec::new() }));
        self.machine.state.watch(true);
    }

    /// Takes a step that has been undone out of the viewer's memory. One with no record has moved no card.
    #[inline]
    pub(super) fn forget_step(&mut self, was_recorded: bool) {
        let is_before_memory = self.viewer.as_mut().is_some_and(|viewer| !viewer.memory.step_back());
        if let Some(seat) = self.viewer_seat().filter(|_| is_before_memory && was_recorded) {
            self.seat_viewer(seat);
        }
    }
}

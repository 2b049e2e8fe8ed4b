//! What a player knows. Only here is that decided.
//!
//! `sight` says what a seat sees of a position as it stands. A [`Memory`] adds what the seat has seen and could follow
//! since. All that is shown to a player is read through a [`View`] of those, and a bot's worlds are drawn from the
//! memory's [`Ledger`].

mod choices;
mod follower;
mod following;
mod impression;
mod ledger;
mod looking;
mod memory;
mod movements;
mod sight;
mod tracks;

pub use impression::{Choice, Impression, Pointing};
pub use ledger::{Back, Face, Ledger};
pub use looking::{Laid, View};
pub use memory::Memory;
pub use sight::{Seat, Seats, hides_anything};

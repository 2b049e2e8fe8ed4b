//! Steps and tables as text, for terminals and snapshots.

mod picture;
mod style;
mod trace;

pub use picture::picture;
pub use style::Style;
pub use trace::trace;

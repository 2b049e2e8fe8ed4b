//! What every stage shares: the one tree that both forms become, values, limits and errors.

mod error;
pub mod limits;
mod number;
mod pool;
mod problem;
mod span;
mod text;
mod tree;
mod value;

pub use error::{Diagnostic, Error, Place};
pub(crate) use number::Number;
pub(crate) use pool::Pool;
pub use problem::{Code, Severity};
pub(crate) use problem::{Problem, Problems};
pub(crate) use span::Span;
pub use text::printable;
pub(crate) use text::{comparable, either, nearest, plural, quoted, same_name, shorten};
pub(crate) use tree::{Item, Node, Shape, Tree};
pub(crate) use value::{Tag, Value, bits};

pub(crate) type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub(crate) type Set<K> = std::collections::HashSet<K, foldhash::fast::RandomState>;
pub(crate) type OrderedMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
pub(crate) type OrderedSet<K> = indexmap::IndexSet<K, foldhash::fast::RandomState>;

/// Runs work that recurses as deep as the limits allow, whatever stack the caller has left.
pub(crate) fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(6 << 20, 16 << 20, work)
}

/// Guards one level of a recursion whose depth the table decides.
pub(crate) fn descend<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, work)
}

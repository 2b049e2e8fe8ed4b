//! The integration tests. They are modules of one binary, because each binary is a slow link.

#[cfg(feature = "cli")]
mod authors_tests;
mod examples;
mod lints;
#[cfg(feature = "cli")]
mod page;
#[cfg(feature = "cli")]
mod player;
mod support;

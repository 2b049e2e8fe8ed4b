//! Names and types: turns a table's tree into [`Rules`], or says what is wrong with it.

mod advice;
mod catalogue;
mod comparison;
mod fields;
mod menus;
mod names;
mod plans;
mod resolver;
mod rules;
mod term;
mod types;
mod values;
mod zones;

pub use catalogue::Catalogue;
pub use fields::{Column, Order};
pub use resolver::check;
pub use rules::{Advice, Charge, Routine, Rules, Slots};
pub use term::{Action, Answer, Arithmetic, Binder, Ending, Offer, Operator, Plan, Query, Route, Term, Verdict};
pub use types::{Kinds, Sort, Type};
pub use zones::{Family, Zones};

//! Names and types: turns a table's tree into [`Rules`], or says what is wrong with it.

mod advice;
mod calls;
mod catalogue;
mod comparison;
mod decisions;
mod declarations;
mod fields;
mod names;
mod plan;
mod plans;
mod resolver;
mod rules;
mod settings;
mod term;
mod types;
mod values;
mod zones;

pub use catalogue::Catalogue;
pub use declarations::check;
pub use fields::{Column, Order};
pub use plan::{Action, Answer, Case, Counsel, Ending, Offer, Plan, Route};
pub use rules::{Advice, Carriers, Charge, Routine, Rules};
pub use term::{Arithmetic, Binder, Call, Comparison, Expression, Function, HouseFact, Local, Query, Relation, Term};
pub use types::{Kinds, Sort, Type};
pub use zones::{Family, Zones};

//! Names and types: turns a table's tree into [`Rules`], or says what is wrong with it.

mod abilities;
mod advice;
mod calls;
mod catalogue;
mod comparison;
mod counters;
mod decisions;
mod declarations;
mod fields;
mod labels;
mod library;
mod names;
mod plan;
mod plans;
mod resolver;
mod rules;
mod secrets;
mod settings;
mod strategies;
mod teams;
mod term;
mod types;
mod values;
mod zones;

pub use catalogue::Catalogue;
pub use declarations::check;
pub use fields::{Column, Order};
pub use plan::{Action, Answer, Case, Counsel, Ending, Offer, Performance, Plan, Route};
pub use rules::{Advice, Carriers, Charge, LooseEnd, Routine, Rules, Variable};
pub use strategies::{Addition, Line, Measure, OptionForm, Ruling, Strategy};
pub use term::{
    Arithmetic, Binder, Call, Comparison, Expression, Function, HouseFact, Library, Local, Query, Relation, Term,
};
pub use types::{Kinds, Sort, Type};
pub use zones::{Family, Index, Seen, Zones};

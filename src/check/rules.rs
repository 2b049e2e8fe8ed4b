//! All that checking learns about a table and that play does not change.

use super::{Action, Binder, Catalogue, Column, Order, Plan, Term, Zones};
use crate::model::{Item, OrderedMap, OrderedSet, Pool, Span, Value};

pub struct Rules {
    pub cards: Catalogue,
    pub zones: Zones,
    pub pool: Pool,
    pub slots: Slots,
    pub variables: OrderedMap<String, Span>,
    /// The value in force for each setting.
    pub settings: OrderedMap<String, Value>,
    /// The settings that variables' opening values are worked out from, by their numbers.
    pub opening_settings: OrderedSet<usize>,
    pub columns: Vec<Column>,
    pub orders: Vec<Order>,
    pub labels: std::sync::Arc<Labels>,
    /// Each distinct plan that a card carries or has attached, with where it is written.
    pub plans: Vec<(Item, Plan)>,
    /// Which cards get an attached plan, by a condition on `this`. Later ones win.
    pub attachments: Vec<(Term, usize)>,
    pub routines: Vec<Routine>,
    pub invariants: Vec<(String, Term)>,
    pub advice: Advice,
    pub charges: Vec<(Charge, Term)>,
    /// The values that are written as terms, in variables and their history, by where they start.
    pub constants: OrderedMap<u32, Term>,
}

/// Cards' ids by definition, and zones' names, as text. Each is empty unless a plan needs it.
pub struct Labels {
    pub cards: Vec<Value>,
    pub zones: Vec<Value>,
}

/// How the machine's slots are laid out: `this`, the random draws, scores, variables, then locals.
#[derive(Clone, Copy, Debug)]
pub struct Slots {
    pub variables: usize,
    pub locals: usize,
    pub count: usize,
}

impl Slots {
    pub const THIS: usize = 0;
    pub const DRAWS: usize = 1;
    pub const SCORES: usize = 2;
}

/// A plan or definition that is called rather than written out, because it calls itself. Its
/// arguments, `this` first, are in the first local slots.
#[derive(Clone, Debug)]
pub enum Routine {
    Plan(Plan),
    Value(Term),
}

/// The advice that is not about one option's moves.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// Families whose piles are interchangeable.
    pub alike: Vec<usize>,
    /// The parts of the measure, each for the whole table or for each of some piles.
    pub costs: Vec<(Option<Binder>, Term)>,
    /// An option, and the options that it is played on the way to.
    pub detour: Option<(String, Vec<String>)>,
    /// The options that a detour with a condition is played on the way to.
    pub after_links: Vec<String>,
    /// Families in which it does not count where the cards above each lowest face-up one lie.
    pub fluid: Vec<usize>,
    pub hopeless: Vec<Term>,
}

/// What a sitting costs, beside the table's own score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    pub points: u64,
    pub every: u64,
    /// Which of hints, undos, redos and seconds is counted.
    pub per: usize,
}

impl Charge {
    pub const UNITS: [&str; 4] = ["hint", "undo", "redo", "seconds"];
}

impl Rules {
    /// Every plan that can run: those of cards, and the routines.
    pub fn all_plans(&self) -> impl Iterator<Item = &Plan> {
        let routines = self
            .routines
            .iter()
            .filter_map(|routine| if let Routine::Plan(plan) = routine { Some(plan) } else { None });
        self.plans.iter().map(|(_, plan)| plan).chain(routines)
    }

    pub fn value_routines(&self) -> impl Iterator<Item = &Term> {
        self.routines.iter().filter_map(|routine| if let Routine::Value(term) = routine { Some(term) } else { None })
    }

    pub fn has_action(&self, test: impl Fn(&Action) -> bool) -> bool {
        self.all_plans().any(|plan| plan.any(&mut |plan| test(&plan.action)))
    }
}

//! All that checking learns about a table and that play does not change.

use std::ops::Range;

use super::{
    Action, Binder, Catalogue, Column, Expression, Index, Measure, OptionForm, Order, Plan, Seen, Strategy, Term, Zones,
};
use crate::model::{Item, OrderedMap, OrderedSet, Pool, Span, Value};

pub struct Rules {
    pub cards: Catalogue,
    pub zones: Zones,
    pub pool: Pool,
    pub variables: OrderedMap<String, Variable>,
    /// The value in force for each setting.
    pub settings: OrderedMap<String, Value>,
    /// The settings that variables' opening values are worked out from, by their numbers.
    pub opening_settings: OrderedSet<usize>,
    pub settings_read: OrderedSet<usize>,
    pub columns: Vec<Column>,
    pub orders: Vec<Order>,
    pub labels: Labels,
    /// What the layout's label shows that can change in play, by its name there. Each reads `this`.
    pub live_labels: Vec<(String, Term)>,
    /// For each seat, the list of its team's players.
    pub teams: Vec<Value>,
    /// The handlers and gifts that nothing asks for, and the events that nothing hears.
    pub loose_ends: Vec<LooseEnd>,
    pub events_told: Vec<String>,
    /// Each distinct plan that a card carries or has attached.
    pub plans: Vec<CardPlan>,
    /// Which cards get an attached plan. Later ones win.
    pub attachments: Vec<Attachment>,
    pub routines: Vec<Routine>,
    pub invariants: Vec<(String, Term)>,
    pub advice: Advice,
    pub forms: Vec<OptionForm>,
    pub strategies: OrderedMap<String, Strategy>,
    pub measures: OrderedMap<String, Measure>,
    pub charges: Vec<(Charge, Term)>,
    /// The values that are written as terms, in variables and their history, by where they start.
    pub constants: OrderedMap<u32, Term>,
    /// How many values the table's files hold.
    pub size: usize,
    /// Whether any card can be face down.
    pub turns_cards_down: bool,
    /// Whether the rules say anything that format 1 lacks.
    pub needs_format_2: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// All that it has held and that plans put in it.
    pub of: super::Type,
    /// The declared order that its opening value brings. A saved value does not show it.
    pub order: Option<u32>,
    /// What it is kept for each of, if it is a counter. The variable itself then holds what each starts as.
    pub index: Option<Index>,
    pub seen: Seen,
    pub span: Span,
}

impl Variable {
    /// Whether it is a counter that can hold a card, or a list of them.
    pub fn points_at_cards(&self) -> bool {
        self.index.is_some() && (self.of.own.kinds | self.of.items.kinds).meets(super::Kinds::CARD)
    }
}

#[derive(Clone, Debug)]
pub enum LooseEnd {
    Untold(String, Span),
    Unheard(String, Span),
    Unasked(String, Span),
}

pub struct CardPlan {
    /// Where it is first written.
    pub written: Item,
    /// The routine that it is when the house considers its card.
    pub routine: usize,
}

pub struct Attachment {
    pub plan: usize,
    pub to: Carriers,
}

pub enum Carriers {
    /// `plan for card`, with its definition.
    Only(usize),
    /// `plan when condition`, which reads `this`.
    Meeting(Term),
}

/// Cards' ids by definition, and zones' names, as text. Each is empty unless a plan needs it.
pub struct Labels {
    pub cards: Vec<Value>,
    pub zones: OrderedMap<Value, usize>,
    pub names: Vec<Value>,
}

/// A card's plan or a definition, checked for one way of being called.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "most routines are plans, and all lie in one list")]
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
    /// The body of a routine that a plan calls.
    pub fn plan(&self, routine: usize) -> &Plan {
        match &self.routines[routine] {
            Routine::Plan(plan) => plan,
            Routine::Value(_) => unreachable!("a plan calls only plans"),
        }
    }

    pub fn variable_name(&self, variable: usize) -> &str {
        self.variables.get_index(variable).map_or("", |(name, _)| name)
    }

    /// The variables that each copy of a card has, in the order of their slots.
    pub fn card_counters(&self) -> impl Iterator<Item = usize> {
        let is_of_cards = |variable: &Variable| matches!(variable.index, Some(Index::Cards { .. }));
        self.variables.values().enumerate().filter(move |(_, variable)| is_of_cards(variable)).map(|(number, _)| number)
    }

    /// The variables that each pile of a family has, each with those piles and the place of the first.
    pub fn pile_counters(&self) -> impl Iterator<Item = (usize, Range<usize>, usize)> {
        self.variables.values().enumerate().filter_map(|(number, variable)| match variable.index? {
            Index::Family { family, start } => Some((number, self.zones.families[family].zones.clone(), start)),
            Index::Cards { .. } => None,
        })
    }

    /// The variable of a pile's counter, by its place among them all, and that pile.
    pub fn pile_counter(&self, place: usize) -> (usize, usize) {
        let found = self.pile_counters().find(|(_, piles, start)| place < start + piles.len());
        found.map_or((0, 0), |(variable, piles, start)| (variable, piles.start + place - start))
    }

    /// Every plan that is written anywhere.
    pub fn all_plans(&self) -> impl Iterator<Item = &Plan> {
        self.routines.iter().filter_map(Routine::plan)
    }

    pub fn has_action(&self, test: impl Fn(&Action) -> bool) -> bool {
        self.all_plans().any(|plan| plan.any(&mut |plan| test(&plan.action)))
    }

    /// For each routine, whether it or any plan that it calls has an action that passes the test.
    pub fn routines_with(&self, test: impl Fn(&Action) -> bool) -> Vec<bool> {
        let (mut callers, mut pending) = (vec![Vec::new(); self.routines.len()], Vec::new());
        for (routine, body) in self.routines.iter().enumerate() {
            let Some(body) = body.plan() else { continue };
            body.visit(&mut |plan| {
                plan.callees().into_iter().for_each(|callee| callers[callee].push(routine));
                if test(&plan.action) {
                    pending.push(routine);
                }
            });
        }
        let mut found = vec![false; self.routines.len()];
        while let Some(routine) = pending.pop() {
            if !std::mem::replace(&mut found[routine], true) {
                pending.append(&mut callers[routine]);
            }
        }
        found
    }

    /// Visits a term's parts and those of the definitions that it calls, each definition once over all the visits
    /// that share `seen`.
    pub fn visit_through_calls<'r>(&'r self, term: &'r Term, seen: &mut [bool], visit: &mut impl FnMut(&'r Term)) {
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            term.visit(&mut |part| {
                visit(part);
                if let Expression::Call(call) = &part.expression
                    && let Routine::Value(body) = &self.routines[call.routine]
                    && !std::mem::replace(&mut seen[call.routine], true)
                {
                    pending.push(body);
                }
            });
        }
    }
}

impl Routine {
    pub fn plan(&self) -> Option<&Plan> {
        match self {
            Self::Plan(plan) => Some(plan),
            Self::Value(_) => None,
        }
    }
}

impl Action {
    pub fn is_chance(&self) -> bool {
        matches!(self, Self::Shuffle { .. } | Self::Pick { .. })
    }

    /// Whether this could change more than the house's nesting, so that its step needs an entry in the history.
    pub fn needs_record(&self) -> bool {
        match self {
            Self::Trick { party, moves, .. } => party.is_some() || *moves,
            Self::Call(call) => call.recursive,
            Self::Say { audience, .. } => audience.is_some(),
            Self::Perform(performance) => performance.recursive,
            Self::Sequence { .. }
            | Self::If { .. }
            | Self::Let { .. }
            | Self::Require { .. }
            | Self::Otherwise { .. }
            | Self::For { .. }
            | Self::While { .. } => false,
            Self::Move { .. }
            | Self::Transfer { .. }
            | Self::Exchange { .. }
            | Self::Shuffle { .. }
            | Self::Flip { .. }
            | Self::Create { .. }
            | Self::Destroy { .. }
            | Self::Pick { .. }
            | Self::Set { .. }
            | Self::Score { .. }
            | Self::Show { .. }
            | Self::End { .. }
            | Self::Choose { .. }
            | Self::Offer(_)
            | Self::Again { .. } => true,
        }
    }
}

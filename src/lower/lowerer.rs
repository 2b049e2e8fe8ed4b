//! What is kept while a table is lowered.

use std::sync::Arc;

use super::{builder::Builder, covert::Covert};
use crate::{
    check::{Local, Rules, Term},
    ir::{Entries, Label, Module, Operand},
    model::{Map, OrderedMap, Problem, Set, Span, Value, limits},
    run::{Fault, Machine},
    state::Layout,
};

/// What a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Play,
    /// It also makes the lists that follow advice, and lists moves in whatever order is quickest.
    Search,
    /// Every condition reports to the log.
    Observe,
}

/// Why a table could not be lowered.
#[derive(Debug)]
pub enum Mistake {
    Problem(Problem),
    Fault(Box<Fault>),
}

/// What each local of a routine stands for, where that routine is being written out.
#[derive(Clone, Default)]
pub struct Scope(Vec<Option<Term>>);

impl Scope {
    /// With `this` and the parameters.
    pub fn new(arguments: impl IntoIterator<Item = Term>) -> Self {
        Self(arguments.into_iter().map(Some).collect())
    }

    pub fn set(&mut self, local: Local, term: Term) {
        self.0.resize(self.0.len().max(local.0 + 1), None);
        self.0[local.0] = Some(term);
    }

    pub fn get(&self, local: Local) -> Option<&Term> {
        self.0.get(local.0)?.as_ref()
    }
}

/// A loop that changes nothing, and so can have things computed before it.
pub struct OpenLoop {
    /// The last block before it, which is left open until the loop is written.
    pub approach: Label,
    pub known: Map<Hoisted, Operand>,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Hoisted {
    Value(Term),
    /// The definition of a card.
    Definition(Term),
    /// The masks of some zones' cards and of their top cards, and all that a word of the position leaves out.
    Cards(Vec<usize>),
    Tops(Vec<usize>),
    Complement(usize),
    /// The members of a mask that meet a condition, where bit 0 stands for a value.
    Sieve(Term, Value, u64),
}

/// What is looked up by a card's definition, in one table for the whole program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The number of its plan, or missing.
    Plan,
    IsDealt,
    /// A bit that few other definitions have.
    Bit,
}

/// The values that an input of a table can have, apart from missing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Domain {
    pub first: Value,
    pub size: usize,
    /// Whether they are the numbers of definitions, which stand for their cards.
    pub by_definition: bool,
}

/// A table's function with its locals renamed, its inputs' domains, and the items that its masks are of.
pub type TableKey = (Term, Vec<Domain>, Option<(Value, u64)>);

/// A routine as a function of its own. What may follow the call decides how far its options look ahead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instance {
    pub routine: usize,
    pub arguments: usize,
    pub may_fail_after: bool,
    pub is_tried: bool,
}

/// What a term reads.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub hidden_variable: bool,
    pub cards: bool,
    /// A pile that is hidden, or something that may hold a card from one.
    pub hidden_place: bool,
}

impl Reading {
    pub const ANYTHING: Self = Self { hidden_variable: true, cards: true, hidden_place: true };

    pub fn and(self, other: Self) -> Self {
        Self {
            hidden_variable: self.hidden_variable || other.hidden_variable,
            cards: self.cards || other.cards,
            hidden_place: self.hidden_place || other.hidden_place,
        }
    }
}

pub struct Lowerer<'a> {
    pub rules: &'a Rules,
    pub layout: Layout,
    /// Constants and tables are worked out on it.
    pub machine: &'a mut Machine,
    pub purpose: Purpose,
    /// Whether constants are folded, and whether tables, masks and hoisting are used too.
    pub folds: bool,
    pub optimises: bool,
    pub module: Module,
    pub code: Builder,
    pub plan_of: Arc<[u32]>,
    /// For each plan, the definition that has it, if only one does.
    pub only_carriers: Vec<Option<usize>>,
    /// Where each written-out local's value is, and how many open loops were around it.
    pub locals: Map<Local, (Operand, usize)>,
    pub local_count: usize,
    pub loops: Vec<OpenLoop>,
    /// The most turns that the loops written so far can take without spending fuel.
    pub unmetered: usize,
    /// How many times over the code that is being written is written.
    pub repetition: usize,
    /// How many queries are around it, and how many terms and plans.
    pub queries: usize,
    pub depth: usize,
    /// How many more terms may be written out.
    pub room: isize,
    pub too_large: Option<Problem>,
    /// Nothing, where computing an entry faults.
    pub tables: Map<TableKey, Option<Entries>>,
    pub table_work: usize,
    pub facts: Map<Fact, Entries>,
    /// Each with the number of its function.
    pub instances: OrderedMap<Instance, u32>,
    pub tags: i64,
    /// The conditions that an observed program reports on.
    pub conditions: Vec<Span>,
    pub hides_anything: bool,
    pub covert: Covert,
    /// What each routine that is a value reads.
    pub readings: Map<usize, Reading>,
    /// The locals whose cards are named by the rules.
    pub naming_locals: Set<Local>,
    /// In an observed program, the seats that may not know each local.
    pub secrecies: Map<Local, Operand>,
}

impl<'a> Lowerer<'a> {
    /// One that gives every construct its plain translation.
    pub fn plain(rules: &'a Rules, machine: &'a mut Machine) -> Self {
        Self {
            rules,
            layout: *machine.state.layout(),
            machine,
            purpose: Purpose::Play,
            folds: false,
            optimises: false,
            module: Module::default(),
            code: Builder::new(0),
            plan_of: Arc::default(),
            only_carriers: Vec::new(),
            locals: Map::default(),
            local_count: 0,
            loops: Vec::new(),
            unmetered: 0,
            repetition: 1,
            queries: 0,
            depth: 0,
            room: (limits::PLAN_TERMS + 2 * rules.size) as isize,
            too_large: None,
            tables: Map::default(),
            table_work: 0,
            facts: Map::default(),
            instances: OrderedMap::default(),
            tags: 0,
            conditions: Vec::new(),
            hides_anything: false,
            covert: Covert::default(),
            readings: Map::default(),
            naming_locals: Set::default(),
            secrecies: Map::default(),
        }
    }

    pub fn fresh_local(&mut self) -> Local {
        self.local_count += 1;
        Local(self.local_count)
    }

    pub fn bind(&mut self, local: Local, operand: Operand) {
        self.locals.insert(local, (operand, self.loops.len()));
        self.secrecies.remove(&local);
    }

    /// A number that no other option or alternative has.
    pub fn fresh_tag(&mut self) -> Value {
        self.tags += 1;
        Value(self.tags)
    }

    /// Whether what is written out, with more terms that are so deep, is still within the limits.
    pub fn grow(&mut self, terms: usize, depth: usize, span: Span) -> bool {
        self.room -= terms as isize;
        let too_deep = self.depth + depth > limits::CALL_DEPTH;
        if self.too_large.is_none() && (too_deep || self.room < 0) {
            self.too_large = Some(Problem::too_many_terms(span, too_deep));
        }
        self.too_large.is_none()
    }

    /// Notes that so many arguments are passed at once.
    pub fn pass_arguments(&mut self, count: usize) {
        self.module.argument_count = self.module.argument_count.max(count);
    }
}

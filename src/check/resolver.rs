//! The scope, and all else that is kept while plans and values are resolved.

use super::{
    Catalogue, Function, Kinds, Local, OptionForm, Routine, Term, Type, Zones, fields::Fields, rules::Variable,
};
use crate::model::{
    Code, Map, Node, OrderedMap, OrderedSet, Pool, Problem, Problems, Set, Span, Value, descend, limits,
};

pub struct Resolver<'t, 'p> {
    pub table: Node<'t>,
    pub problems: &'p mut Problems,
    pub cards: Catalogue,
    pub zones: Zones,
    pub pool: Pool,
    pub fields: Fields<'t>,
    /// Each variable, and its type at the opening.
    pub variables: OrderedMap<&'t str, (Variable, Type)>,
    /// Each setting's value in force, and the type of all that it may be.
    pub settings: OrderedMap<&'t str, (Value, Type)>,
    /// The settings that have been read so far, by their numbers.
    pub settings_read: OrderedSet<usize>,
    pub definitions: OrderedMap<&'t str, Node<'t>>,
    /// The definitions that something calls.
    pub used: OrderedSet<usize>,
    /// The text that may be written without quotes. Gathered when first needed.
    pub symbols: Option<OrderedSet<&'t str>>,
    /// Each distinct plan of a card.
    pub sources: Vec<Node<'t>>,
    /// The plans that `perform` can reach.
    pub performable: Vec<usize>,
    pub abilities: Abilities<'t>,
    /// Each team's players, as a list.
    pub teams: OrderedMap<&'t str, Value>,
    pub routines: Routines,
    pub offered: OrderedSet<&'t str>,
    /// By their names, and those of their parameters.
    pub forms: OrderedMap<(&'t str, Vec<&'t str>), OptionForm>,
    /// How many more terms the table's plans may have between them; below zero once there are too many.
    pub room: isize,
    pub labels_cards: bool,
    pub labels_zones: bool,
    pub turns_cards_down: bool,
    pub needs_format_2: bool,
    pub scope: Scope<'t>,
}

/// The `on` and `gives` that stand at the top of cards' plans.
#[derive(Default)]
pub struct Abilities<'t> {
    /// By their kinds and names, and then by the number of its card's plan.
    pub all: OrderedMap<(AbilityKind, &'t str), OrderedMap<usize, Vec<Node<'t>>>>,
    pub places: Set<Span>,
    /// Those that a plan tells or asks for, each with the first place that does.
    pub wanted: OrderedMap<(AbilityKind, &'t str), Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AbilityKind {
    Handler,
    Gift,
}

/// Something that can be called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    Definition(usize),
    /// One of the cards' plans.
    Card(usize),
    /// One of the abilities, as a plan has it.
    Ability {
        ability: usize,
        plan: usize,
    },
    /// What tells one card an event that many plans hear. It takes the card, and then the event's arguments.
    Event(usize),
}

/// Where a plan stands among decisions.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Standing {
    #[default]
    Free,
    /// Among the options of a `choose`.
    Choosing { has_player: bool },
}

/// All that makes one call of a callee differ from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub callee: Callee,
    /// Each argument's type, and its value if that is a constant.
    pub arguments: Vec<(Type, Option<Value>)>,
    pub standing: Standing,
    /// Whether `this` is a very copy that is being performed, rather than a card of the house.
    pub performing: bool,
    /// Whether an event's handler is running.
    pub hearing: bool,
}

#[derive(Default)]
pub struct Routines {
    pub all: Vec<Routine>,
    /// The routine for each signature, as a call that is not recursive and as one that is.
    pub known: Map<(Signature, bool), usize>,
    /// The recursive ones whose bodies are still to be checked.
    pub pending: Vec<(Signature, usize)>,
    /// What each recursive value has been found to give.
    pub results: Map<Signature, Type>,
    /// Whether another round will follow if those grow.
    pub is_settling: bool,
}

/// What is in force at one point of one routine.
#[derive(Default)]
pub struct Scope<'t> {
    pub locals: Vec<(&'t str, Term)>,
    /// The items of the `for` loops that lead from a `choose` to here.
    pub looped: Vec<(&'t str, Type)>,
    /// How many locals the routine has so far, apart from `this`.
    pub local_count: usize,
    /// What is being called, outermost first.
    pub calls: Vec<Callee>,
    pub depth: usize,
    pub standing: Standing,
    pub performing: bool,
    pub hearing: bool,
    /// Whether this is a value that a save wrote.
    pub is_saved_value: bool,
}

impl<'t> Resolver<'t, '_> {
    /// Resolves something that is in no routine.
    pub fn unit<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        self.scope = Scope::default();
        resolve(self)
    }

    pub fn fresh_local(&mut self) -> Local {
        self.scope.local_count += 1;
        Local(self.scope.local_count)
    }

    /// Gives a name a new local until the scope ends.
    pub fn bind(&mut self, name: Node<'t>, of: Type) -> Local {
        let local = self.fresh_local();
        self.scope.locals.push((name.characters(), Term::local(local, of, name.span())));
        local
    }

    /// A local with no name, and the term that reads it.
    pub fn unnamed(&mut self, of: Type, span: Span) -> (Local, Term) {
        let local = self.fresh_local();
        (local, Term::local(local, of, span))
    }

    pub fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.scope.locals.len();
        let result = resolve(self);
        self.scope.locals.truncate(count);
        result
    }

    /// Whether the plans, with one more term, are still within the limits.
    pub fn grow(&mut self, span: Span) -> bool {
        if self.room >= 0 {
            let too_deep = self.scope.depth > limits::CALL_DEPTH;
            self.room = if too_deep { -1 } else { self.room - 1 };
            if self.room < 0 {
                self.problems.add(Problem::too_many_terms(span, too_deep));
            }
        }
        self.room >= 0 && !self.problems.is_full()
    }

    pub fn deeper<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.depth += 1;
        let result = descend(|| resolve(self));
        self.scope.depth -= 1;
        result
    }

    /// Reports a mistake, and gives a term that causes no more.
    pub fn mistake(&mut self, problem: Problem) -> Term {
        let span = problem.labels.first().map_or(Span::default(), |(span, _)| *span);
        self.problems.add(problem);
        Term { of: Type::ANY, ..Term::literal(Value::MISSING, span) }
    }

    pub fn expect(&mut self, term: Term, wanted: Kinds) -> Term {
        if !term.kinds().excludes(wanted) {
            return term;
        }
        let message = format!("expected {}, found {}", wanted.words(), term.kinds().words());
        self.mistake(Problem::new(Code::Type, term.span, message))
    }

    pub fn constant(&self, value: Value, span: Span) -> Term {
        Term { of: Type::of(value, &self.pool), ..Term::literal(value, span) }
    }

    /// What a card's id means.
    pub fn card(&self, definition: usize, span: Span) -> Term {
        Term::literal(Value::card(self.cards.copies(definition).start), span).apply(Function::FirstCopy, Type::CARD)
    }
}

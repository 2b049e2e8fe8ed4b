//! Values and conditions, with their names resolved and their types known.

use std::hash::{Hash, Hasher};

use super::{Kinds, Sort, Type};
use crate::model::{Span, Value};

/// A value or a condition. Two terms are equal if they compute the same, wherever they are written.
#[derive(Clone, Debug)]
pub struct Term {
    pub expression: Expression,
    pub of: Type,
    pub span: Span,
}

/// A parameter, a `let`, or the item of a loop, by its number in its routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(pub usize);

impl Local {
    /// The card whose plan is running. A routine's parameters follow it.
    pub const THIS: Self = Self(0);
}

/// What a term computes. Each comment shows the text form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Constant(Value),
    Local(Local),
    Variable(usize),
    /// `life[index]`
    Counter {
        variable: usize,
        index: Box<Term>,
    },
    /// `let local = value; result`
    Let {
        local: Local,
        value: Box<Term>,
        result: Box<Term>,
    },
    /// A function of lists or of text, such as `without(parts)`.
    Library {
        function: Library,
        parts: Vec<Term>,
    },
    /// `previous`, `next` and `count(house)`; and the current card, which `this` starts as.
    House(HouseFact),
    /// `holder.suit`
    Field {
        holder: Box<Term>,
        column: usize,
    },
    /// A function of one value, such as `top(operand)`.
    Unary {
        function: Function,
        operand: Box<Term>,
    },
    /// `row[indices]`
    Member {
        family: usize,
        indices: Vec<Term>,
    },
    /// `list[number]`
    Item {
        list: Box<Term>,
        number: Box<Term>,
    },
    /// `[items]`
    List {
        items: Vec<Term>,
    },
    /// `low..high`
    Range {
        low: Box<Term>,
        high: Box<Term>,
    },
    /// `left == right` and the like.
    Relation {
        relation: Relation,
        left: Box<Term>,
        right: Box<Term>,
    },
    /// `item in list`
    Contains {
        list: Box<Term>,
        item: Box<Term>,
    },
    /// `a and b`
    All {
        parts: Vec<Term>,
    },
    /// `a or b`
    Any {
        parts: Vec<Term>,
    },
    /// `if condition then a else b`
    Conditional {
        condition: Box<Term>,
        then: Box<Term>,
        otherwise: Box<Term>,
    },
    /// `a + b + c` and the like, from the left. `abs` and `floor` have one part.
    Arithmetic {
        operation: Arithmetic,
        parts: Vec<Term>,
    },
    /// `cards(piles, …)`
    Cards {
        piles: Vec<Term>,
    },
    /// `tops(piles, …)`
    Tops {
        piles: Vec<Term>,
    },
    /// `join(lists, …)`. A pile among them is one item.
    Join {
        lists: Vec<Term>,
    },
    /// `sum item in list where condition of value`. A query with no value of its own has the item.
    Query {
        query: Query,
        binder: Box<Binder>,
        value: Box<Term>,
    },
    /// `run upper on lower in piles where condition`
    Run {
        upper: Local,
        lower: Local,
        piles: Box<Term>,
        condition: Box<Term>,
    },
    /// `name(arguments)`
    Call(Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HouseFact {
    Current,
    Previous,
    Next,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Not,
    Exists,
    /// A card's id or a zone's name, where it is compared with text.
    Label,
    /// The player or pile that text names.
    Named,
    /// The first copy of a card that lies anywhere, which is what an id means.
    FirstCopy,
    /// A value that must be a player, since a variable that starts as one holds only players.
    Player,
    /// A value's place in this declared order.
    Ordinal(u32),
    Count,
    Empty,
    Top,
    Bottom,
    Owner,
    Position,
    Beneath,
    Below,
    Above,
    Stack,
    FaceUp,
    After,
    Before,
    /// The seats, or the piles of a family, from the one after this round to this one.
    Around,
    Team,
    Points,
    /// The number of a card's plan, by which its handlers and gifts are found.
    Plan,
}

/// Each comment gives the parts, if there are several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Library {
    /// A list, and a size, a list of sizes, or true for all.
    Subsets,
    /// The same without those that differ from an earlier one only by interchangeable copies.
    Choices,
    Distinct,
    Reverse,
    /// Two lists.
    Without,
    /// A list, and the numbers of the items wanted.
    Slice,
    /// A list, an item's number, and what takes its place.
    Replace,
    /// A card as a list of itself; anything else as it is.
    Listed,
    /// Two texts.
    HasText,
    StartsWith,
    Split,
    Length,
    LowerCase,
    Number,
    /// A number, and how many decimal places it keeps.
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// `==`, which takes copies of a card for the same.
    Equal,
    /// `is`, which does not.
    Same,
    /// `<` and the like, in a declared order if there is one.
    Ordered(Comparison, Option<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline]
    pub fn holds(self, found: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => found.is_lt(),
            Self::LessOrEqual => found.is_le(),
            Self::Greater => found.is_gt(),
            Self::GreaterOrEqual => found.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Least,
    Greatest,
    Absolute,
    Floor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Some,
    Every,
    Tally,
    First,
    Each,
    Sum,
    Least,
    Greatest,
    Sort,
}

/// `item in list where condition`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binder {
    pub item: Local,
    pub list: Term,
    pub condition: Term,
}

/// A call of a named value or plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub routine: usize,
    /// `this`, then the arguments as they are written.
    pub arguments: Vec<Term>,
    /// Whether the definition is being called from inside itself, so that it cannot be written out.
    pub recursive: bool,
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.expression == other.expression
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.expression.hash(state);
    }
}

/// Lists an expression's parts, in the order in which they are computed, for either kind of borrow.
macro_rules! parts {
    ($expression:expr, $iterate:ident $(, $mutable:tt)?) => {
        match $expression {
            Expression::Constant(_) | Expression::Local(_) | Expression::Variable(_) | Expression::House(_) => Vec::new(),
            Expression::Field { holder: only, .. }
            | Expression::Unary { operand: only, .. }
            | Expression::Counter { index: only, .. } => vec![only],
            Expression::Item { list: first, number: second }
            | Expression::Range { low: first, high: second }
            | Expression::Let { value: first, result: second, .. }
            | Expression::Relation { left: first, right: second, .. }
            | Expression::Contains { list: first, item: second }
            | Expression::Run { piles: first, condition: second, .. } => vec![first, second],
            Expression::Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Expression::Query { binder, value, .. } => {
                vec![& $($mutable)? binder.list, & $($mutable)? binder.condition, value]
            }
            Expression::Member { indices: parts, .. }
            | Expression::List { items: parts }
            | Expression::All { parts }
            | Expression::Any { parts }
            | Expression::Arithmetic { parts, .. }
            | Expression::Library { parts, .. }
            | Expression::Cards { piles: parts }
            | Expression::Tops { piles: parts }
            | Expression::Join { lists: parts }
            | Expression::Call(Call { arguments: parts, .. }) => parts.$iterate().collect(),
        }
    };
}

impl Term {
    pub fn new(expression: Expression, of: Type, span: Span) -> Self {
        Self { expression, of, span }
    }

    pub fn local(local: Local, of: Type, span: Span) -> Self {
        Self::new(Expression::Local(local), of, span)
    }

    /// A constant that is not a list.
    pub fn literal(value: Value, span: Span) -> Self {
        Self::new(Expression::Constant(value), Type::one(Sort::of(value)), span)
    }

    pub fn condition(expression: Expression, span: Span) -> Self {
        Self::new(expression, Type::BOOLEAN, span)
    }

    pub fn relation(relation: Relation, left: Self, right: Self, span: Span) -> Self {
        Self::condition(Expression::Relation { relation, left: left.into(), right: right.into() }, span)
    }

    pub fn conditional(condition: Self, then: Self, otherwise: Self, span: Span) -> Self {
        let of = then.of.join(otherwise.of);
        let (condition, then, otherwise) = (condition.into(), then.into(), otherwise.into());
        Self::new(Expression::Conditional { condition, then, otherwise }, of, span)
    }

    /// A result in which a local stands for a value that is computed first.
    pub fn letting(local: Local, value: Self, result: Self, span: Span) -> Self {
        let of = result.of;
        Self::new(Expression::Let { local, value: value.into(), result: result.into() }, of, span)
    }

    pub fn library(function: Library, parts: Vec<Self>, of: Type, span: Span) -> Self {
        Self::new(Expression::Library { function, parts }, of, span)
    }

    /// The variable that this term itself reads, whether or not at an index.
    pub fn variable(&self) -> Option<usize> {
        match self.expression {
            Expression::Variable(variable) | Expression::Counter { variable, .. } => Some(variable),
            _ => None,
        }
    }

    /// A function of this term, which stands in its place.
    pub fn apply(self, function: Function, of: Type) -> Self {
        let span = self.span;
        Self::new(Expression::Unary { function, operand: self.into() }, of, span)
    }

    pub fn negated(self) -> Self {
        self.apply(Function::Not, Type::BOOLEAN)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn kinds(&self) -> Kinds {
        self.of.own.kinds
    }

    pub fn constant(&self) -> Option<Value> {
        if let Expression::Constant(value) = self.expression { Some(value) } else { None }
    }

    pub fn is(&self, local: Local) -> bool {
        self.expression == Expression::Local(local)
    }

    /// What this applies `wanted` to, if it is that function.
    pub fn operand_of(&self, wanted: Function) -> Option<&Self> {
        match &self.expression {
            Expression::Unary { function, operand } if *function == wanted => Some(operand),
            _ => None,
        }
    }

    /// The term without the search for a first copy, for what is the same of every copy.
    pub fn any_copy(&self) -> &Self {
        self.operand_of(Function::FirstCopy).unwrap_or(self)
    }

    /// Whether the result is always true or false, and never missing.
    pub fn is_condition(&self) -> bool {
        matches!(
            self.expression,
            Expression::Relation { .. }
                | Expression::Contains { .. }
                | Expression::All { .. }
                | Expression::Any { .. }
                | Expression::Query { query: Query::Some | Query::Every, .. }
                | Expression::Unary {
                    function: Function::Not | Function::Exists | Function::Empty | Function::FaceUp,
                    ..
                }
        )
    }

    pub fn parts(&self) -> Vec<&Self> {
        parts!(&self.expression, iter)
    }

    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        parts!(&mut self.expression, iter_mut, mut)
    }

    /// The locals that this term gives values to, for its own parts.
    pub fn bound_locals(&self) -> Vec<Local> {
        match &self.expression {
            Expression::Query { binder, .. } => vec![binder.item],
            Expression::Run { upper, lower, .. } => vec![*upper, *lower],
            Expression::Let { local, .. } => vec![*local],
            _ => Vec::new(),
        }
    }

    /// Whether this term, or any inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }

    pub fn visit<'t>(&'t self, visit: &mut impl FnMut(&'t Self)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.visit(visit));
    }

    pub fn reads(&self, local: Local) -> bool {
        self.any(&mut |term| term.is(local))
    }
}

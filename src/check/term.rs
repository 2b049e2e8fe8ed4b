//! Plans and values with their names resolved, their calls written out and their types known.

use super::{Kinds, Type};
use crate::model::{Span, Value};

/// A value or a condition.
#[derive(Clone, Debug)]
pub struct Term {
    pub operator: Operator,
    pub operands: Vec<Term>,
    pub of: Type,
    pub span: Span,
}

/// What a term computes. Each comment shows the text form, with the operands in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Constant(Value),
    /// A variable, a parameter, a `let` or `this`.
    Slot(usize),
    /// `previous`
    Previous,
    /// `next`
    Next,
    /// `count(house)`
    HouseCount,
    /// `card.suit`, by its column.
    Field(usize),
    /// A card's id or a zone's name, where it is compared with text.
    Label,
    /// The player or pile that text names.
    Named,
    /// The first copy of a card that lies anywhere: what an id means when there are several.
    FirstCopy,
    /// A value that must be a player, since a variable that starts as one holds only players.
    Player,
    /// A field, by its column, that a card must have, since arithmetic on it is stored.
    Filled(usize),
    /// Arithmetic that is stored in the variable in this slot, and must not turn its value into missing.
    Total(usize),
    /// `row[suit]`, by its family. The operands are the indices.
    Member(usize),
    /// `list[number]`
    Item,
    /// `[a, b]`
    List,
    /// `low..high`
    Range,
    /// `a == b`
    Equal,
    /// `a < b` and the like: which of less, equal and greater hold, and the declared order.
    Compare([bool; 3], Option<u32>),
    /// `ordinal(card.rank)`, by its declared order.
    Ordinal(u32),
    /// `not a`
    Not,
    /// `a and b`
    All,
    /// `a or b`
    Any,
    /// `exists(a)`
    Exists,
    /// `if a then b else c`
    Conditional,
    /// `contains(list, item)`
    Contains,
    Arithmetic(Arithmetic),
    /// `count(list)`
    Count,
    /// `empty(list)`
    Empty,
    /// `top(pile)`
    Top,
    /// `bottom(pile)`
    Bottom,
    /// `owner(card)`
    Owner,
    /// `position(card)`
    Position,
    /// `beneath(card)`
    Beneath,
    /// `below(card)`
    Below,
    /// `above(card)`
    Above,
    /// `stack(card)`
    Stack,
    /// `faceUp(card)`
    FaceUp,
    /// `after(player)`, or `before(player)` if false.
    Neighbour(bool),
    /// `points(player)`
    Points,
    /// `cards(piles)`
    Cards,
    /// `tops(piles)`
    Tops,
    /// `join(lists)`. A pile among them is one item.
    Join,
    /// `sum item in list where condition of value`, with the item's slot.
    Query(Query, usize),
    /// `run upper on lower in piles where condition`. The upper card's slot; the lower's is the next.
    Run(usize),
    /// A call of a definition that calls itself, by its routine.
    Call(usize),
}

impl Operator {
    /// Whether the result is always true or false, and never missing.
    pub fn is_condition(self) -> bool {
        use Operator::{All, Any, Compare, Contains, Empty, Equal, Exists, FaceUp, Not};
        matches!(
            self,
            Equal
                | Compare(..)
                | Not
                | All
                | Any
                | Exists
                | Contains
                | Empty
                | FaceUp
                | Self::Query(Query::Some | Query::Every, _)
        )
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
    /// These two have one operand.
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
}

impl Term {
    pub fn new(operator: Operator, operands: Vec<Self>, of: Type, span: Span) -> Self {
        Self { operator, operands, of, span }
    }

    pub fn slot(slot: usize, of: Type, span: Span) -> Self {
        Self::new(Operator::Slot(slot), Vec::new(), of, span)
    }

    /// A constant that is not a list.
    pub fn literal(value: Value, span: Span) -> Self {
        Self::new(Operator::Constant(value), Vec::new(), Type::one(super::Sort::of(value)), span)
    }

    pub fn logic(operator: Operator, operands: Vec<Self>, span: Span) -> Self {
        Self::new(operator, operands, Type::BOOLEAN, span)
    }

    pub fn negated(self) -> Self {
        let span = self.span;
        Self::logic(Operator::Not, vec![self], span)
    }

    pub fn kinds(&self) -> Kinds {
        self.of.own.kinds
    }

    pub fn constant(&self) -> Option<Value> {
        if let Operator::Constant(value) = self.operator { Some(value) } else { None }
    }

    /// Whether this term, or any inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }

    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.visit(visit));
    }

    pub fn reads(&self, slot: usize) -> bool {
        self.any(&mut |term| term.operator == Operator::Slot(slot))
    }

    /// Whether the two compute the same, wherever they are written.
    pub fn same(&self, other: &Self) -> bool {
        self.operator == other.operator
            && self.operands.len() == other.operands.len()
            && self.operands.iter().zip(&other.operands).all(|(ours, theirs)| ours.same(theirs))
    }

    /// A copy in which each outermost term that `replace` has an answer for is replaced.
    pub fn rewritten(&self, replace: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        replace(self).unwrap_or_else(|| {
            Self::new(
                self.operator,
                self.operands.iter().map(|operand| operand.rewritten(replace)).collect(),
                self.of,
                self.span,
            )
        })
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub action: Action,
    pub terms: Vec<Term>,
    pub plans: Vec<Plan>,
    pub span: Span,
}

/// What a plan does. Each comment shows the text form, with the terms and plans in order.
#[derive(Clone, Debug)]
pub enum Action {
    /// `{ plans }`
    Sequence,
    /// `if condition { plan } else { plan }`
    If,
    /// `party tricks counterparty`. The house has no term.
    Trick { by_house: bool, of_house: bool, moves: bool },
    /// `move cards to pile`
    Move(Route),
    /// `move count from pile to pile`. For `all` there is no count; it is the last term.
    Transfer(Route),
    /// `exchange a with b`
    Exchange,
    /// `shuffle pile`
    Shuffle,
    /// `turn cards face up`, or down if false.
    Flip(bool),
    /// `variable = value`, by its slot.
    Set(usize),
    /// `let name = value`, by its slot.
    Let(usize),
    /// `score value for player`
    Score,
    /// `say values`
    Say,
    /// `win players`, `lose players` or `draw`. The term may be absent.
    End(Ending),
    /// `require condition`
    Require,
    /// `plan otherwise plan`
    Otherwise,
    /// `choose by player { plans }`
    Choose,
    /// `option name(…) when condition by player { plan }`, and `ask`.
    Offer(Box<Offer>),
    /// `for item in list where condition { plan }`, with the item's slot.
    For(usize),
    /// `while condition { plan }`
    While,
    /// A call of a plan that calls itself, by its routine.
    Call(usize),
    /// `perform card`: the slot for `this`, and which of the table's plans each inner plan is.
    Perform(usize, Vec<usize>),
    /// `again card`
    Again(Option<usize>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    pub up_to: bool,
    pub from_bottom: bool,
    pub to_bottom: bool,
    pub one_by_one: bool,
    pub face_up: Option<bool>,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// A plan said `win`.
    Won,
    /// A plan said `lose`.
    Lost,
    /// A plan said `draw`.
    Drawn,
    /// A decision had no legal move.
    Stuck,
    /// The house ran out.
    Finished,
}

impl std::fmt::Display for Ending {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        serde::Serialize::serialize(self, formatter)
    }
}

/// The type of value that an `ask` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// Any text.
    Text,
    /// Any number.
    Number,
}

#[derive(Clone, Debug)]
pub struct Binder {
    pub slot: usize,
    pub collection: Term,
    pub condition: Term,
}

/// What advice says of an option's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Safe,
    Rush,
    Skip,
    Doubt,
    /// It is played only on the way to another move.
    Link,
}

#[derive(Clone, Debug)]
pub struct Offer {
    pub name: String,
    pub parameters: Vec<Binder>,
    /// The slot and type of an answer that has no finite domain. The option's plan checks it.
    pub free: Option<(usize, Answer)>,
    pub prompt: Option<String>,
    pub advice: Vec<(Verdict, Term)>,
}

impl Plan {
    pub fn new(action: Action, terms: Vec<Term>, plans: Vec<Self>, span: Span) -> Self {
        Self { action, terms, plans, span }
    }

    pub fn sequence(plans: Vec<Self>, span: Span) -> Self {
        Self::new(Action::Sequence, Vec::new(), plans, span)
    }

    /// Whether this plan, or any inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.plans.iter().any(|plan| plan.any(test))
    }

    pub fn visit<'p>(&'p self, visit: &mut impl FnMut(&'p Self)) {
        visit(self);
        self.plans.iter().for_each(|plan| plan.visit(visit));
    }

    /// This plan's own terms, with an option's guards and without its advice.
    pub fn own_terms(&self) -> impl Iterator<Item = &Term> {
        let parameters = if let Action::Offer(offer) = &self.action { &offer.parameters[..] } else { &[] };
        self.terms.iter().chain(parameters.iter().flat_map(|binder| [&binder.collection, &binder.condition]))
    }

    /// Whether a step of this plan could change more than the house's nesting, and so needs an entry.
    pub fn needs_record(&self) -> bool {
        self.any(&mut |plan| match plan.action {
            Action::Trick { by_house, moves, .. } => !by_house || moves,
            Action::Sequence | Action::If | Action::Let(_) | Action::Say | Action::Require | Action::Otherwise => false,
            Action::For(_) | Action::While | Action::Perform(..) => false,
            _ => true,
        })
    }
}

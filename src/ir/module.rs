//! A table's functions, and what whoever runs them must know.

use super::{Cell, Function};
use crate::{
    check::Answer,
    model::{Span, Value},
    state::Point,
};

/// The words by which code and whoever runs it steer one another. They are no part of the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Not 0 while a way through is being looked for, which must stop at chance.
    Looking,
    /// [`Control::HALT`], to stop at a decision before its moves are listed. Or else the tag of the option whose
    /// braces must be left first, and how many calls deep that is.
    Ahead,
    AheadCalls,
    /// The same for the alternative of an `otherwise` whose end is being sought.
    Probe,
    ProbeCalls,
    /// Not 0 if a plan that ends in a bare `again` may start over, once, without ending its step.
    Flow,
    /// Which of a decision's lists to make.
    List,
    /// The operations that the step has left.
    Fuel,
    /// Where the next offer goes in the working memory, and how many moves there are so far.
    OffersEnd,
    MoveCount,
    /// Whose move is being played.
    Mover,
    /// In an observed program, the seats that may not know what is being computed.
    Secrecy,
}

impl Control {
    pub const HALT: Value = Value(-1);
    pub const COUNT: usize = Self::Secrecy as usize + 1;

    pub fn cell(self) -> Cell {
        Cell::Work(self as usize)
    }

    /// Where a call's or a move's argument is passed. The first also takes a result back.
    pub fn argument(number: usize) -> Cell {
        Cell::Work(Self::COUNT + number)
    }
}

/// Why a function was left.
#[derive(Clone, Debug)]
pub enum Signal {
    /// The plan has ended, or the game; or there is a fault.
    Done,
    /// What was being looked for is found.
    Through,
    Return,
    Failed(Span),
    /// A decision is next.
    Reached(DecisionFacts),
    /// A decision's guards have given their offers.
    Listed(DecisionFacts),
    /// Goes on at `passed` if there is a way from `inside` to the end that has this tag.
    Probe {
        tag: Value,
        inside: Point,
        passed: Point,
        failed: Point,
    },
    Call {
        function: u32,
        back: Point,
        /// Whether it tells an event.
        tells: bool,
        span: Span,
    },
}

impl Signal {
    pub const DONE: u32 = 0;
    pub const THROUGH: u32 = 1;
    pub const RETURN: u32 = 2;
}

#[derive(Clone, Copy, Debug)]
pub struct DecisionFacts {
    /// Where its moves are listed.
    pub head: Point,
    /// Whether it stands in an alternative of an `otherwise` that has another after it.
    pub is_tried: bool,
    /// Whether any of its options must be shown to get through.
    pub looks_ahead: bool,
    /// Whether two of its offers can be spelled alike.
    pub may_repeat: bool,
    /// Whether its plan's locals, or the way to it, may depend on anything hidden.
    pub keeps_secrets: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct OptionFacts {
    pub name: String,
    /// Its number among the forms of options, and where that form's parameters are among its arguments.
    pub form: usize,
    pub parameters: Vec<usize>,
    pub body: Point,
    /// For each argument, whether it is a part of the move's spelling. There is at least one.
    pub spelled: Vec<bool>,
    /// For each, whether it is a subset, whose items may come in any order.
    pub is_subset: Vec<bool>,
    /// For each, whether its cards are only named, as by their ids, rather than taken from where they lie.
    pub is_named: Vec<bool>,
    pub is_secret: bool,
    /// The type of the last argument, if it is a free answer.
    pub free: Option<Answer>,
    pub prompt: Option<String>,
    pub looks_ahead: bool,
    /// Whether it is a way through for any look that meets it.
    pub always_gets_through: bool,
    /// Whether one of its moves can be spelled like another.
    pub may_repeat: bool,
    /// If looking ahead depends on a card that it performs: which argument that is, and whether each plan, and then
    /// none, needs it.
    pub risky_plans: Option<(usize, Vec<bool>)>,
    /// What [`Control::Ahead`] starts as when it is looked through.
    pub ahead: Value,
    pub span: Span,
}

impl OptionFacts {
    /// Those of some first arguments that a move is spelled with.
    pub fn spelled_among<'a>(&self, arguments: &'a [Value]) -> impl Iterator<Item = Value> + use<'_, 'a> {
        self.parts_among(arguments).map(|part| part.value)
    }

    /// The same, each with what it is.
    pub fn parts_among<'a>(&self, arguments: &'a [Value]) -> impl Iterator<Item = Argument> + use<'_, 'a> {
        let spelled =
            arguments.iter().enumerate().take(self.spelled.len()).filter(|&(position, _)| self.spelled[position]);
        spelled.map(|(position, &value)| Argument {
            position,
            value,
            is_subset: self.is_subset[position],
            is_named: self.is_named[position],
        })
    }
}

/// An argument that a move is spelled with.
#[derive(Clone, Copy)]
pub struct Argument {
    /// Its place among all the move's arguments.
    pub position: usize,
    pub value: Value,
    pub is_subset: bool,
    pub is_named: bool,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub functions: Vec<Function>,
    pub signals: Vec<Signal>,
    pub options: Vec<OptionFacts>,
    /// Each `again card`: the card's definition, and where it is written. A plan that has passed one holds its
    /// number, counted from [`Module::FIRST_AGAIN`].
    pub agains: Vec<(u32, Span)>,
    /// The most arguments that are passed at once.
    pub argument_count: usize,
}

impl Module {
    /// What a plan holds after an `again` with no card.
    pub const BARE_AGAIN: Value = Value(1);
    pub const FIRST_AGAIN: usize = 2;
}

impl Default for Module {
    fn default() -> Self {
        Self {
            functions: Vec::new(),
            signals: vec![Signal::Done, Signal::Through, Signal::Return],
            options: Vec::new(),
            agains: Vec::new(),
            argument_count: 1,
        }
    }
}

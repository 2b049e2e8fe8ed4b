//! What a program's probes write down, for explanations and coverage.

use crate::{
    model::{Set, Span, Value},
    view::Seats,
};

/// How one condition came out.
#[derive(Clone, Debug, Default)]
pub struct Note {
    pub span: Span,
    pub holds: bool,
    pub operands: Vec<(Span, Value)>,
    /// The part of the condition that settled it.
    pub blame: Span,
    /// The seats that may not know what it read, or that it was asked at all.
    pub secrecy: Seats,
}

/// Why an option, with these arguments so far, was not offered.
#[derive(Clone, Debug)]
pub struct Rejection {
    pub option: usize,
    pub arguments: Vec<Value>,
    pub note: Option<Note>,
    /// The condition or the plan that failed; or else the list that the next argument comes from.
    pub span: Span,
    /// Whether its guards held, and its plan could not get through.
    pub was_tried: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub notes: Vec<Note>,
    /// Why the last decision that was listed left out what it did, if that is wanted.
    pub rejections: Option<Vec<Rejection>>,
    /// Each way that each condition has come out.
    pub outcomes: Set<(Span, bool)>,
    /// The cards whose plans `perform` has run.
    pub performed: Set<u32>,
    /// The note that is being taken.
    pub(super) current: Note,
    /// Where a plan that was being looked through last failed.
    pub(super) failure: Span,
}

//! Errors while a plan runs.

use crate::model::{Code, Span, Value};

pub type Faulted<T> = Result<T, Box<Fault>>;

#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    pub span: Span,
    /// Words with a `{}` for each value. Only the engine knows what cards and piles are called.
    pub message: String,
    pub values: Vec<Value>,
    pub help: Option<&'static str>,
    /// The definitions of the current card and of those whose tricks it is in.
    pub makers: Vec<u32>,
    /// The operations that the step had left.
    pub fuel: Value,
}

//! Mistakes as the stages find them: a code, words and byte spans.

use serde::Serialize;

use super::{Span, limits, quoted};

/// Whether a diagnostic stops the table from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It does.
    Error,
    /// The table runs, but probably not as its author meant.
    Warning,
}

/// The kind of a mistake, for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// A file could not be read or written.
    File,
    /// The JSON, text or CSV is malformed.
    Syntax,
    /// A key or value is not one that the schema allows.
    Schema,
    /// The table is in a later format.
    Version,
    /// A key, id or name is given twice.
    Duplicate,
    /// A deck or included table cannot be used as asked.
    Include,
    /// No card, player, pile, field or other thing has this name.
    UnknownName,
    /// A value cannot have the type that is needed.
    Type,
    /// Text is ordered without a declared order.
    Order,
    /// A plan breaks a rule of the language.
    Plan,
    /// The house, the current card or the piles do not make a position.
    Position,
    /// The history does not fit the table, or lacks a step.
    History,
    /// A [limit](crate::limits) was passed.
    Limit,
    /// A step could not be performed.
    Step,
    /// A seed, setting, deal or other request does not suit this table.
    Request,
    /// A move names no option that is on offer, or has the wrong number of arguments.
    UnreadableMove,
    /// A move is understood, and a condition forbids it.
    IllegalMove,
    /// A move comes after the end of the game.
    GameOver,
    /// A declared invariant does not hold.
    Invariant,
    /// A literal matches no card's value.
    UnmatchedLiteral,
    /// A card has a plan under a key such as `Plan`, so that it never runs.
    IgnoredPlan,
    /// Advice that must be sound does not carry the fingerprint of the table's rules.
    UnprovenAdvice,
    /// Nothing can reach a card or a player.
    Unreachable,
    /// A condition is always true, or always false.
    ConstantCondition,
    /// Nothing tells an event, no card hears one, or nothing asks for what a card gives.
    LooseEvent,
    /// A guard or a variable gives away something that its reader cannot see.
    Leak,
    /// A loop of tricks cannot end.
    EndlessLoop,
    /// Two values of a field differ only in letter case or spacing.
    LookalikeValues,
    /// A field holds numbers on some cards, and digits as text on others.
    MixedDigits,
    /// A test left a table that it does not expect.
    Expectation,
    /// A test's snapshot is missing, or differs from the run.
    Snapshot,
    /// Stepping back did not restore a table.
    PlayBack,
}

impl std::fmt::Display for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// One mistake, not yet tied to lines and columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
}

impl Problem {
    pub fn unplaced(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, message: message.into(), labels: Vec::new(), help: None }
    }

    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::unplaced(code, message).also(span, "")
    }

    /// "unknown card `c43`", with the nearest of the names that are known.
    pub fn unknown<T: AsRef<str>>(noun: &str, name: &str, span: Span, known: impl IntoIterator<Item = T>) -> Self {
        Self::new(Code::UnknownName, span, format!("unknown {noun} {}", quoted(name))).suggest(name, known)
    }

    pub fn twice(what: impl std::fmt::Display, first: Span, second: Span) -> Self {
        Self::new(Code::Duplicate, second, format!("{what} is given twice"))
            .label("again here")
            .also(first, "first here")
    }

    pub fn too_large(name: &str) -> Self {
        Self::unplaced(Code::Limit, format!("{name} passes the limit of {} MiB for a table", limits::INPUT_BYTES >> 20))
    }

    pub fn too_many_terms(span: Span, too_deep: bool) -> Self {
        let (limit, unit) = if too_deep { (limits::CALL_DEPTH, "deep") } else { (limits::PLAN_TERMS, "terms") };
        Self::new(
            Code::Limit,
            span,
            format!("with their calls written out, the plans pass the limit of {limit} {unit}"),
        )
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Words under the latest span.
    pub fn label(mut self, words: impl Into<String>) -> Self {
        if let Some((_, label)) = self.labels.last_mut() {
            *label = words.into();
        }
        self
    }

    pub fn also(mut self, span: Span, words: impl Into<String>) -> Self {
        self.labels.push((span, words.into()));
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers the nearest of `known`, or lists them when none is near.
    pub fn suggest<T: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = T>) -> Self {
        let known: Vec<T> = known.into_iter().filter(|other| other.as_ref().len() <= 80).take(20_000).collect();
        match super::nearest(name, &known) {
            Some(nearest) => self.help(format!("did you mean {}?", quoted(nearest.as_ref()))),
            None if known.is_empty() => self,
            None => self.help(format!("expected {}", super::either(known.iter().map(|other| quoted(other.as_ref()))))),
        }
    }
}

/// The first few errors of a table, and its warnings.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        let list = if problem.severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        // A definition is checked at each call, and one report of its mistake is enough.
        let repeats = |other: &Problem| other.labels == problem.labels && other.message == problem.message;
        if list.len() < limits::ERRORS && !list.iter().any(repeats) {
            list.push(problem);
        }
    }

    /// Adds an error that is slow to word, unless there are enough already.
    pub fn add_with(&mut self, problem: impl FnOnce() -> Problem) {
        if !self.is_full() {
            self.add(problem());
        }
    }

    pub fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= limits::ERRORS
    }

    pub fn failed(&self) -> bool {
        !self.errors.is_empty()
    }
}

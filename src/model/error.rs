//! Errors as callers get them: tied to files, lines and columns, and ready for miette.

use std::fmt;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceSpan, SpanContents};
use serde::Serialize;

use super::{Code, Problem, Severity, Span, Tree, printable};

/// How many characters of a long line are shown on each side of a place.
const CONTEXT: usize = 70;
/// Each place gets a stretch of this many bytes in the source that miette sees.
const STRETCH: usize = 1 << 12;

/// Somewhere in a user's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The file's name, as it was given.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// How many characters are meant.
    pub length: usize,
    /// What is there. It may be empty.
    pub label: String,
    #[serde(skip)]
    excerpt: String,
    #[serde(skip)]
    marked: std::ops::Range<usize>,
}

impl Place {
    pub(crate) fn new(tree: &Tree, span: Span, label: &str) -> Self {
        let (file, extent) = tree.file(span);
        let text = tree.source(extent);
        let start = text.floor_char_boundary((span.start - extent.start) as usize);
        let end = text.ceil_char_boundary((span.end.max(span.start) - extent.start) as usize);
        let (line, column) = tree.line_and_column(span);
        let before = text[text.floor_char_boundary(start.saturating_sub(5 * CONTEXT))..start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let rest = text[start..text.floor_char_boundary(start + 10 * CONTEXT)].lines().next().unwrap_or_default();
        let (marked, after) = rest.split_at((end - start).min(rest.len()));
        let cut = before.char_indices().nth_back(CONTEXT).map_or(0, |(index, _)| index);
        let before_shown = format!("{}{}", if cut > 0 { "…" } else { "" }, printable(&before[cut..]));
        let marked_shown = super::shorten(marked, CONTEXT);
        let after_shown =
            if marked.chars().nth(CONTEXT).is_some() { String::new() } else { super::shorten(after, CONTEXT) };
        Self {
            file: file.to_owned(),
            line,
            column,
            length: text[start..end].chars().count(),
            label: printable(label).into_owned(),
            marked: before_shown.len()..before_shown.len() + marked_shown.len().max(1),
            excerpt: format!("{before_shown}{marked_shown}{after_shown}{}", if rest.is_empty() { " " } else { "" }),
        }
    }

    /// The text at this place, up to the end of its line and cut short if it is long.
    pub fn text(&self) -> &str {
        self.excerpt.get(self.marked.clone()).unwrap_or_default()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

/// One error or warning. It implements [`miette::Diagnostic`], so miette draws it with its source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    /// Whether it stops the table from being used.
    pub severity: Severity,
    /// Its kind.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// Where. The first place is the main one.
    pub places: Vec<Place>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(tree: &Tree, problem: &Problem) -> Self {
        Self {
            severity: problem.severity,
            code: problem.code,
            message: printable(&problem.message).into_owned(),
            places: problem.labels.iter().map(|(span, label)| Place::new(tree, *span, label)).collect(),
            help: problem.help.as_deref().map(|help| printable(help).into_owned()),
        }
    }

    /// Locates problems, in the order of their places.
    pub(crate) fn all(tree: &Tree, problems: &[Problem]) -> Vec<Self> {
        let mut sorted: Vec<&Problem> = problems.iter().collect();
        sorted.sort_by_key(|problem| problem.labels.first().map(|(span, _)| span.start));
        sorted.into_iter().map(|problem| Self::new(tree, problem)).collect()
    }
}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        Some(Box::new(format!("{severity}[{}]", self.code)))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.severity == Severity::Error { miette::Severity::Error } else { miette::Severity::Warning })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.places.iter().enumerate().map(|(number, place)| {
            let label = Some(place.label.clone()).filter(|label| !label.is_empty());
            LabeledSpan::new(label, number * STRETCH + place.marked.start, place.marked.len())
        })))
    }
}

/// miette sees only clipped excerpts: it would print a whole line, however long.
impl miette::SourceCode for Diagnostic {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let number = span.offset() / STRETCH;
        let within_one = (span.offset() + span.len()) / STRETCH == number;
        let place = self.places.get(number).filter(|_| within_one).ok_or(MietteError::OutOfBounds)?;
        let (name, extent) = (printable(&place.file).into_owned(), (number * STRETCH, place.excerpt.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            place.excerpt.as_bytes(),
            extent,
            place.line - 1,
            place.column - 1,
            1,
        )))
    }
}

/// Why something could not be done: one [`Diagnostic`] or more.
///
/// ```
/// use coupes::{Code, Table};
///
/// let error = Table::from_json(r#"{"cards": {"ace": {}}, "house": ["ase"]}"#).unwrap_err();
/// assert_eq!(error.code(), Code::UnknownName);
/// assert_eq!(error.to_string(), "<json>:1:34: unknown card `ase` (did you mean `ace`?)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    pub(crate) fn new(tree: &Tree, problems: &[Problem]) -> Self {
        Self(Diagnostic::all(tree, problems))
    }

    /// An error that has no place in any file.
    pub fn plain(code: Code, message: impl Into<String>) -> Self {
        Problem::unplaced(code, message).into()
    }

    /// The kind of the first diagnostic.
    pub fn code(&self) -> Code {
        self.0[0].code
    }

    /// Every diagnostic, in the order of their places. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Says, before the first message, what was being done.
    #[must_use]
    pub fn during(mut self, context: impl fmt::Display) -> Self {
        self.0[0].message = format!("{}: {}", printable(&context.to_string()), self.0[0].message);
        self
    }
}

/// For problems that have no place.
impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(&Tree::default(), &[Problem { labels: Vec::new(), ..problem }])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |diagnostic: &Diagnostic| {
            let place = diagnostic.places.first().map(|place| format!("{place}: ")).unwrap_or_default();
            let help = diagnostic.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
            format!("{place}{diagnostic}{help}")
        };
        formatter.write_str(&self.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}

impl miette::Diagnostic for Error {
    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.0.iter().map(|diagnostic| diagnostic as _)))
    }
}

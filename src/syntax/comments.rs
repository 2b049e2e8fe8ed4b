//! Hands a file's comments to a writer, in order, as it passes their places.

use std::{cell::Cell, rc::Rc};

use crate::model::{Span, Tree};

#[derive(Clone, Copy)]
pub struct Comment<'t> {
    pub span: Span,
    text: &'t str,
}

impl Comment<'_> {
    /// The comment as line comments that begin with `marker`.
    pub fn lines(self, marker: &str) -> Vec<String> {
        match self.text.strip_prefix("/*") {
            Some(block) => {
                let lines = block
                    .strip_suffix("*/")
                    .unwrap_or(block)
                    .trim()
                    .split(['\n', '\r'])
                    .filter(|line| !line.is_empty());
                lines.map(|line| format!("{marker} {}", line.trim()).trim_end().to_owned()).collect()
            }
            None => {
                let words = self.text.strip_prefix("//").or_else(|| self.text.strip_prefix('#')).unwrap_or(self.text);
                vec![format!("{marker}{}", words.trim_end())]
            }
        }
    }
}

#[derive(Default)]
pub struct Comments<'t> {
    tree: Option<&'t Tree>,
    spans: Rc<[Span]>,
    next: Cell<usize>,
}

impl<'t> Comments<'t> {
    pub fn new(tree: &'t Tree, spans: Vec<Span>) -> Self {
        Self { tree: Some(tree), spans: spans.into(), next: Cell::new(0) }
    }

    fn peek(&self) -> Option<Comment<'t>> {
        let span = *self.spans.get(self.next.get())?;
        Some(Comment { span, text: self.tree?.source(span) })
    }

    fn take_if(&self, wanted: impl FnOnce(&Comment<'t>) -> bool) -> Option<Comment<'t>> {
        self.peek().filter(wanted).inspect(|_| self.next.set(self.next.get() + 1))
    }

    pub fn any_before(&self, position: u32) -> bool {
        self.peek().is_some_and(|comment| comment.span.start < position)
    }

    pub fn before(&self, position: u32) -> Vec<Comment<'t>> {
        std::iter::from_fn(|| self.take_if(|comment| comment.span.start < position)).collect()
    }

    /// The one-line comment that follows `position` on its line, with only separators between.
    pub fn trailing(&self, position: u32) -> Option<Comment<'t>> {
        let tree = self.tree?;
        self.take_if(|comment| {
            let between = tree.source(Span { start: position, end: comment.span.start });
            comment.span.start >= position
                && between.bytes().all(|byte| b" \t,;".contains(&byte))
                && comment.lines("").len() == 1
        })
    }
}

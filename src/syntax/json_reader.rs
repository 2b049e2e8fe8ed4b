//! Reads JSON, with comments and trailing commas, into the tree.

use std::borrow::Cow;

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};

use super::Plans;
use crate::model::{Code, Item, Map, Problem, Shape, Span, Tree, limits, quoted};

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn read_json(tree: &mut Tree, file: Span, plans: Plans) -> Result<Item, Problem> {
    tree.with_source(|tree, source| {
        let scanner = Scanner::new(&source[file.start as usize..file.end as usize], &STRICT);
        let mut reader = Reader {
            tree,
            source,
            scanner,
            base: file.start as usize,
            end: file.end as usize,
            pending: Vec::new(),
            plans,
            seen: Map::default(),
        };
        let Some(first) = reader.next()? else {
            return Err(Problem::new(Code::Syntax, reader.span(), "the file is empty")
                .help(r#"the least table is {"house": []}"#));
        };
        let root = reader.value(Some(first), 0)?;
        match reader.next()? {
            None => Ok(root),
            Some(_) => Err(reader
                .expected("the end of the file")
                .help("is there a closing bracket too many, here or earlier?")),
        }
    })
}

/// Where a JSON file's comments are.
pub fn comments(tree: &Tree, file: Span) -> Vec<Span> {
    let mut scanner = Scanner::new(tree.source(file), &STRICT);
    let mut found = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            found.push(Span::new(
                file.start as usize + scanner.token_start(),
                file.start as usize + scanner.token_end(),
            ));
        }
    }
    found
}

struct Reader<'a> {
    tree: &'a mut Tree,
    source: &'a str,
    scanner: Scanner<'a>,
    /// Where the scanner's text starts and ends in the source.
    base: usize,
    end: usize,
    /// The children of the containers that are still open.
    pending: Vec<Item>,
    plans: Plans,
    seen: Map<&'a str, Item>,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn next(&mut self) -> Result<Option<Token<'a>>, Problem> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => return Err(self.malformed(&error)),
            }
        }
    }

    #[cold]
    fn malformed(&self, error: &jsonc_parser::errors::ParseError) -> Problem {
        let span = Span::new(self.base + error.range().start, self.base + error.range().end);
        let problem = Problem::new(Code::Syntax, span, error.kind().to_string().to_lowercase());
        match self.source.get(span.start as usize..).and_then(|rest| rest.chars().next()) {
            Some('“' | '”' | '‘' | '’' | '\'') => problem.help("JSON text goes in straight double quotes"),
            _ => problem,
        }
    }

    fn span(&self) -> Span {
        Span::new(self.base + self.scanner.token_start(), self.base + self.scanner.token_end())
    }

    #[cold]
    fn expected(&self, wanted: &str) -> Problem {
        let span = self.span();
        let written = &self.source[span.start as usize..span.end as usize];
        let found = if written.is_empty() { "the end of the file".to_owned() } else { quoted(written) };
        let problem = Problem::new(Code::Syntax, span, format!("expected {wanted}, found {found}"));
        match self.scanner.token() {
            Some(Token::Word(_)) => {
                problem.help("JSON text goes in double quotes; a table in the text form ends in .coupes")
            }
            _ => problem,
        }
    }

    #[inline(always)]
    fn text(&mut self, text: Cow<'a, str>) -> Item {
        let span = self.span();
        match text {
            Cow::Borrowed(_) => Item::verbatim(Shape::Text, span, Span { start: span.start + 1, end: span.end - 1 }),
            Cow::Owned(text) => self.tree.text(span, &text),
        }
    }

    #[inline(always)]
    fn value(&mut self, token: Option<Token<'a>>, depth: usize) -> Result<Item, Problem> {
        Ok(match token {
            Some(Token::String(text)) => self.text(text),
            Some(Token::Number(_)) => Item::verbatim(Shape::Number, self.span(), self.span()),
            Some(Token::Boolean(value)) => Item::boolean(self.span(), value),
            Some(Token::Null) => Item::null(self.span()),
            Some(Token::OpenBracket) => self.container(Shape::List, depth + 1)?,
            Some(Token::OpenBrace) => self.container(Shape::Object, depth + 1)?,
            _ => return Err(self.expected("a value")),
        })
    }

    fn container(&mut self, shape: Shape, depth: usize) -> Result<Item, Problem> {
        let (open, first) = (self.span(), self.pending.len());
        if depth > limits::BRACKET_DEPTH {
            return Err(too_many_brackets(open));
        }
        let closes = |token: &Option<Token<'_>>| match token {
            Some(Token::CloseBracket) => shape == Shape::List,
            Some(Token::CloseBrace) => shape == Shape::Object,
            _ => false,
        };
        loop {
            let token = self.next()?;
            if closes(&token) {
                break;
            }
            let item = if shape == Shape::Object { self.member(token, depth)? } else { self.value(token, depth)? };
            self.pending.push(item);
            if self.pending.len() - first > limits::ITEMS || self.tree.item_count() > limits::VALUES {
                return Err(too_many_values(open));
            }
            match self.next()? {
                Some(Token::Comma) => {}
                token if closes(&token) => break,
                _ => {
                    return Err(self
                        .expected(if shape == Shape::List { "`,` or `]`" } else { "`,` or `}`" })
                        .also(open, "opened here"));
                }
            }
        }
        let (span, children) = (open.to(self.span()), &self.pending[first..]);
        let item = if shape == Shape::List { self.tree.list(span, children) } else { self.tree.object(span, children) };
        self.pending.truncate(first);
        Ok(item)
    }

    /// If the object that has just opened is written like an earlier plan, passes over it unread.
    fn skip_known_plan(&mut self) -> Option<Item> {
        let (start, mut depth) = (self.span().start as usize, 0);
        // Braces in strings may mislead this, and then the text simply matches nothing.
        let closes = |&byte: &u8| (depth += i32::from(byte == b'{') - i32::from(byte == b'}'), depth <= 0).1;
        let end = start + self.source.as_bytes()[start..self.end].iter().take(4096).position(closes)? + 1;
        let known = *self.seen.get(self.source.get(start..end)?)?;
        (self.scanner, self.base) = (Scanner::new(&self.source[end..self.end], &STRICT), end);
        Some(known.at(Span::new(start, end)))
    }

    /// Adds the key, and returns the value.
    #[inline]
    fn member(&mut self, token: Option<Token<'a>>, depth: usize) -> Result<Item, Problem> {
        let Some(Token::String(key)) = token else { return Err(self.expected("a key in double quotes")) };
        let is_plan = key == "plan";
        let key = self.text(key);
        self.pending.push(key);
        if !matches!(self.next()?, Some(Token::Colon)) {
            return Err(self.expected("`:`"));
        }
        let (count, token) = (self.tree.item_count(), self.next()?);
        if is_plan && let Some(plan) = self.skip_known_plan() {
            return Ok(plan);
        }
        let value = self.value(token, depth)?;
        if !is_plan || self.plans == Plans::Separate || value.shape() != Shape::Object {
            return Ok(value);
        }
        let first = *self.seen.entry(&self.source[value.span.start as usize..value.span.end as usize]).or_insert(value);
        if first.span == value.span {
            self.tree.share(value);
        } else {
            self.tree.truncate(count);
        }
        Ok(first.at(value.span))
    }
}

pub fn too_many_brackets(span: Span) -> Problem {
    Problem::new(Code::Limit, span, format!("brackets are nested past the limit of {} deep", limits::BRACKET_DEPTH))
}

#[cold]
fn too_many_values(span: Span) -> Problem {
    let message = format!(
        "this passes the limit of {} values in one list or object, or {} in all",
        limits::ITEMS,
        limits::VALUES
    );
    Problem::new(Code::Limit, span, message)
}

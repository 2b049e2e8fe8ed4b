//! Reads names, card content and other plain data.

use super::{
    Rule, is_word,
    reader::{Pair, Parts, Read, Reader},
};
use crate::{
    model::{Code, Item, Problem, Shape, Span, limits},
    syntax::json_reader::too_many_brackets,
};

impl<'a> Reader<'a> {
    /// A word or a string, as text.
    pub fn label(&mut self, pair: Pair<'a>) -> Read {
        let (span, written) = (self.span(&pair), pair.as_str());
        if !written.starts_with('"') {
            return Ok(self.written(Shape::Text, span, written.trim_end(), 0));
        }
        if !written.contains('\\') {
            return Ok(self.written(Shape::Text, span, &written[1..written.len() - 1], 1));
        }
        Ok(self.tree.text(span, &self.unquote(&pair)?))
    }

    /// The text of a word or a string.
    pub fn unquote(&self, pair: &Pair<'a>) -> Read<String> {
        if !pair.as_str().starts_with('"') {
            return Ok(pair.as_str().to_owned());
        }
        serde_json::from_str(&pair.as_str().replace('\t', "\\t")).map_err(|_| {
            Problem::new(Code::Syntax, self.span(pair), "this text has an unknown escape or a control character")
                .help(r#"the escapes are \", \\, \n, \t and \u with four digits"#)
        })
    }

    pub fn datum(&mut self, pair: Pair<'a>) -> Read {
        let span = self.span(&pair);
        match (pair.as_rule(), pair.as_str()) {
            (Rule::number, digits) => Ok(self.written(Shape::Number, span, digits, 0)),
            (Rule::word, "null") => Ok(Item::null(span)),
            (Rule::word, word @ ("true" | "false")) => Ok(Item::boolean(span, word == "true")),
            (Rule::array, _) => {
                self.nested(span, too_many_brackets, |reader| reader.list(span, Parts::of(pair), Self::datum))
            }
            (Rule::object, _) => {
                let members = self.members(pair)?;
                Ok(self.tree.object(span, &members))
            }
            _ => self.label(pair),
        }
    }

    /// Keys and values in turn.
    pub fn members(&mut self, pair: Pair<'a>) -> Read<Vec<Item>> {
        self.nested(self.span(&pair), too_many_brackets, |reader| {
            let mut members = Vec::with_capacity(8);
            for (position, part) in pair.into_inner().enumerate() {
                members.push(if position % 2 == 0 { reader.label(part)? } else { reader.datum(part)? });
            }
            Ok(members)
        })
    }

    /// Flat fields: split at `, ` and `: ` if each part is then plainly one thing, and otherwise parsed.
    pub fn flat_members(&mut self, pair: Pair<'a>) -> Read<Vec<Item>> {
        let (written, mut start) = (pair.as_str(), self.span(&pair).start as usize + 1);
        let mut members = Vec::with_capacity(8);
        for member in written[1..written.len() - 1].split(", ") {
            let items = member.split_once(": ").and_then(|(key, value)| {
                let key = is_word(key).then(|| Span::new(start, start + key.len()))?;
                Some([Item::verbatim(Shape::Text, key, key), self.plain_datum(value, key.end as usize + 2)?])
            });
            match items {
                Some(items) => members.extend(items),
                None => return self.skimmed(&pair, Rule::fields_file, Self::members),
            }
            start += member.len() + 2;
        }
        Ok(members)
    }

    /// A whole number, a string with no escapes, or a word that can be nothing but text.
    fn plain_datum(&mut self, text: &'a str, start: usize) -> Option<Item> {
        let span = Span::new(start, start + text.len());
        if let Some(inner) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            return (!inner.contains('"'))
                .then(|| Item::verbatim(Shape::Text, span, Span::new(start + 1, start + 1 + inner.len())));
        } else if text.starts_with(|first: char| first.is_ascii_digit()) {
            let whole = text.bytes().all(|byte| byte.is_ascii_digit()) && (text == "0" || !text.starts_with('0'));
            return whole.then(|| Item::verbatim(Shape::Number, span, span));
        }
        let word =
            if text.is_ascii() { is_word(text) } else { *self.foreign.entry(text).or_insert_with(|| is_word(text)) };
        (word && !matches!(text, "null" | "true" | "false")).then(|| Item::verbatim(Shape::Text, span, span))
    }

    /// Values separated by commas, where `2..9` stands for each number from 2 to 9.
    pub fn series(&mut self, pair: Pair<'a>) -> Read {
        let mut items = Vec::new();
        for member in Parts::of(pair) {
            match member.as_rule() {
                Rule::number_range => self.number_range(member, &mut items)?,
                Rule::open_range => items.push(self.open_range(member)?),
                _ => items.push(self.datum(member)?),
            }
        }
        let span = items.first().zip(items.last()).map_or(Span::default(), |(first, last)| first.span.to(last.span));
        Ok(self.tree.list(span, &items))
    }

    fn number_range(&mut self, pair: Pair<'a>, items: &mut Vec<Item>) -> Read<()> {
        let span = self.span(&pair);
        let mut ends = Parts::of(pair).map(|end| end.as_str().parse::<i64>().ok());
        let Some((low, high)) = ends.next().flatten().zip(ends.next().flatten()).filter(|(low, high)| low <= high)
        else {
            return Err(Problem::new(Code::Syntax, span, "a range goes from one whole number up to another"));
        };
        self.ranged = self.ranged.saturating_add(usize::try_from(high.abs_diff(low)).unwrap_or(usize::MAX));
        if self.ranged >= limits::PILES {
            return Err(Problem::new(Code::Limit, span, format!("ranges pass the limit of {} values", limits::PILES)));
        }
        items.extend((low..=high).map(|number| self.tree.make(Shape::Number, span, &number.to_string())));
        Ok(())
    }
}

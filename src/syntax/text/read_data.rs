//! Reads names, card content and other plain data.

use super::{
    Rule,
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

    /// Values separated by commas, where `2..9` stands for each number from 2 to 9.
    pub fn series(&mut self, pair: Pair<'a>) -> Read {
        let mut items = Vec::new();
        for member in Parts::of(pair) {
            if member.as_rule() == Rule::number_range {
                self.number_range(member, &mut items)?;
            } else {
                items.push(self.datum(member)?);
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

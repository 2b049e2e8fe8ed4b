//! Moves and deals as people type them: in any letter case, with commas, and with cards by their labels.

use std::ops::Range;

use crate::{
    model::{Set, comparable, descend},
    syntax::write_string,
};

/// Words on one line, each in double quotes if it needs them.
pub fn join_words(words: &[String]) -> String {
    let mut text = String::new();
    for word in words {
        text.push_str(if text.is_empty() { "" } else { " " });
        let needs_quotes =
            |character: char| character.is_whitespace() || character.is_control() || "\";#".contains(character);
        if word.is_empty() || word.contains(needs_quotes) { write_string(&mut text, word) } else { text.push_str(word) }
    }
    text
}

/// The stretches between the characters that `separate`, outside double quotes.
fn split_outside_quotes(text: &str, separate: impl Fn(char) -> bool) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut quoted, mut escaped) = (Vec::new(), 0, false, false);
    for (position, character) in text.char_indices() {
        quoted ^= character == '"' && !escaped;
        escaped = quoted && character == '\\' && !escaped;
        if !quoted && separate(character) {
            parts.push(start..position);
            start = position + character.len_utf8();
        }
    }
    parts.push(start..text.len());
    parts.retain(|part| !text[part.clone()].trim().is_empty());
    parts
}

fn unquoted(word: &str) -> Option<String> {
    word.starts_with('"').then(|| serde_json::from_str(word.trim_end_matches(',')).ok()).flatten()
}

/// One word, and where it ends in what was typed.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    end: usize,
}

/// The words of some text, up to its first semicolon.
pub fn words(text: &str) -> Vec<Word> {
    let end = split_outside_quotes(text, |character| character == ';').first().map_or(0, |part| part.end);
    let word = |part: Range<usize>| {
        let written = &text[part.clone()];
        Word { text: unquoted(written).unwrap_or_else(|| written.to_owned()), end: part.end }
    };
    split_outside_quotes(&text[..end], char::is_whitespace).into_iter().map(word).collect()
}

/// What follows the first `count` words of some text.
pub fn after<'a>(text: &'a str, words: &[Word], count: usize) -> &'a str {
    text[words[..count].last().map_or(0, |word| word.end)..].trim_start()
}

/// The same without what stands between one move and the next.
pub fn next_move(rest: &str) -> &str {
    rest.trim_start_matches(|character: char| character.is_whitespace() || ";,".contains(character))
}

/// Splits what follows a question's name into the answer and the moves after it. An answer that is not in quotes
/// runs to the end, or to a semicolon that an option's name follows.
pub fn answer(text: &str, is_option: impl Fn(&str) -> bool) -> (String, &str) {
    let starts_a_move = |rest: &str| rest.is_empty() || words(rest).first().is_some_and(|word| is_option(&word.text));
    if let Some(first) = words(text).first().filter(|first| unquoted(&text[..first.end]).is_some())
        && starts_a_move(next_move(&text[first.end..]))
    {
        return (first.text.clone(), &text[first.end..]);
    }
    let mut semicolons = text.match_indices(';').map(|(position, _)| position);
    let end = semicolons.find(|&position| starts_a_move(next_move(&text[position..]))).unwrap_or(text.len());
    (text[..end].trim().to_owned(), &text[end..])
}

/// The lines of a recorded game that are not blank or comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
}

/// Splits moves at semicolons and line ends. A line that starts with `#` is a comment.
///
/// ```
/// assert_eq!(coupes::split_moves("draw; name \"A; B\"\n# done\npass"), ["draw", "name \"A; B\"", "pass"]);
/// ```
pub fn split_moves(text: &str) -> Vec<String> {
    let moves =
        |line| split_outside_quotes(line, |character| character == ';').into_iter().map(move |part| &line[part]);
    lines(text).flat_map(moves).map(|part: &str| part.trim().to_owned()).collect()
}

/// The moves in a file, for a [`Run`](super::Run): its lines, or the solution that `coupes solve` printed.
///
/// ```
/// assert_eq!(coupes::recorded_moves("won in 1 moves (2 positions)\n  draw\n\nThe solver sees…"), ["draw"]);
/// assert_eq!(coupes::recorded_moves(r#"{"verdict": "won", "moves": ["draw"]}"#), ["draw"]);
/// ```
pub fn recorded_moves(text: &str) -> Vec<String> {
    #[derive(serde::Deserialize)]
    struct Solution {
        moves: Vec<String>,
    }
    if let Ok(solution) = serde_json::from_str::<Solution>(text) {
        return solution.moves;
    }
    let is_a_solution = lines(text).next().is_some_and(|first| first.starts_with("won in ") && first.contains('('));
    let is_a_move = |line: &&str| !is_a_solution || line.starts_with(char::is_whitespace);
    lines(text).filter(is_a_move).map(|line| line.trim().to_owned()).collect()
}

/// Text as it is compared when nothing is spelled exactly so: `Column 3` is `column[3]`, and `K♥` is `kh`. Numbers
/// stay apart, since `1 11` is not `11 1`.
pub fn loosely(text: &str) -> String {
    let mut loose = String::new();
    append_loosely(&mut loose, text);
    loose
}

fn append_loosely(loose: &mut String, text: &str) {
    let text = comparable(text).to_lowercase();
    for part in text.split(|character: char| character.is_whitespace() || "[],".contains(character)) {
        if loose.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) {
            loose.push(' ');
        }
        loose.extend(part.chars().map(|character| match character {
            '♣' | '♧' => 'c',
            '♦' | '♢' => 'd',
            '♥' | '♡' => 'h',
            '♠' | '♤' => 's',
            other => other,
        }));
    }
}

/// A part of a move, with the ways in which each of its words may be written.
pub enum Part {
    Word(Vec<String>),
    AnyOrder(Vec<Vec<String>>),
}

/// Typed words, run together to be compared loosely.
pub struct Loose {
    text: String,
    /// Where each word ends in it.
    ends: Vec<usize>,
}

impl Loose {
    pub fn new(words: &[Word]) -> Self {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for word in words {
            append_loosely(&mut text, &word.text);
            ends.push(text.len());
        }
        Self { text, ends }
    }

    /// How many of the words spell a move, each of whose own words may be written in several ways.
    pub fn spelling(&self, parts: &[Part]) -> Option<usize> {
        self.spelling_from(0, &[], parts)
    }

    /// The same, without the words after it that are nothing when compared loosely, such as `""`.
    pub fn shortest_spelling(&self, parts: &[Part]) -> Option<usize> {
        let end = self.ends[self.spelling(parts)? - 1];
        Some(self.ends.partition_point(|&other| other < end) + 1)
    }

    /// `pending` are the words that must come next, in any order.
    fn spelling_from(&self, start: usize, pending: &[&[String]], parts: &[Part]) -> Option<usize> {
        if pending.is_empty() {
            return match parts.split_first() {
                None => self.ends.iter().rposition(|&end| end == start).map(|last| last + 1),
                Some((Part::Word(ways), later)) => self.spelling_from(start, &[ways], later),
                Some((Part::AnyOrder(words), later)) => {
                    self.spelling_from(start, &words.iter().map(Vec::as_slice).collect::<Vec<_>>(), later)
                }
            };
        }
        let (before, rest) = self.text.split_at(start);
        if before.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric) {
            return None;
        }
        let rest = rest.trim_start();
        let follow = |position: usize| {
            let others = [&pending[..position], &pending[position + 1..]].concat();
            let ends: Set<usize> =
                pending[position].iter().filter_map(|way| Some(rest.strip_prefix(&loosely(way))?.len())).collect();
            ends.into_iter()
                .filter_map(|left| descend(|| self.spelling_from(self.text.len() - left, &others, parts)))
                .max()
        };
        let mut firsts = (0..pending.len()).filter(|&position| !pending[..position].contains(&pending[position]));
        firsts.find_map(follow)
    }
}

//! Comparing and showing users' text.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The form in which text is compared: NFC, without variation selectors.
pub fn comparable(text: &str) -> Cow<'_, str> {
    let selector = |character: char| ('\u{FE00}'..='\u{FE0F}').contains(&character);
    if text.is_ascii() || (!text.contains(selector) && unicode_normalization::is_nfc(text)) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().filter(|&character| !selector(character)).nfc().collect())
}

/// Replaces whatever could steer a terminal, so that users' text stays text.
///
/// ```
/// assert_eq!(coupes::printable("a\u{1b}[2Jb"), "a␛[2Jb");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |character: char| {
        character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let picture = |character: char| match character {
        '\t' | '\n' | '\r' => ' ',
        '\0'..='\u{1F}' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{FFFD}'),
        _ if steers(character) => '\u{FFFD}',
        _ => character,
    };
    Cow::Owned(text.chars().map(picture).collect())
}

/// Printable text of at most `most` characters.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most).and(text.char_indices().nth(most - 1)) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// A user's word as a message shows it.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shorten(text, 80))
}

/// "a, b or c", cut short when there are many.
pub fn either<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    let mut words: Vec<String> = words.into_iter().take(13).map(|word| word.as_ref().to_owned()).collect();
    if words.len() == 13 {
        words[12] = "others".into();
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// "1 card", "2 cards".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The one of `known` that a name is most likely a slip for, if any is near enough.
pub fn nearest<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    // Comparing is quadratic in a name's length, and an error must come quickly.
    let known = known.into_iter().filter(|other| other.as_ref().len() <= 80).take(20_000);
    let lower: String = name.chars().take(80).flat_map(char::to_lowercase).collect();
    let distance = |other: &T| strsim::osa_distance(&lower, &other.as_ref().to_lowercase());
    // Any name of one letter is one edit from any other.
    let near = Some(lower.chars().count()).filter(|&length| length > 1).map_or(0, |length| length.div_ceil(3));
    known.min_by_key(distance).filter(|nearest| distance(nearest) <= near)
}

/// Whether two names differ at most in letter case.
pub fn same_name(left: &str, right: &str) -> bool {
    if left.is_ascii() || right.is_ascii() {
        return left.eq_ignore_ascii_case(right);
    }
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

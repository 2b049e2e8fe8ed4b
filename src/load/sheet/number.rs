//! Numbers and truth values as sheets spell them.

use std::borrow::Cow;

/// What comes before a number's fraction. The other mark may come between its thousands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// A spreadsheet writes a checkbox in its own language, in capitals.
const TRANSLATED_TRUE: [&str; 7] = ["WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR", "ИСТИНА"];
const TRANSLATED_FALSE: [&str; 5] = ["FALSCH", "FAUX", "FALSO", "ONWAAR", "ЛОЖЬ"];

pub fn truth(text: &str) -> Option<bool> {
    // This runs on every word of a sheet, and few have a capital second letter.
    let may_be_translated = text.as_bytes().get(1).is_some_and(|&byte| byte.is_ascii_uppercase() || !byte.is_ascii());
    if text.eq_ignore_ascii_case("true") || (may_be_translated && TRANSLATED_TRUE.contains(&text)) {
        Some(true)
    } else if text.eq_ignore_ascii_case("false") || (may_be_translated && TRANSLATED_FALSE.contains(&text)) {
        Some(false)
    } else {
        None
    }
}

#[inline]
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Digits whose leading zero a number would lose: `007`.
pub fn is_code(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && is_digits(text)
}

/// A number as JSON spells it, without an exponent.
pub fn is_plain(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
    !whole.is_empty() && !is_code(whole) && (rest.is_empty() || rest.strip_prefix('.').is_some_and(is_digits))
}

/// Whether text is a number with one mark or the other.
pub fn is_number(text: &str) -> bool {
    read(text, Mark::Point).is_some() || read(text, Mark::Comma).is_some()
}

/// Whether text is a number or a truth value, and so hardly a column's name.
pub fn is_value(text: &str) -> bool {
    is_digits(text) || is_number(text) || truth(text).is_some()
}

/// A number with its unit: `$2`, `50%`, `3 kg`.
pub fn is_amount(text: &str) -> bool {
    let is_sign = |character: char| matches!(character, '$' | '€' | '£' | '¥' | '%');
    let is_unit = |word: &str| (1..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let signed = text.strip_prefix(is_sign).or_else(|| text.strip_suffix(is_sign));
    let bare = signed.or_else(|| text.rsplit_once(' ').filter(|(_, word)| is_unit(word)).map(|(number, _)| number));
    bare.is_some_and(|number| is_number(number.trim()))
}

/// The number that text stands for, as JSON spells it.
pub fn read(text: &str, mark: Mark) -> Option<Cow<'_, str>> {
    as_ascii(text.chars().next()?)?;
    // The commonest spellings need none of the work below.
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
    match (rest.split_at_checked(1), mark) {
        _ if whole.is_empty() || is_code(whole) => {}
        _ if rest.is_empty() => return Some(Cow::Borrowed(text)),
        (Some((".", fraction)), Mark::Point) if is_digits(fraction) => return Some(Cow::Borrowed(text)),
        (Some((",", fraction)), Mark::Comma) if is_digits(fraction) => return Some(Cow::Owned(text.replace(',', "."))),
        (Some(("." | ",", group)), Mark::Point | Mark::Comma) if is_digits(group) && group.len() != 3 => return None,
        (Some(_) | None, Mark::Point | Mark::Comma) => {}
    }
    let text: String = text.chars().map(as_ascii).collect::<Option<_>>()?;
    let (decimal, thousands) = match mark {
        Mark::Point => ('.', ','),
        Mark::Comma => (',', '.'),
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    if let Some(power) = exponent.get(1..) {
        let digits = power.strip_prefix(['+', '-']).unwrap_or(power);
        if !is_digits(digits) || digits.len() > 3 {
            return None;
        }
    }
    let mut number = String::from(if text.starts_with('-') { "-" } else { "" });
    match mantissa.split_once(decimal) {
        None => number += &ungroup(mantissa, thousands)?,
        Some((whole, fraction)) if is_digits(fraction) => {
            number += &ungroup(if whole.is_empty() { "0" } else { whole }, thousands)?;
            number += ".";
            number += fraction;
        }
        Some(_) => return None,
    }
    Some(Cow::Owned(number + exponent))
}

/// The digits of a whole number, which may be in groups of three.
fn ungroup(whole: &str, thousands: char) -> Option<String> {
    let Some(separator) = whole.chars().find(|character| !character.is_ascii_digit()) else {
        return (is_digits(whole) && !is_code(whole)).then(|| whole.to_owned());
    };
    let mut groups = whole.split(separator);
    let is_grouped = [thousands, ' ', '\''].contains(&separator)
        && groups.next().is_some_and(|first| is_digits(first) && first.len() <= 3 && !first.starts_with('0'))
        && groups.all(|group| is_digits(group) && group.len() == 3);
    is_grouped.then(|| whole.replace(separator, ""))
}

/// The ASCII form of a character that a number may hold.
fn as_ascii(character: char) -> Option<char> {
    match character {
        '0'..='9' | '+' | '-' | '.' | ',' | 'e' | 'E' | ' ' | '\'' => Some(character),
        '−' | '–' => Some('-'),
        '\u{A0}' | '\u{2009}' | '\u{202F}' => Some(' '),
        '’' => Some('\''),
        // Full-width forms lie at a fixed distance from ASCII.
        '０'..='９' | '＋' | '－' | '．' | '，' => char::from_u32(u32::from(character) - 0xFEE0),
        _ => None,
    }
}

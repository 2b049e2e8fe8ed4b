//! Deck lists: a count and a card's name on each line.

use crate::model::{Code, Item, Problem, Shape, Span, Tree, quoted, same_name};

const MAIN_HEADINGS: [&str; 7] = ["deck", "main", "main deck", "maindeck", "mainboard", "commander", "companion"];
const SIDE_HEADINGS: [&str; 3] = ["sideboard", "side deck", "maybeboard"];

/// A card's name and its number of copies.
pub struct Entry {
    pub name: Item,
    pub count: u64,
}

/// The lines that are neither empty nor comments, trimmed.
pub fn significant_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.split(['\r', '\n']).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//"))
}

/// The count and the name in `4 Oil Lamp`, `4x Oil Lamp` or `4 x Oil Lamp`.
pub fn counted(line: &str) -> Option<(u64, &str)> {
    let (digits, rest) = line.split_at(line.find(|character: char| !character.is_ascii_digit())?);
    let after_times = rest.trim_start().strip_prefix(['x', '×']).or(rest.strip_prefix('X'));
    let name = after_times.filter(|name| name.starts_with(char::is_whitespace)).unwrap_or(rest);
    let is_counted = !digits.is_empty() && name.starts_with(char::is_whitespace);
    is_counted.then(|| (digits.parse().unwrap_or(u64::MAX), without_printing(name.trim())))
}

/// Exports follow a name with its set and number, as in `Shock (M21) 159`.
fn without_printing(name: &str) -> &str {
    let Some((before, printing)) = name.rsplit_once(" (") else { return name };
    let Some((set, number)) = printing.split_once(") ") else { return name };
    let is_set = (2..=6).contains(&set.len()) && set.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_set && number.starts_with(|character: char| character.is_ascii_digit()) { before } else { name }
}

/// Whether a line without a count heads a part of the list, as `Creatures (12)` and `Lands:` do.
pub fn is_heading(line: &str) -> bool {
    line.ends_with(':')
        || heading_word(line) != line
        || is_among(line, &MAIN_HEADINGS)
        || is_among(line, &SIDE_HEADINGS)
}

fn heading_word(line: &str) -> &str {
    line.trim_end_matches(':')
        .trim_end_matches(')')
        .trim_end_matches(char::is_numeric)
        .strip_suffix('(')
        .map_or(line.trim_end_matches(':'), str::trim_end)
}

fn is_among(line: &str, headings: &[&str]) -> bool {
    headings.iter().any(|heading| same_name(heading_word(line.trim_start_matches(['#', '/', ' '])), heading))
}

/// `part` is the table's choice between the deck and its sideboard.
pub fn read(tree: &Tree, file: Span, part: Option<&(String, Span)>) -> Result<Vec<Entry>, Problem> {
    let text = tree.source(file);
    let span = |slice: &str| {
        let start = file.start as usize + slice.as_ptr().addr() - text.as_ptr().addr();
        Span::new(start, start + slice.len())
    };
    let wants_side = match part {
        None => None,
        Some((name, _)) if same_name(name, "deck") => Some(false),
        Some((name, _)) if same_name(name, "sideboard") => Some(true),
        Some((name, span)) => return Err(Problem::unknown("part of a deck list", name, *span, ["Deck", "Sideboard"])),
    };
    let (mut entries, mut in_side) = (Vec::new(), false);
    for whole in text.split(['\r', '\n']).map(str::trim) {
        if is_among(whole, &SIDE_HEADINGS) || is_among(whole, &MAIN_HEADINGS) {
            in_side = is_among(whole, &SIDE_HEADINGS);
            continue;
        }
        let marked = whole.strip_prefix("SB:");
        let Some(line) = significant_lines(marked.unwrap_or(whole)).next() else { continue };
        let is_side = in_side || marked.is_some();
        match counted(line) {
            Some(_) if is_side && wants_side.is_none() => {
                return Err(Problem::new(Code::Include, span(whole), "this card is in the list's sideboard")
                    .help(r#"add `sheet "Deck"` for the deck alone, or `sheet "Sideboard"`"#));
            }
            Some((count, name)) if is_side == (wants_side == Some(true)) => {
                entries.push(Entry { name: Item::verbatim(Shape::Text, span(name), span(name)), count });
            }
            Some(_) => {}
            None if is_heading(line) => {}
            None => {
                return Err(Problem::new(Code::Syntax, span(line), "this line of the deck list has no count")
                    .help(format!("write {}, or start a comment with `#`", quoted(&format!("1 {line}")))));
            }
        }
    }
    Ok(entries)
}

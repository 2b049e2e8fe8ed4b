//! The panel beside the table: the legal moves, and then what happened or the current card and why.

use coupes::{Effect, Prospect, Step, Table, printable};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    text::{Line, Span},
    widgets::Widget,
};
use unicode_width::UnicodeWidthStr;

use super::{
    app::{App, Entry, Mode},
    cards::{clip, cut},
    gestures::Gesture,
    shortcuts::name_parts,
    theme,
};

/// However long a card's content or a line of its plan, this many columns of it are shown.
const LONGEST: usize = 2_000;

pub fn draw(buffer: &mut Buffer, app: &mut App, mut area: Rect) {
    let width = usize::from(area.width);
    let most = area.height / if app.shows_details { 4 } else { 2 };
    moves(buffer, app, &mut area, most.into());
    let table = app.game.table();
    if app.shows_details {
        let (card, step) = (fold(current(table, width), width), fold(reasons(app.log.back()), width));
        // Each gets half, and whatever the other does not need.
        let rows = usize::from(area.height).saturating_sub(3);
        let for_card = card.len().min(rows - step.len().min(rows / 2));
        let overflow = card.len().saturating_sub(for_card).max(step.len().saturating_sub(rows - for_card));
        app.panel_scroll = app.panel_scroll.min(overflow);
        section(buffer, &mut area, "Current card", window(card, app.panel_scroll, for_card));
        return section(buffer, &mut area, "Last step", window(step, app.panel_scroll, rows - for_card));
    }
    let scores = table.scores();
    if scores.len() > 1 {
        let scores: Vec<String> = scores.iter().take(20).map(|(name, score)| format!("{name}:{score}")).collect();
        section(buffer, &mut area, "Scores", wrapped(&Line::from(printable(&scores.join(" ")).into_owned()), width));
    }
    let is_alone = table.players().nth(1).is_none();
    let mut past = fold(
        app.log.iter().rev().take(area.height.into()).rev().flat_map(|step| told(step, is_alone)).collect(),
        width,
    );
    past.drain(..past.len().saturating_sub(usize::from(area.height).saturating_sub(1)));
    section(buffer, &mut area, "So far", past);
}

/// Draws a heading and its lines at the top of `area`, and leaves the rest. With no lines it draws nothing.
fn section(buffer: &mut Buffer, area: &mut Rect, heading: &str, lines: Vec<Line<'_>>) {
    if lines.is_empty() {
        return;
    }
    let rule = "─".repeat(usize::from(area.width).saturating_sub(heading.width() + 1));
    let heading =
        Line::from(vec![Span::styled(format!("{heading} "), theme::STRONG), Span::styled(rule, theme::FAINT)]);
    let used = (lines.len() + 2).min(area.height.into()) as u16;
    [heading].into_iter().chain(lines).zip(area.rows()).for_each(|(line, row)| line.render(row, buffer));
    (area.y, area.height) = (area.y + used, area.height - used);
}

fn moves(buffer: &mut Buffer, app: &mut App, area: &mut Rect, most: usize) {
    let (listed, cursor) = (app.listed(), app.cursor.unwrap_or(0));
    let start = (cursor + 1).saturating_sub(most);
    let shown = || listed.iter().enumerate().skip(start).take(most);
    let lines = shown().map(|(at, gesture)| move_line(app, gesture, at == cursor, area.width.into())).collect();
    let hits = area.rows().skip(1).zip(shown().map(|(_, gesture)| gesture.legal.clone())).collect();
    let heading = if listed.len() > most { format!("Moves {}/{}", cursor + 1, listed.len()) } else { "Moves".into() };
    section(buffer, area, &heading, lines);
    app.hits.moves = hits;
}

fn move_line(app: &App, gesture: &Gesture, is_selected: bool, width: usize) -> Line<'static> {
    let is_typing = matches!(app.mode, Mode::Typing(..));
    let hinted = app.game.hint.iter().flat_map(|hint| &hint.moves).find(|(legal, _)| *legal == gesture.legal);
    let mark = match hinted {
        Some((_, Prospect::Winning)) => Span::styled("✓ ", theme::GOOD),
        Some((_, Prospect::Losing)) => Span::styled("✗ ", theme::BAD),
        Some((_, Prospect::Unknown)) => Span::styled("? ", theme::FAINT),
        None => Span::raw(""),
    };
    let key = app.shortcuts.of_move(&gesture.legal).filter(|_| !is_typing).map(|key| format!("{key} "));
    let key = Span::styled(key.unwrap_or_default(), theme::KEY);
    let room = width.saturating_sub(1 + mark.width() + key.width());
    let text = match &gesture.legal {
        legal if legal.answer.is_some() || matches!(app.mode, Mode::Typing(Entry::Move, _)) => legal.to_string(),
        // The question is on the screen, so its answers stand alone.
        legal if legal.prompt.is_some() && legal.words.len() == 2 => legal.words[1].clone(),
        _ => {
            let spelled =
                |letters| gesture.words.iter().map(|word| shortened(word, letters)).collect::<Vec<_>>().join(" ");
            [gesture.words.join(" "), spelled(3)]
                .into_iter()
                .find(|text| text.width() <= room)
                .unwrap_or_else(|| spelled(0))
        }
    };
    let style = match (is_selected, app.cursor) {
        (true, Some(_)) => theme::marked(theme::BLACK, theme::PICKED),
        (true, None) => theme::STRONG,
        (false, _) => Style::new(),
    };
    let pointer = Span::styled(if is_selected { "▸" } else { " " }, theme::KEY);
    Line::from(vec![pointer, key, mark, Span::styled(clip(&printable(&text), room), style)])
}

/// A pile's name without its family, of which a plain number keeps a few letters.
fn shortened(word: &str, letters: usize) -> String {
    match name_parts(word) {
        (_, "") => word.into(),
        (family, index) if letters > 0 && index.parse::<i64>().is_ok() => format!("{} {index}", cut(family, letters)),
        (_, index) => index.into(),
    }
}

/// A step as the log tells it: the move, and what cannot be read from the move.
fn told(step: &Step, is_alone: bool) -> Vec<Line<'static>> {
    let mut lines = Vec::from_iter(step.played.as_ref().map(|played| {
        let played = played.split(' ').map(|word| if word.contains(',') { shortened(word, 0) } else { word.into() });
        let player = step.player.as_ref().filter(|_| !is_alone).map(|player| format!("{player} ")).unwrap_or_default();
        Line::from(player + &played.collect::<Vec<_>>().join(" "))
    }));
    let mut has_moved = step.played.is_none();
    let is_deal = step.effects.iter().filter(|effect| matches!(effect, Effect::Move { .. })).count() > 3;
    lines.extend((is_deal && step.played.is_none()).then(|| Line::styled(step.card.clone(), theme::FAINT)));
    for effect in &step.effects {
        let style = match effect {
            Effect::Move { .. } | Effect::Reveal { .. } | Effect::Shuffle { .. } if is_deal => continue,
            Effect::Move { cards, .. } if cards.iter().all(|card| card == "?") => continue,
            Effect::Move { .. } if !std::mem::replace(&mut has_moved, true) => continue,
            Effect::Set { .. } | Effect::Score { .. } => continue,
            Effect::Say { .. } | Effect::Whisper { .. } | Effect::Show { .. } => theme::GOOD,
            Effect::End { .. } => theme::KEY,
            _ => theme::FAINT,
        };
        lines.push(Line::styled(format!("{}{effect}", if step.played.is_some() { " " } else { "" }), style));
    }
    lines
}

fn current(table: &Table, width: usize) -> Vec<Line<'static>> {
    let line = |text: &str, style: Style| Line::styled(printable(text).into_owned(), style);
    let mut lines = Vec::new();
    if let Some(card) = table.current() {
        lines.push(line(&card.label(), theme::KEY));
        lines
            .extend(Some(card.content()).filter(|content| content != "{}").map(|content| line(&content, Style::new())));
        match card.plan(width) {
            Some(plan) => lines.extend(plan.lines().take(LONGEST).map(|text| line(text, theme::GOOD))),
            None => lines.push(line("no plan", theme::FAINT)),
        }
    }
    let variables = table.variables().into_iter().filter(|(_, value)| value != "missing");
    lines.extend(variables.map(|(name, value)| line(&format!("{name} = {value}"), theme::FAINT)));
    lines
}

/// What a step did, and how each of its conditions came out.
fn reasons(step: Option<&Step>) -> Vec<Line<'static>> {
    let Some(step) = step else { return Vec::new() };
    let played = step.played.as_ref().map(|played| format!(": {played}")).unwrap_or_default();
    let mut lines = vec![Line::styled(format!("{}{played}", step.card), theme::KEY)];
    lines.extend(step.effects.iter().map(|effect| Line::from(effect.to_string())));
    if step.effects.is_empty() {
        lines.push(Line::styled(if step.plan.is_some() { "its plan did nothing" } else { "no plan" }, theme::FAINT));
    }
    for reason in step.explanations.iter().take(LONGEST) {
        let (word, style) = if reason.holds { ("yes", theme::GOOD) } else { ("no", theme::BAD) };
        lines.push(Line::styled(format!("{word}: {}", reason.condition), style));
        lines.extend(
            reason
                .operands
                .iter()
                .map(|(operand, value)| Line::styled(format!("  {operand} is {value}"), theme::FAINT)),
        );
    }
    lines
}

/// At most `rows` lines, from as near `scroll` as they reach. The last says if there are more.
fn window(mut lines: Vec<Line<'static>>, scroll: usize, rows: usize) -> Vec<Line<'static>> {
    lines.drain(..scroll.min(lines.len().saturating_sub(rows)));
    if lines.len() > rows && rows > 0 {
        let more = lines.len() - rows + 1;
        lines[rows - 1] = Line::styled(format!("▾ {more} more: page down"), theme::FAINT);
    }
    lines.truncate(rows);
    lines
}

fn fold(lines: Vec<Line<'static>>, width: usize) -> Vec<Line<'static>> {
    lines.iter().flat_map(|line| wrapped(line, width)).collect()
}

/// A line of one style, broken at spaces where it has them. Later parts are indented under the first.
pub fn wrapped(line: &Line<'_>, width: usize) -> Vec<Line<'static>> {
    let text = clip(&line.to_string(), LONGEST);
    let (mut rest, mut lines) = (text.trim_start(), Vec::new());
    let own = (text.len() - rest.len()).min(width / 2);
    loop {
        let indent = own + usize::from(!lines.is_empty());
        let room = width.saturating_sub(indent);
        let mut end = cut(rest, room).len().max(rest.ceil_char_boundary(1));
        if end < rest.len() && !rest[end..].starts_with(' ') {
            end = rest[..end].rfind(' ').unwrap_or(end);
        }
        lines.push(Line::styled(format!("{:indent$}{}", "", &rest[..end]), line.style));
        rest = rest[end..].trim_start();
        if rest.is_empty() {
            return lines;
        }
    }
}

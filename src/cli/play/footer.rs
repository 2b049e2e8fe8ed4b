//! The two lines under the table: what is asked or has happened, and the keys.

use coupes::{Answer, printable};
use ratatui::{
    Frame,
    layout::Rect,
    text::{Line, Span},
    widgets::{Clear, Paragraph},
};
use unicode_width::UnicodeWidthStr;

use super::{
    app::{App, Entry, Mode, Risk},
    cards::clip,
    game::Turn,
    panel, theme,
};

/// What is being asked, or else the news, or else whose turn it is.
pub fn status(app: &App) -> Line<'static> {
    let ask = |text: &str| Line::styled(format!(" {text}"), theme::KEY);
    let (game, table) = (&app.game, app.game.table());
    let text = match (&app.mode, &app.message, &game.turn) {
        (Mode::Confirming(Risk::Quit), ..) => return ask("Quit without saving?"),
        (Mode::Confirming(Risk::Deal), ..) => return ask("Give up this game for a new deal?"),
        (Mode::Confirming(Risk::Overwrite { path, .. }), ..) => {
            return ask(&format!("Replace {}?", printable(&path.to_string_lossy())));
        }
        (Mode::Thinking, ..) => "Thinking…".into(),
        (_, Some(Err(problem)), _) => return Line::styled(format!(" {problem}"), theme::BAD),
        (_, Some(Ok(news)), _) => news.clone(),
        (_, _, Turn::Over) => {
            return ask(&match table.outcome() {
                Some(outcome) if outcome.winners.iter().eq(table.viewer()) && !outcome.winners.is_empty() => {
                    "You win!".into()
                }
                Some(outcome) => format!("Game over: {outcome}"),
                None => "Every card has been considered".into(),
            });
        }
        (_, _, Turn::Bot(player)) if game.is_running => format!("{} is thinking…", printable(player)),
        (_, _, Turn::Automatic) if game.is_running => "Running; p pauses".into(),
        (_, _, Turn::Bot(_) | Turn::Automatic) => "→ takes the next step, and p runs on".into(),
        (_, _, Turn::Mine(_)) if !app.chooser.picked.is_empty() && app.chooser.open_spots().is_empty() => {
            "Which move?".into()
        }
        (_, _, Turn::Mine(_)) if !app.chooser.picked.is_empty() => {
            "Pick what is lit, or the same again for the first move".into()
        }
        (_, _, Turn::Mine(decision)) => match decision.moves.iter().find_map(|legal| legal.prompt.as_deref()) {
            Some(prompt) => return ask(&printable(prompt)),
            None => {
                let space = app.bare_move().map(|bare| format!("; space plays {}", printable(&bare.to_string())));
                format!("Your move: pick by key or mouse, or : to type{}", space.unwrap_or_default())
            }
        },
    };
    Line::from(format!(" {text}"))
}

/// The line above the keys. A long message grows upward over the table, and a typed line stays under it.
pub fn draw_status(frame: &mut Frame<'_>, app: &App, mut area: Rect) {
    if let Mode::Typing(entry, text) = &app.mode {
        let prompt = match entry {
            Entry::Move => "Move:".into(),
            Entry::File { .. } => "Save as:".into(),
            Entry::Answer(question) => {
                let kind = if question.answer == Some(Answer::Number) { " (a number)" } else { "" };
                question.prompt.clone().unwrap_or_else(|| format!("{}{kind}:", question.words.join(" ")))
            }
        };
        let prompt = format!(" {} ", clip(&printable(&prompt), usize::from(area.width) * 2 / 3));
        let (room, text) = (usize::from(area.width) - prompt.width() - 1, printable(text));
        let starts = text.char_indices().rev().map(|(start, _)| start);
        let start = starts.take_while(|&start| text[start..].width() <= room).last().unwrap_or(text.len());
        let line = Line::from(vec![Span::styled(prompt, theme::KEY), Span::raw(&text[start..])]);
        frame.set_cursor_position((area.x + line.width() as u16, area.y));
        frame.render_widget(line, area);
        if app.message.is_none() {
            return;
        }
        area.y -= 1;
    }
    let lines = panel::wrapped(&status(app), area.width.into());
    let height = lines.len().min(5) as u16;
    let area = Rect { y: area.bottom() - height, height, ..area };
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).style(theme::PANEL), area);
}

/// The keys that matter now. On a narrow screen the last two stay.
pub fn key_line(app: &App, width: usize) -> Line<'static> {
    let mut keys: Vec<(&str, &str)> = match &app.mode {
        Mode::Typing(Entry::Move, _) => vec![("tab", "complete"), ("enter", "play"), ("esc", "cancel")],
        Mode::Typing(..) => vec![("ctrl-u", "clear"), ("enter", "done"), ("esc", "other keys")],
        Mode::Confirming(Risk::Quit) => vec![("y", "quit"), ("s", "save and quit"), ("n", "go on playing")],
        Mode::Confirming(_) => vec![("y", "yes"), ("n", "no")],
        Mode::Help => vec![("any key", "back to the table")],
        _ if app.is_watched => vec![("→", "forward"), ("←", "back"), ("p", "run"), ("s", "save")],
        _ => vec![("←→", "step"), ("u", "undo"), ("r", "redo"), ("h", "hint"), ("s", "save")],
    };
    if matches!(app.mode, Mode::Playing | Mode::Thinking) {
        keys.extend((!app.is_watched || app.game.sitting.seed().is_some()).then_some(("n", "new")));
        keys.extend([("i", "plan"), ("?", "help"), ("q", "quit")]);
    }
    while keys.len() > 2 && keys.iter().map(|(key, meaning)| key.width() + meaning.width() + 3).sum::<usize>() > width {
        keys.remove(keys.len() - 3);
    }
    let spans = |(key, meaning)| [Span::styled(format!(" {key}"), theme::KEY), Span::raw(format!(" {meaning} "))];
    keys.into_iter().flat_map(spans).collect()
}

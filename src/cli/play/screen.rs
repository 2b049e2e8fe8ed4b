//! The whole screen: title, house, table, panel, message and keys.

use coupes::{Effect, HouseItem, Table};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Paragraph, Wrap},
};
use unicode_width::UnicodeWidthStr;

use super::{
    app::{App, Hits, Mode},
    board,
    cards::clip,
    footer::{draw_status, key_line, status},
    game::clock,
    panel,
    piles::{Marks, Painter},
    theme,
};

const HELP: [(&str, &str); 17] = [
    ("1 2 … a b …", "pick the card or pile that shows that key, then where it goes"),
    ("the same again", "play the first move from there"),
    ("mouse", "click and click, or drag; the right button plays at once"),
    ("↑ ↓ enter", "choose from the list of moves, and play"),
    ("space", "play the move that names nothing, such as a draw"),
    (":", "type a move; tab completes it"),
    ("esc", "put the picked card down, or stop typing"),
    ("→ ←", "one step forward, or back"),
    ("u r", "undo back to your last decision, or redo"),
    ("p", "run on, or pause"),
    ("h", "hint: ✓ wins, ✗ loses, going only by what you know"),
    ("i", "the current card, its plan, and the last step's reasons"),
    ("page up, down", "scroll the plan and the reasons"),
    ("[ ]", "scroll a table that is too tall"),
    ("s", "save"),
    ("n", "new deal"),
    ("q", "quit"),
];

pub fn draw(frame: &mut Frame<'_>, app: &mut App) {
    let whole = frame.area();
    app.hits = Hits::default();
    if whole.width < 40 || whole.height < 12 {
        let notice = Paragraph::new(vec!["Make the window at least 40 by 12.".into(), status(app)]);
        return frame.render_widget(notice.wrap(Wrap { trim: true }), whole);
    }
    frame.buffer_mut().set_style(whole, theme::PANEL);
    let [title, strip, body, line, keys] = Layout::vertical([1, 1, 0, 1, 1].map(|rows| match rows {
        0 => Constraint::Fill(1),
        rows => Constraint::Length(rows),
    }))
    .areas(whole);
    draw_title(frame, app, title);
    frame.render_widget(house(app.game.table(), strip.width.into()), strip);
    if matches!(app.mode, Mode::Help) {
        let row =
            |(key, meaning)| Line::from(vec![Span::styled(format!("{key:>15}  "), theme::KEY), Span::raw(meaning)]);
        frame.render_widget(Paragraph::new(HELP.map(row).to_vec()), body.inner(Margin::new(0, 1)));
    } else {
        draw_body(frame, app, body);
    }
    draw_status(frame, app, line);
    frame.render_widget(key_line(app, keys.width.into()).style(theme::BAR), keys);
}

fn draw_title(frame: &mut Frame<'_>, app: &App, area: Rect) {
    let (game, table) = (&app.game, app.game.table());
    let time = (!app.is_watched).then(|| clock(game.sitting.tally().elapsed));
    let figures = [Some(format!("step {}", table.steps_taken())), game.score(), time];
    let figures = figures.into_iter().flatten().collect::<Vec<_>>().join("   ") + " ";
    let seed = game.sitting.seed().map(|seed| format!("  seed {seed}")).unwrap_or_default();
    let room = usize::from(area.width).saturating_sub(figures.width() + seed.width() + 3);
    let title = Span::styled(format!(" {}", clip(&game.title(), room)), theme::STRONG);
    frame.render_widget(Line::from(vec![title, Span::raw(seed)]).style(theme::BAR), area);
    frame.render_widget(Line::from(figures).right_aligned(), area);
}

/// The house on one line, with tricks in brackets and the current card always in view.
fn house(table: &Table, width: usize) -> Line<'static> {
    let (mut earlier, items, mut later) = table.house_near(width / 2);
    let (mut spans, mut current, mut depth) = (Vec::new(), None, width * 4);
    for item in items {
        depth -= usize::from(matches!(item, HouseItem::Close));
        let (text, style) = match item {
            HouseItem::Open => ("[".into(), theme::nesting(depth)),
            HouseItem::Close => ("]".into(), theme::nesting(depth)),
            HouseItem::Card(card) => {
                (clip(&card.label(), 20), if current.is_none() { theme::FAINT } else { Style::new() })
            }
            HouseItem::Current(card) => {
                current = Some(spans.len());
                (format!("▸{}", clip(&card.label(), 20)), theme::marked(theme::BLACK, theme::PICKED))
            }
        };
        depth += usize::from(matches!(item, HouseItem::Open));
        spans.push(Span::styled(text, style));
    }
    let current = current.unwrap_or_else(|| {
        spans.push(Span::styled("▸end", theme::marked(theme::BLACK, theme::PICKED)));
        spans.len() - 1
    });
    // Labels with spaces of their own are set further apart.
    let gap = if spans.iter().any(|span| span.content.contains(' ')) { "  " } else { " " };
    let (mut start, mut end) = (0, spans.len());
    let length = |spans: &[Span<'_>]| spans.iter().map(|span| span.width() + gap.len()).sum::<usize>();
    while end - start > 1 && length(&spans[start..end]) + " house ……".width() + 2 * gap.len() > width {
        if length(&spans[start..current]) > length(&spans[current + 1..end]) {
            (start, earlier) = (start + 1, true);
        } else {
            (end, later) = (end - 1, true);
        }
    }
    let more = |is_more: bool| is_more.then(|| Span::styled("…", theme::FAINT));
    let shown = more(earlier).into_iter().chain(spans.drain(start..end)).chain(more(later));
    [Span::styled(" house", theme::FAINT)].into_iter().chain(shown.flat_map(|span| [Span::raw(gap), span])).collect()
}

fn draw_body(frame: &mut Frame<'_>, app: &mut App, area: Rect) {
    let side = if app.shows_details { area.width * 9 / 20 } else { (area.width * 29 / 100).min(44) };
    let spare = area.width.saturating_sub(board::least_width(app.game.table()));
    let side = if app.shows_details { side } else { side.min(spare.max(side * 4 / 5)) };
    let side = if app.game.table().zones().next().is_none() { area.width } else { side };
    let [felt, side] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(side)]).areas(area);
    let (open, selected) = (app.chooser.open_spots(), app.selected().map(|gesture| gesture.spots.clone()));
    let (picked, targets) = match selected {
        Some(mut spots) if app.cursor.is_some() => {
            let destination = spots.split_off(spots.len().saturating_sub(1).max(1).min(spots.len()));
            (spots, destination)
        }
        // A pile that was picked by its key stands for the cards that can leave it.
        Some(_) if !app.chooser.picked.is_empty() => {
            let spots = app.chooser.candidates().flat_map(|gesture| &gesture.spots);
            (
                spots.filter(|spot| app.chooser.picked.iter().any(|picked| picked.meets(spot))).cloned().collect(),
                open.clone(),
            )
        }
        _ => Default::default(),
    };
    let recent = app.log.back().filter(|step| step.played.is_some()).into_iter().flat_map(|step| &step.effects);
    let recent = recent.flat_map(|effect| match effect {
        Effect::Move { from, to, .. } => [from.as_deref(), to.as_deref()],
        _ => [None, None],
    });
    let mine = app.game.table().viewer().filter(|_| !app.is_watched && app.game.table().players().nth(1).is_some());
    let marks = Marks { picked, targets, open, mine, recent: recent.flatten().collect(), shortcuts: &app.shortcuts };
    let mut painter = Painter { buffer: frame.buffer_mut(), marks, hits: Vec::new() };
    board::draw(&mut painter, app.game.table(), felt, &mut app.board_scroll);
    (app.hits.spots, app.hits.panel) = (painter.hits, side);
    panel::draw(frame.buffer_mut(), app, side.inner(Margin::new(1, 0)));
}

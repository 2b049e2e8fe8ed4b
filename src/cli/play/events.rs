//! What each key and click does.

use coupes::{Card, Move, Spread, printable};
use ratatui::{
    crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind},
    layout::Position,
};

use super::{
    app::{App, Entry, Mode, Risk},
    game::Game,
    gestures::Spot,
};

/// How many lines a page key scrolls.
const PAGE: isize = 6;

impl App {
    pub fn handle(&mut self, event: &Event) {
        match (event, &mut self.mode) {
            (Event::Key(key), _) if key.kind != KeyEventKind::Release => self.key(*key),
            (Event::Mouse(mouse), Mode::Playing) => self.mouse(*mouse),
            (Event::Paste(pasted), Mode::Typing(_, text)) => text.push_str(&printable(pasted.trim())),
            _ => {}
        }
    }

    fn key(&mut self, key: KeyEvent) {
        self.message = None;
        // AltGr arrives as Control with Alt, and types a character.
        let control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
        match (self.mode.clone(), key.code) {
            (Mode::Confirming(Risk::Quit), KeyCode::Char('c')) if control => self.accept(Risk::Quit),
            (_, KeyCode::Char('c')) if control => self.attempt(Risk::Quit),
            (Mode::Typing(entry, _), KeyCode::Char('u')) if control => self.mode = Mode::Typing(entry, String::new()),
            (Mode::Typing(entry, text), KeyCode::Char('h')) if control => self.edit(entry, text, KeyCode::Backspace),
            (_, KeyCode::Char(_)) if control => {}
            (Mode::Typing(entry, text), code) => self.edit(entry, text, code),
            (Mode::Confirming(risk), KeyCode::Char('y' | 'Y')) => self.accept(risk),
            (Mode::Confirming(Risk::Quit), KeyCode::Char('s' | 'S')) => self.ask_file(true),
            (Mode::Confirming(_) | Mode::Help, _) => self.mode = Mode::Playing,
            (Mode::Playing | Mode::Thinking, code) => self.command(code),
        }
    }

    fn command(&mut self, code: KeyCode) {
        self.mode = Mode::Playing;
        match code {
            KeyCode::Right => _ = self.change(Game::forward),
            KeyCode::Left => _ = self.change(Game::back),
            KeyCode::Char('u') | KeyCode::Backspace => _ = self.change(Game::undo),
            KeyCode::Char('r') => _ = self.change(Game::redo),
            KeyCode::Char('p') => self.game.is_running = !self.game.is_busy(),
            KeyCode::Char('h') => self.mode = Mode::Thinking,
            KeyCode::Char('s') => self.ask_file(false),
            KeyCode::Char('n') => self.attempt(Risk::Deal),
            KeyCode::Char('q') => self.attempt(Risk::Quit),
            KeyCode::Char('i') => self.shows_details ^= true,
            KeyCode::Char('?') | KeyCode::F(1) => self.mode = Mode::Help,
            KeyCode::Char(':' | '/') => {
                self.drop_picks();
                self.mode = Mode::Typing(Entry::Move, String::new());
            }
            KeyCode::Char(']') => self.board_scroll += 1,
            KeyCode::Char('[') => self.board_scroll = self.board_scroll.saturating_sub(1),
            KeyCode::PageDown => self.panel_scroll = self.panel_scroll.saturating_add_signed(PAGE),
            KeyCode::PageUp => self.panel_scroll = self.panel_scroll.saturating_add_signed(-PAGE),
            KeyCode::Down | KeyCode::Tab => self.move_cursor(true),
            KeyCode::Up | KeyCode::BackTab => self.move_cursor(false),
            KeyCode::Esc => self.drop_picks(),
            KeyCode::Enter | KeyCode::Char(' ') if self.game.moves().is_empty() => _ = self.change(Game::forward),
            KeyCode::Enter => self.play_selected(),
            KeyCode::Char(' ') => {
                if let Some(bare) = self.bare_move() {
                    self.play(bare.clone());
                }
            }
            KeyCode::Char(key) => match (self.shortcuts.spot(key), self.shortcuts.listed(key)) {
                (Some(spot), _) => self.pick(&spot.clone()),
                (_, Some(legal)) => self.play(legal.clone()),
                _ => self.message = Some(Ok("Press ? for the keys, or : to type a move".into())),
            },
            _ => {}
        }
    }

    /// The move that Space plays: the only one that names nothing.
    pub fn bare_move(&self) -> Option<&Move> {
        let mut bare = self.game.moves().iter().filter(|legal| legal.words.len() == 1 && legal.answer.is_none());
        bare.next().filter(|_| bare.next().is_none())
    }

    fn edit(&mut self, entry: Entry, mut text: String, code: KeyCode) {
        let is_move = matches!(entry, Entry::Move);
        match code {
            KeyCode::Esc => return (self.mode, self.cursor) = (Mode::Playing, None),
            KeyCode::Enter if is_move && self.cursor.is_some() => return self.play_selected(),
            KeyCode::Enter => return self.submit(entry, text.trim()),
            KeyCode::Down | KeyCode::Up if is_move => return self.move_cursor(code == KeyCode::Down),
            KeyCode::Tab if is_move => {
                let blankless = |legal: &Move| Move { answer: None, ..legal.clone() }.to_string();
                text = self.selected().map_or(text, |gesture| blankless(&gesture.legal));
            }
            KeyCode::Backspace => _ = text.pop(),
            KeyCode::Char(typed) => text.push(typed),
            _ => {}
        }
        (self.mode, self.cursor) = (Mode::Typing(entry, text), None);
    }

    fn move_cursor(&mut self, down: bool) {
        let count = self.listed().len();
        let next = |at: usize| (if down { at + 1 } else { at + count - 1 }) % count;
        self.cursor = (count > 0).then(|| next(self.cursor.unwrap_or(0)));
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let spot = self.hits.spots.iter().rev().find(|(area, _)| area.contains(at)).map(|(_, spot)| spot.clone());
        let listed = self.hits.moves.iter().find(|(area, _)| area.contains(at)).map(|(_, legal)| legal.clone());
        match (mouse.kind, spot, listed) {
            (MouseEventKind::ScrollDown | MouseEventKind::ScrollUp, ..) => {
                let scroll = if self.hits.panel.contains(at) { &mut self.panel_scroll } else { &mut self.board_scroll };
                *scroll = scroll.saturating_add_signed(if mouse.kind == MouseEventKind::ScrollUp { -1 } else { 1 });
            }
            (MouseEventKind::Down(MouseButton::Left), _, Some(legal)) => self.play(legal),
            (MouseEventKind::Down(MouseButton::Left), Some(spot), _) => self.pick(&spot),
            (MouseEventKind::Down(MouseButton::Right), Some(spot), _) => {
                self.drop_picks();
                self.pick(&spot);
                if !self.chooser.picked.is_empty() {
                    self.play_selected();
                }
            }
            (MouseEventKind::Down(_), ..) => self.drop_picks(),
            (MouseEventKind::Up(MouseButton::Left), Some(spot), _) => self.release(&spot),
            _ => {}
        }
    }

    /// Letting go over another pile ends a drag there.
    fn release(&mut self, spot: &Spot) {
        if self.chooser.picked.last().is_some_and(|last| last.zone != spot.zone) && self.chooser.pick(spot) {
            self.follow_pick();
        }
    }

    fn drop_picks(&mut self) {
        self.chooser.picked.clear();
        self.narrowed();
    }

    /// Goes on with the move that is being picked, or else starts another. The same spot twice plays its first move.
    fn pick(&mut self, spot: &Spot) {
        self.message = None;
        // Anywhere on a stack or column will do; in a fan, each card stands for itself.
        let is_fan = self.game.table().zone(&spot.zone).is_some_and(|zone| zone.spread() == Spread::Right);
        let spots = [Some(spot.clone()), (!is_fan).then(|| Spot::whole(&spot.zone))];
        let pick = |app: &mut Self| spots.iter().flatten().any(|spot| app.chooser.pick(spot));
        if pick(self) {
            return self.follow_pick();
        } else if self.chooser.picked.last().is_some_and(|last| last.meets(spot)) {
            return self.play_selected();
        }
        let was_picking = !std::mem::take(&mut self.chooser.picked).is_empty();
        // A miss must not play a move of one pick, such as a draw.
        if was_picking && pick(self) && self.chooser.chosen().is_none() {
            return self.follow_pick();
        }
        self.drop_picks();
        self.message = Some(if was_picking { Err("it cannot go there".into()) } else { Ok(self.describe(spot)) });
    }

    fn follow_pick(&mut self) {
        self.narrowed();
        match self.chooser.chosen() {
            Some(gesture) => self.play(gesture.legal.clone()),
            None => self.message = self.chooser.picked.last().and_then(|spot| plan_line(self.card_at(spot)?)).map(Ok),
        }
    }

    fn card_at(&self, spot: &Spot) -> Option<Card<'_>> {
        let (card, is_face_down) = self.game.table().zone(&spot.zone)?.cards().nth(spot.card?)?;
        card.filter(|card| !is_face_down || card.is_remembered())
    }

    /// What there is to say about a spot that no move starts from.
    fn describe(&self, spot: &Spot) -> String {
        let card = self.card_at(spot);
        card.and_then(plan_line).unwrap_or_else(|| match card {
            Some(card) if self.game.moves().is_empty() => format!("{}: {}", card.label(), printable(&card.content())),
            Some(card) => format!("{} has no move", card.label()),
            None => format!("No move starts from {}", printable(&spot.zone)),
        })
    }
}

/// A card's label and its plan, on one line.
fn plan_line(card: Card<'_>) -> Option<String> {
    let plan = card.plan(u16::MAX.into())?;
    Some(format!("{}: {}", card.label(), printable(&plan.split_whitespace().collect::<Vec<_>>().join(" "))))
}

//! Someone at the keys of a screen on ratatui's test backend.

use coupes::{Detail, Sitting, Table};
use ratatui::{
    Terminal,
    backend::TestBackend,
    crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind},
};

use crate::cli::play::{app::App, game::Game, screen};

pub struct Player {
    pub app: App,
    terminal: Terminal<TestBackend>,
}

impl Player {
    pub fn new(text: &str) -> Self {
        Self::at(Table::from_text(text).unwrap_or_else(|error| panic!("{error}")))
    }

    pub fn at(mut table: Table) -> Self {
        let first = table.players().next().map(str::to_owned);
        table.view_as(first.as_deref()).unwrap();
        table.watch(Detail::Reasons);
        let app = App::new(Game::new(Sitting::new(table), 20), None);
        let mut player = Self { app, terminal: Terminal::new(TestBackend::new(80, 24)).unwrap() };
        player.settle();
        player
    }

    /// Lets all pending work happen, and draws.
    pub fn settle(&mut self) -> &mut Self {
        while self.app.delay().is_some() {
            self.app.work();
        }
        self.terminal.draw(|frame| screen::draw(frame, &mut self.app)).unwrap();
        self
    }

    pub fn press(&mut self, code: KeyCode) -> &mut Self {
        self.app.handle(&Event::Key(code.into()));
        self.settle()
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.press(match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '⎋' => KeyCode::Esc,
                key => KeyCode::Char(key),
            });
        }
        self
    }

    /// Uses the mouse on the leftmost place where the screen shows this text.
    pub fn mouse(&mut self, kind: MouseEventKind, text: &str) -> &mut Self {
        let buffer = self.terminal.backend().buffer();
        let shows = |x: u16, y: u16| (x..80).map(|x| buffer[(x, y)].symbol()).collect::<String>().starts_with(text);
        let mut cells = (0..80).flat_map(|x| (2..22).map(move |y| (x, y)));
        let (column, row) = cells.find(|&(x, y)| shows(x, y)).expect("the text is on the screen");
        self.app.handle(&Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.settle()
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Left), text)
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.settle()
    }

    pub fn screen(&self) -> String {
        self.terminal.backend().to_string()
    }

    /// The whole table, hidden cards too.
    pub fn open_table(&self) -> Table {
        let mut table = self.app.game.scratch();
        table.view_as(None).unwrap();
        table
    }

    pub fn moves(&self) -> String {
        self.open_table().moves_played().collect::<Vec<_>>().join("; ")
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "{text} is not on\n{}", self.screen());
        self
    }
}

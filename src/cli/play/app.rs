//! What the screen shows beside the table, and what its commands do.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    time::Duration,
};

use coupes::{Code, Error, Move, Progress, Step, printable};
use ratatui::layout::Rect;

use super::{
    game::{Game, Turn, fresh_seed},
    gestures::{Chooser, Gesture, Spot},
    shortcuts::Shortcuts,
};

/// Long enough to see each bot's move, or each step of a table that asks for none.
const PACE: Duration = Duration::from_millis(600);
const WATCHING_PACE: Duration = Duration::from_millis(200);
/// How many automatic steps of a game are taken between two looks at the keys.
const BURST: usize = 1_000;
/// How many past steps are remembered for showing.
const LOGGED: usize = 200;

/// What a typed line is for.
#[derive(Clone)]
pub enum Entry {
    Move,
    Answer(Move),
    /// A file's name, and whether to quit once it is saved.
    File {
        then_quit: bool,
    },
}

/// Something that would lose work, and waits for a yes.
#[derive(Clone)]
pub enum Risk {
    Quit,
    Deal,
    Overwrite { path: PathBuf, then_quit: bool },
}

/// What the keys mean now.
#[derive(Clone)]
pub enum Mode {
    Playing,
    Typing(Entry, String),
    Confirming(Risk),
    /// A hint has been asked for, and is worked out once the screen says so.
    Thinking,
    Help,
}

/// Where things were last drawn, for the mouse.
#[derive(Default)]
pub struct Hits {
    pub spots: Vec<(Rect, Spot)>,
    pub moves: Vec<(Rect, Move)>,
    pub panel: Rect,
}

pub struct App {
    pub game: Game,
    pub mode: Mode,
    pub chooser: Chooser,
    pub shortcuts: Shortcuts,
    /// The place in the list of moves, once the cursor has been moved.
    pub cursor: Option<usize>,
    /// News, or what went wrong.
    pub message: Option<Result<String, String>>,
    /// The steps that led here, latest last.
    pub log: VecDeque<Step>,
    /// Whether the panel shows the current card and the last step's reasons.
    pub shows_details: bool,
    /// Whether the table asks for no move, and so is there to be stepped through.
    pub is_watched: bool,
    pub panel_scroll: usize,
    pub board_scroll: usize,
    pub hits: Hits,
    pub is_done: bool,
    /// Where to save on leaving.
    pub out: Option<PathBuf>,
}

impl App {
    pub fn new(mut game: Game, out: Option<PathBuf>) -> Self {
        let mut trial = game.scratch();
        let is_watched = trial.advance() != Ok(Progress::Decision)
            && trial.view_as(None).is_ok_and(|()| trial.moves_played().next().is_none());
        game.is_running = !is_watched;
        let mut app = Self {
            shows_details: is_watched && trial.outcome().is_none(),
            game,
            mode: Mode::Playing,
            chooser: Chooser::default(),
            shortcuts: Shortcuts::default(),
            cursor: None,
            message: None,
            log: VecDeque::new(),
            is_watched,
            panel_scroll: 0,
            board_scroll: 0,
            hits: Hits::default(),
            is_done: false,
            out,
        };
        app.refresh();
        app
    }

    /// How long after the last step `work` is due, if there is any.
    pub fn delay(&self) -> Option<Duration> {
        match (&self.mode, &self.game.turn) {
            (Mode::Thinking, _) => Some(Duration::ZERO),
            (Mode::Playing, _) if !self.game.is_busy() => None,
            (Mode::Playing, Turn::Bot(_)) => Some(PACE),
            (Mode::Playing, _) => Some(if self.is_watched { WATCHING_PACE } else { Duration::ZERO }),
            _ => None,
        }
    }

    /// Does the next thing that needs no key.
    pub fn work(&mut self) {
        if !matches!(self.mode, Mode::Thinking) {
            let most = if self.is_watched { 0 } else { BURST };
            self.change(|game| {
                game.forward()?;
                (0..most).try_for_each(|_| if matches!(game.turn, Turn::Automatic) { game.forward() } else { Ok(()) })
            });
            return;
        }
        self.mode = Mode::Playing;
        let advice = self.game.ask_hint();
        if let Some(hint) = &self.game.hint {
            let moves: Vec<Move> = hint.moves.iter().map(|(legal, _)| legal.clone()).collect();
            self.chooser = Chooser::new(self.game.table(), &moves);
            self.narrowed();
            self.cursor = Some(0);
        }
        self.message = Some(advice.map_err(|error| worded(&error)));
    }

    /// Changes the position and shows the result, or else what went wrong. It says which.
    pub fn change(&mut self, change: impl FnOnce(&mut Game) -> Result<(), Error>) -> bool {
        let result = change(&mut self.game);
        let undone = self.game.news.last().filter(|step| !step.forward);
        let news = undone.map(|step| format!("Took back {}", step.played.as_ref().unwrap_or(&step.card)));
        if result.is_ok() || !self.game.news.is_empty() {
            self.refresh();
        }
        self.message = result.as_ref().err().map(|error| Err(worded(error))).or(news.map(Ok));
        result.is_ok()
    }

    fn refresh(&mut self) {
        self.log.extend(self.game.news.drain(..).filter(|step| step.forward));
        let taken = self.game.table().steps_taken();
        self.log.retain(|step| step.number <= taken);
        self.log.drain(..self.log.len().saturating_sub(LOGGED));
        self.chooser = Chooser::new(self.game.table(), self.game.moves());
        self.narrowed();
        self.panel_scroll = 0;
        // After going back the keys stay commands, so that they can go back further.
        self.mode = match self.game.moves() {
            [only] if only.answer.is_some() && self.game.is_running => {
                Mode::Typing(Entry::Answer(only.clone()), String::new())
            }
            _ => Mode::Playing,
        };
    }

    /// Follows a change in what is picked.
    pub fn narrowed(&mut self) {
        (self.shortcuts, self.cursor) = (Shortcuts::new(self.game.table(), &self.chooser, &self.shortcuts), None);
    }

    /// The moves in the panel: those that fit what is picked, or what is being typed.
    pub fn listed(&self) -> Vec<&Gesture> {
        let typed = if let Mode::Typing(Entry::Move, text) = &self.mode { text.to_lowercase() } else { String::new() };
        let fits = |gesture: &&Gesture| {
            typed.split_whitespace().all(|word| gesture.legal.to_string().to_lowercase().contains(word))
        };
        self.chooser.candidates().filter(fits).collect()
    }

    /// The move that Enter plays.
    pub fn selected(&self) -> Option<&Gesture> {
        self.listed().get(self.cursor.unwrap_or(0)).copied()
    }

    pub fn play(&mut self, legal: Move) {
        if legal.answer.is_some() {
            self.mode = Mode::Typing(Entry::Answer(legal), String::new());
        } else {
            self.change(|game| game.play(&legal.to_string()));
        }
    }

    pub fn play_selected(&mut self) {
        if let Some(gesture) = self.selected() {
            self.play(gesture.legal.clone());
        }
    }

    /// Acts on a typed line. One that is refused stays, to be corrected.
    pub fn submit(&mut self, entry: Entry, text: &str) {
        match entry {
            _ if text.is_empty() => {}
            Entry::Move => _ = self.change(|game| game.play_typed(text)),
            Entry::Answer(question) => _ = self.change(|game| game.answer(&question, text)),
            Entry::File { then_quit } if self.game.would_overwrite(Path::new(text)) => {
                self.mode = Mode::Confirming(Risk::Overwrite { path: text.into(), then_quit });
            }
            Entry::File { then_quit } => self.save(Path::new(text), then_quit),
        }
    }

    pub fn ask_file(&mut self, then_quit: bool) {
        self.mode = Mode::Typing(Entry::File { then_quit }, self.game.default_file().to_string_lossy().into_owned());
    }

    fn save(&mut self, path: &Path, then_quit: bool) {
        let saved = self.game.save(path);
        if saved.is_ok() {
            (self.mode, self.is_done) = (Mode::Playing, then_quit);
        }
        let name = path.to_string_lossy();
        let news = format!("Saved. To go on later: coupes play {}", printable(&name));
        self.message = Some(saved.map(|()| news).map_err(|error| worded(&error)));
    }

    /// Asks first, if there is play to lose.
    pub fn attempt(&mut self, risk: Risk) {
        // If this fails the game stays open, to be saved somewhere else.
        if let Some(path) = self.out.take_if(|_| matches!(risk, Risk::Quit)) {
            return self.save(&path, true);
        }
        let is_safe = matches!(risk, Risk::Deal) && self.game.table().is_finished();
        if self.game.is_unsaved && !is_safe { self.mode = Mode::Confirming(risk) } else { self.accept(risk) }
    }

    pub fn accept(&mut self, risk: Risk) {
        self.mode = Mode::Playing;
        match risk {
            Risk::Quit => self.is_done = true,
            Risk::Deal => {
                if self.change(|game| game.deal(fresh_seed())) {
                    self.game.is_running = !self.is_watched;
                }
            }
            Risk::Overwrite { path, then_quit } => self.save(&path, then_quit),
        }
    }
}

/// An error in one sentence. Only a mistake in the table needs its place.
fn worded(error: &Error) -> String {
    let first = &error.diagnostics()[0];
    match (error.code(), first.places.first().filter(|place| !place.label.is_empty())) {
        (Code::IllegalMove, Some(place)) => format!("{first} ({})", place.label),
        (Code::IllegalMove, None) => first.to_string(),
        _ => error.to_string().replace('\n', " "),
    }
}

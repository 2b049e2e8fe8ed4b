//! A sitting with bots in the other seats: all that the screen and the line mode share.

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    time::Duration,
};

use coupes::{
    Code, Decision, Detail, Dice, Error, Hint, Move, Progress, Prospect, Run, Sitting, Step, Table, printable,
};

const HINT_BUDGET: Duration = Duration::from_secs(1);

/// What the next step waits for.
pub enum Turn {
    /// Nothing: it happens by itself.
    Automatic,
    Mine(Decision),
    Bot(String),
    Over,
}

pub struct Game {
    pub sitting: Sitting,
    pub turn: Turn,
    /// Whether steps that are not mine go on by themselves. Going back always stops them.
    pub is_running: bool,
    pub is_unsaved: bool,
    /// The moves that were typed with the last one, and must wait for my next turn.
    pub unplayed: String,
    /// The hint for this decision, once it has been paid for.
    pub hint: Option<Hint>,
    /// Steps taken or undone that have not been shown yet.
    pub news: Vec<Step>,
    /// The table's name, from its file's.
    pub name: String,
    /// The file that may be saved over without asking.
    pub own_file: Option<PathBuf>,
    /// What a save may not replace.
    pub outputs: coupes::Outputs,
    /// The clock starts with my first move.
    is_timed: bool,
    playouts: usize,
}

/// Short enough to read out, and never the default.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 999_999 + 1
}

pub fn clock(elapsed: Duration) -> String {
    match elapsed.as_secs() {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

fn refusal(message: &str) -> Error {
    Error::plain(Code::Request, message)
}

impl Game {
    pub fn new(sitting: Sitting, playouts: usize) -> Self {
        let mut game = Self {
            sitting,
            turn: Turn::Over,
            is_running: true,
            is_unsaved: false,
            unplayed: String::new(),
            hint: None,
            news: Vec::new(),
            name: "table".into(),
            own_file: None,
            outputs: coupes::Outputs::default(),
            is_timed: false,
            playouts,
        };
        game.look();
        game
    }

    pub fn table(&self) -> &Table {
        self.sitting.table()
    }

    /// A copy to try things on, which reports nothing.
    pub fn scratch(&self) -> Table {
        let mut table = self.table().clone();
        table.watch(Detail::None);
        table
    }

    /// My legal moves; none if the decision is not mine.
    pub fn moves(&self) -> &[Move] {
        if let Turn::Mine(decision) = &self.turn { &decision.moves } else { &[] }
    }

    /// Whether there is a step to take without me.
    pub fn is_busy(&self) -> bool {
        self.is_running && matches!(self.turn, Turn::Automatic | Turn::Bot(_))
    }

    /// Finds whose turn it is. A mistake in the next step is reported when that step is taken.
    fn look(&mut self) {
        self.hint = None;
        self.turn = match self.sitting.decision().ok().flatten() {
            Some(decision) if self.sitting.owns(&decision) => Turn::Mine(decision),
            Some(decision) => Turn::Bot(decision.player.unwrap_or_default()),
            None if self.table().is_finished() => Turn::Over,
            None => Turn::Automatic,
        };
    }

    /// Changes the position, with a way to report each step. It says `otherwise` if nothing changed.
    fn travel(
        &mut self,
        otherwise: &str,
        change: impl FnOnce(&mut Sitting, &mut dyn FnMut(&Table)) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let (before, news) = (self.sitting.tally(), &mut self.news);
        let changed = change(&mut self.sitting, &mut |table| news.extend(table.last_step().cloned()));
        self.is_unsaved |= self.sitting.tally() != before;
        if changed != Ok(false) {
            self.look();
        }
        self.is_running &= changed.is_ok();
        changed?.then_some(()).ok_or_else(|| refusal(otherwise))
    }

    /// Takes one step: an automatic one, a bot's move, or a move that was undone.
    pub fn forward(&mut self) -> Result<(), Error> {
        let bot = matches!(self.turn, Turn::Bot(_)) && !self.sitting.can_redo();
        let (thinker, playouts) = (bot.then(|| self.scratch()), self.playouts);
        let otherwise = if self.table().is_finished() { "this is the end" } else { "the next step needs a move" };
        self.travel(otherwise, |sitting, stepped| {
            let chosen = thinker.map(|table| table.bot_move(playouts, &mut Dice::of(&table))).transpose()?.flatten();
            match chosen {
                Some(chosen) => sitting.play(&chosen.to_string())?,
                None if sitting.step()? == Progress::Stepped => {}
                None => return Ok(false),
            }
            stepped(sitting.table());
            Ok(true)
        })
    }

    pub fn back(&mut self) -> Result<(), Error> {
        self.is_running = false;
        self.travel("this is the opening", |sitting, stepped| {
            Ok(sitting.step_back()?.then(|| stepped(sitting.table())).is_some())
        })
    }

    pub fn undo(&mut self) -> Result<(), Error> {
        self.travel("you have no move to undo", |sitting, stepped| sitting.undo(stepped))?;
        self.is_running = false;
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), Error> {
        self.travel("there is nothing to redo", |sitting, stepped| sitting.redo(stepped))?;
        self.is_running = !self.sitting.can_redo() && self.is_timed;
        Ok(())
    }

    /// Plays my move as `run --moves` would take it, and any after it for as long as it is my turn.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        if let Turn::Bot(player) = &self.turn {
            return Err(refusal(&format!("it is {player}'s turn")));
        }
        self.unplayed = self.sitting.play_first(text)?.to_owned();
        self.news.extend(self.sitting.table().last_step().cloned());
        (self.is_running, self.is_unsaved, self.is_timed) = (true, true, true);
        self.look();
        if self.unplayed.is_empty() || self.moves().is_empty() {
            return Ok(());
        }
        let rest = std::mem::take(&mut self.unplayed);
        self.play(&rest)
    }

    /// Gives the free value that a move asks for.
    pub fn answer(&mut self, question: &Move, answer: &str) -> Result<(), Error> {
        let words = [&question.words[..], &[answer.to_owned()]].concat();
        self.play(&Move { words, answer: None, prompt: None }.to_string())
    }

    /// Whether a line starts with the name of an option that is on offer.
    pub fn names_option(&self, line: &str) -> bool {
        let first = line.split([' ', '\t', ';']).next().unwrap_or_default().to_lowercase();
        self.moves().iter().any(|legal| legal.words[0].to_lowercase() == first)
    }

    /// The move that some text starts with, as the table would record it. None if it would be refused.
    pub fn reading(&self, text: &str) -> Option<String> {
        let (run, mut first) = (Run { moves: vec![text.to_owned()], steps: Some(0), ..Run::default() }, None);
        let mut table = self.scratch();
        table.view_as(None).ok()?;
        // Whether the later moves are refused makes no difference to the first.
        _ = run.perform(&mut table, |table| {
            first = first.take().or_else(|| table.moves_played().last().map(str::to_owned));
            Ok::<_, Error>(())
        });
        first
    }

    /// Plays what I typed. Where only one option is on offer, its name may be left out.
    pub fn play_typed(&mut self, text: &str) -> Result<(), Error> {
        let is_only = |first: &&Move| self.moves().iter().all(|legal| legal.words[0] == first.words[0]);
        match self.moves().first().filter(is_only).filter(|_| !self.names_option(text)).cloned() {
            Some(only) if only.answer.is_some() && self.moves().len() == 1 => self.answer(&only, text),
            Some(only) if only.words.len() == 2 && !text.contains('"') => {
                self.answer(&Move { words: only.words[..1].to_vec(), ..only }, text)
            }
            Some(only) => self.play(&format!("{} {text}", only.words[0])).or_else(|_| self.play(text)),
            None => self.play(text),
        }
    }

    /// Works out the hint, and says what it comes to. Asking twice in one place is charged once.
    pub fn ask_hint(&mut self) -> Result<String, Error> {
        if self.moves().is_empty() {
            return Err(refusal("a hint needs a decision of yours"));
        }
        let hint = match self.hint.take() {
            Some(hint) => hint,
            None => self.scratch().hint(HINT_BUDGET).inspect(|_| self.sitting.count_hint())?,
        };
        let advice = match hint.moves.first() {
            _ if hint.hopeless => "this can no longer be won".into(),
            Some((best, Prospect::Winning)) => format!("{best} wins"),
            Some((best, _)) => format!("try {best}"),
            None => "no move stands out".into(),
        };
        self.hint = Some(hint);
        Ok(format!("Hint: {}", printable(&advice)))
    }

    pub fn deal(&mut self, seed: u64) -> Result<(), Error> {
        self.sitting.deal(seed)?;
        (self.is_running, self.is_unsaved, self.is_timed, self.own_file) = (true, false, false, None);
        self.look();
        Ok(())
    }

    pub fn default_file(&self) -> PathBuf {
        let tag = self.sitting.seed().map_or_else(|| "saved".into(), |seed| seed.to_string());
        self.own_file.clone().unwrap_or_else(|| format!("{}-{tag}.json", self.name).into())
    }

    pub fn would_overwrite(&self, path: &Path) -> bool {
        path.exists() && self.own_file.as_deref() != Some(path)
    }

    pub fn save(&mut self, path: &Path) -> Result<(), Error> {
        self.outputs.clone().claim(path, coupes::Content::Save)?;
        coupes::write_file(path, &self.table().to_form(coupes::Form::of(path))?)?;
        (self.is_unsaved, self.own_file) = (false, Some(path.to_owned()));
        Ok(())
    }

    pub fn count_time(&mut self, time: Duration) {
        if self.is_timed && !self.table().is_finished() {
            self.sitting.count_time(time);
        }
    }

    pub fn title(&self) -> String {
        printable(self.table().title().unwrap_or(&self.name)).into_owned()
    }

    /// The score, with what has been charged.
    pub fn score(&self) -> Option<String> {
        let charges = Some(self.sitting.charges()).filter(|&charges| charges > 0);
        match (self.sitting.score(), charges) {
            (Some(score), Some(charges)) => Some(format!("score {score} ({charges} charged)")),
            (Some(score), None) => Some(format!("score {score}")),
            (None, charges) => charges.map(|charges| format!("{charges} charged")),
        }
    }

    /// The line that is left on the terminal afterwards.
    pub fn summary(&self) -> String {
        let parts = [
            Some(self.title()),
            self.sitting.seed().map(|seed| format!("seed {seed}")),
            self.table().outcome().map(|outcome| outcome.to_string()),
            self.score(),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ") + "\n"
    }
}

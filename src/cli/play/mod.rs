//! `coupes play`

mod app;
mod board;
mod cards;
mod events;
mod footer;
mod game;
mod gestures;
mod lines;
mod panel;
mod piles;
mod screen;
mod shortcuts;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;

use std::{
    env,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use coupes::{Content, Detail, Error, Form, Sitting};
use game::Game;

use super::{
    input::Input,
    output::{Failure, Force, diagnose, print},
};

/// Play a table full screen, against bots if it has other seats
///
/// Press ? for the keys. With no --seed or --deal, a table that shuffles gets a fresh seed. Without a
/// terminal, moves are read as lines.
#[derive(clap::Args)]
#[command(
    mut_arg("seed", |seed| seed.help("The seed that fixes every shuffle [default: a fresh one]")),
    after_help = "Examples:\n  coupes play klondike --set draw=1\n  coupes play hearts --as p3\n  echo draw | coupes play klondike --seed 7 --out game.json"
)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Take this seat, and leave the others to bots [default: the first]
    #[arg(long = "as", value_name = "PLAYER")]
    viewer: Option<String>,
    /// How many games a bot tries out before each move
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = clap::value_parser!(u32).range(1..))]
    playouts: u32,
    /// Save the table here on leaving, without asking
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Read moves as lines, even on a terminal
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    force: Force,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let (mut game, mut out) = (self.game()?, self.out.clone());
        let played = if self.is_full_screen() {
            let mut app = app::App::new(game, out);
            let played = terminal::play(&mut app);
            (game, out) = (app.game, app.out);
            played.map_err(Failure::from)
        } else {
            lines::play(&mut game)
        };
        if let Some(path) = &out {
            game.save(path)?;
        }
        played?;
        print(&game.summary())
    }

    fn game(&self) -> Result<Game, Error> {
        let (table, outputs) = self.input.table_and_outputs(&self.force)?;
        let mut table = table.with_bundled_strategy();
        self.out.iter().try_for_each(|path| outputs.clone().claim(path, Content::Save))?;
        diagnose(&table.warnings());
        let first = table.players().next().map(str::to_owned);
        table.view_as(self.viewer.as_deref().or(first.as_deref()))?;
        let is_resumed = !table.is_opening();
        self.input.moves()?.perform(&mut table, |_| Ok::<_, Error>(()))?;
        table.watch(Detail::Reasons);
        let mut sitting = Sitting::new(table);
        if self.input.seed.is_none() && sitting.table().is_opening() && sitting.seed() == Some(0) {
            sitting.deal(game::fresh_seed())?;
        }
        let mut game = Game::new(sitting, self.playouts as usize);
        game.outputs = outputs;
        let source = &self.input.table;
        // Saving over the text form would drop its comments, and over an opening table would lose the game.
        let is_save = is_resumed && Form::of(source) == Form::Json && source.is_file();
        game.own_file = self.out.clone().or_else(|| is_save.then(|| source.clone()));
        if let Some(stem) = source.file_stem().filter(|_| source != Path::new("-")) {
            game.name = stem.to_string_lossy().into_owned();
        }
        Ok(game)
    }

    fn is_full_screen(&self) -> bool {
        // When the table came on standard input, keys are read from the terminal itself.
        let has_keys = io::stdin().is_terminal() || self.input.table == Path::new("-");
        !self.lines && has_keys && io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb")
    }
}

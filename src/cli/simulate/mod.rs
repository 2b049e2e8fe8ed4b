//! `coupes simulate`

mod findings;
mod json;
mod rows;
mod series;
mod text;

use std::path::{Path, PathBuf};

use coupes::{Bot, Content, Disk, Error, Simulation, Table};
pub use findings::findings;
pub use series::{Batch, Series, options};

use super::{
    batch::{PULSE, Threads},
    input::Input,
    output::{Failure, Force, print, print_json},
    page,
};

/// Play many games between bots, and report on seats, strategies and cards
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes simulate hearts --games 100000\n  \
                        coupes simulate tollgate --bot p1=trained --bot p2=money --rotate\n  \
                        coupes simulate tollgate --bot all=trained --vary surveyor.cost=4..7")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// How many games; each takes the next seed
    #[arg(long, value_name = "N", default_value_t = Simulation::default().games)]
    games: u64,
    /// Count a game as unfinished after this many moves
    #[arg(long, value_name = "N", default_value_t = Simulation::default().max_moves, value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    max_moves: u64,
    /// Who plays a seat, or `all`: random, mcts, a strategy's name or file, or mcts: and one of those
    #[arg(long, value_name = "SEAT=BOT", value_parser = bot)]
    bot: Vec<(String, Bot)>,
    /// Move the bots on by one seat after each game
    #[arg(long)]
    rotate: bool,
    /// Play the same seeds for each value of a setting or a card's field, as in seats=2,3,4 or smith.cost=3..5
    #[arg(long, value_name = "NAME=VALUES", value_parser = series::variation)]
    vary: Option<(String, Vec<String>)>,
    /// The playouts that a search makes for each move
    #[arg(long, value_name = "N", default_value_t = Simulation::default().playouts)]
    playouts: usize,
    /// Count the choices of cards in the first N games [default: 1000 in random play, and otherwise all]
    #[arg(long, value_name = "N")]
    card_games: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print every card, and histograms
    #[arg(long)]
    full: bool,
    /// Print a line of JSON, or one for each value that is varied
    #[arg(long)]
    json: bool,
    /// Also write a CSV row for each game
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Also draw the report, as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

fn bot(text: &str) -> Result<(String, Bot), &'static str> {
    let (seat, bot) = text.split_once('=').ok_or("expected a seat and a bot, as in p1=mcts")?;
    Ok((seat.to_owned(), bot.into()))
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let (table, mut outputs) = self.input.table_and_outputs(&self.force)?;
        self.strategies().for_each(|name| outputs.protect(name.as_ref()));
        self.html.iter().try_for_each(|path| outputs.claim(path, Content::Report))?;
        self.rows.iter().try_for_each(|path| outputs.claim(path, Content::Rows))?;
        // Every table is loaded first, so that a wrong value wastes no time.
        let tables: Vec<(Option<&String>, Table)> = match &self.vary {
            Some((name, values)) => values
                .iter()
                .map(|value| Ok((Some(value), self.ready(self.input.table_with(name, value)?)?)))
                .collect::<Result<_, Error>>()?,
            None => vec![(None, self.ready(table.clone())?)],
        };
        let simulation = Simulation {
            games: self.games,
            max_moves: self.max_moves,
            bots: self.bot.clone(),
            rotate: self.rotate,
            playouts: self.playouts,
            card_games: self.card_games,
            keeps_rows: self.rows.is_some(),
        };
        let play = |(value, table): &(Option<&String>, Table)| {
            Ok(Batch { value: value.cloned(), statistics: table.simulate(&simulation, &PULSE)? })
        };
        let total = self.games.saturating_mul(tables.len() as u64);
        let batches = self.threads.run(
            Some(total),
            "games",
            || PULSE.done(),
            |_| {
                let begun = tables.iter().enumerate().take_while(|&(number, _)| number == 0 || !PULSE.is_stopped());
                begun.map(|(_, table)| play(table)).collect()
            },
        )?;
        let series = Series {
            varied: self.vary.as_ref().map(|(name, _)| name.clone()),
            settings: self
                .input
                .settings()
                .iter()
                .filter(|(name, _)| self.vary.as_ref().is_none_or(|(varied, _)| varied != name))
                .cloned()
                .collect(),
            seed: table.seed(),
            is_rotated: self.rotate,
            is_scored: !table.scores().is_empty(),
            batches,
        };
        if let Some(path) = &self.rows {
            coupes::write_file(path, &rows::as_csv(&series)?)?;
        }
        if let Some(path) = &self.html {
            page::write_charts(path, &self.input.table, &table, &series)?;
        }
        if self.json {
            series.batches.iter().try_for_each(|batch| print_json(&json::as_json(&series, batch)))
        } else {
            print(&text::as_text(&series, self.full))
        }
    }

    fn strategies(&self) -> impl Iterator<Item = &str> {
        self.bot.iter().filter_map(|(_, bot)| bot.strategy())
    }

    /// The table with the strategies that the bots name, after the moves.
    fn ready(&self, mut table: Table) -> Result<Table, Error> {
        for name in self.strategies() {
            if table.strategies().any(|known| known == name) {
                continue;
            } else if name.contains(['.', '/']) || Path::new(name).is_file() {
                table = table.with_strategy_file(name, &Disk)?;
            } else if name == Table::TRAINED {
                table = table.with_bundled_strategy();
            }
        }
        self.input.moves()?.perform(&mut table, |_| Ok::<_, Error>(()))?;
        Ok(table)
    }
}

//! `coupes simulate`

use std::{fmt::Write, path::PathBuf};

use coupes::{Content, Distribution, Error, Seat, Simulation, Statistics, printable};
use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use super::{
    batch::{PULSE, Threads},
    input::Input,
    output::{Failure, Force, print, print_json},
    page,
};

const BARS: usize = 14;
const BAR_WIDTH: f64 = 40.0;

/// Play many games, and report wins, scores, length and branching
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coupes simulate hearts --games 100000\n  coupes simulate onitama --games 50 --bot p1=mcts"
)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// How many games; each takes the next seed
    #[arg(long, value_name = "N", default_value_t = Simulation::default().games)]
    games: u64,
    /// Count a game as unfinished after this many moves
    #[arg(long, value_name = "N", default_value_t = Simulation::default().max_moves, value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    max_moves: u64,
    /// Play a seat by a Monte Carlo search that sees only what the seat may, or at random
    #[arg(long, value_name = "SEAT=mcts|random", value_parser = bot)]
    bot: Vec<(String, bool)>,
    /// The playouts that a bot makes for each move
    #[arg(long, value_name = "N", default_value_t = Simulation::default().playouts)]
    playouts: usize,
    #[command(flatten)]
    threads: Threads,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Also write the distributions as charts, in one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

fn bot(text: &str) -> Result<(String, bool), &'static str> {
    let (seat, kind) = text
        .rsplit_once('=')
        .filter(|(_, kind)| matches!(*kind, "mcts" | "random"))
        .ok_or("expected SEAT=mcts or SEAT=random")?;
    Ok((seat.to_owned(), kind == "mcts"))
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let (mut table, mut outputs) = self.input.table_and_outputs(&self.force)?;
        self.html.iter().try_for_each(|path| outputs.claim(path, Content::Report))?;
        self.input.moves()?.perform(&mut table, |_| Ok::<_, Error>(()))?;
        let bots = self.bot.iter().filter(|(_, searches)| *searches).map(|(seat, _)| seat.clone()).collect();
        let simulation = Simulation { games: self.games, max_moves: self.max_moves, bots, playouts: self.playouts };
        let statistics = self.threads.run(
            Some(self.games),
            "games",
            || PULSE.done(),
            |_| Ok(table.simulate(&simulation, &PULSE)?),
        )?;
        if let Some(path) = &self.html {
            page::write_charts(path, &self.input.table, &table, &statistics)?;
        }
        if self.json {
            print_json(&as_json(&statistics))
        } else {
            print(&as_text(&statistics, !table.scores().is_empty()))
        }
    }
}

fn as_json(statistics: &Statistics) -> Value {
    let by_seat = |value: fn(&Seat) -> Value| {
        statistics.seats.iter().map(|seat| (seat.name.clone(), value(seat))).collect::<Map<_, _>>()
    };
    json!({
        "games": statistics.games,
        "complete": statistics.complete,
        "wins": by_seat(|seat| json!(seat.wins.mean())),
        "winIntervals": by_seat(|seat| json!(seat.wins.interval())),
        "scores": by_seat(|seat| json!(seat.scores.mean())),
        "scoreIntervals": by_seat(|seat| json!([seat.scores.mean() - seat.scores.margin(), seat.scores.mean() + seat.scores.margin()])),
        "moves": statistics.moves.mean(),
        "choices": statistics.choices.mean(),
        "stuck": statistics.stuck,
        "unfinished": statistics.unfinished,
    })
}

fn as_text(statistics: &Statistics, scored: bool) -> String {
    let Statistics { games, stuck, unfinished, seats, .. } = statistics;
    let partial = if statistics.complete { "" } else { " (partial: stopped early)" };
    let mut text = format!("games: {games}{partial}; stuck: {stuck}; unfinished: {unfinished}; intervals are 95%\n");
    let width = seats.iter().map(|seat| printable(&seat.name).width()).max().unwrap_or(0);
    for seat in seats {
        let (name, (low, high)) = (printable(&seat.name), seat.wins.interval());
        _ = write!(
            text,
            "\n{name}{:1$}  wins {2:5.1}% ({3:.1} to {4:.1})",
            "",
            width - name.width(),
            100.0 * seat.wins.mean(),
            100.0 * low,
            100.0 * high
        );
        if scored {
            _ = write!(text, "  scores {:.2} ± {:.2}", seat.scores.mean(), seat.scores.margin());
        }
    }
    text.push_str(if seats.is_empty() { "" } else { "\n" });
    histogram(&mut text, "moves in a game", &statistics.moves);
    histogram(&mut text, "legal moves at a decision", &statistics.choices);
    seats
        .iter()
        .filter(|_| scored)
        .for_each(|seat| histogram(&mut text, &format!("score of {}", printable(&seat.name)), &seat.scores));
    text
}

fn histogram(text: &mut String, title: &str, distribution: &Distribution) {
    let bars = distribution.bars(BARS);
    let (Some(width), Some(tallest)) =
        (bars.iter().map(|(label, _)| label.len()).max(), bars.iter().map(|&(_, count)| count).max())
    else {
        return;
    };
    _ = writeln!(text, "\n{title}: mean {:.3}", distribution.mean());
    for (label, count) in bars.iter().filter(|_| bars.len() > 1) {
        let (share, length) = (
            100.0 * *count as f64 / distribution.total() as f64,
            (*count as f64 / tallest as f64 * BAR_WIDTH).round() as usize,
        );
        _ = writeln!(text, "{}", format!("  {label:>width$}  {share:5.1}%  {}", "█".repeat(length)).trim_end());
    }
}

//! `coupes train`

use std::{fmt::Write, path::PathBuf, time::Duration};

use coupes::{Content, Error, Form, Match, Seat, Trained, Training, printable};

use super::{
    batch::{PULSE, Threads, seconds},
    input::Input,
    output::{Failure, Force, note, print},
};

/// Learn a strategy by self-play, and write it in the language
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coupes train tollgate --seconds 20 --out bot.coupes\n  \
                        coupes simulate tollgate --bot p1=bot.coupes --bot p2=money --rotate")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Train for about this long; Ctrl-C stops sooner, with what it has
    #[arg(long, value_name = "N", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// Train on this many games instead, which gives the same strategy every time
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    games: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Write the strategy here, instead of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let (mut table, mut outputs) = self.input.table_and_outputs(&self.force)?;
        self.out.iter().try_for_each(|path| outputs.claim(path, Content::Report))?;
        self.input.moves()?.perform(&mut table, |_| Ok::<_, Error>(()))?;
        let training = self.games.map_or(Training::Time(self.seconds), Training::Games);
        let trained = self.threads.run(self.games, "games", || PULSE.done(), |_| Ok(table.train(training, &PULSE)?))?;
        let results = results(&trained, !table.scores().is_empty());
        let comments: String = results.lines().map(|line| format!("# {line}\n")).collect();
        let text = comments + &trained.source;
        let Some(path) = &self.out else { return print(&text) };
        coupes::write_file(path, &coupes::format(&path.display().to_string(), &text, Form::Text, Form::of(path))?)?;
        note(&format!("wrote {}", printable(&path.display().to_string())));
        print(&results)
    }
}

fn results(trained: &Trained, is_scored: bool) -> String {
    let mut text = format!("Trained by self-play on {} games.\n", trained.games);
    let figures = |seat: &Seat| {
        let scores = if is_scored { format!(" and scores {:.2}", seat.scores.mean()) } else { String::new() };
        format!("wins {:.1}%{scores}", 100.0 * seat.wins.mean())
    };
    for Match { is_a_contest, trained, other } in &trained.matches {
        let (name, ours, theirs) = (printable(&other.name), figures(trained), figures(other));
        _ = match is_a_contest {
            true => writeln!(text, "Against {name} it {ours}; each seat of {name} {theirs}."),
            false => writeln!(text, "It {ours}, where {name} {theirs}."),
        };
    }
    text
}

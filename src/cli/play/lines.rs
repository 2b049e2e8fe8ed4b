//! Playing without a terminal: a move or a command on each line.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    path::PathBuf,
    sync::mpsc,
    thread,
    time::Instant,
};

use coupes::{Answer, Code, Error, Prospect, limits, printable};

use super::game::{Game, Turn, fresh_seed};
use crate::cli::{
    interrupt,
    output::{Failure, diagnose, print, style},
};

const COMMANDS: &str = ":undo, :redo, :back, :forward, :run, :hint, :save [FILE], :new, :help and :quit";
/// The trace is aligned, and printed, this many steps at a time.
const PAGE: usize = 2_000;

/// A refused line changes nothing and play goes on, but a script that had one fails in the end.
pub fn play(game: &mut Game) -> Result<(), Failure> {
    let (lines, mut is_refused) = (typed_lines(), false);
    print(&game.summary())?;
    show(game)?;
    loop {
        let asked = Instant::now();
        let bytes = lines.recv().unwrap_or(Ok(Vec::new()))?;
        if bytes.is_empty() || interrupt::happened() {
            break;
        }
        game.count_time(asked.elapsed());
        match obey(game, String::from_utf8_lossy(&bytes).trim()) {
            Ok(true) => {}
            Ok(false) => break,
            Err(Failure::Table(error)) => {
                diagnose(error.diagnostics());
                is_refused = true;
            }
            Err(failure) => return Err(failure),
        }
    }
    if is_refused && !io::stdin().is_terminal() { Err(Failure::Reported) } else { Ok(()) }
}

/// The lines of standard input, and then an empty one at its end or at Ctrl-C, so that the game is still saved.
fn typed_lines() -> mpsc::Receiver<io::Result<Vec<u8>>> {
    let (sender, lines) = mpsc::sync_channel(1);
    let on_interrupt = sender.clone();
    interrupt::catch(move || _ = on_interrupt.try_send(Ok(Vec::new())));
    thread::spawn(move || {
        loop {
            let mut bytes = Vec::new();
            let read = io::stdin().lock().take(limits::INPUT_BYTES as u64).read_until(b'\n', &mut bytes);
            let is_last = !matches!(read, Ok(1..));
            if sender.send(read.map(|_| bytes)).is_err() || is_last {
                return;
            }
        }
    });
    lines
}

/// Acts on a line, and says whether to read another.
fn obey(game: &mut Game, line: &str) -> Result<bool, Failure> {
    let Some(command) = line.strip_prefix(':') else {
        let mut rest = line;
        while let Some((text, later)) = first_move(game, rest) {
            game.play_typed(text)?;
            show(game)?;
            while !game.unplayed.is_empty() {
                let unplayed = std::mem::take(&mut game.unplayed);
                game.play(&unplayed)?;
                show(game)?;
            }
            rest = later;
        }
        return Ok(true);
    };
    match command.split_once(' ').map_or((command, ""), |(name, rest)| (name, rest.trim())) {
        ("quit", "") => return Ok(false),
        ("help", "") => {
            return print(&format!("Type a move or an answer. The commands are {COMMANDS}.\n")).map(|()| true);
        }
        ("hint", "") => return hint(game).map(|()| true),
        ("save", file) => return save(game, file).map(|()| true),
        ("undo", "") => game.undo()?,
        ("redo", "") => game.redo()?,
        ("back", "") => game.back()?,
        ("forward", "") => game.forward()?,
        ("run", "") => game.is_running = true,
        ("new", "") => {
            game.deal(fresh_seed())?;
            print(&game.summary())?;
        }
        _ => {
            let message = format!("unknown command `{line}`; the commands are {COMMANDS}");
            return Err(Error::plain(Code::Request, message).into());
        }
    }
    show(game).map(|()| true)
}

/// Splits the first move from a line. A text answer may hold semicolons, so this depends on what is asked now.
fn first_move<'a>(game: &Game, line: &'a str) -> Option<(&'a str, &'a str)> {
    let first = coupes::split_moves(line).into_iter().next()?;
    let line = &line[line.find(&first)?..];
    let end = if game.moves().iter().all(|legal| legal.answer != Some(Answer::Text)) {
        first.len()
    } else if game.names_option(line) {
        // The move ends at the first semicolon after which nothing changes how the table reads it.
        let semicolons: Vec<usize> = line.match_indices(';').map(|(position, _)| position).collect();
        let whole = game.reading(line);
        let inside = semicolons.partition_point(|&end| game.reading(&line[..end]) != whole);
        semicolons.get(inside).copied().unwrap_or(line.len())
    } else {
        line.len()
    };
    Some(line.split_at(end))
}

fn hint(game: &mut Game) -> Result<(), Failure> {
    let mut text = game.ask_hint()? + "\n";
    for (legal, prospect) in game.hint.iter().flat_map(|hint| &hint.moves) {
        let prospect = match prospect {
            Prospect::Winning => "winning",
            Prospect::Losing => "losing",
            Prospect::Unknown => "unknown",
        };
        text += &format!("  {prospect:7}  {}\n", printable(&legal.to_string()));
    }
    print(&text)
}

fn save(game: &mut Game, file: &str) -> Result<(), Failure> {
    let path = if file.is_empty() { game.default_file() } else { PathBuf::from(file) };
    if file.is_empty() && game.would_overwrite(&path) {
        let message = format!("{0} exists already; `:save {0}` replaces it", path.display());
        return Err(Error::plain(Code::File, message).into());
    }
    game.save(&path)?;
    print(&format!("Saved {}\n", printable(&path.to_string_lossy())))
}

/// Runs on to my next decision, and prints the steps and the table.
fn show(game: &mut Game) -> Result<(), Failure> {
    let mut is_checked = false;
    while game.is_busy() {
        // Automatic steps are tried silently first, so that an endless loop prints no trace.
        let is_automatic = matches!(game.turn, Turn::Automatic);
        if is_automatic && !is_checked {
            game.scratch().advance()?;
        }
        is_checked = is_automatic;
        game.forward()?;
        if game.news.len() >= PAGE {
            trace(game)?;
        }
    }
    trace(game)?;
    let decision = match &game.turn {
        Turn::Mine(decision) => Some(decision),
        _ => None,
    };
    print(&format!("\n{}\n", coupes::picture(game.table(), decision, style())))
}

fn trace(game: &mut Game) -> Result<(), Failure> {
    let mut steps = std::mem::take(&mut game.news);
    steps.iter_mut().for_each(|step| (step.plan, step.explanations) = (None, Vec::new()));
    print(&coupes::trace(&steps, style()))
}

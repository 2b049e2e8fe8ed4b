//! Long work: its threads, its progress bar, Ctrl-C, and many deals in order.

use std::{
    collections::BTreeMap,
    io::{IsTerminal, stderr},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

use coupes::{Budget, Code, Disk, Error, Pulse, Run, Table};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{input::Input, interrupt, output::Failure};

pub static PULSE: Pulse = Pulse::new();

#[derive(clap::Args)]
#[group(skip)]
pub struct Threads {
    /// How many threads to use; the results do not depend on it [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Runs work on the threads, under a progress bar that counts `unit` with `done`. The first Ctrl-C
    /// stops [`PULSE`], so that the work ends with what it has.
    pub fn run<T: Send>(
        &self,
        total: Option<u64>,
        unit: &str,
        done: fn() -> u64,
        work: impl FnOnce(&ProgressBar) -> Result<T, Failure> + Send,
    ) -> Result<T, Failure> {
        interrupt::catch(|| PULSE.stop());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .stack_size(8 << 20)
            .build();
        let pool = pool.map_err(|error| Error::plain(Code::Request, format!("cannot start the threads: {error}")))?;
        let bar = if stderr().is_terminal() {
            total.map_or_else(ProgressBar::no_length, ProgressBar::new)
        } else {
            ProgressBar::hidden()
        };
        let template = if total.is_some() {
            "{bar:40} {human_pos} of {human_len} {msg}, {eta} left"
        } else {
            "{spinner} {human_pos} {msg}, {elapsed}"
        };
        let bar = bar
            .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(unit.to_owned());
        let (finished, waiting) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let bar = &bar;
            scope.spawn(move || {
                while waiting.recv_timeout(Duration::from_millis(150)) == Err(mpsc::RecvTimeoutError::Timeout) {
                    bar.set_position(done());
                }
                bar.finish_and_clear();
            });
            let result = pool.install(|| work(bar));
            drop(finished);
            result
        })
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Limits {
    /// Give up on a deal after this many seconds
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Give up on a deal after storing this many positions
    #[arg(long, value_name = "N")]
    max_states: Option<u64>,
    /// The memory that all the searches may use together, as in 500M or 4G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = size)]
    memory: usize,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

/// A bare number is in MiB.
fn size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_lowercase().trim_end_matches('b').trim_end_matches('i') {
        "k" => 10,
        "m" | "" => 20,
        "g" => 30,
        _ => return Err("expected a size such as 500M or 4G"),
    };
    number
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|&number| number > 0.0)
        .map(|number| (number * f64::from(1 << shift)) as usize)
        .ok_or("expected a size such as 500M or 4G")
}

impl Limits {
    /// Each search's budget, when as many run at once as there are threads and deals.
    pub fn budget(&self, deals: u64) -> Budget {
        let at_once = deals.min(rayon::current_num_threads() as u64).max(1) as usize;
        Budget { time: self.timeout, states: self.max_states.unwrap_or(u64::MAX), memory: self.memory / at_once }
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Batch {
    #[command(flatten)]
    input: Input,
    /// Take each deal of this file, one a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["deal", "seeds"])]
    deals: Option<PathBuf>,
    /// Take each of these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = seeds, conflicts_with = "seed")]
    seeds: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    threads: Threads,
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").ok_or("expected two seeds, as in 1..100")?;
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("expected two seeds, the lower first, as in 1..100")
}

/// Which of many deals a result is for.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Which {
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

impl Which {
    /// Nothing, when there is only the one deal.
    pub fn label(self) -> Option<String> {
        self.seed.map(|seed| format!("seed {seed}")).or(self.line.map(|line| format!("line {line}")))
    }
}

/// A result as a line of JSON.
#[derive(serde::Serialize)]
pub struct Line<T> {
    #[serde(flatten)]
    pub which: Which,
    #[serde(flatten)]
    pub result: T,
}

/// A table and its deals, read and ready.
pub struct Deals<'b> {
    batch: &'b Batch,
    pub table: Table,
    moves: Run,
    lines: Option<Vec<(usize, String)>>,
}

static DEALS_DONE: AtomicU64 = AtomicU64::new(0);

impl Batch {
    pub fn prepare(&self) -> Result<Deals<'_>, Error> {
        let lines = self.deals.as_deref().map(read_deals).transpose()?;
        Ok(Deals { batch: self, table: self.input.table()?, moves: self.input.moves()?, lines })
    }
}

/// Each deal in a file, with its line's number.
fn read_deals(path: &Path) -> Result<Vec<(usize, String)>, Error> {
    let text = coupes::read_text(path, &Disk)?.replace("\r\n", "\n");
    let deals: Vec<_> = (1..)
        .zip(text.split(['\n', '\r']))
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        .map(|(number, line)| (number, line.to_owned()))
        .collect();
    if deals.is_empty() {
        return Err(Error::plain(Code::Request, format!("{} holds no deals; write one on each line", path.display())));
    }
    Ok(deals)
}

impl Deals<'_> {
    pub fn is_many(&self) -> bool {
        self.lines.is_some() || self.batch.seeds.is_some()
    }

    pub fn count(&self) -> u64 {
        let seeds = self.batch.seeds.as_ref().map_or(1, |seeds| (seeds.end() - seeds.start()).saturating_add(1));
        self.lines.as_ref().map_or(seeds, |lines| lines.len() as u64)
    }

    fn one<T>(&self, number: u64, work: &impl Fn(&Table) -> Result<T, Error>) -> Result<(Which, T), Error> {
        let line = self.lines.as_ref().map(|lines| &lines[number as usize]);
        let which = Which {
            seed: self.batch.seeds.as_ref().map(|seeds| seeds.start() + number),
            line: line.map(|(line, _)| *line),
        };
        let attempt = || {
            let mut table = self.table.clone();
            which.seed.map(|seed| table.set_seed(seed)).transpose()?;
            line.map(|(_, deal)| table.set_deal(deal)).transpose()?;
            self.moves.perform(&mut table, |_| Ok::<_, Error>(()))?;
            work(&table)
        };
        attempt().map(|result| (which, result)).map_err(|error| which.label().into_iter().fold(error, Error::during))
    }

    /// Works on the deals in parallel, and shows each result as soon as those before it have been.
    pub fn each<T: Send>(
        &self,
        unit: &str,
        work: impl Fn(&Table) -> Result<T, Error> + Sync,
        mut show: impl FnMut(Which, T) -> Result<(), Failure> + Send,
    ) -> Result<(), Failure> {
        let (total, unit, done): (_, _, fn() -> u64) = if self.is_many() {
            (Some(self.count()), "deals", || DEALS_DONE.load(Relaxed))
        } else {
            (None, unit, || PULSE.done())
        };
        self.batch.threads.run(total, unit, done, |bar| {
            let queue = Mutex::new((BTreeMap::new(), &mut show));
            let numbers = (0..self.count()).take_while(|&number| number == 0 || !PULSE.is_stopped());
            numbers.par_bridge().try_for_each(|number| {
                let result = self.one(number, &work);
                let (waiting, show) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
                waiting.insert(number, result);
                while let Some(result) = waiting.remove(&DEALS_DONE.load(Relaxed)) {
                    let (which, result) = result.inspect_err(|_| PULSE.stop())?;
                    bar.suspend(|| show(which, result)).inspect_err(|_| PULSE.stop())?;
                    DEALS_DONE.fetch_add(1, Relaxed);
                }
                Ok(())
            })
        })
    }
}

//! `coupes deal`

use std::hash::{BuildHasher, RandomState};

use coupes::{Code, Difficulty, Error, printable};

use super::{
    batch::{PULSE, Threads},
    input::Input,
    output::{Failure, print, print_json},
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    /// The solver's effort is in the lowest sixth of this game's won deals
    VeryEasy,
    /// Above that, and in the lower half
    Easy,
    /// In the highest sixth
    Hard,
}

/// Print a seed and its deal: any, one that can be won, or one of some difficulty
#[derive(clap::Args)]
#[command(
    after_help = "Seeds are tried from --seed on, or from a random one.\n\nExample:\n  coupes deal klondike --difficulty easy"
)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Only a deal that the solver wins
    #[arg(long)]
    winnable: bool,
    /// Only a won deal of this difficulty, by the positions that the solver stores
    #[arg(long)]
    difficulty: Option<Level>,
    #[command(flatten)]
    threads: Threads,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        if !self.input.moves()?.moves.is_empty() {
            return Err(Error::plain(Code::Request, "a deal comes before any move, so `deal` takes no moves").into());
        }
        let mut table = self.input.table()?;
        table.set_seed(self.input.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000))?;
        let wanted = match self.difficulty {
            Some(Level::VeryEasy) => Some(Difficulty::VeryEasy),
            Some(Level::Easy) => Some(Difficulty::Easy),
            Some(Level::Hard) => Some(Difficulty::Hard),
            None => self.winnable.then_some(Difficulty::Winnable),
        };
        let dealt = self.threads.run(None, "positions", || PULSE.done(), |_| Ok(table.find_deal(wanted, &PULSE)?))?;
        if self.json {
            return print_json(&dealt);
        }
        let solved = dealt
            .states
            .map(|states| format!("won   after {states} positions, seeing every card\n"))
            .unwrap_or_default();
        print(&format!("seed  {}\ndeal  {}\n{solved}", dealt.seed, printable(&dealt.deal)))
    }
}

//! `coupes solve`

use coupes::{Share, Solution, Solver, Verdict, printable};

use super::{
    batch::{Batch, Limits, Line, PULSE},
    output::{Failure, note, print, print_json},
};

/// Find out whether a deal or a saved position can be won, and how; it sees hidden cards
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coupes solve freecell --seed 7\n  coupes solve klondike --seeds 1..200 --timeout 1"
)]
pub struct Arguments {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    limits: Limits,
    /// Ignore the table's advice, to check that it loses no win
    #[arg(long)]
    no_advice: bool,
    /// Print a line of JSON for each deal
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let deals = self.batch.prepare()?;
        let solver = if self.no_advice { Solver::without_advice(&deals.table) } else { Solver::new(&deals.table) }?;
        if !self.no_advice && !solver.follows_advice(false) {
            note("The advice was not written for these rules, so `lost` cannot rest on it; `coupes check` says more.");
        }
        let mut verdicts = [0; 3];
        let solve = |table: &_| solver.solve(table, self.limits.budget(deals.count()), &PULSE);
        deals.each("positions", solve, |which, solution| {
            verdicts[solution.verdict as usize] += 1;
            match which.label() {
                _ if self.json => print_json(&Line { which, result: solution }),
                Some(label) => print(&format!("{label}: {}\n", verdict(&solution))),
                None => print(
                    &solution
                        .moves
                        .iter()
                        .fold(verdict(&solution) + "\n", |text, played| text + "  " + &printable(played) + "\n"),
                ),
            }
        })?;
        let helped =
            if deals.table.players().count() > 1 { ", and the other players help the first to move" } else { "" };
        let closing = format!(
            "{}The solver sees every card, hidden or not{helped}.",
            if verdicts.iter().sum::<u64>() > 0 && deals.is_many() { summary(verdicts) } else { String::new() }
        );
        if self.json {
            note(&closing)
        } else {
            print(&format!("\n{closing}\n"))?
        }
        Ok(())
    }
}

fn verdict(solution: &Solution) -> String {
    let words = match solution.verdict {
        Verdict::Won => format!("won in {} moves", solution.moves.len()),
        Verdict::Lost => "lost, whatever is played".into(),
        Verdict::Unknown if PULSE.is_stopped() => "unknown, partial: the search was stopped".into(),
        Verdict::Unknown => "unknown within the limits".into(),
    };
    format!("{words} ({} positions)", solution.states)
}

/// The share that can be won lies between those won and those not lost.
fn summary([won, lost, unknown]: [u64; 3]) -> String {
    let [least, most] = [won, won + unknown].map(|count| Share { count, of: won + lost + unknown });
    let share = if unknown == 0 {
        format!("{:.1}%", 100.0 * least.mean())
    } else {
        format!("{:.1}% to {:.1}%", 100.0 * least.mean(), 100.0 * most.mean())
    };
    format!(
        "deals: {}{}; {won} won, {lost} lost, {unknown} unknown\nwinnable: {share} (95% interval {:.1}% to {:.1}%)\n",
        least.of,
        if PULSE.is_stopped() { " (partial: stopped early)" } else { "" },
        100.0 * least.interval().0,
        100.0 * most.interval().1,
    )
}

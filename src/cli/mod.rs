//! The command line: a file for each command.

mod batch;
mod check;
mod completions;
mod deal;
mod explore;
mod fmt;
mod games;
mod hint;
mod init;
mod input;
mod interrupt;
mod output;
mod page;
mod play;
mod run;
mod schema;
mod simulate;
mod solve;
mod test;
mod train;
mod view;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use output::Failure;

/// Cards with plans: run them forwards and backwards, test them, play them and solve them.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  coupes init && coupes run table.coupes --reverse")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Play(play::Arguments),
    View(view::Arguments),
    Check(check::Arguments),
    Test(test::Arguments),
    Fmt(fmt::Arguments),
    Init(init::Arguments),
    Games(games::Arguments),
    Explore(explore::Arguments),
    Simulate(simulate::Arguments),
    Train(train::Arguments),
    Solve(solve::Arguments),
    Hint(hint::Arguments),
    Deal(deal::Arguments),
    Schema(schema::Arguments),
    Completions(completions::Arguments),
}

pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Run(arguments) => arguments.run(),
        Command::Play(arguments) => arguments.run(),
        Command::View(arguments) => arguments.run(),
        Command::Check(arguments) => arguments.run(),
        Command::Test(arguments) => arguments.run(),
        Command::Fmt(arguments) => arguments.run(),
        Command::Init(arguments) => arguments.run(),
        Command::Games(arguments) => arguments.run(),
        Command::Explore(arguments) => arguments.run(),
        Command::Simulate(arguments) => arguments.run(),
        Command::Train(arguments) => arguments.run(),
        Command::Solve(arguments) => arguments.run(),
        Command::Hint(arguments) => arguments.run(),
        Command::Deal(arguments) => arguments.run(),
        Command::Schema(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(),
    };
    let status = result.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    if interrupt::happened() { interrupt::STATUS.into() } else { status }
}

//! `coupes completions`

use clap::CommandFactory;

use super::output::{Failure, print};

/// Print a script that completes coupes's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  coupes completions bash > ~/.local/share/bash-completion/completions/coupes")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), "coupes", &mut script);
        print(&String::from_utf8_lossy(&script))
    }
}

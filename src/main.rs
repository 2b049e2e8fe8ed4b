//! The `coupes` command. It uses only the library's public API, and is the only part that prints.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}

//! Ctrl-C: the first asks the work to end with what it has, and the second ends the program.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The status that shells give a program that was interrupted.
pub const STATUS: u8 = 130;

static HAPPENED: AtomicBool = AtomicBool::new(false);

/// From now on, the first Ctrl-C calls `stop`.
pub fn catch(stop: impl Fn() + Send + 'static) {
    // Without a handler, Ctrl-C still stops the program.
    _ = ctrlc::set_handler(
        move || if HAPPENED.swap(true, Relaxed) { std::process::exit(STATUS.into()) } else { stop() },
    );
}

pub fn happened() -> bool {
    HAPPENED.load(Relaxed)
}

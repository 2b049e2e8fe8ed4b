//! Limits on long work, and watching it from another thread.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

/// Lets another thread see how far some work has come, and ask it to stop with what it has.
#[derive(Debug, Default)]
pub struct Pulse {
    stopped: AtomicBool,
    done: AtomicU64,
}

impl Pulse {
    /// A pulse that has counted nothing and is not stopped.
    pub const fn new() -> Self {
        Self { stopped: AtomicBool::new(false), done: AtomicU64::new(0) }
    }

    /// Asks the work to stop.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Whether it has been asked to.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// How many games, paths or positions are done.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    pub(super) fn add(&self, more: u64) {
        self.done.fetch_add(more, Relaxed);
    }
}

/// What one search may use. Past any of these it stops with what it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Time by the clock.
    pub time: Duration,
    /// Positions stored. Unlike time, it gives the same result on every machine.
    pub states: u64,
    /// Bytes.
    pub memory: usize,
}

impl Default for Budget {
    /// Ten seconds and 1 GiB.
    fn default() -> Self {
        Self { time: Duration::from_secs(10), states: u64::MAX, memory: 1 << 30 }
    }
}

impl Budget {
    pub(super) fn is_spent(&self, started: Instant, states: u64, bytes: usize) -> bool {
        states >= self.states.min(u64::from(u32::MAX / 2)) || bytes >= self.memory || started.elapsed() >= self.time
    }
}

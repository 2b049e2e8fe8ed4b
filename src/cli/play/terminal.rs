//! Taking over the terminal, and giving it back however the program ends.

use std::{
    io::{self, BufWriter, Write},
    panic,
    time::{Duration, Instant},
};

use ratatui::{
    Terminal,
    backend::CrosstermBackend,
    crossterm::{
        cursor::Show,
        event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture},
        execute,
        terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
    },
};

use super::{app::App, screen};

/// How often the clock is redrawn.
const IDLE: Duration = Duration::from_millis(250);

pub fn play(app: &mut App) -> io::Result<()> {
    // A release build aborts on a panic, so no destructor could do this.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        restore(&mut io::stdout());
        report(panic);
    }));
    #[cfg(unix)]
    restore_on_signals()?;
    let played = run(app);
    restore(&mut io::stdout());
    played
}

fn run(app: &mut App) -> io::Result<()> {
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    // Without this, pasted text would be taken for keys. Not every console has it.
    _ = execute!(io::stdout(), EnableBracketedPaste);
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))?;
    let (mut changed, mut counted) = (Instant::now(), Instant::now());
    while !app.is_done {
        terminal.draw(|frame| screen::draw(frame, app))?;
        let due = app.delay().map(|delay| delay.saturating_sub(changed.elapsed()));
        let event = event::poll(due.unwrap_or(IDLE).min(IDLE))?.then(event::read).transpose()?;
        app.game.count_time(std::mem::replace(&mut counted, Instant::now()).elapsed());
        let steps = app.game.table().steps_taken();
        match event {
            Some(event) => app.handle(&event),
            None if due.is_some_and(|due| due <= IDLE) => app.work(),
            None => {}
        }
        if app.game.table().steps_taken() != steps {
            changed = Instant::now();
        }
    }
    Ok(())
}

/// If the terminal has gone, there is nothing to restore and nobody to tell.
fn restore(output: &mut impl Write) {
    _ = execute!(output, DisableBracketedPaste);
    _ = execute!(output, DisableMouseCapture, LeaveAlternateScreen, Show);
    _ = disable_raw_mode();
}

/// A thread of its own waits for them, since the main one may be deep in a search.
#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // The lock is held to the end, so that no frame is drawn afterwards.
            let mut output = io::stdout().lock();
            restore(&mut output);
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

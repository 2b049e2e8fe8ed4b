//! A snapshot's text, and how two of them differ.

use std::{path::Path, time::Duration};

use similar::TextDiff;

use super::{
    case::{Case, Trial},
    play_back::Way,
};
use crate::{
    engine::{Detail, Table},
    load::Disk,
    model::{Code, Error, Problem, printable, quoted},
    report::{Style, picture, trace},
};

/// The trace is aligned this many steps at a time, so that a long run's steps need not all be kept.
const PAGE: usize = 2_000;
const LONGEST_DIFF: usize = 120;

/// The text that `coupes test` keeps as the snapshot of a table's test: the trace, then the table that it leaves.
///
/// A table with no `tests` has one, called `whole run`. The run's invariants are checked and it is played
/// back, as under `coupes test`. No snapshot file is read or written, and `expect` is not compared.
///
/// ```
/// let text = coupes::snapshot("examples/starter.coupes", "plum is tricked")?;
/// assert!(text.contains("house tricks plum"));
/// // In a test: insta::assert_snapshot!(text);
/// # Ok::<(), coupes::Error>(())
/// ```
pub fn snapshot(table: impl AsRef<Path>, test: &str) -> Result<String, Error> {
    let (path, table) = (table.as_ref(), Table::open(&table)?);
    let cases = Case::all(&table)?;
    let case = cases.iter().find(|case| case.name == test).ok_or_else(|| {
        Problem::unplaced(Code::Request, format!("{} has no test {}", path.display(), quoted(test)))
            .suggest(test, cases.iter().map(|case| case.name))
    })?;
    let trial = case.prepare(path, &Disk)?;
    let mut way = Way::new(&trial.start);
    way.go(&trial).and_then(|table| way.go_back(table))?;
    text(&trial, case.detail())
}

pub fn text(trial: &Trial, detail: Detail) -> Result<String, Error> {
    let mut start = trial.start.clone();
    start.tell_namesakes_apart();
    text_by_labels(&Trial { start, run: trial.run.clone() }, detail)
}

/// A snapshot with its cards as the trial's table labels them.
pub fn text_by_labels(trial: &Trial, detail: Detail) -> Result<String, Error> {
    let (mut text, mut steps) = (String::new(), Vec::new());
    let mut table = trial.watched(detail, |table| {
        steps.extend(table.last_step().cloned());
        if steps.len() == PAGE {
            text += &trace(&std::mem::take(&mut steps), Style::default());
        }
    })?;
    text += &trace(&steps, Style::default());
    text.extend((!text.is_empty()).then_some('\n'));
    // A mistake in the next step is not this run's.
    let decision = table.decision().unwrap_or_default();
    Ok(text + &picture(&table, decision.as_ref(), Style::default()))
}

/// A unified diff, cut short if it is long.
pub fn diff(kept: &str, now: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(kept, now);
    let diff = diff.unified_diff().header("snapshot", "this run").to_string();
    let shown: String =
        diff.lines().take(LONGEST_DIFF).map(|line| printable(line).trim_end().to_owned() + "\n").collect();
    match diff.lines().count().saturating_sub(LONGEST_DIFF) {
        0 => shown,
        more => format!("{shown}… {more} more lines\n"),
    }
}

/// The first step at which the run leaves the snapshot, with its explanation.
pub fn first_difference(trial: &Trial, kept: &str, now: &str) -> String {
    let (kept, now) = (steps(kept), steps(now));
    let same = kept.iter().zip(&now).take_while(|(kept, now)| kept == now).count();
    match (kept.get(same), now.get(same)) {
        (None, None) => {
            "Every step reads the same; the difference is in the table that they leave, or in spacing.\n".into()
        }
        (Some(next), None) => format!(
            "The run stops where the snapshot goes on, with: {}\n{}",
            printable(&next.join(" ")),
            trial.explained(same.saturating_sub(1)..same)
        ),
        (_, Some(_)) => format!("The first step that differs:\n{}", trial.explained(same..same + 1)),
    }
}

/// The words of each step of a snapshot. One longer label shifts and wraps every line, which is no difference.
fn steps(snapshot: &str) -> Vec<Vec<&str>> {
    let mut steps: Vec<Vec<&str>> = Vec::new();
    for line in snapshot.lines().take_while(|line| line.starts_with(['→', '←', ' '])) {
        let words = line.split_whitespace().map(|word| word.trim_end_matches(';'));
        match steps.last_mut().filter(|_| line.starts_with(' ')) {
            Some(step) => step.extend(words),
            None => steps.push(words.collect()),
        }
    }
    steps
}

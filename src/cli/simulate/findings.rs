//! What a report leads with: each difference, and whether chance could explain it.

use coupes::{CardChoice, Ending, Results, Seat, Share, Statistics, printable};

use super::series::{Batch, Series, is_random, options};

/// The gap between the best and the worst of two, three or four, and of more, that chance passes once in twenty, in
/// standard errors.
const GAPS: [f64; 4] = [1.96, 2.34, 2.57, 3.0];
const MOST_NAMED: usize = 5;

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn findings(series: &Series) -> Vec<String> {
    let found = match (&series.varied, &series.batches[..]) {
        (None, [Batch { statistics, .. }]) => {
            [of_bots(statistics, series.is_rotated), of_seats(statistics, series.is_rotated), of_results(statistics)]
                .into_iter()
                .flatten()
                .chain(of_cards(statistics))
                .collect()
        }
        _ => of_values(series),
    };
    found.iter().map(|finding| printable(finding).into_owned()).collect()
}

/// The most and the least successful, and whether the gap is beyond chance. They are rivals, so one's win is the other's
/// loss, which doubles the variance.
fn extremes(entrants: &[Seat]) -> Option<(&Seat, &Seat, bool)> {
    let by_wins = |one: &&Seat, other: &&Seat| one.wins.mean().total_cmp(&other.wins.mean());
    let (best, worst) = (entrants.iter().rev().max_by(by_wins)?, entrants.iter().min_by(by_wins)?);
    let (high, low, games) = (best.wins.mean(), worst.wins.mean(), best.wins.of.min(worst.wins.of) as f64);
    let error = ((high + low - (high - low).powi(2)).max(1.0 / games) / games).sqrt();
    let gap = GAPS[entrants.len().checked_sub(2)?.min(GAPS.len() - 1)];
    (best.wins.count > 0).then_some((best, worst, high - low > gap * error))
}

fn comparison(best: &Seat, worst: &Seat) -> String {
    format!("{} wins {} and {} {}", best.name, percent(best.wins.mean()), worst.name, percent(worst.wins.mean()))
}

fn of_seats(statistics: &Statistics, is_rotated: bool) -> Option<String> {
    let (best, worst, is_clear) = extremes(&statistics.seats).filter(|_| is_rotated || statistics.bots.len() == 1)?;
    // A much stronger bot wins from any seat, which says nothing of the seats.
    if !is_clear && extremes(&statistics.bots).is_some_and(|(.., is_stronger)| is_stronger) {
        return None;
    }
    let play = if is_random(statistics) { " in random play" } else { "" };
    Some(match is_clear {
        true => format!("Seat {} has an advantage{play}: {}.", best.name, comparison(best, worst)),
        false => format!("No seat has an advantage{play} beyond chance: {}.", comparison(best, worst)),
    })
}

fn of_bots(statistics: &Statistics, is_rotated: bool) -> Option<String> {
    let (best, worst, is_clear) = extremes(&statistics.bots)?;
    let verdict = match (is_clear, is_rotated) {
        (false, _) => "which is within chance",
        (true, true) => "which is beyond chance",
        (true, false) => "by bot or by seat: --rotate tells which",
    };
    Some(format!("Bot {}, {verdict}.", comparison(best, worst)))
}

/// The games that a designer would not expect, with a seed to look at.
fn of_results(statistics: &Statistics) -> Option<String> {
    let results = &statistics.results;
    let is_odd = |result: Option<Ending>| match result {
        None | Some(Ending::Stuck) => true,
        Some(Ending::Drawn | Ending::Finished) => results.count(Some(Ending::Won)) > 0,
        Some(Ending::Won | Ending::Lost) => false,
    };
    let odd = || Results::ALL.into_iter().filter(|&(result, _)| is_odd(result));
    let kind = |(result, name)| Some(format!("{} {name} (seed {})", results.count(result), results.example(result)?));
    let share = Share { count: odd().map(|(result, _)| results.count(result)).sum(), of: statistics.games };
    let kinds = Vec::from_iter(odd().filter_map(kind)).join(", ");
    (share.count > 0).then(|| format!("Nobody won {} of games: {kinds}.", percent(share.mean())))
}

fn of_cards(statistics: &Statistics) -> Vec<String> {
    let Some(&cards @ [best, .., worst]) = options(statistics).first() else { return Vec::new() };
    let figures = |choice: &CardChoice| match choice.effect.filter(|_| is_random(statistics)) {
        Some((effect, margin)) => {
            let doubt = if effect.abs() > margin { "" } else { ", within chance" };
            format!("{} ({:+.1} points of wins each time{doubt})", choice.card, 100.0 * effect)
        }
        None => format!("{} (chosen at {} of its offers)", choice.card, percent(choice.chosen.mean())),
    };
    let words = if is_random(statistics) { ["Best", "Worst"] } else { ["Most favoured", "Least"] };
    let mut found =
        vec![format!("{} to {}: {}. {}: {}.", words[0], best.option, figures(best), words[1], figures(worst))];
    let is_shunned = |choice: &&CardChoice| choice.chosen.interval().1 < 0.002;
    let shunned: Vec<&str> = cards.iter().rev().filter(is_shunned).map(|choice| choice.card.as_str()).collect();
    if !shunned.is_empty() {
        let more =
            shunned.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
        let named = shunned[..shunned.len().min(MOST_NAMED)].join(", ");
        found.push(format!("The bots hardly ever {} {named}{}.", best.option, more.unwrap_or_default()));
    }
    found
}

/// What differs between the first value and the last.
fn of_values(series: &Series) -> Vec<String> {
    let (Some(name), [first, .., last]) = (&series.varied, &series.batches[..]) else { return Vec::new() };
    let (before, after, mut changes) = (&first.statistics, &last.statistics, Vec::new());
    let mut compare = |what: String, one: Share, other: Share| {
        if one.interval().1 < other.interval().0 || other.interval().1 < one.interval().0 {
            changes.push(format!("{what} from {} to {}", percent(one.mean()), percent(other.mean())));
        }
    };
    if let Some((one, other)) = series.varied_card(first).zip(series.varied_card(last)) {
        compare(format!("the choice of {} {}", one.option, one.card), one.chosen, other.chosen);
    }
    let bots = before.bots.iter().zip(&after.bots).filter(|_| series.is_rotated && before.bots.len() > 1);
    for (one, other) in before.seats.iter().zip(&after.seats).chain(bots) {
        compare(format!("{}'s wins", one.name), one.wins, other.wins);
    }
    let measures = before.measures.iter().zip(&after.measures).filter(|(one, other)| one.name == other.name);
    let measures = measures.map(|(one, other)| (one.name.as_str(), &one.values, &other.values));
    for (what, one, other) in [("moves", &before.moves, &after.moves)].into_iter().chain(measures) {
        if (one.mean() - other.mean()).abs() > one.margin().hypot(other.margin()) {
            changes.push(format!("{what} from {:.1} to {:.1}", one.mean(), other.mean()));
        }
    }
    let [low, high] = [first, last].map(|batch| batch.value.as_deref().unwrap_or_default());
    let lead = format!("Taking {name} from {low} to {high} changes");
    match changes.is_empty() {
        true => vec![format!("{lead} nothing beyond chance.")],
        false => vec![format!("{lead} {}. The rest is within chance.", changes.join(", "))],
    }
}

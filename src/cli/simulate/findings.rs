//! What a report leads with: each difference, and whether chance could explain it.

use coupes::{CardChoice, Distribution, Ending, Results, Seat, Share, Statistics, printable};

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
    (best.wins != worst.wins).then_some((best, worst, high - low > gap * error))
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
    let merit = |choice: &CardChoice| {
        if is_random(statistics) { choice.effect.map(|(effect, _)| effect) } else { Some(choice.favour) }
    };
    if merit(best) == merit(worst) || best.chosen.count == 0 {
        return Vec::new();
    }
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

/// Each figure that differs beyond chance between the values where it is least and greatest.
fn of_values(series: &Series) -> Vec<String> {
    let (Some(name), [_, _, ..]) = (&series.varied, &series.batches[..]) else { return Vec::new() };
    let mut figures: Vec<(String, Vec<(&Batch, Figure)>)> = Vec::new();
    for batch in &series.batches {
        for (what, figure) in figures_of(series, batch) {
            match figures.iter_mut().find(|(known, _)| *known == what) {
                Some((_, all)) => all.push((batch, figure)),
                None => figures.push((what, vec![(batch, figure)])),
            }
        }
    }
    let change = |(what, all): &(String, Vec<(&Batch, Figure)>)| {
        let by_mean = |one: &&(&Batch, Figure), other: &&(&Batch, Figure)| one.1.mean.total_cmp(&other.1.mean);
        let ends = [all.iter().min_by(by_mean)?, all.iter().max_by(by_mean)?];
        let [low, high] =
            ends.map(|(batch, figure)| format!("{} at {}", figure.text, batch.value.as_deref().unwrap_or_default()));
        (ends[0].1.interval.1 < ends[1].1.interval.0).then(|| format!("{name} changes {what}: from {low} to {high}."))
    };
    let changes: Vec<String> = figures.iter().filter_map(change).collect();
    let rest = if changes.is_empty() {
        format!("{name} changes nothing beyond chance.")
    } else {
        "The rest is within chance.".into()
    };
    changes.into_iter().chain([rest]).collect()
}

struct Figure {
    mean: f64,
    interval: (f64, f64),
    text: String,
}

fn figures_of(series: &Series, batch: &Batch) -> Vec<(String, Figure)> {
    let share = |share: Share| Figure { mean: share.mean(), interval: share.interval(), text: percent(share.mean()) };
    let mean = |values: &Distribution| {
        let (mean, margin) = (values.mean(), values.margin());
        let three_figures: f64 = format!("{mean:.2e}").parse().unwrap_or(mean);
        Figure { mean, interval: (mean - margin, mean + margin), text: three_figures.to_string() }
    };
    let statistics = &batch.statistics;
    let card = series
        .varied_card(batch)
        .map(|choice| (format!("the choice of {} {}", choice.option, choice.card), share(choice.chosen)));
    let bots = statistics.bots.iter().filter(|_| series.is_rotated && statistics.bots.len() > 1);
    let wins = statistics.seats.iter().chain(bots).map(|seat| (format!("{}'s wins", seat.name), share(seat.wins)));
    let measures = statistics.measures.iter().map(|measure| (measure.name.clone(), mean(&measure.values)));
    card.into_iter()
        .chain(wins)
        .chain([("the moves in a game".to_owned(), mean(&statistics.moves))])
        .chain(measures)
        .collect()
}

//! A simulation as text: the findings, and then the figures behind them.

use std::fmt::Write;

use coupes::{CardChoice, Distribution, Ending, Results, Seat, Share, Statistics, printable};
use unicode_width::UnicodeWidthStr;

use super::{
    findings::{findings, percent},
    series::{Batch, Series, options},
};

const BARS: usize = 14;
const BAR_WIDTH: f64 = 40.0;
/// So many of the best cards are shown, and of the worst, unless all are asked for.
const CARDS_AT_EACH_END: usize = 3;

pub fn as_text(series: &Series, is_full: bool) -> String {
    let mut sections = vec![findings(series).iter().map(|finding| format!("{finding}\n")).collect()];
    sections.push(series.conditions() + "\n");
    match (&series.varied, &series.batches[..]) {
        (None, [Batch { statistics, .. }]) => {
            sections.push(entrants(statistics, series.is_scored) + &lengths(statistics));
            let shown = options(statistics).into_iter().take(if is_full { usize::MAX } else { 1 });
            sections.extend(shown.map(|choices| cards(choices, is_full)));
            sections.extend(is_full.then(|| histograms(statistics, series.is_scored)).into_iter().flatten());
        }
        _ => sections.push(values(series)),
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

/// Rows whose columns line up.
fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| printable(cell).width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let padded =
        |(cell, width): (&String, &usize)| format!("{}{:2$}  ", printable(cell), "", width - printable(cell).width());
    rows.iter().map(|row| format!("{}\n", row.iter().zip(&widths).map(padded).collect::<String>().trim_end())).collect()
}

fn with_interval(share: Share) -> String {
    let (low, high) = share.interval();
    if share.of == 0 {
        "-".into()
    } else {
        format!("{:5.1}% ({:.1} to {:.1})", 100.0 * share.mean(), 100.0 * low, 100.0 * high)
    }
}

fn with_margin(values: &Distribution) -> String {
    if values.total() == 0 { "-".into() } else { format!("{:.2} ± {:.2}", values.mean(), values.margin()) }
}

fn entrants(statistics: &Statistics, is_scored: bool) -> String {
    let row = |name: String, seat: &Seat| {
        let scores = is_scored.then(|| format!("scores {}", with_margin(&seat.scores)));
        [name, format!("wins {}", with_interval(seat.wins))].into_iter().chain(scores).collect()
    };
    let seats = statistics.seats.iter().map(|seat| row(seat.name.clone(), seat));
    let bots =
        statistics.bots.iter().filter(|_| statistics.bots.len() > 1).map(|bot| row(format!("bot {}", bot.name), bot));
    aligned(&Vec::from_iter(seats.chain(bots)))
}

fn results(results: &Results) -> String {
    let met = Results::ALL.into_iter().filter(|&(result, _)| results.count(result) > 0);
    Vec::from_iter(met.map(|(result, name)| format!("{} {name}", results.count(result)))).join(", ")
}

fn lengths(statistics: &Statistics) -> String {
    let (moves, choices) = (statistics.moves.mean(), statistics.choices.mean());
    let mut text =
        format!("{}; {moves:.1} moves a game, of {choices:.1} legal at each\n", results(&statistics.results));
    for measure in &statistics.measures {
        _ = writeln!(text, "{}: {}", printable(&measure.name), with_margin(&measure.values));
    }
    text
}

fn effect(choice: &CardChoice) -> String {
    choice.effect.map_or("-".into(), |(effect, margin)| format!("{:+5.1} ± {:.1}", 100.0 * effect, 100.0 * margin))
}

fn cards(choices: &[CardChoice], is_full: bool) -> String {
    let row = |choice: &CardChoice| {
        let chosen = format!("{:>6}", percent(choice.chosen.mean()));
        vec![choice.card.clone(), chosen, with_interval(choice.with), with_interval(choice.without), effect(choice)]
    };
    let mut rows: Vec<Vec<String>> = choices.iter().map(row).collect();
    if !is_full && rows.len() > 2 * CARDS_AT_EACH_END + 1 {
        let middle = CARDS_AT_EACH_END..rows.len() - CARDS_AT_EACH_END;
        rows.splice(middle.clone(), [vec![format!("({} more)", middle.len()), "--full".into()]]);
    }
    rows.insert(0, [&choices[0].option, "chosen", "wins with", "wins without", "effect"].map(str::to_owned).to_vec());
    aligned(&rows)
}

/// A row for each value.
fn values(series: &Series) -> String {
    let cells = |batch: &Batch| {
        let (statistics, name) = (&batch.statistics, series.varied.clone().unwrap_or_default());
        let mut cells = vec![(name, batch.value.clone().unwrap_or_default())];
        let no_winner = statistics.games - statistics.results.count(Some(Ending::Won));
        cells.extend([
            ("moves".into(), format!("{:.1}", statistics.moves.mean())),
            ("not won".into(), no_winner.to_string()),
        ]);
        if series.varied_card(&series.batches[0]).is_some() {
            cells.push((
                "chosen".into(),
                series.varied_card(batch).map_or("-".into(), |choice| percent(choice.chosen.mean())),
            ));
        }
        let bots = statistics.bots.iter().filter(|_| series.is_rotated && statistics.bots.len() > 1);
        cells.extend(
            bots.chain(&statistics.seats).map(|seat| (format!("{} wins", seat.name), with_interval(seat.wins))),
        );
        cells.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (headings, rows): (Vec<_>, Vec<_>) = series.batches.iter().map(cells).unzip();
    aligned(&Vec::from_iter(headings.into_iter().max_by_key(Vec::len).into_iter().chain(rows)))
}

fn histograms(statistics: &Statistics, is_scored: bool) -> Vec<String> {
    let scores =
        statistics.seats.iter().filter(|_| is_scored).map(|seat| (format!("score of {}", seat.name), &seat.scores));
    let measures = statistics.measures.iter().map(|measure| (measure.name.clone(), &measure.values));
    let play =
        [("moves in a game".into(), &statistics.moves), ("legal moves at a decision".into(), &statistics.choices)];
    play.into_iter().chain(scores).chain(measures).filter_map(|(title, values)| histogram(&title, values)).collect()
}

fn histogram(title: &str, distribution: &Distribution) -> Option<String> {
    let bars = distribution.bars(BARS);
    let (width, tallest) =
        (bars.iter().map(|(label, _)| label.len()).max()?, bars.iter().map(|&(_, count)| count).max()?);
    let mut text = format!("{}: mean {:.3}\n", printable(title), distribution.mean());
    for (label, count) in bars.iter().filter(|_| bars.len() > 1) {
        let share = 100.0 * *count as f64 / distribution.total() as f64;
        let bar = "█".repeat((*count as f64 / tallest as f64 * BAR_WIDTH).round() as usize);
        _ = writeln!(text, "{}", format!("  {label:>width$}  {share:5.1}%  {bar}").trim_end());
    }
    Some(text)
}

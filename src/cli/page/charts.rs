//! What many games add up to, as a page draws it.

use coupes::{CardChoice, Distribution, Seat, Statistics, printable};
use serde_json::{Value, json};

use crate::cli::simulate::{Batch, Series, findings, options};

const MOST_BARS: usize = 30;

/// Charts that have the same bars, so that they compare.
fn histograms<'d>(named: impl Iterator<Item = (&'d str, &'d Distribution)> + Clone) -> Vec<Value> {
    let all = Vec::from_iter(named.clone().map(|(_, distribution)| distribution));
    let chart = |(name, distribution): (&str, &Distribution)| {
        json!({
            "name": printable(name),
            "mean": distribution.mean(),
            "margin": distribution.margin(),
            "total": distribution.total(),
            "bars": distribution.bars_beside(&all, MOST_BARS),
        })
    };
    named.filter(|(_, distribution)| distribution.total() > 0).map(chart).collect()
}

fn wins(seats: &[Seat]) -> Vec<Value> {
    seats.iter().map(|seat| json!([printable(&seat.name), seat.wins.mean(), seat.wins.interval()])).collect()
}

fn bots(statistics: &Statistics) -> Vec<Value> {
    if statistics.bots.len() > 1 { wins(&statistics.bots) } else { Vec::new() }
}

fn cards(choices: &[CardChoice]) -> Value {
    let card = |choice: &CardChoice| {
        let [chosen, with, without] = [choice.chosen, choice.with, choice.without]
            .map(|share| (share.of > 0).then(|| json!([share.mean(), share.interval()])));
        json!({ "name": printable(&choice.card), "chosen": chosen, "with": with, "without": without, "effect": choice.effect })
    };
    json!({ "option": printable(&choices[0].option), "cards": Vec::from_iter(choices.iter().map(card)) })
}

pub fn charts(series: &Series) -> Value {
    let mut page = json!({ "conditions": series.conditions(), "findings": findings(series) });
    if let Some(name) = &series.varied {
        let point = |batch @ Batch { value, statistics }: &Batch| {
            let chosen = series.varied_card(batch).map(|choice| {
                json!([
                    printable(&format!("{} {}", choice.option, choice.card)),
                    choice.chosen.mean(),
                    choice.chosen.interval()
                ])
            });
            let value = printable(value.as_deref().unwrap_or_default());
            json!({ "value": value, "wins": wins(&statistics.seats), "bots": bots(statistics), "chosen": Vec::from_iter(chosen) })
        };
        page["sweep"] = json!({ "name": printable(name), "points": Vec::from_iter(series.batches.iter().map(point)) });
        return page;
    }
    let statistics = &series.batches[0].statistics;
    let scored = statistics.seats.iter().filter(|_| series.is_scored);
    let play = [("Moves in a game", &statistics.moves), ("Legal moves at a decision", &statistics.choices)];
    let measures =
        statistics.measures.chunk_by(|one, other| one.name.split('[').next() == other.name.split('[').next());
    let measures =
        measures.map(|alike| histograms(alike.iter().map(|measure| (measure.name.as_str(), &measure.values))));
    let play = play.into_iter().filter(|_| statistics.choices.total() > 0).map(|only| histograms([only].into_iter()));
    page["wins"] = wins(&statistics.seats).into();
    page["bots"] = bots(statistics).into();
    page["options"] = options(statistics).into_iter().map(cards).collect();
    page["scores"] = histograms(scored.map(|seat| (seat.name.as_str(), &seat.scores))).into();
    page["measures"] = measures.collect();
    page["play"] = play.collect();
    page
}

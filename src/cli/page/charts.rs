//! What many games add up to, as a page draws it.

use coupes::{Distribution, Statistics, printable};
use serde_json::{Value, json};

const MOST_BARS: usize = 30;

fn chart(name: &str, distribution: &Distribution) -> Value {
    json!({
        "name": printable(name),
        "mean": distribution.mean(),
        "margin": distribution.margin(),
        "total": distribution.total(),
        "bars": distribution.bars(MOST_BARS),
    })
}

pub fn charts(statistics: &Statistics, scored: bool) -> Value {
    let seats = statistics.seats.iter();
    let wins = seats.clone().map(|seat| json!([printable(&seat.name), seat.wins.mean(), seat.wins.interval()]));
    json!({
        "games": statistics.games,
        "complete": statistics.complete,
        "stuck": statistics.stuck,
        "unfinished": statistics.unfinished,
        "wins": Vec::from_iter(wins),
        "scores": Vec::from_iter(seats.filter(|_| scored).map(|seat| chart(&seat.name, &seat.scores))),
        "moves": chart("Moves in a game", &statistics.moves),
        "choices": chart("Legal moves at a decision", &statistics.choices),
    })
}

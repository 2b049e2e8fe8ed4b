//! A simulation as JSON.

use coupes::{CardChoice, Distribution, Ending, Results, Seat, Share};
use serde_json::{Map, Value, json};

use super::series::{Batch, Series};

fn interval(values: &Distribution) -> Value {
    json!([values.mean() - values.margin(), values.mean() + values.margin()])
}

fn rate(share: Share) -> Value {
    json!({ "games": share.of, "wins": (share.of > 0).then(|| share.mean()), "interval": share.interval() })
}

fn card(choice: &CardChoice) -> Value {
    json!({
        "option": choice.option,
        "card": choice.card,
        "offered": choice.chosen.of,
        "chosen": choice.chosen.count,
        "with": rate(choice.with),
        "without": rate(choice.without),
        "favour": choice.favour,
    "effect": choice.effect.map(|(effect, _)| effect),
        "effectInterval": choice.effect.map(|(effect, margin)| [effect - margin, effect + margin]),
    })
}

pub fn as_json(series: &Series, Batch { value, statistics }: &Batch) -> Value {
    let by_seat = |value: fn(&Seat) -> Value| {
        Map::from_iter(statistics.seats.iter().map(|seat| (seat.name.clone(), value(seat))))
    };
    let bot = |bot: &Seat| {
        let seats =
            statistics.seats.iter().zip(&statistics.seating).filter(|(_, seated)| seated.to_string() == bot.name);
        let figures = json!({
            "seats": Vec::from_iter(seats.map(|(seat, _)| &seat.name)),
            "wins": bot.wins.mean(),
            "winInterval": bot.wins.interval(),
            "score": bot.scores.mean(),
            "scoreInterval": interval(&bot.scores),
        });
        (bot.name.clone(), figures)
    };
    let results = Results::ALL.map(|(result, name)| (name.to_owned(), json!(statistics.results.count(result))));
    let odd = Results::ALL.into_iter().filter(|&(result, _)| result != Some(Ending::Won));
    let examples = odd.filter_map(|(result, name)| Some((name.to_owned(), json!(statistics.results.example(result)?))));
    let by_measure = |value: fn(&Distribution) -> Value| {
        Map::from_iter(statistics.measures.iter().map(|measure| (measure.name.clone(), value(&measure.values))))
    };
    let mut line = json!({
        "games": statistics.games,
        "complete": statistics.complete,
        "seed": series.seed,
        "wins": by_seat(|seat| json!(seat.wins.mean())),
        "winIntervals": by_seat(|seat| json!(seat.wins.interval())),
        "scores": by_seat(|seat| json!(seat.scores.mean())),
        "scoreIntervals": by_seat(|seat| interval(&seat.scores)),
        "moves": statistics.moves.mean(),
        "choices": statistics.choices.mean(),
        "stuck": statistics.stuck,
        "unfinished": statistics.unfinished,
        "results": Map::from_iter(results),
        "exampleSeeds": Map::from_iter(examples),
        "rotated": series.is_rotated,
        "bots": Map::from_iter(statistics.bots.iter().map(bot)),
        "measures": by_measure(|values| json!((values.total() > 0).then(|| values.mean()))),
        "measureIntervals": by_measure(interval),
        "cardGames": statistics.card_games,
        "cards": Vec::from_iter(statistics.cards.iter().map(card)),
    });
    if let Some((name, value)) = series.varied.as_ref().zip(value.as_ref()) {
        line["vary"] = json!({ name: serde_json::from_str(value).unwrap_or_else(|_| json!(value)) });
    }
    line
}

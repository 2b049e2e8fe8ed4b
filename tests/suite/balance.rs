//! Strategies, training, and what simulations report.

use coupes::{Bot, Code, Ending, Form, Loader, NoFiles, Pulse, Simulation, Statistics, Table, Training};
use serde_json::json;

use crate::support::{Folder, meaning};

const NIM: &str = "players ann, bob  var turn = ann  var heap = 10  setting most = 3
    card play { option take(k in 1..min(most, heap)) { heap = heap - k }; if heap == 0 { win } else { turn = after(turn); again } }
    house play  strategy perfect { prefer take when (heap - k) mod (most + 1) == 0 }";

/// One choice among cards that score their numbers, or a pass that scores nothing.
const SHOP: &str = "deck { n: 1..4 } into shop  piles shop  players ann  house a
    card a { choose { option buy(card in shop) { score card.n; if card.n > 2 { win } }; option pass } }";

fn played(table: &Table, games: u64, bots: &[(&str, &str)]) -> Statistics {
    let bots = bots.iter().map(|&(seat, bot)| (seat.to_owned(), Bot::from(bot))).collect();
    table.simulate(&Simulation { games, bots, playouts: 60, ..Simulation::default() }, &Pulse::new()).unwrap()
}

/// The share of games with each score, under a strategy's lines.
fn shares(lines: &str) -> Vec<(f64, f64)> {
    let table = Table::from_text(&format!("{SHOP}  strategy s {{ {lines} }}")).unwrap();
    let scores = played(&table, 20_000, &[("all", "s")]).seats.remove(0).scores;
    scores.counts.iter().map(|&(score, count)| (score, (count as f64 / 1_000.0).round() / 20.0)).collect()
}

#[test]
fn the_first_prefer_that_applies_keeps_its_moves_and_avoid_leaves_some() {
    assert_eq!(shares("").len(), 5);
    assert_eq!(shares("prefer buy when card.n > 9; prefer buy when card.n > 2; prefer pass"), [(3.0, 0.5), (4.0, 0.5)]);
    assert_eq!(shares("avoid buy when card.n == 3; prefer buy when card.n > 2"), [(4.0, 1.0)]);
    assert_eq!(shares("avoid buy; prefer buy when card.n == 1"), [(1.0, 1.0)]);
    assert_eq!(shares("avoid buy when me == ann"), [(0.0, 1.0)]);
}

#[test]
fn weights_add_up_to_the_logarithm_of_a_chance() {
    // Each card is twice as likely as the one before.
    let doubling = [(1.0, 0.05), (2.0, 0.15), (3.0, 0.25), (4.0, 0.55)];
    assert_eq!(shares("avoid pass; weigh buy by 0.6931 * card.n"), doubling);
    assert_eq!(shares("weigh buy by 100000000; weigh buy by 0.6931 * card.n"), doubling);
    assert_eq!(shares("avoid pass; weigh buy by card.n; weigh buy by -0.3069 * card.n"), doubling);
    assert_eq!(shares("avoid pass; weigh buy by card.n / 1.4427 + (sum other in shop of other.n)"), doubling);
    assert_eq!(shares("avoid pass; weigh buy by top([]).n; weigh buy by 99 when card.n == 2"), [(2.0, 1.0)]);
}

#[test]
fn a_line_applies_to_the_options_that_have_what_it_reads() {
    let rules = "players ann  house a  strategy s { prefer go when n == 2 and k == 1; prefer go when far == 7 }
        card a { choose { for n in 1..3 { option go(k in 1..2) { score 10 * n + k } } }; option go(far in 5..9) { score 100 * far } }";
    assert_eq!(played(&Table::from_text(rules).unwrap(), 20, &[("ann", "s")]).seats[0].scores.counts, [(721.0, 20)]);
}

#[test]
fn a_mistake_in_a_strategy_is_located() {
    for (lines, code, culprit) in [
        ("prefer bye", Code::UnknownName, "bye"),
        ("prefer buy when crad.n > 1", Code::UnknownName, "crad"),
        ("weigh buy by card", Code::Type, "card"),
        ("favour buy", Code::Syntax, "favour"),
    ] {
        let source = format!("strategy s {{ {lines} }}");
        let error = Table::from_text(SHOP).unwrap().with_strategy("bot", &source, Form::Text).unwrap_err();
        let place = &error.diagnostics()[0].places[0];
        assert_eq!((error.code(), &*place.file, &source[place.column - 1..][..place.length]), (code, "bot", culprit));
    }
}

#[test]
fn strategies_and_measures_mean_the_same_in_both_forms_and_are_saved() {
    let text = "strategy s { prefer go; avoid go when k == 1; weigh go by k }  measure m(p) = 1";
    let k = json!({"kind": "name", "name": "k"});
    let written = json!({
        "strategies": {"s": [
            {"kind": "prefer", "option": "go"},
            {"kind": "avoid", "option": "go", "condition": {"kind": "equal", "parameters": [k, 1]}},
            {"kind": "weigh", "option": "go", "value": k},
        ]},
        "measures": {"m": {"parameters": ["p"], "value": 1}},
    });
    assert_eq!(meaning(text, Form::Text), meaning(&written.to_string(), Form::Json));
    let saved = Table::from_text(NIM).unwrap().to_form(Form::Text).unwrap();
    assert!(Table::from_text(&saved).unwrap().strategies().eq(["perfect"]));
}

#[test]
fn a_strategy_from_elsewhere_leaves_the_game_and_its_save_as_they_were() {
    let mut table = Table::open("tollgate").unwrap();
    table.set_seed(5).unwrap();
    table.advance().unwrap();
    table.play("buy penny").unwrap();
    let guided = table.with_strategy(
        "mine",
        "let dear(card) = card.cost > 4  strategy s { prefer buy when dear(card) }",
        Form::Text,
    );
    assert_eq!(guided.unwrap().to_json().unwrap(), table.to_json().unwrap());
}

#[test]
fn every_bundled_game_of_several_players_has_a_strategy_that_beats_random_play() {
    for game in coupes::games() {
        let table = Table::open(game.name).unwrap().with_bundled_strategy();
        if table.players().count() > 1 {
            let first = table.players().next().unwrap();
            let seat = if game.name == "hanabi" { "all" } else { first };
            let [trained, random] =
                ["trained", "random"].map(|bot| played(&table, 300, &[(seat, bot)]).seats.remove(0));
            let is_better = trained.wins.count > random.wins.count || trained.scores.mean() > random.scores.mean();
            assert!(is_better, "{}", game.name);
        }
    }
}

#[test]
fn rotation_tells_a_bot_from_its_seat() {
    let bots = vec![("ann".into(), "perfect".into())];
    let simulation = Simulation { games: 400, bots, rotate: true, keeps_rows: true, ..Simulation::default() };
    let statistics = Table::from_text(NIM).unwrap().simulate(&simulation, &Pulse::new()).unwrap();
    assert_eq!((&*statistics.bots[0].name, statistics.bots[0].wins.of), ("perfect", 400));
    assert!(statistics.bots[0].wins.mean() > 0.95 && (0.45..0.55).contains(&statistics.seats[0].wins.mean()));
    assert!(statistics.rows.iter().all(|row| row.rotation == 1 || row.winners == [0]));
}

#[test]
fn a_cards_effect_is_what_choosing_it_adds_to_the_chance_of_winning() {
    let simulation = Simulation { games: 2_000, card_games: Some(2_000), ..Simulation::default() };
    let statistics = Table::from_text(SHOP).unwrap().simulate(&simulation, &Pulse::new()).unwrap();
    assert_eq!(statistics.results.count(Some(Ending::Won)) + statistics.results.count(Some(Ending::Finished)), 2_000);
    for (place, choice) in statistics.cards.iter().enumerate() {
        // A winning card is one of two among five moves.
        let (effect, margin) = choice.effect.unwrap();
        assert!((effect - if place < 2 { 0.75 } else { -0.5 }).abs() < 1.5 * margin, "{choice:?}");
        assert_eq!((choice.chosen.of, choice.with.mean()), (2_000, f64::from(u8::from(place < 2))));
    }
}

#[test]
fn a_search_plays_for_score_where_nobody_wins_and_for_a_low_one_where_that_wins() {
    let scored = "players ann  card a { option go(k in 1..5) { score k } }  house a";
    assert_eq!(played(&Table::from_text(scored).unwrap(), 10, &[("ann", "mcts")]).seats[0].scores.mean(), 5.0);
    let low = "players ann, bob  house a  card a { option go(k in 1..3) by ann { score k for ann }; score 9 for bob; win ann }";
    assert_eq!(played(&Table::from_text(low).unwrap(), 10, &[("ann", "mcts")]).seats[0].scores.mean(), 1.0);
}

#[test]
fn training_finds_the_trick_and_is_the_same_on_any_threads() {
    let table = Table::from_text(NIM).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| table.train(Training::Games(20_000), &Pulse::new()).unwrap())
    });
    assert_eq!(one, three);
    assert_eq!(Vec::from_iter(one.matches.iter().map(|game| &game.other.name)), ["random", "perfect"]);
    let table = table.with_strategy("mine", &one.source, Form::Text).unwrap();
    assert!(played(&table, 200, &[("ann", "mine"), ("bob", "perfect")]).seats[0].wins.mean() > 0.9);
}

#[test]
fn training_reads_a_card_only_if_its_seat_can() {
    let wins = |seen: &str| {
        let rules = format!(
            "deck {{ n: 1..4 }} into stock  piles stock seen by {seen}  players ann  let answer = top(stock).n  house a
             card a {{ shuffle stock; option guess(k in 1..4) {{ if k == answer {{ win }} else {{ lose }} }} }}"
        );
        let trained = Table::from_text(&rules).unwrap().train(Training::Games(6_000), &Pulse::new()).unwrap();
        trained.matches[0].trained.wins.mean()
    };
    assert!(wins("everyone") > 0.9 && wins("nobody") < 0.3);
}

#[test]
fn training_that_is_stopped_gives_a_strategy_and_one_with_no_choices_is_refused() {
    let stopped = Pulse::new();
    stopped.stop();
    assert_eq!(Table::from_text(NIM).unwrap().train(Training::Games(1_000), &stopped).unwrap().games, 0);
    let plain = Table::from_text("card a  house a").unwrap();
    assert_eq!(plain.train(Training::Games(10), &Pulse::new()).unwrap_err().code(), Code::Request);
}

#[test]
fn a_cards_field_can_be_set_to_another_of_its_kind() {
    let set = |name: &str, value: &str| {
        let source = "players p  card smith (cost: 4) { score this.cost }  house smith";
        Loader::with_resolver(&NoFiles).set(name, value).read("t", source, Form::Text)
    };
    let mut table = set("smith.cost", "5").unwrap();
    table.advance().unwrap();
    assert_eq!(table.scores()[0].1, "5");
    for (name, value) in [("smith.cost", "dear"), ("smith.price", "5"), ("smyth.cost", "5")] {
        assert_eq!(set(name, value).unwrap_err().code(), Code::Request);
    }
}

#[test]
fn the_command_sweeps_a_setting_and_writes_rows_that_stay_text() {
    let folder = Folder::with("t.coupes", format!("{NIM}  measure \"=left\" = heap - 7"));
    let sweep =
        ["simulate", "t.coupes", "--games", "50", "--bot", "all=perfect", "--vary", "most=3..4", "--rows", "rows.csv"];
    for _ in 0..2 {
        let printed = folder.run(&sweep).out;
        assert!(printed.starts_with("most changes ann's wins: from 0.0% at 4 to 100.0% at 3."), "{printed}");
    }
    let rows = folder.read("rows.csv");
    assert!(
        rows.starts_with("most,seed,result,winners,moves,bot[ann],bot[bob],'=left\n3,0,won,ann,5,perfect,perfect,-7\n"),
        "{rows}"
    );
    assert_eq!(rows.lines().count(), 101);
}

#[test]
fn a_table_with_no_players_has_figures_for_its_cards() {
    let rules = "deck { n: 1..2 } into shop  piles shop  house a  card a { option take(c in shop) { if c.n == 2 { win } else { lose } } }";
    let cards = played(&Table::from_text(rules).unwrap(), 200, &[]).cards;
    assert_eq!(
        Vec::from_iter(cards.iter().map(|choice| (&*choice.card, choice.with.mean()))),
        [("2", 1.0), ("1", 0.0)]
    );
}

#[test]
fn training_asks_nothing_that_a_rare_position_or_a_parameter_would_spoil() {
    let rules = "players ann  var n = 0  let ratio = 10 / (12 - n)  house a
        card a { option go(me in 0..1) { n = n + me; if n < 12 { score ratio } }; if points(ann) < 20 and n < 12 and n > 0 { again } }";
    assert!(Table::from_text(rules).unwrap().train(Training::Games(2_000), &Pulse::new()).unwrap().games >= 2_000);
}

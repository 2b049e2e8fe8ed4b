//! Exploring and simulating.

use coupes::{Budget, Code, Dice, Ending, Pulse, Run, Simulation, Table};
use serde_json::Value;

use crate::support::repository;

const MAZE: &str = "
    players p1
    var room = 1
    card walk {
      choose {
        option left when room == 1 { room = 2 }
        option right when room == 1 { room = 3 }
        option back when room == 3 { room = 1 }
        option leave when room == 3 { win }
      }
      again
    }
    house walk";

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The counts come from Maude (Cinquillo), OpenSpiel (Hearts) and a separate counter (Onitama).
#[test]
fn the_games_have_the_known_numbers_of_moves() {
    let cases = std::fs::read_to_string(repository("tests/fixtures/move-counts.jsonl")).unwrap();
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let mut table = Table::open(case["game"].as_str().unwrap()).unwrap();
        table.set_deal(case["deal"].as_str().unwrap()).unwrap();
        let wanted: Vec<u64> = serde_json::from_value(case["paths"].clone()).unwrap();
        assert_eq!(table.count_paths(wanted.len(), &Pulse::new()).unwrap().paths, wanted, "{case}");
        if let Some(endings) = case["endings"].as_u64() {
            let budget = Budget { time: std::time::Duration::MAX, ..Budget::default() };
            let found = table.explore(budget, &Pulse::new()).unwrap();
            assert_eq!((found.endings, found.complete), (endings, true));
        }
    }
}

#[test]
fn exploring_merges_repeats_and_finds_the_way_to_each_dead_end() {
    let found = Table::from_text(MAZE).unwrap().explore(Budget::default(), &Pulse::new()).unwrap();
    let results: Vec<_> = found.outcomes.iter().map(|(outcome, count)| (outcome.result, *count)).collect();
    assert_eq!((results, found.complete), (vec![(Ending::Won, 1), (Ending::Stuck, 1)], true));
    assert_eq!(found.dead_ends.iter().map(|end| end.moves.join("; ")).collect::<Vec<_>>(), ["left"]);
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let table = Table::open("cinquillo").unwrap();
    assert!(!table.explore(Budget { states: 1_000, ..Budget::default() }, &Pulse::new()).unwrap().complete);
    let stopped = Pulse::new();
    stopped.stop();
    assert!(!table.count_paths(20, &stopped).unwrap().complete);
    assert!(!table.simulate(&Simulation::default(), &stopped).unwrap().complete);
}

#[test]
fn results_do_not_depend_on_the_threads() {
    let table = Table::open("hearts").unwrap();
    let work = || {
        (table.simulate(&Simulation::default(), &Pulse::new()).unwrap(), table.count_paths(6, &Pulse::new()).unwrap())
    };
    assert_eq!(on_threads(1, work), on_threads(3, work));
}

#[test]
fn a_simulated_game_is_the_one_that_a_random_run_plays() {
    for (game, seed) in
        ["hearts", "cinquillo", "onitama"].into_iter().flat_map(|game| (0..5).map(move |seed| (game, seed)))
    {
        let mut table = Table::open(game).unwrap();
        table.set_seed(seed).unwrap();
        let statistics = table.simulate(&Simulation { games: 1, ..Simulation::default() }, &Pulse::new()).unwrap();
        Run { random: true, ..Run::default() }.perform(&mut table, |_| Ok::<_, coupes::Error>(())).unwrap();
        let winners: Vec<String> =
            statistics.seats.iter().filter(|seat| seat.wins.count == 1).map(|seat| seat.name.clone()).collect();
        assert_eq!(
            (winners, statistics.moves.mean()),
            (table.outcome().unwrap().winners, table.moves_played().count() as f64)
        );
    }
}

#[test]
fn games_are_counted_as_stuck_or_unfinished() {
    let simulation = Simulation { games: 400, max_moves: 2, ..Simulation::default() };
    let statistics = Table::from_text(MAZE).unwrap().simulate(&simulation, &Pulse::new()).unwrap();
    assert_eq!(statistics.stuck + statistics.unfinished + statistics.seats[0].wins.count, 400);
    assert!((160..240).contains(&statistics.stuck) && (70..130).contains(&statistics.unfinished), "{statistics:?}");
}

#[test]
fn search_refuses_a_question_with_no_finite_domain() {
    let table = Table::from_text("var name  card first { ask name as text }  house first").unwrap();
    assert_eq!(table.explore(Budget::default(), &Pulse::new()).unwrap_err().code(), Code::Request);
    assert_eq!(table.simulate(&Simulation::default(), &Pulse::new()).unwrap_err().code(), Code::Request);
}

#[test]
fn a_bot_beats_chance() {
    let simulation =
        Simulation { games: 10, bots: vec![("p2".into(), "mcts".into())], playouts: 60, ..Simulation::default() };
    let statistics = Table::open("onitama").unwrap().simulate(&simulation, &Pulse::new()).unwrap();
    assert!(statistics.seats[1].wins.count >= 9);
}

#[test]
fn a_bot_cannot_tell_where_hidden_cards_are() {
    let guess = |deal: &str| {
        let source = "deck { number: 1..3 } into stock  players p1  piles stock seen by nobody
            card deal { shuffle stock }
            card guess { option say(number in 1..3) { if top(stock).number == number { win } else { lose } } }
            house deal, guess";
        let mut table = Table::from_text(source).unwrap();
        table.set_deal(deal).unwrap();
        table.bot_move(200, &mut Dice::of(&table)).unwrap().unwrap()
    };
    assert_eq!([guess("2 1 3"), guess("3 2 1")], [guess("1 2 3"), guess("1 2 3")]);
}

#[test]
fn a_guarded_draw_is_offered_only_while_it_can_succeed() {
    let paths = |body: &str| {
        let source = format!(
            "deck {{ number: 1..3 }} into stock  piles stock, waste
             card play {{ option draw when not empty(stock) {{ {body} }}  again }}  house play"
        );
        Table::from_text(&source).unwrap().count_paths(4, &Pulse::new()).unwrap().paths
    };
    assert_eq!(paths("move 1 from stock to waste"), [1, 1, 1, 0]);
    assert_eq!(paths("move 2 from stock to waste"), [1, 0, 0, 0]);
    assert_eq!(paths("move 1 from stock to waste; move 1 from stock to waste"), [1, 0, 0, 0]);
}

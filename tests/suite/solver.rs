//! Solving, hints and deals.

use std::time::Duration;

use coupes::{Budget, Difficulty, Ending, Error, Prospect, Pulse, Run, Solution, Solver, Table, Verdict};

const BUDGET: Budget = Budget { time: Duration::MAX, states: 60_000, memory: 1 << 30 };

fn solve(solver: &Solver, table: &Table) -> Solution {
    let solution = solver.solve(table, BUDGET, &Pulse::new()).unwrap();
    if solution.verdict == Verdict::Won {
        let mut played = table.clone();
        Run { moves: solution.moves.clone(), ..Run::default() }.perform(&mut played, |_| Ok::<_, Error>(())).unwrap();
        assert!(matches!(played.outcome().unwrap().result, Ending::Won | Ending::Finished));
    }
    solution
}

/// A bundled game with some of its words changed.
fn reduced(game: &str, changes: &[(&str, &str)]) -> Table {
    let source = coupes::games().iter().find(|known| known.name == game).unwrap().source;
    let change = |source: String, &(old, new): &(&str, &str)| {
        assert!(source.contains(old), "{game} no longer has `{old}`");
        source.replace(old, new)
    };
    Table::from_text(&changes.iter().fold(source.to_owned(), change)).unwrap()
}

const SHORT_DECK: (&str, &str) = (
    "deck french into stock",
    "deck {
       value: { number: 1, rank: A }, { number: 2 }, { number: 3 }, { number: 4 }, { number: 5, rank: K }
       kind: { suit: clubs, colour: black }, { suit: spades, colour: black }, { suit: hearts, colour: red }, { suit: diamonds, colour: red }
     } id [number, suit] into stock",
);

fn advice_loses_no_win(mut table: Table, seeds: u64) {
    let (advised, plain) = (Solver::new(&table).unwrap(), Solver::without_advice(&table).unwrap());
    let (more, mut decided) = (std::env::var("COUPES_THOROUGH").map_or(1, |times| times.parse().unwrap()), [0, 0, 0]);
    for seed in 0..seeds * more {
        table.set_seed(seed).unwrap();
        let verdict = solve(&advised, &table).verdict;
        // A win has been replayed, so only a loss needs a second opinion.
        let second = if verdict == Verdict::Lost { solve(&plain, &table).verdict } else { verdict };
        assert!(second == verdict || second == Verdict::Unknown, "seed {seed}");
        decided[second as usize] += 1;
    }
    assert!(decided[0] >= 3 && decided[1] >= 2, "too few wins or losses to show anything: {decided:?}");
}

#[test]
fn klondikes_advice_loses_no_win() {
    advice_loses_no_win(reduced("klondike", &[SHORT_DECK, ("..7", "..3"), ("== 24", "== 14")]), 200);
    advice_loses_no_win(
        reduced("klondike", &[SHORT_DECK, ("..7", "..5"), ("== 24", "== 5"), ("draw = 3", "draw = 1")]),
        200,
    );
}

#[test]
fn freecells_advice_loses_no_win() {
    advice_loses_no_win(
        reduced("freecell", &[SHORT_DECK, ("column[1..8]", "column[1..3]"), ("cell[1..4]", "cell[1..2]")]),
        40,
    );
}

#[test]
fn shenzhens_advice_loses_no_win() {
    let changes = [
        ("number: 1..9", "number: 1..4"),
        (", GD, GD, GD, GD, BD, BD, BD, BD", ""),
        ("column[1..8]", "column[1..3]"),
        ("cell[1..3]", "cell[1..2]"),
    ];
    advice_loses_no_win(reduced("shenzhen", &changes), 40);
}

/// A published brute-force solver, cwmaguire/erl_solitaire_solver, never finished this deal.
#[test]
fn the_deal_that_defeated_brute_force_takes_few_positions() {
    let mut table = Table::open("shenzhen").unwrap();
    table.set_deal("R2 GD B6 R4 RD BD G6 B8 G5 G1 GD B3 R3 GD B7 B5 RD B9 BD G2 R8 R6 R9 P BD RD B1 R7 R1 G3 RD G9 B4 BD G8 G4 GD B2 G7 R5").unwrap();
    let solution = solve(&Solver::new(&table).unwrap(), &table);
    assert_eq!(solution.verdict, Verdict::Won);
    assert!(solution.states < 10_000, "{}", solution.states);
}

#[test]
fn a_saved_position_is_solved_from_where_it_stands() {
    let mut table = Table::open("klondike").unwrap();
    let solver = Solver::new(&table).unwrap();
    table.set_seed(table.find_deal(Some(Difficulty::Winnable), &Pulse::new()).unwrap().seed).unwrap();
    let moves = solve(&solver, &table).moves[..30].to_vec();
    Run { moves, ..Run::default() }.perform(&mut table, |_| Ok::<_, Error>(())).unwrap();
    let saved = Table::from_json(&table.to_json().unwrap()).unwrap();
    assert_eq!(solve(&solver, &saved).verdict, Verdict::Won);
}

const JUGS: &str = "
    players p1
    var big = 0
    var small = 0
    setting goal = 4
    card pour {
      choose {
        option fill { big = 6 }
        option drain { small = 0 }
        option decant { let amount = min(big, 4 - small); big = big - amount; small = small + amount }
        option quit { lose }
      }
      if big == goal { win }
      again
    }
    house pour";

#[test]
fn lost_is_said_only_when_every_position_has_been_tried() {
    let table = Table::from_text(&JUGS.replace("goal = 4", "goal = 3")).unwrap();
    assert_eq!(solve(&Solver::new(&table).unwrap(), &table).verdict, Verdict::Lost);
    let endless = Table::from_text(
        "players p1  var n = 0  card up { option add { n = n + 1 }  if n < 0 { win }  again }  house up",
    )
    .unwrap();
    let solver = Solver::new(&endless).unwrap();
    assert_eq!(solve(&solver, &endless).verdict, Verdict::Unknown);
    let cramped = Budget { states: u64::MAX, memory: 5 << 20, ..BUDGET };
    assert_eq!(solver.solve(&endless, cramped, &Pulse::new()).unwrap().verdict, Verdict::Unknown);
}

#[test]
fn a_solution_has_no_needless_detour() {
    let table = Table::from_text(JUGS).unwrap();
    assert_eq!(solve(&Solver::new(&table).unwrap(), &table).moves.join(" "), "fill decant drain decant fill decant");
}

#[test]
fn a_hint_marks_each_move() {
    let hint = Table::from_text(JUGS).unwrap().hint(Duration::from_secs(600)).unwrap();
    let marks: Vec<_> = hint.moves.iter().map(|(legal, prospect)| (legal.to_string(), *prospect)).collect();
    assert_eq!(
        (&marks[0], &marks[3], hint.hopeless),
        (&("fill".into(), Prospect::Winning), &("quit".into(), Prospect::Losing), false)
    );
    assert!(
        Table::from_text(&JUGS.replace("goal = 4", "goal = 3"))
            .unwrap()
            .hint(Duration::from_secs(600))
            .unwrap()
            .hopeless
    );
}

#[test]
fn a_hint_finds_forced_wins_between_two_players() {
    let nim = |left: u32| {
        let source = format!(
            "players p1, p2  var turn = p1  var left = {left}
             card take {{ option take(n in 1..3 where n <= left) {{ left = left - n }}  if left == 0 {{ win }}  turn = after(turn)  again }}
             house take"
        );
        Table::from_text(&source).unwrap().hint(Duration::from_secs(600)).unwrap()
    };
    let marks: Vec<_> = nim(10).moves.iter().map(|(legal, prospect)| (legal.to_string(), *prospect)).collect();
    assert_eq!(
        (&marks[0], marks[1].1, marks[2].1),
        (&("take 2".into(), Prospect::Winning), Prospect::Losing, Prospect::Losing)
    );
    assert!(nim(8).hopeless);
}

#[test]
fn deals_are_graded_and_their_ids_give_the_same_game_as_their_seed() {
    let table = Table::open("freecell").unwrap();
    let [easy, hard] =
        [Difficulty::VeryEasy, Difficulty::Hard].map(|wanted| table.find_deal(Some(wanted), &Pulse::new()).unwrap());
    assert!(easy.states.unwrap() * 2 < hard.states.unwrap());
    let (mut seeded, mut dealt) = (table.clone(), table);
    seeded.set_seed(hard.seed).unwrap();
    dealt.set_deal(&hard.deal).unwrap();
    let piles = |mut table: Table| (table.advance().unwrap(), crate::support::state(&table)["piles"].clone());
    assert_eq!(piles(seeded), piles(dealt));
}

#[cfg(feature = "cli")]
#[test]
fn seeds_come_in_order_and_ranges_add_up() {
    let folder = crate::support::Folder::new();
    let solve = |seeds: &str, threads: &str| {
        folder
            .run(&["solve", "freecell", "--seeds", seeds, "--threads", threads, "--timeout", "600", "--json"])
            .success()
    };
    assert_eq!(solve("1..6", "3"), solve("1..2", "1") + &solve("3..6", "2"));
}

#[test]
fn of_two_copies_the_solver_takes_the_one_that_play_does() {
    let text = "card x (n: 1)  card y (n: 2)  players ann  piles a, b, waste  pile b holds x, y, x
        card turn-over { move all from b to a one by one }
        card play { option take(card in a where card.n == 1) { move card to waste }; if top(a) == x { win } else { lose } }
        house turn-over, play";
    let table = Table::from_text(text).unwrap();
    assert_eq!(solve(&Solver::new(&table).unwrap(), &table).verdict, Verdict::Won);
}

#[test]
fn tokens_and_counters_keep_positions_apart() {
    for text in [
        // A destroyed token is still what it was.
        "card ant (power: 1)  card bee (power: 2)  piles board  var last  house x
         card x { choose { option a { create ant in board }; option b { create bee in board } }
                  last = top(board); destroy last; option go; if last.power == 2 { win } else { lose } }",
        // A counter that nothing reads gives a move.
        "card wolf  card rock  pile den holds wolf, rock, wolf  piles bin  var mark[cards] = 0  house x
         card x { choose { option rest; option paint { mark[top(den)] = 1 } }
                  option take(card in den where card == wolf) { move card to bin }
                  if top(den) == rock { win } else { lose } }",
        // So does one that holds a copy.
        "card wolf  card sword  pile den holds wolf, wolf  pile rack holds sword  var wearer[cards]  house x
         card x { option equip(card in den) { wearer[sword] = card }; option offer(card in den) { destroy card }
                  if exists(owner(wearer[sword])) { win } else { lose } }",
        // Piles that are alike carry their counters with them.
        "card gem  pile bag holds gem  piles row[1..2]  var height[row] = 0  house x
         card x { height[row[2]] = 1; option put(pile in row) { move gem to pile }; option go
                  if height[owner(gem)] == 1 { win } else { lose } }",
    ] {
        let fingerprint = Table::from_text(&format!("players ann  {text}")).unwrap().fingerprint();
        let advice =
            if text.contains("row[") { format!("advice for \"{fingerprint}\" {{ alike row }}") } else { String::new() };
        let table = Table::from_text(&format!("players ann  {text}  {advice}")).unwrap();
        assert_eq!(solve(&Solver::new(&table).unwrap(), &table).verdict, Verdict::Won, "{text}");
    }
}

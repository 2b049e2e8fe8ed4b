//! What a player is shown, remembers and can play, and what a bot makes of it.

use coupes::{Detail, Progress, Run, Style, Table};

use crate::{generate::Random, support::state};

/// All that a viewer can be shown of a run: its trace with reasons, the picture and the JSON.
fn shown(mut table: Table, viewer: &str, run: &Run) -> String {
    let mut steps = Vec::new();
    table.view_as(Some(viewer)).unwrap();
    table.watch(Detail::Reasons);
    let keep = |table: &mut Table| {
        steps.extend(table.last_step().cloned());
        Ok::<_, coupes::Error>(())
    };
    run.perform(&mut table, keep).unwrap();
    let decision = table.decision().unwrap();
    let picture = coupes::picture(&table, decision.as_ref(), Style::default());
    coupes::trace(&steps, Style::default()) + &picture + &table.to_json().unwrap()
}

#[test]
fn deals_that_differ_only_in_hidden_cards_look_the_same() {
    let rules = "deck { number: 1..9 } into stock
        players ann, bob  hands seen by owner
        piles stock seen by nobody, row, aside[players] seen by owner
        var peeked  var group
        card deal { shuffle stock; move 2 from stock to ann; move 2 from stock to bob; move 1 from stock to row face down }
        card peek {
          peeked = top(stock)
          group = stack(bottom(bob))
          if top(stock).number > 0 and peeked.number > 0 { say count(group) to bob }
          if exists(group) { exchange top(bob) with top(row); turn top(bob) face up; turn top(row) face down }
          (aside[bob]) tricks bob
        }
        card hide { option hide(card in bob) by bob { move card to aside[bob] } }
        card pick { option pick(cards in [stack(top(bob))]) by bob }
        card wait { option wait(card in bob) by bob }
        house deal, peek, hide, pick, wait";
    let view = |viewer, deal: &str, moves: &str, reverse| {
        let mut table = Table::from_text(rules).unwrap();
        table.set_deal(deal).unwrap();
        shown(table, viewer, &Run { moves: coupes::split_moves(moves), reverse, ..Run::default() })
    };
    for reverse in [false, true] {
        let one = |viewer| view(viewer, "1 2 3 4 5 6 7 8 9", "hide 4; pick [5]", reverse);
        let other = |viewer| view(viewer, "1 2 9 8 7 6 5 4 3", "hide 8; pick [7]", reverse);
        assert_eq!(one("ann"), other("ann"));
        assert_ne!(one("bob"), other("bob"));
    }
}

#[test]
fn a_view_of_a_bundled_game_has_no_chance_and_no_history() {
    for game in coupes::games() {
        let (mut table, mut random) = (Table::open(game.name).unwrap(), Random::new(1));
        table.set_seed(987_654_321).unwrap();
        for _ in 0..5 {
            if table.advance().unwrap() == Progress::Decision {
                let chosen = random.pick(&table.decision().unwrap().unwrap().moves);
                table.play(&chosen.to_string()).unwrap();
            }
        }
        let Some(viewer) = table.players().next().map(str::to_owned) else { continue };
        table.view_as(Some(&viewer)).unwrap();
        let view = state(&table);
        assert!(["seed", "draws", "deal", "history", "tests"].iter().all(|key| view.get(key).is_none()));
        assert_eq!(table.moves_played().count(), 0);
    }
}

#[test]
fn other_hands_of_hearts_are_hidden() {
    let mut table = Table::open("hearts").unwrap();
    table.advance().unwrap();
    let labels =
        |hand| -> Vec<String> { table.zone(hand).unwrap().cards().map(|(card, _)| card.unwrap().label()).collect() };
    let (own, others) = (labels("p1"), ["p2", "p3", "p4"].map(labels).concat());
    let view = shown(Table::open("hearts").unwrap(), "p1", &Run::default());
    let (drawn, json) = view.split_once("{\n").unwrap();
    assert!(own.iter().all(|label| drawn.contains(label)) && !others.iter().any(|label| drawn.contains(label)));
    let json: serde_json::Value = serde_json::from_str(&format!("{{{json}")).unwrap();
    assert_eq!(json["players"]["p2"], serde_json::Value::from(vec![(); 13]));
}

#[test]
fn an_error_in_a_step_names_no_hidden_card() {
    let source = "card secret (cost: 41)  players p1  piles stock seen by nobody  pile stock holds secret
        card count { score top(stock).cost / 0 }  house count";
    let mut table = coupes::Table::from_text(source).unwrap();
    assert!(table.step().unwrap_err().diagnostics()[0].message.contains("41"));
    table.view_as(Some("p1")).unwrap();
    assert_eq!(table.step().unwrap_err().diagnostics()[0].message, "division of ? by zero");
}

const TABLE: &str = "deck { n: 1..6 } into stock  players ann, bob, cy  team pair: ann, cy  var turn = ann
    hands seen by owner  piles stock seen by nobody, row, box seen by nobody, rack[players] sorted seen by team";

fn dealt(rules: &str, deal: &str) -> Table {
    let mut table = Table::from_text(&format!("{TABLE}\n{rules}")).unwrap();
    table.set_deal(deal).unwrap();
    table
}

/// A pile as ann knows it after some moves.
fn pile(rules: &str, moves: &str, pile: &str) -> String {
    let mut table =
        dealt(&format!("card deal {{ shuffle stock }}  card a {{ {rules} }}  house deal, a"), "1 2 3 4 5 6");
    Run { moves: coupes::split_moves(moves), ..Run::default() }
        .perform(&mut table, |_| Ok::<_, coupes::Error>(()))
        .unwrap();
    let mut table = Table::from_json(&table.to_json().unwrap()).unwrap();
    table.view_as(Some("ann")).unwrap();
    let word = |card: coupes::Card<'_>| if card.is_remembered() { format!("<{}>", card.label()) } else { card.label() };
    let words: Vec<String> = table.zone(pile).unwrap().cards().map(|(card, _)| card.map_or("?".into(), word)).collect();
    words.join(" ")
}

#[test]
fn a_card_is_known_for_as_long_as_it_can_be_followed() {
    let seen = "move 1 from stock to row; move 1 from row to bob; move 1 from stock to bob";
    assert_eq!(pile(seen, "", "bob"), "<1> ?");
    assert_eq!(pile(&format!("{seen}; move 1 from bottom of bob to box"), "", "box"), "<1>");
    assert_eq!(pile(&format!("{seen}; exchange bob with cy"), "", "cy"), "<1> ?");
    assert_eq!(pile(&format!("{seen}; move all from bob to box; shuffle box"), "", "box"), "? ?");
    let choice = format!(
        "{seen}; move 1 from stock to bob; choose by bob {{
        option play(card in bob) {{ move card to row }}; option hide(card in bob) {{ move card to box }} }}"
    );
    assert_eq!(pile(&choice, "play 2", "bob"), "? <1>");
    assert_eq!(pile(&choice, "play 1", "bob"), "? ?");
    assert_eq!(pile(&choice, "hide 2", "bob"), "? ?");
    assert_eq!(pile("show top(stock) to ann; move 2 from stock to rack[bob]", "", "rack[bob]"), "? <1>");
    assert_eq!(pile("show top(stock) to bob; move 2 from stock to rack[bob]", "", "rack[bob]"), "? ?");
    assert_eq!(pile("move 2 from stock to rack[cy]", "", "rack[cy]"), "1 2");
    assert_eq!(pile("move 2 from stock to row; turn top(row) face down", "", "row"), "2 ?");
}

#[test]
fn a_step_back_forgets_what_the_step_showed() {
    let mut table = dealt("card a { shuffle stock }  card b { show top(stock) }  house a, b", "1 ...");
    table.view_as(Some("ann")).unwrap();
    table.step().unwrap();
    let before = table.to_json().unwrap();
    table.step().unwrap();
    assert_eq!(state(&table)["remembered"], serde_json::json!({ "stock": [5] }));
    table.step_back().unwrap();
    assert_eq!(table.to_json().unwrap(), before);
}

#[test]
fn a_hidden_card_is_taken_by_its_place() {
    let rules =
        "card a { shuffle stock; move 2 from stock to bob; bob tricks box; box tricks bob; move all from box to bob }
        card b { option steal(card in bob) { move card to row } }  house a, b";
    let mut table = dealt(rules, "3 5 ...");
    table.advance().unwrap();
    let mut seen = table.clone();
    seen.view_as(Some("ann")).unwrap();
    let moves = |table: &mut Table| {
        table.decision().unwrap().unwrap().moves.iter().map(|legal| legal.words[1].clone()).collect::<Vec<_>>()
    };
    assert_eq!(moves(&mut table), ["5", "3"]);
    assert_eq!(moves(&mut seen), ["bob[1]", "bob[2]", "bob[3]", "bob[4]"]);
    assert_eq!(seen.play("steal 3").unwrap_err().diagnostics()[0].message, "`steal 3` is not legal here");
    table.play("steal bob[3]").unwrap();
    assert_eq!(state(&table)["players"]["bob"], serde_json::json!(["5", "3", "3"]));
    assert_eq!(table.moves_played().collect::<Vec<_>>(), ["steal bob[3]"]);
}

#[test]
fn a_place_in_a_sorted_pile_may_be_any_of_its_cards() {
    let taken = |seed: u64| {
        let mut table = dealt(
            "card a { shuffle stock; move 3 from stock to rack[bob]; option steal(card in rack[bob]) { move card to row } }  house a",
            "1 2 3 ...",
        );
        table.set_seed(seed).unwrap();
        table.advance().and_then(|_| table.play("steal rack[bob][1]")).unwrap();
        state(&table)["piles"]["row"][0].to_string()
    };
    assert_eq!((0..20).map(taken).collect::<std::collections::HashSet<_>>().len(), 3);
}

#[test]
fn an_explanation_keeps_what_is_public_and_drops_what_came_from_a_hidden_card() {
    let rules = "plan test(n) { if n == 9 { draw }; if count(box) > 7 { draw } }
        card a { shuffle stock; move 1 from stock to ann }
        card b {
          let n = top(stock).n; let own = top(ann).n
          test(n)
          if n > 0 { if count(row) > 8 { draw } }
          option go
          if n == own { draw }
          if own == 9 { draw }
        }  house a, b";
    let view = shown(dealt(rules, "1 2 ..."), "ann", &Run { moves: vec!["go".into()], ..Run::default() });
    let reasons: Vec<&str> = view.lines().filter_map(|line| line.trim().strip_prefix("· ")).collect();
    assert_eq!(reasons, ["no: count(box) > 7 (count(box) is 0)", "no: own == 9 (own is 1)"]);
}

/// The share of 120 games that a bot wins for ann, by guessing a number after some plans.
fn guessed(before: &str, answer: &str) -> f64 {
    let rules = format!(
        "{TABLE}  var it  var secret seen by nobody  card a {{ shuffle stock; {before}
         option guess(k in 1..6) {{ if k == {answer} {{ win ann }} else {{ win bob }} }} }}  house a"
    );
    let simulation = coupes::Simulation {
        games: 120,
        bots: vec![("ann".into(), "mcts".into())],
        playouts: 60,
        ..Default::default()
    };
    Table::from_text(&rules).unwrap().simulate(&simulation, &coupes::Pulse::new()).unwrap().seats[0].wins.mean()
}

#[test]
fn a_bot_reads_nothing_that_is_hidden() {
    for (before, answer) in [
        ("it = top(stock)", "it.n"),
        ("it = card(\"3\")", "position(it)"),
        ("secret = top(stock).n", "secret"),
        ("let n = top(stock).n", "n"),
        ("pick n in 1..6 at random { secret = n }", "secret"),
        ("option hide(n in 1..6) by bob secretly { secret = n }", "secret"),
        ("show top(stock) to bob; say top(stock).n to bob", "top(stock).n"),
        ("show stock; pick c in stock at random { move c to box }", "top(box).n"),
        ("show stock; option hide(n in 1..6) by bob secretly { move stock[n] to box }", "top(box).n"),
        (
            "show stock; pick n in 1..6 at random { secret = n }; move first c in stock where c.n == secret to box",
            "top(box).n",
        ),
        ("pick c in stock at random { create c in box }", "top(box).n"),
        ("show stock; pick c in stock at random { create c in box }", "top(box).n"),
    ] {
        assert!(guessed(before, answer) < 0.3, "{before}");
    }
}

#[test]
fn a_bot_uses_all_that_it_has_seen_or_been_told() {
    for (before, answer) in [
        ("say top(stock).n to ann", "top(stock).n"),
        ("it = top(stock).n", "top(stock).n"),
        ("secret = top(stock).n; show top(stock) to ann; shuffle stock", "secret"),
        ("let n = top(stock).n; move 1 from stock to rack[cy]", "n"),
        ("move 5 from stock to row", "top(stock).n"),
        ("option hide(n in 1..6) secretly { secret = n }", "secret"),
        (
            "move 1 from stock to ann; move 1 from ann to bob; move 1 from stock to bob; shuffle stock
          option play(card in bob) by bob { move card to row }; move all from stock to row",
            "top(bob).n",
        ),
    ] {
        assert!(guessed(before, answer) > 0.97, "{before}");
    }
}

/// The share of games that ann's bot wins in a whole table.
fn wins(rules: &str, games: u64) -> f64 {
    let simulation =
        coupes::Simulation { games, bots: vec![("ann".into(), "mcts".into())], playouts: 60, ..Default::default() };
    let rules = format!("players ann, bob  {rules}");
    Table::from_text(&rules).unwrap().simulate(&simulation, &coupes::Pulse::new()).unwrap().seats[0].wins.mean()
}

#[test]
fn a_bot_cannot_guess_a_coin_that_it_did_not_see() {
    let guess = |answer: &str| {
        format!("option guess(k in 1..2) by ann {{ if k == {answer} {{ win ann }} else {{ win bob }} }}")
    };
    let (boxed, secret) = (guess("top(box).n"), guess("secret"));
    let piles = "deck { n: 1..2 } into stock  piles stock seen by nobody, box seen by nobody";
    for rules in [
        format!("{piles}  card a {{ pick c in stock at random {{ move c to box }}; shuffle stock; {boxed} }}"),
        format!("card a {{ pick secret in 1..2 at random {{ {secret} }} }}"),
        format!(
            "card rock (n: 1)  card paper (n: 2)  piles box seen by nobody  card a {{ choose by bob {{
               option r secretly {{ create rock in box }}; option p secretly {{ create paper in box }} }}; {boxed} }}"
        ),
        format!(
            "var secret seen by nobody  card b {{ option hide(n in 1..2) by bob secretly {{ secret = n }} }}
             card a {{ if secret == 1 {{ say 1 to bob }}; {secret} }}"
        ),
    ] {
        let house = if rules.contains("card b") { "b, a" } else { "a" };
        let share = wins(&format!("{rules}  house {house}"), 200);
        assert!((0.35..0.65).contains(&share), "{share}: {rules}");
    }
}

#[test]
fn a_bot_supposes_an_answer_that_was_given_in_secret() {
    let rules = "var secret = 0 seen by nobody  house a  card a { ask secret as number where secret > 0 by bob secretly
        choose by ann { option no { win bob }; option yes { if secret > 0 { win ann } else { win bob } } } }";
    let mut table = Table::from_text(&format!("players ann, bob  {rules}")).unwrap();
    table.play("secret 5").unwrap();
    let worlds = table.worlds(10, &mut coupes::Dice::of(&table)).unwrap();
    assert!(!worlds.is_empty() && worlds.iter().all(|world| state(world)["variables"]["secret"].as_f64() > Some(0.0)));
}

#[test]
fn a_bot_keeps_what_it_was_told_of_a_secret_through_a_long_game() {
    let rules = "var secret seen by nobody  var noise seen by nobody  var round = 0  house a, b, c
        card a { option hide(n in 1..3) by bob secretly { secret = n }; say secret }
        card b { option hum(n in 1..2) by bob secretly { noise = n }; option wait(n in 1..2) by ann { round = round + 1 }
          if round < 80 { again } }
        card c { option guess(k in 1..3) by ann { if k == secret { win ann } else { win bob } } }";
    assert_eq!(wins(rules, 4), 1.0);
}

#[test]
fn an_explanation_does_not_tell_whether_a_hidden_branch_failed() {
    let rules = "var it  house a
        card a { { if top(stock).n > 3 { require count(row) == 5 }; if count(row) == 0 { shuffle box } } otherwise { shuffle box } }";
    let [low, high] = ["2 ...", "6 ..."].map(|deal| {
        let mut table = dealt(&format!("card s {{ shuffle stock }} {}", rules.replace("house a", "house s, a")), deal);
        table.view_as(Some("ann")).unwrap();
        table.watch(Detail::Reasons);
        table.step().unwrap();
        table.step().unwrap();
        coupes::trace(&[table.last_step().unwrap().clone()], Style::default())
    });
    assert_eq!(low, high);
}

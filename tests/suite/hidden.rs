//! A table shown as one player gives nothing hidden away.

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

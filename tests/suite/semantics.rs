//! What the language reference says of values, actions and choices.

use coupes::{Code, Detail, Effect, Table};

use crate::support::state;

const TABLE: &str = "deck { number: 1..6 } into stock
    card odd (suit: \"♣\u{FE0E}\", text: \"e\u{301}\", minor: { rank: Q }, none: null)
    order rank: 2, Q, A  players ann, bob  piles stock, waste, box sorted, row[1..2]  var turn = ann";

/// The table after one step of a plan, with and without optimisation.
fn stepped(plan: &str) -> [Table; 2] {
    [Detail::Effects, Detail::Reasons].map(|detail| {
        let source = format!("{TABLE}  card go {{ {plan} }}  house odd, go");
        let mut table = Table::from_text(&source).unwrap_or_else(|error| panic!("{plan}: {error}"));
        table.watch(detail);
        table.advance().unwrap_or_else(|error| panic!("{plan}: {error}"));
        table
    })
}

#[test]
fn values() {
    let cases = [
        ("[0.1 + 0.2 == 0.3, 7 == 7.0, 1e40 < 2e40]", "[true, true, true]"),
        ("[7 / 2, floor(-7 / 2), -7 mod 3, 2 + 3 * 4, 1 - 2 - 3]", "[3.5, -4, 2, 14, -4]"),
        ("9223372036854775807 + 1", "9223372036854775808"),
        ("[previous.suit == \"♣\", previous.text == \"é\", previous.rank < A]", "[true, true, true]"),
        (
            "[previous.none == previous.none, next.number != 1, next.number < 1, next.number >= 1]",
            "[false, true, false, false]",
        ),
        ("[next.number + 1, top(waste), row[count(stock)]]", "[missing, missing, missing]"),
        ("[false and 1 / 0 > 0, true or 1 / 0 > 0, every c in waste where false]", "[false, true, true]"),
        (
            "[stock[2], position(stock[2]), beneath(top(stock)), above(stock[4]), below(stock[2])]",
            "[2, 2, 5, [5, 6], [1]]",
        ),
        ("[after(bob), before(row[1]), owner(top(stock)), row[2].index]", "[ann, row[2], stock, 2]"),
        ("each c in stock where c.number mod 2 == 0 of c.number * 10", "[20, 40, 60]"),
        ("[least c in stock by c.number mod 3, greatest c in stock by c.number mod 3]", "[3, 2]"),
        ("run a on b in stock where b.number > 3", "[4, 5, 6]"),
        (
            "[count(house), ordinal(previous.rank), sum n in [1, nothing, 2] of n, top(stock) == \"6\"]",
            "[2, 2, 3, true]",
        ),
    ];
    for (value, expected) in cases {
        for table in stepped(&format!("say {value}")) {
            assert_eq!(table.last_step().unwrap().effects, [Effect::Say { text: expected.into() }], "{value}");
        }
    }
}

#[test]
fn actions() {
    let cases = [
        ("move 3 from stock to waste", "123", "456"),
        ("move 3 from stock to waste one by one", "123", "654"),
        ("move 2 from bottom of stock to waste; move 2 from stock to bottom of waste", "34", "5612"),
        ("move 2 from bottom of stock to bottom of waste one by one", "3456", "21"),
        ("move up to 9 from stock to waste", "", "123456"),
        ("move 1 from stock to bottom of stock", "612345", ""),
        ("move [stock[5], stock[2]] to waste; move stack(stock[3]) to bottom of waste", "13", "4652"),
        ("move all from stock to box one by one; move 2 from box to waste", "", "56"),
        ("exchange stock[1] with stock[3]", "321456", ""),
        ("move 1 from stock to waste; exchange stock with waste", "6", "12345"),
        (
            "{ move 4 from stock to waste; move 4 from stock to waste } otherwise move 1 from stock to waste",
            "12345",
            "6",
        ),
        ("for c in stock where count(waste) == 0 { move c to waste }", "", "123456"),
        ("let n = count(stock); move 2 from stock to waste; move n - 5 from stock to waste", "123", "564"),
        ("move 1 from stock to waste; draw; move all from stock to waste", "12345", "6"),
    ];
    for (plan, stock, waste) in cases {
        for table in stepped(plan) {
            let ids =
                |pile| -> String { table.zone(pile).unwrap().cards().filter_map(|(card, _)| card?.id()).collect() };
            assert_eq!([ids("stock"), ids("waste")], [stock, waste], "{plan}");
        }
    }
}

#[test]
fn choices() {
    let cases = [
        ("option a(n in 1..2); option b(m in [2, 5] where m > 2)", "a 1; a 2"),
        ("choose { option b; option a(c in stock where c.number > 4) }", "b; a 5; a 6"),
        (
            "choose { for pile in row { option to(n in 1..2) when n >= pile.index } }",
            "to row[1] 1; to row[1] 2; to row[2] 2",
        ),
        ("option take(n in 5..8) { move n from stock to waste }", "take 5; take 6"),
        ("option a { require false } otherwise option b", "b"),
        ("{ option a otherwise option b }; option c(n in 1..2); require count(stock) == 6", "a"),
        ("option pair(cards in [[stock[1], stock[2]]], text in [\"two words\"])", "pair [1,2] \"two words\""),
        ("option lay(c in join(cards(stock), cards(stock)) where c.number < 3)", "lay 1; lay 2"),
    ];
    for (plan, expected) in cases {
        for mut table in stepped(plan) {
            let moves: Vec<String> = table.decision().unwrap().unwrap().moves.iter().map(ToString::to_string).collect();
            assert_eq!(moves.join("; "), expected);
            table.play(&moves[0].to_uppercase()).unwrap();
        }
    }
}

#[test]
fn a_card_that_a_step_back_returns_to_a_hand_is_found_there() {
    let rules = "card gem { score 1 }  player ann holds gem
        card take { if owner(gem) == ann { perform top(ann); trick ann by move } }  house take";
    let mut table = Table::from_text(rules).unwrap();
    table.step().unwrap();
    let after = state(&table);
    let mut table = Table::from_json(&after.to_string()).unwrap();
    table.step_back().unwrap();
    table.step().unwrap();
    assert_eq!(state(&table), after);
}

#[test]
fn copies_in_a_sorted_pile_keep_their_faces() {
    for by in ["", "card other { trick ann by move }"] {
        let rules = format!(
            "card x  player ann holds x, x, x  hands sorted  piles waste  faceDown {{ ann: [1] }}  {by}
            card a {{ move ann[2] to waste }}  card b {{ move bottom(ann) to waste; move all from waste to ann }}  house a, b"
        );
        let mut table = Table::from_text(&rules).unwrap();
        let mut earlier = Vec::new();
        for _ in 0..2 {
            earlier.push(state(&table));
            table.step().unwrap();
            table = Table::from_json(&table.to_json().unwrap()).unwrap();
        }
        while table.step_back().unwrap() {
            assert_eq!(state(&table), earlier.pop().unwrap());
        }
    }
}

#[test]
fn a_move_is_never_taken_for_another() {
    let table = |parameters: &str| {
        Table::from_text(&format!("piles b[x: 1..11, y: 1..11]  card a {{ option go({parameters}) }}  house a"))
            .unwrap()
    };
    let cases = [("x in [1], y in [11]", "go 11 1", "GO 1 11"), ("x in [b[1, 11]]", "go b[11,1]", "go b 1 11")];
    for (parameters, wrong, right) in cases {
        assert_eq!(table(parameters).play(wrong).unwrap_err().code(), Code::IllegalMove);
        table(parameters).play(right).unwrap();
    }
    assert_eq!(table("x in [1, \"1\"]").play("go 1").unwrap_err().code(), Code::Plan);
}

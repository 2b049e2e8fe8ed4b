//! Each lint finds its mistake, points at it, and keeps quiet about what only resembles it.

use coupes::{Code, Diagnostic, Severity, Table};

use crate::support::Folder;

/// The text under each warning, all of which must have this code.
#[track_caller]
fn marked(code: Code, text: &str) -> Vec<String> {
    let lints = Table::from_text(text).unwrap().lints();
    for lint in &lints {
        assert_eq!((lint.code, lint.severity), (code, Severity::Warning), "{lint:?}");
        assert!(lint.help.is_some(), "{lint:?}");
    }
    lints.iter().map(|lint| lint.places[0].text().to_owned()).collect()
}

#[track_caller]
fn only(text: &str) -> Diagnostic {
    let mut lints = Table::from_text(text).unwrap().lints();
    assert_eq!(lints.len(), 1, "{lints:#?}");
    lints.remove(0)
}

#[track_caller]
fn quiet(text: &str) {
    assert_eq!(Table::from_text(text).unwrap().lints(), [], "{text}");
}

#[test]
fn cards_and_players_that_nothing_reaches() {
    assert_eq!(marked(Code::Unreachable, "card a  card lost  house a"), ["lost"]);
    let text = "card a { house tricks plum }  card b  card c { house tricks green }  card d  house a
                player plum holds b  player mustard holds c  player green holds d";
    assert_eq!(marked(Code::Unreachable, text), ["mustard", "green"]);
    let counted = only("card a { say count(plum) }  card b { say 1 }  player plum holds b  house a");
    assert_eq!(counted.message, "the plan of `b` can never run");
}

#[test]
fn a_field_reaches_only_the_players_that_it_names() {
    let text = "card a (to: plum) { house tricks this.to }  card b  card c  house a
                player plum holds b  player mustard holds c";
    assert_eq!(marked(Code::Unreachable, text), ["mustard"]);
}

#[test]
fn what_is_reached_in_other_ways_is_left_alone() {
    let seated = "card b  card c  player plum holds b  player mustard holds c  house a";
    quiet(&format!("{seated}  card a {{ house tricks (greatest player in players by count(player)) }}"));
    quiet(&format!("{seated}  var turn = plum  card a {{ house tricks after(turn) }}"));
    quiet(&format!("{seated}  setting victim = \"plum\"  card a {{ house tricks victim }}"));
    quiet("card model (cost: 1)  card a { say model.cost }  house a");
    quiet("deck french  house AS");
    quiet("deck { rank: 1..3 }  house \"1\"");
    quiet("card shared  player plum holds shared");
    quiet("include hearts");
}

const COSTS: &str =
    "card a (cost: 1, suit: clubs, rank: J)  card b (cost: 5, suit: hearts, rank: Q)  order rank: J, Q, K
                     var n = 0  house a, b, c";

fn conditional(condition: &str) -> String {
    format!("{COSTS}  card c (cost: 3, suit: clubs) {{ if {condition} {{ n = n + 1 }} }}")
}

#[test]
fn conditions_that_come_out_one_way() {
    for (condition, message) in [
        ("true", "always true"),
        ("2 < 1", "always false"),
        ("previous.cost > 5", "always false"),
        ("previous.rank >= \"K\"", "always false"),
        ("count(house) >= 0", "always true"),
        ("n < 1 and n > 2", "always false"),
        ("n != 1 or n != 2", "always true"),
        ("exists(next) and not exists(next)", "always false"),
        ("previous.suit == clubs and previous.suit == hearts", "always false"),
        ("this.cost < 4", "always true for the cards that have this plan"),
        ("previous.suit == previous.suit", "with itself"),
        ("n != n", "with itself"),
    ] {
        let lint = only(&conditional(condition));
        assert_eq!((lint.code, lint.places[0].text()), (Code::ConstantCondition, condition));
        assert!(lint.message.contains(message), "{condition}: {lint}");
    }
    let part = conditional("n == 1 or previous.cost < 0");
    assert_eq!(marked(Code::ConstantCondition, &part), ["previous.cost < 0"]);
    let guard = format!("{COSTS}  card c {{ option pick(k in 1..3) when k > 2 and k < 1 }}");
    assert_eq!(marked(Code::ConstantCondition, &guard), ["k > 2 and k < 1"]);
}

#[test]
fn conditions_in_json_are_linted_alike() {
    let table = r#"{"house": [{"suit": "clubs"}, {"suit": "cups", "plan": "if this.suit == \"clubs\" { say 1 }"}]}"#;
    let lints = Table::from_json(table).unwrap().lints();
    assert_eq!(lints.iter().map(|lint| lint.places[0].text()).collect::<Vec<_>>(), [r#"this.suit == \"clubs\""#]);
}

#[test]
fn conditions_that_can_go_both_ways_are_left_alone() {
    for condition in [
        "this.suit == previous.suit",
        "previous.cost >= 1",
        "n > 1 and n < 2",
        "n < 1 or n >= 1",
        "n == 9007199254740993 and n != 9007199254740992",
        "this.cost < 4 and n == 1",
        "previous.rank < \"Q\"",
        "previous.suit == clubs and next.suit == hearts",
    ] {
        quiet(&conditional(condition));
    }
    quiet(
        "card a (cost: 1) { if this.cost < 3 { say 1 } }  card b (cost: 5) { if this.cost < 3 { say 1 } }  house a, b",
    );
    quiet("plan p(x) { if x == 1 { say x } }  card a { p(1) }  house a");
    quiet("card a { while true { draw } }  card b { require false otherwise say 1 }  house a, b");
}

#[test]
fn a_condition_that_a_setting_settles_is_no_mistake() {
    let settings =
        "setting fast = true  setting loud = true  setting level = 1  let is-on(x) = x  let top-level = level";
    for condition in ["fast", "level > 2", "top-level == 1", "fast and not loud", "is-on(fast) and not is-on(loud)"] {
        quiet(&format!("{settings}  {}", conditional(condition)));
    }
    quiet(
        "setting level = 1  card a (n: 1)  card b (n: 2)  house a, b  plan when this.n <= level { if this.n == 1 { say 1 } }",
    );
}

#[test]
fn loops_of_tricks_that_cannot_end() {
    let hands = "player plum holds b  player mustard holds c  house a  card b { house tricks mustard }";
    let behind_a_choice = only(&format!(
        "{hands}  card a {{ option go by plum {{ house tricks plum }} }}  card c {{ say 1; house tricks plum }}"
    ));
    assert_eq!(behind_a_choice.code, Code::EndlessLoop);
    assert_eq!(behind_a_choice.message, "this loop of tricks cannot end: b → c → b");
    assert_eq!(behind_a_choice.places[0].text(), "house tricks plum");
    let conditional = only(
        "card a (suit: clubs)  card b (suit: clubs) { house tricks plum when this.suit == previous.suit }
         player plum holds b  house a, b",
    );
    assert_eq!(conditional.message, "this loop of tricks cannot end: b → b");
}

#[test]
fn loops_that_end_are_left_alone() {
    quiet("card a { house tricks plum by move }  player plum holds a  house a");
    quiet("card a { house tricks plum when count(house) < 50 }  player plum holds a  house a");
    quiet("card a { house tricks plum }  card stop { draw }  player plum holds stop, a  house a");
    quiet(
        "card a { house tricks plum }  card b { mustard tricks plum by move }  player plum holds b, a  players mustard  house a",
    );
}

#[test]
fn values_that_differ_only_in_case_or_spacing() {
    let lint = only("house (suit: Clubs), (suit: clubs, n: 1), (suit: clubs, n: 2)");
    assert_eq!((lint.code, lint.places[0].text()), (Code::LookalikeValues, "Clubs"));
    assert_eq!(lint.help.unwrap(), "if they are one value, write `clubs` here too");
    let nested = r#"house (diet: { tags: ["dairy free"] }), (diet: { tags: ["dairy  free "] })"#;
    assert_eq!(marked(Code::LookalikeValues, nested), [r#""dairy  free ""#]);
    assert_eq!(marked(Code::LookalikeValues, "deck french  house (suit: Hearts)"), ["Hearts"]);
    quiet("house (suit: clubs, name: Clubs), (suit: \"♣\"), (suit: \"♣\u{FE0E}\")");
}

#[test]
fn numbers_beside_digits_as_text() {
    let lint = only(r#"house (cost: 1), (cost: 2), (cost: "3")"#);
    assert_eq!((lint.code, lint.places[0].text(), lint.places[1].text()), (Code::MixedDigits, r#""3""#, "1"));
    assert_eq!(marked(Code::MixedDigits, "deck french  house (rank: 7)"), ["7"]);
    quiet(r#"house (rank: 7), (rank: J), (rank: "007"), (code: "7")"#);
}

#[test]
fn a_large_table_gets_the_first_twenty_of_each() {
    let card = |n: usize| format!("card c{n} (n: {n}) {{ if previous.n < -{} {{ say 1 }} }}\n", n + 1);
    let lints = Table::from_text(&((0..3_000).map(card).collect::<String>() + "house c0")).unwrap().lints();
    let count = |code: Code| lints.iter().filter(|lint| lint.code == code).count();
    assert_eq!((count(Code::Unreachable), count(Code::ConstantCondition), lints.len()), (20, 20, 40));
}

#[test]
fn an_included_table_may_have_more_than_is_used() {
    let folder = Folder::with("shared.coupes", "card a  card b  player plum holds nothing");
    folder.write("table.coupes", "include \"shared.coupes\"  house a");
    assert_eq!(Table::open(folder.path("table.coupes")).unwrap().lints(), []);
}

#[cfg(feature = "cli")]
#[test]
fn check_shows_lints_and_fails_on_them_only_if_asked() {
    let folder = Folder::with("table.coupes", "card a\ncard lost\nhouse a\n");
    let ran = folder.run(&["check", "table.coupes"]);
    assert_eq!(ran.status, 0);
    assert!(ran.err.contains("warning[unreachable]") && ran.err.contains("table.coupes:2:6"), "{}", ran.err);
    assert_eq!(folder.run(&["check", "table.coupes", "--json"]).json()["code"], "unreachable");
    folder.run(&["check", "table.coupes", "--deny-warnings"]).failure();
}

#[test]
fn an_event_or_a_gift_that_has_only_one_end() {
    let table = |plan: &str, step: &str| {
        format!("card imp {{ {plan} }}  pile bin holds imp  card step {{ {step} }}  house step")
    };
    let loose = |plan, step| marked(Code::LooseEvent, &table(plan, step));
    assert_eq!(loose("on died { draw }", "tell bin dide"), ["died", "dide"]);
    assert_eq!(loose("gives bonus = 1", "perform imp"), ["bonus"]);
    assert!(loose("on died { draw }; gives bonus = 1", "tell bin died; say imp.bonus").is_empty());
}

#[test]
fn guards_and_variables_that_give_hidden_things_away() {
    let table = |rules: &str| {
        format!(
            "deck {{ n: 1..4 }} into stock  players ann, bob  hands seen by owner  piles stock seen by nobody, row
             var turn = ann  var total = 0  var secret = 0 seen by nobody  let worth(card) = card.n
             card a {{ shuffle stock; move 2 from stock to players one by one; {rules} }}  house a"
        )
    };
    for (rules, leak) in [
        ("option go when top(stock).n > 2", "top(stock).n"),
        ("option steal(card in bob where card.n > 2)", "card.n"),
        ("turn = bob; option steal(card in after(turn) where worth(card) > 2)", "worth(card)"),
        ("option go(k in 1..secret)", "secret"),
        ("let n = top(stock).n; total = n + 1", "top(stock).n"),
        ("total = sum card in ann of card.n", "card.n"),
        ("option go(k in 1..3) secretly { total = k }", "k"),
    ] {
        assert_eq!(marked(Code::Leak, &table(rules)), [leak], "{rules}");
    }
    for rules in [
        "option play(card in turn where card.n > 2) { move card to row; total = card.n }",
        "option steal(card in bob) when count(stock) > 1 { move card to ann }",
        "show top(stock) to ann; option go when top(stock).n > 2",
        "secret = top(stock).n; total = count(bob)",
    ] {
        quiet(&table(rules));
    }
}

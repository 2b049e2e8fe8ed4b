//! Small games in which much is hidden, in every way that the language has.

use super::Random;

const VIEWERS: [&str; 5] = ["owner", "owner", "team", "others", "nobody"];

const ACTIONS: [&str; 27] = [
    "move up to 1 from stock to turn",
    "move up to 1 from stock to after(turn)",
    "move up to 1 from stock to row",
    "move up to 1 from stock to row face down",
    "move up to 1 from row to turn face up",
    "move up to 2 from stock to row face down; move all from row to turn face up",
    "move up to 1 from turn to box[after(turn)]",
    "move all from box[turn] to turn",
    "move all from row to stock face up; shuffle stock",
    "move up to 1 from turn to bottom of stock",
    "shuffle stock",
    "exchange turn with after(turn)",
    "turn top(row) face up",
    "turn top(row) face down",
    "show top(stock) to turn",
    "show turn to after(turn)",
    "show top(box[turn])",
    "say default(top(stock).n, 0) > 2 to after(turn)",
    "secret = default(top(stock).n, 0)",
    "note[turn] = sum card in turn of card.n",
    "it = top(stock)",
    "if exists(it) { mark[it] = 1 }",
    "pick n in 1..2 at random { secret = n }",
    "if not empty(turn) { pick card in turn at random { move card to after(turn) } }",
    "if secret > 2 { if count(row) > 0 { secret = 0 } }",
    "let n = default(top(stock).n, 0); if n == 1 { secret = 1 }; if count(row) > 1 { secret = 2 }",
    "if any card in turn where card.n == secret { score 1 }",
];

const OPTIONS: [&str; 11] = [
    "option play(card in turn) { move card to row; $ }",
    "option hide(card in turn) { move card to box[turn]; $ }",
    "option give(card in turn) secretly { move card to after(turn) }",
    "option steal(card in after(turn)) { move card to turn; $ }",
    "option pair(two in subsets(after(turn), 2)) { move two to box[turn] }",
    "option choose-one(k in 1..2) secretly { secret = k }",
    "option bid(k in 1..3) { $ }",
    "option loot { move up to 1 from stock to turn; choose { option drop(card in turn) { move card to row }; option keep } }",
    "option bet { let n = default(top(stock).n, 0); $; option guess(k in 1..2) { if k == n { score 1 } } }",
    "option trade(mine in turn, theirs in row) { exchange mine with theirs }",
    "option pass { $; $ }",
];

/// A game of `cards` cards, some of which are copies.
pub fn secretive_game(random: &mut Random, cards: usize) -> String {
    let deck =
        if random.one_in(2) { format!("{{ n: 1..{cards} }}") } else { format!("{{ n: 1..{} }} copies 2", cards / 2) };
    let mut keeping = || format!("{} seen by {}", if random.one_in(3) { "sorted" } else { "" }, random.pick(&VIEWERS));
    let (hands, boxes) = (keeping(), keeping());
    let mut options = vec!["option wait".to_owned()];
    for pattern in OPTIONS {
        let parts = pattern
            .split('$')
            .enumerate()
            .map(|(at, part)| format!("{}{part}", if at > 0 { random.pick(&ACTIONS) } else { "" }));
        let option: String = parts.collect();
        options.extend(random.one_in(3).then_some(option));
    }
    let turn =
        format!("{}; choose {{ {} }}; turn = after(turn); left = left - 1", random.pick(&ACTIONS), options.join("\n"));
    let play = if random.one_in(3) {
        format!("while left > 0 {{ {turn} }}")
    } else {
        format!("{turn}; if left > 0 {{ again }}")
    };
    format!(
        "deck {deck} into stock  players ann, bob, cy  team pair: ann, cy  hands {hands}
         piles stock seen by nobody, row, box[players] {boxes}
         var turn = ann  var left = 9  var it  var mark[cards] = 0
         var secret = 0 seen by nobody  var note[players] = 0 seen by owner
         card deal {{ shuffle stock; move {} from stock to players one by one }}
         card play {{ {play} }}
         card count {{ win greatest player in players by points(player) }}
         house deal, play, count",
        cards / 2 + 1,
    )
}

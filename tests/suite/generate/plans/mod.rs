//! Games in the text form that between them use the whole language, as proptest strategies. Every game ends.

mod maker;
mod patterns;

use std::fmt;

use maker::Maker;
use patterns::Need;
use proptest::{collection::vec, prelude::*, sample::select};

/// What the games are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// They may ask anything.
    Play,
    /// Each question has a finite domain.
    Search,
    /// They are also so small and short that most can be played in every way.
    Exhaustion,
}

#[derive(Clone)]
pub struct Generated {
    pub text: String,
    pub seed: u64,
}

impl fmt::Debug for Generated {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "seed {}\n{}\n", self.seed, self.text)
    }
}

/// All of a table but its plans.
#[derive(Clone, Copy, Debug)]
struct Shape {
    numbers: usize,
    suits: usize,
    copies: usize,
    players: usize,
    rounds: usize,
    sorted_hands: bool,
    sorted_rows: bool,
    tricks: bool,
    copying: bool,
    /// Whether the plans of cards in piles are items of `choose`, rather than effects.
    menus: bool,
    /// Whether cards are created and destroyed.
    tokens: bool,
}

fn shapes(purpose: Purpose) -> impl Strategy<Value = Shape> {
    // With the five cards that every table has, and its house, these lie on both sides of 64 and of 128 cards.
    const DECKS: [(usize, usize, usize); 10] = [
        (3, 2, 1),
        (2, 2, 2),
        (5, 2, 1),
        (2, 2, 3),
        (4, 3, 1),
        (6, 4, 1),
        (13, 4, 1),
        (15, 4, 1),
        (9, 4, 2),
        (33, 4, 1),
    ];
    let (decks, rounds) = match purpose {
        Purpose::Play | Purpose::Search => (&DECKS[..], 1..5usize),
        Purpose::Exhaustion => (&DECKS[..2], 0..2),
    };
    let shape = |(
        (numbers, suits, copies),
        players,
        rounds,
        [sorted_hands, sorted_rows, tricks, copying, menus, tokens],
    ): (_, _, _, [bool; 6])| {
        let copying = tricks && copying;
        Shape { numbers, suits, copies, players, rounds, sorted_hands, sorted_rows, tricks, copying, menus, tokens }
    };
    (select(decks), 1..4usize, rounds, any::<[bool; 6]>()).prop_map(shape)
}

/// Shrinking drops whole cards from the house, and then drops and lowers the choices that each part is made by.
pub fn games(purpose: Purpose) -> impl Strategy<Value = Generated> {
    let choices = |most: usize| vec(any::<u8>(), 0..most);
    let house = vec(choices(600), if purpose == Purpose::Exhaustion { 1..3 } else { 1..5 });
    (shapes(purpose), house, vec(choices(100), 0..=24), 0..100u64)
        .prop_map(move |(shape, house, others, seed)| Generated { text: text(purpose, shape, &house, &others), seed })
}

/// What holds in every part of a table.
fn needs(purpose: Purpose, shape: Shape) -> Vec<Need> {
    let conditions = [
        (Need::Nothing, true),
        (Need::Tricks, shape.tricks),
        (Need::Copying, shape.copying),
        (Need::Tokens, shape.tokens),
        (Need::Questions, purpose == Purpose::Play),
    ];
    conditions.into_iter().filter(|(_, holds)| *holds).map(|(need, _)| need).collect()
}

fn text(purpose: Purpose, shape: Shape, house: &[Vec<u8>], others: &[Vec<u8>]) -> String {
    let inner = needs(purpose, shape);
    let outer = [&inner[..], &[Need::Calls, if shape.menus { Need::Menus } else { Need::Deeds }]].concat();
    let ability = if shape.menus { "choose { $O }" } else { "$B" };
    // Only what hears `waved` may tell, and only `struck`, so no event comes round again.
    let hearing =
        format!("{ability}; on struck($c$+, $n$+) when $T {{ $E }}$-; on waved {{ $B; tell $A struck($C, 1) }}");
    let declarations = [
        format!("plan for jack {{ {hearing}; gives bonus($c$+) = $N$-; gives might = $N }}"),
        format!("plan when this.number == 1 and this.suit == clubs {{ {hearing}; on waved when $T {{ $E }} }}"),
        format!("card two (rank: 2, number: 1, suit: clubs, Cost: 2, \"Long name\": \"♣ two\") {{ {ability} }}"),
        "card cub (number: 2, might: 1) { on struck($c$+, $n$+) { $E }$-; gives bonus($c$+) = $K }".to_owned(),
        "plan act($c$+, $p$+) { $B }".to_owned(),
        "plan offer($p$+) { $O }".to_owned(),
        "plan repeat(times, $c$+) { if times > 0 { $B; repeat(times - 1, $C); $E } }".to_owned(),
        "let worth($c$+) = if exists($=) then $N else $N".to_owned(),
        "let chain($c$+, times) = if times == 0 or not exists($=) then $N else chain($C, times - 1) + 1".to_owned(),
    ];
    let mut lines = vec![fixed_part(shape)];
    let held = "2-cups";
    lines.push(format!("var kept = {held}  var pack = [{held}, odd]"));
    for (number, pattern) in declarations.iter().enumerate() {
        let choices = others.get(number).map_or(&[][..], Vec::as_slice);
        lines.push(Maker::new(choices, &inner, &format!("d{number}")).fill(pattern, 3));
    }
    let ids: Vec<String> = (0..house.len()).map(|number| format!("h{number}")).collect();
    for (id, choices) in ids.iter().zip(house) {
        lines.push(format!("card {id} {{ {} }}", Maker::new(choices, &outer, id).fill("$H", 4)));
    }
    lines.push(format!("house deal, {}, close", ids.join(", ")));
    lines.join("\n")
}

fn fixed_part(shape: Shape) -> String {
    let Shape { numbers, copies, rounds, .. } = shape;
    let suits = ["clubs", "cups", "coins", "swords"][..shape.suits].join(", ");
    let [hands, rows] = [shape.sorted_hands, shape.sorted_rows].map(|sorted| if sorted { "sorted" } else { "" });
    let share = (numbers * shape.suits * copies / 8).clamp(1, 5);
    // A lone player needs no variable to say whose turn it is.
    let seats = match shape.players {
        1 => "let turn = p1  team home: p1  plan pass-turn() { say turn }",
        2 => "players p[1..pace]  team home: p1  var turn = p1  plan pass-turn() { turn = after(turn) }",
        _ => "players p2, p3  team home: p3, p1  var turn = p2  plan pass-turn() { turn = after(turn) }",
    };
    format!(
        "deck {{ number: 1..{numbers}; suit: {suits} }} copies {copies} into stock
order suit: cups, swords, clubs, coins  order rank: 3, 2, J, Q  order date by code point
card jack (rank: J, number: 2, suit: cups, cost: 1.5, stats: {{ power: 2 }}, uses: p1, tags: [red, round], wild: true,
  date: \"2024-03-09\")
card queen (rank: Q, number: 3, suit: clubs, cost: 3, wild: false, date: \"2023-12-31\", might: 5)
card minor (pips: {{ rank: 3, suit: clubs }}, number: 1, tags: [])  card odd (rank: X)
player p1 holds jack, two  {seats}
hands {hands} seen by owner  pile waste holds minor, queen
piles stock seen by nobody, waste, box sorted, row[suit] {rows}, column[1..4], won[players]
piles board[x: 1..2, y: 1..2], side[left, right]
setting pace = 1 among 1, 2  set {{ pace: 2 }}  let limit = pace + tally
var round = 0  var fuel = 2  var tally = 1  var flag = false  var total = 0  var spare = 0.5  var answer
var word = cups  var best = two.rank  var marks = [1, 2]  var bonus = jack.stats
var place = waste  var holder = p1
var life[players] = 5  var heat[column] = 0  var wounds[cards] = 0  var tapped[cards] = false
var wearer[cards]  var pet[players]
let real(pile) = if exists(pile) then pile else waste
let plus(one, other) = one + other
let either(test, one, other) = if test then one else other
let fits(card, pile) = empty(pile) or card.number < top(pile).number
let depth(card) = if exists(card) and position(card) < 4 then 1 + depth(beneath(card)) else 0
let higher(one, other, times) = if times > 0 then higher(other, one, times - 1) else if one > other then one else other
plan put(card, pile) {{ if exists(owner(card)) {{ move card to real(pile) }} }}
plan swap(card, other) {{ if exists(owner(card)) and exists(owner(other)) {{ exchange card with other }} }}
plan wound(card, amount) {{ if exists(owner(card)) {{ wounds[card] = (wounds[card] + amount) mod 3 }} }}
plan drain(times) {{ if times > 0 {{ move 1 from stock to waste; drain(times - 1) }} }}
plan gather(most) {{
  choose {{ option enough; if most > 0 {{ option drop(card in turn) {{ move card to box; gather(most - 1) }} }} }}
}}
plan collect(rest) {{
  if rest > 0 {{
    option take(card in waste where card.number <= rest) {{ move card to won[turn]; collect(rest - card.number) }}
  }}
}}
card deal {{ shuffle stock; for pile in join(players, column, side.left) {{ move up to {share} from stock to pile }} }}
card close {{
  let leader = greatest player in players by points(player) + count(player)
  if round < {rounds} {{ round = round + 1; fuel = 2; again h0 }} else if count(waste) mod 3 != 1 {{ win leader }}
}}"
    )
}

//! Games in the text form, whose guards and effects use every query, function and action.

use super::Random;

/// A deck of `numbers` by `suits`, dealt `copies` times over.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub numbers: usize,
    pub suits: usize,
    pub copies: usize,
}

/// In a pattern, each capital after `$` is filled in: Card, Pile, List of cards, Family of piles,
/// Number, Test and Effect. `$c` and `$p` name a new card or pile, which is in scope from `$+` to the
/// end of the pattern and is repeated by `$=`. The first few patterns of each sort do not recurse.
const PATTERNS: [(char, usize, &[&str]); 7] = [
    (
        'C',
        3,
        &[
            "top(waste)",
            "1-clubs",
            "kept",
            "top($P)",
            "top($P)",
            "bottom($P)",
            "beneath($C)",
            "$P[$N]",
            "top($L)",
            "(first $c in $L$+ where $T)",
            "(least $c in $L$+ by $=.number mod 5)",
            "(greatest $c in $L$+ where $T by $=.suit)",
            "(if $T then $C else $C)",
        ],
    ),
    (
        'P',
        7,
        &[
            "turn",
            "waste",
            "box",
            "column[2]",
            "won[turn]",
            "place",
            "after(turn)",
            "row[$C.suit]",
            "row[$C.suit]",
            "column[$N]",
            "owner($C)",
            "before($P)",
            "(first $p in $F$+ where $T)",
            "(if $T then $P else $P)",
        ],
    ),
    (
        'L',
        6,
        &[
            "turn",
            "turn",
            "tops(column)",
            "cards(column)",
            "cards(row, waste)",
            "cards(won[turn], box)",
            "$P",
            "$P",
            "tops($F)",
            "cards($F)",
            "above($C)",
            "below($C)",
            "stack($C)",
            "(each $c in $L$+ where $T)",
            "join(tops(row), tops(waste))",
            "(run upper on lower in column where upper.number < lower.number)",
            "(run upper on lower in $P where upper.suit != lower.suit)",
        ],
    ),
    ('F', 4, &["column", "column", "row", "players", "join(column, waste)", "(each $p in $F$+ where $T)"]),
    (
        'N',
        4,
        &[
            "1",
            "2",
            "3",
            "tally",
            "$C.number",
            "$C.number",
            "$C.number",
            "count($P)",
            "count($L)",
            "position($C)",
            "($N + $N)",
            "($N - $N)",
            "($N mod 3)",
            "abs($N - $N)",
            "min($N, $N)",
            "floor($N / 2)",
            "points(turn)",
            "ordinal($C.suit)",
            "(count $c in $L$+ where $T)",
            "(sum $c in $L$+ where $T of $N)",
            "(if $T then $N else $N)",
            "depth($C)",
        ],
    ),
    (
        'T',
        2,
        &[
            "flag",
            "(tally < 2)",
            "($N < $N)",
            "($N >= $N)",
            "($N == $N)",
            "($N != $N)",
            "($C.suit == $C.suit)",
            "($C.suit != $C.suit)",
            "($C.suit < $C.suit)",
            "($C.suit == clubs)",
            "($C == $C)",
            "($P == $P)",
            "($C in $L)",
            "($P in $F)",
            "($N in [1, 3])",
            "faceUp($C)",
            "exists($C)",
            "empty($P)",
            "empty($L)",
            "(not $T)",
            "($T and $T)",
            "($T or $T)",
            "($T or $T)",
            "(if $T then $T else $T)",
            "(any $c in $L$+ where $T)",
            "(every $c in $L$+ where $T)",
            "(no $c in $L$+ where $T)",
            "(any $p in $F$+ where $T)",
            "(every $p in $F$+ where $T)",
            "fits($C, $P)",
        ],
    ),
    (
        'E',
        4,
        &[
            "move up to 2 from stock to turn",
            "move 1 from turn to waste",
            "move all from waste to stock one by one",
            "move up to 3 from stock to column[tally + 1] one by one face down",
            "tally = max(0, count($L)) mod 4",
            "flag = $T",
            "kept = $C",
            "place = real($P)",
            "score $N",
            "require $T",
            "put($C, $P)",
            "put($C, $P)",
            "move $L to real($P)",
            "move $L to bottom of real($P)",
            "move up to 2 from bottom of real($P) to real($P) one by one",
            "move 2 from real($P) to bottom of real($P)",
            "exchange real($P) with real($P)",
            "swap($C, $C)",
            "turn tops(column) face up",
            "turn top($P) face down",
            "if $T { $E } else { $E }",
            "{ $E; $E }",
            "{ $E otherwise $E }",
            "for $c in tops($F)$+ where $T { $E }",
            "say $C, $N",
        ],
    ),
];

const OPTIONS: [&str; 7] = [
    "option lay($c in $L$+ where $T) { put($=, $P); $E }",
    "option build($c in $L$+ where $T, $p in $F$+ where $T) { $E; $E }",
    "option shift($p in $F$+ where $T, $c in $L$+) when $T { $E }",
    "option bid(amount in 1..3 where amount <= $N) { score amount; $E }",
    "if $T { option knock when $T { $E } }",
    "for $p in $F$+ where $T { option take($c in tops($=)$+ where $T) { $E } }",
    "option first-try when $T { $E } otherwise option second-try($c in turn$+ where $T) { $E; option rest($p in row$+ where $T) { $E } }",
];

struct Maker<'r> {
    random: &'r mut Random,
    /// The names in scope, each with its sort.
    scope: Vec<(char, String)>,
    names: usize,
}

impl Maker<'_> {
    fn part(&mut self, sort: char, depth: usize) -> String {
        let named: Vec<&String> = self.scope.iter().filter(|(of, _)| *of == sort).map(|(_, name)| name).collect();
        if !named.is_empty() && !self.random.one_in(3) {
            return self.random.pick(&named).clone();
        }
        let (_, plain, patterns) = PATTERNS.iter().find(|(of, ..)| *of == sort).unwrap();
        let pattern = self.random.pick(if depth == 0 { &patterns[..*plain] } else { patterns });
        self.fill(pattern, depth.saturating_sub(1))
    }

    fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let (mut pieces, outer, mut latest) = (pattern.split('$'), self.scope.len(), (' ', String::new()));
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            match piece.chars().next().unwrap() {
                sort @ ('c' | 'p') => {
                    self.names += 1;
                    latest = (sort.to_ascii_uppercase(), format!("{sort}x{}", self.names));
                    text += &latest.1;
                }
                '+' => self.scope.push(latest.clone()),
                '=' => text += &self.scope.last().unwrap().1,
                sort @ ('T' | 'E') => text += &self.part(sort, depth),
                sort => {
                    let depth = depth.saturating_sub(self.random.below(2));
                    text += &self.part(sort, depth);
                }
            }
            text += &piece[1..];
        }
        self.scope.truncate(outer);
        text
    }
}

pub fn game(random: &mut Random, Size { numbers, suits, copies }: Size) -> String {
    let [hands, rows] = [(); 2].map(|()| random.pick(&["", " sorted"]));
    let (suits, share) =
        (["clubs", "cups", "coins", "swords"][..suits].join(", "), (numbers * suits * copies / 10).min(12));
    let mut maker = Maker { random, scope: Vec::new(), names: 0 };
    let mut options = String::new();
    for pattern in OPTIONS {
        if maker.random.one_in(2) {
            options += &(maker.fill(pattern, 3) + "\n");
        }
    }
    let effect = maker.part('E', 2);
    format!(
        "deck {{ number: 1..{numbers}; suit: {suits} }} copies {copies} into stock
        order suit: {suits}
        players p1, p2, p3
        hands{hands} seen by owner
        piles stock seen by nobody, waste, box sorted, row[suit]{rows}, column[1..4], won[players]
        var turn = p1  var tally = 0  var flag = false  var kept = 2-cups  var place = waste
        let real(pile) = if exists(pile) then pile else waste
        let fits(card, pile) = empty(pile) or card.number < top(pile).number
        let depth(card) = if exists(card) and position(card) < 4 then 1 + depth(beneath(card)) else 0
        plan put(card, pile) {{ if exists(card) {{ move card to real(pile) }} }}
        plan swap(card, other) {{ if exists(card) and exists(other) {{ exchange card with other }} }}
        card deal {{
          shuffle stock
          for pile in join(players, column, waste) {{ move {share} from stock to pile }}
        }}
        card play {{
          choose {{
            {options}
            option pass {{ {effect} otherwise shuffle stock }}
          }}
          turn = after(turn)
          if points(turn) > 40 {{ win }} else {{ again }}
        }}
        house deal, play"
    )
}

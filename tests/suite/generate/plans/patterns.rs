//! The patterns that generated plans and values are made from.
//!
//! In a pattern, a capital after `$` is a part of that sort, still to be made:
//!
//! | Values | | Plans | |
//! | --- | --- | --- | --- |
//! | `C` | A card | `E` | An effect |
//! | `L`, `M` | Cards; cards that are in it once each, and no missing pile | `G` | An effect that seldom fails |
//! | `P`, `Q` | A pile; one that is not missing | `X`, `Z` | An ending; a likely error |
//! | `F`, `W` | Piles; a player | `D`, `O` | A decision; an item of `choose` |
//! | `N`, `K`, `V` | A number; a small whole one; several | `B`, `Y` | An option's braces; its `by` |
//! | `T`, `R`, `S` | A test; a rank; a suit | `H` | A house card's plan |
//! | `A`, `I` | What may be told an event; text | | |
//!
//! `$c`, `$p` and `$n` are a new name for a card, pile or number. It is in scope from the next `$+` to a `$-` or the
//! end of the pattern, and `$=` repeats it. `$o` is a new name for an option.

/// What must be true of a table for a pattern to be used in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Nothing, and the pattern is simple enough to end a nesting.
    Leaf,
    Nothing,
    Tricks,
    /// Tricks may make copies.
    Copying,
    Tokens,
    /// Questions may have no finite domain.
    Questions,
    /// This is in no generated definition or performed plan, so it can use those without recursing for ever.
    Calls,
    /// As `Calls`, and the plans of cards in piles are effects.
    Deeds,
    /// As `Calls`, and the plans of cards in piles are items of `choose`.
    Menus,
}

use Need::{Calls, Copying, Deeds, Leaf, Menus, Nothing, Questions, Tokens, Tricks};

/// Each sort's simplest pattern is its first, which is what a failing table shrinks to.
#[rustfmt::skip]
pub const PATTERNS: &[(char, Need, &[&str])] = &[
    ('C', Leaf, &["top(waste)", "1-clubs", "top(turn)", "jack", "bottom(column[1])", "top(stock)"]),
    ('C', Nothing, &[
        "top($P)", "bottom($P)", "beneath($C)", "$Q[$K]", "top($L)", "card(\"2-cups\")", "name(\"queen\")", "this",
        "(if flag then previous else next)", "(first $c in $L$+ where $T)", "(least $c in $L$+ by $N)",
        "(greatest $c in $L$+ where $T by $=.suit)", "(least $c in [jack, two, minor]$+ by $=.rank)",
        "(if $T then $C else $C)",
    ]),
    ('C', Nothing, &["kept", "kept", "top(pack)"]),
    ('W', Leaf, &["turn", "turn", "after(turn)", "p1", "before(turn)", "top(players)"]),
    ('W', Nothing, &[
        "(greatest $p in players$+ by count($=))", "(if $T then turn else players[1])", "won[turn].player",
    ]),
    ('Q', Leaf, &["waste", "turn", "box", "column[2]", "won[turn]", "place", "stock", "board[1, 2]", "side.left"]),
    ('Q', Nothing, &["$W", "real($P)", "real($P)", "real($P)", "row[cups]", "after($Q)", "(if $T then $Q else $Q)"]),
    ('P', Leaf, &["waste", "turn", "column[1]", "column[3]", "box"]),
    ('P', Nothing, &[
        "$Q", "$Q", "row[$C.suit]", "column[$K + tally]", "board[tally, 1 + $K mod 2]", "owner($C)", "before($P)",
        "(first $p in $F$+ where $T)", "(least $p in $F$+ by count($=))", "(if $T then $P else $P)",
    ]),
    ('F', Leaf, &["column", "players", "row", "join(column, waste)", "side", "[waste, turn]", "won"]),
    ('F', Nothing, &[
        "board", "(each $p in $F$+ where $T)", "(each $p in board$+ where $=.x == $K)", "join(side, box)",
    ]),
    ('M', Leaf, &["turn", "tops(column)", "waste", "cards(turn)", "cards(column[2], box)"]),
    ('M', Nothing, &[
        "$Q", "tops($F)", "cards(row, won[turn])", "above($C)", "below($C)", "stack($C)", "(each $c in $M$+ where $T)",
        "(run upper on lower in column where upper.number < lower.number)",
        "(run upper on lower in $Q where upper.suit != lower.suit or $T)",
    ]),
    ('L', Leaf, &["turn", "turn", "waste", "tops(column)"]),
    ('L', Nothing, &["$M", "$M", "$M", "$P", "cards($F)", "join(tops(row), cards($Q))", "(each $c in $L$+ where $T)"]),
    ('L', Nothing, &["pack"]),
    ('K', Leaf, &["1", "2", "pace", "tally", "0", "3"]),
    ('K', Nothing, &["(count($L) mod 3)", "min(2, count($Q))", "(if $T then 1 else 2)"]),
    ('V', Leaf, &["(1..2)", "[3, 1]", "(tally..2)", "[0.5, 2]"]),
    ('V', Nothing, &["(1..$K)", "(each $n in 1..3$+ where $T)", "(each $n in 1..2$+ of $= * 2)", "join([5], 0..$K)"]),
    ('N', Leaf, &["1", "2", "tally", "count(turn)", "limit", "0.5", "3"]),
    ('N', Nothing, &[
        "$C.number", "$C.number", "$C.number", "$C.number", "$C.cost", "$C.stats.power", "$K", "count($P)", "count($L)",
        "position($C)", "($N + $N)", "($N - $N)", "($N + $N + 1)", "($N * $K)", "($N / 3)", "(6 / ($N + 1))", "(- $N)",
        "($N mod 3)", "($N mod 1.5)", "abs($N - $N)", "min($N, $N)", "max($N, 1, $N)", "floor($N / 2)", "points($W)",
        "ordinal($C.suit)", "ordinal($R)", "count(house)", "after(column[1 + tally mod 2]).index", "$V[$K]", "top($V)",
        "(count $c in $L$+ where $T)", "(sum $c in $L$+ where $T of $N)", "(sum $n in $V$+ of $N)",
        "(greatest $n in $V$+ by $N)", "(if $T then $N else $N)", "depth($C)", "plus($N, $N)",
        "either($T, $N, 6 / tally)", "literal({ power: 4 }).power", "count($C.tags)", "marks[2]", "bonus.power",
    ]),
    ('N', Calls, &["worth($C)", "chain($C, 2)"]),
    ('R', Leaf, &["jack.rank", "two.rank", "minor.rank", "queen.rank"]),
    ('R', Nothing, &["$C.rank", "top(waste).rank", "(if $T then $R else $R)"]),
    ('R', Nothing, &["best", "higher($R, $R, 1)"]),
    ('S', Leaf, &["top(waste).suit", "jack.suit", "minor.suit"]),
    ('S', Nothing, &["$C.suit", "$C.suit", "$C.suit", "after(row[cups]).suit"]),
    ('T', Leaf, &["true", "flag", "(not flag)", "(tally < 2)", "(count(turn) > 1)", "(round == 0)"]),
    ('T', Nothing, &[
        "($N < $N)", "($N >= $N)", "($N <= $N)", "($N > 1)", "($N == $N)", "($N != $N)", "($S == $S)", "($S != $S)",
        "($S < $S)", "($S == clubs)", "($S != word)", "($R > $R)", "($R <= J)", "($R >= 3)", "($R < best)",
        "($C == $C)", "($C != $C)", "($C == \"jack\")", "($P == $P)", "($P != \"waste\")", "($C in $L)",
        "($C not in $L)", "($P in $F)", "($N in $V)", "($V == marks)", "(red in $C.tags)",
        "($C[\"Long name\"] != \"♣\u{FE0F} two\")", "faceUp($C)", "exists($C)", "exists($N)", "empty($P)",
        "(not empty($L))", "(not $T)", "($T and $T)", "($T or $T)", "($T or $T)", "($T or $T or $T)",
        "(if $T then $T else $T)", "(any $c in $L$+ where $T)", "(every $c in $L$+ where $T)",
        "(no $c in $L$+ where $T)", "(any $p in $F$+ where $T)", "(every $p in $F$+ where $T)", "(any $c in $L)",
        "(no $n in $V$+ where $T)", "fits($C, $P)", "$C.wild", "(not exists(answer))",
    ]),
    ('T', Nothing, &["(tops($F) == tops($F))", "(stack($C) in [pack, tops(turn)])"]),
    ('T', Nothing, &["($C is $C)", "($C is not $C)", "(any $c in $L$+ where $= is kept)"]),
    ('E', Leaf, &[
        "score 1", "move up to 2 from stock to turn", "move 1 from turn to waste", "flag = not flag",
        "move all from waste to stock one by one", "tally = (tally + 1) mod 4", "move up to 2 from waste to turn",
        "move up to 3 from stock to column[tally + 1] one by one face down", "turn tops(column) face up", "say \"so\"",
    ]),
    ('E', Nothing, &[
        "tally = count($L) mod 4", "flag = $T", "place = $Q", "word = $S", "best = $R", "marks = $V", "spare = $N",
        "spare = plus(either($T, top(turn).number, $C.cost), $N)", "total = total + $K + either($T, 0, $N)", "score $N",
        "score $N for $W", "require $T", "require $T", "put($C, $P)", "put($C, $P)", "put($C, $P)", "move $M to $Q",
        "move $M to bottom of $Q", "move $M to $Q face down", "move 2 from waste to won[turn]", "move $K from $Q to $Q",
        "move $K from $Q to bottom of $Q face up", "move up to $K from bottom of $Q to $Q one by one",
        "move up to 3 from $Q to bottom of $Q one by one", "move up to 3 from bottom of $Q to bottom of $Q",
        "move up to 2 from $Q to $Q one by one face down", "move up to 4 from $Q to column one by one",
        "move up to 3 from bottom of $Q to bottom of players one by one face up", "exchange $Q with $Q", "swap($C, $C)",
        "turn top($P) face down", "turn $M face down", "turn $Q face up", "if $T { $E } else { $E }",
        "if $T { $E } else if $T { $E }", "{ $E; $E }", "{ $E; $E }", "{ $E otherwise $E }",
        "{ { $E; require $T } otherwise $E otherwise $E }", "for $c in tops($F)$+ where $T { $E }",
        "for $p in $F$+ { $E }", "for $n in $V$+ { $E }", "{ let $c = $C$+; $E; $E }", "{ let $n = $N$+; $E; $E }",
        "{ let $p = $P$+; $E; $E }", "say $C, $N", "while fuel > 0 and $T { fuel = fuel - 1; $E }",
        "if fuel > 0 { fuel = fuel - 1; again }", "drain($K)", "if fuel > 0 and $T { fuel = fuel - 1; again deal }",
        "pass-turn()", "if $T and $T { $X }", "if $T and $T { $Z }",
    ]),
    // Guards that provide for a counted move, and some that only seem to.
    ('E', Nothing, &[
        "if not empty(turn) { $E; move 1 from turn to waste }", "if count(place) > 1 { $E; move 2 from place to box }",
        "if count(waste) < 2 { $E } else { move 1 from place to box; move 1 from waste to turn }",
        "for $p in column$+ where count($=) >= 1 { move 1 from $= to waste; $E }",
        "if exists(top(turn)) or $T { move 1 from turn to waste }",
    ]),
    ('E', Nothing, &["shuffle stock", "shuffle waste", "if $T { shuffle place }"]),
    ('E', Nothing, &["kept = $C", "kept = $C", "pack = tops($F)", "pack = stack($C)", "put(kept, $P)"]),
    ('E', Tricks, &[
        "trick box when count(house) < 12", "house tricks won[turn] when count(house) < 12 by move",
        "trick side.left when $T and count(house) < 9 else side.right", "turn tricks waste by move",
        "if count(house) < 9 { trick jack.uses }", "(after(turn)) tricks box when $T by move",
    ]),
    ('E', Copying, &[
        "turn tricks box when count(turn) + count(box) < 8", "box tricks turn when count(turn) + count(box) < 8",
    ]),
    ('E', Copying, &["(won[turn]) tricks house when count(won[turn]) + count(house) < 9"]),
    ('E', Calls, &["act($C, $P)", "repeat($K, $C)"]),
    ('E', Deeds, &["for $c in tops($F)$+ { perform $= }", "perform jack", "perform 1-clubs"]),
    ('X', Leaf, &["win", "lose", "draw", "lose turn", "win players", "win after(turn)"]),
    ('X', Nothing, &["win (each $p in players$+ where $T)", "lose $W"]),
    ('Z', Leaf, &["holder = owner(top(waste))", "again close", "total = total * 1e15"]),
    ('Z', Nothing, &[
        "move $C to $P", "move $N from $P to $P", "score 1 for owner($C)", "exchange $C with $C", "say $Q[$N]",
        "say 1..$N", "say odd.rank < $R", "say $N / $N", "holder = owner($C)",
    ]),
    ('B', Leaf, &["$E", "$E", "$E; $E"]),
    ('B', Nothing, &["$E", "$E; $E", "$E; require $T"]),
    ('B', Nothing, &[
        "$D", "$E; $D", "$D; $E", "$D; $D", "$D; require $T", "shuffle stock; $D", "$D; shuffle waste; $E",
        "{ $B } otherwise { $B }", "{ $D; $D; require $T } otherwise { $B }", "{ $E; $D } otherwise $D otherwise $E",
        "if $T { $B } else { $B }", "let $c = $C$+; $D; put($=, $P)", "let $n = $N$+; $B; score $=",
        "for $p in players$+ { $B }", "for $c in tops(side, waste)$+ { $D; $E }", "gather(2)", "collect(3)",
        "while fuel > 0 and $T { fuel = fuel - 1; $B }", "if fuel > 0 { fuel = fuel - 1; again; $D }",
        "say $N; score 0; turn turn face up; move 0 from stock to waste; $D",
    ]),
    ('Y', Leaf, &[""]),
    ('Y', Nothing, &["by turn", "by after(turn)", "by p1"]),
    ('O', Leaf, &[
        "option $o $Y { $B }", "option $o($c in turn$+) $Y { put($=, $P); $B }", "option $o when $T $Y { $B }",
        "option $o",
    ]),
    ('O', Nothing, &[
        "option $o($c in $L$+ where $T) $Y { put($=, $P); $B }", "option $o($c in $Q$+ where $T) { $B }",
        "option $o($c in turn$+ where $T, $p in $F$+ where $T) { $B }",
        "option $o($p in $F$+, $c in $=$+ where position($=) < 3) when $T { $B }",
        "option $o($n in $V$+ where $T) when $T { score $=; $B }",
        "option $o(choice in [clubs, \"two words\"]) { word = choice }", "if $T { $O } else { $O }", "if $T { $O }",
        "for $p in $F$+ where $T { $O }", "for $n in 1..2$+ { $O }", "{ let $c = $C$+; $O; $O }", "{ $O otherwise $O }",
        "{ $O otherwise $O otherwise $O }", "choose $Y { $O; $O }", "if $T and $T { option twin { $E } }",
        "if round == 1 and $T { ask flag as boolean \"Well?\" $Y }",
    ]),
    ('O', Nothing, &["option $o(some in [tops(waste), tops(side)] where not empty(some)) { move some to $Q }"]),
    ('O', Calls, &["offer($P)"]),
    ('O', Menus, &["for $c in turn$+ { perform $= }", "if flag { perform jack }"]),
    ('D', Leaf, &[
        "choose { $O; option $o }", "choose { $O; $O; option $o { $B } }", "choose by before(turn) { $O; $O; $O }",
        "choose { $O; $O } otherwise option $o", "option $o($c in turn$+) { put($=, $P) }$- otherwise option $o { $B }",
    ]),
    ('D', Nothing, &[
        "choose { $O; $O; $O; option $o }", "option $o($c in $Q$+ where $T) by after(turn) { $B }",
        "option $o when $T { $B } otherwise option $o($c in turn$+ where $T) { $B }$- otherwise option $o $Y { $B }",
        "ask tally as number among 0..3 where $T by p1", "ask word as text \"Which?\" among [clubs, cups]",
        "ask flag as boolean", "ask answer as number among $V",
    ]),
    ('D', Questions, &["ask answer as number \"How many?\" where answer > 1", "ask word as text by after(turn)"]),
    ('G', Leaf, &["{ $E otherwise say 1 }", "{ $E otherwise say 1 }", "{ $E otherwise say 1 }", "$E"]),
    ('H', Leaf, &[
        "$D", "$D; $G", "$D; $G; pass-turn()", "$D; pass-turn()", "$D; pass-turn()", "{ $E; $E } otherwise score 1",
        "if $T { $D } else { $G }; $G", "let $c = $C$+; say $=; $D; $G", "{ $D; require $T } otherwise score 1",
        "require $T otherwise $D", "$D; $G; shuffle waste", "$D; if $T { shuffle place }",
    ]),
    ('H', Nothing, &[
        "$B; $B", "$B; $D; $B", "$G; $D; $G; $D", "$D; $B; pass-turn()", "$B; $B; $B",
        "{ $D; require $T } otherwise { $E }; $E", "$O; $O",
    ]),
    ('H', Menus, &["perform jack; $G"]),
    // Counters, events, tokens, chance, teams, and the functions of lists and text.
    ('T', Nothing, &[
        "tapped[$C]", "(not tapped[$C])", "(life[$W] >= $N)", "startsWith($I, \"c\")", "(\"u\" in lowerCase($I))",
        "($I == $I)", "($C.date < \"2024-01-01\")", "(jack.date >= $C.date)", "($W in team($W))", "($V == $V)",
    ]),
    ('I', Leaf, &["word", "\"Cups 07\"", "top(waste).suit"]),
    ('I', Nothing, &["lowerCase($I)", "split($I, \"u\")[$K]", "default($C.date, \"none\")"]),
    ('N', Nothing, &[
        "wounds[$C]", "wounds[$C]", "life[$W]", "default($N, $N)", "round($N / 3, 1)", "round($N)", "length($I)",
        "number(split(\"12-007-x\", \"-\")[$K])", "min($V)", "max(each $c in $L$+ of $N)", "(let $n = $N;$+ $N * $=)",
        "count(subsets($V, $K))",
    ]),
    ('N', Calls, &["$C.bonus($C)", "$C.might", "(sum $c in $L$+ of $=.bonus($C))", "jack.bonus($C)"]),
    ('V', Nothing, &["reverse($V)", "without($V, $V)", "without($V, 2)", "(sort $n in $V$+ by $N)", "distinct(join($V, $V))"]),
    ('M', Nothing, &["reverse($M)", "without($M, $C)", "without($M, $L)", "distinct($L)", "$M[2..$K]", "(sort $c in $M$+ by $N)"]),
    ('L', Nothing, &["(sort $c in $L$+ where $T by $=.suit)", "$L[[3, 1]]", "top(subsets(tops($F), 0..2))"]),
    ('C', Nothing, &["(least $c in [queen, jack]$+ by $=.date)"]),
    ('F', Nothing, &["around($W)", "around(column[2])", "team($W)", "home", "without(column, column[1])"]),
    ('A', Leaf, &["players", "turn", "jack", "join(column, waste)"]),
    ('A', Nothing, &["$L", "$F", "$C"]),
    ('E', Nothing, &[
        "wound($C, 1)", "wound($C, $K)", "for $c in tops($F)$+ { tapped[$=] = $T }", "life[turn] = life[turn] - $K",
        "life[$W] = $K", "heat[column[tally mod 2 + 1]] = $N", "if $T and $T { marks[$K] = 2 }", "score $K for home",
        "score $N for team($W)", "pick $n in 1..6$+ at random { score $= }", "pick $c in $L$+ where $T at random { put($=, $P) }",
        "if not empty(turn) { pick $c in turn$+ at random { $E } }",
    ]),
    ('E', Calls, &["tell $A struck($C, $K)", "tell $A struck($C, $N)", "tell $A waved", "tell $A waved"]),
    ('E', Tokens, &[
        "wearer[jack] = $C", "pet[turn] = top(turn)", "put(pet[turn], $P)", "create cub in $Q", "create cub in turn", "create jack in $Q face down", "destroy $C", "destroy tops($F)",
        "{ let $c = $C$+; destroy $=; $E; if $= in [cub, jack] { wounds[$=] = 1 } }", "if $T { destroy side }",
    ]),
    ('X', Nothing, &["win home", "lose team($W)"]),
    ('Z', Nothing, &["life[owner($C)] = 1", "wounds[$C] = 1", "say life[owner($C)]"]),
    ('B', Nothing, &["pick $n in $V$+ at random { $B }"]),
    ('O', Nothing, &[
        "option $o(some in subsets(tops(side, waste, turn))) { move some to $Q }",
        "option $o(some in subsets(turn[1..4], 1..2) where $T) { move some to $Q; $B }",
        "option $o($c in cards(side, turn)$+ where $T) { wound($=, 1) }",
        "option $o($c in turn$+ where not tapped[$=], $c in waste$+ where wounds[$=] < $K) { wound($=, 1); $E }",
    ]),
    ('B', Nothing, &["while count(turn) > 2 and fuel > 0 { fuel = fuel - 1; option $o($c in turn$+) { put($=, $P) } }"]),
    // What players are told.
    ('E', Nothing, &["show $A", "show $A to $W", "say $N to team($W)"]),
    ('O', Nothing, &["option $o($c in turn$+ where $T) secretly { $B }"]),
];

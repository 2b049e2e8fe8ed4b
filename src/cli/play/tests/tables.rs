//! Small tables of each shape that the screen draws.

pub const PATIENCE: &str = r#"
title "Tiny patience"
card AH (label: "A♥", number: 1, colour: red)
card 2S (label: "2♠", number: 2)
card 3H (label: "3♥", number: 3, colour: red)
card 3D (label: "3♦", number: 3, colour: red)
card 9C (label: "9♣", number: 9)
card KC (label: "K♣", number: 13)
players me
piles stock seen by nobody, waste, home, column[1..4]
pile stock holds KC, AH, 3D, 3H, 2S, 9C
card deal {
  move 1 from stock to column[1] face down
  for number in 1..3 { move 1 from stock to column[number] }
}
card play {
  choose {
    option found(card in tops(column, waste) where card.number == count(home) + 1) { move card to home; score 10 }
    option build(card in tops(column, waste), pile in column where card.number + 1 == top(pile).number) {
      move card to pile
    }
    option draw when not empty(stock) or not empty(waste) {
      if empty(stock) { move all from waste to stock one by one } else { move 1 from stock to waste }
    }
  }
  if count(home) == 2 { win } else { again }
}
house deal, play
charge 3 per undo
charge 5 per hint
charge 1 per 30 seconds
layout { rows: [[stock, waste, "", home], [column]], spread: { stock: none, waste: none, home: none, column: down } }
"#;

pub const DUEL: &str = r#"
title "Duel"
card one (number: 1, label: "一")
card two (number: 2, label: "二の札")
card secret (number: 3, label: "Secret")
card hushed (number: 4, label: "Hushed")
player me holds one, two
player rival holds secret, hushed
hands seen by owner
piles played, kept seen by nobody
var turn = me
card play {
  option play(card in turn where card.number > 0) {
    if turn == me { move card to played } else { if card.number > 3 { score 1 }; move card to kept }
  }
  turn = after(turn)
  if not empty(turn) { again }
}
house play
"#;

pub const BOARD: &str = r#"
title "Board"
card king (label: "♚")
card step (label: "step")
card leap (label: "leap")
player me holds step, leap
piles board[x: 1..3, y: 1..3]
pile "board[1,1]" holds king
card play {
  option go(card in me, start in board where not empty(start), end in board where end.x == start.x + 1) {
    move top(start) to end
  }
  again
}
house play
"#;

pub const TRICKS: &str = r#"
title "Tricks"
card jack (rank: J, suit: ♣)
card seven (rank: 7, suit: ♣) { house tricks plum when this.suit == previous.suit }
card ace (rank: A, suit: ♥) { house tricks mustard }
card two (rank: 2, suit: ♠) { house tricks plum when this.suit == previous.suit }
player plum holds ace
player mustard holds two
house jack, seven, jack
"#;

pub const QUESTIONS: &str = r#"
var name
var age
card who { ask name as text "Who is there?" }
card old { ask age as number "How old?" where age > 0 }
card greet { say "Hello, ", name }
house who, old, greet
"#;

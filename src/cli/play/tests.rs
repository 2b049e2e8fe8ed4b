//! The screen, driven by keys and clicks on ratatui's test backend.

use std::time::Duration;

use coupes::{Detail, Sitting, Table};
use insta::assert_snapshot;
use ratatui::{
    Terminal,
    backend::TestBackend,
    crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind},
};

use super::{app::App, game::Game, screen};

const PATIENCE: &str = r#"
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

const DUEL: &str = r#"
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

const BOARD: &str = r#"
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

const TRICKS: &str = r#"
title "Tricks"
card jack (rank: J, suit: ♣)
card seven (rank: 7, suit: ♣) { house tricks plum when this.suit == previous.suit }
card ace (rank: A, suit: ♥) { house tricks mustard }
card two (rank: 2, suit: ♠) { house tricks plum when this.suit == previous.suit }
player plum holds ace
player mustard holds two
house jack, seven, jack
"#;

const QUESTIONS: &str = r#"
var name
var age
card who { ask name as text "Who is there?" }
card old { ask age as number "How old?" where age > 0 }
card greet { say "Hello, ", name }
house who, old, greet
"#;

struct Player {
    app: App,
    terminal: Terminal<TestBackend>,
}

impl Player {
    fn new(text: &str) -> Self {
        Self::at(Table::from_text(text).unwrap_or_else(|error| panic!("{error}")))
    }

    fn at(mut table: Table) -> Self {
        let first = table.players().next().map(str::to_owned);
        table.view_as(first.as_deref()).unwrap();
        table.watch(Detail::Reasons);
        let app = App::new(Game::new(Sitting::new(table), 20), false);
        let mut player = Self { app, terminal: Terminal::new(TestBackend::new(80, 24)).unwrap() };
        player.settle();
        player
    }

    /// Lets all pending work happen, and draws.
    fn settle(&mut self) -> &mut Self {
        while self.app.delay().is_some() {
            self.app.work();
        }
        self.terminal.draw(|frame| screen::draw(frame, &mut self.app)).unwrap();
        self
    }

    fn press(&mut self, code: KeyCode) -> &mut Self {
        self.app.handle(&Event::Key(code.into()));
        self.settle()
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.press(match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '⎋' => KeyCode::Esc,
                key => KeyCode::Char(key),
            });
        }
        self
    }

    /// Uses the mouse on the leftmost place where the screen shows this text.
    fn mouse(&mut self, kind: MouseEventKind, text: &str) -> &mut Self {
        let buffer = self.terminal.backend().buffer();
        let shows = |x: u16, y: u16| (x..80).map(|x| buffer[(x, y)].symbol()).collect::<String>().starts_with(text);
        let mut cells = (0..80).flat_map(|x| (2..22).map(move |y| (x, y)));
        let (column, row) = cells.find(|&(x, y)| shows(x, y)).expect("the text is on the screen");
        self.app.handle(&Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.settle()
    }

    fn click(&mut self, text: &str) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Left), text)
    }

    fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.settle()
    }

    fn screen(&self) -> String {
        self.terminal.backend().to_string()
    }

    /// The whole table, hidden cards too.
    fn open_table(&self) -> Table {
        let mut table = self.app.game.scratch();
        table.view_as(None).unwrap();
        table
    }

    fn moves(&self) -> String {
        self.open_table().moves_played().collect::<Vec<_>>().join("; ")
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "{text} is not on\n{}", self.screen());
        self
    }
}

#[test]
fn a_patience_is_drawn_with_its_keys_and_a_picked_card() {
    let mut player = Player::new(PATIENCE);
    assert_snapshot!("patience", player.keys(" 1").screen());
    assert_snapshot!("patience_small", player.resize(50, 14).screen());
    assert_snapshot!("help", player.resize(80, 24).keys("?").screen());
}

#[test]
fn a_move_can_be_made_in_every_way() {
    let (down, up) = (MouseEventKind::Down(MouseButton::Left), MouseEventKind::Up(MouseButton::Left));
    let new = || Player::new(PATIENCE);
    let second = [
        new().keys("13").moves(),
        new().keys("\t\n").moves(),
        new().keys(":build 2s column[3]\n").moves(),
        new().keys(":bu 3\t\n").moves(),
        new().click("2♠").mouse(up, "2♠").click("3♦").moves(),
        new().mouse(down, "2♠").mouse(up, "3♦").moves(),
        new().click("build 2♠ column[3]").moves(),
    ];
    assert_eq!(second, ["build 2S column[3]"; 7]);
    let first = [
        new().keys("11").moves(),
        new().keys("\n").moves(),
        new().click("2♠").click("2♠").moves(),
        new().mouse(MouseEventKind::Down(MouseButton::Right), "2♠").moves(),
    ];
    assert_eq!(first, ["build 2S column[2]"; 4]);
}

#[test]
fn a_miss_plays_nothing() {
    for keys in ["14", "1a", "1⎋3", "2"] {
        assert_eq!(Player::new(PATIENCE).keys(keys).moves(), "", "{keys}");
    }
    Player::new(PATIENCE)
        .keys(":build 3H column[3]\n")
        .shows("top(pile).number is 3")
        .shows("Move: build 3H column[3]");
}

#[test]
fn the_stock_draws_and_turns_over_where_it_lies() {
    assert_eq!(Player::new(PATIENCE).click("stock").click("stock").click("stock").moves(), "draw; draw; draw");
}

#[test]
fn charges_come_off_the_score_and_a_hint_is_paid_for_once() {
    let mut player = Player::new(PATIENCE);
    player.app.game.count_time(Duration::from_secs(500));
    player.keys(" bc").shows("score 10   0:00").keys("ur").shows("score 7 (3 charged)");
    player.keys("hh").shows("Hint (it sees hidden cards): found 2S wins").shows("✓ found 2♠").shows("(8 charged)");
    player.app.game.count_time(Duration::from_secs(65));
    player.keys("\n").shows("You win!").app.game.count_time(Duration::from_secs(65));
    player.settle().shows("score 10 (10 charged)   1:05");
}

#[test]
fn tricks_nest_in_the_house_and_the_last_step_says_why() {
    let mut player = Player::new(TRICKS);
    let opening = player.screen();
    assert_snapshot!("trick_made", player.keys("→→").screen());
    assert_snapshot!("trick_not_made", player.keys("→→").screen());
    assert_eq!(player.keys("p").shows("▸end").keys("←←←←←⎋").screen(), opening);
}

#[test]
fn going_back_never_runs_forward_and_forward_gives_the_same_table() {
    let mut player = Player::new(DUEL);
    let answered = player.keys("1").open_table().to_json().unwrap();
    assert_eq!(player.app.game.table().steps_taken(), 2);
    assert_eq!(player.keys("←").moves(), "play one");
    for keys in ["→", "←←→→", "ur", "u1", "←p"] {
        assert_eq!(player.keys(keys).open_table().to_json().unwrap(), answered, "{keys}");
    }
}

#[test]
fn hidden_cards_stay_hidden_and_wide_labels_line_up() {
    let mut player = Player::new(DUEL);
    assert_snapshot!("duel", player.screen());
    for key in "1i←:\t⎋→h1←←←".chars() {
        let screen = player.keys(&key.to_string()).screen().to_lowercase();
        assert!(!screen.contains("secret") && !screen.contains("hushed") && !screen.contains("number is"), "{screen}");
    }
}

#[test]
fn a_move_with_three_parts_asks_for_the_one_left_open() {
    let mut player = Player::new(BOARD);
    assert_snapshot!("board", player.click("♚").screen());
    assert_eq!(player.keys("4").moves(), "");
    assert_eq!(player.click("leap").moves(), "go leap board[1,1] board[2,2]");
}

#[test]
fn questions_take_typed_answers() {
    let mut player = Player::new(QUESTIONS);
    player.shows("Who is there?").keys("quinn; \"Q\"\n").shows("How old?").keys("-1\n").shows("does not hold");
    player.press(KeyCode::Backspace).press(KeyCode::Backspace).keys("30\n").shows("Hello, quinn; \"Q\"");
    assert_eq!(player.keys("uu").moves(), "");
}

#[test]
fn unsaved_play_is_not_lost_without_asking() {
    assert!(Player::new(PATIENCE).keys("q").app.is_done);
    assert!(Player::new(PATIENCE).keys(" qy").app.is_done);
    let (mut player, folder) = (Player::new(PATIENCE), tempfile::tempdir().unwrap());
    assert!(!player.keys(" q").shows("Quit without saving?").keys("n").app.is_done);
    player.keys("n").shows("Give up this game").keys("n");

    let path = folder.path().join("game.json");
    std::fs::write(&path, "mine").unwrap();
    let save = |player: &mut Player| {
        player
            .keys("qs")
            .app
            .handle(&Event::Key(ratatui::crossterm::event::KeyEvent::new(KeyCode::Char('u'), KeyModifiers::CONTROL)));
        player.app.handle(&Event::Paste(path.display().to_string()));
        player.keys("\n").shows("Replace");
    };
    save(&mut player);
    assert!(!player.keys("n").app.is_done);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    save(&mut player);
    assert!(player.keys("y").app.is_done);
    assert_eq!(Table::open(&path).unwrap().moves_played().collect::<Vec<_>>(), ["draw"]);
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let mut player = Player::new(r#"title "a\u001b[2J"  card a (label: "b\u001b[2J") { say "c\u001b[2J" }  house a"#);
    assert!(!player.shows("a␛[2J").shows("b␛[2J").keys("→").shows("c␛[2J").screen().contains('\u{1b}'));
}

#[test]
fn every_game_plays_and_shows_its_keys_at_any_size() {
    for game in coupes::games() {
        let mut player = Player::at(Table::open(game.name).unwrap());
        for (width, height) in [(80, 24), (40, 12), (41, 50), (200, 13), (250, 70), (63, 19), (80, 24)] {
            let before = player.resize(width, height).app.game.table().steps_taken();
            player.keys("\t\ni]").shows("q quit");
            assert!(player.app.game.table().steps_taken() > before || player.app.game.table().is_finished());
        }
        player.resize(1, 1).resize(39, 5).shows("at least 40 by 12");
    }
}

//! The screen, driven by keys and clicks.

mod player;
mod tables;

use std::time::Duration;

use coupes::Table;
use insta::assert_snapshot;
use player::Player;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use tables::{BOARD, DUEL, PATIENCE, QUESTIONS, TRICKS};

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
    player.keys("hh").shows("Hint: try found 2S").shows("? found 2♠").shows("(8 charged)");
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
        player.keys("qs").app.handle(&Event::Key(KeyEvent::new(KeyCode::Char('u'), KeyModifiers::CONTROL)));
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
fn a_failed_save_on_leaving_keeps_the_game_open() {
    let (mut player, folder) = (Player::new(PATIENCE), tempfile::tempdir().unwrap());
    player.app.out = Some(folder.path().join("absent/game.json"));
    assert!(!player.keys(" q").shows("cannot write").keys("q").shows("Quit without saving?").app.is_done);
}

#[test]
fn a_pile_named_beside_its_card_needs_no_pick_of_its_own() {
    let named = PATIENCE.replace("build(card in tops(column, waste),", "build(source in column, card in tops(source),");
    assert_eq!(Player::new(&named).keys("13").moves(), "build column[1] 2S column[3]");
}

#[test]
fn a_table_too_tall_scrolls() {
    let mut player = Player::new("card a  card last  piles row[1..60]  pile \"row[60]\" holds last  house a");
    assert!(!player.shows("more rows").screen().contains("last"));
    player.keys(&"]".repeat(70)).shows("last");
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

//! `coupes play` without a terminal and under a real one, and the sitting behind it.

use std::time::Duration;

use coupes::{Loader, Progress, Sitting, Table, Tally};

use crate::support::Folder;

const RACE: &str = r#"
title "Race"
setting strict = true
players me, rival
var turn = me
card play {
  choose {
    option small { score 1.5 for turn }
    option large { score 2 for turn }
  }
  turn = after(turn)
}
card check { if points(me) >= 4 { win me } else { again play } }
house play, check
charge 5 per undo
charge 2 per redo when strict
charge 7 per 2 hint
charge 1 per 10 seconds when strict
"#;

fn sitting(mut table: Table) -> Sitting {
    table.view_as(Some("me")).unwrap();
    let mut sitting = Sitting::new(table);
    for text in ["small", "large"] {
        sitting.play(text).unwrap();
        assert_eq!(sitting.step().unwrap(), Progress::Stepped);
    }
    sitting
}

#[test]
fn undo_is_exact_and_is_charged_for_my_moves_only() {
    let mut sitting = sitting(Table::from_text(RACE).unwrap());
    let (played, mut steps) = (sitting.table().to_json().unwrap(), 0);
    assert!(sitting.undo(|_| steps += 1).unwrap());
    assert_eq!((steps, sitting.table().is_opening()), (4, true));
    assert!(!sitting.undo(|_| ()).unwrap());
    assert!(sitting.redo(|_| ()).unwrap());
    assert!(!sitting.redo(|_| ()).unwrap());
    assert_eq!(sitting.table().to_json().unwrap(), played);
    assert_eq!(sitting.tally(), Tally { undos: 1, redos: 1, ..Tally::default() });
    assert_eq!(sitting.score().as_deref(), Some("-5.5"));
}

#[test]
fn single_steps_cost_the_same_as_undo_and_redo() {
    let mut sitting = sitting(Table::from_text(RACE).unwrap());
    while sitting.step_back().unwrap() {}
    while sitting.step().unwrap() == Progress::Stepped {}
    assert_eq!((sitting.table().steps_taken(), sitting.charges()), (4, 7));
}

#[test]
fn only_a_different_move_forgets_what_was_undone() {
    for (text, can_redo) in [("small", true), ("large", false)] {
        let mut sitting = sitting(Table::from_text(RACE).unwrap());
        sitting.undo(|_| ()).unwrap();
        assert!(sitting.play("huge").is_err());
        sitting.play(text).unwrap();
        assert_eq!((sitting.can_redo(), sitting.tally().redos), (can_redo, 0));
    }
}

#[test]
fn charges_count_whole_units_under_the_settings_in_force() {
    for (strict, charges) in [("true", 7 + 2), ("false", 7)] {
        let table = Loader::new().set("strict", strict).read("race", RACE, coupes::Form::Text).unwrap();
        let mut sitting = Sitting::new(table);
        (0..3).for_each(|_| sitting.count_hint());
        sitting.count_time(Duration::from_millis(29_999));
        assert_eq!(sitting.charges(), charges);
    }
}

#[test]
fn a_new_deal_is_that_of_its_seed_with_nothing_charged() {
    let (mut fixed, mut seeded) = (Table::open("klondike").unwrap(), Table::open("klondike").unwrap());
    fixed.set_deal("AC 2C ...").unwrap();
    fixed.advance().unwrap();
    let mut sitting = Sitting::new(fixed);
    sitting.count_hint();
    assert_eq!(sitting.seed(), None);
    sitting.deal(9).unwrap();
    seeded.set_seed(9).unwrap();
    assert_eq!(sitting.table().to_json().unwrap(), seeded.to_json().unwrap());
    assert_eq!((sitting.seed(), sitting.tally()), (Some(9), Tally::default()));
    assert!(Sitting::new(Table::from_text(RACE).unwrap()).deal(9).is_err());
}

#[test]
fn lines_play_a_game_against_a_bot() {
    let folder = Folder::with("race.coupes", RACE);
    let lines = "small\n:undo\n# again\nlarge; large\n";
    let out = folder.run_with_input(&["play", "race.coupes", "--out", "end.json"], lines).success();
    assert!(out.contains("rival: "), "{out}");
    assert!(out.ends_with("Race, won by me, score -1 (5 charged)\n"), "{out}");
    assert_eq!(folder.run(&["run", "end.json", "--json"]).json()["scores"]["me"], 4);
}

#[test]
fn a_refused_line_changes_nothing_and_fails_the_script() {
    let folder = Folder::with("race.coupes", RACE);
    let ran = folder.run_with_input(&["play", "race.coupes"], "huge\n:dance\nlarge\n:save\n:quit\nlarge\n");
    assert!(ran.out.ends_with("Saved race-saved.json\n"), "{}", ran.out);
    let errors = ran.failure();
    assert!(errors.contains("huge") && errors.contains("unknown command `:dance`"), "{errors}");
    assert!(folder.run_with_input(&["play", "race.coupes"], ":save\n").failure().contains("exists already"));
    let resumed = folder.run_with_input(&["play", "race-saved.json"], ":undo\n:save\n").success();
    assert!(resumed.starts_with("Race, score 2\n"), "{resumed}");
    assert!(Table::open(folder.path("race-saved.json")).unwrap().is_opening());
}

#[test]
fn lines_answer_questions() {
    let table = r#"var name  card who { ask name as text "Who?" }  card hi { say "Hi, ", name }  house who, hi"#;
    let out = Folder::with("ask.coupes", table).run_with_input(&["play", "ask.coupes"], "Ada; or Bo\n").success();
    assert!(out.contains("Who?") && out.contains("Hi, Ada; or Bo"), "{out}");
}

#[test]
fn a_fresh_seed_is_shown_and_gives_the_same_deal_again() {
    let folder = Folder::new();
    let fresh = folder.run(&["play", "freecell"]).success();
    let seed: String = fresh.split_once("seed ").unwrap().1.chars().take_while(char::is_ascii_digit).collect();
    assert_ne!(seed, "0");
    assert_eq!(folder.run(&["play", "freecell", "--seed", &seed]).success(), fresh);
}

#[test]
fn an_endless_table_is_refused() {
    let folder = Folder::with("loop.coupes", "card a { again }  house a");
    assert!(folder.run(&["play", "loop.coupes", "--max-steps", "1000"]).failure().contains("1000 steps"));
}

/// These get their pseudo-terminal from util-linux's `script`.
#[cfg(target_os = "linux")]
mod terminal {
    use std::{
        io::{Read, Write},
        process::{Child, Command, Stdio},
        sync::mpsc::{Receiver, channel},
        thread,
        time::Duration,
    };

    use super::{Folder, RACE, Table};

    /// Notes the terminal's settings before and after, and the command's process id and status.
    const SESSION: &str = r#"stty rows 24 cols 80; stty -g >before
        sh -c 'echo $$ >id; exec "$COUPES" play race.coupes'; echo $? >status; stty -g >after; echo finished"#;

    struct Session {
        folder: Folder,
        script: Child,
        output: Receiver<Vec<u8>>,
        seen: Vec<u8>,
    }

    impl Session {
        fn start() -> Self {
            let folder = Folder::with("race.coupes", RACE);
            let mut script = Command::new("script")
                .args(["-qc", SESSION, "/dev/null"])
                .current_dir(folder.path("."))
                .envs([("COUPES", env!("CARGO_BIN_EXE_coupes")), ("TERM", "xterm-256color"), ("SHELL", "/bin/sh")])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .expect("util-linux's `script` is installed");
            let ((sender, output), mut stdout) = (channel(), script.stdout.take().unwrap());
            thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(count @ 1..) = stdout.read(&mut bytes) {
                    _ = sender.send(bytes[..count].to_vec());
                }
            });
            let mut session = Self { folder, script, output, seen: Vec::new() };
            session.press("", "Moves");
            session
        }

        /// Types, and waits until the terminal has been sent `awaited`.
        fn press(&mut self, keys: &str, awaited: &str) {
            self.script.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
            while !String::from_utf8_lossy(&self.seen).contains(awaited) {
                let more = self.output.recv_timeout(Duration::from_secs(120));
                self.seen.extend(more.unwrap_or_else(|_| panic!("no {awaited} in {}", self.seen.escape_ascii())));
            }
        }

        fn assert_restored(&mut self, status: &str) {
            self.press("", "finished");
            assert_eq!(self.folder.read("status").trim(), status);
            assert_eq!(self.folder.read("before"), self.folder.read("after"));
            let seen = String::from_utf8_lossy(&self.seen);
            // The alternate screen, the mouse, bracketed paste and the cursor.
            for (taken, restored) in [("1049h", "1049l"), ("1000h", "1000l"), ("2004h", "2004l"), ("25l", "25h")] {
                let last = |code: &str| seen.rfind(&format!("\u{1b}[?{code}")).expect(code);
                assert!(last(taken) < last(restored), "{restored}");
            }
        }
    }

    impl Drop for Session {
        fn drop(&mut self) {
            _ = self.script.kill();
            _ = self.script.wait();
        }
    }

    #[test]
    fn a_game_is_played_saved_and_left() {
        let mut session = Session::start();
        session.press(":large\r", "rival");
        session.press("qs\r", "finished");
        session.assert_restored("0");
        let saved = Table::open(session.folder.path("race-saved.json")).unwrap();
        assert_eq!(saved.moves_played().next(), Some("large"));
    }

    #[test]
    fn a_signal_restores_the_terminal() {
        for (signal, status) in [("TERM", "143"), ("HUP", "129")] {
            let mut session = Session::start();
            let kill = format!("kill -{signal} {}", session.folder.read("id"));
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            session.assert_restored(status);
        }
    }
}

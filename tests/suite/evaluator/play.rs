//! Random play, a step at a time, and through saves.

use coupes::{Answer, Decision, Form, Progress, Table};
use proptest::{prelude::*, test_runner::TestCaseResult};
use serde_json::{Value, json};

use super::harness::{Count, agrees, check, load, open};
use crate::{
    generate::{Purpose, Random, games},
    oracle::{Game, Move, Next},
    support::state,
};

#[derive(Debug, Default)]
struct Totals {
    moves: Count,
    waits: Count,
    errors: Count,
    endings: Count,
}

/// One game, in each engine and in the oracle.
struct Lockstep<'r> {
    tables: Vec<Table>,
    game: Game<'r>,
    random: Random,
    played: Vec<String>,
    /// The table before each step that has been taken.
    past: Vec<Value>,
    totals: &'r Totals,
}

impl<'r> Lockstep<'r> {
    fn new(tables: Vec<Table>, game: Game<'r>, seed: u64, totals: &'r Totals) -> Self {
        Self { tables, game, random: Random::new(seed), played: Vec::new(), past: Vec::new(), totals }
    }

    /// Tries so many steps, or until there is no going on.
    fn play(&mut self, steps: usize) -> TestCaseResult {
        let mut saved = self.compare()?;
        for _ in 0..steps {
            let (going, after) = match self.game.next() {
                Ok(Next::Decision(moves)) => self.decide(&moves)?,
                Ok(Next::Step(after)) => (self.step(Some(Progress::Stepped))?, Some(*after)),
                Ok(Next::Over) => (self.step(Some(Progress::Finished))?, None),
                Err(fault) => {
                    (self.step(None).map_err(|failure| TestCaseError::fail(format!("{fault:?}: {failure}")))?, None)
                }
            };
            if let Some(after) = after {
                self.totals.waits.add(after.is_waiting());
                self.totals.endings.add(after.outcome().is_some());
                self.game = after;
                self.past.push(saved);
            }
            saved = self.compare()?;
            if !going {
                break;
            }
        }
        Ok(())
    }

    /// Checks that the engines agree on the whole save, and with the oracle on its position.
    fn compare(&self) -> Result<Value, TestCaseError> {
        let json = self.tables[0].to_json()?;
        for other in &self.tables[1..] {
            prop_assert!(other.to_json()? == json, "the engines' saves differ after {:?}", self.played);
        }
        let saved = serde_json::from_str(&json)?;
        agrees(&saved, &self.game.written(), &self.played)?;
        Ok(saved)
    }

    /// Asks for a step that needs no move, and is an error if nothing is expected of it. Says whether it was taken.
    fn step(&mut self, expected: Option<Progress>) -> Result<bool, TestCaseError> {
        for table in &mut self.tables {
            let (decision, progress) = (table.decision(), table.step());
            prop_assert!(
                decision.as_ref().ok() == expected.map(|_| &None) && progress.as_ref().ok() == expected.as_ref(),
                "after {:?}: expected {expected:?}, found {decision:?} and {progress:?}",
                self.played
            );
        }
        self.totals.errors.add(expected.is_none());
        Ok(expected == Some(Progress::Stepped))
    }

    /// Plays one of the moves. Says whether play can go on, and gives the game after it unless it was an error.
    fn decide(&mut self, moves: &[Move<'r>]) -> Result<(bool, Option<Game<'r>>), TestCaseError> {
        let expected = Decision {
            player: moves[0].player.clone(),
            moves: moves.iter().map(|legal| legal.listed.clone()).collect(),
        };
        let chosen = &moves[self.random.below(moves.len())];
        let answer = chosen.listed.answer.map(|answer| match answer {
            Answer::Text => self.random.pick(&[json!("cups"), json!("two words")]),
            Answer::Number => self.random.pick(&[json!(1), json!(2), json!(2.5)]),
        });
        let (text, after) = match answer {
            Some(answer) => (format!("{} {answer}", chosen.listed.words.join(" ")), chosen.answer(&answer)),
            None => (chosen.listed.to_string(), chosen.play()),
        };
        for table in &mut self.tables {
            let decision = table.decision().map_err(|error| error.to_string());
            prop_assert_eq!(decision, Ok(Some(expected.clone())), "after {:?}", self.played);
            prop_assert_eq!(table.step()?, Progress::Decision);
            let (result, fault) = (table.play(&text), after.as_ref().err());
            prop_assert_eq!(
                result.is_ok(),
                after.is_ok(),
                "{} after {:?}: {:?}, {:?}",
                text,
                self.played,
                result,
                fault
            );
        }
        if after.is_ok() {
            let reported = self.tables.last().and_then(Table::last_step).map(|step| &step.player);
            prop_assert_eq!(reported, Some(&chosen.player), "{} after {:?}", text, self.played);
            self.played.push(text);
        }
        self.totals.moves.add(after.is_ok());
        self.totals.errors.add(after.is_err());
        Ok((true, after.ok()))
    }

    /// Replaces the engines' tables with those that a save loads as.
    fn reload(&mut self, form: Form) -> TestCaseResult {
        let (before, saved) = (state(&self.tables[0]), self.tables[0].to_form(form)?);
        self.tables =
            load(&saved, form).map_err(|failure| TestCaseError::fail(format!("after {:?}: {failure}", self.played)))?;
        prop_assert!(state(&self.tables[0]) == before, "loading changed the table after {:?}", self.played);
        Ok(())
    }

    /// Undoes so many steps, or all that there are.
    fn step_back(&mut self, steps: usize) -> TestCaseResult {
        for earlier in self.past.split_off(self.past.len().saturating_sub(steps)).into_iter().rev() {
            for table in &mut self.tables {
                prop_assert!(table.step_back()?);
                prop_assert!(state(table) == earlier, "back to step {} of {:?}", table.steps_taken(), self.played);
            }
        }
        Ok(())
    }
}

fn forms() -> impl Strategy<Value = Form> {
    prop_oneof![Just(Form::Json), Just(Form::Text)]
}

#[test]
fn decisions_positions_and_errors_are_the_oracles() {
    let totals = Totals::default();
    let cases = check(100, games(Purpose::Play), |generated| {
        let (tables, rules) = open(&generated.text, generated.seed)?;
        Lockstep::new(tables, Game::opening(&rules, generated.seed), generated.seed, &totals).play(30)
    });
    assert!(totals.moves.get() > 4 * cases && totals.endings.get() > cases / 4, "{totals:?}");
    assert!(totals.errors.get() > cases / 20 && totals.waits.get() > cases, "{totals:?}");
}

#[test]
fn a_save_goes_on_in_either_direction() {
    let totals = Totals::default();
    let cases = check(30, (games(Purpose::Play), 0..12usize, forms(), 0..12usize, forms()), |case| {
        let (generated, forward, first_form, back, second_form) = case;
        let (tables, rules) = open(&generated.text, generated.seed)?;
        let mut lockstep = Lockstep::new(tables, Game::opening(&rules, generated.seed), generated.seed, &totals);
        lockstep.play(forward)?;
        lockstep.reload(first_form)?;
        lockstep.play(10)?;
        lockstep.step_back(back)?;
        lockstep.reload(second_form)?;
        lockstep.step_back(usize::MAX)?;
        for table in &mut lockstep.tables {
            prop_assert!(!table.step_back()?);
        }
        // What was undone has left nothing behind that a new game could trip over.
        Lockstep::new(lockstep.tables, Game::opening(&rules, generated.seed), !generated.seed, &totals).play(5)
    });
    assert!(totals.moves.get() > 4 * cases && totals.waits.get() > cases, "{totals:?}");
}

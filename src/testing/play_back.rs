//! Runs a test with its invariants, and checks that stepping back restores each table on the way.

use std::hash::{BuildHasher, Hash, Hasher};

use super::case::Trial;
use crate::{
    engine::Table,
    model::{Code, Error, Problem},
};

/// A table of up to this many cards and piles is compared whole at every step. A larger one is compared
/// whole as often as keeps the work for a step the same, and by its counts and current card in between.
const WHOLE: usize = 512;

/// The tables that a run has passed through and not yet stepped back from, from its start.
pub struct Way {
    first_step: u64,
    /// Each with whether it is of the whole table.
    fingerprints: Vec<(u64, bool)>,
    /// How many steps the run has made, in either direction.
    pub length: usize,
}

impl Way {
    pub fn new(start: &Table) -> Self {
        Self { first_step: start.steps_taken(), fingerprints: vec![(fingerprint(start, true), true)], length: 0 }
    }

    /// Makes the run, and gives the table that it leaves.
    pub fn go(&mut self, trial: &Trial) -> Result<Table, Error> {
        let mut table = trial.start.clone();
        trial.run.perform(&mut table, |table| {
            self.length += 1;
            self.stepped(table)
        })?;
        Ok(table)
    }

    pub fn go_back(&mut self, mut table: Table) -> Result<(), Error> {
        while table.steps_taken() > self.first_step {
            if !table.step_back()? {
                return Err(not_restored(&table));
            }
            self.stepped(&mut table)?;
        }
        Ok(())
    }

    fn stepped(&mut self, table: &mut Table) -> Result<(), Error> {
        // A saved game can go back past where the test began, to tables that there is nothing to compare with.
        let Some(distance) = table.steps_taken().checked_sub(self.first_step) else { return Ok(()) };
        let distance = distance as usize;
        match self.fingerprints.get(distance) {
            None => {
                let whole = is_due(table, distance);
                self.fingerprints.push((fingerprint(table, whole), whole));
                table.check_invariants()
            }
            Some(&(then, whole)) if then == fingerprint(table, whole) => {
                self.fingerprints.truncate(distance + 1);
                Ok(())
            }
            Some(_) => Err(not_restored(table)),
        }
    }
}

fn not_restored(table: &Table) -> Error {
    let message = format!("undoing step {} did not restore the table", table.steps_taken() + 1);
    table.at_current(Problem::unplaced(Code::PlayBack, message).help("this is a bug in coupes; please report it"))
}

/// Whether the table that is `distance` steps into a run is one of those compared whole.
fn is_due(table: &Table, distance: usize) -> bool {
    let state = &table.machine.state;
    let size = state.house().token_count()
        + state.card_count()
        + state.layout().zone_count
        + table.shared.rules.variables.len();
    distance.is_multiple_of(size.div_ceil(WHOLE).next_power_of_two())
}

/// A hash of all that a step can change or, unless `whole`, of what takes no time to read.
fn fingerprint(table: &Table, whole: bool) -> u64 {
    let (state, mut hasher) = (&table.machine.state, foldhash::quality::FixedState::default().build_hasher());
    let house = state.house();
    (house.index(), house.depth(), house.current(), house.token_count()).hash(&mut hasher);
    (state.last_step_waited(), state.ending(), state.winners(), state.chance_used()).hash(&mut hasher);
    if whole {
        state.layout().holders().for_each(|word| state.words()[word].hash(&mut hasher));
        house.tokens().for_each(|token| token.hash(&mut hasher));
        for zone in 0..state.layout().zone_count {
            state.count(zone).hash(&mut hasher);
            state.cards(zone).for_each(|card| {
                (state.definition(card), state.is_face_down(card), state.counters_of(card)).hash(&mut hasher)
            });
        }
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::Run,
        model::Value,
        state::{Holder, Spot},
    };

    /// Nothing that a table can say breaks a step back, so the machine is damaged by hand.
    fn after(damage: impl FnOnce(&mut Table)) -> Result<(), Error> {
        let text = "var kept = 1  card a { move 1 from left to right }  card b  card c  card d  house a, b
                    piles left, right  pile left holds b, c, d";
        let trial = Trial { start: Table::from_text(text)?, run: Run::default() };
        let mut way = Way::new(&trial.start);
        let mut table = way.go(&trial)?;
        table.machine.state.set_recording(false);
        damage(&mut table);
        way.go_back(table)
    }

    #[test]
    fn a_table_that_is_not_restored_fails() {
        assert_eq!(after(|_| ()), Ok(()));
        let damages: [fn(&mut Table); 3] = [
            |table| table.machine.state.set(Holder::Variable(0), Value(2)),
            |table| table.machine.state.move_card(1, 0, Spot::TOP),
            |table| table.machine.state.face(1, false),
        ];
        for damage in damages {
            let error = after(damage).unwrap_err();
            assert_eq!(error.code(), Code::PlayBack);
            assert!(error.to_string().contains("undoing step 2"), "{error}");
        }
    }
}

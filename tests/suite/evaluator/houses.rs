//! Houses of tricks, with cards written in place.

use coupes::{Form, Progress};

use super::harness::{load, position};
use crate::{
    generate::{self, Random, seeds},
    oracle::{Game, Next, Rules},
    support::state,
};

#[test]
fn tricks_nest_as_in_the_oracle() {
    let mut steps = 0;
    for seed in seeds(200) {
        let written = generate::house(&mut Random::new(seed), seed % 2 == 1);
        let mut tables = load(&written.to_string(), Form::Json).unwrap();
        let rules = Rules::new(written);
        let mut game = Game::opening(&rules, 0);
        for step in 0..15 {
            let expected = match game.next() {
                Ok(Next::Step(after)) => {
                    game = *after;
                    Some(Progress::Stepped)
                }
                Ok(Next::Decision(_)) => Some(Progress::Decision),
                Ok(Next::Over) => Some(Progress::Finished),
                Err(_) => None,
            };
            let after = game.written();
            for table in &mut tables {
                assert_eq!(table.step().ok(), expected, "seed {seed}, step {step}");
                assert_eq!(position(&state(table)), after, "seed {seed}, step {step}");
            }
            // Tricks can double the table at each step.
            if expected != Some(Progress::Stepped) || after.to_string().len() > 10_000 {
                break;
            }
            steps += 1;
        }
    }
    assert!(steps > 1_000, "{steps}");
}

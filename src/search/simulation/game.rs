//! Playing one game between bots.

use super::{
    Simulation,
    cards::Choices,
    tally::{Tally, count},
};
use crate::{
    lower::Judges,
    run::{Faulted, Machine, Program, Taken},
    search::{
        bot,
        monte_carlo::{Effort, play_out},
        policy::{Chooser, sample},
        worlds::{Witness, take_step},
    },
    state::Stream,
};

/// A bot, with its strategy found.
#[derive(Clone, Copy, Default)]
pub struct Player<'t> {
    pub judges: Option<&'t Judges>,
    pub searches: bool,
}

pub struct Game<'g> {
    pub program: &'g Program,
    pub simulation: &'g Simulation,
    /// By seat.
    pub players: &'g [Player<'g>],
    pub dice: Stream,
    pub tally: &'g mut Tally,
    pub chooser: &'g mut Chooser,
    /// If this game's choices of cards are counted.
    pub choices: Option<&'g mut Choices>,
}

impl Game<'_> {
    /// Plays it where nobody searches, and says how many moves it took.
    pub fn play(&mut self, machine: &mut Machine) -> Faulted<u64> {
        let (program, most) = (self.program, self.simulation.max_moves);
        program.advance(machine)?;
        if self.choices.is_some() || self.players.iter().any(|player| player.judges.is_some()) {
            return play_out(program, machine, most, |machine| self.choose(machine));
        }
        play_at_random(program, machine, most, &mut self.dice, &mut self.tally.choices)
    }

    fn choose(&mut self, machine: &mut Machine) -> Faulted<usize> {
        let judges = self.players[machine.decider().unwrap_or(0)].judges;
        count(&mut self.tally.choices, machine.move_count(), 1);
        let Some(choices) = self.choices.as_mut().filter(|_| machine.move_count() > 1) else {
            return self.chooser.choose(self.program, judges, machine, &mut self.dice);
        };
        self.chooser.consider(self.program, judges, machine)?;
        let Chooser { moves, chances } = &*self.chooser;
        let chosen = if judges.is_some() { sample(&chances.all, &mut self.dice) } else { self.dice.below(moves.len()) };
        choices.note(self.program, &machine.state, moves, chosen, Some(&chances.all));
        Ok(chosen)
    }

    /// Plays it a step at a time, so that those who search can follow it. They have witnesses if anything is hidden.
    pub fn play_with_search(&mut self, machine: &mut Machine, mut witnesses: Vec<Witness>) -> Faulted<u64> {
        let (program, mut played, mut automatic) = (self.program, 0, 0);
        while !machine.state.is_over() {
            machine.state.forget();
            if machine.has_litter() {
                machine.collect(std::iter::empty());
            }
            if take_step(program, machine, None, &mut witnesses)? == Taken::Step {
                automatic += 1;
                machine.check_steps_without_decision(automatic)?;
                continue;
            } else if played == self.simulation.max_moves {
                break;
            }
            let seat = machine.decider();
            let Player { judges, searches } = self.players[seat.unwrap_or(0)];
            let chosen = if searches {
                count(&mut self.tally.choices, machine.move_count(), 1);
                let witness = witnesses.iter_mut().find(|witness| witness.memory.seat().0 == seat);
                let effort = Effort { playouts: self.simulation.playouts, deadline: None, judges };
                let (listing, ranked) = bot::search(program, machine, witness, effort, &mut self.dice)?;
                self.chooser.moves = listing.moves;
                if let Some(choices) = self.choices.as_mut().filter(|_| ranked.len() > 1) {
                    choices.note(program, &machine.state, &self.chooser.moves, ranked[0], None);
                }
                ranked[0]
            } else {
                let chosen = self.choose(machine)?;
                self.chooser.consider(program, None, machine)?;
                chosen
            };
            take_step(program, machine, Some(self.chooser.moves.get(chosen)), &mut witnesses)?;
            (played, automatic) = (played + 1, 0);
        }
        Ok(played)
    }
}

/// It is apart from [`Game`], so that its loop keeps everything in registers.
#[inline(never)]
fn play_at_random(
    program: &Program,
    machine: &mut Machine,
    most: u64,
    dice: &mut Stream,
    choices: &mut Vec<u64>,
) -> Faulted<u64> {
    play_out(program, machine, most, |machine| {
        count(choices, machine.move_count(), 1);
        Ok(dice.below(machine.move_count()))
    })
}

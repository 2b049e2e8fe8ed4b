//! Choosing a move by a strategy.

use crate::{
    engine::Table,
    lower::{Judges, WEIGHT_SCALE},
    model::{Code, Error, Problem, Value, quoted},
    run::{Faulted, Machine, Move, Moves, Program},
    state::Stream,
};

/// How likely each move of a decision is.
#[derive(Clone, Default)]
pub struct Chances {
    /// They add up to 1.
    pub all: Vec<f32>,
    judged: Vec<(i64, f64)>,
    /// What is the same for all the moves of a form and a player.
    common: Vec<Value>,
}

impl Chances {
    pub fn spread_evenly(&mut self, count: usize) {
        self.all.clear();
        self.all.resize(count, 1.0 / count as f32);
    }

    pub fn judge<'m>(
        &mut self,
        (program, judges): (&Program, &Judges),
        machine: &mut Machine,
        moves: impl Iterator<Item = Move<'m>>,
    ) -> Faulted<()> {
        self.judged.clear();
        let mut prepared = None;
        for played in moves {
            let form = program.options[played.option()].form;
            if prepared.replace((form, played.player())) != Some((form, played.player())) {
                self.common.clear();
                if let Some((prelude, count)) = judges.preludes[form] {
                    self.common.extend(&program.judge(machine, prelude, played, &[])?[..count]);
                }
            }
            self.judged.push(match judges.functions[form] {
                Some(function) => {
                    let results = program.judge(machine, function, played, &self.common)?;
                    let (weight, precedence) = (results[0], results[1]);
                    (precedence.0, machine.state.pool.as_float(weight) / WEIGHT_SCALE)
                }
                None => (judges.unranked, 0.0),
            });
        }
        let first = self.judged.iter().map(|&(precedence, _)| precedence).min();
        let kept = self.judged.iter().filter(|&&(precedence, _)| Some(precedence) == first);
        let greatest = kept.map(|&(_, weight)| weight).fold(f64::NEG_INFINITY, f64::max);
        let weights = self.judged.iter().map(|&(precedence, weight)| match Some(precedence) == first {
            true => (weight - greatest) as f32,
            false => f32::NEG_INFINITY,
        });
        self.all.clear();
        self.all.extend(weights);
        exponentiate(&mut self.all);
        Ok(())
    }
}

/// Turns weights into chances that go as their exponentials, alike on every platform.
pub fn exponentiate(weights: &mut [f32]) {
    let greatest = weights.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    weights.iter_mut().for_each(|weight| *weight = libm::expf(*weight - greatest));
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
}

/// The number of one of some chances, which is never one of 0.
pub fn sample(chances: &[f32], dice: &mut Stream) -> usize {
    let mut rest = (dice.word() >> 40) as f32 / (1 << 24) as f32;
    for (number, &chance) in chances.iter().enumerate() {
        if rest < chance {
            return number;
        }
        rest -= chance;
    }
    chances.iter().rposition(|&chance| chance > 0.0).unwrap_or(0)
}

/// What a chooser keeps from one decision to the next.
#[derive(Clone, Default)]
pub struct Chooser {
    pub moves: Moves,
    pub chances: Chances,
}

impl Chooser {
    /// Lists the moves that a machine has, and how likely a strategy is to play each.
    pub fn consider(&mut self, program: &Program, judges: Option<&Judges>, machine: &mut Machine) -> Faulted<()> {
        self.moves.truncate(0);
        machine.list_moves(&mut self.moves);
        match judges.filter(|_| self.moves.len() > 1) {
            Some(judges) => self.chances.judge((program, judges), machine, self.moves.iter())?,
            None => self.chances.spread_evenly(self.moves.len()),
        }
        Ok(())
    }

    /// The number of one of the moves that a machine has. With no strategy, each is as likely as another.
    #[inline]
    pub fn choose(
        &mut self,
        program: &Program,
        judges: Option<&Judges>,
        machine: &mut Machine,
        dice: &mut Stream,
    ) -> Faulted<usize> {
        if judges.is_none() || machine.move_count() == 1 {
            return Ok(dice.below(machine.move_count()));
        }
        self.consider(program, judges, machine)?;
        Ok(sample(&self.chances.all, dice))
    }
}

impl Table {
    pub(super) fn judges(&self, strategy: &str) -> Result<&Judges, Error> {
        let number = self.shared.rules.strategies.get_index_of(strategy).ok_or_else(|| {
            Problem::unplaced(Code::Request, format!("this table has no strategy {}", quoted(strategy)))
                .suggest(strategy, self.strategies().chain(["random", "mcts"]))
        })?;
        Ok(&self.shared.play.judges[number])
    }
}

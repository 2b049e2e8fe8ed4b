//! Steps and moves.

use std::rc::Rc;

use coupes::{Answer, Ending, Outcome};

use super::{
    Evaluated, Fault, Json, Rules,
    control::{Frame, Halt, Performance},
    menus::Candidate,
    names::Scope,
    position::Position,
    value::Value,
};

/// A table between two steps. It has frames only if the current card's plan is waiting.
#[derive(Clone)]
pub struct Game<'r>(Performance<'r>);

/// What the next step is.
pub enum Next<'r> {
    /// There is none.
    Over,
    /// It needs no move, and leads to this game.
    Step(Box<Game<'r>>),
    Decision(Vec<Move<'r>>),
}

pub struct Move<'r> {
    pub listed: coupes::Move,
    pub player: Option<String>,
    /// The plan, from just after its decision.
    before: Rc<Performance<'r>>,
    candidate: Candidate<'r>,
}

impl<'r> Game<'r> {
    pub fn opening(rules: &'r Rules, seed: u64) -> Self {
        Self(Performance { position: Position::opening(rules, seed), frames: Vec::new() })
    }

    pub fn is_waiting(&self) -> bool {
        !self.0.frames.is_empty()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.0.position.named_outcome()
    }

    pub fn written(&self) -> Json {
        self.0.position.written()
    }

    pub fn next(&self) -> Evaluated<Next<'r>> {
        if self.outcome().is_some() {
            return Ok(Next::Over);
        }
        let mut game = self.clone();
        game.0.position.acted = false;
        if !game.is_waiting() {
            let position = &game.0.position;
            let plan = position.house.current().and_then(|card| position.plan_of(card));
            game.0.frames.push(Frame::of(plan, Scope::default()));
        }
        game.go_on()?;
        if !game.is_waiting() || game.0.position.acted {
            return Ok(Next::Step(Box::new(game)));
        }
        let legal = game.0.legal()?;
        if legal.is_empty() {
            game.0.position.outcome = Some((Ending::Stuck, Vec::new()));
            game.end_plan()?;
            return Ok(Next::Step(Box::new(game)));
        }
        let before = Rc::new(game.0);
        Ok(Next::Decision(legal.into_iter().map(|(words, candidate)| Move::new(words, candidate, &before)).collect()))
    }

    /// Runs the plan in earnest, to its end or to a decision.
    fn go_on(&mut self) -> Evaluated<()> {
        loop {
            match self.0.run()? {
                Halt::Chance => {}
                Halt::Decision => return Ok(()),
                Halt::End => return self.end_plan(),
                Halt::Failure => return Err(Fault("the plan failed")),
            }
        }
    }

    fn end_plan(&mut self) -> Evaluated<()> {
        self.0.frames.clear();
        let position = &mut self.0.position;
        match position.again.take().filter(|_| position.outcome.is_none()) {
            Some(card) => position.house.go_back(card)?,
            None => position.house.advance(),
        }
        Ok(())
    }
}

impl<'r> Move<'r> {
    fn new(words: Vec<String>, candidate: Candidate<'r>, before: &Rc<Performance<'r>>) -> Self {
        let (plan, rules) = (candidate.plan(), before.position.rules);
        let answer = candidate.is_free.then(|| if plan["type"] == "text" { Answer::Text } else { Answer::Number });
        let is_player = |value: &&Value| matches!(value, Value::Pile(pile) if *pile < rules.seats);
        Self {
            listed: coupes::Move { words, answer, prompt: plan["prompt"].as_str().map(str::to_owned) },
            player: candidate.player.as_ref().filter(is_player).map(|player| rules.word(player)),
            before: before.clone(),
            candidate,
        }
    }

    pub fn play(&self) -> Evaluated<Game<'r>> {
        assert!(!self.candidate.is_free, "a free question needs its answer");
        self.play_as(&self.candidate)
    }

    /// Plays a free question.
    pub fn answer(&self, answer: &Json) -> Evaluated<Game<'r>> {
        let answered = self.candidate.answered(Value::of(answer), &self.before.position)?;
        let legal = answered.filter(|candidate| self.before.leads_through(candidate));
        self.play_as(&legal.ok_or(Fault("the answer is refused"))?)
    }

    fn play_as(&self, candidate: &Candidate<'r>) -> Evaluated<Game<'r>> {
        let mut game = Game(Performance::clone(&self.before));
        game.0.choose(candidate)?;
        game.go_on()?;
        Ok(game)
    }
}

//! Running a plan up to where it must halt, and looking for a way through it.

use super::{Evaluated, Fault, Json, items, kind, names::Scope, position::Position, value::Value};

/// Why a plan has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It has run to its end, or has ended the game.
    End,
    /// It has just shuffled.
    Chance,
    Failure,
    /// Its top frame is a decision.
    Decision,
}

#[derive(Clone)]
pub enum Frame<'r> {
    /// What is left of a block.
    Plans(&'r [Json], Scope<'r>),
    /// To reach a decision above this is not yet to get through. It lies under an alternative that is not the last,
    /// and under the braces of an option that is being tried.
    Enclosure,
}

impl<'r> Frame<'r> {
    pub fn of(plan: Option<&'r Json>, scope: Scope<'r>) -> Self {
        Self::Plans(plan.map_or(&[], std::slice::from_ref), scope)
    }
}

/// A position, and all that is left to do of the current card's plan.
#[derive(Clone)]
pub struct Performance<'r> {
    pub position: Position<'r>,
    pub frames: Vec<Frame<'r>>,
}

fn is_decision(plan: &Json) -> bool {
    match kind(plan) {
        "option" | "ask" | "choose" => true,
        "otherwise" => items(&plan["plans"]).iter().all(is_decision),
        _ => false,
    }
}

impl<'r> Performance<'r> {
    pub fn run(&mut self) -> Evaluated<Halt> {
        while let Some(frame) = self.frames.pop() {
            let Frame::Plans([plan, rest @ ..], scope) = frame else { continue };
            if kind(plan) == "let" {
                let value = self.position.value(&plan["value"], &scope)?;
                self.frames.push(Frame::Plans(rest, scope.with(&plan["name"], value)));
                continue;
            }
            self.frames.push(Frame::Plans(rest, scope.clone()));
            if let Some(halt) = self.begin(plan, scope)? {
                return Ok(halt);
            }
        }
        Ok(Halt::End)
    }

    fn begin(&mut self, plan: &'r Json, scope: Scope<'r>) -> Evaluated<Option<Halt>> {
        let Self { position, frames } = self;
        match kind(plan) {
            _ if is_decision(plan) => {
                frames.push(Frame::of(Some(plan), scope));
                return Ok(Some(Halt::Decision));
            }
            "sequence" => frames.push(Frame::Plans(items(&plan["plans"]), scope)),
            "if" => frames.push(Frame::of(position.taken(plan, &scope)?, scope)),
            "while" => {
                if position.allows(plan, &scope)? {
                    frames.extend([Frame::of(Some(plan), scope.clone()), Frame::of(plan.get("then"), scope)]);
                }
            }
            "for" => {
                let visits = position.selected(plan, &scope)?.into_iter().rev();
                frames.extend(visits.map(|(_, inner)| Frame::of(plan.get("then"), inner)));
            }
            "call" | "perform" => {
                let (body, inner) = position.callee(plan, &scope)?;
                frames.push(Frame::of(body, inner));
            }
            "otherwise" => {
                let (last, earlier) = items(&plan["plans"]).split_last().unwrap();
                let enclosed = |alternative| vec![Frame::Enclosure, Frame::of(Some(alternative), scope.clone())];
                let has_way =
                    |alone: &Vec<_>| Self { position: position.clone(), frames: alone.clone() }.gets_through();
                let chosen = earlier.iter().map(enclosed).find(has_way);
                frames.extend(chosen.unwrap_or_else(|| vec![Frame::of(Some(last), scope)]));
            }
            _ => return position.act(plan, &scope),
        }
        Ok(None)
    }

    /// Whether some choice at each decision leads to the end, to chance, to an error, to a free answer, or to a
    /// decision that is in no enclosure.
    pub fn gets_through(mut self) -> bool {
        match self.run() {
            Ok(Halt::End | Halt::Chance) | Err(_) => true,
            Ok(Halt::Failure) => false,
            Ok(Halt::Decision) if !self.frames.iter().any(|frame| matches!(frame, Frame::Enclosure)) => true,
            Ok(Halt::Decision) => match self.candidates() {
                Ok(candidates) => candidates.iter().any(|candidate| self.leads_through(candidate)),
                Err(_) => true,
            },
        }
    }
}

impl<'r> Position<'r> {
    /// The branch that an `if` takes.
    pub fn taken(&self, plan: &'r Json, scope: &Scope<'r>) -> Evaluated<Option<&'r Json>> {
        Ok(plan.get(if self.allows(plan, scope)? { "then" } else { "else" }))
    }

    /// The plan that a call or a `perform` runs, and its scope.
    pub fn callee(&self, plan: &'r Json, scope: &Scope<'r>) -> Evaluated<(Option<&'r Json>, Scope<'r>)> {
        if kind(plan) == "call" {
            return self.enter(plan, scope).map(|(body, inner)| (Some(body), inner));
        }
        let Value::Card(card) = self.reference(&plan["value"], scope)? else { return Err(Fault("expected a card")) };
        let (body, key) = (self.plan_of(card.definition), &self.rules.keys[card.definition]);
        if body.is_some() && !(0..self.piles.len()).any(|pile| self.rules.opening(pile).contains(key)) {
            return Err(Fault("this card starts in no hand or pile"));
        }
        Ok((body, Scope::of_card(card)))
    }
}

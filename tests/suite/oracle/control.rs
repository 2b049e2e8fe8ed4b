//! Running a plan up to where it must halt, and looking for a way through it.

use super::{
    Evaluated, Fault, Json, Stream, items, kind,
    names::Scope,
    position::Position,
    text,
    value::{Card, Value},
};

/// Why a plan has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It has run to its end, or has ended the game.
    End,
    /// It has just shuffled or picked.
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
    /// A card that is still to be told an event, with its name and its arguments.
    Hearer(Card, &'r str, Vec<Value>),
    /// A handler whose `when` is still to be asked.
    Handler(&'r Json, Scope<'r>),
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
            let Frame::Plans([plan, rest @ ..], scope) = frame else {
                self.hear(frame)?;
                continue;
            };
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

    fn hear(&mut self, frame: Frame<'r>) -> Evaluated<()> {
        let Self { position, frames } = self;
        match frame {
            Frame::Hearer(card, event, arguments) if !position.is_destroyed(card) => {
                for handler in position.abilities(card, "on", event).into_iter().rev() {
                    let bind = |scope: Scope<'r>, (name, value): (&'r Json, &Value)| scope.with(name, value.clone());
                    let scope = items(&handler["parameters"]).iter().zip(&arguments).fold(Scope::of_card(card), bind);
                    frames.push(Frame::Handler(handler, scope));
                }
            }
            Frame::Handler(handler, scope) => frames.push(Frame::of(position.taken(handler, &scope)?, scope)),
            Frame::Hearer(..) | Frame::Plans(..) | Frame::Enclosure => {}
        }
        Ok(())
    }

    fn begin(&mut self, plan: &'r Json, scope: Scope<'r>) -> Evaluated<Option<Halt>> {
        let Self { position, frames } = self;
        position.acted |=
            ["if", "for", "while"].contains(&kind(plan)) && holds_unseen(&position.rules.table, plan, &[]);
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
            "tell" => {
                let arguments = position.values(items(&plan["parameters"]), &scope)?;
                let hearers = position.several_cards(&plan["cards"], &scope)?.into_iter().rev();
                frames.extend(hearers.map(|card| Frame::Hearer(card, text(&plan["name"]), arguments.clone())));
            }
            "pick" => {
                let mut choices = position.selected(plan, &scope)?;
                if choices.is_empty() {
                    return Ok(Some(Halt::Failure));
                }
                let picked = Stream::of_picks(position.seed, position.picks).below(choices.len());
                (position.picks, position.acted) = (position.picks + 1, true);
                frames.push(Frame::of(plan.get("then"), choices.swap_remove(picked).1));
                return Ok(Some(Halt::Chance));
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
        let body = self.plan_of(card.definition);
        if body.is_some() && !self.rules.is_dealt(card.definition) {
            return Err(Fault("this card starts in no hand or pile"));
        }
        Ok((body, Scope::of_card(card)))
    }
}

/// Whether a plan, or one that it calls, whispers or sets a hidden variable outside its options.
fn holds_unseen(table: &Json, plan: &Json, calls: &[&str]) -> bool {
    let name = plan["name"].as_str().unwrap_or_default();
    match kind(plan) {
        "say" | "show" => plan.get("to").is_some(),
        "set" => table["seenBy"].get(name).is_some_and(|viewers| viewers != "everyone"),
        "call" => {
            !calls.contains(&name)
                && holds_unseen(table, &table["definitions"][name]["plan"], &[calls, &[name]].concat())
        }
        "option" | "ask" => false,
        _ => {
            let inner = ["then", "else"].iter().filter_map(|key| plan.get(key));
            inner.chain(items(&plan["plans"])).any(|inner| holds_unseen(table, inner, calls))
        }
    }
}

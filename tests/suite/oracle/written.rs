//! A position, as a saved table has it.

use coupes::{Ending, Outcome};
use serde_json::{Map, json};

use super::{Json, kind, mentions, position::Position, value::Value};

impl Position<'_> {
    /// Every key of the position. One that a save leaves out is null or empty, and so is a score of 0.
    pub fn written(&self) -> Json {
        let rules = self.rules;
        let (mut players, mut piles, mut face_down) = (Map::new(), Map::new(), Map::new());
        for (pile, cards) in self.piles.iter().enumerate() {
            let (name, group) = (&rules.piles[pile].name, if pile < rules.seats { &mut players } else { &mut piles });
            group.insert(name.clone(), cards.iter().map(|card| rules.keys[card.definition].clone()).collect());
            let places: Vec<usize> = (0..cards.len()).filter(|&place| !self.is_face_up(cards[place])).collect();
            if !places.is_empty() {
                face_down.insert(name.clone(), places.into());
            }
        }
        let variables = self.variables.iter().map(|variable| (variable.name.to_owned(), self.term(&variable.value)));
        let scores = self.scores.iter().zip(&rules.piles).filter(|(score, _)| !score.is_zero());
        let scores = scores.map(|(&score, hand)| (hand.name.clone(), self.term(&score.into())));
        let is_of_games = |plan: &Json| matches!(kind(plan), "option" | "ask" | "score" | "win" | "lose" | "draw");
        let is_stated = |outcome: &Outcome| outcome.result != Ending::Finished || mentions(&rules.table, &is_of_games);
        json!({
            "house": self.house.written(rules),
            "current": self.house.current().map(|definition| &rules.keys[definition]),
            "index": self.needs_index().then(|| self.house.index()),
            "players": players,
            "piles": piles,
            "faceDown": face_down,
            "variables": variables.collect::<Map<_, _>>(),
            "scores": scores.collect::<Map<_, _>>(),
            "counters": self.written_counters(),
            "picks": (self.picks > 0).then_some(self.picks),
            "draws": (self.draws > 0).then_some(self.draws),
            "outcome": self.named_outcome().filter(is_stated),
        })
    }

    pub fn named_outcome(&self) -> Option<Outcome> {
        let finished = self.house.current().is_none().then(|| (Ending::Finished, Vec::new()));
        let (result, seats) = self.outcome.clone().or(finished)?;
        Some(Outcome { result, winners: seats.into_iter().map(|seat| self.rules.piles[seat].name.clone()).collect() })
    }

    fn needs_index(&self) -> bool {
        let Some(current) = self.house.current() else { return false };
        let is_in_place = |card: usize| !self.rules.keys[card].is_string();
        let is_rival = |card: &usize| *card == current || (is_in_place(*card) && is_in_place(current));
        self.house.flattened().into_iter().filter(is_rival).count() > 1
    }

    pub fn term(&self, value: &Value) -> Json {
        match value {
            Value::Missing => Json::Null,
            Value::Boolean(truth) => json!(truth),
            Value::Number(_) => self.rules.word(value).parse().unwrap(),
            Value::Text(text) => json!(text),
            Value::Card(card) => {
                let id = &self.rules.keys[card.definition];
                match self.find(*card).filter(|_| *card != self.first_copy(card.definition)) {
                    Some(_) => {
                        let mut copies =
                            self.piles.iter().flatten().filter(|other| other.definition == card.definition);
                        json!({"kind": "card", "id": id, "copy": copies.position(|other| other == card).unwrap() + 1})
                    }
                    None => json!({"kind": "card", "id": id}),
                }
            }
            Value::Pile(pile) => json!({"kind": "name", "name": self.rules.piles[*pile].name}),
            Value::List(items) => items.iter().map(|item| self.term(item)).collect(),
            Value::Object(object) => json!({"kind": "literal", "value": object}),
            Value::Ordered(value, _) => self.term(value),
        }
    }
}

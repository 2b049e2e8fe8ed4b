//! Reads the cards that a deal names.

use std::cell::OnceCell;

use super::{
    faults::Names,
    typing::{self, loosely},
};
use crate::{
    model::{Code, Map, Problem, quoted},
    state::Deal,
};

/// The most words that a label is sought in.
const LONGEST_LABEL: usize = 12;

/// The definitions that ids and labels stand for, however they are typed.
pub struct Aliases(Map<String, Vec<u32>>);

impl Aliases {
    pub fn new(names: Names<'_, '_>) -> Self {
        let mut aliases: Map<String, Vec<u32>> = Map::default();
        for definition in 0..names.rules.cards.definition_count() as u32 {
            let Some(id) = names.rules.cards.key(names.tree, definition as usize).text() else { continue };
            for alias in [loosely(id), loosely(&names.label(definition))] {
                let holders = aliases.entry(alias).or_default();
                if holders.last() != Some(&definition) {
                    holders.push(definition);
                }
            }
        }
        Self(aliases)
    }

    pub fn get(&self, typed: &str) -> &[u32] {
        self.0.get(&loosely(typed)).map_or(&[], Vec::as_slice)
    }
}

impl Names<'_, '_> {
    /// Reads ids or labels, with or without commas between them. A last `...` leaves the rest to chance.
    pub fn typed_deal(self, text: &str) -> Result<Deal, Problem> {
        let exactly = |id: &str| self.rules.cards.find_id(self.tree, id).map(|definition| definition as u32);
        let mut words = Vec::new();
        for word in typing::split_moves(text).iter().flat_map(|part| typing::words(part)) {
            match exactly(&word.text) {
                Some(_) => words.push(word.text),
                None => words.extend(word.text.split(',').filter(|part| !part.is_empty()).map(str::to_owned)),
            }
        }
        let open = words.pop_if(|word| matches!(word.as_str(), "..." | "…")).is_some();
        let all_exact: Option<Vec<u32>> = words.iter().map(|word| exactly(word)).collect();
        if let Some(cards) = all_exact {
            return Ok(Deal { cards, open });
        }
        let (aliases, mut cards, mut rest) = (OnceCell::new(), Vec::new(), &words[..]);
        while let Some(first) = rest.first() {
            let holders = |count: usize| {
                let typed = rest[..count].join(" ");
                let loose = || aliases.get_or_init(|| Aliases::new(self)).get(&typed).to_vec();
                Some((count, exactly(&typed).map_or_else(loose, |card| vec![card])))
                    .filter(|(_, found)| !found.is_empty())
            };
            match (1..=rest.len().min(LONGEST_LABEL)).rev().find_map(holders) {
                Some((count, found)) if found.len() == 1 => {
                    cards.push(found[0]);
                    rest = &rest[count..];
                }
                Some((count, found)) => {
                    let message = format!("the deal's {} could be several cards", quoted(&rest[..count].join(" ")));
                    let ids = found.iter().map(|&card| self.rules.cards.key(self.tree, card as usize).characters());
                    return Err(Problem::unplaced(Code::Request, message).suggest("", ids));
                }
                None => {
                    let message = format!("the deal names an unknown card, {}", quoted(first));
                    return Err(
                        Problem::unplaced(Code::Request, message).suggest(first, self.rules.cards.ids(self.tree))
                    );
                }
            }
        }
        Ok(Deal { cards, open })
    }
}

//! Lays a table over those it includes, and deals its decks.

use super::{catalogue, deck::Deck};
use crate::model::{Item, Map, OrderedMap, Problem, Problems, Shape, Tree};

/// Keys that describe one file, and are not handed on to a table that includes it.
const PRIVATE: [&str; 2] = ["$schema", "tests"];
/// Lists that grow with each table. Any other list is replaced.
const APPENDED: [&str; 4] = ["plans", "invariants", "advice", "charges"];
/// Objects that are one value, and are replaced. Any other is merged member by member.
const INDIVISIBLE: [&str; 2] = ["current", "outcome"];

/// A key of the merged table, with its value's children laid open.
struct Section {
    key: Item,
    value: Item,
    children: Vec<Item>,
}

pub struct Merger<'a> {
    tree: &'a mut Tree,
    problems: &'a mut Problems,
    sections: OrderedMap<String, Section>,
}

impl<'a> Merger<'a> {
    pub fn merge(
        tree: &'a mut Tree,
        included: &[Item],
        own: Item,
        decks: Vec<Deck>,
        problems: &'a mut Problems,
    ) -> Item {
        let mut merger = Self { tree, problems, sections: OrderedMap::default() };
        included.iter().for_each(|&table| merger.add_table(table, false));
        merger.add_table(own, true);
        if !decks.is_empty() {
            merger.add_deck_cards(&decks, own);
        }
        for (into, cards) in decks.into_iter().filter_map(|deck| deck.dealt) {
            merger.deal(into, &cards);
        }
        let mut members = Vec::new();
        for Section { key, value, children } in merger.sections.into_values() {
            members.extend([
                key,
                match value.shape() {
                    Shape::List => merger.tree.list(value.span, &children),
                    Shape::Object => merger.tree.object(value.span, &children),
                    _ => value,
                },
            ]);
        }
        merger.tree.object(own.span, &members)
    }

    fn add_table(&mut self, table: Item, own: bool) {
        for (key, value) in self.tree.node(table).members() {
            let (name, children) = (key.characters(), self.tree.children(value.item));
            match self.sections.get_mut(name) {
                _ if name == "include" || (!own && PRIVATE.contains(&name)) => {}
                Some(section) if APPENDED.contains(&name) => section.children.extend(children),
                // A table may override the cards it includes, but two includes may not disagree.
                Some(section) if value.is(Shape::Object) && !INDIVISIBLE.contains(&name) => {
                    let problems = (name == "cards" && !own).then_some(&mut *self.problems);
                    section.children = overlay(self.tree, &section.children, children, problems);
                }
                _ => {
                    _ = self.sections.insert(
                        name.to_owned(),
                        Section { key: key.item, value: value.item, children: children.to_vec() },
                    )
                }
            }
        }
    }

    fn section(&mut self, name: &str, shape: Shape, near: Item) -> &mut Vec<Item> {
        let section = self.sections.entry(name.to_owned()).or_insert_with(|| {
            let value =
                if shape == Shape::List { self.tree.list(near.span, &[]) } else { self.tree.object(near.span, &[]) };
            Section { key: self.tree.text(near.span, name), value, children: Vec::new() }
        });
        &mut section.children
    }

    fn add_deck_cards(&mut self, decks: &[Deck], own: Item) {
        let declared = std::mem::take(self.section("cards", Shape::Object, own));
        *self.section("cards", Shape::Object, own) = catalogue::join(self.tree, decks, &declared, self.problems);
    }

    fn deal(&mut self, into: Item, cards: &[Item]) {
        let name = self.tree.node(into).characters().to_owned();
        if name == "house" {
            return self.section("house", Shape::List, into).extend(cards);
        }
        let names = |section: &str| {
            let keys = self.sections.get(section).into_iter().flat_map(|section| section.children.iter().step_by(2));
            keys.map(|&key| self.tree.node(key).characters()).collect::<Vec<_>>()
        };
        let family = name.split('[').next().unwrap_or_default();
        let section = if names("players").contains(&&*name) { "players" } else { "piles" };
        let position = names(section).iter().position(|known| *known == name);
        if position.is_none() && !names("zones").contains(&family) {
            let known = [vec!["house"], names("players"), names("piles"), names("zones")].concat();
            return self.problems.add(Problem::unknown("player or pile", &name, into.span, known));
        }
        let held = position.map(|position| self.section(section, Shape::Object, into)[2 * position + 1]);
        let all = [held.map_or(&[][..], |held| self.tree.children(held)), cards].concat();
        let list = self.tree.list(held.unwrap_or(into).span, &all);
        match position {
            Some(position) => self.section(section, Shape::Object, into)[2 * position + 1] = list,
            None => self.section(section, Shape::Object, into).extend([into, list]),
        }
    }
}

/// The members of `under` with those of `over` laid on them. With `problems`, two values for one key are one.
fn overlay(tree: &Tree, under: &[Item], over: &[Item], mut problems: Option<&mut Problems>) -> Vec<Item> {
    let mut merged: Vec<Item> = Vec::with_capacity(under.len() + over.len());
    let mut positions: Map<&str, usize> = Map::with_capacity_and_hasher(merged.capacity() / 2, Default::default());
    for member in under.chunks(2).chain(over.chunks(2)) {
        let name = tree.node(member[0]).characters();
        let position = *positions.entry(name).or_insert(merged.len());
        if position == merged.len() {
            merged.extend(member);
        } else if let Some(problems) = &mut problems {
            if !tree.node(merged[position + 1]).same_value(tree.node(member[1])) {
                problems.add_with(|| catalogue::repeated_id(tree.node(member[0]), merged[position]));
            }
        } else {
            merged[position..position + 2].copy_from_slice(member);
        }
    }
    merged
}

//! Counters as a table has them: read, written and shown.

use super::{copies::Finder, faults::Names, position::zone, terms::Terms};
use crate::{
    check::{Index, Rules},
    model::{Code, Map, Node, Problem, Shape, Value, plural, printable, quoted},
    state::{Holder, State},
    syntax::Json,
};

/// The counter that a table names, by its variable and what it is kept for.
pub fn named(name: Node<'_>, rules: &Rules) -> Result<(usize, Index), Problem> {
    let found =
        rules.variables.get_full(name.characters()).and_then(|(number, _, variable)| Some((number, variable.index?)));
    let known = rules.variables.iter().filter(|(_, variable)| variable.index.is_some()).map(|(name, _)| name);
    found.ok_or_else(|| Problem::unknown("counter", name.characters(), name.span(), known))
}

/// The counter that a pile has.
pub fn of_pile(name: Node<'_>, pile: Node<'_>, rules: &Rules) -> Result<Holder, Problem> {
    let (index, zone) = (named(name, rules)?.1, zone(pile, rules, false)?);
    rules.zones.counter_place(index, zone).map(Holder::PileCounter).ok_or_else(|| {
        let message =
            format!("{}, and this is {}", rules.zones.kept_for(name.characters(), index), quoted(pile.characters()));
        Problem::new(Code::Position, pile.span(), message)
    })
}

/// Gives each counter its value in the table, or else what its variable holds.
pub fn read(
    table: Node<'_>,
    rules: &Rules,
    values: &Map<u32, Value>,
    copies: &mut Finder,
    state: &mut State,
) -> Result<(), Problem> {
    state.open_counters(rules);
    for (name, piles) in table.at("counters").members() {
        let (_, index) = named(name, rules)?;
        for (pile, written) in piles.members() {
            let counters: Vec<(Holder, Node<'_>)> = match index {
                Index::Family { .. } => vec![(of_pile(name, pile, rules)?, written)],
                Index::Cards { slot } => {
                    let cards: Vec<u32> = state.cards(zone(pile, rules, false)?).collect();
                    if !written.is(Shape::List) || written.items().len() != cards.len() {
                        let (pile, count) = (quoted(pile.characters()), plural(cards.len(), "card"));
                        let message = format!("{pile} has {count}, so this needs a list with a value for each");
                        return Err(Problem::new(Code::Position, written.span(), message));
                    }
                    cards.into_iter().map(|card| Holder::CardCounter { card, slot }).zip(written.items()).collect()
                }
            };
            for (holder, written) in counters {
                let value = copies.resolve(state, values[&written.span().start], written)?;
                state.set(holder, value);
            }
        }
    }
    Ok(())
}

impl<'t> Names<'t, '_> {
    /// Each pile that has a counter, and what holds its value.
    fn of_piles(self, index: Index) -> impl Iterator<Item = (usize, Holder)> {
        let zones = &self.rules.zones;
        let piles = if let Index::Family { family, .. } = index { zones.families[family].zones.clone() } else { 0..0 };
        piles.filter_map(move |zone| Some((zone, Holder::PileCounter(zones.counter_place(index, zone)?))))
    }

    /// The counter of each card of a pile, where that can be seen.
    fn of_cards(&self, zone: usize, slot: usize) -> impl Iterator<Item = Option<(u32, Value)>> {
        let view = self.view();
        view.laid(zone, 0)
            .map(move |laid| laid.card.and_then(|card| Some((card, view.held(Holder::CardCounter { card, slot })?))))
    }

    /// What something holds, as people read it.
    pub fn show_held(self, holder: Holder) -> String {
        self.view().held(holder).map_or_else(|| "?".to_owned(), |value| self.show(value))
    }

    /// A counter's values as people read them. A card's is left out while it is what it started as.
    pub fn show_counter(self, variable: usize, index: Index) -> String {
        let opening = self.state.variable(variable);
        let holders: Vec<(Value, String)> = match index {
            Index::Family { .. } => {
                self.of_piles(index).map(|(zone, holder)| (Value::zone(zone), self.show_held(holder))).collect()
            }
            Index::Cards { slot } => {
                let values = (0..self.state.layout().zone_count).flat_map(|zone| self.of_cards(zone, slot).flatten());
                let changed = values.filter(|&(_, value)| value != opening);
                changed.map(|(card, value)| (Value::card(card as usize), self.show(value))).collect()
            }
        };
        let shown: Vec<String> =
            holders.iter().map(|(holder, value)| format!("{}: {value}", self.show(*holder))).collect();
        if shown.is_empty() { self.show(opening) } else { format!("{{{}}}", printable(&shown.join(", "))) }
    }
}

/// Every pile's counters, and the cards' in each pile where any has changed.
pub fn write<'t>(terms: &mut Terms<'t, '_>) -> Result<Option<Json<'t>>, Problem> {
    let (names, mut counters) = (terms.names, Vec::new());
    let (rules, state) = (names.rules, names.state);
    for (name, index) in rules.variables.iter().filter_map(|(name, variable)| Some((name.as_str(), variable.index?))) {
        let mut piles = Vec::new();
        for (zone, holder) in names.of_piles(index) {
            piles.push((rules.zones.name(zone), terms.write_held(holder)?));
        }
        if let Index::Cards { slot } = index {
            let has_changed =
                |&zone: &usize| names.of_cards(zone, slot).flatten().any(|(_, value)| value != state.opening_of(slot));
            for zone in (0..rules.zones.all.len()).filter(has_changed) {
                let values =
                    names.of_cards(zone, slot).map(|seen| terms.write(seen.map_or(Value::MISSING, |(_, value)| value)));
                piles.push((rules.zones.name(zone), Json::List(values.collect::<Result<_, _>>()?)));
            }
        }
        counters.push((name, Json::Object(piles)));
    }
    Ok((!counters.is_empty()).then_some(Json::Object(counters)))
}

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
    /// The variable of a pile's counter, and that pile.
    pub fn pile_counter(self, place: usize) -> (usize, usize) {
        let mut counters = self.rules.pile_counters();
        let found = counters.find(|(_, piles, start)| place < start + piles.len());
        found.map_or((0, 0), |(variable, piles, start)| (variable, piles.start + place - start))
    }

    pub fn card_counter(self, slot: usize) -> usize {
        self.rules.card_counters().nth(slot).unwrap_or_default()
    }

    /// A counter's value for each pile that has it.
    fn of_piles(self, index: Index) -> impl Iterator<Item = (usize, Value)> {
        let value = move |zone| {
            Some((zone, self.state.held(Holder::PileCounter(self.rules.zones.counter_place(index, zone)?))))
        };
        let piles = if let Index::Family { family, .. } = index {
            self.rules.zones.families[family].zones.clone()
        } else {
            0..0
        };
        piles.filter_map(value)
    }

    /// A counter's values as people read them. A card's is left out while it is what it started as.
    pub fn show_counter(self, variable: usize, index: Index, visible: &dyn Fn(u32) -> bool) -> String {
        let state = self.state;
        let holders: Vec<(Value, Value)> = match index {
            Index::Family { .. } => self.of_piles(index).map(|(zone, value)| (Value::zone(zone), value)).collect(),
            Index::Cards { slot } => {
                let cards = (0..state.layout().zone_count).flat_map(|zone| state.cards(zone));
                let values = cards.map(|card| (Value::card(card as usize), state.counters_of(card)[slot]));
                values.filter(|&(_, value)| value != state.variable(variable)).collect()
            }
        };
        let shown = holders
            .iter()
            .map(|&(holder, value)| format!("{}: {}", self.show(holder, visible), self.show(value, visible)));
        match holders.len() {
            0 => self.show(state.variable(variable), visible),
            _ => format!("{{{}}}", printable(&shown.collect::<Vec<_>>().join(", "))),
        }
    }
}

/// Every pile's counters, and the cards' in each pile where any has changed.
pub fn write<'t>(terms: &mut Terms<'t, '_>) -> Result<Option<Json<'t>>, Problem> {
    let (names, mut counters) = (terms.names, Vec::new());
    let (rules, state) = (names.rules, names.state);
    for (name, index) in rules.variables.iter().filter_map(|(name, variable)| Some((name.as_str(), variable.index?))) {
        let mut piles = Vec::new();
        for (zone, value) in names.of_piles(index) {
            piles.push((rules.zones.name(zone), terms.write(value)?));
        }
        if let Index::Cards { slot } = index {
            let values = |zone: usize| state.cards(zone).map(move |card| state.counters_of(card)[slot]);
            for zone in
                (0..rules.zones.all.len()).filter(|&zone| values(zone).any(|value| value != state.opening_of(slot)))
            {
                let written = values(zone).map(|value| terms.write(value)).collect::<Result<_, _>>()?;
                piles.push((rules.zones.name(zone), Json::List(written)));
            }
        }
        counters.push((name, Json::Object(piles)));
    }
    Ok((!counters.is_empty()).then_some(Json::Object(counters)))
}

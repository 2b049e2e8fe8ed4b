//! Resolves counters: the variables that each player, each pile of a family or each copy of a card has.

use super::{Expression, Index, Kinds, Term, resolver::Resolver};
use crate::model::{Code, Node, Problem, Span, Tag, limits, quoted};

impl<'t> Resolver<'t, '_> {
    pub fn index_variables(&mut self) {
        let (mut slot, mut start) = (0, 0);
        for (name, by) in self.table.at("indexed").members() {
            let families = &self.zones.family_names;
            let family = if by.characters() == "players" { Some(0) } else { families.get(by.characters()).copied() };
            let index = match family {
                Some(family) => Index::Family { family, start },
                None if by.characters() == "cards" => Index::Cards { slot },
                None => {
                    let known = families.keys().map(String::as_str).chain(["players", "cards"]);
                    self.problems.add(Problem::unknown("family of piles", by.characters(), by.span(), known));
                    continue;
                }
            };
            match family {
                // After a family's counters is one that says what a missing pile has.
                Some(family) => start += self.zones.families[family].zones.len() + 1,
                None => slot += 1,
            }
            if start + slot * self.cards.card_count() > limits::CARDS || slot > limits::CARD_COUNTERS {
                let (all, each) = (limits::CARDS, limits::CARD_COUNTERS);
                let message = format!("the table passes the limit of {all} counters, or of {each} on each card");
                return self.problems.add(Problem::new(Code::Limit, name.span(), message));
            }
            match self.variables.get_mut(name.characters()) {
                Some((variable, _)) => variable.index = Some(index),
                None => self.problems.add(Problem::unknown(
                    "variable",
                    name.characters(),
                    name.span(),
                    self.variables.keys(),
                )),
            }
            self.needs_format_2 = true;
        }
        // Slots follow the variables' own order.
        let slots = self.variables.values_mut().filter_map(|(variable, _)| variable.index.as_mut());
        let slots = slots.filter(|index| matches!(index, Index::Cards { .. }));
        slots.enumerate().for_each(|(slot, index)| *index = Index::Cards { slot });
    }

    /// Each value that the position gives a counter, with the counter's name.
    pub fn written_counters(&self) -> Vec<(Node<'t>, Node<'t>)> {
        let mut written = Vec::new();
        for (name, values) in self.table.at("counters").members() {
            let is_of_cards = self.card_counter(name.characters()).is_some();
            for (_, value) in values.members() {
                if is_of_cards {
                    written.extend(value.items().map(|item| (name, item)));
                } else {
                    written.push((name, value));
                }
            }
        }
        written
    }

    pub fn card_counter(&self, name: &str) -> Option<usize> {
        let (number, _, (variable, _)) = self.variables.get_full(name)?;
        matches!(variable.index, Some(Index::Cards { .. })).then_some(number)
    }

    /// The counter that a value names, unless a local has that name.
    pub fn counter_named(&self, node: Node<'t>) -> Option<usize> {
        let name = node.at("name").text().filter(|_| node.kind() == "name")?;
        let (number, _, (variable, _)) = self.variables.get_full(name)?;
        (variable.index.is_some() && self.scope.locals.iter().all(|(local, _)| *local != name)).then_some(number)
    }

    pub fn counter(&mut self, variable: usize, index: Term, span: Span) -> Term {
        let index = self.counter_index(variable, index).into();
        Term::new(Expression::Counter { variable, index }, self.variables[variable].0.of, span)
    }

    pub fn counter_index(&mut self, variable: usize, index: Term) -> Term {
        let (found, fits) = match self.variables[variable].0.index {
            Some(Index::Family { family, .. }) if index.kinds() == Kinds::ZONE => {
                let (own, sort) = (self.zones.families[family].sort(), index.of.own);
                let found = match index.constant().and_then(|zone| zone.as_index(Tag::Zone)) {
                    Some(zone) => quoted(self.zones.name(zone)),
                    None if sort.high.index() < self.zones.players() => "a player".to_owned(),
                    None => "another pile".to_owned(),
                };
                (found, sort.overlaps(own))
            }
            Some(Index::Family { .. }) => (index.kinds().words(), !index.kinds().excludes(Kinds::ZONE)),
            Some(Index::Cards { .. }) | None => (index.kinds().words(), !index.kinds().excludes(Kinds::CARD)),
        };
        if fits {
            return index;
        }
        let message = format!("{}, and this is {found}", self.kept_for(variable));
        self.mistake(
            Problem::new(Code::Type, index.span, message).also(self.variables[variable].0.span, "declared here"),
        )
    }

    /// The mistake of using a counter as if it were one value.
    pub fn lacks_an_index(&mut self, variable: usize, span: Span) -> Term {
        let (name, (declared, _)) = self.variables.get_index(variable).expect("a variable is known by its number");
        let example = match declared.index {
            Some(Index::Family { family: 0, .. }) => "turn",
            Some(Index::Family { .. }) => "pile",
            Some(Index::Cards { .. }) | None => "card",
        };
        let help = format!("say which, as in `{name}[{example}]`");
        self.mistake(Problem::new(Code::Type, span, self.kept_for(variable)).help(help))
    }

    fn kept_for(&self, variable: usize) -> String {
        let (name, (declared, _)) = self.variables.get_index(variable).expect("a variable is known by its number");
        declared.index.map_or_else(String::new, |index| self.zones.kept_for(name, index))
    }
}

//! Resolves who sees variables, and the plans that tell players something.

use super::{Action, Index, Seen, Term, resolver::Resolver};
use crate::model::{Code, Node, Problem, quoted};

impl<'t> Resolver<'t, '_> {
    pub fn hide_variables(&mut self) {
        self.needs_format_2 |= self.zones.families.iter().any(|family| family.seen == Seen::Team);
        for (name, viewers) in self.table.at("seenBy").members() {
            let Some((variable, _)) = self.variables.get_mut(name.characters()) else {
                self.problems.add(Problem::unknown("variable", name.characters(), name.span(), self.variables.keys()));
                continue;
            };
            (variable.seen, self.needs_format_2) = (Seen::written(viewers), true);
            let has_an_owner = match variable.index {
                Some(Index::Family { family, .. }) => {
                    self.zones.families[family].zones.clone().all(|zone| self.zones.all[zone].owner.is_some())
                }
                Some(Index::Cards { .. }) => true,
                None => false,
            };
            if variable.seen.needs_an_owner() && !has_an_owner {
                let message = format!("who sees {} depends on its owner, and it has none", quoted(name.characters()));
                let help = format!("keep one for each player: `var {}[players]`", name.characters());
                self.problems.add(Problem::new(Code::Plan, viewers.span(), message).help(help));
            }
        }
    }

    pub fn show(&mut self, node: Node<'t>) -> Action {
        self.needs_format_2 = true;
        Action::Show { cards: self.several_cards(node.at("cards")), audience: self.audience(node) }
    }

    pub fn say(&mut self, node: Node<'t>) -> Action {
        let values = node.at("parameters").items().map(|value| self.value(value)).collect();
        Action::Say { values, audience: self.audience(node) }
    }

    fn audience(&mut self, node: Node<'t>) -> Option<Term> {
        let players = node.get("to")?;
        self.needs_format_2 = true;
        Some(self.players(players))
    }
}

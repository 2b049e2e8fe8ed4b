//! Resolves a table's advice to the solver, and its charges.

use super::{Advice, Charge, Kinds, Term, resolver::Resolver};
use crate::model::{Code, Node, Problem};

impl Resolver<'_, '_> {
    /// The advice on single options is resolved with each option, in its scope.
    pub fn advice(&mut self) -> Advice {
        let (mut advice, mut detour) = (Advice::default(), None);
        for entry in self.table.at("advice").items() {
            self.unit(|resolver| match entry.kind() {
                "alike" | "fluid" => {
                    let (name, families) = (entry.at("piles"), &resolver.zones.family_names);
                    match families.get(name.characters()) {
                        Some(&family) if entry.kind() == "alike" => advice.alike.push(family),
                        Some(&family) => advice.fluid.push(family),
                        None => resolver.problems.add(Problem::unknown(
                            "family of piles",
                            name.characters(),
                            name.span(),
                            families.keys(),
                        )),
                    }
                }
                "cost" => {
                    let binder = entry.get("in").map(|_| resolver.binder(entry));
                    let piles = binder.as_ref().map(|binder| &binder.list);
                    if let Some(piles) =
                        piles.filter(|piles| piles.of.items.kinds != Kinds::ZONE || piles.constant().is_none())
                    {
                        resolver.problems.add(Problem::new(
                            Code::Type,
                            piles.span,
                            "expected a family of piles, or a list of piles' names",
                        ));
                    }
                    advice.costs.push((binder, resolver.typed(entry.at("value"), Kinds::NUMBER)));
                }
                "detour" if entry.get("condition").is_some() => {
                    advice.after_links.extend(entry.at("before").items().map(|name| name.characters().to_owned()));
                }
                "detour" => {
                    if let Some(first) = detour.replace(entry.span()) {
                        resolver.problems.add(Problem::twice("a detour with no condition", first, entry.span()));
                    }
                    let word = |name: Node<'_>| name.characters().to_owned();
                    advice.detour = Some((word(entry.at("option")), entry.at("before").items().map(word).collect()));
                }
                "hopeless" => advice.hopeless.push(resolver.condition_of(entry)),
                _ => {}
            });
        }
        advice
    }

    pub fn check_advised_options(&mut self) {
        let entries = self.table.at("advice").items();
        for name in entries.flat_map(|entry| entry.get("option").into_iter().chain(entry.at("before").items())) {
            if !self.offered.contains(name.characters()) {
                self.problems.add(Problem::unknown("option", name.characters(), name.span(), &self.offered));
            }
        }
    }

    pub fn charges(&mut self) -> Vec<(Charge, Term)> {
        let charge = |entry: Node<'_>| Charge {
            points: entry.at("points").whole().unwrap_or(u64::MAX),
            every: entry.at("every").whole().unwrap_or(1),
            per: Charge::UNITS.iter().position(|unit| *unit == entry.at("per").characters()).unwrap_or(0),
        };
        self.table
            .at("charges")
            .items()
            .map(|entry| (charge(entry), self.unit(|resolver| resolver.condition_of(entry))))
            .collect()
    }
}

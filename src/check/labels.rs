//! Resolves the parts of the layout's label that change during play.

use super::{Local, Term, Type, resolver::Resolver};
use crate::model::Value;

impl<'t> Resolver<'t, '_> {
    /// The counters, gifts and functions of one card that the layout's label names.
    pub fn live_labels(&mut self) -> Vec<(String, Term)> {
        let pattern = self.table.at("layout").at("label");
        let names = pattern.characters().split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0));
        let (span, this) = (pattern.span(), Term::local(Local::THIS, Type::CARD, pattern.span()));
        let mut live = |name: &'t str| {
            self.unit(|resolver| {
                resolver.scope.performing = true;
                let definition = resolver.definitions.get_full(name).filter(|(.., body)| body.get("value").is_some());
                let function = definition.filter(|(.., body)| body.at("parameters").items().len() == 1);
                if let Some(variable) = resolver.card_counter(name) {
                    Some(resolver.counter(variable, this.clone(), span))
                } else if resolver.is_given(name) {
                    Some(
                        resolver.gift(this.clone(), name, Vec::new(), span, |_, _| Term::literal(Value::MISSING, span)),
                    )
                } else {
                    let (function, ..) = function?;
                    let is_a_field = resolver.is_a_field(name);
                    (!is_a_field).then(|| resolver.call_value(function, vec![this.clone()], span))
                }
            })
        };
        names.filter_map(|name| Some((name.to_owned(), live(name)?))).collect()
    }
}

//! Events that nobody tells or nobody hears, and gifts that nobody asks for.

use super::Findings;
use crate::{
    check::LooseEnd,
    model::{Code, Problem, nearest, quoted},
};

pub fn lint(findings: &mut Findings<'_>) {
    let (table, ends) = (findings.table, &findings.table.shared.rules.loose_ends);
    // A table with no house is a part of others, which may have the rest.
    if table.machine.state.house().token_count() == 0 {
        return;
    }
    for end in ends {
        findings.warn(|| match end {
            LooseEnd::Untold(name, span) => {
                let help = match nearest(name, &table.shared.rules.events_told) {
                    Some(told) => format!("did you mean {}?", quoted(told)),
                    None => format!("no event happens by itself; write `tell CARDS {name}` where it does"),
                };
                Problem::new(Code::LooseEvent, *span, format!("nothing tells the event {}", quoted(name))).help(help)
            }
            LooseEnd::Unheard(name, span) => {
                let problem =
                    Problem::new(Code::LooseEvent, *span, format!("no card hears the event {}", quoted(name)));
                problem.help(format!("give a card a handler, `on {name} {{ … }}`, or remove this"))
            }
            LooseEnd::Unasked(name, span) => {
                let problem =
                    Problem::new(Code::LooseEvent, *span, format!("nothing asks for the gift {}", quoted(name)));
                problem.help(format!("read it as `card.{name}`, or remove it"))
            }
        });
    }
}

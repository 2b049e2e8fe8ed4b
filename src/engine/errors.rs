//! Locates faults and problems in a table's files.

use super::{Shared, Table, faults::placed};
use crate::{
    model::{Error, Node, Problem, Span},
    run::{Fault, Machine},
};

impl Table {
    /// The plan that a definition has, where it is written.
    pub(crate) fn plan_node(&self, definition: u32) -> Option<Node<'_>> {
        let Shared { tree, rules, play, .. } = &*self.shared;
        let plan = play.program.plan_of[definition as usize];
        let own = rules
            .cards
            .content(tree, definition as usize)
            .plan()
            .filter(|_| rules.cards.plans[definition as usize] == Some(plan));
        own.map(Node::expanded).or_else(|| Some(tree.node(rules.plans.get(plan as usize)?.written)))
    }

    /// Plans that are written alike are compiled once. This finds a span of that one in a card's own.
    pub(crate) fn own_span(&self, span: Span, definition: Option<u32>) -> Span {
        definition
            .and_then(|definition| self.plan_node(definition))
            .map_or(span, |plan| span.follow(plan.original().span(), plan.span()))
    }

    #[cold]
    pub(crate) fn error(&self, fault: Fault) -> Error {
        self.error_on(&self.machine, fault)
    }

    /// The error for a fault on another machine that has this table's rules.
    pub(crate) fn error_on(&self, machine: &Machine, mut fault: Fault) -> Error {
        // Its values may be hidden cards, or come from them.
        if self.view().has_secrets() {
            (fault.message, fault.values) = (fault.message.replace("{}", "?"), Vec::new());
        }
        let card = fault.makers.first().copied();
        // A fault of no one term is shown at the card's plan.
        let plan = card.and_then(|card| self.plan_node(card)).filter(|_| fault.span == Span::default());
        let span = plan.map_or_else(|| self.own_span(fault.span, card), Node::span);
        self.located(self.shared.names(&machine.state).problem(Fault { span, ..fault }))
    }

    pub(crate) fn located(&self, problem: Problem) -> Error {
        Error::new(&self.shared.tree, &[problem])
    }

    /// An error at the current card's plan.
    #[cold]
    pub(crate) fn at_current(&self, problem: Problem) -> Error {
        let plan = self.machine.state.house().current().and_then(|definition| self.plan_node(definition));
        self.located(placed(problem, plan.map(Node::span)))
    }
}

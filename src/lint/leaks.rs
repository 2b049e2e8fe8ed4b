//! Guards, and variables that everyone sees, that read what is hidden.
//!
//! A player sees which moves they have, so a guard tells them what it reads. A plan that shows cards, or moves the one
//! that it reads, is taken to know what it is doing.

use super::Findings;
use crate::{
    check::{Action, Binder, Expression, Function, Index, Kinds, Local, Offer, Plan, Routine, Rules, Seen, Term},
    model::{Code, Map, Problem, Span, descend, quoted},
    view::Seat,
};

/// How many terms are looked through, in calls too, for one guard or value.
const MOST_TERMS: usize = 2_000;

/// Whom something is told to.
#[derive(Clone, Copy)]
enum Reader<'r> {
    Everyone,
    Decider(&'r Term),
}

/// What a local stands for.
#[derive(Clone)]
enum Meaning<'r> {
    Is(&'r Term, Scope<'r>),
    ItemOf(&'r Term, Scope<'r>),
    /// An argument of a secret move.
    Secret(Span),
}

type Scope<'r> = std::rc::Rc<Map<Local, Meaning<'r>>>;

fn with<'r>(scope: &Scope<'r>, local: Local, meaning: Meaning<'r>) -> Scope<'r> {
    let mut wider = scope.clone();
    std::rc::Rc::make_mut(&mut wider).insert(local, meaning);
    wider
}

fn with_item<'r>(scope: &Scope<'r>, binder: &'r Binder) -> Scope<'r> {
    with(scope, binder.item, Meaning::ItemOf(&binder.list, scope.clone()))
}

struct Search<'r> {
    rules: &'r Rules,
    reader: Reader<'r>,
    room: usize,
}

pub fn lint(findings: &mut Findings<'_>) {
    let rules = &*findings.table.shared.rules;
    let shows = rules.routines_with(|action| matches!(action, Action::Show { .. }));
    for (routine, body) in rules.routines.iter().enumerate().filter(|_| rules.zones.players() > 0) {
        if let Some(plan) = body.plan().filter(|_| !shows[routine]) {
            follow(findings, rules, plan, &mut Scope::default(), None);
        }
    }
}

fn follow<'r>(
    findings: &mut Findings<'_>,
    rules: &'r Rules,
    plan: &'r Plan,
    scope: &mut Scope<'r>,
    chooser: Option<&'r Term>,
) {
    let (mut inner, mut chooser) = (scope.clone(), chooser);
    match &plan.action {
        Action::Let { local, value } if scope.len() < MOST_TERMS / 20 => {
            *scope = with(scope, *local, Meaning::Is(value, scope.clone()))
        }
        Action::For { binder, body } | Action::Pick { binder, body } if !is_used_up(body, binder.item) => {
            inner = with_item(scope, binder)
        }
        Action::Choose { by, .. } => chooser = by.as_ref().or(chooser),
        Action::Offer(offer) => inner = check_guards(findings, rules, offer, scope, offer.by.as_ref().or(chooser)),
        Action::Set { variable, value, .. } if rules.variables[*variable].seen == Seen::Everyone => {
            if let Some(hidden) = Search::new(rules, Reader::Everyone).hidden_in(value, scope) {
                let name = rules.variable_name(*variable);
                findings.warn(|| {
                    Problem::new(Code::Leak, hidden, format!("everyone sees {}, and this is hidden from some", quoted(name)))
                        .help("declare the variable `seen by nobody` or `seen by owner`, use a `let`, or `show` the cards first")
                });
            }
        }
        _ => {}
    }
    for part in plan.inner_plans() {
        descend(|| follow(findings, rules, part, &mut inner, chooser));
        // A card that has been moved may lie in plain sight.
        if let Action::Move { cards: Term { expression: Expression::Local(card), .. }, .. } = &part.action {
            std::rc::Rc::make_mut(&mut inner).remove(card);
        }
    }
}

/// Whether a plan moves a card, which may bring it into sight.
fn is_used_up(plan: &Plan, card: Local) -> bool {
    let takes = |plan: &Plan| {
        !plan.callees().is_empty()
            || matches!(plan.action, Action::Move { .. } | Action::Exchange { .. } | Action::Flip { .. })
    };
    plan.any(&mut |plan| takes(plan) && plan.terms().iter().any(|term| term.is(card)))
}

/// Gives the scope of the option's plan.
fn check_guards<'r>(
    findings: &mut Findings<'_>,
    rules: &'r Rules,
    offer: &'r Offer,
    outer: &Scope<'r>,
    decider: Option<&'r Term>,
) -> Scope<'r> {
    let (mut listing, mut playing) = (outer.clone(), outer.clone());
    for binder in &offer.parameters {
        listing = with_item(&listing, binder);
        if offer.is_secret && !binder.list.of.member().own.kinds.meets(Kinds::CARD) {
            playing = with(&playing, binder.item, Meaning::Secret(binder.list.span));
        } else if !is_used_up(&offer.body, binder.item) {
            playing = with_item(&playing, binder);
        }
    }
    let mut guards =
        offer.parameters.iter().flat_map(|binder| [&binder.list, &binder.condition]).chain([&offer.condition]);
    if let Some(hidden) = decider.and_then(|decider| {
        guards.find_map(|guard| Search::new(rules, Reader::Decider(decider)).hidden_in(guard, &listing))
    }) {
        findings.warn(|| {
            let message =
                format!("the moves on offer for {} tell its player this, which they cannot see", quoted(&offer.name));
            Problem::new(Code::Leak, hidden, message)
                .help("`show` them the cards first, or ask this in the option's plan with `if`")
        });
    }
    playing
}

impl<'r> Search<'r> {
    fn new(rules: &'r Rules, reader: Reader<'r>) -> Self {
        Self { rules, reader, room: MOST_TERMS }
    }

    /// Where a term reads the face of a hidden card, or a hidden value.
    fn hidden_in(&mut self, term: &'r Term, scope: &Scope<'r>) -> Option<Span> {
        self.room = self.room.checked_sub(1)?;
        let is_hidden = match &term.expression {
            Expression::Field { holder: card, .. }
            | Expression::Unary { function: Function::Label | Function::Plan, operand: card } => {
                card.kinds() == Kinds::CARD && self.is_from_hidden(card, scope)
            }
            Expression::Relation { left, right, .. } => {
                [left, right].iter().any(|side| side.kinds() == Kinds::CARD && self.is_from_hidden(side, scope))
            }
            Expression::Contains { list, item } => item.kinds() == Kinds::CARD && self.is_from_hidden(list, scope),
            Expression::Variable(variable) => self.rules.variables[*variable].seen == Seen::Nobody,
            Expression::Counter { variable, index } => {
                let declared = &self.rules.variables[*variable];
                let is_of_piles = matches!(declared.index, Some(Index::Family { .. }));
                declared.seen == Seen::Nobody || (is_of_piles && self.is_kept_from_reader(declared.seen, index, scope))
            }
            Expression::Local(local) => {
                return match scope.get(local)? {
                    Meaning::Is(value, outer) => self.hidden_in(value, outer),
                    Meaning::Secret(span) => matches!(self.reader, Reader::Everyone)
                        .then_some(if term.span == Span::default() { *span } else { term.span }),
                    Meaning::ItemOf(..) => None,
                };
            }
            Expression::Call(_) => {
                return self
                    .called(term, scope)
                    .and_then(|(body, inner)| descend(|| self.hidden_in(body, &inner)))
                    .map(|_| term.span);
            }
            _ => false,
        };
        let inner = match &term.expression {
            Expression::Query { binder, .. } => with_item(scope, binder),
            Expression::Let { local, value, .. } => with(scope, *local, Meaning::Is(value, scope.clone())),
            _ => scope.clone(),
        };
        is_hidden
            .then_some(term.span)
            .or_else(|| term.parts().into_iter().find_map(|part| self.hidden_in(part, &inner)))
    }

    fn called(&self, term: &'r Term, scope: &Scope<'r>) -> Option<(&'r Term, Scope<'r>)> {
        let Expression::Call(call) = &term.expression else { return None };
        let Routine::Value(body) = &self.rules.routines[call.routine] else { return None };
        let arguments = call
            .arguments
            .iter()
            .enumerate()
            .map(|(number, argument)| (Local(number), Meaning::Is(argument, scope.clone())));
        (!call.recursive).then(|| (body, Scope::new(arguments.collect())))
    }

    /// Whether a card, or the cards of a pile or a list, are sure to come from where the reader cannot see.
    fn is_from_hidden(&mut self, cards: &'r Term, scope: &Scope<'r>) -> bool {
        let Some(room) = self.room.checked_sub(1) else { return false };
        self.room = room;
        let zones = if cards.kinds() == Kinds::ZONE { cards.of.own } else { cards.of.items };
        if zones.kinds == Kinds::ZONE {
            let mut families =
                self.rules.zones.families.iter().filter(|family| family.sort().overlaps(zones)).peekable();
            return families.peek().is_some()
                && families.all(|family| self.is_kept_from_reader(family.seen, cards, scope));
        }
        match &cards.expression {
            Expression::Local(local) => match scope.get(local) {
                Some(Meaning::Is(source, outer) | Meaning::ItemOf(source, outer)) => self.is_from_hidden(source, outer),
                Some(Meaning::Secret(_)) | None => false,
            },
            Expression::Unary { function: Function::Top | Function::Bottom, operand: list }
            | Expression::Item { list, .. } => self.is_from_hidden(list, scope),
            Expression::Cards { piles } | Expression::Tops { piles } => {
                piles.iter().any(|pile| self.is_from_hidden(pile, scope))
            }
            Expression::Query { binder, value, .. } if value.is(binder.item) || cards.kinds() == Kinds::CARD => {
                self.is_from_hidden(&binder.list, scope)
            }
            Expression::Library { parts, .. } => self.is_from_hidden(&parts[0], scope),
            Expression::Call(_) => {
                self.called(cards, scope).is_some_and(|(body, inner)| descend(|| self.is_from_hidden(body, &inner)))
            }
            _ => false,
        }
    }

    /// Whether the reader is sure not to be among those who see what belongs to a hand or pile.
    fn is_kept_from_reader(&self, viewers: Seen, zone: &'r Term, scope: &Scope<'r>) -> bool {
        let Reader::Decider(decider) = self.reader else {
            return viewers != Seen::Everyone && (self.rules.zones.players() > 1 || viewers == Seen::Nobody);
        };
        let owner = owner_of(zone, scope);
        let is_a_neighbour =
            [Function::After, Function::Before].iter().any(|&side| owner.operand_of(side) == Some(decider));
        let seat = |term: &Term| {
            (term.of.own.low == term.of.own.high)
                .then(|| term.of.own.low.index())
                .filter(|&seat| seat < self.rules.zones.players())
        };
        match (viewers, seat(decider).zip(seat(owner))) {
            (_, Some((seat, owner))) => !Seat(Some(seat)).is_among(self.rules, viewers, Some(owner)),
            (Seen::Nobody, None) => true,
            (Seen::Owner, None) => is_a_neighbour && self.rules.zones.players() > 1,
            (Seen::Others, None) => owner == decider,
            (Seen::Everyone | Seen::Team, None) => false,
        }
    }
}

/// The term for the player whose hand or pile a term is.
fn owner_of<'r>(zone: &'r Term, scope: &Scope<'r>) -> &'r Term {
    match &zone.expression {
        Expression::Local(local) if let Some(Meaning::Is(value, outer)) = scope.get(local) => owner_of(value, outer),
        Expression::Member { indices, .. } => {
            indices.iter().find(|index| index.kinds() == Kinds::ZONE).map_or(zone, |index| owner_of(index, scope))
        }
        _ => zone,
    }
}

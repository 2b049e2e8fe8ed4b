//! Loops of tricks that cannot end.

use super::{Findings, source::plans_may_vary};
use crate::{
    check::{Action, Plan, Rules},
    engine::{Detail, Progress, Table},
    model::{Code, Problem, Span, Tag, limits, shorten},
};

/// The operations that trying the table may take, beside a few for each card of its house.
const TRIAL: i64 = 2_000_000;

pub fn lint(findings: &mut Findings<'_>) {
    let table = findings.table;
    if !table.shared.rules.has_action(|action| matches!(action, Action::Trick { party: None, .. })) {
        return;
    }
    let mut loops = certain_loops(table);
    if loops.is_empty() {
        loops.extend(tried_loop(table));
    }
    for (cards, span) in loops {
        findings.warn(|| {
            let id = |&definition: &u32| table.names().word(table.machine.state.house_card(Some(definition)));
            let ids: Vec<String> = cards.iter().chain(&cards[..1]).take(100).map(id).collect();
            let message = format!("this loop of tricks cannot end: {}", shorten(&ids.join(" → "), 200));
            Problem::new(Code::EndlessLoop, span, message)
                .label("this closes the loop")
                .help("give a trick a condition that stops holding, or trick by move, so that the hand runs out")
        });
    }
}

/// The zones that a plan has the house trick whatever happens, with where it says so.
fn certain_tricks(rules: &Rules, plan: &Plan, found: &mut Vec<(usize, Span)>) {
    match &plan.action {
        Action::Sequence { plans } => plans.iter().for_each(|plan| certain_tricks(rules, plan, found)),
        Action::Call(call) if !call.recursive => certain_tricks(rules, rules.plan(call.routine), found),
        Action::Trick { party: None, counterparty: Some(counterparty), moves: false } => {
            let zone = counterparty.constant().filter(|value| value.tag() == Tag::Zone);
            found.extend(zone.map(|zone| (zone.index(), plan.span)));
        }
        _ => {}
    }
}

/// For each zone, whether it keeps its cards; nothing if play could leave a loop in some other way.
fn steady_zones(table: &Table) -> Option<Vec<bool>> {
    let (rules, plan_of) = (&table.shared.rules, &table.shared.play.program.plan_of);
    let (mut steady, mut all_may_change) = (vec![true; rules.zones.all.len()], false);
    for plan in rules.all_plans() {
        plan.visit(&mut |plan| {
            let source = match &plan.action {
                Action::Trick { moves: true, counterparty, .. } => counterparty.as_ref(),
                Action::Transfer { from, .. } => Some(from),
                Action::Move { .. } | Action::Exchange { .. } | Action::Destroy { .. } => None,
                _ => return,
            };
            match source.and_then(|term| steady.get_mut(term.constant()?.index_as(Tag::Zone))) {
                Some(steady) => *steady = false,
                None => all_may_change = true,
            }
        });
    }
    // Only cards of hands and piles run inside a loop, and those of the house if a player can take them.
    let house_is_taken = rules.has_action(|action| matches!(action, Action::Trick { counterparty: None, .. }));
    let mut inside = vec![house_is_taken; rules.plans.len()];
    for (&plan, _) in plan_of.iter().zip(&rules.cards.dealt).filter(|(_, dealt)| **dealt) {
        inside.get_mut(plan as usize).into_iter().for_each(|inside| *inside = true);
    }
    let may_stop = rules.routines_with(|action| {
        matches!(action, Action::End { .. } | Action::Again { .. } | Action::Offer(_) | Action::Choose { .. })
    });
    let may_leave = rules.plans.iter().zip(inside).any(|(plan, inside)| inside && may_stop[plan.routine]);
    (!all_may_change && !may_leave && !plans_may_vary(&table.shared)).then_some(steady)
}

/// A way from a zone to the plan of a card that it holds, or from a plan to a zone that it tricks.
#[derive(Clone, Copy)]
enum Edge {
    Holds(u32),
    Tricks(Span),
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    /// At this depth of the search.
    Open(usize),
    Done,
}

/// The loops of unconditional tricks, each as its cards and the trick that closes it.
fn certain_loops(table: &Table) -> Vec<(Vec<u32>, Span)> {
    let Some(steady) = steady_zones(table) else { return Vec::new() };
    let (rules, state, zones) = (&table.shared.rules, &table.machine.state, steady.len());
    let held = |zone: usize| {
        let cards = state.cards(zone).filter(|_| steady[zone]).map(|card| state.definition(card));
        let plans = cards.map(|card| (table.shared.play.program.plan_of[card as usize] as usize, card));
        plans
            .filter(|&(plan, _)| plan < rules.plans.len())
            .map(|(plan, card)| (zones + plan, Edge::Holds(card)))
            .collect()
    };
    let tricked = |plan: &Plan| {
        let mut found = Vec::new();
        certain_tricks(rules, plan, &mut found);
        found.into_iter().map(|(zone, span)| (zone, Edge::Tricks(span))).collect()
    };
    let edges: Vec<Vec<(usize, Edge)>> =
        (0..zones).map(held).chain(rules.plans.iter().map(|plan| tricked(rules.plan(plan.routine)))).collect();
    let (mut visits, mut loops) = (vec![Visit::Never; edges.len()], Vec::new());
    for start in 0..zones {
        // Each node on the way, with how many of its edges have been followed.
        let mut way = Vec::from_iter((visits[start] == Visit::Never).then_some((start, 0)));
        while let Some(&(node, followed)) = way.last() {
            let depth = way.len() - 1;
            visits[node] = Visit::Open(depth);
            let Some(&(next, _)) = edges[node].get(followed) else {
                visits[node] = Visit::Done;
                way.pop();
                continue;
            };
            way[depth].1 += 1;
            match visits[next] {
                Visit::Never => way.push((next, 0)),
                Visit::Open(first) if loops.len() < limits::ERRORS => {
                    loops.push(described(
                        table,
                        way[first..].iter().map(|&(node, followed)| edges[node][followed - 1].1).collect(),
                    ));
                }
                _ => {}
            }
        }
    }
    loops
}

fn described(table: &Table, mut cycle: Vec<Edge>) -> (Vec<u32>, Span) {
    let starts_with_a_trick = matches!(cycle[0], Edge::Tricks(_));
    cycle.rotate_left(usize::from(starts_with_a_trick));
    let (mut cards, mut closing) = (Vec::new(), Span::default());
    for edge in cycle {
        match edge {
            Edge::Holds(card) => cards.push(card),
            Edge::Tricks(span) => closing = span,
        }
    }
    let closing = table.own_span(closing, cards.last().copied());
    (cards, closing)
}

/// Whether conditions go on holding shows only in play, so the steps before the first decision are tried.
fn tried_loop(table: &Table) -> Option<(Vec<u32>, Span)> {
    let mut table = table.clone();
    table.watch(Detail::None);
    let mut budget = TRIAL + 16 * table.machine.state.house().token_count() as i64;
    loop {
        table.set_max_steps(u64::try_from(budget).ok()?);
        let has_a_plan =
            table.machine.state.house().current().is_some_and(|card| table.program().start_of(card).is_some());

        match table.step() {
            Ok(Progress::Stepped) => budget = if has_a_plan { table.machine.fuel() } else { budget } - 1,
            Err(error) if error.code() == Code::Limit && table.machine.state.house().depth() == limits::TRICK_DEPTH => {
                return innermost_loop(&table);
            }
            _ => return None,
        }
    }
}

fn innermost_loop(table: &Table) -> Option<(Vec<u32>, Span)> {
    let makers = table.machine.state.house().makers();
    let length = makers[1..].iter().position(|&maker| maker == makers[0])? + 1;
    Some((makers[..length].iter().rev().copied().collect(), table.plan_node(makers[0])?.span()))
}

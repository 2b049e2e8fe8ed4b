//! Cards and players that nothing can reach.

use super::{
    Findings,
    source::{is_in_own_file, may_hold_a_setting, plans_may_vary},
};
use crate::{
    check::{Action, Expression, Function, Kinds, Plan, Routine, Term},
    engine::Table,
    model::{Code, Map, Problem, Set, Tag, Value, quoted},
    syntax::mentions,
};

/// All that play might touch, starting from the house. In doubt, a thing is reached.
struct Reach<'t> {
    table: &'t Table,
    zones: Vec<bool>,
    /// By definition.
    cards: Vec<bool>,

    /// The routines that are still to be gone through.
    pending: Vec<usize>,
    /// The zones, by their names as text.
    named: Map<Value, usize>,
    seen: Set<Seen>,
}

/// What need be gone through only once.
#[derive(PartialEq, Eq, Hash)]
enum Seen {
    List(Value),
    Family(usize),
    Column(usize),
    Routine(usize),
    EveryZone,
}

pub fn lint(findings: &mut Findings<'_>) {
    let table = findings.table;
    // A table with no house is a part of others, and in a saved game cards may have left for the history.
    if table.machine.state.house().token_count() == 0 || !table.machine.state.trail().is_empty() {
        return;
    }
    let (reach, rules, tree) = (Reach::of(table), &table.shared.rules, &table.shared.tree);
    let (state, mut reported) = (&table.machine.state, Set::default());
    for (seat, (name, zone)) in rules.zones.all.iter().take(rules.zones.players()).enumerate() {
        let is_in_play = |card: u32| reach.cards[state.definition(card) as usize];
        if !reach.zones[seat] && !state.cards(seat).any(is_in_play) && is_in_own_file(tree, zone.span) {
            reported.insert(seat);
            findings.warn(|| {
                Problem::new(Code::Unreachable, zone.span, format!("nothing can reach the player {}", quoted(name)))
                    .label("no plan that can run names this player")
                    .help("trick them from a card that is in play, or remove them")
            });
        }
    }
    let in_house: Set<u32> = table.machine.state.house().cards().collect();
    let hands_can_run =
        rules.has_action(|action| matches!(action, Action::Trick { party: None, .. } | Action::Perform(_)));
    let written = |definition: usize| rules.cards.content(tree, definition).span();
    for definition in (0..reach.cards.len()).filter(|&definition| !in_house.contains(&(definition as u32))) {
        let (span, card) = (rules.cards.key(tree, definition).span(), rules.cards.first[definition] as usize);
        // Nobody need use the whole of a deck, or of a product, whose cards are all written in one place.
        let mut neighbours =
            [definition.wrapping_sub(1), definition + 1].into_iter().filter(|&other| other < reach.cards.len());
        let is_of_a_deck = !is_in_own_file(tree, span) || neighbours.any(|other| written(other) == written(definition));
        let has_a_use =
            |plan| (hands_can_run && reach.cards[definition]) || mentions(plan, "on") || mentions(plan, "gives");
        let plan = table.plan_node(definition as u32).filter(|&plan| !has_a_use(plan));
        let name = || quoted(&table.names().word(Value::card(card)));
        match (state.zone_of(card as u32), plan) {
            (None, _) if !reach.cards[definition] && !is_of_a_deck => findings.warn(|| {
                Problem::new(Code::Unreachable, span, format!("nothing can reach the card {}", name()))
                    .label("this is in no house, hand or pile")
                    .help("put it in the house, a hand or a pile, or remove it")
            }),
            (Some(zone), Some(_)) if !reported.contains(&zone) && !is_of_a_deck => findings.warn(|| {
                let zone = quoted(rules.zones.name(zone));
                Problem::new(Code::Unreachable, span, format!("the plan of {} can never run", name()))
                    .label(format!("nothing brings this from {zone} into the house"))
                    .help(format!("have the house trick {zone}, or `perform` the card, or remove its plan"))
            }),
            _ => {}
        }
    }
}

impl<'t> Reach<'t> {
    fn of(table: &'t Table) -> Self {
        let rules = &table.shared.rules;
        let mut reach = Self {
            table,
            zones: vec![false; rules.zones.all.len()],
            cards: vec![false; rules.cards.definition_count()],

            pending: Vec::new(),
            named: rules.labels.zones.iter().map(|(&name, &zone)| (name, zone)).collect(),
            seen: Set::default(),
        };
        table.machine.state.house().cards().for_each(|definition| reach.card(definition));
        rules.constants.values().for_each(|term| reach.term(term));
        if plans_may_vary(&table.shared) {
            (0..rules.plans.len()).for_each(|plan| reach.may_run(plan));
        }
        while let Some(routine) = reach.pending.pop() {
            match &rules.routines[routine] {
                Routine::Plan(plan) => reach.plan(plan),
                Routine::Value(term) => reach.term(term),
            }
        }
        reach
    }

    fn may_run(&mut self, plan: usize) {
        self.table.shared.rules.plans.get(plan).into_iter().for_each(|plan| self.call(plan.routine));
    }

    fn call(&mut self, routine: usize) {
        if self.seen.insert(Seen::Routine(routine)) {
            self.pending.push(routine);
        }
    }

    fn card(&mut self, definition: u32) {
        self.cards[definition as usize] = true;
        self.may_run(self.table.shared.play.program.plan_of[definition as usize] as usize);
    }

    fn zone(&mut self, zone: usize) {
        let state = &self.table.machine.state;
        if !std::mem::replace(&mut self.zones[zone], true) {
            state.cards(zone).for_each(|card| self.card(state.definition(card)));
        }
    }

    fn value(&mut self, value: Value) {
        let table = self.table;
        match value.tag() {
            Tag::Zone => self.zone(value.index()),
            Tag::Card => self.card(table.names().definition(value)),
            Tag::List if self.seen.insert(Seen::List(value)) => {
                table.shared.rules.pool.items(value).iter().for_each(|&item| self.value(item));
            }
            _ => {}
        }
    }

    fn plan(&mut self, plan: &Plan) {
        plan.visit(&mut |plan| {
            plan.callees().into_iter().for_each(|routine| self.call(routine));
            plan.terms().into_iter().for_each(|term| self.term(term));
        });
    }

    fn term(&mut self, term: &Term) {
        let rules = &self.table.shared.rules;
        term.visit(&mut |term| match &term.expression {
            &Expression::Constant(value) => self.value(value),
            Expression::Call(call) => self.call(call.routine),
            &Expression::Member { family, .. } if self.seen.insert(Seen::Family(family)) => {
                rules.zones.families[family].zones.clone().for_each(|zone| self.zone(zone));
            }
            Expression::Unary { function: Function::Named, operand } => self.named_by(operand),
            Expression::Unary {
                function: Function::Owner | Function::After | Function::Before | Function::Around | Function::Team,
                ..
            } => self.every_zone(),
            Expression::Field { .. } if term.kinds().meets(Kinds::ZONE) => self.every_zone(),
            _ => {}
        });
    }

    fn named_by(&mut self, name: &Term) {
        let shared = &self.table.shared;
        let names: Vec<Value> = match &name.expression {
            &Expression::Constant(value) if !may_hold_a_setting(shared, name) => vec![value],
            Expression::Field { holder, column } if holder.kinds() == Kinds::CARD => {
                let is_new = self.seen.insert(Seen::Column(*column));
                shared.rules.columns[*column].values().take(if is_new { usize::MAX } else { 0 }).collect()
            }
            _ => return self.every_zone(),
        };
        for name in names {
            self.named.get(&name).copied().into_iter().for_each(|zone| self.zone(zone));
        }
    }

    fn every_zone(&mut self) {
        if self.seen.insert(Seen::EveryZone) {
            (0..self.zones.len()).for_each(|zone| self.zone(zone));
        }
    }
}

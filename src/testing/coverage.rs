//! Which cards the tests considered, and which ways their conditions came out.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use super::case::Trial;
use crate::{
    engine::{Detail, Table},
    lint::is_bundled,
    load::{Disk, Resolver},
    model::{Error, Map, OrderedMap, Place, Set, Span, Value, either, quoted},
    state::CLOSE,
};

/// What some tests exercised. A file that several tables include is counted once, with all their tests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many cards are in a house or have a plan.
    pub cards: usize,
    /// How many of them were considered or performed.
    pub cards_considered: usize,
    /// How many conditions the plans have.
    pub conditions: usize,
    /// How many of them were seen both true and false.
    pub conditions_covered: usize,
    /// All the rest, file by file from the top.
    pub gaps: Vec<Gap>,
}

/// The cards at one place that no test considered, or a way that a condition never came out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// Where the card or condition is written.
    pub place: Place,
    /// What was missed, such as ``never false: this.cost < 3``.
    pub description: String,
}

impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.description)
    }
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Subject {
    /// By its id or label, since the cards of a product are all written in one place.
    Card(String),
    /// In the text form.
    Condition(String),
}

/// Something that a test could exercise, and whether one saw it false and true. A card counts as both.
pub struct Probe(Place, Subject, [bool; 2]);

/// The probes of one table, by span and definition. They are the same under any settings.
#[derive(Default)]
pub struct Tally(Map<(Span, Option<u32>), [bool; 2]>);

impl Tally {
    pub fn of(trial: &Trial) -> Result<Self, Error> {
        let (mut tally, mut current, mut steps) =
            (Self::default(), trial.start.machine.state.house().current(), trial.start.steps_taken());
        let mut start = trial.start.clone();
        start.watch(Detail::Reasons);
        tally.list(&start);
        let mut table = trial.watched(Detail::Reasons, |table| {
            let forward = table.steps_taken() > steps;
            tally.note(table, current, forward);
            (current, steps) = (table.machine.state.house().current(), table.steps_taken());
        })?;
        // A run that stops at a decision has considered that card, though it took no step.
        tally.note(&mut table, current, trial.run.steps.is_none() && !trial.run.reverse);
        Ok(tally)
    }

    pub fn add(&mut self, other: Self) {
        other.0.into_iter().for_each(|(probe, seen)| merge(self.0.entry(probe).or_default(), seen));
    }

    fn list(&mut self, table: &Table) {
        let (code, (_, to_come)) = (&table.code, table.machine.state.house().around());
        let to_come: Set<u32> = to_come.filter(|&token| token < CLOSE).collect();
        // A `perform` lists the conditions of the plans that it writes out, which belong to their own cards.
        let mut plans: Vec<Span> = table.shared.rules.plans.iter().map(|plan| plan.written.span).collect();
        plans.sort_unstable();
        let is_in_a_plan = |span: Span| {
            plans[..plans.partition_point(|plan| plan.start <= span.start)].last().is_some_and(|plan| plan.holds(span))
        };
        let (mut listed, routines) = (Set::default(), code.conditions.len() - 1);
        let mut list = |span: Span, definition: Option<u32>| _ = self.0.entry((span, definition)).or_default();
        for (definition, &plan) in (0..).zip(code.program.plan_of.iter()) {
            let node = table.plan_node(definition);
            if node.is_some() || to_come.contains(&definition) {
                list(Span::default(), Some(definition));
            }
            let Some(node) = node.filter(|node| listed.insert(node.span())) else { continue };
            for &span in &code.conditions[plan as usize] {
                if node.original().span().holds(span) {
                    list(table.own_span(span, Some(definition)), None);
                } else if !is_in_a_plan(span) {
                    list(span, None);
                }
            }
        }
        code.conditions[routines].iter().filter(|&&span| !is_in_a_plan(span)).for_each(|&span| list(span, None));
    }

    /// Takes what was logged while `current` was the current card.
    fn note(&mut self, table: &mut Table, current: Option<u32>, considered: bool) {
        let Some(log) = &mut table.machine.log else { return };
        let (outcomes, performed) = (std::mem::take(&mut log.outcomes), std::mem::take(&mut log.performed));
        let mut mark = |probe, seen| self.0.get_mut(&probe).into_iter().for_each(|known| merge(known, seen));
        let cards = || performed.iter().copied().chain(current);
        performed
            .iter()
            .copied()
            .chain(current.filter(|_| considered))
            .for_each(|card| mark((Span::default(), Some(card)), [true; 2]));
        for (span, holds) in outcomes {
            let is_own = |card: &u32| table.plan_node(*card).is_some_and(|plan| plan.original().span().holds(span));
            let own: Vec<Span> = cards().filter(is_own).map(|card| table.own_span(span, Some(card))).collect();
            own.iter().chain(own.is_empty().then_some(&span)).for_each(|&span| mark((span, None), [!holds, holds]));
        }
    }

    /// Locates the probes, and drops those in bundled files, which are not the author's to test.
    pub fn probes(self, table: &Table) -> Vec<Probe> {
        let (tree, names) = (&table.shared.tree, table.names());
        let is_authors = |span: &Span| !is_bundled(tree, *span);
        let probe = |((span, definition), seen): ((Span, Option<u32>), [bool; 2])| {
            let (span, subject) = match definition {
                None => (Some(span).filter(is_authors)?, Subject::Condition(table.wording(span))),
                Some(definition) => {
                    let written = [Some(names.rules.cards.key(tree, definition as usize)), table.plan_node(definition)];
                    let card: Value = table.machine.state.house_card(Some(definition));
                    (
                        written.iter().flatten().map(|node| node.span()).find(is_authors)?,
                        Subject::Card(names.word(card)),
                    )
                }
            };
            Some(Probe(Place::new(tree, span, ""), subject, seen))
        };
        self.0.into_iter().filter_map(probe).collect()
    }
}

fn merge(known: &mut [bool; 2], seen: [bool; 2]) {
    *known = [known[0] || seen[0], known[1] || seen[1]];
}

impl Coverage {
    pub(super) fn of(probes: impl Iterator<Item = Probe>) -> Self {
        let mut files: Map<String, PathBuf> = Map::default();
        let mut merged = OrderedMap::default();
        for Probe(place, subject, seen) in probes {
            let file = files.entry(place.file.clone()).or_insert_with(|| Disk.identify(Path::new(&place.file))).clone();
            merge(&mut merged.entry((file, place.line, place.column, subject)).or_insert((place, seen)).1, seen);
        }
        merged.sort_unstable_keys();
        let (mut coverage, mut cards_here) = (Self::default(), Vec::new());
        for ((.., subject), (place, seen)) in merged {
            let (all, covered) = match subject {
                Subject::Card(_) => (&mut coverage.cards, &mut coverage.cards_considered),
                Subject::Condition(_) => (&mut coverage.conditions, &mut coverage.conditions_covered),
            };
            *all += 1;
            let description = match (subject, seen) {
                (_, [true, true]) => {
                    *covered += 1;
                    continue;
                }
                (Subject::Card(card), _) => {
                    // The cards of a product, or of an attached plan, are all written in one place.
                    if coverage.gaps.last().is_some_and(|gap| gap.place == place) && !cards_here.is_empty() {
                        coverage.gaps.pop();
                    } else {
                        cards_here.clear();
                    }
                    cards_here.push(quoted(&card));
                    format!("never considered: {}", either(&cards_here))
                }
                (Subject::Condition(condition), [true, false]) => format!("never true: {condition}"),
                (Subject::Condition(condition), [false, true]) => format!("never false: {condition}"),
                (Subject::Condition(condition), _) => format!("never reached: {condition}"),
            };
            coverage.gaps.push(Gap { place, description });
        }
        coverage
    }
}

//! The solver.

use std::{sync::Arc, time::Instant};

use super::{
    Budget, Pulse, Searched,
    best_first::{BestFirst, Status},
    fresh,
    keys::Keys,
    polish::shortened,
    reach_decision,
    walker::Walker,
};
use crate::{
    check::{self, Action, Ending, Kinds, Operator, Plan, Rules, Term},
    compile::{Compiler, Mode, Moves, Operand, Program, Test},
    engine::{Shared, Table},
    machine::Machine,
    model::{Code, Error, Tag, Value, with_deep_stack},
};

/// Expansions between looks at the clock.
const SLICE: usize = 64;
/// The hasty search runs alone for this many slices, and then for one in every few, and ever fewer.
const HEAD_START: usize = 100;
const HASTY_SHARE: usize = 3;

/// What a search found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is a way to win, and it has been replayed.
    Won,
    /// Every way has been tried, and none wins.
    Lost,
    /// The budget ran out first.
    Unknown,
}

/// A verdict, and what it rests on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Solution {
    /// Whether the position can be won.
    pub verdict: Verdict,
    /// The moves that win, as [`Table::play`] takes them.
    pub moves: Vec<String>,
    /// How many positions were stored.
    pub states: u64,
}

/// A part of the measure that is counted for each of some piles.
pub(super) struct PileCost {
    pub zones: Vec<usize>,
    pub slot: usize,
    pub cost: Operand,
    /// Whether it reads only that pile's cards, and so can be remembered.
    pub is_local: bool,
}

/// Finds out whether a position can be won. It sees every card, hidden or not, and every shuffle to come.
///
/// Winning is ending with the player to move among the winners; with several players, the others help.
/// In a table whose plans never give it a winner, it is getting to the end of the house.
///
/// ```
/// use coupes::{Budget, Pulse, Solver, Table, Verdict};
///
/// let mut table = Table::open("freecell")?;
/// let solver = Solver::new(&table)?;
/// table.set_seed(3)?;
/// let solution = solver.solve(&table, Budget::default(), &Pulse::new())?;
/// assert_eq!(solution.verdict, Verdict::Won);
/// # Ok::<(), coupes::Error>(())
/// ```
pub struct Solver {
    shared: Arc<Shared>,
    /// What the program was compiled on. Each search copies it.
    machine: Machine,
    pub(super) program: Program,
    pub(super) keys: Keys,
    pub(super) exact_keys: Keys,
    advised: bool,
    /// Whether the advice was written for these rules, so that the full search may follow it too.
    is_proven: bool,
    has_hasty_advice: bool,
    pub(super) has_detour: bool,
    pub(super) has_links: bool,
    pub(super) finishing_wins: bool,
    pub(super) lasting_slots: usize,
    pub(super) costs: Vec<Operand>,
    pub(super) pile_costs: Vec<PileCost>,
    pub(super) hopeless: Vec<Test>,
}

impl Solver {
    /// A solver for this table and its clones, whatever their seeds, deals and positions.
    pub fn new(table: &Table) -> Result<Self, Error> {
        with_deep_stack(|| Self::compile(table, true))
    }

    /// A solver that ignores the table's advice. It is slower, and shows whether the advice loses a win.
    pub fn without_advice(table: &Table) -> Result<Self, Error> {
        with_deep_stack(|| Self::compile(table, false))
    }

    fn compile(table: &Table, advised: bool) -> Result<Self, Error> {
        let (rules, mut machine, none) = (&table.shared.rules, fresh(&table.machine), check::Advice::default());
        let advice = if advised { &rules.advice } else { &none };
        let measure = |compiler: &mut Compiler<'_>| {
            let costs = advice
                .costs
                .iter()
                .filter(|(binder, _)| binder.is_none())
                .map(|(_, cost)| compiler.root(cost))
                .collect();
            let pile_costs = advice
                .costs
                .iter()
                .filter_map(|(binder, cost)| Some(pile_cost(compiler, rules, binder.as_ref()?, cost)))
                .collect();
            (costs, pile_costs, advice.hopeless.iter().map(|condition| compiler.condition(condition)).collect())
        };
        let (program, (costs, pile_costs, hopeless)) =
            Program::new(rules, &mut machine, Mode::Search, measure).map_err(|fault| table.error(*fault))?;
        let is_hasty =
            |(verdict, _): &(check::Verdict, Term)| matches!(verdict, check::Verdict::Rush | check::Verdict::Doubt);
        let is_proven = table.unproven_advice().is_none();
        let names_a_winner = |plan: &Plan| match plan.action {
            Action::End(Ending::Won) => true,
            Action::End(Ending::Lost) => !plan.terms.is_empty() && rules.zones.players() > 1,
            _ => false,
        };
        Ok(Self {
            is_proven,
            shared: table.shared.clone(),
            machine,
            program,
            keys: Keys::new(rules, advice),
            exact_keys: Keys::new(rules, &none),
            advised,
            has_hasty_advice: advised
                && (!is_proven
                    || rules.has_action(
                        |action| matches!(action, Action::Offer(offer) if offer.advice.iter().any(is_hasty)),
                    )),
            has_detour: advice.detour.is_some(),
            has_links: !advice.after_links.is_empty(),
            finishing_wins: !rules.all_plans().any(|plan| plan.any(&mut { names_a_winner })),
            lasting_slots: rules.slots.locals,
            costs,
            pile_costs,
            hopeless,
        })
    }

    /// Whether the hasty search, or else the full one, follows the advice that must be sound.
    pub fn follows_advice(&self, hasty: bool) -> bool {
        self.advised && (hasty || self.is_proven)
    }

    /// Searches from the table's position.
    pub fn solve(&self, table: &Table, budget: Budget, pulse: &Pulse) -> Result<Solution, Error> {
        // The values that either has computed since loading are numbered in its own way.
        if !Arc::ptr_eq(&self.shared, &table.shared) || !self.machine.pool.extends(&table.machine.pool) {
            return Self::compile(table, self.advised)?.solve(table, budget, pulse);
        }
        let (mut ordinary, mut start) = (fresh(&table.machine), self.machine.clone());
        start.take_position(&ordinary);
        let mut attempt = || {
            let mut moves = Moves::default();
            reach_decision(&self.shared.program, &mut ordinary, &mut moves)?;
            let seat = ordinary.offers.decider.index_as(Tag::Zone);
            let seat = (moves.len() > 0 && !self.finishing_wins && seat < self.shared.rules.zones.players())
                .then_some(seat as u32);
            self.search(&start, seat, budget, pulse).map(|found| (found, moves))
        };
        let ((verdict, scripts, states), legal) = attempt().map_err(|fault| table.error(*fault))?;
        let moves =
            if verdict == Verdict::Won { self.replayed(table, &mut ordinary, legal, &scripts)? } else { Vec::new() };
        Ok(Solution { verdict, moves, states })
    }

    /// Runs the hasty search, if the advice has one, beside the full one. Only the full one can say `lost`.
    fn search(
        &self,
        start: &Machine,
        seat: Option<u32>,
        budget: Budget,
        pulse: &Pulse,
    ) -> Searched<(Verdict, Moves, u64)> {
        let (started, walker) = (Instant::now(), |hasty: bool| Walker::new(self, start.clone(), hasty, seat));
        let (mut searches, mut finished, mut reported) = ([None, None], 0, 0);
        let mut hasty_is_open = self.has_hasty_advice;
        for slice in 0.. {
            let hasty = hasty_is_open && (slice < HEAD_START || slice % (HASTY_SHARE + slice / HEAD_START / 2) == 0);
            let search: &mut BestFirst<'_> = match &mut searches[usize::from(hasty)] {
                Some(search) => search,
                empty => empty.insert(BestFirst::new(walker(hasty))?),
            };
            let status = search.advance(SLICE)?;
            let (states, bytes) = searches
                .iter()
                .flatten()
                .fold((finished, 0), |(states, bytes), search| (states + search.states(), bytes + search.bytes()));
            pulse.add(states - std::mem::replace(&mut reported, states));
            match status {
                Status::Won(scripts) => {
                    let mut exact = walker(hasty);
                    exact.keys.clone_from(&self.exact_keys);
                    exact.keys.reset(&exact.machine);
                    return Ok((Verdict::Won, shortened(exact, &scripts)?, states));
                }
                Status::Exhausted if !hasty => return Ok((Verdict::Lost, Moves::default(), states)),
                Status::Exhausted => {
                    (hasty_is_open, finished) = (false, searches[1].take().map_or(0, |search| search.states()))
                }
                Status::Open if pulse.is_stopped() || budget.is_spent(started, states, bytes) => break,
                Status::Open => {}
            }
        }
        Ok((Verdict::Unknown, Moves::default(), reported))
    }

    /// Plays a solution with the ordinary program, each move from among those it lists, and spells it.
    fn replayed(
        &self,
        table: &Table,
        machine: &mut Machine,
        mut legal: Moves,
        scripts: &Moves,
    ) -> Result<Vec<String>, Error> {
        let (program, mut spelled) = (&self.shared.program, Vec::with_capacity(scripts.len()));
        let broken =
            || Error::plain(Code::Step, "the solution does not replay; try --no-advice, and check the table's advice");
        for script in scripts.iter() {
            let names = self.shared.names(machine);
            let wanted = names.spell(&self.program, script);
            // The solver may have moved another copy of the same card.
            let listed = legal
                .iter()
                .find(|&listed| listed == script)
                .or_else(|| legal.iter().find(|listed| names.spell(program, listed) == wanted));
            program.play(machine, listed.ok_or_else(broken)?).map_err(|fault| table.error_on(machine, *fault))?;
            legal.truncate(0);
            reach_decision(program, machine, &mut legal).map_err(|fault| table.error_on(machine, *fault))?;
            spelled.push(wanted.to_string());
        }
        let won = machine.ending.map_or(self.finishing_wins && machine.is_over(), |ending| {
            ending == Ending::Won || !machine.winners.is_empty()
        });
        won.then_some(spelled).ok_or_else(broken)
    }
}

fn pile_cost(compiler: &mut Compiler<'_>, rules: &Rules, binder: &check::Binder, cost: &Term) -> PileCost {
    let zones = rules
        .pool
        .items(binder.collection.constant().unwrap_or(Value::MISSING))
        .iter()
        .map(|zone| zone.index())
        .collect();
    let cost = Term::new(
        Operator::Conditional,
        vec![binder.condition.clone(), cost.clone(), Term::literal(Value(0), cost.span)],
        cost.of,
        cost.span,
    );
    let reads_more = cost.any(&mut |part| match part.operator {
        Operator::Slot(slot) => slot < rules.slots.locals,
        Operator::Field(_) => part.operands[0].kinds().meets(Kinds::ZONE),
        Operator::Points | Operator::Previous | Operator::Next | Operator::HouseCount | Operator::Call(_) => true,
        _ => {
            (part.kinds() | part.of.items.kinds).meets(Kinds::ZONE)
                || (part.constant().is_some() && part.kinds() == Kinds::CARD)
        }
    });
    PileCost { zones, slot: binder.slot, cost: compiler.root(&cost), is_local: !reads_more }
}

//! What a solver works out once for a table, whatever positions it is then asked about.

use std::sync::Arc;

use super::keys::Keys;
use crate::{
    check::{Action, Advice, Counsel, Ending, Term},
    engine::{Shared, Table},
    lower::{Lowered, Measures, Purpose},
    model::{Error, with_deep_stack},
};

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
    pub(super) shared: Arc<Shared>,
    pub(super) code: Arc<Lowered>,
    pub(super) keys: Keys,
    pub(super) exact_keys: Keys,
    pub(super) advised: bool,
    /// Whether the advice was written for these rules, so that the full search may follow it too.
    is_proven: bool,
    pub(super) has_hasty_advice: bool,
    pub(super) has_detour: bool,
    pub(super) has_links: bool,
    pub(super) finishing_wins: bool,
    pub(super) measures: Measures,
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

    pub(super) fn compile(table: &Table, advised: bool) -> Result<Self, Error> {
        let (rules, none) = (&*table.shared.rules, Advice::default());
        let (advice, code) = (if advised { &rules.advice } else { &none }, table.lowered_for(Purpose::Search)?);
        let is_hasty = |(counsel, _): &(Counsel, Term)| matches!(counsel, Counsel::Rush | Counsel::Doubt);
        let is_proven = table.unproven_advice().is_none();
        let names_a_winner = |action: &Action| match action {
            Action::End { ending: Ending::Won, .. } => true,
            Action::End { ending: Ending::Lost, players } => players.is_some() && rules.zones.players() > 1,
            _ => false,
        };
        Ok(Self {
            is_proven,
            shared: table.shared.clone(),
            measures: if advised { code.measures.clone() } else { Measures::default() },
            code,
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
            finishing_wins: !rules.has_action(names_a_winner),
        })
    }

    /// Whether the hasty search, or else the full one, follows the advice that must be sound.
    pub fn follows_advice(&self, hasty: bool) -> bool {
        self.advised && (hasty || self.is_proven)
    }
}

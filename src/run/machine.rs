//! A state, with the working memory that it takes to run code on it.

use std::sync::Arc;

use super::{Fault, Log, moves::Met};
use crate::{
    check::Rules,
    ir::Control,
    model::{Value, limits},
    state::State,
    view::Seats,
};

/// Computed values are not looked through for those that nothing holds until they take this much.
const LEAST_COLLECTED: usize = 1 << 17;

#[derive(Clone)]
pub struct Machine {
    pub state: State,
    pub rules: Arc<Rules>,
    /// The controls, the arguments, and then the offers of the last decision that was listed.
    pub(super) work: Vec<Value>,
    pub(super) arguments_end: usize,
    /// While a way is looked for, the offers of the decisions before lie below this.
    pub(super) offers_start: usize,
    /// The interpreter's registers, which end with the constants of one program.
    pub(super) registers: Vec<Value>,
    pub(super) prepared_for: u64,
    /// Lists that are not in use, kept for their room.
    pub(super) spare_met: Vec<Met>,
    pub(super) spare_numbers: Vec<u32>,
    /// How many decisions ahead a way is being looked for, and whether one went as far as it may.
    pub(super) lookahead: usize,
    pub(super) cut_short: bool,
    /// Whether a pile was too tall to look for twins in, as the offers were listed.
    pub(super) doubts_twins: bool,
    /// The operations that a step may take.
    pub allowance: i64,
    pub(super) fault: Option<Box<Fault>>,
    /// How conditions came out, for a program that has probes.
    pub log: Option<Box<Log>>,
    /// How shuffles are to come out, each by the count of random numbers used before it.
    pub foreseen: Vec<(Value, Vec<u32>)>,
    /// The cards that may be made under the present cover; missing for any.
    pub(super) covert_creations: Value,
    /// Whether nothing but the state holds computed values, so that they may be collected between steps.
    pub collects_in_passing: bool,
    collect_at: usize,
}

impl Machine {
    pub fn new(state: State, rules: Arc<Rules>) -> Self {
        Self {
            state,
            rules,
            work: vec![Value(0); Control::COUNT],
            arguments_end: Control::COUNT,
            offers_start: Control::COUNT,
            registers: Vec::new(),
            prepared_for: 0,

            spare_met: Vec::new(),
            spare_numbers: Vec::new(),
            lookahead: 0,
            cut_short: false,
            doubts_twins: false,
            allowance: limits::STEPS as i64,
            fault: None,
            log: None,
            foreseen: Vec::new(),
            covert_creations: Value::MISSING,
            collects_in_passing: false,
            collect_at: LEAST_COLLECTED,
        }
    }

    /// A machine at this position, with no past and nobody watching.
    pub fn without_past(&self) -> Self {
        Self { allowance: self.allowance, ..Self::new(self.state.without_past(), self.rules.clone()) }
    }

    #[inline(always)]
    pub(super) fn control(&self, control: Control) -> Value {
        self.work[control as usize]
    }

    #[inline(always)]
    pub(super) fn set_control(&mut self, control: Control, value: Value) {
        self.work[control as usize] = value;
    }

    /// The operations that the last step had left.
    pub fn fuel(&self) -> i64 {
        self.control(Control::Fuel).0
    }

    /// The seats that may not know what an observed program has just computed.
    pub fn secrecy(&self) -> Seats {
        Seats(self.control(Control::Secrecy).bits())
    }

    /// Whether enough values have been computed that [`Machine::collect`] is worth its time.
    #[inline]
    pub fn has_litter(&self) -> bool {
        self.state.pool.bytes() >= self.collect_at
    }

    /// Forgets the lists and decimals that neither the state nor `others` hold.
    #[cold]
    pub fn collect(&mut self, others: impl Iterator<Item = Value>) {
        self.state.collect(others.chain(self.work.iter().copied()));
        let (held, past) = (self.state.pool.bytes(), self.state.history_size());
        self.collect_at = LEAST_COLLECTED + held + (held + 8 * past).min(limits::VALUE_BYTES / 8);
    }

    #[inline]
    pub(super) fn with_log(&mut self, write: impl FnOnce(&mut Log)) {
        if let Some(log) = &mut self.log {
            write(log);
        }
    }

    #[inline]
    pub(super) fn note_count(&self) -> usize {
        self.log.as_ref().map_or(0, |log| log.notes.len())
    }
}

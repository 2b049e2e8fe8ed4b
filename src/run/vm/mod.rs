//! The interpreter. It starts at once, and runs everywhere.

mod assemble;

pub use assemble::Assembler;

use super::{
    Machine,
    helpers::{Callable, calculate, compare},
};
use crate::{
    check::{Arithmetic, Comparison},
    ir::{Entries, Signal},
    model::{Span, Tag, Value},
    state::ZoneWord,
};

/// A register. Constants are in registers too, so that every operand is read in one way.
type Slot = u32;
/// An operation, by its place in the code.
type Address = u32;

/// Where a test goes if it holds, and where if not.
#[derive(Clone, Copy)]
struct Fork(Address, Address);

impl Fork {
    #[inline(always)]
    fn take(self, holds: bool) -> usize {
        // A real branch is predicted, where a conditional move would hold up every later operation.
        if holds {
            std::hint::black_box(());
            return self.0 as usize;
        }
        self.1 as usize
    }
}

#[derive(Clone, Copy)]
struct Dimension {
    value: Slot,
    size: u32,
    first: Value,
}

impl Dimension {
    #[inline(always)]
    fn index(self, registers: &[Value]) -> usize {
        registers[self.value as usize].0.wrapping_sub(self.first.0).cast_unsigned().min(self.size.into()) as usize
    }
}

enum Operation {
    Copy {
        to: Slot,
        from: Slot,
    },
    And {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Or {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    AndNot {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Offset {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Bit {
        to: Slot,
        value: Slot,
        first: Value,
    },
    Select {
        to: Slot,
        left: Slot,
        right: Slot,
        equal: Slot,
        unequal: Slot,
    },
    Ones {
        to: Slot,
        mask: Slot,
    },
    Add {
        to: Slot,
        left: Slot,
        right: Slot,
        span: Span,
    },
    Calculate {
        to: Slot,
        operation: Arithmetic,
        left: Slot,
        right: Slot,
        span: Span,
    },
    LoadState {
        to: Slot,
        word: u32,
    },
    LoadWork {
        to: Slot,
        word: u32,
    },
    StoreState {
        word: u32,
        value: Slot,
    },
    StoreWork {
        word: u32,
        value: Slot,
    },
    OfZone {
        to: Slot,
        zone: Slot,
        word: ZoneWord,
    },
    OfCard {
        to: Slot,
        card: Slot,
        word: u32,
    },
    OfRow {
        to: Slot,
        start: u32,
        key: Dimension,
    },
    Lookup {
        to: Slot,
        entries: Entries,
        key: Dimension,
    },
    LookupPair {
        to: Slot,
        entries: Entries,
        keys: [Dimension; 2],
    },
    LookupMany {
        to: Slot,
        entries: Entries,
        keys: Box<[Dimension]>,
    },
    Assign {
        word: u32,
        value: Slot,
    },
    Spend {
        amount: u32,
        span: Span,
    },
    Offer {
        heading: Value,
        first: Slot,
        mask: Slot,
        words: Box<[Slot]>,
    },
    Call {
        to: Slot,
        helper: Callable,
        arguments: [Slot; 4],
        span: Span,
    },
    Jump {
        to: Address,
    },
    Equal {
        left: Slot,
        right: Slot,
        fork: Fork,
    },
    /// A load and a test of what it gave, which most plans are full of.
    StateEqual {
        word: u32,
        right: Slot,
        fork: Fork,
    },
    WorkEqual {
        word: u32,
        right: Slot,
        fork: Fork,
    },
    Meets {
        left: Slot,
        right: Slot,
        fork: Fork,
    },
    Less {
        left: Slot,
        right: Slot,
        fork: Fork,
    },
    Compare {
        comparison: Comparison,
        left: Slot,
        right: Slot,
        fork: Fork,
        span: Span,
    },
    Switch {
        value: Slot,
        cases: Box<[Address]>,
        default: Address,
    },
    Next {
        mask: Slot,
        item: Slot,
        first: Value,
        fork: Fork,
    },
    Signal {
        signal: u32,
    },
}

pub struct Bytecode {
    operations: Box<[Operation]>,
    entries: Box<[Address]>,
}

impl Bytecode {
    /// Runs from an entry to the next signal, and gives that and how many operations it took.
    #[inline(never)]
    pub fn run(&self, machine: &mut Machine, entry: u32) -> (u32, u64) {
        let mut registers = std::mem::take(&mut machine.registers);
        let result = self.interpret(machine, &mut registers, self.entries[entry as usize] as usize);
        machine.registers = registers;
        result
    }

    #[inline(always)]
    fn interpret(&self, machine: &mut Machine, registers: &mut [Value], mut next: usize) -> (u32, u64) {
        macro_rules! at {
            ($slot:expr) => {
                registers[$slot as usize]
            };
        }
        let (operations, mut count) = (&*self.operations, 0);
        loop {
            let operation = &operations[next];
            (next, count) = (next + 1, count + 1);
            match *operation {
                Operation::Copy { to, from } => at!(to) = at!(from),
                Operation::And { to, left, right } => at!(to) = Value(at!(left).0 & at!(right).0),
                Operation::Or { to, left, right } => at!(to) = Value(at!(left).0 | at!(right).0),
                Operation::AndNot { to, left, right } => at!(to) = Value(at!(left).0 & !at!(right).0),
                Operation::Offset { to, left, right } => at!(to) = Value(at!(left).0.wrapping_add(at!(right).0)),
                Operation::Bit { to, value, first } => {
                    let position = at!(value).0.wrapping_sub(first.0).cast_unsigned();
                    at!(to) = Value::mask(u64::from(position < 64) << (position % 64));
                }
                Operation::Select { to, left, right, equal, unequal } => {
                    at!(to) = at!(std::hint::select_unpredictable(at!(left) == at!(right), equal, unequal));
                }
                Operation::Ones { to, mask } => at!(to) = Value(at!(mask).0.count_ones().into()),
                Operation::Add { to, left, right, span } => {
                    at!(to) = calculate(machine, Arithmetic::Add, at!(left), at!(right), span)
                }
                Operation::Calculate { to, operation, left, right, span } => {
                    at!(to) = calculate(machine, operation, at!(left), at!(right), span)
                }
                Operation::LoadState { to, word } => at!(to) = machine.state.words()[word as usize],
                Operation::LoadWork { to, word } => at!(to) = machine.work[word as usize],
                Operation::StoreState { word, value } => machine.state.words_for_code()[word as usize] = at!(value),
                Operation::StoreWork { word, value } => machine.work[word as usize] = at!(value),
                Operation::OfZone { to, zone, word } => {
                    let layout = machine.state.layout();
                    at!(to) =
                        machine.state.words()[layout.zone(at!(zone).index_as(Tag::Zone).min(layout.zone_count), word)];
                }
                Operation::OfCard { to, card, word } => {
                    let state = &machine.state;
                    let record = state.layout().card_record(at!(card).index_as(Tag::Card).min(state.card_count()));
                    at!(to) = state.words()[record + word as usize];
                }
                Operation::OfRow { to, start, key } => {
                    at!(to) = machine.state.words()[start as usize + key.index(registers)]
                }
                Operation::Lookup { to, ref entries, key } => at!(to) = entries[key.index(registers)],
                Operation::LookupPair { to, ref entries, keys: [row, column] } => {
                    at!(to) = entries[row.index(registers) * (column.size as usize + 1) + column.index(registers)];
                }
                Operation::LookupMany { to, ref entries, ref keys } => {
                    at!(to) =
                        entries[keys.iter().fold(0, |row, key| row * (key.size as usize + 1) + key.index(registers))];
                }
                Operation::Assign { word, value } => machine.state.set_word(word as usize, at!(value)),
                Operation::Spend { amount, span } => {
                    if !machine.spend(amount as usize, span) {
                        return (Signal::DONE, count);
                    }
                }
                Operation::Offer { heading, first, mask, ref words } => {
                    if at!(mask) != Value(0) {
                        let group = machine.add_group(heading, at!(first), at!(mask).bits());
                        group.iter_mut().zip(words).for_each(|(word, &slot)| *word = at!(slot));
                    }
                }
                Operation::Call { to, helper, arguments: [first, second, third, fourth], span } => {
                    at!(to) = helper(machine, at!(first), at!(second), at!(third), at!(fourth), span);
                }
                Operation::Jump { to } => next = to as usize,
                Operation::Equal { left, right, fork } => next = fork.take(at!(left) == at!(right)),
                Operation::StateEqual { word, right, fork } => {
                    next = fork.take(machine.state.words()[word as usize] == at!(right))
                }
                Operation::WorkEqual { word, right, fork } => {
                    next = fork.take(machine.work[word as usize] == at!(right))
                }
                Operation::Meets { left, right, fork } => next = fork.take(at!(left).0 & at!(right).0 != 0),
                Operation::Less { left, right, fork } => next = fork.take(at!(left) < at!(right)),
                Operation::Compare { comparison, left, right, fork, span } => {
                    next = fork.take(compare(machine, comparison, at!(left), at!(right), None, span));
                }
                Operation::Switch { value, ref cases, default } => {
                    next = usize::try_from(at!(value).0)
                        .ok()
                        .and_then(|case| cases.get(case))
                        .map_or(default, |&case| case) as usize;
                }
                Operation::Next { mask, item, first, fork } => {
                    let bits = at!(mask).bits();
                    at!(item) = Value(first.0.wrapping_add(bits.trailing_zeros().into()));
                    at!(mask) = Value::mask(bits & bits.wrapping_sub(1));
                    next = fork.take(bits != 0);
                }
                Operation::Signal { signal } => return (signal, count),
            }
        }
    }
}

//! The IR's instructions as Cranelift's.

use cranelift_codegen::ir::{self as clif, InstBuilder, condcodes::IntCC, types};

use super::translate::{TRUSTED, Translator, WORD};
use crate::{
    check::Arithmetic,
    ir::{Bitwise, Cell, Control, Helper, Instruction, Key, Operand, Passed, Register, Signal},
    model::{Span, Tag, Value},
    run::{Machine, offers},
    state::{Layout, State, Word},
};

impl Translator<'_> {
    pub fn instruction(&mut self, instruction: &Instruction) {
        let (to, result) = match *instruction {
            Instruction::Copy { to, from } => (to, self.read(from)),
            Instruction::Bitwise { to, operation, left, right } => {
                let (left, right) = (self.read(left), self.read(right));
                let result = match operation {
                    Bitwise::And => self.builder.ins().band(left, right),
                    Bitwise::Or => self.builder.ins().bor(left, right),
                    Bitwise::AndNot => self.builder.ins().band_not(left, right),
                    Bitwise::Add => self.builder.ins().iadd(left, right),
                };
                (to, result)
            }
            Instruction::Bit { to, value, first } => {
                let position = self.offset(value, first);
                let fits = self.test(IntCC::UnsignedLessThan, position, 64);
                let one = self.builder.ins().uextend(WORD, fits);
                (to, self.builder.ins().ishl(one, position))
            }
            Instruction::Select { to, left, right, equal, unequal } => {
                let [left, right, equal, unequal] = [left, right, equal, unequal].map(|operand| self.read(operand));
                let holds = self.builder.ins().icmp(IntCC::Equal, left, right);
                (to, self.builder.ins().select(holds, equal, unequal))
            }
            Instruction::Ones { to, mask } => {
                let mask = self.read(mask);
                (to, self.builder.ins().popcnt(mask))
            }
            Instruction::Load { to, cell } => (to, self.load(cell)),
            Instruction::OfZone { to, zone, word } => {
                let layout = self.bounds.layout;
                let count = self.number(layout.zone_count as i64);
                (to, self.record_word(zone, Value::zone(0), count, Layout::ZONE_WIDTH, layout.zone(0, word)))
            }
            Instruction::OfCard { to, card, word } => {
                let layout = self.bounds.layout;
                let count = if layout.grows {
                    self.load(Cell::State(Word::CardCount as usize))
                } else {
                    self.number(self.bounds.card_count as i64)
                };
                assert!(word < layout.card_width(), "a word lies within its record");
                (to, self.record_word(card, Value::card(0), count, layout.card_width(), layout.card_record(0) + word))
            }
            Instruction::OfRow { to, start, key } => {
                assert!(start + key.size < self.bounds.words(), "a row lies within the position");
                let count = self.number(key.size as i64);
                (to, self.record_word(key.value, key.first, count, 1, start))
            }
            Instruction::Lookup { to, table, ref keys } => (to, self.lookup(table, keys)),
            Instruction::Call { to, helper, ref arguments, span } => {
                let arguments: Vec<clif::Value> = arguments.iter().map(|&argument| self.read(argument)).collect();
                (to, self.call(helper, &arguments, span))
            }
            Instruction::Calculate { to, operation, left, right, span } => {
                return self.calculate(to, operation, [left, right], span);
            }
            Instruction::Store { cell, value } => {
                let value = self.read(value);
                return self.store(cell, value);
            }
            Instruction::Assign { word, value } => return self.assign(word, value),
            Instruction::Spend { amount, span } => return self.spend(amount, span),
            Instruction::Offer { option, ref words, first, mask } => return self.offer(option, words, first, mask),
        };
        self.write(to, result);
    }

    /// How far an operand is above a value.
    fn offset(&mut self, operand: Operand, first: Value) -> clif::Value {
        let value = self.read(operand);
        self.add(value, first.0.wrapping_neg())
    }

    fn times(&mut self, value: clif::Value, factor: usize) -> clif::Value {
        let factor = self.number(factor as i64);
        self.builder.ins().imul(value, factor)
    }

    /// A word of one of `count` records, or of the one after them. `word` is where it is in the first.
    fn record_word(
        &mut self,
        holder: Operand,
        first: Value,
        count: clif::Value,
        width: usize,
        word: usize,
    ) -> clif::Value {
        let index = self.offset(holder, first);
        let index = self.builder.ins().umin(index, count);
        let (distance, (memory, offset)) = (self.times(index, 8 * width), self.address(Cell::State(word)));
        let record = self.builder.ins().iadd(memory, distance);
        self.builder.ins().load(WORD, TRUSTED, record, offset)
    }

    fn lookup(&mut self, table: usize, keys: &[Key]) -> clif::Value {
        let entries = &self.function.tables[table];
        assert_eq!(
            entries.len(),
            keys.iter().map(|key| key.size + 1).product::<usize>(),
            "a table has an entry for every index"
        );
        let (mut address, mut stride) = (self.number(entries.as_ptr() as i64), 8);
        for key in keys.iter().rev() {
            let (index, size) = (self.offset(key.value, key.first), self.number(key.size as i64));
            let index = self.builder.ins().umin(index, size);
            let distance = self.times(index, stride);
            (address, stride) = (self.builder.ins().iadd(address, distance), stride * (key.size + 1));
        }
        self.builder.ins().load(WORD, TRUSTED.with_readonly(), address, 0)
    }

    /// Whole numbers are worked on in place, unless the result is not one.
    fn calculate(&mut self, to: Register, operation: Arithmetic, operands: [Operand; 2], span: Span) {
        let [left, right] = operands.map(|operand| self.read(operand));
        let (slow, after) = (self.cold_block(), self.builder.create_block());
        self.unless_whole(operands[0], left, slow);
        self.unless_whole(operands[1], right, slow);
        let result = match operation {
            Arithmetic::Add => {
                let checked = self.builder.ins().sadd_overflow(left, right);
                self.unless_overflowed(checked, slow)
            }
            Arithmetic::Subtract => {
                let checked = self.builder.ins().ssub_overflow(left, right);
                self.unless_overflowed(checked, slow)
            }
            Arithmetic::Multiply => {
                let checked = self.builder.ins().smul_overflow(left, right);
                self.unless_overflowed(checked, slow)
            }
            Arithmetic::Divide | Arithmetic::Remainder => {
                let is_positive = self.test(IntCC::SignedGreaterThan, right, 0);
                self.unless(is_positive, slow);
                let rest = self.builder.ins().srem(left, right);
                let wanted =
                    if operation == Arithmetic::Divide { IntCC::Equal } else { IntCC::SignedGreaterThanOrEqual };
                let is_plain = self.test(wanted, rest, 0);
                self.unless(is_plain, slow);
                if operation == Arithmetic::Divide { self.builder.ins().sdiv(left, right) } else { rest }
            }
            Arithmetic::Least => self.builder.ins().smin(left, right),
            Arithmetic::Greatest => self.builder.ins().smax(left, right),
            Arithmetic::Absolute => self.builder.ins().iabs(left),
            Arithmetic::Floor => left,
        };
        self.write(to, result);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(slow);
        let operation = self.number(operation.word().0);
        let result = self.call(Helper::Calculate, &[left, right, operation], span);
        self.write(to, result);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
    }

    fn unless_overflowed(
        &mut self,
        (result, overflowed): (clif::Value, clif::Value),
        slow: clif::Block,
    ) -> clif::Value {
        let next = self.builder.create_block();
        self.builder.ins().brif(overflowed, slow, &[], next, &[]);
        self.builder.switch_to_block(next);
        let is_whole = self.test(IntCC::SignedGreaterThanOrEqual, result, Value::tagged(Tag::Integer, 0).0);
        self.unless(is_whole, slow);
        result
    }

    fn assign(&mut self, word: usize, value: Operand) {
        let (value, offset) = (self.read(value), std::mem::offset_of!(Machine, state) + State::RECORDING_OFFSET);
        let is_recording = self.builder.ins().load(types::I8, TRUSTED, self.machine, offset as i32);
        let [recorded, plain, after] = [(); 3].map(|()| self.builder.create_block());
        self.builder.ins().brif(is_recording, recorded, &[], plain, &[]);
        self.builder.switch_to_block(plain);
        self.store(Cell::State(word), value);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(recorded);
        let word = self.number(word as i64);
        self.call(Helper::Assign, &[word, value], Span::default());
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
    }

    fn spend(&mut self, amount: usize, span: Span) {
        let fuel = self.load(Control::Fuel.cell());
        let left = self.add(fuel, -(amount as i64));
        self.store(Control::Fuel.cell(), left);
        let (has_some, dry, next) =
            (self.test(IntCC::SignedGreaterThanOrEqual, left, 0), self.cold_block(), self.builder.create_block());
        self.builder.ins().brif(has_some, next, &[], dry, &[]);
        self.builder.switch_to_block(dry);
        self.call(Helper::RunDry, &[], span);
        self.leave(Signal::DONE);
        self.builder.switch_to_block(next);
    }

    /// A group is written even if it is empty, and then not counted, so that there is no branch to mispredict.
    fn offer(&mut self, option: usize, words: &[Operand], first: Operand, mask: Operand) {
        let length = (offers::HEAD + words.len()) as i64;
        let (check, full, fits) = (self.builder.create_block(), self.cold_block(), self.builder.create_block());
        self.builder.ins().jump(check, &[]);
        self.builder.switch_to_block(check);
        let (start, room) = (self.load(Control::OffersEnd.cell()), self.builder.use_var(self.room));
        let narrow = self.builder.ins().ireduce(types::I32, start);
        let start = self.builder.ins().uextend(WORD, narrow);
        let end = self.add(start, length);
        let has_room = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, room);
        self.builder.ins().brif(has_room, fits, &[], full, &[]);
        self.builder.switch_to_block(full);
        let wanted = self.number(length);
        self.call(Helper::Widen, &[wanted], Span::default());
        self.builder.ins().jump(check, &[]);
        self.builder.switch_to_block(fits);
        let (work, distance) = (self.builder.use_var(self.work), self.times(start, 8));
        let group = self.builder.ins().iadd(work, distance);
        let head = [mask, first, offers::heading(option, words.len()).into()];
        for (position, &word) in (0..).zip(head.iter().chain(words)) {
            let word = self.read(word);
            self.builder.ins().store(TRUSTED, word, group, 8 * position);
        }
        let (mask, count) = (self.read(mask), self.load(Control::MoveCount.cell()));
        let (end, more) = (self.builder.ins().select(mask, end, start), self.builder.ins().popcnt(mask));
        let count = self.builder.ins().iadd(count, more);
        self.store(Control::OffersEnd.cell(), end);
        self.store(Control::MoveCount.cell(), count);
    }
}

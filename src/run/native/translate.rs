//! The IR's blocks as Cranelift's.

use cranelift_codegen::{
    ir::{
        self as clif, AbiParam, InstBuilder, JumpTableData, MemFlagsData, SigRef, Signature, condcodes::IntCC, types,
    },
    isa::TargetIsa,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use crate::{
    check::Comparison,
    ir::{Cell, Exit, Function, Helper, Operand, Passed, Register, Test},
    model::{Span, Tag, Value},
    run::helpers::callable,
    state::{CardWord, Layout},
};

pub const WORD: clif::Type = types::I64;
pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// What fixed addresses must lie within.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub layout: Layout,
    /// How many cards there are sure to be.
    pub card_count: usize,
    pub work: usize,
}

impl Bounds {
    pub fn words(self) -> usize {
        self.layout.card(self.card_count + 1, CardWord::Zone)
    }
}

pub struct Translator<'a> {
    pub builder: FunctionBuilder<'a>,
    pub function: &'a Function,
    pub bounds: Bounds,
    pub machine: clif::Value,
    /// Where the position's words are, where the working memory is, and how long that is.
    pub words: Variable,
    pub work: Variable,
    pub room: Variable,
    registers: Vec<Variable>,
    blocks: Vec<clif::Block>,
    helper_signature: SigRef,
    question_signature: SigRef,
}

pub fn translate(function: &Function, bounds: Bounds, target: &dyn TargetIsa) -> clif::Function {
    let signature = |parameters: &[clif::Type], result: clif::Type| Signature {
        params: parameters.iter().map(|&parameter| AbiParam::new(parameter)).collect(),
        returns: vec![AbiParam::new(result)],
        call_conv: target.default_call_conv(),
    };
    let own = signature(&[WORD, WORD, WORD, WORD, types::I32], types::I32);
    let (mut translated, mut context) =
        (clif::Function::with_name_signature(Default::default(), own), FunctionBuilderContext::new());
    let mut builder = FunctionBuilder::new(&mut translated, &mut context);
    let start = builder.create_block();
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let given = builder.block_params(start).to_vec();
    let [words, work, room] = [1, 2, 3].map(|parameter| {
        let variable = builder.declare_var(WORD);
        builder.def_var(variable, given[parameter]);
        variable
    });
    let mut translator = Translator {
        registers: (0..function.register_count).map(|_| builder.declare_var(WORD)).collect(),
        blocks: function.blocks.iter().map(|_| builder.create_block()).collect(),
        helper_signature: builder.import_signature(signature(&[WORD; Helper::MOST_ARGUMENTS + 2], WORD)),
        question_signature: builder.import_signature(signature(&[WORD], WORD)),
        builder,
        function,
        bounds,
        machine: given[0],
        words,
        work,
        room,
    };
    let entries: Vec<clif::Block> = function.entries.iter().map(|entry| translator.blocks[entry.label.0]).collect();
    translator.switch(given[4], &entries, entries[0]);
    for (number, block) in function.blocks.iter().enumerate() {
        translator.builder.switch_to_block(translator.blocks[number]);
        block.instructions.iter().for_each(|instruction| translator.instruction(instruction));
        translator.exit(&block.exit);
    }
    translator.builder.seal_all_blocks();
    translator.builder.finalize(target.frontend_config());
    translated
}

impl Translator<'_> {
    pub fn number(&mut self, number: i64) -> clif::Value {
        self.builder.ins().iconst(WORD, number)
    }

    pub fn read(&mut self, operand: Operand) -> clif::Value {
        match operand {
            Operand::Register(register) => self.builder.use_var(self.registers[register.0 as usize]),
            Operand::Constant(value) => self.number(value.0),
        }
    }

    pub fn write(&mut self, register: Register, value: clif::Value) {
        self.builder.def_var(self.registers[register.0 as usize], value);
    }

    pub fn add(&mut self, value: clif::Value, number: i64) -> clif::Value {
        let number = self.number(number);
        self.builder.ins().iadd(value, number)
    }

    pub fn test(&mut self, condition: IntCC, value: clif::Value, number: i64) -> clif::Value {
        let number = self.number(number);
        self.builder.ins().icmp(condition, value, number)
    }

    /// The memory that a cell is in, and its offset there.
    pub fn address(&mut self, cell: Cell) -> (clif::Value, i32) {
        let (memory, word, length) = match cell {
            Cell::State(word) => (self.words, word, self.bounds.words()),
            Cell::Work(word) => (self.work, word, self.bounds.work),
        };
        assert!(word < length, "a cell lies within its memory");
        (self.builder.use_var(memory), i32::try_from(8 * word).expect("the limits keep a memory under 2 GiB"))
    }

    pub fn load(&mut self, cell: Cell) -> clif::Value {
        let (memory, offset) = self.address(cell);
        self.builder.ins().load(WORD, TRUSTED, memory, offset)
    }

    pub fn store(&mut self, cell: Cell, value: clif::Value) {
        assert!(
            !matches!(cell, Cell::State(word) if !self.bounds.layout.is_writable(word)),
            "code keeps out of the board"
        );
        let (memory, offset) = self.address(cell);
        self.builder.ins().store(TRUSTED, value, memory, offset);
    }

    pub fn call(&mut self, helper: Helper, arguments: &[clif::Value], span: Span) -> clif::Value {
        let (address, span) = (self.number(callable(helper) as usize as i64), self.number(span.packed()));
        let mut all = vec![self.machine];
        all.extend(arguments);
        all.resize(1 + Helper::MOST_ARGUMENTS, self.machine);
        all.push(span);
        let call = self.builder.ins().call_indirect(self.helper_signature, address, &all);
        let result = self.builder.inst_results(call)[0];
        if helper.makes_cards() && self.bounds.layout.grows {
            self.ask(self.words, super::words_of as *const ());
        } else if helper == Helper::Widen {
            self.ask(self.work, super::work_of as *const ());
            self.ask(self.room, super::room_of as *const ());
        }
        result
    }

    /// Sets a variable to what a function of the machine gives.
    fn ask(&mut self, variable: Variable, question: *const ()) {
        let address = self.number(question as i64);
        let call = self.builder.ins().call_indirect(self.question_signature, address, &[self.machine]);
        self.builder.def_var(variable, self.builder.inst_results(call)[0]);
    }

    pub fn cold_block(&mut self) -> clif::Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Goes on if a test holds, and otherwise to a block.
    pub fn unless(&mut self, holds: clif::Value, otherwise: clif::Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(holds, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    /// Goes on if an operand is a whole number.
    pub fn unless_whole(&mut self, operand: Operand, value: clif::Value, otherwise: clif::Block) {
        if !operand.constant().is_some_and(Value::is_integer) {
            let is_whole = self.test(IntCC::SignedGreaterThanOrEqual, value, Value::tagged(Tag::Integer, 0).0);
            self.unless(is_whole, otherwise);
        }
    }

    pub fn leave(&mut self, signal: u32) {
        let signal = self.builder.ins().iconst(types::I32, i64::from(signal));
        self.builder.ins().return_(&[signal]);
    }

    fn switch(&mut self, case: clif::Value, cases: &[clif::Block], default: clif::Block) {
        let mut call = |block| self.builder.func.dfg.block_call(block, &[]);
        let table = JumpTableData::new(call(default), &cases.iter().map(|&case| call(case)).collect::<Vec<_>>());
        let table = self.builder.create_jump_table(table);
        self.builder.ins().br_table(case, table);
    }

    fn exit(&mut self, exit: &Exit) {
        match *exit {
            Exit::Jump(label) => _ = self.builder.ins().jump(self.blocks[label.0], &[]),
            Exit::Branch { test, left, right, yes, no } => {
                self.branch(test, [left, right], self.blocks[yes.0], self.blocks[no.0])
            }
            Exit::Switch { value, ref cases, default } => {
                let (value, count) = (self.read(value), self.number(cases.len() as i64));
                let bounded = self.builder.ins().umin(value, count);
                let case = self.builder.ins().ireduce(types::I32, bounded);
                self.switch(
                    case,
                    &cases.iter().map(|case| self.blocks[case.0]).collect::<Vec<_>>(),
                    self.blocks[default.0],
                );
            }
            Exit::Next { mask, item, first, body, done } => {
                let bits = self.read(mask.into());
                self.unless(bits, self.blocks[done.0]);
                let (lowest, lowered) = (self.builder.ins().ctz(bits), self.add(bits, -1));
                let (value, rest) = (self.add(lowest, first.0), self.builder.ins().band(bits, lowered));
                self.write(item, value);
                self.write(mask, rest);
                self.builder.ins().jump(self.blocks[body.0], &[]);
            }
            Exit::Signal { signal, .. } => self.leave(signal),
        }
    }

    fn branch(&mut self, test: Test, operands: [Operand; 2], yes: clif::Block, no: clif::Block) {
        let [left, right] = operands.map(|operand| self.read(operand));
        let holds = match test {
            Test::Equal => self.builder.ins().icmp(IntCC::Equal, left, right),
            Test::Meets => self.builder.ins().band(left, right),
            Test::Less => self.builder.ins().icmp(IntCC::SignedLessThan, left, right),
            Test::Compare(comparison, span) => {
                let slow = self.cold_block();
                self.unless_whole(operands[0], left, slow);
                self.unless_whole(operands[1], right, slow);
                let condition = match comparison {
                    Comparison::Less => IntCC::SignedLessThan,
                    Comparison::LessOrEqual => IntCC::SignedLessThanOrEqual,
                    Comparison::Greater => IntCC::SignedGreaterThan,
                    Comparison::GreaterOrEqual => IntCC::SignedGreaterThanOrEqual,
                };
                let holds = self.builder.ins().icmp(condition, left, right);
                self.builder.ins().brif(holds, yes, &[], no, &[]);
                self.builder.switch_to_block(slow);
                let arguments = [left, right, self.number(comparison.word().0), self.number(Value::MISSING.0)];
                let found = self.call(Helper::Compare, &arguments, span);
                self.test(IntCC::Equal, found, Value::TRUE.0)
            }
        };
        self.builder.ins().brif(holds, yes, &[], no, &[]);
    }
}

//! What each instruction does to the shadow.

use bus::{Machine, Registers};
use sm83::Arithmetic::{self, *};
use sm83::{Condition, Instruction, Operand, Operation, Pair, Pointer, Register};

use super::Flow;
use super::graph::{NodeId, Step, Traced};

const A: Operand = Operand::Register(Register::A);

impl Flow {
    /// Follows the instruction that `machine` is about to run, and names the variable that it
    /// updates, if any.
    #[inline]
    pub fn follow(&mut self, instruction: Instruction, machine: &Machine) -> Option<u16> {
        let mut execution = Execution {
            flow: self,
            instruction,
            machine,
            registers: machine.registers(),
            updated: None,
        };
        execution.run();
        execution.updated
    }
}

struct Execution<'a> {
    flow: &'a mut Flow,
    instruction: Instruction,
    machine: &'a Machine,
    registers: Registers,
    updated: Option<u16>,
}

impl Execution<'_> {
    #[inline]
    fn run(&mut self) {
        match self.instruction.operation() {
            Operation::Ld(to, from) => self.copy(to, from),
            Operation::LdPair(pair) => self.forget(pair),
            Operation::LdHlSp | Operation::AddHl(Pair::Sp) => self.forget(Pair::Hl),
            Operation::Push(pair) => self.push(self.pair(pair)),
            Operation::Pop(pair) => self.pop(pair),
            Operation::Call(when) if self.registers.meet(when) => self.push(Default::default()),
            Operation::Rst(_) => self.push(Default::default()),

            Operation::Alu(Sub | Xor | Cp, A) => self.with_itself(Sub),
            Operation::Alu(Sbc, A) => self.with_itself(Sbc),
            Operation::Alu(And | Or, A) => self.arithmetic(Cp, 0.into()),
            Operation::Alu(operation, operand) => {
                let right = self.read(operand);
                self.arithmetic(operation, right);
            }
            Operation::Inc(operand) => self.flow.zero = self.change(operand, Add, 1),
            Operation::Dec(operand) => self.flow.zero = self.change(operand, Sub, 1),
            Operation::Cpl => _ = self.change(A, Xor, 0xFF),
            Operation::Set(bit, operand) => _ = self.change(operand, Or, 1 << bit),
            Operation::Res(bit, operand) => _ = self.change(operand, And, !(1 << bit)),
            Operation::Bit(bit, operand) => {
                let byte = self.read(operand);
                self.flow.zero = self
                    .compute(Step::Arithmetic(And), byte, (1 << bit).into())
                    .node;
            }
            Operation::Shift(shift, operand) => self.flow.zero = self.shift(shift, operand),
            Operation::RotateA(shift) => {
                self.shift(shift, A);
                self.flow.zero = NodeId::CONSTANT;
            }

            Operation::IncPair(pair) => _ = self.add_to_pair(pair, [1, 0].map(Traced::from)),
            Operation::DecPair(pair) => _ = self.add_to_pair(pair, [0xFF; 2].map(Traced::from)),
            Operation::AddHl(pair) => self.flow.carry = self.add_to_pair(Pair::Hl, self.pair(pair)),

            Operation::Scf => self.flow.carry = NodeId::CONSTANT,
            Operation::Ccf => {
                self.flow.carry = self.compute(Step::InvertCarry, 0.into(), 0.into()).node;
            }
            Operation::Daa => self.forget(Pair::Af),
            _ => {}
        }
    }

    #[inline]
    fn read(&mut self, operand: Operand) -> Traced {
        match operand {
            Operand::Immediate => (self.instruction.number() as u8).into(),
            Operand::Register(register) => self.register(register),
            Operand::Memory(pointer) => {
                let address = self.address(pointer);
                let (value, now) = (self.machine.peek(address), self.machine.dots());
                let Flow { memory, graph, .. } = self.flow;
                let node = memory.load(graph, address, value, now);
                Traced { node, value }
            }
        }
    }

    /// Returns what the byte has become by being stored.
    #[inline]
    fn write(&mut self, operand: Operand, byte: Traced) -> NodeId {
        match operand {
            Operand::Immediate => {}
            Operand::Register(register) => self.flow.registers[register as usize] = byte.node,
            Operand::Memory(pointer) => {
                let address = self.address(pointer);
                let Flow { memory, graph, .. } = self.flow;
                let was_computed = graph.variable(byte.node).is_none();
                let node = memory.store(graph, address, byte, self.machine.dots());
                self.updated = graph.variable(byte.node).filter(|_| was_computed);
                if let Some(variable) = self.updated {
                    let sources = graph.label_of_flag(byte.node);
                    *self.flow.updates.entry((variable, sources)).or_default() += 1;
                }
                return node;
            }
        }
        byte.node
    }

    /// A pointer that walks through memory is no position, and is not followed.
    #[inline]
    fn address(&mut self, pointer: Pointer) -> u16 {
        if matches!(pointer, Pointer::HlUp | Pointer::HlDown) {
            self.forget(Pair::Hl);
        }
        self.instruction.address(pointer, &self.registers)
    }

    #[inline]
    fn register(&self, register: Register) -> Traced {
        Traced {
            node: self.flow.registers[register as usize],
            value: self.registers.get(register),
        }
    }

    /// The low byte, then the high one.
    #[inline]
    fn pair(&self, pair: Pair) -> [Traced; 2] {
        halves(pair).map(|half| half.map(|half| self.register(half)).unwrap_or_default())
    }

    #[inline]
    fn set_pair(&mut self, pair: Pair, nodes: [NodeId; 2]) {
        for (half, node) in halves(pair).into_iter().zip(nodes) {
            if let Some(register) = half {
                self.flow.registers[register as usize] = node;
            }
        }
        if pair == Pair::Af {
            (self.flow.zero, self.flow.carry) = Default::default();
        }
    }

    #[inline]
    fn forget(&mut self, pair: Pair) {
        self.set_pair(pair, [NodeId::CONSTANT; 2]);
    }

    #[inline]
    fn copy(&mut self, to: Operand, from: Operand) {
        let byte = self.read(from);
        let stored = self.write(to, byte);
        if let Operand::Register(register) = from {
            self.flow.registers[register as usize] = stored;
        }
    }

    fn push(&mut self, bytes: [Traced; 2]) {
        for (byte, depth) in bytes.into_iter().zip([2, 1]) {
            let address = self.registers.sp.wrapping_sub(depth);
            let now = self.machine.dots();
            self.flow.memory.overwrite(address, byte.node, now);
        }
    }

    fn pop(&mut self, pair: Pair) {
        let peek = |offset| {
            self.flow
                .memory
                .peek(self.registers.sp.wrapping_add(offset))
        };
        self.set_pair(pair, [peek(0), peek(1)]);
    }

    #[inline]
    fn compute(&mut self, step: Step, left: Traced, right: Traced) -> Traced {
        let carry = Traced {
            node: self.flow.carry,
            value: self.registers.meet(Condition::Carry).into(),
        };
        let carry = if step.takes_carry() { carry } else { 0.into() };
        self.compute_with(step, [left, right, carry]).0
    }

    /// The result and its carry.
    #[inline]
    fn compute_with(&mut self, step: Step, inputs: [Traced; 3]) -> (Traced, Traced) {
        let node = self.flow.graph.compute(step, inputs);
        if matches!(step, Step::Arithmetic(Adc | Sbc)) {
            self.note_carry(inputs);
        }
        let (value, carry) = step.apply(inputs.map(|input| input.value));
        let traced = |value| Traced { node, value };
        (traced(value), traced(carry.into()))
    }

    /// The bytes of one number are on the same side of a sum, or next to each other.
    fn note_carry(&mut self, [left, right, carry]: [Traced; 3]) {
        let Flow { graph, carries, .. } = self.flow;
        let Some(earlier) = graph.get(carry.node) else {
            return;
        };
        let highs = [left, right].map(|byte| graph.variable(byte.node));
        let lows = [0, 1].map(|side| graph.variable(earlier.inputs[side]));
        for (low_side, high_side) in [(0, 0), (1, 1), (0, 1), (1, 0)] {
            if let (Some(low), Some(high)) = (lows[low_side], highs[high_side])
                && (low_side == high_side && low != high || low.abs_diff(high) == 1)
            {
                *carries.entry([low, high]).or_default() += 1;
            }
        }
    }

    #[inline]
    fn arithmetic(&mut self, operation: Arithmetic, right: Traced) {
        let left = self.register(Register::A);
        let result = self.compute(Step::Arithmetic(operation), left, right);
        (self.flow.zero, self.flow.carry) = (result.node, result.node);
        if operation != Cp {
            self.write(A, result);
        }
    }

    /// A less A is the same whatever A was.
    fn with_itself(&mut self, operation: Arithmetic) {
        let result = self.compute(Step::Arithmetic(operation), 0.into(), 0.into());
        (self.flow.zero, self.flow.carry) = (result.node, result.node);
        self.write(A, result);
    }

    #[inline]
    fn change(&mut self, operand: Operand, operation: Arithmetic, by: u8) -> NodeId {
        let byte = self.read(operand);
        let result = self.compute(Step::Arithmetic(operation), byte, by.into());
        self.write(operand, result);
        result.node
    }

    fn shift(&mut self, shift: sm83::Shift, operand: Operand) -> NodeId {
        let byte = self.read(operand);
        let result = self.compute(Step::Shift(shift), byte, 0.into());
        self.write(operand, result);
        self.flow.carry = result.node;
        result.node
    }

    /// Returns the carry out of the high byte.
    fn add_to_pair(&mut self, pair: Pair, right: [Traced; 2]) -> NodeId {
        let left = self.pair(pair);
        let (low, carry) = self.compute_with(Step::Arithmetic(Add), [left[0], right[0], 0.into()]);
        let (high, _) = self.compute_with(Step::Arithmetic(Adc), [left[1], right[1], carry]);
        self.set_pair(pair, [low.node, high.node]);
        high.node
    }
}

/// The registers of a pair that are followed, the low one first.
#[inline]
fn halves(pair: Pair) -> [Option<Register>; 2] {
    match pair {
        Pair::Bc => [Some(Register::C), Some(Register::B)],
        Pair::De => [Some(Register::E), Some(Register::D)],
        Pair::Hl => [Some(Register::L), Some(Register::H)],
        Pair::Af => [None, Some(Register::A)],
        Pair::Sp => [None, None],
    }
}

//! Identifies the way that a run went, so that a sweep can tell where the plane is cut.

use sm83::{Arithmetic, Condition, Control, Instruction, Operand, Operation, Register};

use super::sandbox::Sandbox;

const ZERO: u8 = 0x80;
const CARRY: u8 = 0x10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Path {
    /// The instructions.
    pub code: u64,
    /// The flags at each branch, which tell "less" from "greater" where the code asks "equal?".
    /// And whether each sum wrapped, which does where it asks if a difference is small.
    flags: u64,
    has_just_summed: bool,
}

impl Path {
    /// Takes in the instruction that is about to run.
    #[inline]
    pub fn extend(&mut self, sandbox: &mut Sandbox) {
        let registers = *sandbox.registers();
        mix(&mut self.code, registers.pc);
        if std::mem::take(&mut self.has_just_summed) {
            self.note_sum(registers.f & CARRY != 0);
        }
        let instruction = Instruction::decode(registers.pc, [sandbox.peek(registers.pc), 0, 0]);
        match instruction.operation() {
            // Doubling is a shift, and its carry is a bit of the position.
            Operation::Alu(_, Operand::Register(Register::A)) => {}
            Operation::Alu(Arithmetic::Add | Arithmetic::Sub, _) => self.has_just_summed = true,
            Operation::Inc(Operand::Register(it)) => self.note_sum(registers.get(it) == u8::MAX),
            Operation::Dec(Operand::Register(it)) => self.note_sum(registers.get(it) == 0),
            _ => {}
        }
        if let Control::Jump(when, _) | Control::Call(when, _) | Control::Return(when) =
            instruction.control()
            && when != Condition::Always
        {
            mix(&mut self.flags, (registers.f & (ZERO | CARRY)).into());
        }
    }

    #[inline]
    pub fn note_sum(&mut self, has_wrapped: bool) {
        mix(&mut self.flags, has_wrapped.into());
    }
}

#[inline]
fn mix(hash: &mut u64, number: u16) {
    const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
    *hash = (hash.rotate_left(5) ^ (u64::from(number) + 1)).wrapping_mul(MIXER);
}

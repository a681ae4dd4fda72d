//! From an opcode to what it does: one arm for each [`Operation`] of the table in `opcodes.rs`.

use crate::operation::{Condition, Operand, Operation, Pair, Register};
use crate::registers::CARRY;
use crate::{Bus, Cpu, Mode, Outcome, opcodes};

const B: Operand = Operand::Register(Register::B);
const D: Operand = Operand::Register(Register::D);

impl Cpu {
    /// Runs the instruction whose opcode has just been fetched, decoded at compile time.
    #[inline(always)]
    pub fn execute_known<const OPCODE: u8>(&mut self, bus: &mut impl Bus) -> Outcome {
        self.perform(bus, const { opcodes::plain(OPCODE) })
    }

    /// The same, for an opcode that has been fetched after the prefix.
    #[inline(always)]
    pub fn execute_prefixed<const OPCODE: u8>(&mut self, bus: &mut impl Bus) {
        self.perform_on_bits(bus, const { opcodes::prefixed(OPCODE) });
    }

    /// Runs the instruction whose opcode has just been fetched.
    #[inline(always)]
    pub(crate) fn execute(&mut self, bus: &mut impl Bus, opcode: u8) -> Outcome {
        self.perform(bus, opcodes::plain(opcode))
    }

    #[inline(always)]
    fn perform(&mut self, bus: &mut impl Bus, operation: Operation) -> Outcome {
        use Operation::*;
        match operation {
            // Control
            Nop => {}
            Ld(B, B) => return Outcome::Breakpoint,
            Ld(D, D) => return Outcome::Message,
            Stop => {
                self.stop(bus);
                return Outcome::Unsettled;
            }
            Halt => {
                self.halt(bus);
                return Outcome::Unsettled;
            }
            Di => self.ime = false,
            Ei => {
                self.enabling_ime = !self.ime;
                return Outcome::Unsettled;
            }

            // Loads
            Ld(to, from) => {
                let value = self.read(bus, from);
                self.write(bus, to, value);
            }
            LdPair(pair) => {
                let value = self.fetch_word(bus);
                self.registers.set_pair(pair, value);
            }
            StoreSp => self.store_sp(bus),
            LdHlSp => self.offset_sp_into(bus, Pair::Hl),
            LdSpHl => {
                self.registers.sp = self.registers.hl();
                bus.drive(self.registers.sp);
            }
            Push(pair) => self.push(bus, self.registers.pair(pair)),
            Pop(pair) => {
                let value = self.pop(bus);
                self.registers.set_pair(pair, value);
            }

            // 8-bit arithmetic
            Alu(arithmetic, operand) => {
                let value = self.read(bus, operand);
                self.registers.arithmetic(arithmetic, value);
            }
            Inc(operand) => {
                let value = self.read(bus, operand);
                let result = self.registers.increment(value);
                self.write(bus, operand, result);
            }
            Dec(operand) => {
                let value = self.read(bus, operand);
                let result = self.registers.decrement(value);
                self.write(bus, operand, result);
            }
            RotateA(shift) => self.registers.rotate_a(shift),
            Daa => self.registers.decimal_adjust(),
            Cpl => self.registers.complement_a(),
            Scf => self.registers.set_carry(true),
            Ccf => self.registers.set_carry(!self.registers.flag(CARRY)),
            Prefix => {
                let opcode = self.fetch(bus);
                self.perform_on_bits(bus, opcodes::prefixed(opcode));
            }
            Shift(..) | Bit(..) | Res(..) | Set(..) => unreachable!("these follow a prefix"),

            // 16-bit arithmetic
            IncPair(pair) => bus.drive(self.post_step(pair, 1)),
            DecPair(pair) => bus.drive(self.post_step(pair, -1)),
            AddHl(pair) => self.add_to_hl(bus, pair),
            AddSp => {
                self.offset_sp_into(bus, Pair::Sp);
                bus.idle();
            }

            // Jumps, calls and returns
            Jr(condition) => return self.jump_relative(bus, self.registers.meet(condition)),
            Jp(condition) => return self.jump(bus, self.registers.meet(condition)),
            JpHl => self.registers.pc = self.registers.hl(),
            Call(condition) => self.call(bus, self.registers.meet(condition)),
            Rst(vector) => self.restart(bus, vector.into()),
            Ret(Condition::Always) => self.ret(bus),
            Ret(condition) => self.ret_if(bus, self.registers.meet(condition)),
            Reti => {
                self.ret(bus);
                self.ime = true;
                return Outcome::Unsettled;
            }

            Illegal => {
                self.mode = Mode::Locked;
                return Outcome::Unsettled;
            }
        }
        Outcome::Plain
    }

    /// The operations behind the prefix.
    #[inline(always)]
    fn perform_on_bits(&mut self, bus: &mut impl Bus, operation: Operation) {
        use Operation::{Bit, Res, Set, Shift};
        let (Shift(_, operand) | Bit(_, operand) | Res(_, operand) | Set(_, operand)) = operation
        else {
            unreachable!("no other follows a prefix");
        };
        let value = self.read(bus, operand);
        let result = match operation {
            Shift(shift, _) => self.registers.shift(shift, value),
            Res(bit, _) => value & !(1 << bit),
            Set(bit, _) => value | 1 << bit,
            Bit(bit, _) => return self.registers.test_bit(bit, value),
            _ => return,
        };
        self.write(bus, operand, result);
    }
}

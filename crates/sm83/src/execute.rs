//! From an opcode to what it does: one arm for each [`Operation`] of the table in `opcodes.rs`.

use crate::operation::{Condition, Operand, Operation, Pair, Register};
use crate::registers::CARRY;
use crate::{Bus, Cpu, Mode, Outcome, opcodes};

const B: Operand = Operand::Register(Register::B);
const D: Operand = Operand::Register(Register::D);

/// Passes an opcode to a method as a constant, from a match with one arm for each of its values.
macro_rules! unrolled {
    ($cpu:ident.$method:ident::<$opcode:ident>($bus:ident)) => {
        unrolled!($cpu, $method, $opcode, $bus, [
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60
            61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89
            90 91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113
            114 115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135
            136 137 138 139 140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155 156 157
            158 159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176 177 178 179
            180 181 182 183 184 185 186 187 188 189 190 191 192 193 194 195 196 197 198 199 200 201
            202 203 204 205 206 207 208 209 210 211 212 213 214 215 216 217 218 219 220 221 222 223
            224 225 226 227 228 229 230 231 232 233 234 235 236 237 238 239 240 241 242 243 244 245
            246 247 248 249 250 251 252 253 254 255
        ])
    };
    ($cpu:ident, $method:ident, $opcode:ident, $bus:ident, [$($value:literal)*]) => {
        match $opcode {
            $($value => $cpu.$method::<$value>($bus),)*
        }
    };
}

impl Cpu {
    /// As [`execute`](Self::execute), but decoded at compile time: one jump, then straight code.
    #[inline(always)]
    pub(crate) fn execute_unrolled(&mut self, bus: &mut impl Bus, opcode: u8) -> Outcome {
        unrolled!(self.plain_known::<opcode>(bus))
    }

    #[inline(always)]
    fn plain_known<const OPCODE: u8>(&mut self, bus: &mut impl Bus) -> Outcome {
        if const { !matches!(opcodes::plain(OPCODE), Operation::Prefix) } {
            return self.perform(bus, const { opcodes::plain(OPCODE) });
        }
        let opcode = self.fetch(bus);
        unrolled!(self.prefixed_known::<opcode>(bus));
        Outcome::Plain
    }

    #[inline(always)]
    fn prefixed_known<const OPCODE: u8>(&mut self, bus: &mut impl Bus) {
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

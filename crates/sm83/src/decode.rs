//! From an opcode to its instruction. In octal, an opcode's three digits are its fields.

use crate::registers::{CARRY, Pair};
use crate::{Bus, Cpu, Mode, Outcome};

const PREFIX: u8 = 0xCB;
const HIGH_PAGE: u16 = 0xFF00;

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
        unrolled!(self.execute_known::<opcode>(bus))
    }

    #[inline(always)]
    fn execute_known<const OPCODE: u8>(&mut self, bus: &mut impl Bus) -> Outcome {
        if OPCODE != PREFIX {
            return self.execute(bus, OPCODE);
        }
        let opcode = self.fetch(bus);
        unrolled!(self.prefixed_known::<opcode>(bus));
        Outcome::Plain
    }

    #[inline(always)]
    fn prefixed_known<const OPCODE: u8>(&mut self, bus: &mut impl Bus) {
        self.prefixed(bus, OPCODE);
    }

    #[inline(always)]
    pub(crate) fn execute(&mut self, bus: &mut impl Bus, opcode: u8) -> Outcome {
        let (y, z) = (opcode >> 3 & 7, opcode & 7);
        let pair = [Pair::Bc, Pair::De, Pair::Hl, Pair::Sp][usize::from(y / 2)];
        let stacked = [Pair::Bc, Pair::De, Pair::Hl, Pair::Af][usize::from(y / 2)];
        let a = self.registers.a;
        match (opcode >> 6, y, z) {
            // Control
            (0, 0, 0) => {}
            (1, 0, 0) => return Outcome::Breakpoint,
            (1, 2, 2) => return Outcome::Message,
            (0, 2, 0) => {
                self.stop(bus);
                return Outcome::Unsettled;
            }
            (1, 6, 6) => {
                self.halt(bus);
                return Outcome::Unsettled;
            }
            (3, 6, 3) => self.ime = false,
            (3, 7, 3) => {
                self.enabling_ime = !self.ime;
                return Outcome::Unsettled;
            }

            // 8-bit loads
            (1, _, _) => {
                let value = self.operand(bus, z);
                self.set_operand(bus, y, value);
            }
            (0, _, 6) => {
                let value = self.fetch(bus);
                self.set_operand(bus, y, value);
            }
            (0, 0 | 2, 2) => bus.write(self.registers.pair(pair), a),
            (0, 4, 2) => bus.write(self.post_step(Pair::Hl, 1), a),
            (0, 6, 2) => bus.write(self.post_step(Pair::Hl, -1), a),
            (0, 1 | 3, 2) => self.registers.a = bus.read(self.registers.pair(pair)),
            (0, 5, 2) => self.registers.a = bus.read(self.post_step(Pair::Hl, 1)),
            (0, 7, 2) => self.registers.a = bus.read(self.post_step(Pair::Hl, -1)),
            (3, 4, 0) | (3, 4 | 5, 2) => {
                let address = self.direct_address(bus, y, z);
                bus.write(address, a);
            }
            (3, 6, 0) | (3, 6 | 7, 2) => {
                let address = self.direct_address(bus, y, z);
                self.registers.a = bus.read(address);
            }

            // 16-bit loads
            (0, 0 | 2 | 4 | 6, 1) => {
                let value = self.fetch_word(bus);
                self.registers.set_pair(pair, value);
            }
            (0, 1, 0) => self.store_sp(bus),
            (3, 7, 0) => self.offset_sp_into(bus, Pair::Hl),
            (3, 7, 1) => {
                self.registers.sp = self.registers.hl();
                bus.drive(self.registers.sp);
            }
            (3, 0 | 2 | 4 | 6, 5) => self.push(bus, self.registers.pair(stacked)),
            (3, 0 | 2 | 4 | 6, 1) => {
                let value = self.pop(bus);
                self.registers.set_pair(stacked, value);
            }

            // 8-bit arithmetic
            (2, _, _) => {
                let value = self.operand(bus, z);
                self.registers.arithmetic(y, value);
            }
            (3, _, 6) => {
                let value = self.fetch(bus);
                self.registers.arithmetic(y, value);
            }
            (0, _, 4) => {
                let value = self.operand(bus, y);
                let result = self.registers.increment(value);
                self.set_operand(bus, y, result);
            }
            (0, _, 5) => {
                let value = self.operand(bus, y);
                let result = self.registers.decrement(value);
                self.set_operand(bus, y, result);
            }
            (0, 0..=3, 7) => self.registers.rotate_a(y),
            (0, 4, 7) => self.registers.decimal_adjust(),
            (0, 5, 7) => self.registers.complement_a(),
            (0, 6, 7) => self.registers.set_carry(true),
            (0, 7, 7) => self.registers.set_carry(!self.registers.flag(CARRY)),
            (3, 1, 3) => {
                let opcode = self.fetch(bus);
                self.prefixed(bus, opcode);
            }

            // 16-bit arithmetic
            (0, 0 | 2 | 4 | 6, 3) => bus.drive(self.post_step(pair, 1)),
            (0, _, 3) => bus.drive(self.post_step(pair, -1)),
            (0, _, 1) => self.add_to_hl(bus, pair),
            (3, 5, 0) => {
                self.offset_sp_into(bus, Pair::Sp);
                bus.idle();
            }

            // Jumps, calls and returns
            (0, 3, 0) => return self.jump_relative(bus, true),
            (0, 4..=7, 0) => return self.jump_relative(bus, self.condition(y)),
            (3, 0, 3) => return self.jump(bus, true),
            (3, 0..=3, 2) => return self.jump(bus, self.condition(y)),
            (3, 5, 1) => self.registers.pc = self.registers.hl(),
            (3, 1, 5) => self.call(bus, true),
            (3, 0..=3, 4) => self.call(bus, self.condition(y)),
            (3, _, 7) => self.restart(bus, u16::from(y) * 8),
            (3, 1, 1) => self.ret(bus),
            (3, 0..=3, 0) => self.ret_if(bus, self.condition(y)),
            (3, 3, 1) => {
                self.ret(bus);
                self.ime = true;
                return Outcome::Unsettled;
            }

            _ => {
                self.mode = Mode::Locked;
                return Outcome::Unsettled;
            }
        }
        Outcome::Plain
    }

    /// The address of `LDH (n)`, `LDH (C)` or `LD (nn)`.
    #[inline(always)]
    fn direct_address(&mut self, bus: &mut impl Bus, y: u8, z: u8) -> u16 {
        match (y & 1, z) {
            (_, 0) => HIGH_PAGE | u16::from(self.fetch(bus)),
            (0, _) => HIGH_PAGE | u16::from(self.registers.c),
            _ => self.fetch_word(bus),
        }
    }
}

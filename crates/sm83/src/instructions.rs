//! The instructions that use the bus, one call to it for each M-cycle after the opcode's fetch.

use crate::registers::{CARRY, Pair, ZERO};
use crate::{Bus, Cpu, Outcome};

impl Cpu {
    #[inline(always)]
    pub(crate) fn fetch(&mut self, bus: &mut impl Bus) -> u8 {
        let address = self.registers.pc;
        self.registers.pc = address.wrapping_add(1);
        bus.fetch(address)
    }

    #[inline(always)]
    pub(crate) fn fetch_word(&mut self, bus: &mut impl Bus) -> u16 {
        u16::from_le_bytes([self.fetch(bus), self.fetch(bus)])
    }

    /// B, C, D, E, H, L, (HL) or A, numbered as in the opcode.
    #[inline(always)]
    pub(crate) fn operand(&mut self, bus: &mut impl Bus, index: u8) -> u8 {
        match self.register(index) {
            Some(register) => *register,
            None => bus.read(self.registers.hl()),
        }
    }

    #[inline(always)]
    pub(crate) fn set_operand(&mut self, bus: &mut impl Bus, index: u8, value: u8) {
        match self.register(index) {
            Some(register) => *register = value,
            None => bus.write(self.registers.hl(), value),
        }
    }

    #[inline(always)]
    fn register(&mut self, index: u8) -> Option<&mut u8> {
        let registers = &mut self.registers;
        match index {
            0 => Some(&mut registers.b),
            1 => Some(&mut registers.c),
            2 => Some(&mut registers.d),
            3 => Some(&mut registers.e),
            4 => Some(&mut registers.h),
            5 => Some(&mut registers.l),
            6 => None,
            _ => Some(&mut registers.a),
        }
    }

    /// NZ, Z, NC or C, numbered as in the opcode.
    #[inline(always)]
    pub(crate) fn condition(&self, index: u8) -> bool {
        let flag = if index & 2 == 0 { ZERO } else { CARRY };
        self.registers.flag(flag) == (index & 1 != 0)
    }

    /// Gives the pair's value, and then steps it.
    #[inline(always)]
    pub(crate) fn post_step(&mut self, pair: Pair, step: i16) -> u16 {
        let value = self.registers.pair(pair);
        self.registers
            .set_pair(pair, value.wrapping_add_signed(step));
        value
    }

    #[inline(always)]
    pub(crate) fn grow_stack(&mut self) -> u16 {
        self.registers.sp = self.registers.sp.wrapping_sub(1);
        self.registers.sp
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, bus: &mut impl Bus, value: u16) {
        let [high, low] = value.to_be_bytes();
        bus.drive(self.registers.sp);
        bus.write(self.grow_stack(), high);
        bus.write(self.grow_stack(), low);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self, bus: &mut impl Bus) -> u16 {
        let low = bus.read(self.post_step(Pair::Sp, 1));
        let high = bus.read(self.post_step(Pair::Sp, 1));
        u16::from_le_bytes([low, high])
    }

    #[inline(always)]
    pub(crate) fn store_sp(&mut self, bus: &mut impl Bus) {
        let address = self.fetch_word(bus);
        let [low, high] = self.registers.sp.to_le_bytes();
        bus.write(address, low);
        bus.write(address.wrapping_add(1), high);
    }

    #[inline(always)]
    pub(crate) fn add_to_hl(&mut self, bus: &mut impl Bus, pair: Pair) {
        let sum = self.registers.hl_plus(self.registers.pair(pair));
        self.registers.set_pair(Pair::Hl, sum);
        bus.idle();
    }

    #[inline(always)]
    pub(crate) fn offset_sp_into(&mut self, bus: &mut impl Bus, pair: Pair) {
        let offset = self.fetch(bus);
        let sum = self.registers.sp_plus(offset);
        self.registers.set_pair(pair, sum);
        bus.idle();
    }

    #[inline(always)]
    pub(crate) fn jump_relative(&mut self, bus: &mut impl Bus, taken: bool) -> Outcome {
        let offset = self.fetch(bus) as i8;
        if !taken {
            return Outcome::Plain;
        }
        bus.drive(self.registers.pc);
        self.land(self.registers.pc.wrapping_add_signed(offset.into()))
    }

    #[inline(always)]
    pub(crate) fn jump(&mut self, bus: &mut impl Bus, taken: bool) -> Outcome {
        let target = self.fetch_word(bus);
        if !taken {
            return Outcome::Plain;
        }
        bus.idle();
        self.land(target)
    }

    #[inline(always)]
    fn land(&mut self, target: u16) -> Outcome {
        if target < std::mem::replace(&mut self.registers.pc, target) {
            Outcome::JumpedBack
        } else {
            Outcome::Plain
        }
    }

    #[inline(always)]
    pub(crate) fn call(&mut self, bus: &mut impl Bus, taken: bool) {
        let target = self.fetch_word(bus);
        if taken {
            self.restart(bus, target);
        }
    }

    #[inline(always)]
    pub(crate) fn restart(&mut self, bus: &mut impl Bus, target: u16) {
        self.push(bus, self.registers.pc);
        self.registers.pc = target;
    }

    #[inline(always)]
    pub(crate) fn ret(&mut self, bus: &mut impl Bus) {
        self.registers.pc = self.pop(bus);
        bus.idle();
    }

    #[inline(always)]
    pub(crate) fn ret_if(&mut self, bus: &mut impl Bus, taken: bool) {
        bus.idle();
        if taken {
            self.ret(bus);
        }
    }

    /// The instructions behind $CB: shifts, `BIT`, `RES` and `SET`.
    #[inline(always)]
    pub(crate) fn prefixed(&mut self, bus: &mut impl Bus, opcode: u8) {
        let (y, z) = (opcode >> 3 & 7, opcode & 7);
        let value = self.operand(bus, z);
        let result = match opcode >> 6 {
            0 => self.registers.shift(y, value),
            1 => return self.registers.test_bit(y, value),
            2 => value & !(1 << y),
            _ => value | 1 << y,
        };
        self.set_operand(bus, z, result);
    }
}

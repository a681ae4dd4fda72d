//! Arithmetic and its flags. Nothing here touches the bus.

use crate::operation::{Arithmetic, Shift};
use crate::registers::{CARRY, HALF_CARRY, Registers, SUBTRACT, ZERO};

impl Registers {
    #[inline(always)]
    pub(crate) fn arithmetic(&mut self, operation: Arithmetic, value: u8) {
        match operation {
            Arithmetic::Add => self.a = self.add(value, false),
            Arithmetic::Adc => self.a = self.add(value, self.flag(CARRY)),
            Arithmetic::Sub => self.a = self.subtract(value, false),
            Arithmetic::Sbc => self.a = self.subtract(value, self.flag(CARRY)),
            Arithmetic::And => self.logic(self.a & value, true),
            Arithmetic::Xor => self.logic(self.a ^ value, false),
            Arithmetic::Or => self.logic(self.a | value, false),
            Arithmetic::Cp => _ = self.subtract(value, false),
        }
    }

    #[inline(always)]
    fn add(&mut self, value: u8, carry: bool) -> u8 {
        let wide = u32::from(self.a) + u32::from(value) + u32::from(carry);
        self.take_flags(wide, value, false)
    }

    #[inline(always)]
    fn subtract(&mut self, value: u8, borrow: bool) -> u8 {
        let wide = u32::from(self.a).wrapping_sub(u32::from(value) + u32::from(borrow));
        self.take_flags(wide, value, true)
    }

    /// A bit of the result differs from the operands' XOR exactly where a carry came in.
    #[inline(always)]
    fn take_flags(&mut self, wide: u32, value: u8, subtract: bool) -> u8 {
        let result = wide as u8;
        let half_carry = (self.a ^ value ^ result) & 0x10 != 0;
        self.set_flags(result == 0, subtract, half_carry, wide & 0x100 != 0);
        result
    }

    #[inline(always)]
    fn logic(&mut self, result: u8, half_carry: bool) {
        self.a = result;
        self.set_flags(result == 0, false, half_carry, false);
    }

    #[inline(always)]
    pub(crate) fn increment(&mut self, value: u8) -> u8 {
        let result = value.wrapping_add(1);
        self.set_flags(result == 0, false, result & 0x0F == 0, self.flag(CARRY));
        result
    }

    #[inline(always)]
    pub(crate) fn decrement(&mut self, value: u8) -> u8 {
        let result = value.wrapping_sub(1);
        self.set_flags(result == 0, true, value & 0x0F == 0, self.flag(CARRY));
        result
    }

    #[inline(always)]
    pub(crate) fn shift(&mut self, operation: Shift, value: u8) -> u8 {
        let carry = u8::from(self.flag(CARRY));
        let (top, bottom) = (value & 0x80 != 0, value & 1 != 0);
        let (result, carry) = match operation {
            Shift::Rlc => (value.rotate_left(1), top),
            Shift::Rrc => (value.rotate_right(1), bottom),
            Shift::Rl => (value << 1 | carry, top),
            Shift::Rr => (value >> 1 | carry << 7, bottom),
            Shift::Sla => (value << 1, top),
            Shift::Sra => (value >> 1 | value & 0x80, bottom),
            Shift::Swap => (value.rotate_left(4), false),
            Shift::Srl => (value >> 1, bottom),
        };
        self.set_flags(result == 0, false, false, carry);
        result
    }

    /// `RLCA`, `RRCA`, `RLA` or `RRA`: as the prefixed forms, but never zero.
    #[inline(always)]
    pub(crate) fn rotate_a(&mut self, operation: Shift) {
        self.a = self.shift(operation, self.a);
        self.f &= !ZERO;
    }

    #[inline(always)]
    pub(crate) fn test_bit(&mut self, bit: u8, value: u8) {
        self.set_flags(value >> bit & 1 == 0, false, true, self.flag(CARRY));
    }

    #[inline(always)]
    pub(crate) fn complement_a(&mut self) {
        self.a = !self.a;
        self.f |= SUBTRACT | HALF_CARRY;
    }

    #[inline(always)]
    pub(crate) fn set_carry(&mut self, carry: bool) {
        self.set_flags(self.flag(ZERO), false, false, carry);
    }

    #[inline(always)]
    pub(crate) fn decimal_adjust(&mut self) {
        let added = !self.flag(SUBTRACT);
        let low = self.flag(HALF_CARRY) || added && self.a & 0x0F > 0x09;
        let high = self.flag(CARRY) || added && self.a > 0x99;
        let correction = u8::from(low) * 0x06 + u8::from(high) * 0x60;
        self.a = if added {
            self.a.wrapping_add(correction)
        } else {
            self.a.wrapping_sub(correction)
        };
        self.set_flags(self.a == 0, !added, false, high);
    }

    #[inline(always)]
    pub(crate) fn hl_plus(&mut self, value: u16) -> u16 {
        let (sum, carry) = self.hl().overflowing_add(value);
        let half_carry = (self.hl() ^ value ^ sum) & 0x1000 != 0;
        self.set_flags(self.flag(ZERO), false, half_carry, carry);
        sum
    }

    /// The flags come from the low byte alone, whatever the offset's sign.
    #[inline(always)]
    pub(crate) fn sp_plus(&mut self, offset: u8) -> u16 {
        let offset = offset as i8 as u16;
        let sum = self.sp.wrapping_add(offset);
        let carries = self.sp ^ offset ^ sum;
        self.set_flags(false, false, carries & 0x10 != 0, carries & 0x100 != 0);
        sum
    }
}

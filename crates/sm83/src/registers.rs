//! The register file.

use serde::{Deserialize, Serialize};

use crate::operation::{Condition, Pair, Register};

pub(crate) const ZERO: u8 = 0x80;
pub(crate) const SUBTRACT: u8 = 0x40;
pub(crate) const HALF_CARRY: u8 = 0x20;
pub(crate) const CARRY: u8 = 0x10;

/// The registers that a program sees.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registers {
    pub a: u8,
    /// Zero, subtract, half carry and carry in bits 7 to 4.
    pub f: u8,
    pub b: u8,
    pub c: u8,
    pub d: u8,
    pub e: u8,
    pub h: u8,
    pub l: u8,
    pub sp: u16,
    pub pc: u16,
}

impl Registers {
    /// A over F.
    #[inline]
    pub fn af(&self) -> u16 {
        join(self.a, self.f)
    }

    /// B over C.
    #[inline]
    pub fn bc(&self) -> u16 {
        join(self.b, self.c)
    }

    /// D over E.
    #[inline]
    pub fn de(&self) -> u16 {
        join(self.d, self.e)
    }

    /// H over L.
    #[inline]
    pub fn hl(&self) -> u16 {
        join(self.h, self.l)
    }

    /// The value of an 8-bit register.
    #[inline(always)]
    pub fn get(&self, register: Register) -> u8 {
        match register {
            Register::A => self.a,
            Register::B => self.b,
            Register::C => self.c,
            Register::D => self.d,
            Register::E => self.e,
            Register::H => self.h,
            Register::L => self.l,
        }
    }

    /// Changes an 8-bit register.
    #[inline(always)]
    pub fn set(&mut self, register: Register, value: u8) {
        match register {
            Register::A => self.a = value,
            Register::B => self.b = value,
            Register::C => self.c = value,
            Register::D => self.d = value,
            Register::E => self.e = value,
            Register::H => self.h = value,
            Register::L => self.l = value,
        }
    }

    /// Whether the flags meet `condition`.
    #[inline(always)]
    pub fn meet(&self, condition: Condition) -> bool {
        match condition {
            Condition::Always => true,
            Condition::NotZero => !self.flag(ZERO),
            Condition::Zero => self.flag(ZERO),
            Condition::NoCarry => !self.flag(CARRY),
            Condition::Carry => self.flag(CARRY),
        }
    }

    /// The value of a 16-bit register.
    #[inline(always)]
    pub fn pair(&self, pair: Pair) -> u16 {
        match pair {
            Pair::Bc => self.bc(),
            Pair::De => self.de(),
            Pair::Hl => self.hl(),
            Pair::Sp => self.sp,
            Pair::Af => self.af(),
        }
    }

    /// Sets a pair of registers, or SP.
    #[inline(always)]
    pub fn set_pair(&mut self, pair: Pair, value: u16) {
        let [low, high] = value.to_le_bytes();
        match pair {
            Pair::Bc => (self.b, self.c) = (high, low),
            Pair::De => (self.d, self.e) = (high, low),
            Pair::Hl => (self.h, self.l) = (high, low),
            Pair::Sp => self.sp = value,
            Pair::Af => (self.a, self.f) = (high, low & 0xF0),
        }
    }

    #[inline(always)]
    pub(crate) fn flag(&self, flag: u8) -> bool {
        self.f & flag != 0
    }

    #[inline(always)]
    pub(crate) fn set_flags(&mut self, zero: bool, subtract: bool, half_carry: bool, carry: bool) {
        self.f = (u8::from(zero) * ZERO)
            | (u8::from(subtract) * SUBTRACT)
            | (u8::from(half_carry) * HALF_CARRY)
            | (u8::from(carry) * CARRY);
    }
}

/// `from_be_bytes` would compile to this and then a swap.
#[inline(always)]
fn join(high: u8, low: u8) -> u16 {
    u16::from(high) << 8 | u16::from(low)
}

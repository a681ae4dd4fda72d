//! The parts of instructions that use the bus: one call to it for each M-cycle.

use crate::operation::{HIGH_PAGE, Operand, Pair, Pointer};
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

    #[inline(always)]
    pub(crate) fn read(&mut self, bus: &mut impl Bus, operand: Operand) -> u8 {
        match operand {
            Operand::Register(register) => self.registers.get(register),
            Operand::Immediate => self.fetch(bus),
            Operand::Memory(pointer) => {
                let address = self.address(bus, pointer);
                bus.read(address)
            }
        }
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, bus: &mut impl Bus, operand: Operand, value: u8) {
        match operand {
            Operand::Register(register) => self.registers.set(register, value),
            Operand::Immediate => unreachable!("no opcode writes to its own operand"),
            Operand::Memory(pointer) => {
                let address = self.address(bus, pointer);
                bus.write(address, value);
            }
        }
    }

    #[inline(always)]
    fn address(&mut self, bus: &mut impl Bus, pointer: Pointer) -> u16 {
        match pointer {
            Pointer::Bc => self.registers.bc(),
            Pointer::De => self.registers.de(),
            Pointer::Hl => self.registers.hl(),
            Pointer::HlUp => self.post_step(Pair::Hl, 1),
            Pointer::HlDown => self.post_step(Pair::Hl, -1),
            Pointer::HighC => HIGH_PAGE | u16::from(self.registers.c),
            Pointer::HighImmediate => HIGH_PAGE | u16::from(self.fetch(bus)),
            Pointer::Immediate => self.fetch_word(bus),
        }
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
        let [low, high] = value.to_le_bytes();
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
}

//! The CPU's M-cycles in a plain step, where every access goes through the memory map.

use crate::divider::Divider;
use crate::interrupts::{ACKNOWLEDGE_DELAY, HALTED_SAMPLE_DELAY};
use crate::map::{Bus, PPU_REGISTERS};
use crate::{Access, M_CYCLE};

/// The bus for one step, with a note of each data access for the probe.
pub(crate) struct Cycles<'a> {
    bus: &'a mut Bus,
    /// No step makes more than two.
    pub accesses: [Option<Access>; 2],
}

impl<'a> Cycles<'a> {
    pub fn new(bus: &'a mut Bus) -> Self {
        Self {
            bus,
            accesses: [None; 2],
        }
    }

    fn read_cycle(&mut self, address: u16) -> u8 {
        let value = self.bus.read(address);
        self.bus.now += M_CYCLE;
        value
    }

    fn note(&mut self, address: u16, value: u8, is_write: bool) -> u8 {
        let access = Access {
            address,
            value,
            is_write,
        };
        self.accesses = [self.accesses[1], Some(access)];
        value
    }
}

impl sm83::Bus for Cycles<'_> {
    fn read(&mut self, address: u16) -> u8 {
        let value = self.read_cycle(address);
        self.note(address, value, false)
    }

    fn fetch(&mut self, address: u16) -> u8 {
        self.read_cycle(address)
    }

    fn write(&mut self, address: u16, value: u8) {
        self.note(address, value, true);
        self.bus.write(address, value);
        self.bus.now += M_CYCLE;
    }

    fn idle(&mut self) {
        self.bus.now += M_CYCLE;
    }

    fn drive(&mut self, address: u16) {
        if Bus::is_oam(address) {
            self.bus.drive_oam();
        }
        self.bus.now += M_CYCLE;
    }

    fn sleep(&mut self) -> bool {
        let bus = &mut *self.bus;
        bus.sync_dma(bus.now);
        bus.update_requests(bus.now + HALTED_SAMPLE_DELAY);
        bus.dma.postpone(M_CYCLE);
        bus.now += M_CYCLE;
        !bus.pending().is_empty()
    }

    fn pending_interrupts(&mut self) -> u8 {
        self.bus.update_requests(self.bus.now);
        self.bus.pending().bits()
    }

    fn push_and_acknowledge(&mut self, address: u16, value: u8) -> Option<u8> {
        let acknowledged_at = self.bus.now + ACKNOWLEDGE_DELAY;
        // Sampling runs the PPU up to now only if something is due, and a write that reaches the
        // PPU can land a dot before that.
        if self.bus.dma.is_active() || PPU_REGISTERS.contains(&address) {
            self.bus.catch_up(self.bus.now);
        }
        self.bus.update_requests(self.bus.now);
        let pending = self.bus.pending();
        self.write(address, value);
        let (number, taken) = pending.most_urgent()?;
        self.bus
            .change_requests(acknowledged_at, |requests| requests - taken);
        Some(number)
    }

    fn button_held(&mut self) -> bool {
        self.bus.joypad.active_lines() != 0
    }

    fn stop_clock(&mut self) {
        let bus = &mut *self.bus;
        bus.reset_divider(Divider::HELD);
        bus.apu.set_stopped(bus.now, true);
        bus.ppu.set_stopped(bus.now, true);
    }

    fn start_clock(&mut self) {
        let bus = &mut *self.bus;
        bus.reset_divider(Divider::reading(0, bus.now));
        bus.apu.set_stopped(bus.now, false);
        bus.ppu.set_stopped(bus.now, false);
    }
}

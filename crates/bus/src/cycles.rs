//! The CPU's M-cycles. An ordinary one is an array access and an addition.

use ppu::OamAccess;

use crate::divider::Divider;
use crate::interrupts::{ACKNOWLEDGE_DELAY, HALTED_SAMPLE_DELAY};
use crate::map::{Bus, HIGH_RAM};
use crate::{Access, M_CYCLE};

impl Bus {
    #[inline(always)]
    fn read_cycle(&mut self, address: u16, access: OamAccess) -> u8 {
        let value = match address {
            ..0x8000 if self.schedule.direct_access => self.cartridge.read_rom(address),
            0xC000..0xE000 if self.schedule.direct_access => {
                self.work_ram[usize::from(address & 0x1FFF)]
            }
            HIGH_RAM.. => self.high_ram(address),
            _ => self.read_device(address, access),
        };
        self.now += M_CYCLE;
        value
    }

    #[cold]
    fn drive_oam(&mut self) {
        self.sync_dma(self.now);
        self.ppu.touch_oam(self.now, OamAccess::Write);
        self.schedule.reads_hold_until = 0;
    }
}

impl sm83::Bus for Bus {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.read_cycle(address, OamAccess::Read)
    }

    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        self.read_cycle(address, OamAccess::SteppingRead)
    }

    #[inline(always)]
    fn read_stepping(&mut self, address: u16) -> u8 {
        self.read_cycle(address, OamAccess::SteppingRead)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        match address {
            0xC000..0xE000 if self.schedule.direct_access => {
                self.work_ram[usize::from(address & 0x1FFF)] = value
            }
            HIGH_RAM..=0xFFFE => self.high_ram[usize::from(address & 0x7F)] = value,
            _ => self.write_device(address, value),
        }
        self.schedule.reads_hold_until = 0;
        self.now += M_CYCLE;
    }

    #[inline(always)]
    fn idle(&mut self) {
        self.now += M_CYCLE;
    }

    #[inline(always)]
    fn drive(&mut self, address: u16) {
        if address >> 8 == 0xFE {
            self.drive_oam();
        }
        self.now += M_CYCLE;
    }

    fn sleep(&mut self) -> bool {
        self.sync_dma(self.now);
        self.update_requests(self.now + HALTED_SAMPLE_DELAY);
        self.dma.postpone(M_CYCLE);
        self.now += M_CYCLE;
        self.pending() != 0
    }

    #[inline]
    fn pending_interrupts(&mut self) -> u8 {
        self.update_requests(self.now);
        self.pending()
    }

    fn push_and_acknowledge(&mut self, address: u16, value: u8) -> Option<u8> {
        let start = self.now;
        let pending = self.pending_interrupts();
        self.write(address, value);
        (pending != 0).then(|| {
            let number = pending.trailing_zeros() as u8;
            self.change_requests(start + ACKNOWLEDGE_DELAY, |requests| {
                requests & !(1 << number)
            });
            number
        })
    }

    fn button_held(&mut self) -> bool {
        self.joypad.active_lines() != 0
    }

    fn stop_clock(&mut self) {
        self.reset_divider(Divider::HELD);
        self.apu.set_stopped(self.now, true);
        self.ppu.stop_clock();
        self.collect_requests();
    }

    fn start_clock(&mut self) {
        self.reset_divider(Divider::reading(0, self.now));
        self.apu.set_stopped(self.now, false);
        self.ppu.start_clock();
        self.collect_requests();
    }
}

/// The bus, with a note of each data access for the probe. No step makes more than two.
pub(crate) struct Recording<'a> {
    pub bus: &'a mut Bus,
    pub accesses: [Option<Access>; 2],
}

impl Recording<'_> {
    fn note(&mut self, address: u16, value: u8, is_write: bool) -> u8 {
        self.accesses = [
            self.accesses[1],
            Some(Access {
                address,
                value,
                is_write,
            }),
        ];
        value
    }
}

impl sm83::Bus for Recording<'_> {
    fn read(&mut self, address: u16) -> u8 {
        let value = self.bus.read(address);
        self.note(address, value, false)
    }

    fn read_stepping(&mut self, address: u16) -> u8 {
        let value = self.bus.read_stepping(address);
        self.note(address, value, false)
    }

    fn write(&mut self, address: u16, value: u8) {
        self.note(address, value, true);
        self.bus.write(address, value);
    }

    fn push_and_acknowledge(&mut self, address: u16, value: u8) -> Option<u8> {
        self.note(address, value, true);
        self.bus.push_and_acknowledge(address, value)
    }

    fn fetch(&mut self, address: u16) -> u8 {
        self.bus.fetch(address)
    }

    fn idle(&mut self) {
        self.bus.idle();
    }

    fn drive(&mut self, address: u16) {
        self.bus.drive(address);
    }

    fn sleep(&mut self) -> bool {
        self.bus.sleep()
    }

    fn pending_interrupts(&mut self) -> u8 {
        self.bus.pending_interrupts()
    }

    fn button_held(&mut self) -> bool {
        self.bus.button_held()
    }

    fn stop_clock(&mut self) {
        self.bus.stop_clock();
    }

    fn start_clock(&mut self) {
        self.bus.start_clock();
    }
}

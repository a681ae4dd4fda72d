//! The memory map: which device answers at which address.

use std::ops::Range;

use apu::Apu;
use ppu::Ppu;

use crate::M_CYCLE;
use crate::cartridge::Cartridge;
use crate::divider::Divider;
use crate::dma::{DMA, Dma};
use crate::interrupts::{self, IE, IF, Interrupts, Notices};
use crate::joypad::{Joypad, P1};
use crate::memory::{HIGH_RAM, Memory};
use crate::serial::{SB, SC, Serial};
use crate::timer::{TAC, TIMA, Timer};

const DIV: u16 = 0xFF04;
/// With DMA in their midst.
pub(crate) const PPU_REGISTERS: Range<u16> = 0xFF40..0xFF4C;
const BOOT_ROM_OFF: u16 = 0xFF50;

const OPEN_BUS: u8 = 0xFF;

/// Everything but the CPU.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Bus {
    /// First, so that one register of the host points at both it and the bus.
    pub memory: Memory,
    /// The dot on which the next M-cycle reads.
    pub now: u64,
    pub cartridge: Cartridge,
    /// While it is mapped over the cartridge.
    pub boot_rom: Option<Vec<u8>>,

    /// IF.
    pub requests: Interrupts,
    pub ppu: Ppu,
    pub apu: Apu,
    pub divider: Divider,
    pub timer: Timer,
    pub serial: Serial,
    pub joypad: Joypad,
    pub dma: Dma,
    pub schedule: Schedule,
}

/// What the shortcuts know. The default knows nothing, and is always safe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    pub reference: bool,
    /// No device sets a bit of IF, or has a notice, before this time.
    pub deadline: u64,
    /// The CPU may run unchecked until this time. Whatever needs a check sets it to 0.
    pub limit: u64,
    /// All that the CPU has read since this was last reset stays the same until this time. In a
    /// burst, a write to a closed page sets it to 0.
    pub reads_hold_until: u64,
    pub notices: Notices,
}

impl Bus {
    /// Any address, with no locks, no conflicts and no side effects.
    pub fn peek(&self, address: u16) -> u8 {
        match address {
            0xA000..0xC000 => self.cartridge.peek_ram(address),
            ..0xFE00 => self.read_memory(address),
            0xFE00..=0xFEFF => self
                .ppu
                .oam()
                .get(usize::from(address as u8))
                .copied()
                .unwrap_or(0),
            0xFF00..HIGH_RAM => self.register(address),
            HIGH_RAM.. => self.memory.high_ram(address),
        }
    }

    /// An address below OAM, as DMA sees it.
    #[inline]
    pub fn read_memory(&self, address: u16) -> u8 {
        match address {
            ..0x8000 => {
                let booting = self
                    .boot_rom
                    .as_ref()
                    .and_then(|rom| rom.get(usize::from(address)));
                booting
                    .copied()
                    .unwrap_or_else(|| self.cartridge.read_rom(address))
            }
            0x8000..0xA000 => self.ppu.vram()[usize::from(address & 0x1FFF)],
            0xA000..0xC000 => self.cartridge.read_ram(address),
            0xC000.. => self.memory.work_ram(address),
        }
    }

    /// A register as of its device's last sync.
    #[inline]
    fn register(&self, address: u16) -> u8 {
        match address {
            P1 => self.joypad.read(),
            SB | SC => self.serial.read(address),
            DIV => self.divider.div(self.now),
            TIMA..=TAC => self.timer.read(address),
            IF => self.requests.register(),
            0xFF10..0xFF40 => self.apu.peek(address),
            DMA => self.dma.page,
            0xFF40..0xFF4C => self.ppu.register(address),
            _ => OPEN_BUS,
        }
    }

    /// The CPU reads.
    #[inline(never)]
    pub fn read(&mut self, address: u16) -> u8 {
        let now = self.now;
        if self.dma.is_active() {
            self.sync_dma(now);
            self.schedule.reads_hold_until = 0;
            if let Some(source) = self.dma_conflict(address) {
                return self.read_memory(source);
            }
        }
        let (value, holds_until) = match address {
            0xFF40..0xFF4C if address != DMA => {
                self.ppu.sync(now);
                (
                    self.ppu.register(address),
                    self.ppu.register_holds_until(address),
                )
            }
            0x8000..0xA000 => (self.ppu.read_vram(now, address), 0),
            ..0xFE00 => return self.read_memory(address),
            0xFE00..=0xFEFF => (self.ppu.read_oam(now, address as u8), 0),
            0xFF10..0xFF40 => (self.apu.read(now, address), 0),
            SB | SC => {
                self.serial.sync(self.divider, now);
                (
                    self.serial.read(address),
                    self.serial.holds_until(self.divider, address),
                )
            }
            DIV => (self.divider.div(now), self.divider.div_holds_until(now)),
            TIMA..=TAC => {
                self.timer.sync(self.divider, now);
                (self.timer.read(address), 0)
            }
            IF => {
                self.update_requests(now);
                (self.register(IF), self.schedule.deadline)
            }
            HIGH_RAM.. => return self.memory.high_ram(address),
            _ => return self.register(address),
        };
        self.schedule.reads_hold_until = self.schedule.reads_hold_until.min(holds_until);
        value
    }

    /// The CPU writes.
    #[inline(never)]
    pub fn write(&mut self, address: u16, value: u8) {
        let now = self.now;
        if PPU_REGISTERS.contains(&address) && address != DMA {
            // The write may land before this M-cycle's byte of DMA.
            self.sync_dma(now.saturating_sub(M_CYCLE));
            self.ppu.write_register(now, address, value);
            if self.ppu.write_moves_events(address) {
                self.collect_requests();
            }
            return;
        }
        self.sync_dma(now);
        if let Some(source) = self.dma_conflict(address) {
            return self.write_in_conflict(source, value);
        }
        match address {
            ..0x8000 => self.write_mapper(address, value),
            0x8000..0xA000 => self.ppu.write_vram(now, address, value),
            0xA000..0xC000 => self.cartridge.write_ram(now, address, value),
            0xC000..0xFE00 => self.memory.set_work_ram(address, value),
            0xFE00..=0xFEFF => self.ppu.write_oam(now, address as u8, value),
            P1 => self.change_joypad(|joypad| joypad.select = value),
            SB | SC => {
                self.serial.sync(self.divider, now);
                self.serial.write(address, value);
                self.collect_requests();
            }
            DIV => self.reset_divider(Divider::reading(0, now)),
            TIMA..=TAC => {
                self.timer.sync(self.divider, now);
                self.timer.write(self.divider, address, value);
                self.collect_requests();
            }
            IF => {
                let written = Interrupts::from_bits_truncate(value);
                self.change_requests(now + interrupts::WRITE_DELAY, |_| written);
            }
            0xFF10..0xFF40 => self.apu.write(now, address, value),
            DMA => self.start_dma(value),
            BOOT_ROM_OFF if value & 1 != 0 => self.boot_rom = None,
            IE => {
                self.memory.set_high_ram(IE, value);
                self.schedule.limit = 0;
            }
            HIGH_RAM.. => self.memory.set_high_ram(address, value),
            _ => {}
        }
    }

    /// A write to $0000-$7FFF, which may bring other ROM there.
    #[inline(never)]
    pub fn write_mapper(&mut self, address: u16, value: u8) {
        let [low, high] = self.cartridge.rom_offsets;
        self.cartridge.write_control(self.now, address, value);
        if self.cartridge.rom_offsets[0] != low {
            self.memory.close(0..0x4000);
        }
        if self.cartridge.rom_offsets[1] != high {
            self.memory.close(0x4000..0x8000);
        }
    }

    #[inline(always)]
    pub fn is_oam(address: u16) -> bool {
        address >> 8 == 0xFE
    }

    /// The CPU drives an address in OAM's page, with neither a read nor a write.
    #[cold]
    pub fn drive_oam(&mut self) {
        self.sync_dma(self.now);
        self.ppu.drive_oam(self.now);
        self.schedule.reads_hold_until = 0;
    }
}

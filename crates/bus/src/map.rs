//! The memory map: which device answers at which address.

use apu::Apu;
use ppu::{OamAccess, Ppu};
use serde::{Deserialize, Serialize};

use crate::M_CYCLE;
use crate::cartridge::Cartridge;
use crate::divider::Divider;
use crate::dma::{DMA, Dma};
use crate::interrupts::{self, IE, IF};
use crate::joypad::{Joypad, P1};
use crate::serial::{SB, SC, Serial};
use crate::timer::{TAC, TIMA, Timer};

const DIV: u16 = 0xFF04;
const BOOT_ROM_OFF: u16 = 0xFF50;
pub(crate) const HIGH_RAM: u16 = 0xFF80;
const OPEN_BUS: u8 = 0xFF;

/// Everything but the CPU.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bus {
    /// The dot on which the next M-cycle reads.
    pub now: u64,
    pub cartridge: Cartridge,
    /// While it is mapped over the cartridge.
    #[serde(with = "serde_bytes")]
    pub boot_rom: Option<Vec<u8>>,
    #[serde(with = "serde_bytes")]
    pub work_ram: [u8; 0x2000],
    /// With IE as its last byte.
    #[serde(with = "serde_bytes")]
    pub high_ram: [u8; 0x80],
    /// IF.
    pub requests: u8,
    pub ppu: Ppu,
    pub apu: Apu,
    pub divider: Divider,
    pub timer: Timer,
    pub serial: Serial,
    pub joypad: Joypad,
    pub dma: Dma,
    #[serde(skip)]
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
    /// All that the CPU has read since this was last reset stays the same until this time. Any
    /// write sets it to 0.
    pub reads_hold_until: u64,
    /// Nothing stands between the CPU and ROM or work RAM.
    pub direct_access: bool,
    /// What the probe has yet to be told.
    pub notices: u8,
}

impl Bus {
    pub fn update_direct_access(&mut self) {
        self.schedule.direct_access = !self.dma.is_active() && self.boot_rom.is_none();
    }

    #[inline(always)]
    pub fn high_ram(&self, address: u16) -> u8 {
        self.high_ram[usize::from(address & 0x7F)]
    }

    /// Any address, with no locks, no conflicts and no side effects.
    pub fn peek(&self, address: u16) -> u8 {
        match address {
            ..0xFE00 => self.read_memory(address),
            0xFE00..=0xFEFF => self
                .ppu
                .oam()
                .get(usize::from(address as u8))
                .copied()
                .unwrap_or(0),
            0xFF00..HIGH_RAM => self.register(address),
            HIGH_RAM.. => self.high_ram(address),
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
            0xC000.. => self.work_ram[usize::from(address & 0x1FFF)],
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
            IF => self.requests | !interrupts::ALL,
            0xFF10..0xFF40 => self.apu.peek(address),
            DMA => self.dma.page,
            0xFF40..0xFF4C => self.ppu.register(address),
            _ => OPEN_BUS,
        }
    }

    /// The CPU reads an address below high RAM.
    #[inline(never)]
    pub fn read_device(&mut self, address: u16, access: OamAccess) -> u8 {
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
            0xFE00..=0xFEFF => (self.ppu.read_oam(now, address as u8, access), 0),
            0xFF10..0xFF40 => (self.apu.read(now, address), 0),
            SB | SC => {
                self.serial.sync(self.divider, now);
                (
                    self.serial.read(address),
                    self.serial.holds_until(self.divider, address),
                )
            }
            DIV => (self.divider.div(now), self.divider.nth_fall(7, now, 1)),
            TIMA..=TAC => {
                self.timer.sync(self.divider, now);
                (self.timer.read(address), 0)
            }
            IF => {
                self.update_requests(now);
                (self.register(IF), self.schedule.deadline)
            }
            _ => return self.register(address),
        };
        self.schedule.reads_hold_until = self.schedule.reads_hold_until.min(holds_until);
        value
    }

    /// The CPU writes anywhere but high RAM.
    #[inline(never)]
    pub fn write_device(&mut self, address: u16, value: u8) {
        let now = self.now;
        if matches!(address, 0xFF40..0xFF4C) && address != DMA {
            // The write may land before this M-cycle's byte of DMA.
            self.sync_dma(now.saturating_sub(M_CYCLE));
            self.ppu.write_register(now, address, value);
            return self.collect_requests();
        }
        self.sync_dma(now);
        if let Some(source) = self.dma_conflict(address) {
            return self.write_in_conflict(source, value);
        }
        match address {
            ..0x8000 => self.cartridge.write_control(now, address, value),
            0x8000..0xA000 => self.ppu.write_vram(now, address, value),
            0xA000..0xC000 => self.cartridge.write_ram(now, address, value),
            0xC000..0xFE00 => self.work_ram[usize::from(address & 0x1FFF)] = value,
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
            IF => self.change_requests(now + interrupts::WRITE_DELAY, |_| value),
            0xFF10..0xFF40 => self.apu.write(now, address, value),
            DMA => self.start_dma(value),
            BOOT_ROM_OFF if value & 1 != 0 => {
                self.boot_rom = None;
                self.update_direct_access();
            }
            IE => {
                self.high_ram[0x7F] = value;
                self.schedule.limit = 0;
            }
            _ => {}
        }
    }
}

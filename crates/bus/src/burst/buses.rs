//! The two buses of a burst: open pages alone, and the whole bus for what they cannot do.

use std::hint::cold_path;

use crate::M_CYCLE;
use crate::cycles::Cycles;
use crate::map::Bus;
use crate::memory::{ECHO_RAM, Memory, WORK_RAM};

/// The bus for an attempt at an instruction. It changes nothing, and notes what is to be done.
pub(super) struct OpenPages<'a> {
    memory: &'a Memory,
    pub cycles: i64,
    /// No instruction makes more than two, or reads after one.
    pub writes: [Option<(u16, u8)>; 2],
    /// The instruction needs the whole bus, so the attempt counts for nothing.
    pub is_blocked: bool,
}

impl<'a> OpenPages<'a> {
    #[inline(always)]
    pub fn new(memory: &'a Memory) -> Self {
        Self {
            memory,
            cycles: 0,
            writes: [None; 2],
            is_blocked: false,
        }
    }

    #[inline(always)]
    fn cycle(&mut self, is_open: bool) {
        self.cycles += 1;
        if !is_open {
            cold_path();
            self.is_blocked = true;
        }
    }
}

impl sm83::Bus for OpenPages<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        let value = self.memory.try_read(address);
        self.cycle(value.is_some());
        value.unwrap_or(0)
    }

    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        self.cycle(true);
        self.memory.fetch(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.cycle(self.memory.is_writable(address));
        self.writes = [self.writes[1], Some((address, value))];
    }

    #[inline(always)]
    fn idle(&mut self) {
        self.cycle(true);
    }

    #[inline(always)]
    fn drive(&mut self, address: u16) {
        self.cycle(!Bus::is_oam(address));
    }

    /// Only `HALT` and `STOP` ask.
    #[inline(always)]
    fn pending_interrupts(&mut self) -> u8 {
        self.is_blocked = true;
        0
    }
}

/// The whole bus, which opens the pages that it meets.
pub(super) struct WholeBus<'a>(pub &'a mut Bus);

impl sm83::Bus for WholeBus<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        let open = self.0.memory.try_read(address);
        let value = open.unwrap_or_else(|| self.0.read_closed_page(address));
        self.idle();
        value
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.0.write_closed_page(address, value);
        self.0.schedule.reads_hold_until = 0;
        self.idle();
    }

    #[inline(always)]
    fn idle(&mut self) {
        self.0.now += M_CYCLE;
    }

    #[inline(always)]
    fn drive(&mut self, address: u16) {
        Cycles::new(self.0).drive(address);
    }

    fn pending_interrupts(&mut self) -> u8 {
        Cycles::new(self.0).pending_interrupts()
    }

    fn button_held(&mut self) -> bool {
        Cycles::new(self.0).button_held()
    }

    fn stop_clock(&mut self) {
        Cycles::new(self.0).stop_clock();
    }
}

/// Unless DMA or the boot ROM is in the way, ROM and work RAM are opened, and the rest of the
/// cartridge is reached directly.
impl Bus {
    /// Opens the page of `address` if it may be, and says whether it did.
    #[inline(always)]
    pub(super) fn open_page(&mut self, address: u16) -> bool {
        match address {
            _ if self.dma.is_active() => return false,
            ..0x8000 if self.boot_rom.is_none() => {
                let contents = self.cartridge.rom_page(address);
                self.memory.open_rom(address, contents);
            }
            WORK_RAM..ECHO_RAM => self.memory.open_work_ram(),
            _ => return false,
        }
        true
    }

    #[inline(never)]
    fn read_closed_page(&mut self, address: u16) -> u8 {
        match address {
            ECHO_RAM.. => self.read(address),
            _ if self.open_page(address) => self.memory.fetch(address),
            0xA000..WORK_RAM if !self.dma.is_active() => self.cartridge.read_ram(address),
            _ => self.read(address),
        }
    }

    #[inline(never)]
    fn write_closed_page(&mut self, address: u16, value: u8) {
        match address {
            ECHO_RAM.. => {}
            _ if self.dma.is_active() => {}
            ..0x8000 => return self.write_mapper(address, value),
            0xA000..WORK_RAM => return self.cartridge.write_ram(self.now, address, value),
            WORK_RAM.. => self.memory.open_work_ram(),
            _ => {}
        }
        self.write(address, value);
    }
}

//! The shortcut for plain steps: instructions run back to back, with one check of the time between
//! them, and a busy-wait is skipped for as long as it would go on.

use std::hint::cold_path;

use sm83::{Outcome, Registers};

use crate::cycles::Cycles;
use crate::interrupts::IE;
use crate::map::Bus;
use crate::memory::{ECHO_RAM, HIGH_RAM, WORK_RAM};
use crate::{M_CYCLE, Machine};

impl Machine {
    /// Runs a settled CPU up to the schedule's limit, a watched address, or an outcome of note.
    #[inline(never)]
    pub(crate) fn run_burst(&mut self, is_watched: impl Fn(u16) -> bool) -> Outcome {
        let mut cpu = self.cpu;
        let mut busy_wait = BusyWait::default();
        let mut burst = Burst {
            now: self.bus.now,
            bus: &mut self.bus,
        };
        burst.bus.schedule.reads_hold_until = 0;
        let outcome = loop {
            match cpu.step_settled(&mut burst) {
                Outcome::Plain => {}
                Outcome::JumpedBack => busy_wait.skip(cpu.registers, &mut burst),
                outcome => break outcome,
            }
            if burst.now >= burst.bus.schedule.limit || is_watched(cpu.registers.pc) {
                break Outcome::Plain;
            }
        };
        self.bus.now = burst.now;
        self.counts.busy_wait_dots += busy_wait.skipped_dots;
        self.cpu = cpu;
        outcome
    }
}

/// The bus, with the time kept where it can stay in a register.
struct Burst<'a> {
    bus: &'a mut Bus,
    now: u64,
}

impl Burst<'_> {
    /// The bus, told the time.
    #[inline(always)]
    fn bus(&mut self) -> &mut Bus {
        self.bus.now = self.now;
        self.bus
    }
}

impl sm83::Bus for Burst<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        let value = self.bus.memory.try_read(address).unwrap_or_else(|| {
            cold_path();
            self.bus().read_closed_page(address)
        });
        self.now += M_CYCLE;
        value
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        if !self.bus.memory.try_write(address, value) {
            if (HIGH_RAM..=IE - 1).contains(&address) {
                self.bus.memory.set_high_ram(address, value);
            } else {
                cold_path();
                self.bus().write_closed_page(address, value);
            }
        }
        self.bus.schedule.reads_hold_until = 0;
        self.now += M_CYCLE;
    }

    #[inline(always)]
    fn idle(&mut self) {
        self.now += M_CYCLE;
    }

    #[inline(always)]
    fn drive(&mut self, address: u16) {
        if Bus::is_oam(address) {
            self.bus().drive_oam();
        }
        self.now += M_CYCLE;
    }

    #[inline(always)]
    fn pending_interrupts(&mut self) -> u8 {
        Cycles::new(self.bus()).pending_interrupts()
    }

    #[inline(always)]
    fn button_held(&mut self) -> bool {
        Cycles::new(self.bus()).button_held()
    }

    #[inline(always)]
    fn stop_clock(&mut self) {
        Cycles::new(self.bus()).stop_clock();
    }
}

/// ROM and work RAM are opened to the CPU, unless DMA or the boot ROM is in the way.
impl Bus {
    #[inline(never)]
    fn read_closed_page(&mut self, address: u16) -> u8 {
        match address {
            ECHO_RAM.. => {}
            _ if self.dma.is_active() => {}
            ..0x8000 if self.boot_rom.is_none() => {
                let contents = self.cartridge.rom_page(address);
                self.memory.open_rom(address, contents);
                return contents[usize::from(address) % contents.len()];
            }
            WORK_RAM.. => self.memory.open_work_ram(),
            _ => {}
        }
        self.read(address)
    }

    #[inline(never)]
    fn write_closed_page(&mut self, address: u16, value: u8) {
        match address {
            ECHO_RAM.. => {}
            _ if self.dma.is_active() => {}
            ..0x8000 => return self.write_mapper(address, value),
            WORK_RAM.. => self.memory.open_work_ram(),
            _ => {}
        }
        self.write(address, value);
    }
}

/// The CPU as a backward jump last left it, and when.
#[derive(Default)]
struct BusyWait {
    registers: Registers,
    at: Option<u64>,
    skipped_dots: u64,
}

impl BusyWait {
    /// A turn of a loop that wrote nothing and left the CPU as it was will repeat for as long as
    /// all that it read holds. Skips those turns.
    #[inline(always)]
    fn skip(&mut self, registers: Registers, burst: &mut Burst) {
        let schedule = &mut burst.bus.schedule;
        let holds_until = std::mem::replace(&mut schedule.reads_hold_until, u64::MAX);
        if holds_until == 0 {
            self.at = None;
            return;
        }
        if let Some(at) = self.at
            && holds_until > burst.now
            && registers == self.registers
        {
            let spare = holds_until.min(schedule.limit).saturating_sub(burst.now);
            let dots = spare - spare % (burst.now - at);
            burst.now += dots;
            self.skipped_dots += dots;
        }
        (self.registers, self.at) = (registers, Some(burst.now));
    }
}

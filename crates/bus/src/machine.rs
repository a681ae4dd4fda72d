//! The console, as its owner sees it.

use apu::Apu;
use ppu::{DOTS_PER_FRAME, Frame};
use sm83::{Cpu, Mode, Registers};

use crate::boot::post_boot_registers;
use crate::burst::WaitSearch;
use crate::cycles::Cycles;
use crate::idle_loop::IdleSearch;
use crate::map::{Bus, Schedule};
use crate::memory::HIGH_RAM;
use crate::{Buttons, Cartridge, M_CYCLE};

const BOOT_ROM_SIZE: usize = 256;

/// A Game Boy with a cartridge in it. Between calls, every device is up to date.
///
/// To store one, use [`save_state`](Self::save_state) and [`load_state`](Self::load_state).
/// `Serialize` leaves the ROM out, so `Deserialize` gives a console with no ROM, which cannot run,
/// and whose values have not been checked.
#[derive(Clone)]
pub struct Machine {
    pub(crate) cpu: Cpu,
    pub(crate) bus: Box<Bus>,
    /// The time of the last instruction that a probe was told of.
    pub(crate) reported_at: Option<u64>,
    pub(crate) counts: ShortcutCounts,
    pub(crate) idle_search: IdleSearch,
    pub(crate) wait_search: WaitSearch,
}

/// How much work the shortcuts have stood in for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShortcutCounts {
    /// Dots skipped in `HALT` or `STOP`.
    pub sleeping_dots: u64,
    /// Dots skipped in busy-waits.
    pub busy_wait_dots: u64,
    /// Lines drawn in one pass.
    pub whole_lines: u64,
    /// Dots of the other lines that were run a stretch at a time.
    pub plain_run_dots: u64,
}

impl Machine {
    /// A console at $0100, exactly as its boot ROM would leave it.
    pub fn new(cartridge: Cartridge) -> Self {
        let cpu = Cpu::new(post_boot_registers(&cartridge));
        Self::assemble(cpu, Box::new(Bus::post_boot(cartridge)))
    }

    /// A console at power-on, about to run `boot_rom`.
    pub fn with_boot_rom(cartridge: Cartridge, boot_rom: [u8; BOOT_ROM_SIZE]) -> Self {
        let bus = Bus::power_on(cartridge, Some(boot_rom.into()));
        Self::assemble(Cpu::default(), Box::new(bus))
    }

    pub(crate) fn assemble(cpu: Cpu, bus: Box<Bus>) -> Self {
        Self {
            cpu,
            bus,
            reported_at: None,
            idle_search: IdleSearch::default(),
            wait_search: WaitSearch::default(),
            counts: ShortcutCounts::default(),
        }
    }

    /// Turns every speed shortcut off, or on again. All output stays the same.
    pub fn set_reference(&mut self, reference: bool) {
        self.bus.schedule = Schedule {
            reference,
            notices: self.bus.schedule.notices,
            ..Schedule::default()
        };
        self.bus.ppu.set_reference(reference);
        self.bus.apu.set_reference(reference);
    }

    /// Whether the shortcuts are off.
    pub fn is_reference(&self) -> bool {
        self.bus.schedule.reference
    }

    /// How much work the shortcuts have stood in for.
    pub fn shortcut_counts(&self) -> ShortcutCounts {
        ShortcutCounts {
            whole_lines: self.bus.ppu.whole_lines(),
            plain_run_dots: self.bus.ppu.plain_run_dots(),
            ..self.counts
        }
    }

    /// The time since the start.
    pub fn dots(&self) -> u64 {
        self.bus.now
    }

    /// The frame in progress, from 0.
    pub fn frame_number(&self) -> u64 {
        self.bus.now / DOTS_PER_FRAME
    }

    /// How long until VBlank next begins, or 0 while the LCD is off.
    pub fn dots_to_vblank(&self) -> u64 {
        self.bus.ppu.dots_to_vblank()
    }

    /// Holds these buttons, and no others, from now on.
    pub fn set_buttons(&mut self, buttons: Buttons) {
        self.bus.change_joypad(|joypad| joypad.held = buttons);
    }

    /// The buttons held.
    pub fn buttons(&self) -> Buttons {
        self.bus.joypad.held
    }

    /// The last finished picture.
    pub fn picture(&self) -> &Frame {
        self.bus.ppu.picture()
    }

    /// The CPU's registers.
    pub fn registers(&self) -> Registers {
        self.cpu.registers
    }

    /// Sets the CPU's registers. F has no low bits.
    pub fn set_registers(&mut self, registers: Registers) {
        self.cpu.registers = Registers {
            f: registers.f & 0xF0,
            ..registers
        };
    }

    /// Whether the CPU runs, sleeps or has hung.
    pub fn cpu_mode(&self) -> Mode {
        self.cpu.mode
    }

    /// IME.
    pub fn interrupts_enabled(&self) -> bool {
        self.cpu.ime
    }

    /// Reads any address, with no side effects, past the locks of the PPU, DMA and cartridge RAM.
    pub fn peek(&self, address: u16) -> u8 {
        self.bus.peek(address)
    }

    /// Writes any address, past the locks. A register or a mapper acts as if the CPU wrote it.
    pub fn poke(&mut self, address: u16, value: u8) {
        let bus = &mut self.bus;
        match address {
            ..0x8000 => bus.write_mapper(address, value),
            0x8000..0xA000 => bus.ppu.poke_vram(address, value),
            0xA000..0xC000 => bus.cartridge.poke_ram(address, value),
            0xC000..0xFE00 => bus.memory.set_work_ram(address, value),
            0xFE00..=0xFEFF => bus.ppu.poke_oam(address as u8, value),
            0xFF00..HIGH_RAM => self.poke_register(address, value),
            HIGH_RAM.. => bus.memory.set_high_ram(address, value),
        }
        self.sync();
    }

    /// A register's write takes time to land, so it gets an M-cycle of its own.
    fn poke_register(&mut self, address: u16, value: u8) {
        let was_reported = self.reported_at == Some(self.bus.now);
        sm83::Bus::write(&mut Cycles::new(&mut self.bus), address, value);
        self.reported_at = was_reported.then_some(self.bus.now);
    }

    /// Video RAM, from $8000.
    pub fn vram(&self) -> &[u8; 0x2000] {
        self.bus.ppu.vram()
    }

    /// OAM as it is now, which after VBlank is usually the next picture's.
    pub fn oam(&self) -> &[u8; 160] {
        self.bus.ppu.oam()
    }

    /// The cartridge.
    pub fn cartridge(&self) -> &Cartridge {
        &self.bus.cartridge
    }

    /// The cartridge, to load its battery save.
    pub fn cartridge_mut(&mut self) -> &mut Cartridge {
        self.bus.memory.close(0..0x8000);
        &mut self.bus.cartridge
    }

    /// The sound chip.
    pub fn apu(&self) -> &Apu {
        &self.bus.apu
    }

    /// The sound chip, to set its sample rate and take its samples.
    pub fn apu_mut(&mut self) -> &mut Apu {
        self.bus.apu.sync(self.bus.now);
        &mut self.bus.apu
    }

    /// The bytes sent to the link port since the last call.
    pub fn take_serial(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bus.serial.sent)
    }

    /// Brings every device up to the CPU's time; the APU, only as far as its registers show.
    pub(crate) fn sync(&mut self) {
        self.bus.catch_up(self.bus.now);
        self.bus.apu.sync_registers(self.bus.now);
    }

    /// Whether a deserialised machine, apart from its cartridge and APU, could be a real one.
    pub(crate) fn is_valid(&self) -> bool {
        /// About 2,000 years, far from where sums of times would overflow.
        const MAX_DOTS: u64 = 1 << 58;
        let (bus, now) = (&self.bus, self.bus.now);
        now < MAX_DOTS
            && now.is_multiple_of(M_CYCLE)
            && bus
                .boot_rom
                .as_ref()
                .is_none_or(|rom| rom.len() == BOOT_ROM_SIZE)
            && bus.ppu.is_valid(now)
            && bus.divider.is_valid(now)
            && bus.timer.is_valid(now)
            && bus.serial.is_valid(now)
            && bus.dma.is_valid(now)
    }
}

//! Version 1 of save states: the whole machine in one piece, and then the attachment. Players'
//! files depend on the order and the types of these fields: never edit them.

use layout::{ByteArray, ByteBuf, Layout, layouts, serde_through};
use serde::{Deserialize, Serialize};

use super::StateError;
use crate::cartridge::{banking, clock};
use crate::interrupts::Interrupts;
use crate::{divider, dma, joypad, map, memory, serial, timer};

/// The machine, with no ROM, and the attachment.
pub(super) fn read(payload: &[u8]) -> Result<(crate::Machine, &[u8]), StateError> {
    let (machine, attachment): (Machine, &[u8]) = super::decode(payload)?;
    Ok((machine.restore(), attachment))
}

serde_through!(Machine for crate::Machine);
serde_through!(Cartridge for crate::Cartridge);

layouts! {
    struct Machine for crate::Machine { cpu: sm83::version1::Cpu, bus: Box<Bus> }
    without { reported_at, counts, idle_search, wait_search }

    struct Bus for map::Bus {
        memory: Memory, now: u64, cartridge: Cartridge, boot_rom: Option<ByteBuf>, requests: u8,
        ppu: ppu::version1::Ppu, apu: apu::version1::Apu, divider: Divider, timer: Timer,
        serial: Serial, joypad: Joypad, dma: Dma,
    } without { schedule }

    pub(super) struct Cartridge for crate::Cartridge {
        banking: Banking, ram: ByteBuf, clock: Option<Clock>,
    } without { rom, rom_offsets, board, ram_writes }
    struct Banking for banking::Banking {
        ram_enabled: bool, rom_bank: u16, second_bank: u8, banks_everything: bool,
    }
    struct Clock for clock::Clock {
        live: Time, latched: Time, dots_into_second: u64, synced_at: u64,
    }
    struct Time for clock::Time([u8; 5]);

    pub(super) struct Divider for divider::Divider { zero_at: Option<u64> }
    pub(super) struct Timer for timer::Timer {
        now: u64, counter: u8, modulo: u8, control: u8, reload_at: Option<u64>, reloaded_in: u64,
        requested: bool,
    }
    pub(super) struct Serial for serial::Serial {
        now: u64, data: u8, control: u8, flips: u8, requested: bool,
    } without { sent }
    pub(super) struct Joypad for joypad::Joypad { held: Buttons, select: u8 }
    struct Buttons for joypad::Buttons(u8);
    pub(super) struct Dma for dma::Dma {
        page: u8, running: Option<Transfer>, starting: Option<Transfer>,
    }
    struct Transfer for dma::Transfer { index: u8, due: u64 }
}

/// Work RAM, then high RAM with IE.
#[derive(Serialize, Deserialize)]
pub(super) struct Memory(ByteArray<0x2000>, ByteArray<0x80>);

impl Layout<memory::Memory> for Memory {
    fn store(live: &memory::Memory) -> Self {
        let (work_ram, high_ram) = live.rams();
        Self(Layout::store(work_ram), Layout::store(high_ram))
    }

    fn restore(self) -> memory::Memory {
        memory::Memory::new(&self.0, &self.1)
    }
}

impl Layout<Interrupts> for u8 {
    fn store(live: &Interrupts) -> Self {
        live.bits()
    }

    fn restore(self) -> Interrupts {
        Interrupts::from_bits_truncate(self)
    }
}

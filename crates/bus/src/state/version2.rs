//! Version 2 of save states: a section for each part of the console.
//!
//! To change what a part stores, declare a new layout beside its old one, raise the part's version
//! here, and read a section of the old version in the old layout. The other parts stay as they are.

use std::marker::PhantomData;

use layout::{ByteBuf, Layout};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sm83::Cpu;

use super::section::{self, Sections, Tag};
use super::{StateError, VERSION, version1};
use crate::Machine;
use crate::map::{Bus, Schedule};

const CPU: Part<sm83::version1::Cpu> = Part::new(*b"CPU ", 1);
const TIME: Part<u64> = Part::new(*b"TIME", 1);
const MEMORY: Part<version1::Memory> = Part::new(*b"RAM ", 1);
const CARTRIDGE: Part<version1::Cartridge> = Part::new(*b"CART", 1);
const BOOT_ROM: Part<Option<ByteBuf>> = Part::new(*b"BOOT", 1);
const REQUESTS: Part<u8> = Part::new(*b"IF  ", 1);
const PPU: Part<ppu::version1::Ppu> = Part::new(*b"PPU ", 1);
const SCROLLS: Part<ppu::version1::Scrolls> = Part::new(*b"SCRL", 1);
const APU: Part<apu::version1::Apu> = Part::new(*b"APU ", 1);
const DIVIDER: Part<version1::Divider> = Part::new(*b"DIV ", 1);
const TIMER: Part<version1::Timer> = Part::new(*b"TIMA", 1);
const SERIAL: Part<version1::Serial> = Part::new(*b"LINK", 1);
const JOYPAD: Part<version1::Joypad> = Part::new(*b"JOYP", 1);
const DMA: Part<version1::Dma> = Part::new(*b"DMA ", 1);

/// Appends the console's sections.
pub(super) fn write(machine: &Machine, out: &mut Vec<u8>) {
    let bus = &machine.bus;
    CPU.write(&machine.cpu, out);
    TIME.write(&bus.now, out);
    MEMORY.write(&bus.memory, out);
    CARTRIDGE.write(&bus.cartridge, out);
    BOOT_ROM.write(&bus.boot_rom, out);
    REQUESTS.write(&bus.requests, out);
    PPU.write(&bus.ppu, out);
    SCROLLS.write_stored(&ppu::version1::Scrolls::of(&bus.ppu), out);
    // The APU lags where its registers do not show it, by more or less as shortcuts fall.
    APU.write(&bus.apu.silent_copy_at(bus.now), out);
    DIVIDER.write(&bus.divider, out);
    TIMER.write(&bus.timer, out);
    SERIAL.write(&bus.serial, out);
    JOYPAD.write(&bus.joypad, out);
    DMA.write(&bus.dma, out);
}

/// The machine, with no ROM.
pub(super) fn read(sections: &Sections) -> Result<Machine, StateError> {
    let cpu: Cpu = CPU.read(sections)?;
    let mut bus = Box::new(Bus {
        now: TIME.read(sections)?,
        cartridge: CARTRIDGE.read(sections)?,
        boot_rom: BOOT_ROM.read(sections)?,
        requests: REQUESTS.read(sections)?,
        ppu: PPU.read(sections)?,
        apu: APU.read(sections)?,
        divider: DIVIDER.read(sections)?,
        timer: TIMER.read(sections)?,
        serial: SERIAL.read(sections)?,
        joypad: JOYPAD.read(sections)?,
        dma: DMA.read(sections)?,
        memory: MEMORY.read(sections)?,
        schedule: Schedule::default(),
    });
    SCROLLS.read_stored(sections)?.restore_in(&mut bus.ppu);
    Ok(Machine::assemble(cpu, bus))
}

/// A section of the console's, which at this version holds the layout `L`.
struct Part<L> {
    tag: Tag,
    version: u32,
    layout: PhantomData<L>,
}

impl<L: Serialize + DeserializeOwned> Part<L> {
    const fn new(tag: Tag, version: u32) -> Self {
        Self {
            tag,
            version,
            layout: PhantomData,
        }
    }

    fn write<Live>(&self, live: &Live, out: &mut Vec<u8>)
    where
        L: Layout<Live>,
    {
        self.write_stored(&L::store(live), out);
    }

    fn write_stored(&self, stored: &L, out: &mut Vec<u8>) {
        section::write(out, self.tag, self.version, |out| {
            *out = postcard::to_extend(stored, std::mem::take(out))
                .expect("a layout is plain data, and a vector has room for it");
        });
    }

    fn read<Live>(&self, sections: &Sections) -> Result<Live, StateError>
    where
        L: Layout<Live>,
    {
        self.read_stored(sections).map(L::restore)
    }

    fn read_stored(&self, sections: &Sections) -> Result<L, StateError> {
        match sections.get(self.tag) {
            Some(section) if section.version() == self.version => super::decode(section.bytes()),
            Some(section) if section.version() > self.version => Err(StateError::TooNew(VERSION)),
            _ => Err(StateError::Damaged),
        }
    }
}

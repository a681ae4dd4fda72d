//! The two ways to start: from power-on into a user's boot ROM, or from the instant at which the
//! console's own boot ROM hands over.

use std::array::from_fn;

use apu::Apu;
use ppu::Ppu;
use sm83::Registers;

use crate::cartridge::Cartridge;
use crate::divider::Divider;
use crate::interrupts::{IE, Interrupts};
use crate::map::Bus;
use crate::memory::{HIGH_RAM, Memory, WORK_RAM_SIZE};

/// The divider as $0100 is fetched (mooneye `boot_div`).
const POST_BOOT_DIVIDER: u16 = 0xABCC;
/// What the boot ROM's calls leave on the stack, from $FFFA, and the byte above them (DocBoy
/// `boot_hram`).
const STACK_RESIDUE: [u8; 5] = [0x39, 0x01, 0x2E, 0x00, 0x4C];

const HEADER_LOGO: u16 = 0x0104;
const LOGO_TILES: u8 = 24;
/// Where the logo's two rows of tiles start in VRAM.
const LOGO_ROWS: [usize; 2] = [0x1904, 0x1924];
/// The ® that follows the logo's top row.
const MARK: [u8; 8] = [0x3C, 0x42, 0xB9, 0xA5, 0xB9, 0xA5, 0x42, 0x3C];

/// RAM wakes up holding noise. Ours is always the same noise, so that runs repeat.
fn noise<const N: usize>(seed: u32) -> [u8; N] {
    let mut state = seed;
    from_fn(|_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    })
}

/// Work RAM's pages lean towards $00 and $FF in turn, the other way round in every second
/// 2 KiB, and about one byte in eight has a stray bit.
fn power_on_work_ram() -> [u8; WORK_RAM_SIZE] {
    let noise: [u8; WORK_RAM_SIZE] = noise(1);
    from_fn(|i| {
        let lean = if (i >> 8 ^ i >> 11) & 1 == 0 {
            0x00
        } else {
            0xFF
        };
        lean ^ 1u8.checked_shl((noise[i] / 4).into()).unwrap_or(0)
    })
}

/// The header's logo at twice its size, and the ®, in the low plane of tiles 1 to 25.
fn post_boot_vram(cartridge: &Cartridge) -> [u8; 0x2000] {
    let widen =
        |nibble: u8| (0..4).fold(0, |wide, bit| wide | ((nibble >> bit & 1) * 3) << (bit * 2));
    let logo = (0..u16::from(LOGO_TILES) * 2).flat_map(|offset| {
        let byte = cartridge.read_rom(HEADER_LOGO + offset);
        [byte >> 4, byte >> 4, byte, byte].map(widen)
    });
    let mut vram = [0; 0x2000];
    for (byte, row) in vram[16..].iter_mut().step_by(2).zip(logo.chain(MARK)) {
        *byte = row;
    }
    let width = usize::from(LOGO_TILES / 2);
    let places = LOGO_ROWS.into_iter().flat_map(|start| start..start + width);
    for (place, tile) in places.chain([LOGO_ROWS[0] + width]).zip(1..) {
        vram[place] = tile;
    }
    vram
}

/// The flags are left from the header's checksum.
pub(crate) fn post_boot_registers(cartridge: &Cartridge) -> Registers {
    let f = if cartridge.header().header_checksum.stored == 0 {
        0x80
    } else {
        0xB0
    };
    Registers {
        a: 0x01,
        f,
        b: 0x00,
        c: 0x13,
        d: 0x00,
        e: 0xD8,
        h: 0x01,
        l: 0x4D,
        sp: 0xFFFE,
        pc: 0x0100,
    }
}

impl Bus {
    pub fn power_on(cartridge: Cartridge, boot_rom: Option<Vec<u8>>) -> Self {
        let mut high_ram = noise(3);
        high_ram[usize::from(IE - HIGH_RAM)] = 0;
        Self {
            now: 0,
            cartridge,
            boot_rom,
            memory: Memory::new(&power_on_work_ram(), &high_ram),
            requests: Interrupts::empty(),
            ppu: Ppu::power_on(),
            apu: Apu::power_on(),
            divider: Divider::reading(0, 0),
            timer: Default::default(),
            serial: Default::default(),
            joypad: Default::default(),
            dma: Default::default(),
            schedule: Default::default(),
        }
    }

    pub fn post_boot(cartridge: Cartridge) -> Self {
        let mut bus = Self::power_on(cartridge, None);
        bus.ppu = Ppu::post_boot(post_boot_vram(&bus.cartridge));
        bus.apu = Apu::post_boot(POST_BOOT_DIVIDER);
        bus.divider = Divider::reading(POST_BOOT_DIVIDER, 0);
        bus.requests = Interrupts::VBLANK;
        for (byte, address) in STACK_RESIDUE.into_iter().zip(0xFFFA..) {
            bus.memory.set_high_ram(address, byte);
        }
        bus
    }
}

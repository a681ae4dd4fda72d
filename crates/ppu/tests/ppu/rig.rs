//! A PPU with known tiles, and a clock that counts in lines and dots.

use ppu::{DOTS_PER_FRAME, Frame, Ppu, WIDTH, signal};

pub const LCDC: u16 = 0xFF40;
pub const STAT: u16 = 0xFF41;
pub const SCY: u16 = 0xFF42;
pub const SCX: u16 = 0xFF43;
pub const LY: u16 = 0xFF44;
pub const LYC: u16 = 0xFF45;
pub const BGP: u16 = 0xFF47;
pub const OBP0: u16 = 0xFF48;
pub const OBP1: u16 = 0xFF49;
pub const WY: u16 = 0xFF4A;
pub const WX: u16 = 0xFF4B;

/// LCDC with the LCD, background and objects on, tiles from $8000 and the window's map at $9C00.
pub const ON: u8 = 0xD3;
pub const OBJECTS: u8 = 0x02;
pub const TALL: u8 = 0x04;
pub const WINDOW: u8 = 0x20;

/// Tiles 0 to 3 are filled with their own number as colour. Each row of this one is 01230123.
pub const STRIPES: u8 = 4;
/// Only its top left pixel is opaque, in colour 3.
pub const CORNER: u8 = 6;

const DOTS_PER_LINE: u64 = 456;
/// When the second frame after boot starts. Setting up happens before it.
const ORIGIN: u64 = 56 + DOTS_PER_FRAME;

pub struct Rig {
    pub ppu: Ppu,
    pub now: u64,
}

/// Runs a test with the shortcuts on, and again with them off.
pub fn both_ways(test: impl Fn(&dyn Fn() -> Rig)) {
    for reference in [false, true] {
        test(&|| Rig::new(reference));
    }
}

impl Rig {
    /// In the VBlank before line 0, with colours as shades.
    fn new(reference: bool) -> Self {
        let mut vram = [0; 0x2000];
        let rows = [[0, 0], [0xFF, 0], [0, 0xFF], [0xFF, 0xFF], [0x55, 0x33]];
        for (tile, row) in vram.chunks_mut(16).zip(rows) {
            tile.copy_from_slice([row; 8].as_flattened());
        }
        vram[usize::from(CORNER) * 16..][..2].fill(0x80);
        let mut ppu = Ppu::post_boot(vram);
        ppu.set_reference(reference);
        let mut rig = Self {
            ppu,
            now: ORIGIN - 4 * DOTS_PER_LINE,
        };
        rig.write(LCDC, ON)
            .write(BGP, 0xE4)
            .write(OBP0, 0xE4)
            .write(LYC, 0xFF);
        rig
    }

    /// Moves on to a dot of a line. Lines from 154 are those of later frames.
    pub fn at(&mut self, line: u64, dot: u64) -> &mut Self {
        self.now = ORIGIN + line * DOTS_PER_LINE + dot;
        self.ppu.sync(self.now - 1);
        self
    }

    /// Takes an M-cycle.
    pub fn write(&mut self, register: u16, value: u8) -> &mut Self {
        self.ppu.write_register(self.now, register, value);
        self.now += 4;
        self
    }

    pub fn read(&mut self, register: u16) -> u8 {
        self.ppu.sync(self.now);
        self.ppu.register(register)
    }

    pub fn mode(&mut self) -> u8 {
        self.read(STAT) & 3
    }

    /// Whether the STAT interrupt was requested since this was last asked.
    pub fn requested(&mut self) -> bool {
        self.ppu.sync(self.now);
        self.ppu.take_signals() & signal::STAT != 0
    }

    /// Fills the background's map with one tile and the window's with another.
    pub fn maps(&mut self, background: u8, window: u8) -> &mut Self {
        for offset in 0..0x400 {
            self.ppu.poke_vram(0x9800 + offset, background);
            self.ppu.poke_vram(0x9C00 + offset, window);
        }
        self
    }

    /// Sets an OAM entry: Y, X, tile and flags.
    pub fn object(&mut self, slot: u8, entry: [u8; 4]) -> &mut Self {
        for (index, byte) in (slot * 4..).zip(entry) {
            self.ppu.poke_oam(index, byte);
        }
        self
    }

    /// How many dots longer than the shortest the mode 3 of a line is.
    pub fn penalty(&mut self, line: u64) -> u64 {
        const EARLIEST_HBLANK: u64 = 253;
        let end = (100..).find(|&dot| self.at(line, dot).mode() == 0);
        end.unwrap() - EARLIEST_HBLANK
    }

    /// Finishes the frame.
    pub fn picture(&mut self) -> &Frame {
        self.at(145, 0).ppu.picture()
    }

    /// Finishes the frame, and gives the shades of a line as digits.
    pub fn line(&mut self, y: usize) -> String {
        let picture = self.picture();
        (0..WIDTH)
            .map(|x| char::from(b'0' + picture.shade(x, y)))
            .collect()
    }
}

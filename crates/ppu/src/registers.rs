//! The registers that drawing reads.

/// SCX, SCY and LCDC.
pub(crate) type Scroll = [u8; 3];

/// LCDC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Control(pub u8);

impl Control {
    pub const BACKGROUND: u8 = 0x01;
    pub const OBJECTS: u8 = 0x02;
    pub const TALL_OBJECTS: u8 = 0x04;
    pub const BACKGROUND_MAP: u8 = 0x08;
    pub const UNSIGNED_TILES: u8 = 0x10;
    pub const WINDOW: u8 = 0x20;
    pub const WINDOW_MAP: u8 = 0x40;
    pub const LCD: u8 = 0x80;

    #[inline]
    pub fn has(self, bit: u8) -> bool {
        self.0 & bit != 0
    }

    #[inline]
    pub fn object_height(self) -> u8 {
        if self.has(Self::TALL_OBJECTS) { 16 } else { 8 }
    }

    /// Where in VRAM a row of a tile map starts. `map` is the bit that selects the map.
    #[inline]
    pub fn map_row(self, map: u8, y: u8) -> usize {
        let base = if self.has(map) { 0x1C00 } else { 0x1800 };
        base + usize::from(y / 8) * 32
    }

    /// Where in VRAM the low plane of a background or window tile's row is.
    #[inline]
    pub fn tile_row(self, tile: u8, y: u8) -> usize {
        let upper_block = !self.has(Self::UNSIGNED_TILES) && tile < 0x80;
        usize::from(upper_block) * 0x1000 + usize::from(tile) * 16 + usize::from(y % 8) * 2
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Registers {
    pub control: Control,
    /// LCDC as the tile fetcher and the pixel mixer see it, a dot after the rest.
    pub late_control: Control,
    pub scy: u8,
    pub scx: u8,
    pub wy: u8,
    pub wx: u8,
    pub bgp: u8,
    pub obp: [u8; 2],
}

impl Registers {
    #[inline]
    pub fn scroll(&self) -> Scroll {
        [self.scx, self.scy, self.control.0]
    }

    pub const POST_BOOT: Self = Self {
        control: Control(0x91),
        late_control: Control(0x91),
        scy: 0,
        scx: 0,
        wy: 0,
        wx: 0,
        bgp: 0xFC,
        obp: [0xFF; 2],
    };
}

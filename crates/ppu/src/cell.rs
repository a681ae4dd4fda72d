//! Eight pixels in a `u16`, two bits each and the leftmost lowest. The shortcuts draw with these,
//! in plain loops that the compiler turns into vector code.

use crate::Vram;
use crate::registers::Control;

pub(crate) type Cell = u16;

/// The low bit of each pixel.
const LOW_BITS: Cell = 0x5555;

/// Each byte of a bit plane, spread over the low bits of a cell.
static SPREAD: [Cell; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (plane, pixel) = (index / 8, index % 8);
        table[plane] |= (plane as Cell >> (7 - pixel) & 1) << (pixel * 2);
        index += 1;
    }
    table
};

/// For each palette, a cell filled with the shade of each colour.
static SOLID_SHADES: [[Cell; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut index = 0;
    while index < 256 * 4 {
        let (palette, colour) = (index / 4, index % 4);
        table[palette][colour] = (palette as Cell >> (colour * 2) & 3) * LOW_BITS;
        index += 1;
    }
    table
};

/// The colours in a tile's two planes.
#[inline(always)]
pub(crate) fn from_planes([low, high]: [u8; 2]) -> Cell {
    SPREAD[usize::from(low)] | SPREAD[usize::from(high)] << 1
}

/// Both bits of each pixel that is set in `plane`.
#[inline(always)]
pub(crate) fn mask(plane: u8) -> Cell {
    SPREAD[usize::from(plane)] * 3
}

/// The pixels that are not colour 0, as a plane.
#[inline(always)]
pub(crate) fn opaque(colours: Cell) -> u8 {
    let bits = (colours | colours >> 1) & LOW_BITS;
    let pairs = (bits << 1 | bits >> 2) & 0x3333;
    let fours = (pairs << 2 | pairs >> 4) & 0x0F0F;
    (fours << 4 | fours >> 8) as u8
}

/// The eight pixels that start `offset` pixels into `left`.
#[inline(always)]
pub(crate) fn straddling(left: Cell, right: Cell, offset: u8) -> Cell {
    let bits = offset % 8 * 2;
    left >> bits | right << 1 << (15 - bits)
}

/// The shades that `palette` gives to `colours`.
#[inline(always)]
pub(crate) fn shades(palette: u8, colours: Cell) -> Cell {
    let [c0, c1, c2, c3] = SOLID_SHADES[usize::from(palette)];
    let [low, high] = [colours, colours >> 1].map(|bits| (bits & LOW_BITS) * 3);
    let select = |mask: Cell, set: Cell, clear: Cell| clear ^ (set ^ clear) & mask;
    select(high, select(low, c3, c2), select(low, c1, c0))
}

/// A cache of the tiles as cells: by LCDC's choice of tile data, then by row, then by tile number.
#[derive(Clone, Debug)]
pub(crate) struct TileCells([[[Cell; 256]; 8]; 2]);

impl Default for TileCells {
    fn default() -> Self {
        Self([[[0; 256]; 8]; 2])
    }
}

impl TileCells {
    const TILE_DATA_END: usize = 0x1800;

    pub fn rebuild(&mut self, vram: &Vram) {
        for address in (0..Self::TILE_DATA_END).step_by(2) {
            self.update(vram, address);
        }
    }

    /// Follows a write to VRAM.
    #[inline]
    pub fn update(&mut self, vram: &Vram, address: usize) {
        if address < Self::TILE_DATA_END {
            let cell = from_planes(vram.as_chunks().0[address / 2]);
            let (row, tile) = (address / 2 % 8, address / 16 % 256);
            // The middle of the three blocks of tiles belongs to both choices.
            let [signed, unsigned] = &mut self.0;
            if address >= 0x0800 {
                signed[row][tile] = cell;
            }
            if address < 0x1000 {
                unsigned[row][tile] = cell;
            }
        }
    }

    /// The row of each background or window tile that falls on a layer's line `y`.
    #[inline(always)]
    pub fn rows(&self, control: Control, y: u8) -> &[Cell; 256] {
        &self.0[usize::from(control.has(Control::UNSIGNED_TILES))][usize::from(y % 8)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_agree_with_planes_for_every_row_of_a_tile() {
        const PALETTE: u8 = 0b01_00_11_10;
        for planes @ [low, high] in (0..=u16::MAX).map(u16::to_le_bytes) {
            let cell = from_planes(planes);
            assert_eq!(opaque(cell), low | high);
            for pixel in 0..8 {
                let colour = (high >> (7 - pixel) & 1) << 1 | low >> (7 - pixel) & 1;
                let shade = shades(PALETTE, cell) >> (pixel * 2) & 3;
                assert_eq!(shade as u8, PALETTE >> (colour * 2) & 3);
            }
        }
    }
}

//! One line of a picture. Positions count as the pipeline's `x` does, from 8 left of the screen.

use std::array::from_fn;

use crate::WIDTH;
use crate::cell::Cell;
use crate::pipeline::FIRST_X;

/// The cells across the screen.
pub(crate) const CELLS: usize = WIDTH / 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// Four pixels to a byte, the leftmost lowest.
    pub shades: [u8; CELLS * 2],
    /// Where the window is: eight pixels to a byte, the leftmost lowest.
    pub window: [u8; CELLS],
}

impl Row {
    pub const BLANK: Self = Self {
        shades: [0; CELLS * 2],
        window: [0; CELLS],
    };

    /// The shade of the screen's `column`.
    pub fn shade(&self, column: usize) -> u8 {
        self.shades[column / 4] >> (column % 4 * 2) & 3
    }

    /// Whether the window covers the screen's `column`.
    pub fn is_window(&self, column: usize) -> bool {
        self.window[column / 8] >> (column % 8) & 1 != 0
    }

    /// The first of the screen's columns that the window covers.
    pub fn window_start(&self) -> Option<usize> {
        let byte = self.window.iter().position(|&byte| byte != 0)?;
        Some(byte * 8 + self.window[byte].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn set_pixel(&mut self, x: u8, shade: u8, is_window: bool) {
        let column = usize::from(x - FIRST_X);
        let (byte, shift) = (&mut self.shades[column / 4], column % 4 * 2);
        *byte = *byte & !(3 << shift) | shade << shift;
        let (byte, shift) = (&mut self.window[column / 8], column % 8);
        *byte = *byte & !(1 << shift) | u8::from(is_window) << shift;
    }

    /// Sets the whole line. The window, if any, reaches from `window_x` to the right edge.
    #[inline(always)]
    pub fn fill(&mut self, shades: &[Cell], window_x: Option<u8>) {
        for (bytes, cell) in self.shades.as_chunks_mut().0.iter_mut().zip(shades) {
            *bytes = cell.to_le_bytes();
        }
        self.window = [0; CELLS];
        if let Some(column) = window_x.map(|x| x.saturating_sub(FIRST_X)) {
            self.window = from_fn(|byte| if byte as u8 > column / 8 { 0xFF } else { 0 });
            self.window[usize::from(column / 8)] = 0xFF << (column % 8);
        }
    }

    /// Sets those of the eight pixels from `x` that are in `mask` and on the screen.
    #[inline(always)]
    pub fn paint(&mut self, x: u8, mask: Cell, shades: Cell) {
        let [mask, shades] = [mask, shades].map(|cell| u32::from(cell) << (x % 8 * 2));
        let cells = self.shades.as_chunks_mut().0;
        for (index, shift) in spanned_cells(x).into_iter().zip([0, 16]) {
            if let Some(bytes) = cells.get_mut(index) {
                let old = Cell::from_le_bytes(*bytes);
                let new = old ^ (old ^ (shades >> shift) as Cell) & (mask >> shift) as Cell;
                *bytes = new.to_le_bytes();
            }
        }
    }

    /// Sets `count` pixels from `x`, at most eight, where they are on the screen.
    #[inline(always)]
    pub fn set_pixels(&mut self, x: u8, count: u8, shades: Cell, is_window: bool) {
        self.paint(x, Cell::MAX >> (16 - count * 2), shades);
        let masks = (0xFF_u16 >> (8 - count) << (x % 8)).to_le_bytes();
        for (index, mask) in spanned_cells(x).into_iter().zip(masks) {
            if let Some(byte) = self.window.get_mut(index) {
                *byte = *byte & !mask | if is_window { mask } else { 0 };
            }
        }
    }
}

/// The two cells that the eight pixels from `x` lie in. Either may be off the screen.
#[inline(always)]
pub(crate) fn spanned_cells(x: u8) -> [usize; 2] {
    let right = usize::from(x / 8);
    [right.wrapping_sub(1), right]
}

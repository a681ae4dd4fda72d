//! Hardware objects (sprites): as OAM holds them, and as a picture drew them.

use serde::{Deserialize, Serialize};

use crate::Vram;
use crate::pipeline::FIRST_X;

/// The Y of an object whose top row is on the first line.
pub(crate) const FIRST_Y: u8 = 16;

/// One of OAM's forty entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Object {
    /// The top edge plus 16.
    pub y: u8,
    /// The left edge plus 8.
    pub x: u8,
    /// The tile number, from $8000.
    pub tile: u8,
    /// Priority, flips and palette.
    pub flags: u8,
}

impl Object {
    /// How many entries OAM has.
    pub const SLOTS: usize = 40;

    /// The entry in `slot` of `oam`.
    #[inline]
    pub fn in_slot(oam: &[u8; 160], slot: usize) -> Self {
        let [y, x, tile, flags] = oam.as_chunks().0[slot];
        Self { y, x, tile, flags }
    }

    /// The left edge in screen pixels.
    #[inline]
    pub fn left(self) -> i32 {
        i32::from(self.x) - i32::from(FIRST_X)
    }

    /// The top edge in screen pixels.
    #[inline]
    pub fn top(self) -> i32 {
        i32::from(self.y) - i32::from(FIRST_Y)
    }

    /// Whether background colours 1 to 3 hide it.
    #[inline]
    pub fn is_behind_background(self) -> bool {
        self.flags & 0x80 != 0
    }

    /// Whether it is drawn upside down.
    #[inline]
    pub fn flips_y(self) -> bool {
        self.flags & 0x40 != 0
    }

    /// Whether it is drawn mirrored.
    #[inline]
    pub fn flips_x(self) -> bool {
        self.flags & 0x20 != 0
    }

    /// 0 for OBP0, 1 for OBP1.
    #[inline]
    pub fn palette(self) -> usize {
        usize::from(self.flags >> 4 & 1)
    }

    /// Which of its rows falls on `line`. That is its height or more if none does.
    #[inline]
    pub(crate) fn row_on(self, line: u8) -> u8 {
        (line + FIRST_Y).wrapping_sub(self.y)
    }

    /// One bit plane of its row on `line`, leftmost pixel in bit 7.
    #[inline]
    pub(crate) fn plane(self, vram: &Vram, plane: usize, line: u8, height: u8) -> u8 {
        let row = if self.flips_y() {
            !self.row_on(line)
        } else {
            self.row_on(line)
        };
        let first_tile = if height == 16 {
            self.tile & !1
        } else {
            self.tile
        };
        let bits =
            vram[usize::from(first_tile) * 16 + usize::from(row & (height - 1) & 15) * 2 + plane];
        if self.flips_x() {
            bits.reverse_bits()
        } else {
            bits
        }
    }
}

/// Both bit planes of an object's row on `line`.
#[inline]
pub(crate) fn planes(vram: &Vram, object: Object, line: u8, height: u8) -> [u8; 2] {
    [0, 1].map(|plane| object.plane(vram, plane, line, height))
}

/// An object as one picture drew it. A slot that was rewritten mid-frame gives one for each use.
///
/// Rows count down from the object's top edge on screen, and bit 7 of a row is its leftmost pixel
/// on screen: flips are already applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawnObject {
    /// Its place in OAM, 0 to 39.
    pub slot: u8,
    /// Its OAM entry at the time.
    pub object: Object,
    /// 8 or 16.
    pub height: u8,
    /// Bit `n` is set if a line of the picture took row `n`.
    pub drawn_rows: u16,
    /// Bit `n` is set if row `n` was lost to the limit of ten objects a line.
    pub dropped_rows: u16,
    /// The pixels that are not colour 0, in the drawn rows, even those beyond the screen's sides.
    pub opaque: [u8; 16],
    /// The opaque pixels that are on screen and won over the background and other objects.
    pub visible: [u8; 16],
}

impl DrawnObject {
    /// Whether the screen pixel (`x`, `y`) shows this object.
    pub fn is_visible_at(&self, x: i32, y: i32) -> bool {
        let (column, row) = (x - self.object.left(), y - self.object.top());
        (0..8).contains(&column)
            && (0..16).contains(&row)
            && self.visible[row as usize] & 0x80 >> column != 0
    }
}

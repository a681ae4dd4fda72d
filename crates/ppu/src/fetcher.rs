//! The two fetchers. Each takes six dots, and reads a register at the moment it uses it.

use serde::{Deserialize, Serialize};

use crate::Ppu;
use crate::registers::Control;
use crate::tune::t;

/// The dots of a fetch.
pub(crate) const FETCH_DOTS: u8 = 6;

/// Fetches a row of a background or window tile, and holds it until the pipeline takes it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TileFetcher {
    pub dot: u8,
    tile: u8,
    pub planes: [u8; 2],
}

/// Fetches a row of an object while the pipeline stands still.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ObjectFetcher {
    pub dot: u8,
    planes: [u8; 2],
}

impl Ppu {
    #[inline(always)]
    pub(crate) fn step_tile_fetcher(&mut self) {
        let dot = self.pipeline.tile_fetcher.dot;
        match dot as i64 - t(6,1) {
            0 => self.pipeline.tile_fetcher.tile = self.vram[self.map_address()],
            2 => self.pipeline.tile_fetcher.planes[0] = self.vram[self.tile_address()],
            4 => self.pipeline.tile_fetcher.planes[1] = self.vram[self.tile_address() + 1],
            _ => {}
        }
        self.pipeline.tile_fetcher.dot = (dot + 1).min(FETCH_DOTS);
    }

    /// SCY is added anew for the tile and for each plane (mealybug `m3_scy_change`).
    #[inline(always)]
    fn layer_y(&self) -> u8 {
        if self.window.active {
            self.window.row
        } else {
            self.line.wrapping_add(self.registers.scy)
        }
    }

    #[inline(always)]
    fn map_address(&self) -> usize {
        let (map, column) = if self.window.active {
            (Control::WINDOW_MAP, self.pipeline.window_column % 32)
        } else {
            (
                Control::BACKGROUND_MAP,
                self.pipeline.x.wrapping_add(self.registers.scx).wrapping_add(if self.pipeline.x>0 {t(40,0) as u8} else {0}) / 8,
            )
        };
        self.registers.mixer_control.map_row(map, self.layer_y()) + usize::from(column)
    }

    #[inline(always)]
    fn tile_address(&self) -> usize {
        self.registers.mixer_control.tile_row(self.pipeline.tile_fetcher.tile, self.layer_y())
    }

    /// Works on the found object at `index`, and gives its planes on the fetch's last dot. The
    /// height is read again for each plane (mealybug `m3_lcdc_obj_size_change`).
    pub(crate) fn step_object_fetcher(&mut self, index: usize) -> Option<[u8; 2]> {
        let fetcher = &mut self.pipeline.object_fetcher;
        let found = &mut self.scan.objects_mut()[index];
        let height = self.registers.control.object_height();
        let dot = fetcher.dot as i64;
        if dot == t(7, 1) {
            // DMA's address wins over the PPU's.
            let address = self.dma_index.unwrap_or(found.slot * 4 + 2) & !1;
            let word = self.oam.as_chunks().0[usize::from(address / 2)];
            [found.object.tile, found.object.flags] = word;
            self.scan.latch = word;
        } else if dot == t(8, 3) {
            fetcher.planes[0] = found.object.plane(&self.vram, 0, self.line, height);
        } else if dot == t(9, 5) {
            fetcher.planes[1] = found.object.plane(&self.vram, 1, self.line, height);
        }
        fetcher.dot = (fetcher.dot + 1) % FETCH_DOTS;
        (fetcher.dot == 0).then_some(fetcher.planes)
    }
}

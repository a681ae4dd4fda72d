//! The two fetchers. Each takes six dots, and reads a register at the moment it uses it.

use crate::Ppu;
use crate::registers::Control;

/// The dots of a fetch.
pub(crate) const FETCH_DOTS: u8 = 6;
/// Each of its three reads takes two dots, and counts on the second.
const READ_TILE: u8 = 1;
const READ_LOW: u8 = 3;
const READ_HIGH: u8 = 5;

/// Fetches a row of a background or window tile, and holds it until the pipeline takes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileFetcher {
    pub dot: u8,
    pub tile: u8,
    pub planes: [u8; 2],
}

/// Fetches a row of an object while the pipeline stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ObjectFetcher {
    pub dot: u8,
    pub planes: [u8; 2],
}

impl Ppu {
    /// Runs for `dots`, in each of which but the last the pipeline shifts a pixel.
    #[inline(always)]
    pub(crate) fn run_tile_fetcher(&mut self, dots: u8) {
        let start = self.pipeline.tile_fetcher.dot;
        let span = start..start + dots;
        if span.contains(&READ_TILE) {
            let x = self.pipeline.x + (READ_TILE - start);
            self.pipeline.tile_fetcher.tile = self.vram[self.map_address(x)];
        }
        if span.contains(&READ_LOW) {
            self.pipeline.tile_fetcher.planes[0] = self.vram[self.tile_address()];
        }
        if span.contains(&READ_HIGH) {
            self.pipeline.tile_fetcher.planes[1] = self.vram[self.tile_address() + 1];
        }
        self.pipeline.tile_fetcher.dot = span.end.min(FETCH_DOTS);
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
    fn map_address(&self, x: u8) -> usize {
        let (map, column) = if self.window.active {
            (Control::WINDOW_MAP, self.pipeline.window_column % 32)
        } else {
            (
                Control::BACKGROUND_MAP,
                x.wrapping_add(self.registers.scx) / 8,
            )
        };
        self.registers.late_control.map_row(map, self.layer_y()) + usize::from(column)
    }

    #[inline(always)]
    fn tile_address(&self) -> usize {
        self.registers
            .late_control
            .tile_row(self.pipeline.tile_fetcher.tile, self.layer_y())
    }

    /// Works on the found object at `index`, and gives its planes on the fetch's last dot. The
    /// height is read again for each plane (mealybug `m3_lcdc_obj_size_change`).
    pub(crate) fn step_object_fetcher(&mut self, index: usize) -> Option<[u8; 2]> {
        let fetcher = &mut self.pipeline.object_fetcher;
        let found = &mut self.scan.objects_mut()[index];
        let height = self.registers.control.object_height();
        match fetcher.dot {
            READ_TILE => {
                // DMA's address wins over the PPU's.
                let address = self.dma_index.unwrap_or(found.slot * 4 + 2);
                let word = self.oam.as_chunks().0[usize::from(address / 2)];
                [found.object.tile, found.object.flags] = word;
                self.scan.latch = word;
            }
            READ_LOW => fetcher.planes[0] = found.object.plane(&self.vram, 0, self.line, height),
            READ_HIGH => fetcher.planes[1] = found.object.plane(&self.vram, 1, self.line, height),
            _ => {}
        }
        fetcher.dot = (fetcher.dot + 1) % FETCH_DOTS;
        (fetcher.dot == 0).then_some(fetcher.planes)
    }
}

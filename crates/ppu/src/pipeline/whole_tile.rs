//! The shortcut for a tile that nothing disturbs, on a line that something did: eight dots of the
//! pipeline at once.

use super::LAST_X;
use crate::Ppu;
use crate::cell::{self, Cell};
use crate::registers::Control;

pub(super) const TILE_DOTS: u64 = 8;

impl Ppu {
    /// Whether the FIFO, which has just taken a tile, will shift all of it out with no object,
    /// window edge or end of the line in the way.
    #[inline(always)]
    pub(super) fn can_shift_whole_tile(&self) -> bool {
        let (pipeline, registers, window) = (&self.pipeline, &self.registers, &self.window);
        let end = pipeline.x + 8;
        let next_object = self.scan.objects().get(usize::from(pipeline.next_object));
        pipeline.primed
            && pipeline.tile_fetcher.dot == 0
            && (pipeline.scrolled || registers.scx % 8 == 0)
            && end <= LAST_X
            && pipeline.object_fifo.planes == [0; 2]
            && next_object.is_none_or(|found| found.object.x >= end)
            && !window.x_matched
            && !(window.y_matched && (pipeline.x..end).contains(&registers.wx))
            && (registers.control.has(Control::WINDOW) || !window.active)
            && registers.control == registers.late_control
            && !self.reference
    }

    #[inline(always)]
    pub(super) fn shift_whole_tile(&mut self) {
        let (control, x) = (self.registers.control, self.pipeline.x);
        let layers_on = control.has(Control::BACKGROUND);
        let planes = if layers_on {
            self.pipeline.tile_fifo
        } else {
            [0; 2]
        };
        let row = self.screen.row(self.line);
        row.paint(
            x,
            Cell::MAX,
            cell::shades(self.registers.bgp, cell::from_planes(planes)),
        );
        row.mark_window(x, self.pipeline.tile_fifo_is_window && layers_on);

        if !control.has(Control::WINDOW) {
            self.pipeline.window_column = 0;
        }
        self.pipeline.scrolled = true;
        self.pipeline.object_fetcher.dot = 0;
        self.pipeline.object_fifo.owners = 0;
        // One pixel has gone by when the fetcher reads the map.
        self.pipeline.x = x + 1;
        self.fetch_whole_tile();
        self.pipeline.x = x + 8;
        self.take_tile();
    }
}

//! The shortcut for a line that something did disturb: the dots between disturbances, in which
//! only the background or the window moves, are run up to a tile at a time.

use super::LAST_X;
use crate::Ppu;
use crate::cell;
use crate::registers::Control;

impl Ppu {
    /// How many dots the FIFO will shift for before its tile ends, or an object, the window's
    /// edge or the end of the line is in the way.
    #[inline(always)]
    pub(super) fn plain_dots(&self) -> u8 {
        let (pipeline, registers, window) = (&self.pipeline, &self.registers, &self.window);
        let is_plain = pipeline.primed
            && (pipeline.scrolled || pipeline.tile_phase == registers.scx % 8)
            && pipeline.object_fifo.planes == [0; 2]
            && !window.x_matched
            && (registers.control.has(Control::WINDOW) || !window.active)
            && registers.control == registers.late_control
            && !self.reference;
        if !is_plain {
            return 0;
        }
        let mut end = LAST_X.min(pipeline.x + 8 - pipeline.tile_phase);
        if let Some(found) = self.scan.objects().get(usize::from(pipeline.next_object)) {
            end = end.min(found.object.x);
        }
        if window.y_matched && registers.wx >= pipeline.x {
            end = end.min(registers.wx);
        }
        end.saturating_sub(pipeline.x)
    }

    /// Runs at most [`plain_dots`](Self::plain_dots).
    #[inline(always)]
    pub(super) fn run_plain_dots(&mut self, dots: u8) {
        let (control, x) = (self.registers.control, self.pipeline.x);
        let layers_on = control.has(Control::BACKGROUND);
        let colours = if layers_on {
            cell::from_planes(self.pipeline.tile_fifo)
        } else {
            0
        };
        let shades = cell::shades(self.registers.bgp, colours);
        let is_window = self.pipeline.tile_fifo_is_window && layers_on;
        self.screen
            .row(self.line)
            .set_pixels(x, dots, shades, is_window);

        self.run_tile_fetcher(dots);
        let pipeline = &mut self.pipeline;
        if !control.has(Control::WINDOW) {
            pipeline.window_column = 0;
        }
        pipeline.scrolled = true;
        pipeline.object_fetcher.dot = 0;
        pipeline.object_fifo.owners = pipeline.object_fifo.owners.unbounded_shl((dots * 4).into());
        pipeline.tile_fifo = pipeline
            .tile_fifo
            .map(|plane| plane.unbounded_shl(dots.into()));
        pipeline.x += dots;
        pipeline.tile_phase += dots;
        if pipeline.tile_phase == 8 {
            self.take_tile();
        }
    }
}

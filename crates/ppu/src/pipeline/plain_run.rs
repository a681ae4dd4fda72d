//! The shortcut for a line that something did disturb: the dots between disturbances, in which
//! pixels move and no object is fetched, are run up to a tile at a time.

use super::{FIRST_X, LAST_X};
use crate::Ppu;
use crate::cell::{self, Cell};
use crate::registers::Control;

impl Ppu {
    /// How many dots the FIFO will shift for before an object, the window's edge or the end of
    /// the line is in the way.
    #[inline(always)]
    pub(super) fn plain_dots(&self) -> u8 {
        let (pipeline, registers, window) = (&self.pipeline, &self.registers, &self.window);
        let is_plain = pipeline.primed
            && (pipeline.scrolled || pipeline.tile_phase == registers.scx % 8)
            && !window.x_matched
            && (registers.control.has(Control::WINDOW) || !window.active)
            && registers.control == registers.late_control
            && !self.reference;
        if !is_plain {
            return 0;
        }
        let mut end = LAST_X;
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
    pub(super) fn run_plain_dots(&mut self, mut dots: u8) {
        self.plain_run_dots += u64::from(dots);
        self.pipeline.scrolled = true;
        self.pipeline.object_fetcher.dot = 0;
        while dots > 0 {
            let pipeline = &self.pipeline;
            let in_tile = dots.min(8 - pipeline.tile_phase);
            let has_objects = pipeline.object_fifo.planes != [0; 2];
            dots -= if in_tile == 8 && pipeline.tile_fetcher.dot == 0 && !has_objects {
                self.run_bare_tiles(dots / 8)
            } else {
                self.run_within_tile(in_tile)
            };
        }
    }

    /// The usual case, compiled with its length known. Gives the dots run.
    #[inline(never)]
    fn run_bare_tiles(&mut self, tiles: u8) -> u8 {
        self.pipeline.object_fifo.owners = 0;
        for _ in 0..tiles {
            let (colours, is_window) = self.layer_colours();
            let shades = cell::shades(self.registers.bgp, colours);
            self.screen
                .row(self.line)
                .set_pixels(self.pipeline.x, 8, shades, is_window);
            (self.pipeline.tile_phase, self.pipeline.tile_fetcher.dot) = (0, 0);
            self.shift_tile_fifo(8);
        }
        tiles * 8
    }

    #[inline(always)]
    fn run_within_tile(&mut self, dots: u8) -> u8 {
        let (colours, is_window) = self.layer_colours();
        let mut shades = cell::shades(self.registers.bgp, colours);
        if self.pipeline.object_fifo.planes != [0; 2] {
            shades = self.mix_objects(dots, colours, shades);
        }
        self.screen
            .row(self.line)
            .set_pixels(self.pipeline.x, dots, shades, is_window);
        let owners = &mut self.pipeline.object_fifo.owners;
        *owners = owners.unbounded_shl((dots * 4).into());
        self.shift_tile_fifo(dots);
        dots
    }

    /// The colours in the tile FIFO, and whether they show the window.
    #[inline(always)]
    fn layer_colours(&self) -> (Cell, bool) {
        if self.registers.control.has(Control::BACKGROUND) {
            (
                cell::from_planes(self.pipeline.tile_fifo),
                self.pipeline.tile_fifo_is_window,
            )
        } else {
            (0, false)
        }
    }

    /// Takes `dots` pixels from the object FIFO, and lays those that show over `shades`.
    #[inline(never)]
    fn mix_objects(&mut self, dots: u8, layer_colours: Cell, mut shades: Cell) -> Cell {
        let fifo = self.pipeline.object_fifo;
        self.pipeline.object_fifo.planes =
            fifo.planes.map(|plane| plane.unbounded_shl(dots.into()));
        if !self.registers.control.has(Control::OBJECTS) {
            return shades;
        }
        let colours = cell::from_planes(fifo.planes);
        for pixel in FIRST_X.saturating_sub(self.pipeline.x)..dots {
            let colour = colours >> (pixel * 2) & 3;
            if colour == 0 {
                continue;
            }
            let found = &mut self.scan.objects_mut()[(fifo.owners << (pixel * 4) >> 28) as usize];
            if layer_colours >> (pixel * 2) & 3 == 0 || !found.object.is_behind_background() {
                let shade = self.registers.obp[found.object.palette()] >> (colour * 2) & 3;
                shades = shades & !(3 << (pixel * 2)) | Cell::from(shade) << (pixel * 2);
                found.show_at(self.pipeline.x + pixel);
            }
        }
        shades
    }

    #[inline(always)]
    fn shift_tile_fifo(&mut self, dots: u8) {
        self.run_tile_fetcher(dots);
        let pipeline = &mut self.pipeline;
        if !self.registers.control.has(Control::WINDOW) {
            pipeline.window_column = 0;
        }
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

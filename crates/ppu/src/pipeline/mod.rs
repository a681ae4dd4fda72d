//! Mode 3, dot by dot: the specification of drawing.
//!
//! `x` counts pixels as OAM does, so the screen starts at 8 and the first tile fetched is shifted
//! out unseen. Fine scroll, the window and objects each hold `x` still for some dots.

mod plain_run;

use crate::Ppu;
use crate::fetcher::{FETCH_DOTS, ObjectFetcher, TileFetcher};
use crate::registers::Control;
use crate::scan::Scan;
use crate::stat;

/// The `x` of the screen's first pixel.
pub(crate) const FIRST_X: u8 = 8;
/// The `x` of its last.
pub(crate) const LAST_X: u8 = 167;

/// What the window remembers from line to line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    pub y_matched: bool,
    /// The last pixel shifted was at WX. With WX = 166 no pixel follows, so this lasts into the
    /// next line, all of which is then window.
    pub x_matched: bool,
    /// The fetcher reads the window's map.
    pub active: bool,
    pub row: u8,
}

impl Window {
    #[inline]
    pub fn start_line(&mut self, line: u8, control: Control) {
        self.end_activation();
        if line == 0 {
            self.row = 0;
        }
        self.follow(control);
    }

    /// Follows LCDC while nothing is being drawn.
    #[inline]
    pub fn follow(&mut self, control: Control) {
        if control.has(Control::WINDOW) {
            self.active |= self.x_matched;
        } else {
            self.end_activation();
        }
    }

    /// The row counts activations, not lines (mealybug `m3_lcdc_win_en_change_multiple`).
    #[inline]
    pub fn end_activation(&mut self) {
        self.row = self
            .row
            .wrapping_add(std::mem::take(&mut self.active).into());
    }
}

/// The next eight object pixels, leftmost in bit 7.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ObjectFifo {
    pub planes: [u8; 2],
    /// For each pixel, leftmost in the top four bits, which of the found objects it is from.
    pub owners: u32,
}

impl ObjectFifo {
    /// Pixels that an earlier object made opaque stay.
    fn merge(&mut self, planes: [u8; 2], owner: usize) {
        let free = !(self.planes[0] | self.planes[1]);
        self.planes = [0, 1].map(|plane| self.planes[plane] | planes[plane] & free);
        for pixel in (0..8).filter(|pixel| free >> pixel & 1 != 0) {
            self.owners = self.owners & !(0xF << (pixel * 4)) | (owner as u32) << (pixel * 4);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pipeline {
    pub x: u8,
    pub tile_fetcher: TileFetcher,
    pub object_fetcher: ObjectFetcher,
    pub window_column: u8,
    /// The next eight background or window pixels, leftmost in bit 7.
    pub tile_fifo: [u8; 2],
    pub tile_fifo_is_window: bool,
    pub object_fifo: ObjectFifo,
    /// False while the first tile of the line or of the window is awaited.
    pub primed: bool,
    /// The dots that the FIFO has run since it took a tile.
    pub tile_phase: u8,
    /// `tile_phase` has met SCX's low bits, so pixels move.
    pub scrolled: bool,
    /// The first found object that `x` has not passed.
    pub next_object: u8,
    /// An object at the last `x` has already let the HBlank source through.
    pub seemed_over: bool,
}

impl Pipeline {
    /// A lower bound on the dots that the line still takes.
    pub fn pixels_left(&self) -> u64 {
        u64::from(LAST_X - self.x) + 1
    }

    pub fn is_valid(&self, scan: &Scan) -> bool {
        let count = scan.objects().len();
        let opaque = self.object_fifo.planes[0] | self.object_fifo.planes[1];
        let owned = |pixel: u32| {
            opaque >> pixel & 1 == 0
                || ((self.object_fifo.owners >> (pixel * 4) & 0xF) as usize) < count
        };
        self.x <= LAST_X
            && self.tile_phase < 8
            && self.tile_fetcher.dot <= FETCH_DOTS
            && self.object_fetcher.dot < FETCH_DOTS
            && usize::from(self.next_object) <= count
            && (0..8).all(owned)
    }
}

#[inline(always)]
fn leftmost([low, high]: [u8; 2]) -> u8 {
    low >> 7 | high >> 7 << 1
}

impl Ppu {
    /// Runs for at most `dots`. If the line ends, gives the number that it took.
    pub(crate) fn run_pipeline(&mut self, dots: u64) -> Option<u64> {
        let mut left = dots;
        while left > 0 {
            let plain = left.min(self.plain_dots().into());
            if plain > 0 {
                self.run_plain_dots(plain as u8);
                left -= plain;
            } else {
                left -= 1;
                if self.step_pipeline() {
                    return Some(dots - left);
                }
            }
        }
        None
    }

    pub(crate) fn is_on_last_dot(&self) -> bool {
        self.pipeline.x == LAST_X && self.waiting_object().is_none()
    }

    /// Runs one dot, and says whether it was the line's last.
    #[inline(always)]
    fn step_pipeline(&mut self) -> bool {
        if self.is_on_last_dot() {
            self.output_pixel();
            return true;
        }
        if self.pipeline.x == LAST_X {
            self.glitch_hblank();
        }
        self.run_tile_fetcher(1);
        let window_on = self.registers.control.has(Control::WINDOW);
        if !window_on {
            // The tile in the FIFO is finished.
            self.window.end_activation();
            self.pipeline.window_column = 0;
        }
        let matched_before = self.window.x_matched;
        let tile_ready = self.pipeline.tile_fetcher.dot == FETCH_DOTS;
        if !self.pipeline.primed {
            if tile_ready {
                self.take_tile();
            }
        } else if let Some(index) = self.waiting_object() {
            // Both fetchers read VRAM, so the tile's goes first.
            if tile_ready {
                self.fetch_object(index);
            }
        } else {
            self.run_fifo();
        }
        // Enabled just after the match, the window starts a pixel late (mealybug
        // `m3_lcdc_win_en_change_multiple_wx`).
        if window_on && !self.window.active && (matched_before || self.window.x_matched) {
            self.window.active = true;
            self.pipeline.primed = false;
            self.pipeline.tile_fetcher.dot = 0;
        }
        false
    }

    /// An object at the last `x` is noticed a moment after the line seems over, which is long
    /// enough to request the HBlank interrupt.
    #[cold]
    fn glitch_hblank(&mut self) {
        if !std::mem::replace(&mut self.pipeline.seemed_over, true) {
            self.set_sources(stat::HBLANK, stat::HBLANK);
            self.set_sources(stat::HBLANK, 0);
        }
    }

    #[inline(always)]
    fn waiting_object(&self) -> Option<usize> {
        let index = usize::from(self.pipeline.next_object);
        let here = self.scan.objects().get(index)?.object.x == self.pipeline.x;
        (here && self.registers.control.has(Control::OBJECTS)).then_some(index)
    }

    fn fetch_object(&mut self, index: usize) {
        if let Some(planes) = self.step_object_fetcher(index) {
            self.scan.objects_mut()[index].fetched = Some(planes[0] | planes[1]);
            self.pipeline.object_fifo.merge(planes, index);
            self.pipeline.next_object += 1;
        }
    }

    #[inline(always)]
    fn take_tile(&mut self) {
        let pipeline = &mut self.pipeline;
        pipeline.tile_fifo = pipeline.tile_fetcher.planes;
        pipeline.tile_fifo_is_window = self.window.active;
        pipeline.window_column = pipeline
            .window_column
            .wrapping_add(self.window.active.into());
        pipeline.tile_fetcher.dot = 0;
        pipeline.tile_phase = 0;
        pipeline.primed = true;
    }

    #[inline(always)]
    fn run_fifo(&mut self) {
        // Switching objects off abandons a fetch.
        self.pipeline.object_fetcher.dot = 0;
        self.window.x_matched = self.window.y_matched && self.pipeline.x == self.registers.wx;
        self.pipeline.scrolled |= self.pipeline.tile_phase == self.registers.scx % 8;
        if self.pipeline.scrolled {
            self.shift_pixel();
        }
        if self.pipeline.tile_phase < 7 {
            self.pipeline.tile_phase += 1;
        } else if !(self.window.x_matched && self.pipeline.scrolled) {
            // A WX match holds the next tile back a dot even if no window starts, which inserts
            // a pixel of colour 0 (mealybug `m3_wx_4_change`). Until pixels move a match lasts,
            // and would hold it for ever.
            self.take_tile();
        }
    }

    #[inline(always)]
    fn shift_pixel(&mut self) {
        if self.pipeline.x >= FIRST_X {
            self.output_pixel();
        }
        let pipeline = &mut self.pipeline;
        pipeline.tile_fifo = pipeline.tile_fifo.map(|plane| plane << 1);
        pipeline.object_fifo.planes = pipeline.object_fifo.planes.map(|plane| plane << 1);
        pipeline.object_fifo.owners <<= 4;
        pipeline.x += 1;
        let passed = |index: u8| {
            self.scan
                .objects()
                .get(usize::from(index))
                .is_some_and(|found| found.object.x < pipeline.x)
        };
        while passed(pipeline.next_object) {
            pipeline.next_object += 1;
        }
    }

    #[inline(always)]
    fn output_pixel(&mut self) {
        let (pipeline, registers) = (&self.pipeline, &self.registers);
        // The LCD takes its first pixel late (mealybug `m3_lcdc_bg_en_change`).
        let control = if pipeline.x == FIRST_X {
            registers.control
        } else {
            registers.late_control
        };
        let layers_on = control.has(Control::BACKGROUND);
        let mut colour = if layers_on {
            leftmost(pipeline.tile_fifo)
        } else {
            0
        };
        let mut palette = registers.bgp;
        let object_colour = leftmost(pipeline.object_fifo.planes);

        if object_colour != 0 && control.has(Control::OBJECTS) {
            let found = &mut self.scan.objects_mut()[(pipeline.object_fifo.owners >> 28) as usize];
            if colour == 0 || !found.object.is_behind_background() {
                (colour, palette) = (object_colour, registers.obp[found.object.palette()]);
                found.show_at(pipeline.x);
            }
        }
        let shade = palette >> (colour * 2) & 3;
        let is_window = pipeline.tile_fifo_is_window && layers_on;
        self.screen
            .row(self.line)
            .set_pixel(pipeline.x, shade, is_window);
    }
}

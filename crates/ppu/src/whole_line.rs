//! The shortcut for a line that nothing disturbs: its length by formula, and its pixels in one
//! pass over cells. It must leave everything exactly as the pipeline would.

use crate::cell::{self, Cell};
use crate::fetcher::FETCH_DOTS;
use crate::object::planes;
use crate::pipeline::{FIRST_X, LAST_X};
use crate::registers::{Control, Registers};
use crate::row::{CELLS, spanned_cells};
use crate::{Object, Ppu};

/// The first fetch, then one dot for each `x`.
pub(crate) const SHORTEST_LINE: u64 = FETCH_DOTS as u64 + LAST_X as u64 + 1;

/// The cells across the screen, and enough more to fill whole vectors.
type Strip = [Cell; STRIP_CELLS];
const STRIP_CELLS: usize = CELLS.next_multiple_of(8);

// These two are vectorised only as functions of their own.
#[inline(never)]
fn apply_palette(palette: u8, strip: &mut Strip) {
    for cell in strip {
        *cell = cell::shades(palette, *cell);
    }
}

#[inline(never)]
fn scroll(strip: &mut Strip, fine: u8) {
    for index in 0..STRIP_CELLS {
        strip[index] = cell::straddling(strip[index], *strip.get(index + 1).unwrap_or(&0), fine);
    }
}

impl Ppu {
    /// The window's quirks at its extremes, and all that DMA does, are left to the pipeline.
    #[inline]
    pub(crate) fn can_draw_whole_line(&self) -> bool {
        let (wx, fine) = (self.registers.wx, self.registers.scx % 8);
        let window_is_plain = if !self.window.y_matched || wx >= LAST_X {
            true
        } else if self.registers.control.has(Control::WINDOW) {
            wx < LAST_X - 1 && (wx != 0 || fine == 0)
        } else {
            wx < LAST_X - 1 && (wx + fine) % 8 != 7
        };
        let at_last_x = self
            .scan
            .objects()
            .iter()
            .any(|found| found.object.x == LAST_X);
        window_is_plain
            && !at_last_x
            && !self.window.x_matched
            && !self.window.active
            && self.dma_index.is_none()
            && !self.reference
    }

    /// The `x` of the window's first pixel, if this line has one.
    #[inline]
    fn window_x(&self) -> Option<u8> {
        let shown = self.window.y_matched && self.registers.control.has(Control::WINDOW);
        (shown && self.registers.wx < LAST_X).then(|| self.registers.wx + 1)
    }

    /// The number of dots that the pipeline would take.
    #[inline(always)]
    pub(crate) fn whole_line_dots(&self) -> u64 {
        let (fine, window_x) = (self.registers.scx % 8, self.window_x());
        let mut extra = fine + if window_x.is_some() { FETCH_DOTS } else { 0 };
        if self.registers.control.has(Control::OBJECTS) {
            // The first object in a tile waits for the fetch of the next tile.
            let mut fetched_for = None;
            for found in self
                .scan
                .objects()
                .iter()
                .take_while(|found| !found.is_beyond_screen())
            {
                let (in_window, offset) = match (found.object.x, window_x) {
                    (x, Some(start)) if x >= start => (true, x - start),
                    (0, _) => (false, 0),
                    (x, _) => (false, x + fine),
                };
                let tile = Some((in_window, offset / 8));
                if std::mem::replace(&mut fetched_for, tile) != tile {
                    extra += (FETCH_DOTS - 1).saturating_sub(offset % 8);
                }
                extra += FETCH_DOTS;
            }
        }
        SHORTEST_LINE + u64::from(extra)
    }

    #[inline(always)]
    pub(crate) fn draw_whole_line(&mut self) {
        let Registers { control, bgp, .. } = self.registers;
        let window_x = self.window_x();
        let layers_on = control.has(Control::BACKGROUND);
        let mut colours = [0; STRIP_CELLS];
        if layers_on {
            self.draw_layers(&mut colours, window_x);
        }
        let mut shades = colours;
        apply_palette(bgp, &mut shades);
        self.screen
            .row(self.line)
            .fill(&shades[..CELLS], window_x.filter(|_| layers_on));
        if control.has(Control::OBJECTS) && !self.scan.objects().is_empty() {
            self.paint_objects(&colours);
        }
        self.window.active = window_x.is_some();
        self.whole_lines += 1;
    }

    /// The colours of the background, with the window over it.
    #[inline(always)]
    fn draw_layers(&self, colours: &mut Strip, window_x: Option<u8>) {
        let (scx, y) = (
            self.registers.scx,
            self.line.wrapping_add(self.registers.scy),
        );
        let Some(x) = window_x else {
            return self.draw_layer(colours, Control::BACKGROUND_MAP, scx, y);
        };
        self.draw_layer(
            colours,
            Control::WINDOW_MAP,
            FIRST_X.wrapping_sub(x),
            self.window.row,
        );
        if x > FIRST_X {
            let (mut under, edge) = ([0; STRIP_CELLS], usize::from((x - FIRST_X) / 8));
            self.draw_layer(&mut under, Control::BACKGROUND_MAP, scx, y);
            colours[..edge].copy_from_slice(&under[..edge]);
            colours[edge] ^= (colours[edge] ^ under[edge]) & !(Cell::MAX << (x % 8 * 2));
        }
    }

    /// A screen's width of a layer, from its pixel (`x`, `y`) on.
    #[inline(never)]
    fn draw_layer(&self, colours: &mut Strip, map: u8, x: u8, y: u8) {
        let control = self.registers.control;
        let map_row: [u8; 32] = self.vram.as_chunks().0[control.map_row(map, y) / 32];
        let wrapped = [map_row; 2];
        let tiles = &wrapped.as_flattened()[usize::from(x / 8)..][..=CELLS];
        let rows = self.tile_cells.rows(control, y);
        for (cell, &tile) in colours.iter_mut().zip(tiles) {
            *cell = rows[usize::from(tile)];
        }
        if !x.is_multiple_of(8) {
            scroll(colours, x);
        }
    }

    #[inline(never)]
    fn paint_objects(&mut self, layers: &Strip) {
        let height = self.registers.control.object_height();
        let row = self.screen.row(self.line);
        let mut latch = self.scan.latch;
        // The pixels from `last_x` on that earlier objects, or the screen's left edge, have taken.
        let (mut last_x, mut taken) = (0, 0xFF_u8);
        for found in self.scan.objects_mut() {
            if found.is_beyond_screen() {
                break;
            }
            let x = found.object.x;
            // The position is as scanned, which OAM may no longer hold.
            let Object { tile, flags, .. } = Object::in_slot(&self.oam, found.slot.into());
            let object = Object {
                tile,
                flags,
                ..found.object
            };
            let planes = planes(&self.vram, object, self.line, height);
            let opaque = planes[0] | planes[1];
            taken = taken.unbounded_shl((x - last_x).into());
            let beyond_edge = 0xFF_u8.unbounded_shr((LAST_X + 1 - x).into());
            let mut visible = opaque & !taken & !beyond_edge;
            (last_x, taken) = (x, taken | opaque);
            if object.is_behind_background() {
                let [left, right] = spanned_cells(x).map(|index| *layers.get(index).unwrap_or(&0));
                visible &= !cell::opaque(cell::straddling(left, right, x));
            }
            if visible != 0 {
                let palette = self.registers.obp[object.palette()];
                row.paint(
                    x,
                    cell::mask(visible),
                    cell::shades(palette, cell::from_planes(planes)),
                );
            }
            latch = [tile, flags];
            (found.object, found.fetched, found.visible) = (object, Some(opaque), visible);
        }
        self.scan.latch = latch;
    }
}

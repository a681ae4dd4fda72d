//! The shortcut for a line that nothing disturbs: its length by formula, and its pixels in one
//! pass over cells. It must leave everything exactly as the pipeline would.

use crate::cell::{self, Cell};
use crate::fetcher::FETCH_DOTS;
use crate::object::planes;
use crate::pipeline::{FIRST_X, LAST_X};
use crate::registers::{Control, Registers};
use crate::row::{CELLS, spanned_cells};
use crate::scan::Found;
use crate::{Object, Ppu};

/// The first fetch, then one dot for each `x`.
pub(crate) const SHORTEST_LINE: u64 = FETCH_DOTS as u64 + LAST_X as u64 + 1;

/// The cells across the screen, and enough more to fill whole vectors.
type Strip = [Cell; STRIP_CELLS];
const STRIP_CELLS: usize = CELLS.next_multiple_of(8);

/// Gives each colour the shade of its own number.
const PLAIN_PALETTE: u8 = 0b11_10_01_00;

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

/// What happens to the background at the `x` after WX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Seam {
    None,
    /// The window starts at this `x`.
    Window(u8),
    /// The window is off, but WX meets the end of a tile. A pixel of colour 0 is put in at this
    /// `x`, and the rest of the line moves right.
    Gap(u8),
}

impl Seam {
    #[inline(always)]
    fn window_x(self) -> Option<u8> {
        match self {
            Self::Window(x) => Some(x),
            _ => None,
        }
    }
}

/// All that a line's background and window are drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    /// In one word, to be compared at once.
    registers: u64,
    vram_changes: u64,
}

impl Recipe {
    /// No line is drawn from this one, in which LCDC has the LCD off.
    pub const NONE: Self = Self {
        registers: 0,
        vram_changes: 0,
    };
}

impl Ppu {
    /// An object at the last `x`, and one that is fetched during DMA, are left to the pipeline.
    #[inline]
    pub(crate) fn can_draw_whole_line(&self) -> bool {
        let is_odd = |found: &Found| found.object.x == LAST_X || self.dma_index.is_some();
        self.window_is_plain()
            && !self.window.active
            && !self.scan.objects().iter().any(is_odd)
            && !self.reference
    }

    /// So are the window's quirks at its extremes.
    #[inline(always)]
    pub(crate) fn window_is_plain(&self) -> bool {
        let Registers {
            control, wx, scx, ..
        } = self.registers;
        let is_extreme =
            wx == LAST_X - 1 || wx == 0 && !scx.is_multiple_of(8) && control.has(Control::WINDOW);
        !(self.window.x_matched || self.window.y_matched && is_extreme)
    }

    #[inline(always)]
    fn seam(&self) -> Seam {
        let Registers {
            control, wx, scx, ..
        } = self.registers;
        if !self.window.y_matched || wx >= LAST_X {
            Seam::None
        } else if control.has(Control::WINDOW) {
            Seam::Window(wx + 1)
        } else if (wx + scx % 8) % 8 == 7 {
            Seam::Gap(wx + 1)
        } else {
            Seam::None
        }
    }

    /// The number of dots that the pipeline would take.
    #[inline(always)]
    pub(crate) fn whole_line_dots(&self) -> u64 {
        let (fine, seam) = (self.registers.scx % 8, self.seam());
        let mut extra = fine + seam.window_x().map_or(0, |_| FETCH_DOTS);
        if self.registers.control.has(Control::OBJECTS) {
            // The first object in a tile waits for the fetch of the next tile.
            let mut fetched_for = None;
            for found in self
                .scan
                .objects()
                .iter()
                .take_while(|found| !found.is_beyond_screen())
            {
                let (in_window, offset) = match (found.object.x, seam) {
                    (x, Seam::Window(start)) if x >= start => (true, x - start),
                    (x, Seam::Gap(start)) if x >= start => (false, x + fine - 1),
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
        if self.registers.control.has(Control::OBJECTS) && !self.scan.objects().is_empty() {
            let colours = self.fill_row(Recipe::NONE);
            self.paint_objects(&colours);
        } else {
            self.draw_bare_row();
        }
        self.finish_whole_line();
    }

    /// Draws a line that has no objects, unless its row still holds just that from an earlier
    /// picture.
    #[inline(always)]
    pub(crate) fn draw_bare_row(&mut self) {
        let Registers {
            control,
            scy,
            scx,
            wx,
            bgp,
            ..
        } = self.registers;
        let (has_window, row) = (self.window.y_matched.into(), self.window.row);
        let recipe = Recipe {
            registers: u64::from_le_bytes([control.0, scy, scx, wx, bgp, has_window, 0, row]),
            vram_changes: self.vram_changes,
        };
        if *self.screen.recipe(self.line) != recipe {
            self.fill_row(recipe);
        }
    }

    #[inline(always)]
    pub(crate) fn finish_whole_line(&mut self) {
        self.window.active = self.seam().window_x().is_some();
        self.whole_lines += 1;
    }

    /// Draws the background and the window, and gives their colours.
    #[inline(never)]
    fn fill_row(&mut self, recipe: Recipe) -> Strip {
        let Registers { control, bgp, .. } = self.registers;
        let mut colours = [0; STRIP_CELLS];
        let mut window_x = None;
        if control.has(Control::BACKGROUND) {
            window_x = self.seam().window_x();
            self.draw_layers(&mut colours);
        }
        let mut shades = colours;
        if bgp != PLAIN_PALETTE {
            apply_palette(bgp, &mut shades);
        }
        self.screen.row(self.line).fill(&shades[..CELLS], window_x);
        *self.screen.recipe(self.line) = recipe;
        colours
    }

    /// The colours of the background, and of what follows the seam.
    #[inline(always)]
    fn draw_layers(&self, colours: &mut Strip) {
        let Registers { scx, scy, .. } = self.registers;
        let y = self.line.wrapping_add(scy);
        let x = match self.seam() {
            Seam::None => return self.draw_layer(colours, Control::BACKGROUND_MAP, scx, y),
            Seam::Window(x) => {
                let left = FIRST_X.wrapping_sub(x);
                self.draw_layer(colours, Control::WINDOW_MAP, left, self.window.row);
                x
            }
            Seam::Gap(x) => {
                self.draw_layer(colours, Control::BACKGROUND_MAP, scx.wrapping_sub(1), y);
                if let Some(column) = x.checked_sub(FIRST_X) {
                    colours[usize::from(column / 8)] &= !(3 << (column % 8 * 2));
                }
                x
            }
        };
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

//! The shortcut for a line that nothing disturbs: its length by formula, and its pixels in one
//! pass over bit planes. It must leave everything exactly as the pipeline would.

use std::array::from_fn;

use crate::fetcher::FETCH_DOTS;
use crate::frame::{Plane, Row};
use crate::object::planes;
use crate::pipeline::{FIRST_X, LAST_X};
use crate::registers::Control;
use crate::{Object, Ppu};

/// The first fetch, then one dot for each `x`.
pub(crate) const SHORTEST_LINE: u64 = FETCH_DOTS as u64 + LAST_X as u64 + 1;

/// One bit for each `x` of the pipeline, from the top bit of the first word.
type Bits = [u64; 3];

/// Moves bits to the right by fewer than 192.
#[inline(always)]
fn shifted(bits: Bits, by: u8) -> Bits {
    let [a, b, c] = match by / 64 {
        0 => bits,
        1 => [0, bits[0], bits[1]],
        _ => [0, 0, bits[0]],
    };
    let join =
        |left: u64, right: u64| ((u128::from(left) << 64 | u128::from(right)) >> (by % 64)) as u64;
    [join(0, a), join(a, b), join(b, c)]
}

/// One plane of the shades that `palette` gives to the colours in `low` and `high`.
#[inline(always)]
fn shade_plane(palette: u8, plane: u8, low: u64, high: u64) -> u64 {
    let [c0, c1, c2, c3] =
        from_fn(|colour| 0u64.wrapping_sub(u64::from(palette >> (colour as u8 * 2 + plane) & 1)));
    let select = |mask: u64, set: u64, clear: u64| clear ^ (set ^ clear) & mask;
    select(high, select(low, c3, c2), select(low, c1, c0))
}

/// [`Bits`] as bytes, in which eight pixels from any `x` lie within one pair.
#[derive(Clone, Copy, Default)]
struct Strip([u8; 24]);

impl Strip {
    #[inline(always)]
    fn new(bits: Bits) -> Self {
        let mut strip = Self::default();
        strip
            .0
            .copy_from_slice(bits.map(u64::to_be_bytes).as_flattened());
        strip
    }

    #[inline(always)]
    fn eight_from(&self, x: u8) -> u8 {
        let at = usize::from(x / 8);
        (u16::from_be_bytes([self.0[at], self.0[at + 1]]) << (x % 8) >> 8) as u8
    }

    #[inline(always)]
    fn paint(&mut self, x: u8, mask: u8, bits: u8) {
        let at = usize::from(x / 8);
        let [mask, bits] = [mask, bits].map(|byte| (u16::from(byte) << 8 >> (x % 8)).to_be_bytes());
        for half in 0..2 {
            self.0[at + half] ^= (self.0[at + half] ^ bits[half]) & mask[half];
        }
    }

    #[inline(always)]
    fn on_screen(&self) -> Plane {
        from_fn(|byte| self.0[byte + usize::from(FIRST_X / 8)])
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
    #[inline]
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

    #[inline]
    pub(crate) fn draw_whole_line(&mut self) {
        let registers = self.registers;
        let window_x = self.window_x();
        let ([low, high], window) = if registers.control.has(Control::BACKGROUND) {
            self.layers(window_x)
        } else {
            Default::default()
        };
        let mut shades = [0, 1].map(|plane| {
            Strip::new(from_fn(|i| {
                shade_plane(registers.bgp, plane, low[i], high[i])
            }))
        });
        if registers.control.has(Control::OBJECTS) && !self.scan.objects().is_empty() {
            self.paint_objects(&mut shades, &Strip::new(from_fn(|i| low[i] | high[i])));
        }
        *self.screen.row(self.line) = Row {
            low: shades[0].on_screen(),
            high: shades[1].on_screen(),
            window: Strip::new(window).on_screen(),
        };
        self.window.active = window_x.is_some();
        self.whole_lines += 1;
    }

    /// The colours of the background with the window over it, and where the window is.
    #[inline(always)]
    fn layers(&self, window_x: Option<u8>) -> ([Bits; 2], Bits) {
        let (scx, y) = (
            self.registers.scx,
            self.line.wrapping_add(self.registers.scy),
        );
        let background = || self.layer(Control::BACKGROUND_MAP, scx / 8, y, FIRST_X - scx % 8);
        let Some(x) = window_x else {
            return (background(), Bits::default());
        };
        let mask = shifted([u64::MAX; 3], x);
        let mut colours = self.layer(Control::WINDOW_MAP, 0, self.window.row, x);
        if x > FIRST_X {
            let under = background();
            colours = from_fn(|plane| from_fn(|i| colours[plane][i] | under[plane][i] & !mask[i]));
        }
        (colours, mask)
    }

    /// The planes of row `y` of a layer, from `column` of its map on, placed at `x`.
    #[inline(always)]
    fn layer(&self, map: u8, column: u8, y: u8, x: u8) -> [Bits; 2] {
        const TILES: usize = 21;
        let control = self.registers.control;
        let tiles = &self.vram[control.map_row(map, y)..][..32];
        let mut planes = [Bits::default(); 2];
        for i in 0..TILES {
            let address = control.tile_row(tiles[(usize::from(column) + i) % 32], y);
            for (plane, bits) in planes.iter_mut().enumerate() {
                bits[i / 8] |= u64::from(self.vram[address + plane]) << (56 - i % 8 * 8);
            }
        }
        planes.map(|bits| shifted(bits, x))
    }

    fn paint_objects(&mut self, shades: &mut [Strip; 2], opaque_layers: &Strip) {
        const SCREEN: Bits = [
            u64::MAX >> FIRST_X,
            u64::MAX,
            !(u64::MAX >> (LAST_X + 1 - 128)),
        ];
        let height = self.registers.control.object_height();
        let mut free = Strip::new(SCREEN);
        let mut latch = self.scan.latch;
        for found in self.scan.objects_mut() {
            if found.is_beyond_screen() {
                break;
            }
            let x = found.object.x;
            let object = Object::in_slot(&self.oam, found.slot.into());
            let [low, high] = planes(&self.vram, object, self.line, height);
            let mut visible = (low | high) & free.eight_from(x);
            free.paint(x, visible, 0);
            if object.is_behind_background() {
                visible &= !opaque_layers.eight_from(x);
            }
            let palette = self.registers.obp[object.palette()];
            for (plane, strip) in (0..).zip(shades.iter_mut()) {
                strip.paint(
                    x,
                    visible,
                    shade_plane(palette, plane, low.into(), high.into()) as u8,
                );
            }
            latch = [object.tile, object.flags];
            [found.object.tile, found.object.flags] = latch;
            (found.fetched, found.visible) = (Some(low | high), visible);
        }
        self.scan.latch = latch;
    }
}

//! Shapes and text, in an image's own pixels. Everything is clipped to the image.
//!
//! Nothing is anti-aliased: edges stay on the game's pixel grid, and GIFs need few colours.

use hitbox::{Point, Rect};

use super::{Image, Pixel};
use crate::font::Font;
use crate::palette::rgb;

/// A colour, and how much of what is under it it hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ink {
    pub colour: [u8; 3],
    /// Out of [`OPAQUE`].
    cover: u16,
}

const OPAQUE: u16 = 256;

impl Ink {
    /// An opaque ink, from `0xRRGGBB`.
    pub const fn new(hex: u32) -> Self {
        Self::of(rgb(hex))
    }

    pub const fn of(colour: [u8; 3]) -> Self {
        let cover = OPAQUE;
        Self { colour, cover }
    }

    /// The same colour, hiding `percent` of what is under it.
    pub const fn at(self, percent: u16) -> Self {
        let cover = OPAQUE * percent / 100;
        Self { cover, ..self }
    }

    fn solid(self) -> Pixel {
        let [red, green, blue] = self.colour;
        [red, green, blue, u8::MAX]
    }

    /// Paints `length` pixels out of every `stride`.
    #[inline(always)]
    fn paint_rows(self, pixels: &mut [Pixel], length: usize, stride: usize) {
        let mut start = 0;
        while let Some(row) = pixels.get_mut(start..start + length) {
            self.paint(row);
            start += stride;
        }
    }

    #[inline(always)]
    fn paint(self, pixels: &mut [Pixel]) {
        let solid = self.solid();
        if self.cover == OPAQUE {
            return pixels.fill(solid);
        }
        // Four pixels at a time, which the compiler turns into vector instructions.
        let added = [solid.map(|channel| u16::from(channel) * self.cover); 4];
        let blend = |pixels: &mut [Pixel]| {
            for (channel, added) in pixels
                .as_flattened_mut()
                .iter_mut()
                .zip(added.as_flattened())
            {
                *channel = ((u16::from(*channel) * (OPAQUE - self.cover) + added) / OPAQUE) as u8;
            }
        };
        let (fours, rest) = pixels.as_chunks_mut::<4>();
        fours.iter_mut().for_each(|four| blend(four));
        rest.iter_mut()
            .for_each(|one| blend(std::slice::from_mut(one)));
    }
}

/// The rectangle of this size with its top left pixel at `corner`.
pub(super) fn rect_at(corner: Point, width: i32, height: i32) -> Rect {
    Rect::new(0, 0, width - 1, height - 1).moved(corner)
}

/// Draws on an image.
pub(super) struct Canvas<'a>(pub &'a mut Image);

impl Canvas<'_> {
    pub fn bounds(&self) -> Rect {
        let size = self.0.size();
        rect_at(Point::default(), size.width as i32, size.height as i32)
    }

    fn clip(&self, rect: Rect) -> Option<Rect> {
        let clipped = rect.intersection(self.bounds());
        clipped.filter(|rect| rect.width() > 0 && rect.height() > 0)
    }

    pub fn fill(&mut self, rect: Rect, ink: Ink) {
        let Some(rect) = self.clip(rect).filter(|_| ink.cover > 0) else {
            return;
        };
        let width = self.0.size().width as usize;
        let [first, last] =
            [(rect.x1, rect.y1), (rect.x2, rect.y2)].map(|(x, y)| y as usize * width + x as usize);
        let pixels = &mut self.0.pixels_mut()[first..=last];
        // Each arm is compiled for its own case, which most of an overlay's marks are.
        match (rect.width() as usize, ink.cover) {
            (1, OPAQUE) => ink.paint_rows(pixels, 1, width),
            (length, OPAQUE) => ink.paint_rows(pixels, length, width),
            (length, _) => ink.paint_rows(pixels, length, width),
        }
    }

    /// A fill with its corners cut by `radius` pixels.
    pub fn fill_rounded(&mut self, rect: Rect, radius: i32, ink: Ink) {
        let Rect { x1, y1, x2, y2 } = rect;
        self.fill(Rect::new(x1, y1 + radius, x2, y2 - radius), ink);
        for row in 0..radius {
            let rise = f64::from(radius - row) - 0.25;
            let inset = radius - (f64::from(radius).powi(2) - rise * rise).sqrt() as i32;
            for y in [y1 + row, y2 - row] {
                self.fill(Rect::new(x1 + inset, y, x2 - inset, y), ink);
            }
        }
    }

    /// A border just inside `rect`.
    pub fn outline(&mut self, rect: Rect, thickness: i32, ink: Ink) {
        for side in sides(rect, thickness) {
            self.fill(side, ink);
        }
    }

    /// A broken border just inside `rect`.
    pub fn dashes(&mut self, rect: Rect, thickness: i32, dash: i32, ink: Ink) {
        for (index, side) in sides(rect, thickness).into_iter().enumerate() {
            self.pattern(side, ink, |at| {
                let along = [at.x - rect.x1, at.y - rect.y1][index / 2];
                along % (dash + (dash + 1) / 2) < dash
            });
        }
    }

    /// Diagonal stripes, `period` pixels apart. They move with the rectangle.
    pub fn hatch(&mut self, rect: Rect, thickness: i32, period: i32, ink: Ink) {
        let Some(shown) = self.clip(rect) else { return };
        let width = self.0.size().width as usize;
        for y in shown.y1..=shown.y2 {
            let row = &mut self.0.pixels_mut()[y as usize * width..];
            let first = shown.x1 - (shown.x1 - rect.x1 + y - rect.y1) % period;
            for start in (first..=shown.x2).step_by(period as usize) {
                let (x1, end) = (start.max(shown.x1), (start + thickness).min(shown.x2 + 1));
                ink.paint(&mut row[x1 as usize..end.max(x1) as usize]);
            }
        }
    }

    fn pattern(&mut self, rect: Rect, ink: Ink, is_inked: impl Fn(Point) -> bool) {
        let Some(rect) = self.clip(rect) else { return };
        let width = self.0.size().width as usize;
        for y in rect.y1..=rect.y2 {
            for x in (rect.x1..=rect.x2).filter(|&x| is_inked(Point::new(x, y))) {
                let index = y as usize * width + x as usize;
                ink.paint(&mut self.0.pixels_mut()[index..=index]);
            }
        }
    }

    pub fn line(&mut self, from: Point, to: Point, thickness: i32, ink: Ink) {
        let pen = |at| {
            rect_at(
                at - Point::new(thickness / 2, thickness / 2),
                thickness,
                thickness,
            )
        };
        self.sweep(pen(from), pen(to), ink);
    }

    /// Fills all that a rectangle passes over on its straight way from `from` to `to`.
    pub fn sweep(&mut self, from: Rect, to: Rect, ink: Ink) {
        let Some(rows) = self.clip(from.union(to)) else {
            return;
        };
        let between = |a: i32, b: i32, time: f64| a + (f64::from(b - a) * time).round() as i32;
        for y in rows.y1..=rows.y2 {
            // The part of the way for which the top is above this row and the bottom below it.
            let (top_first, top_last) = times_not_above(from.y1 - y, to.y1 - y);
            let (bottom_first, bottom_last) = times_not_above(y - from.y2, y - to.y2);
            let [first, last] = [top_first.max(bottom_first), top_last.min(bottom_last)];
            let left = between(from.x1, to.x1, first).min(between(from.x1, to.x1, last));
            let right = between(from.x2, to.x2, first).max(between(from.x2, to.x2, last));
            self.fill(Rect::new(left, y, right, y), ink);
        }
    }

    pub fn text(&mut self, corner: Point, text: &str, font: Font, ink: Ink) {
        let is_plain = font.zoom == 1 && ink.cover == OPAQUE;
        let (bounds, width) = (self.bounds(), self.0.size().width as usize);
        for (index, letter) in (0..).zip(text.chars()) {
            let corner = corner + Point::new(index * font.pitch(), 0);
            let dots = font.face.dots(letter).iter();
            // Most of an overlay's dots are single pixels of a letter that is all in view.
            if is_plain && bounds.union(rect_at(corner, font.pitch(), font.height())) == bounds {
                let pixels =
                    &mut self.0.pixels_mut()[corner.y as usize * width + corner.x as usize..];
                dots.for_each(|&[x, y]| {
                    pixels[usize::from(y) * width + usize::from(x)] = ink.solid()
                });
            } else {
                for offset in dots
                    .map(|&[x, y]| Point::new(i32::from(x) * font.zoom, i32::from(y) * font.zoom))
                {
                    self.fill(rect_at(corner + offset, font.zoom, font.zoom), ink);
                }
            }
        }
    }
}

/// The top, bottom, left and right of a border, which do not overlap.
fn sides(rect: Rect, thickness: i32) -> [Rect; 4] {
    let Rect { x1, y1, x2, y2 } = rect;
    let (top, left) = (y2.min(y1 + thickness - 1), x2.min(x1 + thickness - 1));
    let bottom = (y2 - thickness).max(top) + 1;
    let right = (x2 - thickness).max(left) + 1;
    [
        Rect::new(x1, y1, x2, top),
        Rect::new(x1, bottom, x2, y2),
        Rect::new(x1, top + 1, left, bottom - 1),
        Rect::new(right, top + 1, x2, bottom - 1),
    ]
}

/// The first and last time, from 0 to 1, at which a value on its way from `start` to `end` would
/// round to zero or less.
fn times_not_above(start: i32, end: i32) -> (f64, f64) {
    let crossing = ((0.5 - f64::from(start)) / f64::from(end - start)).clamp(0.0, 1.0);
    match end.cmp(&start) {
        std::cmp::Ordering::Less => (crossing, 1.0),
        std::cmp::Ordering::Equal => (0.0, 1.0),
        std::cmp::Ordering::Greater => (0.0, crossing),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    const HALF_WHITE: Ink = Ink::new(0xFFFFFF).at(50);

    /// A 6x4 drawing in half-white ink: `#` where it went once, and `!` where more often.
    fn drawing(draw: impl FnOnce(&mut Canvas)) -> Vec<String> {
        let (width, height) = (6, 4);
        let mut image = Image::new(Size { width, height });
        draw(&mut Canvas(&mut image));
        let sign = |pixel: &Pixel| match pixel[0] {
            0 => '.',
            127 => '#',
            _ => '!',
        };
        (0..4)
            .map(|y| image.row(y).iter().map(sign).collect())
            .collect()
    }

    #[test]
    fn an_outline_lies_inside_its_rectangle_and_is_clipped() {
        let rows = drawing(|canvas| canvas.outline(Rect::new(-2, 1, 3, 3), 1, HALF_WHITE));
        assert_eq!(rows, ["......", "####..", "...#..", "####.."]);
    }

    #[test]
    fn an_outline_thicker_than_its_rectangle_paints_each_pixel_once() {
        let rows = drawing(|canvas| canvas.outline(Rect::new(1, 1, 3, 2), 5, HALF_WHITE));
        assert_eq!(rows, ["......", ".###..", ".###..", "......"]);
    }

    #[test]
    fn a_sweep_covers_both_ends_and_the_way_between() {
        let (from, to) = (Rect::new(0, 0, 1, 1), Rect::new(4, 2, 5, 3));
        for (from, to) in [(from, to), (to, from)] {
            let rows = drawing(|canvas| canvas.sweep(from, to, HALF_WHITE));
            assert_eq!(rows, ["###...", "#####.", ".#####", "...###"]);
        }
    }
}

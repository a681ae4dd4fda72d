//! The opaque pixels of objects: their bounds, and where two objects share them.

use ppu::{DrawnObject, HEIGHT, WIDTH};

use crate::{Point, Rect};

/// The smallest rectangle around an object's opaque pixels.
pub(crate) fn opaque_bounds(drawn: &DrawnObject) -> Option<Rect> {
    let rows = u128::from_le_bytes(drawn.opaque);
    let columns = drawn.opaque.iter().fold(0, |all, row| all | row);
    (columns != 0).then(|| {
        let (left, right) = (columns.leading_zeros(), 7 - columns.trailing_zeros());
        let (top, bottom) = (rows.trailing_zeros() / 8, 15 - rows.leading_zeros() / 8);
        Rect::new(left as i32, top as i32, right as i32, bottom as i32)
            .moved(Rect::of_object(drawn).corner())
    })
}

/// The screen positions of an object's opaque pixels.
pub(crate) fn opaque_pixels(drawn: &DrawnObject) -> impl Iterator<Item = Point> {
    let cell = Rect::of_object(drawn);
    (cell.y1..)
        .zip(drawn.opaque)
        .flat_map(move |(y, row)| set_bits(row, cell.x1, y))
}

fn set_bits(mut row: u8, left: i32, y: i32) -> impl Iterator<Item = Point> {
    std::iter::from_fn(move || {
        let column = (row != 0).then(|| row.leading_zeros())?;
        row ^= 0x80 >> column;
        Some(Point::new(left + column as i32, y))
    })
}

/// Collects the pixels on which objects meet, each only once.
#[derive(Clone, Debug)]
pub(crate) struct Overlap {
    /// One bit for each pixel of the screen.
    seen: Vec<u64>,
    is_blank: bool,
}

impl Default for Overlap {
    fn default() -> Self {
        Self {
            seen: vec![0; (WIDTH * HEIGHT).div_ceil(64)],
            is_blank: true,
        }
    }
}

impl Overlap {
    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_blank, true) {
            self.seen.fill(0);
        }
    }

    /// Adds the screen pixels on which both are opaque to `found`. True if there are any.
    pub fn add(&mut self, one: &DrawnObject, other: &DrawnObject, found: &mut Vec<Point>) -> bool {
        let (a, b) = (Rect::of_object(one), Rect::of_object(other));
        let Some(shared) = a
            .intersection(b)
            .and_then(|both| both.intersection(Rect::SCREEN))
        else {
            return false;
        };
        let columns = 0xFF << (8 - shared.width());
        let mut met = false;
        for y in shared.y1..=shared.y2 {
            let row = |drawn: &DrawnObject, cell: Rect| {
                drawn.opaque[(y - cell.y1) as usize] << (shared.x1 - cell.x1)
            };
            for point in set_bits(row(one, a) & row(other, b) & columns, shared.x1, y) {
                met = true;
                let index = point.y as usize * WIDTH + point.x as usize;
                let (word, bit) = (&mut self.seen[index / 64], 1 << (index % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    found.push(point);
                }
            }
        }
        self.is_blank &= !met;
        met
    }
}

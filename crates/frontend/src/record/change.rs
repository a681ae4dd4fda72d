//! The difference between two pictures of an animation.

use std::ops::Range;

use overlay::{Image, Pixel};

/// Stands for a pixel that is as it was.
pub(super) const UNCHANGED: Pixel = [0; 4];

/// The smallest rectangle that holds every changed pixel. It is never empty.
pub(super) struct Change {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Pixel>,
}

impl Change {
    pub fn between(old: Option<&Image>, new: &Image) -> Self {
        let size = new.size();
        let (columns, rows) = match old {
            Some(old) => changed_area(old, new).unwrap_or((0..1, 0..1)),
            None => (0..size.width as usize, 0..size.height as usize),
        };
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        for y in rows.clone() {
            let row = &new.row(y)[columns.clone()];
            match old {
                Some(old) => {
                    let pairs = row.iter().zip(&old.row(y)[columns.clone()]);
                    pixels
                        .extend(pairs.map(|(new, old)| if new == old { UNCHANGED } else { *new }));
                }
                None => pixels.extend_from_slice(row),
            }
        }
        Self {
            left: columns.start as u32,
            top: rows.start as u32,
            width: columns.len() as u32,
            height: rows.len() as u32,
            pixels,
        }
    }
}

/// The columns and rows in which the pictures differ.
fn changed_area(old: &Image, new: &Image) -> Option<(Range<usize>, Range<usize>)> {
    (0..new.size().height as usize)
        .filter(|&y| old.row(y) != new.row(y))
        .filter_map(|y| {
            let differs = || old.row(y).iter().zip(new.row(y)).map(|(a, b)| a != b);
            let first = differs().position(|differs| differs)?;
            let last = differs().rposition(|differs| differs)?;
            Some((first..last + 1, y..y + 1))
        })
        .reduce(|(columns, rows), (more, row)| {
            let columns = columns.start.min(more.start)..columns.end.max(more.end);
            (columns, rows.start..row.end)
        })
}

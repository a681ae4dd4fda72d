//! Turns the cells of a map, or the tiles of the background, into a few rectangles.

use bus::Machine;
use symbols::Place;

use super::view::Band;
use crate::profile::level::Map;
use crate::profile::value::{Amount, Sample, Value};
use crate::{Point, Rect};

/// A map, with all that it reads from memory as it was for one picture.
pub(super) struct Grid<'a> {
    map: &'a Map,
    first: Place,
    flags: Option<Place>,
    /// The first cell's corner on screen.
    origin: Point,
    size: Point,
    /// From a column to the next, and from a row to the next.
    steps: [i64; 2],
}

impl<'a> Grid<'a> {
    /// None while the game has no map.
    pub fn new(map: &'a Map, sample: &Sample, camera: Point) -> Option<Self> {
        let read = |amount: Option<&Amount>, default| {
            amount.map_or(Some(default), |it| it.read(sample, 0))
        };
        let place = |table: &Value, bank: Option<&Amount>| {
            let address = table.address_in(sample, 0)?;
            let named = table.at.fixed().and_then(|place| place.bank);
            Some(match bank.or(table.bank.as_ref()) {
                Some(bank) => Place::new(Some(bank.read(sample, 0)? as u16), address),
                None => Place {
                    bank: named,
                    address,
                },
            })
        };
        let size = Point::new(map.columns.read(sample, 0)?, map.rows.read(sample, 0)?);
        let step = read(map.step.as_ref(), 1)?;
        let stride = read(map.stride.as_ref(), size.x.saturating_mul(step))?;
        let origin = Point::new(read(map.origin.first(), 0)?, read(map.origin.last(), 0)?);
        let flags = match &map.flags {
            Some(flags) => Some(place(flags, None)?),
            None => None,
        };
        (size.x > 0 && size.y > 0).then_some(Self {
            map,
            first: place(&map.at, map.bank.as_ref())?,
            flags,
            origin: origin - camera,
            size,
            steps: [step.into(), stride.into()],
        })
    }

    /// What a cell says. None outside the map.
    fn cell(&self, machine: &Machine, mut at: Point) -> Option<u8> {
        if self.map.wrap {
            at = Point::new(at.x.rem_euclid(self.size.x), at.y.rem_euclid(self.size.y));
        } else if !Rect::new(0, 0, self.size.x - 1, self.size.y - 1).contains(at) {
            return None;
        }
        let bits = self.map.bits.unwrap_or(8);
        let index = i64::from(at.x) * self.steps[0] + i64::from(at.y) * self.steps[1];
        let first_bit = index * i64::from(bits);
        let lowest = (first_bit & 7) as u8;
        let shift = if self.map.high_first {
            8 - bits - lowest
        } else {
            lowest
        };
        let cell = self.first.offset((first_bit >> 3) as i16).peek(machine) >> shift
            & (u8::MAX >> (8 - bits));
        Some(
            self.flags
                .map_or(cell, |flags| flags.offset(cell.into()).peek(machine)),
        )
    }
}

/// Collects cells row by row. Neighbours in a row join, and so do equal runs one above another.
#[derive(Clone, Debug, Default)]
pub(super) struct Merger {
    pub rects: Vec<Rect>,
    /// Cells that overlap these are left out.
    pub taken: Vec<Rect>,
    /// The indexes of those that reach down to the last row, and to this one.
    above: Vec<usize>,
    here: Vec<usize>,
}

impl Merger {
    pub fn clear(&mut self) {
        self.rects.clear();
        self.taken.clear();
        self.here.clear();
    }

    pub fn add_cells(
        &mut self,
        machine: &Machine,
        grid: &Grid<'_>,
        view: Rect,
        belongs: impl Fn(u8) -> bool,
    ) {
        let is_in = |at| grid.cell(machine, at).is_some_and(&belongs);
        self.add(view, grid.origin, grid.map.cell.0, is_in);
    }

    pub fn add_tiles(&mut self, machine: &Machine, band: Band, belongs: impl Fn(u8) -> bool) {
        const VRAM: u16 = 0x8000;
        const MAP_TILES: i32 = 32;
        let map = &machine.vram()[usize::from(band.scroll.map - VRAM)..];
        let is_in =
            |at: Point| belongs(map[(at.y % MAP_TILES * MAP_TILES + at.x % MAP_TILES) as usize]);
        let origin = Point::default() - Point::new(band.scroll.x.into(), band.scroll.y.into());
        self.add(band.area, origin, Point::new(8, 8), is_in);
    }

    /// Adds the parts in `view` of the cells that pass `is_in`. Cell (0, 0) is at `origin`.
    fn add(&mut self, view: Rect, origin: Point, size: Point, is_in: impl Fn(Point) -> bool) {
        let cell_at = |x: i32, y: i32| {
            Point::new(
                (x - origin.x).div_euclid(size.x),
                (y - origin.y).div_euclid(size.y),
            )
        };
        let (first, last) = (cell_at(view.x1, view.y1), cell_at(view.x2, view.y2));
        for row in first.y..=last.y {
            std::mem::swap(&mut self.above, &mut self.here);
            self.here.clear();
            let mut start = None;
            for column in first.x..=last.x + 1 {
                let corner = origin + Point::new(column * size.x, row * size.y);
                let cell = Rect::new(0, 0, size.x - 1, size.y - 1).moved(corner);
                let is_free = || !self.taken.iter().any(|taken| taken.overlaps(cell));
                if column <= last.x && is_in(Point::new(column, row)) && is_free() {
                    start.get_or_insert(column);
                } else if let Some(start) = start.take() {
                    let run = Rect::new(
                        start * size.x,
                        row * size.y,
                        column * size.x - 1,
                        (row + 1) * size.y - 1,
                    );
                    self.add_run(run.moved(origin).intersection(view).unwrap_or(view));
                }
            }
        }
    }

    fn add_run(&mut self, run: Rect) {
        let continues = |rect: Rect| (rect.x1, rect.x2, rect.y2 + 1) == (run.x1, run.x2, run.y1);
        if let Some(&index) = self
            .above
            .iter()
            .find(|&&index| continues(self.rects[index]))
        {
            self.rects[index].y2 = run.y2;
            self.here.push(index);
        } else {
            self.here.push(self.rects.len());
            self.rects.push(run);
        }
    }
}

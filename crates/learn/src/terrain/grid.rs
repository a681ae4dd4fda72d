//! How a map's cells lie in memory, and which reads are of the cells around the player.

use std::collections::BTreeSet;

use hitbox::Point;
use symbols::Place;

use super::outing::Outing;
use super::probes::Read;
use crate::coordinate::point;
use crate::tally::tallies;

/// The pixels between any two points that are tested for a body.
const BODY: i32 = 32;
const VARIABLE_BYTES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Grid {
    /// A cell's width and height in pixels.
    pub size: i32,
    /// The bytes from a cell to the one on its right, and to the one below.
    pub strides: [i32; 2],
}

/// A cell that was read, and where the player was then.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub cell: Place,
    pub at: Point,
}

impl Grid {
    /// Cells follow each other closely one way, and are a row or a column apart the other.
    pub fn new(size: i32, strides: [i32; 2]) -> Option<Self> {
        let [x, y] = strides.map(i32::abs);
        let (short, long) = (x.min(y), x.max(y));
        let is_plausible = (1..=4).contains(&short) && (8 * short..=2048).contains(&long);
        is_plausible.then_some(Self { size, strides })
    }

    /// The axis along which cells are far apart in memory.
    pub fn long_axis(self) -> usize {
        usize::from(self.strides[1].abs() > self.strides[0].abs())
    }

    /// Those that are easily mistaken for it, in a game that looks at cells all round the player.
    pub fn look_alikes(self) -> impl Iterator<Item = Self> {
        let long = self.long_axis();
        let changes = [8, 16]
            .into_iter()
            .flat_map(|size| (-2..=2).map(move |by| (size, by)));
        changes.filter_map(move |(size, by)| {
            let mut strides = self.strides.map(i32::abs);
            strides[long] += by;
            Self::new(size, strides)
        })
    }

    /// The bytes across so many columns and rows.
    pub fn offset(self, cells: Point) -> i32 {
        cells.x * self.strides[0] + cells.y * self.strides[1]
    }

    /// The fewest columns and rows that are so many bytes.
    pub fn cells(self, offset: i32) -> Point {
        let long = self.long_axis();
        let lines = (f64::from(offset) / f64::from(self.strides[long])).round() as i32;
        let rest = (offset - lines * self.strides[long]) / self.strides[1 - long];
        point(|axis| if axis == long { lines } else { rest })
    }

    /// The address that would be read with the player in the background's first cell.
    fn base(self, Anchor { cell, at }: Anchor) -> i32 {
        let cells = Point::new(at.x.div_euclid(self.size), at.y.div_euclid(self.size));
        i32::from(cell.address) - self.offset(cells)
    }

    /// A typical one of the reads that these loads made for the player.
    pub fn anchor(self, outing: &Outing, loads: &BTreeSet<Place>) -> Option<Anchor> {
        let reads = outing
            .new_reads()
            .filter(|(it, _)| loads.contains(&it.load));
        let mut anchors = Vec::from_iter(reads.map(|(Read { cell, .. }, at)| Anchor { cell, at }));
        anchors.sort_by_key(|&anchor| self.base(anchor));
        anchors.get(anchors.len() / 2).copied()
    }

    /// Whether a cell is beside a player who is `at`.
    pub fn is_near(self, anchor: Anchor, cell: Place, at: Point) -> bool {
        let apart = self.cells(self.base(Anchor { cell, at }) - self.base(anchor));
        cell.bank == anchor.cell.bank && apart.reach() <= BODY / self.size + 1
    }

    /// The loads that often read beside the player in the same map as `known`.
    pub fn loads(self, outings: &[Outing], known: Place) -> BTreeSet<Place> {
        let reads = outings.iter().flat_map(|outing| {
            let anchor = self.anchor(outing, &[known].into());
            outing.new_reads().filter_map(move |(read, at)| {
                Some((read.load, self.is_near(anchor?, read.cell, at)))
            })
        });
        // A variable may lie just past the map's end, but a load of that reads nothing else.
        let cells = outings.iter().flat_map(Outing::new_reads);
        let cells = tallies(cells.map(|(read, _)| (read.load, read.cell)));
        let roams = |load: &Place| cells[load].ranking().len() > VARIABLE_BYTES;
        let loads = tallies(reads).into_iter();
        loads
            .filter(|(load, near)| 2 * near.count(&true) >= near.total() && roams(load))
            .map(|(load, _)| load)
            .collect()
    }
}

//! How a map's cells lie in memory, and which reads are of the cells around the player.

use std::collections::BTreeSet;

use bus::{HEIGHT, Machine, WIDTH};
use hitbox::Point;
use symbols::Place;

use super::outing::Outing;
use super::packing::Packing;
use crate::coordinate::{along, point};
use crate::tally::tallies;

/// The pixels between any two points that are tested for a body.
const BODY: i32 = 32;
/// The cells across a screen or a background. A play that keeps to one row tells no other.
const USUAL_LINES: [i32; 4] = [10, 16, 20, 32];
const VARIABLE_BYTES: usize = 2;
/// A cell may be a small struct.
const MAX_CELL_BYTES: i32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Grid {
    /// A cell's width and height in pixels.
    pub size: i32,
    /// How many cells further in memory is the one on the right, and the one below.
    pub strides: [i32; 2],
    pub packing: Packing,
}

/// A cell that was read, and where the player was then.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub cell: Place,
    pub at: Point,
}

impl Grid {
    /// With a byte for each cell.
    pub fn new(size: i32, strides: [i32; 2]) -> Self {
        Self {
            size,
            strides,
            packing: Packing::NONE,
        }
    }

    /// Cells follow each other closely one way, and are a row or a column apart the other.
    pub fn is_plausible(self) -> bool {
        let [x, y] = self.strides.map(i32::abs);
        let (short, long) = (x.min(y), x.max(y));
        (1..=MAX_CELL_BYTES).contains(&short) && (8 * short..=4096).contains(&long)
    }

    /// Whether it is, or would be if its cells shared their bytes.
    pub fn may_be_plausible(self) -> bool {
        self.is_plausible() || self.packed().next().is_some()
    }

    /// The axis along which cells are far apart in memory.
    pub fn long_axis(self) -> usize {
        usize::from(self.strides[1].abs() > self.strides[0].abs())
    }

    /// Those that are easily mistaken for it, in a game that looks at cells all round the player.
    pub fn look_alikes(self) -> impl Iterator<Item = Self> {
        let sized = [8, 16].map(|size| Self {
            size,
            strides: self.strides.map(i32::abs),
            ..self
        });
        let step = sized[0].strides[1 - self.long_axis()];
        let wider = move |grid: Self| {
            let near = (-2..=2).map(move |by| grid.line() + by * step);
            near.map(move |it| grid.with_line(it))
                .chain(grid.with_usual_lines())
        };
        let packed = sized.into_iter().flat_map(Self::packed);
        sized.into_iter().flat_map(wider).chain(packed)
    }

    /// Those with its step from one cell to the next, and a usual number of cells in a line.
    pub fn with_usual_lines(self) -> impl Iterator<Item = Self> {
        let step = self.strides[1 - self.long_axis()].abs();
        USUAL_LINES
            .into_iter()
            .map(move |cells| self.with_line(cells * step))
    }

    /// Those with the same steps of address, in which cells share their bytes.
    fn packed(self) -> impl Iterator<Item = Self> {
        let is_dense = self.strides[1 - self.long_axis()] == 1 && self.line() > 1;
        let packings = Packing::all_but_none().filter(move |_| is_dense);
        let grids =
            packings.flat_map(move |packing| Self { packing, ..self }.with_lines_of(self.line()));
        grids.filter(|it| it.is_plausible())
    }

    /// Those in which the next row or column is about so many bytes on. One of packed cells may
    /// start in the middle of a byte, and is taken to span the screen.
    pub fn with_lines_of(self, bytes: i32) -> impl Iterator<Item = Self> {
        let cells = self.packing.cells_in_byte();
        let screen = [HEIGHT, WIDTH][self.long_axis()] as i32;
        let others = (1..cells).flat_map(|by| [by, -by]);
        let changes = [0].into_iter().chain(others);
        let grids = changes.map(move |by| self.with_line(bytes * cells + by));
        grids.filter(move |it| cells == 1 || it.cells_in_line() * it.size >= screen)
    }

    /// The cells in a row, or in a column if those follow each other.
    pub fn cells_in_line(self) -> i32 {
        (self.line() / self.strides[1 - self.long_axis()]).abs()
    }

    fn line(self) -> i32 {
        self.strides[self.long_axis()]
    }

    fn with_line(mut self, cells: i32) -> Self {
        self.strides[self.long_axis()] = cells;
        self
    }

    /// The cells in memory across so many columns and rows.
    pub fn offset(self, cells: Point) -> i32 {
        cells.x * self.strides[0] + cells.y * self.strides[1]
    }

    /// The byte of the cell that is so far from the first in `first`, and which of its cells that is.
    pub fn find(self, first: Place, cells: Point) -> (Place, i32) {
        let (offset, in_byte) = (self.offset(cells), self.packing.cells_in_byte());
        let byte = first.offset((offset >> in_byte.trailing_zeros()) as i16);
        (byte, offset & (in_byte - 1))
    }

    pub fn value(self, first: Place, cells: Point, machine: &Machine) -> u8 {
        let (byte, cell) = self.find(first, cells);
        self.packing.part(byte.peek(machine), cell)
    }

    /// The columns and rows that a byte has beyond its first cell.
    pub fn rest_of_byte(self) -> Point {
        let rest = self.packing.cells_in_byte() - 1;
        point(|axis| if axis == self.long_axis() { 0 } else { rest })
    }

    /// The fewest columns and rows that are so many cells in memory.
    pub fn cells(self, offset: i32) -> Point {
        let long = self.long_axis();
        let lines = (f64::from(offset) / f64::from(self.strides[long])).round() as i32;
        let rest = (offset - lines * self.strides[long]) / self.strides[1 - long];
        point(|axis| if axis == long { lines } else { rest })
    }

    /// The column and row of a point, if the map started where the background does.
    pub fn cell_at(self, at: Point) -> Point {
        point(|axis| along(at, axis).div_euclid(self.size))
    }

    /// The cell that would be read with the player in the background's first cell.
    fn base(self, Anchor { cell, at }: Anchor) -> i32 {
        i32::from(cell.address) * self.packing.cells_in_byte() - self.offset(self.cell_at(at))
    }

    /// The middle one of an outing's reads, by how far each is from the player.
    fn median(self, anchors: &[Anchor]) -> Option<Anchor> {
        let mut anchors = anchors.to_vec();
        anchors.sort_by_cached_key(|&anchor| self.base(anchor));
        anchors.get(anchors.len() / 2).copied()
    }

    /// The same among the largest cluster of them. The others are made for other things.
    pub fn typical(self, anchors: &[Anchor]) -> Option<Anchor> {
        self.median(&self.cluster(anchors))
    }

    /// The reads that keep one distance from the player, through the most cells of its walks.
    pub fn cluster(self, anchors: &[Anchor]) -> Vec<Anchor> {
        const CANDIDATES: usize = 16;
        let reach = BODY / 2 / self.size + 1;
        let around = |middle: Anchor| {
            let is_close = |it: &&Anchor| self.stray(middle, **it).reach() <= reach;
            Vec::from_iter(anchors.iter().filter(is_close).copied())
        };
        let gap = anchors.len().div_ceil(CANDIDATES).max(1);
        let middles = anchors
            .iter()
            .step_by(gap)
            .copied()
            .chain(self.median(anchors));
        let extent = |cluster: &Vec<Anchor>| {
            let cells = cluster.iter().map(|it| self.offset(self.cell_at(it.at)));
            (BTreeSet::from_iter(cells).len(), cluster.len())
        };
        middles.map(around).max_by_key(extent).unwrap_or_default()
    }

    /// The columns and rows by which a read is further from the player than `typical` is.
    pub fn apart(self, typical: Anchor, other: Anchor) -> Point {
        self.cells(self.base(other) - self.base(typical))
    }

    /// The same, less what the two may owe to being of different cells in their bytes.
    fn stray(self, typical: Anchor, other: Anchor) -> Point {
        let (apart, rest) = (self.apart(typical, other), self.rest_of_byte());
        point(|axis| (along(apart, axis).abs() - along(rest, axis)).max(0))
    }

    /// Over the reads of each of some outings. With a wrong grid, they drift from the player.
    pub fn mean_stray(self, outings: &[Vec<Anchor>]) -> f64 {
        /// What strays further is about something else.
        const MOST: i32 = 6;
        let total = outings.iter().filter_map(|anchors| {
            let typical = self.typical(anchors)?;
            let strays = anchors.iter().map(|&it| self.stray(typical, it));
            Some(strays.map(|it| (it.x + it.y).min(MOST)).sum::<i32>())
        });
        let reads: usize = outings.iter().map(Vec::len).sum();
        f64::from(total.sum::<i32>()) / reads.max(1) as f64
    }

    /// Whether a cell is beside a player who is `at`.
    pub fn is_near(self, anchor: Anchor, cell: Place, at: Point) -> bool {
        let stray = self.stray(anchor, Anchor { cell, at });
        cell.bank == anchor.cell.bank && stray.reach() <= BODY / self.size + 1
    }

    /// The loads that often read beside the player in the same map as `known`.
    pub fn loads(self, outings: &[Outing], known: Place) -> BTreeSet<Place> {
        let reads = outings.iter().flat_map(|outing| {
            let anchor = self.typical(&outing.anchors(&[known].into()));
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
            .filter(|(load, near)| {
                (*load == known || 2 * near.count(&true) >= near.total()) && roams(load)
            })
            .map(|(load, _)| load)
            .collect()
    }
}

//! Boxes whose edges are sums of a member's fields, and how they are measured.

use fastrand::Rng;

use super::bench::{Bench, Offset, Region};
use super::members::Members;
use crate::clip::{peek_word, poke_word};

/// Pixels. One would not tell a unit from a fraction that happened to carry.
const NUDGE: i32 = 2;
const TRIALS: usize = 24;

/// A number of pixels in a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field {
    /// From the member's x.
    pub offset: i16,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Unsigned,
    Signed,
    /// A signed word with as many fraction bits as a position.
    Fine,
}

/// An edge of a box, from the member's position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Edge {
    pub fields: Vec<Field>,
    pub constant: i32,
}

/// For x and y, the first and last pixel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape(pub [[Edge; 2]; 2]);

impl Shape {
    pub fn is_constant(&self) -> bool {
        self.0.iter().flatten().all(|edge| edge.fields.is_empty())
    }

    /// Whether a byte of the member is part of an edge.
    pub fn uses(&self, offset: i16) -> bool {
        let mut fields = self.0.iter().flatten().flat_map(|edge| &edge.fields);
        fields.any(|field| {
            field.offset == offset || (field.format == Format::Fine && field.offset + 1 == offset)
        })
    }

    /// Whether every member of a pool has a width and a height of its own.
    pub fn is_sized(&self) -> bool {
        self.0.iter().all(|[_, last]| !last.fields.is_empty())
    }
}

impl Field {
    fn get(self, bench: &Bench, side: usize) -> i32 {
        let address = bench.address(side, self.offset);
        let word = peek_word(&bench.machine, address);
        match self.format {
            Format::Unsigned => (word as u8).into(),
            Format::Signed => (word as i8).into(),
            Format::Fine => i32::from(word as i16) >> bench.fraction_bits,
        }
    }

    /// Leaves a fraction as it is.
    fn set(self, bench: &mut Bench, side: usize, pixels: i32) {
        let address = bench.address(side, self.offset);
        if self.format == Format::Fine {
            let change = (pixels - self.get(bench, side)) << bench.fraction_bits;
            let word = peek_word(&bench.machine, address).wrapping_add(change as u16);
            poke_word(&mut bench.machine, address, word);
        } else {
            bench.machine.poke(address, pixels as u8);
        }
    }
}

/// The geometry of a test: it says hit when the two boxes share a pixel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Geometry {
    pub shapes: [Shape; 2],
    /// Positions further apart than this on an axis never hit, however large the boxes.
    pub within: Option<i32>,
}

impl Geometry {
    /// Measures the test, and confirms the result on boxes and positions that are made up.
    pub fn measure(bench: &Bench, hit: Offset, everyone: &Members) -> Option<Self> {
        let region = bench.region(hit)?;
        let steps = bench.run(hit, 0);
        let mut geometry = Self::default();
        for side in 0..2 {
            for offset in bench.fields_read(side, &steps, everyone) {
                geometry.try_field(bench, &region, side, offset);
            }
        }
        let mut bench = bench.clone();
        let mut rng = Rng::with_seed(0);
        geometry.deal(&mut bench, &mut rng);
        geometry.find_constants(&bench, hit)?;
        geometry.find_signs(&bench);
        geometry.find_early_out(&bench);
        let holds = |_| {
            geometry.deal(&mut bench, &mut rng);
            bench.home = [(); 2].map(|()| rng.i32(200..600));
            geometry.holds(&bench, &mut rng)
        };
        (0..TRIALS).all(holds).then_some(geometry)
    }

    /// Adds a field to the edges that move with it.
    fn try_field(&mut self, bench: &Bench, region: &Region, side: usize, offset: i16) {
        let formats = [Format::Unsigned, Format::Fine].into_iter();
        let formats = formats.take(if bench.fraction_bits > 0 { 2 } else { 1 });
        for (format, nudge) in formats.flat_map(|format| [(format, -NUDGE), (format, NUDGE)]) {
            let field = Field { offset, format };
            let (mut nudged, pixels) = (bench.clone(), field.get(bench, side) + nudge);
            // An unsigned 0 has nothing below it.
            if format == Format::Unsigned && pixels < 0 {
                continue;
            }
            field.set(&mut nudged, side, pixels);
            let Some(moved) = nudged.region(centre(region)) else {
                continue;
            };
            let mut has_moved = false;
            for (axis, edges) in self.shapes[side].0.iter_mut().enumerate() {
                let low = moved[axis].start() - region[axis].start();
                let high = moved[axis].end() - region[axis].end();
                let moves = if side == 0 {
                    [low, high]
                } else {
                    [-high, -low]
                };
                for (edge, _) in edges.iter_mut().zip(moves).filter(|(_, by)| *by == nudge) {
                    edge.fields.push(field);
                    has_moved = true;
                }
            }
            if has_moved {
                return;
            }
        }
    }

    /// Gives both members small boxes that cover their positions.
    fn deal(&self, bench: &mut Bench, rng: &mut Rng) {
        for (side, shape) in self.shapes.iter().enumerate() {
            for [first, last] in &shape.0 {
                for field in &last.fields {
                    field.set(bench, side, rng.i32(6..24));
                }
                for field in &first.fields {
                    field.set(bench, side, rng.i32(0..4));
                }
            }
        }
    }

    /// What the fields leave unexplained goes to the last edges, where the code adds it.
    fn find_constants(&mut self, bench: &Bench, hit: Offset) -> Option<()> {
        let measured = bench.region([0, 0]).or_else(|| bench.region(hit))?;
        for (axis, expected) in self.region(bench).into_iter().enumerate() {
            self.shapes[0].0[axis][1].constant = measured[axis].end() - expected.end();
            self.shapes[1].0[axis][1].constant = expected.start() - measured[axis].start();
        }
        Some(())
    }

    /// A byte is signed if the test takes $FE in it for -2.
    fn find_signs(&mut self, bench: &Bench) {
        for side in 0..2 {
            let edges = self.shapes[side].0.iter().flatten();
            let fields: Vec<Field> = edges.flat_map(|edge| edge.fields.clone()).collect();
            for byte in fields.iter().filter(|f| f.format == Format::Unsigned) {
                let mut signed = self.clone();
                let edges = signed.shapes[side].0.iter_mut().flatten();
                for field in edges
                    .flat_map(|edge| &mut edge.fields)
                    .filter(|f| *f == byte)
                {
                    field.format = Format::Signed;
                }
                let negative = bench.with(side, byte.offset, -2_i8 as u8);
                let expected = signed.region(&negative);
                if negative.region(centre(&expected)) == Some(expected) {
                    *self = signed;
                }
            }
        }
    }

    fn find_early_out(&mut self, bench: &Bench) {
        const LARGE: i32 = 60;
        let mut bench = bench.clone();
        let [first, last] = &self.shapes[0].0[0];
        for field in last.fields.iter().filter(|f| !first.fields.contains(f)) {
            field.set(&mut bench, 0, LARGE);
        }
        let [expected, _] = self.region(&bench);
        let reach = bench.region([0, 0]).map(|[x, _]| *x.end());
        self.within = reach.filter(|reach| reach < expected.end());
    }

    /// The region that these boxes give with the bench's fields.
    fn region(&self, bench: &Bench) -> Region {
        let within = self.within.unwrap_or(i32::MAX);
        [0, 1].map(|axis| {
            let [[a_first, a_last], [b_first, b_last]] = [0, 1].map(|side| {
                self.shapes[side].0[axis].each_ref().map(|edge| {
                    let fields = edge.fields.iter().map(|field| field.get(bench, side));
                    edge.constant + fields.sum::<i32>()
                })
            });
            (a_first - b_last).max(-within)..=(a_last - b_first).min(within)
        })
    }

    /// Whether the test agrees on each side of each corner, and at a few other offsets.
    fn holds(&self, bench: &Bench, rng: &mut Rng) -> bool {
        let [xs, ys] = self.region(bench);
        let [x_edges, y_edges] = [&xs, &ys].map(|along| {
            let (first, last) = (*along.start(), *along.end());
            [first - 1, first, last, last + 1, rng.i32(-40..=40)]
        });
        let agrees = |x: i32, y: i32| bench.hits([x, y]) == (xs.contains(&x) && ys.contains(&y));
        x_edges
            .iter()
            .all(|&x| y_edges.iter().all(|&y| agrees(x, y)))
    }
}

pub(super) fn centre(region: &Region) -> Offset {
    region
        .each_ref()
        .map(|along| along.start().midpoint(*along.end()))
}

//! Finds the instructions that read the level: those whose address follows an entity's position.

use std::collections::{BTreeMap, BTreeSet};

use bus::Machine;
use symbols::Place;

use super::walker::{Heading, Walker};
use crate::clip::{Clip, Step};
use crate::tally::Tally;

/// A game that looks at the level only on entering a cell does so within this many frames.
const FRAMES: usize = 9;
/// Pixels. The larger is a whole number of cells of any size that is looked for.
const NEAR: i32 = 8;
const FAR: i32 = 16;

/// How a map's cells lie in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    /// The instructions that read a cell.
    pub loads: BTreeSet<Place>,
    /// A cell's width and height in tiles.
    pub tiles: i32,
    /// The bytes from a cell to the one on its right, and to the one below.
    pub strides: [i32; 2],
}

/// What moving the entity did to the addresses that each instruction read.
#[derive(Default)]
pub(super) struct Search {
    /// For each axis, the change for a move of [`FAR`].
    far: BTreeMap<Place, [Tally<i32>; 2]>,
    /// Whether a move of [`NEAR`] gave half of that change.
    halves: BTreeMap<Place, Tally<bool>>,
}

impl Search {
    pub fn look_from(&mut self, machine: &Machine, walker: Walker, heading: Heading) {
        let start = heading.held_on(machine);
        let reads_after = |axis: usize, pixels: i32| {
            let mut machine = start.clone();
            walker.put(axis, walker.along(axis, &start) + pixels, &mut machine);
            reads(&Clip::record(&machine, FRAMES).steps)
        };
        let unmoved = reads_after(0, 0);
        for axis in 0..2 {
            // Towards the middle of a screen, so that it stays in the level.
            let sign = if walker.along(axis, &start) < 64 {
                1
            } else {
                -1
            };
            let [near, far] = [NEAR, FAR].map(|pixels| reads_after(axis, sign * pixels));
            for (at, addresses) in &unmoved {
                let Some((index, change)) = first_change(addresses, far.get(at)) else {
                    continue;
                };
                self.far.entry(*at).or_default()[axis].add(sign * change);
                if let Some(&moved) = near.get(at).and_then(|near| near.get(index)) {
                    let is_half = 2 * (moved - addresses[index]) == change;
                    self.halves.entry(*at).or_default().add(is_half);
                }
            }
        }
    }

    /// The likeliest first.
    pub fn grids(&self) -> Vec<Grid> {
        let mut loads: BTreeMap<_, BTreeSet<Place>> = BTreeMap::new();
        let mut votes = BTreeMap::new();
        for (&at, changes) in &self.far {
            let [Some(x), Some(y)] = changes.each_ref().map(Tally::winner) else {
                continue;
            };
            let is_fine = self.halves.get(&at).and_then(Tally::winner) == Some(true);
            let (tiles, strides) = if is_fine {
                (1, [x / 2, y / 2])
            } else {
                (2, [x, y])
            };
            if is_plausible(strides) {
                loads.entry((tiles, strides)).or_default().insert(at);
                *votes.entry((tiles, strides)).or_insert(0) +=
                    changes[0].winning_votes().min(changes[1].winning_votes());
            }
        }
        let grid = |((tiles, strides), loads)| Grid {
            loads,
            tiles,
            strides,
        };
        let mut grids: Vec<_> = loads.into_iter().map(grid).collect();
        grids.sort_by_key(|grid| std::cmp::Reverse(votes[&(grid.tiles, grid.strides)]));
        grids
    }
}

/// Cells follow each other closely one way, and are a row or a column apart the other.
fn is_plausible(strides: [i32; 2]) -> bool {
    let [x, y] = strides.map(i32::abs);
    (1..=4).contains(&x.min(y)) && (8..=1024).contains(&x.max(y))
}

/// The addresses that each instruction read, in order.
fn reads(steps: &[Step]) -> BTreeMap<Place, Vec<i32>> {
    let mut reads: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for step in steps {
        if let Some(address) = step.data_read() {
            reads.entry(step.at).or_default().push(address.into());
        }
    }
    reads
}

/// Other entities may be looked up by the same instruction, so this skips what is the same.
fn first_change(before: &[i32], after: Option<&Vec<i32>>) -> Option<(usize, i32)> {
    let changes = before
        .iter()
        .zip(after?)
        .map(|(before, after)| after - before);
    changes.enumerate().find(|&(_, change)| change != 0)
}

//! Finds the instructions that read the level: those whose address follows an entity's position.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use bus::Machine;
use rayon::prelude::*;
use symbols::Place;

use super::walker::{Heading, Walker};
use crate::clip::Clip;
use crate::coordinate::Coordinate;
use crate::tally::{grouped, tallies};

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

impl Grid {
    /// Its loads, and the other instructions that only ever read cells close to theirs. A game may
    /// have one for each direction, and the search will not have seen them all.
    pub fn all_loads(&self, moments: &[&Machine]) -> BTreeSet<Place> {
        const CELLS: std::ops::RangeInclusive<i32> = -3..=3;
        let [across, down] = self.strides;
        let steps = CELLS.flat_map(|x| CELLS.map(move |y| (x * across + y * down) as i16));
        let steps: Vec<_> = steps.collect();
        let starts = moments
            .iter()
            .flat_map(|machine| Heading::ALL.map(|it| it.held_on(machine)));
        let mut addresses: BTreeMap<Place, BTreeSet<u16>> = BTreeMap::new();
        let mut strays = BTreeSet::new();
        for reads in starts.map(|start| reads(&start)) {
            let known: BTreeSet<_> = self
                .loads
                .iter()
                .filter_map(|at| reads.get(at))
                .flatten()
                .collect();
            let is_close = |read: &u16| {
                steps
                    .iter()
                    .any(|&step| known.contains(&read.wrapping_add_signed(step)))
            };
            for (&at, reads) in reads.iter().filter(|_| !known.is_empty()) {
                match reads.iter().all(is_close) {
                    true => addresses.entry(at).or_default().extend(reads),
                    false => strays.extend([at]),
                }
            }
        }
        // A variable that happens to lie beside the map is always read at one address.
        addresses.retain(|at, addresses| addresses.len() > 1 && !strays.contains(at));
        addresses
            .into_keys()
            .chain(self.loads.iter().copied())
            .collect()
    }
}

/// For each instruction, how its address usually changes with a move, and how often it did so.
type Changes = BTreeMap<Place, (i32, usize)>;

/// Moves the entity at some moments, and compares what is read then.
pub(super) struct Search {
    /// Each with a button held, and what the game reads if it is left alone.
    starts: Vec<(Machine, Reads)>,
    known: BTreeMap<Coordinate, Changes>,
}

impl Search {
    pub fn new<'a>(moments: impl Iterator<Item = &'a Machine>) -> Self {
        let start = |(machine, heading): (&Machine, Heading)| {
            let machine = heading.held_on(machine);
            let unmoved = reads(&machine);
            (machine, unmoved)
        };
        Self {
            starts: moments
                .zip(Heading::ALL.into_iter().cycle())
                .map(start)
                .collect(),
            known: BTreeMap::new(),
        }
    }

    /// The grids whose reads follow both coordinates, the likeliest first.
    pub fn grids(&mut self, walker: Walker) -> Vec<Grid> {
        for coordinate in walker.0 {
            if !self.known.contains_key(&coordinate) {
                self.known.insert(coordinate, self.changes(coordinate, FAR));
            }
        }
        let [across, down] = walker.0.map(|coordinate| &self.known[&coordinate]);
        let both = across.iter().filter_map(|(&at, &(x, x_votes))| {
            let &(y, y_votes) = down.get(&at)?;
            Some(([x, y], (at, x_votes.min(y_votes)))).filter(|_| is_plausible([x, y]))
        });
        let mut found = Vec::from_iter(grouped(both));
        found
            .sort_by_key(|(_, loads)| Reverse(loads.iter().map(|(_, votes)| votes).sum::<usize>()));
        let near = LazyCell::new(|| self.changes(walker.0[0], NEAR));
        let grid = |(changes, loads): ([i32; 2], Vec<(Place, usize)>)| {
            let loads: BTreeSet<_> = loads.into_iter().map(|(at, _)| at).collect();
            // Half the move makes half the change only if the cells are small.
            let mut halves = loads.iter().filter_map(|at| near.get(at));
            match halves.any(|(half, _)| 2 * half == changes[0]) {
                true => Grid {
                    loads,
                    tiles: 1,
                    strides: changes.map(|change| change / 2),
                },
                false => Grid {
                    loads,
                    tiles: 2,
                    strides: changes,
                },
            }
        };
        found.into_iter().map(grid).collect()
    }

    fn changes(&self, coordinate: Coordinate, pixels: i32) -> Changes {
        let walker = Walker([coordinate; 2]);
        let changes = self.starts.par_iter().flat_map_iter(|(start, unmoved)| {
            let here = walker.along(0, start);
            // Towards the middle of a screen, so that it stays in the level.
            let sign = if here < 64 { 1 } else { -1 };
            let mut machine = start.clone();
            walker.put(0, here + sign * pixels, &mut machine);
            reads(&machine).into_iter().filter_map(move |(at, moved)| {
                Some((at, sign * first_change(unmoved.get(&at)?, &moved)?))
            })
        });
        let votes = tallies(changes.collect::<Vec<_>>()).into_iter();
        votes
            .filter_map(|(at, votes)| Some((at, (votes.winner()?, votes.winning_votes()))))
            .collect()
    }
}

/// Cells follow each other closely one way, and are a row or a column apart the other.
fn is_plausible(changes: [i32; 2]) -> bool {
    let [x, y] = changes.map(i32::abs);
    (1..=8).contains(&x.min(y)) && (8..=2048).contains(&x.max(y)) && x.max(y) >= 4 * x.min(y)
}

/// The addresses that each instruction reads, in order.
type Reads = BTreeMap<Place, Vec<u16>>;

fn reads(start: &Machine) -> Reads {
    let steps = Clip::record(start, FRAMES).steps;
    grouped(
        steps
            .iter()
            .filter_map(|step| Some((step.at, step.data_read()?))),
    )
}

/// Other entities may be looked up by the same instruction, so this skips what is the same.
fn first_change(before: &[u16], after: &[u16]) -> Option<i32> {
    let mut changes = before
        .iter()
        .zip(after)
        .map(|(&before, &after)| i32::from(after) - i32::from(before));
    changes.find(|&change| change != 0)
}

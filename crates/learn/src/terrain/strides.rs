//! Suspects a map wherever the addresses that are read advance as the player does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hitbox::Point;
use symbols::Place;

use super::grid::Grid;
use super::lineup::{RING, TILE};
use super::outing::{Outing, Walk};
use super::probes::Read;
use crate::coordinate::{AXES, along};
use crate::tally::{Tally, grouped};

/// The frames by which the picture may be behind.
const LAG: usize = 2;
/// A load that finds more new cells in a frame is drawing them.
const MAX_NEW: usize = 6;
/// Bytes. Reads this far outside those of a load may still be of its map.
const MARGIN: u16 = 48;
const LEAST_VOTES: i32 = 6;
const AMPLE_VOTES: i32 = 120;
/// How many times less the votes count without a size.
const UNSIZED: i32 = 4;
/// For each axis.
const CHOICES: usize = 4;

/// A game may read the background itself, whose layout is the hardware's.
const TILE_MAPS: Range<u16> = 0x9800..0xA000;

/// A load reached a cell for the first time.
struct Advance {
    read: Read,
    /// From each of the addresses that it read before.
    steps: Vec<i32>,
    /// The player's move since then.
    moved: Point,
    /// And since the load last advanced.
    travelled: Option<Point>,
}

/// A load, and how its map may be laid out, the likeliest first.
pub(super) struct Suspect {
    pub load: Place,
    pub grids: Vec<Grid>,
    votes: i32,
}

impl Suspect {
    /// Whether its reads follow the player too often for chance.
    pub fn is_prime(&self) -> bool {
        self.votes >= AMPLE_VOTES
    }
}

/// The likeliest first.
pub(super) fn suspects(outings: &[Outing]) -> Vec<Suspect> {
    let walks = outings.iter().flat_map(|outing| &outing.walks);
    let advances: Vec<_> = walks.flat_map(advances).collect();
    let by_load = grouped(advances.iter().map(|it| (it.read.load, it)));
    let suspect = |(&load, own): (&Place, &Vec<&Advance>)| {
        let is_neighbour = |other: &&Advance| {
            let cell = other.read.cell;
            own.iter().any(|it| {
                it.read.cell.bank == cell.bank
                    && it.read.cell.address.abs_diff(cell.address) <= MARGIN
            })
        };
        let neighbours: Vec<_> = advances.iter().filter(is_neighbour).collect();
        let (votes, mut grids) = likely_grids(own, &neighbours)?;
        grids.splice(..0, usual_grid(outings, load, grids[0]));
        if own
            .iter()
            .all(|it| TILE_MAPS.contains(&it.read.cell.address))
        {
            grids = vec![Grid::new(TILE, [1, RING])];
        }
        log::trace!("{load} has {votes} votes for {grids:?}");
        Some(Suspect { load, grids, votes })
    };
    let mut suspects: Vec<_> = by_load.iter().filter_map(suspect).collect();
    suspects.sort_by_key(|it| Reverse(it.votes));
    suspects
}

/// A load's grids, with the votes for the first. A game may have a load for each direction, so its
/// `neighbours` in memory vote too. They come second, as some of them draw the map.
fn likely_grids(own: &[&Advance], neighbours: &[&Advance]) -> Option<(i32, Vec<Grid>)> {
    // What moves unevenly shows no size, and then the reads and the picture choose one.
    let measured = cell_size(own).or_else(|| cell_size(neighbours));
    let size = measured.unwrap_or(TILE);
    let [across, down] = AXES.map(|axis| Stride::all(own, neighbours, axis));
    let pairs = across.iter().flat_map(|x| down.iter().map(move |y| (x, y)));
    let voted = pairs.filter_map(|(x, y)| {
        let grid = Some(Grid::new(size, [x.bytes, y.bytes])).filter(|it| it.may_be_plausible())?;
        let votes = x
            .votes
            .saturating_mul(y.votes)
            .isqrt()
            .min(2 * (x.own + y.own));
        (votes >= LEAST_VOTES).then_some((votes + 2 * x.own.min(y.own), x.votes + y.votes, grid))
    });
    let mut grids = Vec::from_iter(voted);
    grids.sort_by_key(|&(votes, all, grid)| Reverse((grid.is_plausible(), votes, all)));
    let votes = grids.first()?.0 / if measured.is_some() { 1 } else { UNSIZED };
    let grids = grids.into_iter().map(|(.., grid)| grid);
    Some((votes, grids.take(CHOICES).collect()))
}

/// A grid with a usual width, if that keeps clearly more reads beside the player than the `voted`
/// one does. An enemy's reads outvote those of a player that seldom changes its row.
fn usual_grid(outings: &[Outing], load: Place, voted: Grid) -> Option<Grid> {
    let anchors = Vec::from_iter(outings.iter().map(|it| it.anchors(&[load].into())));
    let beside = |grid: &Grid| {
        anchors
            .iter()
            .map(|it| grid.cluster(it).len())
            .sum::<usize>()
    };
    let best = voted.with_usual_lines().max_by_key(beside)?;
    (voted.is_plausible() && 10 * beside(&best) > 11 * beside(&voted)).then_some(best)
}

/// A change of address for a move forward on one axis.
struct Stride {
    bytes: i32,
    /// The votes of a load and its neighbours, and those of the load alone.
    votes: i32,
    own: i32,
}

impl Stride {
    fn all(own: &[&Advance], neighbours: &[&Advance], axis: usize) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for (bytes, votes) in steps(own, axis) {
            all.push(Self {
                bytes,
                votes,
                own: votes,
            });
        }
        for (bytes, votes) in steps(neighbours, axis) {
            match all.iter_mut().find(|it| it.bytes == bytes) {
                Some(known) => known.votes = known.votes.max(votes),
                None => all.push(Self {
                    bytes,
                    votes,
                    own: 0,
                }),
            }
        }
        all
    }
}

/// The commonest changes in the address that these loads read, for a move along an axis.
pub(super) fn steps_in(outing: &Outing, loads: &BTreeSet<Place>, axis: usize) -> Vec<i32> {
    let advances: Vec<_> = outing.walks.iter().flat_map(advances).collect();
    let own = Vec::from_iter(advances.iter().filter(|it| loads.contains(&it.read.load)));
    steps(&own, axis).into_iter().map(|it| it.0).collect()
}

fn advances(walk: &Walk) -> Vec<Advance> {
    let at = |frame: usize| walk.paces[frame.min(walk.paces.len() - 1)].at;
    let mut advances = Vec::new();
    let mut last_reads = BTreeMap::<Place, (usize, &[Read])>::new();
    let mut last_advances = BTreeMap::new();
    for (frame, pace) in walk.paces.iter().enumerate() {
        for new in pace.new_reads.chunk_by(|a, b| a.load == b.load) {
            let travelled = last_advances.insert(new[0].load, frame);
            let travelled = travelled.map(|then| at(frame + 1) - at(then + 1));
            let before = last_reads.get(&new[0].load);
            let Some(&(then, before)) = before.filter(|_| new.len() <= MAX_NEW) else {
                continue;
            };
            advances.extend(new.iter().map(|&read| {
                let step =
                    |from: &Read| i32::from(read.cell.address) - i32::from(from.cell.address);
                Advance {
                    read,
                    steps: before.iter().map(step).collect(),
                    moved: at(frame + LAG) - at(then),
                    travelled,
                }
            }));
        }
        let by_load = pace.reads.chunk_by(|a, b| a.load == b.load);
        last_reads.extend(by_load.map(|reads| (reads[0].load, (frame, reads))));
    }
    advances
}

/// The commonest changes of address for a move forward on an axis, with their votes.
fn steps(advances: &[&Advance], axis: usize) -> Vec<(i32, i32)> {
    /// A move on one axis alone says more than a slanting one.
    const STRAIGHT: i32 = 3;
    let mut votes = BTreeMap::<i32, i32>::new();
    for advance in advances {
        let sign = along(advance.moved, axis).signum();
        let is_straight = along(advance.moved, 1 - axis) == 0;
        let weight = if is_straight { STRAIGHT } else { 1 };
        // An animation's table is read in one order whichever way the player goes, and cancels out.
        for &step in &advance.steps {
            *votes.entry(step).or_default() += sign * weight;
            *votes.entry(-step).or_default() -= sign * weight;
        }
    }
    // The leading corner of a body is two or three cells past where its other corner was.
    let is_multiple = |&(step, count): &(i32, i32)| {
        let has_votes = |part| votes.get(&part).is_some_and(|&votes| 2 * votes >= count);
        (2..=4).any(|times| step % times == 0 && has_votes(step / times))
    };
    let steps = votes.iter().map(|(&step, &count)| (step, count));
    let mut steps: Vec<_> = steps.filter(|it| it.1 > 0 && !is_multiple(it)).collect();
    steps.sort_by_key(|&(_, count)| Reverse(count));
    steps.truncate(CHOICES);
    steps
}

/// In pixels: how far the player goes from one advance to the next.
fn cell_size(advances: &[&Advance]) -> Option<i32> {
    let straight = advances
        .iter()
        .filter_map(|it| it.travelled.filter(|by| by.x == 0 || by.y == 0));
    let sizes = straight.filter_map(|travelled| {
        let fits = |size: &i32| (travelled.reach() - size).abs() <= 3;
        [8, 16, 32].into_iter().find(fits)
    });
    sizes.collect::<Tally<_>>().winner()
}

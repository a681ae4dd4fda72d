//! Stage 3: provokes the tests on clones, and measures where they count a hit.

mod bench;
mod choice;
mod path;
mod replay;
mod sandbox;
mod staging;
mod sweep;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use hitbox::Point;
use rayon::prelude::*;

use crate::Cancelled;
use crate::budget::Budget;
use crate::cast::{Cast, Encounter, MAX_FRINGE, Sighting};
use crate::coordinate::AXES;
use crate::flow::is_ram;
use crate::job::Job;
use crate::region::{Region, describe, overlapping};
use crate::tally::grouped;
use crate::trace::Record;
use bench::{Bench, TAIL};
use replay::Request;
use staging::Staging;
use sweep::{Hits, Sweep};

/// How many branches of an encounter's fringe are taken in, in one attempt after another.
const FRINGES: [usize; 4] = [0, 1, 2, MAX_FRINGE];
/// Bounds the clones that a thread holds at once.
const LARGEST_BATCH: usize = 32;

/// Where one run of a test would have counted a hit.
#[derive(Clone, Debug)]
pub(crate) struct Measurement {
    /// An index into the cast's encounters.
    pub encounter: usize,
    /// Offsets of the second's origin from the first's.
    pub region: Region,
    /// The other bytes of RAM that the test consulted, in order of address.
    pub inputs: Vec<(u16, u8)>,
    /// The low byte of each one's x and y in pixels, as they were tested.
    pub tested_at: [[u8; 2]; 2],
    /// Whether the region was the same with both of the two somewhere else.
    holds_anywhere: bool,
}

/// The measurements that found a hit, in order of time.
pub(crate) fn measure(
    job: &Job,
    record: &Record,
    cast: &Cast,
) -> Result<Vec<Measurement>, Cancelled> {
    let (lab, budget) = (Lab { record, cast }, Budget::of(job.effort));
    let scouts = choice::scouts(cast, budget.scouting);
    let (mut found, mut steps) = lab.measure_all(&job.part(0.0..0.4), &scouts, budget.steps / 2)?;
    let (mut tried, mut left) = (BTreeSet::from_iter(scouts), budget.covering);
    // A test may be off in many runs, as while the player blinks, so one round may not do.
    for share in [0.4..0.8, 0.8..0.9, 0.9..1.0] {
        let cover = choice::cover(cast, &tried, &found, left);
        let (more, spent) =
            lab.measure_all(&job.part(share), &cover, budget.steps.saturating_sub(steps))?;
        found.extend(more);
        steps += spent;
        left -= cover.len();
        tried.extend(cover);
    }
    log::debug!("sweeps ran {steps} instructions");
    found.sort_by_key(|measurement| measurement.encounter);
    drop_unfinished(cast, &mut found);
    Ok(found)
}

/// A run that ended early may not show the comparison that closes its region, which then seems open.
fn drop_unfinished(cast: &Cast, found: &mut Vec<Measurement>) {
    let kinds = |it: &Measurement| cast.kinds_in(&cast.encounters[it.encounter]);
    let whole = found
        .iter()
        .filter(|it| it.holds_anywhere && !it.region.is_open());
    let whole = BTreeSet::from_iter(whole.map(|it| (kinds(it), it.region.clone())));
    found.retain(|it| {
        let closes = |(pair, region): &(_, Region)| *pair == kinds(it) && region.closes(&it.region);
        it.holds_anywhere || !whole.iter().any(closes)
    });
}

struct Lab<'a> {
    record: &'a Record,
    cast: &'a Cast,
}

impl Lab<'_> {
    /// Also says how many of `steps` instructions it ran. Each batch has its own share of them,
    /// so that the order of the threads does not matter.
    fn measure_all(
        &self,
        job: &Job,
        encounters: &[usize],
        steps: usize,
    ) -> Result<(Vec<Measurement>, usize), Cancelled> {
        let batches = grouped(encounters.iter().map(|&index| {
            let start = self.cast.branches[*self.cast.encounters[index].fringe.start()];
            (replay::checkpoint_before(self.record, start.at), index)
        }));
        let batches = batches.iter().flat_map(|(&checkpoint, all)| {
            all.chunks(LARGEST_BATCH)
                .map(move |batch| (checkpoint, batch))
        });
        let batches: Vec<_> = batches.collect();
        let done = AtomicUsize::new(0);
        let measure_batch = |&(checkpoint, batch): &(usize, &[usize])| {
            job.report(done.load(Ordering::Relaxed), encounters.len())?;
            let requests: Vec<_> = batch
                .iter()
                .flat_map(|&index| self.requests(index))
                .collect();
            let mut benches =
                replay::benches(job.play, &self.record.checkpoints[checkpoint], &requests)
                    .into_iter();
            let (mut found, mut spent) = (Vec::new(), 0);
            let share = steps / encounters.len() * batch.len();
            for &index in batch {
                let extents = extents(&self.cast.encounters[index]);
                let benches: Vec<_> = benches.by_ref().take(extents.len()).collect();
                let attempts = extents
                    .into_iter()
                    .zip(benches)
                    .filter_map(|(extent, bench)| {
                        let mut bench = bench?;
                        bench.limit_to(share.saturating_sub(spent));
                        let measurement = self.attempt(index, extent, &mut bench);
                        spent += bench.steps();
                        measurement
                    });
                let pair = self.cast.pair(&self.cast.encounters[index]);
                found.extend(fullest(attempts, free_axes(pair)));
                job.report(done.fetch_add(1, Ordering::Relaxed), encounters.len())?;
            }
            Ok((found, spent))
        };
        let batches: Result<Vec<_>, _> = batches.par_iter().map(measure_batch).collect();
        let (found, spent): (Vec<_>, Vec<_>) = batches?.into_iter().unzip();
        Ok((found.concat(), spent.iter().sum()))
    }

    fn requests(&self, index: usize) -> impl Iterator<Item = Request> {
        let encounter = &self.cast.encounters[index];
        let mut variables = position_bytes(self.cast, self.cast.pair(encounter));
        variables.extend(self.speeds(encounter));
        extents(encounter)
            .into_iter()
            .map(move |[first, _]| Request {
                at: self.cast.branches[first].at,
                variables: variables.clone(),
            })
    }

    /// The speeds that a test adds to the positions, to look ahead. They are 0 in a sweep, since
    /// a move within the tick is no part of a region.
    fn speeds(&self, encounter: &Encounter) -> BTreeSet<u16> {
        let positions = position_bytes(self.cast, self.cast.pair(encounter));
        let mut speeds = BTreeSet::new();
        for branch in &self.cast.branches[encounter.fringe.clone()] {
            let variables = self.record.labels.variables(branch.label);
            let (moved, others): (Vec<_>, Vec<_>) =
                variables.partition(|at| positions.contains(at));
            let is_speed = |&other: &u16| {
                moved
                    .iter()
                    .any(|&at| self.record.speeds.contains(&[at, other]))
            };
            speeds.extend(others.into_iter().filter(is_speed));
        }
        speeds
    }

    fn attempt(
        &self,
        index: usize,
        [first, last]: [usize; 2],
        bench: &mut Bench,
    ) -> Option<Measurement> {
        let steps = |from: usize, to: usize| {
            let [from, to] = [from, to].map(|index| self.cast.branches.get(index));
            Some(to?.step.wrapping_sub(from?.step) as usize)
        };
        let until_next = steps(last, last + 1).unwrap_or(TAIL);
        bench.set_extent(steps(first, last)? + 1, until_next.clamp(1, TAIL));

        let encounter = &self.cast.encounters[index];
        let pair = self.cast.pair(encounter);
        let found = self.hits_at_rest(encounter, bench);
        log::trace!(
            "picture {}, branches {:04X?}: {:?}",
            encounter.picture,
            [first, last].map(|it| self.record.sites[self.cast.branches[it].site as usize]
                .place
                .address),
            found
                .as_ref()
                .map(|it| (describe(&it.0.region.rects()), it.1))
        );
        let (mut hits, holds_anywhere) = found?;
        let positions = position_bytes(self.cast, pair);
        // A size may have been loaded before the first branch.
        let labels = self.cast.branches[first..=last]
            .iter()
            .map(|branch| branch.label);
        hits.inputs
            .extend(labels.flat_map(|label| self.record.labels.variables(label)));
        let inputs = hits
            .inputs
            .into_iter()
            .filter(|at| is_ram(*at) && !positions.contains(at));
        // Scratch space is of use to a profile only while it keeps its value until the picture.
        let shown = &self.record.pictures[encounter.picture].ram;
        let lasts = |&(at, value): &(u16, u8)| {
            !self.record.scratch.contains(at) || shown.get(at) == Some(value)
        };
        Some(Measurement {
            encounter: index,
            region: hits.region,
            holds_anywhere,
            inputs: inputs
                .map(|address| (address, bench.peek(address)))
                .filter(lasts)
                .collect(),
            tested_at: pair.map(|sighting| {
                sighting.body.map(|part| {
                    part.map_or(0, |part| part.pixels(|at| bench.tested_value(at)) as u8)
                })
            }),
        })
    }

    /// A size that keeps a thing within the walls is added to its position too. But a speed only
    /// slides a region.
    fn hits_at_rest(&self, encounter: &Encounter, bench: &mut Bench) -> Option<(Hits, bool)> {
        let mut speeds = self.speeds(encounter);
        let mut best = self.find_hits(encounter, &speeds, bench)?;
        let moving = speeds.iter().copied().filter(|&it| bench.peek(it) != 0);
        for suspect in Vec::from_iter(moving) {
            let others = &speeds - &[suspect].into();
            let is_resized =
                |(hits, _): &(Hits, bool)| hits.region.shape() != best.0.region.shape();
            if let Some(resized) = self.find_hits(encounter, &others, bench).filter(is_resized) {
                (speeds, best) = (others, resized);
            }
        }
        Some(best)
    }

    /// Also says whether they hold anywhere.
    fn find_hits(
        &self,
        encounter: &Encounter,
        speeds: &BTreeSet<u16>,
        bench: &mut Bench,
    ) -> Option<(Hits, bool)> {
        let pair = self.cast.pair(encounter);
        let [a, b] = pair.map(|sighting| sighting.offsets_of(sighting.cells));
        let in_place = Staging::new(self.cast, pair, speeds.clone(), bench);
        let mut sweep = |staging: &Staging, movers| {
            let mut sweep = Sweep {
                bench,
                stage: |offset| staging.changes(movers, offset),
                scratch: &self.record.scratch,
            };
            sweep.hits(overlapping(a, b))
        };
        if encounter.is_crossed {
            let hits = sweep(&in_place, [0, 1]).or_else(|| sweep(&in_place, [1, 0]))?;
            return Some((hits, false));
        }
        // A test of two positions is the same wherever the two are. One with a constant is not.
        let in_the_open = |sweep: &mut dyn FnMut(&Staging) -> Option<Hits>, axes: &[usize]| {
            let [here, there] =
                [Point::new(0, 0), Point::new(-5, -3)].map(|step| in_place.in_the_open(axes, step));
            sweep(&here)
                .filter(|hits| sweep(&there).is_some_and(|again| again.region == hits.region))
        };
        if let Some(hits) = in_the_open(&mut |staging| sweep(staging, [1; 2]), &AXES) {
            return Some((hits, true));
        }
        // A constant stands for the one that is mostly in one place.
        let [of_a, of_b] = self
            .cast
            .kinds_in(encounter)
            .map(|it| self.cast.kinds[it].liveliness);
        let livelier = AXES.map(|axis| usize::from(of_b[axis] >= of_a[axis]));
        let (hits, movers) = [livelier, livelier.map(|side| 1 - side)]
            .into_iter()
            .find_map(|movers| Some((sweep(&in_place, movers)?, movers)))?;
        // Near the top of the screen, a position that wraps would close a region that is open.
        let mut free = AXES.into_iter().filter(|&axis| free_axes(pair)[axis]);
        let clearer =
            free.find_map(|axis| in_the_open(&mut |staging| sweep(staging, movers), &[axis]));
        Some((clearer.unwrap_or(hits), false))
    }
}

/// A narrow attempt may leave out the branch that closes a region, or the test of a second corner.
/// Neither happens to a test with no constant in it.
fn fullest(attempts: impl Iterator<Item = Measurement>, is_free: [bool; 2]) -> Option<Measurement> {
    let mut best: Option<Measurement> = None;
    for next in attempts {
        let is_final = is_free == [true; 2] && next.holds_anywhere && !next.region.is_open();
        // Where one is a constant, a region may have been closed only by a byte that wrapped.
        let closes = |best: &Measurement| {
            let keeps_span = |axis: usize| next.region.span(axis) == best.region.span(axis);
            is_free != [true; 2]
                && AXES
                    .into_iter()
                    .all(|axis| !is_free[axis] || keeps_span(axis))
        };
        let is_better = |best: &Measurement| {
            best.region.is_open()
                || !next.region.is_open() && (next.region.includes(&best.region) || closes(best))
        };
        if best.as_ref().is_none_or(is_better) {
            best = Some(next);
        }
        if is_final {
            break;
        }
    }
    best
}

/// Whether both of the two can move along each axis.
fn free_axes(pair: [&Sighting; 2]) -> [bool; 2] {
    AXES.map(|axis| pair.iter().all(|one| one.body[axis].is_some()))
}

/// The first and last branch of each attempt on an encounter.
fn extents(encounter: &Encounter) -> Vec<[usize; 2]> {
    let Encounter { core, fringe, .. } = encounter;
    let mut extents = Vec::from(FRINGES.map(|more| {
        let first = core.start().saturating_sub(more).max(*fringe.start());
        [first, (core.end() + more).min(*fringe.end())]
    }));
    extents.dedup();
    extents
}

fn position_bytes(cast: &Cast, pair: [&Sighting; 2]) -> Vec<u16> {
    let coordinates = pair
        .into_iter()
        .flat_map(|sighting| sighting.body)
        .flatten();
    coordinates
        .flat_map(|whole| cast.parts_of(whole).chain([whole]))
        .flat_map(|coordinate| coordinate.addresses())
        .collect()
}

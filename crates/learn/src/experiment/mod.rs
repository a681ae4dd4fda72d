//! Stage 3: provokes the tests on clones, and measures where they count a hit.

mod bench;
mod choice;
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
use crate::cast::{Cast, Encounter, Sighting};
use crate::flow::is_ram;
use crate::job::Job;
use crate::region::{Region, overlapping};
use crate::tally::grouped;
use crate::trace::Record;
use bench::{Bench, TAIL};
use replay::Request;
use staging::Staging;
use sweep::{Hits, sweep};

/// How far from touching two things may be in a hit. Beyond that, one has only seen the other.
const MARGIN: i32 = 14;
/// How many branches of an encounter's fringe are taken in, in one attempt after another.
const FRINGES: [usize; 4] = [0, 1, 2, 6];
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
}

/// The measurements that found a hit, in order of time.
pub(crate) fn measure(
    job: &Job,
    record: &Record,
    cast: &Cast,
) -> Result<Vec<Measurement>, Cancelled> {
    let (lab, budget) = (Lab { record, cast }, Budget::of(job.effort));
    let scouts = choice::scouts(cast, budget.scouting);
    let mut found = lab.measure_all(&job.part(0.0..0.4), &scouts)?;
    let (mut tried, mut left) = (BTreeSet::from_iter(scouts), budget.covering);
    // A test may be off in many runs, as while the player blinks, so one round may not do.
    for share in [0.4..0.8, 0.8..0.9, 0.9..1.0] {
        let cover = choice::cover(cast, &tried, &found, left);
        found.extend(lab.measure_all(&job.part(share), &cover)?);
        left -= cover.len();
        tried.extend(cover);
    }
    found.sort_by_key(|measurement| measurement.encounter);
    Ok(found)
}

struct Lab<'a> {
    record: &'a Record,
    cast: &'a Cast,
}

impl Lab<'_> {
    fn measure_all(&self, job: &Job, encounters: &[usize]) -> Result<Vec<Measurement>, Cancelled> {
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
            let mut found = Vec::new();
            for &index in batch {
                let extents = extents(&self.cast.encounters[index]);
                let benches: Vec<_> = benches.by_ref().take(extents.len()).collect();
                let mut attempts = extents.into_iter().zip(benches);
                found.extend(
                    attempts.find_map(|(extent, bench)| self.attempt(index, extent, bench?)),
                );
                job.report(done.fetch_add(1, Ordering::Relaxed), encounters.len())?;
            }
            Ok(found)
        };
        let found: Result<Vec<_>, _> = batches.par_iter().map(measure_batch).collect();
        Ok(found?.concat())
    }

    fn requests(&self, index: usize) -> impl Iterator<Item = Request> {
        let encounter = &self.cast.encounters[index];
        let variables = position_bytes(self.cast, self.cast.pair(encounter));
        extents(encounter)
            .into_iter()
            .map(move |[first, _]| Request {
                at: self.cast.branches[first].at,
                variables: variables.clone(),
            })
    }

    fn attempt(
        &self,
        index: usize,
        [first, last]: [usize; 2],
        mut bench: Bench,
    ) -> Option<Measurement> {
        let steps = |from: usize, to: usize| {
            let [from, to] = [from, to].map(|index| self.cast.branches.get(index));
            Some(to?.step.wrapping_sub(from?.step) as usize)
        };
        let until_next = steps(last, last + 1).unwrap_or(TAIL);
        bench.set_extent(steps(first, last)? + 1, until_next.clamp(1, TAIL));

        let pair = self.cast.pair(&self.cast.encounters[index]);
        let mut hits = self.find_hits(pair, &mut bench)?;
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
        Some(Measurement {
            encounter: index,
            region: hits.region,
            inputs: inputs
                .map(|address| (address, bench.peek(address)))
                .collect(),
            tested_at: pair.map(|sighting| {
                sighting.body.map(|part| {
                    part.map_or(0, |part| part.pixels(|at| bench.tested_value(at)) as u8)
                })
            }),
        })
    }

    fn find_hits(&self, pair: [&Sighting; 2], bench: &mut Bench) -> Option<Hits> {
        let [a, b] = pair.map(|sighting| sighting.offsets_of(sighting.cells));
        let window = overlapping(a, b).grown(MARGIN);
        let in_place = Staging::new(self.cast, pair, bench);
        let mut sweep = |staging: &Staging, mover| {
            sweep(
                bench,
                window,
                |offset| staging.changes(mover, offset),
                &self.record.scratch,
            )
        };
        // A test of two positions is the same wherever the two are. One with a constant is not.
        let [here, there] =
            [Point::new(0, 0), Point::new(-5, -3)].map(|step| in_place.in_the_open(step));
        let anywhere = sweep(&here, 1)
            .filter(|hits| sweep(&there, 1).is_some_and(|again| again.region == hits.region));
        anywhere
            .or_else(|| sweep(&in_place, 1))
            .or_else(|| sweep(&in_place, 0))
    }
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

//! Variables that the game keeps in step with a position, such as the far edges of a box. A test
//! may read these and the position alike.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::Parts;
use super::positions::whole_pixels;
use super::sightings::Sighting;
use crate::coordinate::{Coordinate, wrapped};
use crate::tally::grouped;
use crate::trace::{Record, Snapshot};

/// No box has an edge further from its position.
const FARTHEST_EDGE: i32 = 40;
/// How far from a position the rest of its box may be kept.
const BOX_BYTES: u16 = 8;
const MAX_SAMPLES: usize = 64;
/// Two variables may agree for a while, but do not go to so many places together.
const MIN_PLACES: usize = 6;
const MAX_PERCENT_OF_LAPSES: usize = 15;

/// RAM at two pictures in a row.
type Step<'a> = [&'a Snapshot; 2];

/// Makes each variable that is nobody's a part of the position that it follows.
pub(super) fn adopt(
    record: &Record,
    compared: &BTreeSet<u16>,
    sightings: &[Vec<Sighting>],
    parts: &mut Parts,
) {
    let seen = sightings.iter().enumerate().flat_map(|(picture, present)| {
        let positions = present.iter().flat_map(|one| one.body).flatten();
        positions.map(move |position| (position, picture))
    });
    let seen = grouped(seen);
    let owned = seen
        .keys()
        .chain(parts.keys())
        .flat_map(|at| at.addresses());
    let owned = BTreeSet::from_iter(owned);

    let mut nearest = BTreeMap::new();
    for (&position, pictures) in &seen {
        let Some(steps) = steps(record, position, pictures) else {
            continue;
        };
        // The play may never get as far as the test of a second axis.
        let beside = position.low.saturating_sub(BOX_BYTES)..position.low.saturating_add(BOX_BYTES);
        let beside = beside.filter(|&at| !record.scratch.contains(at));
        let candidates = compared.iter().copied().chain(beside);
        for address in candidates.filter(|&at| !owned.contains(&at) && !record.is_in_oam(at)) {
            let lapses = steps
                .each_ref()
                .map(|steps| percent_of_lapses(address, position, steps));
            if lapses
                .iter()
                .all(|&percent| percent <= MAX_PERCENT_OF_LAPSES)
            {
                // Things in formation all move alike, and each keeps its box beside its position.
                let claim = (lapses[0], address.abs_diff(position.low), position);
                let best = nearest.entry(address).or_insert(claim);
                *best = claim.min(*best);
            }
        }
    }
    let twins = nearest.into_iter();
    parts.extend(twins.map(|(address, (.., whole))| (whole_pixels(record, address), whole)));
}

/// Some steps in which a position moved, and some in which it rested. None if it hardly moved.
fn steps<'a>(
    record: &'a Record,
    position: Coordinate,
    pictures: &[usize],
) -> Option<[Vec<Step<'a>>; 2]> {
    let running = pictures
        .array_windows()
        .filter(|[one, next]| one + 1 == *next);
    let (moves, rests): (Vec<Step>, Vec<Step>) = running
        .map(|pair| pair.map(|picture| &record.pictures[picture].ram))
        .partition(|[before, now]| before.pixels(position) != now.pixels(position));
    let places = BTreeSet::from_iter(moves.iter().map(|[_, now]| now.pixels(position)));
    let sample = |steps: Vec<Step<'a>>| {
        let stride = steps.len().div_ceil(MAX_SAMPLES).max(1);
        steps.into_iter().step_by(stride).collect()
    };
    (places.len() >= MIN_PLACES).then(|| [moves, rests].map(sample))
}

fn percent_of_lapses(address: u16, position: Coordinate, steps: &[Step]) -> usize {
    let keeps_step = |step: &&Step| {
        let [before, now] =
            step.map(|ram| Some(wrapped(i32::from(ram.get(address)?) - ram.pixels(position))));
        before == now && now.is_some_and(|apart| apart.abs() <= FARTHEST_EDGE)
    };
    100 * steps.iter().filter(|it| !keeps_step(it)).count() / steps.len().max(1)
}

//! Finds things that are tested at a fixed height, or column, while their art bobs about it.

use std::collections::BTreeSet;

use crate::cast::Cast;
use crate::coordinate::{AXES, along, point, wrapped};
use crate::experiment::Measurement;
use crate::tally::{Tally, tallies};

/// Art that strays further from its usual place is on the move.
const WIDEST_BOB: i32 = 4;
const MIN_PERCENT: usize = 90;

/// Gives each such thing a fixed origin, and measures its regions from there.
pub(crate) fn steady_bobbing(cast: &mut Cast, measurements: &mut [Measurement]) {
    let kinds = measurements
        .iter()
        .flat_map(|trial| cast.kinds_in(&cast.encounters[trial.encounter]));
    for kind in BTreeSet::from_iter(kinds) {
        for axis in AXES {
            let Some(rest) = resting_place(cast, kind, axis) else {
                continue;
            };
            let mut steadied = measurements.to_vec();
            for trial in &mut steadied {
                let pair = cast.pair(&cast.encounters[trial.encounter]);
                let [a, b] = [0, 1].map(|side| {
                    let (one, tested) = (pair[side], trial.tested_at[side][axis]);
                    let since_drawn = wrapped(i32::from(tested) - one.placements[axis].pixels);
                    let bob = along(one.origin, axis) + since_drawn - rest;
                    if one.kind == Some(kind) { bob } else { 0 }
                });
                trial.region = trial
                    .region
                    .moved(point(|it| if it == axis { a - b } else { 0 }));
            }
            if 4 * strays(cast, kind, &steadied) < strays(cast, kind, measurements) {
                measurements.clone_from_slice(&steadied);
                cast.fix_origin(kind, axis, rest);
            }
        }
    }
}

/// Where a kind is on screen along an axis, if it keeps close to one place.
fn resting_place(cast: &Cast, kind: usize, axis: usize) -> Option<i32> {
    let places = cast.sightings_of(kind).map(|it| along(it.1.origin, axis));
    let usual = Tally::from_iter(places.clone()).winner()?;
    let is_near = Tally::from_iter(places.map(|place| (place - usual).abs() <= WIDEST_BOB));
    is_near.winner_with(MIN_PERCENT)?.then_some(usual)
}

/// How many of a kind's measurements differ from the usual one of their test.
fn strays(cast: &Cast, kind: usize, measurements: &[Measurement]) -> usize {
    let regions = measurements.iter().filter_map(|trial| {
        let met = &cast.encounters[trial.encounter];
        let kinds = cast.kinds_in(met);
        kinds
            .contains(&kind)
            .then_some(((met.site, kinds), &trial.region))
    });
    let tests = tallies(regions).into_values();
    tests
        .map(|votes| votes.total() - votes.winning_votes())
        .sum()
}

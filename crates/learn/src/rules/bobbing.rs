//! Finds things whose art bobs, and whether it takes their box along.

use std::collections::BTreeSet;

use crate::cast::{Cast, Origin};
use crate::coordinate::{AXES, along, point, wrapped};
use crate::experiment::Measurement;
use crate::tally::{Tally, tallies};

/// Art that strays further from its usual place is on the move.
const WIDEST_BOB: i32 = 4;
const MIN_PERCENT: usize = 90;

/// Gives a kind another origin than its position's, if its regions are far steadier from there.
pub(crate) fn steady_bobbing(cast: &mut Cast, measurements: &mut [Measurement]) {
    let kinds = measurements
        .iter()
        .flat_map(|trial| cast.kinds_in(&cast.encounters[trial.encounter]));
    for kind in BTreeSet::from_iter(kinds) {
        for axis in AXES {
            let at_rest = resting_place(cast, kind, axis).map(|it| (Origin::Fixed(it), 0));
            // The test may see the art as it was last drawn, or as it will be.
            let by_art = [0, 1].map(|lag| (Origin::Art, lag));
            for (origin, lag) in at_rest.into_iter().chain(by_art) {
                let steady = |trial| measured_from(cast, trial, (kind, axis), origin, lag);
                let steadied = Vec::from_iter(measurements.iter().map(steady));
                if 4 * strays(cast, kind, &steadied) < strays(cast, kind, measurements) {
                    measurements.clone_from_slice(&steadied);
                    cast.move_origin(kind, axis, origin);
                    break;
                }
            }
        }
    }
}

fn measured_from(
    cast: &Cast,
    trial: &Measurement,
    (kind, axis): (usize, usize),
    origin: Origin,
    lag: usize,
) -> Measurement {
    let met = &cast.encounters[trial.encounter];
    let pair = cast.pair(met);
    let [a, b] = [0, 1].map(|side| {
        let (one, tested) = (pair[side], trial.tested_at[side][axis]);
        let since_drawn = wrapped(i32::from(tested) - one.placements[axis].pixels);
        match origin {
            _ if one.kind != Some(kind) => 0,
            Origin::Fixed(place) => along(one.origin, axis) + since_drawn - place,
            Origin::Art => {
                let then = cast.sighting_of(one.body, met.picture.saturating_sub(lag));
                let then = then.unwrap_or(one);
                along(then.origin - then.cells.corner(), axis)
            }
        }
    });
    let mut trial = trial.clone();
    trial.region = trial
        .region
        .slid(point(|it| if it == axis { a - b } else { 0 }));
    trial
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

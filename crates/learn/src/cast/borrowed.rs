//! Coordinates that were only copied. A shot that flies level may get its y from the ship once,
//! straight into OAM, and would seem to share the ship's y ever after.

use std::collections::BTreeSet;

use super::positions::{Placement, Placements};
use super::sightings::Body;
use crate::coordinate::{AXES, wrapped};
use crate::tally::{Tally, grouped, tallies};
use crate::trace::Record;

/// How far a thing may have moved since it was drawn.
pub(super) const MAX_LAG: i32 = 4;

/// Takes from each body a coordinate that others have too, if it often fails to follow it.
pub(super) fn disown(record: &Record, placements: &mut Placements) {
    let body = |axes: &[Placement; 2]| -> Body { axes.map(|axis| axis.position) };
    for axis in AXES {
        let is_fresh = |picture: usize, placed: Placement| {
            let mut lately = record.pictures[picture.saturating_sub(2)..=picture].iter();
            lately.any(|then| {
                placed
                    .position
                    .is_none_or(|at| wrapped(then.ram.pixels(at) - placed.pixels).abs() <= MAX_LAG)
            })
        };
        let all = placements
            .iter()
            .enumerate()
            .flat_map(|(picture, objects)| objects.iter().map(move |axes| (picture, axes)));
        let freshness =
            tallies(all.map(|(picture, axes)| (body(axes), is_fresh(picture, axes[axis]))));
        let sharers = grouped(
            freshness
                .iter()
                .map(|(body, votes)| (body[axis], (*body, votes))),
        );
        let follows = |votes: &Tally<bool>| votes.winner_with(80) == Some(true);
        let lent = sharers
            .values()
            .filter(|sharers| sharers.iter().any(|(_, votes)| follows(votes)));
        let borrowers: BTreeSet<Body> = lent
            .flatten()
            .filter(|(_, votes)| !follows(votes))
            .map(|(body, _)| *body)
            .collect();
        for axes in placements
            .iter_mut()
            .flatten()
            .filter(|axes| borrowers.contains(&body(axes)))
        {
            axes[axis] = Placement::default();
        }
    }
}

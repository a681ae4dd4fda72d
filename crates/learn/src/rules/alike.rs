//! Finds kinds that look different and collide alike, which a profile can take as one.

use std::collections::BTreeMap;

use crate::cast::Cast;
use crate::experiment::Measurement;
use crate::region::Region;
use crate::tally::tallies;

/// A kind seen in fewer pictures may not have met all that it collides with.
const RARE: usize = 60;

/// The usual region against each partner.
type Habits<'a> = BTreeMap<usize, &'a Region>;

/// For each kind, the first of its family that it is no different from, which may be itself.
pub(crate) fn alike_kinds(cast: &Cast, measurements: &[Measurement]) -> Vec<usize> {
    let regions = measurements.iter().map(|trial| {
        (
            cast.kinds_in(&cast.encounters[trial.encounter]),
            &trial.region,
        )
    });
    let mut habits = vec![Habits::new(); cast.kinds.len()];
    for ([a, b], votes) in tallies(regions) {
        if let Some(usual) = votes.winner() {
            habits[a].insert(b, usual);
            habits[b].insert(a, usual);
        }
    }
    let is_rare = |kind| cast.sightings_of(kind).count() < RARE;
    let is_part_of = |kind: usize, other: usize| {
        let agrees = habits[kind]
            .iter()
            .all(|(partner, region)| habits[other].get(partner) == Some(region));
        let is_whole = || {
            habits[other]
                .keys()
                .all(|&partner| habits[kind].contains_key(&partner) || is_rare(partner))
        };
        agrees && !habits[kind].is_empty() && (is_whole() || is_rare(kind))
    };
    let is_kin = |one: usize, other: usize| cast.kinds[one].family == cast.kinds[other].family;
    let meets_kin = |kind: usize| habits[kind].keys().any(|&partner| is_kin(kind, partner));

    let mut leaders: Vec<usize> = Vec::new();
    for kind in 0..cast.kinds.len() {
        let is_alike = |&other: &usize| {
            let has_same_origin = cast.kinds[kind].bias == cast.kinds[other].bias;
            is_kin(kind, other)
                && has_same_origin
                && !meets_kin(kind)
                && (is_part_of(kind, other) || is_part_of(other, kind))
        };
        leaders.push(
            (0..kind)
                .filter(|&other| leaders[other] == other)
                .find(is_alike)
                .unwrap_or(kind),
        );
    }
    leaders
}

//! One thing drawn as two bodies. They share a coordinate, and the other is a constant in one of
//! them, or is kept twice.

use std::collections::BTreeSet;

use super::parts::Parts;
use super::positions::Placements;
use super::sightings::{Body, GAP, Sighting, sightings};
use crate::coordinate::AXES;
use crate::tally::{Tally, grouped};
use crate::trace::Record;

const MIN_PERCENT: usize = 90;
/// Two things may stand side by side for a while, but do not move about together.
const MIN_PLACES: usize = 6;

/// Gives the objects of the lesser half to the one that the game's tests know more of.
pub(super) fn join(
    record: &Record,
    compared: &BTreeSet<u16>,
    placements: &mut Placements,
    parts: &mut Parts,
) {
    let pictures = record.pictures.iter().zip(&*placements);
    let all = Vec::from_iter(pictures.map(|(picture, placed)| sightings(&picture.objects, placed)));
    let seen = Tally::from_iter(all.iter().flatten().map(|one| one.body));
    let rank = |body: Body| {
        let coordinates = || body.iter().flatten();
        let is_compared =
            coordinates().filter(|at| at.addresses().any(|it| compared.contains(&it)));
        (
            is_compared.count(),
            coordinates().count(),
            std::cmp::Reverse(body),
        )
    };
    let meetings = all.iter().enumerate().flat_map(|(picture, present)| {
        let pairs = present
            .iter()
            .flat_map(|whole| present.iter().map(move |half| [whole, half]));
        pairs
            .filter(|[whole, half]| are_joined(whole, half) && rank(whole.body) > rank(half.body))
            .map(move |pair| (pair.map(|one| one.body), (picture, pair)))
    });
    let mut couples = Vec::from_iter(grouped(meetings));
    couples.retain(|(bodies, meetings)| {
        let steps = Tally::from_iter(meetings.iter().map(|(_, [whole, half])| {
            let step = half.cells.corner() - whole.cells.corner();
            (step.x, step.y)
        }));
        let places = BTreeSet::from_iter(
            meetings
                .iter()
                .map(|(_, [it, _])| (it.cells.x1, it.cells.y1)),
        );
        let is_usual = |body| 100 * steps.winning_votes() >= MIN_PERCENT * seen.count(body);
        places.len() >= MIN_PLACES && bodies.iter().all(is_usual)
    });
    // A half of a half goes to the whole, since that is settled first.
    couples.sort_by_key(|([whole, _], _)| std::cmp::Reverse(rank(*whole)));
    for ([_, lesser], meetings) in couples {
        let mut greater = Body::default();
        for (picture, [whole, half]) in meetings {
            let placed = placements[picture][whole.objects[0]];
            half.objects
                .iter()
                .for_each(|&index| placements[picture][index] = placed);
            greater = placed.map(|axis| axis.position);
        }
        let twins = AXES
            .into_iter()
            .filter_map(|axis| lesser[axis].zip(greater[axis]));
        parts.extend(twins.filter(|(part, whole)| part != whole));
    }
}

fn are_joined(one: &Sighting, other: &Sighting) -> bool {
    let is_shared = |axis: usize| one.body[axis].is_some() && one.body[axis] == other.body[axis];
    AXES.into_iter().any(is_shared) && one.cells.grown(GAP).overlaps(other.cells)
}

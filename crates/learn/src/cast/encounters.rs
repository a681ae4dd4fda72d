//! Finds the runs of branches in which the game weighs one body's position against another's.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use arrayvec::ArrayVec;
use foldhash::HashMap;

use super::parts::Parts;
use super::sightings::{Body, Sighting};
use crate::coordinate::{AXES, Coordinate};
use crate::flow::Label;
use crate::trace::{Branch, Record};

/// The most instructions between two branches of one test.
const MAX_GAP: u32 = 400;
/// The most between a test and a branch on only one of the two that may be part of it.
const MAX_FRINGE_GAP: u32 = 80;

/// One run of what may be a collision test.
#[derive(Clone, Debug)]
pub(crate) struct Encounter {
    /// The first picture that could show its outcome.
    pub picture: usize,
    /// Indices into that picture's sightings.
    pub sightings: [usize; 2],
    /// The site of its first branch.
    pub site: u32,
    /// From the first to the last branch on both positions, as indices into the cast's branches.
    pub core: RangeInclusive<usize>,
    /// That, and the branches around it on only one: the other's axis may be a constant.
    pub fringe: RangeInclusive<usize>,
}

/// The positions that decided a branch, each with its axis.
type Deciders = ArrayVec<(usize, Coordinate), 16>;

/// Returns the branches that any position decided, and the encounters among them.
pub(super) fn encounters(
    record: &Record,
    sightings: &[Vec<Sighting>],
    parts: &Parts,
) -> (Vec<Branch>, Vec<Encounter>) {
    let deciders = deciders_by_label(record, sightings, parts);
    let mut branches = record.branches.clone();
    branches.retain(|branch| !deciders[&branch.label].is_empty());

    let mut encounters = Vec::new();
    let mut next = 0;
    while let Some(branch) = branches.get(next) {
        let first = next;
        next += 1;
        let picture = record
            .pictures
            .partition_point(|picture| picture.committed_at <= branch.at);
        let present = sightings.get(picture).map_or(&[][..], Vec::as_slice);
        let Some(pair) = pair_among(present, &deciders[&branch.label]) else {
            continue;
        };
        let bodies = pair.map(|index| present[index].body);
        let involved = |index: usize| involved(bodies, &deciders[&branches[index].label]);
        let follows =
            |index: usize, gap| branches[index].step.wrapping_sub(branches[index - 1].step) <= gap;

        let run = (next..branches.len())
            .take_while(|&index| involved(index) > 0 && follows(index, MAX_GAP));
        let last = run
            .filter(|&index| involved(index) == 2)
            .last()
            .unwrap_or(first);
        let before = (0..first)
            .rev()
            .take_while(|&index| involved(index) == 1 && follows(index + 1, MAX_FRINGE_GAP));
        let after = (last + 1..branches.len())
            .take_while(|&index| involved(index) == 1 && follows(index, MAX_FRINGE_GAP));
        encounters.push(Encounter {
            picture,
            sightings: pair,
            site: branch.site,
            core: first..=last,
            fringe: before.last().unwrap_or(first)..=after.last().unwrap_or(last),
        });
        next = last + 1;
    }
    (branches, encounters)
}

fn deciders_by_label(
    record: &Record,
    sightings: &[Vec<Sighting>],
    parts: &Parts,
) -> HashMap<Label, Deciders> {
    let mut positions = BTreeMap::new();
    for sighting in sightings.iter().flatten() {
        for (axis, position) in AXES.into_iter().zip(sighting.body) {
            let Some(position) = position else { continue };
            positions.extend(
                position
                    .addresses()
                    .map(|address| (address, (axis, position))),
            );
        }
    }
    for (part, whole) in parts {
        if let Some(&decider) = positions.get(&whole.low) {
            positions.insert(part.low, decider);
        }
    }
    let mut by_label = HashMap::default();
    for branch in &record.branches {
        by_label.entry(branch.label).or_insert_with(|| {
            let mut deciders = Deciders::new();
            for position in record
                .labels
                .variables(branch.label)
                .filter_map(|at| positions.get(&at))
            {
                if !deciders.contains(position) {
                    deciders.push(*position);
                }
            }
            deciders
        });
    }
    by_label
}

/// The two sightings whose positions along one axis decided a branch, with no third.
fn pair_among(present: &[Sighting], deciders: &Deciders) -> Option<[usize; 2]> {
    let owner = |&(axis, position): &(usize, Coordinate)| {
        let mut owners = Vec::from_iter(
            (0..present.len()).filter(|&index| present[index].body[axis] == Some(position)),
        );
        if owners.len() > 1 {
            // A shadow has only the x of what casts it.
            owners.retain(|&index| present[index].body[1 - axis].is_some());
        }
        (owners.len() == 1).then(|| owners[0])
    };
    AXES.into_iter().find_map(|axis| {
        let mut on_axis = deciders.iter().filter(|decider| decider.0 == axis);
        let (one, other) = (on_axis.next()?, on_axis.next()?);
        let pair = [owner(one)?, owner(other)?];
        (involved(pair.map(|index| present[index].body), deciders) == 2).then_some(pair)
    })
}

/// How many of two bodies decided a branch; 0 if a third had a part in it.
fn involved(bodies: [Body; 2], deciders: &Deciders) -> usize {
    let owns = |body: &Body, &(axis, position): &(usize, Coordinate)| body[axis] == Some(position);
    if !deciders
        .iter()
        .all(|decider| bodies.iter().any(|body| owns(body, decider)))
    {
        return 0;
    }
    let decides = |body: &&Body| deciders.iter().any(|decider| owns(body, decider));
    bodies.iter().filter(decides).count()
}

//! Finds the runs of branches in which the game weighs one body's position against another's.

use std::collections::{BTreeMap, BTreeSet};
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
const MAX_FRINGE_GAP: u32 = 200;
/// The most between two branches of a crossed test, which have no variable in common to join them.
const MAX_CROSSED_GAP: u32 = 40;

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
    /// Whether it weighs only the x of one and the y of the other, each against constants.
    pub is_crossed: bool,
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
            encounters.extend(crossed(&branches, &deciders, first, present, picture));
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
            is_crossed: false,
        });
        next = last + 1;
    }
    // Any two things that are moved in turn may seem crossed, so this is only a last resort.
    let bodies = |met: &Encounter| {
        met.sightings
            .map(|index| sightings[met.picture][index].body)
    };
    let weighed = BTreeSet::from_iter(
        encounters
            .iter()
            .filter(|met| !met.is_crossed)
            .flat_map(bodies),
    );
    encounters
        .retain(|met| !met.is_crossed || !bodies(met).iter().any(|body| weighed.contains(body)));
    (branches, encounters)
}

/// A branch on one body's x and the next on another's y, or the other way about. That is the whole
/// test where a runner only jumps and the hurdles only slide.
fn crossed(
    branches: &[Branch],
    deciders: &HashMap<Label, Deciders>,
    first: usize,
    present: &[Sighting],
    picture: usize,
) -> Option<Encounter> {
    let alone = |index: usize| match deciders[&branches.get(index)?.label][..] {
        [decider] => Some(decider),
        _ => None,
    };
    let follows = |index: usize| {
        branches[index].step.wrapping_sub(branches[index - 1].step) <= MAX_CROSSED_GAP
    };
    let (one, other) = (alone(first)?, alone(first + 1)?);
    if one.0 == other.0 || !follows(first + 1) {
        return None;
    }
    let pair = [owner(present, one)?, owner(present, other)?];
    let before = (0..first)
        .rev()
        .take_while(|&index| alone(index) == Some(one) && follows(index + 1));
    let after = (first + 2..).take_while(|&index| alone(index) == Some(other) && follows(index));
    let core = before.last().unwrap_or(first)..=after.last().unwrap_or(first + 1);
    (pair[0] != pair[1]).then(|| Encounter {
        picture,
        sightings: pair,
        site: branches[first + 1].site,
        fringe: core.clone(),
        core,
        is_crossed: true,
    })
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
            positions.extend(part.addresses().map(|address| (address, decider)));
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

/// The one sighting that has a position.
fn owner(present: &[Sighting], (axis, position): (usize, Coordinate)) -> Option<usize> {
    let mut owners = Vec::from_iter(
        (0..present.len()).filter(|&index| present[index].body[axis] == Some(position)),
    );
    if owners.len() > 1 {
        // A shadow has only the x of what casts it.
        owners.retain(|&index| present[index].body[1 - axis].is_some());
    }
    (owners.len() == 1).then(|| owners[0])
}

/// The two sightings whose positions along one axis decided a branch, with no third.
fn pair_among(present: &[Sighting], deciders: &Deciders) -> Option<[usize; 2]> {
    AXES.into_iter().find_map(|axis| {
        let mut on_axis = deciders.iter().filter(|decider| decider.0 == axis);
        let (one, other) = (on_axis.next()?, on_axis.next()?);
        let pair = [owner(present, *one)?, owner(present, *other)?];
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

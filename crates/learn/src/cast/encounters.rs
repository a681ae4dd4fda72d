//! Finds the runs of branches in which the game weighs one body's position against another's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use arrayvec::ArrayVec;
use foldhash::HashMap;

use super::gates;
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
/// The most branches on one position that are taken for part of a test.
pub(crate) const MAX_FRINGE: usize = 6;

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
    /// Whether it ended at a [gate](super::gates), which is then all of its core.
    pub was_cut_short: bool,
}

/// The positions that decided a branch, each with its axis.
type Deciders = ArrayVec<(usize, Coordinate), 16>;

/// The branches that any position decided.
pub(super) struct Decisions<'a> {
    record: &'a Record,
    sightings: &'a [Vec<Sighting>],
    pub branches: Vec<Branch>,
    deciders: HashMap<Label, Deciders>,
}

impl<'a> Decisions<'a> {
    pub fn new(record: &'a Record, sightings: &'a [Vec<Sighting>], parts: &Parts) -> Self {
        let deciders = deciders_by_label(record, sightings, parts);
        let mut branches = record.branches.clone();
        branches.retain(|branch| !deciders[&branch.label].is_empty());
        Self {
            record,
            sightings,
            branches,
            deciders,
        }
    }

    /// In order of time.
    pub fn encounters(&self) -> Vec<Encounter> {
        let (mut all, mut next) = (Vec::new(), 0);
        while next < self.branches.len() {
            let direct = self.direct(next);
            let last = direct.as_ref().map_or(next, |met| *met.core.end());
            all.extend(direct.or_else(|| self.crossed(next)));
            next = last + 1;
        }
        // Any two things that are moved in turn may seem crossed, so this is only a last resort.
        let bodies = |met: &Encounter| self.bodies(met);
        let weighed =
            BTreeSet::from_iter(all.iter().filter(|met| !met.is_crossed).flat_map(bodies));
        all.retain(|met| !met.is_crossed || !bodies(met).iter().any(|it| weighed.contains(it)));
        all.extend(gates::shut(self, &all));
        all.sort_by_key(|met| *met.core.start());
        all
    }

    pub fn bodies(&self, met: &Encounter) -> [Body; 2] {
        met.sightings
            .map(|index| self.sightings[met.picture][index].body)
    }

    /// The run that starts with a branch on one body's position and another's.
    fn direct(&self, first: usize) -> Option<Encounter> {
        let (picture, present) = self.picture_after(first);
        let pair = pair_among(present, self.deciders(first))?;
        let bodies = pair.map(|index| present[index].body);
        let involved = |index: usize| involved(bodies, self.deciders(index));
        let run = (first + 1..self.branches.len())
            .take_while(|&index| involved(index) > 0 && self.follows(index, MAX_GAP));
        let last = run.filter(|&index| involved(index) == 2).last();
        let core = first..=last.unwrap_or(first);
        Some(Encounter {
            picture,
            sightings: pair,
            site: self.branches[first].site,
            fringe: self.fringe(core.clone(), bodies),
            core,
            is_crossed: false,
            was_cut_short: false,
        })
    }

    /// A branch on one body's x and the next on another's y, or the other way about. That is the
    /// whole test where a runner only jumps and the hurdles only slide.
    fn crossed(&self, first: usize) -> Option<Encounter> {
        let (one, other) = (self.sole_decider(first)?, self.sole_decider(first + 1)?);
        if one.0 == other.0 || !self.follows(first + 1, MAX_CROSSED_GAP) {
            return None;
        }
        let (picture, present) = self.picture_after(first);
        let pair = [owner(present, one)?, owner(present, other)?];
        let after = (first + 2..).take_while(|&index| {
            self.sole_decider(index) == Some(other) && self.follows(index, MAX_CROSSED_GAP)
        });
        let core = self.first_on_its_position(first)..=after.last().unwrap_or(first + 1);
        (pair[0] != pair[1]).then(|| Encounter {
            picture,
            sightings: pair,
            site: self.branches[first + 1].site,
            fringe: core.clone(),
            core,
            is_crossed: true,
            was_cut_short: false,
        })
    }

    /// The start of the run of branches, up to this one, that one position alone decided.
    pub fn first_on_its_position(&self, last: usize) -> usize {
        let before = (last.saturating_sub(MAX_FRINGE)..last)
            .rev()
            .take_while(|&index| {
                self.sole_decider(index) == self.sole_decider(last)
                    && self.follows(index + 1, MAX_CROSSED_GAP)
            });
        before.last().unwrap_or(last)
    }

    pub fn fringe(&self, core: RangeInclusive<usize>, bodies: [Body; 2]) -> RangeInclusive<usize> {
        let (first, last) = core.into_inner();
        let is_on_one = |index: usize| involved(bodies, self.deciders(index)) == 1;
        let before = (first.saturating_sub(MAX_FRINGE)..first)
            .rev()
            .take_while(|&index| is_on_one(index) && self.follows(index + 1, MAX_FRINGE_GAP));
        let after = (last + 1..self.branches.len())
            .take(MAX_FRINGE)
            .take_while(|&index| is_on_one(index) && self.follows(index, MAX_FRINGE_GAP));
        before.last().unwrap_or(first)..=after.last().unwrap_or(last)
    }

    /// The first picture that could show a branch's outcome, and who is in it.
    pub fn picture_after(&self, index: usize) -> (usize, &'a [Sighting]) {
        let (pictures, at) = (&self.record.pictures, self.branches[index].at);
        let picture = pictures.partition_point(|picture| picture.committed_at <= at);
        (
            picture,
            self.sightings.get(picture).map_or(&[], Vec::as_slice),
        )
    }

    /// The one in that picture whose x or y alone decided a branch.
    pub fn sole_owner(&self, index: usize) -> Option<usize> {
        owner(self.picture_after(index).1, self.sole_decider(index)?)
    }

    fn sole_decider(&self, index: usize) -> Option<(usize, Coordinate)> {
        match self.deciders[&self.branches.get(index)?.label][..] {
            [decider] => Some(decider),
            _ => None,
        }
    }

    fn deciders(&self, index: usize) -> &Deciders {
        &self.deciders[&self.branches[index].label]
    }

    /// Whether a branch comes within so many instructions of the one before.
    fn follows(&self, index: usize, gap: u32) -> bool {
        let [before, now] = [index - 1, index].map(|it| self.branches[it].step);
        now.wrapping_sub(before) <= gap
    }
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

//! Runs of a test that ended before the second of the two was looked at. A runner's height is
//! weighed only while a hurdle is at his feet, so the play may never test him as he stands.

use std::collections::BTreeMap;

use super::encounters::{Decisions, Encounter};
use super::sightings::{Body, Sighting};
use crate::tally::{Tally, grouped};

const MIN_PERCENT: usize = 90;
const MIN_RUNS: usize = 3;
/// A look that the game tested so often needs no more runs.
const ENOUGH_RUNS: usize = 24;

/// A branch on one body that must go one way for a test to go on.
struct Gate<'a> {
    opens_if_taken: bool,
    /// The other body of the test.
    partner: Body,
    example: &'a Encounter,
}

/// Whether a branch was taken on the way to a test, and the other body of that test.
type Way = (bool, Body);

/// An encounter for each time that a gate of one of `met` was shut.
pub(super) fn shut(decisions: &Decisions, met: &[Encounter]) -> Vec<Encounter> {
    let gates = gates(decisions, met);
    let branches = decisions.branches.iter().enumerate();
    let shut = branches.filter_map(|(index, branch)| {
        let gate = gates.get(&branch.site)?;
        let (picture, present) = decisions.picture_after(index);
        let one = decisions.sole_owner(index)?;
        let partner = present.iter().position(|it| it.body == gate.partner)?;
        if branch.is_taken == gate.opens_if_taken || one == partner {
            return None;
        }
        let is_crossed = gate.example.is_crossed;
        let (core, fringe) = if is_crossed {
            let first = decisions.first_on_its_position(index);
            (first..=index, first..=index)
        } else {
            let bodies = [present[one].body, gate.partner];
            (index..=index, decisions.fringe(index..=index, bodies))
        };
        Some(Encounter {
            picture,
            sightings: [one, partner],
            site: gate.example.site,
            fringe,
            core,
            is_crossed,
            was_cut_short: true,
        })
    });
    shut.collect()
}

/// Each under its site.
fn gates<'a>(decisions: &Decisions, met: &'a [Encounter]) -> BTreeMap<u32, Gate<'a>> {
    let passages = met.iter().flat_map(|encounter| {
        let is_early = |&index: &usize| decisions.branches[index].site != encounter.site;
        let early = encounter.fringe.clone().take_while(is_early);
        early.filter_map(move |index| {
            let (branch, one) = (decisions.branches[index], decisions.sole_owner(index)?);
            let own = decisions.picture_after(index).1[one].body;
            let partner = decisions
                .bodies(encounter)
                .into_iter()
                .find(|&it| it != own)?;
            Some((branch.site, ((branch.is_taken, partner), encounter)))
        })
    });
    let gate = |(site, passages): (u32, Vec<(Way, &'a Encounter)>)| {
        let ways = Tally::from_iter(passages.iter().map(|it| it.0));
        let (opens_if_taken, partner) = ways.winner_with(MIN_PERCENT)?;
        let gate = Gate {
            opens_if_taken,
            partner,
            example: passages[0].1,
        };
        (passages.len() >= MIN_RUNS).then_some((site, gate))
    };
    grouped(passages).into_iter().filter_map(gate).collect()
}

/// Keeps a run that was cut short only if the game seldom finished that test in one of its looks.
pub(super) fn drop_spares(encounters: &mut Vec<Encounter>, sightings: &[Vec<Sighting>]) {
    let topics = |met: &Encounter| {
        let pair = met.sightings.map(|index| &sightings[met.picture][index]);
        pair.map(|one| (met.site, one.kind, one.look))
    };
    let finished = encounters.iter().filter(|met| !met.was_cut_short);
    let finished = Tally::from_iter(finished.flat_map(topics));
    let is_known = |topic: &_| finished.count(topic) >= ENOUGH_RUNS;
    encounters.retain(|met| !met.was_cut_short || !topics(met).iter().all(is_known));
}

//! Which of the many encounters to measure.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use std::ops::RangeInclusive;

use super::Measurement;
use crate::cast::{Cast, Encounter};
use crate::tally::{Tally, grouped};

/// Enough to meet a test while it can hit, though it may be off for a while.
const SCOUTS: RangeInclusive<usize> = 5..=12;
const RUNS_TO_A_SCOUT: usize = 24;
/// How many hits to measure of a test, and how many in each look of either side.
const FOR_A_TEST: usize = 20;
const FOR_A_LOOK: usize = 4;

/// A few runs of each test between each pair of kinds.
pub(super) fn scouts(cast: &Cast, budget: usize) -> Vec<usize> {
    let tests = grouped(
        cast.encounters
            .iter()
            .map(|met| (met.site, cast.kinds_in(met)))
            .zip(0..),
    );
    let count = |runs: usize| (runs / RUNS_TO_A_SCOUT).clamp(*SCOUTS.start(), *SCOUTS.end());
    take_turns(
        tests
            .values()
            .map(|runs| (runs.len(), spread(cast, runs, count(runs.len())))),
        budget,
    )
}

/// More runs of the tests that can hit, for each look in which that has seldom been seen.
pub(super) fn cover(
    cast: &Cast,
    tried: &BTreeSet<usize>,
    found: &[Measurement],
    budget: usize,
) -> Vec<usize> {
    let topics = |index: usize| {
        let encounter = &cast.encounters[index];
        let ([a, b], test) = (
            cast.pair(encounter),
            (encounter.site, cast.kinds_in(encounter)),
        );
        [None, Some((0, a.look)), Some((1, b.look))].map(|look| (test, look))
    };
    let hits: Tally<_> = found
        .iter()
        .flat_map(|trial| topics(trial.encounter))
        .collect();
    let can_hit = |index: usize| hits.count(&topics(index)[0]) > 0;
    let runs = (0..cast.encounters.len()).filter(|index| !tried.contains(index) && can_hit(*index));
    let runs = grouped(runs.flat_map(|index| topics(index).map(|topic| (topic, index))));
    let wishes = runs.iter().map(|(topic, runs)| {
        let wanted = if topic.1.is_some() {
            FOR_A_LOOK
        } else {
            FOR_A_TEST
        };
        (
            runs.len(),
            spread(cast, runs, wanted.saturating_sub(hits.count(topic))),
        )
    });
    take_turns(wishes, budget)
}

/// The clearest run from each of `count` parts of the play.
fn spread(cast: &Cast, runs: &[usize], count: usize) -> Vec<usize> {
    let parts =
        (0..count).map(|part| &runs[runs.len() * part / count..runs.len() * (part + 1) / count]);
    let clearest = |part: &[usize]| {
        let (early, late) = part.split_at(part.len() / 2);
        let from_middle = late.iter().chain(early.iter().rev()).copied();
        from_middle.min_by_key(|&index| doubts(cast, &cast.encounters[index]))
    };
    parts.filter_map(clearest).collect()
}

/// A run is clear if it was a miss that went past its gates, and the pictures around it agree on the looks.
fn doubts(cast: &Cast, encounter: &Encounter) -> usize {
    let [a, b] = cast.pair(encounter);
    let around = [-1, 1, 2].map(|step| encounter.picture.wrapping_add_signed(step));
    let changes = [a, b].into_iter().flat_map(|now| {
        around.map(|picture| {
            cast.sighting_of(now.body, picture)
                .is_none_or(|then| then.look != now.look)
        })
    });
    changes.filter(|&has_changed| has_changed).count()
        + 2 * usize::from(a.cells.grown(2).overlaps(b.cells))
        + usize::from(encounter.was_cut_short)
}

/// One from each list in turn, the weightiest first, until the budget is spent.
fn take_turns(lists: impl Iterator<Item = (usize, Vec<usize>)>, budget: usize) -> Vec<usize> {
    let mut turns = Vec::new();
    for (weight, list) in lists {
        // Three agreeing runs make a rule, so a list's first three count as one turn.
        turns.extend(
            list.into_iter()
                .enumerate()
                .map(|(turn, run)| (turn.max(2), Reverse(weight), run)),
        );
    }
    turns.sort_unstable();
    let mut chosen = BTreeSet::new();
    for (_, _, run) in turns {
        if chosen.len() < budget {
            chosen.insert(run);
        }
    }
    chosen.into_iter().collect()
}

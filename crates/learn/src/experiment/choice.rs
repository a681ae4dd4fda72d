//! Which of the many encounters to measure.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Measurement;
use crate::cast::{Cast, Encounter};
use crate::tally::grouped;

/// Enough to meet a test while it can hit, though it may be off for a while.
const SCOUTS: usize = 5;
/// How often to measure a test that can hit, and how often in each look of either side.
const FOR_A_TEST: usize = 16;
const FOR_A_LOOK: usize = 4;

/// A few runs of each test between each pair of kinds.
pub(super) fn scouts(cast: &Cast, budget: usize) -> Vec<usize> {
    let tests = grouped(
        cast.encounters
            .iter()
            .map(|met| (met.site, cast.kinds_in(met)))
            .zip(0..),
    );
    take_turns(
        tests
            .values()
            .map(|runs| (runs.len(), spread(cast, runs, SCOUTS))),
        budget,
    )
}

/// More runs of the tests in which scouts found a hit, covering every look.
pub(super) fn cover(
    cast: &Cast,
    scouts: &[usize],
    found: &[Measurement],
    budget: usize,
) -> Vec<usize> {
    let test = |index: usize| {
        let encounter = &cast.encounters[index];
        (encounter.site, cast.kinds_in(encounter))
    };
    let fertile: BTreeSet<_> = found
        .iter()
        .map(|measured| test(measured.encounter))
        .collect();
    let scouts: BTreeSet<_> = scouts.iter().collect();
    let runs = (0..cast.encounters.len())
        .filter(|index| fertile.contains(&test(*index)) && !scouts.contains(index));
    let topics = grouped(runs.flat_map(|index| {
        let [a, b] = cast.pair(&cast.encounters[index]);
        [None, Some((0, a.look)), Some((1, b.look))].map(|look| ((test(index), look), index))
    }));
    let wishes = topics.iter().map(|((_, look), runs)| {
        let count = if look.is_some() {
            FOR_A_LOOK
        } else {
            FOR_A_TEST
        };
        (runs.len(), spread(cast, runs, count))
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

/// A run is clear if it was a miss, and the pictures around it agree on the looks.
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

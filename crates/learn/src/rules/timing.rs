//! When, between one picture and the next, the game tests things.

use crate::cast::{Cast, Sighting};
use crate::experiment::Measurement;
use crate::tally::Tally;

/// No tick takes more pictures.
const LONGEST_TICK: usize = 8;

/// The side of a pair that is tested before it moves, if the other is tested after.
pub(super) fn tested_before_moving(cast: &Cast, trials: &[&Measurement]) -> Option<usize> {
    let [a, b] = [0, 1].map(|side| {
        let votes: Tally<bool> = trials
            .iter()
            .filter_map(|trial| is_early(cast, trial, side))
            .collect();
        votes.total() >= 2 && votes.winner_with(75) == Some(true)
    });
    (a != b).then_some(usize::from(b))
}

/// Whether one side was tested where it had been drawn, and not where it was drawn next.
fn is_early(cast: &Cast, trial: &Measurement, side: usize) -> Option<bool> {
    let encounter = &cast.encounters[trial.encounter];
    let body = cast.pair(encounter)[side].body;
    let drawn_at = |picture| cast.sighting_of(body, picture).map(pixels);
    let before = drawn_at(encounter.picture.checked_sub(1)?)?;
    let tick = encounter.picture..encounter.picture + tick_length(cast, trial.encounter);
    let after = tick.map_while(drawn_at).find(|&after| after != before)?;
    let tested = trial.tested_at[side];
    (tested == before || tested == after).then_some(tested == before)
}

/// The pictures until the same test runs again.
fn tick_length(cast: &Cast, index: usize) -> usize {
    let first = &cast.encounters[index];
    let later = cast.encounters[index..]
        .iter()
        .map(|other| (other.picture - first.picture, other.site));
    let mut soon = later.take_while(|&(pictures, _)| pictures <= LONGEST_TICK);
    let again = soon.find(|&(pictures, site)| pictures > 0 && site == first.site);
    again.map_or(1, |(pictures, _)| pictures)
}

/// The least and most pictures that a tick takes, if no tick takes only one.
pub(crate) fn tick_frames(cast: &Cast) -> Option<[usize; 2]> {
    let has_moved = |sighting: &Sighting, picture: usize| {
        let before = cast.sighting_of(sighting.body, picture - 1);
        sighting.kind.is_some() && before.is_some_and(|before| pixels(before) != pixels(sighting))
    };
    let moves = (1..cast.sightings.len()).filter(|&picture| {
        cast.sightings[picture]
            .iter()
            .any(|one| has_moved(one, picture))
    });
    let moves: Vec<usize> = moves.collect();
    let gaps = moves.array_windows().map(|[one, next]| next - one);
    let gaps: Tally<usize> = gaps.filter(|&gap| gap <= LONGEST_TICK).collect();
    // The drawing of a long tick may straddle two pictures, but seldom does.
    let usual = gaps
        .winner()
        .filter(|_| gaps.count(&1) * 4 < gaps.total())?;
    Some([(usual - 1).max(2), usual + 1])
}

fn pixels(sighting: &Sighting) -> [u8; 2] {
    sighting.placements.map(|placement| placement.pixels as u8)
}

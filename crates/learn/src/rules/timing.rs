//! When, between one picture and the next, the game tests things.

use std::collections::BTreeSet;

use crate::cast::{Cast, Sighting};
use crate::experiment::Measurement;
use crate::tally::{Tally, grouped};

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

/// The timing of a game in which no tick takes only one picture.
pub(crate) struct LongTicks {
    /// The least and most pictures that one takes.
    pub frames: [usize; 2],
    /// The kind that comes last, if a picture often catches the game between two.
    pub drawn_last: Option<usize>,
}

/// A picture, and something that moved in it.
type Move<'a> = (usize, &'a Sighting);

pub(crate) fn long_ticks(cast: &Cast) -> Option<LongTicks> {
    let has_moved = |&(picture, sighting): &Move| {
        let before = cast.sighting_of(sighting.body, picture - 1);
        sighting.kind.is_some() && before.is_some_and(|before| pixels(before) != pixels(sighting))
    };
    let moves = (1..cast.sightings.len())
        .flat_map(|picture| cast.sightings[picture].iter().map(move |it| (picture, it)));
    let moves: Vec<Move> = moves.filter(has_moved).collect();
    let ticks = |usual: usize, drawn_last| LongTicks {
        frames: [(usual - 1).max(2), usual + 1],
        drawn_last,
    };
    if let Some(usual) = usual_long_gap(gaps(&moves)) {
        return Some(ticks(usual, None));
    }
    // The drawing of a tick may straddle two pictures. Then each thing still moves once in a tick,
    // but so does a slow one in a fast game, whose tests are run in every picture.
    let by_body = grouped(moves.iter().map(|&it| (it.1.body, it)));
    let usual = usual_long_gap(by_body.values().flat_map(|moves| gaps(moves)))?;
    let between_tests = (0..cast.encounters.len()).map(|index| tick_length(cast, index));
    let is_tick = usual_long_gap(between_tests)?.abs_diff(usual) <= 1;
    is_tick.then(|| ticks(usual, drawn_last(&moves)))
}

fn gaps(moves: &[Move]) -> impl Iterator<Item = usize> {
    moves.array_windows().map(|[one, next]| next.0 - one.0)
}

/// The commonest, unless gaps of one picture are common too.
fn usual_long_gap(gaps: impl Iterator<Item = usize>) -> Option<usize> {
    let gaps: Tally<usize> = gaps
        .filter(|gap| (1..=LONGEST_TICK).contains(gap))
        .collect();
    gaps.winner().filter(|_| gaps.count(&1) * 4 < gaps.total())
}

/// The kind that most often moves a picture after something else, and least often a picture before.
fn drawn_last(moves: &[Move]) -> Option<usize> {
    let pictures: BTreeSet<usize> = moves.iter().map(|it| it.0).collect();
    let lateness = |&(picture, sighting): &Move| {
        let [follows, leads] = [picture - 1, picture + 1].map(|it| pictures.contains(&it));
        Some((sighting.kind?, i32::from(follows) - i32::from(leads)))
    };
    let by_kind = grouped(moves.iter().filter_map(lateness)).into_iter();
    let mean = |all: &[i32]| 100 * all.iter().sum::<i32>() / all.len() as i32;
    by_kind.max_by_key(|(_, all)| mean(all)).map(|it| it.0)
}

fn pixels(sighting: &Sighting) -> [u8; 2] {
    sighting.placements.map(|placement| placement.pixels as u8)
}

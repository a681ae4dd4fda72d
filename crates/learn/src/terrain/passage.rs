//! Which of a map's bytes stop the player.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use bus::Buttons;

use super::trial::{Question, Trial};
use crate::tally::Tally;

/// The trials that vote on a fall, and on each way of walking. An enemy may get in the way of one.
const FALL_JURY: usize = 3;
const WALK_JURY: usize = 2;
/// Those that are looked at for each juror, to find one that tells bytes apart.
const CANDIDATES: usize = 3;
/// The commonest bytes are tried first, with some that the game treats differently. If none stops
/// the player, the trial tells nothing.
const COMMON: usize = 10;
const DIFFERENT: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Passage {
    Free,
    /// It stops a fall, and nothing else.
    OneWay,
    Solid,
}

/// The bytes that stopped the player, in each of a few trials.
#[derive(Debug)]
struct Jury(Vec<BTreeSet<u8>>);

impl Jury {
    fn votes(&self, byte: &u8) -> usize {
        self.0.iter().filter(|it| it.contains(byte)).count()
    }
}

/// `shown` counts the bytes on screen, and `air` is one that the player seems to pass.
/// None if no trial tells them apart.
pub(super) fn passages(
    mut trials: Vec<Trial>,
    shown: &Tally<u8>,
    air: u8,
) -> Option<BTreeMap<u8, Passage>> {
    trials.sort_by_key(|trial| Reverse(trial.room));
    let asking = |question| trials.iter().filter(move |it| it.question == question);
    let mut bytes = Vec::from_iter(shown.ranking().into_iter().map(|(byte, _)| byte));
    let falls = jury(asking(Question::Fall), FALL_JURY, &bytes, air);
    // Walls are mostly among the floors, however seldom the play met one.
    bytes.sort_by_key(|byte| 2 * falls.votes(byte) <= falls.0.len());
    let both_ways = |question, ways: [Buttons; 2]| {
        let one_way = |way| {
            let trials = asking(question).filter(|it| it.buttons == way);
            jury(trials, WALK_JURY, &bytes, air)
        };
        Vec::from_iter(ways.map(one_way).into_iter().filter(|it| !it.0.is_empty()))
    };
    let mut walks = both_ways(Question::Walk, [Buttons::RIGHT, Buttons::LEFT]);
    if walks.len() < 2 && falls.0.is_empty() {
        walks.extend(both_ways(Question::Climb, [Buttons::DOWN, Buttons::UP]));
    }
    log::debug!("walks stop at {walks:X?}, and falls at {falls:X?}");
    let has_walked = asking(Question::Walk).next().is_some();
    let jurors: usize = walks.iter().map(|jury| jury.0.len()).sum();
    let passage = |byte: &u8| {
        let is_floor = 2 * falls.votes(byte) > falls.0.len();
        let votes: usize = walks.iter().map(|jury| jury.votes(byte)).sum();
        let stops_all = votes > 0 && walks.iter().all(|jury| jury.votes(byte) > 0);
        let is_agreed = 2 * votes > jurors || walks.len() > 1 && 2 * votes == jurors;
        // The corner of a cliff may be closed on one side only.
        let stops_one = walks.iter().any(|jury| jury.votes(byte) == jury.0.len());
        let is_wall = stops_all && is_agreed || is_floor && (stops_one || !has_walked);
        match (is_wall, is_floor) {
            (true, _) => Passage::Solid,
            (false, true) => Passage::OneWay,
            (false, false) => Passage::Free,
        }
    };
    let passages: BTreeMap<_, _> = bytes.iter().map(|byte| (*byte, passage(byte))).collect();
    // A maze's cells may only say which of their edges are closed, and then most stop one way.
    let is_lopsided = |byte: &&u8| {
        passages[byte] == Passage::Free && walks.iter().any(|jury| jury.votes(byte) > 1)
    };
    let stops = |byte: &&u8| passages[byte] != Passage::Free;
    let cells = |byte| shown.count(byte);
    let lopsided: usize = bytes.iter().filter(is_lopsided).map(cells).sum();
    (bytes.iter().filter(stops).map(cells).sum::<usize>() > lopsided).then_some(passages)
}

fn jury<'a>(
    trials: impl Iterator<Item = &'a Trial<'a>>,
    size: usize,
    bytes: &[u8],
    air: u8,
) -> Jury {
    let verdict = |trial: &Trial| {
        let trial = trial.made_fair(air)?;
        let different = trial.one_of_each_sort(bytes).into_iter().take(DIFFERENT);
        let likely: BTreeSet<_> = bytes
            .iter()
            .copied()
            .take(COMMON)
            .chain(different)
            .collect();
        let (likely, others): (Vec<_>, Vec<_>) = bytes.iter().partition(|it| likely.contains(it));
        let stoppers = trial.stoppers(&likely);
        log::trace!("{trial}: {stoppers:X?} of {likely:X?}");
        (!stoppers.is_empty()).then(|| &stoppers | &trial.stoppers(&others))
    };
    let verdicts = trials.take(CANDIDATES * size).filter_map(verdict);
    Jury(verdicts.take(size).collect())
}

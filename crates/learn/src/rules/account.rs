//! The simplest account of why the measurements of one pair came out as they did.

use std::collections::{BTreeMap, BTreeSet};

use super::cue::{Cue, State};
use crate::cast::Cast;
use crate::experiment::Measurement;
use crate::region::Region;
use crate::tally::{Tally, tallies};

/// How often a region must be measured to be believed, and how often in any one state.
pub(super) const MIN_REPEATS: usize = 3;
const MIN_REPEATS_IN_A_STATE: usize = 2;
/// Bounds on the cues that are tried two at a time: how many of a side, and how many states each has.
const MAX_CUES: usize = 12;
const MAX_STATES: usize = 8;

/// The state of each side of a pair, for those that have a cue.
pub(crate) type States = [Option<State>; 2];

#[derive(Clone, Debug)]
pub(crate) struct Account<'a> {
    /// What the region depends on, on each side.
    pub cues: [Option<Cue>; 2],
    pub usual: Region,
    /// The states in which the region is another.
    pub cases: BTreeMap<States, Region>,
    /// The measurements that it gets right.
    pub trials: Vec<&'a Measurement>,
}

impl<'a> Account<'a> {
    /// `settled` has the cue of each side, if another pair has already chosen it.
    pub fn best(
        cast: &Cast,
        trials: &[&'a Measurement],
        settled: [Option<Cue>; 2],
    ) -> Option<Self> {
        let plain = Self::with_cues(cast, trials, [None; 2])?;
        if plain.trials.len() == trials.len() {
            return Some(plain);
        }
        let [of_a, of_b] = [0, 1].map(|side| match settled[side] {
            Some(cue) => [cue].into(),
            None => Cue::candidates(cast, trials, side),
        });
        let one_sided = of_a
            .iter()
            .map(|&cue| [Some(cue), None])
            .chain(of_b.iter().map(|&cue| [None, Some(cue)]));
        let looks = settled.map(|cue| cue.or(Some(Cue::Look)));
        let [lively_a, lively_b] = [(0, &of_a), (1, &of_b)].map(|(side, cues)| {
            let varies = |cue: &Cue| {
                let states = trials
                    .iter()
                    .filter_map(|trial| cue.state(cast, trial, side));
                (2..=MAX_STATES).contains(&BTreeSet::from_iter(states).len())
            };
            Vec::from_iter(cues.iter().copied().filter(varies).take(MAX_CUES))
        });
        let two_sided = lively_a
            .iter()
            .flat_map(|&a| lively_b.iter().map(move |&b| [Some(a), Some(b)]));
        let accounts = one_sided
            .chain([looks])
            .chain(two_sided)
            .filter_map(|cues| Self::with_cues(cast, trials, cues));
        let accounts = accounts.filter(|account| !account.follows_a_speed());
        std::iter::once(plain)
            .chain(accounts)
            .min_by_key(|account| {
                let misses = trials.len() - account.trials.len();
                (2 * misses + account.intricacy(), account.cases.len())
            })
    }

    fn with_cues(cast: &Cast, trials: &[&'a Measurement], cues: [Option<Cue>; 2]) -> Option<Self> {
        let repeats: Tally<&Region> = trials.iter().map(|trial| &trial.region).collect();
        let usual = repeats.winner()?;
        let states = |trial: &Measurement| states(cast, trial, cues);
        let is_told =
            |states: &States| (0..2).all(|side| states[side].is_some() == cues[side].is_some());
        let by_state = tallies(trials.iter().map(|trial| (states(trial), &trial.region)));
        let cases = by_state.into_iter().filter_map(|(states, votes)| {
            let region = votes.winner_with(51).filter(|&region| region != usual)?;
            let is_believed = votes.winning_votes() >= MIN_REPEATS_IN_A_STATE
                && repeats.count(&region) >= MIN_REPEATS;
            (is_believed && is_told(&states)).then(|| (states, region.clone()))
        });
        let cases: BTreeMap<_, _> = cases.collect();
        let is_right =
            |trial: &&Measurement| *cases.get(&states(trial)).unwrap_or(usual) == trial.region;
        Some(Self {
            cues,
            usual: usual.clone(),
            trials: trials.iter().copied().filter(is_right).collect(),
            cases,
        })
    }

    /// What it costs, in halves of a measurement that it must get right to be worth that.
    fn intricacy(&self) -> usize {
        let cost = |cue: &Cue| if *cue == Cue::Look { 2 } else { 3 };
        self.cues.iter().flatten().map(cost).sum()
    }

    /// A byte that only slides the region about is a move within the tick, which is no part of a rule.
    fn follows_a_speed(&self) -> bool {
        let reads_a_byte = self.cues.iter().flatten().any(|&cue| cue != Cue::Look);
        reads_a_byte
            && self
                .cases
                .values()
                .all(|region| region.shape() == self.usual.shape())
    }
}

pub(crate) fn states(cast: &Cast, trial: &Measurement, cues: [Option<Cue>; 2]) -> States {
    [0, 1].map(|side| cues[side]?.state(cast, trial, side))
}

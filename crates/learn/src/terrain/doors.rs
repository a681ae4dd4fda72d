//! Values that are walls at some moments of the play and not at others. A game mostly draws a shut
//! door with other tiles than an open one, so the tiles can still describe it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::lineup::{Lineup, Match};
use super::passage::{Passage, Passages};
use super::trial::{Outcome, Question, Trial};
use crate::tally::grouped;

/// For each moment.
const TRIES: usize = 3;
/// A value is a door if it is shut at so many moments, and open at as many.
const LEAST_MOMENTS: usize = 3;

/// A value that always stops the player, and one that never does.
#[derive(Clone, Copy)]
pub(super) struct Controls {
    pub wall: u8,
    pub air: u8,
}

/// For each door, the value that it acted as at each moment that told.
#[derive(Default)]
pub(super) struct Doors(BTreeMap<u8, BTreeMap<u64, u8>>);

impl Doors {
    /// Tries `values` at every moment.
    pub fn find(
        trials: &[Trial],
        values: &BTreeSet<u8>,
        controls: Controls,
        passages: &Passages,
    ) -> Self {
        if passages.get(&controls.air) != Some(&Passage::Free) {
            return Self::default();
        }
        let walks = trials.iter().filter(|it| it.question != Question::Fall);
        let mut walks = Vec::from_iter(walks);
        walks.sort_by_key(|trial| Reverse(trial.merit));
        let moments = grouped(walks.into_iter().map(|it| (it.moment(), it)));
        let polls = moments.into_par_iter().filter_map(|(moment, trials)| {
            let mut trials = trials.into_iter().take(TRIES);
            Some((moment, trials.find_map(|it| shut(it, values, controls))?))
        });
        let polls: BTreeMap<_, _> = polls.collect();
        let door = |&value: &u8| {
            let is_wall = passages[&value] == Passage::Solid;
            let other = if is_wall { controls.air } else { controls.wall };
            let acted_as = |(&moment, shut): (&u64, &BTreeSet<u8>)| {
                (
                    moment,
                    if shut.contains(&value) == is_wall {
                        value
                    } else {
                        other
                    },
                )
            };
            let acts = BTreeMap::from_iter(polls.iter().map(acted_as));
            let belied = acts.values().filter(|&&it| it == other).count();
            log::debug!(
                "{value:X} acted as {other:X} at {belied} of {} moments",
                acts.len()
            );
            (belied.min(acts.len() - belied) >= LEAST_MOMENTS).then_some((value, acts))
        };
        Self(values.iter().filter_map(door).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A picture's matches, with each door as what it then was, or left out if that is not known.
    pub fn matches(&self, lineup: &Lineup) -> Vec<Match> {
        let moment = lineup.machine.frame_number();
        let then = |it: Match| match self.0.get(&it.value) {
            Some(acts) => acts.get(&moment).map(|&value| Match { value, ..it }),
            None => Some(it),
        };
        lineup.matches().into_iter().filter_map(then).collect()
    }
}

/// Those of `values` that the player does not get past. None if the controls fail.
fn shut(trial: &Trial, values: &BTreeSet<u8>, controls: Controls) -> Option<BTreeSet<u8>> {
    let trial = trial.made_fair(controls.air)?;
    let start = trial.under_way();
    let stops = |value: &u8| !matches!(trial.run(start.clone(), *value), Outcome::Passed(_));
    stops(&controls.wall).then(|| values.iter().copied().filter(stops).collect())
}

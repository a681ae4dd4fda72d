//! Stage 4: keeps what repeats, as one rule for each pair of kinds.

mod account;
mod alike;
mod bobbing;
mod cue;
mod timing;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use symbols::Place;

pub(crate) use account::{Account, States, states};
pub(crate) use alike::alike_kinds;
pub(crate) use bobbing::steady_bobbing;
pub(crate) use cue::{Cue, State};
pub(crate) use timing::long_ticks;

use crate::cast::Cast;
use crate::experiment::Measurement;
use crate::region::overlapping;
use crate::tally::grouped;
use crate::trace::Record;
use account::MIN_REPEATS;

/// The share of a test's measurements that its account must get right.
const MIN_PERCENT: usize = 50;
/// One that suits the art less than this may be a rival's aim, and must get nearly all right.
const POOR_FIT: usize = 40;
const MIN_PERCENT_OF_A_POOR_FIT: usize = 80;

#[derive(Clone, Debug)]
pub(crate) struct Rule<'a> {
    pub kinds: [usize; 2],
    pub account: Account<'a>,
    /// Where the game tests it.
    pub tests: BTreeSet<Place>,
    /// The side that is tested where the tick before left it.
    pub previous: Option<usize>,
}

/// The rules, those with most measurements first. No kind has two different cues in them.
pub(crate) fn rules<'a>(
    record: &Record,
    cast: &Cast,
    measurements: &'a [Measurement],
) -> Vec<Rule<'a>> {
    let by_pair = measurements
        .iter()
        .map(|trial| (cast.kinds_in(&cast.encounters[trial.encounter]), trial));
    let mut pairs = Vec::from_iter(grouped(by_pair));
    pairs.sort_by_key(|(_, trials)| Reverse(trials.len()));

    let mut rules = Vec::new();
    for (kinds, trials) in pairs {
        let cues = cues(&rules);
        let settled = kinds.map(|kind| cues.get(&kind).copied());
        let Some(account) = account_of_pair(cast, trials, settled) else {
            continue;
        };
        let place = |trial: &&Measurement| {
            record.sites[cast.encounters[trial.encounter].site as usize].place
        };
        rules.push(Rule {
            kinds,
            tests: account.trials.iter().map(place).collect(),
            previous: timing::tested_before_moving(cast, &account.trials)
                .filter(|_| kinds[0] != kinds[1]),
            account,
        });
    }
    rules
}

/// The cue of each kind whose boxes vary.
pub(crate) fn cues(rules: &[Rule]) -> BTreeMap<usize, Cue> {
    let sides = rules
        .iter()
        .flat_map(|rule| rule.kinds.into_iter().zip(rule.account.cues));
    sides.filter_map(|(kind, cue)| Some((kind, cue?))).collect()
}

/// A game may compare two things in several places, as when a rival plans its move. The test that
/// best suits their art is taken, with any others that agree with it.
fn account_of_pair<'a>(
    cast: &Cast,
    trials: Vec<&'a Measurement>,
    settled: [Option<Cue>; 2],
) -> Option<Account<'a>> {
    let by_site = grouped(
        trials
            .into_iter()
            .map(|trial| (cast.encounters[trial.encounter].site, trial)),
    );
    let mut tests: Vec<_> = by_site
        .into_values()
        .filter_map(|trials| {
            let account = Account::best(cast, &trials, settled)?;
            let percent = 100 * account.trials.len() / trials.len();
            let fit = fit_to_art(cast, &account);
            let needed = if fit < POOR_FIT {
                MIN_PERCENT_OF_A_POOR_FIT
            } else {
                MIN_PERCENT
            };
            let merit = (
                account.trials.len() >= MIN_REPEATS,
                percent * fit,
                trials.len(),
            );
            (percent >= needed).then_some((merit, trials, account))
        })
        .collect();
    tests.sort_by_key(|test| Reverse(test.0));

    let mut tests = tests.into_iter();
    let (_, mut trials, mut account) = tests.next()?;
    for (_, more, theirs) in tests {
        let both = [&trials[..], &more].concat();
        let is_agreed = |joint: &Account| {
            let gain = joint.trials.len().saturating_sub(account.trials.len());
            // A byte that only one of two tests reads tells which test it was, and no pose.
            let is_known = |side: usize| {
                [None, Some(Cue::Look), account.cues[side], theirs.cues[side]]
                    .contains(&joint.cues[side])
            };
            gain * 4 > theirs.trials.len() * 3 && is_known(0) && is_known(1)
        };
        if let Some(joint) = Account::best(cast, &both, settled).filter(is_agreed) {
            (trials, account) = (both, joint);
        }
    }
    let repeats = account
        .trials
        .iter()
        .filter(|trial| trial.region == account.usual);
    (repeats.count() >= MIN_REPEATS).then_some(account)
}

/// How much of the usual region and of the offsets at which the art overlaps is in both, in percent.
fn fit_to_art(cast: &Cast, account: &Account) -> usize {
    let fit = || {
        let trial = account
            .trials
            .iter()
            .find(|trial| trial.region == account.usual)?;
        let [a, b] = cast
            .pair(&cast.encounters[trial.encounter])
            .map(|one| one.offsets_of(one.ink));
        let (art, mut region) = (overlapping(a, b), account.usual.bounds()?);
        if account.usual.is_open() {
            region = region.intersection(art.grown(art.width().min(art.height()) / 2))?;
        }
        let (both, either) = (art.intersection(region)?, art.union(region));
        Some(100 * both.width() * both.height() / (either.width() * either.height()))
    };
    fit().unwrap_or(0) as usize
}

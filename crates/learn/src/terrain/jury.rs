//! A few trials of one move, since an enemy may get in the way of any one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rayon::prelude::*;

use super::sorts::Sorts;
use super::trial::{Outcome, Trial};

/// The trials that are looked at for each juror, to find one that tells values apart.
const CANDIDATES: usize = 4;
/// The commonest values are tried first, with some that the game treats differently.
const COMMON: usize = 10;
const DIFFERENT: usize = 10;

/// What a juror is chosen by.
#[derive(Clone)]
pub(super) struct Brief {
    /// The values on screen, the likeliest first.
    pub shown: Vec<u8>,
    /// One that the player seems to pass.
    pub air: u8,
}

/// A fair trial, and how it has ended so far.
pub(super) struct Juror<'a> {
    pub trial: Trial<'a>,
    outcomes: BTreeMap<u8, Outcome>,
}

impl<'a> Juror<'a> {
    /// None if no likely value stops the player.
    fn new(trial: Trial<'a>, shown: &[u8]) -> Option<Self> {
        let different = Sorts::of(&trial.first_reads(), shown).first_of_each(shown);
        let likely = shown.iter().take(COMMON);
        let likely = likely.chain(different.iter().take(DIFFERENT));
        let outcomes = BTreeMap::new();
        let mut juror = Self { trial, outcomes };
        juror.hear(&likely.copied().collect());
        log::trace!("{}: {:X?}", juror.trial, juror.outcomes);
        let mut outcomes = juror.outcomes.values();
        outcomes.any(|&it| it == Outcome::Stopped).then_some(juror)
    }

    fn hear(&mut self, values: &BTreeSet<u8>) {
        let start = self.trial.under_way();
        let new = Vec::from_iter(values.iter().filter(|it| !self.outcomes.contains_key(it)));
        let run = |&value| (value, self.trial.run(start.clone(), value));
        let outcomes: Vec<_> = new.into_par_iter().map(run).collect();
        self.outcomes.extend(outcomes);
    }

    pub fn found(&self, value: u8, outcome: Outcome) -> bool {
        self.outcomes.get(&value) == Some(&outcome)
    }
}

pub(super) struct Jury<'a> {
    pub jurors: Vec<Juror<'a>>,
    /// Even one in which nothing stopped the player.
    pub has_fair_trial: bool,
    /// The trials that have not been looked at, the best last.
    waiting: Vec<&'a Trial<'a>>,
    brief: Brief,
}

impl<'a> Jury<'a> {
    /// Of up to `size` of `trials`, which has the best first.
    pub fn new(
        trials: impl DoubleEndedIterator<Item = &'a Trial<'a>>,
        size: usize,
        brief: &Brief,
    ) -> Self {
        let mut jury = Self {
            jurors: Vec::new(),
            has_fair_trial: false,
            waiting: trials.rev().collect(),
            brief: brief.clone(),
        };
        jury.add(size);
        jury
    }

    fn add(&mut self, count: usize) {
        let candidates = std::iter::from_fn(|| self.waiting.pop()).take(CANDIDATES * count);
        let affordable = candidates.take_while(|trial| !trial.meter().has_run_out());
        let jurors = affordable
            .filter_map(|trial| trial.made_fair(self.brief.air))
            .inspect(|_| self.has_fair_trial = true)
            .filter_map(|trial| Juror::new(trial, &self.brief.shown));
        self.jurors.extend(jurors.take(count));
    }

    /// The values on screen that stop the first juror.
    pub fn first_impression(&mut self) -> BTreeSet<u8> {
        let mut values = BTreeSet::from_iter(self.brief.shown.iter().copied());
        let Some(first) = self.jurors.first_mut() else {
            return BTreeSet::new();
        };
        first.hear(&values);
        values.retain(|&value| first.found(value, Outcome::Stopped));
        values
    }

    /// Has every juror try these values, and calls another to break a tie. None if there is no
    /// time left for that.
    pub fn hear(&mut self, values: &BTreeSet<u8>) -> Option<()> {
        self.hear_as_seated(values)?;
        let is_tied =
            |&value: &u8| self.votes(value) == self.votes_against(value) && self.votes(value) > 0;
        if values.iter().any(is_tied) {
            self.add(1);
            self.hear_as_seated(values)?;
        }
        Some(())
    }

    fn hear_as_seated(&mut self, values: &BTreeSet<u8>) -> Option<()> {
        let hear =
            |juror: &mut Juror| (!juror.trial.meter().has_run_out()).then(|| juror.hear(values));
        self.jurors.iter_mut().try_for_each(hear)
    }

    pub fn has_heard(&self, value: u8) -> bool {
        self.jurors
            .iter()
            .all(|it| it.outcomes.contains_key(&value))
    }

    pub fn len(&self) -> usize {
        self.jurors.len()
    }

    /// The jurors in which a value stopped the player.
    pub fn votes(&self, value: u8) -> usize {
        self.finding(value, Outcome::Stopped).count()
    }

    /// A player that is held up is an easy prey, so being taken counts for half.
    pub fn votes_against(&self, value: u8) -> usize {
        let taken = self.finding(value, Outcome::Taken).count();
        self.len() - self.votes(value) - taken.div_ceil(2)
    }

    pub fn finding(&self, value: u8, outcome: Outcome) -> impl Iterator<Item = &Juror<'a>> {
        self.jurors
            .iter()
            .filter(move |it| it.found(value, outcome))
    }

    pub fn was_passed(&self, value: u8) -> bool {
        let mut outcomes = self.jurors.iter().filter_map(|it| it.outcomes.get(&value));
        outcomes.any(|it| matches!(it, Outcome::Passed(_)))
    }

    pub fn is_stopped_by(&self, value: u8) -> bool {
        self.votes(value) > self.votes_against(value)
    }
}

impl fmt::Debug for Jury<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let votes = (0..=u8::MAX).map(|value| (value, self.votes(value)));
        let mut votes = votes.filter(|&(_, votes)| votes > 0);
        votes.try_for_each(|(value, votes)| write!(out, "{value:X}x{votes} "))?;
        write!(out, "of {}", self.len())
    }
}

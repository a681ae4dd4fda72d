//! The method from end to end, for a game whose engine is unknown.

use std::collections::{BTreeMap, BTreeSet};

use crate::anchor::{self, Camera};
use crate::cast::{Body, Cast};
use crate::draft::{Certainty, Draft, Mover};
use crate::experiment::{self, Measurement};
use crate::job::Job;
use crate::region::describe;
use crate::rehearsal::{compare, rehearse};
use crate::rules::{self, Rule};
use crate::tally::{Tally, grouped, tallies};
use crate::trace::{self, Record};
use crate::write::Writer;
use crate::{Cancelled, explain, names};

/// The share of a pair's measurements that the finished profile must reproduce.
const MIN_PERCENT: usize = 60;

/// A game as the play and the experiments showed it.
pub(crate) struct Study {
    pub record: Record,
    pub cast: Cast,
    measurements: Vec<Measurement>,
}

impl Study {
    pub fn new(job: &Job) -> Result<Self, Cancelled> {
        let record = trace::trace(&job.part(0.0..0.35))?;
        let mut cast = Cast::new(&record);
        let mut measurements = experiment::measure(&job.part(0.4..1.0), &record, &cast)?;
        rules::steady_bobbing(&mut cast, &mut measurements);
        explain::study(&record, &cast, &measurements);
        cast.merge_kinds(&rules::alike_kinds(&cast, &measurements));
        Ok(Self {
            record,
            cast,
            measurements,
        })
    }

    pub fn rules(&self) -> Vec<Rule<'_>> {
        rules::rules(&self.record, &self.cast, &self.measurements)
    }

    /// The entities and pairs that hold when the tracker is run with them.
    pub fn draft(&self, job: &Job) -> Result<Draft, Cancelled> {
        let Self { record, cast, .. } = self;
        let measured = self.rules();
        let kinds = kinds_of(&measured);
        let player = names::player(job, record, cast);
        let names = names::names(job, cast, &kinds, player);
        let camera = Camera::of(record, cast, &kinds);
        let writer = Writer {
            cast,
            symbols: job.symbols,
            camera,
        };
        let anchors = anchor::choose(
            &job.part(0.0..0.8),
            record,
            cast,
            &kinds,
            &rules::cues(&measured),
            camera,
            |anchors| writer.sketch(anchors),
        )?;

        let is_anchored = |rule: &Rule| rule.kinds.iter().all(|kind| anchors.contains_key(kind));
        let (candidates, mut dropped): (Vec<_>, Vec<_>) =
            measured.into_iter().partition(is_anchored);
        let candidate = writer.draft(&candidates, &anchors, &names);
        let holding = self.pairs_that_hold(&job.part(0.8..1.0), &candidate, &candidates)?;
        let (kept, failed): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|rule| holding.contains(&rule.kinds));
        dropped.extend(failed);

        let mut draft = writer.draft(&kept, &anchors, &names);
        self.report(&mut draft, &kept, &dropped, &names);
        draft.movers = self.movers(player, &kinds_of(&kept), &names);
        Ok(draft)
    }

    /// The player, in the profile or not, and each of these kinds that there is only one of.
    fn movers(
        &self,
        player: Option<Body>,
        kinds: &BTreeSet<usize>,
        names: &BTreeMap<usize, String>,
    ) -> Vec<Mover> {
        let bodies = |kind: &usize| &self.cast.kinds[*kind].bodies;
        let loners = kinds.iter().map(bodies).filter(|bodies| bodies.len() == 1);
        let others = loners
            .flatten()
            .copied()
            .filter(|&body| Some(body) != player);
        let mover = |body: Body| {
            let kind = kinds.iter().find(|kind| bodies(kind).contains(&body));
            Some(Mover {
                name: kind.map(|kind| names[kind].clone()).unwrap_or_default(),
                position: [body[0]?, body[1]?],
            })
        };
        player.into_iter().chain(others).filter_map(mover).collect()
    }

    fn pairs_that_hold(
        &self,
        job: &Job,
        draft: &Draft,
        rules: &[Rule],
    ) -> Result<BTreeSet<[usize; 2]>, Cancelled> {
        let profile = draft
            .profile("candidate")
            .and_then(|parsed| parsed.inspect_err(|error| log::debug!("{error}")).ok());
        let Some(profile) = profile else {
            return Ok(BTreeSet::new());
        };
        let trials = self.trials_by_picture(rules);
        let verdicts = rehearse(job, &self.record, &profile, |picture, tracker| {
            let verdict = |trial: &&Measurement| {
                // A thing that the profile misses gets no box, which is no wrong one.
                let comparison = compare(&self.cast, trial, tracker)?;
                if comparison.profile != comparison.game {
                    let [profile, game] =
                        [&comparison.profile, &comparison.game].map(|it| describe(&it.rects()));
                    log::debug!("picture {picture} has {profile} for {game}");
                }
                // The anchors were judged over the whole play, and these few pictures may all be torn.
                Some((
                    self.cast.kinds_in(&self.cast.encounters[trial.encounter]),
                    [&comparison.game, &trial.region].contains(&&comparison.profile),
                ))
            };
            trials
                .get(&picture)
                .into_iter()
                .flatten()
                .filter_map(verdict)
                .collect()
        })?;
        let holds = |votes: &Tally<bool>| votes.winner_with(MIN_PERCENT) == Some(true);
        let verdicts = tallies(verdicts);
        for Rule { kinds, account, .. } in rules {
            let votes = verdicts.get(kinds).map(Tally::ranking).unwrap_or_default();
            log::debug!(
                "rule {kinds:?} by {:X?}: {votes:?} of {}",
                account.cues,
                account.trials.len()
            );
        }
        Ok(verdicts
            .into_iter()
            .filter(|(_, votes)| holds(votes))
            .map(|(kinds, _)| kinds)
            .collect())
    }

    /// The measurements that bear out some rules, under the numbers of their pictures.
    pub fn trials_by_picture<'a>(
        &self,
        rules: &[Rule<'a>],
    ) -> BTreeMap<usize, Vec<&'a Measurement>> {
        let trials = rules.iter().flat_map(|rule| &rule.account.trials);
        grouped(trials.map(|&trial| (self.cast.encounters[trial.encounter].picture, trial)))
    }

    fn report(
        &self,
        draft: &mut Draft,
        kept: &[Rule],
        dropped: &[Rule],
        names: &BTreeMap<usize, String>,
    ) {
        for rule in kept {
            let ([a, b], account) = (rule.kinds.map(|kind| &names[&kind]), &rule.account);
            let others = match BTreeSet::from_iter(account.cases.values()).len() {
                0 => String::new(),
                1 => ", and 1 other region by pose".into(),
                count => format!(", and {count} other regions by pose"),
            };
            let (region, runs) = (describe(&account.usual.rects()), account.trials.len());
            draft.note(
                Certainty::Measured,
                format!("{b} hits {a} at {region}{others} ({runs} sweeps)"),
            );
        }
        if kept.is_empty() && dropped.is_empty() {
            draft.note(Certainty::NotFound, self.why_nothing());
        } else if !kept.is_empty() {
            draft.note(
                Certainty::Estimated,
                "each one's share of a region: the boxes are split to suit the art",
            );
        }
        for rule in dropped {
            let [a, b] = rule.kinds.map(|kind| &names[&kind]);
            draft.note(
                Certainty::NotFound,
                format!(
                    "a way to follow {a} and {b} that holds over the play, though they collide"
                ),
            );
        }
    }

    fn why_nothing(&self) -> &'static str {
        if self.cast.sightings.iter().all(Vec::is_empty) {
            "any sprite that the game's variables place: does the play get past the title?"
        } else if self.cast.encounters.is_empty() {
            "any comparison of two sprites' positions: play where things can meet"
        } else if self.measurements.is_empty() {
            "any hit: the game compares positions, but did nothing when they were brought together"
        } else {
            "any hit that repeats: play for longer"
        }
    }
}

fn kinds_of(rules: &[Rule]) -> BTreeSet<usize> {
    rules.iter().flat_map(|rule| rule.kinds).collect()
}

//! What the clips show of an engine whose drawing is known.

use std::collections::{BTreeMap, BTreeSet};

use bus::Buttons;
use symbols::Place;

use super::bench::Encounter;
use super::drawing::{Drawing, Rounds};
use super::kinds::KindField;
use super::map;
use super::members::Members;
use super::rule::Rule;
use super::staging::{self, Stage};
use crate::Cancelled;
use crate::clip::{Clip, Moments};
use crate::job::Job;
use crate::tally::Tally;

/// How often a routine is put on the bench before it is taken to be no test, and how often in all.
const TRIES_OF_A_TEST: u8 = 5;
const MAX_TRIES: usize = 150;

/// The instructions that read the two members, their pools, and whether one heads its pool.
type Key = ([Place; 2], [Option<usize>; 2], bool);

pub(super) struct Survey<'a> {
    pub drawing: &'a Drawing,
    pub moments: &'a Moments,
    pub stages: &'a [Stage],
    everyone: Members,
    pub rounds: Rounds,
    pub kind_field: KindField,
    pub map: map::Search,
    rules: BTreeMap<Key, Rule>,
    tries: BTreeMap<Key, u8>,
    encounters: Tally<Key>,
}

impl<'a> Survey<'a> {
    pub fn of(
        job: &Job,
        drawing: &'a Drawing,
        moments: &'a Moments,
        stages: &'a [Stage],
    ) -> Result<Self, Cancelled> {
        let mut survey = Self {
            drawing,
            moments,
            stages,
            everyone: drawing.everyone(),
            rounds: Rounds::default(),
            kind_field: KindField::default(),
            map: map::Search::default(),
            rules: BTreeMap::new(),
            tries: BTreeMap::new(),
            encounters: Tally::default(),
        };
        moments.each_clip(job, usize::MAX, |clip| survey.look_at(clip))?;
        walks(moments).for_each(|clip| survey.look_at(&clip));
        if survey.rules.is_empty() {
            survey.switch_on();
        }
        if survey.rules.is_empty() {
            survey.recast();
        }
        Ok(survey)
    }

    /// The extra is a copy of the player, whose own collisions may be switched off.
    fn switch_on(&mut self) {
        for machine in self.stages.iter().take(2).flat_map(Stage::with_other_flags) {
            self.look_for_rules(&Clip::record(&machine, staging::FRAMES));
        }
    }

    /// A ZGB game may test only types of sprite that the play never met.
    fn recast(&mut self) {
        const KINDS: u8 = 16;
        let Some(kind_field) = self.kind_field.offset() else {
            return;
        };
        for stage in self.stages {
            for kind in 0..KINDS {
                self.look_for_rules(&Clip::record(
                    &stage.recast(kind_field, kind),
                    staging::FRAMES,
                ));
            }
        }
    }

    fn look_at(&mut self, clip: &Clip) {
        self.rounds.look_at(clip, self.drawing);
        self.kind_field.look_at(clip, &self.everyone);
        self.map.look_at(clip, self.drawing);
        self.look_for_rules(clip);
    }

    pub fn look_for_rules(&mut self, clip: &Clip) {
        let mut tried = BTreeSet::new();
        for encounter in Encounter::all_in(clip, &self.everyone) {
            let pools = encounter.members.map(|member| self.drawing.pool_of(member));
            let has_first = encounter
                .members
                .iter()
                .any(|m| self.everyone.all.first() == Some(m));
            let key = (encounter.readers(clip), pools, has_first);
            self.encounters.add(key);
            // Another clip is likelier to differ than another call in this one.
            if !self.rules.contains_key(&key) && tried.insert(key) {
                self.try_out(clip, &encounter, key);
            }
        }
    }

    fn try_out(&mut self, clip: &Clip, encounter: &Encounter, key: Key) {
        let spent: usize = self.tries.values().map(|&tries| usize::from(tries)).sum();
        let tries = self.tries.entry(key).or_default();
        if *tries < TRIES_OF_A_TEST && spent < MAX_TRIES {
            *tries += 1;
            let rule = Rule::measure(clip, encounter, &self.everyone);
            log::debug!("{encounter:X?} read by {:X?}: {rule:?}", key.0);
            self.rules.extend(rule.map(|rule| (key, rule)));
        }
    }

    /// The tests that were measured, the most used first.
    pub fn rules(&self) -> Vec<Rule> {
        let ranking = self.encounters.ranking();
        let rules = ranking.iter().filter_map(|(key, _)| self.rules.get(key));
        rules.cloned().collect()
    }
}

/// Short walks from moments of the play, which may itself never have walked into the level.
pub(super) fn walks(moments: &Moments) -> impl Iterator<Item = Clip> {
    const STARTS: usize = 4;
    const FRAMES: usize = 12;
    moments.spread(STARTS).flat_map(|start| {
        let ways = [Buttons::LEFT, Buttons::RIGHT, Buttons::DOWN];
        ways.into_iter().map(|buttons| {
            let mut machine = start.clone();
            machine.set_buttons(buttons);
            Clip::record(&machine, FRAMES)
        })
    })
}

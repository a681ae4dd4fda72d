//! ZGB's types of sprite, and which of them a game tests against which.
//!
//! The engine only offers a test. Each type's own code decides whom to try it on.

use std::collections::{BTreeMap, BTreeSet};

use bus::{AddressSet, CONTINUE, Flow, Machine, Probe};
use sm83::Control;
use symbols::Place;

use super::members::Members;
use super::rule::Rule;
use super::staging::Stage;
use crate::Cancelled;
use crate::clip::{Clip, Step};
use crate::job::Job;
use crate::tally::Tally;

/// A type that no game has. Whatever is tested against it is tested against all.
pub(super) const ANY_KIND: u8 = 200;
/// The types that an extra is given. Nothing tells how many a game has.
const STAGED_KINDS: u8 = 40;
const STAGED_FRAMES: usize = 8;

/// Finds the field that holds a member's type: the one that picks which routine updates it.
#[derive(Default)]
pub(super) struct KindField(Tally<i16>);

impl KindField {
    pub fn look_at(&mut self, clip: &Clip, everyone: &Members) {
        const LOOK_BACK: usize = 40;
        let dispatches = clip.steps.windows(LOOK_BACK);
        let dispatches =
            dispatches.filter(|steps| steps[LOOK_BACK - 1].control == Control::JumpToHl);
        let fields = dispatches.filter_map(|steps| {
            let mut fields = steps
                .iter()
                .filter_map(|s| everyone.field_at(s.variable_read()?));
            fields.next_back().map(|(_, offset)| offset)
        });
        fields.for_each(|offset| self.0.add(offset));
    }

    pub fn offset(&self) -> Option<i16> {
        self.0.winner()
    }
}

/// For each type, those that it is tested against.
#[derive(Debug, Default)]
pub(super) struct Partners {
    pub of: BTreeMap<u8, BTreeSet<u8>>,
    /// The types that the play itself put to the test.
    pub played: BTreeSet<u8>,
}

impl Partners {
    /// Watches the whole play, and then each stage with the extra as each type in turn.
    pub fn find(
        job: &Job,
        rule: &Rule,
        kind_field: i16,
        round_end: Place,
        stages: &[Stage],
    ) -> Result<Self, Cancelled> {
        let mut watch = Watch::new(rule, kind_field, round_end);
        let mut machine = job.play.start().clone();
        for frame in 0..job.play.frames() {
            job.report(frame, job.play.frames())?;
            job.play.run_frame(&mut machine, &mut watch);
        }
        let mut partners = Self::default();
        watch.pairs.iter().for_each(|&pair| partners.add(pair));
        partners.played = partners.of.keys().copied().collect();

        // The types end where the engine has no routine to call, and crashes.
        let mut crashes_in_a_row = 0;
        for kind in 0..STAGED_KINDS {
            let runs = stages.iter().map(|stage| watch.stage(stage, kind));
            let sound: Vec<_> = runs.filter(|run| run.has_survived).collect();
            crashes_in_a_row = if sound.is_empty() {
                crashes_in_a_row + 1
            } else {
                0
            };
            if crashes_in_a_row == 2 {
                break;
            }
            sound
                .into_iter()
                .flat_map(|run| run.pairs)
                .for_each(|pair| partners.add(pair));
        }
        // The extra is updated last, so the others have had their turn before it crashes.
        let runs = stages.iter().map(|stage| watch.stage(stage, ANY_KIND));
        runs.flat_map(|run| run.pairs)
            .for_each(|pair| partners.add(pair));
        Ok(partners)
    }

    fn add(&mut self, [a, b]: [u8; 2]) {
        self.of.entry(a).or_default().insert(b);
        self.of.entry(b).or_default().insert(a);
    }
}

/// What came of giving an extra a type.
struct Run {
    pairs: Vec<[u8; 2]>,
    has_survived: bool,
}

/// Notes the types of the members that a test reads.
struct Watch {
    round_end: Place,
    rounds: usize,
    readers: [Place; 2],
    watched: AddressSet,
    kind_field: i16,
    first: Option<u8>,
    pairs: BTreeSet<[u8; 2]>,
}

impl Watch {
    fn new(rule: &Rule, kind_field: i16, round_end: Place) -> Self {
        let mut watched = AddressSet::default();
        rule.readers
            .iter()
            .for_each(|at| watched.insert(at.address));
        watched.insert(round_end.address);
        Self {
            round_end,
            rounds: 0,
            readers: rule.readers,
            watched,
            kind_field,
            first: None,
            pairs: BTreeSet::new(),
        }
    }

    fn stage(&mut self, stage: &Stage, kind: u8) -> Run {
        let mut machine = stage.recast(self.kind_field, kind);
        self.rounds = 0;
        self.pairs.clear();
        for _ in 0..STAGED_FRAMES {
            machine.run_frame(self);
        }
        let pairs = self.pairs.iter().copied();
        Run {
            pairs: pairs.filter(|pair| pair.contains(&kind)).collect(),
            has_survived: self.rounds > 1,
        }
    }
}

impl Probe for Watch {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.watched)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let step = Step::of(machine);
        let member = step.variable_read();
        let kind = member.map(|member| machine.peek(member.wrapping_add_signed(self.kind_field)));
        if step.at == self.round_end {
            self.rounds += 1;
        } else if step.at == self.readers[0] {
            self.first = kind;
        } else if step.at == self.readers[1] {
            self.pairs.extend(self.first.zip(kind).map(<[u8; 2]>::from));
        }
        CONTINUE
    }
}

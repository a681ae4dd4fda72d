//! ZGB's types of sprite, and which of them a game tests against which.
//!
//! The engine only offers a test. Each type's own code decides whom to try it on.

use std::collections::BTreeSet;

use bus::{AddressSet, CONTINUE, Flow, Machine, Probe};
use sm83::Control;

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

/// The types that one rule was seen to be tried on, in the order of its sides.
pub(super) type Pairs = BTreeSet<[u8; 2]>;

/// Who is tested against whom. Each list has an item for each rule.
#[derive(Debug)]
pub(super) struct Partners {
    /// In the play itself.
    pub played: Vec<Pairs>,
    /// With an extra on stage.
    pub staged: Vec<Pairs>,
}

impl Partners {
    /// Watches the whole play, and then each stage with the extra as each type in turn.
    pub fn find(
        job: &Job,
        rules: &[Rule],
        kind_field: i16,
        stages: &[Stage],
    ) -> Result<Self, Cancelled> {
        let mut watch = Watch::new(rules, kind_field);
        let mut machine = job.play.start().clone();
        for frame in 0..job.play.frames() {
            job.report(frame, job.play.frames())?;
            job.play.run_frame(&mut machine, &mut watch);
        }
        let mut partners = Self {
            played: watch.pairs.clone(),
            staged: vec![Pairs::new(); rules.len()],
        };

        // A type that the game lacks crashes it. But the extra is updated last, so the others have
        // had their turn by then.
        for kind in (0..STAGED_KINDS).chain([ANY_KIND]) {
            job.report(1, 1)?;
            for stage in stages {
                watch.stage(stage, kind);
                for (staged, seen) in partners.staged.iter_mut().zip(&watch.pairs) {
                    staged.extend(seen.iter().filter(|pair| pair.contains(&kind)));
                }
            }
        }
        Ok(partners)
    }
}

/// Notes the types of the members that each rule reads.
struct Watch<'a> {
    rules: &'a [Rule],
    watched: AddressSet,
    kind_field: i16,
    /// For each rule, the member that its first side read last.
    firsts: Vec<Option<u16>>,
    pairs: Vec<Pairs>,
}

impl<'a> Watch<'a> {
    fn new(rules: &'a [Rule], kind_field: i16) -> Self {
        let mut watched = AddressSet::default();
        let readers = rules.iter().flat_map(|rule| rule.readers);
        readers.for_each(|at| watched.insert(at.address));
        Self {
            rules,
            watched,
            kind_field,
            firsts: vec![None; rules.len()],
            pairs: vec![Pairs::new(); rules.len()],
        }
    }

    /// Starts afresh, and runs a stage with the extra as this type.
    fn stage(&mut self, stage: &Stage, kind: u8) {
        let mut machine = stage.recast(self.kind_field, kind);
        self.firsts.fill(None);
        self.pairs.fill(Pairs::new());
        for _ in 0..STAGED_FRAMES {
            machine.run_frame(self);
        }
    }
}

impl Probe for Watch<'_> {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.watched)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let step = Step::of(machine);
        let member = step.variable_read();
        let kind = |member: u16| machine.peek(member.wrapping_add_signed(self.kind_field));
        for (index, rule) in self.rules.iter().enumerate() {
            if step.at == rule.readers[0] {
                self.firsts[index] = member;
            } else if step.at == rule.readers[1] {
                let both = self.firsts[index].zip(member).filter(|(a, b)| a != b);
                self.pairs[index].extend(both.map(|(a, b)| [kind(a), kind(b)]));
            }
        }
        CONTINUE
    }
}

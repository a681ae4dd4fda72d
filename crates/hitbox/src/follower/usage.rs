//! Notes which parts of a profile a run has used, to say why the rest did nothing.

use bus::Machine;

use super::binding::Binding;
use super::ticks::Track;
use crate::ProfileError;
use crate::profile::document::Checksum;
use crate::profile::probe::Party;
use crate::profile::unused::{self, Silence};
use crate::profile::value::Sample;

#[derive(Clone, Debug)]
pub(super) struct Usage {
    has_applied: bool,
    /// Whether each of the `[when]` tests has ever held.
    vram: Vec<bool>,
    ram: Vec<bool>,
    /// How far each probe has ever got. None once it has given a verdict.
    probes: Vec<Option<Silence>>,
    /// Whether each has ever had entities to test. One for another scene is rightly silent.
    were_due: Vec<bool>,
}

impl Usage {
    pub fn new(binding: &Binding) -> Self {
        let when = &binding.document().when;
        let start = |routine: &Option<_>| routine.map_or(Silence::NoAddress, |_| Silence::NeverRan);
        Self {
            has_applied: false,
            were_due: vec![false; binding.routines.len()],
            vram: vec![false; when.vram.len()],
            ram: vec![false; when.ram.len()],
            probes: binding.routines.iter().map(start).map(Some).collect(),
        }
    }

    /// Whether the profile applies to the picture that `machine` shows and `sample` belongs to.
    pub fn applies(&mut self, binding: &Binding, machine: &Machine, sample: &Sample) -> bool {
        let (when, is_curious) = (&binding.document().when, !self.has_applied);
        let mut applies = true;
        let mut try_test = |has_held: &mut bool, holds: &dyn Fn() -> bool| {
            if applies || (is_curious && !*has_held) {
                let holds = holds();
                *has_held |= holds;
                applies &= holds;
            }
        };
        for (test, has_held) in when.ram.iter().zip(&mut self.ram) {
            try_test(has_held, &|| test.holds(sample, 0));
        }
        for (sum, has_held) in when.vram.iter().zip(&mut self.vram) {
            try_test(has_held, &|| {
                sum.matches(machine.vram(), Checksum::VRAM.start)
            });
        }
        self.has_applied |= applies;
        applies
    }

    /// Notes which probes have both of their sides among `tracks`.
    pub fn see(&mut self, binding: &Binding, tracks: &[Track]) {
        let is_there = |side: &Party| {
            binding
                .members_of(&side.entity.kinds)
                .any(|(id, _)| tracks[id].drawn.is_some())
        };
        for (probe, was_due) in binding.document().probes.iter().zip(&mut self.were_due) {
            *was_due = *was_due || (is_there(&probe.a) && is_there(&probe.b));
        }
    }

    /// Notes that a probe has got as far as `silence`, or with None, to a verdict.
    pub fn probe_got_to(&mut self, probe: usize, silence: Option<Silence>) {
        let known = &mut self.probes[probe];
        *known = known.zip(silence).map(|(known, new)| known.max(new));
    }

    pub fn warnings(&self, binding: &Binding, machine: &Machine) -> Vec<ProfileError> {
        let profile = &binding.profile;
        if !self.has_applied {
            return vec![unused::never_applied(
                profile, machine, &self.vram, &self.ram,
            )];
        }
        let silent = self
            .probes
            .iter()
            .enumerate()
            .filter(|&(probe, _)| self.were_due[probe]);
        let silent = silent.filter_map(|(probe, silence)| Some((probe, (*silence)?)));
        silent
            .take(unused::MOST_WARNINGS)
            .map(|(probe, why)| unused::silent_probe(profile, probe, why))
            .collect()
    }
}

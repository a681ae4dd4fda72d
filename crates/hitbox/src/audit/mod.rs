//! Measures how well boxes fit the art, and counts the verdicts that disagree.

mod pose;
mod report;
mod zones;

use std::collections::BTreeMap;

use bus::Machine;

use pose::{PoseKey, Sightings};
pub use report::{AuditReport, Counts, PairReport, PoseReport};
pub use zones::{LevelReport, ZoneReport};

use crate::recent::events_in;
use crate::{Findings, Label, Scene, ZoneKind};

/// Memory stays bounded however long the run: poses and pairs beyond these are not listed.
const MAX_POSES: usize = 1024;
const MAX_PAIRS: usize = 1024;

/// Gathers figures over a run.
///
/// Once a profile has applied, only the pictures that it applies to count, so that menus do not
/// water the figures down.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    profile: Option<Label>,
    pictures: u64,
    ticks: u64,
    last_tick: Option<u64>,
    poses: BTreeMap<PoseKey, Sightings>,
    pairs: BTreeMap<(Label, Label), Counts>,
    totals: Counts,
    /// The touches and tunnels of each entity and zone.
    zones: BTreeMap<(Label, Label, ZoneKind), [u64; 2]>,
}

impl Audit {
    /// Takes in the scene of the picture that `machine` has just finished.
    pub fn observe(&mut self, scene: &Scene, machine: &Machine) {
        match (self.profile, scene.profile) {
            (Some(_), None) => return,
            (None, profile @ Some(_)) => {
                *self = Self {
                    profile,
                    ..Self::default()
                }
            }
            _ => {}
        }
        self.pictures += 1;
        for index in 0..scene.entities.len() {
            if let Some(key) = PoseKey::of(scene, index)
                && (self.poses.len() < MAX_POSES || self.poses.contains_key(&key))
            {
                self.poses
                    .entry(key)
                    .or_default()
                    .add(scene, index, machine);
            }
        }
        if self.last_tick.replace(scene.tick) != Some(scene.tick) {
            self.count_tick(scene);
        }
    }

    /// The same, and counts what `findings` say of zones too.
    pub fn observe_with(&mut self, scene: &Scene, findings: &Findings, machine: &Machine) {
        let before = (self.profile, self.ticks);
        self.observe(scene, machine);
        if (self.profile, self.ticks) == before {
            return;
        }
        let touches = findings
            .touches
            .iter()
            .map(|it| (it.entity, it.zone, it.kind, 0));
        let tunnels = findings
            .wall_tunnels
            .iter()
            .map(|it| (it.sweep.entity, it.zone, it.kind, 1));
        for (entity, zone, kind, count) in touches.chain(tunnels) {
            let key = (without_index(&scene.entities[entity].label), zone, kind);
            if self.zones.len() < MAX_PAIRS || self.zones.contains_key(&key) {
                self.zones.entry(key).or_default()[count] += 1;
            }
        }
    }

    /// The figures for zones so far.
    pub fn level_report(&self) -> LevelReport {
        let zones = self
            .zones
            .iter()
            .map(|(&(entity, zone, kind), &[touches, tunnels])| ZoneReport {
                entity: entity.to_string(),
                zone: zone.to_string(),
                kind,
                touches,
                tunnels,
            });
        LevelReport {
            zones: zones.collect(),
        }
    }

    fn count_tick(&mut self, scene: &Scene) {
        self.ticks += 1;
        for event in events_in(0, scene) {
            self.totals.add(&event);
            let pair = (without_index(&event.a), without_index(&event.b));
            if self.pairs.len() < MAX_PAIRS || self.pairs.contains_key(&pair) {
                self.pairs.entry(pair).or_default().add(&event);
            }
        }
    }

    /// The figures so far.
    pub fn report(&self) -> AuditReport {
        let pairs = self.pairs.iter().map(|((a, b), &counts)| PairReport {
            a: a.to_string(),
            b: b.to_string(),
            counts,
        });
        AuditReport {
            profile: self.profile.map(|name| name.to_string()),
            pictures: self.pictures,
            ticks: self.ticks,
            poses: self
                .poses
                .iter()
                .filter_map(|(key, seen)| seen.report(key))
                .collect(),
            pairs: pairs.collect(),
            totals: self.totals,
        }
    }
}

/// The members of an array are audited as one.
fn without_index(label: &Label) -> Label {
    let mut name = *label;
    if let Some(bracket) = label.rfind('[').filter(|_| label.ends_with(']')) {
        name.truncate(bracket);
    }
    name
}

//! Writes what a follower knows about the picture on show into its scene and findings.

use bus::Machine;

use super::binding::Member;
use super::level::{Level, follows_picture};
use super::ticks::{Sighting, Tested, Track};
use super::{Follower, survey};
use crate::contacts::{Referee, Stance};
use crate::motion::Trace;
use crate::profile::value::Byte;
use crate::scene::position_addresses;
use crate::{Basis, BoxId, Entity, Findings, Hitbox, Rect, Scene, Source};

/// What the last scene was described from, besides its objects.
#[derive(Clone, Debug, Default)]
pub(super) struct Described {
    tracks: Vec<Track>,
    owners: Vec<Option<usize>>,
    sample: Vec<Option<Byte>>,
    hits: Vec<[usize; 2]>,
    /// Where the copy of OAM was. None if that scene cannot be shown again.
    oam_copy: Option<Option<u16>>,
}

impl Follower {
    /// Whether the last scene that it described would be right for the same objects now, as it
    /// is while a tick lasts several pictures.
    pub fn is_described(&self, machine: &Machine) -> bool {
        let (last, history) = (&self.described, &self.history);
        machine.picture().lcd_on()
            && last.oam_copy == Some(history.samples.oam_copy())
            && last.tracks == history.tracks
            && last.owners == self.owners
            && last.sample == history.samples.shown()
            && last.hits == history.verdicts.hits
    }

    fn note_described(&mut self, machine: &Machine) {
        let (last, history) = (&mut self.described, &self.history);
        let can_last = machine.picture().lcd_on() && !follows_picture(self.binding.document());
        last.oam_copy = can_last.then(|| history.samples.oam_copy());
        last.tracks.clone_from(&history.tracks);
        last.owners.clone_from(&self.owners);
        history.samples.shown().clone_into(&mut last.sample);
        last.hits.clone_from(&history.verdicts.hits);
    }

    /// Fills in a scene that has only its objects.
    pub fn describe(
        &mut self,
        machine: &Machine,
        scene: &mut Scene,
        findings: &mut Findings,
        referee: &mut Referee,
    ) {
        let document = self.binding.document();
        scene.profile = Some(document.name.0);
        self.entered.clear();
        let members = self.history.tracks.iter().zip(&self.binding.members);
        for (id, (track, member)) in members.enumerate() {
            let Some(drawn) = track.drawn else { continue };
            let kind = self.binding.kind_of(member);
            self.entered.push(id);
            self.add_entity(scene, member, track, drawn);
            findings.entities.push(Basis {
                source: kind.source.or(document.source).unwrap_or(Source::Profile),
                is_estimated: kind.estimated == Some(true),
            });
            findings.traces.push(Trace {
                id: Some(id),
                has_past: track.step().is_some(),
            });
            let stance = |Tested { sighting, previous }| Stance {
                bounds: Rect::around(self.boxes(member, sighting).map(|(_, rect)| rect)),
                positions: [sighting.position, previous],
            };
            let stances = [track.this_tick, track.last_tick].map(|tick| tick.map(stance));
            referee.enter(stances, kind.pair_reach, self.history.verdicts.involve(id));
        }
        let entity_of = |owner: &Option<usize>| self.entered.binary_search(&(*owner)?).ok();
        scene.owners.extend(self.owners.iter().map(entity_of));
        referee.judge(scene, &mut findings.hits, self);

        let level = Level {
            binding: &self.binding,
            machine,
            sample: self.history.samples.shown(),
            tracks: &self.history.tracks,
            entered: &self.entered,
        };
        self.surveyor.describe(&level, findings);
        self.note_described(machine);
    }

    fn boxes(
        &self,
        member: &Member,
        sighting: Sighting,
    ) -> impl Iterator<Item = (Option<BoxId>, Rect)> {
        survey::boxes(
            &self.binding,
            self.history.samples.shown(),
            member,
            sighting,
            None,
        )
    }

    fn add_entity(&self, scene: &mut Scene, member: &Member, track: &Track, drawn: Sighting) {
        let kind = self.binding.kind_of(member);
        let first_box = scene.boxes.len();
        scene
            .boxes
            .extend(self.boxes(member, drawn).map(|(source, rect)| Hitbox {
                rect: rect.moved(drawn.position),
                source,
            }));

        let is_tested_early = self
            .pairs()
            .any(|(_, pair)| pair.previous == Some(kind.name));
        let ghost = track.this_tick.map(|tested| tested.previous);
        let samples = &self.history.samples;
        let in_oam = drawn
            .object
            .map(|(slot, _)| position_addresses(samples.oam_copy(), slot));
        let [x, y] =
            [&kind.x, &kind.y].map(|it| it.as_ref()?.address_in(samples.shown(), member.index));
        let in_memory = x
            .or(y)
            .map(|either| [x.unwrap_or(either), y.unwrap_or(either)]);
        scene.entities.push(Entity {
            label: member.label,
            kind: member.kind,
            position: drawn.position,
            step: track.step().unwrap_or_default(),
            ghost: ghost.filter(|&ghost| is_tested_early && ghost != drawn.position),
            pose: kind.pose(drawn.pose).map(|pose| pose.label),
            pose_index: drawn.pose,
            mirrored: kind.mirror_sizes(drawn.flipped),
            addresses: in_memory.or(in_oam).unwrap_or_default(),
            boxes: first_box..scene.boxes.len(),
        });
    }
}

//! Follows a running game with one profile.

mod binding;
mod calls;
mod locate;
mod samples;
mod ticks;
mod verdicts;

use bus::Machine;
use ppu::DrawnObject;
use serde::{Deserialize, Serialize};

use binding::{Binding, Member};
use calls::OpenCalls;
use locate::{Survey, nearest_to_zero};
use samples::Samples;
pub(crate) use samples::dma_source;
use ticks::{Clock, Progress, Sighting, Tested, Track, are_two_ticks};
use verdicts::Verdicts;

use crate::contacts::{Referee, Rule, Rules, Stance};
use crate::profile::schema::{Checksum, Kind, Pair};
use crate::profile::value::Value;
use crate::scene::{mirror, position_addresses};
use crate::{BoxId, Entity, Hitbox, Point, Profile, Rect, Scene, Symbols};

#[derive(Clone, Debug)]
pub(crate) struct Follower {
    binding: Binding,
    history: History,
    /// The member that each object of the picture is the art of.
    owners: Vec<Option<usize>>,
}

/// What a follower knows that the machine's own state does not show.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct History {
    fingerprint: u32,
    /// Whether the profile applies to the picture on show.
    applies: bool,
    samples: Samples,
    open_calls: OpenCalls,
    verdicts: Verdicts,
    clock: Clock,
    camera: Point,
    /// One for each member while the profile applies.
    tracks: Vec<Track>,
}

impl History {
    fn new(binding: &Binding, fingerprint: u32, machine: &Machine) -> Self {
        Self {
            fingerprint,
            applies: false,
            samples: Samples::new(binding, machine),
            open_calls: OpenCalls::default(),
            verdicts: Verdicts::default(),
            clock: Clock::default(),
            camera: Point::default(),
            tracks: Vec::new(),
        }
    }
}

impl Follower {
    pub fn new(profile: Profile, symbols: &Symbols, machine: &Machine) -> Self {
        let binding = Binding::new(profile, symbols);
        let history = History::new(&binding, binding.fingerprint(), machine);
        Self {
            binding,
            history,
            owners: Vec::new(),
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.binding.profile
    }

    pub fn applies(&self) -> bool {
        self.history.applies
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Takes up the first of `saved` that is its own, or starts afresh from the picture on show.
    pub fn restore(
        &mut self,
        saved: &mut Vec<History>,
        machine: &Machine,
        objects: &[DrawnObject],
    ) {
        let (binding, fingerprint) = (&self.binding, self.history.fingerprint);
        let is_usable = |history: &History| {
            history.fingerprint == fingerprint
                && history.samples.is_valid(binding)
                && history.open_calls.is_valid(binding)
                && history.tracks.iter().all(|track| track.is_valid())
                && ticks::is_within_reach(history.camera)
        };
        self.history = match saved.iter().position(is_usable) {
            Some(index) => saved.remove(index),
            None => History::new(binding, fingerprint, machine),
        };
        // The profile may have been edited since, so the picture is looked at again.
        if self.survey(machine, objects) {
            self.history
                .clock
                .settle(&self.binding, &mut self.history.tracks);
        }
    }

    /// The instructions that it needs to see.
    pub fn watched(&self) -> impl Iterator<Item = u16> {
        let routines = self
            .binding
            .routines
            .iter()
            .chain([&self.binding.sample_at])
            .flatten();
        routines
            .map(|routine| routine.address)
            .chain(self.history.open_calls.return_addresses())
    }

    pub fn instruction(&mut self, machine: &Machine) {
        let (binding, history) = (&self.binding, &mut self.history);
        history
            .open_calls
            .observe(binding, machine, &mut history.samples);
        if let Some(routine) = binding.sample_at
            && routine.address == machine.registers().pc
            && routine.is_mapped(machine.cartridge())
        {
            history.samples.routine_started(binding, machine);
        }
    }

    pub fn oam_dma_started(&mut self, machine: &Machine) {
        self.history.samples.dma_started(&self.binding, machine);
    }

    pub fn picture_started(&mut self, machine: &Machine) {
        self.history.samples.picture_started(&self.binding, machine);
    }

    /// True if the picture shows a new tick.
    pub fn picture_finished(&mut self, machine: &Machine, objects: &[DrawnObject]) -> bool {
        self.history
            .samples
            .picture_finished(&self.binding, machine);
        if !self.survey(machine, objects) {
            self.history.samples.drop_shown_calls();
            return false;
        }
        let spans_frames = self.binding.document().timing.tick_frames.first > 1;
        let is_still_drawing = spans_frames && self.is_still_drawing(machine);
        let History {
            samples,
            verdicts,
            clock,
            tracks,
            ..
        } = &mut self.history;
        let progress = clock.advance(&self.binding, tracks, is_still_drawing);

        let is_still_testing = spans_frames && !samples.calls().1.is_empty();
        let has_moved_on = matches!(progress, Progress::NewTick | Progress::Amended);
        let is_ahead = !has_moved_on && (is_still_drawing || is_still_testing);
        let is_new_tick = progress == Progress::NewTick;
        verdicts.advance(&self.binding, samples, tracks, is_ahead, is_new_tick);
        matches!(progress, Progress::NewTick | Progress::IdleTick)
    }

    /// Finds the entities in the picture on show. False if the profile does not apply to it.
    fn survey(&mut self, machine: &Machine, objects: &[DrawnObject]) -> bool {
        let (binding, history) = (&self.binding, &mut self.history);
        let (document, sample) = (binding.document(), history.samples.shown());
        history.applies = document.when.ram.pass(sample, 0)
            && document
                .when
                .vram
                .iter()
                .all(|sum| sum.matches(machine.vram(), Checksum::VRAM.start));
        if !history.applies {
            history.tracks.clear();
            history.verdicts = Verdicts::default();
            history.clock = Clock::default();
            return false;
        }

        let follow = |camera: &Option<Value>, last: &mut i32| {
            let camera = camera.as_ref()?;
            let now = camera.read(sample, 0)?;
            Some(nearest_to_zero(
                now - std::mem::replace(last, now),
                camera.period(),
            ))
        };
        let step = Point::new(
            follow(&document.camera.x, &mut history.camera.x).unwrap_or(0),
            follow(&document.camera.y, &mut history.camera.y).unwrap_or(0),
        );
        history
            .tracks
            .resize(binding.members.len(), Track::default());
        if step != Point::default() {
            let tracks = history.tracks.iter_mut().zip(&binding.members);
            let in_world = tracks.filter(|(_, member)| binding.kind_of(member).scrolls());
            in_world.for_each(|(track, _)| track.scroll(step));
        }
        let survey = Survey {
            binding,
            frame: machine.picture(),
            objects,
            sample,
        };
        survey.locate(&mut history.tracks, &mut self.owners);
        true
    }

    /// Whether the game's copy of OAM has more of the tick than the picture, which has then caught
    /// it halfway.
    fn is_still_drawing(&self, machine: &Machine) -> bool {
        let Some(copy) = self.history.samples.oam_copy() else {
            return false;
        };
        let mut is_ahead = false;
        for track in &self.history.tracks {
            let Some((slot, _)) = track.drawn.and_then(|drawn| drawn.object) else {
                continue;
            };
            let shown = machine.picture().oam_entry(slot.into());
            let [y, x, tile] = [0, 1, 2].map(|at| machine.peek(copy | (u16::from(slot) * 4 + at)));
            let step = Point::new(x.into(), y.into()) - Point::new(shown.x.into(), shown.y.into());
            if are_two_ticks([track.new_step(), Some(step)]) {
                return false;
            }
            is_ahead |= [y, x, tile] != [shown.y, shown.x, shown.tile];
        }
        is_ahead
    }

    /// Fills in a scene that has only its objects.
    pub fn describe(&self, scene: &mut Scene, referee: &mut Referee) {
        scene.profile = Some(self.binding.document().name.0);
        scene.owners.resize(self.owners.len(), None);
        for (id, (track, member)) in self
            .history
            .tracks
            .iter()
            .zip(&self.binding.members)
            .enumerate()
        {
            let Some(drawn) = track.drawn else { continue };
            for (owner, _) in scene
                .owners
                .iter_mut()
                .zip(&self.owners)
                .filter(|(_, o)| **o == Some(id))
            {
                *owner = Some(scene.entities.len());
            }
            self.add_entity(scene, member, track, drawn);
            let kind = self.binding.kind_of(member);
            let mut stance = |tested: Option<Tested>| -> Option<Stance> {
                let Tested { sighting, previous } = tested?;
                let boxes = self.offsets(kind, sighting).map(|(_, rect)| rect);
                Some(referee.stance(boxes, sighting.position, previous))
            };
            let stances = [stance(track.this_tick), stance(track.last_tick)];
            referee.enter(id, stances, self.history.verdicts.involve(id));
        }
        referee.judge(scene, self);
    }

    fn offsets(&self, kind: &Kind, sighting: Sighting) -> impl Iterator<Item = (BoxId, Rect)> {
        let sizes = kind.mirror.sizes(sighting.flipped);
        kind.boxes_in(sighting.pose)
            .map(move |id| (BoxId(id), mirror(self.profile().boxes[id], sizes)))
    }

    fn add_entity(&self, scene: &mut Scene, member: &Member, track: &Track, drawn: Sighting) {
        let kind = self.binding.kind_of(member);
        let first_box = scene.boxes.len();
        scene
            .boxes
            .extend(self.offsets(kind, drawn).map(|(id, rect)| Hitbox {
                rect: rect.moved(drawn.position),
                source: Some(id),
            }));

        let is_tested_early = self.pairs().any(|pair| pair.previous == Some(kind.name));
        let ghost = track.this_tick.map(|tested| tested.previous);
        let copy = self.history.samples.oam_copy();
        let in_oam = drawn.object.map(|(slot, _)| position_addresses(copy, slot));
        let [x, y] =
            [&kind.x, &kind.y].map(|value| self.binding.address_of(value.as_ref(), member));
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
            mirrored: kind.mirror.sizes(drawn.flipped),
            addresses: in_memory.or(in_oam).unwrap_or_default(),
            boxes: first_box..scene.boxes.len(),
        });
    }

    /// The pairs that are in force.
    fn pairs(&self) -> impl Iterator<Item = &Pair> {
        let sample = self.history.samples.shown();
        self.binding
            .document()
            .pairs
            .iter()
            .filter(move |pair| pair.when.pass(sample, 0))
    }
}

impl Rules for Follower {
    fn rule(&self, ids: [usize; 2]) -> Option<Rule> {
        let document = self.binding.document();
        if document.pairs.is_empty() {
            return Some(Rule::PLAIN);
        }
        let [one, other] = ids.map(|id| self.binding.members[id].kind);
        self.pairs().find_map(|pair| {
            let covers = |a, b| pair.a.kinds.contains(&a) && pair.b.kinds.contains(&b);
            let is_reversed = !covers(one, other);
            (!is_reversed || covers(other, one)).then(|| Rule {
                is_reversed,
                edges_count: pair.edges_count != Some(false),
                previous: [one, other]
                    .map(|kind| pair.previous == Some(document.entities[kind].name)),
            })
        })
    }

    fn game(&self, ids: [usize; 2]) -> Option<bool> {
        self.history
            .verdicts
            .between(&self.binding, self.history.samples.shown(), ids)
    }
}

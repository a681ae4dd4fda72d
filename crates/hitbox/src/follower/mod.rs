//! Follows a running game with one profile.

mod art;
mod binding;
mod caller;
mod calls;
mod describe;
mod drawing;
mod level;
mod released;
mod rules;
mod samples;
mod survey;
mod ticks;
mod usage;
mod verdicts;

use std::sync::Arc;

use bus::Machine;
use ppu::DrawnObject;
use serde::{Deserialize, Serialize};

use art::Matcher;
use binding::Binding;
use calls::OpenCalls;
use describe::Described;
use level::Surveyor;
use samples::Samples;
pub(crate) use samples::dma_source;
use survey::{Survey, nearest_to_zero};
use ticks::{Clock, Progress, Track, are_two_ticks};
use usage::Usage;
use verdicts::Verdicts;

use crate::profile::unused::Silence;
use crate::profile::value::Value;
use crate::{Point, Profile, ProfileError, Symbols};

#[derive(Clone, Debug)]
pub(crate) struct Follower {
    /// It never changes, so clones share it.
    binding: Arc<Binding>,
    history: History,
    /// The member that each object of the picture is the art of.
    owners: Vec<Option<usize>>,
    /// The member that each of the scene's entities is.
    entered: Vec<usize>,
    matcher: Matcher,
    surveyor: Surveyor,
    usage: Usage,
    described: Described,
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
    fn new(binding: &Binding, machine: &Machine) -> Self {
        Self {
            fingerprint: binding.fingerprint(),
            applies: false,
            samples: Samples::new(&binding.plan, machine),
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
        Self {
            history: History::new(&binding, machine),
            usage: Usage::new(&binding),
            surveyor: Surveyor::default(),
            described: Described::default(),
            binding: Arc::new(binding),
            owners: Vec::new(),
            entered: Vec::new(),
            matcher: Matcher::default(),
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.binding.profile
    }

    pub fn applies(&self) -> bool {
        self.history.applies
    }

    pub fn fingerprint(&self) -> u32 {
        self.history.fingerprint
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
        let is_exact =
            |history: &History| is_usable(history) && history.samples.are_for(&binding.plan);
        self.history = match saved
            .iter()
            .position(is_exact)
            .or(saved.iter().position(is_usable))
        {
            Some(index) => saved.remove(index),
            None => History::new(binding, machine),
        };
        self.history.samples.fit_to(&binding.plan, machine);
        // The profile may have been edited since, so the picture is looked at again.
        if self.survey(machine, objects) {
            self.history
                .clock
                .settle(&self.binding, &mut self.history.tracks);
        }
    }

    /// The instructions that it needs to see.
    pub fn watched(&self) -> impl Iterator<Item = u16> {
        let sampled_at = self.binding.plan.occasions.iter().map(|it| &it.routine);
        let routines = self.binding.routines.iter().chain(sampled_at).flatten();
        routines
            .copied()
            .chain(drawing::watched(&self.binding))
            .map(|routine| routine.address)
            .chain(self.awaited())
    }

    /// Those of them that come and go: where the calls under way will return.
    pub fn awaited(&self) -> impl Iterator<Item = u16> {
        self.history.open_calls.return_addresses()
    }

    pub fn instruction(&mut self, machine: &Machine) {
        let History {
            open_calls,
            samples,
            ..
        } = &mut self.history;
        open_calls.observe(&self.binding, machine, &mut self.usage, |call| {
            samples.add_call(call)
        });
        samples.instruction(&self.binding, machine);
    }

    pub fn oam_dma_started(&mut self, machine: &Machine) {
        self.history
            .samples
            .dma_started(&self.binding.plan, machine);
    }

    pub fn picture_started(&mut self, machine: &Machine) {
        self.history
            .samples
            .picture_started(&self.binding.plan, machine);
    }

    /// True if the picture shows a new tick.
    pub fn picture_finished(&mut self, machine: &Machine, objects: &[DrawnObject]) -> bool {
        self.history
            .samples
            .picture_finished(&self.binding.plan, machine);
        if let Some(line) = self.binding.document().camera.line {
            self.history
                .samples
                .scroll_as(machine.picture().scroll(line.into()));
        }
        self.note_calls();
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

    fn note_calls(&mut self) {
        let samples = &self.history.samples;
        for call in &samples.calls {
            let is_in_force = self.binding.document().probes[call.probe]
                .when
                .pass(samples.shown(), 0);
            self.usage
                .probe_got_to(call.probe, (!is_in_force).then_some(Silence::NeverInForce));
        }
    }

    /// Why it has never applied, or else why each silent probe is so.
    pub fn warnings(&self, machine: &Machine) -> Vec<ProfileError> {
        self.usage.warnings(&self.binding, machine)
    }

    /// Finds the entities in the picture on show. False if the profile does not apply to it.
    fn survey(&mut self, machine: &Machine, objects: &[DrawnObject]) -> bool {
        let (binding, history) = (&self.binding, &mut self.history);
        let (document, sample) = (binding.document(), history.samples.shown());
        history.applies = self.usage.applies(binding, machine, sample);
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
            marks: history.samples.marks_shown(),
        };
        if survey.locate(&mut history.tracks, &mut self.owners) {
            self.matcher
                .share_out(&survey, &history.tracks, &mut self.owners);
            survey.take_in_art(&mut history.tracks, &self.owners);
        }
        self.usage.see(binding, &history.tracks);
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
}

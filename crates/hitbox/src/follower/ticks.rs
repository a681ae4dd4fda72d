//! Tells the game's ticks apart from its pictures alone, and remembers the last two.

use serde::{Deserialize, Serialize};

use super::binding::Binding;
use crate::Point;
use crate::profile::schema::{Anchor, Kind};

/// No position that a profile can produce is this far out; sums of those within cannot overflow.
const FARTHEST: u32 = 1 << 28;

/// An entity as one picture shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub position: Point,
    pub pose: Option<u8>,
    pub flipped: [bool; 2],
    /// The slot and tile of its first object.
    pub object: Option<(u8, u8)>,
}

/// An entity as one tick tested it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tested {
    pub sighting: Sighting,
    /// Its position for a rule that tests it before it moves.
    pub previous: Point,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Track {
    pub drawn: Option<Sighting>,
    pub this_tick: Option<Tested>,
    pub last_tick: Option<Tested>,
}

impl Track {
    fn has_changed(&self) -> bool {
        self.drawn != self.this_tick.map(|tested| tested.sighting)
    }

    fn was_moving(&self) -> bool {
        self.this_tick
            .is_some_and(|tested| tested.sighting.position != tested.previous)
    }

    /// How far it is drawn from where this tick left it.
    pub fn new_step(&self) -> Option<Point> {
        Some(self.drawn?.position - self.this_tick?.sighting.position)
    }

    /// How far it moved in this tick.
    pub fn step(&self) -> Option<Point> {
        Some(self.this_tick?.sighting.position - self.last_tick?.sighting.position)
    }

    /// Takes what is drawn as the outcome of this tick.
    fn settle(&mut self, kind: &Kind) {
        let is_near = |last: &Tested| {
            let step = |drawn: Sighting| drawn.position - last.sighting.position;
            self.drawn
                .is_some_and(|drawn| step(drawn).reach() <= kind.max_step())
        };
        self.last_tick = self.last_tick.filter(is_near);
        let left_at = self.last_tick.map(|Tested { sighting, previous }| {
            kind.bounce
                .unwrap_or_default()
                .apply(sighting.position, sighting.position - previous)
        });
        self.this_tick = self.drawn.map(|sighting| Tested {
            sighting,
            previous: left_at.unwrap_or(sighting.position),
        });
    }

    fn points(&mut self) -> impl Iterator<Item = &mut Point> {
        let ticks = [&mut self.this_tick, &mut self.last_tick]
            .into_iter()
            .flatten();
        let tested = ticks.flat_map(|tick| [&mut tick.sighting.position, &mut tick.previous]);
        tested.chain(self.drawn.as_mut().map(|drawn| &mut drawn.position))
    }

    /// Moves its past along with the world.
    pub fn scroll(&mut self, step: Point) {
        self.points().for_each(|point| *point = *point - step);
    }

    pub fn is_valid(mut self) -> bool {
        self.points().all(|point| is_within_reach(*point))
    }
}

pub(super) fn is_within_reach(point: Point) -> bool {
    point.x.unsigned_abs().max(point.y.unsigned_abs()) < FARTHEST
}

/// What a picture turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    /// The same tick as before, or half of the next.
    Waiting,
    /// The rest of the tick that had begun.
    Amended,
    NewTick,
    /// Nothing has changed for so long that a tick must have passed.
    IdleTick,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Clock {
    /// Pictures since the last tick showed.
    pub age: u8,
    /// Whether the picture on show has only part of a tick.
    pub is_half_drawn: bool,
    /// Whether the game's copy of OAM has ever been seen ahead of the picture.
    pub sees_ahead: bool,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            age: u8::MAX,
            is_half_drawn: false,
            sees_ahead: false,
        }
    }
}

impl Clock {
    /// Judges a picture whose sightings are in `tracks`. `is_still_drawing` means that the game
    /// has moved sprites since.
    pub fn advance(
        &mut self,
        binding: &Binding,
        tracks: &mut [Track],
        is_still_drawing: bool,
    ) -> Progress {
        let timing = &binding.document().timing;
        self.age = self.age.saturating_add(1);
        let age = i32::from(self.age);
        let was_half_drawn = std::mem::take(&mut self.is_half_drawn);
        self.sees_ahead |= is_still_drawing;
        // Without that evidence it can only guess that what was moving has not stopped.
        let must_guess = !self.sees_ahead;
        let is_late = |track: &Track| is_still_drawing || (must_guess && track.was_moving());

        let progress = if !tracks.iter().any(Track::has_changed) {
            // The part of a tick that this picture caught may have changed nothing.
            let is_expected = lacks_last(binding, tracks, |t| is_still_drawing || t.was_moving());
            if age < timing.tick_frames.last + i32::from(is_expected) {
                return Progress::Waiting;
            }
            // The true tick may be the very next picture, so that must not amend this one.
            self.age = timing.tick_frames.first as u8 - 1;
            Progress::IdleTick
        } else if age < timing.tick_frames.first && !is_drawn_again(binding, tracks) {
            Progress::Amended
        } else if !was_half_drawn && lacks_last(binding, tracks, is_late) {
            self.is_half_drawn = true;
            return Progress::Waiting;
        } else {
            self.age = u8::from(was_half_drawn);
            Progress::NewTick
        };

        if progress != Progress::Amended {
            tracks
                .iter_mut()
                .for_each(|track| track.last_tick = track.this_tick);
        }
        self.settle(binding, tracks);
        progress
    }

    /// Takes what is drawn as the outcome of the tick on show, unless it is half of the next.
    pub fn settle(&self, binding: &Binding, tracks: &mut [Track]) {
        if !self.is_half_drawn {
            for (track, member) in tracks.iter_mut().zip(&binding.members) {
                track.settle(binding.kind_of(member));
            }
        }
    }
}

/// A tick writes each coordinate of a sprite once, so two steps along one axis are two ticks.
pub(super) fn are_two_ticks(steps: [Option<Point>; 2]) -> bool {
    matches!(steps, [Some(a), Some(b)] if (a.x != 0 && b.x != 0) || (a.y != 0 && b.y != 0))
}

fn is_drawn_again(binding: &Binding, tracks: &[Track]) -> bool {
    tracks.iter().zip(&binding.members).any(|(track, member)| {
        binding.kind_of(member).anchor() != Anchor::Memory
            && are_two_ticks([track.step(), track.new_step()])
    })
}

/// Whether the entity that is drawn last has not changed, though `is_due` says that it will.
fn lacks_last(binding: &Binding, tracks: &[Track], is_due: impl Fn(&Track) -> bool) -> bool {
    let Some(name) = binding.document().timing.drawn_last else {
        return false;
    };
    tracks.iter().zip(&binding.members).any(|(track, member)| {
        binding.kind_of(member).name == name
            && track.drawn.is_some()
            && !track.has_changed()
            && is_due(track)
    })
}

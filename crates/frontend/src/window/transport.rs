//! Whether time passes, how fast, and what stops it.

use std::time::Duration;

use session::Events;

use super::input::{Action, Input};
use super::pace::FRAME;
use super::settings::PlaySettings;

/// Rewinding runs this many times faster than play.
pub const REWIND_SPEED: u64 = 2;

/// How time is passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Not at all.
    Paused,
    /// As on the console.
    Normal,
    /// This many frames in the time of one.
    Fast(u32),
    /// One frame in the time of this many.
    Slow(u32),
    /// Backwards.
    Rewinding,
}

impl Motion {
    /// The time between ticks, unless there are none.
    pub fn period(self) -> Option<Duration> {
        match self {
            Self::Paused => None,
            Self::Slow(times) => Some(FRAME * times),
            Self::Normal | Self::Fast(_) | Self::Rewinding => Some(FRAME),
        }
    }

    /// How many frames' sound is played in a tick, unless there is none.
    pub fn sound_speed(self) -> Option<u32> {
        match self {
            Self::Normal => Some(1),
            Self::Fast(times) => Some(times),
            Self::Paused | Self::Slow(_) | Self::Rewinding => None,
        }
    }
}

/// The player's switches on time, which last only for this run.
#[derive(Debug, Default)]
pub struct Transport {
    pub is_paused: bool,
    pub is_slow: bool,
    pub steps_by_instruction: bool,
    pub pauses_on_hit: bool,
    pub pauses_on_tunnel: bool,
    pub pauses_on_zone: bool,
}

impl Transport {
    /// How time is passing, given what is held.
    pub fn motion(&self, input: &Input, speeds: &PlaySettings) -> Motion {
        if input.is_held(Action::Rewind) {
            Motion::Rewinding
        } else if self.is_paused {
            Motion::Paused
        } else if input.is_held(Action::FastForward) {
            Motion::Fast(speeds.fast_forward.0)
        } else if self.is_slow {
            Motion::Slow(speeds.slow_motion.0)
        } else {
            Motion::Normal
        }
    }

    /// What has just begun that the player wants a pause for.
    pub fn reason_to_pause(&self, events: &Events) -> Option<&'static str> {
        let reasons = [
            (events.onsets.tunnel && self.pauses_on_tunnel, "tunnelling"),
            (events.onsets.hit && self.pauses_on_hit, "a hit"),
            (events.zone_onsets.hazard && self.pauses_on_zone, "a hazard"),
            (
                events.zone_onsets.trigger && self.pauses_on_zone,
                "a trigger",
            ),
        ];
        reasons
            .into_iter()
            .find_map(|(holds, reason)| holds.then_some(reason))
    }
}

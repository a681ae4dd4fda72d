//! Everything that the window does, short of the window: the game, what the player has switched
//! on, and the running of frames.

mod actions;
mod animation;
mod captures;
mod inspecting;
mod loading;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use anyhow::Result;
use bus::Stop;
use hitbox::Onsets;
use overlay::{Overlay, View};
use sdl2::event::Event;

use self::animation::Animation;
use super::PlayOptions;
use super::game::Game;
use super::input::{Action, Chord, Input};
use super::notices::Notices;
use super::pace::FRAME;
use super::settings::Settings;
use super::watch::Watch;
use crate::inspector::Inspector;
use crate::session::Session;

/// Rewinding runs this many times faster than play.
const REWIND_SPEED: u64 = 2;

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

/// What the player has switched on, and that lasts only for this run.
#[derive(Debug, Default)]
pub struct Switches {
    pub paused: bool,
    pub slow_motion: bool,
    pub pause_on_hit: bool,
    pub pause_on_tunnel: bool,
    pub show_contacts: bool,
    pub show_keys: bool,
    pub show_settings: bool,
    pub choosing_rom: bool,
    pub quitting: bool,
}

/// The game and all around it.
pub struct Player {
    pub game: Game,
    pub settings: Settings,
    pub input: Input,
    pub inspector: Inspector,
    pub notices: Notices,
    pub switches: Switches,
    pub overlay: Overlay,
    /// The state slot that saving and loading use.
    pub slot: usize,
    animation: Option<Animation>,
    watch: Option<Watch>,
}

impl Player {
    /// Opens the game that the command line asks for.
    pub fn new(options: &PlayOptions, settings: Settings) -> Result<Self> {
        let first_overlay = match options.game.rom {
            Some(_) => Overlay::Off,
            None => Overlay::Game,
        };
        let mut player = Self {
            game: Game::new(Session::open(options.game.clone())?)?,
            settings,
            input: Input::default(),
            inspector: Inspector::default(),
            notices: Notices::default(),
            switches: Switches::default(),
            overlay: options.overlay.unwrap_or(first_overlay),
            slot: 1,
            animation: None,
            watch: None,
        };
        if let Some(path) = &options.record_input {
            player.game.record_buttons(path)?;
        }
        player.set_watching(options.watch);
        player.greet();
        Ok(player)
    }

    /// Acts on a key, a pad, a dropped file or a request to quit. Says whether that changed anything
    /// but the buttons held.
    pub fn handle(&mut self, event: &Event) -> bool {
        let rebinding = self.input.rebinding;
        match event {
            Event::Quit { .. } => self.switches.quitting = true,
            Event::DropFile { filename, .. } => self.open(filename.as_ref()),
            _ => match self.input.handle(event, &mut self.settings) {
                Some(action) => self.act(action),
                None => return self.input.rebinding != rebinding,
            },
        }
        true
    }

    /// Whether a key is the player's, rather than the interface's.
    pub fn wants_key(&self, chord: Chord, is_typing: bool) -> bool {
        let is_bound = self.settings.keys.action_of_key(chord).is_some();
        self.input.rebinding.is_some() || is_bound && !is_typing
    }

    /// How time is passing.
    pub fn motion(&self) -> Motion {
        let play = &self.settings.play;
        if self.input.is_held(Action::Rewind) {
            Motion::Rewinding
        } else if self.switches.paused || self.switches.choosing_rom {
            Motion::Paused
        } else if self.input.is_held(Action::FastForward) {
            Motion::Fast(play.fast_forward.0)
        } else if self.switches.slow_motion {
            Motion::Slow(play.slow_motion.0)
        } else {
            Motion::Normal
        }
    }

    /// What there is to see.
    pub fn view(&self) -> View<'_> {
        let blend = self.settings.video.frame_blending;
        self.game.view(self.overlay, blend)
    }

    /// Lets `ticks` of [`Motion::period`] pass, and gives the sound that they made at `sample_rate`.
    pub fn tick(&mut self, ticks: u32, sample_rate: Option<f64>) -> Vec<i16> {
        let motion = self.motion();
        let speed = motion.sound_speed();
        if motion == Motion::Rewinding {
            self.input.forget_taps();
            self.rewind_by(u64::from(ticks) * REWIND_SPEED);
            return Vec::new();
        }
        let rate = sample_rate
            .zip(speed)
            .map(|(rate, speed)| rate / f64::from(speed));
        self.game
            .session
            .machine_mut()
            .apu_mut()
            .set_sample_rate(rate);
        for _ in 0..ticks * speed.unwrap_or(1) {
            if self.motion() != Motion::Paused {
                self.run_frame();
            }
        }
        self.take_sound()
    }

    /// Does what goes by the clock even while paused. Says whether there is anything new to see.
    pub fn tend(&mut self, now: Instant) -> bool {
        let said = self.notices.count();
        self.game.tend_save(now, &mut self.notices);
        self.reload_changed_files();
        self.notices.expire(now) || self.notices.count() != said
    }

    /// Writes all that is unwritten. It is an error if the battery save or box edits could go nowhere.
    pub fn close(&mut self) -> Result<()> {
        let saved = self.close_game();
        saved.and(self.set_aside(self.game.session.unsaved_profiles()))
    }

    fn close_game(&mut self) -> Result<()> {
        let saved = self.game.close(&mut self.notices);
        self.finish_animation();
        saved
    }

    fn run_frame(&mut self) {
        let opposites = self.settings.play.allow_opposite_directions;
        let buttons = self.input.take_buttons(opposites);
        let frame = self.game.frame();
        let run = |session: &mut Session| self.inspector.run_frame(session);
        let (stop, onsets) = self.game.run_frame(buttons, &mut self.notices, run);
        if self.game.frame() != frame {
            self.add_to_animation();
        }
        self.switches.paused |= stop == Stop::Probe;
        self.pause_for(onsets);
    }

    fn pause_for(&mut self, onsets: Onsets) {
        let cause = if onsets.tunnel && self.switches.pause_on_tunnel {
            "tunnelling"
        } else if onsets.hit && self.switches.pause_on_hit {
            "a hit"
        } else {
            return;
        };
        self.switches.paused = true;
        self.notices
            .tell(format!("Paused: {cause} in frame {}", self.game.frame()));
    }

    fn rewind_by(&mut self, frames: u64) {
        if frames > 0 && !self.game.rewind_by(frames, &mut self.notices) {
            self.notices.tell("Rewind goes no further back");
        }
        self.take_sound();
    }

    /// Pauses on an earlier frame.
    pub fn rewind_to(&mut self, frame: u64) {
        if self.game.rewind_to(frame, &mut self.notices) {
            self.switches.paused = true;
        } else {
            self.notices
                .tell(format!("Frame {frame} is too long ago to rewind to"));
        }
        self.take_sound();
    }

    fn take_sound(&mut self) -> Vec<i16> {
        let mut samples = Vec::new();
        self.game
            .session
            .machine_mut()
            .apu_mut()
            .take_samples(&mut samples);
        samples
    }
}

impl Drop for Player {
    /// A panic is one more way out.
    fn drop(&mut self) {
        if std::thread::panicking() {
            let closed = self.close();
            self.notices.report(closed);
        }
    }
}

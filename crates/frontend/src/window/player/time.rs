//! Running frames, pausing and rewinding.

use bus::Stop;
use debugger::{LineStep, Step};
use session::{DebugCommand, Retreat};

use super::Player;
use crate::game::Host;
use crate::window::command::Dialog;
use crate::window::transport::{Motion, REWIND_SPEED};

impl Player {
    /// How time is passing.
    pub fn motion(&self) -> Motion {
        match self.dialogs.contains(&Dialog::ChooseRom) {
            true => Motion::Paused,
            false => self.transport.motion(&self.input, &self.settings.play),
        }
    }

    /// Lets `ticks` of [`Motion::period`] pass, and gives the sound that they made at `sample_rate`.
    pub fn tick(&mut self, ticks: u32, sample_rate: Option<f64>) -> Vec<i16> {
        let motion = self.motion();
        if motion == Motion::Rewinding {
            self.input.forget_taps();
            self.rewind_by(u64::from(ticks) * REWIND_SPEED);
            return Vec::new();
        }
        let speed = motion.sound_speed();
        let rate = sample_rate.zip(speed);
        let rate = rate.map(|(rate, speed)| rate / f64::from(speed));
        self.play.game.session.set_sample_rate(rate);
        for _ in 0..ticks * speed.unwrap_or(1) {
            if self.motion() != Motion::Paused {
                self.run_frame();
            }
        }
        self.play.take_sound()
    }

    fn run_frame(&mut self) {
        let opposites = self.settings.play.allow_opposite_directions;
        let buttons = self.input.take_buttons(opposites);
        let frame = self.play.frame();
        let events = self.play.run_frame(buttons, &mut self.notices);
        if self.play.frame() != frame {
            let view = self
                .play
                .view(self.overlay, self.marks, self.settings.video.frame_blending);
            self.captures.add_to_animation(&view, &mut self.notices);
            self.explain_unused_profiles();
        }
        if let Some(reason) = self.transport.reason_to_pause(&events) {
            self.pause();
            self.notices
                .tell(format!("Paused: {reason} in frame {frame}"));
        } else if events.stop == Stop::Probe {
            self.pause();
        }
    }

    /// Once for each game, when the overlay is on and has had time to show something.
    fn explain_unused_profiles(&mut self) {
        const HALF_A_MINUTE: u64 = 1800;
        let rom = self.play.game.session.machine().cartridge().rom_crc();
        let is_due = self.overlay == overlay::Overlay::Game && self.play.frame() >= HALF_A_MINUTE;
        if is_due && self.explained.replace(rom) != Some(rom) {
            for warning in self.play.game.unused_profiles() {
                self.notices.warn(warning);
            }
        }
    }

    pub(super) fn pause(&mut self) {
        self.transport.is_paused = true;
        self.play.game.session.apply(DebugCommand::CancelStep);
    }

    /// The first press only pauses, so that the frame which caught the eye stays.
    pub(super) fn step_frame(&mut self) {
        match self.transport.is_paused {
            true => self.run_silently(),
            false => self.pause(),
        }
    }

    pub(super) fn step_code(&mut self, by_line: LineStep, by_instruction: Step) {
        let session = &mut self.play.game.session;
        session.set_debugging(true);
        session.apply(match self.transport.steps_by_instruction {
            true => DebugCommand::Step(by_instruction),
            false => DebugCommand::StepLine(by_line),
        });
        self.resume_at_once();
    }

    pub(super) fn step_code_back(&mut self, by_line: LineStep) {
        self.go_back(match self.transport.steps_by_instruction {
            true => Retreat::Instruction,
            false => Retreat::Line(by_line),
        });
    }

    pub(super) fn go_back(&mut self, retreat: Retreat) {
        match self.retreat(retreat) {
            Ok(None) => {}
            Ok(Some(caution)) => self.notices.explain(caution),
            Err(why) => self.notices.explain(why),
        }
    }

    /// Most steps end within the frame, and then the game is never seen to be running.
    pub(super) fn resume_at_once(&mut self) {
        self.transport.is_paused = false;
        self.run_silently();
    }

    fn run_silently(&mut self) {
        self.input.forget_taps();
        self.run_frame();
        self.play.take_sound();
    }

    pub(super) fn rewind_by(&mut self, frames: u64) {
        let notices = &mut self.notices;
        if frames > 0 && !self.play.go_back(notices, |it| it.rewind_by(frames)) {
            notices.tell("Rewind goes no further back");
        }
    }

    /// Pauses on the picture of an earlier frame.
    pub fn rewind_to_end_of(&mut self, frame: u64) {
        let notices = &mut self.notices;
        match self.play.go_back(notices, |it| it.rewind_to(frame + 1)) {
            true => self.pause(),
            false => notices.tell(format!("Frame {frame} is too long ago to rewind to")),
        }
    }
}

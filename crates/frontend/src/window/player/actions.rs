//! What each action does.

use anyhow::Result;
use debugger::{LineStep, Step};
use overlay::Overlay;

use session::Retreat;

use super::Player;
use crate::window::captures::take_screenshot;
use crate::window::command::Dialog;
use crate::window::input::Action;
use crate::window::play::Direction;

const VOLUME_STEP: i32 = 10;

impl Player {
    /// Does what a key, a pad or a menu asked for.
    pub fn act(&mut self, action: Action) {
        let done = self.try_to(action);
        self.notices.report(done);
    }

    /// Whether an action switches something, and that is on.
    pub fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Pause => self.transport.is_paused,
            Action::SlowMotion => self.transport.is_slow,
            Action::PauseOnHit => self.transport.pauses_on_hit,
            Action::PauseOnTunnel => self.transport.pauses_on_tunnel,
            Action::PauseOnZone => self.transport.pauses_on_zone,
            Action::Legend => self.dialogs.contains(&Dialog::Legend),
            Action::Contacts => self.shows_contacts,
            Action::Inspector => self.is_inspecting(),
            Action::Learn => self.play.learning_progress().is_some(),
            Action::Watch => self.play.is_watching(),
            Action::RecordAnimation => self.captures.is_animating(),
            Action::RecordButtons => self.play.is_recording_buttons(),
            Action::Fullscreen => self.settings.video.fullscreen,
            Action::Mute => self.settings.sound.muted,
            Action::Keys => self.dialogs.contains(&Dialog::Keys),
            Action::Settings => self.dialogs.contains(&Dialog::Settings),
            _ => action.mark().is_some_and(|mark| self.marks.has(mark)),
        }
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        let turns_on = !self.is_on(action);
        let (play, notices) = (&mut self.play, &mut self.notices);
        match action {
            Action::Pause => self.set_paused(turns_on),
            Action::StepForward => self.step_frame(),
            Action::StepBack => {
                self.pause();
                self.rewind_by(1);
            }
            Action::SlowMotion => self.transport.is_slow = turns_on,
            Action::PauseOnHit => self.transport.pauses_on_hit = turns_on,
            Action::PauseOnTunnel => self.transport.pauses_on_tunnel = turns_on,
            Action::PauseOnZone => self.transport.pauses_on_zone = turns_on,

            Action::Overlay => {
                self.overlay = self.overlay.next();
                notices.tell(format!("Overlay: {}", self.overlay));
            }
            Action::Contacts => self.shows_contacts = turns_on,
            Action::Inspector => match &mut self.shows_inspector {
                Some(shows) => *shows = turns_on,
                None => play.game.session.set_debugging(turns_on),
            },
            Action::StepInto => self.step_code(LineStep::Into, Step::Into),
            Action::StepOver => self.step_code(LineStep::Over, Step::Over),
            Action::StepOut => self.step_code(LineStep::Out, Step::Out),
            Action::BackInto => self.step_code_back(LineStep::Into),
            Action::BackOver => self.step_code_back(LineStep::Over),
            Action::RunBackwards => self.go_back(Retreat::ToTrap),
            Action::StarterProfile => {
                play.write_starter_profile(notices)?;
                self.overlay = Overlay::Game;
            }
            Action::Learn => play.toggle_learning(notices)?,
            Action::SaveLearned => play.save_learned(notices)?,
            Action::Watch => play.set_watching(turns_on),

            Action::SaveState => play.save_slot(notices)?,
            Action::LoadState => play.load_slot(notices)?,
            Action::Undo => play.retrace(Direction::Undo, notices)?,
            Action::Redo => play.retrace(Direction::Redo, notices)?,
            Action::Reset => play.reset(notices)?,

            Action::Screenshot | Action::RecordAnimation => self.capture(action)?,
            Action::RecordButtons => play.toggle_button_recording(notices)?,
            Action::Fullscreen => self.settings.video.fullscreen = turns_on,
            Action::Mute => self.settings.sound.muted = turns_on,
            Action::VolumeDown => self.change_volume(-VOLUME_STEP),
            Action::VolumeUp => self.change_volume(VOLUME_STEP),

            Action::Legend => self.show_dialog(Dialog::Legend, turns_on),
            Action::Keys => self.show_dialog(Dialog::Keys, turns_on),
            Action::Settings => self.show_dialog(Dialog::Settings, turns_on),
            Action::Open => self.show_dialog(Dialog::ChooseRom, true),
            Action::Quit => self.quit(),
            _ => {
                if let Some(slot) = Action::SLOTS.iter().position(|&it| it == action) {
                    play.choose_slot(slot, notices);
                } else if let Some(mark) = action.mark() {
                    self.marks.set(mark, turns_on);
                }
            }
        }
        if self.switches_unseen(action) {
            let state = if turns_on { "on" } else { "off" };
            self.notices.tell(format!("{}: {state}", action.label()));
        }
        Ok(())
    }

    /// Whether an action switches something that would not show without a notice.
    fn switches_unseen(&self, action: Action) -> bool {
        use Action::*;
        match action {
            Pause => !self.settings.video.has_fixed_menu(),
            _ if action.mark().is_some() => true,
            _ => matches!(
                action,
                SlowMotion | PauseOnHit | PauseOnTunnel | PauseOnZone | Mute | Watch
            ),
        }
    }

    /// Asks first, if that would lose the save.
    fn quit(&mut self) {
        match self.play.secure_save(&mut self.notices) {
            Ok(()) => self.is_quitting = true,
            Err(error) => {
                self.unsaved_because = format!("{error:#}");
                log::warn!("{}", self.unsaved_because);
                self.pause();
                self.show_dialog(Dialog::QuitUnsaved, true);
            }
        }
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.input.forget_taps();
        match is_paused {
            true => self.pause(),
            false => self.transport.is_paused = false,
        }
    }

    fn show_dialog(&mut self, dialog: Dialog, is_shown: bool) {
        match is_shown {
            true => _ = self.dialogs.insert(dialog),
            false => self.close_dialog(dialog),
        }
    }

    fn capture(&mut self, action: Action) -> Result<()> {
        let (play, settings, notices) = (&self.play, &self.settings, &mut self.notices);
        let view = play.view(self.overlay, self.marks, settings.video.frame_blending);
        match action {
            Action::Screenshot => take_screenshot(&view, settings, &play.home, notices),
            _ => (self.captures).toggle_animation(&view, settings, &play.home, notices),
        }
    }

    fn change_volume(&mut self, step: i32) {
        let sound = &mut self.settings.sound;
        sound.volume.nudge(step);
        sound.muted = false;
        self.notices.tell(format!("Volume: {}%", sound.volume.0));
    }
}

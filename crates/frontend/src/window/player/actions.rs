//! What each action does.

use anyhow::Result;
use debugger::Step;

use super::Player;
use crate::window::input::Action;

const VOLUME_STEP: i32 = 10;

impl Player {
    /// Does what a key, a pad or a menu asked for.
    pub fn act(&mut self, action: Action) {
        let done = self.try_to(action);
        self.notices.report(done);
    }

    /// For an action that switches something, whether that is on.
    pub fn is_on(&mut self, action: Action) -> Option<bool> {
        match action {
            Action::RecordAnimation => Some(self.animation.is_some()),
            Action::RecordButtons => Some(self.game.is_recording_buttons()),
            Action::Inspector => Some(self.inspector.is_open()),
            Action::Watch => Some(self.watch.is_some()),
            _ => self.switch(action).copied(),
        }
    }

    fn switch(&mut self, action: Action) -> Option<&mut bool> {
        let switches = &mut self.switches;
        Some(match action {
            Action::Pause => &mut switches.paused,
            Action::SlowMotion => &mut switches.slow_motion,
            Action::PauseOnHit => &mut switches.pause_on_hit,
            Action::PauseOnTunnel => &mut switches.pause_on_tunnel,
            Action::Contacts => &mut switches.show_contacts,
            Action::Keys => &mut switches.show_keys,
            Action::Settings => &mut switches.show_settings,
            Action::Fullscreen => &mut self.settings.video.fullscreen,
            Action::Mute => &mut self.settings.sound.muted,
            _ => return None,
        })
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        if let Some(switch) = self.switch(action) {
            *switch = !*switch;
        }
        let (game, notices, slot) = (&mut self.game, &mut self.notices, self.slot);
        match action {
            Action::Overlay => {
                self.overlay = self.overlay.next();
                notices.tell(format!("Overlay: {}", self.overlay));
            }
            Action::Pause => {
                self.input.forget_taps();
                // Otherwise the menu bar says so.
                if !self.settings.video.has_fixed_menu() {
                    self.announce(action);
                }
            }
            Action::StepForward => self.step_forward(),
            Action::StepBack => {
                self.switches.paused = true;
                self.rewind_by(1);
            }
            Action::SlowMotion | Action::PauseOnHit | Action::PauseOnTunnel | Action::Mute => {
                self.announce(action);
            }
            Action::Watch => {
                self.set_watching(self.watch.is_none());
                self.announce(action);
            }
            Action::Inspector => self.inspector.toggle(),
            Action::StepInto => self.step_code(Step::Into),
            Action::StepOver => self.step_code(Step::Over),
            Action::StepOut => self.step_code(Step::Out),
            Action::StarterProfile => self.write_starter_profile()?,

            Action::SaveState => {
                game.save_slot(slot, notices)?;
                notices.tell(format!("Slot {slot}: saved"));
            }
            Action::LoadState => {
                game.load_slot(slot, notices)?;
                notices.tell(format!("Slot {slot}: loaded"));
            }
            Action::Undo => match game.undo(notices)? {
                Some(what) => notices.tell(format!("Undone: {what}")),
                None => notices.tell("Nothing to undo"),
            },
            Action::Redo => match game.redo(notices)? {
                Some(what) => notices.tell(format!("Redone: {what}")),
                None => notices.tell("Nothing to redo"),
            },
            Action::Reset => {
                game.reset(notices)?;
                notices.tell("Reset");
            }

            Action::Screenshot => self.take_screenshot()?,
            Action::RecordAnimation => self.toggle_animation()?,
            Action::RecordButtons => self.toggle_button_recording()?,
            Action::VolumeDown => self.change_volume(-VOLUME_STEP),
            Action::VolumeUp => self.change_volume(VOLUME_STEP),
            Action::Open => self.switches.choosing_rom = true,
            Action::Quit => self.switches.quitting = true,
            _ => self.choose_slot(action),
        }
        Ok(())
    }

    fn announce(&mut self, action: Action) {
        let state = if self.is_on(action) == Some(true) {
            "on"
        } else {
            "off"
        };
        self.notices.tell(format!("{}: {state}", action.label()));
    }

    /// The first press only pauses, so that the frame which caught the eye stays.
    fn step_forward(&mut self) {
        if std::mem::replace(&mut self.switches.paused, true) {
            self.input.forget_taps();
            self.run_frame();
            self.take_sound();
        }
    }

    fn change_volume(&mut self, step: i32) {
        let sound = &mut self.settings.sound;
        sound.volume.nudge(step);
        sound.muted = false;
        self.notices.tell(format!("Volume: {}%", sound.volume.0));
    }

    fn choose_slot(&mut self, action: Action) {
        if let Some(slot) = Action::SLOTS.iter().position(|&chooses| chooses == action) {
            self.slot = slot;
            let contents = self.game.slot_file(slot).map_or("empty", |_| "in use");
            self.notices
                .tell(format!("Slot chosen: {slot}, {contents}"));
        }
    }
}

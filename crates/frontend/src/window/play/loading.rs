//! Opening another ROM, and reloading this one's files when they change.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hitbox::Profile;
use session::Rerun;

use super::Play;
use super::watch::Watch;
use crate::disk::battery::Setback;
use crate::disk::{profile, write_atomically};
use crate::game::{Loaded, Sources};
use crate::window::notices::Notices;
use crate::window::outputs;

impl Play {
    /// Plays another ROM. If it cannot be used, this one goes on.
    pub fn open(&mut self, rom: &Path, recent: &[PathBuf], notices: &mut Notices) -> Result<()> {
        let loaded = Loaded::read(Sources {
            rom: Some(rom.to_owned()),
            profile: None,
            symbols: None,
            ..self.sources().clone()
        })?;
        self.set_aside(self.game.unsaved_profiles(), notices)?;
        let earlier = self.change_game(loaded, recent, notices)?;
        let was_debugging = earlier.game.session.is_debugging();
        self.game.session.set_debugging(was_debugging);
        Ok(())
    }

    /// Whether files are reloaded when they change.
    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    pub fn set_watching(&mut self, on: bool) {
        self.watch = on.then(|| Watch::new(self.game.files.paths()));
    }

    /// Looks at the watched files. Call it often.
    pub fn reload_changed_files(&mut self, notices: &mut Notices) {
        let changed = self.watch.as_mut().map(Watch::look).unwrap_or_default();
        if changed.is_empty() {
            return;
        }
        notices.clear_warnings();
        let rom = self.sources().rom.as_ref();
        let is_rebuilt = rom.is_some_and(|rom| changed.contains(rom));
        let reloaded = is_rebuilt.then(|| self.reload_rom(notices));
        let earlier = notices.report(reloaded.transpose()).flatten();
        match self.reload_profiles(notices) {
            Ok(()) => notices.tell("Reloaded the profile and symbols"),
            Err(error) => notices.warn(format!("{error:#}\nKeeping the last good one.")),
        }
        if let Some(earlier) = earlier {
            self.rerun(earlier, notices);
            self.check_profile();
        }
        self.repeat_warnings(notices);
    }

    /// Writes a profile from what is on screen, and shows it as it is edited.
    pub fn write_starter_profile(&mut self, notices: &mut Notices) -> Result<()> {
        let path = self.sources().place_for_new_profile();
        profile::write_new(&path, &self.game.starter_profile())?;
        self.reload_profiles(notices)?;
        self.set_watching(true);
        let path = path.display();
        notices.explain(format!(
            "Starter profile: {path}\nYour edits to it show at once."
        ));
        Ok(())
    }

    /// Shows what was odd about the game's files.
    pub fn repeat_warnings(&self, notices: &mut Notices) {
        for warning in &self.game.files.warnings {
            notices.repeat_warning(warning);
        }
    }

    /// Writes profiles that were edited or learned to new files. That may have been only a trial,
    /// so they do not replace the profile in use.
    pub(super) fn set_aside(&self, edited: Vec<Profile>, notices: &mut Notices) -> Result<()> {
        for profile in edited {
            let places = outputs::unused_places(&self.home, profile::EXTENSION);
            let path = outputs::try_each(&places, notices, |path| {
                write_atomically(path, profile.text().as_bytes()).map(|()| path.to_owned())
            });
            let path = path.context("the unsaved boxes could not be kept")?;
            notices.warn(format!(
                "The unsaved boxes are kept in {}, for use with --profile",
                path.display()
            ));
        }
        Ok(())
    }

    fn reload_profiles(&mut self, notices: &mut Notices) -> Result<()> {
        let displaced = self.game.reload_profiles()?;
        let kept = self.set_aside(displaced, notices);
        notices.report(kept);
        Ok(())
    }

    /// Gives the play that the new build replaces.
    fn reload_rom(&mut self, notices: &mut Notices) -> Result<Self> {
        let earlier = self.change_game(self.game.read_rebuilt()?, &[], notices)?;
        self.game.session.adopt_debugger(&earlier.game.session);
        Ok(earlier)
    }

    /// Plays a new build to the moment that the earlier one had reached, and says how that went.
    fn rerun(&mut self, earlier: Self, notices: &mut Notices) {
        let ram = self.machine().cartridge().ram().to_vec();
        let outcome = self.game.session.rerun(&earlier.game.session);
        self.note_if_ram_replaced(&ram, Setback::Load);
        self.land();
        if !matches!(outcome, Rerun::BeganFromState | Rerun::TooLong) {
            // The clock has started from where the earlier one did, and has had no correction.
            (self.script, self.real_time) = (earlier.script, earlier.real_time);
            self.real_time.forget_corrections();
        }
        let frames = self.frame();
        let replayed = format!("Reloaded the ROM, and replayed {frames} frames");
        let restarted = "Reloaded the ROM, and started afresh";
        match outcome {
            Rerun::Same => notices.explain(format!("{replayed}: they went the same way")),
            Rerun::LooksDifferent => notices.explain(format!(
                "{replayed}: the objects moved as before, but the picture differs"
            )),
            Rerun::DiffersFrom(frame) => {
                notices.warn(format!(
                    "{replayed}: they went differently from frame {frame}"
                ));
            }
            Rerun::BeganFromState => notices.warn(format!(
                "{restarted}: the play began from a state, which fits only the old build"
            )),
            _ => notices.warn(format!("{restarted}: the play is too long to replay")),
        }
    }

    /// Gives the play that this replaces.
    fn change_game(
        &mut self,
        loaded: Loaded,
        recent: &[PathBuf],
        notices: &mut Notices,
    ) -> Result<Self> {
        // First, since the new game may read the same save.
        self.secure_save(notices)?;
        let home = loaded.claim_home(recent, self.home.folders().clone(), Some(&self.home));
        let mut earlier = std::mem::replace(self, Self::start_at(home, loaded, notices)?);
        earlier.stop_recording_buttons(notices);
        (self.slot, self.has_emulated_clock) = (earlier.slot, earlier.has_emulated_clock);
        self.set_watching(earlier.is_watching());
        Ok(earlier)
    }
}

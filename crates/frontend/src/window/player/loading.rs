//! Opening another ROM, and reloading this one's files when they change.

use std::path::Path;

use anyhow::{Context, Result};
use hitbox::Profile;
use overlay::Overlay;

use super::Player;
use crate::files::profile::{self, write_starter};
use crate::files::write_atomically;
use crate::session::{Session, Sources};
use crate::window::game::Game;
use crate::window::input::Action;
use crate::window::outputs;
use crate::window::watch::Watch;

impl Player {
    /// Plays another ROM. If it cannot be used, that is reported and this one goes on.
    pub fn open(&mut self, rom: &Path) {
        let sources = Sources {
            rom: Some(rom.to_owned()),
            profile: None,
            symbols: None,
            ..self.game.session.sources().clone()
        };
        let opened = Session::open(sources).and_then(|session| {
            self.set_aside(self.game.session.unsaved_profiles())?;
            self.change_game(session)
        });
        if self.notices.report(opened).is_some() {
            self.switches.paused = false;
            self.inspector.forget_game();
            self.notices
                .tell(format!("Opened: {}", self.game.session.name()));
            self.greet();
        }
    }

    /// Says what there is to say about a game that has just started.
    pub(super) fn greet(&mut self) {
        self.repeat_warnings();
        if let Some(rom) = &self.game.session.sources().rom {
            self.settings.remember(rom);
            return;
        }
        let [open, overlay, keys] = [Action::Open, Action::Overlay, Action::Keys]
            .map(|action| self.settings.keys.label(action));
        self.notices.explain(format!(
            "Drop a ROM here or press {open}. {overlay} changes the overlay, and {keys} lists the keys."
        ));
    }

    pub(super) fn set_watching(&mut self, on: bool) {
        self.watch = on.then(|| Watch::new(self.game.session.files()));
    }

    pub(super) fn reload_changed_files(&mut self) {
        let changed = self.watch.as_mut().map(Watch::look).unwrap_or_default();
        if changed.is_empty() {
            return;
        }
        self.notices.clear_warnings();
        let rom = self.game.session.sources().rom.as_ref();
        if rom.is_some_and(|rom| changed.contains(rom)) {
            let reloaded = self.reload_rom();
            self.notices.report(reloaded);
        }
        match self.reload_rules() {
            Ok(()) => self.notices.tell("Reloaded the profile and symbols"),
            Err(error) => self
                .notices
                .warn(format!("{error:#}\nKeeping the last good one.")),
        }
        self.repeat_warnings();
    }

    /// Writes a profile from what is on screen, and shows it as it is edited.
    pub(super) fn write_starter_profile(&mut self) -> Result<()> {
        let path = profile::place_for_new(&self.game.session);
        write_starter(&path, &self.game.session)?;
        self.reload_rules()?;
        self.overlay = Overlay::Game;
        self.set_watching(true);
        let path = path.display();
        self.notices.explain(format!(
            "Starter profile: {path}\nYour edits to it show at once."
        ));
        Ok(())
    }

    /// Writes profiles with unsaved box edits to new files. The edits may have been only a trial,
    /// so they do not replace the profile in use.
    pub(super) fn set_aside(&mut self, edited: Vec<Profile>) -> Result<()> {
        for profile in edited {
            let places = outputs::unused_places(&self.game.session, profile::EXTENSION);
            let path = outputs::try_each(places, &mut self.notices, |path| {
                write_atomically(path, profile.text().as_bytes()).map(|()| path.to_owned())
            });
            let path = path.context("the unsaved box edits could not be kept")?;
            self.notices.warn(format!(
                "The unsaved box edits are kept in {}, for use with --profile",
                path.display()
            ));
        }
        Ok(())
    }

    fn reload_rules(&mut self) -> Result<()> {
        let displaced = self.game.session.reload_rules()?;
        let kept = self.set_aside(displaced);
        self.notices.report(kept);
        Ok(())
    }

    fn reload_rom(&mut self) -> Result<()> {
        self.change_game(self.game.session.reopen()?)?;
        self.notices.tell("Reloaded the ROM");
        Ok(())
    }

    fn change_game(&mut self, session: Session) -> Result<()> {
        // First, since the new game may read the same save.
        self.close_game()?;
        self.game = Game::new(session)?;
        self.set_watching(self.watch.is_some());
        Ok(())
    }

    fn repeat_warnings(&mut self) {
        for warning in self.game.session.warnings() {
            self.notices.repeat_warning(warning);
        }
    }
}

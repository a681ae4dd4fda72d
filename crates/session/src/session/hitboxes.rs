//! The session's profiles, and the scenes that they give.

use hitbox::{Profile, Scene, Tracker};
use symbols::Symbols;

use super::Session;
use crate::EditableProfile;
use crate::console::Console;

impl Session {
    /// While tracking is off it costs nothing, and the scene is stale.
    pub fn set_tracking(&mut self, on: bool) {
        self.console.set_tracking(on);
    }

    /// Whether the scene is kept up to date.
    pub fn is_tracking(&self) -> bool {
        self.console.is_tracking
    }

    /// What turns pictures into scenes.
    pub fn tracker(&self) -> &Tracker {
        &self.console.tracker
    }

    /// The hitboxes of the picture on show.
    pub fn scene(&self) -> &Scene {
        self.tracker().scene()
    }

    /// Appends the picture on show to a hitbox log.
    pub fn write_log_line(&mut self, frame: u64, log: &mut Vec<u8>) {
        self.console.tracker.write_log_line(frame, log);
    }

    /// The game's symbols; empty if it has none.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The profiles, in order of precedence.
    pub fn profiles(&self) -> &[EditableProfile] {
        &self.profiles
    }

    /// The index of the one that applies to the picture on show.
    pub fn applied_profile(&self) -> Option<usize> {
        let text = self.tracker().profile()?.text();
        let is_applied = |profile: &EditableProfile| profile.current().text() == text;
        self.profiles.iter().position(is_applied)
    }

    /// Replaces the profiles and the symbols, with effect at once. Traps follow their symbols.
    pub fn set_profiles(&mut self, profiles: Vec<EditableProfile>, symbols: Symbols) {
        (self.profiles, self.symbols) = (profiles, symbols);
        self.rebind_traps();
        self.follow_profiles();
        self.profiles_since = self.profiles_since.max(Some(self.machine().dots()));
        self.catch_tracker_up();
    }

    pub(super) fn change_profile(&mut self, change: impl FnOnce(&mut EditableProfile)) {
        if let Some(index) = self.applied_profile() {
            change(&mut self.profiles[index]);
            self.follow_profiles();
        }
    }

    fn follow_profiles(&mut self) {
        let Console {
            tracker, machine, ..
        } = &mut self.console;
        tracker.set_profiles(in_force(&self.profiles), &self.symbols, machine);
    }
}

pub(super) fn in_force(profiles: &[EditableProfile]) -> Vec<Profile> {
    profiles.iter().map(|it| it.current().clone()).collect()
}

//! The changes to a profile since it was last saved.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hitbox::{BoxId, Profile, Rect};

use crate::files::{profile, write_atomically};
use crate::session::Session;

/// Each version of the profile, from the saved one to the one in force.
#[derive(Default)]
pub struct History(Vec<Profile>);

impl History {
    /// Whether the profile in force has unsaved changes. A change to its file puts an end to them.
    pub fn is_edited(&self, session: &Session) -> bool {
        let in_force = session.tracker().profile().map(Profile::text);
        self.0.len() > 1 && self.0.last().map(Profile::text) == in_force
    }

    /// Moves a box, with effect at once.
    pub fn change(&mut self, session: &mut Session, id: BoxId, offsets: Rect) -> Result<()> {
        let in_force = session.tracker().profile().context("no profile applies")?;
        let changed = in_force.with_box(id, offsets)?;
        if !self.is_edited(session) {
            self.0 = vec![in_force.clone()];
        }
        self.0.push(changed.clone());
        session.replace_profile(changed, None);
        Ok(())
    }

    /// Takes back the last change.
    pub fn undo(&mut self, session: &mut Session) {
        if self.is_edited(session) {
            self.0.pop();
            session.replace_profile(self.0[self.0.len() - 1].clone(), None);
        }
    }

    /// Writes the profile to its file, or a built-in one to where it will be found for this ROM.
    pub fn save(&mut self, session: &mut Session) -> Result<PathBuf> {
        ensure!(self.is_edited(session), "there are no changes to save");
        let (saved, edited) = (&self.0[0], &self.0[self.0.len() - 1]);
        let own = session.profile_file().map(PathBuf::from);
        let path = own.unwrap_or_else(|| profile::place_for_new(session));
        let is_as_read =
            || profile::read(&path).is_ok_and(|found| found.profile.text() == saved.text());
        ensure!(
            !path.exists() || is_as_read(),
            "{} was not overwritten: it differs from the profile that these edits began with",
            path.display()
        );
        write_atomically(&path, edited.text().as_bytes())?;
        session.replace_profile(edited.clone(), Some(path.clone()));
        self.0.clear();
        Ok(path)
    }
}

//! A profile, and the edits that have been made to it since it was stored.

use hitbox::Profile;

/// A profile whose edits can be undone.
#[derive(Clone, Debug)]
pub struct EditableProfile {
    stored: Profile,
    /// The profile after each edit.
    edited: Vec<Profile>,
    is_new: bool,
}

impl EditableProfile {
    /// One that is stored nowhere yet, such as one that was just learned.
    pub fn unsaved(profile: Profile) -> Self {
        Self {
            is_new: true,
            ..profile.into()
        }
    }

    /// Whether it is stored nowhere yet.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The profile before any edit.
    pub fn stored(&self) -> &Profile {
        &self.stored
    }

    /// The profile in force.
    pub fn current(&self) -> &Profile {
        self.edited.last().unwrap_or(&self.stored)
    }

    /// Whether it has anything that is not stored.
    pub fn is_edited(&self) -> bool {
        self.is_new || self.current().text() != self.stored.text()
    }

    /// Puts a new version in force.
    pub fn edit(&mut self, edited: Profile) {
        self.edited.push(edited);
    }

    /// Takes back the last edit.
    pub fn undo(&mut self) {
        self.edited.pop();
    }
}

impl From<Profile> for EditableProfile {
    fn from(stored: Profile) -> Self {
        Self {
            stored,
            edited: Vec::new(),
            is_new: false,
        }
    }
}
